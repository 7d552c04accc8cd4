//! One request and its response. Any member may be missing or null.

use headcount_store::{Batch, Fact, RecordBuilder};
use memchr::memmem;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::producer::Producer;
use crate::formats::browser::{self, Header, Reported, is};
use crate::formats::facts::unix_time;
use crate::formats::json::{Headers, Text};
use crate::formats::scalar::{Scalar, integer};

/// `V` is what header values are read as.
#[derive(Deserialize)]
#[serde(expecting = "an entry")]
#[serde(bound = "V: Deserialize<'de> + Into<Text<'a>>")]
pub(super) struct Entry<'a, V> {
    #[serde(borrow, default)]
    pub pageref: Scalar<'a>,
    #[serde(borrow, default, rename = "startedDateTime")]
    pub started: Scalar<'a>,
    #[serde(borrow)]
    request: Option<Request<'a, V>>,
    #[serde(borrow)]
    response: Option<Response<'a, V>>,
    #[serde(default, rename = "serverIPAddress")]
    server_address: serde_json::Value,

    // Chrome's.
    #[serde(borrow, default, rename = "_resourceType")]
    resource_type: Scalar<'a>,
    #[serde(borrow, default, rename = "_fromCache")]
    from_cache: Scalar<'a>,
    // Safari's.
    #[serde(borrow, default, rename = "_fetchType")]
    fetch_type: Scalar<'a>,
    // Playwright's.
    #[serde(borrow, default, rename = "_wasFulfilled")]
    was_fulfilled: Scalar<'a>,
    // WebPageTest's.
    #[serde(borrow, default, rename = "_cdn_provider")]
    pub cdn: Scalar<'a>,
    #[serde(borrow, default, rename = "_protocol")]
    protocol: Scalar<'a>,
    #[serde(borrow, default, rename = "_request_type")]
    request_type: Scalar<'a>,
    #[serde(borrow, default, rename = "_is_base_page")]
    is_base_page: Scalar<'a>,
    #[serde(borrow, default, rename = "_final_base_page")]
    final_base_page: Scalar<'a>,
}

#[derive(Deserialize)]
#[serde(expecting = "a request")]
#[serde(bound = "V: Deserialize<'de> + Into<Text<'a>>")]
struct Request<'a, V> {
    #[serde(borrow, default)]
    url: Text<'a>,
    #[serde(borrow, default)]
    method: Text<'a>,
    #[serde(borrow, default)]
    headers: Headers<'a, V>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a response")]
#[serde(bound = "V: Deserialize<'de> + Into<Text<'a>>")]
struct Response<'a, V> {
    #[serde(borrow, default)]
    status: Scalar<'a>,
    #[serde(borrow, default)]
    http_version: Scalar<'a>,
    #[serde(borrow, default)]
    headers_size: Scalar<'a>,
    #[serde(borrow, default)]
    body_size: Scalar<'a>,
    #[serde(borrow, default)]
    headers: Headers<'a, V>,
    #[serde(borrow)]
    content: Option<Content<'a>>,
    #[serde(borrow, default, rename = "redirectURL")]
    redirect_url: Text<'a>,

    // Chrome's.
    #[serde(borrow, default, rename = "_transferSize")]
    transfer_size: Scalar<'a>,
    #[serde(borrow, default, rename = "_fetchedViaServiceWorker")]
    via_service_worker: Scalar<'a>,
    #[serde(borrow, default, rename = "_serviceWorkerResponseSource")]
    service_worker_source: Scalar<'a>,
}

#[derive(Deserialize)]
#[serde(expecting = "a response's content")]
struct Content<'a> {
    #[serde(borrow, default, rename = "mimeType")]
    mime: Text<'a>,
    #[serde(borrow, default)]
    size: Scalar<'a>,
}

/// Where the browser got a response from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Delivery {
    Network,
    /// The browser's cache, or a service worker that passed on a server's response.
    Cache,
    /// No server. It holds the reason for skipping the entry.
    MadeUp(&'static str),
}

