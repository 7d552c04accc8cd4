use headcount_report::Format;

use crate::fixtures::{self, AWKWARD, filled_with, render, report, row, table};

#[test]
fn no_value_adds_a_tag_or_an_attribute() {
    let structure = |bytes| {
        let page = render(&filled_with(bytes), Format::Html);
        page.matches(['<', '"', '\'']).collect::<String>()
    };
    for bytes in AWKWARD {
        assert_eq!(
            structure(bytes),
            structure(b"x"),
            "{}",
            bytes.escape_ascii()
        );
    }
}

#[test]
fn the_summary_leads_with_mistakes_and_names_each_once() {
    let page = render(&fixtures::survey(), Format::Html);
    let summary = page
        .split_once("Main findings")
        .unwrap()
        .1
        .split_once("</section>")
        .unwrap()
        .0;
    let keys = summary
        .split("<p><code>")
        .skip(1)
        .map(|item| item.split_once('<').unwrap().0);
    assert_eq!(
        keys.collect::<Vec<_>>(),
        [
            "s-max-age",
            "public with private",
            "maxage",
            "lifetime with no-store"
        ]
    );
}

#[test]
fn each_link_within_the_page_has_one_target() {
    let mut report = fixtures::survey();
    report.tables[6..9]
        .iter_mut()
        .for_each(|table| table.id = "misspelt".into());
    let page = render(&report, Format::Html);
    let links: Vec<_> = page
        .split("href=\"#")
        .skip(1)
        .map(|rest| rest.split_once('"').unwrap().0)
        .collect();
    assert!(links.len() >= 8);
    for link in links {
        assert_eq!(
            page.matches(&format!(" id=\"{link}\"")).count(),
            1,
            "{link}"
        );
    }
}

#[test]
fn a_long_key_is_cut_in_its_column_and_unfolds() {
    let key = "x".repeat(500);
    let page = render(
        &report(vec![table("t", "T", vec![row(&key, 1, 1, 1)])]),
        Format::Html,
    );
    assert!(page.contains(&format!("<th><code>{}… (500 bytes)</code>", &key[..100])));
    assert!(page.contains(&format!("</summary><code>{key}</code></details>")));
}
