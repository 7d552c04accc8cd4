//! WARC (ISO 28500), and WAT, which is a WARC of JSON that describes another.

mod crawler;
mod fields;
mod records;
mod response;
mod wat;

use headcount_store::{Coverage, Fact, StatusLine, skipped};

use self::crawler::Crawler;
use self::fields::Fields;
use self::records::{Fault, Records};
use self::response::Response;
use super::format::Format;
use super::sink::{Captured, Parsed, Sink};
use crate::error::Stop;
use crate::stream::{Stream, without_bom};

/// How much of a `warcinfo` record is searched for the name of the crawler.
const WARCINFO_BYTES: u64 = 64 << 10;

pub(super) const FORMAT: Format = Format {
    name: "WARC",
    unit: "record",
    begins: |start| {
        without_bom(start)
            .trim_ascii_start()
            .starts_with(records::MAGIC)
    },
    most: coverage,
    read,
};

fn coverage() -> Coverage {
    use Fact::{Bytes, Main, Page, Party, Status, Time, Type, Version};
    Coverage::all_headers().with([Status, Time, Bytes, Version, Type, Page, Main, Party])
}

fn read(stream: Stream, sink: &mut dyn Sink) -> Result<(), Stop> {
    sink.captured(Captured::Known(coverage()))?;
    let mut reader = Reader {
        records: Records::new(stream),
        header: Vec::new(),
        block: Vec::new(),
        crawler: Crawler::default(),
    };
    while reader
        .records
        .has_next()
        .map_err(|error| Stop::from(error).at_next_row())?
    {
        let offset = reader.records.offset();
        match reader.read_record(sink.part()?) {
            Ok(()) => {}
            Err(Fault::Record(cause)) => {
                sink.damaged(format!("{cause}, in the record at byte {offset}"))?;
                reader
                    .records
                    .find_next()
                    .map_err(|error| Stop::from(error).at_next_row())?;
            }
            Err(Fault::Stream(error)) => return Err(Stop::from(error).at_next_row()),
        }
        sink.part()?.rows += 1;
    }
    Ok(())
}

struct Reader<'a> {
    records: Records<'a>,
    header: Vec<u8>,
    /// As much of the block as is needed.
    block: Vec<u8>,
    /// As the latest `warcinfo` record gives it.
    crawler: Crawler,
}

impl Reader<'_> {
    fn read_record(&mut self, part: &mut Parsed) -> Result<(), Fault> {
        self.records.header(&mut self.header)?;
        let header = Fields::of_head(&self.header);
        let field = |name| header.get(name).unwrap_or_default();
        let Some(length) = header.length() else {
            return Err(Fault::Record("it has no valid Content-Length".into()));
        };
        let is = |kind: &str| field("WARC-Type").eq_ignore_ascii_case(kind.as_bytes());
        let added = if is("response") || is("revisit") {
            let body = self.records.http_head(length, &mut self.block)?;
            self.records.end(body)?;
            let is_whole = is("response") && header.get("WARC-Truncated").is_none();
            let head = Fields::of_head(&self.block);
            match StatusLine::parse(&self.block) {
                Some(StatusLine { version, status }) => {
                    let size = is_whole.then(|| body.try_into().ok()).flatten();
                    Response {
                        version,
                        status: status.map_or(0, i64::from),
                        size,
                        head: &head,
                        is_ordered: true,
                        crawler: self.crawler,
                        caveat: None,
                    }
                    .add(&header, &mut part.batch)
                }
                None => {
                    part.batch.skip(skipped::NO_HEAD);
                    Ok(())
                }
            }
        } else if is("metadata") && field("Content-Type").starts_with(b"application/json") {
            self.records.block(length, &mut self.block)?;
            self.records.end(0)?;
            wat::add(&self.block, &header, part)
        } else if is("warcinfo") {
            let wanted = length.min(WARCINFO_BYTES);
            self.records.block(wanted, &mut self.block)?;
            self.crawler = Crawler::of(&self.block);
            return self.records.end(length - wanted);
        } else {
            return self.records.end(length);
        };
        added.map_err(Fault::Record)
    }
}
