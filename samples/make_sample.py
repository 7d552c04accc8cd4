#!/usr/bin/env python3
"""Writes the synthetic sample dump. Every site in it is made up.

samples/make_sample.py 1 | gzip -9n > samples/requests.csv.gz
samples/make_sample.py 2 | gzip -9n > samples/requests-later.csv.gz
"""

import random
import sys
from collections.abc import Iterator
from email.utils import formatdate

NAMED = (
    "accept-ranges age cache-control connection content-encoding content-language "
    "content-length content-location content-type date etag expires keep-alive "
    "last-modified location pragma server transfer-encoding vary via x-powered-by"
).split()
ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\\n", "\0": "\\0"})

SITES = [
    f"{first}{second}.example"
    for first in ("amber", "brisk", "cedar", "dune", "elm", "fjord", "grove", "harbour")
    for second in ("news", "shop", "blog", "bank", "travel", "games")
]
SERVERS = ("nginx", "nginx", "nginx/1.18.0", "Apache", "Apache/2.4.41", "Microsoft-IIS/10.0")
ASSETS = (
    ("script", "application/javascript", "js"),
    ("css", "text/css", "css"),
    ("image", "image/png", "png"),
    ("image", "image/jpeg", "jpg"),
    ("font", "font/woff2", "woff2"),
)
FOR_PAGES = (
    "no-cache", "private, max-age=0", "max-age=0, must-revalidate", "public, max-age=300", None,
    "no-store, no-cache, must-revalidate, post-check=0, pre-check=0", "public, no-store",
    'no-cache="set-cookie"', "max-age=-1", "No-Cache", "private no-store",
)  # fmt: skip
FOR_ASSETS = (
    *["public, max-age=31536000", "max-age=86400", "max-age=604800, public", None] * 4,
    "public, max-age=31536000, immutable", "public; max-age=3600", "max-age=600, s-max-age=3600",
    "maxage=86400", "max-age=3600, no-cache", "max-age=315360000000", "public\nmax-age=60",
)  # fmt: skip
THIRD_PARTIES = (
    ("cdn.libraries.example", ASSETS[0], "public, max-age=31536000, immutable", "EdgeCo"),
    (
        "fonts.type.example",
        ASSETS[4],
        "public, max-age=86400, stale-while-revalidate=600",
        "EdgeCo",
    ),
    ("pixel.metrics.example", ASSETS[2], "no-cache, no-store, must-revalidate", ""),
    ("ads.banners.example", ASSETS[0], "private, max-age=900, s-max-age=0", ""),
)
FOR_SECURITY = (
    ("Strict-Transport-Security", "max-age=31536000; includeSubDomains"),
    ("Strict-Transport-Security", "max-age=300; preload"),
    ("Content-Security-Policy", "default-src 'self'; script-src 'self' 'unsafe-inline'"),
    ("X-Frame-Options", "SAMEORIGIN"),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "strict-origin-when-cross-origin"),
    ("Cache-Contol", "no-cache"),
)

Columns = dict[int, object]


def response(
    rng: random.Random, now: int, url: str, kind: str, mime: str, headers: dict[str, str | None]
) -> Columns:
    size = rng.randrange(300, 90_000)
    headers |= {"content-type": mime, "content-length": str(size)}
    headers["date"] = formatdate(now, usegmt=True)
    if kind != "html" and rng.random() < 0.7:
        headers["last-modified"] = formatdate(now - 86_400 * rng.randrange(400), usegmt=True)
    if rng.random() < 0.5:
        headers["etag"] = f'"{rng.getrandbits(24):x}"'
    if kind in ("html", "script", "css") and rng.random() < 0.8:
        headers |= {"content-encoding": rng.choice(("gzip", "br")), "vary": "Accept-Encoding"}
    version = "HTTP/2" if url.startswith("https") else "HTTP/1.1"
    columns: Columns = {2: now, 4: "GET", 5: url, 6: url, 8: 0, 9: 0, 15: 200, 16: version}
    columns |= {18: size, 22: mime, 58: kind}
    return columns | {34 + NAMED.index(name): value for name, value in headers.items()}


def page(crawl: int, site: str) -> Iterator[Columns]:
    """A site keeps its habits from crawl to crawl, except that some change their caching."""
    habits, rng = random.Random(site), random.Random(f"{crawl} {site}")
    now = 1_548_979_200 + 31_536_000 * crawl + habits.randrange(86_400)
    origin = f"{'https' if habits.random() < 0.6 + 0.15 * crawl else 'http'}://www.{site}"
    server, other = habits.choice(SERVERS), dict(habits.sample(FOR_SECURITY, habits.randrange(4)))
    policy = rng if rng.random() < 0.3 else habits
    for_page, for_assets = policy.choice(FOR_PAGES), policy.choice(FOR_ASSETS)

    main = response(rng, now, f"{origin}/", "html", "text/html", {"cache-control": for_page})
    others = ", ".join(f"{name} = {value}" for name, value in other.items())
    yield main | {8: 1, 9: 1, 23: others or None, 50: server}
    for number in range(rng.randrange(4, 14)):
        kind, mime, extension = rng.choice(ASSETS)
        url = f"{origin}/static/{number}.{extension}"
        asset = response(rng, now, url, kind, mime, {"cache-control": for_assets, "server": server})
        yield asset | {15: 404 if rng.random() < 0.02 else 200}
    for host, (kind, mime, extension), value, cdn in rng.sample(THIRD_PARTIES, rng.randrange(4)):
        url = f"https://{host}/v1.{extension}"
        yield response(rng, now, url, kind, mime, {"cache-control": value}) | {55: cdn}


def main() -> None:
    crawl = int(sys.argv[1])
    sites = random.Random(crawl).sample(SITES, 40)
    rows = ((number, row) for number, site in enumerate(sites, 1) for row in page(crawl, site))
    for request_id, (page_id, row) in enumerate(rows, 1):
        row |= {0: request_id, 1: page_id, 57: crawl}
        values = (row.get(column) for column in range(61))
        print(",".join("\\N" if v is None else f'"{str(v).translate(ESCAPES)}"' for v in values))


if __name__ == "__main__":
    main()
