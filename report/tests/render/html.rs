use headcount_report::{Format, Row, Table};

use crate::fixtures::{self, AWKWARD, counts, filled_with, render, report, row, table};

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

#[test]
fn the_summary_shows_a_finding_in_each_group_and_leads_with_the_largest_share() {
    let mut rows = fixtures::survey()
        .tables
        .into_iter()
        .flat_map(|table| table.rows);
    let misspelt = rows.find(|row| row.key == "maxage".into()).unwrap();
    let group = |name: &str, found: Option<(u64, u64)>, of| {
        let row = found.map(|(responses, origins)| Row {
            counts: counts(responses, origins, 1),
            ..misspelt.clone()
        });
        Table {
            group: vec![Some(name.into())],
            of: counts(of, 50, 5),
            ..table("t", "T", Vec::from_iter(row))
        }
    };
    let mut report = report(vec![
        group("third", Some((30, 20)), 1000),
        group("first", Some((28, 2)), 100),
        group("other", None, 600),
        group("tiny", Some((5, 1)), 5),
    ]);
    report.by = vec![":party".into()];
    let page = render(&report, Format::Html);
    let summary = page.split_once("Main findings").unwrap().1;
    let mut rest = summary.split_once("</section>").unwrap().0;
    assert_eq!(rest.matches("<li>").count(), 1);
    for piece in [
        "28.00%", ">first<", "3.00%", ">third<", ">0%<", ">other<", "100%",
    ] {
        rest = rest.split_once(piece).expect(piece).1;
    }
}

#[test]
fn a_page_names_files_without_their_folders() {
    let mut report = fixtures::comparison();
    report.inputs[0].path = "/home/private/feb.gz".into();
    report.earlier[0].inputs[0].path = r"C:\private\jan.gz".into();
    report.notes = vec!["After: Salvaged /my private/a.gz: cut short.".into()];
    let page = render(&report, Format::Html);
    for folder in ["/home", "private/", "private\\"] {
        assert!(!page.contains(folder), "{folder}");
    }
    for name in [">feb.gz<", ">jan.gz<", "After: Salvaged a.gz: cut short."] {
        assert!(page.contains(name), "{name}");
    }
    assert!(render(&report, Format::Text).contains("/home/private/feb.gz"));
}

#[test]
fn skipped_records_share_one_quiet_line() {
    let mut report = report(Vec::new());
    let notes = [
        "Before: Skipped 2: no URL.",
        "Before: Skipped 4: no status.",
        "After: A preview.",
        "After: Skipped 1: no URL.",
    ];
    report.notes = notes.map(String::from).into();
    let expected = r#"<p class="note">After: A preview.</p>
<p class="quiet">Before: Skipped 2: no URL; 4: no status. After: Skipped 1: no URL.</p>"#;
    let page = render(&report, Format::Html);
    assert!(page.contains(expected));
    assert_eq!(page.matches(r#"class="note""#).count(), 1);
}
