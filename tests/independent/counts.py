"""Counts some rows of a built-in report from the captures, with none of headcount's code.

    counts.py ANALYSIS DATA [DOCUMENTS]

DATA is the folder of real captures. Which response is a page's main document is headcount's own
guess, so `security` takes those from DOCUMENTS, the output of `cat --where :main=true`.

Each line of output is a JSON array: a table's id, a row's key or null for the table's denominator,
and the figures that it must have. The rules here are the simplest that are right for this data.
"""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from pathlib import Path
from xml.etree import ElementTree

from captures import TOKEN, Response, read_dump, read_har

Row = tuple[str, str | None, dict[str, int]]
DATA = Path(sys.argv[2])

# A Dictionary of RFC 9651, as far as Cache-Control uses it.
KEY = r"[a-z*][-a-z0-9_.*]*"
ITEM = r'(-?\d{1,15}|-?\d{1,12}\.\d{1,3}|"[ !#-\[\]-~]*"|[A-Za-z*][-!#$%&\'*+.^_`|~:/\w]*)'
MEMBER = rf"{KEY}(={ITEM})?(; *{KEY}(={ITEM})?)*"
DICTIONARY = re.compile(rf"{MEMBER}([ \t]*,[ \t]*{MEMBER})*")
# RFC 9110, section 8.8.3.
ENTITY_TAG = re.compile(r'(W/)?"[^\0- "\x7f]*"')
# RFC 9110, section 15.1.
HEURISTICALLY_CACHEABLE = {200, 203, 204, 206, 300, 301, 308, 404, 405, 410, 414, 501}


def dump() -> list[Response]:
    return list(read_dump(DATA / "dump/requests.csv.gz"))


def hars() -> list[Response]:
    return [response for path in DATA.glob("har/*.har.gz") for response in read_har(path)]


def counts(responses: Iterable[Response]) -> dict[str, int]:
    found = list(responses)
    origins, pages = {r.origin for r in found}, {r.page for r in found}
    return {"responses": len(found), "origins": len(origins), "pages": len(pages)}


def number(responses: Iterable[Response]) -> dict[str, int]:
    return {"responses": len(list(responses))}


def is_dictionary(response: Response) -> bool:
    return bool(DICTIONARY.fullmatch(response.value("cache-control")))


def cache_control() -> Iterator[Row]:
    sent = [r for r in dump() if r.lines("cache-control")]
    yield "syntax", None, counts(sent)
    yield "syntax", "sf-valid", counts(filter(is_dictionary, sent))
    yield "syntax", "sf-invalid", counts(r for r in sent if not is_dictionary(r))
    for name in ["max-age", "public", "no-cache", "stale-if-error"]:
        yield "defined", name, counts(r for r in sent if name in r.directives())


def structured_fields() -> Iterator[Row]:
    responses = dump()
    yield "fields", None, counts(responses)
    yield "present", "cache-control", counts(r for r in responses if r.lines("cache-control"))
    yield "valid", "cache-control", counts(filter(is_dictionary, responses))
    yield "fields", "x-cache", counts(r for r in responses if r.lines("x-cache"))
    lines = [f"date: {line}\r\n" for r in responses for line in r.lines("date")]
    yield "fields", "date", {"sum": len("".join(lines))}


def unregistered() -> Iterator[Row]:
    records = ElementTree.parse(DATA / "iana/http-fields.xml").iterfind(".//{*}record")
    status = {r.findtext("{*}value", "").lower(): r.findtext("{*}status") for r in records}
    responses = dump()

    def statuses(response: Response) -> set[str | None]:
        names = (name for name, _ in response.headers if re.fullmatch(TOKEN, name))
        return {status.get(name, "unregistered") for name in names}

    for key in ["unregistered", "deprecated", "obsoleted"]:
        yield "summary", key, counts(r for r in responses if key in statuses(r))
    for table, name in [("misspelt", "exires"), ("scrambled", "cneonction")]:
        yield table, name, counts(r for r in responses if r.lines(name))


def weird_values() -> Iterator[Row]:
    responses = dump()

    def matching(name: str, pattern: str) -> dict[str, int]:
        return counts(r for r in responses if re.fullmatch(pattern, r.value(name)))

    yield "parse-errors", "content-type: empty-parameter", matching("content-type", r".*;")
    yield "expires", "number", matching("expires", r"-?\d+")
    yield "etag", None, matching("etag", r".+")
    yield "etag", "unquoted", matching("etag", r'[^"]+')


def lifetime_source(response: Response) -> str:
    directives, expires = response.directives(), response.lines("expires")
    is_allowed = expires or directives & {"max-age", "public", "private"}
    if "no-store" in directives or not (is_allowed or response.status in HEURISTICALLY_CACHEABLE):
        return "not stored"
    if "no-cache" in response.members("cache-control"):
        return "no-cache"
    if "max-age" in directives:
        return "max-age"
    return "expires" if expires else "heuristic" if response.lines("last-modified") else "none"


def validator(response: Response) -> str | None:
    if not response.lines("etag"):
        return None
    tag = ENTITY_TAG.fullmatch(response.value("etag"))
    return "invalid etag" if not tag else "weak" if tag[1] else "strong"


