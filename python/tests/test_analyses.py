"""Analyses that are written in Python."""

import threading
import traceback
from collections import Counter

import headcount
import pytest
from helpers import LATER, capture, counts, shards


class Immutable(headcount.Analyse):
    interesting = ["cache-control", ":type"]

    def analyse(self, response, tally):
        if response.parsed("cache-control").has("immutable"):
            tally.count("immutable by type", response.raw(":type"))


def analysis(function, **attributes):
    return type("Own", (headcount.Analyse,), {"analyse": staticmethod(function), **attributes})


def read(lines, function, **attributes):
    """What `function` makes of a response with these lines."""
    results = []
    own = analysis(lambda response, _: results.append(function(response)), **attributes)
    headcount.open(capture(lines)).report(own)
    [result] = results
    return result


def test_it_gets_filters_groups_and_exact_counts(crawl):
    columns = ["group", "key", "responses", "origins", "pages"]
    own = crawl.report(Immutable(), where=":status=200", by=":scheme")["immutable by type"]
    built_in = crawl.top(":type", where=":status=200 and cache-control~immutable", by=":scheme")
    expected = built_in[":type"].to_arrow().select(columns).to_pylist()
    assert sorted(own.to_arrow().select(columns).to_pylist(), key=str) == sorted(expected, key=str)
    assert expected


def test_it_has_every_format_and_question(crawl):
    report = crawl.report(Immutable)
    for format in ["text", "json", "csv", "markdown", "html"]:
        assert "immutable by type" in report.render(format)
    key, responses = next(iter(counts(report["immutable by type"]).items()))
    assert crawl.explain(Immutable(), "immutable by type", key).totals.responses == responses
    changes = headcount.diff(Immutable(), crawl, LATER)["immutable by type"]
    assert changes[key]["before_responses"] == responses
    both = crawl.report(["cache-control", Immutable()])
    assert both["immutable/immutable by type"][key]["responses"] == responses
    assert "cache-control/misspelt" in both


def test_it_is_called_once_for_each_combination_in_all_blocks_on_the_callers_thread():
    lines = [[b"age: %d" % (n % 7), b"via: %d" % (n % 3), b"etag: %d" % n] for n in range(100)]
    calls = Counter()

    def note(response, tally):
        calls[response.raw("age"), response.raw("via"), threading.get_ident()] += 1
        tally.count("ages", response.raw("age"))

    own = analysis(note, interesting=["age", "via"], presence=["etag"])
    report = headcount.open(shards(6, *lines), threads=4).report(own, by="etag", limit=1)
    report.render("html")
    here = threading.get_ident()
    assert calls == {(str(age), str(via), here): 1 for age in range(7) for via in range(3)}
    assert sum(row["responses"] for row in report["ages"]) == 600


def test_counts_stay_exact_when_memory_cannot_hold_the_verdicts():
    calls = []

    def note(response, tally):
        calls.append(None)
        tally.count("ages", response.raw("age"))

    files = shards(4, *(b"age: %d" % n for n in range(50)))
    report = headcount.open(files, memory=4000).report(analysis(note, interesting="age"), limit=0)
    assert counts(report["ages"]) == {str(n): 4 for n in range(50)}
    assert len(calls) > 50


def test_tables_have_denominators_findings_and_amounts():
    class AgeCheck(headcount.Analyse):
        interesting = ["age"]
        title = "Ages"
        tables = [
            headcount.TableDef("age", "Age", of="responses with Age", unit="seconds").mistake(
                "invalid", "A cache ignores the field.", headcount.Spec.rfc(9111, "5.1")
            )
        ]

        def analyse(self, response, tally):
            if age := response.field("age"):
                tally.among("responses with Age")
                if (seconds := age.number()) is None:
                    tally.count("age", "invalid").sample(age.raw()).label("meant", 60)
                else:
                    tally.count("age", "valid").observe(seconds).sum(seconds)

    site = capture(b"age: 10", b"age: 10", b"age: 40", b"age: 1m", b"via: a")
    report = headcount.open(site).report(AgeCheck())
    valid, invalid = report["age"]
    assert (report.title, valid["analysis"]) == ("Ages", "age-check")
    assert [valid[name] for name in ["of_responses", "sum", "p50", "max"]] == [4, 60, 10, 40]
    assert (invalid["severity"], invalid["reference"]) == ("mistake", "RFC 9111 §5.1")
    assert (invalid["samples"], invalid["meant"]) == ("1m (1)", "60")


def test_keys_may_be_of_many_types_and_keep_their_bytes():
    def note(response, tally):
        for key in [None, True, 7, 0.5, b"\xff", ("a", 1, None), response.raw("x-odd")]:
            tally.count("keys", key)
            tally.count("keys", key)

    report = headcount.open(capture(b"x-odd: caf\xe9")).report(analysis(note, interesting="x-odd"))
    keys = ["(absent)", "true", "7", "0.5", r"\xff", "a | 1 | (absent)", r"caf\xe9"]
    assert counts(report["keys"]) == dict.fromkeys(keys, 1)


