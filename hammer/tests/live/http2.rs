//! HTTP/2 and TLS against a small server that misbehaves, with curl as a second opinion.

use std::io::{self, Read, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

use headcount_hammer::HttpConfig;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::server::ok;
use crate::support::{fetch_config, get, http, run_fetch};

/// Frames in reply to a request, given how many came before it and its stream.
type Reply = fn(usize, u32) -> Vec<u8>;

fn frame(kind: u8, flags: u8, stream: u32, payload: &[u8]) -> Vec<u8> {
    let [_, length @ ..] = (payload.len() as u32).to_be_bytes();
    [&length[..], &[kind, flags], &stream.to_be_bytes(), payload].concat()
}

/// A 200 with these encoded fields and the body `h2`.
fn answer(stream: u32, fields: &[u8]) -> Vec<u8> {
    let head = frame(1, 0x4, stream, &[b"\x88", fields].concat());
    [head, frame(0, 0x1, stream, b"h2")].concat()
}

fn reset(stream: u32, code: u8) -> Vec<u8> {
    frame(3, 0, stream, &[0, 0, 0, code])
}

fn go_away(code: u8) -> Vec<u8> {
    frame(7, 0, 0, &[0, 0, 0, 0, 0, 0, 0, code])
}

/// Gives the server's URL. A client that does not offer HTTP/2 gets the body `http/1.1`.
fn serve(reply: Reply) -> String {
    let issued = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let key = issued.signing_key.serialize_der().try_into().unwrap();
    #[allow(deprecated, reason = "the engine uses the same provider")]
    let builder = ServerConfig::builder().with_no_client_auth();
    let mut config = builder
        .with_single_cert(vec![issued.cert.der().clone()], key)
        .unwrap();
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    let (config, requests) = (Arc::new(config), Arc::new(AtomicUsize::new(0)));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/", listener.local_addr().unwrap());
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let tls = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket);
            let requests = requests.clone();
            thread::spawn(move || converse(tls, reply, &requests));
        }
    });
    url
}

fn converse(mut tls: impl Read + Write, reply: Reply, requests: &AtomicUsize) -> io::Result<()> {
    let mut preface = [0; 24];
    tls.read_exact(&mut preface)?;
    if preface.starts_with(b"GET") {
        tls.write_all(&ok("http/1.1"))?;
        return io::copy(&mut tls, &mut io::sink()).map(drop);
    }
    tls.write_all(&frame(4, 0, 0, b""))?;
    loop {
        let mut head = [0; 9];
        tls.read_exact(&mut head)?;
        tls.read_exact(&mut vec![0; u16::from_be_bytes([head[1], head[2]]).into()])?;
        if head[3] == 1 {
            let stream = u32::from_be_bytes(*head.last_chunk().unwrap());
            tls.write_all(&reply(requests.fetch_add(1, SeqCst), stream))?;
        }
    }
}

fn insecure() -> HttpConfig {
    HttpConfig {
        insecure: true,
        ..http()
    }
}

/// Each with the body that a client should get. 0x5c is an indexed Content-Length.
const CASES: [(&str, Reply, Option<&str>); 8] = [
    ("whole", |_, id| answer(id, b"\x5c\x012"), Some("h2")),
    ("short", |_, id| answer(id, b"\x5c\x013"), None),
    ("long", |_, id| answer(id, b"\x5c\x011"), None),
    (
        "HTTP_1_1_REQUIRED",
        |_, id| reset(id, 0xd),
        Some("http/1.1"),
    ),
    (
        "refused once",
        |before, id| {
            if before == 0 {
                reset(id, 0x7)
            } else {
                answer(id, b"")
            }
        },
        Some("h2"),
    ),
    ("refused always", |_, id| reset(id, 0x7), None),
    (
        "going away",
        |before, id| {
            if before == 0 {
                go_away(0)
            } else {
                answer(id, b"")
            }
        },
        Some("h2"),
    ),
    (
        "internal error",
        |before, id| {
            if before == 0 {
                reset(id, 0x2)
            } else {
                answer(id, b"")
            }
        },
        None,
    ),
];

#[test]
fn bodies_are_whole_and_unprocessed_requests_are_sent_again() {
    for (name, reply, expected) in CASES {
        assert_eq!(
            get(insecure(), &serve(reply)).ok().as_deref(),
            expected,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs curl with HTTP/2"]
fn curl_gets_what_is_expected() {
    // RFC 9113, section 8.7, allows another try after GOAWAY, but curl 7 makes none.
    for (name, reply, expected) in CASES.into_iter().filter(|case| case.0 != "going away") {
        let mut curl = Command::new("curl");
        curl.args([
            "--silent",
            "--insecure",
            "--http2",
            "--noproxy",
            "*",
            "--max-time",
            "30",
        ]);
        let output = curl.arg(serve(reply)).output().unwrap();
        let body = output
            .status
            .success()
            .then(|| String::from_utf8(output.stdout).unwrap());
        assert_eq!(body.as_deref(), expected, "{name}");
    }
}

#[test]
fn fetch_offers_http2_and_records_a_version_only_then() {
    let plain: Reply = |_, id| answer(id, b"");
    for (reply, http2, version) in [
        (plain, true, "h2"),
        (|_, id| reset(id, 0xd), true, "http/1.1"),
        (|_, _| go_away(0xd), true, "http/1.1"),
        (plain, false, "-"),
    ] {
        let (_folder, mut config) = fetch_config();
        config.http = insecure();
        (config.http.http2, config.http.retries) = (config.http.http2 && http2, 0);
        let records = run_fetch(&config, &serve(reply));
        assert_eq!(
            records[0].show(":status :version"),
            format!("200 {version}")
        );
        let file = headcount_store::HeaderFile::open(&config.output).unwrap();
        assert_eq!(
            file.metadata().coverage.has(headcount_store::Fact::Version),
            http2
        );
    }
}

#[test]
fn a_line_break_in_a_value_starts_no_line() {
    let (_folder, mut config) = fetch_config();
    config.http = insecure();
    let url = serve(|_, id| answer(id, b"\0\x01a\x081\x002\r\nb:3"));
    assert_eq!(run_fetch(&config, &url)[0].headers(), ["a: 1 2  b:3"]);
}

#[test]
fn a_bad_certificate_is_no_reason_to_try_plain_http() {
    let (folder, mut config) = fetch_config();
    let other = rcgen::generate_simple_self_signed(["other".into()]).unwrap();
    config.http.ca_file = Some(folder.path().join("other.pem"));
    std::fs::write(folder.path().join("other.pem"), other.cert.pem()).unwrap();
    let url = serve(|_, id| answer(id, b""));
    let records = run_fetch(&config, url.trim_start_matches("https://"));
    assert_eq!(
        records[0].show(":url :error :cause"),
        format!("{url} tls certificate from an unknown issuer")
    );
}
