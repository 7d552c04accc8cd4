//! A seeded crawl of several blocks, with its own plain way of counting.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;

use headcount_store::{Batch, Coverage, EncodedBlock, Fact, Metadata, Writer};
use serde_json::Value;

use crate::support::{counts, items};

#[derive(Clone, Debug)]
pub struct Visit {
    pub url: String,
    pub origin: String,
    pub page: u64,
    pub status: i64,
    pub server: Option<String>,
    pub cache_control: Option<String>,
}

/// Pages and origins are spread over the whole crawl, and some values are rare.
pub fn visits(seed: u64, count: usize) -> Vec<Visit> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let directives = [
        "public",
        "no-cache",
        "max-age=60",
        "Max-Age=1",
        "maxage=1",
        "x",
        "",
    ];
    let visit = |_| {
        let mut skewed = |most: u64| rng.u64(..most) * rng.u64(..most) / most;
        let origin = format!("https://s{}.example:443", skewed(900));
        let (page, server) = (skewed(700), skewed(400));
        let members = (0..rng.usize(1..4)).map(|_| directives[rng.usize(..directives.len())]);
        let cache_control = Vec::from_iter(members).join(", ").trim().to_owned();
        Visit {
            url: format!("{origin}/{}", rng.u8(..3)),
            origin,
            page,
            status: [200, 200, 301, 404][rng.usize(..4)],
            server: (server % 5 > 0).then(|| format!("server {server}")),
            cache_control: (rng.u8(..4) > 0).then_some(cache_control),
        }
    };
    (0..count).map(visit).collect()
}

/// Writes a header file with small blocks.
pub fn write(path: &Path, visits: &[Visit]) {
    let mut writer = Writer::new(File::create(path).unwrap()).unwrap();
    for block in visits.chunks(500) {
        let mut batch = Batch::default();
        for visit in block {
            let mut record = batch
                .start(visit.url.as_bytes(), Some(visit.status))
                .unwrap();
            record.number(Fact::Page, visit.page as i64);
            for (name, value) in [
                ("server", &visit.server),
                ("cache-control", &visit.cache_control),
            ] {
                value
                    .iter()
                    .for_each(|value| record.header(name.as_bytes(), value.as_bytes()));
            }
            record.finish().unwrap();
        }
        writer.append(&EncodedBlock::new(&[batch])).unwrap();
    }
    let coverage = Coverage::all_headers().with([Fact::Status, Fact::Page]);
    writer.finish(Metadata::new(coverage)).unwrap();
}

/// A table's rows as a report must give them: by responses, then by key.
pub fn expected<'a>(
    visits: impl IntoIterator<Item = &'a Visit>,
    keys: impl Fn(&Visit) -> Vec<String>,
) -> Vec<(String, [u64; 3])> {
    let mut rows = BTreeMap::<_, (u64, BTreeSet<_>, BTreeSet<_>)>::new();
    for visit in visits {
        for key in BTreeSet::from_iter(keys(visit)) {
            let (responses, origins, pages) = rows.entry(key).or_default();
            *responses += 1;
            origins.insert(&visit.origin);
            pages.insert(visit.page);
        }
    }
    let mut rows = Vec::from_iter(rows.into_iter().map(|(key, (responses, origins, pages))| {
        (key, [responses, origins.len() as u64, pages.len() as u64])
    }));
    rows.sort_by_key(|(_, [responses, ..])| std::cmp::Reverse(*responses));
    rows
}

/// A table's rows as a report gave them.
pub fn found(table: &Value) -> Vec<(String, [u64; 3])> {
    let row = |row: &Value| (row["key"].as_str().unwrap().to_owned(), counts(row));
    items(&table["rows"]).iter().map(row).collect()
}
