//! The cookbook's commands run as they stand, and find something.

use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, Folder, ROOT, stderr};

#[test]
fn every_recipe_runs() {
    let folder = Folder::new();
    std::os::unix::fs::symlink(format!("{ROOT}/samples"), folder.path("samples")).unwrap();
    let programs = Path::new(BINARY).parent().unwrap().display();
    let cookbook = std::fs::read_to_string(format!("{ROOT}/docs/cookbook.md")).unwrap();
    let recipes = Vec::from_iter(
        cookbook
            .lines()
            .filter(|line| line.starts_with("headcount ") && !line.contains("june.gz")),
    );
    assert!(recipes.len() > 12);
    for recipe in recipes {
        let files = folder.names().len();
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", recipe]).env("PATH", programs.to_string());
        let output = shell.current_dir(folder.path("")).output().unwrap();
        assert!(output.status.success(), "{recipe}: {}", stderr(&output));
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(
            printed.len() > 100 || folder.names().len() > files,
            "{recipe}"
        );
        assert!(
            !printed.contains(" 0 responses, 0 origins"),
            "{recipe}: {printed}"
        );
    }
}
