//! `hammer`, `fetch` and `poll` under signals, kills, closed pipes and a machine's limits.

use std::io::{self, Write};

use crate::live_support::{Running, Server, assert_fetched, fails, gated, ok, run, wait_until};
use crate::support::Folder;

const FETCH: &str = "headcount fetch in live.gz --address-rate 100000 --timeout 1m";

#[test]
fn the_first_signal_finishes_what_is_in_flight() {
    for signal in ["INT", "TERM", "HUP"] {
        for command in [
            "headcount hammer -n 3 -i in",
            "headcount poll --concurrency 3 --timeout 1m --host $",
        ] {
            let (folder, (server, gate)) = (Folder::new(), gated(0));
            folder.write("in", server.numbered(100));
            let mut running = Running::start(&folder, &command.replace('$', &server.url("")));
            wait_until(|| server.count() == 3);
            running.stop(signal);
            gate.open();
            assert_eq!(running.wait(), Some(130));
            let output = io::read_to_string(running.child.stdout.take().unwrap()).unwrap();
            assert_eq!(
                (output.lines().count(), server.count()),
                (3, 3),
                "{command}"
            );
        }
    }
}

#[test]
fn fetch_resumes_after_one_signal_two_or_a_kill() {
    for (ending, status) in [("one", Some(130)), ("two", Some(130)), ("kill", None)] {
        let (folder, (server, gate)) = (Folder::new(), gated(10));
        let list = server.numbered(30);
        folder.write("in", &list);
        let mut running = Running::start(&folder, FETCH);
        wait_until(|| server.count() == 12 && folder.read("live.gz.journal").len() > 1000);
        match ending {
            "kill" => running.signal("KILL"),
            _ => running.stop("INT"),
        }
        match ending {
            "one" => gate.open(),
            "two" => running.signal("INT"),
            _ => {}
        }
        assert_eq!(running.wait(), status);
        gate.open();
        assert_eq!(folder.path("live.gz").exists(), ending == "one");
        if ending == "one" {
            assert_eq!(folder.records(&["live.gz"]).len(), 12);
        }
        fails(&folder, FETCH, 1, "--resume");
        assert_eq!(run(&folder, &format!("{FETCH} --resume")).0, 0);
        assert_fetched(&folder, &list);
        assert!(server.count() < 30 + 12, "{ending}: {}", server.count());
        assert_eq!(folder.names(), ["in", "live.gz", "stderr"]);
    }
}

#[test]
fn fetch_journals_what_its_pipe_brings_after_a_signal() {
    let (folder, server) = (Folder::new(), Server::echo());
    let list = server.numbered(5);
    let (first, rest) = list.split_at(list.len() / 5);
    let mut running = Running::start(&folder, "headcount fetch - live.gz");
    let mut pipe = running.child.stdin.take().unwrap();
    pipe.write_all(first.as_bytes()).unwrap();
    wait_until(|| server.count() == 1);
    fails(
        &folder,
        "headcount fetch - live.gz --resume",
        1,
        "another fetch",
    );
    running.stop("TERM");
    pipe.write_all(rest.as_bytes()).unwrap();
    drop(pipe);
    assert_eq!((running.wait(), server.count()), (Some(130), 1));
    assert_eq!(run(&folder, "headcount fetch - live.gz --resume").0, 0);
    assert_fetched(&folder, &list);
}

#[test]
fn a_run_under_nohup_outlasts_a_hangup() {
    let (folder, (server, gate)) = (Folder::new(), gated(0));
    folder.write("in", server.numbered(5));
    let mut running = Running::start(&folder, &format!("nohup {FETCH}"));
    wait_until(|| server.count() == 2);
    running.signal("HUP");
    gate.open();
    assert_eq!((running.wait(), server.count()), (Some(0), 5));
}

#[test]
fn a_closed_pipe_ends_hammer_quietly() {
    let (folder, (server, gate)) = (Folder::new(), gated(0));
    folder.write("in", server.numbered(20_000));
    let mut running = Running::start(&folder, "headcount hammer -i in");
    drop(running.child.stdout.take());
    gate.open();
    assert_eq!((running.wait(), running.stderr()), (Some(0), String::new()));
    assert!(server.count() < 20_000);
}

#[test]
fn poll_saves_what_a_closed_pipe_did_not_take() {
    let (folder, (server, gate)) = (Folder::new(), gated(0));
    let mut running = Running::start(
        &folder,
        &format!("headcount poll --timeout 1m --host {}", server.url("")),
    );
    drop(running.child.stdout.take());
    gate.open();
    assert_eq!(running.wait(), Some(1));
    let saved = &folder.names()[0];
    assert!(running.stderr().contains(saved), "{}", running.stderr());
    assert_eq!(
        folder.read(saved),
        format!("{}\n", server.count() - 1).as_bytes()
    );
}

#[test]
fn a_full_disk_is_an_error_and_fetch_resumes_after_it() {
    let (folder, server) = (Folder::new(), Server::echo());
    let list = server.numbered(200);
    folder.write("in", &list);
    fails(
        &folder,
        "ulimit -f 2; headcount hammer -i in -o out",
        1,
        "out: cannot write",
    );
    fails(
        &folder,
        &format!("ulimit -f 8; {FETCH}"),
        1,
        "live.gz.journal: cannot write",
    );
    assert_eq!(folder.names(), ["in", "live.gz.journal", "out"]);
    assert_eq!(run(&folder, &format!("{FETCH} --resume")).0, 0);
    assert_fetched(&folder, &list);
}

#[test]
fn few_descriptors_slow_a_run_and_fail_no_site() {
    let folder = Folder::new();
    let servers: Vec<_> = (1..=30)
        .map(|host| Server::on(&format!("127.0.0.{host}"), |_| ok("")))
        .collect();
    let list: String = servers.iter().map(|server| server.numbered(2)).collect();
    folder.write("in", &list);
    for limit in [20, 32] {
        assert_eq!(
            run(&folder, &format!("ulimit -n {limit}; {FETCH} --force")).0,
            0
        );
        assert_fetched(&folder, &list);
        let (status, output, _) = run(
            &folder,
            &format!("ulimit -n {limit}; headcount hammer -n 64 -i in"),
        );
        assert_eq!((status, output.lines().count()), (0, 60));
    }
    fails(
        &folder,
        &format!("ulimit -n 8; {FETCH} --force"),
        1,
        "ulimit -n",
    );
}

#[test]
fn an_input_that_cannot_be_read_is_named() {
    let folder = Folder::new();
    for input in ["missing", "."] {
        fails(
            &folder,
            &format!("headcount hammer -i {input} -o out"),
            1,
            &format!("{input}: cannot read"),
        );
        fails(
            &folder,
            &format!("headcount fetch {input} live.gz"),
            1,
            &format!("{input}: cannot read"),
        );
    }
    assert!(folder.names().is_empty());
}
