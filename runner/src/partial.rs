//! Partial results: a question's counts over some inputs, to be merged with others.
//!
//! A file is [`MAGIC`], the format's version, the lengths of two parts, the first part (JSON: the
//! question and the inputs), the second (the inputs' [`Metadata`]), one run of counts, and a hash
//! of all that. Numbers are little-endian and 32 bits, and the hash is XXH3 of 128.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};

use headcount_convert::{self as convert, Inputs};
use headcount_report::Input;
use headcount_store::{Coverage, Metadata, Overlap, Verdict, find_duplicates};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::Error;
use crate::count::{Counted, Run, Spill};
use crate::doubts::Doubts;
use crate::tables::{Answer, Question};

const MAGIC: &[u8; 20] = b"\x89headcount partial\r\n";
const VERSION: u32 = 2;
const START_LENGTH: u64 = MAGIC.len() as u64 + 12;
const HASH_LENGTH: u64 = 16;
const MAX_HEAD: u64 = 256 << 20;
const READ_BUFFER: usize = 256 << 10;
/// Partials that are open at once. More are merged in stages.
const FAN_IN: usize = 8;

#[derive(Serialize, Deserialize)]
struct Head {
    question: Question,
    inputs: Vec<Input>,
    failures: u64,
    #[serde(default)]
    doubts: Doubts,
}

pub(crate) fn write(question: Question, answer: Answer, out: &mut dyn Write) -> io::Result<()> {
    let head = serde_json::to_vec(&Head {
        question,
        inputs: answer.inputs,
        failures: answer.failures,
        doubts: answer.doubts,
    })?;
    let metadata = answer.metadata.to_bytes();
    let numbers = [VERSION, head.len() as u32, metadata.len() as u32].map(u32::to_le_bytes);
    let mut out = Hashing(out, Xxh3Default::new());
    for part in [MAGIC, numbers.as_flattened(), &head, &metadata] {
        out.write_all(part)?;
    }
    answer.counted.write(&mut out)?;
    out.0.write_all(&out.1.digest128().to_le_bytes())?;
    out.0.flush()
}

/// Joins partials, as if their inputs had been read in one run.
pub(crate) fn merge(partials: &Inputs, budget: usize) -> Result<(Question, Answer), Error> {
    let mut first: Option<(Question, Coverage, String)> = None;
    let (mut inputs, mut failures) = (Vec::new(), 0);
    let mut metadata = Metadata::new(Coverage::everything());
    let mut doubts = Doubts::default();
    let (mut runs, mut spill) = (Vec::new(), Spill::default());
    for (number, (input, piped)) in without_duplicates(partials, &mut metadata)?
        .into_iter()
        .enumerate()
    {
        let refuse = |cause: String| {
            let path = input.to_string();
            Error::Partial { path, cause }
        };
        if runs.len() == FAN_IN {
            let runs = std::mem::take(&mut runs);
            spill.add(Counted::Runs { runs, budget })?;
        }
        let (head, own, run) = piped
            .map_or_else(|| open(input), Ok)
            .and_then(read)
            .map_err(|e| refuse(e.to_string()))?;
        let (question, coverage, name) =
            first.get_or_insert_with(|| (head.question.clone(), own.coverage, input.to_string()));
        if let Some(what) = difference((question, *coverage), (&head.question, own.coverage)) {
            return Err(refuse(format!(
                "it differs from {name} in {what}; merge only partials of the same command"
            )));
        }
        inputs.extend(head.inputs);
        failures = head.failures.saturating_add(failures);
        doubts = if number == 0 {
            head.doubts
        } else {
            doubts.and(head.doubts)
        };
        metadata.append(own);
        runs.push(run);
    }
    runs.extend(spill.into_runs());
    // The order of the partials must not show in the result.
    inputs.sort_by(|a, b| (&a.path, a.records).cmp(&(&b.path, b.records)));
    metadata.losses.sort();
    let records = inputs.iter().map(|input| input.records);
    metadata.first = metadata.first.map(|_| records.fold(0, u64::saturating_add));
    metadata
        .sources
        .sort_by(|a, b| a.fingerprints.cmp(&b.fingerprints));
    let answer = Answer {
        counted: Counted::Runs { runs, budget },
        inputs,
        metadata,
        failures,
        doubts,
    };
    let (question, ..) = first.ok_or_else(|| Error::Usage("give at least one partial".into()))?;
    Ok((question, answer))
}

/// The partials to merge, each with the temporary copy of it if it came through a pipe.
fn without_duplicates<'a>(
    partials: &'a Inputs,
    notes: &mut Metadata,
) -> Result<Vec<(&'a convert::Input, Option<File>)>, Error> {
    let (mut files, mut sources) = (Vec::new(), Vec::new());
    for input in &partials.files {
        let opened = open(input).and_then(|file| Ok((read(file.try_clone()?)?.1, file)));
        let (metadata, file) = opened.map_err(|error| input.error(error))?;
        sources.push(metadata.sources);
        files.push((input, input.regular_file().is_none().then_some(file)));
    }
    let verdicts = find_duplicates(&Vec::from_iter(sources.iter().map(Vec::as_slice)));
    let mut kept = Vec::new();
    for ((input, piped), verdict) in files.into_iter().zip(verdicts) {
        match verdict {
            Verdict::New => kept.push((input, piped)),
            Verdict::HeldBy(holder) => {
                notes.add_duplicate(&input.name(), &partials.files[holder].name())
            }
            Verdict::Overlaps(other) => {
                return Err(input
                    .error(Overlap(partials.files[other].to_string()))
                    .into());
            }
        }
    }
    Ok(kept)
}

