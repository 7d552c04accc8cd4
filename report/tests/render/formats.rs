//! What holds for several formats.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use headcount_report::{Counts, Format, Input, Report, Style, Table, grouped};

use crate::fixtures::{self, report, row, table};
use crate::output::{FOR_PEOPLE, FORMATS, render, render_with};

#[test]
fn extensions_pick_the_format() {
    for (path, format) in [
        ("a.txt", Some(Format::Text)),
        ("a.b.JSON", Some(Format::Json)),
        ("a.Csv", Some(Format::Csv)),
        ("a.md", Some(Format::Markdown)),
        ("dir/a.htm", Some(Format::Html)),
        ("a.csv.gz", None),
        ("html", None),
    ] {
        assert_eq!(Format::from_path(Path::new(path)), format, "{path}");
    }
}

#[test]
fn thousands_are_grouped() {
    for (n, text) in [
        (0, "0"),
        (999, "999"),
        (7_778, "7,778"),
        (100_000, "100,000"),
        (u64::MAX, "18,446,744,073,709,551,615"),
    ] {
        assert_eq!(grouped(n), text);
    }
}

struct ClosedPipe;

impl Write for ClosedPipe {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn errors_keep_their_kind_within_and_beyond_the_buffer() {
    for rows in [1, 5_000] {
        let report = report(vec![table("t", "T", vec![row("key", 1, 1, 1); rows])]);
        for format in FORMATS {
            let error = report
                .render(format, Style::default(), &mut ClosedPipe)
                .unwrap_err();
            assert_eq!(error.kind(), ErrorKind::BrokenPipe, "{format:?}");
        }
    }
}

#[test]
fn every_format_says_where_the_figures_came_from() {
    for format in FORMATS {
        let output = render(&fixtures::full(), format);
        for fact in [
            "feb.gz",
            ":status=200",
            "server~(?i)nginx",
            "0.1.0",
            "Only the first 12,000",
        ] {
            assert!(output.contains(fact), "{format:?} lacks {fact}");
        }
        assert!(
            render(&fixtures::comparison(), format).contains("jan.gz"),
            "{format:?}"
        );
    }
}

#[test]
fn many_inputs_are_summarised_except_in_json() {
    let inputs = (0..5_000)
        .map(|n| Input {
            path: format!("{n}.har"),
            records: 2,
        })
        .collect();
    let report = Report {
        inputs,
        ..fixtures::full()
    };
    for format in FORMATS {
        let output = render(&report, format);
        assert_eq!(output.contains("4999.har"), format == Format::Json);
        assert_eq!(
            output.contains("and 4,997 more files (10,000 records)"),
            format != Format::Json
        );
    }
}

#[test]
fn an_absent_field_is_a_named_group() {
    for format in FORMATS {
        let named = render(&fixtures::survey(), format).contains("(field absent)");
        assert_eq!(named, format != Format::Json, "{format:?}");
        assert!(
            !render(&fixtures::full(), format).contains("absent"),
            "{format:?}"
        );
    }
}

#[test]
fn an_empty_table_is_one_line() {
    for format in FOR_PEOPLE {
        let output = render(
            &report(vec![table("request", "Request directives", Vec::new())]),
            format,
        );
        let lines: Vec<_> = output
            .lines()
            .filter(|line| line.contains("Request directives"))
            .collect();
        assert_eq!(lines.len(), 1, "{format:?}");
        assert!(
            lines[0].contains("none of 8,000 responses with Cache-Control"),
            "{format:?}"
        );
    }
}

#[test]
fn long_keys_are_cut_for_people_alone() {
    let key = "é".repeat(50_000);
    let report = report(vec![table("t", "T", vec![row(&key, 1, 1, 1)])]);
    for format in FORMATS {
        let output = render(&report, format);
        let is_for_people = FOR_PEOPLE.contains(&format);
        assert_eq!(output.contains(&key), !is_for_people, "{format:?}");
        assert_eq!(
            output.contains("é… (100,000 bytes)"),
            is_for_people,
            "{format:?}"
        );
    }
}

#[test]
fn extreme_figures_and_widths_give_no_nan() {
    for (part, whole) in [(0, 0), (1, 0), (u64::MAX, 1), (u64::MAX, u64::MAX)] {
        let counts = |n| Counts {
            responses: n,
            origins: n,
            pages: None,
        };
        let extreme = |table: Table| {
            let mut table = Table {
                of: counts(whole),
                ..table
            };
            table.rows[0].counts = counts(part);
            table.rows[0].sum = Some(headcount_report::Number::Integer(part.into()));
            table
        };
        let amounts = fixtures::amounts("bytes", [i64::MIN, 0, 0, 0, 0, 0, 0, i64::MAX]);
        let compared = fixtures::comparison().tables.remove(0);
        let report = report(
            [amounts, compared, fixtures::histogram()]
                .map(extreme)
                .into(),
        );
        for (format, width) in FORMATS.into_iter().flat_map(|f| [(f, 0), (f, usize::MAX)]) {
            let output = render_with(
                &report,
                format,
                Style {
                    colour: true,
                    width: Some(width),
                    wide: false,
                },
            );
            assert!(!output.replace("isNaN", "").contains("NaN"), "{format:?}");
        }
    }
}
