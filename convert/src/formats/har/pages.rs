//! Gives entries their page. `:main` and `:party` depend on the page's main document, which may come
//! late, so records are held until it is known.

use foldhash::{HashMap, HashSet};
use headcount_store::{Batch, Caveat, CookieEvidence, Fact};
use serde::Deserialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::entry::{Delivery, Entry};
use super::held::Held;
use super::main_document::{MainDocument, Search, UrlKey, resolve};
use super::producer::Producer;
use super::request::Request;
use crate::Secrets;
use crate::error::Stop;
use crate::formats::facts::{PageKey, page_key};
use crate::formats::json::Text;
use crate::formats::sink::Sink;

/// One member of the log's `pages`.
pub(super) struct ListedPage {
    id: PageKey,
    url: Option<UrlKey>,
}

impl<'de> Deserialize<'de> for ListedPage {
    fn deserialize<D: serde::Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Members<'a> {
            #[serde(borrow)]
            id: Text<'a>,
            #[serde(borrow)]
            title: Text<'a>,
        }

        let Members { id, title } = Members::deserialize(json)?;
        // Chrome's title is the URL, Browsertime's begins with it, and WebPageTest's ends with it.
        let mut words = title.0.split(|&byte| byte == b' ');
        let mut ends = [words.next(), words.next_back()].into_iter().flatten();
        let url = ends.find(|word| word.starts_with(b"http://") || word.starts_with(b"https://"));
        Ok(Self {
            id: page_key(&[&id.0]),
            url: url.map(UrlKey::of),
        })
    }
}

struct Page {
    /// A hash of its `pageref`.
    id: PageKey,
    /// Its value of `:page`.
    key: PageKey,
    search: Search,
    main: Option<MainDocument>,
}

/// The pages of one log.
pub(super) struct Pages<'a> {
    sink: &'a mut dyn Sink,
    pub producer: Producer,
    pages: Vec<Page>,
    /// Each page's place in `pages`, by its id.
    places: HashMap<PageKey, usize>,
    /// The places of the pages that have records, and no main document yet.
    waiting: HashSet<usize>,
    /// The places of the pages that have had entries since their main document was last sought.
    changed: HashSet<usize>,
    /// The URL that `pages` gives for each id.
    urls: HashMap<PageKey, UrlKey>,
    /// A hash of the page and the URL of each record.
    recorded: HashSet<u64>,
    /// By the place of a page and the target of a redirect: the URL at which that chain began.
    chains: HashMap<(usize, UrlKey), UrlKey>,
    /// For each redirect: the place of its page, the start of its chain, and a hash of its headers.
    redirects: HashSet<(usize, UrlKey, u64)>,
    held: Held,
    /// For each held record, the place of its page and its [`exact_time`].
    held_places: Vec<(usize, Option<u64>)>,
    /// The number of records so far, held or handed on.
    records: u64,
    request_cookies: CookieEvidence,
    response_cookies: CookieEvidence,
}

impl<'a> Pages<'a> {
    pub fn new(sink: &'a mut dyn Sink) -> Self {
        Self {
            held: Held::new(sink.options().secrets == Secrets::Keep),
            sink,
            producer: Producer::default(),
            pages: Vec::new(),
            places: HashMap::default(),
            waiting: HashSet::default(),
            changed: HashSet::default(),
            urls: HashMap::default(),
            recorded: HashSet::default(),
            chains: HashMap::default(),
            redirects: HashSet::default(),
            records: 0,
            held_places: Vec::new(),
            request_cookies: CookieEvidence::None,
            response_cookies: CookieEvidence::None,
        }
    }

    pub fn list(&mut self, page: ListedPage) {
        self.urls.extend(page.url.map(|url| (page.id, url)));
    }

    pub fn add<V>(&mut self, mut entry: Entry<'_, V>) -> Result<(), Stop> {
        entry.mend_url();
        let entry = &entry;
        let place = self.place_of(entry);
        let has_copied_headers = self.has_copied_headers(place, entry);
        let page = &mut self.pages[place];
        let page_and_url = xxh3_64_with_seed(entry.url(), place as u64);
        let delivery = match entry.delivery(self.producer) {
            _ if has_copied_headers => Delivery::MadeUp("headers copied from a redirect"),
            Delivery::Cache if self.recorded.contains(&page_and_url) => {
                Delivery::MadeUp("repeat from the browser's cache")
            }
            other => other,
        };
        let batch = self.held.batch();
        let kept = entry
            .start(batch, self.producer, delivery)
            .map(|mut record| {
                record.fact(Fact::Page, &page.key);
                record.finish()
            });
        let record = matches!(kept, Some(Ok(()))).then_some(self.records);
        if record.is_some() {
            self.records += 1;
            self.held_places
                .push((place, exact_time(&entry.started.text())));
            self.recorded.insert(page_and_url);
        }
        let request = Request::of(entry);
        self.request_cookies = self.request_cookies.max(request.cookies);
        self.response_cookies = self.response_cookies.max(batch.cookies());
        if page.main.is_none() {
            let is_loaded = record.is_some() || has_copied_headers;
            page.search.add(entry, &request, is_loaded, record);
            self.changed.insert(place);
            self.waiting.extend(record.map(|_| place));
        }
        if let Some(Err(too_large)) = kept {
            self.sink.damaged(too_large.to_string())?;
        }
        let part = self.sink.part()?;
        part.rows += 1;
        if !entry.cdn.is_null() {
            part.observed = part.observed.with([Fact::Cdn]);
        }
        match self.held.is_full() {
            true if self.decide() == 0 => self.release(),
            true => self.held.spill(),
            false => Ok(()),
        }
    }

