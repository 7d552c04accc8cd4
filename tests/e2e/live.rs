//! `hammer`, `fetch` and `poll` at their ordinary work.

use std::io::{Read, Write};

use serde_json::json;

use crate::live_support::{Server, assert_fetched, fails, ok, redirect, response, run};
use crate::support::{Folder, counts, row, table};

#[test]
fn hammer_takes_slamdrings_flags() {
    let (folder, server) = (Folder::new(), Server::echo());
    // A $ stands for the server's origin.
    for (flags, input, output) in [
        ("", "1,$/a\n", "1,$/a,/a\n"),
        ("-r -2 -d '\\t' --no-repeat-request", "$/a\t1\n", "1\t/a\n"),
        (
            "--no-repeat-request --repeat-request -n 4 --ordered",
            "$/a\n$/b\n",
            "$/a,/a\n$/b,/b\n",
        ),
        (
            "-f csv-header -r u -R b --status-field s",
            "u\n$/a\n",
            "u,b,s\n$/a,/a,200\n",
        ),
        (
            "--format json",
            "{\"request\":\"$/a\"}",
            "{\"request\":\"$/a\",\"response\":\"/a\"}\n",
        ),
    ] {
        folder.write("in", input.replace('$', &server.url("")));
        folder.write("out", "an older and longer output ".repeat(9));
        let expected = output.replace('$', &server.url(""));
        assert_eq!(
            run(&folder, &format!("headcount hammer {flags} < in")),
            (0, expected.clone(), String::new())
        );
        run(&folder, &format!("headcount hammer {flags} -i in -o out"));
        assert_eq!(folder.read("out"), expected.as_bytes());
    }
}

#[test]
fn hammer_stops_at_a_transport_error_or_counts_it() {
    let server = Server::new(|request| {
        if request.target.starts_with("/1") {
            Vec::new()
        } else {
            ok("")
        }
    });
    let folder = Folder::new();
    let failing = format!("http://me:secret@{}/1?key=secret\n", server.address);
    folder.write(
        "in",
        [server.url("/0\n"), failing.clone(), server.url("/2\n")].concat(),
    );
    let command = "headcount hammer -i in -o out -H 'X-Key: secret'";
    fails(&folder, command, 1, "in, line 2: http://127.0.0.1");
    assert_eq!(folder.read("out"), server.url("/0,\n").as_bytes());
    fails(
        &folder,
        &format!("{command} --ignore-exceptions --failed again"),
        0,
        "dropped 1 record;",
    );
    assert_eq!(
        folder.read("out"),
        [server.url("/0,\n"), server.url("/2,\n")]
            .concat()
            .as_bytes()
    );
    assert_eq!(folder.read("again"), failing.as_bytes());
}

#[test]
fn wrong_usage_sends_nothing_and_spoils_nothing() {
    let (folder, server, other) = (Folder::new(), Server::echo(), Server::echo());
    let list = server.numbered(1) + &other.numbered(1);
    folder.write("in", &list);
    folder.write("out", "older");
    for (script, words) in [
        ("headcount hammer -i in -o ./in", "one of the inputs"),
        (
            "ln in link; headcount hammer -o link < in",
            "one of the inputs",
        ),
        ("headcount hammer -i in >> in", "one of the inputs"),
        (
            "headcount hammer -i in -o out --failed in",
            "one of the inputs",
        ),
        (
            "headcount hammer -i in -o out --failed out",
            "another output",
        ),
    ] {
        fails(&folder, script, 1, words);
    }
    for (script, words) in [
        ("headcount hammer -i in -o out -r name", "-f csv-header"),
        ("headcount hammer -i in -n 0", "above 0"),
        ("headcount hammer -i in --rate 0", "above 0"),
        ("headcount hammer -i in --timeout 5", "1m30s"),
        ("headcount hammer -i in --ca-file in", "no PEM certificate"),
        ("headcount hammer -i in -H 'Bearer secret'", "'Name: value'"),
        (
            "headcount fetch in live.gz -H 'Authorization: secret'",
            "--allow-credentials",
        ),
        ("headcount fetch in -", "needs a file"),
    ] {
        fails(&folder, script, 2, words);
    }
    assert_eq!(
        (folder.read("in"), folder.read("out")),
        (list.into(), "older".into())
    );
    assert_eq!(
        (server.count() + other.count(), folder.names().len()),
        (0, 3)
    );
}

