"""Errors are typed, and have the command line's messages."""

import pickle
import shlex
from pathlib import Path

import headcount
import pytest
from headcount import InputError, OutputError, UsageError
from helpers import SAMPLE, capture, command


@pytest.mark.parametrize(
    ("line", "call", "kind"),
    [
        ("top :stauts FILE", lambda it: it.top(":stauts"), UsageError),
        ("top age FILE --where (age", lambda it: it.top("age", where="(age"), UsageError),
        ("report cookeis FILE", lambda it: it.report("cookeis"), UsageError),
        ("report lint FILE --table x", lambda it: it.report("lint", table="x"), UsageError),
        ("cat FILE --select len(", lambda it: it.select("len("), UsageError),
        ("check FILE --ignore x", lambda it: headcount.check(it, ignore="x"), UsageError),
        ("report cookies FILE", lambda it: it.report("cookies"), InputError),
        ("top set-cookie FILE", lambda it: it.select("set-cookie"), InputError),
        ("top age missing.gz", lambda _: headcount.open("missing.gz"), InputError),
        ("top age junk", lambda _: headcount.open("junk").top("age"), InputError),
        ("check missing", lambda _: headcount.check("missing"), InputError),
        ("convert FILE junk", lambda _: headcount.convert(SAMPLE, "junk"), OutputError),
    ],
)
def test_an_error_has_the_message_of_the_command(line, call, kind, crawl):
    Path("junk").write_text("This is no capture.")
    with pytest.raises(kind) as raised:
        call(crawl)
    done = command(*(SAMPLE if word == "FILE" else word for word in shlex.split(line)))
    assert done.stderr == f"error: {raised.value}\n".replace(f"{Path.cwd()}/", "")
    assert done.returncode == (2 if kind is UsageError else 1)
    assert type(pickle.loads(pickle.dumps(raised.value))) is kind


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: it.top("age", limit=-1), "limit=-1"),
        (lambda it: it.top("age", sort="sites"), "responses, origins, pages"),
        (lambda it: it.top("age", weight="1", out_of="1"), "not both"),
        (lambda it: it.top("age", cumulative=True), "needs by"),
        (lambda it: it.stats("sum(1)", per="site"), "page, origin"),
        (lambda it: it.top("age").render("pdf"), "markdown"),
        (lambda it: it.count(), "at least one condition"),
        (lambda it: it.select([]), "at least one expression"),
        (lambda it: it.report([]), "empty"),
        (lambda it: it.report(["lint", "all"]), "cannot be one of a list"),
        (lambda it: headcount.trend("lint", [it]), "at least two"),
        (lambda _: headcount.trend("lint", SAMPLE), "at least two"),
        (lambda _: headcount.open([]), "no input"),
        (lambda _: headcount.open(SAMPLE, first=0), "first=0"),
        (lambda _: headcount.open(SAMPLE, threads=0), "1 to 1024"),
        (lambda _: headcount.open(SAMPLE, memory="lots"), "200MB"),
    ],
)
def test_a_wrong_argument_is_a_value_error(call, message, crawl):
    with pytest.raises(ValueError, match=message) as raised:
        call(crawl)
    assert isinstance(raised.value, headcount.Error)


@pytest.mark.parametrize(
    ("options", "named"),
    [({"by": [1]}, "by"), ({"limit": "3"}, "limit"), ({"where": True}, "str")],
)
def test_an_argument_of_a_wrong_type_is_a_type_error(options, named, crawl):
    with pytest.raises(TypeError, match=named):
        crawl.top("age", **options)


def test_advice_is_a_warning_at_the_callers_line():
    site = headcount.open(capture(b"server: a"))
    with pytest.warns(headcount.Advice, match="Did you mean server") as caught:
        site.select("sevrer").to_arrow()
    assert caught[0].filename == __file__
    with pytest.warns(headcount.Advice, match="No response passes"):
        assert list(site.select("server", where="server=b")) == []
