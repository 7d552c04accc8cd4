//! Responses that are given twice are counted once, or refused.

use serde_json::json;

use crate::support::{Folder, ROOT, counts, sample_text};

/// A HAR of these responses with cookies, from one site.
fn har(site: &str, entries: impl IntoIterator<Item = usize>) -> String {
    let entry = |number: usize| {
        json!({
            "startedDateTime": "2026-06-01T00:00:00Z",
            "request": {"method": "GET", "url": format!("https://{site}.example/{number}")},
            "response": {"status": 200, "headers": [
                {"name": "Server", "value": site},
                {"name": "ETag", "value": format!("{}", number % 2)},
                {"name": "Set-Cookie", "value": format!("id=secret{number}")},
            ]},
        })
    };
    json!({"log": {"entries": Vec::from_iter(entries.into_iter().map(entry))}}).to_string()
}

/// `a` has 20 responses, `b` 3, `c` 10 and the dump 40.
fn folder() -> Folder {
    let folder = Folder::new();
    for (name, site, entries) in [
        ("a.har", "a", 0..20),
        ("a-copy.har", "a", 0..20),
        ("a-start.har", "a", 0..12),
        ("a-two.har", "a", 0..2),
        ("a-later.har", "a", 11..30),
        ("b.har", "b", 0..3),
        ("c.har", "c", 0..10),
    ] {
        folder.write(name, har(site, entries));
    }
    folder.write(
        "dump.csv",
        String::from_iter(sample_text().split_inclusive('\n').take(40)),
    );
    let later_rows = sample_text();
    let later_rows = later_rows.split_inclusive('\n').skip(20).take(40);
    folder.write("dump-later.csv", String::from_iter(later_rows));
    for command in [
        "convert a.har a.gz",
        "convert a-later.har a-later.gz --keep-secrets",
        "convert b.har b.gz",
        "convert a.har a-secrets.gz --keep-secrets",
        "convert a.har a-1.gz --first 1",
        "convert a.gz a-15.gz --first 15",
        "convert a.har b.har ab.gz",
        "convert c.har b.har cb.gz",
        "convert ab.gz ab-21.gz --first 21",
        "export a.har a.parquet",
        "export a.har a-even.parquet --where etag=0",
        "export a.har a-odd.parquet --where etag=1",
        "export ab.gz ab-odd.parquet --where etag=1",
        "convert a-odd.parquet a-odd.gz",
        "convert dump.csv dump.gz",
        "convert dump.csv dump-o.gz -o --keep-secrets",
    ] {
        folder.ok(&Vec::from_iter(command.split(' ')));
    }
    folder
}

fn responses(folder: &Folder, args: &[&str]) -> u64 {
    let report = folder.report(args);
    assert!(
        report["notes"].to_string().contains("counted once"),
        "{args:?}"
    );
    counts(&report["totals"])[0]
}

fn both_orders(inputs: &str) -> [Vec<&str>; 2] {
    [inputs.split(' ').collect(), inputs.rsplit(' ').collect()]
}

#[test]
fn a_source_that_one_input_holds_is_counted_once() {
    let folder = folder();
    for (inputs, expected) in [
        ("a.har a.har", 20),
        ("a.har b.har a-copy.har b.har", 23),
        ("a.har a.gz", 20),
        ("a.har a-secrets.gz", 20),
        ("a.gz a-secrets.gz", 20),
        ("a.har a-1.gz", 20),
        ("a-1.gz a.gz a-15.gz", 20),
        ("a.har a.parquet", 20),
        ("a-even.parquet a.har a-odd.gz", 20),
        ("a.har ab-odd.parquet b.gz", 23),
        ("a.har ab.gz", 23),
        ("b.gz ab.gz", 23),
        ("ab.gz cb.gz", 33),
        ("ab-21.gz b.har", 23),
        ("dump.csv dump.gz", 40),
        ("dump.csv dump-o.gz", 40),
        ("dump.gz dump-o.gz", 40),
    ] {
        for inputs in both_orders(inputs) {
            let top = [&["top", "server"], &inputs[..]].concat();
            assert_eq!(responses(&folder, &top), expected, "{inputs:?}");
            assert_eq!(folder.records(&inputs).len() as u64, expected, "{inputs:?}");
            for (command, output) in [("convert", "out.gz"), ("export", "out.parquet")] {
                folder.ok(&[&[command, "--force"], &inputs[..], &[output]].concat());
                assert_eq!(folder.info(output)["records"], expected, "{inputs:?}");
            }
        }
    }
}

