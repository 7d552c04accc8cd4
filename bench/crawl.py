#!/usr/bin/env python3
"""Times headcount beside ClickHouse and DuckDB on a crawl of Parquet shards.

bench/crawl.py crawl/ work/                      everything
bench/crawl.py crawl/ work/ questions reports    some parts, from the stores in work/
"""

import argparse
import csv
import json
import os
import resource
import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import harness
from harness import Command, Timing, measure, measure_in_turn, print_heading, print_row

PEER = (sys.executable, Path(__file__).with_name("crawl_peers.py"))
ENGINES = ("clickhouse", "duckdb")
RELEASE = "b6db196"
# Each filter as headcount's options and as SQL.
FILTERS = (((), "true"), (("--where", ":status=200"), "status = 200"))
# The rows that headcount counts: it skips redirects that the browser made.
FROM_SERVERS = "NOT has(names, 'non-authoritative-reason')"
# Each command with the peers' job, and whether the rows of the two answers count the same thing.
QUESTIONS = (
    ("top server", "top-server", True),
    ("top last-modified", "top-last-modified", True),
    ("top content-security-policy", "top-csp", True),
    ("top content-encoding --by :type --by :status", "cross", True),
    ("top :name", "names", True),
    ("stats cache-control.max-age --by :type", "percentiles", False),
    ("stats 'sum(not cache-control)' --per page", "per-page", False),
    ("top strict-transport-security --where :main=true", "documents", True),
    ("top server --where :status=451", "needle", True),
    ("report cache-control", "cache-control", False),
    ("report lint", "names", False),
)
REPORTS = "freshness security cookies delivery structured-fields unregistered weird-values".split()


