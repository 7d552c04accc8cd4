import http.server
import os
import signal
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import headcount
import pytest
from helpers import SAMPLE, response

# A shell starts a background job with Ctrl-C ignored, and Python would leave it so.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def crawl() -> headcount.Dataset:
    return headcount.open(SAMPLE)


@pytest.fixture
def endless(tmp_path) -> Iterator[Path]:
    """A pipe that a thread of this interpreter fills for as long as it is read."""
    path = tmp_path / "endless.warc"
    os.mkfifo(path)

    def fill():
        try:
            with path.open("wb", buffering=0) as pipe:
                while True:
                    pipe.write(response("https://a.example/", b"age: 1") * 1000)
                    time.sleep(0.01)
        except BrokenPipeError:
            pass

    threading.Thread(target=fill, daemon=True).start()
    yield path


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.path)
        if self.path.startswith("/slow"):
            time.sleep(0.2)
        self.send_response(200)
        self.send_header("Cache-Control", "public; max-age=60")
        self.send_header("X-Echo", self.headers.get("X-Asked", "nothing"))
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch) -> Iterator[http.server.HTTPServer]:
    """A server on loopback, with its `url` and the paths that it has `seen`."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.seen = f"http://127.0.0.1:{server.server_port}/", []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
