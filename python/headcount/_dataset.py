"""Open inputs, and the questions that they answer."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

from _headcount import native

from ._analysis import Analyses, Analysis, question
from ._arguments import (
    DEFAULT_LIMIT,
    Key,
    Measure,
    Options,
    Paths,
    Per,
    Words,
    anchored,
    paths,
    reading,
    shape,
    words,
)
from ._errors import UsageError
from ._progress import Progress, Watcher
from ._results import Report, key_text
from ._selection import Selection


def open(
    inputs: Paths,
    *,
    first: int | None = None,
    salvage: bool = False,
    keep_secrets: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress = True,
) -> Dataset:
    """Opens files or folders in any format that headcount reads.

    Header files are scanned where they lie. Anything else is converted to a temporary file when a
    question first needs it, so `convert` what you will open again.

    Args:
        inputs: A path, or several.
        first: Read only so many records, as a preview.
        salvage: Keep what is whole of damaged inputs, and say what was lost.
        keep_secrets: Keep cookie values instead of hiding them.
        threads: Worker threads. The default is one for each core.
        memory: A bound for each call, in bytes or as in "4GB". The default is half of what is free.
        progress: Whether a long call shows a bar in a notebook or terminal, or a function that is
            given the step's name, how much of it is done, and its total or None.
    """
    options = reading(first, salvage, keep_secrets, threads, memory)
    return Dataset([anchored(each) for each in paths(inputs)], options, progress)


class Dataset:
    """What `open` gives. It answers any number of questions, from any thread.

    The questions share these keywords, which are the command line's options:
        where: A condition that responses must meet, or several.
        by: An expression, or several. Each table is then given once for each value.
        limit: The rows to keep of each table, or 0 for all.
        sort: What rows are kept and sorted by.
        cumulative: Make each group of a number or a date include the lower ones.
        wide: Make the groups the columns of one table.
    """

    def __init__(self, inputs: list[str], options: Options, progress: Progress) -> None:
        self._inputs = inputs
        self._options = options
        self._progress = progress
        self._dataset = native.Dataset(inputs, options)

    def report(
        self,
        analysis: Analyses,
        *,
        where: Words = None,
        by: Words = None,
        limit: int | None = DEFAULT_LIMIT,
        sort: Measure = "responses",
        table: Words = None,
        cumulative: bool = False,
        wide: bool = False,
    ) -> Report:
        """Runs an analysis: a name from `analyses()`, "all", an `Analyse`, or a list in one pass.

        With several, a table's id is `ANALYSIS/TABLE`. `table` keeps only the tables with those
        ids. `help(headcount.Dataset)` has the other keywords.
        """
        options = shape(where, limit, sort, by, table, cumulative, wide)
        return self._report(question(analysis), options)

    def top(
        self,
        expression: str,
        *,
        where: Words = None,
        by: Words = None,
        limit: int | None = DEFAULT_LIMIT,
        sort: Measure = "responses",
        members: bool = False,
        weight: str | None = None,
        out_of: str | None = None,
        cumulative: bool = False,
        wide: bool = False,
    ) -> Report:
        """Counts the commonest values of a header or other expression, which is the table's id.

        `members` counts the names of a header's members instead of whole values. `weight` adds each
        row's sum of a number, such as ":bytes". `out_of` adds how often each value occurs, as a
        share of the sum of a number. `help(headcount.Dataset)` has the other keywords.
        """
        options = shape(where, limit, sort, by, None, cumulative, wide, weight, out_of)
        return self._report(question("top:" + expression, members=members), options, is_top=True)

    def count(
        self,
        *conditions: str | Iterable[str],
        where: Words = None,
        by: Words = None,
        limit: int | None = DEFAULT_LIMIT,
        sort: Measure = "responses",
        weight: str | None = None,
        out_of: str | None = None,
        cumulative: bool = False,
        wide: bool = False,
    ) -> Report:
        """Counts the responses that meet each condition, in the table `count`.

        The keywords are those of `top`.
        """
        options = shape(where, limit, sort, by, None, cumulative, wide, weight, out_of)
        return self._report(native.Question.count(at_least_one("condition", conditions)), options)

    def stats(
        self,
        expression: str,
        *,
        per: Per | None = None,
        where: Words = None,
        by: Words = None,
        limit: int | None = DEFAULT_LIMIT,
        sort: Measure = "responses",
        table: Words = None,
        cumulative: bool = False,
        wide: bool = False,
    ) -> Report:
        """Gives a number's percentiles and sum in the table `stats`, and the table `histogram`.

        With `per`, the expression is a sum(), mean(), min() or max() over each page or origin.
        `help(headcount.Dataset)` has the other keywords.
        """
        options = shape(where, limit, sort, by, table, cumulative, wide)
        return self._report(question("stats:" + expression, per), options)

    def explain(
        self,
        analysis: Analysis,
        table: str,
        key: Key,
        *,
        where: Words = None,
        limit: int | None = DEFAULT_LIMIT,
        sort: Measure = "responses",
        members: bool = False,
    ) -> Report:
        """Shows the values, origins and URLs behind one row of a report.

        For a row of `top`, the analysis is "top" and the table its expression. For one of `count`,
        both are "count". The key is text as a table has it, the bytes that were sent, or another
        value that `Tally.count` takes.
        """
        sent = native.unescape(key_text(key))
        if isinstance(analysis, str):
            asked = native.Question.of_row(analysis, table, sent, members)
        else:
            asked = question(analysis, members=members)
        ask = partial(self._dataset.explain, table, sent)
        return Report(ask, asked, shape(where, limit, sort), self._inputs, self._progress)

    def select(self, *expressions: str | Iterable[str], where: Words = None) -> Selection:
        """A row for each response that meets `where`, and a column for each expression."""
        columns, watcher = at_least_one("expression", expressions), Watcher(self._progress)
        selection = native.Selection(self._dataset, columns, words(where), watcher)
        return Selection(selection, self._progress)

    def __repr__(self) -> str:
        more = f" and {len(self._inputs) - 1:,} more" if len(self._inputs) > 1 else ""
        return f"<headcount.Dataset of {self._inputs[0]!r}{more}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the same paths."""
        return Dataset, (self._inputs, self._options, self._progress)

    def _report(self, asked: native.Question, options: Options, is_top: bool = False) -> Report:
        return Report(self._dataset.report, asked, options, self._inputs, self._progress, is_top)


def opened(given: Dataset | Paths) -> Dataset:
    return given if isinstance(given, Dataset) else open(given)


def at_least_one(what: str, arguments: Iterable[Words]) -> list[str]:
    if listed := [word for argument in arguments for word in words(argument)]:
        return listed
    raise UsageError(f"give at least one {what}")