@dataclass(frozen=True)
class Bench:
    headcount: Path
    crawl: Path
    folder: Path
    engines: list[str]
    runs: int

    @property
    def file(self) -> Path:
        return self.folder / "crawl.gz"

    def peer(self, engine: str, job: str, argument: str | Path) -> Command:
        return [*PEER, engine, job, self.folder / engine, argument]

    def load(self) -> None:
        print_heading("Peer")
        ours = measure([self.headcount, "convert", "--force", self.crawl, self.file], self.runs)
        for engine in self.engines:
            peers = harness.run(self.peer(engine, "load", self.crawl), times_itself=True)
            print_row(f"`convert`, beside {engine}", ours, peers)
        if "clickhouse" in self.engines:
            harness.run(self.peer("clickhouse", "settle", "true"))

    def agreement(self) -> None:
        """The peers keep a header's first line only, and what headcount leaves out: the rows that
        no server sent, and the `status` header that a browser made of HTTP/2's `:status`."""
        for line, job, _ in filter(lambda question: question[2], QUESTIONS):
            options = ["--format", "json", "--limit", "0" if job == "cross" else "100"]
            command: Command = [self.headcount, *shlex.split(line), self.file, *options]
            tables = json.loads(subprocess.check_output(command))["tables"]
            ours = {
                (row["responses"], row["origins"], row["pages"])
                for table in tables
                for row in table["rows"]
            }
            answer = subprocess.check_output(
                self.peer("clickhouse", job, FROM_SERVERS), stderr=subprocess.DEVNULL, text=True
            )
            rows = [row for row in csv.reader(answer.splitlines(keepends=True)) if row]
            same = sum(tuple(map(int, row[-3:])) in ours for row in rows)
            print(f"- `{line}`: {same} of ClickHouse's {len(rows)} rows have the same counts")
            if 2 * same < len(rows):
                sys.exit("The answers differ too much for their times to be compared.")

    def questions(self) -> None:
        print_heading("Faster peer")
        for line, job, _ in QUESTIONS:
            pairs = []
            for options, condition in FILTERS:
                command: Command = [self.headcount, *shlex.split(line), self.file, *options]
                peers = [self.peer(engine, job, condition) for engine in self.engines]
                faster = min(peers, key=lambda peer: harness.run(peer, times_itself=True).seconds)
                [ours], theirs = measure_in_turn(
                    [command], faster, self.runs, peer_times_itself=True
                )
                pairs.append((ours, theirs))
            print_worst(line, pairs)

    def reports(self) -> None:
        release, old_file = self.release(), self.folder / "crawl-0.1.0.gz"
        if not old_file.exists():
            harness.run([release, "convert", self.crawl, old_file])
        print_heading("0.1.0")
        for name in REPORTS:
            pairs = []
            for options, _ in FILTERS:
                [ours], old = measure_in_turn(
                    [[self.headcount, "report", name, self.file, *options]],
                    [release, "report", name, old_file, *options],
                    self.runs,
                )
                pairs.append((ours, old))
            print_worst(f"report {name}", pairs)
        print(f"\nThe file is {self.file.stat().st_size / old_file.stat().st_size:.2f}× 0.1.0's.")

    def serial(self) -> None:
        """The share of CPU time outside parallel sections, and the share for which a core idles."""
        probe, source = self.folder / "serial.so", Path(__file__).with_name("serial.c")
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", probe], check=True)
        print("| Job | Serial | With start-up | Idle |\n|---|--:|--:|--:|")
        for line in [*(it[0] for it in QUESTIONS), *(f"report {name}" for name in REPORTS)]:
            command: Command = [self.headcount, *shlex.split(line), self.file]
            harness.run(command)
            runs = [serial_shares(command, probe) for _ in range(self.runs)]
            shares = " | ".join(f"{statistics.median(it):.1%}" for it in zip(*runs, strict=True))
            print(f"| `{line}` | {shares} |", flush=True)
        # A conversion is one pipeline, whose threads have no sections.
        *_, idle = serial_shares(
            [self.headcount, "convert", "--force", self.crawl, self.file], probe
        )
        print(f"| `convert` | | | {idle:.1%} |")

    def release(self) -> Path:
        """The binary named by $HEADCOUNT_0_1_0, or else a build of that release."""
        if given := os.environ.get("HEADCOUNT_0_1_0"):
            return Path(given).resolve()
        source = self.folder / RELEASE
        source.mkdir(exist_ok=True)
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=harness.ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=source, check=True)
        subprocess.run(["cargo", "build", "--release", "-qp", "headcount"], cwd=source, check=True)
        return source / "target/release/headcount"


def serial_shares(command: Command, probe: Path) -> tuple[float, float, float]:
    cores, environment = len(os.sched_getaffinity(0)), {**os.environ, "LD_PRELOAD": str(probe)}
    started, before = time.perf_counter(), cpu_seconds()
    done = subprocess.run(command, capture_output=True, check=True, env=environment)
    wall, cpu = time.perf_counter() - started, cpu_seconds() - before
    start_up, serial, whole = map(float, done.stderr.splitlines()[-1].split())
    idle = (cores * wall - cpu) / (cores - 1) / cpu
    return serial / (whole - start_up), (start_up + serial) / whole, idle


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_worst(line: str, pairs: list[tuple[Timing, Timing]]) -> None:
    print_row(f"`{line}`", *min(pairs, key=lambda pair: pair[1].seconds / pair[0].seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("crawl", type=Path)
    parser.add_argument("folder", type=Path, help="a folder for each program's copy of the crawl")
    parser.add_argument("--engine", action="append", choices=ENGINES, help="only this peer")
    args, parts = harness.parse_with_parts(
        parser, Bench.load, Bench.agreement, Bench.questions, Bench.reports, Bench.serial
    )

    args.folder.mkdir(parents=True, exist_ok=True)
    engines = args.engine or list(ENGINES)
    bench = Bench(harness.headcount(), args.crawl, args.folder.resolve(), engines, args.runs)
    for part in parts:
        part(bench)
        print()


if __name__ == "__main__":
    main()
