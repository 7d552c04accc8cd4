use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use headcount_hammer::fetch::{self, Existing, Sample};
use headcount_hammer::{Control, Error};

use crate::server::{Gate, Server, ok, redirect, response};
use crate::support::{block_on, fetch_config, refusing, run_fetch, sorted, sorted_urls, try_fetch};

#[test]
fn heads_are_recorded_as_sent() {
    let many: Vec<_> = (0..300)
        .map(|number| format!("h{number}: {number}"))
        .collect();
    for (head, expected) in [
        ("B: 1\r\nA: 2\r\nb: 3\r\n\r\n", "b: 1|a: 2|b: 3"),
        (
            "Content-Encoding: gzip\r\nContent-Length: 9\r\nTransfer-Encoding: chunked\r\nContent-Length: 7\r\n\r\n",
            "content-encoding: gzip|content-length: 9|transfer-encoding: chunked|content-length: 7",
        ),
        (
            "A: one\r\n \ttwo\nEmpty:\nBad Name: x\n:status: 500\n\n",
            "a: one two|empty: |bad name: x",
        ),
        (
            "Set-Cookie: id=secret; Secure\r\n\r\n",
            "set-cookie: id=******; Secure",
        ),
        ("A: 1\x002\r\n\r\n", "a: 1 2"),
        (&(many.join("\r\n") + "\r\n\r\n"), &many.join("|")),
    ] {
        // The connection stays open and no body comes, so a client that wanted one would hang.
        let reply =
            format!("HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.0 200 OK\r\n{head}");
        let server = Server::new(move |_| reply.clone().into());
        let (_folder, config) = fetch_config();
        let records = run_fetch(&config, &server.url("/"));
        assert_eq!(
            records[0].show(":status :version :method"),
            "200 http/1.0 GET"
        );
        assert_eq!(records[0].headers().join("|"), expected);
        let request = &server.requests()[0];
        assert!(request.header("accept").unwrap().starts_with("text/html,"));
        assert_eq!(request.header("accept-encoding"), Some("gzip, deflate"));
        assert_eq!(request.header("accept-language"), Some("en-US,en;q=0.9"));
    }
}

#[test]
fn each_hop_is_a_record_of_one_page() {
    let last = Server::on("127.0.0.2", |_| {
        response(200, "Content-Type: text/html\r\n", "")
    });
    let end = last.url("/end");
    let first =
        Server::new(move |request| redirect(if request.target == "/" { "next" } else { &end }));
    let (_folder, config) = fetch_config();
    let records = run_fetch(
        &config,
        &format!("url,rank\nhttp://me:secret@{}/,7\n", first.address),
    );
    let shown: Vec<_> = records
        .iter()
        .map(|record| record.show(":url :status :main :party :rank :type"))
        .collect();
    let expected = [
        first.url("/ 302 false third 7 other"),
        first.url("/next 302 false third 7 other"),
        last.url("/end 200 true first 7 html"),
    ];
    assert_eq!(shown, expected);
    assert!(
        records
            .iter()
            .all(|record| record.show(":page") == records[0].show(":page"))
    );
}

#[test]
fn failures_are_records() {
    let server = Server::new(|request| match &*request.target {
        "/loop" => redirect("/loop"),
        "/fat" => response(
            302,
            &format!("Location: /fat\r\n{}", "a:\r\n".repeat(40_000)),
            "",
        ),
        "/junk" => b"220 mail ready\r\n".to_vec(),
        "/unfinished" => b"HTTP/1.1 200 OK\r\n".to_vec(),
        _ => Vec::new(),
    });
    let (_socket, closed) = refusing(([127, 0, 0, 1], 0).into());
    let port = server.address.port();
    for (url, word, responses) in [
        ("http://unknown.invalid/".into(), "dns lookup failed", 0),
        (format!("http://{closed}/"), "connect connection refused", 0),
        (closed.to_string(), "connect connection refused", 0),
        (
            format!("https://127.0.0.1:{port}"),
            "tls closed during the handshake",
            0,
        ),
        (server.url("/unfinished"), "timeout response timed out", 0),
        (server.url("/junk"), "protocol not HTTP", 0),
        (
            server.url("/close"),
            "protocol closed before the response was whole",
            0,
        ),
        (server.url("/loop"), "redirects too many redirects", 21),
        (server.url("/fat"), "protocol head too long", 2),
    ] {
        let (_folder, mut config) = fetch_config();
        if word.starts_with("timeout") {
            // Long enough for a busy machine to connect.
            config.http.timeout = Duration::from_secs(1);
        }
        let records = run_fetch(&config, &url);
        assert_eq!(records.len(), responses + 1, "{url}");
        assert_eq!(
            records[responses].show(":error :cause :status :main"),
            format!("{word} - true"),
            "{url}"
        );
    }
}

#[test]
fn a_name_with_a_private_address_is_not_contacted() {
    for (host, allow_private, shown) in [
        ("a.test", false, "private -"),
        ("a.test", true, "- 200"),
        ("localhost", false, "- 200"),
    ] {
        let server = Server::echo();
        let (_folder, mut config) = fetch_config();
        config.http.allow_private = allow_private;
        let records = run_fetch(
            &config,
            &format!("http://{host}:{}/", server.address.port()),
        );
        assert_eq!(records[0].show(":error :status"), shown);
        assert_eq!(server.count(), usize::from(shown == "- 200"));
    }
}

