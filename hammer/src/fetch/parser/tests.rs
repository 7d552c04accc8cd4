use std::io::{Cursor, Write};

use headcount_store::Origin;
use proptest::prelude::*;

use super::*;

fn entries(list: impl Into<Vec<u8>>) -> Result<(Vec<Entry>, u64), Error> {
    let skipped = Arc::<Mutex<Skipped>>::default();
    let parser = Parser::new(
        Lines::new("list", Box::new(Cursor::new(list.into())))?,
        skipped.clone(),
    );
    let entries = parser.collect::<Result<_, _>>()?;
    Ok((entries, lock(&skipped).lines))
}

/// Each entry as `URL` or `URL=RANK`, and the number of skipped lines.
fn parse(list: impl Into<Vec<u8>>) -> Result<(String, u64), Error> {
    let (entries, skipped) = entries(list)?;
    let show =
        |Entry { text, rank, .. }| rank.map_or(text.clone(), |rank| format!("{text}={rank}"));
    Ok((
        entries.into_iter().map(show).collect::<Vec<_>>().join(" "),
        skipped,
    ))
}

const RANKED: &str = "https://a.example/=1 https://b.example/=2000";

#[test]
fn every_form_of_a_ranked_list_reads_the_same() {
    for list in [
        "1,a.example\n2000,b.example\n",
        "\u{feff}1,a.example\r\n\r\n,\r\n2000,b.example",
        "1;a.example\r2.000;b.example\r",
        " 1 \t a.example \n2 000\tb.example # new\n",
        "\"1\",\"a.example\"\n\"2,000\",\"b.example\"\n",
        "1,a.example\n2.0E+03,b.example\n",
        "a.example,1.0\nb.example,2000.0\n",
        "origin,rank\nhttps://a.example/,1\nhttps://b.example/,2000\n",
        "Top sites, June\n\n# by url, rank\n RANK ; Url ;\n1;a.example;\n;;\n2000;b.example;\n",
        "sep=;\n#;url;rank\n7;a.example;1\n8;b.example;2000\n",
        "note,request,rank\n\"two\r\nlines\",a.example,1\nc.example,b.example,2000\n",
        "Position,Site\n1,a.example\n2000,b.example\n",
        "Crawl, June\nLink;Status;Rank\nhttps://a.example/;200;1\nhttps://b.example/;404;2000\n",
        "origin,link,rank\nUS,https://a.example/,1\nDE,https://b.example/,2000\n",
        "[{\"link\":\"a.example\",\"rank\":1},\n {\"url\":\"b.example\",\"rank\":2000}\n]",
        "{\"url\":\"a.example\",\"rank\":1}\r\n\r\n{\"Rank\":\"2000\",\"origin\":\"b.example\"}\n",
    ] {
        assert_eq!(parse(list).unwrap(), (RANKED.into(), 0), "{list:?}");
    }
}

#[test]
fn gzip_and_utf16_are_read() {
    let list = "\u{feff}1\ta.example\r\n2000\tb.example\r\n";
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(list.as_bytes()).unwrap();
    for bytes in [
        gzip.finish().unwrap(),
        list.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(parse(bytes).unwrap(), (RANKED.into(), 0));
    }
}

#[test]
fn urls_are_kept_whole() {
    for (list, expected) in [
        (
            "HTTP://A.example:80/x,y;z?q=1,2#f",
            "HTTP://A.example:80/x,y;z?q=1,2#f",
        ),
        (
            "url\nhttp://a.example/1,2\nhttp://a.example/3,",
            "http://a.example/1,2 http://a.example/3,",
        ),
        (
            "http://a.example/,,\nhttp://a.example/1,2,,",
            "http://a.example/ http://a.example/1,2",
        ),
        ("\"http://a.example/1,2\"", "http://a.example/1,2"),
        (
            "http://a.example/1,2\n\nhttp://a.example/3\nhttp://a.example/4;5",
            "http://a.example/1,2 http://a.example/3 http://a.example/4;5",
        ),
        (
            "#N/A,a.example\n#REF!,b.example\n#3,c.example",
            "https://a.example/ https://b.example/",
        ),
        ("http://a.example/;id=1", "http://a.example/;id=1"),
        ("url\na.example/map/52,13", "https://a.example/map/52,13"),
        (
            "a.example\na.example/52,13",
            "https://a.example/ https://a.example/52,13",
        ),
        ("1,\"http://a.example/a\",news", "http://a.example/a=1"),
        ("1\thttp://a.example/a\tnews", "http://a.example/a=1"),
        (
            "a.example\nhttp://a.example/?u=http://b,http://c",
            "https://a.example/ http://a.example/?u=http://b,http://c",
        ),
        (
            "Address,Status Code\nhttp://a.example/a,200\nhttp://a.example/b,200",
            "http://a.example/a http://a.example/b",
        ),
        (
            "Status\tPage\n200\thttp://a.example/a,b",
            "http://a.example/a,b",
        ),
        (
            "[\"http://a.example/a,1\",\"http://a.example/b\"]",
            "http://a.example/a,1 http://a.example/b",
        ),
        (
            "https://a.example,1\nhttps://b.example/b,2",
            "https://a.example=1 https://b.example/b=2",
        ),
        ("https://a.example,1000", "https://a.example=1000"),
        (
            "bücher.example\nhttp://BÜCHER.example/a",
            "https://xn--bcher-kva.example/ http://xn--bcher-kva.example/a",
        ),
        ("http://user:secret@a.example/", "http://a.example/"),
        (
            "localhost:81\n127.100.100.100\n[::1]\na.example/b",
            "https://localhost:81/ https://127.100.100.100/ https://[::1]/ https://a.example/b",
        ),
    ] {
        assert_eq!(parse(list).unwrap(), (expected.into(), 0), "{list:?}");
    }
}

