//! Every command in the README and `docs/` runs, and finds something.
//!
//! Each block of commands runs in a new folder that has `samples/`. A file of the reader's, such as
//! `june.gz`, gets a stand-in when a command misses it. The cookbook runs as it stands, in one
//! folder and with no stand-ins. Live commands reach only the test's own server on loopback.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::SystemTime;

use flate2::{Compression, write::GzEncoder};
use regex::Regex;

use crate::live_support::{Server, ok, response, run};
use crate::support::{Folder, ROOT};

/// The commands that need more than this build, by how they begin.
const NOT_RUN_HERE: &[&str] = &[
    // `.ci/run` and `.ci/install-check` run these.
    "cargo test",
    "cargo install ",
    "cargo new ",
    "cargo add ",
    // `python/test` builds and installs the wheel.
    "pip ",
    // `spark/test` submits the same kinds of job to a local cluster.
    "cargo build && spark/test ",
    "spark-submit ",
    // The reader's own analysis, which `.ci/install-check` builds.
    "immutable ",
    // It needs cargo-fuzz, and runs for minutes.
    "cargo fuzz ",
    // It needs the reader's own bucket.
    "gcloud ",
];

#[test]
fn every_command_runs() {
    run_blocks(|block| !block.text.contains("curl "));
}

#[test]
#[ignore = "needs curl"]
fn every_command_with_curl_runs() {
    run_blocks(|block| block.text.contains("curl "));
}

/// The tests of the Python package run its page as a notebook.
#[test]
fn all_python_is_on_the_python_page_too() {
    let notebook = fs::read_to_string(format!("{ROOT}/docs/python.md")).unwrap();
    for page in pages() {
        for block in blocks(&page).iter().filter(|it| it.language == "python") {
            for line in block.text.lines() {
                assert!(notebook.lines().any(|it| it == line), "{page:?}: {line}");
            }
        }
    }
}

fn pages() -> Vec<PathBuf> {
    let folders = ["docs", "docs/analyses"].map(|name| Path::new(ROOT).join(name));
    let entries = folders.iter().flat_map(|it| fs::read_dir(it).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    let pages = paths.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.chain([Path::new(ROOT).join("README.md")]).collect()
}

fn is_cookbook(page: &Path) -> bool {
    page.ends_with("cookbook.md")
}

/// A fenced block, or a whole command within a sentence.
struct Block {
    language: String,
    text: String,
}

fn blocks(page: &Path) -> Vec<Block> {
    let page = fs::read_to_string(page).unwrap();
    let mut blocks = Vec::new();
    for (at, part) in page.split("\n```").enumerate() {
        let mut add = |language: &str, text| {
            let language = language.to_owned();
            blocks.push(Block { language, text });
        };
        if at % 2 == 1 {
            let (language, text) = part.split_once('\n').unwrap();
            add(language, text.replace("\\\n", ""));
            continue;
        }
        for rest in part.split("`headcount ").skip(1) {
            let words = rest.split('`').next().unwrap().replace('\n', " ");
            // Without a file, it only names a subcommand.
            if words.contains('.') && !words.contains("...") && !words.contains('…') {
                add("sh", format!("headcount {words}"));
            }
        }
    }
    blocks
}

impl Block {
    /// Each command, with the lines that a `console` block shows as its output.
    fn commands(&self) -> Vec<(&str, Vec<&str>)> {
        let mut commands: Vec<(_, Vec<_>)> = Vec::new();
        for line in self.text.lines().filter(|line| !line.is_empty()) {
            match (self.language.as_str(), line.strip_prefix("$ ")) {
                ("console", Some(command)) => commands.push((command, Vec::new())),
                ("console", None) => commands.last_mut().unwrap().1.push(line),
                ("" | "sh", _) if !line.starts_with('#') => {
                    commands.push((line, Vec::new()));
                }
                _ => {}
            }
        }
        commands
    }
}

fn run_blocks(is_chosen: fn(&Block) -> bool) {
    let run_page = |page: &Path| {
        let (mut reader, mut commands) = (Reader::new(page), 0);
        for block in blocks(page).iter().filter(|block| is_chosen(block)) {
            for (at, (command, shown)) in block.commands().into_iter().enumerate() {
                if at == 0 && !is_cookbook(page) {
                    reader = Reader::new(page);
                }
                reader.enter(command, &shown);
                commands += 1;
            }
        }
        commands
    };
    let pages = pages();
    let commands: usize = std::thread::scope(|scope| {
        let threads = Vec::from_iter(pages.iter().map(|page| scope.spawn(|| run_page(page))));
        threads.into_iter().map(|it| it.join().unwrap()).sum()
    });
    assert!(commands > 0);
}

/// Someone who types commands from a page.
struct Reader<'a> {
    page: &'a Path,
    folder: Folder,
    server: Server,
    /// The lines that have set variables so far.
    variables: String,
}

