//! One request and its response. Any member may be missing or null.

use headcount_store::{Batch, Fact, RecordBuilder};
use serde::Deserialize;

use crate::formats::browser::Reported;
use crate::formats::json::{Headers, Text};
use crate::formats::scalar::Scalar;
use crate::formats::source::unix_time;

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
    request: Option<Request<'a>>,
    #[serde(borrow)]
    response: Option<Response<'a, V>>,
    /// WebPageTest's.
    #[serde(borrow, default, rename = "_cdn_provider")]
    pub cdn: Scalar<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a request")]
struct Request<'a> {
    #[serde(borrow)]
    url: Text<'a>,
    #[serde(borrow)]
    method: Text<'a>,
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
    body_size: Scalar<'a>,
    #[serde(borrow, default)]
    headers: Headers<'a, V>,
    #[serde(borrow)]
    content: Option<Content<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a response's content")]
struct Content<'a> {
    #[serde(borrow, default, rename = "mimeType")]
    mime: Text<'a>,
}

impl<V> Entry<'_, V> {
    pub fn url(&self) -> &[u8] {
        self.request.as_ref().map_or(b"", |request| &request.url.0)
    }

    /// Begins the record with all that does not depend on its page, unless it is skipped. With it
    /// comes whether it could be a main document.
    pub fn start<'b>(&self, batch: &'b mut Batch) -> Option<(RecordBuilder<'b>, bool)> {
        let Some(response) = &self.response else {
            return batch
                .start(self.url(), Some(0))
                .map(|record| (record, false));
        };
        let status = response.status.integer().unwrap_or(0);
        let reported = Reported {
            url: self.url(),
            status: Some(status),
            version: &response.http_version.text(),
            headers: response.headers.iter(),
        };
        let mut record = reported.start(batch)?;
        if let Some(request) = &self.request {
            record.fact(Fact::Method, &request.method.0);
        }
        if let Some(time) = unix_time(&self.started.text()) {
            record.number(Fact::Time, time);
        }
        if let Some(size) = response.body_size.size() {
            record.number(Fact::Bytes, size);
        }
        record.fact(Fact::Cdn, &self.cdn.text());
        let content = response.content.as_ref();
        let mime = reported.mime(content.map_or(b"", |content| &content.mime.0));
        record.type_from_mime(mime);
        Some((record, (200..300).contains(&status) && is_html(mime)))
    }
}

fn is_html(mime: &[u8]) -> bool {
    let essence = mime.split(|&byte| byte == b';').next().unwrap_or_default();
    [&b"text/html"[..], b"application/xhtml+xml"]
        .iter()
        .any(|html| essence.trim_ascii().eq_ignore_ascii_case(html))
}
