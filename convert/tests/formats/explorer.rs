use crate::samples::explorer;
use crate::support::{assert_refused, read};

#[test]
fn named_headers_were_cut_at_255_bytes() {
    let (whole, cut) = ("x".repeat(254), "x".repeat(255));
    let outcome = read(explorer(
        "http://a.example/",
        &[("via", &whole), ("vary", &cut), ("link", &cut)],
    ));
    assert_eq!(
        outcome.responses[0].lines,
        [
            format!("via: {whole}"),
            format!("vary: {cut}…"),
            format!("link: {cut}")
        ]
    );
    assert_eq!(outcome.show(":status :page"), ["- -"]);
}

#[test]
fn other_headers_are_captured_only_if_one_is_seen() {
    for (name, expected) in [("via", false), ("link", true)] {
        let coverage = read(explorer("http://a.example/", &[(name, "x")]))
            .metadata
            .coverage;
        assert_eq!(
            (coverage.other_headers, coverage.set_cookie),
            (expected, false)
        );
    }
}

#[test]
fn damage_is_placed() {
    let whole = explorer("http://a.example/", &[]).repeat(30_000);
    assert_refused(
        &whole[..whole.len() - 1],
        "record 30000: the file is cut short",
    );
    assert_refused(
        [&whole[..], &[0; 4]].concat(),
        "record 30001: it does not begin with",
    );
}
