//! Faults in dates (RFC 9110 §5.6.7) and entity tags (§8.8.3).

use headcount_runner::Tally;

use headcount_fields::headers::etag::EntityTag;
use headcount_fields::syntax::{DateFormat as Format, HttpDate};

use super::tables::{self, DATES, WITH_ETAG};

pub(super) fn count(name: &[u8], value: &[u8], tally: &mut Tally) {
    if let Some((table, population)) = DATES
        .iter()
        .find(|(table, _)| table.id().as_bytes() == name)
    {
        tally.among(population);
        let is_delay = name == b"retry-after" && is_digits(value);
        if !is_delay && let Some(fault) = date_fault(value) {
            tally.count(table, fault).sample(value);
        }
    } else if name == b"etag" {
        tally.among(WITH_ETAG);
        if let Some(fault) = tag_fault(value) {
            tally.count(tables::ETAG, fault).sample(value);
        }
    }
}

fn date_fault(value: &[u8]) -> Option<&'static str> {
    if let Some(date) = HttpDate::parse(value) {
        return match date.format {
            Format::ImfFixdate => (!date.has_right_weekday).then_some("wrong-weekday"),
            Format::Rfc850 | Format::Asctime => Some("obsolete-format"),
        };
    }
    const LENGTH: usize = "Sun, 06 Nov 1994 08:49:37 GMT".len();
    let (first, rest) = value.split_at(LENGTH.min(value.len()));
    let (without_zone, _) = first.split_at((LENGTH - "GMT".len()).min(first.len()));
    let is_date = |text: &[u8]| HttpDate::parse(text).is_some();
    Some(if value.is_empty() {
        "empty"
    } else if is_digits(value.strip_prefix(b"-").unwrap_or(value)) {
        "number"
    } else if HttpDate::parse_in_any_case(value).is_some() {
        "wrong-case"
    } else if is_date(first) && rest.starts_with(b",") {
        "several-values"
    } else if is_date(&[without_zone.trim_ascii_end(), b" GMT"].concat()) {
        "wrong-zone"
    } else {
        "invalid"
    })
}

fn tag_fault(value: &[u8]) -> Option<&'static str> {
    if EntityTag::parse(value).is_some() {
        return None;
    }
    let is_tag = |text: &[u8]| EntityTag::parse(text.trim_ascii()).is_some();
    let tag = value.strip_prefix(b"W/").unwrap_or(value);
    let quotes = tag.iter().filter(|&&byte| byte == b'"').count();
    Some(match tag {
        _ if value.is_empty() => "empty",
        _ if quotes == 0 => "unquoted",
        [b'w', b'/', rest @ ..] if is_tag(rest) => "lower-case-weak",
        [b'"', .., b'"'] if quotes == 2 => "forbidden-character",
        _ if value.split(|&byte| byte == b',').all(is_tag) => "several-values",
        _ => "misplaced-quote",
    })
}

fn is_digits(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}
