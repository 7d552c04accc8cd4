"""Writes the responses of a `headcount export` file again in each input format."""

import gzip
import itertools
import json
import random
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import duckdb

Row = dict[str, Any]

BIGQUERY_ROWS = """
    SELECT DATE '2026-06-01' AS date, 'mobile' AS client, home AS page, true AS is_root_page,
           1000000 AS rank, url, main AS is_main_document, type,
           json_object('status', status, 'method', method, 'respHttpVersion', version,
                       'respBodySize', bytes, '_cdn_provider', coalesce(cdn, '')) AS summary,
           headers AS response_headers
    FROM responses
    JOIN (SELECT page, arg_min(url, n) AS home FROM responses GROUP BY 1) USING (page)
    ORDER BY n"""


def select(export: Path, count: int) -> None:
    duckdb.sql(f"""
        CREATE OR REPLACE VIEW responses AS
        SELECT * EXCLUDE (time, file_row_number), file_row_number AS n
        FROM read_parquet('{export}', file_row_number=true) WHERE n < {count}""")


def rows() -> Iterator[Row]:
    result = duckdb.execute("FROM responses")
    names = [column[0] for column in result.description]
    while batch := result.fetchmany(2048):
        yield from (dict(zip(names, row, strict=True)) for row in batch)


class Bodies:
    """Markup that gzip shrinks about fivefold, as it does the pages of Common Crawl."""

    def __init__(self) -> None:
        self.rng = rng = random.Random(1)
        words = [
            "".join(rng.choices("eeettaaooiinnsshrdlcumwfgypb", k=rng.randint(2, 9)))
            for _ in range(3000)
        ]
        tags = [
            f'</a>\n<li class="{"-".join(rng.sample(words, 3))}"><a href="/{rng.choice(words)}/'
            for _ in range(100)
        ]
        weights = [1 / rank for rank in range(1, len(words) + 1)]
        text = iter(rng.choices(words, weights, k=600_000))
        self.text = "".join(
            f'{rng.choice(tags)}">{" ".join(itertools.islice(text, 3))}' for _ in range(200_000)
        )

    def take(self, mean: int) -> str:
        size = min(int(self.rng.expovariate(1 / mean)), 1 << 20)
        start = self.rng.randrange(len(self.text) - size)
        return self.text[start : start + size]


def json_lines(path: Path) -> None:
    duckdb.sql(f"COPY ({BIGQUERY_ROWS}) TO '{path}' (FORMAT json)")


def parquet(path: Path) -> None:
    duckdb.sql(f"COPY ({BIGQUERY_ROWS}) TO '{path}' (COMPRESSION snappy)")


def har_text(page: Iterator[Row], body: Callable[[], str]) -> str:
    request_headers = [
        {"name": "accept", "value": "*/*"},
        {"name": "user-agent", "value": "x" * 99},
    ]
    entries = [
        {
            "pageref": f"page_{row['page']}",
            "startedDateTime": f"2026-06-01T12:00:00.{row['n'] % 1000:03}Z",
            "request": {"method": row["method"], "url": row["url"], "headers": request_headers},
            "response": {
                "status": row["status"],
                "httpVersion": row["version"],
                "headers": row["headers"],
                "bodySize": row["bytes"] or 0,
                "content": {"mimeType": f"text/{row['type']}", "text": body()},
            },
            "timings": {"blocked": 0.5, "dns": -1, "send": 0.25, "wait": 31.5, "receive": 2.75},
        }
        for row in page
    ]
    return json.dumps({"log": {"version": "1.2", "entries": entries}})


def har_with_bodies(path: Path) -> None:
    bodies = Bodies()
    path.write_text(har_text(rows(), lambda: bodies.take(10_000)))


def har_folder(path: Path) -> None:
    path.mkdir()
    for number, (_, page) in enumerate(itertools.groupby(rows(), lambda row: row["page"])):
        (path / f"{number:06}.har").write_text(har_text(page, str))


def warc_record(kind: str, row: Row, content_type: str, block: str) -> bytes:
    content = block.encode()
    header = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Date: 2026-06-01T12:00:00Z\r\n"
        f"WARC-Record-ID: <urn:uuid:{uuid.uuid5(uuid.NAMESPACE_URL, kind + str(row['n']))}>\r\n"
        f"WARC-Target-URI: {row['url']}\r\nContent-Type: {content_type}\r\n"
        f"Content-Length: {len(content)}\r\n\r\n"
    )
    return header.encode() + content + b"\r\n\r\n"


def warc(path: Path, mean_body: int) -> None:
    """A request and a response for each row. Gzipped, each is a member of its own."""
    bodies = Bodies()
    with path.open("wb") as out:
        for row in rows():
            lines = "".join(f"{line['name']}: {line['value']}\r\n" for line in row["headers"])
            for kind, block in (
                ("request", f"GET / HTTP/1.1\r\nHost: {row['host']}\r\n\r\n"),
                ("response", f"HTTP/1.1 {row['status']} \r\n{lines}\r\n{bodies.take(mean_body)}"),
            ):
                record = warc_record(kind, row, f"application/http; msgtype={kind}", block)
                out.write(gzip.compress(record, 6, mtime=0) if path.suffix == ".gz" else record)


def wat(path: Path) -> None:
    bodies = Bodies()
    with path.open("wb") as out:
        for row in rows():
            links = [{"path": "A@/href", "url": url} for url in bodies.take(5000).split("\n")]
            response = {
                "Response-Message": {"Status": str(row["status"]), "Version": "HTTP/1.1"},
                "Headers": {line["name"]: line["value"] for line in row["headers"]},
                "HTML-Metadata": {"Links": links},
            }
            envelope = {"Envelope": {"Payload-Metadata": {"HTTP-Response-Metadata": response}}}
            record = warc_record("metadata", row, "application/json", json.dumps(envelope))
            out.write(gzip.compress(record, 6, mtime=0))
