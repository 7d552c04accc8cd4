//! The file that a run's work is appended to, so that a killed run loses none.
//!
//! It is a first line, and then [frames](super::frame). Version 1 has only frames of pages.

use std::fs::{self, File, TryLockError};
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use headcount_store::Batch;

use super::frame::{self, Frame};
use crate::error::Error;
use crate::task::lock;
use crate::write_queue::Sink;

pub(super) const MAGIC: &[u8] = b"headcount journal 2\n";
pub(super) const MAGIC_V1: &[u8] = b"headcount journal 1\n";

pub(super) struct Journal {
    pub path: PathBuf,
    file: Arc<Mutex<File>>,
}

/// What a journal held when it was opened.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contents {
    Nothing,
    Version1,
    Version2,
}

impl Journal {
    /// Opens or creates the journal, and keeps other runs out of it.
    pub fn open(path: PathBuf) -> Result<(Self, Contents), Error> {
        // On Windows a handle that appends cannot truncate, and the lock keeps out a second handle.
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path);
        let file = file.map_err(Error::io("write", &path))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::file(path, "another fetch is writing this journal"));
        }
        let mut start = Vec::new();
        let read = (&file).take(MAGIC.len() as u64 + 1).read_to_end(&mut start);
        read.map_err(Error::io("read", &path))?;
        let file = Arc::new(Mutex::new(file));
        let journal = Self { path, file };
        let contents = match &start[..] {
            start if MAGIC.starts_with(start) || MAGIC_V1.starts_with(start) => Contents::Nothing,
            start if start.starts_with(MAGIC) => Contents::Version2,
            start if start.starts_with(MAGIC_V1) => Contents::Version1,
            _ => {
                let problem = "exists and is not a journal of this headcount; move it away";
                return Err(Error::file(&journal.path, problem));
            }
        };
        Ok((journal, contents))
    }

    /// Keeps the first `length` bytes, which are none or end with a frame, and marks the journal
    /// as version 2. Release 0.1.0 then refuses it, instead of cutting off what it cannot read.
    pub fn truncate(&self, length: u64) -> Result<(), Error> {
        let mut file = lock(&self.file);
        let cut = file.set_len(length).and_then(|()| file.rewind());
        let rewritten = cut.and_then(|()| file.write_all(MAGIC));
        rewritten.map_err(Error::io("write", &self.path))
    }

    pub fn appender(&self) -> Appender {
        Appender {
            path: self.path.clone(),
            file: self.file.clone(),
            frames: Vec::new(),
        }
    }

    /// Calls `visit` with each whole frame. Gives the offset after the last, and whether that is
    /// the end of the file. Nothing is appended meanwhile.
    pub fn read(
        &self,
        mut visit: impl FnMut(Frame<'_>) -> Result<(), Error>,
    ) -> Result<(u64, bool), Error> {
        let failed = Error::io("read", &self.path);
        let file = lock(&self.file);
        let mut source = BufReader::with_capacity(64 << 10, &*file);
        let mut end = MAGIC.len() as u64;
        source.seek(SeekFrom::Start(end)).map_err(&failed)?;
        // What was to be redacted is redacted already.
        let (mut payload, mut page) = (Vec::new(), Batch::new(true));
        while frame::read(&mut source, &mut payload).map_err(&failed)?
            && let Some(frame) = frame::decode(&payload, &mut page)
        {
            visit(frame)?;
            end += (frame::HEAD_LENGTH + payload.len()) as u64;
        }
        Ok((end, end == file.metadata().map_err(&failed)?.len()))
    }

    pub fn is_empty(&self) -> bool {
        let metadata = lock(&self.file).metadata();
        metadata.is_ok_and(|metadata| metadata.len() <= MAGIC.len() as u64)
    }

    pub fn remove(self) -> Result<(), Error> {
        fs::remove_file(&self.path).map_err(Error::io("remove", &self.path))
    }
}

impl Drop for Journal {
    /// Closing is not enough while an appender, or a process that another thread is starting,
    /// shares the file.
    fn drop(&mut self) {
        lock(&self.file).unlock().ok();
    }
}

/// Appends whole frames, so that several threads can each have one.
pub(super) struct Appender {
    path: PathBuf,
    file: Arc<Mutex<File>>,
    frames: Vec<u8>,
}

impl Sink for Appender {
    type Item = Vec<u8>;

    fn put(&mut self, frame: Vec<u8>) -> Result<(), Error> {
        self.frames.extend(frame);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        let mut file = lock(&self.file);
        let at_end = file.seek(SeekFrom::End(0));
        let written = at_end.and_then(|_| file.write_all(&self.frames));
        self.frames.clear();
        written.map_err(Error::io("write", &self.path))
    }
}
