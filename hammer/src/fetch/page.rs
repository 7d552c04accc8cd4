//! The records of one URL and its redirects.

use std::time::{SystemTime, UNIX_EPOCH};

use headcount_store::{Batch, Coverage, Fact, Origin, RecordTooLarge};

use super::config::Config;
use super::entry::Entry;
use crate::engine::Head;
use crate::failure::{Cause, Failure, RequestError};

pub(super) struct Hop {
    pub url: String,
    pub time: SystemTime,
    pub outcome: Result<Head, RequestError>,
}

/// The fields that every live fetch fills, whatever its list and its options.
pub(super) fn coverage() -> Coverage {
    use Fact::{Error, Main, Method, Page, Party, Status, Time, Type};
    Coverage::all_headers().with([Status, Method, Time, Type, Page, Main, Party, Error])
}

/// The word for `:error`, unless the fault is this machine's.
fn error_word(failure: Failure) -> Option<&'static str> {
    Some(match failure {
        Failure::Dns => "dns",
        Failure::Connect => "connect",
        Failure::Tls => "tls",
        Failure::Timeout => "timeout",
        Failure::Protocol | Failure::TooLarge => "protocol",
        Failure::Redirects => "redirects",
        Failure::Private => "private",
        Failure::NoRoute | Failure::Local => return None,
    })
}

/// The URL that a page was listed under, as [`Entry::text`] has it.
pub(super) fn listed_url(page: &Batch) -> &[u8] {
    let fact = |fact| page.iter().next().and_then(|record| record.fact(fact));
    let after_key = fact(Fact::Page).and_then(|key| key.splitn(2, |&byte| byte == b' ').nth(1));
    after_key.or(fact(Fact::Url)).unwrap_or_default()
}

/// What the records of one URL share.
pub(super) struct Page<'a> {
    key: String,
    rank: Option<i64>,
    config: &'a Config,
}

impl<'a> Page<'a> {
    pub fn new(mut key: String, entry: &Entry, hops: &[Hop], config: &'a Config) -> Self {
        // After a fallback to plain HTTP no record has the listed URL, which resuming needs.
        if hops.first().is_some_and(|hop| hop.url != entry.text) {
            key = format!("{key} {}", entry.text);
        }
        let rank = entry.rank;
        Self { key, rank, config }
    }

    /// A record for each hop, of which the last is the main document. A failure that says
    /// nothing about the site comes back as the error.
    pub fn records(&self, hops: Vec<Hop>) -> Result<Batch, RequestError> {
        if let Some(Err(error)) = hops.last().map(|hop| &hop.outcome)
            && error_word(error.cause.failure).is_none()
        {
            return Err(error.clone());
        }
        let mut batch = Batch::new(self.config.keep_secrets);
        for index in 0..hops.len() {
            let added = self.add(&mut batch, &hops, index);
            added.map_err(|error| Cause::HEAD_TOO_LONG.because(error.to_string()))?;
        }
        Ok(batch)
    }

    fn add(&self, batch: &mut Batch, hops: &[Hop], index: usize) -> Result<(), RecordTooLarge> {
        let site = |hop: &Hop| Origin::of(hop.url.as_bytes()).map(Origin::site);
        let (hop, is_main) = (&hops[index], index + 1 == hops.len());
        let status = hop.outcome.as_ref().ok().map(|head| head.status.into());
        let mut record = batch
            .start(hop.url.as_bytes(), status)
            .expect("only HTTP URLs are asked for");
        record.fact(Fact::Method, b"GET");
        record.number(
            Fact::Time,
            hop.time
                .duration_since(UNIX_EPOCH)
                .map_or(0, |time| time.as_secs() as i64),
        );
        record.fact(Fact::Page, self.key.as_bytes());
        record.main(is_main);
        record.party(is_main || site(hop) == hops.last().and_then(site));
        if let Some(rank) = self.rank {
            record.number(Fact::Rank, rank);
        }
        match &hop.outcome {
            Ok(head) => {
                // Without the offer of HTTP/2, the version would be our choice and not the server's.
                if self.config.http.http2 {
                    record.version(head.version.name().as_bytes());
                }
                record.type_from_content_type(head.values("content-type"));
                head.lines()
                    .for_each(|(name, value)| record.header(name, value));
            }
            Err(RequestError { cause, .. }) => {
                record.fact(
                    Fact::Error,
                    error_word(cause.failure).unwrap_or_default().as_bytes(),
                );
                record.fact(Fact::Cause, cause.name.as_bytes());
            }
        }
        record.finish()
    }
}
