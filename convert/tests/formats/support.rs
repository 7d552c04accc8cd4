use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;
use headcount_convert::{Inputs, Options};
use headcount_store::{Batch, Metadata, Record};
use tempfile::TempDir;

/// A record as text. Bytes outside printable ASCII are escaped.
#[derive(Clone, Debug, PartialEq)]
pub struct Response {
    pub facts: BTreeMap<&'static str, String>,
    /// Each as `name: value`, followed by `…` if it was cut.
    pub lines: Vec<String>,
}

impl Response {
    fn of(record: Record<'_>) -> Self {
        let text = |bytes: &[u8]| bytes.escape_ascii().to_string().replace("\\\"", "\"");
        let lines = record.lines().map(|line| {
            let cut = if line.truncated { "…" } else { "" };
            format!("{}: {}{cut}", text(line.name), text(line.value))
        });
        Self {
            facts: record
                .facts()
                .map(|(fact, value)| (fact.name(), text(value)))
                .collect(),
            lines: lines.collect(),
        }
    }

    /// The values of some facts, such as `":status :type"`, with `-` for an absent one.
    pub fn show(&self, names: &str) -> String {
        let values = names
            .split(' ')
            .map(|name| self.facts.get(name).map_or("-", String::as_str));
        values.collect::<Vec<_>>().join(" ")
    }
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub responses: Vec<Response>,
    pub metadata: Metadata,
}

impl Outcome {
    pub fn show(&self, names: &str) -> Vec<String> {
        self.responses
            .iter()
            .map(|response| response.show(names))
            .collect()
    }

    pub fn skipped(&self) -> Vec<(&str, u64)> {
        let skipped = self.metadata.skipped.iter();
        skipped
            .map(|(reason, count)| (reason.as_str(), *count))
            .collect()
    }
}

pub fn read_path(path: &Path, options: &Options) -> Result<Outcome, String> {
    read_paths(&[path], options)
}

pub fn read_paths(paths: &[impl AsRef<Path>], options: &Options) -> Result<Outcome, String> {
    let inputs = Inputs::list(paths).unwrap();
    let mut responses = Vec::new();
    let map =
        |batches: &[Batch]| Vec::from_iter(batches.iter().flat_map(Batch::iter).map(Response::of));
    let summary = headcount_convert::read(&inputs, options, map, |group| {
        responses.extend(group);
        Ok(())
    });
    let metadata = summary.map_err(|error| error.to_string())?.metadata;
    Ok(Outcome {
        responses,
        metadata,
    })
}

/// A folder of files named `0000`, `0001` and so on.
pub fn folder(files: &[impl AsRef<[u8]>]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (number, bytes) in files.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{number:04}")), bytes).unwrap();
    }
    folder
}

pub fn read_with(files: &[impl AsRef<[u8]>], options: &Options) -> Result<Outcome, String> {
    let folder = folder(files);
    let paths = (0..files.len()).map(|number| folder.path().join(format!("{number:04}")));
    read_paths(&Vec::from_iter(paths), options)
}

pub fn read(bytes: impl AsRef<[u8]>) -> Outcome {
    read_with(&[bytes], &Options::default()).unwrap()
}

pub fn salvaging() -> Options {
    Options {
        salvage: true,
        ..Options::default()
    }
}

#[track_caller]
pub fn assert_refused(bytes: impl AsRef<[u8]>, expected: &str) {
    let Err(error) = read_with(&[bytes], &Options::default()) else {
        panic!("accepted, instead of: {expected}");
    };
    assert!(
        error.contains("0000: ") && error.contains(expected),
        "{error}"
    );
}

pub fn exported(path: &Path, options: &Options) -> Vec<u8> {
    let mut parquet = Vec::new();
    headcount_convert::export(
        &Inputs::list([path]).unwrap(),
        options,
        &mut parquet,
        &[],
        &|batches| Ok(headcount_convert::Chosen::all(batches)),
    )
    .unwrap();
    parquet
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// Runs a script in a folder, and gives what it prints.
pub fn python(folder: &Path, script: &str) -> String {
    let run = Command::new("python3")
        .args(["-c", script])
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(
        run.status.success(),
        "{}",
        String::from_utf8_lossy(&run.stderr)
    );
    String::from_utf8(run.stdout).unwrap()
}
