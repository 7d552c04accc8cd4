//! What all the formats for people say.

use headcount_report::{Format, Sample};

use crate::fixtures::{self, counts, render, report, row, table};

const FOR_PEOPLE: [Format; 3] = [Format::Text, Format::Markdown, Format::Html];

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
