//! Windows has no `poll` for pipes, and does not tell a pipe's writer what is unread.

use std::fs::File;
use std::io;
use std::os::windows::io::AsHandle;
use std::time::Duration;

use winapi_util::file::typ;

pub(crate) fn descriptor_limit() -> Option<u64> {
    None
}

pub(crate) fn duplicate(stream: impl AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// `Metadata::is_file` would hold for a pipe too.
pub(crate) fn is_regular(file: &File) -> bool {
    typ(file).is_ok_and(|kind| kind.is_disk())
}

pub(crate) fn is_pipe(file: &File) -> bool {
    typ(file).is_ok_and(|kind| kind.is_pipe())
}

pub(crate) fn unread_bytes(_: &File) -> usize {
    0
}

/// A closed pipe shows only when the next write fails.
pub(crate) fn is_hung_up(_: &File) -> bool {
    false
}

/// Any read may block, so no line is kept waiting for the next.
pub(crate) fn is_readable_within(_: &File, _: Duration) -> bool {
    false
}

/// There is no way to ask, so the write is made and may block.
pub(crate) fn is_writable_within(_: &File, _: Duration) -> bool {
    true
}
