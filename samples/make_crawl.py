#!/usr/bin/env python3
"""Writes the synthetic samples that have every header. Every site in them is made up.

samples/make_crawl.py bigquery | gzip -9n > samples/bigquery.json.gz
samples/make_crawl.py har > samples/site.har
"""

import json
import random
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from make_sample import NAMED, SITES, Columns, page

CRAWL = 2
FOR_PAGES = (
    ("strict-transport-security", "max-age=31536000; includeSubDomains; preload"),
    ("content-security-policy", "default-src 'self'; script-src https://cdn.libraries.example"),
    ("content-security-policy-report-only", "default-src 'self'; report-to main"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-embedder-policy", "require-corp"),
    ("permissions-policy", "geolocation=(), camera=(self)"),
    ("accept-ch", "Sec-CH-UA-Model, Sec-CH-UA-Platform-Version"),
    ("alt-svc", 'h3=":443"; ma=86400'),
    ("link", "</static/0.css>; rel=preload; as=style"),
    ("expires", "0"),
    ("set-cookie", "session=made-up; Path=/; Secure; HttpOnly; SameSite=Lax"),
    ("set-cookie", "theme=dark; Max-Age=2592000; SameSite=None"),
)
SLIPS = (("etag", "5e1f"), ("content-type", "text/html;"), ("vary", "Accept-Encoding,,Origin"))
TRACKER = "uid=made-up; Expires=Mon, 31 Jan 2022 00:00:00 GMT; Secure; SameSite=None"

Headers = list[dict[str, str]]


def responses(site: str) -> Iterator[tuple[Columns, Headers]]:
    """A page of the sample dump, with the headers that a dump has no room for."""
    habits = random.Random(f"headers {site}")
    for row in page(CRAWL, site):
        lines = [(name, str(row[34 + at])) for at, name in enumerate(NAMED) if row.get(34 + at)]
        if row[9]:
            pairs = (pair.partition(" = ") for pair in str(row[23] or "").split(", ") if pair)
            others = {name.lower(): value for name, _, value in pairs}
            lines += others.items()
            lines += [line for line in habits.sample(FOR_PAGES, 4) if line[0] not in others]
            if habits.random() < 0.3:
                slip = habits.choice(SLIPS)
                lines = [line for line in lines if line[0] != slip[0]] + [slip]
        elif "pixel." in str(row[5]):
            lines.append(("set-cookie", TRACKER))
        yield row, [{"name": name, "value": value} for name, value in lines]


def bigquery() -> Iterator[dict[str, Any]]:
    for place, site in enumerate(SITES):
        rows = list(responses(site))
        for row, headers in rows:
            summary = {"status": row[15], "method": row[4], "respHttpVersion": row[16]}
            summary |= {"startedDateTime": row[2]}
            summary |= {"respBodySize": row[18], "_cdn_provider": row.get(55, "")}
            yield {
                "date": "2021-01-01",
                "client": ("desktop", "mobile")[place % 2],
                "page": rows[0][0][5],
                "rank": str((1_000, 10_000, 100_000)[place % 3]),
                "url": row[5],
                "is_main_document": bool(row[9]),
                "type": row[58],
                "summary": summary,
                "response_headers": headers,
            }


def har(site: str) -> dict[str, Any]:
    entries = [
        {
            "startedDateTime": datetime.fromtimestamp(int(str(row[2])), UTC).isoformat(),
            "request": {"method": row[4], "url": row[5], "headers": []},
            "response": {
                "status": row[15],
                "httpVersion": row[16],
                "headers": headers,
                "content": {"mimeType": row[22]},
                "bodySize": row[18],
            },
        }
        for row, headers in responses(site)
    ]
    creator = {"name": "make_crawl.py", "version": "1"}
    return {"log": {"version": "1.2", "creator": creator, "entries": entries}}


if __name__ == "__main__":
    for line in bigquery() if sys.argv[1] == "bigquery" else [har("dunetravel.example")]:
        print(json.dumps(line))
