//! Tells what a file holds from its first bytes.

mod other_files;
mod unsupported;

use std::path::Path;
use std::sync::Arc;

use headcount_store::NoProgress;

use self::other_files::{is_document, is_hidden, is_never_empty, is_plainly_no_capture};
use crate::containers::{self, Archive, Budget};
use crate::error::Stop;
use crate::formats::{self, Format};
use crate::inputs::Input;
use crate::stream::{Stream, without_bom};

/// A longer file of nothing but whitespace is not taken for an empty one.
const MAX_BLANK_BYTES: usize = 1024;

pub(crate) enum Content {
    Capture(&'static Format),
    Archive(Archive),
    Empty,
    /// Something else that lies in a folder or archive, such as a README.
    NoCapture,
}

/// A file that the user named is never passed over: it is a capture, or empty, or an error.
pub(crate) fn recognise(input: &Input, stream: &mut Stream) -> Result<Content, Stop> {
    let name = input.name();
    match classify((!input.is_named()).then_some(&name), stream)? {
        Content::Empty if is_never_empty(&name) => Err(Stop::Damaged(
            "the file is empty, so it was not saved whole".into(),
        )),
        content => Ok(content),
    }
}

/// Whether reading this input would only pass over it.
pub(crate) fn is_passed_over(input: &Input) -> bool {
    let path = input.regular_file().filter(|_| !input.is_named());
    path.is_some_and(|path| matches!(peek(path, &input.name()), Ok(Content::NoCapture)))
}

/// Whether the file holds responses, or may be a damaged file that did. Its name plays no part.
pub(crate) fn may_be_capture(path: &Path) -> bool {
    !matches!(peek(path, ""), Ok(Content::NoCapture | Content::Empty))
}

fn peek(path: &Path, name: &str) -> Result<Content, Stop> {
    let budget = Budget::new(None, Arc::new(NoProgress));
    let stream = Stream::open(Some(path), budget.progress())?;
    let mut stream = containers::unwrap(stream, &budget, false, None)?;
    classify(Some(name), &mut stream)
}

/// `found_as` is the name of a file that may be passed over.
fn classify(found_as: Option<&str>, stream: &mut Stream) -> Result<Content, Stop> {
    let archive = Archive::identify(stream.start());
    if found_as.is_some_and(|name| is_hidden(name) || archive.is_some() && is_document(name)) {
        return Ok(Content::NoCapture);
    }
    if let Some(archive) = archive {
        return Ok(Content::Archive(archive));
    }
    let format = formats::identify(stream.start());
    let unsupported = match format {
        Some(_) => None,
        None => unsupported::identify(stream.start()),
    };
    if format.is_none()
        && let Some(error) = stream.take_error()
    {
        return Err(error.into());
    }
    if unsupported.is_none()
        && found_as.is_some_and(|name| is_plainly_no_capture(name, stream, format))
    {
        return Ok(Content::NoCapture);
    }
    let start = stream.start();
    match (format, unsupported) {
        (Some(format), _) => Ok(Content::Capture(format)),
        (None, Some(cause)) => Err(Stop::Damaged(cause)),
        _ if start.len() < MAX_BLANK_BYTES && without_bom(start).trim_ascii().is_empty() => {
            Ok(Content::Empty)
        }
        _ => Err(Stop::Damaged(format!(
            "the format is not recognised at byte 0; {}",
            match found_as {
                Some(_) => "it may be a damaged capture, so move it away if it is not one".into(),
                None =>
                    unsupported::altered_capture(start).unwrap_or(unsupported::WHAT_IS_READ.into()),
            }
        ))),
    }
}
