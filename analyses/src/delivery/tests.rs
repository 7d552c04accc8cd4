use super::Delivery;
use crate::testing::{assert_keys, rows};

type Lines<'a> = &'a [(&'a str, &'a str)];

/// Each case is a value of the field, and its rows.
#[track_caller]
fn assert_values(table: &str, field: &str, cases: &[(&str, &[&str])]) {
    for &(value, keys) in cases {
        assert_keys(&Delivery, table, &[(field, value)], keys);
    }
}

#[track_caller]
fn assert_responses(table: &str, cases: &[(Lines<'_>, &[&str])]) {
    for &(response, keys) in cases {
        assert_keys(&Delivery, table, response, keys);
    }
}

#[test]
fn versions() {
    assert_values(
        "versions",
        ":version",
        &[
            ("h2", &["h2"]),
            ("SPDY/3.1", &["spdy"]),
            ("http/2+quic/43", &["quic"]),
            ("unknown", &[]),
        ],
    );
}

#[test]
fn alternatives() {
    let cases: &[(&str, &[&str], &[&str])] = &[
        // The value, its protocols, and what that makes of HTTP/3.
        (
            r#"h3=":443"; ma=60,h3-29="[::1]:443""#,
            &["h3", "h3-29"],
            &["offered"],
        ),
        (r#"quic=":443"; v="46,43""#, &["quic"], &["forerunner"]),
        (
            r#"h2="b.example:443", H3=":443""#,
            &["h2", "H3"],
            &["not offered"],
        ),
        (r#"h3=":443"; ma=0"#, &["h3"], &["not offered"]),
        (r#"h3=":443", clear"#, &["clear"], &["not offered"]),
        (
            r#"h3=:443, h2=":443""#,
            &["(invalid)", "h2"],
            &["not offered"],
        ),
        (r#"h3="b.example""#, &["(invalid)"], &["not offered"]),
        (r#"h3=":443"; ma=soon"#, &["(invalid)"], &["not offered"]),
        ("", &["(invalid)"], &["not offered"]),
        (r#"h3=":4…"#, &[], &[]),
    ];
    for &(value, protocols, http3) in cases {
        let response = [("alt-svc", value), (":version", "h2")];
        assert_keys(&Delivery, "alt-svc", &response, protocols);
        assert_keys(&Delivery, "http3", &response, http3);
    }
    assert_responses(
        "http3",
        &[
            (&[(":version", "h3")], &["used"]),
            (&[(":version", "QUIC")], &["forerunner"]),
            (
                &[(":version", "http/1.1"), (":url", "http://a.example/")],
                &[],
            ),
            (&[], &[]),
        ],
    );
    for (value, seconds) in [
        (r#"h3=":443""#, 86_400),
        (r#"h3=":1";ma="60", h3=":2";ma=90"#, 60),
    ] {
        let rows = rows(&Delivery, "alt-svc", &[("alt-svc", value)]);
        assert_eq!(rows[0].percentiles.as_ref().unwrap().max, seconds);
    }
}

#[test]
fn encodings() {
    assert_values(
        "encodings",
        "content-encoding",
        &[
            ("GZip", &["gzip"]),
            ("", &["(none)"]),
            ("identity", &["identity"]),
            ("gzip, gzip", &["(several)"]),
            ("utf-8", &["(unknown)"]),
            ("gz…", &[]),
        ],
    );
    assert_responses(
        "encodings",
        &[
            (&[], &["(none)"]),
            (&[(":status", "304")], &[]),
            (&[(":method", "HEAD")], &[]),
            (&[("content-length", "0")], &[]),
        ],
    );
    let response = [(":type", "css"), ("content-encoding", "br")];
    assert_keys(&Delivery, "encodings-by-type", &response, &["css"]);
}

#[test]
fn what_is_worth_compressing() {
    for (media_type, is_compressible, is_compressed) in [
        ("text/css", true, false),
        ("application/x-javascript", true, false),
        ("image/svg+xml", true, false),
        ("application/x-font-ttf", true, false),
        ("application/font-woff2", false, true),
        ("image/jpeg", false, true),
        ("text/event-stream", false, false),
        ("application/octet-stream", false, false),
        ("text/a?b=c", false, false),
    ] {
        let response = [
            ("content-type", media_type),
            (":bytes", "1400"),
            ("content-encoding", "gzip"),
        ];
        let row = |is_in: bool| Vec::from_iter(is_in.then_some(media_type));
        assert_keys(
            &Delivery,
            "uncompressed",
            &response[..2],
            &row(is_compressible),
        );
        assert_keys(&Delivery, "uncompressed", &response, &[]);
        assert_keys(&Delivery, "recompressed", &response[..2], &[]);
        assert_keys(&Delivery, "recompressed", &response, &row(is_compressed));
    }
    let (html, large) = (
        ("content-type", "Text/HTML; charset=utf-8"),
        ("content-length", "5000"),
    );
    assert_responses(
        "uncompressed",
        &[
            (&[html, large, ("content-encoding", "none")], &["text/html"]),
            (&[html, large, (":status", "206")], &[]),
            (&[html, (":bytes", "1399")], &[]),
            (&[html], &[]),
        ],
    );
    assert_eq!(
        rows(&Delivery, "uncompressed", &[html, large, (":bytes", "0")])[0].sum,
        Some(5000.into())
    );
}

#[test]
fn servers() {
    assert_values(
        "servers",
        "server",
        &[
            ("Apache/2.2.24 (Unix) mod_ssl/2.2.24", &["apache"]),
            ("Jetty(9.2.3)", &["jetty"]),
            ("RAS 2.4", &["ras"]),
            ("Akamai Image Manager", &["akamai image manager"]),
            ("nginx, nginx", &["nginx"]),
            ("https://a.example/secret", &["https"]),
            ("", &["(unnamed)"]),
            ("ngi…", &[]),
        ],
    );
}

#[test]
fn cdns() {
    assert_responses(
        "cdns",
        &[(&[(":cdn", "Fastly")], &["Fastly"]), (&[], &["(none)"])],
    );
    assert_responses(
        "cdns-by-headers",
        &[
            (
                &[("server", "cloudflare-nginx"), ("cf-ray", "1")],
                &["Cloudflare"],
            ),
            (&[("server", "ECS (lga/1318)")], &["Edgecast"]),
            (
                &[("via", "1.1 google, 1.1 a.cloudfront.net (CloudFront)")],
                &["Google", "Amazon CloudFront"],
            ),
            (&[("x-served-by", "web1, cache-lhr1-LHR")], &["Fastly"]),
            (&[("x-azure-ref", "1")], &["Azure Front Door"]),
            (
                &[
                    ("server", "ecstatic"),
                    ("via", "1.1 varnish"),
                    ("x-served-by", "web1"),
                ],
                &[],
            ),
        ],
    );
}

#[test]
fn hits() {
    assert_values(
        "cache-status",
        "cache-status",
        &[
            ("a; hit; ttl=-412", &["hit"]),
            (r#"a; fwd=uri-miss, "b c"; hit"#, &["hit"]),
            ("a; fwd=stale; fwd-status=304, b; fwd=miss", &["fwd=stale"]),
            ("a; fwd=tired", &["fwd=(other)"]),
            ("a; hit=?0", &["unstated"]),
            ("Example Cache; hit", &["invalid"]),
            ("1; hit", &["invalid"]),
            ("a; h…", &[]),
        ],
    );
    assert_values(
        "x-cache",
        "x-cache",
        &[
            ("MISS, HIT", &["hit"]),
            ("TCP_MEM_HIT from a", &["hit"]),
            ("Miss from white.example", &["miss"]),
            ("RefreshHit from cloudfront", &["other"]),
        ],
    );
    assert_values(
        "cf-cache-status",
        "cf-cache-status",
        &[("HIT", &["hit"]), ("DYNAMIC", &["other"])],
    );
}
