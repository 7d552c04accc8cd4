#!/usr/bin/env python3
"""Times every feature that reads a header file, through the command, the library and Python.

pip install ./python
bench/features.py tiny.gz 1m.gz 10m.gz
bench/features.py 100m.gz --only 'top :url' --through command --runs 1
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import harness
from harness import Command

JOBS = (sys.executable, Path(__file__).with_name("python_jobs.py"))
# Each command line, which the library's program takes too, and the same in Python if it has that.
FEATURES = (
    ("top server FILE", "crawl.top('server')"),
    ("top :url FILE", "crawl.top(':url')"),
    ("top :finding FILE", "crawl.top(':finding')"),
    ("count etag FILE", "crawl.count('etag')"),
    ("count 'page(:status=404)' FILE", "crawl.count('page(:status=404)')"),
    ("stats 'date - last-modified' FILE", "crawl.stats('date - last-modified')"),
    ("report cache-control FILE", "crawl.report('cache-control')"),
    ("report cache-control FILE --by :origin", "crawl.report('cache-control', by=':origin')"),
    ("report cache-control FILE --format html", "crawl.report('cache-control').render('html')"),
    ("report all FILE", "crawl.report('all')"),
    ("report cache-control FILE --partial PARTIAL --force", None),
    ("merge PARTIAL", None),
    (
        "explain cache-control defined no-store FILE",
        "crawl.explain('cache-control', 'defined', 'no-store')",
    ),
    ("diff all FILE FILE", "headcount.diff('all', crawl, crawl)"),
    (
        "diff cache-control FILE FILE --same-origins",
        "headcount.diff('cache-control', crawl, crawl, same_origins=True)",
    ),
    ("trend security FILE FILE FILE", "headcount.trend('security', dict.fromkeys('abc', crawl))"),
    ("check FILE", "headcount.check(crawl)"),
    ("info FILE --verify", None),
    ("cat FILE", None),
    ("export FILE -", None),
    ("convert FILE -", "headcount.convert(file, file + '.copy', force=True)"),
)
INTERFACES = ("command", "library", "python")


def library() -> Path:
    build = ["cargo", "build", "--release", "--quiet", "--example", "library"]
    subprocess.run(build, cwd=harness.ROOT, check=True)
    return harness.TARGET / "release/examples/library"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--only", default="", help="a regular expression for the commands to time")
    parser.add_argument("--through", action="append", choices=INTERFACES, help="only this one")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    interfaces = args.through or INTERFACES
    builds = {"command": harness.headcount, "library": library}
    programs = {name: build() for name, build in builds.items() if name in interfaces}

    def cell(interface: str, line: str, call: str | None, file: Path) -> str:
        paths = {"FILE": str(file), "PARTIAL": f"{file}.partial"}
        command: Command
        if interface in programs:
            command = [programs[interface], *(paths.get(it, it) for it in shlex.split(line))]
        elif call:
            command = [*JOBS, "question", file, call]
        else:
            return ""
        timing = harness.measure(command, args.runs, times_itself=interface != "command")
        return f"{timing.seconds:.3f} s, {timing.peak_mb:,.0f} MB"

    columns = [f"{file.name}, {interface}" for file in args.files for interface in interfaces]
    print(f"| Feature | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    with tempfile.TemporaryDirectory() as scratch:
        # What a feature writes goes beside its input, so each is linked into the scratch folder.
        links = [Path(scratch, str(number)) for number in range(len(args.files))]
        for link, file in zip(links, args.files, strict=True):
            link.symlink_to(file.resolve())
        for line, call in FEATURES:
            if re.search(args.only, line):
                cells = (cell(each, line, call, link) for link in links for each in interfaces)
                print(f"| `{line}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
