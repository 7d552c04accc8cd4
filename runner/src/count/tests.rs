//! Seeded crawls, counted by the runner and by the simplest loop that could do it.
//!
//! In tests the limits on a block's memory and lists are small, so these crawls reach every path:
//! wide masks, rows past them, ranges of ids, split blocks and temporary files.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use headcount_report::{Counts, Number, Report};
use headcount_store::{Batch, Coverage, EncodedBlock, Fact, Metadata, Writer};

use crate::{
    Analyse, Dataset, Field, Fields, Inputs, Measure, Options, Part, Partial, Per, Query, Question,
    Resources, Response, Table, Tally,
};

const BLOCK: usize = 1700;

#[derive(Clone)]
struct Record {
    origin: String,
    page: Option<String>,
    status: i64,
    kind: Option<String>,
    /// A comma-separated list.
    words: Option<String>,
    /// Sent under one of many header names.
    size: (String, i64),
}

fn crawl(seed: u64, records: usize, words: u32) -> Vec<Record> {
    let mut random = fastrand::Rng::with_seed(seed);
    // Small numbers are far more common, as popular values are.
    let mut skewed = move |end: u32| {
        let end = random.u32(1..=end);
        let end = random.u32(1..=end);
        random.u32(..end)
    };
    let record = |number: usize| Record {
        origin: format!("https://{}.example:443", skewed(6000)),
        // The pages of the first block come in runs, and those of the others do not.
        page: (skewed(40) != 3).then(|| {
            let stray = skewed(3) * u32::from(number >= BLOCK);
            format!("{}", (number as u32 / 9 + stray) % 1500)
        }),
        status: [200, 404, 301][skewed(3) as usize],
        kind: skewed(6).checked_sub(1).map(|kind| format!("t{kind}")),
        words: (skewed(9) > 0).then(|| {
            // Some words are so long that a value is counted under its digest.
            let word = |number: u32| format!("w{number:_<0$}", number as usize % 3 * 24);
            Vec::from_iter((0..=skewed(5)).map(|_| word(skewed(words)))).join(", ")
        }),
        size: (format!("x-{}", skewed(60)), i64::from(skewed(100_000)) - 50),
    };
    (0..records).map(record).collect()
}

fn write(path: &Path, records: &[Record]) -> PathBuf {
    let mut writer = Writer::new(std::fs::File::create(path).unwrap()).unwrap();
    for block in records.chunks(BLOCK) {
        let mut batch = Batch::default();
        for one in block {
            let mut record = batch
                .start(one.origin.as_bytes(), Some(one.status))
                .unwrap();
            record.fact(Fact::Page, one.page.as_deref().unwrap_or("").as_bytes());
            record.fact(Fact::Type, one.kind.as_deref().unwrap_or("").as_bytes());
            if let Some(words) = &one.words {
                record.header(b"vary", words.as_bytes());
            }
            record.header(one.size.0.as_bytes(), one.size.1.to_string().as_bytes());
            record.finish().unwrap();
        }
        writer.append(&EncodedBlock::new(&[batch])).unwrap();
    }
    writer
        .finish(Metadata::new(Coverage::everything()))
        .unwrap();
    path.into()
}

/// Counts through each of the three ways in, and into one row through all of them.
struct Words;

impl Analyse for Words {
    fn interesting(&self) -> Fields {
        Fields::from(["vary", ":status"])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        let status = response.raw(":status");
        for member in response.field("vary").members() {
            tally.count("words", member.text()).sample(status).sum(1);
        }
        tally.per_value(response.field("vary"), |field, tally| {
            if field.is_present() {
                tally.among("with words");
                tally.count("any", "any");
            }
        });
    }

    fn parts(&self) -> Vec<Part<'_>> {
        let any = |_: &Response<'_>, tally: &mut Tally| _ = tally.count("any", "any");
        let status =
            Fields::default().classified(":status", |it| (it.number() == Some(404)).into());
        vec![
            Part::each_header(|name| name.starts_with(b"x-").then_some(count_size)),
            Part::new(Fields::default(), any)
                .only_if(status, |it| it.field(":status").number() == Some(404)),
            Part::new(Fields::default(), any).only_with(":type"),
        ]
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::new("words", "Words").of("with words").top_origins()]
    }
}

