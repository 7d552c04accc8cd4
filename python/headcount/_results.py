"""Reports, their tables, and the findings of `check`."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from _headcount import native

from ._arguments import Format, Key, Options, Path
from ._arguments import path as expanded
from ._notebook import ROWS_SHOWN, framed
from ._progress import Progress, Watcher, in_notebook
from ._rows import Row, Rows, rows_of


class Counts(NamedTuple):
    """Responses, distinct origins, and distinct pages if the input has any."""

    responses: int
    origins: int
    pages: int | None


class Renderable(ABC):
    """A result that has every format of the command line."""

    _inputs: list[str]

    @abstractmethod
    def _renderer(self, format: str, rows: int | None = None) -> native.Report | native.Findings:
        """What renders it in this format, with at most so many rows in a table."""

    def render(self, format: Format = "text") -> str:
        """The result as text, JSON, CSV, Markdown or HTML."""
        name = native.format_of(format, None)
        return self._renderer(name).render(name)

    def save(self, path: Path, format: Format | None = None, *, force: bool = False) -> None:
        """Writes a file, by default in the format of its extension.

        `force` replaces an existing file, unless that is an input or a capture.
        """
        name = native.format_of(format, expanded(path))
        self._renderer(name).save(expanded(path), name, self._inputs, force)

    def to_dict(self) -> dict[str, Any]:
        """The JSON format, parsed."""
        parsed: dict[str, Any] = json.loads(self.render("json"))
        return parsed

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return self._renderer("text", ROWS_SHOWN).render("text").rstrip("\n")

    def _repr_html_(self) -> str:
        return framed(self._renderer("html", ROWS_SHOWN).render("html"), repr(self))


class Report(Renderable, Mapping[str, "Table"]):
    """The answer to a question: its tables, by id. It draws itself in a notebook."""

    def __init__(
        self,
        ask: Callable[[native.Question, Options, Watcher], native.Report],
        question: native.Question,
        shape: Options,
        inputs: list[str],
        progress: Progress,
        is_top: bool = False,
    ) -> None:
        def answer(for_html: bool) -> native.Report:
            return ask(question, shape | {"for_every_sort": for_html}, watcher)

        watcher = Watcher(progress)

        # An HTML page can be switched to each measure, and so needs the rows that lead in any. To
        # find those can double the time of `top`, and costs an analysis little. Where they are not
        # found now, the question is asked again if HTML is wanted.
        for_html = question.calls_python or (in_notebook() and not is_top)
        self._report = answer(for_html)
        self._answer_again = None if for_html else answer
        self._inputs = inputs
        self._titles = dict(self._report.tables)
        self._contents: dict[str, Contents] = {}

    @property
    def title(self) -> str:
        """The heading."""
        return self._report.title

    @property
    def totals(self) -> Counts:
        """What passed the filters."""
        return Counts(*self._report.totals)

    @property
    def notes(self) -> list[str]:
        """What any reader must know to trust the figures, one sentence each."""
        return self._report.notes

    def __getitem__(self, id: str) -> Table:
        if id not in self._titles:
            raise KeyError(f"the report has no table {id!r}, but has {', '.join(self) or 'none'}")
        if id not in self._contents:
            self._contents[id] = Contents(self._report, id)
        return Table(self, id, self._titles[id], self._contents[id])

    def __iter__(self) -> Iterator[str]:
        return iter(self._titles)

    def __len__(self) -> int:
        return len(self._titles)

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)

    def _renderer(self, format: str, rows: int | None = None) -> native.Report:
        if format == "html" and self._answer_again and self._report.is_cut:
            self._report, self._answer_again = self._answer_again(True), None
        return self._report if rows is None else self._report.excerpt(None, rows)


class Contents:
    """A table's rows, laid out when they are first read. It does not refer to its `Report`, since a
    cycle would keep a large one in memory."""

    def __init__(self, report: native.Report, id: str) -> None:
        self._report = report
        self._id = id

    @cached_property
    def frame(self) -> native.Frame:
        return self._report.frame(self._id)

    @cached_property
    def row_numbers(self) -> dict[str, list[int]]:
        """The numbers of the rows that have each key."""
        numbers: dict[str, list[int]] = {}
        for at, key in enumerate(self.frame.column(self.frame.names.index("key"))):
            numbers.setdefault(key, []).append(at)
        return numbers


class Table(Renderable, Rows):
    """One table of a report, with the columns of its CSV. Under `by`, it has every group's rows.

    pandas, Polars, pyarrow and DuckDB take it as it is. Iterating gives each row as a dict.
    """

    def __init__(self, report: Report, id: str, title: str, contents: Contents) -> None:
        self.id = id
        self.title = title
        self._report = report
        self._inputs = report._inputs
        self._contents = contents

    def __len__(self) -> int:
        return len(self._contents.frame)

    def keys(self) -> list[str]:
        """The keys of the rows, each once."""
        return list(self._contents.row_numbers)

    def __contains__(self, key: Key) -> bool:
        return key_text(key) in self._contents.row_numbers

    def __getitem__(self, key: Key) -> Row:
        """The row with this key. In a table with groups or sides, use `rows`."""
        match self.rows(key):
            case [row]:
                return row
            case [] if key in self.columns:
                raise KeyError(f"{key!r} is a column, and not a row's key; use to_pandas()")
            case []:
                raise KeyError(key)
        raise KeyError(f"{key!r} has a row in several groups or sides; use rows({key!r})")

    def rows(self, key: Key) -> list[Row]:
        """The rows with this key: one for each group, or each side of a trend, that has it."""
        numbers = self._contents.row_numbers.get(key_text(key), [])
        return [row for at in numbers for row in rows_of(self._contents.frame.slice(at, at + 1))]

    def _read(self) -> native.Frame:
        return self._contents.frame

    def _renderer(self, format: str, rows: int | None = None) -> native.Report:
        return self._report._renderer(format).excerpt(self.id, rows)


class Findings(Renderable, Rows):
    """The mistakes and warnings that `check` found, mistakes first. Each is a row."""

    def __init__(self, findings: native.Findings, inputs: list[str]) -> None:
        self._findings = findings
        self._frame = findings.frame()
        self._inputs = inputs

    @property
    def passed(self) -> bool:
        """Whether there is no mistake, though there may be warnings."""
        return not self._findings.has_mistake

    @property
    def responses(self) -> int:
        """How many responses were checked."""
        return self._findings.responses

    @property
    def notes(self) -> list[str]:
        """What could not be checked, one sentence each."""
        return self._findings.notes

    def __len__(self) -> int:
        return len(self._frame)

    def __contains__(self, id: object) -> bool:
        return any(row["id"] == id for row in self)

    def _read(self) -> native.Frame:
        return self._frame

    def _renderer(self, format: str, rows: int | None = None) -> native.Findings:
        return self._findings


def key_text(key: Key) -> str:
    """A key as a table has it, from that text or from any other value that `Tally.count` takes."""
    return key if isinstance(key, str) else native.escape(native.key_bytes(key))
