//! HAR: what an entry gets from the others of its page.

use headcount_convert::Options;
use serde_json::Value;

use crate::har::HTML;
use crate::samples::{Headers, entry, har};
use crate::support::{read, read_with};

fn on_page(pageref: &str, url: &str, status: i64, headers: Headers<'_>) -> Value {
    let mut entry = entry(url, status, headers);
    entry["pageref"] = pageref.into();
    entry
}

#[test]
fn pages_keep_their_main_documents_in_a_log_that_is_handed_on_in_parts() {
    let filler = "x".repeat(100_000);
    let outcome = read(har((0..50).flat_map(|page| {
        let (page, url) = (page.to_string(), format!("http://{page}.example/"));
        [
            on_page(
                &page,
                "http://short.example/",
                301,
                &[("location", &url), ("a", &filler)],
            ),
            on_page(&page, &url, 200, &[HTML[0], ("a", &filler)]),
            on_page(&page, &url, 200, HTML),
        ]
    })));
    let expected = ["false third", "true first", "false first"].repeat(50);
    assert_eq!(outcome.show(":main :party"), expected);
}

#[test]
fn party_follows_the_main_document_wherever_it_comes() {
    let outcome = read(har([
        on_page("1", "http://short.example/", 301, HTML),
        on_page("2", "http://api.example/", 200, &[]),
        on_page("1", "http://a.example/", 302, &[]),
        on_page("3", "http://b.example/", 200, HTML),
        on_page("1", "http://www.a.example/", 200, HTML),
        on_page("1", "http://b.example/frame", 200, HTML),
    ]));
    let expected = [
        "http://short.example/ false third",
        "http://api.example/ false -",
        "http://a.example/ false first",
        "http://b.example/ true first",
        "http://www.a.example/ true first",
        "http://b.example/frame false third",
    ];
    assert_eq!(outcome.show(":url :main :party"), expected);
    let pages = outcome.show(":page");
    let first_of_page = pages
        .iter()
        .map(|page| pages.iter().position(|other| other == page).unwrap());
    assert_eq!(Vec::from_iter(first_of_page), [0, 1, 0, 3, 0, 0]);
}

#[test]
fn a_response_with_the_headers_of_its_redirect_is_skipped_and_still_gives_the_party() {
    let moved = [HTML[0], ("Location", "http://b.example/")];
    let outcome = read(har([
        on_page("1", "http://a.example/", 301, &moved),
        on_page("1", "http://b.example/", 200, &moved),
        on_page("1", "http://cdn.b.example/", 200, &moved),
        on_page("2", "http://b.example/", 200, &moved),
    ]));
    let expected = [
        "http://a.example/ false third",
        "http://cdn.b.example/ false first",
        "http://b.example/ true first",
    ];
    assert_eq!(outcome.show(":url :main :party"), expected);
    assert_eq!(
        outcome.metadata.skipped["headers copied from a redirect"],
        1
    );
}

#[test]
fn headers_that_were_copied_past_a_redirect_of_the_browser_are_skipped_too() {
    let moved = [HTML[0], ("Location", "http://b.example")];
    let upgraded = [
        ("Location", "https://b.example/"),
        ("Non-Authoritative-Reason", "HSTS"),
    ];
    let outcome = read(har([
        on_page("1", "http://a.example/", 301, &moved),
        on_page("1", "http://b.example/", 307, &upgraded),
        on_page("1", "https://b.example/", 200, &moved),
        on_page("1", "http://a.example/", 200, &moved),
    ]));
    let expected = ["http://a.example/ 301", "http://a.example/ 200"];
    assert_eq!(outcome.show(":url :status"), expected);
}

#[test]
fn more_can_wait_for_a_main_document_than_is_held_in_memory() {
    let filler = "x".repeat(100_000);
    let early = (0..100).map(|number| {
        entry(
            &format!("http://a.example/{number}"),
            200,
            &[("a", &filler)],
        )
    });
    let skipped = [entry("data:,", 200, &[]), entry("data:,", 200, &[])];
    let outcome = read(har(skipped.into_iter().chain(early).chain([entry(
        "http://a.example/100",
        200,
        HTML,
    )])));
    let expected = (0..=100).map(|number| format!("http://a.example/{number} first"));
    assert_eq!(outcome.show(":url :party"), Vec::from_iter(expected));
    assert_eq!(outcome.skipped(), [("no http or https URL", 2)]);
}

#[test]
fn two_captures_of_page_1_are_two_pages() {
    let capture = |time: &str| {
        let mut entry = on_page("page_1", "http://a.example/", 200, HTML);
        entry["startedDateTime"] = time.into();
        har([entry])
    };
    let files = [
        capture("2020-01-01T00:00:00.1Z"),
        capture("2020-01-01T00:00:00.2Z"),
    ];
    let pages = read_with(&files, &Options::default())
        .unwrap()
        .show(":page");
    assert_ne!(pages[0], pages[1]);
    assert_eq!(read(files.concat()).show(":page"), pages);
}
