"""Each question gives what its command gives, from arguments in any usual form."""

import csv
import gzip
import os
import pickle
import shlex
import shutil
import warnings
from collections import Counter
from pathlib import Path

import headcount
import pytest
from helpers import LATER, SAMPLE, capture, command, counts

CASES = {
    "report cache-control OLD --by :type --by age --sort origins": lambda it: it.report(
        "cache-control", by=[":type", "age"], sort="origins"
    ),
    "report all OLD --limit 1": lambda it: it.report("all", limit=1),
    "report freshness OLD --where :main=true --where etag": lambda it: it.report(
        "freshness", where=(":main=true", "etag")
    ),
    "top etag OLD --limit 3": lambda it: it.top("etag", limit=3),
    "top cache-control OLD --members --weight :bytes --limit 0": lambda it: it.top(
        "cache-control", members=True, weight=":bytes", limit=None
    ),
    "top server OLD --by :type --wide --limit 2": lambda it: it.top(
        "server", by=":type", wide=True, limit=2
    ),
    "top vary OLD --out-of count(vary)": lambda it: it.top("vary", out_of="count(vary)"),
    "count etag 'not etag' -- OLD --by :status --cumulative": lambda it: it.count(
        "etag", ["not etag"], by=":status", cumulative=True
    ),
    "stats cache-control.max-age OLD --table histogram": lambda it: it.stats(
        "cache-control.max-age", table="histogram"
    ),
    "stats mean(:bytes) OLD --per page": lambda it: it.stats("mean(:bytes)", per="page"),
    "explain cache-control misspelt s-max-age OLD": lambda it: it.explain(
        "cache-control", "misspelt", "s-max-age"
    ),
    "explain top :status 200 OLD": lambda it: it.explain("top", ":status", 200),
    "explain count count etag OLD": lambda it: it.explain("count", "count", "etag"),
    "diff cache-control OLD NEW --same-origins": lambda it: headcount.diff(
        "cache-control", it, LATER, same_origins=True
    ),
    "diff stats:sum(:bytes) OLD NEW --per origin": lambda it: headcount.diff(
        "stats:sum(:bytes)", it, LATER, per="origin"
    ),
    "trend top:server OLD NEW": lambda it: headcount.trend("top:server", [it, LATER]),
    "check OLD --require vary --ignore etag/unquoted": lambda it: headcount.check(
        it, require="vary", ignore=["etag/unquoted"]
    ),
    "check NEW --baseline OLD": lambda it: headcount.check(LATER, baseline=it),
}


@pytest.mark.parametrize("line", CASES)
def test_a_question_gives_what_its_command_gives(line, crawl):
    words = [{"OLD": SAMPLE, "NEW": LATER}.get(word, word) for word in shlex.split(line)]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        answer = CASES[line](crawl)
    if isinstance(answer, headcount.Report):
        assert [str(each.message) for each in caught] == command(*words).stderr.splitlines()
    # JSON comes again after HTML, which may have had the question asked again.
    for format in ["json", "csv", "text", "markdown", "html", "json"]:
        assert answer.render(format) == command(*words, "--format", format).stdout != ""


def test_counts_agree_with_a_plain_loop(crawl):
    with gzip.open(SAMPLE, "rt") as lines:
        rows = list(csv.reader(lines, escapechar="\\"))
    report = crawl.top(":scheme")
    urls = (next(cell for cell in row if cell.startswith("http")) for row in rows)
    assert counts(report[":scheme"]) == Counter(url.partition(":")[0] for url in urls)
    assert report.totals.responses == len(rows)


def test_paths_come_in_any_form(monkeypatch):
    os.mkdir("june")
    first = Path(shutil.copy(capture(b"age: 1"), "june/é one.warc"))
    second = Path(shutil.copy(capture(b"age: 2", name="b"), os.fsdecode(b"june/\xff.warc")))
    monkeypatch.setenv("HOME", os.getcwd())
    for inputs in [
        "june",
        b"june/",
        "~/june",
        Path("june"),
        [first, str(second)],
        (os.fsencode(first), second),
        Path("june").glob("*.warc"),
    ]:
        assert counts(headcount.open(inputs).top("age")["age"]) == {"1": 1, "2": 1}


def test_a_report_is_a_mapping_of_tables(crawl):
    report = crawl.stats(":bytes", by=":scheme")
    assert list(report) == list(report.keys()) == ["stats", "histogram"]
    assert len(report) == 2 and "stats" in report and report.get("other") is None
    assert [table.id for table in report.values()] == ["stats", "histogram"]
    assert report.to_dict()["by"] == ":scheme"
    with pytest.raises(KeyError, match="no table 'stat', but has stats, histogram"):
        report["stat"]


def test_a_table_has_rows_by_key():
    site = headcount.open(capture([b"age: 1", b"via: a"], [b"age: 1", b"via: b"], b"age: 2"))
    table = site.top("age")["age"]
    assert len(table) == 2 and table.keys() == ["1", "2"]
    assert table["1"]["origins"] == table[1]["responses"] == 2
    assert "2" in table and b"2" in table and "3" not in table
    with pytest.raises(KeyError, match="is a column"):
        table["responses"]
    grouped = site.top("age", by="via")["age"]
    assert [row["group"] for row in grouped.rows("1")] == ["a", "b"]
    with pytest.raises(KeyError, match="several groups"):
        grouped["1"]


def test_a_trend_takes_names():
    table = headcount.trend("count:etag", {2020: SAMPLE, "later": [LATER]})["count"]
    assert [row["side"] for row in table] == ["2020", "later"]


def test_reprs_say_what_a_thing_is(crawl):
    assert repr(headcount.open([SAMPLE, LATER])) == f"<headcount.Dataset of '{SAMPLE}' and 1 more>"
    assert repr(crawl.select("age", ":url")) == "<headcount.Selection of age, :url>"
    report = crawl.report("cache-control")
    assert "[conflicts]" in repr(report) and "[conflicts]" not in repr(report["misspelt"])
    assert "meant: s-maxage" in repr(report["misspelt"])
    assert "cache-control" in headcount.analyses()


def test_a_dataset_pickles_with_its_options():
    again = pickle.loads(pickle.dumps(headcount.open(SAMPLE, first=7, memory="1GB", threads=1)))
    report = again.count("etag")
    assert report.totals.responses == 7
    assert "first 7 records" in report.notes[0]


def test_the_notes_name_a_file_that_was_skipped(tmp_path):
    shutil.copy(SAMPLE, tmp_path)
    (tmp_path / "README.txt").write_text("This folder holds a crawl.\n")
    notes = headcount.open(tmp_path).count("etag").notes
    assert any("not a capture" in note and "README.txt" in note for note in notes)
