//! `poll | fetch` loses no work, and takes no more than it can do.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use crate::live_support::{Gate, Running, Server, fails, gated, ok, response, run, wait_until};
use crate::support::Folder;

const REPLY: usize = 10;
const FETCH: &str = "headcount fetch - live.gz --resume -n 8 --address-rate 100000 --timeout 1m";

/// An endless queue of a site's URLs, which is connected to a `fetch` that the site holds up.
/// Every other URL holds a comma, so the first line alone does not show that there is one column.
struct Pipeline<'a> {
    folder: &'a Folder,
    site: Server,
    gate: Gate,
    handed_out: Arc<AtomicUsize>,
    poll: Running<'a>,
    fetch: Running<'a>,
}

impl<'a> Pipeline<'a> {
    fn start(folder: &'a Folder) -> Self {
        let (site, gate) = gated(30);
        let (origin, handed_out) = (site.url(""), Arc::new(AtomicUsize::new(0)));
        let count = handed_out.clone();
        let queue = Server::new(move |_| {
            let first = count.fetch_add(REPLY, SeqCst);
            let urls = (first..first + REPLY)
                .map(|number| format!("{origin}/{number}{}", [",1", ""][number % 2]));
            ok(format!("{:?}", Vec::from_iter(urls)))
        });
        let poll = format!("headcount poll --host {}", queue.url(""));
        let (poll, fetch) = Running::pipeline(folder, &poll, FETCH);
        wait_until(|| site.count() == 32);
        // Time for a worker that reads ahead to show it.
        std::thread::sleep(Duration::from_millis(300));
        // What is done, 16 unfinished URLs, a read that passes that limit, and a reply in the pipe.
        assert!(
            handed_out.load(SeqCst) <= 30 + 16 + 2 * REPLY,
            "{handed_out:?}"
        );
        Self {
            folder,
            site,
            gate,
            handed_out,
            poll,
            fetch,
        }
    }

    /// Resumes with what `poll` saved, and gives the number of URLs that are lost even so.
    fn lost(mut self) -> usize {
        self.gate.open();
        self.poll.wait();
        self.fetch.wait();
        let script = format!("{{ echo url; cat headcount-unhandled-* 2>/dev/null; }} | {FETCH}");
        assert_eq!(run(self.folder, &script).0, 0);
        let records = self.folder.records(&["live.gz"]);
        let mut urls = Vec::from_iter(records.iter().map(|record| record["url"].to_string()));
        urls.sort_unstable();
        urls.dedup();
        assert_eq!(urls.len(), records.len(), "a URL was recorded twice");
        assert!(self.site.count() >= urls.len());
        self.handed_out.load(SeqCst) - urls.len()
    }
}

#[test]
fn a_signal_to_both_loses_nothing_and_fetches_no_more() {
    for signal in ["INT", "TERM", "HUP"] {
        let folder = Folder::new();
        let mut pipeline = Pipeline::start(&folder);
        pipeline.poll.signal(signal);
        pipeline.fetch.stop(signal);
        pipeline.gate.open();
        assert_eq!(
            (pipeline.fetch.wait(), pipeline.site.count()),
            (Some(130), 32)
        );
        assert_eq!(pipeline.lost(), 0, "{signal}");
    }
}

#[test]
fn two_signals_lose_nothing() {
    let folder = Folder::new();
    let mut pipeline = Pipeline::start(&folder);
    pipeline.poll.signal("INT");
    pipeline.fetch.stop("INT");
    pipeline.poll.wait();
    pipeline.fetch.signal("INT");
    assert_eq!(pipeline.fetch.wait(), Some(130));
    assert_eq!(pipeline.lost(), 0);
}

#[test]
fn killing_both_loses_one_reply_at_most() {
    let folder = Folder::new();
    let pipeline = Pipeline::start(&folder);
    pipeline.poll.signal("KILL");
    pipeline.fetch.signal("KILL");
    assert!(pipeline.lost() <= REPLY);
}

#[test]
fn poll_saves_what_is_in_the_pipe_when_fetch_alone_ends() {
    for signal in ["KILL", "TERM"] {
        let folder = Folder::new();
        let pipeline = Pipeline::start(&folder);
        match signal {
            "KILL" => pipeline.fetch.signal(signal),
            _ => pipeline.fetch.stop(signal),
        }
        let handed_out = pipeline.handed_out.clone();
        assert_eq!(pipeline.lost(), 0, "{signal}");
        assert!(handed_out.load(SeqCst) < 300, "{handed_out:?}");
    }
}