#[test]
fn what_is_no_url_is_counted() {
    for line in [
        "Sites",
        "Top sites 2.0",
        "42",
        "1.5",
        "2026.01.02",
        "me@a.example",
        "ftp://a.example/",
        "/a.b",
        "{\"id\":1}",
    ] {
        assert_eq!(
            parse(format!("a.example\n{line}\n")).unwrap(),
            ("https://a.example/".into(), 1),
            "{line}"
        );
    }
}

#[test]
fn faults_name_their_line() {
    let endless = [&b"a.example\n"[..], &vec![b'x'; 17 << 20]].concat();
    let long_url = [&b"http://a.example/"[..], &[b'x'; 64 << 10]].concat();
    let wide = [&b"a.example"[..], &b",x".repeat(1 << 16)].concat();
    for (list, message) in [
        (
            &b"url,rank\r\n\r\na.example,top\r\n"[..],
            "list, line 3: the rank \"top\"",
        ),
        (
            b"url,rank\nhttp://a.example/x,y,1\n",
            "list, line 2: the row has more cells",
        ),
        (
            b"url,note\na.example,\"open\nb.example,x\n",
            "list, line 2: a quote",
        ),
        (
            b"b\xfccher.example\n",
            "list, line 1: the line is not UTF-8",
        ),
        (
            b"http://a.example/caf\xe9\n",
            "list, line 1: the line is not UTF-8",
        ),
        (b"1,a.example\ntop,b.example", "list, line 2: the rank"),
        (
            b"{\"url\":\"a.example\"},\n",
            "list, line 1: not valid JSON",
        ),
        (
            b"http://a.example/a,1\nhttp://a.example/b,2\n",
            "list, line 1: the \",\" in",
        ),
        (
            b"http://a.example/a,\nhttp://a.example/b,2\n",
            "list, line 2: the \",\" in",
        ),
        (b"a.example/map/52,13\n", "list, line 1: the \",\" in"),
        (
            b"1,http://a.example/52,13\n2,b.example",
            "list, line 1: the \",\" in",
        ),
        (&long_url, "list, line 1: \"http://a.example/xxx"),
        (&wide, "list, line 1: the row has more than 65536 cells"),
        (b"http://a.example/a;Alpha\n", "list, line 1: the \";\" in"),
        (b"http://a.example/a Alpha\n", "list, line 1: the \" \" in"),
        (b"http://a.example/a|200\n", "list, line 1: the \"|\" in"),
        (
            b"a.example\nhttp://a.example/a http://a.example/b",
            "list, line 2: there are several URLs",
        ),
        (
            b"url\nhttp://a.example/a,http://a.example/b",
            "list, line 2: there are several URLs",
        ),
        (
            b"From,To\nhttp://a.example/,http://b.example/",
            "list, line 2: both",
        ),
        (
            b"{\"from\":\"http://a.example/\",\"to\":\"http://b.example/\"}",
            "list, line 1: both",
        ),
        (
            b"1,a.example\n2,http://a.example/x,y",
            "list, line 2: the row has more cells",
        ),
        (b"[\"a.example\",\n", "list, line 1: not a valid JSON array"),
        ("１,a.example".as_bytes(), "list, line 1: the rank"),
        (b"PK\x03\x04", "list: this is a zip file"),
        (&endless, "list, line 2: the line is longer than 16 MiB"),
    ] {
        let error = parse(list).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_recorded_origin_is_the_one_that_is_asked(
        list in "((url|rank|1,|http://|http://)?a\\.b[1é@\\[/\\\\,;\t\"#{: a]{0,6}[\r\n]){0,6}",
    ) {
        for Entry { url, text, .. } in entries(list).unwrap_or_default().0 {
            let mut recorded = Vec::new();
            Origin::of(text.as_bytes()).unwrap().write(&mut recorded);
            let (host, port) = (url.host_str().unwrap(), url.port_or_known_default().unwrap());
            prop_assert_eq!(recorded, format!("{}://{host}:{port}", url.scheme()).into_bytes());
        }
    }
}
