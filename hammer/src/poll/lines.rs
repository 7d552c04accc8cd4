//! Writes results as lines of text, and makes sure that a pipe's reader has taken them.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::consumer::{Consumer, Handled, Stopped};
use crate::control::Control;
use crate::error::Error;
use crate::json;
use crate::os::{is_hung_up, is_writable_within, unread_bytes};
use crate::stdio::save_unhandled;
use crate::task::lock;

/// No event tells a writer that its pipe is empty, so it looks, at ever longer intervals.
const FIRST_LOOK: Duration = Duration::from_micros(100);
const LONGEST_LOOK: Duration = Duration::from_millis(10);
/// After a stop, how long the reader has to take the rest or to leave. It is well above the longest
/// pause of a stopped `fetch`. What is unread after it is unhandled: the reader may be gone
/// though the pipe is open, since a shell keeps its own end of `<(poll)`.
const GRACE: Duration = Duration::from_secs(3);
/// This is `PIPE_BUF`. A pipe that has any room takes so many bytes without blocking.
const PIECE: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };
/// Within a long reply, the results that were taken are forgotten after every so many.
const FORGET_AFTER: usize = 1 << 16;

/// The results that may still be in the pipe, oldest first, each with its line's length.
type Written = VecDeque<(Vec<u8>, usize)>;

pub(super) struct LineWriter {
    name: String,
    file: File,
    written: Mutex<Written>,
    stopped_at: OnceLock<Instant>,
}

impl LineWriter {
    pub fn new(name: String, file: File) -> Self {
        Self {
            name,
            file,
            written: Mutex::default(),
            stopped_at: OnceLock::new(),
        }
    }

    /// Fails once the reader has had its [`GRACE`].
    fn check_in_time(&self, control: &Control) -> io::Result<()> {
        match control.is_stopped() && self.stopped_at.get_or_init(Instant::now).elapsed() > GRACE {
            true => Err(io::Error::other(
                "its reader has not taken the last results",
            )),
            false => Ok(()),
        }
    }

    /// A write that blocked could not be given up after a stop.
    fn write(&self, line: &[u8], control: &Control) -> io::Result<()> {
        line.chunks(PIECE).try_for_each(|piece| {
            while !is_writable_within(&self.file, LONGEST_LOOK) {
                self.check_in_time(control)?;
            }
            (&self.file).write_all(piece)
        })
    }

    fn forget_taken(&self, written: &mut Written) {
        let mut unread = unread_bytes(&self.file);
        let newest_taken = written.iter().rposition(|(_, length)| {
            let is_taken = unread == 0;
            unread = unread.saturating_sub(*length);
            is_taken
        });
        written.drain(..newest_taken.map_or(0, |position| position + 1));
    }
}

impl Consumer for LineWriter {
    fn take(&self, result: &[u8], control: &Control) -> Handled {
        let (line, mut written) = (line(result), lock(&self.written));
        self.write(&line, control)
            .map_err(Error::io("write", &self.name))?;
        written.push_back((result.to_vec(), line.len()));
        if written.len().is_multiple_of(FORGET_AFTER) {
            self.forget_taken(&mut written);
        }
        Ok(())
    }

    /// A pipe holds thousands of URLs, which a kill would lose and other workers could be doing.
    fn wait_until_taken(&self, control: &Control) -> Result<(), Stopped> {
        let mut pause = FIRST_LOOK;
        loop {
            let mut written = lock(&self.written);
            // Asked first, since a reader may take the rest and then leave.
            let is_gone = is_hung_up(&self.file);
            self.forget_taken(&mut written);
            if written.is_empty() {
                return Ok(());
            }
            let may_wait = match is_gone {
                true => Err(io::ErrorKind::BrokenPipe.into()),
                false => self.check_in_time(control),
            };
            may_wait.map_err(|cause| Stopped {
                error: Error::io("write", &self.name)(cause),
                unhandled: written.drain(..).map(|(result, _)| result).collect(),
            })?;
            drop(written);
            thread::sleep(pause);
            pause = LONGEST_LOOK.min(2 * pause);
        }
    }
}

impl Stopped {
    /// The unhandled results, as the lines that [`write_lines`](super::write_lines) would have written.
    pub fn lines(&self) -> impl Iterator<Item = Vec<u8>> {
        self.unhandled.iter().map(|result| line(result))
    }

    /// Keeps the unhandled results, which exist nowhere else, in a new file in `folder`.
    pub fn save(&self, folder: &Path) -> io::Result<PathBuf> {
        save_unhandled(folder, &Vec::from_iter(self.lines().flatten()))
    }
}

/// A string as its text, unless that would take several lines. Anything else as JSON.
fn line(result: &[u8]) -> Vec<u8> {
    let text = str::from_utf8(result)
        .ok()
        .and_then(json::string)
        .filter(|text| !text.contains(['\n', '\r']));
    let mut line = Vec::with_capacity(result.len() + 1);
    json::write_on_one_line(&mut line, text.as_deref().map_or(result, str::as_bytes));
    line.push(b'\n');
    line
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_result_is_one_line() {
        for (result, line) in [
            (r#""http:\/\/a.example/\u00e9""#, "http://a.example/é\n"),
            (r#""two\nlines""#, "\"two\\nlines\"\n"),
            ("{\r\n  \"a b\": 1.10\n}", "{\"a b\": 1.10}\n"),
        ] {
            assert_eq!(super::line(result.as_bytes()), line.as_bytes());
        }
    }
}
