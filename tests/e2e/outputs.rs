//! An output appears only when it is whole, and harms nothing.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{BINARY, Folder, LATER_SAMPLE, SAMPLE, sample_text, stderr};

/// Each command that writes a file, reading standard input. The output's name comes last.
const WRITERS: [&[&str]; 4] = [
    &["convert", "-", "out"],
    &["export", "-", "out"],
    &["report", "cache-control", "-", "--output", "out"],
    &["top", ":url", "-", "--partial", "out"],
];

/// Starts the binary after a line of shell, with pipes for all its streams.
fn spawn(folder: &Folder, setup: &str, args: &[&str]) -> Child {
    let script = format!("{setup}; exec \"$0\" \"$@\"");
    let mut command = Command::new("sh");
    command.args(["-c", &script, BINARY]).args(args);
    command
        .current_dir(folder.path(""))
        .env("TMPDIR", folder.path(""));
    let piped = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    piped.spawn().unwrap()
}

fn run(folder: &Folder, setup: &str, args: &[&str]) -> std::process::Output {
    let mut child = spawn(folder, setup, args);
    // The command may fail before it has read everything.
    let _ = child
        .stdin
        .take()
        .unwrap()
        .write_all(sample_text().as_bytes());
    child.wait_with_output().unwrap()
}

#[test]
fn an_existing_file_is_replaced_only_with_force() {
    for args in WRITERS {
        let folder = Folder::new();
        assert!(run(&folder, ":", args).status.success(), "{args:?}");
        let again = run(&folder, ":", args);
        assert_eq!(again.status.code(), Some(1));
        assert!(stderr(&again).contains("--force"));
        assert!(
            run(&folder, ":", &[args, &["--force"]].concat())
                .status
                .success()
        );
        assert_eq!(folder.names(), ["out"]);
    }
}

#[test]
fn not_even_force_replaces_an_input_or_a_capture() {
    let folder = Folder::new();
    folder.write("dump.csv", sample_text());
    folder.write("capture.har", r#"{"log": {"entries": []}}"#);
    folder.write("cut-short.gz", &std::fs::read(SAMPLE).unwrap()[..12]);
    folder.write("capture.xz", b"\xfd7zXZ\0");
    folder.write("urls", "request\n");
    folder.ok(&["convert", SAMPLE, "own.gz"]);
    folder.ok(&["top", "server", SAMPLE, "--partial", "partial"]);
    let writers: [(&[&str], &str); 8] = [
        (&["convert", "--force", "own.gz"], "own.gz"),
        (&["export", "--force", "own.gz"], "own.gz"),
        (
            &["top", "server", "--force", "own.gz", "--output"],
            "own.gz",
        ),
        (
            &["top", "server", "--force", "own.gz", "--partial"],
            "own.gz",
        ),
        (&["merge", "--force", "partial", "--partial"], "partial"),
        (&["fetch", "--force", "urls"], "urls"),
        (&["hammer", "-i", "urls", "-o"], "urls"),
        (&["hammer", "-i", "urls", "--failed"], "urls"),
    ];
    for (args, input) in writers {
        for name in [
            "dump.csv",
            "capture.har",
            "cut-short.gz",
            "capture.xz",
            input,
        ] {
            let (before, path) = (folder.read(name), format!("./{name}"));
            folder.fails(&[args, &[&path]].concat(), 1, &[name, "never replaced"]);
            assert!(folder.read(name) == before, "{args:?} {name}");
        }
    }
}

#[test]
fn a_shard_in_an_input_folder_is_not_taken_for_an_earlier_output() {
    let folder = Folder::new();
    folder.ok(&["convert", SAMPLE, "1.gz"]);
    folder.ok(&["convert", LATER_SAMPLE, "2.gz"]);
    folder.fails(
        &["convert", "--force", ".", "2.gz"],
        1,
        &["one of the inputs"],
    );
    for _ in 0..2 {
        folder.ok(&["convert", "--force", ".", "all.gz"]);
        folder.ok(&["top", "server", ".", "--output", "top.json", "--force"]);
    }
}

#[test]
fn o_taken_for_output_is_answered_with_the_right_command() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("my captures")).unwrap();
    folder.write("my captures/dump.csv", sample_text());
    for _ in 0..2 {
        let right = "headcount convert 'my captures/' all.gz";
        folder.fails(&["convert", "-o", "all.gz", "my captures/"], 2, &[right]);
        folder.ok(&["convert", "--force", "my captures/", "all.gz"]);
    }
    folder.fails(&["convert", "-o", "typo.csv", "all.gz"], 1, &["typo.csv"]);
}

