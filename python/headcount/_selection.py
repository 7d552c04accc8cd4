"""The values of some expressions for each response."""

from collections.abc import Iterator
from itertools import islice

from _headcount import native

from ._progress import Progress, Watcher
from ._rows import Row, Rows, rows_of


class Selection(Rows):
    """A row for each response, in input order, and a column for each expression.

    pandas, Polars, pyarrow and DuckDB take it as it is, a batch at a time. Iterating gives each row
    as a dict. It holds no rows itself, so each use reads the dataset again.
    """

    def __init__(self, selection: native.Selection, progress: Progress) -> None:
        self._selection = selection
        self._progress = progress

    @property
    def notes(self) -> list[str]:
        """What was left out of the inputs, one sentence each."""
        return self._selection.notes

    def head(self, rows: int = 5) -> list[Row]:
        """The first rows. It reads little more than those."""
        return list(islice(self, rows))

    def __iter__(self) -> Iterator[Row]:
        # A bar would be drawn among whatever the loop prints.
        scan = self._selection.scan(Watcher(callable(self._progress) and self._progress))
        while frame := scan.read(1):
            yield from rows_of(frame)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._selection.stream(Watcher(self._progress))

    def __repr__(self) -> str:
        return f"<headcount.Selection of {', '.join(self.columns)}>"

    def _schema(self) -> native.Frame:
        return self._selection.empty()

    def _read(self) -> native.Frame:
        return self._selection.scan(Watcher(self._progress)).read(None)