impl<V> Entry<'_, V> {
    pub fn url(&self) -> &[u8] {
        self.request.as_ref().map_or(b"", |request| &request.url.0)
    }

    /// Replaces a URL that the tool has garbled with the one that was requested.
    pub fn mend_url(&mut self) {
        if let Some(request) = &mut self.request
            && let Some(url) = request.url_of_split_line()
        {
            request.url.0 = url.into();
        }
    }

    pub fn method(&self) -> &[u8] {
        (self.request.as_ref()).map_or(b"", |request| &request.method.0)
    }

    pub fn request_headers(&self) -> impl Iterator<Item = Header<'_>> {
        (self.request.iter()).flat_map(|request| request.headers.iter())
    }

    /// It is 0 if there is none.
    pub fn status(&self) -> i64 {
        let response = self.response.as_ref();
        (response.and_then(|response| response.status.integer())).unwrap_or(0)
    }

    /// What the browser wanted the response for, such as `document` or `Image`.
    pub fn resource_type(&self) -> &[u8] {
        match (&self.resource_type, &self.request_type) {
            (Scalar::Text(kind), _) | (_, Scalar::Text(kind)) => kind,
            _ => b"",
        }
    }

    pub fn is_marked_base_page(&self) -> bool {
        self.is_base_page.is_true() || self.final_base_page.is_true()
    }

    /// The response's MIME type, without parameters.
    pub fn mime(&self) -> &[u8] {
        self.response.as_ref().map_or(b"", |response| {
            let content = response.content.as_ref();
            let given = content.map_or(&[][..], |content| &content.mime.0);
            self.reported(response, b"").mime(given)
        })
    }

    pub fn is_redirect(&self) -> bool {
        matches!(self.status(), 301..=303 | 307 | 308)
    }

    /// Where a redirect leads. It may be relative.
    pub fn location(&self) -> Option<&[u8]> {
        let response = self.response.as_ref().filter(|_| self.is_redirect())?;
        let sent = self.reported(response, b"").values("location").next();
        Some(sent.unwrap_or(&response.redirect_url.0)).filter(|location| !location.is_empty())
    }

    /// A hash of all the response's headers, if it has a Location.
    pub fn hash_with_location(&self) -> Option<u64> {
        let reported = self.reported(self.response.as_ref()?, b"");
        reported.values("location").next()?;
        let parts = reported.headers.flat_map(|it| [it.name, it.value]);
        Some(parts.fold(0, |hash, part| xxh3_64_with_seed(part, hash)))
    }

    pub fn delivery(&self, producer: Producer) -> Delivery {
        let Some(response) = &self.response else {
            return Delivery::Network;
        };
        let fetch_type = self.fetch_type.text();
        if is(self.method(), "CONNECT") {
            Delivery::MadeUp("a proxy's answer to CONNECT")
        } else if *response.service_worker_source.text() == *b"fallback-code" {
            Delivery::MadeUp("response made by a service worker")
        } else if self.was_fulfilled.is_true() || *fetch_type == *b"Inspector Override" {
            Delivery::MadeUp("response made by the capturing tool")
        } else if producer == Producer::Chrome
            && self.server_address == ""
            && response.has_headers_of_a_stand_in()
        {
            Delivery::MadeUp("response made by an ad blocker")
        } else if self.from_cache.is_true()
            || matches!(&*self.from_cache.text(), b"memory" | b"disk")
            || matches!(
                &*fetch_type,
                b"Memory Cache" | b"Disk Cache" | b"Service Worker"
            )
            || response.via_service_worker.is_true()
            || self.has_body() && response.has_content_that_was_not_transferred()
        {
            Delivery::Cache
        } else {
            Delivery::Network
        }
    }

    /// Begins the record with all that does not depend on its page, unless it is skipped.
    pub fn start<'b>(
        &self,
        batch: &'b mut Batch,
        producer: Producer,
        delivery: Delivery,
    ) -> Option<RecordBuilder<'b>> {
        let response = match (&self.response, delivery) {
            (_, Delivery::MadeUp(reason)) => {
                batch.skip(reason);
                return None;
            }
            (None, _) => return batch.start(self.url(), Some(0)),
            (Some(response), _) => response,
        };
        let (protocol, http_version) = (self.protocol.text(), response.http_version.text());
        let version = match browser::version(&protocol) {
            _ if producer == Producer::BrowserMob => &[][..],
            b"" => &http_version,
            protocol => protocol,
        };
        let reported = self.reported(response, version);
        let mut record = reported.start(batch)?;
        record.fact(Fact::Method, self.method());
        if let Some(time) = unix_time(&self.started.text()) {
            record.number(Fact::Time, time);
        }
        if let (Delivery::Network, Some(size)) = (delivery, response.reported_size(producer)) {
            // Several tools count the head or the framing too, so the server's own length is better.
            let length = reported.values("content-length").next().and_then(integer);
            let size = size.min(length.filter(|&length| length >= 0).unwrap_or(size));
            record.number(Fact::Bytes, if self.has_body() { size } else { 0 });
        }
        record.fact(Fact::Cdn, &self.cdn.text());
        record.type_from_mime(self.mime());
        Some(record)
    }

    fn has_body(&self) -> bool {
        !matches!(self.status(), 204 | 304) && !is(self.method(), "HEAD")
    }

    fn reported<'b>(
        &'b self,
        response: &'b Response<'_, V>,
        version: &'b [u8],
    ) -> Reported<'b, impl Iterator<Item = Header<'b>> + Clone> {
        Reported {
            url: self.url(),
            status: Some(self.status()),
            version,
            headers: response.headers.iter(),
        }
    }
}

