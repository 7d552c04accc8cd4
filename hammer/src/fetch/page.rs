//! The records of one URL and its redirects.

use std::time::{SystemTime, UNIX_EPOCH};

use headcount_store::{Batch, Coverage, Fact, Origin, RecordTooLarge};

use crate::engine::{Head, Version};
use crate::failure::{Failure, RequestError};

pub(super) struct Hop {
    pub url: String,
    pub time: SystemTime,
    pub outcome: Result<Head, RequestError>,
}

/// The fields that a live fetch can fill, whatever its list holds.
pub(super) fn coverage() -> Coverage {
    use Fact::{Error, Main, Method, Page, Party, Status, Time, Type, Version};
    Coverage::all_headers().with([
        Status, Method, Time, Version, Type, Page, Main, Party, Error,
    ])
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

/// What the records of one URL share.
pub(super) struct Page {
    pub key: String,
    pub rank: Option<i64>,
    pub keep_secrets: bool,
}

impl Page {
    /// A record for each hop, of which the last is the main document. A failure that says
    /// nothing about the site comes back as the error.
    pub fn records(&self, mut hops: Vec<Hop>) -> Result<Batch, RequestError> {
        if let Some(Hop {
            outcome: Err(error),
            ..
        }) = hops.last()
            && error_word(error.failure).is_none()
        {
            return Err(error.clone());
        }
        let mut batch = Batch::new(self.keep_secrets);
        // A head within its limit can still be too large to store, when NULs split a value into
        // many lines with a long name. The page then ends there.
        while let Some(index) =
            (0..hops.len()).find(|&index| self.add(&mut batch, &hops, index).is_err())
        {
            hops.truncate(index + 1);
            hops[index].outcome = Err(Failure::Protocol.because("the head is too large to store"));
            batch.clear();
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
                record.version(match head.version {
                    Version::Http10 => b"http/1.0",
                    Version::Http11 => b"http/1.1",
                    Version::H2 => b"h2",
                });
                record.type_from_content_type(head.values("content-type"));
                head.lines()
                    .for_each(|(name, value)| record.header(name, value));
            }
            Err(error) => record.fact(
                Fact::Error,
                error_word(error.failure).unwrap_or_default().as_bytes(),
            ),
        }
        record.finish()
    }
}
