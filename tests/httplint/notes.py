"""Prints what httplint says of each response that `headcount cat` gives on standard input.

The first line lists every note that httplint rates as bad or as a warning. Each later line has one
response's notes of those kinds, as pairs of the note and the header that it is about.
"""

import base64
import importlib
import json
import pkgutil
import re
import sys
from collections.abc import Iterator
from typing import Any

import httplint
from httplint import HttpResponseLinter, Note, levels

FAULTS = (levels.BAD, levels.WARN)


def kinds(base: type[Note]) -> Iterator[type[Note]]:
    for kind in base.__subclasses__():
        yield kind
        yield from kinds(kind)


def flattened(notes: Any) -> Iterator[Any]:
    for note in notes:
        yield note
        yield from flattened(note.subnotes)


def raw(text: Any) -> bytes:
    return text.encode() if isinstance(text, str) else base64.b64decode(text["bytes"])


def notes_of(response: dict[str, Any]) -> list[tuple[str, str]]:
    headers = [(raw(line[0]), raw(line[1])) for line in response["headers"]]
    linter = HttpResponseLinter(start_time=response.get("time"), no_content=True)
    linter.base_uri = response["url"]
    linter.process_response_topline(b"HTTP/1.1", str(response["status"]).encode())
    linter.process_headers(headers)
    linter.finish_content(complete=True)

    def header(note: Any) -> str:
        if note.subject.startswith("offset-"):
            name = headers[int(note.subject.removeprefix("offset-"))][0]
            return "(cookie)" if b"=" in name else name.decode(errors="replace")
        return re.sub("^(field|header)-", "", note.subject).split(" ")[0].lower()

    faults = (note for note in flattened(linter.notes) if note.level in FAULTS)
    return [(type(note).__name__, header(note)) for note in faults]


def main() -> None:
    for module in pkgutil.walk_packages(httplint.__path__, "httplint."):
        if not module.name.startswith("httplint.cli"):
            importlib.import_module(module.name)
    faults = {kind.__name__ for kind in kinds(Note) if getattr(kind, "level", None) in FAULTS}
    print(json.dumps(sorted(faults)))
    for line in sys.stdin:
        print(json.dumps(notes_of(json.loads(line))))


if __name__ == "__main__":
    main()
