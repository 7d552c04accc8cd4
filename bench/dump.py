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
from harness import Timing, measure, print_heading, print_row

PEER = (sys.executable, Path(__file__).with_name("duckdb_peer.py"))


@dataclass(frozen=True)
class Bench:
    headcount: Path
    dump: Path
    folder: Path
    runs: int

    def ours(self, *args: str | Path) -> Timing:
        return measure([self.headcount, *args], self.runs)

    def peer(self, *args: str | Path) -> Timing:
        return measure([*PEER, *args], self.runs, times_itself=True)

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
        peer = self.peer("convert", self.dump, self.output(".parquet"))
        for options in ([], ["-o"]):
            output = self.output("".join(options) + ".gz")
            ours = self.ours("convert", "--force", *options, self.dump, output)
            print_row(f"`{' '.join(['convert', *options])}`", ours, peer)

    def scan(self) -> None:
        file, parquet = self.converted(), self.parquet()
        peer = self.peer("cache-control", parquet)
        for options in ([], ["--where", ":status=200"], ["--by", ":type"]):
            command = ["report", "cache-control", *options]
            print_row(f"`{' '.join(command)}`", self.ours(*command, file), peer)
        for name in ("server", "last-modified"):
            ours = self.ours("top", name, file)
            print_row(f"`top {name}`", ours, self.peer("top", parquet, name))

    def analyses(self) -> None:
        """Each is compared with DuckDB's three cache-control tables, on the same responses."""
        file, peer = self.converted("-o"), self.peer("cache-control", self.parquet())
        for name in (line.split()[0] for line in self.printed("report").splitlines()):
            trial = [str(self.headcount), "report", name, "--first", "1", str(file)]
            if subprocess.run(trial, capture_output=True).returncode == 0:
                print_row(f"`report {name}`, with `-o`", self.ours("report", name, file), peer)

    def print_sizes(self) -> None:
        records = json.loads(self.printed("info", "--json", self.converted()))["records"]
        ours, peers = (path.stat().st_size / records for path in (self.converted(), self.parquet()))
        print(f"\n{records:,} records at {ours:.1f} bytes each: {ours / peers:.2f}× the Parquet.")


def main() -> None:
    parts = {"convert": Bench.convert, "scan": Bench.scan, "analyses": Bench.analyses}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dump", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder for the converted files")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(harness.headcount(), args.dump, args.keep or Path(scratch), args.runs)
        bench.folder.mkdir(parents=True, exist_ok=True)
        print_heading("DuckDB")
        for part in args.parts or parts:
            parts[part](bench)
        bench.print_sizes()


if __name__ == "__main__":
    main()