#[test]
fn a_reply_that_comes_while_fetch_only_finishes_its_requests_is_saved() {
    let (folder, late) = (Folder::new(), Gate::default());
    let (site, gate) = gated(0);
    let (origin, held) = (site.url(""), late.clone());
    let queue = Server::new(move |request| {
        if request.number == 0 {
            return ok(format!("[\"{origin}/\"]"));
        }
        held.pass();
        // More than a read that is under way can take.
        let urls = (0..REPLY).map(|number| format!("{origin}/{number:02000}"));
        ok(format!("{:?}", Vec::from_iter(urls)))
    });
    let poll = format!("headcount poll --host {}", queue.url(""));
    let (mut poll, fetch) = Running::pipeline(&folder, &poll, FETCH);
    wait_until(|| site.count() == 1 && queue.count() == 2);
    poll.signal("INT");
    fetch.stop("INT");
    // By then `fetch` has given up on the pipe.
    std::thread::sleep(Duration::from_millis(4500));
    late.open();
    poll.wait();
    let pipeline = Pipeline {
        folder: &folder,
        site,
        gate,
        handed_out: Arc::new(AtomicUsize::new(1 + REPLY)),
        poll,
        fetch,
    };
    assert_eq!(pipeline.lost(), 0);
}

#[test]
fn an_ambiguous_list_in_a_pipe_is_never_requested() {
    let (folder, site) = (Folder::new(), Server::echo());
    let list = site.numbered(150).replace('\n', ",1\n");
    folder.write("list", &list);
    let ended = "{ cat list; exec >&-; touch ended; } | \
                 { until [ -e ended ]; do sleep 0.01; done; headcount fetch - live.gz; }";
    fails(&folder, ended, 1, "may begin another column");
    assert_eq!(site.count(), 0);
    assert_eq!(run(&folder, "cat headcount-unhandled-*").1, list);

    let mut fetch = Running::start(&folder, FETCH);
    let mut pipe = fetch.child.stdin.take().unwrap();
    writeln!(pipe, "{}", site.url("/a,1")).unwrap();
    assert_eq!(fetch.wait(), Some(1));
    assert!(fetch.stderr().contains("may begin another column"));
    assert_eq!(site.count(), 0);
}

/// A shell keeps its own end of the pipe of `fetch <(poll)`, so that stays open when `fetch` ends.
#[test]
fn a_stopped_poll_saves_what_nobody_takes_from_an_open_pipe() {
    let (folder, queue) = (Folder::new(), Server::new(|_| ok("[1, 2]")));
    let mut poll = Running::start(&folder, &format!("headcount poll --host {}", queue.url("")));
    wait_until(|| queue.count() == 1);
    poll.signal("INT");
    poll.wait();
    assert_eq!(run(&folder, "cat headcount-unhandled-*").1, "1\n2\n");
}

#[test]
fn a_stopped_poll_saves_a_reply_that_is_larger_than_its_pipe() {
    let results = Vec::from_iter((0..3000).map(|number| format!("{number:0100}")));
    let reply = format!("{results:?}");
    let (folder, queue) = (Folder::new(), Server::new(move |_| ok(&reply)));
    let mut poll = Running::start(&folder, &format!("headcount poll --host {}", queue.url("")));
    wait_until(|| queue.count() == 1);
    poll.signal("TERM");
    poll.wait();
    let saved = run(&folder, "sort headcount-unhandled-*").1;
    assert_eq!(Vec::from_iter(saved.lines()), results);
}

#[test]
fn poll_waits_for_a_slow_reply_and_says_when_it_gives_one_up() {
    let queue = Server::new(|request| match &*request.target {
        "/slow" if request.number > 1 => response(401, "", ""),
        _ => {
            std::thread::sleep(Duration::from_millis(3500));
            ok("[1]")
        }
    });
    let (folder, poll) = (
        Folder::new(),
        format!("headcount poll --retries 0 --host {}", queue.url("")),
    );
    fails(
        &folder,
        &format!("{poll} --timeout 1s"),
        1,
        "gave up on a reply, so any results in it are lost",
    );
    assert_eq!(run(&folder, &format!("{poll} --path /slow")).1, "1\n");
}
