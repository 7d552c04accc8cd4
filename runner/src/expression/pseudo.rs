//! The pseudo-fields that are worked out from other fields.

use std::rc::Rc;

use chrono::DateTime;
use foldhash::HashMap;
use headcount_fields::Finding;
use headcount_fields::freshness::{self, Cache, Declared, Lifetime};
use headcount_fields::headers::cache_control::Directives;
use headcount_fields::headers::content_type::media_type;
use headcount_fields::headers::server::Product;
use headcount_fields::syntax::{digits, lower};
use headcount_store::Cell;

use super::{Decimal, Evaluated, Numbers, findings};
use crate::Error;
use crate::data::{EveryHeader, Frame, Projection};
use crate::names::Need;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Pseudo {
    Name,
    Mime,
    Path,
    Ext,
    Product,
    Date,
    Lifetime(Cache),
    /// With a finding, the others need not be looked for.
    Finding(Option<&'static Finding>),
}

impl Pseudo {
    pub const ALL: [(&str, Self); 9] = [
        (":name", Self::Name),
        (":mime", Self::Mime),
        (":path", Self::Path),
        (":ext", Self::Ext),
        (":product", Self::Product),
        (":date", Self::Date),
        (":lifetime", Self::Lifetime(Cache::Private)),
        (":shared-lifetime", Self::Lifetime(Cache::Shared)),
        (":finding", Self::Finding(None)),
    ];

    /// The fields that a source must have for this to be worked out.
    pub fn sources(self) -> Vec<&'static str> {
        match self {
            Self::Name | Self::Finding(None) => Vec::new(),
            Self::Mime => vec!["content-type"],
            Self::Path | Self::Ext => vec![":url"],
            Self::Product => vec!["server"],
            Self::Date => vec![":time"],
            Self::Lifetime(_) => vec!["cache-control", "expires", ":status"],
            Self::Finding(Some(finding)) => findings::sources(finding),
        }
    }

    pub fn add_to(self, projection: &mut Projection) {
        self.sources().iter().for_each(|it| projection.require(it));
        match self {
            Self::Name => {
                projection.every_header = true;
                projection.required.push(Need::OtherHeaders);
            }
            Self::Lifetime(_) => freshness::INPUTS.iter().for_each(|it| projection.add(it)),
            Self::Finding(only) => findings::add_to(projection, only),
            _ => {}
        }
    }

    pub fn evaluate(self, frame: &mut Frame<'_>) -> Result<Evaluated, Error> {
        let derive: fn(&[u8]) -> Vec<u8> = match self {
            Self::Name => return names(frame),
            Self::Finding(only) => return findings::evaluate(frame, only),
            Self::Lifetime(cache) => return Ok(lifetimes(frame, cache)?.to_text()),
            Self::Mime => |value| media_type(value).into(),
            Self::Path => |url| path(url).into(),
            Self::Ext => |url| lower(extension(path(url))).into(),
            Self::Product => |value| Product::first(value).name.into(),
            Self::Date => |time| day(time).unwrap_or_default().into(),
        };
        let source = Evaluated::of_field(frame, self.sources()[0])?;
        Ok(source.flat_map(|value, add| match derive(value) {
            derived if derived.is_empty() => {}
            derived => add(&derived),
        }))
    }
}

fn path(url: &[u8]) -> &[u8] {
    let url = url.split(|byte| b"?#".contains(byte)).next().unwrap_or(url);
    // Two slashes come before the host.
    let mut slashes = (0..url.len()).filter(|&at| url[at] == b'/');
    slashes.nth(2).map_or(b"/", |start| &url[start..])
}

/// What follows the last dot of the last segment, without parameters such as `;jsessionid=1`.
fn extension(path: &[u8]) -> &[u8] {
    let segment = path.rsplit(|&byte| byte == b'/').next().unwrap_or(path);
    let name = segment
        .split(|&byte| byte == b';')
        .next()
        .unwrap_or(segment);
    let dot = name.iter().rposition(|&byte| byte == b'.');
    dot.map_or(b"", |dot| &name[dot + 1..])
}

fn day(time: &[u8]) -> Option<String> {
    let seconds = str::from_utf8(time).ok()?.parse().ok()?;
    Some(
        DateTime::from_timestamp(seconds, 0)?
            .date_naive()
            .to_string(),
    )
}

/// Records with the same shape have the same names, so no column is read.
fn names(frame: &mut Frame<'_>) -> Result<Evaluated, Error> {
    let every = EveryHeader::names(frame, None)?;
    let names = every.columns.iter().map(|&column| frame.name(column));
    let codes = Rc::new(every.list_of);
    Ok(Evaluated::of_sets(names.collect(), every.headers, codes))
}

/// One field, with each of its distinct values read once.
struct Read<T> {
    codes: Rc<Vec<u16>>,
    by_code: Vec<T>,
}

impl<T> Read<T> {
    fn new(
        frame: &mut Frame<'_>,
        name: &str,
        read: impl Fn(Option<Cell<'_>>) -> T,
    ) -> Result<Self, Error> {
        let values = frame.values(name)?;
        let cells = [None].into_iter().chain(values.iter().map(Cell).map(Some));
        Ok(Self {
            codes: frame.codes(name)?,
            by_code: cells.map(read).collect(),
        })
    }

    fn of(&self, record: usize) -> &T {
        &self.by_code[usize::from(self.codes[record])]
    }
}

/// The dates differ for nearly every record, so each is worked out alone from fields that are
/// parsed already.
pub(super) fn lifetimes(frame: &mut Frame<'_>, cache: Cache) -> Result<Numbers, Error> {
    let integer = |cell: Option<Cell<'_>>| i64::try_from(digits(cell?.0)?).ok();
    let date = |cell: Option<Cell<'_>>| cell.map(|it| freshness::first_date(&it.combined()));
    let method = Read::new(frame, ":method", |cell| cell.map(|it| it.0.to_vec()))?;
    let (status, time) = (
        Read::new(frame, ":status", integer)?,
        Read::new(frame, ":time", integer)?,
    );
    let directives = Read::new(frame, "cache-control", |cell| {
        let cell = cell.unwrap_or(Cell(b""));
        (!cell.is_truncated()).then(|| Directives::parse(&cell.combined()))
    })?;
    let (sent, expires) = (
        Read::new(frame, "date", date)?,
        Read::new(frame, "expires", date)?,
    );
    let modified = Read::new(frame, "last-modified", date)?;
    let lifetime = |record: usize| {
        let is_judged = |&status: &i64| freshness::is_judged(method.of(record).as_deref(), status);
        let declared = Declared {
            status: status.of(record).filter(is_judged)?,
            directives: directives.of(record).as_ref()?,
            has_expires: expires.of(record).is_some(),
            has_last_modified: modified.of(record).is_some(),
        };
        let date = |name: &str| match name {
            "date" => sent.of(record).flatten(),
            "expires" => expires.of(record).flatten(),
            _ => modified.of(record).flatten(),
        };
        let (source, received) = (declared.source(cache), || *time.of(record));
        Lifetime::of(source, declared.directives, date, received).map(Lifetime::seconds)
    };
    let (mut code_of, mut distinct) = (HashMap::default(), Vec::new());
    let codes = Vec::from_iter((0..frame.records).map(lifetime).map(|seconds| {
        *code_of.entry(seconds).or_insert_with(|| {
            distinct.push(seconds.map(Decimal::from));
            distinct.len() as u16 - 1
        })
    }));
    Ok(Numbers::build(Rc::new(codes), distinct.len(), |code| {
        distinct[usize::from(code)]
    }))
}