/// Counts by name in one table, and by value in another. If both also count in `all`, they cannot
/// be kept in two layers.
struct Names {
    share_a_row: bool,
}

impl Analyse for Names {
    fn interesting(&self) -> Fields {
        Fields::default()
    }

    fn analyse(&self, _: &Response, _: &mut Tally) {}

    fn parts(&self) -> Vec<Part<'_>> {
        let share = |tally: &mut Tally| _ = self.share_a_row.then(|| tally.count("all", "all"));
        let by_value = move |header: Field<'_>, tally: &mut Tally| {
            if let Some(size) = header.number().filter(|size| size % 3 != 0) {
                tally.count("sizes", header.name()).observe(size);
                share(tally);
            }
        };
        let by_name = move |name: &[u8], tally: &mut Tally| {
            tally.count("names", name);
            share(tally);
        };
        vec![Part::each_header(move |_| Some(by_value)).and_each_name(by_name)]
    }
}

fn count_size(header: Field<'_>, tally: &mut Tally) {
    let size = header.number().unwrap();
    if size % 3 != 0 {
        tally.count("sizes", header.name()).observe(size);
        tally.count("any", "any");
    }
}

fn words(record: &Record) -> Vec<&str> {
    Vec::from_iter(record.words.iter().flat_map(|words| words.split(", ")))
}

/// The keys that a record has in a table.
fn keys<'a>(table: &str, record: &'a Record) -> BTreeSet<&'a str> {
    let has_size = record.size.1 % 3 != 0;
    let is_any = record.status == 404 || record.kind.is_some();
    match table {
        "words" => words(record).into_iter().collect(),
        "vary" => record.words.as_deref().into_iter().collect(),
        "sizes" => has_size.then_some(&*record.size.0).into_iter().collect(),
        "names" => (record.words.iter().map(|_| "vary").chain([&*record.size.0])).collect(),
        "all" => BTreeSet::from(["all"]),
        _ => BTreeSet::from_iter((record.words.is_some() || has_size || is_any).then_some("any")),
    }
}

fn counts(records: &[&Record]) -> Counts {
    Counts {
        responses: records.len() as u64,
        origins: BTreeSet::from_iter(records.iter().map(|it| &it.origin)).len() as u64,
        pages: Some(BTreeSet::from_iter(records.iter().flat_map(|it| &it.page)).len() as u64),
    }
}

fn commonest(values: impl Iterator<Item = String>, most: usize) -> Vec<(String, u64)> {
    let mut counts = BTreeMap::<_, u64>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.truncate(most);
    counts
}

/// A table's denominator, and the records of each key.
type Naive<'a> = (Counts, BTreeMap<&'a str, Vec<&'a Record>>);

fn naive<'a>(table: &headcount_report::Table, records: &[&'a Record]) -> Naive<'a> {
    let group = table
        .group
        .first()
        .map(|kind| kind.as_ref().map(ToString::to_string));
    let mut records = records.to_vec();
    records.retain(|record| group.as_ref().is_none_or(|kind| *kind == record.kind));
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    for &record in &records {
        keys(&table.id, record)
            .into_iter()
            .for_each(|key| rows.entry(key).or_default().push(record));
    }
    records.retain(|record| table.population == "responses" || record.words.is_some());
    (counts(&records), rows)
}

fn check(report: &Report, records: &[&Record], query: &Query) {
    assert_eq!(report.totals, counts(records));
    assert!(!report.tables.is_empty());
    for table in &report.tables {
        let (of, rows) = naive(table, records);
        assert_eq!((table.of, table.keys), (of, rows.len() as u64));
        let all = Vec::from_iter(rows.iter().map(|(&key, records)| (key, counts(records))));
        let ranked = |measure: Measure| {
            let mut ranked = all.clone();
            ranked.sort_by_key(|&(key, it)| (Reverse((measure.of(it), it.responses)), key));
            ranked
        };
        let measures = Measure::ALL
            .into_iter()
            .filter(|&it| query.for_every_sort || it == query.sort);
        let leaders = measures.flat_map(|it| ranked(it).into_iter().take(query.limit));
        let leaders = BTreeSet::from_iter(leaders.map(|(key, _)| key));
        let mut expected = ranked(query.sort);
        expected.retain(|(key, _)| leaders.contains(key));
        assert_eq!(table.rows.len(), expected.len());
        for (row, (key, counts)) in table.rows.iter().zip(expected) {
            assert_eq!((&*row.key.to_string(), row.counts), (key, counts));
            check_details(&table.id, row, key, &rows[key]);
        }
    }
}

