//! The HTML report in headless Chromium, driven from a page that holds it in a frame.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use headcount_report::{Format, Report, Row, TextRef};
use serde_json::{Value, json};

use crate::fixtures::{self, AWKWARD, render, row, table};

const DESKTOP: &str = r#"width="1200""#;
const WITHOUT_SCRIPTS: &str = r#"width="1200" sandbox="allow-same-origin""#;
const PHONE: &str = r#"width="360""#;

/// Returns what `script`, the body of a function, returns. It has the helpers of harness.html.
fn observe(report: &Report, frame: &str, script: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let harness = include_str!("harness.html")
        .replace("FRAME", frame)
        .replace("SCRIPT", script);
    fs::write(folder.path().join("harness.html"), harness).unwrap();
    fs::write(
        folder.path().join("report.html"),
        render(report, Format::Html),
    )
    .unwrap();
    let is_root = folder.path().metadata().unwrap().uid() == 0;
    let output = Command::new("chromium")
        .args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
        ])
        .args([
            "--disable-background-networking",
            "--disable-component-update",
        ])
        .args(["--allow-file-access-from-files", "--dump-dom"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!(
            "--user-data-dir={}",
            folder.path().join("profile").display()
        ))
        .arg(folder.path().join("harness.html"))
        .output()
        .expect("chromium should be on PATH");
    let page = String::from_utf8_lossy(&output.stdout);
    let result = page
        .split_once("<output>")
        .and_then(|(_, rest)| rest.split_once("</output>"));
    let (result, _) =
        result.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(result).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn headings_sort_down_then_up_then_back() {
    let script = "
        const first = () => texts('#table-defined tbody th').slice(0, 2).join(' ');
        const sort = (heading) => (click(`#table-defined thead ${heading} button`), first());
        return [sort('.no'), sort('.no'), sort('.no'), sort('.nr'), sort('.nr'), sort('th')];";
    let expected = [
        "no-cache max-age",
        "stale-if-error stale-while-revalidate",
        "max-age public",
        "max-age public",
        "stale-if-error stale-while-revalidate",
        "max-age no-cache",
    ];
    assert_eq!(observe(&fixtures::full(), DESKTOP, script), json!(expected));
}

#[test]
#[ignore = "needs Chromium"]
fn changes_sort_by_their_signed_value() {
    let script = "click('thead .r.lead button'); return texts('tbody .lead');";
    let expected = json!(["+25.00", "+5.00", "0", "-12.50"]);
    assert_eq!(observe(&fixtures::comparison(), DESKTOP, script), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn the_switch_changes_shares_and_bars_with_and_without_scripts() {
    let script = "
        return ['r', 'o', 'p'].map((measure) => {
            click(`.switch [value=${measure}]`);
            const bins = all('.histogram i').map((bar) => bar.offsetHeight);
            return [texts('#table-defined tbody .lead').slice(0, 2), bins.indexOf(Math.max(...bins))];
        });";
    let reordered = json!([
        [["75.00%", "25.00%"], 4],
        [["75.00%", "50.00%"], 0],
        [["97.50%", "87.50%"], 4]
    ]);
    assert_eq!(observe(&fixtures::full(), DESKTOP, script), reordered);
    let in_place = json!([
        [["75.00%", "25.00%"], 4],
        [["50.00%", "12.50%"], 0],
        [["97.50%", "75.00%"], 4]
    ]);
    assert_eq!(
        observe(&fixtures::full(), WITHOUT_SCRIPTS, script),
        in_place
    );
}

#[test]
#[ignore = "needs Chromium"]
fn markup_stays_text() {
    let script = "
        return [page.title, texts('#table-keys tbody th'), all('script').length, all('img').length,
                all('a').filter((link) => !link.getAttribute('href').startsWith('#')).length];";
    let mut report = fixtures::filled_with(&AWKWARD[..3].concat());
    report.tables.extend(
        AWKWARD
            .iter()
            .map(|bytes| fixtures::filled_with(bytes).tables.remove(0)),
    );
    let keys = &AWKWARD[..9];
    let rows = keys.iter().map(|&key| Row {
        key: key.into(),
        ..row("", 1, 1, 1)
    });
    report.tables.push(table("keys", "Keys", rows.collect()));
    let shown: Vec<_> = keys.iter().map(|key| TextRef(key).to_string()).collect();
    assert_eq!(
        observe(&report, DESKTOP, script),
        json!([report.title, shown, 1, 0, 0])
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_needs_no_sideways_scrolling() {
    let mut report = fixtures::full();
    report.tables.extend(fixtures::comparison().tables);
    report.tables.push(table(
        "long",
        "Long",
        vec![row(&"x".repeat(2_000), 8_000, 1, 1)],
    ));
    let script = "
        const boxes = [page.documentElement, ...all('.counts').map((table) => table.parentElement)];
        return boxes.map((box) => box.scrollWidth - box.clientWidth);";
    assert_eq!(observe(&report, PHONE, script), json!(vec![0; 8]));
}
