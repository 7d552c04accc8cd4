//! What is said when a question is mistyped or cannot be answered, and how answers are drawn.

use crate::crawl::{self, found};
use crate::support::{Folder, LATER_SAMPLE, SAMPLE, counts, items, row, table};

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
    assert!(!filtered["notes"].to_string().contains("No response has"));
}

#[test]
fn cat_suggests_a_name_for_a_mistyped_filter() {
    let folder = Folder::new();
    folder.ok(&["convert", "-o", SAMPLE, "all.gz"]);
    for file in [SAMPLE, "all.gz"] {
        let mut cat = folder.command(&["cat", file, "--where", "servr=nginx"]);
        let output = cat.output().unwrap();
        let said = crate::support::stderr(&output);
        assert!(output.stdout.is_empty());
        assert!(said.contains("named servr. Did you mean server?"), "{said}");
    }
}

fn notes(folder: &Folder, args: &[&str]) -> String {
    folder.report(args)["notes"].to_string()
}

#[test]
fn every_report_doubts_a_mistaken_filter() {
    let folder = folder_with(&["public", "no-cache"]);
    for command in [
        &["report", "cache-control", "crawl.gz"][..],
        &["top", "server", "crawl.gz"],
        &["diff", "top:server", "crawl.gz", "crawl.gz"],
        &["explain", "top", "server", "public", "crawl.gz"],
    ] {
        let notes = |filter| notes(&folder, &[command, &["--where", filter]].concat());
        for (filter, expected) in [
            ("status=200", "named status. Did you mean :status?"),
            ("!servr", "named servr. Did you mean server?"),
            ("server=x", "No response passes the filter."),
            (":status", "keeps every response"),
            ("count(etag)", "keeps every response"),
            ("!:page", "keeps no response"),
        ] {
            assert!(notes(filter).contains(expected), "{command:?} {filter}");
        }
        for (filter, advice) in [
            ("server=x", "`top FIELD`"),
            ("server=public AND etag", "in lower case"),
            ("server='public'", "quotes around a value"),
            (":status", "To test a value"),
        ] {
            let args = [command, &["--where", filter, "--format=html"]].concat();
            let output = folder.command(&args).output().unwrap();
            let page = String::from_utf8_lossy(&output.stdout);
            assert!(
                !page.contains(advice) && !page.contains("--where"),
                "{args:?}"
            );
            assert!(crate::support::stderr(&output).contains(advice), "{args:?}");
        }
        for sound in ["server", ":status>=200", "!:error"] {
            assert!(!notes(sound).contains("response"), "{command:?} {sound}");
        }
    }
    let grouped = notes(&folder, &["top", "server", SAMPLE, "--by", "content-typ"]);
    assert!(grouped.contains("Did you mean content-type"), "{grouped}");
}

const WARC: &str = "HTTP/1.1 200 OK\r\nStatus: 200\r\nSet-Cookie: a=1\r\nSet-Cookie: b=22\r\n\r\n";

/// Also holds `one.warc`, whose only response is [`WARC`], from the origin of the crawl's first.
fn folder_with_warc() -> Folder {
    let folder = folder_with(&["public", "no-cache"]);
    let (url, length) = (&crawl::visits(1, 1)[0].url, WARC.len());
    let head = format!("WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n");
    let kind = "Content-Type: application/http; msgtype=response\r\n";
    folder.write(
        "one.warc",
        format!("{head}{kind}Content-Length: {length}\r\n\r\n{WARC}\r\n\r\n"),
    );
    folder
}

#[test]
fn merged_partials_keep_the_doubts_that_hold_for_all() {
    let folder = folder_with_warc();
    let top = [
        "top", "server", "--where", "!servr", "--where", ":status", "--by", "status",
    ];
    for (file, partial) in [("crawl.gz", "a"), ("one.warc", "b")] {
        folder.ok(&[&top[..], &[file, "--partial", partial]].concat());
    }
    let merged = notes(&folder, &["merge", "a", "b"]);
    assert!(merged.contains("named servr") && !merged.contains("named status"));
    assert!(merged.contains("some servers send. Did you mean :status?"));
    assert_eq!(
        merged,
        notes(&folder, &[&top[..], &["crawl.gz", "one.warc"]].concat())
    );
}

#[test]
fn a_finding_is_shown_only_for_a_row_that_exists() {
    let notes = |key| {
        notes(
            &Folder::new(),
            &["explain", "cache-control", "misspelt", key, SAMPLE],
        )
    };
    assert!(notes("s-max-age").contains("RFC"));
    assert!(!notes("nonsense").contains("RFC") && notes("nonsense").contains("in the row"));
}

#[test]
fn every_table_of_a_source_without_pages_can_be_explained() {
    let folder = Folder::new();
    folder.write(
        "curl.txt",
        "HTTP/1.1 200 OK\r\nSet-Cookie: a=b; SameSite=None\r\nCache-Control: maxage=1\r\n\r\n",
    );
    let (all, mut explained) = (folder.report(&["report", "all", "curl.txt"]), 0);
    for table in items(&all["tables"]) {
        let Some(row) = items(&table["rows"])
            .iter()
            .find(|row| row["responses"] == 1)
        else {
            continue;
        };
        let [id, key] = [&table["id"], &row["key"]].map(|it| it.as_str().unwrap());
        let report = folder.report(&["explain", "all", id, key, "curl.txt"]);
        assert_eq!(report["totals"]["responses"], 1, "{id} {key}");
        explained += 1;
    }
    assert!(explained > 10, "{explained}");
}

