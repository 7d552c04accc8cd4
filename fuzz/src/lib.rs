//! What each fuzz target does with its input. An error is a right answer to any input, so a target
//! fails only by a panic, by taking too much time or memory, or on one of the assertions here.

mod forge;

use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::LazyLock;

use headcount_convert::{Inputs, Options};
use headcount_fields::syntax::split_once;
use headcount_fields::{Fault, Header, any_field, rules};
use headcount_runner::{Dataset, Query};
use headcount_store::{Batch, HeaderFile, trim_blanks};
use tempfile::NamedTempFile;

const SEEDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/seeds");

/// Reads a capture in whichever format it seems to have, with and without salvage.
pub fn capture(bytes: &[u8]) {
    let file = on_disk(bytes);
    let inputs = Inputs::list([file.path()]).unwrap();
    let records = |salvage| {
        let options = Options {
            salvage,
            ..options()
        };
        let lines = |batches: &[Batch]| batches.iter().map(count_lines).sum::<usize>();
        let summary = headcount_convert::read(&inputs, &options, lines, |_| Ok(()));
        summary.ok().map(|summary| summary.records())
    };
    let (strict, salvaged) = (records(false), records(true));
    assert!(strict.is_none() || strict == salvaged);
}

/// Reads an HTTP/1 response as the live commands do.
pub fn http1(bytes: &[u8]) {
    headcount_hammer::replay(bytes, false, assert_one_line);
}

/// Reads HTTP/2 frames, with the HPACK in them.
pub fn http2(bytes: &[u8]) {
    headcount_hammer::replay(bytes, true, assert_one_line);
}

/// Edits a sound header file under its checksums, reads its records, and asks it a question.
pub fn header_file(bytes: &[u8]) {
    static SOUND: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
        [
            converted_seeds(),
            include_bytes!("../../tests/formats/version-1.gz").into(),
            include_bytes!("../../tests/formats/version-2.gz").into(),
        ]
    });
    const QUESTIONS: [&str; 5] = [":name", "content-type", ":url", ":origin", ":finding"];

    let [file, question, edits @ ..] = bytes else {
        return;
    };
    let (sound, question) = (pick(&*SOUND, *file), pick(&QUESTIONS, *question));
    let Some(forged) = forge::edit(sound, edits) else {
        return;
    };
    let forged = on_disk(&forged);
    for open in [HeaderFile::new, HeaderFile::salvage] {
        let Ok(file) = open(forged.reopen().unwrap()) else {
            continue;
        };
        for (block, records) in file.block_records().enumerate() {
            let mut batch = Batch::default();
            if file.read_block(block, &mut batch).is_ok() {
                assert_eq!(batch.len(), records);
                count_lines(&batch);
            }
        }
        let _ = file.check_ids();
    }
    let query = Query::new().by(":type").unwrap();
    let _ = dataset(forged.path()).top(question, &query);
}

/// Parses an expression, and evaluates it in the role that the first byte chooses.
pub fn expression(bytes: &[u8]) {
    static CRAWL: LazyLock<(Dataset, NamedTempFile)> = LazyLock::new(|| {
        let file = on_disk(&converted_seeds());
        (dataset(file.path()), file)
    });
    let Some((role, Ok(text))) = bytes.split_first().map(|it| (it.0, str::from_utf8(it.1))) else {
        return;
    };
    let (crawl, query) = (&CRAWL.0, Query::new());
    let top = |query| crawl.top("server", &query);
    let _ = match role % 5 {
        0 => crawl.top(text, &query),
        1 => crawl.stats(text, None, &query),
        2 => query.filter(text).and_then(top),
        3 => query.by(text).and_then(top),
        _ => query.weight(text).and_then(top),
    }
    .map_err(|error| error.to_string());
}

/// Reads lines that each have a field's name, a space and a value. Each header and each rule is
/// given what it reads.
pub fn fields(bytes: &[u8]) {
    let lines = bytes.split(|&byte| byte == b'\n');
    let lines = lines.filter_map(|line| split_once(line, b' '));
    let lines = Vec::from_iter(lines.map(|(name, value)| (name, trim_blanks(value))));
    let lines_of = |name: &[u8]| {
        let named = lines.iter().filter(|line| line.0 == name);
        Vec::from_iter(named.map(|line| line.1))
    };
    for &(name, value) in &lines {
        let lines = lines_of(name);
        assert_within(&any_field::check(name, lines.iter().copied()), &lines);
        if let Some(header) = Header::named(name) {
            header.parts(lines, |_| {});
            header.number(value);
        }
    }
    for rule in rules::all() {
        let combined = Vec::from_iter(rule.inputs.iter().filter_map(|input| {
            let lines = lines_of(input.field.as_bytes());
            let joiner = if input.field == "set-cookie" {
                "\n"
            } else {
                ", "
            };
            (!lines.is_empty()).then(|| (input.field, lines.join(joiner.as_bytes())))
        }));
        let faults = rule.check_fields(|name| Some(&*combined.iter().find(|it| it.0 == name)?.1));
        assert_within(&faults, &lines_of(rule.subject().as_bytes()));
    }
}

/// `check` marks the faulty bytes, so they must be in the field.
fn assert_within(faults: &[Fault], lines: &[&[u8]]) {
    for fault in faults.iter().filter(|fault| fault.bytes.is_some()) {
        let place = fault.place(lines.iter().copied());
        let marked = place.and_then(|place| lines[place.line].get(place.bytes));
        assert!(marked.is_some(), "{fault:?}");
    }
}

fn assert_one_line(name: &[u8], value: &[u8]) {
    assert!(
        !name
            .iter()
            .chain(value)
            .any(|byte| b"\0\r\n".contains(byte))
    );
}

fn count_lines(batch: &Batch) -> usize {
    batch.iter().map(|record| record.lines().count()).sum()
}

fn pick<T>(choices: &[T], byte: u8) -> &T {
    &choices[usize::from(byte) % choices.len()]
}

fn options() -> Options {
    let mut options = Options {
        other_headers: true,
        ..Options::default()
    };
    options.resources.threads = NonZeroUsize::new(1);
    options
}

fn dataset(path: &Path) -> Dataset {
    Dataset::new(Inputs::list([path]).unwrap(), options())
}

fn on_disk(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    file
}

/// A small header file of the current version.
fn converted_seeds() -> Vec<u8> {
    let inputs = Inputs::list([format!("{SEEDS}/json/bigquery.jsonl")]).unwrap();
    let converted = headcount_convert::convert(&inputs, &options(), Vec::new(), &|_| true);
    converted.unwrap().0
}
