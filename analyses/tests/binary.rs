//! The `cache_control` program, which is what a user's own analysis becomes.

use assert_cmd::Command;
use serde_json::Value;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/requests.csv.gz");

fn report(args: &[&str]) -> Value {
    let mut program = Command::new(env!("CARGO_BIN_EXE_cache_control"));
    let done = program
        .args(args)
        .args(["--format", "json"])
        .assert()
        .success();
    serde_json::from_slice(&done.get_output().stdout).unwrap()
}

#[test]
fn it_reports_explains_and_compares() {
    let main = report(&[SAMPLE, "--where", ":main=true"]);
    assert_eq!(main["analysis"], "cache-control");
    assert_eq!(main["totals"]["responses"], 40);
    let explained = report(&["explain", "misspelt", "maxage", SAMPLE]);
    assert_eq!(explained["tables"][0]["rows"][0]["key"], "maxage=86400");
    let unchanged = &report(&["diff", SAMPLE, SAMPLE])["tables"][0]["rows"][0];
    assert_eq!(unchanged["before"]["responses"], unchanged["responses"]);
}
