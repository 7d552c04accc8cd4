//! Captures from many producers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use headcount_convert::Options;

use crate::support::{Outcome, Response, exported, python, read, read_path};

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../shared/data")
        .join(path)
}

fn read_shared(path: &str) -> Result<Outcome, String> {
    read_path(&shared(path), &Options::default())
}

/// The URLs that have each Cache-Control directive, roughly split. The dump has repeats from the
/// browser's cache too, so responses are not compared.
fn directives(responses: &[Response]) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut counts = BTreeMap::<_, BTreeSet<_>>::new();
    for response in responses {
        let values = response
            .lines
            .iter()
            .filter_map(|line| line.strip_prefix("cache-control: "));
        for directive in
            BTreeSet::from_iter(values.flat_map(|value| value.split(',')).map(str::trim))
        {
            let urls = counts.entry(directive).or_default();
            urls.insert(response.facts[":url"].as_str());
        }
    }
    counts
}

#[test]
#[ignore = "reads ../shared"]
fn the_captures_agree_with_the_dump_that_was_made_from_them() {
    let (captures, dump) = (
        read_shared("har").unwrap(),
        read_shared("dump/requests.csv.gz").unwrap(),
    );
    let skipped = [
        "redirect made by the browser",
        "no headers were captured",
        "repeat from the browser's cache",
        "headers copied from a redirect",
        "response made by an ad blocker",
    ]
    .map(|reason| captures.metadata.skipped[reason]);
    assert_eq!(
        (captures.responses.len(), skipped, dump.responses.len()),
        (7698, [4, 14, 59, 2, 1], 7778)
    );
    // The dump has three URLs as WebPageTest garbled them, which are restored in the captures.
    let [restored, garbled] = [[&captures, &dump], [&dump, &captures]].map(|[own, other]| {
        let (own, other) = (directives(&own.responses), directives(&other.responses));
        assert!(own.len() > 100 && own.keys().eq(other.keys()));
        let lists = own.values().zip(other.values());
        BTreeSet::from_iter(lists.flat_map(|(own, other)| own - other))
    });
    assert_eq!((restored.len(), garbled.len()), (3, 3));
    assert!(restored.contains("https://fonts.googleapis.com/css?family=Roboto:400,700"));
    assert!(garbled.contains("https://fonts.googleapis.com400,700"));
}

#[test]
#[ignore = "reads ../shared"]
fn exports_read_back_without_loss() {
    let options = Options {
        other_headers: true,
        ..Options::default()
    };
    for path in [
        "har",
        "dump/edge-cases.csv",
        "dump/requests.csv.gz",
        "warc/clueweb-quirk.warc.gz",
    ]
    .map(shared)
    {
        let (mut copy, mut source) = (
            read(exported(&path, &options)),
            read_path(&path, &options).unwrap(),
        );
        // The copy's sample also has hashes of its own records, which lack a HAR's exact times.
        let [copied, own] =
            [&mut copy, &mut source].map(|it| std::mem::take(&mut it.metadata.sample));
        assert!(own.edges.iter().all(|hash| copied.edges.contains(hash)));
        assert!(copy == source, "{path:?}");
    }
}

#[test]
#[ignore = "reads ../shared, and needs Python with warcio"]
fn archives_agree_with_warcio() {
    let listing = python(
        &shared("warc"),
        r#"
import os
from warcio.archiveiterator import ArchiveIterator
for name in set(os.listdir()) - {'example-trunc.warc', 'example-bad-non-chunked.warc.gz'}:
    records = ArchiveIterator(open(name, 'rb'))
    print(name, *(r.http_headers.get_statuscode() for r in records if r.rec_type in ('response', 'revisit') and r.http_headers))
"#,
    );
    assert_eq!(listing.lines().count(), 13);
    for line in listing.lines() {
        let words = Vec::from_iter(line.split(' '));
        match read_shared(&format!("warc/{}", words[0])) {
            Ok(outcome) => assert_eq!(outcome.show(":status"), words[1..], "{line}"),
            Err(error) => assert!(
                words.len() == 1 && error.contains("no HTTP response"),
                "{error}"
            ),
        }
    }
    let error = read_shared("warc/example-trunc.warc").unwrap_err();
    assert!(error.contains("record 3: stray bytes"), "{error}");
}