#[test]
fn the_records_that_are_kept_of_a_joined_file_are_the_right_ones() {
    let folder = folder();
    let expected = folder.records(&["b.har", "a.har", "c.har"]);
    assert_eq!(folder.records(&["b.har", "ab.gz", "cb.gz"]), expected);
    assert_eq!(
        folder.records(&["b.har", "ab.gz", "cb.gz", "--first", "25"]),
        expected[..25]
    );
}

#[test]
fn any_other_overlap_is_refused_with_both_names() {
    let folder = folder();
    for inputs in [
        "a-1.gz a-15.gz",
        "a-even.parquet a-odd.parquet",
        "a-odd.gz a-15.gz",
        "a.har a-start.har",
        "a.gz a-start.har",
        "a.har a-two.har",
        "a.gz a-two.har",
        "a.har a-later.har",
        "a.gz a-later.gz",
        "a.parquet a-later.har",
        "dump-o.gz dump-later.csv",
        "a-start.har a-15.gz",
        "a-start.har a-even.parquet",
        "a.har ab-odd.parquet",
    ] {
        for inputs in both_orders(inputs) {
            let words = [&inputs[..], &["counted twice"]].concat();
            for command in [&["top", "server"][..], &["cat"]] {
                folder.fails(&[command, &inputs].concat(), 1, &words);
            }
            folder.fails(
                &[&["convert"], &inputs[..], &["out.gz"]].concat(),
                1,
                &words,
            );
        }
    }
}

/// A BigQuery export of these rows, sorted by URL. Every page loads the same four scripts.
fn rows_by_url(rows: impl Iterator<Item = usize>) -> String {
    let row = |number: usize| {
        let row = json!({
            "date": "2026-06-01",
            "page": format!("https://{}.example/", number % 50),
            "url": format!("https://cdn.example/{}.js", number / 50),
            "response_headers": [{"name": "server", "value": "cdn"}],
        });
        format!("{row}\n")
    };
    rows.map(row).collect()
}

#[test]
fn a_copy_that_another_tool_has_filtered_or_reordered_is_refused() {
    let folder = Folder::new();
    folder.write("all.json", rows_by_url(0..200));
    folder.write("grep.json", rows_by_url((3..200).step_by(20)));
    folder.write("reversed.json", rows_by_url((0..200).rev()));
    folder.write("middle.json", rows_by_url((60..70).chain(200..400)));
    folder.write("others.json", rows_by_url(200..400));
    folder.write("a.har", har("a", 0..20));
    folder.write("jq.har", har("a", [13, 2, 7]));
    for name in ["all.json", "grep.json", "a.har", "jq.har"] {
        folder.ok(&["convert", name, &format!("{name}.gz")]);
    }
    assert_eq!(folder.records(&["all.json", "others.json"]).len(), 400);
    for inputs in [
        "all.json grep.json",
        "all.json reversed.json",
        "all.json middle.json",
        "all.json.gz grep.json",
        "all.json.gz grep.json.gz",
        "a.har jq.har",
        "a.har.gz jq.har",
        "a.har.gz jq.har.gz",
    ] {
        for inputs in both_orders(inputs) {
            let words = [&inputs[..], &["counted twice"]].concat();
            folder.fails(&[&["top", "server"], &inputs[..]].concat(), 1, &words);
        }
    }
}

#[test]
fn a_preview_of_a_joined_file_does_not_claim_the_sources_that_it_left_out() {
    let folder = folder();
    folder.ok(&["convert", "ab.gz", "ab-5.gz", "--first", "5"]);
    assert_eq!(folder.records(&["ab-5.gz", "b.har"]).len(), 8);
}

#[test]
fn two_loads_of_a_page_within_one_second_are_both_counted() {
    let folder = Folder::new();
    let first = har("a", 0..20);
    folder.write("second.har", first.replace(":00Z", ":00.250Z"));
    folder.write("first.har", first);
    assert_eq!(folder.records(&["first.har", "second.har"]).len(), 40);
}