def test_a_field_reads_as_lines_and_members():
    lines = [b'Cache-Control: Max-Age="60", ,a b', b"cache-control: public", b"age:"]
    response = read(lines, lambda it: it, interesting=["cache-control", "Age", "via"])
    field = response.field("CACHE-CONTROL")
    assert field.name == "cache-control" and not field.is_truncated()
    assert field.lines() == ['Max-Age="60", ,a b', "public"]
    assert field.raw() == 'Max-Age="60", ,a b, public'
    assert [(it.name, it.value, it.number, it.is_malformed) for it in field.members()] == [
        ("max-age", "60", 60, False),
        (None, None, None, True),
        ("public", None, None, False),
    ]
    assert "age" in response and response.raw("age") == ""
    assert not response.has("via") and response.raw("via") is None
    assert repr(response).endswith("public; age: ; via: (absent)>")


def test_a_structured_field_reads_as_python_values():
    line = b'x-own: a=1;q=0.5, b=(tok "text");p, c=:aGk=:, d=@1659578233, e=%"f%c3%bc", f=?0'
    declared = {"interesting": ["x-own", "age", "vary"], "types": {"x-own": "dictionary"}}
    response = read([line, b"age: 1 2"], lambda it: it, **declared)
    value = response.parsed("x-own").value
    assert value == {
        "a": (1, {"q": 0.5}),
        "b": ([("tok", {}), ("text", {})], {"p": True}),
        "c": (b"hi", {}),
        "d": (1659578233, {}),
        "e": ("fü", {}),
        "f": (False, {}),
    }
    types = [type(it) for it, _ in [*value["b"][0], value["d"], value["e"]]]
    assert types == [headcount.Token, str, headcount.Date, headcount.DisplayString]
    age = response.parsed("age")
    assert (bool(age), age.status, age.value) == (False, "invalid", None) and age.error
    assert response.parsed("vary").status == "absent"


def test_it_can_read_every_header():
    lines = [b"via: a", b"age: 1"]
    pairs = read(lines, lambda it: [(h.name, h.raw()) for h in it.headers()], interesting="*")
    assert pairs == [("via", "a"), ("age", "1")]
    assert read(lines, lambda it: [h.name for h in it.headers()], presence="*") == ["via", "age"]


def test_a_field_that_the_source_lacks_fails_the_run_unless_it_is_optional(crawl):
    def note(response, tally):
        tally.count("cookies", response.has("set-cookie"))

    with pytest.raises(headcount.InputError, match="set-cookie"):
        crawl.report(analysis(note, interesting="set-cookie"))
    assert crawl.report(analysis(note, optional="set-cookie"))["cookies"].keys() == ["false"]


def test_a_masked_analysis_hides_paths():
    own = analysis(lambda _, tally: tally.count("urls", "https://a.example/private"), masked=True)
    assert "private" not in headcount.open(capture(b"age: 1")).report(own).render()


@pytest.mark.parametrize(
    ("function", "kind", "message"),
    [
        (lambda it, _: 1 / 0, ZeroDivisionError, "division"),
        (lambda it, _: it.raw("via"), headcount.AnalysisError, "did not list in `interesting`"),
        (lambda it, _: it.raw("etag"), headcount.AnalysisError, "only for presence"),
        (lambda it, _: it.parsed("x-own"), headcount.AnalysisError, "`types`"),
        (lambda it, _: it.headers(), headcount.AnalysisError, r'"\*"'),
        (lambda it, tally: tally.count("t", [1]), TypeError, "not list"),
        (lambda it, tally: tally.count("t", 1).sum(-1), OverflowError, "negative"),
    ],
)
def test_an_exception_comes_back_with_its_traceback(function, kind, message):
    site = headcount.open(shards(5, b"age: 1", b"age: 2"), threads=4)
    with pytest.raises(kind, match=message) as raised:
        site.report(analysis(function, interesting=["age", "x-own"], presence="etag"))
    innermost = traceback.extract_tb(raised.tb)[-1]
    assert (innermost.filename, innermost.name) == (__file__, "<lambda>")
    assert site.count("age").totals.responses == 10


def test_wrong_declarations_are_named(crawl):
    with pytest.raises(TypeError, match="abstract"):
        crawl.report(headcount.Analyse)
    with pytest.raises(TypeError, match="headcount.Analyse"):
        crawl.report(len)
    with pytest.raises(headcount.UsageError, match=":status"):
        crawl.report(analysis(print, interesting=":stauts"))
    with pytest.raises(headcount.UsageError, match="item, list or dictionary"):
        crawl.report(analysis(print, types={"a": "map"}))
    with pytest.raises(headcount.UsageError, match="two analyses"):
        crawl.report([Immutable(), Immutable()])


def test_a_tally_is_of_no_use_after_its_call(crawl):
    kept = []
    crawl.report(analysis(lambda _, tally: kept.append(tally)))
    with pytest.raises(headcount.AnalysisError, match="had returned"):
        kept[0].count("late", 1)


def test_it_may_ask_a_question_itself(crawl):
    own = analysis(lambda _, tally: tally.count("all", crawl.count("etag").totals.responses))
    report = crawl.report(own)
    assert counts(report["all"]) == {str(report.totals.responses): report.totals.responses}


@pytest.mark.parametrize("key", [None, True, 7, 1.5, b"\xff\\", ("a", None, False)])
def test_the_value_that_was_counted_finds_its_row(key):
    class Keyed(headcount.Analyse):
        tables = [headcount.TableDef("keys"), headcount.TableDef("unused")]

        def analyse(self, response, tally):
            tally.count("keys", key)

    site = headcount.open(capture(b"age: 1", b"age: 2"))
    report = site.report(Keyed)
    assert key in report["keys"] and report["keys"][key]["responses"] == 2
    assert site.explain(Keyed, "keys", key).totals.responses == 2
    assert len(report["unused"]) == 0
