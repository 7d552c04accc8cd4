//! Gives entries their page. `:party` depends on the page's main document, which may come later.

use foldhash::HashMap;
use headcount_store::{Batch, Fact};

use super::entry::Entry;
use super::held::Held;
use crate::Secrets;
use crate::error::Stop;
use crate::formats::sink::Sink;
use crate::formats::source::{PageKey, Site, page_key};

pub(super) struct Pages<'a> {
    sink: &'a mut dyn Sink,
    /// By a hash of the `pageref`.
    keys: HashMap<PageKey, PageKey>,
    /// The site of each main document, or `None` for a page whose records wait for one.
    sites: HashMap<PageKey, Option<Site>>,
    waiting_pages: usize,
    /// Every record since the first that had to wait, so that their order is kept.
    held: Held,
}

impl<'a> Pages<'a> {
    pub fn new(sink: &'a mut dyn Sink) -> Self {
        Self {
            held: Held::new(sink.options().secrets == Secrets::Keep),
            sink,
            keys: HashMap::default(),
            sites: HashMap::default(),
            waiting_pages: 0,
        }
    }

    pub fn add<V>(&mut self, entry: &Entry<'_, V>) -> Result<(), Stop> {
        let pageref = entry.pageref.text();
        let key = *(self.keys.entry(page_key(&[&pageref])))
            .or_insert_with(|| page_key(&[&pageref, &entry.started.text(), entry.url()]));
        let site = self.sites.get(&key).and_then(Option::as_ref);
        let part = self.sink.part()?;
        if !entry.cdn.is_null() {
            part.observed = part.observed.with([Fact::Cdn]);
        }
        let must_wait = site.is_none() || self.waiting_pages > 0;
        let batch = match must_wait {
            true => self.held.batch()?,
            false => &mut part.batch,
        };
        let mut kept = Ok(());
        if let Some((mut record, is_document)) = entry.start(batch) {
            let is_main = is_document && site.is_none();
            record.fact(Fact::Page, &key);
            record.main(is_main);
            if let Some(site) = site {
                record.party(site.holds(entry.url()));
            } else {
                let site = Site::of(entry.url()).filter(|_| is_main);
                let was_waiting = self.sites.insert(key, site).is_some();
                self.waiting_pages += usize::from(!is_main);
                self.waiting_pages -= usize::from(was_waiting);
            }
            kept = record.finish();
        }
        kept.or_else(|too_large| self.sink.damaged(too_large.to_string()))?;
        self.sink.part()?.rows += 1;
        match must_wait && self.waiting_pages == 0 {
            true => self.release(),
            false => Ok(()),
        }
    }

    /// Hands on the held records. Those of a page with no main document get no `:party`.
    pub fn release(&mut self) -> Result<(), Stop> {
        self.held.drain(|held: &Batch| {
            for record in held.iter() {
                let key = record.fact(Fact::Page).unwrap_or_default();
                let mut copy = self.sink.part()?.batch.start_copy(record);
                if let Some(Some(site)) = self.sites.get(key) {
                    copy.party(site.holds(record.fact(Fact::Url).unwrap_or_default()));
                }
                let kept = copy.finish();
                kept.or_else(|too_large| self.sink.damaged(too_large.to_string()))?;
            }
            for reason in held.skipped() {
                self.sink.part()?.batch.skip(reason);
            }
            Ok(())
        })
    }
}
