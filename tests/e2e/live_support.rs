//! Runs the live commands as a shell would, against servers of the test's own.

use std::fs;
use std::process::{Child, Command, Stdio};

pub use self::server::{Gate, Server, ok, redirect, response, wait_until};
use crate::support::{BINARY, Folder};

#[path = "../../hammer/tests/live/server.rs"]
mod server;

/// A script in which `headcount` is the binary. No proxy or token of the caller's reaches it.
fn shell(folder: &Folder, script: &str) -> Command {
    // If the tests run under `nohup`, a handler here gives the script the usual SIGHUP again.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, std::sync::Arc::default()).unwrap();
    let mut command = Command::new("sh");
    command
        .arg("-c")
        .arg(script.replace("headcount ", "\"$BINARY\" "));
    command
        .env_clear()
        .env("BINARY", BINARY)
        .envs(std::env::vars().filter(|(name, _)| name == "PATH"));
    command.current_dir(folder.path("")).stdin(Stdio::null());
    command
}

/// The exit status, standard output and standard error.
pub fn run(folder: &Folder, script: &str) -> (i32, String, String) {
    let output = shell(folder, script).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code().unwrap(),
        text(output.stdout),
        text(output.stderr),
    )
}

#[track_caller]
pub fn fails(folder: &Folder, script: &str, status: i32, words: &str) {
    let (seen, _, message) = run(folder, script);
    assert!(
        seen == status && message.contains(words),
        "{script}: {seen}, {message}"
    );
    assert!(!message.contains("secret"), "{script}: {message}");
}

/// One command in the background, with pipes at both ends.
pub struct Running<'a> {
    pub child: Child,
    folder: &'a Folder,
}

impl<'a> Running<'a> {
    pub fn start(folder: &'a Folder, command: &str) -> Self {
        let mut shell = shell(folder, &format!("exec {command} 2>stderr"));
        Self {
            child: shell
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
            folder,
        }
    }

    /// Two commands, with the output of the first piped into the second.
    pub fn pipeline(folder: &'a Folder, first: &str, second: &str) -> (Self, Self) {
        let mut first = shell(folder, &format!("exec {first} 2>first-stderr"));
        let mut child = first.stdout(Stdio::piped()).spawn().unwrap();
        let mut second = shell(folder, &format!("exec {second} 2>stderr"));
        let second = second.stdin(child.stdout.take().unwrap()).spawn().unwrap();
        (
            Self { child, folder },
            Self {
                child: second,
                folder,
            },
        )
    }

    pub fn signal(&self, name: &str) {
        assert_eq!(
            run(self.folder, &format!("kill -{name} {}", self.child.id())).0,
            0
        );
    }

    /// Sends a first signal, and waits until it is heard.
    pub fn stop(&self, signal: &str) {
        self.signal(signal);
        wait_until(|| self.stderr().contains("interrupt again"));
    }

    pub fn stderr(&self) -> String {
        fs::read_to_string(self.folder.path("stderr")).unwrap()
    }

    /// The exit status, or none after a kill.
    pub fn wait(&mut self) -> Option<i32> {
        wait_until(|| self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// A server that holds back every reply but the first `free`, until the gate opens.
pub fn gated(free: usize) -> (Server, Gate) {
    let gate = Gate::default();
    let held = gate.clone();
    let server = Server::new(move |request| {
        if request.number >= free {
            held.pass();
        }
        ok(format!("[{}]", request.number))
    });
    (server, gate)
}

/// Checks that the header file has one good response for each URL of the list, and no more.
#[track_caller]
pub fn assert_fetched(folder: &Folder, list: &str) {
    let records = folder.records(&["live.gz"]);
    assert!(records.iter().all(|record| record["status"] == 200));
    let mut fetched: Vec<_> = records
        .iter()
        .map(|record| record["url"].as_str().unwrap())
        .collect();
    let mut listed: Vec<_> = list.lines().collect();
    fetched.sort_unstable();
    listed.sort_unstable();
    assert_eq!(fetched, listed);
}
