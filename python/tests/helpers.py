import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import headcount

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "samples/requests.csv.gz"
LATER = ROOT / "samples/requests-later.csv.gz"
COMMAND = Path(sys.executable).with_name("headcount")


def command(*words) -> subprocess.CompletedProcess[str]:
    return subprocess.run([COMMAND, *words], capture_output=True, text=True)


def script(source: str, *words) -> subprocess.CompletedProcess[str]:
    line = [sys.executable, "-c", source, *words]
    return subprocess.run(line, capture_output=True, text=True, timeout=120)


def response(url: str, *lines: bytes) -> bytes:
    """A WARC record."""
    head = b"\r\n".join([b"HTTP/1.1 200 OK", *lines, b"", b""])
    fields = (
        f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n"
        "WARC-Date: 2024-06-01T00:00:00Z\r\nContent-Type: application/http; msgtype=response\r\n"
        f"Content-Length: {len(head)}\r\n\r\n"
    )
    return fields.encode() + head + b"\r\n\r\n"


def capture(*responses: bytes | list[bytes], name: str = "site") -> Path:
    """A WARC file whose responses have these lines, each from an origin of its own."""
    path = Path(f"{name}.warc")
    each = ([lines] if isinstance(lines, bytes) else lines for lines in responses)
    records = (response(f"https://{name}{n}.example/", *lines) for n, lines in enumerate(each))
    path.write_bytes(b"".join(records))
    return path


def shards(count: int, *responses: bytes | list[bytes]) -> list[headcount.Converted]:
    """Header files with the same lines, which make a dataset of that many blocks."""
    captures = (capture(*responses, name=f"shard{n}-") for n in range(count))
    return [headcount.convert(each, each.with_suffix(".gz")) for each in captures]


def counts(table: headcount.Table) -> dict[str, int]:
    return {row["key"]: row["responses"] for row in table}


def interrupt_soon() -> None:
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
