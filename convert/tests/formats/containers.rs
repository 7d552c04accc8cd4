//! Compression, encodings and archives give the records of the files inside them.

use std::io::{Cursor, Write};

use headcount_convert::Options;
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use crate::samples::{entry, har, row, warc_response};
use crate::support::{assert_refused, gzip, read, read_with, salvaging};

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn zip_with(method: CompressionMethod, files: Files<'_>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = SimpleFileOptions::default().compression_method(method);
        archive.start_file(*name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn zip(files: Files<'_>) -> Vec<u8> {
    zip_with(CompressionMethod::Deflated, files)
}

fn tar(files: Files<'_>) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

fn zstd(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    zstd::encode_all(bytes.as_ref(), 1).unwrap()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

fn skippable_frame(first_byte: u8, content: &[u8]) -> Vec<u8> {
    let length = (content.len() as u32).to_le_bytes();
    [&[first_byte, 0x2a, 0x4d, 0x18], &length[..], content].concat()
}

fn har_of(site: &str) -> Vec<u8> {
    har([entry(&format!("http://{site}/"), 200, &[("server", "é")])]).into()
}

#[test]
fn every_wrapping_gives_the_same_records() {
    let url = "http://a.example/";
    let headers = [("server", "é😀")];
    for text in [
        har([entry(url, 200, &headers)]),
        row(url, &headers),
        format!("[\n  {}]\n", row(url, &headers)),
        warc_response(url, &headers),
        "HTTP/2 200\r\nserver: é😀\r\n\r\n".into(),
    ] {
        let (bytes, expected) = (text.as_bytes(), read(&text).responses);
        assert_eq!(expected.len(), 1);
        let (front, back) = bytes.split_at(9);
        let mut compressor = zstd::bulk::Compressor::with_dictionary(1, bytes).unwrap();
        let with_dictionary = compressor.compress(bytes).unwrap();
        let file = [("folder/file", bytes)];
        let (mut old_tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_old());
        header.set_size(bytes.len() as u64);
        old_tar.append_data(&mut header, "file", bytes).unwrap();
        for (name, wrapped) in [
            ("zstd", zstd(bytes)),
            ("two frames", [zstd(front), zstd(back)].concat()),
            (
                "pzstd",
                [skippable_frame(0x50, b"1234"), zstd(bytes)].concat(),
            ),
            (
                "dictionary",
                [skippable_frame(0x5d, &zstd(bytes)), with_dictionary].concat(),
            ),
            ("gzip of zstd", gzip(zstd(bytes))),
            ("padded gzip", [gzip(bytes), vec![0; 10240]].concat()),
            ("UTF-16LE", utf16(&text, u16::to_le_bytes)),
            ("gzipped UTF-16BE", gzip(utf16(&text, u16::to_be_bytes))),
            ("zip", zip(&file)),
            ("stored zip", zip_with(CompressionMethod::Stored, &file)),
            ("gzipped zip", gzip(zip(&file))),
            ("tar", tar(&file)),
            ("version 7 tar", old_tar.into_inner().unwrap()),
            ("tar.zst", zstd(tar(&file))),
            ("long name", tar(&[(&"n".repeat(300), bytes)])),
            (
                "nested",
                gzip(tar(&[("a.zip", &zip(&[("b.gz", &gzip(bytes))]))])),
            ),
        ] {
            let outcome = read_with(&[wrapped], &Options::default());
            assert_eq!(
                outcome.map(|read| read.responses).as_ref(),
                Ok(&expected),
                "{name}"
            );
        }
    }
}

#[test]
fn each_file_of_an_archive_is_a_source_or_is_named() {
    let (a, b) = (har_of("a"), har_of("b"));
    let warc = gzip(warc_response("http://a/", &[("server", "x")]));
    let hars: Files<'_> = &[
        ("x/b.har", &b),
        ("x/README", b"Our captures"),
        ("__MACOSX/x/._a.har", b"\0\x05\x16\x07"),
        ("x/a.har", &a),
        ("x/copy.har", &a),
    ];
    let joined = [tar(&hars[..2]), tar(&hars[2..])].concat();
    let of_hars = ("x/b.har x/a.har", "__MACOSX/x/._a.har x/README");
    for (archive, (sources, others)) in [
        (zip(hars), of_hars),
        (tar(hars), of_hars),
        (joined, of_hars),
        (
            zip(&[("har.har", &a), ("0a1b.json", &b)]),
            ("har.har", "0a1b.json"),
        ),
        (
            zip(&[
                ("archive/data.warc.gz", &warc),
                ("datapackage.json", b"{}"),
                ("indexes/index", b"\0\x01"),
            ]),
            ("archive/data.warc.gz", "datapackage.json indexes/index"),
        ),
    ] {
        let metadata = read(archive).metadata;
        let paths =
            |names: &str| Vec::from_iter(names.split(' ').map(|name| format!("0000/{name}")));
        let names = metadata.sources.into_iter().map(|source| source.name);
        assert_eq!(Vec::from_iter(names), paths(sources));
        assert_eq!(Vec::from_iter(metadata.not_captures.names), paths(others));
    }
}

#[test]
fn an_archive_that_is_cut_short_anywhere_is_an_error() {
    let rows = row("http://a/", &[("server", "x")]).repeat(20);
    let inner = zip_with(CompressionMethod::Stored, &[("b.har", &har_of("b"))]);
    let files: Files<'_> = &[("a.json", rows.as_bytes()), ("b.zip", &inner)];
    // One block of zeros is enough to end a tar archive.
    let (plain, stored) = (tar(files), zip_with(CompressionMethod::Stored, files));
    for whole in [
        &plain[..plain.len() - 512],
        &gzip(&plain),
        &zstd(&plain),
        &stored,
    ] {
        assert_eq!(read(whole).responses.len(), 21);
        for length in (1..whole.len()).rev().step_by(7) {
            let outcome = read_with(&[&whole[..length]], &Options::default());
            assert!(outcome.is_err(), "{length} of {}", whole.len());
        }
    }
}

#[test]
fn a_damaged_file_in_an_archive_is_named_and_the_others_can_be_salvaged() {
    let (a, b, c) = (har_of("a"), har_of("b"), har_of("c"));
    let files: Files<'_> = &[("a.har", &a), ("b.har", &b[..30]), ("c.har", &c)];
    for archive in [zip(files), tar(files)] {
        let error = read_with(&[&archive], &Options::default()).unwrap_err();
        assert!(error.contains("0000/b.har: "), "{error}");
        let outcome = read_with(&[&archive], &salvaging()).unwrap();
        assert_eq!(outcome.show(":url"), ["http://a/", "http://c/"]);
    }
    let mut altered = zip_with(CompressionMethod::Stored, &[("a.har", &a)]);
    let at = memchr::memmem::find(&altered, b"//a/").unwrap();
    altered[at + 2] = b'z';
    assert!(read_with(&[altered], &Options::default()).is_err());
}

#[test]
fn limits() {
    let nested = |depth| (0..depth).fold(har_of("a"), |inner, _| zip(&[("a.zip", &inner)]));
    assert_eq!(read(nested(3)).responses.len(), 1);
    let tar_entry = |kind, size| {
        let mut header = tar::Header::new_gnu();
        header.set_path("a.har").unwrap();
        header.set_entry_type(kind);
        header.set_size(size);
        header.set_cksum();
        zstd(header.as_bytes())
    };
    let spaces = |megabytes| zstd(vec![b' '; 1 << 20]).repeat(megabytes);
    let body = "WARC/1.1\r\nWARC-Type: resource\r\nContent-Length: 999000000000\r\n\r\n";
    for (bytes, cause) in [
        (nested(4), "nested deeper than the limit of 3"),
        (gzip(zstd(gzip("x"))), "compressed more than twice"),
        (
            tar_entry(tar::EntryType::Regular, 3 << 30),
            "250 times its size",
        ),
        ([zstd(body), spaces(2200)].concat(), "250 times its size"),
        (
            [tar_entry(tar::EntryType::GNULongName, 1 << 30), spaces(20)].concat(),
            "a tar header is longer than the limit",
        ),
        // A frame that asks for a window of 1 GiB.
        (b"\x28\xb5\x2f\xfd\x00\xa0\x01\0\0".to_vec(), "--long=31"),
    ] {
        let error = read_with(&[bytes], &Options::default()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn other_containers_are_refused_by_name_with_the_remedy() {
    let mut bzip2_zip = zip(&[("a.har", b"{}")]);
    let directory = memchr::memmem::find(&bzip2_zip, b"PK\x01\x02").unwrap();
    (bzip2_zip[8], bzip2_zip[directory + 10]) = (12, 12);
    for (bytes, remedy) in [
        (&b"\xfd7zXZ\0\0\x04"[..], "xz -dc"),
        (b"BZh91AY&SY", "bzip2 -dc"),
        (b"7z\xbc\xaf\x27\x1c", "7z x"),
        (
            &gzip("filedesc://a.arc 0.0.0.0 2008 text/plain 76\n"),
            "warcio recompress",
        ),
        (b"page,url,response_headers\r\n", "as JSON or Parquet"),
        (b"*   Trying 192.0.2.1:443...\n", "curl -I"),
        (b"{\0\"\0l\0", "save it as UTF-8"),
        (b"PK\x03\x04", "zip -FF"),
        (b"PK\x07\x08", "zip -s 0"),
        (b"  % Total    % Received\nHTTP/2 200\n", "curl -sI"),
        (b"$ curl -I a.example\nHTTP/2 200\n", "begin on line 2"),
        (b"// June\n```json\n{\"log\": {}}\n```", "begin on line 3"),
        (b"1;1;1580515203;739;GET;http://a/;", "as it was downloaded"),
        (&bzip2_zip, "other than deflate or zstd"),
    ] {
        assert_refused(bytes, remedy);
    }
}

#[test]
fn the_array_that_bq_prints() {
    let [a, b] = ["http://a/", "http://b/"].map(|url| row(url, &[("server", "x")]));
    let outcome = read(format!("[{a},{b}]\n[]\n[{a}]"));
    assert_eq!(
        outcome.show(":url"),
        ["http://a/", "http://b/", "http://a/"]
    );
    assert_refused(format!("[{a},{b}"), "row 3: the JSON is cut short");
    assert_refused(
        r#"[{"url": "http://a/"}]"#,
        "row 1: the export has no `response_headers`",
    );
    assert_refused("[]\n", "no HTTP response found");
}
