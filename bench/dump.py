#!/usr/bin/env python3
"""Times headcount beside DuckDB on a requests dump, and prints ratios and peak memory.

bench/dump.py requests.csv.gz                    everything
bench/dump.py requests.csv.gz scan --keep DIR    some parts, keeping the converted files
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import harness
from harness import measure_in_turn, print_heading, print_row

PEER = (sys.executable, Path(__file__).with_name("duckdb_peer.py"))


@dataclass(frozen=True)
class Bench:
    headcount: Path
    dump: Path
    folder: Path
    runs: int

    def compare(self, commands: list[str], peer: list[str | Path], **files: Path) -> None:
        """Prints a row for each command. A word of it that names one of `files` stands for that."""
        ours = [[self.headcount, *(files.get(w, w) for w in line.split())] for line in commands]
        timings, peers = measure_in_turn(ours, [*PEER, *peer], self.runs, peer_times_itself=True)
        for command, timing in zip(commands, timings, strict=True):
            print_row(f"`{command}`", timing, peers)

    def output(self, suffix: str) -> Path:
        return self.folder / (self.dump.name.split(".")[0] + suffix)

    def converted(self, *options: str) -> Path:
        path = self.output("".join(options) + ".gz")
        if not path.exists():
            harness.run([self.headcount, "convert", *options, self.dump, path])
        return path

    def parquet(self) -> Path:
        path = self.output(".parquet")
        if not path.exists():
            harness.run([*PEER, "convert", self.dump, path])
        return path

    def printed(self, *args: str | Path) -> str:
        return subprocess.check_output([self.headcount, *args], text=True)

    def convert(self) -> None:
        self.compare(
            ["convert --force DUMP FILE", "convert --force -o DUMP WIDE"],
            ["convert", self.dump, self.output(".parquet")],
            DUMP=self.dump,
            FILE=self.output(".gz"),
            WIDE=self.output("-o.gz"),
        )

    def scan(self) -> None:
        file, parquet = self.converted(), self.parquet()
        options = ("", " --where :status=200", " --by :type")
        reports = [f"report cache-control FILE{option}" for option in options]
        self.compare(reports, ["cache-control", parquet], FILE=file)
        for name in ("server", "last-modified"):
            self.compare([f"top {name} FILE"], ["top", parquet, name], FILE=file)

    def analyses(self) -> None:
        """Each that a dump can answer, beside DuckDB's three cache-control tables."""
        wide = self.converted("-o")
        names = [line.split()[0] for line in self.printed("report").splitlines()]
        trial = [str(self.headcount), "report", "--first", "1"]
        reports = [
            f"report {name} WIDE"
            for name in names
            if subprocess.run([*trial, name, str(wide)], capture_output=True).returncode == 0
        ]
        self.compare(reports, ["cache-control", self.parquet()], WIDE=wide)

    def print_sizes(self) -> None:
        records = json.loads(self.printed("info", "--json", self.converted()))["records"]
        ours, peers = (path.stat().st_size / records for path in (self.converted(), self.parquet()))
        print(f"\n{records:,} records at {ours:.1f} bytes each: {ours / peers:.2f}× the Parquet.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dump", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for the converted files")
    args, parts = harness.parse_with_parts(parser, Bench.convert, Bench.scan, Bench.analyses)

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(harness.headcount(), args.dump, args.keep or Path(scratch), args.runs)
        bench.folder.mkdir(parents=True, exist_ok=True)
        print_heading("DuckDB")
        for part in parts:
            part(bench)
        bench.print_sizes()


if __name__ == "__main__":
    main()
