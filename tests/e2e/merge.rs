//! Partials and `merge`: the result of a single run, or a refusal.

use std::io::Read;
use std::time::Duration;

use flate2::read::MultiGzDecoder;
use headcount_store::gzip::member;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Folder, LATER_SAMPLE, SAMPLE, counts, items, stderr};

const REPORT: &[&str] = &["report", "cache-control"];
const MAGIC_LENGTH: usize = 20;

/// Deals the sample's rows out in turn, so that the shards share origins and pages.
fn deal(folder: &Folder, shards: usize) -> Vec<String> {
    let mut dump = Vec::new();
    let mut sample = MultiGzDecoder::new(std::fs::File::open(SAMPLE).unwrap());
    sample.read_to_end(&mut dump).unwrap();
    // A newline after a backslash is part of a value.
    let mut before = 0;
    let is_end = |&byte: &u8| std::mem::replace(&mut before, byte) != b'\\' && byte == b'\n';
    let rows = Vec::from_iter(dump.split_inclusive(is_end));
    let write = |shard| {
        let name = format!("{shard:03}.csv");
        let own = Vec::from_iter(rows.iter().copied().skip(shard).step_by(shards));
        folder.write(&name, own.concat());
        name
    };
    (0..shards).map(write).collect()
}

fn with<'a>(words: &[&'a str], files: &'a [String]) -> Vec<&'a str> {
    let files = files.iter().map(String::as_str);
    words.iter().copied().chain(files).collect()
}

fn partial(folder: &Folder, command: &[&str], input: &str, name: &str) {
    folder.ok(&[command, &[input, "--partial", name, "--force"]].concat());
}

fn partials(folder: &Folder, command: &[&str], shards: &[String]) -> Vec<String> {
    let write = |shard: &String| {
        let name = format!("{shard}.partial");
        partial(folder, command, shard, &name);
        name
    };
    shards.iter().map(write).collect()
}

/// A number below `limit` that depends only on `seed`, which is moved on.
fn random(seed: &mut u64, limit: usize) -> usize {
    *seed = xxh3_64(&seed.to_le_bytes());
    (*seed % limit as u64) as usize
}

/// Merges partials that are picked at random, until two are left.
fn random_tree(folder: &Folder, mut names: Vec<String>, mut seed: u64) -> Vec<String> {
    while names.len() > 2 {
        let size = 2 + random(&mut seed, names.len() - 2);
        let pick = |_| names.swap_remove(random(&mut seed, names.len()));
        let group = Vec::from_iter((0..size).map(pick));
        let name = format!("node-{}", names.len());
        folder.ok(&with(&["merge", "--force", "--partial", &name], &group));
        names.push(name);
    }
    names
}

/// The partial with the payloads of its gzip members changed, under the right checksums.
fn changed(partial: &[u8], change: impl FnOnce(&mut [Vec<u8>])) -> Vec<u8> {
    let (start, mut rest) = partial.split_at(MAGIC_LENGTH + 4);
    let mut payloads = Vec::new();
    while let Ok(length) = member::length(rest) {
        let member = rest.split_off(..length as usize).unwrap();
        payloads.push(member::read(member, usize::MAX).unwrap());
    }
    change(&mut payloads);
    let mut bytes = start.to_vec();
    for payload in payloads {
        member::write(&mut bytes, &payload, member::Level::Stored);
    }
    bytes
}

fn har(headers: Value) -> String {
    let entry = json!({
        "startedDateTime": "2020-02-01T00:00:00Z",
        "request": {"method": "GET", "url": "https://har.example/"},
        "response": {"status": 200, "headers": headers},
    });
    json!({"log": {"entries": [entry]}}).to_string()
}

#[test]
fn any_order_and_tree_equals_a_single_run() {
    let folder = Folder::new();
    let shards = deal(&folder, 6);
    let commands: [&[&str]; 6] = [
        REPORT,
        &["report", "all"],
        &[
            "report",
            "cache-control",
            "--by",
            ":type",
            "--where",
            ":status=200",
        ],
        &["report", "cache-control", "--where", ":status=599"],
        &["top", "server", "--by", "vary"],
        &["top", "cache-control", "--members"],
    ];
    for (command, seed) in commands.into_iter().zip(1..) {
        let single = folder.report(&with(command, &shards));
        let mut names = partials(&folder, command, &shards);
        assert_eq!(
            folder.report(&with(&["merge"], &names)),
            single,
            "{command:?}"
        );
        names.reverse();
        for names in [names.clone(), random_tree(&folder, names, seed)] {
            assert_eq!(
                folder.report(&with(&["merge"], &names)),
                single,
                "{command:?}"
            );
        }
    }
}

