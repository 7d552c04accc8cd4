#!/usr/bin/env python3
"""Times the Python package beside the command, ClickHouse, a plain loop and pyarrow.

pip install ./python
bench/python.py work/                    on the sample, and on the crawl that bench/crawl.py loaded
bench/python.py work/ analysis select    some parts
"""

import argparse
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import harness
from harness import Command, Timing, print_heading, print_row

JOBS = (sys.executable, Path(__file__).with_name("python_jobs.py"))
CLICKHOUSE = (sys.executable, Path(__file__).with_name("crawl_peers.py"), "clickhouse")
# Each command line, and the same question in Python.
QUESTIONS = (
    ("top server", "top('server')"),
    ("top last-modified", "top('last-modified')"),
    ("top :url", "top(':url')"),
    ("count etag", "count('etag')"),
    ("stats cache-control.max-age --by :type", "stats('cache-control.max-age', by=':type')"),
    ("report cache-control", "report('cache-control')"),
    ("report freshness", "report('freshness')"),
    ("report lint", "report('lint')"),
)
# The export has a column for each of these, as it has for every pseudo-field.
EXPORTED = ("cache-control", "cache-control.max-age")
SELECTIONS = (
    (":url", ":type", "cache-control.max-age"),
    (":host", ":status", "cache-control"),
    (":status", ":type", ":bytes"),
)


@dataclass(frozen=True)
class Bench:
    headcount: Path
    file: Path
    export: Path
    clickhouse: Path | None
    runs: int

    def in_turn(self, *commands: Command) -> list[Timing]:
        """Python's jobs run in a new interpreter each time, and leave out its start-up."""
        return harness.in_turn(commands, self.runs, lambda each: each[0] == sys.executable)

    def questions(self) -> None:
        """The target is 0.91, at which Python costs 10% more."""
        print_heading("Binary")
        for line, call in QUESTIONS:
            ours: Command = [*JOBS, "question", self.file, f"crawl.{call}"]
            command: Command = [self.headcount, *shlex.split(line), self.file]
            if output(ours) != output(command):
                sys.exit(f"Python and the command differ on `{line}`.")
            print_row(f"`{line}`", *self.in_turn(ours, command))
        words: Command = ["top", "server", self.file]
        wheels = Path(sys.executable).with_name("headcount")
        timings = self.in_turn([wheels, *words], [self.headcount, *words])
        print_row("`top server` by the wheel's command, with start-up", *timings)

    def analysis(self) -> None:
        """The target beside ClickHouse is 0.5."""
        print_heading("Peer")
        ours: Command = [*JOBS, "analysis", self.file]
        loop: Command = [*JOBS, "loop", self.export]
        [timing] = self.in_turn(ours)
        if self.clickhouse:
            peer = harness.run([*CLICKHOUSE, "cache-control", self.clickhouse], times_itself=True)
            print_row("`Immutable`, beside ClickHouse's `cache-control`", timing, peer)
        print_row("`Immutable`, beside a loop", timing, harness.run(loop, times_itself=True))
        # The loop only splits at commas, so it also counts the values that do not parse.
        counted, looped = (int(output(each).split()[-1]) for each in (ours, loop))
        print(f"\nThe analysis counts {counted:,} responses, and the loop {looped:,}.")

    def select(self) -> None:
        """The target is 1, beside the faster of pyarrow's two ways to read a file."""
        print_heading("pyarrow")
        for expressions in SELECTIONS:
            ours: Command = [*JOBS, "select", self.file, *expressions]
            columns = [expression.lstrip(":") for expression in expressions]
            ways = ("read_table", "read_file")
            peers: list[Command] = [[*JOBS, way, self.export, *columns] for way in ways]
            if output(ours) != output(peers[0]):
                sys.exit(f"The two have different numbers of values for {expressions}.")
            timing, *timings = self.in_turn(ours, *peers)
            faster = min(timings, key=lambda each: each.seconds)
            print_row(f"`select` of {', '.join(expressions)}", timing, faster)


def output(command: Command) -> str:
    return subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="the folder that bench/crawl.py has loaded")
    args, parts = harness.parse_with_parts(parser, Bench.questions, Bench.analysis, Bench.select)

    headcount, folder = harness.headcount(), args.folder.resolve()
    sample = harness.ROOT / "samples/requests.csv.gz"
    harness.run([headcount, "convert", "--force", "-o", sample, folder / "sample.gz"])
    for name, clickhouse in (("sample", None), ("crawl", folder / "clickhouse")):
        file, export = folder / f"{name}.gz", folder / f"{name}-export.parquet"
        if not export.exists() or export.stat().st_mtime < file.stat().st_mtime:
            columns = [f"--select={expression}" for expression in EXPORTED]
            harness.run([headcount, "export", "--force", file, export, *columns])
        print(f"## The {name}\n")
        for part in parts:
            part(Bench(headcount, file, export, clickhouse, args.runs))
            print()


if __name__ == "__main__":
    main()
