//! `check` and `findings`.

use std::collections::BTreeMap;
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::live_support::{Running, Server, run, wait_until};
use crate::support::{Folder, ROOT, SAMPLE, items, shared, stderr};

const CLEAN: &str = "Date: Sat, 01 Feb 2020 00:00:00 GMT\nContent-Type: image/png\n\
    Cache-Control: max-age=60";

/// A HAR of responses that have the clean headers and some more, each on a line.
fn har(responses: &[(&str, &str)]) -> String {
    let entry = |&(url, more): &(&str, &str)| {
        let lines = CLEAN.lines().chain(more.lines());
        let pairs = lines.map(|line| line.split_once(": ").unwrap());
        let headers = Vec::from_iter(pairs.map(|it| json!({"name": it.0, "value": it.1})));
        json!({
            "startedDateTime": "2020-02-01T00:00:00Z",
            "request": {"method": "GET", "url": url, "headers": []},
            "response": {"status": 200, "httpVersion": "HTTP/1.1", "headers": headers},
        })
    };
    json!({"log": {"entries": Vec::from_iter(responses.iter().map(entry))}}).to_string()
}

fn with_har(responses: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("site.har", har(responses));
    folder
}

/// The exit status and the JSON.
#[track_caller]
fn check(folder: &Folder, args: &str) -> (i32, Value) {
    let (status, printed, message) = run(folder, &format!("headcount check {args} --format json"));
    (status, serde_json::from_str(&printed).expect(&message))
}

/// The exit status, and each finding as `ID RESPONSES`.
#[track_caller]
fn outcome(folder: &Folder, args: &str) -> (i32, String) {
    let (status, json) = check(folder, args);
    let line = |it: &Value| format!("{} {}", it["id"].as_str().unwrap(), it["responses"]);
    let lines = Vec::from_iter(items(&json["findings"]).iter().map(line));
    (status, lines.join(", "))
}

#[test]
fn a_clean_input_gets_one_line() {
    let folder = with_har(&[("https://a.example/", "")]);
    let printed = folder.ok(&["check", "site.har", "--fail-on", "warning"]);
    assert_eq!(printed, "No mistakes or warnings in 1 response.\n");
}

#[test]
fn each_fault_is_listed_once_and_the_worst_first() {
    let folder = with_har(&[
        ("https://a.example/1", "Vary: Cookie"),
        ("https://a.example/2", "Vary: Cookie\nETag: abc"),
        ("https://a.example/3", "Vary: Cookie\nETag: d\nExires: 0"),
        ("https://b.example/", "Date: Sat, 01 Feb 2020 00:00:00 GMT"),
    ]);
    let all = "etag/unquoted 2, date/repeated 1, vary/cookie 3, field/misspelt-name 1";
    assert_eq!(outcome(&folder, "site.har"), (3, all.into()));
    let findings = &check(&folder, "site.har").1["findings"];
    assert_eq!(findings[0]["fields"], json!(["etag"]));
    let example = json!({"url": "https://a.example/2", "value": "abc"});
    assert_eq!(findings[0]["examples"][0], example);
    assert_eq!(findings[3]["fields"], json!(["exires"]));
    let (_, text, _) = run(&folder, "headcount check site.har");
    let start = "mistake[etag/unquoted]: ETag without quotes\n  --> https://a.example/2\n   \
        | etag: abc\n   |       ^^^\n";
    assert!(text.starts_with(start), "{text}");
    assert!(text.ends_with("\n2 mistakes and 2 warnings in 4 responses.\n"));

    let args = "site.har --where :host=a.example --ignore ETag/Unquoted,field/misspelt-name";
    assert_eq!(outcome(&folder, args), (0, "vary/cookie 3".into()));
    assert_eq!(outcome(&folder, &format!("{args} --fail-on warning")).0, 3);
}

#[test]
fn a_report_only_policy_is_not_blamed_on_its_twin() {
    let name = "content-security-policy-report-only";
    let policy = format!("{name}: script-src self; report-uri /r");
    let (_, json) = check(&with_har(&[("https://a.example/", &policy)]), "site.har");
    let finding = &json["findings"][0];
    assert_eq!(finding["id"], "content-security-policy/unquoted-keyword");
    assert_eq!(finding["fields"], json!([name]));
    assert_eq!(
        finding["examples"][0]["value"],
        "script-src self; report-uri /r"
    );
}

