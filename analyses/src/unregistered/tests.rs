use super::Unregistered;
use crate::testing::{assert_keys, rows, samples};

#[test]
fn kinds() {
    let cases: [(&str, &[&str]); 10] = [
        ("Cache-Control", &[]),
        ("Timing-Allow-Origin", &[]),
        ("pragma", &["deprecated"]),
        ("p3p", &["obsoleted"]),
        ("x-powered-by", &["unregistered"]),
        ("cache-contol", &["unregistered", "misspelt"]),
        ("cneonction", &["unregistered", "scrambled"]),
        ("cache control", &["invalid"]),
        ("café", &["invalid"]),
        ("", &["invalid"]),
    ];
    for (name, kinds) in cases {
        assert_keys(&Unregistered, "summary", &[(name, "1")], kinds);
        for table in kinds {
            assert_keys(&Unregistered, table, &[(name, "1")], &[name]);
        }
    }
}

fn meant(table: &str, name: &str) -> Option<String> {
    let rows = rows(&Unregistered, table, &[(name, "1")]);
    Some(rows.first()?.labels[0].1.to_string())
}

#[test]
fn misspellings() {
    for (name, registered) in [
        ("cache-contol", "cache-control"),
        ("cachecontrol", "cache-control"),
        ("cache_control", "cache-control"),
        ("cache--control", "cache-control"),
        ("conenction", "connection"),
        ("content-lenght", "content-length"),
        ("exires", "expires"),
        ("e-tag", "etag"),
        ("x-frame-option", "x-frame-options"),
        ("referer-policy", "referrer-policy"),
        ("access-control-max-aeg", "access-control-max-age"),
        (
            "access-control-allow-method",
            "access-control-allow-methods",
        ),
    ] {
        assert_eq!(meant("misspelt", name).as_deref(), Some(registered));
    }
}

#[test]
fn scrambles() {
    for (name, registered) in [
        ("Cneonction", "connection"),
        ("nnCoection", "connection"),
        ("X-Cnection", "connection"),
        ("Xonnection", "connection"),
        ("Cteonnt-Length", "content-length"),
        ("ntCoent-Length", "content-length"),
    ] {
        assert_eq!(meant("scrambled", name).as_deref(), Some(registered));
    }
}

#[test]
fn names_of_their_own() {
    for name in [
        "x-cache-status",
        "cf-cache-status",
        "cf-cache-control",
        "x-content-security-policy",
        "xserver",
        "server1",
        "origin-p",
        "frame-options",
        "content-ip",
        "data",
        "x",
    ] {
        assert_keys(&Unregistered, "summary", &[(name, "1")], &["unregistered"]);
    }
}

#[test]
fn servers() {
    for (server, product) in [
        (Some("nginx/1.18.0 (Ubuntu)"), "nginx"),
        (Some("ECS (lcy/1D2F)"), "ecs"),
        (Some("0f8fad5bd9cb469f"), "…"),
        (None, "(absent)"),
    ] {
        let mut response = vec![("x-a", "1")];
        response.extend(server.map(|server| ("server", server)));
        assert_eq!(samples(&Unregistered, "unregistered", &response), [product]);
    }
    let table = super::tables::UNREGISTERED.table();
    let evidence = table.evidence(b"x-a");
    assert_eq!(evidence, ["x-a", "server"]);
}

#[test]
fn a_stray_line_taken_for_a_name_is_masked() {
    let response = [("request 0f8fad5bd9cb469f", "")];
    assert_keys(&Unregistered, "invalid", &response, &["request …"]);
}

#[test]
fn a_line_that_the_capture_took_for_a_name_is_in_no_row() {
    let response = [
        ("id=42; expires=Sun, 21-Jan-2018 11", ""),
        ("HTTP/1.1 200 OK", ""),
    ];
    assert_keys(&Unregistered, "invalid", &response, &[]);
}
