use std::process::Command;

use crate::support::{Folder, ROOT, SAMPLE, items, stderr, table};

#[test]
fn an_export_holds_the_same_records() {
    let folder = Folder::new();
    folder.ok(&["export", SAMPLE, "all.parquet"]);
    folder.ok(&["convert", "all.parquet", "back.gz"]);
    assert_eq!(folder.ok(&["cat", "back.gz"]), folder.ok(&["cat", SAMPLE]));
    folder.fails(
        &["top", "set-cookie", "all.parquet"],
        1,
        &["all.parquet", "set-cookie"],
    );
}

#[test]
fn a_selection_says_that_it_is_one() {
    let folder = Folder::new();
    let select = ["--where", ":type=image", "--first", "200"];
    folder.ok(&[&["export", SAMPLE, "some.parquet"], &select[..]].concat());
    let expected = folder.records(&[&[SAMPLE], &select[..]].concat());
    assert_eq!(folder.records(&["some.parquet"]), expected);
    let notes = stderr(&folder.command(&["cat", "some.parquet"]).output().unwrap());
    let left_out = format!("Skipped {}: did not match --where", 200 - expected.len());
    assert!(
        notes.contains(&left_out) && notes.contains("first 200"),
        "{notes}"
    );
}

#[test]
fn parquet_goes_through_pipes() {
    let folder = Folder::new();
    let parquet = folder
        .command(&["export", SAMPLE, "-"])
        .output()
        .unwrap()
        .stdout;
    let printed = folder
        .command(&["cat", "-"])
        .write_stdin(parquet)
        .output()
        .unwrap();
    assert_eq!(printed.stdout, folder.ok(&["cat", SAMPLE]).as_bytes());
}

#[test]
fn nothing_is_lost_and_nothing_is_left_half_written() {
    let folder = Folder::new();
    let capture = r#"{"log": {"entries": ["#;
    folder.write("last.har", capture);
    folder.fails(
        &["export", "--force", SAMPLE, "last.har"],
        1,
        &["never replaced"],
    );
    assert_eq!(folder.read("last.har"), capture.as_bytes());

    folder.fails(
        &["export", SAMPLE, "last.har", "new.parquet"],
        1,
        &["last.har", "cut short"],
    );
    folder.fails(
        &["export", SAMPLE, "new.parquet", "--where", ":rank=1"],
        1,
        &[":rank"],
    );
    assert_eq!(folder.names(), ["last.har"]);

    folder.ok(&["export", SAMPLE, "new.parquet"]);
    folder.fails(&["export", SAMPLE, "new.parquet"], 1, &["--force"]);
    folder.ok(&["export", "--force", "--first", "1", SAMPLE, "new.parquet"]);
    assert_eq!(folder.records(&["new.parquet"]).len(), 1);
}

#[test]
#[ignore = "needs Python with duckdb"]
fn the_documented_query_agrees_with_top() {
    let folder = Folder::new();
    folder.ok(&["export", SAMPLE, "responses.parquet"]);
    let manual = std::fs::read_to_string(format!("{ROOT}/docs/inputs.md")).unwrap();
    let mut blocks = manual
        .split("```")
        .filter_map(|block| block.strip_prefix("sql"));
    let query = blocks
        .find(|block| block.contains("responses.parquet"))
        .unwrap();
    let script = "import duckdb, json, sys; print(json.dumps(duckdb.sql(sys.argv[1]).fetchall()))";
    let mut python = Command::new("python3");
    let run = python
        .args(["-c", script, query])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(run.status.success(), "{}", stderr(&run));
    let found: Vec<(String, u64, u64)> = serde_json::from_slice(&run.stdout).unwrap();

    let top = folder.report(&["top", "server", SAMPLE, "--where", ":status=200"]);
    let expected = items(&table(&top, "server")["rows"])
        .iter()
        .take(5)
        .map(|row| {
            let columns = serde_json::json!([row["key"], row["responses"], row["origins"]]);
            serde_json::from_value(columns).unwrap()
        });
    assert_eq!(found, expected.collect::<Vec<(String, u64, u64)>>());
}
