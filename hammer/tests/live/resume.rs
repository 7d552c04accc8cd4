//! The journal of `fetch`, and the files that it may and may not replace.

use std::fs;
use std::io::Cursor;

use headcount_hammer::Control;
use headcount_hammer::fetch::{self, Existing, List};

use crate::server::{Server, ok, redirect, response};
use crate::support::{block_on, fetch_config, records, run_fetch, sorted, sorted_urls, try_fetch};

/// A server that stops the run at its fifth request.
fn interrupting() -> (Server, Control) {
    let control = Control::new();
    let stopper = control.clone();
    let server = Server::new(move |request| {
        if request.number >= 4 {
            stopper.stop();
        }
        response(200, "Set-Cookie: id=secret\r\n", "")
    });
    (server, control)
}

#[test]
fn a_stopped_run_writes_what_it_has_and_resumes() {
    let (server, control) = interrupting();
    let (folder, mut config) = fetch_config();
    let journal = folder.path().join("live.gz.journal");
    // Each URL stands twice, and is to be fetched twice.
    let list = server.numbered(15).repeat(2);
    let summary = try_fetch(&config, &list, &control).unwrap();
    assert!((5..=6).contains(&server.count()));
    assert_eq!(
        (records(&config.output).len(), summary.left as usize),
        (server.count(), 30 - server.count())
    );
    assert!(!String::from_utf8_lossy(&fs::read(&journal).unwrap()).contains("secret"));

    let refused = try_fetch(&config, &list, &Control::new()).unwrap_err();
    assert!(refused.to_string().contains("--resume"), "{refused}");
    config.existing = Existing::Resume;
    assert_eq!(
        sorted_urls(&run_fetch(&config, &list)),
        sorted(list.lines())
    );
    assert_eq!((server.count(), journal.exists()), (30, false));
}

#[test]
fn a_journal_that_is_cut_or_damaged_anywhere_resumes() {
    let (server, control) = interrupting();
    let (folder, mut config) = fetch_config();
    let (path, list) = (folder.path().join("live.gz.journal"), server.numbered(8));
    try_fetch(&config, &list, &control).unwrap();
    let journal = fs::read(&path).unwrap();
    config.existing = Existing::Resume;
    for at in (0..journal.len()).step_by(67) {
        let mut flipped = journal.clone();
        flipped[at.max(20)] ^= 0x40;
        for damaged in [&journal[..at], &flipped] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(
                sorted_urls(&run_fetch(&config, &list)),
                sorted(list.lines()),
                "at {at}"
            );
        }
    }
}

#[test]
fn a_finished_run_resumes_with_more_urls() {
    let server = Server::new(|request| match &*request.target {
        "/0" => redirect("/2"),
        _ => ok(""),
    });
    let (_folder, mut config) = fetch_config();
    config.existing = Existing::Resume;
    assert_eq!(run_fetch(&config, &server.numbered(2)).len(), 3);
    let expected = ["/0", "/1", "/2", "/2"].map(|path| server.url(path));
    assert_eq!(
        sorted_urls(&run_fetch(&config, &server.numbered(3))),
        expected
    );
    assert_eq!(server.count(), 4);
}

#[test]
fn a_pipe_is_drained_after_a_stop() {
    let (server, control) = interrupting();
    let (_folder, config) = fetch_config();
    let list = List::pipe("pipe", Cursor::new(server.numbered(40)));
    assert_eq!(
        block_on(fetch::run(config, list, &control))
            .unwrap()
            .responses,
        40
    );
}

#[test]
fn other_files_are_never_replaced() {
    let server = Server::echo();
    for existing in [Existing::Keep, Existing::Replace, Existing::Resume] {
        for name in ["live.gz", "live.gz.journal"] {
            let (folder, mut config) = fetch_config();
            config.existing = existing;
            fs::write(folder.path().join(name), "notes").unwrap();
            assert!(try_fetch(&config, &server.numbered(1), &Control::new()).is_err());
            assert_eq!(fs::read(folder.path().join(name)).unwrap(), b"notes");
        }
    }
    assert_eq!(server.count(), 0);
}

#[test]
fn a_refused_run_leaves_nothing_behind() {
    let server = Server::echo();
    let (folder, mut config) = fetch_config();
    run_fetch(&config, &server.numbered(1));
    for (existing, list, message) in [
        (Existing::Keep, server.numbered(2), "--force"),
        (
            Existing::Replace,
            "Title\n".into(),
            "holds no URL (see line 1",
        ),
        (
            Existing::Replace,
            format!("url,rank\n{0},1\n{0},top", server.url("/")),
            "line 3",
        ),
    ] {
        config.existing = existing;
        let error = try_fetch(&config, &list, &Control::new())
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!((records(&config.output).len(), server.count()), (1, 1));
        assert!(!folder.path().join("live.gz.journal").exists());
    }
}