#[test]
fn a_fetched_file_is_read_by_the_analyses() {
    let server = Server::new(|request| match &*request.target {
        "/2" => Vec::new(),
        _ => response(200, "Server: test\r\nSet-Cookie: a=secret\r\n", ""),
    });
    let folder = Folder::new();
    folder.write(
        "in",
        format!("1,{0}/0\n2,{0}/1\n3,{0}/2\nTotal\n", server.url("")),
    );
    let (status, _, message) = run(&folder, "headcount fetch in live.gz && gzip -t live.gz");
    assert_eq!(status, 0);
    assert!(
        message
            .starts_with("live.gz: 2 responses from 3 URLs; failures: 1 protocol\nskipped 1 line"),
        "{message}"
    );
    let report = folder.report(&["top", "server", "live.gz"]);
    assert_eq!(counts(row(table(&report, "server"), "test")), [2, 1, 2]);
    let first = &folder.records(&["live.gz", "--where", ":rank=1"])[0];
    assert_eq!(
        first["headers"],
        json!([
            ["server", "test"],
            ["set-cookie", "a=******"],
            ["content-length", "0"]
        ])
    );
    assert_eq!(folder.names(), ["in", "live.gz"]);

    folder.write("in", server.url("/2"));
    fails(
        &folder,
        "headcount fetch in live.gz --force --retries 0",
        1,
        "no URL gave a response",
    );
    assert_eq!(folder.records(&["live.gz"])[0]["error"], "protocol");
    let report = folder.report(&["top", ":cause", "live.gz"]);
    let cause = row(
        table(&report, ":cause"),
        "closed before the response was whole",
    );
    assert_eq!(counts(cause), [1, 1, 1]);
}

#[test]
fn fetch_takes_a_url_for_its_list() {
    let (folder, server) = (Folder::new(), Server::echo());
    let url = server.url("/a,1");
    assert_eq!(
        run(&folder, &format!("headcount fetch {url} live.gz --http1.1")).0,
        0
    );
    assert_fetched(&folder, &url);
    fails(&folder, "headcount top :version live.gz", 1, ":version");
    fails(&folder, "headcount fetch localhost a.gz", 1, "https://");
}

#[test]
fn max_redirects_is_obeyed() {
    let (folder, server) = (Folder::new(), Server::new(|_| redirect("/again")));
    let script = format!(
        "echo {} | headcount hammer --max-redirects 2",
        server.url("/")
    );
    fails(&folder, &script, 1, "more than 2 redirects");
    assert_eq!(server.count(), 3);
}

#[test]
fn a_body_is_no_formula_unless_it_is_asked_for_raw() {
    let bodies = ["=1+1", "\t@SUM(A1)", "a=1", "-1"];
    let server = Server::new(move |request| ok(bodies[request.number % 4]));
    let folder = Folder::new();
    folder.write("in", server.numbered(4));
    let command = "headcount hammer -i in --no-repeat-request";
    let (_, output, message) = run(&folder, command);
    assert_eq!(output, "'=1+1\n'\t@SUM(A1)\na=1\n-1\n");
    assert!(message.starts_with("guarded 2 cells"), "{message}");
    assert_eq!(
        run(&folder, &format!("{command} --raw")),
        (0, bodies.join("\n") + "\n", String::new())
    );
}

#[test]
fn raw_csv_has_the_exact_bytes_in_any_charset() {
    let bodies: [&[u8]; 2] = [b"caf\xe9\0", b"\xef\xbb\xbf=\xff"];
    let latin = "Content-Type: text/plain; charset=latin1\r\n";
    let server = Server::new(move |request| response(200, latin, bodies[request.number]));
    let folder = Folder::new();
    folder.write("in", server.numbered(2));
    run(
        &folder,
        "headcount hammer -i in -o out --no-repeat-request --raw",
    );
    let output = std::fs::read(folder.path("out")).unwrap();
    assert_eq!(output, [bodies[0], b"\n", bodies[1], b"\n"].concat());
}