#[test]
fn a_baseline_excuses_only_what_the_same_origin_had() {
    let folder = with_har(&[
        ("https://a.example/new-page", "ETag: a\nAge: -1"),
        ("https://b.example/", "ETag: b"),
    ]);
    let old = [
        ("https://0.example/", "Age: -1"),
        ("https://a.example/", "ETag: z"),
    ];
    folder.write("old.har", har(&old));
    let (status, json) = check(&folder, "site.har --baseline old.har");
    let urls = items(&json["findings"]).iter().map(|it| {
        assert_eq!(it["responses"], 1);
        it["examples"][0]["url"].as_str().unwrap()
    });
    let expected = vec!["https://a.example/new-page", "https://b.example/"];
    assert_eq!((status, Vec::from_iter(urls)), (3, expected));
    assert_eq!(
        folder.ok(&["check", "site.har", "--baseline", "site.har"]),
        "No new mistakes or warnings in 2 responses; 2 findings already in the baseline.\n"
    );
}

#[test]
fn a_required_header_is_a_mistake_only_where_it_could_be_seen() {
    let folder = with_har(&[
        ("https://a.example/", "X-Cached: 1"),
        ("https://b.example/", ""),
    ]);
    let args = "site.har --require Cache-Control --require x-cached --require x-build-id";
    let expected = "x-build-id/required 2, x-cached/required 1";
    assert_eq!(outcome(&folder, args), (3, expected.into()));
    folder.ok(&["convert", SAMPLE, "named.gz"]);
    let args = ["check", "named.gz", "--require", "content-security-policy"];
    folder.fails(&args, 1, &["named.gz", "did not capture"]);
}

#[test]
fn a_slip_never_passes_for_a_result() {
    let folder = with_har(&[("https://a.example/", "")]);
    for (option, value, words) in [
        ("--ignore", "etag/unqoted", "did you mean `etag/unquoted`"),
        ("--require", "x-frame-option", "mean `x-frame-options`"),
        ("--require", "HSTS", "mean `strict-transport-security`"),
        ("--require", "server: nginx", "not a header's name"),
        ("--where", ":status=201", "no response to check"),
    ] {
        folder.fails(&["check", "site.har", option, value], 2, &[words]);
    }
    let args = ["check", "site.har", "--output", "site.har", "--force"];
    folder.fails(&args, 1, &["site.har"]);
    folder.fails(&["check", "a.example"], 1, &["a.example", "https://"]);
}

#[test]
fn urls_are_fetched_and_mix_with_files() {
    let server = Server::new(|request| {
        let rest = match &request.target[..] {
            "/old" => "301 Moved\r\nLocation: /new",
            _ => "200 OK\r\nETag: abc",
        };
        let headers = CLEAN.replace('\n', "\r\n");
        format!("HTTP/1.1 {rest}\r\n{headers}\r\nContent-Length: 0\r\n\r\n").into()
    });
    let folder = with_har(&[("https://a.example/", "ETag: d")]);
    let (status, json) = check(&folder, &format!("{} site.har", server.url("/old")));
    assert_eq!((status, &json["responses"]), (3, &json!(3)));
    assert_eq!(json["findings"][0]["responses"], 2);
    assert_eq!(
        json["findings"][0]["examples"][0]["url"],
        server.url("/new")
    );
    assert_eq!(folder.names(), ["site.har"]);

    // It accepts connections, and never answers.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", silent.local_addr().unwrap());
    let good = server.url("/new");
    let script = format!(
        "headcount check {good} {url}?secret --timeout 2s --retries 0 -H 'Cookie: a=b' --allow-credentials"
    );
    let (status, printed, message) = run(&folder, &script);
    assert_eq!((status, &printed[..]), (1, ""));
    assert!(
        message.contains(&format!("no response from {url}:")),
        "{message}"
    );
}

#[test]
fn a_signal_after_the_fetch_ends_the_check() {
    let (folder, server) = (Folder::new(), Server::echo());
    let mut check = Running::start(&folder, &format!("headcount check {} -", server.url("/")));
    wait_until(|| server.count() == 1);
    // Standard input stays open, so the check then waits for it.
    std::thread::sleep(std::time::Duration::from_millis(300));
    check.signal("TERM");
    assert_eq!(check.wait(), Some(130));
}

