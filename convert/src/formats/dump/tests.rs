use headcount_store::{Batch, Fact};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// A row of `width` columns as `mysqldump` writes it, with these cells and NULL in the others.
fn row(dialect: Dialect, width: usize, cells: &[(usize, &[u8])]) -> Vec<u8> {
    let base: [(usize, &[u8]); 4] = [
        (0, b"1"),
        (1, b"7"),
        (5, b"http://a.example/"),
        (15, b"200"),
    ];
    let (quote, separator) = match dialect {
        Dialect::Quoted => (&b"\""[..], b','),
        Dialect::Tabs => (&b""[..], b'\t'),
    };
    let special = quote.first().copied().unwrap_or(separator);
    let mut text = Vec::new();
    for column in 0..width {
        match cells.iter().chain(&base).find(|cell| cell.0 == column) {
            None => text.extend(b"\\N"),
            Some((_, value)) => {
                text.extend(quote);
                for &byte in *value {
                    match byte {
                        0 => text.extend(b"\\0"),
                        _ if [b'\\', b'\n', special].contains(&byte) => text.extend([b'\\', byte]),
                        _ => text.push(byte),
                    }
                }
                text.extend(quote);
            }
        }
        text.push(if column + 1 < width { separator } else { b'\n' });
    }
    text
}

fn parse(dialect: Dialect, chunks: &[&[u8]]) -> Batch {
    let dump = Dump {
        dialect,
        other_headers: true,
        first_width: Some(61),
    };
    let mut parsed = Parsed::new(false);
    chunks
        .iter()
        .for_each(|chunk| dump.parse(chunk, &mut parsed));
    parsed.batch
}

fn headers(batch: &Batch) -> Vec<String> {
    let lines = batch.iter().flat_map(|record| record.lines());
    let show = |line: headcount_store::Line<'_>| {
        let cut = if line.truncated { "…" } else { "" };
        format!(
            "{}: {}{cut}",
            line.name.escape_ascii(),
            line.value.escape_ascii()
        )
    };
    lines.map(show).collect()
}

#[test]
fn other_headers_split_only_before_a_name() {
    let cases: [(&[u8], &[&str]); 7] = [
        (b"A = 1, B = 2", &["a: 1", "b: 2"]),
        (b"A = x, y, B = ", &["a: x, y", "b: "]),
        (b"A = , B = = 1", &["a: ", "b: = 1"]),
        (b"A = k = v, w x = 1", &["a: k = v, w x = 1"]),
        (b":status = 200, A = 1, :x = 2", &["a: 1"]),
        (b"Bad Name = 1, A = 1\n2", &["bad name: 1", "a: 1", "a: 2"]),
        (b"Set-Cookie = a=bc; Secure", &["set-cookie: a=**; Secure"]),
    ];
    for (text, expected) in cases {
        let row = row(Dialect::Quoted, 61, &[(23, text)]);
        assert_eq!(headers(&parse(Dialect::Quoted, &[&row])), expected);
    }
}

#[test]
fn a_full_other_headers_column_marks_its_last_value_truncated() {
    let mut text = b"A = 1, B = ".to_vec();
    text.resize(65_535, b'x');
    let lines = headers(&parse(
        Dialect::Tabs,
        &[&row(Dialect::Tabs, 61, &[(23, &text)])],
    ));
    assert_eq!(lines[0], "a: 1");
    assert!(lines[1].ends_with("x…"));
}

#[test]
fn older_layouts_have_no_crawl_and_take_the_type_from_the_mime_type() {
    let cells: [(usize, &[u8]); 3] = [(22, b"text/css"), (57, b"600"), (58, b"own")];
    for (width, page, kind) in [(55, "7", "css"), (57, "7", "css"), (61, "600/7", "own")] {
        let batch = parse(Dialect::Quoted, &[&row(Dialect::Quoted, width, &cells)]);
        let record = batch.iter().next().unwrap();
        assert_eq!(record.fact(Fact::Page), Some(page.as_bytes()));
        assert_eq!(record.fact(Fact::Type), Some(kind.as_bytes()));
    }
}

#[test]
fn a_last_row_cut_anywhere_gives_no_record() {
    let whole = row(Dialect::Quoted, 61, &[(55, b"cdn"), (60, b"png")]);
    for end in 0..whole.len() - 1 {
        assert!(parse(Dialect::Quoted, &[&whole[..end]]).is_empty(), "{end}");
    }
    assert_eq!(
        parse(Dialect::Quoted, &[&whole[..whole.len() - 1]]).len(),
        1
    );
}

