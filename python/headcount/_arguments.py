"""The forms that arguments may take, and the dictionaries that the extension module takes."""

import os
from collections.abc import Iterable
from typing import Literal

from ._errors import UsageError

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Paths = Path | Iterable[Path]
Words = str | Iterable[str] | None
Measure = Literal["responses", "origins", "pages"]
Per = Literal["page", "origin"]
Format = Literal["text", "json", "csv", "markdown", "html"]
KeyPart = str | bytes | float | None
Key = KeyPart | tuple[KeyPart, ...]
Options = dict[str, object]

DEFAULT_LIMIT = 25


def path(given: Path) -> str:
    """With `~` expanded, since there is no shell to do it."""
    return os.path.expanduser(os.fsdecode(given))


def paths(given: Paths) -> list[str]:
    listed = [given] if isinstance(given, str | bytes | os.PathLike) else list(given)
    if not listed:
        raise UsageError("there is no input; give at least one file or folder")
    return [path(each) for each in listed]


def anchored(path: str) -> str:
    """The same file after a change of the working directory. `-` is standard input."""
    return path if path in ("", "-") else os.path.join(os.getcwd(), path)


def words(given: Words) -> list[str]:
    if given is None:
        return []
    if not isinstance(given, Iterable):
        raise TypeError(f"expected a str or a list of them, and got {given!r}")
    return [given] if isinstance(given, str) else list(given)


def reading(
    first: int | None = None,
    salvage: bool = False,
    keep_secrets: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
) -> Options:
    return {
        "first": first,
        "salvage": salvage,
        "keep_secrets": keep_secrets,
        "threads": None if threads is None else str(threads),
        "memory": None if memory is None else str(memory),
    }


def shape(
    where: Words,
    limit: int | None,
    sort: Measure,
    by: Words = None,
    table: Words = None,
    cumulative: bool = False,
    wide: bool = False,
    weight: str | None = None,
    out_of: str | None = None,
    same_origins: bool = False,
) -> Options:
    return {
        "filters": words(where),
        "limit": 0 if limit is None else limit,
        "sort": sort,
        "by": words(by),
        "tables": words(table),
        "cumulative": cumulative,
        "wide": wide,
        "weight": weight,
        "out_of": out_of,
        "same_origins": same_origins,
    }