#[test]
fn shared_origins_and_pages_count_once() {
    let folder = Folder::new();
    let names = partials(&folder, REPORT, &deal(&folder, 3));
    let totals = |names| counts(&folder.report(&with(&["merge"], names))["totals"]);
    let apart = Vec::from_iter(names.chunks(1).map(totals));
    let [responses, origins, pages] = [0, 1, 2].map(|n| apart.iter().map(|c| c[n]).sum::<u64>());
    let records = folder.records(&[SAMPLE]);
    let distinct = |key: &str| {
        let values = records.iter().map(|record| record[key].to_string());
        std::collections::HashSet::<_>::from_iter(values).len() as u64
    };
    assert!(origins > distinct("origin") && pages > distinct("page"));
    assert_eq!(
        totals(&names),
        [responses, distinct("origin"), distinct("page")]
    );
}

#[test]
fn a_merged_partial_has_the_bytes_of_any_other_tree() {
    let folder = Folder::new();
    let names = partials(&folder, REPORT, &deal(&folder, 5));
    folder.ok(&with(&["merge", "--partial", "flat"], &names));
    let roots = random_tree(&folder, names, 7);
    folder.ok(&with(&["merge", "--partial", "tree"], &roots));
    assert!(folder.read("flat") == folder.read("tree"));
}

#[test]
fn every_format_and_limit_is_drawn_as_in_a_single_run() {
    let folder = Folder::new();
    let shards = deal(&folder, 2);
    let names = partials(&folder, REPORT, &shards);
    for format in ["text", "json", "csv", "markdown", "html"] {
        let drawing = ["--format", format, "--limit", "2"];
        let single = folder.ok(&with(&[REPORT, &drawing].concat(), &shards));
        let merged = folder.ok(&with(&[&["merge"], &drawing[..]].concat(), &names));
        assert!(merged == single, "{format}");
    }
}

#[test]
fn shards_of_different_sources_equal_a_single_run() {
    let folder = Folder::new();
    let mut shards = deal(&folder, 2);
    let line = |value| json!({"name": "Cache-Control", "value": value});
    folder.write("z.har", har(json!([line("max-age=1"), line("max-age=2")])));
    shards.push("z.har".into());
    let names = partials(&folder, REPORT, &shards);
    let merged = folder.report(&with(&["merge"], &names));
    assert_eq!(merged, folder.report(&with(REPORT, &shards)));
}

#[test]
#[cfg(unix)]
fn many_partials_need_few_descriptors() {
    let (folder, command) = (Folder::new(), &["top", "server"]);
    let shards = deal(&folder, 70);
    std::fs::create_dir(folder.path("all")).unwrap();
    for shard in &shards {
        partial(&folder, command, shard, &format!("all/{shard}"));
    }
    let script = r#"ulimit -n 24 && exec "$0" merge all --format json --limit 0"#;
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", script, crate::support::BINARY])
        .current_dir(folder.path(""));
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    let merged: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(merged, folder.report(&with(command, &shards)));
}

#[test]
fn a_partial_goes_through_pipes() {
    let folder = Folder::new();
    let shards = deal(&folder, 2);
    partial(&folder, REPORT, &shards[1], "b");
    let mut count = folder.command(&[REPORT, &[&shards[0], "--partial", "-"]].concat());
    let mut merge = folder.command(&["merge", "-", "b"]);
    let merged = merge.write_stdin(count.output().unwrap().stdout).assert();
    merged.success().stdout(folder.ok(&with(REPORT, &shards)));
}

#[test]
fn merged_previews_say_how_much_was_read() {
    let folder = Folder::new();
    let shards = deal(&folder, 2);
    for (shard, first, name) in [(&shards[0], "10", "a"), (&shards[1], "20", "b")] {
        partial(&folder, &["top", "server", "--first", first], shard, name);
    }
    for order in [["merge", "a", "b"], ["merge", "b", "a"]] {
        let notes = folder.report(&order)["notes"].take();
        assert!(
            items(&notes)[0].to_string().contains("first 30 records"),
            "{notes}"
        );
    }
}

