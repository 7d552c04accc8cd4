//! Opens a run's outputs without spoiling a file that the run uses.

use std::fs::File;
use std::path::{Path, PathBuf};

use headcount_store::OutputError;
use same_file::Handle;

use super::config::Destination;
use crate::error::Error;
use crate::os::is_regular;
use crate::stdio::{is_standard_stream, open_output};

pub(super) struct OutputFile {
    pub name: String,
    file: File,
    /// Standard output is left as the shell opened it.
    to_empty: Option<PathBuf>,
}

/// What identifies a regular file under any of its names.
pub(super) fn identity(file: &File) -> Option<Handle> {
    Handle::from_file(file.try_clone().ok().filter(is_regular)?).ok()
}

impl OutputFile {
    /// Opens `path` and adds it to the files `in_use`, unless it is one of them already.
    pub fn open(path: &Path, in_use: &mut Vec<Handle>) -> Result<Self, Error> {
        let (name, file) = open_output(path)?;
        let identity = identity(&file);
        if identity.as_ref().is_some_and(|this| in_use.contains(this)) {
            return Err(OutputError::Input(name.into()).into());
        }
        let to_empty = (identity.is_some() && !is_standard_stream(path)).then(|| path.to_owned());
        in_use.extend(identity);
        Ok(Self {
            name,
            file,
            to_empty,
        })
    }

    pub fn emptied(&self) -> Result<Destination<'_>, Error> {
        let failed = Error::io("write", &self.name);
        if let Some(path) = &self.to_empty {
            // Windows cannot shorten a file through a handle that only appends.
            File::create(path).map_err(&failed)?;
        }
        Ok((&self.name, Box::new(self.file.try_clone().map_err(failed)?)))
    }
}