    /// Hands on the remaining records. Those of a page with no main document get no `:party`.
    pub fn finish(mut self) -> Result<(), Stop> {
        // The list of pages may have come after the entries.
        self.changed.extend(&self.waiting);
        let without_main = self.decide();
        let is_sanitised = self.cookies() == CookieEvidence::Removed && self.records > 0;
        let batch = &mut self.sink.part()?.batch;
        (0..without_main).for_each(|_| batch.caveat(Caveat::NoMainDocument));
        if is_sanitised {
            batch.caveat(Caveat::CookiesRemoved);
        }
        self.release()
    }

    /// chrome-har can give the response after a redirect the redirect's headers in place of its own.
    fn has_copied_headers<V>(&mut self, place: usize, entry: &Entry<'_, V>) -> bool {
        let Some(headers) = entry.hash_with_location() else {
            return false;
        };
        let url = entry.url().trim_ascii();
        let earlier = self.chains.get(&(place, UrlKey::of(url))).copied();
        if let Some(location) = entry.location() {
            let start = earlier.unwrap_or(UrlKey::of(url));
            self.chains.insert((place, resolve(url, location)), start);
            self.redirects.insert((place, start, headers));
        }
        let was_sent_earlier = |start| self.redirects.contains(&(place, start, headers));
        entry.status() == 200 && earlier.is_some_and(was_sent_earlier)
    }

    fn place_of<V>(&mut self, entry: &Entry<'_, V>) -> usize {
        let pageref = entry.pageref.text();
        let id = page_key(&[&pageref]);
        if let Some(&place) = self.places.get(&id) {
            return place;
        }
        let key = page_key(&[&pageref, &entry.started.text(), entry.url()]);
        let place = self.pages.len();
        self.places.insert(id, place);
        self.pages.push(Page {
            id,
            key,
            search: Search::default(),
            main: None,
        });
        place
    }

    /// Settles the main documents that the entries so far show, and gives the number of pages that
    /// have records but still none.
    fn decide(&mut self) -> usize {
        for place in self.changed.drain() {
            let page = &mut self.pages[place];
            page.main = page.search.find(self.urls.get(&page.id).copied());
            if page.main.is_some() {
                page.search = Search::default();
                self.waiting.remove(&place);
            } else {
                page.search.prune();
            }
        }
        self.waiting.len()
    }

    /// A placeholder in a response outweighs a real cookie in a request, since only responses are
    /// counted.
    fn cookies(&self) -> CookieEvidence {
        use CookieEvidence::{None, Removed};
        match (self.response_cookies, self.request_cookies) {
            (None, None) if self.producer == Producer::Chrome => Removed,
            (None, evidence) | (evidence, _) => evidence,
        }
    }

    fn release(&mut self) -> Result<(), Stop> {
        let cookies = self.cookies();
        self.sink.part()?.batch.note_cookies(cookies);
        let first = self.records - self.held_places.len() as u64;
        let mut numbered = (first..).zip(self.held_places.drain(..));
        self.held.drain(|held: &Batch| {
            for (record, (number, (place, started))) in held.iter().zip(&mut numbered) {
                let main = self.pages[place].main.as_ref();
                let batch = &mut self.sink.part()?.batch;
                let mut copy = batch.resume(record);
                copy.main(main.is_some_and(|main| main.record == Some(number)));
                if let Some(site) = main.and_then(|main| main.site.as_ref()) {
                    copy.party(site.holds(record.fact(Fact::Url).unwrap_or_default()));
                }
                let kept = copy.finish().map(|()| batch.note_exact_time(started));
                kept.or_else(|too_large| self.sink.damaged(too_large.to_string()))?;
            }
            for reason in held.skipped() {
                self.sink.part()?.batch.skip(reason);
            }
            Ok(())
        })
    }
}

/// A hash of a start time. A tool without a clock writes none, or the start of 1970, which would
/// not tell a request from that of another visitor.
fn exact_time(started: &[u8]) -> Option<u64> {
    (!started.is_empty() && !started.starts_with(b"1970-")).then(|| xxh3_64(started))
}
