//! What all the formats for people say.

use headcount_report::{Format, Sample, Style};

use crate::fixtures::{self, counts, report, row, table};
use crate::output::{FOR_PEOPLE, render, words};

#[test]
fn a_comparison_says_so_and_names_the_side_of_each_share() {
    for format in FOR_PEOPLE {
        let compared = render(&fixtures::comparison(), format);
        let plain = render(&fixtures::full(), format);
        for words in ["Comparison — ", "% before", "% after"] {
            assert!(compared.contains(words), "{words} in {format:?}");
            assert!(!plain.contains(words), "{words} in {format:?}");
        }
    }
}

#[test]
fn only_a_page_shows_more_than_five_of_the_commonest_values() {
    let mut row = row("key", 9, 1, 1);
    let sample = Sample {
        value: "a-sample".into(),
        responses: 1,
    };
    row.samples = vec![sample; 9];
    let report = report(vec![table("t", "T", vec![row])]);
    for (format, shown) in FOR_PEOPLE.into_iter().zip([5, 5, 9]) {
        let text = render(&report, format);
        assert!(text.contains("commonest"));
        assert_eq!(text.matches("a-sample").count(), shown);
    }
}

#[test]
fn a_denominator_is_given_as_a_share_of_all_responses() {
    let mut report = report(vec![table("t", "T", vec![row("key", 1, 1, 1)])]);
    for (total, by, is_given) in [
        (32_000, None, true),
        (32_000, Some(":type"), false),
        (8_000, None, false),
    ] {
        (report.totals, report.by) = (counts(total, 800, 80), Vec::from_iter(by.map(String::from)));
        for format in FOR_PEOPLE {
            let text = render(&report, format).replace('\n', " ");
            assert_eq!(text.contains("That is"), is_given);
            assert_eq!(text.contains("That is 25.00% of all responses."), is_given);
        }
    }
}

#[test]
fn under_a_filter_no_denominator_passes_for_all_responses() {
    let mut report = report(vec![table("t", "T", vec![row("key", 1, 1, 1)])]);
    report.filters = vec![":status=200".into()];
    for (total, expected) in [
        (
            32_000,
            "That is 25.00% of the 32,000 responses that pass the filter.",
        ),
        (8_000, "Only responses that pass the filter are counted."),
    ] {
        report.totals.responses = total;
        for format in FOR_PEOPLE {
            let text = words(&report, format);
            assert!(
                text.contains(expected) && !text.contains("all responses"),
                "{text}"
            );
        }
    }
}

#[test]
fn what_a_side_skipped_is_one_sentence() {
    let mut report = fixtures::comparison();
    report.earlier[0].skipped = [("no URL".into(), 2), ("no status".into(), 4_000)].into();
    report.skipped = [("no URL".into(), 1)].into();
    report.skipped_files = Some("a file that is not a capture: README".into());
    for format in crate::output::FORMATS {
        let text = words(&report, format);
        assert!(
            text.contains("Before: Skipped 4,002: no status (4,000); no URL (2)."),
            "{text}"
        );
        let after = "After: Skipped 1: no URL; and a file that is not a capture: README.";
        assert!(text.contains(after), "{text}");
    }
}

#[test]
fn advice_for_the_operator_is_not_published() {
    let mut report = fixtures::limited();
    report.advice = vec!["Try --salvage.".into()];
    for format in crate::output::FORMATS {
        let text = render(&report, format);
        assert!(
            !text.contains("--salvage") && !text.contains("--limit"),
            "{format:?}"
        );
    }
    let terminal = Style {
        width: Some(80),
        ..Style::default()
    };
    let text = crate::output::render_with(&report, Format::Text, terminal);
    assert!(text.contains("Showing 2 of 9 rows. --limit 0 shows all."));
}

#[test]
fn a_terse_key_has_its_meaning_or_its_findings_title_beside_it() {
    let mut report = fixtures::full();
    report.tables[0].rows[1].meaning = Some("anyone may store it".into());
    report.tables[3].rows[1].finding.as_mut().unwrap().title = "Both public and private".into();
    let text = render(&report, Format::Markdown);
    assert!(text.contains("| `public` (anyone may store it) |"));
    assert!(text.contains("| `public with private` (Both public and private) |"));
    for format in crate::output::FORMATS {
        let text = words(&report, format);
        assert!(text.contains("anyone may store it") && text.contains("Both public and private"));
    }
}

#[test]
fn bins_are_ranges_for_people_and_keep_their_keys_for_programs() {
    for format in crate::output::FORMATS {
        let text = words(&fixtures::stats(), format);
        assert_eq!(
            text.contains("> 1 minute, ≤ 1 hour"),
            FOR_PEOPLE.contains(&format),
            "{format:?}"
        );
        assert!(text.contains("≤ 1 hour"));
    }
}
