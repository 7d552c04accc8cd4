//! Files that appear under their name only when they are whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use tempfile::NamedTempFile;

/// Bytes are put on disk in the background this many at a time, so that few are left to wait for.
const SYNC_BYTES: usize = 4 << 20;

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary file of every [`Output`], for a program that is about to exit on a
/// signal. From then on, opening or closing an `Output` blocks.
pub fn discard_unfinished_outputs() {
    let paths = unfinished();
    for path in paths.iter() {
        let _ = fs::remove_file(path);
    }
    std::mem::forget(paths);
}

/// Which existing file an [`Output`] may take the place of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replace {
    /// None.
    Nothing,
    /// A header file, even a damaged one, or an empty file.
    HeaderFile,
    /// Any regular file.
    AnyFile,
}

/// Why an [`Output`] cannot be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OutputError {
    /// The name is taken.
    #[error("{0}: the file exists; choose another name, or replace it with --force")]
    Exists(PathBuf),
    /// The name is taken by something that is never replaced.
    #[error("{0}: exists and is not {1}, so it is never replaced; give a new name for the output")]
    Protected(PathBuf, &'static str),
    /// The name is that of an input.
    #[error(
        "{0}: is one of the inputs or another output, so it is never replaced; give a new name for the output"
    )]
    Input(PathBuf),
    /// The name is that of a file that holds responses, or may.
    #[error("{0}: is or may be a capture, so it is never replaced; give a new name for the output")]
    Capture(PathBuf),
    /// The operating system refused.
    #[error("{0}: cannot write: {1}")]
    Io(PathBuf, io::Error),
}

/// A file being written. Dropping it without [`commit`](Self::commit) leaves nothing behind.
#[derive(Debug)]
pub struct Output {
    temporary: NamedTempFile,
    path: PathBuf,
    replace: Replace,
    /// The number of bytes written since the last sync began.
    unsynced: usize,
    /// The thread that is putting earlier bytes on disk.
    sync: Option<JoinHandle<io::Result<()>>>,
    _listed: Listed,
}

impl Output {
    /// Starts a file beside `path`, having checked that it may take that name.
    pub fn create(path: &Path, replace: Replace) -> Result<Self, OutputError> {
        Self::check(path, replace)?;
        let folder = path.parent().filter(|folder| *folder != Path::new(""));
        let mut builder = tempfile::Builder::new();
        builder.prefix(".headcount-").suffix(".part");
        let mut paths = unfinished();
        let temporary = builder
            .make_in(folder.unwrap_or(Path::new(".")), |path| {
                File::create_new(path)
            })
            .map_err(|error| OutputError::Io(path.to_owned(), error))?;
        paths.push(temporary.path().to_owned());
        Ok(Self {
            _listed: Listed(temporary.path().to_owned()),
            temporary,
            path: path.to_owned(),
            replace,
            unsynced: 0,
            sync: None,
        })
    }

    /// Checks that an output may take the name `path`.
    pub fn check(path: &Path, replace: Replace) -> Result<(), OutputError> {
        let Ok(existing) = fs::metadata(path) else {
            return Ok(());
        };
        let protected = |kind| Err(OutputError::Protected(path.to_owned(), kind));
        if !existing.is_file() {
            return protected("a regular file");
        }
        match replace {
            Replace::Nothing => Err(OutputError::Exists(path.to_owned())),
            Replace::HeaderFile if existing.len() > 0 && !crate::HeaderFile::is_at(path) => {
                protected("a header file")
            }
            _ => Ok(()),
        }
    }

    /// Puts the bytes on disk and gives the file its name.
    pub fn commit(mut self) -> Result<(), OutputError> {
        let synced = self.finish_sync();
        let failed = |error| OutputError::Io(self.path.clone(), error);
        synced.map_err(failed)?;
        Self::check(&self.path, self.replace)?;
        let file = self.temporary.as_file();
        if let Ok(replaced) = fs::metadata(&self.path) {
            file.set_permissions(replaced.permissions())
                .map_err(failed)?;
        }
        file.sync_all().map_err(failed)?;
        let named = match self.replace {
            Replace::Nothing => self.temporary.persist_noclobber(&self.path),
            _ => self.temporary.persist(&self.path),
        };
        named.map(drop).map_err(|refused| failed(refused.error))
    }

    /// The system reports a failed write to only one sync, so none may go unchecked.
    fn finish_sync(&mut self) -> io::Result<()> {
        let joined = self.sync.take().map(JoinHandle::join);
        joined.map_or(Ok(()), |it| it.expect("a sync does not panic"))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced >= SYNC_BYTES && self.sync.as_ref().is_none_or(JoinHandle::is_finished) {
            self.finish_sync()?;
            // Without a spare descriptor or thread, `commit` does it all.
            let file = self.temporary.as_file().try_clone();
            let spawn = |file: File| thread::Builder::new().spawn(move || file.sync_data());
            self.sync = file.and_then(spawn).ok();
            self.unsynced = 0;
        }
        let written = self.temporary.as_file_mut().write(bytes)?;
        self.unsynced += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary.as_file_mut().flush()
    }
}

/// An entry in [`UNFINISHED`].
#[derive(Debug)]
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_synced_on_the_way_arrives_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let bytes = Vec::from_iter((0..3 * SYNC_BYTES).map(|at| (at % 251) as u8));
        let mut output = Output::create(&path, Replace::Nothing).unwrap();
        for part in bytes.chunks(1 << 20) {
            output.write_all(part).unwrap();
        }
        assert!(output.sync.is_some() && !path.exists());
        output.commit().unwrap();
        assert!(fs::read(&path).unwrap() == bytes);
    }
}