impl<V> Request<'_, V> {
    /// Old releases of WebPageTest take a request line that has a colon in it for the first header.
    /// Their URL then has only what follows the colon, which can run into the host's name.
    fn url_of_split_line(&self) -> Option<Vec<u8>> {
        let mut headers = self.headers.iter();
        let line = headers.next()?;
        let before = line
            .name
            .strip_prefix(&*self.method.0)?
            .strip_prefix(b" /")?;
        let after = &line.value[..memmem::rfind(line.value, b" HTTP/")?];
        let host = headers
            .find(|header| is(header.name, "host") && !header.value.is_empty())?
            .value;
        let scheme = &self.url.0[..memmem::find(&self.url.0, b"://")?];
        Some([scheme, b"://", host, b"/", before, b":", after].concat())
    }
}

impl<V> Response<'_, V> {
    /// An ad blocker can answer with a harmless stand-in from a `data:` URL. Chrome gives that only a
    /// Content-Type, and the blocker lets any origin read it.
    fn has_headers_of_a_stand_in(&self) -> bool {
        let mut headers = self.headers.iter();
        headers.clone().any(|it| is(it.name, "content-type"))
            && headers
                .all(|it| is(it.name, "content-type") || is(it.name, "access-control-allow-origin"))
    }

    /// This is the only sign of a cache hit in Firefox's captures, and in Chrome's older ones.
    fn has_content_that_was_not_transferred(&self) -> bool {
        let content = self.content.as_ref();
        self.body_size.size() == Some(0)
            && self.transfer_size.size().unwrap_or(0) == 0
            && content.and_then(|content| content.size.size()) > Some(0)
    }

    /// The body's size, with the head's where the tool gives no way to take that off.
    fn reported_size(&self, producer: Producer) -> Option<i64> {
        let head = self.headers_size.size().unwrap_or(0);
        let without_head = |size: i64| (size - head).max(0);
        match self.body_size.size() {
            Some(size) if producer == Producer::RecentFirefox && size >= head => Some(size - head),
            Some(size) => Some(size),
            None => (self.transfer_size.size())
                .filter(|&size| size > 0)
                .map(without_head),
        }
    }
}
