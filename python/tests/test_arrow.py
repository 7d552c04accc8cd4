"""Tables and selections in pandas, Polars, pyarrow and DuckDB, and without any of them."""

import csv
import io
import json
from pathlib import Path

import duckdb
import headcount
import pandas
import polars
import pyarrow
import pytest
from helpers import LATER, SAMPLE, capture, command, counts, script, shards

EXPRESSIONS = [":url", "etag", ":status", ":main", "cache-control.max-age", ":name", ":bytes / 8"]
ODD = [b"caf\xe9", b"caf\xe8", "café".encode(), rb"caf\xe9", b"a\tb", b"=1+1", "\u202e".encode()]
# An invalid byte at each place of a value that is checked in several pieces.
ODD += [b"a" * before + b"\xff" + b"z" * (39 - before) for before in range(40)]


def from_duckdb(rows):
    result = duckdb.sql("SELECT * FROM rows")
    return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]


def from_pandas(frame):
    return pyarrow.Table.from_pandas(frame).to_pylist()


TAKERS = [
    lambda rows: pyarrow.table(rows).to_pylist(),
    lambda rows: pyarrow.RecordBatchReader.from_stream(rows).read_all().to_pylist(),
    lambda rows: rows.to_arrow().to_pylist(),
    lambda rows: polars.DataFrame(rows).to_dicts(),
    lambda rows: rows.to_polars().to_dicts(),
    lambda rows: from_pandas(pandas.DataFrame.from_arrow(rows)),
    lambda rows: from_pandas(rows.to_pandas()),
    from_duckdb,
]


@pytest.mark.parametrize("take", TAKERS)
def test_each_library_takes_the_same_rows(take, crawl):
    for rows in [
        crawl.select(EXPRESSIONS),
        crawl.stats("mean(:bytes)", per="page", by=":scheme")["stats"],
        crawl.report("cache-control")["misspelt"],
        headcount.check(crawl),
    ]:
        assert take(rows) == list(rows) != []
    assert take(crawl.top("server", where=":status=999")["server"]) == []


def test_a_selection_has_what_cat_selects(crawl):
    options = [word for each in EXPRESSIONS for word in ["--select", each]]
    lines = command("cat", SAMPLE, "--where", ":scheme=https", *options).stdout.splitlines()
    expected = [{name: json.loads(line)[name] for name in EXPRESSIONS} for line in lines]
    selection = crawl.select(*EXPRESSIONS, where=":scheme=https")
    assert list(selection) == expected
    assert selection.head(2) == expected[:2]
    assert selection.columns == pyarrow.schema(selection).names == EXPRESSIONS
    selection.to_arrow().validate(full=True)


def test_a_selection_keeps_the_order_of_many_blocks_and_can_be_joined_with_itself():
    rows = headcount.open(shards(12, b"age: 1", b"via: a"), threads=4).select(":host", "age")
    hosts = [f"shard{shard}-{n}.example" for shard in range(12) for n in range(2)]
    assert rows.to_arrow().to_pydict() == {":host": hosts, "age": [1, None] * 12}
    joined = duckdb.sql('SELECT count(*) FROM rows a JOIN rows b USING (":host")')
    assert joined.fetchall() == [(24,)]


@pytest.mark.parametrize(
    "ask",
    [
        lambda it: it.report("cache-control", by=[":scheme", ":main"], limit=3),
        lambda it: it.top("server", by=":type", wide=True, weight=":bytes"),
        lambda it: headcount.diff("stats::bytes", it, LATER),
        lambda it: headcount.trend("top:server", [it, LATER]),
    ],
)
def test_a_table_has_the_columns_and_cells_of_its_csv(ask, crawl):
    for table in ask(crawl).values():
        lines = csv.DictReader(io.StringIO(table.render("csv")))
        assert table.columns == lines.fieldnames
        for row, line in zip(table, [line for line in lines if line["table"]], strict=True):
            for name, cell in row.items():
                assert line[name] == "" if cell is None else type(cell)(line[name]) == cell


def test_a_large_block_has_values_of_every_length():
    values = [None if n % 7 == 0 else "é" * (n % 3) + "v" * (n % 70) for n in range(9000)]
    lines = [
        [b"age: %d" % n] + [f"via: {it}".encode()] * (it is not None) for n, it in enumerate(values)
    ]
    table = headcount.open(capture(*lines)).select("via", "age", where="age != 5").to_arrow()
    table.validate(full=True)
    assert table.to_pylist() == [{"via": it, "age": n} for n, it in enumerate(values) if n != 5]


def test_types_do_not_depend_on_the_rows(crawl):
    full = pyarrow.schema(crawl.top("server")["server"])
    assert full == pyarrow.schema(crawl.top("server", where=":status=999")["server"])
    assert full == pyarrow.schema(headcount.open(capture(b"server: a")).top("server")["server"])


def test_large_numbers_stay_exact():
    large = 2**62 + 1

    class Sums(headcount.Analyse):
        def analyse(self, response, tally):
            tally.count("sums", "all").sum(large)

    table = headcount.open(capture(*[b"age: 1"] * 5)).report(Sums)["sums"]
    assert table["all"]["sum"] == table.to_pandas()["sum"][0] == 5 * large
    ages = headcount.open(capture(b"age: %d" % (2**53 + 1), b"via: a")).select("age", ":status")
    frame = ages.to_pandas()
    assert int(frame["age"][0]) == 2**53 + 1 and frame["age"][1] is pandas.NA
    assert frame[":status"].dtype == "int64"


def test_bytes_that_are_not_utf8_are_not_lost():
    site = headcount.open(capture(*(b"x-odd: " + value for value in ODD)))
    selected = site.select("x-odd").to_polars()["x-odd"]
    assert [headcount.unescape(text) for text in selected] == ODD
    assert selected[0] == r"caf\xe9" and selected[2] == "café" and selected[5] == "=1+1"
    table = site.top("x-odd", limit=0)["x-odd"]
    assert counts(table) == dict.fromkeys(selected, 1)
    for value in ODD[:7]:
        assert table[value]["key"] == headcount.escape(value)
        for key in [value, headcount.escape(value)]:
            assert site.explain("top", "x-odd", key).totals.responses == 1


def test_damage_in_the_middle_of_a_stream_is_an_error():
    files = shards(3, b"age: 1")
    rows = headcount.open(files).select("age")
    Path(files[2]).write_bytes(Path(files[2]).read_bytes()[:-10])
    with pytest.raises(headcount.InputError, match="shard2-.gz"):
        rows.to_arrow()
    for take in [pyarrow.table, from_duckdb]:
        with pytest.raises(Exception, match="shard2-.gz"):
            take(rows)


def test_no_other_package_is_needed():
    done = script(
        """
import sys
sys.modules.update(dict.fromkeys(["pyarrow", "polars", "pandas", "numpy", "duckdb"]))
import headcount
crawl = headcount.open(sys.argv[1])
table = crawl.top(":status")[":status"]
assert table[200]["responses"] == len(list(crawl.select(":url", where=":status=200")))
del sys.modules["pandas"], sys.modules["numpy"]
assert table.to_pandas()["responses"].sum() == len(crawl.select("age").to_pandas())
""",
        SAMPLE,
    )
    assert done.returncode == 0, done.stderr
