//! Captures as people have them, from a path and from standard input.

use std::process::Command;

use crate::support::{Folder, ROOT, SAMPLE, counts, json_lines};

fn case(name: &str) -> String {
    format!("{ROOT}/tests/cases/containers/{name}")
}

#[test]
fn each_container_gives_its_responses() {
    let folder = Folder::new();
    for (name, responses) in [
        ("capture.har.zip", 1),
        ("one.warc.zst", 1),
        ("curl-I.txt", 1),
        ("hars.tar.gz", 3),
        ("bq-console.json", 3),
    ] {
        let report = folder.report(&["report", "all", &case(name)]);
        assert_eq!(counts(&report["totals"])[0], responses, "{name}");
        let mut cat = folder.command(&["cat", "-"]);
        let piped = cat.pipe_stdin(case(name)).unwrap().output().unwrap();
        let piped = json_lines(str::from_utf8(&piped.stdout).unwrap());
        assert_eq!(piped, folder.records(&[&case(name)]), "{name}");
    }
}

#[test]
fn a_readme_is_named_as_skipped() {
    let report = Folder::new().report(&["report", "all", &case("folder-with-readme")]);
    assert_eq!(counts(&report["totals"])[0], 2);
    let note = "Skipped a file that is not a capture: README.md.";
    assert!(report["notes"].to_string().contains(note));
}

#[test]
fn a_named_pipe_and_our_own_results_are_passed_over() {
    let folder = Folder::new();
    folder.ok(&["convert", SAMPLE, "crawl.gz"]);
    let expected = folder.report(&["top", "server", "."])["tables"].clone();
    let made = Command::new("mkfifo").arg(folder.path("pipe")).status();
    assert!(made.unwrap().success());
    let mut names = vec!["pipe", "counts"];
    folder.ok(&["report", "all", ".", "--partial", "counts"]);
    for name in ["r.csv", "r.html", "r.json", "r.md", "r.txt", "r"] {
        folder.ok(&["report", "all", ".", "--output", name]);
        names.push(name);
    }
    names.sort_unstable();
    let report = folder.report(&["top", "server", "."]);
    assert_eq!(report["tables"], expected);
    assert!(report["notes"].to_string().contains(&names.join(", ")));
    assert_eq!(folder.records(&["."]), folder.records(&["crawl.gz"]));
}
