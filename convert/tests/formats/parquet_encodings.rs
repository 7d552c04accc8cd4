//! Every way in which a writer may lay out the same Parquet table.

use std::sync::Arc;

use headcount_convert::{Inputs, Options, convert};
use parquet::basic::Encoding;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, Int64Type};
use parquet::file::properties::{WriterProperties, WriterVersion};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use proptest::{collection, option, sample};

use crate::support::{assert_refused, folder, read, read_with};

const SCHEMA: &str = "message m { required binary url; optional int64 rank; optional binary summary; \
    optional group response_headers (LIST) { repeated group list { \
    optional binary name; optional binary value; } } }";
const NAMES: [&str; 4] = ["Server", "etag", "X-Rare", "x-other"];

type Headers = Vec<(Option<&'static str>, Option<String>)>;
/// A rank and a list of headers, in which anything may be null.
type Row = (Option<i64>, Option<Headers>);

fn rows() -> impl Strategy<Value = Vec<Row>> {
    let value = (0..300_usize).prop_map(|n| n.to_string().repeat(n % 7));
    let name = option::weighted(0.9, sample::select(&NAMES[..]));
    let headers = collection::vec((name, option::weighted(0.9, value)), 0..20);
    let row = (option::of(0..1000_i64), option::weighted(0.9, headers));
    collection::vec(row, 100..1200)
}

fn layouts() -> impl Iterator<Item = WriterProperties> {
    let versions = [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0];
    let encodings = [
        (Encoding::PLAIN, Encoding::PLAIN),
        (Encoding::DELTA_BYTE_ARRAY, Encoding::DELTA_BINARY_PACKED),
        (
            Encoding::DELTA_LENGTH_BYTE_ARRAY,
            Encoding::BYTE_STREAM_SPLIT,
        ),
    ];
    // A column has no dictionary, or outgrows it, or never does.
    let sizes = [(0, 1 << 20), (0, 50), (600, 70), (1 << 20, 700)];
    let pairs = versions
        .into_iter()
        .flat_map(move |version| encodings.map(|it| (version, it)));
    pairs.flat_map(move |(version, (texts, numbers))| {
        sizes.map(|(dictionary_bytes, page_rows)| {
            WriterProperties::builder()
                .set_writer_version(version)
                .set_encoding(texts)
                .set_column_encoding("rank".into(), numbers)
                .set_dictionary_enabled(dictionary_bytes > 0)
                .set_dictionary_page_size_limit(dictionary_bytes)
                .set_write_batch_size(30)
                .set_data_page_row_count_limit(page_rows)
                .build()
        })
    })
}

/// Writes the next column from each item's repetition level, definition level and value.
fn write_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<'_, Vec<u8>>,
    items: impl Iterator<Item = (i16, i16, Option<T::T>)>,
) {
    let (repeated, defined, values): (Vec<_>, Vec<_>, Vec<_>) = items.collect();
    let values = Vec::from_iter(values.into_iter().flatten());
    let mut column = group.next_column().unwrap().unwrap();
    column
        .typed::<T>()
        .write_batch(&values, Some(&defined), Some(&repeated))
        .unwrap();
    column.close().unwrap();
}

fn url(row: usize) -> String {
    format!("http://a.example/{row}")
}

/// What the summary of a row with this rank says.
fn status(rank: i64) -> i64 {
    200 + rank % 50
}

fn converted(table: Vec<u8>) -> Vec<u8> {
    let folder = folder(&[table]);
    let inputs = Inputs::list([folder.path().join("0000")]).unwrap();
    convert(&inputs, &Options::default(), Vec::new(), &|_| true)
        .unwrap()
        .0
}