/// The cells of a quoted row, read a byte at a time, as a check on the masks.
fn quoted_cells(mut row: &[u8]) -> Option<Vec<&[u8]>> {
    let mut cells = Vec::new();
    loop {
        let mut end = 1;
        if row.starts_with(b"\\N") {
            cells.push(&row[..0]);
        } else {
            row.strip_prefix(b"\"")?;
            while *row.get(end)? != b'"' {
                end += if row[end] == b'\\' { 2 } else { 1 };
            }
            cells.push(&row[1..end]);
        }
        match &row[end + 1..] {
            [] => return Some(cells),
            rest => row = rest.strip_prefix(b",")?,
        }
    }
}

#[test]
fn cells_and_faults_are_found_across_the_edge_of_a_group_of_lanes() {
    let endings = [
        r#"","b""#,
        r#"",\N,"""#,
        r#"\"\\""#,
        r#"",x"#,
        r#"",\x"#,
        r#""x"#,
        r#"","#,
        "",
    ];
    for (padding, ending) in (500..520).flat_map(|padding| endings.map(|it| (padding, it))) {
        let text = format!("\"{}{ending}", ",".repeat(padding));
        let mut cells = Cells::new(Dialect::Quoted);
        let split = cells.split(text.as_bytes());
        let found = Vec::from_iter((0..cells.len()).map(|at| cells.raw(at)));
        match quoted_cells(text.as_bytes()) {
            Some(expected) => assert_eq!((split, found), (Ok(()), expected)),
            None => {
                let column = format!("(column {},", usize::from(ending.contains(',')));
                assert!(split.unwrap_err().contains(&column), "{padding} {ending}");
            }
        }
    }
}

fn awkward_bytes(most: usize) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(
        prop::sample::select(&b"\\\\\"\n\r\t\0,N0 =a\xe9"[..]),
        0..most,
    )
}

fn dialects() -> impl Strategy<Value = Dialect> {
    prop::sample::select(&[Dialect::Quoted, Dialect::Tabs][..])
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn values_survive_wherever_chunks_are_cut(
        dialect in dialects(),
        values in prop::collection::vec(awkward_bytes(140), 1..6),
        crlf: bool,
        cut: prop::sample::Index,
    ) {
        let (mut text, mut expected) = (Vec::new(), Batch::default());
        for value in &values {
            text.extend(row(dialect, 61, &[(50, value)]));
            let mut record = expected.start(b"http://a.example/", None).unwrap();
            record.header(b"server", value);
            record.finish().unwrap();
        }
        if crlf {
            text = text.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
        }
        let end = Dump::whole_rows(&text[..cut.index(text.len())]).unwrap_or(0);
        let batch = parse(dialect, &[&text[..end], &text[end..]]);
        prop_assert_eq!(batch.len(), values.len());
        prop_assert_eq!(headers(&batch), headers(&expected));
    }

    #[test]
    fn masks_agree_with_reading_each_byte(
        values in prop::collection::vec(awkward_bytes(90), 3),
        noise in awkward_bytes(3),
        at: prop::sample::Index,
    ) {
        let mut text = row(Dialect::Quoted, 7, &[(2, &values[0]), (3, &values[1]), (6, &values[2])]);
        text.pop();
        let at = at.index(text.len());
        text.splice(at..at, noise);
        let mut cells = Cells::new(Dialect::Quoted);
        let split = cells.split(&text).ok();
        let found = split.map(|()| Vec::from_iter((0..cells.len()).map(|at| cells.raw(at))));
        prop_assert_eq!(found, quoted_cells(&text));
    }

    #[test]
    fn damaged_text_gives_the_same_records_wherever_it_is_cut(
        dialect in dialects(),
        noise in awkward_bytes(6),
        at: prop::sample::Index,
        cut: prop::sample::Index,
    ) {
        let mut text = row(dialect, 61, &[(23, b"A = 1, B = \"2\""), (50, b"a\nb")]).repeat(3);
        let at = at.index(text.len());
        text.splice(at..at, noise);
        let end = Dump::whole_rows(&text[..cut.index(text.len())]).unwrap_or(0);
        let whole = parse(dialect, &[&text]);
        prop_assert!(!whole.is_empty());
        prop_assert_eq!(parse(dialect, &[&text[..end], &text[end..]]), whole);
    }
}
