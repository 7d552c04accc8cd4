use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Resource, getrlimit};

/// How many files and sockets this process may have open, if there is a limit.
pub(crate) fn descriptor_limit() -> Option<u64> {
    getrlimit(Resource::Nofile).current
}

pub(crate) fn duplicate(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

pub(crate) fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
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

/// Waits until a write of up to `PIPE_BUF` bytes would not block, and says whether that happened in time.
pub(crate) fn is_writable_within(file: &File, wait: Duration) -> bool {
    !events(file, PollFlags::OUT, wait).is_empty()
}

fn events(file: &File, wanted: PollFlags, wait: Duration) -> PollFlags {
    let mut polled = [PollFd::new(file, wanted)];
    let outcome = poll(&mut polled, wait.try_into().ok().as_ref());
    outcome.map_or(PollFlags::empty(), |_| polled[0].revents())
}
