"""Finds out what servers really send in HTTP headers.

    import headcount

    headcount.convert("june/", "june.gz")
    crawl = headcount.open("june.gz")
    crawl.top("server", where=":main=true")["server"].to_pandas()

The functions and their keywords are the commands of `headcount` and their options.
"""

from _headcount.native import VERSION as __version__
from _headcount.native import (
    Entry,
    Field,
    Member,
    Parsed,
    Response,
    Spec,
    TableDef,
    Tally,
    escape,
    unescape,
)

from ._analysis import Analyse, analyses
from ._compare import diff, trend
from ._convert import Converted, convert
from ._dataset import Dataset
from ._dataset import open as open
from ._errors import Advice, AnalysisError, Error, FetchError, InputError, OutputError, UsageError
from ._live import Fetched, check, fetch
from ._results import Counts, Findings, Report, Table
from ._selection import Selection
from ._structured import Date, DisplayString, Token

# `open` is left out, so that `from headcount import *` does not hide Python's own.
__all__ = [
    "Advice",
    "Analyse",
    "AnalysisError",
    "Converted",
    "Counts",
    "Dataset",
    "Date",
    "DisplayString",
    "Entry",
    "Error",
    "FetchError",
    "Fetched",
    "Field",
    "Findings",
    "InputError",
    "Member",
    "OutputError",
    "Parsed",
    "Report",
    "Response",
    "Selection",
    "Spec",
    "Table",
    "TableDef",
    "Tally",
    "Token",
    "UsageError",
    "__version__",
    "analyses",
    "check",
    "convert",
    "diff",
    "escape",
    "fetch",
    "trend",
    "unescape",
]
