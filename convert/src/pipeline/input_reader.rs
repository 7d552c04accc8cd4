//! Reads one input: a capture, or an archive with the captures in it.

use std::sync::Arc;

use super::channel_sink::{ChannelSink, Message};
use crate::containers::{self, Budget, MAX_ARCHIVE_DEPTH};
use crate::error::Stop;
use crate::formats::sink::Sink;
use crate::inputs::Input;
use crate::recognise::{Content, recognise};
use crate::stream::Stream;

/// Sends all the input's messages. What is wrong with a file is one of them, so this fails only
/// when the rest of the input is not wanted.
pub(super) fn read_input(input: &Input, sink: &mut ChannelSink) -> Result<(), Stop> {
    let budget = Budget::new(input.size(), Arc::clone(&sink.options().progress));
    let stream = Stream::open(input.path(), budget.progress()).map_err(Stop::from);
    read_file(input, stream, 0, &budget, sink)?;
    sink.send(Message::Done)
}

/// `depth` is the number of archives around the file.
fn read_file(
    file: &Input,
    stream: Result<Stream<'_>, Stop>,
    depth: usize,
    budget: &Budget,
    sink: &mut ChannelSink,
) -> Result<(), Stop> {
    let recognised = stream.and_then(|stream| {
        let mut stream = containers::unwrap(stream, budget, depth > 0, Some(&sink.shared.pool))?;
        Ok((recognise(file, &mut stream)?, stream))
    });
    let failure = match recognised {
        Ok((Content::NoCapture, _)) => return sink.pass_over(file),
        Ok((Content::Empty, _)) => return sink.send_file(file, |_| Ok(())),
        Ok((Content::Capture(format), stream)) => {
            return sink.send_file(file, |sink| {
                if let Some(check) = &sink.options().check {
                    check((format.most)()).map_err(Stop::Refused)?;
                }
                sink.send(Message::Format(format))?;
                (format.read)(stream, sink)
            });
        }
        Ok((Content::Archive(_), _)) if depth == MAX_ARCHIVE_DEPTH => Stop::Refused(format!(
            "archives are nested deeper than the limit of {MAX_ARCHIVE_DEPTH}; unpack the outer one first"
        )),
        Ok((Content::Archive(archive), stream)) => {
            let read = archive.read(stream, budget, &mut |name, stream| match stream {
                Some(stream) => read_file(&file.entry(name), stream, depth + 1, budget, sink),
                None => sink.pass_over(&file.entry(name)),
            });
            match read {
                Ok(()) | Err(Stop::Cancelled) => return read,
                Err(stop) => stop,
            }
        }
        Err(stop) => stop,
    };
    sink.send_file(file, |_| Err(failure))
}
