//! Reports agree with a plain count, whatever the threads and memory.

use std::collections::BTreeSet;

use headcount_store::{Batch, Coverage, EncodedBlock, Metadata, Writer};
use serde_json::Value;

use crate::crawl::{self, Visit, expected, found};
use crate::support::{Folder, counts, items, row, table};

/// The smallest memory makes every block spill.
const SETTINGS: [&[&str]; 4] = [
    &["--threads", "1"],
    &["--threads", "7"],
    &["--memory", "10kB"],
    &["--memory", "400kB"],
];

fn folder_with(seed: u64) -> (Folder, Vec<Visit>) {
    let (folder, visits) = (Folder::new(), crawl::visits(seed, 4000));
    crawl::write(&folder.path("crawl.gz"), &visits);
    (folder, visits)
}

/// The report, which must be the same under every setting.
#[track_caller]
fn report(folder: &Folder, args: &[&str]) -> Value {
    let reports = SETTINGS.map(|setting| folder.report(&[args, setting].concat()));
    for (report, setting) in reports.iter().zip(SETTINGS) {
        assert!(*report == reports[0], "{args:?} differs with {setting:?}");
    }
    reports[0].clone()
}

fn server(visit: &Visit) -> Vec<String> {
    Vec::from_iter(visit.server.clone())
}

fn defined(visit: &Visit) -> Vec<String> {
    let value = visit
        .cache_control
        .clone()
        .unwrap_or_default()
        .to_lowercase();
    let names = value
        .split(',')
        .map(|member| member.trim().split('=').next().unwrap());
    let known = names.filter(|name| ["public", "no-cache", "max-age"].contains(name));
    known.map(String::from).collect()
}

/// Only the first block is large enough to keep digests, so the two must agree on them.
#[test]
fn long_values_are_counted_alike_with_and_without_stored_digests() {
    let (folder, long) = (Folder::new(), "a".repeat(3000));
    let mut writer = Writer::new(Vec::new()).unwrap();
    for records in [4000, 40] {
        let mut batch = Batch::default();
        for number in 0..records {
            let mut record = batch.start(b"https://a.example/", Some(200)).unwrap();
            let value = match number % 10 {
                0..4 => format!("{long}\nb"),
                4 | 5 => format!("{long}, b"),
                6 | 7 => "c\nd".into(),
                _ => format!("{long}{records}-{number}"),
            };
            record.header(b"link", value.as_bytes());
            record.finish().unwrap();
        }
        writer.append(&EncodedBlock::new(&[batch])).unwrap();
    }
    let file = writer
        .finish(Metadata::new(Coverage::everything()))
        .unwrap();
    folder.write("long.gz", file);
    let file =
        headcount_store::HeaderFile::new(std::fs::File::open(folder.path("long.gz")).unwrap())
            .unwrap();
    let has_digests = |number| file.block(number).unwrap().find(b":digests link").is_some();
    assert_eq!([0, 1].map(has_digests), [true, false]);

    let keys = [format!("{long}, b"), "c, d".into(), format!("{long}40-18")];
    let args = ["top", "link", "long.gz", "--limit=3", "--format=json"];
    for setting in SETTINGS {
        let report = serde_json::from_str(&folder.ok(&[&args, setting].concat())).unwrap();
        let table = table(&report, "link");
        let found = keys.each_ref().map(|key| counts(row(table, key))[0]);
        assert_eq!(found, [2424, 808, 1]);
        assert_eq!(table["keys"], 810);
    }
    assert_eq!(folder.records(&["long.gz"]).len(), 4040);
}

#[test]
fn top_counts_responses_origins_and_pages() {
    for seed in 1..=3 {
        let (folder, visits) = folder_with(seed);
        let report = report(&folder, &["top", "Server", "crawl.gz"]);
        let table = table(&report, "server");
        assert_eq!(found(table), expected(&visits, server));
        let one_key = |_: &Visit| vec![String::new()];
        let with_server = visits.iter().filter(|visit| visit.server.is_some());
        assert_eq!(counts(&table["of"]), expected(with_server, one_key)[0].1);
        assert_eq!(counts(&report["totals"]), expected(&visits, one_key)[0].1);
    }
}

#[test]
fn a_limit_keeps_the_leading_rows_and_counts_all_keys() {
    let (folder, visits) = folder_with(4);
    let all = expected(&visits, |visit| vec![visit.url.clone()]);
    for setting in SETTINGS {
        let args = [&["top", ":url", "crawl.gz", "--format", "json"], setting].concat();
        let report = serde_json::from_str(&folder.ok(&args)).unwrap();
        assert_eq!(found(table(&report, ":url")), all[..25]);
        assert_eq!(table(&report, ":url")["keys"], all.len());
    }
}

#[test]
fn groups_and_filters_split_a_report_exactly() {
    let (folder, visits) = folder_with(5);
    let filters = ["--where", ":status<400", "--where", ":HOST!~^s1"];
    let args = [
        &["report", "cache-control", "crawl.gz", "--by", "server"],
        &filters[..],
    ]
    .concat();
    let report = report(&folder, &args);
    let passes = |visit: &&Visit| visit.status < 400 && !visit.origin.contains("//s1");
    let passing = Vec::from_iter(visits.iter().filter(passes));
    assert_eq!(report["totals"]["responses"], passing.len());

    let mut groups = BTreeSet::new();
    for table in items(&report["tables"])
        .iter()
        .filter(|table| table["id"] == "defined")
    {
        let group = table["group"].as_str().map(String::from);
        let in_group = passing
            .iter()
            .copied()
            .filter(|visit| visit.server == group);
        assert_eq!(found(table), expected(in_group, defined), "{group:?}");
        groups.insert(group);
    }
    let with_header = passing.iter().filter(|visit| visit.cache_control.is_some());
    assert_eq!(
        groups,
        with_header.map(|visit| visit.server.clone()).collect()
    );
}