fn table(rows: &[Row], layout: WriterProperties) -> Vec<u8> {
    let schema = Arc::new(parse_message_type(SCHEMA).unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, layout.into()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let urls = (0..rows.len()).map(|row| (0, 0, Some(url(row).as_str().into())));
    write_column::<ByteArrayType>(&mut group, urls);
    let ranks = rows
        .iter()
        .map(|&(rank, _)| (0, rank.is_some().into(), rank));
    write_column::<Int64Type>(&mut group, ranks);
    let summary = |rank| format!(r#"{{"status":{}}}"#, status(rank)).as_str().into();
    let summaries = rows
        .iter()
        .map(|&(rank, _)| (0, rank.is_some().into(), rank.map(summary)));
    write_column::<ByteArrayType>(&mut group, summaries);
    for is_name in [true, false] {
        let mut items = Vec::new();
        for (_, headers) in rows {
            if headers.as_ref().is_none_or(Vec::is_empty) {
                items.push((0, headers.is_some().into(), None));
            }
            for (at, (name, value)) in headers.iter().flatten().enumerate() {
                let text = if is_name { *name } else { value.as_deref() };
                let level = 2 + i16::from(text.is_some());
                items.push(((at > 0).into(), level, text.map(ByteArray::from)));
            }
        }
        write_column::<ByteArrayType>(&mut group, items.into_iter());
    }
    group.close().unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn a_page_cannot_claim_endless_delta_encoded_texts() {
    for (encoding, lists) in [
        (Encoding::DELTA_LENGTH_BYTE_ARRAY, 1),
        (Encoding::DELTA_BYTE_ARRAY, 2),
    ] {
        let layout = WriterProperties::builder()
            .set_dictionary_enabled(false)
            .set_column_encoding("url".into(), encoding);
        let sound = table(&vec![(None, None); 200], layout.build());
        // A list of lengths begins with 128 numbers to a block, 4 miniblocks and its count of 200.
        let starts =
            (0..sound.len()).filter(|&at| sound[at..].starts_with(b"\x80\x01\x04\xc8\x01"));
        assert_eq!(starts.clone().count(), lists);
        for start in starts {
            let mut damaged = sound.clone();
            damaged[start + 3..][..8].copy_from_slice(b"\xff\xff\xff\xff\xff\xff\xff\x03");
            assert_refused(damaged, "a page has more lengths than texts");
        }
    }
}

#[test]
fn many_workers_read_the_same_and_meet_the_same_damage() {
    let row = |number| {
        (
            None,
            Some(vec![(Some("a"), Some(format!("{number:>3000}")))]),
        )
    };
    let layout = WriterProperties::builder()
        .set_write_batch_size(100)
        .build();
    let mut bytes = table(&Vec::from_iter((0..1000).map(row)), layout);
    let with = |bytes: &[u8], threads: usize| {
        let mut options = Options {
            salvage: true,
            ..Options::default()
        };
        (options.resources.threads, options.resources.memory) =
            (threads.try_into().ok(), Some(1 << 30));
        read_with(&[bytes], &options).unwrap()
    };
    assert_eq!(with(&bytes, 4).responses.len(), 1000);
    assert_eq!(with(&bytes, 4), with(&bytes, 1));
    bytes[1_800_000..2_900_000].fill(0xff);
    assert_eq!(with(&bytes, 4).responses.len(), 512);
    assert_eq!(with(&bytes, 4), with(&bytes, 1));
}

#[test]
fn a_copy_is_known_after_many_rows_that_give_no_record() {
    let headers = |row| (row >= 15 * 512).then(|| vec![(Some("a"), Some("b".into()))]);
    let rows = Vec::from_iter((0..7700).map(|row| (None, headers(row))));
    let bytes = table(&rows, WriterProperties::default());
    let both = read_with(&[&bytes, &bytes], &Options::default()).unwrap();
    assert_eq!(both.responses.len(), 20);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_layout_makes_no_difference(rows in rows()) {
        let mut expected = Vec::new();
        for (row, (rank, headers)) in rows.iter().enumerate() {
            let lines = Vec::from_iter(headers.iter().flatten().filter_map(|(name, value)| {
                Some(format!("{}: {}", (*name)?.to_lowercase(), value.as_deref().unwrap_or("")))
            }));
            let rank = rank.map_or("- -".into(), |rank| format!("{rank} {}", status(rank)));
            if !lines.is_empty() {
                expected.push((format!("{} {rank}", url(row)), lines));
            }
        }
        for (number, layout) in layouts().enumerate() {
            let responses = read(table(&rows, layout)).responses.into_iter();
            let found = Vec::from_iter(responses.map(|it| (it.show(":url :rank :status"), it.lines)));
            prop_assert!(found == expected, "layout {}", number);
        }
    }

    /// A dictionary's entries are checked and hashed on a path of their own.
    #[test]
    fn every_layout_gives_the_same_header_file(mut rows in rows()) {
        let names = ["Set-Cookie", "X-Token", ":status", "a=b", "Location", "X-Rare", "status"];
        let values = ["a=b; Path=/", " 1", "1\n2", "/?access_token=secret", "eyJa.eyJb.c", "1", ""];
        let mut pairs = names.into_iter().flat_map(|name| values.map(|it| (name, it))).cycle();
        for headers in rows.iter_mut().flat_map(|row| &mut row.1) {
            headers.extend(pairs.next().map(|(name, value)| (Some(name), Some(value.into()))));
        }
        let mut files = layouts().map(|layout| converted(table(&rows, layout)));
        let plain = files.next().unwrap();
        prop_assert!(files.all(|file| file == plain));
    }
}
