//! Checks of the words that should name inputs.

use std::path::{Path, PathBuf};

use headcount_console::Failure;

/// Whether the word is neither standard input nor anything on disk.
pub fn is_missing(file: &Path) -> bool {
    file != Path::new("-") && matches!(file.try_exists(), Ok(false))
}

/// Says so if the file and the expression have changed places.
pub fn refuse_file_first(
    command: &str,
    expression: &str,
    files: &[PathBuf],
) -> Result<(), Failure> {
    match Path::new(expression).exists() && files.iter().any(|file| is_missing(file)) {
        true => Err(Failure::Usage(format!(
            "{expression} is a file, but the field comes first: {command} FIELD FILE..."
        ))),
        false => Ok(()),
    }
}
