//! What a new user is likely to try gets an answer that does not mislead.

use crate::support::{Folder, SAMPLE};

#[test]
fn a_report_says_that_its_input_was_filtered_and_names_no_flag() {
    let folder = Folder::new();
    for (command, file) in [("convert", "main.gz"), ("export", "main.parquet")] {
        folder.ok(&[command, SAMPLE, file, "--where", ":main=true"]);
        for format in ["text", "csv", "markdown", "html"] {
            let report = folder.ok(&["top", "etag", file, "--format", format]);
            assert!(report.contains("Skipped 413: filtered out when the input was made."));
            assert!(!report.contains("--where") && !report.contains("of all responses"));
        }
        let text = folder.ok(&["top", "etag", file]).replace('\n', " ");
        assert!(text.contains("of the 40 responses in the filtered input."));
        let key = "did not match --where";
        assert_eq!(folder.report(&["top", "etag", file])["skipped"][key], 413);
        assert_eq!(folder.info(file)["skipped"][key], 413);
    }
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let folder = Folder::new();
    for (name, remedy) in [("a.pdf", "print"), ("a.XLSX", ".csv"), ("a.svg", "Save as")] {
        folder.fails(&["top", "etag", SAMPLE, "--output", name], 2, &[remedy]);
        folder.fails(&["check", SAMPLE, "--output", name], 2, &[remedy]);
    }
    assert!(folder.names().is_empty());
    folder.ok(&["top", "etag", SAMPLE, "--output", "a.log"]);
    folder.ok(&["top", "etag", SAMPLE, "--output=a.pdf", "--format=text"]);
    folder.ok(&["top", "etag", SAMPLE, "--partial", "a.parquet"]);
}

#[test]
fn an_option_of_another_command_gets_the_one_that_was_meant() {
    let folder = Folder::new();
    folder.fails(&["top", "etag", SAMPLE, "-o", "a.html"], 2, &["'--output'"]);
    folder.fails(&["top", "etag", SAMPLE, "--json"], 2, &["'--format json'"]);
    folder.fails(&["check", SAMPLE, "--json"], 2, &["'--format json'"]);
}

#[test]
fn a_table_of_no_responses_says_that_there_are_none() {
    let text = Folder::new().ok(&["top", "nel", SAMPLE]);
    assert!(
        text.contains(": there are no responses with nel."),
        "{text}"
    );
}
