use headcount_report::{Format, Report};
use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::escaping::{seeded, tangled};
use crate::fixtures::{self, AWKWARD, filled_with};
use crate::output::render;

fn events(report: &Report) -> Vec<Event<'static>> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_MATH
        | Options::ENABLE_TASKLISTS;
    let output = render(report, Format::Markdown);
    Parser::new_ext(&output, options)
        .map(Event::into_static)
        .collect()
}

/// The text of each line of each table.
fn rows(report: &Report) -> Vec<Vec<String>> {
    let (mut rows, mut cells, mut text) = (Vec::new(), Vec::new(), String::new());
    for event in events(report) {
        match event {
            Event::Start(Tag::TableCell) => text.clear(),
            Event::Text(piece) | Event::Code(piece) => text += &piece,
            Event::End(TagEnd::TableCell) => cells.push(text.clone()),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                rows.push(std::mem::take(&mut cells))
            }
            _ => {}
        }
    }
    rows
}

#[test]
fn tables_parse_into_their_figures() {
    let full = rows(&fixtures::full());
    assert_eq!(
        full[0],
        [
            "key",
            "responses",
            "share",
            "origins",
            "share",
            "pages",
            "share"
        ]
    );
    assert_eq!(
        full[1],
        [
            "max-age", "6,000", "75.00%", "400", "50.00%", "78", "97.50%"
        ]
    );
    assert_eq!(full[7][0], "s-max-age (meant: s-maxage)");
    let compared = rows(&fixtures::comparison());
    assert_eq!(
        compared[2][..6],
        ["no-cache", "1,000", "25.00%", "1,000", "12.50%", "-12.50"]
    );
}

#[test]
fn findings_link_to_their_section() {
    let links = events(&fixtures::full())
        .into_iter()
        .filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url.to_string()),
            _ => None,
        });
    assert_eq!(
        links.collect::<Vec<_>>(),
        ["https://www.rfc-editor.org/rfc/rfc9111#section-5.2"; 3]
    );
}

#[test]
fn keys_read_as_they_were_sent() {
    for key in [
        "a|b",
        "`a` ``b``",
        "<b>&amp;</b>",
        r"\*a\",
        "@name https://a.example",
    ] {
        assert_eq!(
            rows(&filled_with(key.as_bytes()))[1][0],
            format!("{key} ({key}.; {key}: {key})")
        );
    }
}

fn assert_same_structure(bytes: &[u8]) {
    let structure = |bytes| {
        let mut events = events(&filled_with(bytes));
        events.retain(|event| !matches!(event, Event::Text(_) | Event::Code(_)));
        events
    };
    assert_eq!(
        structure(bytes),
        structure(b"x"),
        "{}",
        bytes.escape_ascii()
    );
    assert_eq!(
        rows(&filled_with(bytes))[1][1..],
        rows(&filled_with(b"x"))[1][1..]
    );
}

#[test]
fn markup_stays_text() {
    AWKWARD
        .iter()
        .for_each(|bytes| assert_same_structure(bytes));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_value_changes_the_structure(bytes in tangled()) {
        prop_assume!(bytes.iter().any(|&byte| byte != b' '));
        assert_same_structure(&bytes);
    }
}
