//! Finds a page's main document: the top frame's navigation after its redirects, whatever its status.
//!
//! No member of HAR says which entry that is, so each entry is judged by the evidence that its
//! producer left. The best-attested one, or the earliest of equals, is followed through its redirects.

use std::cmp::Reverse;

use foldhash::HashSet;
use headcount_store::Origin;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use super::entry::Entry;
use super::request::Request;
use crate::formats::browser::is;
use crate::formats::facts::Site;

/// Fetch gives up after as many.
const MAX_REDIRECTS: usize = 20;
/// How many navigations of one page are followed, which keeps the search linear.
const MAX_ATTEMPTS: usize = 10;

/// Browsers and systems ask these for a small page, to find out whether they are online.
const PORTAL_CHECKS: [&str; 5] = [
    "detectportal.firefox.com",
    "captive.apple.com",
    "connectivitycheck.gstatic.com",
    "www.msftconnecttest.com",
    "www.msftncsi.com",
];

/// Resource types that leave open what a request was for. Chrome once gave redirects `other`.
const OPEN_TYPES: [&str; 5] = ["", "document", "other", "prefetch", "unknown"];

/// The evidence that an entry is the top frame's navigation, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// It is a navigation from another document, which may be its parent frame.
    Referred,
    /// The request says nothing, and the response is HTML, a redirect or a bare 304.
    ResponseOnly,
    /// The browser calls it a document, as it does a frame. The request's headers are missing.
    Document,
    /// It has `Sec-Fetch-Dest: document` or the page's URL, or is a navigation with no parent.
    TopFrame,
    /// WebPageTest marks it as the base page.
    Marked,
}

/// A hash of a URL, which is the same with or without a fragment or a final slash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct UrlKey(u64);

impl UrlKey {
    pub fn of(url: &[u8]) -> Self {
        let url = &url[..memchr::memchr(b'#', url).unwrap_or(url.len())];
        Self(xxh3_64(url.strip_suffix(b"/").unwrap_or(url)))
    }
}

/// An entry whose request does not rule out that it is the main document.
struct Candidate {
    key: UrlKey,
    evidence: Option<Evidence>,
    referer: Option<UrlKey>,
    is_redirect: bool,
    /// Where it redirects to.
    target: Option<UrlKey>,
    /// Its URL, if a server answered it.
    loaded: Option<Box<[u8]>>,
    /// The number of its record, unless it was skipped.
    record: Option<u64>,
}

pub(super) struct MainDocument {
    /// The number of its record, unless the capture lost its headers.
    pub record: Option<u64>,
    pub site: Option<Site>,
}

/// What is known of one page so far.
#[derive(Default)]
pub(super) struct Search {
    has_entries: bool,
    candidates: Vec<Candidate>,
    /// The documents that asked for images, scripts and the like.
    parents: HashSet<UrlKey>,
}

impl Search {
    /// An entry `is_loaded` if a server answered it. It then has a `record`, unless the capture lost
    /// its headers.
    pub fn add<V>(
        &mut self,
        entry: &Entry<'_, V>,
        request: &Request<'_>,
        is_loaded: bool,
        record: Option<u64>,
    ) {
        let url = entry.url().trim_ascii();
        let Some(origin) = Origin::of(url).filter(|_| !is(entry.method(), "CONNECT")) else {
            return;
        };
        let is_first = !std::mem::replace(&mut self.has_entries, true);
        let is_ruled_out = is_subresource(entry, request);
        let is_background = || PORTAL_CHECKS.iter().any(|host| is(origin.host(), host));
        let evidence = (!is_ruled_out).then(|| evidence(entry, request, is_first));
        let evidence = evidence.flatten().filter(|_| !is_background());
        let referer = request.referer.map(UrlKey::of);
        if evidence.is_none() {
            self.parents.extend(referer);
        }
        if !is_ruled_out {
            self.candidates.push(Candidate {
                key: UrlKey::of(url),
                evidence,
                referer,
                is_redirect: entry.is_redirect(),
                target: entry.location().map(|location| resolve(url, location)),
                loaded: is_loaded.then(|| url.into()),
                record,
            });
        }
    }

