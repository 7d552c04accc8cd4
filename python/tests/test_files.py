"""Opening, converting and saving."""

import os
from functools import partial
from pathlib import Path

import headcount
import pytest
from helpers import SAMPLE, capture, command, counts, shards


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, []),
        ({"other_headers": True, "first": 50}, ["-o", "--first", "50"]),
        ({"where": ":main=true"}, ["--where", ":main=true"]),
    ],
)
def test_convert_writes_what_the_command_writes(options, words):
    converted = headcount.convert(SAMPLE, "ours.gz", **options)
    said = command("convert", SAMPLE, "theirs.gz", *words).stderr
    assert Path(converted).read_bytes() == Path("theirs.gz").read_bytes()
    assert converted.notes == said.splitlines()[1:]
    assert converted.records == headcount.open(converted).count("etag").totals.responses


def test_cookie_values_are_hidden_unless_asked_for():
    site = capture(b"set-cookie: id=secret")
    for keep in [False, True]:
        converted = headcount.convert(site, "out.gz", keep_secrets=keep, force=True)
        assert ("secret" in str(list(headcount.open(converted).select("set-cookie")))) == keep


def test_a_salvaged_loss_is_a_warning():
    site = capture(b"age: 1", b"age: 2")
    site.write_bytes(site.read_bytes()[:-20])
    with pytest.raises(headcount.InputError, match="--salvage"):
        headcount.convert(site, "out.gz")
    assert os.listdir() == [site.name]
    with pytest.warns(headcount.Advice, match="Salvaged"):
        headcount.convert(site, "out.gz", salvage=True)
    with pytest.warns(headcount.Advice, match="Salvaged"):
        headcount.open(site, salvage=True).select("age")
    assert counts(headcount.open("out.gz").top("age")["age"]) == {"1": 1}


def test_save_goes_by_the_extension(crawl):
    report = crawl.top("etag", limit=2)
    for name, format in [("a.HTML", "html"), ("a.md", "markdown"), ("a.csv", "csv"), ("a", "text")]:
        report.save(Path(name))
        assert Path(name).read_text() == report.render(format)
    report["etag"].save("a.txt", "json")
    assert Path("a.txt").read_text() == report.render("json")
    with pytest.raises(headcount.UsageError, match="no format has this extension"):
        report["etag"].save("a.parquet")
    assert not Path("a.parquet").exists()
    report.save("a.log", "text")


def test_nothing_is_replaced_unasked_and_an_input_never():
    site = capture(b"age: 1")
    before, report = site.read_bytes(), headcount.open(site).top("age")
    Path("old.html").write_text("mine")
    with pytest.raises(headcount.OutputError, match="the file exists"):
        report.save("old.html")
    assert Path("old.html").read_text() == "mine"
    report.save("old.html", force=True)
    assert Path("old.html").read_text() == report.render("html")
    for write in [partial(report.save, format="text"), partial(headcount.convert, SAMPLE)]:
        with pytest.raises(headcount.OutputError, match="never replaced"):
            write(site, force=True)
    assert site.read_bytes() == before


@pytest.mark.parametrize("count", [1, 2])
def test_a_header_file_that_is_replaced_is_not_counted_under_its_old_names(count):
    files = shards(count, b"age: 1", b"age: 2")
    crawl = headcount.open(files)
    cut = crawl.top("age", limit=1)
    headcount.convert(capture(b"age: 3"), files[0], force=True)
    for ask in [lambda: crawl.top("age"), lambda: cut.render("html")]:
        with pytest.raises(headcount.InputError, match="shard0-.gz: the file has changed"):
            ask()
    assert headcount.open(files).top("age").totals.origins == 2 * count - 1


def test_a_header_file_that_is_replaced_during_a_scan_is_an_error():
    files = shards(12, b"age: 1")
    rows = iter(headcount.open(files, threads=1).select("age"))
    next(rows)
    headcount.convert(capture(b"age: 2"), files[-1], force=True)
    with pytest.raises(headcount.InputError, match="shard11-.gz: the file has changed"):
        list(rows)


def test_a_dataset_keeps_its_files_when_the_working_directory_changes():
    crawl = headcount.open(capture(b"age: 1"))
    os.mkdir("other")
    os.chdir("other")
    capture(b"age: 2")
    assert counts(crawl.top("age")["age"]) == {"1": 1}