#[test]
fn partials_of_different_commands_are_refused() {
    let folder = Folder::new();
    let shards = deal(&folder, 2);
    let top: &[&str] = &["top", "vary"];
    let cases: [(&[&str], &[&str], &str); 6] = [
        (REPORT, top, "its analysis"),
        (top, &["top", "server"], "its analysis"),
        (top, &["top", "vary", "--members"], "its analysis"),
        (top, &["top", "vary", "--where", "age"], "--where"),
        (top, &["top", "vary", "--by", "age"], "--by"),
        (
            &["top", "vary", "--by", "via"],
            &["top", "vary", "--by", "age"],
            "--by",
        ),
    ];
    for (one, other, cause) in cases {
        partial(&folder, one, &shards[0], "one");
        partial(&folder, other, &shards[1], "other");
        let merge = ["merge", "one", "other", "--partial", "out"];
        folder.fails(&merge, 1, &["other: it differs from one", cause]);
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn the_order_of_filters_does_not_matter() {
    let folder = Folder::new();
    let shards = deal(&folder, 2);
    let command = |a, b| ["top", "server", "--where", a, "--where", b];
    partial(&folder, &command("date", ":status=200"), &shards[0], "a");
    partial(&folder, &command(":status=200", "date"), &shards[1], "b");
    let single = folder.report(&with(&command("date", ":status=200"), &shards));
    assert_eq!(folder.report(&["merge", "a", "b"]), single);
    assert_eq!(
        folder.report(&["merge", "b", "a"])["tables"],
        single["tables"]
    );
}

#[test]
fn partials_of_different_versions_are_refused() {
    let folder = Folder::new();
    partial(&folder, REPORT, SAMPLE, "one");
    partial(&folder, REPORT, LATER_SAMPLE, "two");
    let original = folder.read("two");
    let with_nine_after = |text: &str| {
        changed(&original, |payloads| {
            let mut windows = payloads[0].windows(text.len());
            let at = windows.position(|at| at == text.as_bytes()).unwrap();
            payloads[0][at + text.len()] = b'9';
        })
    };
    let mut other_format = original.clone();
    other_format[MAGIC_LENGTH] = 9;
    for (bytes, cause) in [
        (other_format, "another version of headcount"),
        (
            with_nine_after(r#""version":""#),
            "the version of headcount",
        ),
        (
            with_nine_after(r#""revision":"#),
            "the version of its analysis",
        ),
    ] {
        folder.write("other", bytes);
        folder.fails(&["merge", "one", "other"], 1, &["other: ", cause]);
    }
}

#[test]
fn what_is_no_partial_is_refused() {
    let folder = Folder::new();
    folder.write("empty", "");
    folder.ok(&["top", "server", SAMPLE, "--output", "report.json"]);
    for name in ["empty", "report.json", SAMPLE] {
        folder.fails(&["merge", name], 1, &[name, "not a partial"]);
    }
    folder.fails(&["merge", "missing"], 1, &["missing"]);
}

#[test]
fn a_flipped_cut_or_longer_partial_is_refused() {
    let folder = Folder::new();
    partial(&folder, REPORT, SAMPLE, "whole");
    let (whole, mut seed) = (folder.read("whole"), 1);
    let ends = (0..40).chain(whole.len() - 18..whole.len());
    let middle = Vec::from_iter((0..60).map(|_| random(&mut seed, whole.len())));
    for at in ends.chain(middle) {
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << random(&mut seed, 8);
        for bytes in [&flipped, &whole[..at]] {
            folder.write("bad", bytes);
            folder.fails(&["merge", "bad"], 1, &["bad: ", "partial"]);
        }
    }
    folder.write("bad", whole.repeat(2));
    folder.fails(&["merge", "bad"], 1, &["bad: ", "damaged"]);
}

/// `HEADCOUNT_FUZZ_CASES` sets the number of cases, for a longer run.
#[test]
fn a_changed_partial_with_the_right_checksums_gives_a_report_or_an_error() {
    let cases = std::env::var("HEADCOUNT_FUZZ_CASES").map_or(200, |n| n.parse().unwrap());
    let folder = Folder::new();
    let command = &[REPORT, &["--by", ":scheme"]].concat();
    let names = partials(&folder, command, &deal(&folder, 60)[..2]);
    let whole = folder.read(&names[0]);
    let mut outcomes = [0; 2];
    for case in 0..cases {
        let mut seed = case;
        let mut below = |limit| random(&mut seed, limit);
        let bytes = changed(&whole, |payloads| {
            for _ in 0..=below(2) {
                let bytes = &mut payloads[below(payloads.len())];
                bytes.resize(bytes.len().max(1), 0);
                let at = below(bytes.len());
                let span = at..bytes.len().min(at + 1 + below(60));
                match below(6) {
                    0 => bytes[at] ^= 1 << below(8),
                    1 => bytes[at] = below(9) as u8,
                    2 => bytes[at] = bytes[at].wrapping_sub(1),
                    // The largest varint.
                    3 => drop(bytes.splice(at..=at, [0xff; 9].into_iter().chain([1]))),
                    4 => drop(bytes.drain(span)),
                    _ => drop(bytes.splice(at..at, bytes[span].to_vec())),
                }
            }
        });
        folder.write("bad", bytes);
        let output = ["text", "json", "csv", "markdown", "html"].map(|name| ["--format", name]);
        let output = output.get(below(6)).unwrap_or(&["--partial", "-"]);
        let inputs = &["merge", "bad", &names[1]][..2 + below(2)];
        let mut merge = folder.command(&[inputs, output].concat());
        let result = merge.timeout(Duration::from_secs(60)).output().unwrap();
        match (result.status.code(), stderr(&result)) {
            (Some(0), _) => outcomes[0] += 1,
            (Some(1), message) if message.contains("bad") => outcomes[1] += 1,
            other => panic!("case {case}: {other:?}"),
        }
    }
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}