#[test]
fn converting_a_folder_again_does_not_read_the_earlier_output() {
    let folder = Folder::new();
    folder.write("dump.csv", sample_text());
    let files = [(); 2].map(|()| {
        folder.ok(&["convert", "--force", ".", "out.gz"]);
        folder.read("out.gz")
    });
    assert!(files[0] == files[1]);
}

#[test]
fn a_full_disk_is_an_error_that_keeps_the_old_file() {
    for args in WRITERS {
        let folder = Folder::new();
        run(&folder, ":", args);
        let old = folder.read("out");
        let full = run(&folder, "ulimit -f 2", &[args, &["--force"]].concat());
        assert_eq!(full.status.code(), Some(1), "{args:?}");
        assert!(stderr(&full).contains("too large"), "{}", stderr(&full));
        assert_eq!(folder.names(), ["out"]);
        assert!(folder.read("out") == old);
    }
}

#[test]
fn a_signal_leaves_nothing_under_the_outputs_name() {
    for (args, signal) in WRITERS
        .iter()
        .flat_map(|args| ["INT", "TERM", "KILL"].map(|s| (args, s)))
    {
        let folder = Folder::new();
        let mut child = spawn(&folder, ":", args);
        let mut input = child.stdin.take().unwrap();
        // More than a pipe holds, so the command is at work when this returns.
        input.write_all(sample_text().repeat(2).as_bytes()).unwrap();
        std::thread::sleep(Duration::from_millis(10));
        let kill = format!("kill -{signal} {}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        let status = child.wait().unwrap();
        if signal == "KILL" {
            assert!(folder.names().iter().all(|name| name.ends_with(".part")));
        } else {
            assert_eq!(
                (status.code(), folder.names()),
                (Some(130), vec![]),
                "{args:?}"
            );
        }
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::new();
    folder.write("dump.csv", sample_text().repeat(20));
    let by_url = ["report", "cache-control", "dump.csv", "--by", ":url"];
    for args in [&["cat", "dump.csv"][..], &by_url] {
        let mut child = spawn(&folder, ":", args);
        child
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut [0; 10])
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), stderr(&output)),
            (Some(0), String::new())
        );
    }
}

#[test]
fn few_file_descriptors_are_enough_for_many_files() {
    let folder = Folder::new();
    let names = Vec::from_iter((0..60).map(|number| format!("{number}.gz")));
    for (name, row) in names.iter().zip(sample_text().lines()) {
        folder.write("row.csv", row);
        folder.ok(&["convert", "row.csv", name]);
    }
    let many = Vec::from_iter(names.iter().map(String::as_str));
    for (before, after) in [
        (&["convert"][..], "all.gz"),
        (&["top", ":url"], "--memory=10kB"),
    ] {
        let args = [before, &many, &[after, "--threads=2"]].concat();
        let output = run(&folder, "ulimit -n 20", &args);
        assert!(output.status.success(), "{}", stderr(&output));
    }
    assert_eq!(folder.info("all.gz")["records"], 60);
}

#[test]
fn running_out_of_file_descriptors_is_an_error_or_nothing() {
    for (args, limit) in WRITERS
        .iter()
        .flat_map(|args| (4..9).map(move |n| (args, n)))
    {
        let folder = Folder::new();
        let output = run(&folder, &format!("ulimit -n {limit}"), args);
        match output.status.code() {
            Some(0) => assert_eq!(folder.names(), ["out"]),
            status => assert_eq!(
                (status, folder.names()),
                (Some(1), vec![]),
                "{args:?} {limit}"
            ),
        }
    }
}

#[test]
fn an_unreadable_input_or_unwritable_output_is_named() {
    let folder = Folder::new();
    folder.fails(
        &["convert", SAMPLE, "missing.csv", "out"],
        1,
        &["missing.csv"],
    );
    folder.fails(
        &["convert", SAMPLE, "no/such/out"],
        1,
        &["no/such/out", "cannot write"],
    );
    assert!(folder.names().is_empty());
}
