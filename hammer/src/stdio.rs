//! Files that are named on a command line, where `-` is standard input or output.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};

use crate::error::Error;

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

fn duplicate(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Whether another program is at the file's other end, by a pipe or a socket.
pub(crate) fn is_pipe(file: &File) -> bool {
    let kind = file.metadata().map(|metadata| metadata.file_type());
    kind.is_ok_and(|kind| kind.is_fifo() || kind.is_socket())
}

/// How many bytes wait in the pipe that `file` writes to. It is 0 for any other file, and on
/// systems that do not tell a pipe's writer.
pub(crate) fn unread_bytes(file: &File) -> usize {
    match file.metadata().is_ok_and(|it| it.file_type().is_fifo()) {
        true => rustix::io::ioctl_fionread(file).unwrap_or(0) as usize,
        false => 0,
    }
}

/// Whether `file` is a pipe that has been closed at its other end.
pub(crate) fn is_hung_up(file: &File) -> bool {
    events(file, PollFlags::OUT, Duration::ZERO).intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Waits until a read from `file` would not block, and says whether that happened in time.
pub(crate) fn is_readable_within(file: &File, wait: Duration) -> bool {
    !events(file, PollFlags::IN, wait).is_empty()
}

fn events(file: &File, wanted: PollFlags, wait: Duration) -> PollFlags {
    let mut polled = [PollFd::new(file, wanted)];
    let outcome = poll(&mut polled, wait.try_into().ok().as_ref());
    outcome.map_or(PollFlags::empty(), |_| polled[0].revents())
}
