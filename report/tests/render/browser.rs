//! The HTML report in headless Chromium, driven from a page that holds it in a frame.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use headcount_report::{Format, Report, Row, Style, Table, TextRef};
use serde_json::{Value, json};

use crate::fixtures::{self, AWKWARD, counts, figures, row, table};
use crate::output::render_with;

const DESKTOP: &str = r#"src="report.html" width="1200""#;
const WITHOUT_SCRIPTS: &str = r#"src="report.html" width="1200" sandbox="allow-same-origin""#;
const PHONE: &str = r#"src="report.html" width="360""#;

/// Runs Chromium on `page` in `folder`, where it first writes report.html.
fn chromium(report: &Report, folder: &Path, page: &str, action: &str) -> std::process::Output {
    let style = Style {
        // Of the reports here, only `fixtures::grouped` is by type.
        wide: report.by == [":type"],
        ..Style::default()
    };
    fs::write(
        folder.join("report.html"),
        render_with(report, Format::Html, style),
    )
    .unwrap();
    let is_root = folder.metadata().unwrap().uid() == 0;
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update \
        --allow-file-access-from-files --no-pdf-header-footer";
    Command::new("chromium")
        .args(flags.split(' '))
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!(
            "--user-data-dir={}",
            folder.join("profile").display()
        ))
        .arg(action)
        .arg(folder.join(page))
        .output()
        .expect("chromium should be on PATH")
}

/// The text of each page of the report, printed to PDF.
fn print(report: &Report) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let pdf = folder.path().join("report.pdf");
    chromium(
        report,
        folder.path(),
        "report.html",
        &format!("--print-to-pdf={}", pdf.display()),
    );
    let mut command = Command::new("pdftotext");
    let output = command
        .arg("-layout")
        .arg(pdf)
        .arg("-")
        .output()
        .expect("pdftotext should be on PATH");
    let text = String::from_utf8(output.stdout).unwrap();
    text.split_terminator('\x0c').map(String::from).collect()
}

