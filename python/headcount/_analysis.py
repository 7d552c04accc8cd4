"""Analyses: the built-in ones, and those that users write."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from _headcount import native

from ._arguments import Options, Per, words
from ._errors import UsageError


class Analyse(ABC):
    """A question about responses: which fields are interesting, and what to count for one response.

        class Immutable(headcount.Analyse):
            interesting = ["cache-control", ":type"]

            def analyse(self, response, tally):
                if response.parsed("cache-control").has("immutable"):
                    tally.count("immutable by type", response.raw(":type"))

    Attributes, which a class or an instance may set:
        interesting: The headers and pseudo-fields whose values are read. "*" is every header.
        presence: Fields of which it only matters whether they are there. "*" is every header.
        optional: Fields that read as absent, and do not fail the run, where the source lacks them.
        types: How headers parse as Structured Fields, where headcount does not know.
        tables: The tables' titles, denominators and findings, in the order to show them.
        name: The id. By default, that of a class `CacheControl` is `cache-control`.
        title: The report's heading.
        masked: Whether paths, tokens and addresses in keys and examples are hidden.
    """

    interesting: Sequence[str] = ()
    presence: Sequence[str] = ()
    optional: Sequence[str] = ()
    types: Mapping[str, Literal["item", "list", "dictionary"]] = {}
    tables: Sequence[native.TableDef] = ()
    name: str | None = None
    title: str | None = None
    masked: bool = False

    @abstractmethod
    def analyse(self, response: native.Response, tally: native.Tally) -> None:
        """Counts one response.

        It must depend on the response alone. It is called once for all the responses that agree in
        the declared fields, in any order, and the result is weighed.
        """


Analysis = str | Analyse | type[Analyse]
Analyses = Analysis | Iterable[Analysis]


def analyses() -> dict[str, str]:
    """The title of each built-in analysis, by its name."""
    return dict(native.analyses())


def question(given: Analyses, per: Per | None = None, members: bool = False) -> native.Question:
    if isinstance(given, str):
        return native.Question.named(given, per, members)
    if per or members:
        raise UsageError("per is for `stats:EXPRESSION`, and members for `top:HEADER`")
    listed = list(given) if isinstance(given, Iterable) else [given]
    if not listed:
        raise UsageError("the list of analyses is empty")
    names = [each for each in listed if isinstance(each, str)]
    own = [definition(each) for each in listed if not isinstance(each, str)]
    return native.Question.analyses(names, own)


def definition(given: object) -> Options:
    analysis = given() if isinstance(given, type) and issubclass(given, Analyse) else given
    if not isinstance(analysis, Analyse):
        raise TypeError(f"an analysis is a name or a headcount.Analyse, and not {given!r}")
    words_of_name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", type(analysis).__name__)
    name = analysis.name or words_of_name.lower()
    return {
        "name": name,
        "title": analysis.title or name,
        "interesting": words(analysis.interesting),
        "presence": words(analysis.presence),
        "optional": words(analysis.optional),
        "types": list(analysis.types.items()),
        "tables": list(analysis.tables),
        "masked": analysis.masked,
        "analyse": analysis.analyse,
    }
