"""What tables, findings and selections share: rows that other libraries can take."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from _headcount import native

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

Row = dict[str, Any]

# So many rows become Python objects at a time.
CHUNK_ROWS = 4096


class Rows(ABC):
    @abstractmethod
    def _read(self) -> native.Frame:
        """All of the rows."""

    def _schema(self) -> native.Frame:
        return self._read()

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return self._schema().names

    def __iter__(self) -> Iterator[Row]:
        """Each row as a dict."""
        return rows_of(self._read())

    def __arrow_c_schema__(self) -> object:
        return self._schema().__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The Arrow PyCapsule interface, by which a taker casts the columns if it wants others."""
        return self._read().stream()

    def to_arrow(self) -> pyarrow.Table:
        """The rows as a pyarrow table."""
        import pyarrow

        # `pyarrow.table` would first import pandas, which can take longer than the scan.
        return pyarrow.RecordBatchReader.from_stream(Loaded(self._read())).read_all()

    def to_polars(self) -> polars.DataFrame:
        """The rows as a Polars data frame."""
        import polars

        return polars.DataFrame(Loaded(self._read()))

    def to_pandas(self) -> pandas.DataFrame:
        """The rows as a pandas data frame. Whole numbers with gaps are `Int64`, and stay exact."""
        import pandas

        try:
            import pyarrow
        except ImportError:
            loaded = self._read()
            columns = {name: loaded.column(at) for at, name in enumerate(loaded.names)}
            frame = pandas.DataFrame(columns, dtype=object).convert_dtypes()
        else:
            table = self.to_arrow()
            frame = table.to_pandas(types_mapper={pyarrow.int64(): pandas.Int64Dtype()}.get)
        whole = [name for name in frame if frame[name].dtype == "Int64" and not frame[name].hasnans]
        return frame.astype(dict.fromkeys(whole, "int64"))


class Loaded(Rows):
    def __init__(self, frame: native.Frame) -> None:
        self._frame = frame

    def _read(self) -> native.Frame:
        return self._frame


def rows_of(frame: native.Frame) -> Iterator[Row]:
    names = frame.names
    for start in range(0, len(frame), CHUNK_ROWS):
        chunk = frame.slice(start, start + CHUNK_ROWS)
        for values in zip(*map(chunk.column, range(len(names))), strict=True):
            yield dict(zip(names, values, strict=True))
