use headcount_report::Format;

use crate::fixtures::{self, AWKWARD, filled_with, report, row, table};
use crate::output::render;

#[test]
fn no_value_adds_a_tag_or_an_attribute() {
    let structure = |bytes| {
        // A chart wraps its text, so there the number of tags depends on the value.
        let page = render(&filled_with(bytes), Format::Html);
        let outside = page
            .split("<svg")
            .map(|part| part.rsplit("</svg>").next().unwrap());
        String::from_iter(outside.flat_map(|part| part.matches(['<', '"'])))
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
