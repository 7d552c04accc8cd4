use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use headcount_convert::cli::failure_writing;
use headcount_convert::{Group, read};
use headcount_report::TextRef;
use headcount_store::{Batch, Fact, Record};

use super::{Failure, Records, SelectArgs};
use crate::names::{DERIVED, derive};

/// The arguments of `cat`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct CatArgs {
    /// Header files, or anything that `convert` reads
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    select: SelectArgs,
}

impl CatArgs {
    /// Prints the records as JSON Lines.
    pub fn run(&self) -> Result<(), Failure> {
        let mut records = Records::new(&self.files, &self.select, None)?;
        if io::stdout().is_terminal() {
            records.options.progress = headcount_console::progress_bar(true);
        }
        let to_lines = |batches: &[Batch]| {
            let mut lines =
                Vec::with_capacity(batches.iter().map(Batch::size).sum::<usize>() / 2 * 3);
            let all = batches.iter().flat_map(Batch::iter);
            for record in all.filter(|&record| records.keeps(record)) {
                write_line(record, &mut lines);
            }
            lines
        };
        let print = |lines: Vec<u8>| io::stdout().write_all(&lines);
        let summary = read(
            &records.inputs,
            &records.options,
            Group::Streamed,
            to_lines,
            print,
        );
        records.finish(&summary.map_err(|error| failure_writing("standard output", error))?)
    }
}

fn write_line(record: Record<'_>, out: &mut Vec<u8>) {
    let mut facts = [None; Fact::ALL.len()];
    for (fact, value) in record.facts() {
        facts[fact as usize] = Some(value);
    }
    let [url, origin, status, others @ ..] = facts;
    for (start, fact, value) in [
        (&b"{\"url\":"[..], Fact::Url, url),
        (b",\"origin\":", Fact::Origin, origin),
        (b",\"status\":", Fact::Status, status),
    ] {
        out.extend_from_slice(start);
        write_fact(fact, value, out);
    }

    let mut truncated = Vec::new();
    write_key("headers", out);
    write_list(record.lines(), out, |line, out| {
        write_list([line.name, line.value], out, |text, out| {
            TextRef(text).write_json(out);
        });
        if line.truncated {
            truncated.push(TextRef(line.name));
        }
    });
    if !truncated.is_empty() {
        truncated.dedup();
        write_key("truncated", out);
        write_list(truncated, out, TextRef::write_json);
    }

    for name in DERIVED {
        write_key(&name[1..], out);
        TextRef(&derive(name, origin.unwrap_or_default())).write_json(out);
    }
    for (&fact, value) in Fact::ALL[3..].iter().zip(others) {
        if value.is_some() {
            write_key(&fact.name()[1..], out);
            write_fact(fact, value, out);
        }
    }
    out.extend_from_slice(b"}\n");
}

#[inline]
fn write_key(key: &str, out: &mut Vec<u8>) {
    out.extend_from_slice(b",\"");
    out.extend_from_slice(key.as_bytes());
    out.extend_from_slice(b"\":");
}

fn write_fact(fact: Fact, value: Option<&[u8]>, out: &mut Vec<u8>) {
    let is_integer = |text: &[u8]| match text.strip_prefix(b"-").unwrap_or(text) {
        [] | [b'0', _, ..] => false,
        digits => digits.iter().all(u8::is_ascii_digit),
    };
    match value {
        None => out.extend_from_slice(b"null"),
        Some(truth @ (b"true" | b"false")) if fact == Fact::Main => out.extend_from_slice(truth),
        Some(number) if fact.is_number() && is_integer(number) => out.extend_from_slice(number),
        Some(text) => TextRef(text).write_json(out),
    }
}

#[inline]
fn write_list<T>(
    items: impl IntoIterator<Item = T>,
    out: &mut Vec<u8>,
    mut write: impl FnMut(T, &mut Vec<u8>),
) {
    out.push(b'[');
    for item in items {
        write(item, out);
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.push(b']');
}
