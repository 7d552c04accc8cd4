//! The main findings and the largest changes.

use headcount_report::{Finding, Format, Measure, Report, Row, Sample, Severity, Style, Table};

use crate::fixtures::{self, counts, figures, report, row, table};
use crate::output::{FOR_PEOPLE, render, render_with, words};

fn found(id: &str, title: &str, severity: Severity, row: Row) -> Row {
    let model = fixtures::full()
        .tables
        .remove(1)
        .rows
        .remove(0)
        .finding
        .unwrap();
    let finding = Finding {
        id: id.into(),
        title: title.into(),
        severity,
        ..model
    };
    Row {
        finding: Some(finding),
        ..row
    }
}

/// Puts each table in a section of its own, so that text and Markdown have a summary too.
fn survey(mut report: Report) -> Report {
    for table in &mut report.tables {
        table.section = Some(format!("Section {}", table.id));
    }
    report
}

fn findings() -> Report {
    let etag = |row| {
        found(
            "etag/unquoted",
            "ETag without quotes",
            Severity::Mistake,
            row,
        )
    };
    let age = found(
        "age/negative",
        "Negative Age",
        Severity::Mistake,
        row("negative", 90, 80, 2),
    );
    let vary = found(
        "vary/any",
        "Vary on anything",
        Severity::Warning,
        row("any", 4_000, 400, 40),
    );
    let info = found(
        "info",
        "A plain fact",
        Severity::Info,
        row("fact", 8_000, 800, 80),
    );
    survey(report(vec![
        table(
            "a",
            "A",
            vec![info, vary, etag(row("invalid etag", 1_990, 19, 9))],
        ),
        table("b", "B", vec![etag(row("unquoted", 2_000, 20, 10)), age]),
        table("c", "An empty table", Vec::new()),
    ]))
}

/// The lines of text that head the summary's items.
fn headlines(report: &Report) -> Vec<String> {
    let text = render(report, Format::Text);
    let summary = text.split_once("Section ").unwrap().0;
    let items = summary
        .split("\n\n")
        .skip(2)
        .filter_map(|item| item.lines().next());
    items
        .map(|line| line.trim().into())
        .filter(|line: &String| !line.is_empty())
        .collect()
}

#[test]
fn findings_are_named_once_and_ranked_by_the_measure() {
    let mut report = findings();
    let by_responses = [
        "! ETag without quotes: 2,000 responses",
        "! Negative Age: 90 responses",
        "? Vary on anything: 4,000 responses",
    ];
    assert_eq!(headlines(&report), by_responses);
    report.sort = Measure::Origins;
    let by_origins = [
        "! Negative Age: 80 origins",
        "! ETag without quotes: 20 origins",
        "? Vary on anything: 400 origins",
    ];
    assert_eq!(headlines(&report), by_origins);
    for format in FOR_PEOPLE {
        assert!(words(&report, format).contains("10.00% of 800 origins with Cache-Control"));
    }
}

#[test]
fn a_page_has_a_summary_for_each_measure() {
    let page = render(&findings(), Format::Html);
    let summaries = page
        .split_once("</section>")
        .unwrap()
        .0
        .split("<h2>Main findings")
        .skip(1);
    let first_titles = summaries.map(|summary| {
        summary
            .split_once("<h3>")
            .unwrap()
            .1
            .split_once(" <")
            .unwrap()
            .0
    });
    assert_eq!(
        Vec::from_iter(first_titles),
        ["ETag without quotes", "Negative Age", "ETag without quotes"]
    );
}

#[test]
fn one_rows_figures_do_not_pass_for_a_finding_that_has_several() {
    let mut report = findings();
    let sibling = Row {
        key: "single-quoted".into(),
        counts: counts(5, 1, 1),
        ..report.tables[1].rows[0].clone()
    };
    report.tables[1].rows.push(sibling);
    assert_eq!(
        headlines(&report)[0],
        "! ETag without quotes: unquoted: 2,000 responses"
    );
}

#[test]
fn a_finding_has_its_share_in_other_groups_where_that_is_known() {
    let age = |responses| {
        vec![found(
            "age",
            "Negative Age",
            Severity::Mistake,
            row("negative", responses, 1, 1),
        )]
    };
    let group = |name: &str, of, keys, rows| Table {
        group: vec![Some(name.into())],
        of: counts(of, 50, 5),
        population: "responses".into(),
        keys,
        ..table("t", "T", rows)
    };
    let mut report = report(vec![
        group("first", 100, 1, age(28)),
        group("third", 1_000, 1, age(30)),
        group("clean", 600, 0, Vec::new()),
        group("cut", 900, 2, vec![row("other", 800, 1, 1)]),
    ]);
    report.by = vec![":party".into()];
    let expected = [
        "3.00% of 1,000 responses where :party = third",
        "28.00% of 100 responses where :party = first",
        "0% of 600 responses where :party = clean",
        "and 1 more group",
    ];
    assert!(words(&report, Format::Html).contains(&expected.concat()));
}