fn check_details(table: &str, row: &headcount_report::Row, key: &str, records: &[&Record]) {
    let pairs = |samples: &[headcount_report::Sample]| {
        Vec::from_iter(
            samples
                .iter()
                .map(|it| (it.value.to_string(), it.responses)),
        )
    };
    if table == "words" {
        let origins = records.iter().map(|record| record.origin.clone());
        assert_eq!(pairs(&row.top_origins), commonest(origins, 3));
        let statuses = records.iter().map(|record| record.status.to_string());
        assert_eq!(pairs(&row.samples), commonest(statuses, 10));
        let uses = records
            .iter()
            .flat_map(|it| words(it))
            .filter(|&word| word == key);
        assert_eq!(row.sum, Some(Number::Integer(uses.count() as i128)));
    } else if table == "sizes" {
        let mut sizes = Vec::from_iter(records.iter().map(|record| record.size.1));
        sizes.sort_unstable();
        let at = |percent: usize| sizes[(sizes.len() * percent).div_ceil(100).max(1) - 1];
        let expected = [0, 10, 25, 50, 75, 90, 99, 100].map(at);
        assert_eq!(row.percentiles.as_deref(), Some(&expected.into()));
    }
}

fn options(memory: usize) -> Options {
    Options {
        resources: Resources {
            threads: None,
            memory: Some(memory),
        },
        ..Options::default()
    }
}

fn open(paths: &[PathBuf], memory: usize) -> Dataset {
    Dataset::new(Inputs::list(paths).unwrap(), options(memory))
}

#[test]
fn every_query_gives_the_naive_counts() {
    let folder = tempfile::tempdir().unwrap();
    let by_type = || Query::new().by(":type").unwrap();
    let cases = [
        (20, 1 << 30, Query::new()),
        (
            100,
            1 << 30,
            Query::new().limit(0).filter(":status=200").unwrap(),
        ),
        (
            200,
            1000,
            Query::new().limit(0).filter(":status=301").unwrap(),
        ),
        (3000, 1000, Query::new().limit(0)),
        // Ties at the limit: none, some, and all the values that occur once.
        (20, 1 << 30, Query::new().limit(3)),
        (20, 1000, Query::new().limit(160)),
        (20, 1 << 30, Query::new().limit(1500)),
        (3000, 1 << 30, by_type().limit(200)),
        (3000, 1000, Query::new().limit(7).sort(Measure::Origins)),
        (
            3000,
            1 << 30,
            by_type().limit(30).sort(Measure::Pages).for_every_sort(),
        ),
        // Few ties in each group, so that long values are counted under their digests.
        (20, 1 << 30, by_type().limit(2)),
        (4, 1 << 30, by_type().limit(12)),
    ];
    for (seed, (words, memory, query)) in (1..).zip(cases) {
        let records = crawl(seed, 5000, words);
        let files = records.chunks(5000 / (seed as usize % 2 + 1)).enumerate();
        let files = files.map(|(at, part)| write(&folder.path().join(at.to_string()), part));
        let dataset = open(&Vec::from_iter(files), memory);
        let status = query
            .filters
            .first()
            .map(|it| it.text[8..].parse::<i64>().unwrap());
        let passes = |record: &&Record| status.is_none_or(|status| record.status == status);
        let passing = Vec::from_iter(records.iter().filter(passes));
        check(&dataset.report(&Words, &query).unwrap(), &passing, &query);
        check(&dataset.top("vary", &query).unwrap(), &passing, &query);
        let names = Names {
            share_a_row: seed % 3 == 0,
        };
        check(&dataset.report(&names, &query).unwrap(), &passing, &query);
    }
}

/// An entry of a list holds at most 255 responses.
#[test]
fn an_origin_with_most_of_a_blocks_responses_has_them_all() {
    let (folder, mut records) = (tempfile::tempdir().unwrap(), crawl(1, 2 * BLOCK, 4));
    for record in records.iter_mut().filter(|it| it.status == 200) {
        record.origin = "https://cdn.example:443".into();
    }
    let dataset = open(&[write(&folder.path().join("a"), &records)], 1 << 30);
    let report = dataset.report(&Words, &Query::new()).unwrap();
    assert!(report["words"].rows[0].top_origins[0].responses > 2 * 255);
    check(&report, &Vec::from_iter(&records), &Query::new());
}