#[test]
fn a_refused_proxy_login_is_recorded_against_no_site() {
    let site = Server::echo();
    for (status, header) in [(407, ""), (401, ""), (403, "Proxy-Authenticate: Basic\r\n")] {
        for scheme in ["http", "https"] {
            let (folder, proxy) = (
                Folder::new(),
                Server::new(move |_| response(status, header, "")),
            );
            let script = format!(
                "ALL_PROXY=http://me:secret@{} headcount fetch {scheme}://{}/ live.gz",
                proxy.address, site.address
            );
            fails(
                &folder,
                &script,
                1,
                "the proxy refused the user name and password",
            );
            assert!(folder.names().is_empty());
            let script = format!(
                "echo {scheme}://{}/ | ALL_PROXY=http://me:secret@{} headcount hammer --ignore-exceptions",
                site.address, proxy.address
            );
            fails(&folder, &script, 1, "the proxy refused");
        }
    }
}

#[test]
fn poll_feeds_fetch() {
    let (folder, site) = (Folder::new(), Server::echo());
    let jobs =
        json!({"jobs": [site.url("/0"), {"url": site.url("/1")}, site.url("/2")]}).to_string();
    let queue = Server::new(move |request| {
        if request.number == 0 {
            ok(&jobs)
        } else {
            response(401, "", "")
        }
    });
    folder.write("token", "secret\r\n");
    let poll = format!(
        "headcount poll --host {} --path '/q?n={{max}}' --results jobs --id w1",
        queue.url("")
    );
    fails(
        &folder,
        &format!("{poll} --token-file token | headcount fetch - live.gz"),
        0,
        "answered 401",
    );
    assert_fetched(&folder, &site.numbered(3));
    fails(
        &folder,
        &format!("HEADCOUNT_TOKEN=secret {poll} --id-header X-Me"),
        1,
        "answered 401",
    );

    let requests = queue.requests();
    assert!(requests.iter().all(|request| request.target == "/q?n=10"
        && request.header("authorization") == Some("Bearer secret")));
    assert_eq!(
        [requests[0].header("worker-id"), requests[2].header("x-me")],
        [Some("w1"); 2]
    );
}

#[test]
fn the_proxy_variables_are_used() {
    let (folder, site) = (Folder::new(), Server::new(|_| ok("direct")));
    let proxy = Server::new(|request| match request.header("proxy-authorization") {
        Some(_) => ok("proxied"),
        None => response(407, "", ""),
    });
    folder.write("in", site.url("/a"));
    let variable = format!("http_proxy=http://me:secret@{}", proxy.address);
    for (variables, body) in [
        (&variable, "proxied\n"),
        (&format!("{variable} NO_PROXY=127.0.0.1"), "direct\n"),
        (
            &format!("{variable} no_proxy='::1, {}'", site.address),
            "direct\n",
        ),
        (
            &format!("{variable} NO_PROXY={}", proxy.address),
            "proxied\n",
        ),
    ] {
        assert_eq!(
            run(
                &folder,
                &format!("{variables} headcount hammer -i in --no-repeat-request")
            )
            .1,
            body
        );
    }
    assert_eq!(proxy.requests()[0].target, site.url("/a"));
    assert_eq!(site.requests()[0].header("proxy-authorization"), None);

    // The proxy's refusal is no fact about the site.
    fails(
        &folder,
        &format!("ALL_PROXY={} headcount fetch in live.gz", proxy.url("")),
        1,
        "the proxy wants",
    );
    assert_eq!(folder.names(), ["in"]);
}

#[test]
fn https_goes_through_a_tunnel() {
    let (first_byte, received) = std::sync::mpsc::channel();
    let proxy = Server::raw("127.0.0.1", move |_, stream| {
        let mut byte = [0];
        stream
            .write_all(b"HTTP/1.1 200 OK\r\n\r\n")
            .and_then(|()| stream.read_exact(&mut byte))
            .unwrap();
        first_byte.send(byte).unwrap();
        false
    });
    let (folder, site) = (Folder::new(), Server::echo());
    folder.write("in", format!("https://{}/a", site.address));
    let script = format!(
        "HTTPS_PROXY={} headcount hammer -i in -H 'X-Key: secret'",
        proxy.url("")
    );
    fails(&folder, &script, 1, "TLS handshake");
    assert_eq!(
        proxy.requests()[0].head,
        format!("CONNECT {0} HTTP/1.1\r\nHost: {0}\r\n\r\n", site.address)
    );
    // A TLS handshake record (RFC 8446, section 5.1).
    assert_eq!(received.try_recv(), Ok([22]));
}
