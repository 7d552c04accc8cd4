use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use headcount_hammer::poll::{self, Config, Stopped};
use headcount_hammer::{Control, Error};

use crate::server::{Server, ok, response};
use crate::support::{block_on, http, sorted};

fn config(server: &Server) -> Config {
    let mut config = Config::new(server.url(""), "/jobs?n={max}");
    config.http = headcount_hammer::HttpConfig {
        retries: config.http.retries,
        ..http()
    };
    config
}

/// A queue that gives these replies, and then 403.
fn scripted(replies: Vec<Vec<u8>>) -> Server {
    Server::new(move |request| {
        replies
            .get(request.number)
            .cloned()
            .unwrap_or_else(|| response(403, "", ""))
    })
}

/// The results that the callback took. It stops the run at `"stop"`, and fails at `"fail"`.
fn run(config: Config) -> (Vec<String>, Result<(), Stopped>) {
    let (control, taken) = (Control::new(), Arc::new(Mutex::new(Vec::new())));
    let (stopper, taker) = (control.clone(), taken.clone());
    let result = block_on(poll::run(config, &control, move |result| {
        match result {
            b"\"fail\"" => return Err("refused".into()),
            b"\"stop\"" => stopper.stop(),
            _ => taker
                .lock()
                .unwrap()
                .push(String::from_utf8(result.into())?),
        }
        Ok(())
    }));
    (taken.lock().unwrap().clone(), result)
}

#[test]
fn every_result_is_delivered_past_the_maximum_and_the_stop() {
    let server = scripted(vec![ok("[1,2,3]"), ok("4\n\"stop\"\n5\n")]);
    let (taken, result) = run(Config {
        max_results: 2,
        token: Some("t0".into()),
        ..config(&server)
    });
    result.unwrap();
    assert_eq!(taken, ["1", "2", "3", "4", "5"]);
    let requests = server.requests();
    assert_eq!((requests.len(), &*requests[0].target), (2, "/jobs?n=2"));
    assert_eq!(requests[0].header("authorization"), Some("Bearer t0"));
}

#[test]
fn each_kind_of_reply_has_its_wait() {
    for (first, least_wait) in [
        (response(404, "", "none"), 200),
        (response(204, "", ""), 200),
        (ok("[]"), 200),
        (ok("[0]"), 50),
        (response(500, "", ""), 125),
        (response(429, "Retry-After: 1\r\n", ""), 1000),
        (Vec::new(), 125),
    ] {
        let server = scripted(vec![first, ok("[\"stop\"]")]);
        let [sleep_when_empty, rate_limit] = [200, 50].map(Duration::from_millis);
        run(Config {
            sleep_when_empty,
            rate_limit,
            ..config(&server)
        })
        .1
        .unwrap();
        let requests = server.requests();
        assert!((requests[1].at - requests[0].at).as_millis() >= least_wait);
    }
}

#[test]
fn a_refusal_stops_all_workers_even_sleeping_ones() {
    for status in [401, 403] {
        let server = scripted(vec![
            ok("[]"),
            ok("[1]"),
            response(status, "", ""),
            response(status, "", ""),
        ]);
        let (taken, result) = run(Config {
            concurrency: 2,
            sleep_when_empty: Duration::MAX,
            ..config(&server)
        });
        assert!(
            matches!(result.unwrap_err().error, Error::Status { status: seen, .. } if seen == status)
        );
        assert_eq!(taken, ["1"]);
    }
}

#[test]
fn failures_end_the_run_after_the_given_retries() {
    let server = Server::new(|_| response(503, "", ""));
    let mut config = config(&server);
    config.http.retries = 1;
    assert!(matches!(
        run(config).1.unwrap_err().error,
        Error::Status { status: 503, .. }
    ));
    assert_eq!(server.count(), 2);
}

#[test]
fn no_result_is_lost_when_the_callback_fails() {
    let server = Server::new(|request| match request.number {
        20 => ok("[\"fail\",-20]"),
        number => ok(format!("[{number},-{number}]")),
    });
    let (taken, result) = run(Config {
        concurrency: 4,
        ..config(&server)
    });
    let stopped = result.unwrap_err();
    assert!(matches!(stopped.error, Error::Callback(_)));
    let unhandled: Vec<_> = stopped
        .unhandled
        .into_iter()
        .map(|result| String::from_utf8(result).unwrap())
        .collect();
    assert!(unhandled.contains(&"-20".into()));
    let given = (0..server.count()).flat_map(|number| {
        [
            if number == 20 {
                "\"fail\"".into()
            } else {
                number.to_string()
            },
            format!("-{number}"),
        ]
    });
    assert_eq!(sorted([taken, unhandled].concat()), sorted(given));
}

#[test]
fn an_unreadable_reply_is_returned() {
    let server = scripted(vec![ok("{\"jobs\":[1]}"), ok("{\"other\":[2]}")]);
    let (taken, result) = run(Config {
        results_member: Some("jobs".into()),
        ..config(&server)
    });
    assert_eq!(
        (taken, result.unwrap_err().unhandled),
        (vec!["1".into()], vec![b"{\"other\":[2]}".to_vec()])
    );
}

#[test]
fn sequential_results_come_one_at_a_time_with_each_reply_in_order() {
    let server = scripted(vec![ok("[1,2,3]"); 4]);
    let (busy, taken) = (AtomicBool::new(false), Arc::new(Mutex::new(Vec::new())));
    let taker = taken.clone();
    let config = Config {
        concurrency: 4,
        sequential: true,
        ..config(&server)
    };
    let result = block_on(poll::run(config, &Control::new(), move |result| {
        assert!(!busy.swap(true, SeqCst));
        std::thread::sleep(Duration::from_millis(2));
        taker.lock().unwrap().extend_from_slice(result);
        busy.store(false, SeqCst);
        Ok(())
    }));
    assert!(matches!(
        result.unwrap_err().error,
        Error::Status { status: 403, .. }
    ));
    assert_eq!(*taken.lock().unwrap(), b"123123123123");
}
