//! What any release has stored opens whole. The files are never made again: a new format version
//! adds one. All but one hold the same records.

use crate::support::{Folder, ROOT, stderr};

const VERSION_1: &str = "version-1.gz";
const VERSION_2: &str = "version-2.gz";
const FIRST_EXPORT: &str = "export-0.1.0.parquet";

fn stored(name: &str) -> String {
    format!("{ROOT}/tests/formats/{name}")
}

fn expected_records() -> String {
    std::fs::read_to_string(stored("version-1.jsonl")).unwrap()
}

#[test]
fn files_of_every_format_version_open_whole() {
    let folder = Folder::new();
    for (name, version) in [(VERSION_1, 1), (VERSION_2, 2)] {
        assert_eq!(folder.ok(&["cat", &stored(name)]), expected_records());
        assert_eq!(folder.info(&stored(name))["format_version"], version);
    }
}

/// This file has two blocks, and a column in each of the layouts of codes.
#[test]
fn every_layout_of_version_2_opens_whole() {
    let (folder, file) = (Folder::new(), stored("version-2-layouts.gz"));
    let records = folder.records(&[&file]);
    assert_eq!(records.len(), 66_000);
    for (n, record) in (0_u64..).zip(records) {
        let numbers = [
            ("x-wide", Some(n * n % 1021)),
            ("x-dense", Some(n % 5)),
            ("x-sparse", (n % 97 == 0).then_some(n % 3)),
            ("x-bitmap", (n * n % 11 < 2).then_some(n % 7)),
            ("x-exceptions", Some((n % 101 == 0).into())),
            ("x-runs", Some(n / 200)),
        ];
        let numbers = numbers.map(|(name, it)| it.map(|it| (name, it.to_string())));
        let headers = Vec::from_iter(numbers.into_iter().flatten().chain([
            ("x-hex", format!("{:032x}", n % 40 * 0x0012_3456_789a_bcde)),
            ("date", format!("Mon, 01 Jun 2026 00:00:{:02} GMT", n % 60)),
        ]));
        assert_eq!(record["headers"], serde_json::json!(headers));
        assert_eq!(record["url"], format!("https://{}.example/", n % 300));
    }
    let totals = folder.report(&["top", "x-dense", &file])["totals"].take();
    assert_eq!([&totals["origins"], &totals["pages"]], [300, 330]);
}

#[test]
fn an_export_of_the_first_release_opens_whole() {
    let records = Folder::new().ok(&["cat", &stored(FIRST_EXPORT)]);
    assert_eq!(records, expected_records());
}

/// `cat` never reads version 2's ids of origins and pages, and counting does.
#[test]
fn they_all_give_the_same_counts() {
    let tables = |name| Folder::new().report(&["top", "server", &stored(name)])["tables"].take();
    let expected = tables(VERSION_1);
    assert!(expected[0]["of"]["pages"].as_u64().unwrap() > 1);
    assert_eq!(tables(VERSION_2), expected);
    assert_eq!(tables(FIRST_EXPORT), expected);
}

#[test]
fn convert_upgrades_version_1_and_says_so() {
    let folder = Folder::new();
    let convert = |old: &str, new| {
        let mut command = folder.command(&["convert", &stored(old), new]);
        stderr(&command.output().unwrap())
    };
    let said = convert(VERSION_1, "new.gz");
    assert!(
        said.contains("Upgraded") && said.contains(VERSION_1),
        "{said}"
    );
    assert_eq!(folder.info("new.gz")["format_version"], 2);
    assert_eq!(folder.ok(&["cat", "new.gz"]), expected_records());
    assert!(!convert(VERSION_2, "same.gz").contains("Upgraded"));
}
