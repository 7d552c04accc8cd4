//! Converting dumps, whole and damaged.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::{Folder, SAMPLE, sample_text, stderr};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The sample's rows, each with its newline.
fn rows() -> Vec<String> {
    let text = sample_text().replace("\\\n", "\\\0");
    let rows = text.split_inclusive('\n');
    rows.map(|row| row.replace("\\\0", "\\\n")).collect()
}

#[test]
fn a_dump_gives_the_same_records_however_it_was_saved() {
    let (folder, text) = (Folder::new(), sample_text());
    let expected = folder.records(&[SAMPLE]);
    assert_eq!(expected.len(), rows().len());
    let tabs = text
        .replace("\\\"", "\x01")
        .replace(",\\N", "\t\\N")
        .replace(",\"", "\t");
    let (front, back) = text.as_bytes().split_at(1000);
    for (form, bytes) in [
        ("plain", text.clone().into_bytes()),
        ("tabs", tabs.replace('"', "").replace('\x01', "\"").into()),
        ("crlf", text.replace('\n', "\r\n").into()),
        ("bom", format!("\u{feff}{text}").into()),
        ("no last newline", text.trim_end().into()),
        ("blank lines", format!("\n{}\n", rows().join("\n")).into()),
        ("several members", [gzip(front), gzip(back)].concat()),
        ("zipped twice", gzip(&gzip(text.as_bytes()))),
    ] {
        folder.write(form, bytes);
        assert!(folder.records(&[form]) == expected, "{form}");
    }
}

#[test]
fn any_number_of_threads_writes_the_same_file() {
    let (folder, copies) = (Folder::new(), 170);
    folder.write("big.csv", sample_text().repeat(copies));
    folder.write("last.csv", sample_text().replace("://", "://x."));
    let files = ["1", "3"].map(|threads| {
        folder.ok(&[
            "convert",
            "-o",
            "--threads",
            threads,
            "big.csv",
            "last.csv",
            threads,
        ]);
        folder.read(threads)
    });
    assert!(files[0] == files[1]);
    let records = rows().len() * (copies + 1);
    assert!(records > headcount_store::MAX_BLOCK_RECORDS);
    assert_eq!(folder.info("1")["records"], records);
}

#[test]
fn pipes_carry_dumps_and_header_files() {
    let folder = Folder::new();
    let mut convert = folder.command(&["convert", "--other_headers", "-", "-"]);
    let file = convert.write_stdin(sample_text()).output().unwrap().stdout;
    let cat = folder
        .command(&["cat", "-"])
        .write_stdin(file)
        .output()
        .unwrap();
    assert!(cat.stdout == folder.ok(&["cat", SAMPLE]).as_bytes());
}

#[test]
fn bad_dumps_are_named_and_leave_nothing() {
    let (folder, rows) = (Folder::new(), rows());
    let zipped = gzip(sample_text().as_bytes());
    let mut flipped = zipped.clone();
    flipped[zipped.len() - 6] ^= 1;
    let pages = r#""1","1580515200","All","Feb 1 2020","600","200201_A","1","http://a.example/""#;
    let old = format!(
        r#""1","1","1","1","GET","http://a.example/"{}"#,
        ",\\N".repeat(46)
    );
    let cases: [(Vec<u8>, &[&str]); 11] = [
        (Vec::new(), &["empty"]),
        (gzip(b""), &["empty"]),
        (zipped[..5].into(), &["cut short"]),
        (
            zipped[..zipped.len() / 2].into(),
            &["row ", "cut short", "--salvage"],
        ),
        (flipped, &["damaged"]),
        (
            format!("{}{}", rows[0], &rows[1][..90]).into(),
            &["row 2", "cut short"],
        ),
        (
            format!("{}oops\n{}", rows[0], rows[1]).into(),
            &["row 2", "column 0"],
        ),
        (
            format!("{}\"1\",\"2\"\n", rows[0]).into(),
            &["row 2", "2 columns"],
        ),
        (format!("{pages}\n").into(), &["pages dump"]),
        (format!("{old}\n").into(), &["December 2012"]),
        (
            gzip(format!("\"1\",\"2{}", "x".repeat(9 << 20)).as_bytes()),
            &["row 1", "4 MiB"],
        ),
    ];
    for (bytes, words) in cases {
        folder.write("bad.csv", bytes);
        folder.fails(
            &["convert", "bad.csv", "out.gz"],
            1,
            &[&["bad.csv"], words].concat(),
        );
        assert_eq!(folder.names(), ["bad.csv"]);
    }
}

