//! Replies that break the rules, read as a browser reads them. Chromium checks the expectations.

use std::io::Read;
use std::process::Command;

use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use headcount_hammer::hammer::Config;

use crate::server::{Request, Server, ok, redirect, response};
use crate::support::{fetch_config, hammer_config, run_fetch, run_hammer};

const FAILS: &str = "fails";

fn bytes(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

/// Each reply, with the status and body that a page gets. The connection closes after it.
fn replies() -> Vec<(Vec<u8>, &'static str)> {
    let gzip = bytes(GzEncoder::new(&b"text"[..], Compression::fast()));
    let zlib = bytes(ZlibEncoder::new(&b"text"[..], Compression::fast()));
    let zstd = zstd::encode_all(&b"text"[..], 1).unwrap();
    let coded = |coding, parts: &[&[u8]]| {
        let header = format!("Content-Encoding: {coding}\r\n");
        (response(200, &header, parts.concat()), "200 text")
    };
    let mut replies = vec![
        coded("gzip", &[&gzip, b"\n<!-- cached -->"]),
        coded("gzip", &[&gzip, b"\0"]),
        coded("gzip", &[&gzip[..gzip.len() - 8]]),
        coded("gzip", &[&gzip[..gzip.len() - 3]]),
        coded("deflate", &[&zlib, b"more"]),
        coded("deflate", &[&zlib[..zlib.len() - 4]]),
        coded("zstd", &[&zstd]),
        coded("br", &[b"\x30\x00\x10text\x03", b"\n"]),
    ];
    let written = [
        ("HTTP/1.1 404.0 Not Found\r\n\r\ntext", "404 text"),
        ("\u{feff}HTTP/1.1 200 OK\r\n\r\ntext", "200 text"),
        ("\r\nHTTP/1.1 200 OK\n\ntext", "200 text"),
        ("HTTP/1.1 403 Forbidden\r\nServer: a\r\n", "403 "),
        ("HTTP/1.1 403 Forbidden\r\nServer: a", "403 "),
        (
            "HTTP/1.1 200 OK\r\nContent-Length: many\r\n\r\ntext",
            "200 text",
        ),
        (
            "HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\ntext",
            "200 text",
        ),
        (
            "HTTP/1.1 200 OK\r\nContent-Length: +2\r\n\r\ntext",
            "200 text",
        ),
        ("HTTP/1.1 200 OK\r\nContent-Length:\r\n\r\ntext", "200 text"),
        (
            "HTTP/1.1 200 OK\r\nContent-Length: 2, 2\r\n\r\ntext",
            "200 te",
        ),
        ("HTTP/1.1 200 OK\r\nContent-Length: 2, 3\r\n\r\ntext", FAILS),
        ("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\ntext", FAILS),
        (
            "HTTP/1.0 200 OK\r\nTransfer-Encoding: chunked\r\n\r\ntext",
            "200 text",
        ),
        (
            "HTTP/1.0 200 OK\r\nTransfer-Encoding: chunked\r\nContent-Length: 2\r\n\r\ntext",
            "200 te",
        ),
        (
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: 8bit\r\nContent-Length: 2\r\n\r\ntext",
            "200 te",
        ),
        (
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked, chunked\r\n\r\n1\r\na\r\n0\r\n\r\n",
            "200 a",
        ),
        (
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n+1\r\na\r\n0\r\n\r\n",
            FAILS,
        ),
        ("220 mail ready\r\n", FAILS),
    ];
    replies.extend(written.map(|(reply, expected)| (reply.into(), expected)));
    replies
}

/// Paths whose redirects a browser follows, with the status and body that a page gets.
const CHAINS: [(&str, &str); 6] = [
    ("/latin-1", "200 /caf%E9?q=%E9"),
    ("/utf-8", "200 /caf%C3%A9"),
    ("/cookie/gate", "200 b=2; a=1"),
    ("/endless-body", "200 /end"),
    ("/hops/20", "200 /hops/0"),
    ("/hops/21", FAILS),
];

fn cases() -> Vec<(String, &'static str)> {
    let replies = replies().into_iter().enumerate();
    let replies = replies.map(|(number, (_, expected))| (format!("/reply/{number}"), expected));
    replies
        .chain(CHAINS.map(|(path, expected)| (path.into(), expected)))
        .collect()
}

fn server() -> Server {
    let replies = replies();
    Server::raw("127.0.0.1", move |request, stream| {
        let number = request.target.strip_prefix("/reply/");
        let reply = match number {
            Some(number) => replies[number.parse::<usize>().unwrap()].0.clone(),
            None => chain_reply(request),
        };
        std::io::Write::write_all(stream, &reply).is_ok() && number.is_none()
    })
}

fn chain_reply(request: &Request) -> Vec<u8> {
    let hops = request.target.strip_prefix("/hops/").map(str::parse::<u32>);
    match (&*request.target, request.header("cookie")) {
        ("/", _) => response(200, "Content-Type: text/html\r\n", page()),
        ("/latin-1", _) => {
            b"HTTP/1.1 302 X\nLocation: /caf\xe9?q=\xe9\nContent-Length: 0\n\n".into()
        }
        ("/utf-8", _) => redirect("/café"),
        ("/cookie/gate", Some(cookie)) => ok(cookie),
        ("/cookie/gate", None) => {
            let cookies = [
                "a=1; Path=/cookie",
                "b=2; Path=/cookie/gate",
                "c=3; Path=/other",
            ];
            let cookies = cookies
                .map(|cookie| format!("Set-Cookie: {cookie}\r\n"))
                .concat();
            response(302, &(cookies + "Location: gate\r\n"), "")
        }
        ("/endless-body", _) => b"HTTP/1.1 302 X\nLocation: /end\nContent-Length: 9\n\npart".into(),
        _ if let Some(Ok(left @ 1..)) = hops => redirect(&(left - 1).to_string()),
        (target, _) => ok(target),
    }
}

/// Requests each case, and shows what it got.
fn page() -> String {
    let paths = Vec::from_iter(cases().into_iter().map(|(path, _)| path));
    format!(
        "<body><script>
        document.write({paths:?}.map(path => {{
            const request = new XMLHttpRequest();
            request.open('GET', path, false);
            try {{ request.send(); }} catch {{ return `[${{path}} {FAILS}]`; }}
            return `[${{path}} ${{request.status}} ${{request.responseText}}]`;
        }}).join('\\n'));
        </script>"
    )
}

#[test]
fn hammer_gets_what_a_browser_gets() {
    let server = server();
    for (path, expected) in cases() {
        let config = Config {
            repeat_request: false,
            status_field: Some("status".into()),
            ..hammer_config()
        };
        let output = run_hammer(config, &server.url(&path)).output;
        let got = output.trim_end().rsplit_once(',');
        let got = got.map_or(FAILS.into(), |(body, status)| format!("{status} {body}"));
        assert_eq!(got, expected, "{path}");
    }
}

#[test]
fn fetch_gets_the_status_that_a_browser_gets() {
    let server = server();
    for (path, expected) in cases().into_iter().filter(|case| case.1 != FAILS) {
        let (_folder, config) = fetch_config();
        let records = run_fetch(&config, &server.url(&path));
        assert_eq!(
            records.last().unwrap().show(":status"),
            expected[..3],
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn chromium_gets_what_is_expected() {
    let (server, profile) = (server(), tempfile::tempdir().unwrap());
    let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
    let output = Command::new("chromium")
        .args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
        ])
        .args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ])
        .args([
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .args(["--dump-dom", &server.url("/")])
        .output()
        .expect("chromium is on the PATH");
    let page = String::from_utf8_lossy(&output.stdout);
    for (path, expected) in cases() {
        assert!(
            page.contains(&format!("[{path} {expected}]")),
            "{path} in {page}"
        );
    }
}
