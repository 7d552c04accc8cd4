#!/usr/bin/env python3
"""Times `convert` on each input format, and `export`, beside DuckDB or FastWARC.

    readers.py requests.csv.gz FOLDER

The inputs are made once from the responses in SOURCE, which is anything with pages that headcount
reads, and are kept in FOLDER. The large ones take up to a million responses.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import harness
import reader_data as data

SMALL = 100


@dataclass(frozen=True)
class Case:
    title: str
    file: str
    responses: int
    write: Callable[[Path], None]
    peer: str
    command: str = "convert"


CASES = (
    Case("JSON Lines", "rows.jsonl", 1_000_000, data.json_lines, "json-lines"),
    Case("JSON Lines, gzipped", "rows.jsonl.gz", 1_000_000, data.json_lines, "json-lines"),
    Case("Parquet", "rows.parquet", 1_000_000, data.parquet, "parquet"),
    Case("HAR, one for each page", "pages", 150_000, data.har_folder, "har"),
    Case("HAR, one with bodies", "bodies.har", 20_000, data.har_with_bodies, "har"),
    Case("WARC, gzipped", "crawl.warc.gz", 8_000, partial(data.warc, mean_body=60_000), "warc"),
    Case("WARC", "crawl.warc", 8_000, partial(data.warc, mean_body=60_000), "warc"),
    Case("WARC, small bodies", "heads.warc.gz", 100_000, partial(data.warc, mean_body=500), "warc"),
    Case("WAT", "crawl.wat.gz", 20_000, data.wat, "wat"),
    Case("Export, from Parquet", "rows.parquet", 1_000_000, data.parquet, "parquet", "export"),
)  # fmt: skip


def prepared(case: Case, responses: int, export: Path) -> Path:
    path = export.with_name(f"{responses}-{case.file}")
    if not path.exists():
        unfinished = path.with_name(f"unfinished-{path.name}")
        data.select(export, responses)
        case.write(unfinished)
        unfinished.rename(path)
    return path


def compare(case: Case, title: str, path: Path, headcount: Path, runs: int) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        output = Path(scratch) / ("ours.parquet" if case.command == "export" else "ours.gz")
        ours: harness.Command = [headcount, case.command, "--force", path, output]
        script = Path(__file__).with_name("reader_peers.py")
        peer: harness.Command = [sys.executable, script, case.peer, path, f"{scratch}/peer"]
        [timing], theirs = harness.measure_in_turn([ours], peer, runs, peer_times_itself=True)
        harness.print_row(title, timing, theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=3, help="0 only makes the inputs")
    parser.add_argument("--only", default="", help="the cases whose title holds this")
    args = parser.parse_args()

    headcount, export = harness.headcount(), args.folder / "responses.parquet"
    if not export.exists():
        args.folder.mkdir(parents=True, exist_ok=True)
        subprocess.run([headcount, "export", "--first=1000000", args.source, export], check=True)
    harness.print_heading("Peer")
    for case in (case for case in CASES if args.only in case.title):
        for responses in (case.responses, SMALL):
            path = prepared(case, responses, export)
            if args.runs:
                compare(case, f"{case.title}: {responses:,}", path, headcount, args.runs)


if __name__ == "__main__":
    main()