fn difference(a: (&Question, Coverage), b: (&Question, Coverage)) -> Option<&'static str> {
    let filters =
        |question: &Question| std::collections::BTreeSet::from_iter(question.filters.clone());
    let headers = |coverage: Coverage| (coverage.other_headers, coverage.at_most().set_cookie);
    let reads_every_header =
        a.0.sections
            .iter()
            .any(|section| section.reads_every_header);
    let differences = [
        (
            (&a.0.name, &a.0.title) != (&b.0.name, &b.0.title),
            "its analysis",
        ),
        (a.0.version != b.0.version, "the version of headcount"),
        (a.0.sections != b.0.sections, "the version of its analysis"),
        (filters(a.0) != filters(b.0), "its --where filters"),
        (a.0.by != b.0.by, "its --by field"),
        (
            reads_every_header && headers(a.1) != headers(b.1),
            "the headers that its source captured",
        ),
    ];
    let mut differences = differences.into_iter();
    differences.find_map(|(differs, what)| differs.then_some(what))
}

fn read(mut file: File) -> io::Result<(Head, Metadata, Run)> {
    let invalid = |cause: &str| io::Error::new(io::ErrorKind::InvalidData, cause);
    let damaged = || invalid("the partial is damaged or cut short; make it again");
    file.rewind()?;
    let mut start = Vec::new();
    (&file).take(START_LENGTH).read_to_end(&mut start)?;
    let numbers = start.strip_prefix(MAGIC);
    let numbers =
        numbers.ok_or_else(|| invalid("not a partial; `report --partial PATH` writes one"))?;
    let &[version, head_length, metadata_length] = numbers.as_chunks().0 else {
        return Err(damaged());
    };
    if u32::from_le_bytes(version) != VERSION {
        return Err(invalid(
            "the partial is from another version of headcount; make it again",
        ));
    }
    let [head_length, metadata_length] =
        [head_length, metadata_length].map(|length| u64::from(u32::from_le_bytes(length)));
    let run_start = START_LENGTH + head_length + metadata_length;
    let end = file.metadata()?.len().saturating_sub(HASH_LENGTH);
    if run_start > end.min(MAX_HEAD) || !is_intact(&mut file, end)? {
        return Err(damaged());
    }
    let mut parts = vec![0; run_start as usize];
    file.rewind()?;
    file.read_exact(&mut parts)?;
    let (head, metadata) = parts[START_LENGTH as usize..].split_at(head_length as usize);
    let run = Run::new(file, run_start..end);
    if !is_in_order(run.clone()).unwrap_or(false) {
        return Err(damaged());
    }
    Ok((
        serde_json::from_slice(head).map_err(|_| damaged())?,
        Metadata::from_bytes(metadata).ok_or_else(damaged)?,
        run,
    ))
}

/// A partial is read more than once, so one from a pipe is kept in a temporary file.
fn open(input: &convert::Input) -> io::Result<File> {
    let mut pipe: Box<dyn Read> = match (input.regular_file(), input.path()) {
        (Some(path), _) => return File::open(path),
        (None, Some(path)) => Box::new(File::open(path)?),
        (None, None) => Box::new(io::stdin()),
    };
    let (mut start, mut file) = (Vec::new(), tempfile::tempfile()?);
    pipe.by_ref().take(START_LENGTH).read_to_end(&mut start)?;
    file.write_all(&start)?;
    if start.starts_with(MAGIC) {
        io::copy(&mut pipe, &mut file)?;
    }
    file.rewind()?;
    Ok(file)
}

/// Decodes the rows while a fault can still be put down to one file.
fn is_in_order(run: Run) -> io::Result<bool> {
    let (runs, budget) = (vec![run], READ_BUFFER);
    let mut rows = Counted::Runs { runs, budget }.into_rows()?;
    let mut last = (0, Vec::new());
    while rows.advance()? {
        let (order, key) = rows.position();
        if (order, key) <= (last.0, &last.1) {
            return Ok(false);
        }
        last.0 = order;
        key.clone_into(&mut last.1);
    }
    Ok(true)
}

/// Whether the hash at `end` is that of the bytes before it.
fn is_intact(file: &mut File, end: u64) -> io::Result<bool> {
    file.rewind()?;
    let mut hashing = Hashing(&mut io::sink(), Xxh3Default::new());
    let mut body = BufReader::with_capacity(READ_BUFFER, (&*file).take(end));
    io::copy(&mut body, &mut hashing)?;
    let mut stored = [0; HASH_LENGTH as usize];
    file.read_exact(&mut stored)?;
    Ok(stored == hashing.1.digest128().to_le_bytes())
}

struct Hashing<'a>(&'a mut dyn Write, Xxh3Default);

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
