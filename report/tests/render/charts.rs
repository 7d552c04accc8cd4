//! The geometry of charts. How they look in a browser is tested in browser.rs.

use headcount_report::{Format, Report, Side, Style};
use proptest::prelude::*;

use crate::escaping::{seeded, tangled};
use crate::fixtures::{self, AWKWARD, filled_with, report};
use crate::output::{FORMATS, WIDE, render, render_with};

/// An attribute of each such element in the first chart.
fn attributes<'a>(page: &'a str, element: &str, name: &str) -> Vec<&'a str> {
    let chart = page
        .split_once("<svg")
        .unwrap()
        .1
        .split_once("</svg>")
        .unwrap()
        .0;
    let tags = chart.split('<').filter(|tag| tag.starts_with(element));
    tags.map(|tag| {
        tag.split_once(&format!(" {name}=\""))
            .unwrap()
            .1
            .split_once('"')
            .unwrap()
            .0
    })
    .collect()
}

fn numbers(page: &str, element: &str, name: &str) -> Vec<f64> {
    attributes(page, element, name)
        .iter()
        .map(|number| number.parse().unwrap())
        .collect()
}

fn assert_proportional(lengths: &[f64], values: &[f64]) {
    assert_eq!(lengths.len(), values.len());
    let scale = lengths.iter().sum::<f64>() / values.iter().sum::<f64>();
    assert!(scale > 0.0);
    for (length, value) in lengths.iter().zip(values) {
        // The shortest bar is one pixel.
        assert!((length - value * scale).abs() <= 1.0, "{lengths:?}");
    }
}

#[test]
fn a_histograms_columns_are_in_proportion_to_its_bins() {
    let page = render(&report(vec![fixtures::histogram()]), Format::Html);
    assert_proportional(
        &numbers(&page, "rect", "height"),
        &[2_000.0, 0.0, 790.0, 1_200.0, 4_000.0, 10.0],
    );
}

#[test]
fn the_panels_of_groups_share_one_scale() {
    let page = render_with(&fixtures::grouped(), Format::Html, WIDE);
    assert_proportional(
        &numbers(&page, "rect", "width"),
        &[50.0, 25.0, 1.0, 1.0, 0.0, 0.0, 0.0, 10.0, 0.0],
    );
}

#[test]
fn a_trends_line_rises_from_zero_in_proportion() {
    let page = render(&fixtures::trend(), Format::Html);
    let zero = numbers(&page, "line", "y1")[0];
    let points = attributes(&page, "polyline", "points")[0].split(' ');
    let heights =
        points.map(|point| zero - point.split_once(',').unwrap().1.parse::<f64>().unwrap());
    assert_proportional(&Vec::from_iter(heights), &[50.0, 60.0, 75.0]);
}

#[test]
fn a_box_spans_the_quartiles_and_says_when_its_scale_is_logarithmic() {
    let page = |values| {
        render(
            &report(vec![fixtures::amounts("bytes", values)]),
            Format::Html,
        )
    };
    let linear = page([0, 10, 20, 50, 60, 100, 900, 9_000]);
    let zero = numbers(&linear, "line", "x1")[0];
    let (x, width) = (
        numbers(&linear, "rect", "x"),
        numbers(&linear, "rect", "width"),
    );
    let edges = [x[0], x[1] + width[1] / 2.0, x[0] + width[0]].map(|x| x - zero);
    assert_proportional(&edges, &[20.0, 50.0, 60.0]);
    assert!(!linear.contains("logarithmic"));
    assert!(page([0, 10, 20, 50, 6_000, 100_000, 100_000, 100_000]).contains("logarithmic"));
}

/// A report with `bytes` everywhere, in each of the shapes that has a chart.
fn charted(bytes: &[u8]) -> [(Report, Style); 3] {
    let plain = filled_with(bytes);
    let mut trend = plain.clone();
    trend.trend = vec![String::from_utf8_lossy(bytes).into(); 2];
    trend.earlier = vec![Side::default()];
    trend.tables[0].earlier = vec![fixtures::figures(9, 9, 9)];
    trend.tables[0].rows[0].earlier = vec![fixtures::figures(1, 1, 1)];
    [
        (plain.clone(), WIDE),
        (plain, Style::default()),
        (trend, Style::default()),
    ]
}

fn assert_only_shapes(bytes: &[u8]) {
    for (report, style) in charted(bytes) {
        for format in FORMATS {
            let output = render_with(&report, format, style);
            assert!(!output.contains(|c: char| c.is_control() && c != '\n'));
        }
        let page = render_with(&report, Format::Html, style);
        assert!(page.contains("<svg") && !page.replace("isNaN", "").contains("NaN"));
        for chart in page.split("<svg").skip(1) {
            for tag in chart.split_once("</svg>").unwrap().0.split('<').skip(1) {
                let name = tag
                    .trim_start_matches('/')
                    .split([' ', '>'])
                    .next()
                    .unwrap();
                assert!(
                    ["text", "rect", "line", "polyline", "path"].contains(&name),
                    "{tag}"
                );
            }
        }
    }
}

#[test]
fn markup_stays_text() {
    AWKWARD.iter().for_each(|bytes| assert_only_shapes(bytes));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..seeded() })]

    #[test]
    fn no_value_adds_an_element(bytes in tangled()) {
        assert_only_shapes(&bytes);
    }

    #[test]
    fn any_percentiles_lie_within_the_chart(
        mut values in prop::array::uniform8((any::<i64>(), 0..64).prop_map(|(value, shift)| value >> shift)),
        unit in prop::sample::select(&["seconds", "bytes", "members"][..]),
    ) {
        values.sort();
        let page = render(&report(vec![fixtures::amounts(unit, values)]), Format::Html);
        for x in numbers(&page, "rect", "x") {
            prop_assert!((0.0..800.0).contains(&x));
        }
    }
}
