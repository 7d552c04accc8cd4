"""Making a header file of crawls and captures."""

from dataclasses import dataclass

from _headcount import native

from ._arguments import Path, Paths, Words, path, paths, reading, words
from ._progress import Progress, Watcher


@dataclass(frozen=True)
class Converted:
    """A header file that was written, and notes on what was left out. It serves as its path."""

    path: str
    records: int
    notes: list[str]

    def __fspath__(self) -> str:
        return self.path


def convert(
    inputs: Paths,
    output: Path,
    *,
    where: Words = None,
    other_headers: bool = False,
    force: bool = False,
    first: int | None = None,
    salvage: bool = False,
    keep_secrets: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress = True,
) -> Converted:
    """Converts crawls and captures into one compact header file, which appears only when whole.

    `where` keeps only the responses that meet a condition. `other_headers` keeps a dump's headers
    beyond the 21 with a column of their own. `force` replaces the output if it is a header file.
    The other keywords are those of `open`.
    """
    job = {
        "inputs": paths(inputs),
        "output": path(output),
        "filters": words(where),
        "other_headers": other_headers,
        "force": force,
        "reading": reading(first, salvage, keep_secrets, threads, memory),
    }
    return Converted(path(output), *native.convert(job, Watcher(progress)))
