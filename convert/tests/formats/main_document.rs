//! Which entry of a HAR is its page's main document.

use headcount_store::Caveat;
use serde_json::{Value, json};

use crate::samples::{entry, header_list};
use crate::support::read;

/// An entry from words: a URL's host and path, a status, a MIME type, and then hints. `>URL` is a
/// Location, `_name=value` a member of the entry, and `name=value` a request header.
fn described(text: &str) -> Value {
    let mut words = text.split(' ');
    let [url, status, mime] = [(); 3].map(|()| words.next().unwrap());
    let mut response_headers = vec![("content-type", mime)];
    response_headers.retain(|_| mime != "-");
    let (mut members, mut request_headers) = (Vec::new(), Vec::new());
    for hint in words {
        match (hint.strip_prefix('>'), hint.split_once('=')) {
            (Some(location), _) => response_headers.push(("location", location)),
            (_, Some(member)) if hint.starts_with('_') => members.push(member),
            (_, header) => request_headers.extend(header),
        }
    }
    let mut entry = entry(
        &format!("http://{url}"),
        status.parse().unwrap(),
        &response_headers,
    );
    if !request_headers.is_empty() {
        entry["request"]["headers"] = header_list(&request_headers);
    }
    for (name, value) in members {
        entry[name] = value.into();
    }
    entry
}

/// The place of the main document among the entries of a page with this title.
fn main_of(entries: &[&str], title: &str) -> Option<usize> {
    let timed = entries.iter().enumerate().map(|(place, text)| {
        let mut entry = described(text);
        entry["pageref"] = "1".into();
        entry["startedDateTime"] = format!("1970-01-01T00:00:0{place}Z").into();
        entry
    });
    let log = json!({"entries": Value::from_iter(timed), "pages": [{"id": "1", "title": title}]});
    let outcome = read(json!({"log": log}).to_string());
    let mains = outcome.show(":main :time");
    let mains = Vec::from_iter(mains.iter().filter_map(|main| main.strip_prefix("true ")));
    assert!(mains.len() <= 1);
    let noted = outcome.metadata.caveats.get(&Caveat::NoMainDocument);
    assert_eq!(noted, mains.is_empty().then_some(&1));
    mains.first().map(|place| place.parse().unwrap())
}

#[test]
fn the_main_document_follows_the_captures_evidence() {
    const FRAME: &str = "ad/ 200 text/html accept=text/html referer=http://a/";
    const SCRIPT: &str = "a/s 200 text/javascript accept=*/* referer=http://a/";
    for (what, entries, expected) in [
        (
            "a bot wall",
            &[
                "a/ 403 text/html sec-fetch-dest=document",
                "b/ 200 text/html sec-fetch-dest=iframe",
            ][..],
            Some(0),
        ),
        ("a reload", &["a/ 304 -", "b/ 200 text/html"], Some(0)),
        (
            "a PDF",
            &["a/ 200 application/pdf upgrade-insecure-requests=1"],
            Some(0),
        ),
        (
            "redirects",
            &[
                "a/x/y 301 - >../z#f",
                FRAME,
                "a/z 302 - >//B",
                "b/ 404 text/html",
            ],
            Some(3),
        ),
        (
            "redirects out of order",
            &[
                "b/ 200 text/html",
                "a/ 301 - >http://b/ _resourceType=document",
            ],
            Some(0),
        ),
        (
            "a redirect to itself",
            &["a/ 302 - >/", "a/ 200 text/html"],
            Some(1),
        ),
        (
            "a redirect without Location",
            &["a/ 302 text/html", FRAME],
            Some(0),
        ),
        ("a redirect loop", &["a/ 302 - >/b", "a/b 302 - >/"], None),
        (
            "a failure that was tried again",
            &["a/ 0 - _resourceType=document", "a/ 200 text/html"],
            Some(1),
        ),
        (
            "a failure, and a frame",
            &[
                "a/ 0 - _resourceType=document",
                "b/ 200 text/html _resourceType=document",
            ],
            None,
        ),
        ("a frame of a missing page", &[SCRIPT, FRAME], None),
        ("a followed link", &["b/ 200 image/gif", FRAME], Some(1)),
        (
            "frames, fetches and images",
            &[
                "b/ 200 text/html sec-fetch-dest=iframe",
                "c/ 200 text/html _resourceType=xhr",
                "d/ 200 text/html accept=image/webp",
                "e/ 200 text/html x-requested-with=XMLHttpRequest",
            ],
            None,
        ),
        (
            "background requests",
            &[
                "detectportal.firefox.com/ 200 text/html",
                "u/ 302 - >/x",
                "u/x 200 application/zip",
                "a/ 200 text/html",
            ],
            Some(3),
        ),
        (
            "a certificate check",
            &[
                "o/ 200 application/ocsp-response accept=text/html",
                "a/ 200 text/html accept=text/html",
            ],
            Some(1),
        ),
        (
            "better evidence later",
            &[
                "u/ 200 text/html accept=*/*",
                "a/ 200 text/html sec-fetch-dest=document",
            ],
            Some(1),
        ),
        (
            "a prefetch",
            &[
                SCRIPT,
                "b/ 200 text/html sec-fetch-dest=document sec-purpose=prefetch",
            ],
            None,
        ),
        (
            "a marked page after a challenge",
            &[
                "a/ 202 text/html sec-fetch-dest=document",
                "a/ 200 text/html _is_base_page=true",
            ],
            Some(1),
        ),
        (
            "a marked script after a wall",
            &[
                "a/ 403 text/html accept=text/html",
                "a/s 200 text/javascript _final_base_page=1",
            ],
            Some(0),
        ),
    ] {
        assert_eq!(main_of(entries, "Title"), expected, "{what}");
    }
    for title in [
        "http://a",
        "http://a/#top run 1",
        "Run 1, First View for http://a/",
    ] {
        assert_eq!(
            main_of(&["b/ 200 text/html", "a/ 200 text/plain"], title),
            Some(1),
            "{title}"
        );
    }
}
