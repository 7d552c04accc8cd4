#!/usr/bin/env python3
"""What an analyst would do with DuckDB or FastWARC instead (pip install duckdb fastwarc).

The last line on standard error is the seconds taken, without Python's start-up.

    reader_peers.py json-lines|parquet|har|warc|wat INPUT OUTPUT
"""

import json
import sys
import time
from pathlib import Path

import duckdb
from fastwarc.warc import ArchiveIterator, WarcRecordType

HEADERS = "STRUCT(name VARCHAR, value VARCHAR)[]"
SUMMARY = {
    "status": "SMALLINT",
    "method": "VARCHAR",
    "respHttpVersion": "VARCHAR",
    "respBodySize": "BIGINT",
    "_cdn_provider": "VARCHAR",
}
COLUMNS = "date, client, page, rank, url, is_main_document, type, response_headers"


def write(query: str, output: str) -> None:
    duckdb.sql(f"COPY ({query}) TO '{output}' (FORMAT parquet, COMPRESSION zstd)")


def json_lines(source: str, output: str) -> None:
    summary = ", ".join(f"{name} {kind}" for name, kind in SUMMARY.items())
    columns = f"""date: 'DATE', client: 'VARCHAR', page: 'VARCHAR', rank: 'BIGINT', url: 'VARCHAR',
        is_main_document: 'BOOLEAN', type: 'VARCHAR', response_headers: '{HEADERS}',
        summary: 'STRUCT({summary})'"""
    rows = f"read_json('{source}', format='newline_delimited', columns={{{columns}}})"
    write(f"SELECT {COLUMNS}, unnest(summary) FROM {rows}", output)


def parquet(source: str, output: str) -> None:
    summary = f"unnest(from_json(summary, '{json.dumps(SUMMARY)}'))"
    write(f"SELECT {COLUMNS}, {summary} FROM read_parquet('{source}')", output)


def har(source: str, output: str) -> None:
    entry = f"""STRUCT(pageref VARCHAR, startedDateTime VARCHAR,
        request STRUCT(method VARCHAR, url VARCHAR),
        response STRUCT(status SMALLINT, httpVersion VARCHAR, bodySize BIGINT, headers {HEADERS},
                        content STRUCT(mimeType VARCHAR)))"""
    files = list(Path(source).iterdir()) if Path(source).is_dir() else [Path(source)]
    largest = max(file.stat().st_size for file in files)
    logs = f"""read_json({[str(file) for file in files]}, maximum_object_size={largest + 1},
                         columns={{log: 'STRUCT(entries {entry}[])'}})"""
    write(f"SELECT unnest(log.entries, recursive := true) FROM {logs}", output)


def warc(source: str, _output: str) -> None:
    """Reads the heads, and writes nothing."""
    with open(source, "rb") as file:
        records = ArchiveIterator(file, record_types=WarcRecordType.response, auto_decode="none")
        print(sum(len(record.http_headers.astuples()) for record in records))


def wat(source: str, _output: str) -> None:
    with open(source, "rb") as file:
        records = ArchiveIterator(file, record_types=WarcRecordType.metadata, parse_http=False)
        payloads = (json.loads(r.reader.read())["Envelope"]["Payload-Metadata"] for r in records)
        print(sum(len(payload["HTTP-Response-Metadata"]["Headers"]) for payload in payloads))


if __name__ == "__main__":
    duckdb.sql("SET enable_progress_bar = false")
    jobs = (json_lines, parquet, har, warc, wat)
    job = {job.__name__.replace("_", "-"): job for job in jobs}[sys.argv[1]]
    started = time.perf_counter()
    job(*sys.argv[2:])
    print(f"{time.perf_counter() - started:.4f}", file=sys.stderr)
