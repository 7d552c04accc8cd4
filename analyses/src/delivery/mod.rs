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

use headcount_runner::{Analyse, Field, Fields, Response, Table, Tally};

use self::alt_svc::Offer;
use self::tables::{SECURE_WITH_VERSION, WITH_VERSION};

/// The `delivery` report.
#[derive(Clone, Copy, Debug)]
pub struct Delivery;

impl Analyse for Delivery {
    fn interesting(&self) -> Fields {
        Fields::from(["content-encoding", "content-type", "content-length"])
            .and([":version", ":scheme", ":status", ":type", ":bytes", ":cdn"])
            .and(["server", "via", "alt-svc", "cache-status"])
            .and(hits::INFORMAL)
            .and([marks::SERVED_BY])
            .presence(marks::BY_PRESENCE.map(|(name, _)| name))
            .optional([":method"])
    }

    fn analyse(&self, response: &Response, tally: &mut Tally) {
        tally.per_value(response.field(":version"), count_version);
        tally.per_value(response.field("alt-svc"), alt_svc::count);
        count_http3(response, tally);
        compression::count(response, tally);
        tally.per_value(response.field("server"), server::count);
        cdn::count(response, tally);
        tally.per_value(response.field("cache-status"), hits::count_cache_status);
        for name in hits::INFORMAL {
            tally.per_value(response.field(name), hits::count_informal);
        }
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