#[test]
fn credentials_go_to_several_origins_only_on_request() {
    let (one, other) = (Server::echo(), Server::echo());
    let (_folder, mut config) = fetch_config();
    config.existing = Existing::Replace;
    config.http.headers = vec!["Cookie: a=b".parse().unwrap()];
    let both = one.numbered(1) + &other.numbered(1);
    assert!(matches!(
        try_fetch(&config, &both, &Control::new()),
        Err(Error::Usage(_))
    ));
    let journal = config.output.with_extension("gz.journal");
    std::fs::write(&journal, "an earlier run's").unwrap();
    let urls = fetch::List::of_urls(&[one.url("/"), other.url("/")]).unwrap();
    let refused = block_on(fetch::run(config.clone(), urls, &Control::new()));
    assert!(matches!(refused, Err(Error::Usage(error)) if error.contains("several origins")));
    assert_eq!(std::fs::read(&journal).unwrap(), b"an earlier run's");
    std::fs::remove_file(journal).unwrap();
    assert_eq!(one.count() + other.count(), 0);
    assert_eq!(run_fetch(&config, &one.numbered(2)).len(), 2);
    config.allow_credentials = true;
    run_fetch(&config, &both);
    assert_eq!(other.requests()[0].header("cookie"), Some("a=b"));
}

/// Servers on `hosts` addresses, and the most requests that they had in hand at once.
fn crowd(hosts: u8) -> (Vec<Server>, Arc<AtomicUsize>) {
    let (now, most) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let server = |host| {
        let (now, most) = (now.clone(), most.clone());
        Server::on(&format!("127.0.0.{host}"), move |_| {
            most.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
            std::thread::sleep(Duration::from_millis(20));
            now.fetch_sub(1, SeqCst);
            ok("")
        })
    };
    ((1..=hosts).map(server).collect(), most)
}

#[test]
fn concurrency_is_limited_by_host_and_overall() {
    for (hosts, concurrency, limit) in [(1, 64, 2), (6, 3, 3)] {
        let (servers, most) = crowd(hosts);
        let (_folder, mut config) = fetch_config();
        config.concurrency = concurrency;
        let list: String = servers
            .iter()
            .map(|server| server.numbered(18 / usize::from(hosts)))
            .collect();
        assert_eq!(run_fetch(&config, &list).len(), 18);
        assert!((2..=limit).contains(&most.load(SeqCst)), "{most:?}");
    }
}

#[test]
fn names_on_one_address_share_its_rate() {
    let server = Server::echo();
    let (_folder, mut config) = fetch_config();
    (config.address_rate, config.http.allow_private) = (50.0, true);
    let list: String = (0..20)
        .map(|host| format!("http://h{host}.test:{}/\n", server.address.port()))
        .collect();
    let start = Instant::now();
    run_fetch(&config, &list);
    // Ten at once, and ten more at the rate.
    assert!(server.requests()[19].at - start >= Duration::from_millis(195));
}

#[test]
fn a_slow_host_holds_up_no_other() {
    let gate = Gate::default();
    let opener = gate.clone();
    let slow = Server::new(move |_| {
        gate.pass();
        ok("")
    });
    let fast = Server::on("127.0.0.2", move |request| {
        if request.number == 19 {
            opener.open();
        }
        ok("")
    });
    let (_folder, mut config) = fetch_config();
    config.concurrency = 3;
    let records = run_fetch(&config, &(slow.numbered(200) + &fast.numbered(20)));
    assert_eq!(
        records
            .iter()
            .filter(|record| record.show(":status") == "200")
            .count(),
        220
    );
}

#[test]
fn a_seed_draws_the_same_sample_from_any_order() {
    let server = Server::echo();
    let list = server.numbered(1000);
    let draw = |list: &str, size, seed| {
        let (_folder, mut config) = fetch_config();
        config.sample = Some(Sample { size, seed });
        sorted_urls(&run_fetch(&config, list))
    };
    let drawn = draw(&list, 20, 1);
    assert_eq!(drawn.len(), 20);
    assert_eq!(
        draw(&list.lines().rev().collect::<Vec<_>>().join("\n"), 20, 1),
        drawn
    );
    assert_ne!(draw(&list, 20, 2), drawn);
    assert_eq!(
        draw(&server.numbered(3), 20, 1),
        sorted(server.numbered(3).lines())
    );
}

#[test]
fn a_bare_host_without_https_is_fetched_over_http_once() {
    let server = Server::echo();
    let (_folder, mut config) = fetch_config();
    (config.existing, config.http.retries) = (Existing::Resume, 0);
    config.http.headers = vec!["X-Key: k".parse().unwrap()];
    for _ in 0..2 {
        let records = run_fetch(&config, &server.address.to_string());
        let shown = Vec::from_iter(records.iter().map(|record| record.show(":url :status")));
        assert_eq!((shown, server.count()), (vec![server.url("/ 200")], 1));
    }
    assert_eq!(server.requests()[0].header("x-key"), None);
}

#[test]
fn a_blocking_call_fetches_urls_and_can_be_cancelled() {
    struct Cancelled;
    impl headcount_store::Progress for Cancelled {
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let (server, (_folder, config)) = (Server::echo(), fetch_config());
    let list = || headcount_hammer::fetch::List::of_urls(&[server.url("/a,1")]).unwrap();
    let fetch = |control: Control| {
        let config = headcount_hammer::fetch::Config {
            existing: Existing::Resume,
            ..config.clone()
        };
        control.block_on(headcount_hammer::fetch::run(config, list(), &control))
    };
    let cancelled = fetch(Control::with_progress(Arc::new(Cancelled)));
    assert!(matches!(cancelled, Err(Error::Cancelled)));
    assert_eq!(fetch(Control::new()).unwrap().unwrap().responses, 1);
    assert_eq!((server.count(), &*server.requests()[0].target), (1, "/a,1"));
}