impl<'a> Reader<'a> {
    fn new(page: &'a Path) -> Self {
        let folder = Folder::new();
        std::os::unix::fs::symlink(format!("{ROOT}/samples"), folder.path("samples")).unwrap();
        let server = server();
        // A request to any other host would come to the server too, as its proxy.
        let variables = format!("export ALL_PROXY={} NO_PROXY=127.0.0.1\n", server.url(""));
        Self {
            page,
            folder,
            server,
            variables,
        }
    }

    fn enter(&mut self, typed: &str, shown: &[&str]) {
        if NOT_RUN_HERE.iter().any(|start| typed.starts_with(start)) {
            return;
        }
        let (page, first_word) = (self.page.display(), typed.split(' ').next().unwrap());
        let command = self.on_loopback(&typed.replace("cargo run --release -- ", "headcount "));
        assert!(
            !command.starts_with("cargo "),
            "{page}: {typed} belongs in NOT_RUN_HERE"
        );
        if first_word == "export" || first_word.contains('=') {
            self.variables += &format!("{command}\n");
            return;
        }
        let (printed, wrote) = loop {
            let files = self.files();
            let (status, printed, message) =
                run(&self.folder, &(self.variables.clone() + &command));
            if status == 0 || status == 3 && command.starts_with("headcount check ") {
                break (printed, self.files() != files);
            }
            let mut words = command.split(' ');
            let is_supplied = words.any(|word| message.contains(word) && self.supply(word));
            assert!(is_supplied, "{page}: {typed}: {message}");
        };
        assert!(
            !printed.is_empty() || wrote,
            "{page}: {typed} gives nothing"
        );
        assert!(
            !printed.contains("Counted  0 responses"),
            "{page}: {typed}: {printed}"
        );
        let mut lines = printed.lines().map(str::trim_end);
        for line in shown.iter().filter(|&&line| line != "…") {
            let is_printed = lines.any(|it| it == *line);
            assert!(is_printed, "{page}: no {line:?} in\n{printed}");
        }
    }

    /// When each file in the folder was last written.
    fn files(&self) -> Vec<SystemTime> {
        let names = self.folder.names().into_iter();
        let files = names.map(|name| self.folder.path(&name).metadata().unwrap());
        files.map(|file| file.modified().unwrap()).collect()
    }

    /// Puts the server in place of each host that a live command names.
    fn on_loopback(&self, command: &str) -> String {
        let is_live = Regex::new(r"^\w+=|curl |headcount (check|fetch|hammer|poll) ").unwrap();
        let hosts = Regex::new(r"(--host )\S+|https?://[\w.:-]+").unwrap();
        match is_live.is_match(command) {
            true => (hosts.replace_all(command, format!("${{1}}{}", self.server.url("")))).into(),
            false => command.into(),
        }
    }

    /// Makes a stand-in for a file of the reader's, and says whether there is one.
    fn supply(&self, name: &str) -> bool {
        let (folder, url) = (&self.folder, self.server.url("/"));
        if folder.path(name).exists() || is_cookbook(self.page) {
            return false;
        }
        let sample = |name| fs::read(format!("{ROOT}/samples/{name}")).unwrap();
        match name {
            "live.gz" => {
                folder.write("list", format!("{url}\n{url}broken\n"));
                assert_eq!(run(folder, "headcount fetch list live.gz --retries 0").0, 0);
            }
            "urls.txt" | "requests.csv" => folder.write(name, url + "\n"),
            "tranco.csv" => folder.write(name, format!("1,{url}\n2,{url}broken\n")),
            "in.jsonl" => folder.write(name, format!("{{\"url\": \"{url}flaky\"}}\n")),
            _ if name.ends_with(".har") => folder.write(name, sample("site.har")),
            _ if name.ends_with(".csv.gz") => folder.write(name, sample("requests.csv.gz")),
            _ if name.ends_with(".gz") => folder.write(name, sample("bigquery.json.gz")),
            _ if name.ends_with('/') => {
                fs::create_dir(folder.path(name)).unwrap();
                folder.write(&format!("{name}0.json.gz"), sample("bigquery.json.gz"));
            }
            _ => return false,
        }
        true
    }
}

/// A site, a queue that closes after its first reply, and Common Crawl's files.
fn server() -> Server {
    let (is_closed, has_failed) = (AtomicBool::new(false), AtomicBool::new(false));
    Server::new(move |request| match request.target.as_str() {
        "/broken" => Vec::new(),
        "/flaky" if !has_failed.swap(true, Relaxed) => Vec::new(),
        "/one.wat" => ok(fs::read(format!("{ROOT}/tests/cases/captures/cc-lastwins.wat")).unwrap()),
        paths if paths.ends_with("/wat.paths.gz") => {
            let mut list = GzEncoder::new(Vec::new(), Compression::fast());
            list.write_all(b"one.wat\n").unwrap();
            ok(list.finish().unwrap())
        }
        queue if queue.starts_with("/urls?") => match is_closed.swap(true, Relaxed) {
            false => ok(format!("[\"http://{}/\"]", request.header("host").unwrap())),
            true => response(403, "", ""),
        },
        _ => response(200, "Server: edge\r\nCache-Control: maxage=60\r\n", "{}"),
    })
}