#[test]
fn strangers_text_stays_text_and_cookies_stay_hidden() {
    let folder = with_har(&[(
        "https://a.example/`<img src=x>",
        "ETag: =1<script>\x1b[2J```\nSet-Cookie: ok=1; Secure\n\
         Set-Cookie: id=s3cr3tvalue; SameSite=None",
    )]);
    for format in ["text", "json", "csv", "markdown", "html"] {
        let (status, out, _) = run(
            &folder,
            &format!("headcount check site.har --format {format}"),
        );
        assert_eq!(status, 3);
        assert!(out.contains("SameSite=None") && out.contains("script"));
        assert!(!out.contains('\x1b') && !out.contains("s3cr3t"), "{out}");
        let mut marked_up = out
            .lines()
            .filter(|it| it.contains("<script") || it.contains("<img"));
        match format {
            "html" => assert_eq!(marked_up.next(), None),
            "markdown" => {
                assert!(marked_up.all(|it| it.starts_with("    ") || it.starts_with("- `` ")))
            }
            "csv" => assert!(!out.contains(",=1")),
            _ => {}
        }
    }
}

/// Whatever any report calls a mistake or a warning, `check` lists, with `lint`'s own count.
fn assert_agrees_with_reports(input: &str) {
    let folder = Folder::new();
    folder.ok(&["convert", "-o", input, "all.gz"]);
    let (_, json) = check(&folder, "all.gz");
    assert_eq!(json, check(&folder, "all.gz --threads 1").1);
    let count = |it: &Value| (it["id"].to_string(), it["responses"].as_u64().unwrap());
    let listed = BTreeMap::from_iter(items(&json["findings"]).iter().map(count));
    let report = folder.report(&["report", "all", "all.gz"]);
    // By id and then by whether the table is lint's: the responses in each row.
    let mut reported = BTreeMap::<_, [Vec<u64>; 2]>::new();
    // This table also counts the pieces of cookies that some tools record as names.
    let tables = items(&report["tables"]).iter();
    for table in tables.filter(|it| it["id"] != "unregistered/invalid") {
        let is_lint = table["id"].as_str().unwrap().starts_with("lint/");
        for row in items(&table["rows"]) {
            if matches!(
                row["finding"]["severity"].as_str(),
                Some("mistake" | "warning")
            ) {
                let rows = reported
                    .entry(row["finding"]["id"].to_string())
                    .or_default();
                rows[usize::from(is_lint)].push(row["responses"].as_u64().unwrap());
            }
        }
    }
    assert!(reported.len() > 10);
    assert!(listed.keys().eq(reported.keys()), "{listed:?} {reported:?}");
    for (id, [others, lints]) in reported {
        let rows = if lints.is_empty() { others } else { lints };
        let possible = *rows.iter().max().unwrap()..=rows.iter().sum();
        assert!(possible.contains(&listed[&id]), "{id}: {rows:?}");
    }
    for finding in items(&json["findings"]) {
        assert!(!finding["examples"][0]["value"].is_null(), "{finding}");
    }
}

#[test]
fn it_agrees_with_the_reports_on_the_sample() {
    assert_agrees_with_reports(SAMPLE);
}

#[test]
#[ignore = "reads ../shared"]
fn it_agrees_with_the_reports_on_real_captures() {
    assert_agrees_with_reports(&shared("har"));
}

#[test]
fn the_manual_lists_todays_findings() {
    let folder = Folder::new();
    let page = std::fs::read_to_string(format!("{ROOT}/docs/findings.md")).unwrap();
    assert!(
        page == folder.ok(&["findings", "--format", "markdown"]),
        "run `cargo run -- findings --format markdown > docs/findings.md`"
    );
    let output = folder.command(&["findings"]).output().unwrap();
    let list = String::from_utf8_lossy(&output.stdout);
    let ids = Vec::from_iter(list.lines().flat_map(|it| it.split_whitespace().nth(1)));
    for finding in headcount_fields::findings() {
        assert!(
            ids.contains(&finding.id),
            "{}{}",
            finding.id,
            stderr(&output)
        );
    }
}