#[test]
fn members_can_be_explained_and_compared() {
    let folder = folder_with(&["Public, max-age=1", "max-age=2", "public"]);
    let explained = folder.report(&[
        "explain",
        "top",
        "cache-control",
        "max-age",
        "crawl.gz",
        "--members",
    ]);
    assert_eq!(counts(&explained["totals"])[0], 2);
    let compared = folder.report(&[
        "diff",
        "top:cache-control",
        "crawl.gz",
        "crawl.gz",
        "--members",
    ]);
    assert_eq!(
        row(table(&compared, "cache-control"), "public")["responses"],
        2
    );
    folder.fails(
        &["diff", "all", "crawl.gz", "crawl.gz", "--members"],
        2,
        &["`top`"],
    );
}

#[test]
fn each_cookie_is_a_row() {
    let folder = folder_with_warc();
    for (args, id) in [
        (&["top", "set-cookie", "one.warc"][..], "set-cookie"),
        (
            &["explain", "top", "set-cookie", "a=*", "one.warc"],
            "values",
        ),
    ] {
        let rows = found(table(&folder.report(args), id));
        assert_eq!(
            Vec::from_iter(rows.iter().map(|row| &row.0)),
            ["a=*", "b=**"]
        );
    }
}

#[test]
fn a_limit_leaves_histograms_whole() {
    let (folder, command) = (Folder::new(), ["report", "freshness", SAMPLE]);
    let limited = folder.ok(&[&command[..], &["--limit", "1", "--format", "json"]].concat());
    let limited: serde_json::Value = serde_json::from_str(&limited).unwrap();
    let tables = items(&limited["tables"]).iter();
    let (histograms, others): (Vec<_>, Vec<_>) = tables.partition(|table| table["bins"].is_array());
    let rows = |table: &serde_json::Value| items(&table["rows"]).len();
    assert!(histograms.iter().any(|table| rows(table) > 1));
    assert!(histograms.iter().all(|table| table["keys"] == rows(table)));
    assert!(others.iter().all(|table| rows(table) <= 1));
}

#[test]
fn a_comparison_says_where_its_sides_are_unlike() {
    let folder = folder_with_warc();
    let diff = |old, new| ["diff", "top::status", old, new, "--same-origins"];
    let unlike = notes(&folder, &diff("crawl.gz", "one.warc"));
    assert!(
        unlike.contains("later input is from WARC") && unlike.contains("the one origin that is")
    );
    assert!(!notes(&folder, &diff(SAMPLE, LATER_SAMPLE)).contains("pages"));
    folder.fails(&diff(SAMPLE, "one.warc"), 1, &["no origin in common"]);

    folder.write(
        "rows.json",
        r#"{"url": "https://a.example/", "response_headers": [{"name": "a"}]}"#,
    );
    let pageless = notes(&folder, &["diff", "top:server", "rows.json", "crawl.gz"]);
    assert!(
        pageless.contains("earlier input has no pages"),
        "{pageless}"
    );
}

#[test]
fn arguments_that_are_swapped_or_missing_get_a_hint() {
    let folder = folder_with(&["public"]);
    for (args, hint) in [
        (&["top", "crawl.gz", "server"][..], "the field comes first"),
        (
            &["report", "crawl.gz", "cookies"],
            "the analysis comes first",
        ),
        (&["report", "crawl.gz"], "the analysis comes first"),
        (&["report", "cookies"], "FILE is missing"),
        (&["report", "server", "crawl.gz"], "`top server`"),
        (&["diff", "server", "crawl.gz", "crawl.gz"], "top:server"),
        (&["convert", "crawl.gz"], "OUTPUT is missing"),
        (&["export", "crawl.gz"], "OUTPUT is missing"),
    ] {
        folder.fails(args, 2, &[hint]);
    }
    folder.ok(&["convert", "crawl.gz", "--quiet", "server"]);
    folder.ok(&["top", "server", "server"]);
}

#[test]
fn an_earlier_output_in_an_input_folder_is_passed_over_but_no_source_is_replaced() {
    for command in ["convert", "export"] {
        let folder = folder_with_warc();
        folder.ok(&[command, ".", "out"]);
        folder.fails(&[command, ".", "out"], 1, &["--force"]);
        folder.ok(&[command, ".", "out", "--force"]);
        assert_eq!(folder.records(&["out"]).len(), 3);
        folder.fails(
            &[command, ".", "one.warc", "--force"],
            1,
            &["never replaced"],
        );
    }
}

#[test]
fn a_field_that_was_not_captured_is_an_error_that_names_the_file() {
    let folder = Folder::new();
    folder.ok(&["convert", crate::support::LATER_SAMPLE, "core.gz"]);
    folder.ok(&["convert", "-o", SAMPLE, "all.gz"]);
    let hsts = "strict-transport-security";
    for (args, words) in [
        (&["top", hsts, "all.gz", "core.gz"][..], ["core.gz", "-o"]),
        (&["cat", "core.gz", "--where", hsts], ["core.gz", hsts]),
        (
            &["top", "server", "all.gz", "--by", ":rank"],
            ["all.gz", ":rank"],
        ),
        (
            &["report", "security", "core.gz"],
            ["beyond the dump's 21", "-o"],
        ),
        (
            &["top", "status", "core.gz"],
            ["did you mean :status?", "-o"],
        ),
        (&["top", ":party", "core.gz"], ["HAR, WARC", "`page`"]),
        (&["top", "set-cookie", SAMPLE], ["requests.csv.gz", "HAR"]),
    ] {
        folder.fails(args, 1, &words);
    }
    let left_out = notes(&folder, &["report", "freshness", "all.gz"]);
    assert!(left_out.contains("Left out of freshness: the table set-cookie, since"));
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
    assert_eq!(rows, [("max-age", 2), ("", 1), ("br;q", 1), ("public", 1)]);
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
