//! Files that are named on a command line, where `-` is standard input or output.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::os::duplicate;

/// A file, and its name for messages.
pub(crate) type Named = (String, File);

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn open_input(path: &Path) -> Result<Named, Error> {
    let (name, file) = match is_standard_stream(path) {
        true => ("standard input".into(), duplicate(io::stdin())),
        false => (path.display().to_string(), File::open(path)),
    };
    let file = file.map_err(Error::io("read", &name))?;
    Ok((name, file))
}

/// Opens a file for appending, so that what it holds is still there if the run is refused.
pub(crate) fn open_output(path: &Path) -> Result<Named, Error> {
    let (name, file) = match is_standard_stream(path) {
        true => ("standard output".into(), duplicate(io::stdout())),
        false => (
            path.display().to_string(),
            File::options().append(true).create(true).open(path),
        ),
    };
    let file = file.map_err(Error::io("write", &name))?;
    Ok((name, file))
}

/// Keeps lines that exist nowhere else in a new file in `folder`.
pub(crate) fn save_unhandled(folder: &Path, lines: &[u8]) -> io::Result<PathBuf> {
    let mut file = tempfile::Builder::new()
        .prefix("headcount-unhandled-")
        .suffix(".txt")
        .tempfile_in(folder)?;
    file.write_all(lines)?;
    file.as_file().sync_all()?;
    Ok(file.keep()?.1)
}