#[test]
fn pages_without_a_clock_may_share_their_assets() {
    let folder = Folder::new();
    for started in ["", "1970-01-01T00:00:00.000Z"] {
        for first in 100..110 {
            let page = har("a", [first].into_iter().chain(0..7));
            folder.write(
                &format!("{first}.har"),
                page.replace("2026-06-01T00:00:00Z", started),
            );
        }
        assert_eq!(
            folder.report(&["top", "server", "."])["totals"]["responses"],
            80
        );
    }
}

#[test]
fn merge_follows_the_same_rule() {
    let folder = folder();
    for (inputs, expected) in [
        ("a.har a-secrets.gz", Some(20)),
        ("a-1.gz ab.gz b.har a-odd.parquet", Some(23)),
        ("ab.gz cb.gz", None),
        ("a-1.gz a-15.gz", None),
        ("a.har a-later.har", None),
    ] {
        for inputs in both_orders(inputs) {
            let partials = Vec::from_iter(inputs.iter().map(|input| format!("{input}.partial")));
            let partials = Vec::from_iter(partials.iter().map(String::as_str));
            for (input, partial) in inputs.iter().zip(&partials) {
                folder.ok(&["top", "server", input, "--force", "--partial", partial]);
            }
            let merge = [&["merge"], &partials[..]].concat();
            match expected {
                Some(expected) => assert_eq!(responses(&folder, &merge), expected, "{inputs:?}"),
                None => folder.fails(&merge, 1, &partials),
            }
        }
    }
}

#[test]
fn each_side_of_a_diff_is_judged_on_its_own() {
    let folder = folder();
    std::fs::create_dir(folder.path("side")).unwrap();
    for name in ["a.har", "a-secrets.gz"] {
        folder.write(&format!("side/{name}"), folder.read(name));
    }
    let report = folder.report(&["diff", "cookies", "a.gz", "side"]);
    assert_eq!(counts(&report["totals"])[0], 20);
}

/// Release 0.1.0 made these files of the 12 responses of `source.har`: `whole.gz` by default,
/// `secrets.gz` with `--keep-secrets`, `first-3.gz` with `--first 3`, and `odd.parquet` with
/// `export --where etag=1`.
#[test]
fn files_of_release_0_1_0_are_known_again() {
    let folder = Folder::new();
    let old = |name: &str| format!("{ROOT}/tests/formats/duplicates-0.1.0/{name}");
    folder.ok(&["convert", &old("source.har"), "new.gz"]);
    for (one, other) in [
        (old("whole.gz"), old("source.har")),
        (old("whole.gz"), old("secrets.gz")),
        (old("whole.gz"), old("first-3.gz")),
        (old("whole.gz"), old("odd.parquet")),
        (old("secrets.gz"), "new.gz".into()),
        (old("first-3.gz"), old("source.har")),
    ] {
        for [one, other] in [[&one, &other], [&other, &one]] {
            assert_eq!(responses(&folder, &["top", "server", one, other]), 12);
        }
    }
    // The second entry of `quirks.har` has no headers, and the others have `X-Firefox-Spdy`.
    folder.ok(&["convert", &old("quirks.har"), "quirks-new.gz"]);
    folder.ok(&["convert", &old("quirks.gz"), "quirks-upgraded.gz"]);
    for one in [&old("quirks.gz"), "quirks-upgraded.gz"] {
        for other in [&old("quirks.har"), "quirks-new.gz"] {
            for [one, other] in [[one, other], [other, one]] {
                assert_eq!(responses(&folder, &["top", "server", one, other]), 2);
            }
        }
    }
    folder.write("renamed.har", std::fs::read(old("source.har")).unwrap());
    for (one, other) in [
        (old("odd.parquet"), old("source.har")),
        (old("odd.parquet"), "renamed.har".into()),
        (old("quirks.parquet"), old("quirks.har")),
    ] {
        for [one, other] in [[&one, &other], [&other, &one]] {
            folder.fails(&["top", "server", one, other], 1, &[one, other, "twice"]);
        }
    }
}
