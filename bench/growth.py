#!/usr/bin/env python3
"""Times each question on a small and a large header file, and shows how much the time grows.

bench/growth.py 10m.gz 100m.gz
bench/growth.py 10m.gz 100m.gz --only ':url|:origin' --pause 20
"""

import argparse
import re
import shlex
import time
from pathlib import Path

import harness
from crawl import QUESTIONS
from harness import Timing

LINES = (
    *(f"{line} FILE" for line, _, _ in QUESTIONS),
    "top :url FILE",
    "top :url FILE --by :client",
    "top :url FILE --by :main",
    "top :url FILE --memory 200MB",
    "report cache-control FILE --by :origin",
    "report all FILE",
    "diff all FILE FILE",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("small", type=Path)
    parser.add_argument("large", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for the commands to time")
    parser.add_argument("--pause", type=float, default=0, help="seconds to idle before each run")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    headcount = harness.headcount()

    def measure(line: str, file: Path) -> Timing:
        command = [headcount, *(file if it == "FILE" else it for it in shlex.split(line))]
        # This run gives the peak, and brings the columns into the page cache.
        peak_mb, timings = harness.run(command).peak_mb, []
        for _ in range(args.runs):
            time.sleep(args.pause)
            timings.append(Timing(harness.finish(command)[0], peak_mb))
        return harness.summary(timings)

    print("| Command | Small | Peak | Large | Peak | Growth |\n|---|--:|--:|--:|--:|--:|")
    for line in filter(re.compile(args.only).search, LINES):
        small, large = measure(line, args.small), measure(line, args.large)
        harness.print_row(f"`{line.replace(' FILE', '')}`", small, large)


if __name__ == "__main__":
    main()
