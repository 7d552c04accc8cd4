//! What is said when a question is mistyped or cannot be answered, and how answers are drawn.

use crate::crawl::{self, found};
use crate::support::{Folder, SAMPLE, items, table};

#[test]
fn mistyped_names_get_a_suggestion() {
    for (args, suggestion) in [
        (&["report", "cache-contrl", SAMPLE][..], "`cache-control`"),
        (&["top", ":stauts", SAMPLE], "`:status`"),
        (&["top", "server", SAMPLE, "--by", ":typ"], "`:type`"),
        (&["cat", SAMPLE, "--where", ":sight=a"], "choose from"),
        (
            &["explain", "cache-control", "mispelt", "x", SAMPLE],
            "`misspelt`",
        ),
    ] {
        Folder::new().fails(args, 2, &[suggestion]);
    }
}

#[test]
fn a_header_that_nobody_sent_is_said_so_with_near_names() {
    let folder = Folder::new();
    folder.ok(&["convert", "-o", SAMPLE, "all.gz"]);
    for file in [SAMPLE, "all.gz"] {
        let notes = folder.report(&["top", "x-frame-option", file])["notes"].to_string();
        assert!(
            notes.contains("No response has") && notes.contains("x-frame-options"),
            "{notes}"
        );
    }
    let filtered = folder.report(&["top", "server", "all.gz", "--where", ":status=999"]);
    assert!(items(&filtered["notes"]).is_empty());
}

#[test]
fn a_field_that_was_not_captured_is_an_error_that_names_the_file() {
    let folder = Folder::new();
    folder.ok(&["convert", SAMPLE, "core.gz"]);
    folder.ok(&["convert", "-o", SAMPLE, "all.gz"]);
    let hsts = "strict-transport-security";
    for (args, words) in [
        (&["top", hsts, "all.gz", "core.gz"][..], ["core.gz", "-o"]),
        (&["cat", "core.gz", "--where", hsts], ["core.gz", hsts]),
        (
            &["top", "server", "all.gz", "--by", ":rank"],
            ["all.gz", ":rank"],
        ),
        (&["top", "set-cookie", SAMPLE], ["requests.csv.gz", "HAR"]),
    ] {
        folder.fails(args, 1, &words);
    }
    let [direct, converted] = [SAMPLE, "all.gz"].map(|file| folder.report(&["top", hsts, file]));
    assert!(!found(table(&direct, hsts)).is_empty());
    assert_eq!(direct["tables"], converted["tables"]);
}

/// A file of one response for each value of Cache-Control, which is also its Server.
fn folder_with(values: &[&str]) -> Folder {
    let (folder, mut visits) = (Folder::new(), crawl::visits(1, values.len()));
    for (visit, value) in visits.iter_mut().zip(values) {
        visit.cache_control = Some((*value).into());
        visit.server = visit.cache_control.clone();
    }
    crawl::write(&folder.path("crawl.gz"), &visits);
    folder
}

#[test]
fn members_are_counted_once_for_each_response() {
    let folder = folder_with(&["Public, max-age=1, public", "max-age=\"2,3\"\nbr;q=1", ""]);
    let report = folder.report(&["top", "cache-control", "--members", "crawl.gz"]);
    let rows = found(table(&report, "cache-control"));
    let rows = Vec::from_iter(
        rows.iter()
            .map(|(key, [responses, ..])| (&key[..], *responses)),
    );
    assert_eq!(rows, [("max-age", 2), ("", 1), ("br", 1), ("public", 1)]);
}

#[test]
fn strangers_text_stays_text_in_every_format() {
    let folder = folder_with(&[
        "<img src=x onerror=alert(1)>",
        "=cmd|' /C calc'!A0",
        "\x1b[2J\u{9b}x",
    ]);
    for format in ["text", "json", "csv", "markdown", "html"] {
        for command in [
            &["top", "server"][..],
            &["report", "cache-control", "--by", "server"],
        ] {
            let output = folder.ok(&[command, &["crawl.gz", "--format", format]].concat());
            assert!(output.contains("onerror"), "{format}");
            assert!(!output.contains(['\x1b', '\u{9b}']), "{format}");
            match format {
                "html" => assert!(!output.contains("<img")),
                "csv" => assert!(!output.contains(",=cmd") && !output.contains(",\"=cmd")),
                _ => {}
            }
        }
    }
    assert!(!folder.ok(&["cat", "crawl.gz"]).contains(['\x1b', '\u{9b}']));
}

#[test]
fn the_outputs_extension_picks_the_format() {
    let folder = Folder::new();
    for (name, format) in [
        ("a.HTML", "html"),
        ("a.md", "markdown"),
        ("a.csv", "csv"),
        ("a.json", "json"),
        ("a.txt", "text"),
    ] {
        assert_eq!(folder.ok(&["top", "server", SAMPLE, "--output", name]), "");
        let printed = folder.ok(&["top", "server", SAMPLE, "--format", format]);
        assert!(folder.read(name) == printed.as_bytes(), "{name}");
    }
}

#[test]
fn built_in_reports_show_no_urls() {
    let report = Folder::new().ok(&["report", "all", SAMPLE, "--format", "json", "--limit", "0"]);
    assert!(report.contains(".example:443") && !report.contains(".example/"));
}

#[test]
fn every_command_has_an_example_and_completions() {
    let folder = Folder::new();
    let (help, completions) = (folder.ok(&["--help"]), folder.ok(&["completions", "bash"]));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = Vec::from_iter(listed.map_while(|line| line.split_whitespace().next()));
    assert!(commands.len() > 10);
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = folder.ok(&[command, "--help"]);
        assert!(
            help.contains("Example") && help.contains(&format!("headcount {command} ")),
            "{command}"
        );
        assert!(completions.contains(command));
    }
    assert!(folder.ok(&["report"]).starts_with("cache-control "));
}
