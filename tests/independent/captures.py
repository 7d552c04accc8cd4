"""Reads HAR files and a requests dump with Python's standard library alone."""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag, urljoin, urlsplit

TOKEN = r"[-!#$%&'*+.^_`|~0-9A-Za-z]+"
# A dump is read as Latin-1, so no cell has this character.
NULL = "\N{SYMBOL FOR NULL}"
# Columns 34 to 54 of a dump.
DUMP_HEADERS = """accept-ranges age cache-control connection content-encoding content-language
    content-length content-location content-type date etag expires keep-alive last-modified location
    pragma server transfer-encoding vary via x-powered-by""".split()


@dataclass
class Response:
    url: str
    method: str
    status: int
    page: object
    headers: list[tuple[str, str]]
    started: str = ""

    @property
    def origin(self) -> tuple[str, object, int]:
        url = urlsplit(self.url)
        return url.scheme, url.hostname, url.port or (443 if url.scheme == "https" else 80)

    def lines(self, name: str) -> list[str]:
        return [value for key, value in self.headers if key == name]

    def value(self, name: str) -> str:
        return ", ".join(self.lines(name))

    def members(self, name: str) -> list[str]:
        """A list's members in lower case. A comma in quotes separates nothing."""
        found = re.findall(r'(?:"[^"]*"|[^,])+', self.value(name).lower())
        return [member.strip() for member in found if member.strip()]

    def directives(self) -> set[str]:
        return {member.split("=")[0] for member in self.members("cache-control")}


def header_lines(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Browsers join repeated lines with a newline or NUL, and list pseudo-headers too."""
    return [
        (name.lower(), line.strip(" \t"))
        for name, value in pairs
        if not name.startswith(":")
        for line in re.split(r"\r?\n|\0", value)
    ]


def unescaped(cell: str) -> str:
    return re.sub(r"(?s)\\(.)", lambda match: match[1].replace("0", "\0"), cell)


def read_dump(path: Path) -> Iterator[Response]:
    text, row = gzip.decompress(path.read_bytes()).decode("latin-1"), []
    for cell, end in re.findall(r'(?s)(\\N|"(?:[^"\\]|\\.)*")([,\n])', text):
        row.append(NULL if cell == r"\N" else unescaped(cell[1:-1]))
        if end == "\n":
            others = re.split(rf"(?:^|, )(:?{TOKEN}) = ", row[23])
            pairs = [pair for pair in zip(DUMP_HEADERS, row[34:55], strict=True) if pair[1] != NULL]
            pairs += zip(others[1::2], others[2::2], strict=True)
            yield Response(row[5], row[4], int(row[15]), (row[1], row[57]), header_lines(pairs))
            row = []


def place_of(entry: dict[str, Any], url: str) -> tuple[str | None, str]:
    return entry.get("pageref"), urldefrag(url).url.removesuffix("/")


def read_har(path: Path) -> Iterator[Response]:
    """The responses that a server sent, by the rules in docs/inputs.md."""
    seen, led_to = set(), {}
    log = json.loads(gzip.decompress(path.read_bytes()))["log"]
    is_chrome = log.get("creator", {}).get("name") == "WebInspector"
    for entry in log["entries"]:
        request, answer = entry["request"], entry.get("response") or {}
        pairs = [(line["name"], str(line["value"])) for line in answer.get("headers") or []]
        response = Response(
            requested_url(request),
            request.get("method") or "GET",
            int(answer.get("status") or 0),
            (path, entry.get("pageref")),
            header_lines(pairs),
            entry.get("startedDateTime", ""),
        )
        earlier = led_to.get(place_of(entry, response.url), [])
        if response.lines("location") and response.status in (301, 302, 303, 307, 308):
            target = urljoin(response.url, response.lines("location")[0])
            led_to[place_of(entry, target)] = [*earlier, pairs]
        if response.status == 200 and pairs in earlier:
            continue
        is_http = re.match("(?i)https?://", response.url) and 100 <= response.status <= 999
        if not is_http or not pairs or response.lines("non-authoritative-reason"):
            continue
        names = {name.lower() for name, _ in pairs} - {"access-control-allow-origin"}
        if is_chrome and entry.get("serverIPAddress") == "" and names == {"content-type"}:
            continue
        if not (is_cached(entry) and (response.page, response.url) in seen):
            seen.add((response.page, response.url))
            yield response


def requested_url(request: dict[str, Any]) -> str:
    """Old releases of WebPageTest garble the URL where the request line has a colon."""
    lines = "\n".join(f"{it['name']}:{it['value']}" for it in request.get("headers") or [])
    if found := re.match(r"[A-Z]+ (/.*:.*) HTTP/1\.1\nHost:(.*)", lines):
        return f"{request['url'].split(':')[0]}://{found[2]}{found[1]}"
    return str(request["url"])


def is_cached(entry: dict[str, Any]) -> bool:
    answer = entry["response"]
    has_content = (answer.get("content", {}).get("size") or 0) > 0 and answer["status"] != 304
    is_marked = entry.get("_fromCache") or "Cache" in entry.get("_fetchType", "")
    return bool(is_marked or (has_content and answer.get("bodySize") == 0))
