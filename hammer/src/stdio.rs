//! Files that are named on a command line, where `-` is standard input or output.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Whether another program is at the file's other end, by a pipe or a socket.
pub(crate) fn is_pipe(file: &File) -> bool {
    #[cfg(unix)]
    let is_pipe = |kind: std::fs::FileType| {
        use std::os::unix::fs::FileTypeExt;
        kind.is_fifo() || kind.is_socket()
    };
    #[cfg(not(unix))]
    let is_pipe = |kind: std::fs::FileType| !kind.is_file() && !io::IsTerminal::is_terminal(file);
    file.metadata()
        .is_ok_and(|metadata| is_pipe(metadata.file_type()))
}

/// How many bytes wait in the pipe that `file` writes to. It is 0 for any other file, and on
/// systems that do not tell a pipe's writer.
pub(crate) fn unread_bytes(file: &File) -> usize {
    #[cfg(unix)]
    if let Ok(metadata) = file.metadata()
        && std::os::unix::fs::FileTypeExt::is_fifo(&metadata.file_type())
    {
        return rustix::io::ioctl_fionread(file).unwrap_or(0) as usize;
    }
    0
}

/// Whether `file` is a pipe that has been closed at its other end.
pub(crate) fn is_hung_up(file: &File) -> bool {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let mut polled = [PollFd::new(file, PollFlags::OUT)];
        poll(&mut polled, Some(&Timespec::default())).is_ok()
            && polled[0]
                .revents()
                .intersects(PollFlags::ERR | PollFlags::HUP)
    }
    #[cfg(not(unix))]
    false
}
