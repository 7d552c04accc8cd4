use headcount_runner::report::Severity;
use headcount_runner::{Analyse, try_out};

use super::Lint;
use crate::testing::{assert_keys, samples};

const DATE: (&str, &str) = ("date", "Sun, 06 Nov 1994 08:49:37 GMT");

fn mistakes(response: &[(&str, &str)]) -> Vec<String> {
    let tables = try_out(&Lint, &[response]).unwrap().tables;
    let rows = tables.into_iter().flat_map(|table| table.rows);
    let mistakes = rows.filter(|row| row.finding.as_ref().unwrap().severity == Severity::Mistake);
    mistakes.map(|row| row.key.to_string()).collect()
}

#[test]
fn each_fault_is_one_mistake() {
    for (name, value, id) in [
        ("content-type", "html", "content-type/invalid"),
        ("link", "/a; rel=next", "link/no-brackets"),
        ("content-range", "bytes 10-5/3", "content-range/backwards"),
        ("age", "-5", "age/negative"),
        ("content-length", "1, 2", "content-length/several-values"),
        ("nel", "{max_age: 5}", "nel/not-json"),
        (":status", "301", "location/missing"),
        ("dnt", "1\n1", "field/repeated"),
    ] {
        assert_eq!(mistakes(&[DATE, (name, value)]), [id]);
    }
    assert_eq!(mistakes(&[DATE, ("alt-svc", r#"h3-Q050=":443""#)]), [""; 0]);
}

#[test]
fn a_cookie_is_judged_without_the_time_of_its_request() {
    let cookie = ("set-cookie", "a=1; Secure; Domain=b.example");
    assert_eq!(mistakes(&[DATE, cookie]), ["set-cookie/domain-mismatch"]);
}

#[test]
fn a_share_is_of_the_responses_with_the_whole_header() {
    let responses: [&[_]; 4] = [&[("age", "-1")], &[("age", "1")], &[("age", "x…")], &[]];
    let tables = try_out(&Lint, &responses).unwrap().tables;
    let table = tables.iter().find(|table| table.id == "age").unwrap();
    assert_eq!(
        (&*table.population, table.of.responses),
        ("responses with Age", 2)
    );
    assert_eq!((table.rows.len(), table.rows[0].counts.responses), (1, 1));
}

#[test]
fn a_rule_is_silent_on_a_value_that_was_cut_short() {
    const ID: &str = "content-encoding/without-vary";
    let response = |vary| [("content-encoding", "gzip"), ("vary", vary)];
    assert_keys(&Lint, ID, &response("Origin"), &[ID]);
    assert_keys(&Lint, ID, &response("Origin, Acc…"), &[]);
}

#[test]
fn examples_show_the_fault() {
    let long = format!("{}a b", "Accept, ".repeat(20));
    let shown = samples(
        &Lint,
        "access-control-allow-headers",
        &[("access-control-allow-headers", &long)],
    );
    assert_eq!(shown, ["a b"]);
    assert_eq!(
        samples(&Lint, "location/missing", &[(":status", "307")]),
        ["307"]
    );
    assert_eq!(samples(&Lint, "field", &[("server", "a (é)")]), ["server"]);
}

#[test]
fn every_finding_has_a_row() {
    let tables = Lint.tables();
    let shown = tables.iter().flat_map(|table| table.findings());
    let mut shown = Vec::from_iter(shown.map(|row| row.finding.id.as_str()));
    shown.sort_unstable();
    shown.dedup();
    let all = headcount_fields::findings()
        .iter()
        .map(|finding| finding.id);
    assert_eq!(shown, Vec::from_iter(all));
}