#[test]
fn top_origins_are_those_with_most_responses() {
    let (folder, visits) = folder_with(6);
    let report = report(&folder, &["report", "cache-control", "crawl.gz"]);
    let public = visits
        .iter()
        .filter(|visit| defined(visit).contains(&"public".into()));
    let origins = expected(public, |visit| vec![visit.origin.clone()]);
    let top = &row(table(&report, "defined"), "public")["top_origins"];
    for (at, (origin, [responses, ..])) in origins[..3].iter().enumerate() {
        assert_eq!(top[at]["origin"], **origin);
        assert_eq!(top[at]["responses"], *responses);
    }
}

#[test]
fn explain_shows_what_is_behind_a_row() {
    let (folder, visits) = folder_with(7);
    let report = report(
        &folder,
        &["explain", "cache-control", "misspelt", "maxage", "crawl.gz"],
    );
    let has_it = |visit: &&Visit| {
        visit
            .cache_control
            .iter()
            .any(|value| value.contains("maxage"))
    };
    let behind = Vec::from_iter(visits.iter().filter(has_it));
    let values = expected(behind.clone(), |visit| {
        Vec::from_iter(visit.cache_control.clone())
    });
    assert_eq!(found(table(&report, "values")), values);
    let origins = expected(behind.clone(), |visit| vec![visit.origin.clone()]);
    assert_eq!(found(table(&report, "origins")), origins);
    let urls = found(table(&report, "urls"));
    assert!(urls[0].0.starts_with(&origins[0].0));
    assert!(
        urls.iter()
            .all(|(url, _)| behind.iter().any(|visit| visit.url == *url))
    );
}

#[test]
fn diff_gives_both_sides_sorted_by_the_change_in_share() {
    let (folder, new) = folder_with(8);
    let old = crawl::visits(9, 1500);
    crawl::write(&folder.path("old.gz"), &old);
    let origins = |visits: &[Visit]| BTreeSet::from_iter(visits.iter().map(|v| v.origin.clone()));
    let in_both = &origins(&old) & &origins(&new);

    for flags in [&[][..], &["--same-origins"]] {
        let args = [&["diff", "top:server", "old.gz", "crawl.gz"], flags].concat();
        let report = report(&folder, &args);
        let table = table(&report, "server");
        let [old, new] = [&old, &new].map(|visits| {
            let kept = |visit: &&Visit| flags.is_empty() || in_both.contains(&visit.origin);
            expected(visits.iter().filter(kept), server)
        });
        let mut changes = Vec::new();
        for row in items(&table["rows"]) {
            let share = |side: &[(String, [u64; 3])], reported: &Value| {
                let own = side.iter().find(|(key, _)| row["key"] == **key);
                assert_eq!(counts(reported), own.map_or([0; 3], |own| own.1), "{row}");
                counts(reported)[0] as f64 / side.iter().map(|row| row.1[0]).sum::<u64>() as f64
            };
            changes.push((share(&new, row) - share(&old, &row["before"])).abs());
        }
        let keys = BTreeSet::from_iter(old.iter().chain(&new).map(|row| &row.0));
        assert_eq!(changes.len(), keys.len());
        assert!(changes.is_sorted_by(|a, b| a + 1e-12 >= *b));
    }
}

#[test]
fn first_counts_only_the_first_records_and_says_so() {
    let (folder, visits) = folder_with(10);
    let report = report(&folder, &["top", "server", "crawl.gz", "--first", "777"]);
    assert_eq!(
        found(table(&report, "server")),
        expected(&visits[..777], server)
    );
    assert!(report["notes"].to_string().contains("first 777 records"));
    let whole = folder.report(&["top", "server", "crawl.gz", "--first", "4000"]);
    assert!(items(&whole["notes"]).is_empty());
}

#[test]
fn cat_filters_as_reports_do() {
    let (folder, _) = folder_with(11);
    for filter in [
        ":status>=301",
        "!server",
        "server~1$",
        ":host=s1.example",
        "cache-control=",
    ] {
        let report = folder.report(&["top", ":status", "crawl.gz", "--where", filter]);
        let records = folder.records(&["crawl.gz", "--where", filter]);
        assert!(!records.is_empty());
        assert_eq!(report["totals"]["responses"], records.len(), "{filter}");
    }
}

#[test]
fn a_response_without_a_page_is_in_no_page() {
    let folder = Folder::new();
    let row = r#""url":"https://a.example/","response_headers":[{"name":"server","value":"x"}]}"#;
    folder.write(
        "rows.jsonl",
        format!("{{\"page\":\"https://a.example/\",{row}\n{{{row}\n"),
    );
    let report = report(&folder, &["top", "server", "rows.jsonl"]);
    assert_eq!(counts(&report["totals"]), [2, 1, 1]);
}

#[test]
fn a_block_with_more_groups_than_are_counted_at_a_time_is_exact() {
    let (folder, visits) = folder_with(12);
    folder.ok(&["convert", "crawl.gz", "one-block.gz"]);
    let [sliced, whole] = ["one-block.gz", "crawl.gz"].map(|file| {
        let args = [
            "report",
            "all",
            file,
            "--by",
            ":origin",
            "--where",
            ":host~^s1..\\.",
        ];
        folder.report(&args)["tables"].take()
    });
    assert!(BTreeSet::from_iter(visits.iter().map(|visit| &visit.origin)).len() > 2048 / 8);
    assert!(items(&whole).len() > 100 && sliced == whole);
}
