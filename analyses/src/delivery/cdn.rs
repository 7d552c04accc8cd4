//! Which CDN served a response: as the source says, and by the marks that CDNs leave in headers.

use headcount_runner::{Field, Fields, Part, Response, Tally};

use super::marks::{BY_PRESENCE, CLOUDFRONT, SERVED_BY};
use super::tables::{self, CDNS_BY_HEADERS};
use headcount_fields::headers::server::Product;

/// By the first word of the product's name.
fn by_server(value: &[u8]) -> Option<&'static str> {
    let name = Product::first(value).name;
    Some(match name.split(|byte| b" -".contains(byte)).next()? {
        b"akamai" | b"akamaighost" | b"akamainetstorage" => "Akamai",
        b"cloudfront" => CLOUDFRONT,
        b"bunnycdn" => "Bunny",
        b"cdn77" => "CDN77",
        b"cloudflare" => "Cloudflare",
        b"ecs" | b"ecacc" | b"ecd" => "Edgecast",
        b"sffe" | b"gws" | b"esf" | b"gse" | b"golfe2" | b"cafe" => "Google",
        b"keycdn" => "KeyCDN",
        b"netdna" => "NetDNA",
        b"netlify" => "Netlify",
        b"sucuri" => "Sucuri",
        b"vercel" => "Vercel",
        _ => return None,
    })
}

pub fn parts() -> Vec<Part<'static>> {
    let mut parts = vec![
        Part::of_field(":cdn", |field, tally| {
            tally.count(tables::CDNS, field.raw().unwrap_or(b"(none)"));
        }),
        Part::of_field("server", |field, tally| {
            if let Some(cdn) = field.raw().and_then(by_server) {
                tally.count(CDNS_BY_HEADERS, cdn);
            }
        }),
        Part::of_field("via", count_via),
        Part::of_field(SERVED_BY, |field, tally| {
            if field.members().any(|one| one.text().starts_with(b"cache-")) {
                tally.count(CDNS_BY_HEADERS, "Fastly");
            }
        }),
    ];
    parts.extend(BY_PRESENCE.map(|(name, cdn)| {
        let count =
            move |_: &Response<'_>, tally: &mut Tally| _ = tally.count(CDNS_BY_HEADERS, cdn);
        Part::new(Fields::default(), count).only_with(name)
    }));
    parts
}

fn count_via(field: Field<'_>, tally: &mut Tally) {
    for hop in field.members().map(|hop| hop.text()) {
        if hop.ends_with(b"(CloudFront)") {
            tally.count(CDNS_BY_HEADERS, CLOUDFRONT);
        } else if hop.ends_with(b" google") {
            tally.count(CDNS_BY_HEADERS, "Google");
        }
    }
}
