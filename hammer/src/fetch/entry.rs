//! One URL of a list, and how a URL and a rank are read from text.

use std::net::Ipv4Addr;

use headcount_store::Origin;
use url::{Host, Position, Url};

use crate::engine::parse_url;

pub(super) struct Entry {
    pub url: Url,
    /// What `:url` will hold.
    pub text: String,
    pub rank: Option<i64>,
    /// Whether it was listed as a bare host, and so may be tried over plain HTTP too.
    pub is_bare: bool,
}

impl Entry {
    /// A URL, or a bare host, which means its root over HTTPS.
    pub fn parse(cell: &str) -> Option<Self> {
        let cell = unquoted(cell);
        let url = if has_scheme(cell) {
            parse_url(cell)?
        } else {
            bare_host(cell)?
        };
        // The URL stays as it was given, unless that would record another origin than was asked.
        let hosts = Origin::of(cell.as_bytes())
            .map(Origin::host)
            .zip(url.host_str());
        let same_host =
            hosts.is_some_and(|(given, asked)| given.eq_ignore_ascii_case(asked.as_bytes()));
        let text = if same_host && !may_hold_login(cell) {
            cell.to_owned()
        } else {
            recorded(&url)
        };
        Some(Self {
            url,
            text,
            rank: None,
            is_bare: !has_scheme(cell) && !authority(cell).ends_with(":443"),
        })
    }

    /// The URL to try if HTTPS cannot connect.
    pub fn over_http(&self) -> Option<Url> {
        let mut url = self.is_bare.then(|| self.url.clone())?;
        url.set_scheme("http").ok().map(|()| url)
    }
}

/// Quotes stay in a cell when padding stands before them.
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(cell)
}

pub(super) fn has_scheme(text: &str) -> bool {
    text.split_once("://")
        .is_some_and(|(scheme, _)| scheme.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

fn authority(text: &str) -> &str {
    text.split(['/', '?', '#']).next().unwrap_or_default()
}

fn may_hold_login(url: &str) -> bool {
    url.split_once("://")
        .is_some_and(|(_, rest)| authority(rest).contains('@'))
}

/// Titles, numbers, dates and mail addresses would pass for hosts with a URL parser.
fn bare_host(text: &str) -> Option<Url> {
    let authority = authority(text);
    if authority.bytes().all(|byte| byte.is_ascii_digit())
        || authority.contains(['@', ',', ';', '|', '"'])
    {
        return None;
    }
    let url = parse_url(&format!("https://{text}"))?;
    let plausible = match url.host()? {
        Host::Domain(name) => match name.trim_end_matches('.').rsplit_once('.') {
            Some((_, top_level)) => top_level.starts_with(char::is_alphabetic),
            None => name == "localhost" || url.port().is_some(),
        },
        Host::Ipv4(_) => authority.split(':').next()?.parse::<Ipv4Addr>().is_ok(),
        Host::Ipv6(_) => true,
    };
    plausible.then_some(url)
}

/// The URL without its user name and password.
pub(super) fn recorded(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[Position::BeforeHost..])
}

/// A whole number as people and spreadsheets write it: `1000`, `1,000`, `1 000`, `1000.0`
/// or `1e+03`.
pub(super) fn parse_rank(cell: &str) -> Option<i64> {
    let cell = unquoted(cell);
    if cell.contains(['e', 'E']) {
        let number: f64 = cell.parse().ok()?;
        return (number.fract() == 0.0 && (0.0..1e15).contains(&number)).then_some(number as i64);
    }
    let whole = [".0", ".00", ",0", ",00"]
        .iter()
        .find_map(|zeros| cell.strip_suffix(zeros))
        .unwrap_or(cell);
    // Three groups at most, since four with dots are an address.
    let mut groups = whole.splitn(3, [',', '.', ' ', '\'', '\u{a0}', '\u{202f}']);
    let mut digits = groups.next()?.to_owned();
    for group in groups {
        digits.push_str(Some(group).filter(|group| group.len() == 3)?);
    }
    digits.parse().ok().filter(|&rank| rank >= 0)
}
