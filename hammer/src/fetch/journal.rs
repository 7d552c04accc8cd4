//! The file that each finished URL is appended to, so that a killed run loses none.

use std::fs::{self, File, TryLockError};
use std::io::{BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use headcount_store::{Batch, Fact, HeaderFile, Output, Replace};
use xxhash_rust::xxh3::xxh3_128;

use super::config::Existing;
use super::frame;
use super::output::FORMAT;
use crate::error::Error;
use crate::outbox::Sink;

const MAGIC: &[u8] = b"headcount journal 1\n";

pub(super) struct Journal {
    pub path: PathBuf,
    file: BufWriter<File>,
}

/// How often each URL is in the journal. A list may name one several times.
#[derive(Default)]
pub(super) struct Finished(HashMap<[u8; 16], u32>);

impl Finished {
    fn key(url: &[u8]) -> [u8; 16] {
        xxh3_128(url).to_le_bytes()
    }

    /// Whether this occurrence of the URL is done already.
    pub fn take(&mut self, url: &str) -> bool {
        let left = self
            .0
            .get_mut(&Self::key(url.as_bytes()))
            .filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_some()
    }
}

impl Journal {
    /// Opens the journal of `output`, and keeps other runs out of it.
    pub fn open(output: &Path, existing: Existing) -> Result<(Self, Finished), Error> {
        let path = output.with_added_extension("journal");
        if existing == Existing::Resume && !path.exists() && HeaderFile::is_at(output) {
            restore(&path, output)?;
        }
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&path);
        let file = file.map_err(Error::io("write", &path))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::file(path, "another fetch is writing this journal"));
        }
        let journal = Self {
            path,
            file: BufWriter::with_capacity(64 << 10, file),
        };
        let finished = journal.recover(existing)?;
        Ok((journal, finished))
    }

    /// Finds what is done, and cuts off a frame that a kill left half written.
    fn recover(&self, existing: Existing) -> Result<Finished, Error> {
        let mut file = self.file.get_ref();
        let failed = Error::io("write", &self.path);
        let mut start = Vec::new();
        file.take(MAGIC.len() as u64 + 1)
            .read_to_end(&mut start)
            .map_err(&failed)?;
        let has_frames = start.starts_with(MAGIC) && start != MAGIC;
        let mut finished = Finished::default();
        match existing {
            _ if !has_frames && !MAGIC.starts_with(&start) => {
                return Err(Error::file(
                    &self.path,
                    "exists and is not a journal of this headcount; move it away",
                ));
            }
            Existing::Keep if has_frames => {
                let problem = "an earlier fetch did not finish; carry on with --resume, or start again with --force";
                return Err(Error::file(&self.path, problem));
            }
            Existing::Resume if has_frames => {
                let end = self.read(|page| {
                    let url = page.iter().next().and_then(|record| record.fact(Fact::Url));
                    *finished
                        .0
                        .entry(Finished::key(url.unwrap_or_default()))
                        .or_default() += 1;
                    Ok(())
                })?;
                file.set_len(end).map_err(&failed)?;
            }
            _ => file
                .set_len(0)
                .and_then(|()| file.write_all(MAGIC))
                .map_err(&failed)?,
        }
        Ok(finished)
    }

    /// Calls `visit` with the records of each whole frame, and gives the offset after the last.
    pub fn read(&self, mut visit: impl FnMut(&Batch) -> Result<(), Error>) -> Result<u64, Error> {
        let failed = Error::io("read", &self.path);
        let mut source = BufReader::with_capacity(64 << 10, self.file.get_ref());
        let mut end = source
            .seek(SeekFrom::Start(MAGIC.len() as u64))
            .map_err(&failed)?;
        // What was to be redacted is redacted already.
        let (mut payload, mut page) = (Vec::new(), Batch::new(true));
        while frame::read(&mut source, &mut payload).map_err(&failed)?
            && frame::decode(&payload, &mut page).is_some()
        {
            visit(&page)?;
            page.clear();
            end += (frame::HEAD_LENGTH + payload.len()) as u64;
        }
        Ok(end)
    }

    pub fn length(&self) -> Result<u64, Error> {
        Ok(self
            .file
            .get_ref()
            .metadata()
            .map_err(Error::io("read", &self.path))?
            .len())
    }

    pub fn is_empty(&self) -> bool {
        self.length()
            .is_ok_and(|length| length <= MAGIC.len() as u64)
    }

    pub fn remove(self) -> Result<(), Error> {
        fs::remove_file(&self.path).map_err(Error::io("remove", &self.path))
    }
}

impl Drop for Journal {
    /// Closing is not enough while a process that another thread is starting shares the file.
    fn drop(&mut self) {
        self.file.flush().ok();
        self.file.get_ref().unlock().ok();
    }
}

impl Sink for Journal {
    type Item = Vec<u8>;

    fn put(&mut self, frame: Vec<u8>) -> Result<(), Error> {
        self.file
            .write_all(&frame)
            .map_err(Error::io("write", &self.path))
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.file.flush().map_err(Error::io("write", &self.path))
    }
}

/// Makes the journal again from the output of a fetch that finished, so that more can be added.
fn restore(path: &Path, output: &Path) -> Result<(), Error> {
    let damaged = |error| Error::file(output, error);
    let file = HeaderFile::open(output).map_err(damaged)?;
    if !matches!(&file.metadata().sources[..], [source] if source.format == FORMAT) {
        return Err(Error::file(
            output,
            "was not written by fetch, so it cannot be resumed",
        ));
    }
    let mut journal = Output::create(path, Replace::Nothing)?;
    journal.write_all(MAGIC).map_err(Error::io("write", path))?;
    let mut page = Batch::new(true);
    for number in 0..file.block_records().len() {
        let (mut block, mut frames) = (Batch::new(true), Vec::new());
        file.block(number)
            .and_then(|found| found.read_into(&mut block))
            .map_err(damaged)?;
        for record in block.iter() {
            page.start_copy(record)
                .finish()
                .map_err(|error| Error::file(output, error))?;
            if record.fact(Fact::Main) == Some(b"true") {
                frames.extend(frame::encode(&page));
                page.clear();
            }
        }
        journal
            .write_all(&frames)
            .map_err(Error::io("write", path))?;
    }
    Ok(journal.commit()?)
}
