//! The journal of `fetch`, and the files that it may and may not replace.

use std::fs;
use std::io::Cursor;

use headcount_hammer::Control;
use headcount_hammer::fetch::{self, Existing, List};
use headcount_store::{Fact, HeaderFile};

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
    // A list that is refused leaves the journal alone.
    config.existing = Existing::Replace;
    for list in ["{broken", "No URL"] {
        try_fetch(&config, list, &Control::new()).unwrap_err();
    }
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
fn what_was_read_from_a_pipe_is_fetched_once_on_resuming() {
    for is_piped_again in [false, true] {
        let (server, control) = interrupting();
        let (folder, mut config) = fetch_config();
        let list = server.numbered(40);
        let ranked = (1..)
            .zip(list.lines())
            .map(|(rank, url)| format!("{rank},{url}\n"));
        let ranked = String::from_iter(ranked).replace("//", "//me:secret@");
        let pipe = |text: &str| List::pipe("pipe", Cursor::new(text.to_owned()));
        let summary = block_on(fetch::run(config.clone(), pipe(&ranked), &control)).unwrap();
        assert!(summary.responses <= 6 && summary.responses + summary.left == 40);
        let journal = fs::read(folder.path().join("live.gz.journal")).unwrap();
        assert!(!String::from_utf8_lossy(&journal).contains("secret"));

        config.existing = Existing::Resume;
        let again = pipe(if is_piped_again { &ranked } else { "" });
        block_on(fetch::run(config.clone(), again, &Control::new())).unwrap();
        let records = records(&config.output);
        assert_eq!(
            (sorted_urls(&records), server.count()),
            (sorted(list.lines()), 40)
        );
        assert!(
            records
                .iter()
                .any(|record| record.show(":url :rank") == server.url("/39 40"))
        );
    }
}

#[test]
fn a_bad_line_in_a_pipe_loses_none_of_its_neighbours() {
    let (server, (folder, config)) = (Server::echo(), fetch_config());
    let list = format!(
        "{}\n{{broken\n{}\n{{too\n",
        server.url("/0"),
        server.url("/1")
    );
    let list = List::pipe("pipe", Cursor::new(list));
    let error = block_on(fetch::run(config, list, &Control::new())).unwrap_err();
    assert!(error.to_string().starts_with("pipe, line 2"), "{error}");
    assert_eq!(server.count(), 2);
    let mut files = fs::read_dir(folder.path())
        .unwrap()
        .map(|file| file.unwrap().path());
    let saved = files
        .find(|path| path.extension().unwrap() == "txt")
        .unwrap();
    assert!(
        error.to_string().contains(saved.to_str().unwrap()),
        "{error}"
    );
    assert_eq!(fs::read(saved).unwrap(), b"{broken\n{too\n");
}

#[test]
fn a_journal_of_release_0_1_0_resumes() {
    let (server, (folder, mut config)) = (Server::echo(), fetch_config());
    let journal = include_bytes!("release-0.1.0.journal");
    fs::write(folder.path().join("live.gz.journal"), journal).unwrap();
    config.existing = Existing::Resume;
    let list = "1,a.invalid\n2,http://b.invalid/moved\n3,http://c.invalid/closed\n4,";
    // The second run adds to the finished file.
    for _ in 0..2 {
        let records = run_fetch(&config, &format!("{list}{}", server.url("/")));
        let shown = records
            .iter()
            .map(|record| record.show(":url :rank :status :error server"));
        let expected = [
            "https://a.invalid/ 1 200 - old",
            "http://b.invalid/moved 2 301 - -",
            "http://b.invalid/end 2 200 - old",
            "http://c.invalid/closed 3 - protocol -",
            &server.url("/ 4 200 - -"),
        ];
        assert_eq!(Vec::from_iter(shown), expected);
        // That release offered no HTTP/2, and kept no causes.
        let coverage = HeaderFile::open(&config.output)
            .unwrap()
            .metadata()
            .coverage;
        assert!(!coverage.has(Fact::Version) && !coverage.has(Fact::Cause));
    }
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