/// A partial has every group, so it is the reference for a scan that counts only the largest.
#[test]
fn the_largest_groups_are_counted_as_they_are_among_all() {
    let folder = tempfile::tempdir().unwrap();
    let dataset = open(
        &[write(&folder.path().join("0"), &crawl(11, 5000, 900))],
        1 << 30,
    );
    for by in [&[":origin"][..], &["members(vary)"], &[":type", ":page"]] {
        let query = Query::new().limit(5).filter(":status!=301").unwrap();
        let query = by.iter().try_fold(query, |query, by| query.by(by)).unwrap();
        let questions: [fn() -> Question<'static>; 3] = [
            || Question::from(&Words),
            || Question::top("vary").unwrap(),
            || Question::stats("sum(:status)", Some(Per::Page)).unwrap(),
        ];
        for question in questions {
            let report = dataset.report(question(), &query).unwrap();
            let among_all = dataset.partial(question(), &query).unwrap();
            assert!(report.notes.concat().contains("Only the 40 largest groups"));
            assert_eq!(report, among_all.report(&query).unwrap());
        }
    }
}

#[test]
fn partials_merge_to_the_naive_counts() {
    let (folder, records) = (tempfile::tempdir().unwrap(), crawl(8, 5000, 900));
    let query = Query::new()
        .by(":type")
        .unwrap()
        .limit(40)
        .sort(Measure::Origins);
    let save = |partial: Partial, name: &str| {
        let path = folder.path().join(name);
        partial
            .write(&mut std::fs::File::create(&path).unwrap())
            .unwrap();
        path
    };
    let partials = Vec::from_iter(records.chunks(1800).enumerate().map(|(at, part)| {
        let dataset = open(&[write(&folder.path().join(at.to_string()), part)], 1000);
        save(
            dataset.partial(&Words, &query).unwrap(),
            &format!("{at}.partial"),
        )
    }));
    let merge = |paths: &[PathBuf]| Partial::merge(&Inputs::list(paths).unwrap(), &options(1000));
    let two = save(merge(&partials[..2]).unwrap(), "two.partial");
    let merged = merge(&[partials[2].clone(), two]).unwrap();
    check(
        &merged.report(&query).unwrap(),
        &Vec::from_iter(&records),
        &query,
    );
}

#[test]
fn a_comparison_keeps_the_largest_changes_among_the_common_origins() {
    let folder = tempfile::tempdir().unwrap();
    let sides = [crawl(9, 3000, 500), crawl(10, 4000, 700)];
    let [old, new] = [0, 1].map(|at| {
        open(
            &[write(&folder.path().join(at.to_string()), &sides[at])],
            1000,
        )
    });
    let origins = sides
        .each_ref()
        .map(|it| BTreeSet::from_iter(it.iter().map(|it| &it.origin)));
    let is_common = |record: &&Record| origins.iter().all(|all| all.contains(&record.origin));
    let common = sides
        .each_ref()
        .map(|side| Vec::from_iter(side.iter().filter(is_common)));
    for measure in Measure::ALL {
        let query = Query::new().limit(9).sort(measure).same_origins();
        let table = &old.diff(&new, &Words, &query).unwrap().tables[0];
        let [(of_old, old), (of_new, new)] = common.each_ref().map(|side| naive(table, side));
        let both =
            |key: &str| [&old, &new].map(|it| counts(it.get(key).map_or(&[], Vec::as_slice)));
        let change = |key: &str, measure: Measure| {
            let ([old, new], of) = (both(key), |counts| measure.of(counts).unwrap());
            (of(new) * of(of_old)).abs_diff(of(old) * of(of_new))
        };
        let mut keys = Vec::from_iter(BTreeSet::from_iter(old.keys().chain(new.keys()).copied()));
        assert_eq!((table.keys, table.rows.len()), (keys.len() as u64, 9));
        keys.sort_by_cached_key(|key| {
            Reverse((change(key, measure), change(key, Measure::Responses)))
        });
        for (row, key) in table.rows.iter().zip(keys) {
            assert_eq!(
                (&*row.key.to_string(), [row.earlier[0].counts, row.counts]),
                (key, both(key))
            );
        }
    }
}
