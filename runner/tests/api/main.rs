//! The interface that analyses are written against.

mod library;
mod per_value;

use std::ops::ControlFlow;

use headcount_runner::report::{Percentiles, Report};
use headcount_runner::{
    Analyse, Error, Fields, Response, Scan, StructuredType, Table, Tally, try_out,
};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/requests.csv.gz");
const LATER_SAMPLE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../samples/requests-later.csv.gz"
);

type Counting = fn(&Response, &mut Tally);

struct MadeUp(Fields, Counting);

impl Analyse for MadeUp {
    fn interesting(&self) -> Fields {
        self.0.clone()
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        self.1(response, tally);
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::new("t", "A table")]
    }
}

fn keys(report: &Report) -> Vec<String> {
    let rows = report.tables[0].rows.iter();
    rows.map(|row| row.key.to_string()).collect()
}

#[test]
fn details_are_exact() {
    let analysis = MadeUp(Fields::from(["age"]), |response, tally| {
        let age = response.field("age").number().unwrap();
        let row = tally.count("t", "all").observe(age).sum(age.unsigned_abs());
        row.sample(age % 2).sample(age % 2).label("kind", "number");
        tally.count("t", "all");
    });
    let ages = Vec::from_iter((-10..=9).map(|age| age.to_string()));
    let responses = Vec::from_iter(ages.iter().map(|age| [("age", &age[..])]));
    let responses = Vec::from_iter(responses.iter().map(|response| &response[..]));
    let report = try_out(&analysis, &responses).unwrap();

    assert_eq!(report.analysis, "made-up");
    let row = &report.tables[0].rows[0];
    assert_eq!((row.counts.responses, row.sum), (20, Some(100.into())));
    let expected = Percentiles::from([-10, -9, -6, -1, 4, 7, 9, 9]);
    assert_eq!(row.percentiles.as_deref(), Some(&expected));
    let samples = row
        .samples
        .iter()
        .map(|one| format!("{}×{}", one.value, one.responses));
    assert_eq!(Vec::from_iter(samples), ["0×10", "-1×5", "1×5"]);
    assert_eq!(row.labels, [("kind".into(), "number".into())]);
}

#[test]
fn reading_what_was_not_declared_fails_the_run() {
    let fields = || Fields::from(["x-mine"]).presence(["etag"]);
    let cases: [(Counting, _); 4] = [
        (|response, _| _ = response.has("server"), "`server`"),
        (|response, _| _ = response.raw("etag"), "only for presence"),
        (|response, _| _ = response.parsed("x-mine"), "Fields::typed"),
        (|response, _| _ = response.headers().count(), "Fields::all"),
    ];
    for (analyse, words) in cases {
        let outcome = try_out(&MadeUp(fields(), analyse), &[&[]]);
        assert!(
            matches!(outcome, Err(Error::Misuse(why)) if why.contains(words)),
            "{words}"
        );
    }
}

#[test]
fn lines_are_combined_except_for_cookies() {
    let fields = Fields::all()
        .and(["X-Mine"])
        .typed("X-Mine", StructuredType::List);
    let analysis = MadeUp(fields, |response, tally| {
        assert!(response.parsed("X-Mine").has("b"));
        for field in response.headers() {
            tally.per_value(field, |field, tally| {
                tally.count("t", (field.name(), field.lines().count(), field.raw()));
            });
        }
    });
    let response = [("x-mine", "a"), ("set-cookie", "a=1\nb=2"), ("X-MINE", "b")];
    let report = try_out(&analysis, &[&response]).unwrap();
    assert_eq!(keys(&report), [r"set-cookie2a=*\x0ab=*", "x-mine2a, b"]);
}

#[test]
fn a_scan_visits_the_same_responses_in_order_and_in_parallel() {
    let scan = Scan::open(
        [SAMPLE, LATER_SAMPLE],
        Fields::from([":url"]),
        &[":main=true"],
    )
    .unwrap();
    let mut urls = Vec::new();
    let visited = scan.for_each(|response| {
        urls.push(response.raw(":url").unwrap().to_vec());
        ControlFlow::Continue(())
    });
    visited.unwrap();
    assert_eq!(urls.len(), 80);
    let later = Scan::open([LATER_SAMPLE], Fields::from([":url"]), &[":main=true"]).unwrap();
    let mut rest = urls[40..].iter();
    let visited = later.for_each(|response| {
        assert_eq!(response.raw(":url"), rest.next().map(Vec::as_slice));
        ControlFlow::Continue(())
    });
    visited.unwrap();
    assert_eq!(
        scan.fold(|| 0, |count, _| *count += 1, |a, b| a + b)
            .unwrap(),
        80
    );
    assert!(Scan::open([SAMPLE], Fields::from([":rank"]), &[]).is_err());
}