#[test]
fn a_survey_as_text_leaves_out_empty_tables_and_says_so() {
    let text = render(&findings(), Format::Text);
    assert!(!text.contains("An empty table") && !text.contains("Section c"));
    assert!(text.contains("Left out 1 table without rows."));
}

/// A survey with `tables` tables of one finding each in a section, and a table of directives.
fn long_survey(tables: u64) -> Report {
    let of_finding = |n: u64| {
        let severity = [Severity::Mistake, Severity::Warning][n as usize % 2];
        let id = format!("h{n}/fault");
        let mut row = found(&id, &format!("Fault {n}."), severity, row(&id, n, 1, 1));
        row.samples.push(Sample {
            value: "an example".into(),
            responses: 1,
        });
        Table {
            section: Some("Lint".into()),
            of: counts(100 * n, 1, 1),
            ..table(&format!("lint/h{n}"), "A header", vec![row])
        }
    };
    let mut directives = fixtures::full().tables.remove(1);
    directives.rows[0].top_origins.push(Sample {
        value: "https://a.example:443".into(),
        responses: 1,
    });
    let mut survey = survey(report(vec![directives]));
    survey.tables.extend((1..=tables).map(of_finding));
    survey
}

#[test]
fn a_survey_as_text_draws_many_tables_of_findings_as_one_list() {
    assert!(render(&long_survey(10), Format::Text).contains("an example"));
    let text = render(&long_survey(11), Format::Text);
    let list = text.split_once("The findings of 11 tables").unwrap().1;
    assert!(!list.contains("an example"));
    let lines = list.lines().filter(|line| line.contains("Fault "));
    let lines =
        Vec::from_iter(lines.map(|line| Vec::from_iter(line.split_whitespace().take(6)).join(" ")));
    assert_eq!(lines.len(), 11);
    assert_eq!(lines[0], "! Fault 10. 10 1,000 1.00%");
    assert_eq!(lines[5], "? Fault 11. 11 1,100 1.00%");
    assert!(render(&long_survey(11), Format::Markdown).contains("an example"));
}

#[test]
fn only_a_long_survey_in_a_terminal_leaves_out_top_origins() {
    for (tables, width, has_origins) in [
        (30, Some(100), false),
        (30, None, true),
        (5, Some(100), true),
    ] {
        let text = render_with(
            &long_survey(tables),
            Format::Text,
            Style {
                width,
                ..Style::default()
            },
        );
        assert_eq!(
            text.contains("https://a.example:443"),
            has_origins,
            "{text}"
        );
        assert_eq!(text.contains("add --table"), !has_origins);
    }
}

#[test]
fn the_largest_changes_skip_none_but_those_that_rest_on_little() {
    let since = |key: &str, before, after| Row {
        earlier: vec![figures(before, 1, 1)],
        ..row(key, after, 1, 1)
    };
    let compared = |id, of, rows| Table {
        of: counts(of, 1, 1),
        earlier: vec![figures(of, 1, 1)],
        ..table(id, "T", rows)
    };
    let steps = (1..=10).rev().map(|n| since(&format!("k{n}"), 0, n * 10));
    let report = survey(Report {
        tables: vec![
            compared("a", 1_000, steps.collect()),
            compared("again", 1_000, vec![since("k10", 0, 100)]),
            compared("small", 20, vec![since("few-in-all", 0, 20)]),
            compared(
                "rare",
                30,
                vec![since("few-in-row", 0, 9), since("same", 15, 15)],
            ),
        ],
        ..fixtures::comparison()
    });
    let expected = (3..=10).rev().map(|n| format!("T: k{n}: +{n}.00 points"));
    assert_eq!(headlines(&report), Vec::from_iter(expected));
    for format in FOR_PEOPLE {
        let text = words(&report, format);
        assert!(text.contains(
            "8 of 10 changes in the share of responses, largest first. Left out: 2 changes"
        ));
        assert!(
            text.contains(
                "0% (0 of 1,000) → 10.00% (100 of 1,000) of responses with Cache-Control"
            )
        );
    }
}
