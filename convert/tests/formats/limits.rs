//! Sizes that the input controls.

use parquet::basic::Compression;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::samples::{self, entry, har, row, warc_response};
use crate::support::{assert_refused, gzip, read};

const MIB: usize = 1 << 20;

/// A small gzip of `template`, with its `?` replaced by about `mebibytes` of `filler`.
fn inflated(template: &str, filler: &str, mebibytes: usize) -> Vec<u8> {
    let (before, after) = template.split_once('?').unwrap();
    let filling = gzip(filler.repeat(MIB / filler.len())).repeat(mebibytes);
    [gzip(before), filling, gzip(after)].concat()
}

/// A HAR and JSON Lines, each with a member that is not read.
fn with_unread(member: &str) -> [String; 2] {
    let headers = [("a", "b")];
    let texts = [
        har([entry("http://a.example/", 200, &headers)]),
        row("http://a.example/", &headers),
    ];
    texts.map(|text| text.replace(r#""url""#, &format!(r#""payload":{member},"url""#)))
}

#[test]
fn a_body_may_be_longer_than_a_row() {
    for template in with_unread(r#""?""#) {
        // Fillers of odd lengths put the cut at different places in an escape.
        for (filler, mebibytes) in [("x", 70), (r#"\""#, 9), (r"\\x", 9), (r"\ud83d\ude00x", 9)] {
            let outcome = read(inflated(&template, filler, mebibytes));
            assert_eq!(outcome.responses[0].lines, ["a: b"], "{filler}");
        }
    }
}

#[test]
fn endless_values_are_refused() {
    let headers = [("a", "?")];
    for template in [
        har([entry("http://a.example/", 200, &headers)]),
        row("http://a.example/", &headers),
    ] {
        assert_refused(inflated(&template, r"\u0041", 9), "the limit of 8 MiB");
    }
    assert_refused(
        inflated(&row("?", &[]), "x", 513),
        "a JSON string is longer than the limit of 512 MiB",
    );
    let warc = "WARC/1.0\r\nWARC-Type: response\r\nContent-Length: 99999999999\r\n\r\nHTTP/1.1 200 OK\r\nA: ?";
    for (template, filler) in [(warc, "x"), (warc, "\r\nA: b"), ("WARC/1.0\r\nA: ?", "x")] {
        assert_refused(
            inflated(template, filler, 9),
            "a header block is longer than the limit of 8 MiB",
        );
    }
}

#[test]
fn endless_entries_are_refused() {
    let filler = format!("\"{}\",", "x".repeat(MIB - 3));
    for template in with_unread("[?0]") {
        assert_refused(
            inflated(&template, &filler, 65),
            "longer than the limit of 64 MiB",
        );
    }
}

#[test]
fn endless_interim_responses_are_refused() {
    let record = samples::warc_record(
        "WARC-Type: response\r\n",
        &"HTTP/1.1 100\r\n\r\n".repeat(200),
    );
    assert_refused(record, "the limit of 100 interim responses");
}

#[test]
fn nesting_is_limited() {
    let nested = |levels| "[".repeat(levels) + &"]".repeat(levels);
    for text in with_unread(&nested(4000))
        .into_iter()
        .chain(with_unread(&format!("\"{}\"", nested(5000))))
    {
        assert_eq!(read(text).responses.len(), 1);
    }
    for member in [nested(1_000_000), "[".repeat(1_000_000)] {
        with_unread(&member)
            .iter()
            .for_each(|text| assert_refused(text, "past the limit of 4096 levels"));
    }
}

#[test]
fn sizes_that_lie_are_refused() {
    let warc = warc_response("http://a.example/", &[]);
    assert_refused(
        warc.replace("Length: ", "Length: 99999999999"),
        "record 1: the file is cut short",
    );

    let mut parquet = samples::parquet(&[("http://a.example/", &[])], Compression::SNAPPY);
    // Snappy gives the page's length first. The page has the URL, after its length in four bytes.
    let url = parquet.windows(5).position(|it| it == b"http:").unwrap();
    parquet[url - 6..][..5].copy_from_slice(b"\xfe\xff\xff\xff\x0f");
    assert_refused(
        parquet,
        "row 1: a Parquet page is longer than the limit of 128 MiB",
    );
}

#[test]
fn a_parquet_page_is_not_decompressed_past_the_limit() {
    // These digits compress badly, so a stream of 129 MiB can be written over their page.
    let digits = (0..160_000_u64).map(|n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15).to_string());
    let url = format!("http://a.example/{}", String::from_iter(digits));
    let zstd = zstd::encode_all(&vec![0; MIB][..], 1).unwrap().repeat(129);
    for (compression, stream) in [
        (
            Compression::GZIP(Default::default()),
            inflated("?", "x", 129),
        ),
        (Compression::ZSTD(Default::default()), zstd),
    ] {
        let mut parquet = samples::parquet(&[(&url, &[])], compression);
        let page = parquet
            .windows(3)
            .position(|it| it == &stream[..3])
            .unwrap();
        parquet[page..][..stream.len()].copy_from_slice(&stream);
        assert_refused(
            parquet,
            "row 1: a Parquet page is longer than the limit of 128 MiB",
        );
    }
}

#[test]
fn a_parquet_schema_cannot_have_endless_names() {
    let schema = format!("message m {{ required binary {}; }}", "n".repeat(MIB));
    let schema = parse_message_type(&schema).unwrap().into();
    let writer = SerializedFileWriter::new(Vec::new(), schema, Default::default()).unwrap();
    assert_refused(writer.into_inner().unwrap(), "1000 fields or 256 KiB");
}

#[test]
fn a_parquet_footer_may_be_longer_than_a_schema() {
    let urls = Vec::from_iter((0..3000).map(|number| format!("http://a.example/{number}")));
    let groups = Vec::from_iter(urls.iter().map(|url| (&url[..], &[("a", "b")][..])));
    let parquet = samples::parquet(&groups, Compression::UNCOMPRESSED);
    let footer_length = parquet[parquet.len() - 8..].first_chunk().unwrap();
    assert!(u32::from_le_bytes(*footer_length) > 256 << 10);
    assert_eq!(read(parquet).responses.len(), 3000);
}

#[test]
fn a_parquet_row_cannot_have_endless_headers() {
    let headers = vec![("a", "b"); 1_100_000];
    let parquet = samples::parquet(&[("http://a.example/", &headers)], Compression::SNAPPY);
    assert_refused(parquet, "pass the limit of 1048576 headers");
}
