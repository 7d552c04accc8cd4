//! Questions that a program puts to a dataset.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use headcount_runner::{
    Analyse, ColumnValues, Dataset, Error, Fields, Inputs, Options, OwnedResponse, Progress, Query,
    Question, Response, Tally,
};
use headcount_store::{Batch, Coverage, EncodedBlock, Metadata, Writer};
use tempfile::NamedTempFile;

/// A header file whose records have the ages 0, 1, 2 and so on, each from an origin of its own.
fn ages(blocks: usize, records_in_each: usize) -> NamedTempFile {
    let mut writer = Writer::new(NamedTempFile::new().unwrap()).unwrap();
    for block in 0..blocks {
        let mut batch = Batch::default();
        for age in (block * records_in_each..).take(records_in_each) {
            let url = format!("https://{age}.example/");
            let mut record = batch.start(url.as_bytes(), Some(200)).unwrap();
            record.header(b"age", age.to_string().as_bytes());
            record.finish().unwrap();
        }
        writer.append(&EncodedBlock::new(&[batch])).unwrap();
    }
    writer
        .finish(Metadata::new(Coverage::all_headers()))
        .unwrap()
}

struct AtMost(i64);

impl Analyse for AtMost {
    fn interesting(&self) -> Fields {
        Fields::from(["age"])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        tally.per_value(response.field("age"), |age, tally| {
            if age.number().unwrap() <= self.0 {
                tally.count("ages", "within");
            }
        });
    }

    fn name(&self) -> String {
        format!("at-most-{}", self.0)
    }
}

#[test]
fn more_than_256_analyses_keep_their_own_counts() {
    let file = ages(2, 150);
    let analyses = Vec::from_iter((0..300).map(AtMost));
    let analyses = Vec::from_iter(analyses.iter().map(|it| it as &dyn Analyse));
    let dataset = Dataset::open([file.path()]).unwrap();
    let report = dataset.report(Question::analyses(&analyses), &Query::new());
    let report = report.unwrap();
    for most in 0..300 {
        let counts = report[&format!("at-most-{most}/ages")[..]]["within"].counts;
        assert_eq!([counts.responses, counts.origins], [most + 1; 2]);
    }
}

#[test]
fn a_full_block_of_distinct_values_and_origins_is_counted_whole() {
    let records = u64::from(u16::MAX);
    let file = ages(1, records as usize);
    let dataset = Dataset::open([file.path()]).unwrap();
    let top = dataset.top("age", &Query::new()).unwrap();
    assert_eq!([top["age"].keys, top.totals.origins], [records; 2]);
    let report = dataset.report(&AtMost(i64::MAX), &Query::new()).unwrap();
    let counts = report["ages"]["within"].counts;
    assert_eq!([counts.responses, counts.origins], [records; 2]);
}

/// Counts the responses that are visited, and cancels once there is one.
#[derive(Default)]
struct Impatient(AtomicU64);

impl Progress for Impatient {
    fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed) > 0
    }
}

impl Analyse for Impatient {
    fn interesting(&self) -> Fields {
        Fields::from(["age"])
    }

    fn analyse(&self, _: &Response, _: &mut Tally) {
        self.0.fetch_add(1, Relaxed);
    }
}

#[test]
fn cancelling_stops_a_scan_after_the_block_in_hand() {
    let (file, progress) = (ages(5, 10), Arc::new(Impatient::default()));
    let mut options = Options {
        progress: progress.clone(),
        ..Options::default()
    };
    options.resources.threads = NonZeroUsize::new(1);
    let dataset = Dataset::new(Inputs::list([file.path()]).unwrap(), options);
    let scan = dataset.scan(Fields::from(["age"]), &Query::new()).unwrap();
    let assert_stopped = |result: Result<(), Error>| {
        assert!(matches!(result, Err(Error::Cancelled)));
        assert_eq!(progress.0.swap(0, Relaxed), 10);
    };
    let visit = || _ = progress.0.fetch_add(1, Relaxed);

    assert_stopped(dataset.report(&*progress, &Query::new()).map(drop));
    assert_stopped(scan.fold(|| (), |(), _| visit(), |(), ()| ()));
    assert_stopped(scan.for_each(|_| {
        visit();
        ControlFlow::Continue(())
    }));
    let report = dataset.top("age", &Query::new()).unwrap();
    assert_eq!(report.totals.responses, 50);
}

#[test]
fn columns_come_in_input_order_from_many_threads_and_stop_when_asked() {
    let file = ages(40, 50);
    let mut options = Options::default();
    options.resources.threads = NonZeroUsize::new(4);
    let crawl = Dataset::new(Inputs::list([file.path()]).unwrap(), options);
    let query = Query::new().select("age + 0").unwrap();
    for (wanted, expected) in [(usize::MAX, 2000), (60, 100)] {
        let mut all = Vec::new();
        let visited = crawl.columns(&query, |columns| {
            match &columns[0].values {
                ColumnValues::Integers(ages) => all.extend(ages.iter().map(|&it| it as f64)),
                ColumnValues::Reals(ages) => all.extend(ages),
                other => panic!("{other:?}"),
            }
            match all.len() < wanted {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        visited.unwrap();
        assert_eq!(all, Vec::from_iter((0..expected).map(f64::from)));
    }
}

#[test]
fn an_owned_response_reads_as_the_response_did() {
    let file = ages(1, 1);
    let crawl = Dataset::open([file.path()]).unwrap();
    let fields = Fields::all_names().and(["age", "etag"]);
    let mut encoded = Vec::new();
    let scan = crawl.scan(fields, &Query::new()).unwrap();
    let visited = scan.for_each(|response| {
        response.encode(&mut encoded);
        ControlFlow::Continue(())
    });
    visited.unwrap();

    let response = OwnedResponse::new(&encoded);
    let number = |name| response.field(name)?.read(|field| field.number());
    assert_eq!(number("Age").unwrap(), Some(0));
    assert_eq!(number("etag").unwrap(), None);
    assert!(matches!(number("server"), Err(Error::Misuse(_))));
    let headers = Vec::from_iter(response.headers().unwrap());
    assert_eq!(headers.len(), 1);
    assert_eq!(headers[0].read(|it| it.name().to_vec()).unwrap(), b"age");
    let value = headers[0].read(|it| it.number());
    assert!(matches!(value, Err(Error::Misuse(_))));
}