    /// The main document among the entries so far. `page_url` is from the log's list of pages.
    pub fn find(&self, page_url: Option<UrlKey>) -> Option<MainDocument> {
        let evidence = |candidate: &Candidate| match candidate.evidence {
            own if page_url == Some(candidate.key) => own.max(Some(Evidence::TopFrame)),
            // A document that also asks for subresources is still open, so this is its frame.
            Some(Evidence::Referred)
                if (candidate.referer).is_some_and(|parent| self.parents.contains(&parent)) =>
            {
                None
            }
            own => own,
        };
        let numbered = self.candidates.iter().enumerate();
        let starts = numbered.filter_map(|(at, start)| Some((Reverse(evidence(start)?), at)));
        let mut starts = Vec::from_iter(starts);
        starts.sort_unstable();
        let mut least = Evidence::Referred;
        for (Reverse(evidence), start) in starts.into_iter().take(MAX_ATTEMPTS) {
            if evidence < least {
                break;
            }
            let is_attested = evidence >= Evidence::Document;
            match self.follow(start) {
                Some(end) if is_attested || end.evidence.is_some() => {
                    let (record, site) = (end.record, Site::of(end.loaded.as_ref()?));
                    return Some(MainDocument { record, site });
                }
                // The main document is missing from the capture, and no frame may take its place.
                _ if is_attested => least = Evidence::TopFrame,
                _ => {}
            }
        }
        None
    }

    /// Forgets the candidates that have no evidence of their own, to bound the memory of a page
    /// whose main document never comes.
    pub fn prune(&mut self) {
        let has_evidence = |candidate: &Candidate| candidate.evidence.is_some();
        self.candidates.retain(has_evidence);
        self.candidates.truncate(MAX_ATTEMPTS * MAX_REDIRECTS);
    }

    /// The entry in which a navigation ends, if a server answered that.
    fn follow(&self, mut at: usize) -> Option<&Candidate> {
        for _ in 0..=MAX_REDIRECTS {
            let current = &self.candidates[at];
            let target = match (current.target, &current.loaded) {
                // The Location is missing, but the next navigation shows whether it was followed.
                (None, Some(_)) if current.is_redirect => {
                    let mut later = self.candidates[at + 1..].iter();
                    match later.find(|next| next.evidence > Some(Evidence::Referred)) {
                        Some(next) => next.key,
                        None => return Some(current),
                    }
                }
                (None, Some(_)) => return Some(current),
                // A request that failed or was not captured may have been made again.
                (target, _) => target.unwrap_or(current.key),
            };
            // Some tools list entries as they finish, so the next one may come earlier.
            let mut others = (at + 1..self.candidates.len()).chain(0..at);
            at = others.find(|&other| self.candidates[other].key == target)?;
        }
        None
    }
}

/// Whether the request says that it is for a frame, a fetch, an image or the like.
fn is_subresource<V>(entry: &Entry<'_, V>, request: &Request<'_>) -> bool {
    if let Some(destination) = request.destination {
        return !is(destination, "document");
    }
    // Internet Explorer's navigations list images first, and then applications.
    let accept = request.accept.unwrap_or_default();
    let wants_image =
        accept.starts_with(b"image/") && memchr::memmem::find(accept, b"application/").is_none();
    let is_open = |kind: &&str| is(entry.resource_type(), kind);
    request.is_nested
        || wants_image
        || accept.starts_with(b"text/css")
        || is(entry.method(), "OPTIONS")
        || !OPEN_TYPES.iter().any(is_open)
}

fn evidence<V>(entry: &Entry<'_, V>, request: &Request<'_>, is_first: bool) -> Option<Evidence> {
    let mime = entry.mime();
    let looks_like_document = match entry.status() {
        // The browser stays on the page that it is on.
        204 | 205 => return None,
        304 if mime.is_empty() => true,
        _ => is(mime, "text/html") || is(mime, "application/xhtml+xml") || entry.is_redirect(),
    };
    let is_top_frame = request.destination.is_some();
    let is_document = is(entry.resource_type(), "document");
    // Old browsers accept HTML for certificate checks and icons too, so the response must agree.
    let accepts_html = (request.accept).map(|accept| accept.starts_with(b"text/html"));
    let is_navigation = is_document
        || request.upgrades_insecure
        || looks_like_document && accepts_html == Some(true);
    let is_referred = request.referer.is_some();
    // Where it finds no better, WebPageTest marks the first 200 of any type.
    if entry.is_marked_base_page() && (is_top_frame || is_navigation || looks_like_document) {
        Some(Evidence::Marked)
    } else if request.is_prefetch && !is_first {
        None
    } else if is_top_frame || is_navigation && (is_first || request.has_headers && !is_referred) {
        Some(Evidence::TopFrame)
    } else if is_navigation && !is_referred {
        Some(Evidence::Document)
    } else if is_navigation || looks_like_document && is_referred && accepts_html.is_none() {
        Some(Evidence::Referred)
    } else if looks_like_document && !is_referred || entry.is_marked_base_page() {
        Some(Evidence::ResponseOnly)
    } else {
        None
    }
}

/// The URL that a browser asks for after a redirect.
pub(super) fn resolve(url: &[u8], location: &[u8]) -> UrlKey {
    let [url, text] = [url, location].map(String::from_utf8_lossy);
    let resolved = Url::parse(&url).and_then(|base| base.join(&text));
    resolved.map_or(UrlKey::of(location), |url| {
        UrlKey::of(url.as_str().as_bytes())
    })
}