/// Returns what `script`, the body of a function, returns. It has the helpers of harness.html.
fn observe(report: &Report, frame: &str, script: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let harness = include_str!("harness.html")
        .replace("FRAME", frame)
        .replace("SCRIPT", script);
    fs::write(folder.path().join("harness.html"), harness).unwrap();
    let output = chromium(report, folder.path(), "harness.html", "--dump-dom");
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
        const sort = (heading) => (click(`#table-defined thead ${heading} [role=button]`), first());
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
    let script = "click('thead .r.lead [role=button]'); return texts('tbody .lead');";
    let expected = json!(["+25.00", "+5.00", "0", "-12.50"]);
    assert_eq!(observe(&fixtures::comparison(), DESKTOP, script), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn the_switch_changes_shares_and_bars_with_and_without_scripts() {
    let script = "
        return ['responses', 'origins', 'pages'].map((measure) => {
            click(`.switch [value=${measure}]`);
            const bins = visible('#table-lifetimes rect').map((bar) => bar.height.baseVal.value);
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

/// Twenty topics, after a summary and charts whose heights differ with the measure.
fn long_report() -> Report {
    let mut report = fixtures::full();
    report.tables[1].rows[0].counts.pages = Some(0);
    report.tables[3].rows[1].counts.pages = Some(0);
    let first = report.tables[0].clone();
    report.tables.extend((0..14).map(|n| Table {
        id: format!("t{n}"),
        ..first.clone()
    }));
    report
}

#[test]
#[ignore = "needs Chromium"]
fn changing_the_measure_keeps_the_readers_place() {
    let script = "
        const section = page.querySelector('#table-t5');
        section.scrollIntoView();
        const start = [section.getBoundingClientRect().top, section.offsetTop];
        const moved = () => Math.abs(section.getBoundingClientRect().top - start[0]) > 1;
        const label = all('.switch label')[2];
        label.click();
        label.control.focus();
        const byMouse = [moved(), section.offsetTop !== start[1]];
        press('o');
        return [...byMouse, moved(), page.querySelector(':checked').value];";
    for frame in [DESKTOP, PHONE] {
        // The second item shows that what lies above did change its height.
        let expected = json!([false, true, false, "origins"]);
        assert_eq!(observe(&long_report(), frame, script), expected);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_stop_before_a_tables_headings_changes_the_measure() {
    let script = "
        const stops = visible('#table-t5 :is(a, button, summary, [tabindex])');
        const button = stops[stops.findIndex((stop) => stop.closest('thead')) - 1];
        button.focus();
        button.click();
        return [page.querySelector(':checked').value, page.activeElement === button];";
    assert_eq!(
        observe(&long_report(), DESKTOP, script),
        json!(["origins", true])
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_link_keeps_the_measure_and_the_sort() {
    let view = "[page.querySelector(':checked').value, texts('#table-t5 tbody th')[0]]";
    let script = format!(
        "click('[value=origins]');
        click('#table-t5 thead .np [role=button]');
        click('#table-t5 thead .np [role=button]');
        return [{view}, page.querySelector('#table-t5 h2 a').href.split('/').pop()];"
    );
    let seen = observe(&long_report(), DESKTOP, &script);
    assert_eq!(seen[0], json!(["origins", "stale-if-error"]));
    let frame = DESKTOP.replace("report.html", seen[1].as_str().unwrap());
    assert!(frame.contains("#table-t5"));
    assert_eq!(
        observe(&long_report(), &frame, &format!("return {view};")),
        seen[0]
    );
}

#[test]
#[ignore = "needs Chromium"]
fn each_measure_shows_its_own_top_rows_with_and_without_scripts() {
    let script = "
        return all('.switch input').map((radio) => (radio.click(), texts('tbody th').join(' ')));";
    let report = fixtures::limited();
    let in_order = json!(["a b", "by-origins b", "by-pages b"]);
    assert_eq!(observe(&report, DESKTOP, script), in_order);
    let in_place = json!(["a b", "b by-origins", "b by-pages"]);
    assert_eq!(observe(&report, WITHOUT_SCRIPTS, script), in_place);
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_opens_on_a_finding_and_always_offers_the_contents() {
    let mut report = long_report();
    report.notes = vec!["A long note on what was left out of these figures, and why.".into(); 9];
    let script = "
        const box = (selector) => visible(selector)[0].getBoundingClientRect();
        const finding = box('.summary li p').bottom;
        page.querySelector('#table-t9').scrollIntoView();
        const link = box('[href=\"#contents\"]');
        click('[href=\"#contents\"]');
        return [finding < 600, link.top >= 0 && link.right <= 360, Math.abs(box('nav').top) < 100];";
    assert_eq!(observe(&report, PHONE, script), json!([true, true, true]));
}

#[test]
#[ignore = "needs Chromium"]
fn notes_do_not_push_a_lone_table_off_a_phones_first_screen() {
    let mut report = fixtures::report(vec![table("t", "T", vec![row("a", 3, 2, 1)])]);
    report.notes = vec!["A long note on what was left out of these figures, and why.".into(); 9];
    let script = "
        const box = (selector) => visible(selector)[0].getBoundingClientRect();
        return [box('tbody tr').bottom < 600, texts('[href=\"#notes\"]'), visible('#notes p').length];";
    let expected = json!([true, ["Read 9 notes on these figures"], 9]);
    assert_eq!(observe(&report, PHONE, script), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn a_charts_text_stays_inside_it_and_apart() {
    let script = "
        const apart = (a, b) => Math.max(a.left, b.left) >= Math.min(a.right, b.right)
            || Math.max(a.top, b.top) >= Math.min(a.bottom, b.bottom) - 2;
        const faults = visible('svg').flatMap((chart) => {
            const frame = chart.getBoundingClientRect();
            const labels = [...chart.querySelectorAll('text')];
            const boxes = labels.map((label) => label.getBoundingClientRect());
            return labels.filter((_, at) => boxes[at].left < frame.left || boxes[at].right > frame.right
                || boxes.slice(0, at).some((other) => !apart(other, boxes[at])));
        });
        return [visible('svg').length > 0, faults.map((label) => label.textContent)];";
    for report in [
        fixtures::full(),
        fixtures::grouped(),
        fixtures::stats(),
        fixtures::trend(),
    ] {
        for frame in [DESKTOP, PHONE] {
            assert_eq!(observe(&report, frame, script), json!([true, []]));
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_saved_chart_is_a_whole_svg_document() {
    let script = "
        const link = page.querySelector('figure > a');
        link.addEventListener('click', (event) => event.preventDefault());
        link.click();
        const text = decodeURIComponent(link.href.split(',')[1]);
        const image = new DOMParser().parseFromString(text, 'image/svg+xml').documentElement;
        return [link.download, image.namespaceURI, image.querySelectorAll('polyline').length];";
    // Four lines, each with a stroke in the legend.
    let expected = json!(["table-defined.svg", "http://www.w3.org/2000/svg", 8]);
    assert_eq!(observe(&fixtures::trend(), DESKTOP, script), expected);
}

#[test]
#[ignore = "needs Chromium and pdftotext"]
fn a_printed_comparison_has_headings_on_each_page_and_every_digit() {
    let mut report = fixtures::comparison();
    let table = &mut report.tables[0];
    (table.of, table.earlier[0]) = (counts(900_000_000, 1, 1), figures(800_000_000, 1, 1));
    table.rows = Vec::from_iter((0..90).map(|n| Row {
        earlier: vec![figures(123_456_789, 1, 1)],
        sum: Some(39_919.into()),
        ..row(&format!("{n}-{}", "long-key".repeat(9)), 876_543_219, 1, 1)
    }));
    let pages = print(&report);
    assert!(pages.len() > 3);
    let mut lines = 0;
    for page in pages.iter().filter(|page| page.contains("+81.96")).skip(1) {
        assert!(page.contains("change"), "{page}");
    }
    for line in pages.concat().lines() {
        let cells = Vec::from_iter(line.split_whitespace());
        lines += usize::from(cells.ends_with(&[
            "123,456,789",
            "15.43%",
            "876,543,219",
            "97.39%",
            "+81.96",
        ]));
    }
    assert_eq!((lines, pages.concat().matches("39,919").count()), (90, 90));
}

#[test]
#[ignore = "needs Chromium and pdftotext"]
fn a_printed_wide_table_has_every_group() {
    let mut report = fixtures::grouped();
    let first = report.tables[0].clone();
    report.tables = Vec::from_iter((0..25).map(|n| Table {
        group: vec![Some(
            format!("application/a-long-media-type-{n}").as_str().into(),
        )],
        of: counts(123_456_700 + n, 1, 1),
        ..first.clone()
    }));
    let text = print(&report).concat();
    let footers = String::from_iter(
        text.lines()
            .filter(|line| line.trim().starts_with("out of")),
    );
    for n in 0..25 {
        assert!(
            footers.contains(&format!("123,456,7{n:02}")),
            "{n} in {footers}"
        );
    }
}

#[test]
#[ignore = "needs Chromium and pdftotext"]
fn print_has_no_heading_of_folded_examples() {
    let report = fixtures::full();
    assert!(render_with(&report, Format::Html, Style::default()).contains("commonest"));
    let text = print(&report).concat();
    assert!(text.contains("max-age") && !text.contains("commonest"));
}
