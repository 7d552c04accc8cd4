"""`fetch` and `check`, against a server of the tests' own."""

import socket
from pathlib import Path

import headcount
import pytest
from helpers import counts, interrupt_soon


def test_fetch_takes_a_url_a_list_or_a_file(server):
    urls = [server.url + "a", server.url + "b"]
    Path("urls.txt").write_text("\n".join(urls))
    for given, count in [(urls[0], 1), (urls, 2), (iter(urls), 2), (Path("urls.txt"), 2)]:
        fetched = headcount.fetch(given, "live.gz", force=True, headers={"X-Asked": "this"})
        assert (fetched.urls, fetched.responses, fetched.failures) == (count, count, {})
        assert counts(headcount.open(fetched).top("x-echo")["x-echo"]) == {"this": count}
    assert headcount.fetch("urls.txt", "one.gz", sample=1, seed=7).urls == 1
    with pytest.raises(headcount.OutputError, match="the file exists"):
        headcount.fetch(urls, "live.gz")


def test_a_url_without_a_response_is_a_failure(server):
    # It is bound and not listening, so it refuses connections.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        fetched = headcount.fetch([server.url, dead], "some.gz", retries=0)
        assert (fetched.responses, sum(fetched.failures.values())) == (1, 1)
        with pytest.raises(headcount.FetchError, match="no URL gave a response"):
            headcount.fetch(dead, "none.gz", retries=0)
        with pytest.raises(headcount.FetchError, match=f"no response from {dead}"):
            headcount.check([server.url, dead], retries=0)


@pytest.mark.parametrize(
    "options",
    [{"timeout": -1}, {"concurrency": 0}, {"rate": 0}, {"sample": 0}, {"headers": {"a": "b\nc"}}],
)
def test_wrong_options_are_refused_before_any_request(options, server):
    with pytest.raises(headcount.UsageError):
        headcount.fetch(server.url, "live.gz", **options)
    assert server.seen == []


def test_ctrl_c_keeps_what_was_fetched_and_resume_carries_on(server):
    urls = [f"{server.url}slow/{n}" for n in range(12)]
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        headcount.fetch(urls, "live.gz", concurrency=1)
    assert len(server.seen) < 12
    assert headcount.fetch(urls, "live.gz", resume=True, per_host=12).responses == 12
    assert len(server.seen) == 12


def test_check_takes_a_url(server):
    findings = headcount.check(server.url)
    fault = "cache-control/semicolon-separator"
    assert fault in findings and not findings.passed and findings.responses == 1
    assert findings.to_dict()["findings"][0]["examples"][0]["url"] == server.url
    assert headcount.check(server.url, ignore=[row["id"] for row in findings]).passed