def freshness() -> Iterator[Row]:
    judged = [r for r in hars() if r.method in ("GET", "HEAD") and r.status != 304]
    for key in ["not stored", "no-cache", "max-age", "expires", "heuristic", "none"]:
        yield "lifetime-source", key, number(r for r in judged if lifetime_source(r) == key)
    for key in ["strong", "weak", "invalid etag"]:
        yield "validators", key, number(r for r in judged if validator(r) == key)


def has_content(response: Response) -> bool:
    is_bodiless = response.status < 200 or response.status in (204, 205, 304)
    return not (is_bodiless or response.method == "HEAD" or response.value("content-length") == "0")


def delivery() -> Iterator[Row]:
    responses = hars()
    for key, codings in [("(none)", []), ("gzip", ["gzip"]), ("br", ["br"])]:
        coded = (r for r in responses if r.members("content-encoding") == codings)
        yield "encodings", key, number(filter(has_content, coded))
    for key in ["quic", "h3", "hq"]:
        offers = (r for r in responses if key in [m.split("=")[0] for m in r.members("alt-svc")])
        yield "alt-svc", key, number(offers)
    servers = (r for r in responses if re.match(r"(?i)nginx($|[/,]| \()", r.value("server")))
    yield "servers", "nginx", number(servers)


def cookie_date(text: str) -> datetime | None:
    """RFC 6265, section 5.1.1, for a day and a month in either order, and then a year."""
    date = re.search(r"(?i)\b(\d\d?[- ][a-z]{3}|[a-z]{3} \d\d?)[a-z]*[- ](\d{2,4})\b", text)
    time = re.search(r"\b\d\d?:\d\d?:\d\d?\b", text)
    if not date or not time:
        return None
    year = int(date[2])
    year += 2000 if year < 70 else 1900 if year < 100 else 0
    try:
        return parsedate_to_datetime(f"{date[1].replace('-', ' ')} {year} {time[0]} GMT")
    except ValueError:
        return None


def outlives_400_days(response: Response, attributes: dict[str, str]) -> bool:
    if re.fullmatch(r"-?\d+", attributes.get("max-age", "")):
        return int(attributes["max-age"]) > 400 * 24 * 3600
    expires = cookie_date(attributes.get("expires", ""))
    now = cookie_date(response.value("date")) or datetime.fromisoformat(response.started)
    return expires is not None and expires - now > timedelta(days=400)


def cookies() -> Iterator[Row]:
    found = []
    for response in hars():
        for line in response.lines("set-cookie"):
            if line.startswith("["):
                continue  # A placeholder, such as "[88 bytes were stripped]".
            pairs = (attribute.partition("=") for attribute in line.lower().split(";")[1:])
            found.append((response, {name.strip(): value.strip() for name, _, value in pairs}))

    def total(holds: Callable[[Response, dict[str, str]], bool]) -> dict[str, int]:
        return {"sum": sum(holds(*cookie) for cookie in found)}

    yield "senders", "all", {"sum": len(found)}
    yield "attributes", "secure", total(lambda _, a: "secure" in a)
    yield "attributes", "httponly", total(lambda _, a: "httponly" in a)
    yield "attributes", "samesite=none", total(lambda _, a: a.get("samesite") == "none")
    yield "lifetimes", "over 400 days", total(outlives_400_days)
    invalid = total(lambda _, a: "expires" in a and not cookie_date(a["expires"]))
    yield "mistakes", "invalid-expires", invalid


def security() -> Iterator[Row]:
    records = map(json.loads, Path(sys.argv[3]).read_text().splitlines())
    documents = [Response(r["url"], "GET", r["status"], r["page"], r["headers"]) for r in records]
    yield "present", None, number(documents)
    for name in ["strict-transport-security", "x-frame-options", "content-security-policy"]:
        yield "present", name, number(r for r in documents if r.lines(name))

    secure = [r for r in documents if r.url.startswith("https:")]
    policies = [line for r in secure for line in r.lines("strict-transport-security")[:1]]
    in_force = [line for line in policies if re.search(r"(?i)max-age=0*[1-9]\d* *(;|$)", line)]
    yield "hsts", "in-force", {"responses": len(in_force)}

    by_policy = [r for r in documents if "frame-ancestors" in r.value("content-security-policy")]
    yield (
        "x-frame-options",
        "overridden",
        number(r for r in by_policy if r.lines("x-frame-options")),
    )
    others = (r for r in documents if r not in by_policy)
    unprotected = (
        r for r in others if not {"deny", "sameorigin"} & {*r.members("x-frame-options")}
    )
    yield "framing", "unprotected", number(unprotected)

    wildcards = (r for r in hars() if r.value("access-control-allow-origin") == "*")
    both = (r for r in wildcards if r.value("access-control-allow-credentials") == "true")
    yield "cors", "wildcard-with-credentials", number(both)


if __name__ == "__main__":
    for row in globals()[sys.argv[1].replace("-", "_")]():
        print(json.dumps(row))
