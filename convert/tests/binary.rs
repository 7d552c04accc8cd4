//! The `convert` program.

use assert_cmd::Command;
use headcount_store::HeaderFile;

#[test]
fn it_takes_the_arguments_of_the_subcommand() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/requests.csv.gz");
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.gz");
    let mut convert = Command::new(env!("CARGO_BIN_EXE_convert"));
    convert
        .args(["--other_headers", "--first", "7", sample])
        .arg(&output);
    convert.assert().success();
    let file = HeaderFile::open(&output).unwrap();
    assert_eq!(file.records(), 7);
    assert!(file.metadata().coverage.other_headers);
}
