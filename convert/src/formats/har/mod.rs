//! HAR 1.2, from browsers, proxies and WebPageTest.

mod entry;
mod held;
mod main_document;
mod pages;
mod producer;
mod request;

use headcount_store::{Coverage, Fact};

use self::entry::Entry;
use self::pages::Pages;
use super::format::Format;
use super::json::{self, Text, Window};
use super::scalar::Scalar;
use super::sink::{Captured, Sink};
use crate::error::Stop;
use crate::stream::Stream;

pub(super) const FORMAT: Format = Format {
    name: "HAR",
    unit: "entry",
    begins: |start| json::has_member(start, &["log"]),
    most: || coverage().with([Fact::Cdn]),
    read,
};

fn coverage() -> Coverage {
    use Fact::{Bytes, Main, Method, Page, Party, Status, Time, Type, Version};
    Coverage::all_headers().with([
        Status, Method, Time, Bytes, Version, Type, Page, Main, Party,
    ])
}

fn read(stream: Stream, sink: &mut dyn Sink) -> Result<(), Stop> {
    sink.captured(Captured::AtLeast(coverage()))?;
    let mut window = Window::new(stream);
    while window.next_document()? {
        let mut has_entries = false;
        window.object(|window, name| match name {
            "log" => {
                let mut pages = Pages::new(sink);
                let read = window.object(|window, name| {
                    has_entries |= name == "entries";
                    read_log_member(window, name, &mut pages)
                });
                pages.finish()?;
                read
            }
            _ => window.skip(),
        })?;
        if !has_entries {
            return Err(Stop::Damaged("not a HAR: it has no `log.entries`".into()));
        }
    }
    Ok(())
}

fn read_log_member(
    window: &mut Window<Stream>,
    name: &str,
    pages: &mut Pages<'_>,
) -> Result<(), Stop> {
    match (name, window.peek()?) {
        ("entries", next) if next != Some(b'n') => read_entries(window, pages),
        ("pages", Some(b'[')) => window.array(|window| {
            window
                .optional()?
                .into_iter()
                .for_each(|page| pages.list(page));
            Ok(())
        }),
        ("creator", _) => {
            pages.producer = window.optional()?.unwrap_or_default();
            Ok(())
        }
        _ => window.skip(),
    }
}

fn read_entries(window: &mut Window<Stream>, pages: &mut Pages<'_>) -> Result<(), Stop> {
    let read = window.array(|window| {
        window.value(|bytes| match json::parse_first::<Entry<Text>>(bytes) {
            Ok((entry, length)) => Ok((pages.add(entry), length)),
            // `serde_json` reads either any bytes or any type, and some values are numbers.
            Err(error) if error.is_data() => match json::parse_first::<Entry<Scalar>>(bytes) {
                Ok((entry, length)) => Ok((pages.add(entry), length)),
                Err(error) => Err(error),
            },
            Err(error) => Err(error),
        })?
    });
    read.map_err(Stop::at_next_row)
}
