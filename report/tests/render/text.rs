use headcount_report::{Counts, Format, Report, Row, Style, Table};
use unicode_width::UnicodeWidthStr;

use crate::fixtures::{self, counts, report, row, table};
use crate::output::{render, render_with};

fn line(report: &Report, start: &str) -> String {
    crate::output::line_of(&render(report, Format::Text), start)
}

#[test]
fn figures_line_up_by_display_width() {
    let rows = vec![
        row("nginx", 6_000, 400, 80),
        row("日本語", 2_000, 8, 1),
        row("e\u{301}", 0, 0, 0),
    ];
    let expected = "\
Cache-Control
Input    feb.gz (12,000 records)
Counted  10,000 responses, 1,000 origins, 100 pages

Servers [server]
Shares of 8,000 responses with Cache-Control, 800 origins, 80 pages. That is 80.00% of all
responses.
          responses   share              origins   share  pages  share
  nginx       6,000  75.00%  ███████▌        400  50.00%     80   100%
  日本語      2,000  25.00%  ██▌               8   1.00%      1  1.25%
  e\u{301}               0      0%                    0      0%      0     0%

Counted by headcount 0.1.0.
";
    assert_eq!(
        render(
            &report(vec![table("server", "Servers", rows)]),
            Format::Text
        ),
        expected
    );
}

#[test]
fn only_none_and_all_are_0_and_100_percent() {
    for (part, whole, share) in [
        (0, 10, "0%"),
        (1, 1_000_000_000, "<0.01%"),
        (1, 10_000, "0.01%"),
        (2, 3, "66.67%"),
        (9_999, 10_000, "99.99%"),
        (99_996, 100_000, ">99.99%"),
        (u64::MAX - 1, u64::MAX, ">99.99%"),
        (7, 7, "100%"),
        (0, 0, "–"),
    ] {
        let table = Table {
            of: counts(whole, 1, 1),
            ..table("t", "T", vec![row("k", part, 1, 1)])
        };
        assert_eq!(
            line(&report(vec![table]), "k ").split(' ').nth(2),
            Some(share)
        );
    }
}

#[test]
fn a_comparison_has_both_shares_and_the_change() {
    let mut report = fixtures::comparison();
    assert_eq!(
        line(&report, "max-age"),
        "max-age 2,000 50.00% 6,000 75.00% +25.00 -5.00 0"
    );
    assert_eq!(
        line(&report, "immutable"),
        "immutable 0 0% 400 5.00% +5.00 +1.00 +10.00"
    );
    report.tables[0].of.responses = 8_001;
    assert_eq!(
        line(&report, "public"),
        "public 1,000 25.00% 2,000 25.00% -<0.01 0 0"
    );
}

#[test]
fn durations_and_sizes_are_humanised() {
    for (unit, values, expected) in [
        (
            "seconds",
            [-1, 0, 59, 90, 3_600, 3_601, 86_400, 31_536_000],
            "-1 s 0 s 59 s 1.5 min 1 h 1.0 h 1 d 1 y",
        ),
        (
            "bytes",
            [0, 1, 999, 1_000, 1_550, 2_000_000, 2_345_678, 5_000_000_000],
            "0 B 1 B 999 B 1 kB 1.6 kB 2 MB 2.3 MB 5 GB",
        ),
        (
            "members",
            [-1_000, 0, 1, 2, 3, 4, 5, 12_345],
            "-1,000 0 1 2 3 4 5 12,345",
        ),
    ] {
        let report = report(vec![fixtures::amounts(unit, values)]);
        let start = format!("image {} ", expected.split(' ').next().unwrap());
        assert_eq!(line(&report, &start), format!("image {expected}"));
    }
}

#[test]
fn a_histogram_follows_its_bins_and_invents_no_zero() {
    let mut report = report(vec![fixtures::histogram()]);
    let output = render(&report, Format::Text);
    let ranges = [
        "0",
        "over 0, up to 1 minute",
        "over 1 minute, up to 1 hour",
        "over 1 hour, up to 1 day",
        "over 1 day, up to 1 year",
        "longer",
    ];
    assert!(
        ranges
            .map(|range| output.find(&format!("\n  {range} ")).unwrap())
            .is_sorted()
    );
    assert_eq!(
        line(&report, "over 0,"),
        "over 0, up to 1 minute 0 0% 0 0% 0 0%"
    );
    report.tables[0].keys += 1;
    assert_eq!(
        line(&report, "over 0,"),
        "",
        "the limit may have cut this bin"
    );
}

#[test]
fn blank_keys_are_visible_and_unlike_any_other() {
    let rows = vec![row("", 1, 1, 1), row("(empty)", 2, 1, 1), row(" ", 3, 1, 1)];
    let report = report(vec![table("t", "T", rows)]);
    for start in ["(empty) 1 ", r"\x28empty) 2 ", r"\x20 3 "] {
        assert_ne!(line(&report, start), "", "{start}");
    }
}

#[test]
fn without_pages_there_is_no_column_for_them() {
    let counts = Counts {
        responses: 2,
        origins: 1,
        pages: None,
    };
    let table = Table {
        of: counts,
        ..table(
            "t",
            "T",
            vec![Row {
                counts,
                ..row("k", 0, 0, 0)
            }],
        )
    };
    assert!(
        !render(
            &Report {
                totals: counts,
                ..report(vec![table])
            },
            Format::Text
        )
        .contains("page")
    );
}

#[test]
fn a_finding_is_said_once_after_the_figures() {
    let mut report = fixtures::survey();
    report.tables.truncate(3);
    let output = render(&report, Format::Text);
    let (figures, rest) = output.split_once("A cache ignores a directive").unwrap();
    assert_eq!(figures.matches("meant: max-age").count(), 2);
    assert!(!rest.contains("A cache ignores"));
}

#[test]
fn lines_fit_the_terminal() {
    let rows = vec![
        row(&"x".repeat(300), 312_345_678, 10_345_678, 11_345_678),
        row(&"語 ".repeat(90), 1, 1, 1),
    ];
    let large = Table {
        of: counts(512_345_678, 12_345_678, 15_345_678),
        ..table("t", "T", rows)
    };
    for report in [
        fixtures::full(),
        fixtures::survey(),
        fixtures::comparison(),
        fixtures::grouped(),
        fixtures::stats(),
        fixtures::trend(),
        fixtures::longer_lifetime(),
        report(vec![large]),
    ] {
        for (width, wide) in [50, 60, 80, 100, 160]
            .into_iter()
            .flat_map(|width| [(width, false), (width, true)])
        {
            let style = Style {
                colour: false,
                width: Some(width),
                wide,
            };
            for line in render_with(&report, Format::Text, style).lines() {
                assert!(
                    line.width() <= width && !line.ends_with(' '),
                    "{width}: {line:?}"
                );
            }
        }
    }
}

#[test]
fn colour_changes_nothing_else() {
    let coloured = render_with(
        &fixtures::full(),
        Format::Text,
        Style {
            colour: true,
            ..Style::default()
        },
    );
    let mut pieces = coloured.split("\x1b[");
    assert_eq!(pieces.next(), Some(""));
    let stripped: String = pieces
        .map(|piece| piece.split_once('m').unwrap().1)
        .collect();
    assert_eq!(stripped, render(&fixtures::full(), Format::Text));
}
