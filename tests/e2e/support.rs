use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const BINARY: &str = env!("CARGO_BIN_EXE_headcount");
pub const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/requests.csv.gz");
pub const LATER_SAMPLE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/samples/requests-later.csv.gz");

/// A path below `../shared/data`, which must exist.
pub fn shared(path: &str) -> String {
    let path = format!("{ROOT}/../shared/data/{path}");
    assert!(Path::new(&path).exists(), "{path} is missing");
    path
}

/// The sample dump, unzipped.
pub fn sample_text() -> String {
    let zipped = fs::File::open(SAMPLE).unwrap();
    std::io::read_to_string(flate2::read::GzDecoder::new(zipped)).unwrap()
}

/// An empty folder to run the binary in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names of all that is in the folder, hidden files too, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
        let mut names = Vec::from_iter(entries.map(Result::unwrap).map(name));
        names.sort();
        names
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(self.0.path()).args(args);
        command
    }

    /// Runs a command that must succeed, and gives its standard output.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let output = self.command(args).output().unwrap();
        assert!(output.status.success(), "{args:?}: {}", stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command that must exit with `status` and say all of `words`.
    #[track_caller]
    pub fn fails(&self, args: &[&str], status: i32, words: &[&str]) {
        let output = self.command(args).output().unwrap();
        let message = stderr(&output);
        assert_eq!(output.status.code(), Some(status), "{args:?}: {message}");
        for word in words {
            assert!(message.contains(word), "{args:?}: no {word:?} in {message}");
        }
    }

    /// Runs a report with every row, as JSON.
    #[track_caller]
    pub fn report(&self, args: &[&str]) -> Value {
        let args = [args, &["--format", "json", "--limit", "0"]].concat();
        serde_json::from_str(&self.ok(&args)).unwrap()
    }

    /// Verifies a file, and gives what `info` says of it.
    #[track_caller]
    pub fn info(&self, file: &str) -> Value {
        serde_json::from_str(&self.ok(&["info", "--json", "--verify", file])).unwrap()
    }

    /// Runs `cat` with these arguments.
    #[track_caller]
    pub fn records(&self, args: &[&str]) -> Vec<Value> {
        json_lines(&self.ok(&[&["cat"], args].concat()))
    }
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap();
    text.lines().map(parse).collect()
}

pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

#[track_caller]
pub fn table<'a>(report: &'a Value, id: &str) -> &'a Value {
    let found = items(&report["tables"])
        .iter()
        .find(|table| table["id"] == id);
    found.unwrap_or_else(|| panic!("no table {id}"))
}

#[track_caller]
pub fn row<'a>(table: &'a Value, key: &str) -> &'a Value {
    let found = items(&table["rows"]).iter().find(|row| row["key"] == key);
    found.unwrap_or_else(|| panic!("no row {key} in {table}"))
}

/// The responses, origins and pages of a row, a denominator or the totals.
#[track_caller]
pub fn counts(value: &Value) -> [u64; 3] {
    ["responses", "origins", "pages"].map(|key| value[key].as_u64().unwrap())
}