#[test]
fn salvage_keeps_what_is_whole_and_every_report_says_so() {
    let (folder, rows) = (Folder::new(), rows());
    folder.write(
        "bad.csv",
        [&rows[0], "oops\n", &rows[1], &rows[2][..90]].concat(),
    );
    let convert = folder
        .command(&["convert", "--salvage", "bad.csv", "out.gz"])
        .output();
    assert!(stderr(&convert.unwrap()).contains("bad.csv: row 2"));
    assert_eq!(folder.info("out.gz")["records"], 2);
    let report = folder.ok(&["report", "cache-control", "out.gz"]);
    assert!(report.contains("Salvaged bad.csv: row 2"), "{report}");
}

#[test]
fn salvage_says_when_the_rest_was_not_read() {
    let (folder, rows) = (Folder::new(), rows());
    folder.write(
        "hole.csv",
        [&rows[0][..], &"\0".repeat(5 << 20), "\n", &rows[1]].concat(),
    );
    let notes = folder.report(&["top", "server", "--salvage", "hole.csv"])["notes"].to_string();
    assert!(
        notes.contains("row 2") && notes.contains("nothing after that was read"),
        "{notes}"
    );
}

#[test]
fn a_preview_of_a_preview_gives_its_own_size() {
    let folder = Folder::new();
    folder.ok(&["convert", "--first", "100", SAMPLE, "some.gz"]);
    let report = folder.ok(&["top", "server", "some.gz", "--first", "10"]);
    assert!(report.contains("first 10 records"), "{report}");
}

#[test]
fn first_stops_before_later_damage_and_is_recorded() {
    let (folder, rows) = (Folder::new(), rows());
    folder.write("bad.csv", [&rows[0], &rows[1], "oops\n"].concat());
    folder.ok(&["convert", "--first", "2", "bad.csv", "out.gz"]);
    assert_eq!(folder.info("out.gz")["first"], 2);
    assert!(
        folder
            .ok(&["top", "server", "out.gz"])
            .contains("first 2 records")
    );
    folder.fails(
        &["convert", "--first", "3", "bad.csv", "more.gz"],
        1,
        &["row 3"],
    );
}

#[test]
fn skipped_rows_are_counted_by_reason() {
    let (folder, rows) = (Folder::new(), rows());
    let (no_url, no_status) = (
        rows[1].replace("\"http", "\"ftp"),
        rows[2].replace("\"200\"", "\"0\""),
    );
    folder.write(
        "some.csv",
        [&rows[0][..], &no_url, &no_url, &no_status].concat(),
    );
    folder.write("empty.csv", "");
    folder.ok(&["convert", "some.csv", "empty.csv", "out.gz"]);
    let expected = serde_json::json!({
        "no http or https URL": 2, "status outside 100 to 999": 1, "file with no response": 1,
    });
    assert_eq!(folder.info("out.gz")["skipped"], expected);
}

#[test]
fn a_damaged_header_file_is_an_error_and_can_be_salvaged() {
    let folder = Folder::new();
    folder.ok(&["convert", "-o", SAMPLE, "whole.gz"]);
    let mut file = folder.read("whole.gz");
    folder.write("cut.gz", &file[..file.len() - 1]);
    for command in [&["info"][..], &["cat"], &["report", "cache-control"]] {
        folder.fails(
            &[command, &["cut.gz"]].concat(),
            1,
            &["cut.gz", "cut short"],
        );
    }
    folder.ok(&["convert", "--salvage", "cut.gz", "saved.gz"]);
    assert!(folder.records(&["saved.gz"]) == folder.records(&["whole.gz"]));

    let middle = file.len() / 2;
    file[middle] ^= 4;
    folder.write("flipped.gz", file);
    folder.fails(
        &["info", "--verify", "flipped.gz"],
        1,
        &["flipped.gz", "damaged at byte"],
    );
}
