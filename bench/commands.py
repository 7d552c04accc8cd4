#!/usr/bin/env python3
"""Times every command that reads a header file, on each file given, with its peak memory.

bench/commands.py tiny.gz 2m.gz 20m.gz
bench/commands.py 200m.gz --only 'top :url' --runs 1
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import harness

COMMANDS = (
    "info FILE",
    "info --verify FILE",
    *(
        f"report cache-control FILE --format {name}"
        for name in "text json csv markdown html".split()
    ),
    "report cache-control FILE --partial PARTIAL --force",
    "merge PARTIAL",
    "report all FILE",
    "top server FILE",
    "top :url FILE",
    "top :url FILE --memory 200MB",
    "explain cache-control defined no-store FILE",
    "diff cache-control FILE FILE",
    "diff cache-control FILE FILE --same-origins",
    "cat FILE",
    "export FILE -",
    "convert FILE -",
)


def cells(
    headcount: Path, command: str, files: list[Path], scratch: str, runs: int
) -> Iterator[str]:
    for number, file in enumerate(files):
        paths = {"FILE": str(file), "PARTIAL": f"{scratch}/{number}"}
        timing = harness.measure([headcount, *(paths.get(w, w) for w in command.split())], runs)
        yield f"{timing.seconds:.3f} s, {timing.peak_mb:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--only", default="", help="a regular expression for the commands to time")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    headcount = harness.headcount()
    print(f"| Command | {' | '.join(file.name for file in args.files)} |")
    print("|---|" + "--:|" * len(args.files))
    with tempfile.TemporaryDirectory() as scratch:
        for command in filter(re.compile(args.only).search, COMMANDS):
            row = " | ".join(cells(headcount, command, args.files, scratch, args.runs))
            print(f"| `{command}` | {row} |", flush=True)


if __name__ == "__main__":
    main()
