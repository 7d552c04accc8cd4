//! How responses are delivered: protocols, compression, servers and CDNs.

mod alt_svc;
mod cdn;
mod compression;
mod hits;
mod marks;
mod server;
mod tables;
#[cfg(test)]
mod tests;

use headcount_runner::{Analyse, Field, Fields, Part, Response, Table, Tally};

use self::alt_svc::Offer;
use self::tables::{SECURE_WITH_VERSION, WITH_VERSION};

/// The `delivery` report.
#[derive(Clone, Copy, Debug)]
pub struct Delivery;

impl Analyse for Delivery {
    fn interesting(&self) -> Fields {
        Fields::from(["content-encoding", "content-type", "content-length"])
            .and([":status", ":type", ":bytes"])
            .optional([":method"])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        compression::count(response, tally);
    }

    fn parts(&self) -> Vec<Part<'_>> {
        let mut parts = vec![
            Part::new(
                Fields::from([":version", "alt-svc", ":scheme"]),
                count_http3,
            ),
            Part::of_field(":version", count_version),
            Part::of_field("alt-svc", alt_svc::count),
            Part::of_field("server", server::count),
            Part::of_field("cache-status", hits::count_cache_status),
        ];
        parts.extend(hits::INFORMAL.map(|name| Part::of_field(name, hits::count_informal)));
        parts.extend(cdn::parts());
        parts
    }

    fn title(&self) -> String {
        "Delivery: protocols, compression, servers and CDNs".into()
    }

    fn is_masked(&self) -> bool {
        true
    }

    fn revision(&self) -> u32 {
        2
    }

    fn tables(&self) -> Vec<Table> {
        tables::all()
    }
}

/// The protocol, if the source's text names one. Older browsers wrote `spdy` for HTTP/2 too.
fn version(field: Field<'_>) -> Option<&'static str> {
    let text = field.text()?.to_ascii_lowercase();
    let mut standard = ["http/0.9", "http/1.0", "http/1.1", "h2", "h3"].into_iter();
    let earlier = || {
        ["quic", "spdy"]
            .into_iter()
            .find(|name| text.contains(name))
    };
    standard.find(|&name| name == text).or_else(earlier)
}

fn count_version(field: Field<'_>, tally: &mut Tally) {
    if let Some(version) = version(field) {
        tally.among(WITH_VERSION);
        tally.count(tables::VERSIONS, version);
    }
}

fn count_http3(response: &Response, tally: &mut Tally) {
    let version = *response.field(":version").cached(version);
    let offer = *response.field("alt-svc").cached(Offer::read);
    let (Some(version), Some(offer), Some(b"https")) = (version, offer, response.raw(":scheme"))
    else {
        return;
    };
    let key = match (version, offer) {
        ("h3", _) => "used",
        (_, Offer::Http3) => "offered",
        ("quic", _) | (_, Offer::Forerunner) => "forerunner",
        (_, Offer::Neither) => "not offered",
    };
    tally.among(SECURE_WITH_VERSION);
    tally.count(tables::HTTP3, key);
}
