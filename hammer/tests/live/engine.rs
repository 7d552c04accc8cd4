//! What all three have in common, tried through `hammer`.

use std::io::Write;
use std::time::Duration;

use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};
use headcount_hammer::{Failure, HttpConfig, hammer};

use crate::server::{Server, ok, redirect, response};
use crate::support::{get, hammer_config, http, refusing, run_hammer};

fn bytes(mut reader: impl std::io::Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

fn gzip(plain: &[u8]) -> Vec<u8> {
    bytes(GzEncoder::new(plain, Compression::fast()))
}

#[test]
fn bodies_are_decompressed_and_decoded() {
    let text = "café".as_bytes();
    // An uncompressed meta-block of 5 bytes, and an empty last one (RFC 7932, section 9.2).
    let brotli = [&[0x40, 0x00, 0x10][..], text, &[0x03]].concat();
    for (headers, body, expected) in [
        ("Content-Encoding: gzip", gzip(text), Ok("café")),
        (
            "Content-Encoding: deflate",
            bytes(ZlibEncoder::new(text, Compression::fast())),
            Ok("café"),
        ),
        (
            "Content-Encoding: deflate",
            bytes(DeflateEncoder::new(text, Compression::fast())),
            Ok("café"),
        ),
        ("Content-Encoding: br, GZIP", gzip(&brotli), Ok("café")),
        // The same with the smallest window, in the form of the large ones that RFC 7932 lacks.
        (
            "Content-Encoding: br",
            [&[0x11, 0x0a, 0x08, 0x00, 0x02][..], text, &[0x03]].concat(),
            Err(Failure::Protocol),
        ),
        ("Content-Encoding: none", text.to_vec(), Ok("café")),
        (
            "Content-Type: text/plain; Charset=\"ISO-8859-1\"",
            b"caf\xe9".to_vec(),
            Ok("café"),
        ),
        (
            "Content-Type: text/plain;charset=shift_jis",
            b"\x93\xfa".to_vec(),
            Ok("日"),
        ),
        (
            "Content-Type: text/plain",
            b"caf\xe9".to_vec(),
            Ok("caf\u{fffd}"),
        ),
        (
            "Content-Encoding: gzip",
            gzip(text)[..12].to_vec(),
            Err(Failure::Protocol),
        ),
        (
            "Content-Encoding: gzip",
            [gzip(b"ca"), gzip("fé".as_bytes())].concat(),
            Ok("café"),
        ),
        (
            "Content-Encoding: gzip",
            [&gzip(text)[..gzip(text).len() - 8], &[0; 8]].concat(),
            Err(Failure::Protocol),
        ),
        (
            "Content-Encoding: gzip, gzip",
            gzip(&gzip(&vec![0; 2 << 20])),
            Err(Failure::TooLarge),
        ),
    ] {
        let server = Server::new(move |_| response(200, &format!("{headers}\r\n"), &body));
        let body = get(
            HttpConfig {
                max_body: 1 << 20,
                ..http()
            },
            &server.url("/"),
        );
        assert_eq!(body, expected.map(String::from), "{headers}");
    }
}

#[test]
fn endless_replies_meet_a_limit() {
    const OK: &str = "HTTP/1.1 200 OK\r\n";
    for (start, repeated, drips, failure) in [
        (OK, "A: b\r\n", false, Failure::Protocol),
        (
            "",
            "HTTP/1.1 100 Continue\r\n\r\n",
            false,
            Failure::Protocol,
        ),
        ("HTTP/1.1 200 OK\r\n\r\n", "body", false, Failure::TooLarge),
        (
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n",
            "4\r\nbody\r\n",
            false,
            Failure::TooLarge,
        ),
        (OK, "A", true, Failure::Timeout),
        ("HTTP/1.1 200 OK\r\n\r\n", "b", true, Failure::Timeout),
    ] {
        let server = Server::raw("127.0.0.1", move |_, stream| {
            let more = repeated.repeat(if drips { 1 } else { 1000 });
            let mut sent = stream.write_all(start.as_bytes());
            while sent.is_ok() {
                std::thread::sleep(Duration::from_millis(1));
                sent = stream.write_all(more.as_bytes());
            }
            false
        });
        let timeout = Duration::from_millis(if drips { 100 } else { 60_000 });
        let config = HttpConfig {
            timeout,
            max_body: 100_000,
            ..http()
        };
        assert_eq!(
            get(config, &server.url("/")),
            Err(failure),
            "{start}{repeated}"
        );
    }
}

#[test]
fn credentials_stay_with_their_origin() {
    let other = Server::new(|request| redirect(request.target.trim_start_matches("/?")));
    let away = other.url("/?");
    let home = Server::new(move |request| match &*request.target {
        "/" => redirect("/here"),
        "/here" => redirect(&format!(
            "{away}http://{}/back",
            request.header("host").unwrap()
        )),
        _ => ok("done"),
    });
    let config = HttpConfig {
        headers: vec!["X-Key: k".parse().unwrap()],
        ..http()
    };
    assert_eq!(
        get(
            config,
            &format!("http://Aladdin:open%20sesame@{}/", home.address)
        )
        .unwrap(),
        "done"
    );

    let requests = [home.requests(), other.requests()].concat();
    let sent: Vec<_> = requests
        .iter()
        .map(|request| {
            request
                .header("x-key")
                .into_iter()
                .chain(request.header("authorization"))
                .collect::<Vec<_>>()
        })
        .collect();
    // The example of RFC 7617, section 2.
    let both = vec!["k", "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ=="];
    assert_eq!(sent, [both.clone(), both, vec![], vec![]]);
    assert!(requests.iter().all(|request| {
        request
            .header("user-agent")
            .unwrap()
            .starts_with("headcount/")
    }));
}

#[test]
fn a_header_of_the_user_replaces_the_default() {
    let server = Server::echo();
    let headers = ["user-agent: mine", "Host: other.test"]
        .map(|line| line.parse().unwrap())
        .into();
    get(HttpConfig { headers, ..http() }, &server.url("/")).unwrap();
    let head = &server.requests()[0].head;
    assert!(
        head.contains("Host: other.test\r\n") && head.contains(": mine\r\n"),
        "{head}"
    );
    assert!(
        !head.contains("headcount") && !head.contains("127.0.0.1"),
        "{head}"
    );
}

#[test]
fn redirects_end() {
    for (location, requests) in [("/again", 21), ("file:///nothing", 1)] {
        let server = Server::new(|_| redirect(location));
        assert_eq!(
            (get(http(), &server.url("/")), server.count()),
            (Err(Failure::Redirects), requests)
        );
    }
}

#[test]
fn only_passing_failures_are_tried_again() {
    for (first, retries, body, least_wait) in [
        (response(503, "", "busy"), 0, "busy", 0),
        (response(404, "", "gone"), 2, "gone", 0),
        (
            response(429, "Retry-After: 86400\r\n", "tomorrow"),
            2,
            "tomorrow",
            0,
        ),
        (
            response(503, "Retry-After: 99999999999999999999\r\n", "never"),
            2,
            "never",
            0,
        ),
        (
            response(429, "Retry-After: 1\r\n", "soon"),
            2,
            "second",
            1000,
        ),
        (Vec::new(), 1, "second", 125),
    ] {
        let server = Server::new(move |request| {
            if request.number == 0 {
                first.clone()
            } else {
                ok("second")
            }
        });
        assert_eq!(
            get(HttpConfig { retries, ..http() }, &server.url("/")).unwrap(),
            body
        );
        let requests = server.requests();
        assert!((requests[requests.len() - 1].at - requests[0].at).as_millis() >= least_wait);
    }
}

#[test]
fn connections_are_reused_and_replaced_when_stale() {
    let server = Server::new(|request| {
        if request.number == 2 {
            Vec::new()
        } else {
            ok("x")
        }
    });
    assert_eq!(
        run_hammer(hammer_config(), &server.numbered(4))
            .result
            .unwrap()
            .written,
        4
    );
    let requests = server.requests();
    let on_first: Vec<_> = requests
        .iter()
        .map(|request| request.peer == requests[0].peer)
        .collect();
    assert_eq!(on_first, [true, true, true, false, false]);
}

#[test]
fn bytes_after_a_response_are_not_taken_for_the_next() {
    let server = Server::new(|request| [ok(&request.target), ok("stray")].concat());
    let config = hammer::Config {
        repeat_request: false,
        ..hammer_config()
    };
    assert_eq!(
        run_hammer(config, &server.numbered(3)).output,
        "/0\n/1\n/2\n"
    );
}

#[test]
fn the_next_address_is_tried() {
    let server = Server::echo();
    let _first = refusing(([127, 0, 0, 2], server.address.port()).into());
    assert_eq!(
        get(
            http(),
            &format!("http://two.test:{}/x", server.address.port())
        )
        .unwrap(),
        "/x"
    );
}

#[test]
fn the_rate_holds_over_all_tasks() {
    let server = Server::echo();
    let config = hammer::Config {
        tasks: 8,
        http: HttpConfig {
            rate: Some(50.0),
            ..http()
        },
        ..hammer_config()
    };
    let start = std::time::Instant::now();
    run_hammer(config, &server.numbered(11)).result.unwrap();
    assert!(server.requests()[10].at - start >= Duration::from_millis(195));
}

/// Linux drops a connection attempt when the listener's queue is full.
#[cfg(target_os = "linux")]
#[test]
fn addresses_that_do_not_answer_are_raced() {
    let server = Server::echo();
    let port = server.address.port();
    let silence = |last| {
        let (socket, address) = refusing(([127, 0, 0, last], port).into());
        let listener = crate::support::block_on(async { socket.listen(0)?.into_std() }).unwrap();
        (listener, std::net::TcpStream::connect(address).unwrap())
    };
    let _silent = Vec::from_iter((2..=7).map(silence));
    let timeout = Duration::from_secs(12);
    let body = get(
        HttpConfig { timeout, ..http() },
        &format!("http://seven.test:{port}/x"),
    );
    assert_eq!(body.unwrap(), "/x");
}

fn gzip_in_chunks() -> Server {
    Server::new(|_| {
        let body = gzip(b"text");
        let head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: gzip, chunked\r\n\r\n";
        let head = format!("{head}{:x}\r\n", body.len());
        [head.as_bytes(), &body, b"\r\n0\r\n\r\n"].concat()
    })
}

#[test]
fn a_transfer_coding_is_undone() {
    assert_eq!(get(http(), &gzip_in_chunks().url("/")).unwrap(), "text");
}

#[test]
#[ignore = "needs curl"]
fn curl_undoes_a_transfer_coding_too() {
    let mut curl = std::process::Command::new("curl");
    curl.args([
        "--silent",
        "--tr-encoding",
        "--noproxy",
        "*",
        &gzip_in_chunks().url("/"),
    ]);
    assert_eq!(curl.output().unwrap().stdout, b"text");
}

#[test]
fn hammer_keeps_cookies_for_the_run_and_from_other_hosts() {
    let reply = |request: &crate::server::Request| {
        let cookie = format!("Set-Cookie: n={}\r\n", request.number);
        response(200, &cookie, request.header("cookie").unwrap_or("none"))
    };
    for (keep_cookies, given, expected) in [
        (true, None, "none\nn=0\nnone\nn=1\n"),
        (true, Some("Cookie: a=b"), "a=b\na=b; n=0\na=b\na=b; n=1\n"),
        (false, None, "none\nnone\nnone\nnone\n"),
    ] {
        let (one, other) = (Server::new(reply), Server::on("127.0.0.2", reply));
        let mut config = hammer::Config {
            keep_cookies,
            repeat_request: false,
            ..hammer_config()
        };
        config
            .http
            .headers
            .extend(given.map(|line| line.parse().unwrap()));
        let list = one.numbered(2) + &other.numbered(1) + &one.numbered(1);
        assert_eq!(run_hammer(config, &list).output, expected);
    }
}
