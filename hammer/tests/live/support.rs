//! Runs the libraries from plain tests, and reads what they wrote.

use std::io::{self, Cursor, Write};
use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::sync::{Arc, Mutex};

use headcount_hammer::hammer::{self, Hammer};
use headcount_hammer::{Control, Error, Failure, HttpConfig, Resolve, Resolving, fetch};
use headcount_store::{Batch, HeaderFile};
use tempfile::TempDir;
use tokio::net::TcpSocket;

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
        .block_on(work)
}

/// Knows `localhost` and `*.test`, as 127.0.0.1. `two.test` has 127.0.0.2 before that, and
/// `seven.test` has six such addresses.
struct Loopback;

impl Resolve for Loopback {
    fn resolve<'a>(&'a self, host: &'a str) -> Resolving<'a> {
        let last_bytes: &[u8] = match host {
            "two.test" => &[2, 1],
            "seven.test" => &[7, 6, 5, 4, 3, 2, 1],
            _ if host == "localhost" || host.ends_with(".test") => &[1],
            _ => &[],
        };
        Box::pin(async move {
            Ok(last_bytes
                .iter()
                .map(|&last| IpAddr::from([127, 0, 0, last]))
                .collect())
        })
    }
}

/// Settings that cannot lead off this machine.
pub fn http() -> HttpConfig {
    HttpConfig {
        proxy_from_env: false,
        resolver: Some(Arc::new(Loopback)),
        ..HttpConfig::default()
    }
}

/// An address that refuses connections for as long as the socket lives.
pub fn refusing(address: SocketAddr) -> (TcpSocket, SocketAddr) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(address).unwrap();
    let address = socket.local_addr().unwrap();
    (socket, address)
}

#[derive(Clone, Default)]
pub struct Buffer(Arc<Mutex<Vec<u8>>>);

impl Buffer {
    pub fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Hammered {
    pub output: String,
    pub failed: String,
    pub result: Result<hammer::Summary, Error>,
}

pub fn hammer_config() -> hammer::Config {
    hammer::Config {
        http: http(),
        ..hammer::Config::default()
    }
}

pub fn run_hammer(config: hammer::Config, input: &str) -> Hammered {
    let (output, failed) = (Buffer::default(), Buffer::default());
    let result = block_on(async {
        let hammer = Hammer::open(config, "in", Cursor::new(input.to_owned())).await?;
        hammer
            .run(
                ("out", Box::new(output.clone())),
                Some(("failed", Box::new(failed.clone()))),
                &Control::new(),
            )
            .await
    });
    Hammered {
        output: output.text(),
        failed: failed.text(),
        result,
    }
}

/// One URL's body as a CSV cell, or its failure.
pub fn get(http: HttpConfig, url: &str) -> Result<String, Failure> {
    let run = run_hammer(
        hammer::Config {
            http,
            repeat_request: false,
            ..hammer_config()
        },
        url,
    );
    match run.result {
        Ok(_) => Ok(run.output.trim_end().into()),
        Err(Error::Request { source, .. }) => Err(source.cause.failure),
        Err(other) => panic!("{other}"),
    }
}

/// A folder, and settings that write into it.
pub fn fetch_config() -> (TempDir, fetch::Config) {
    let folder = TempDir::new().unwrap();
    let config = fetch::Config {
        http: http(),
        address_rate: 1e6,
        ..fetch::Config::new(folder.path().join("live.gz"))
    };
    (folder, config)
}

pub fn try_fetch(
    config: &fetch::Config,
    list: &str,
    control: &Control,
) -> Result<fetch::Summary, Error> {
    let path = config.output.with_file_name("list.txt");
    std::fs::write(&path, list).unwrap();
    block_on(fetch::run(
        config.clone(),
        fetch::List::open(&path)?,
        control,
    ))
}

pub fn run_fetch(config: &fetch::Config, list: &str) -> Vec<Fields> {
    try_fetch(config, list, &Control::new()).unwrap();
    records(&config.output)
}

/// A record's facts and then its lines.
pub struct Fields(Vec<(String, String)>);

impl Fields {
    /// The values of the fields in `names`, with `-` for an absent one.
    pub fn show(&self, names: &str) -> String {
        let value = |name| {
            self.0
                .iter()
                .find(|(other, _)| other == name)
                .map_or("-", |(_, value)| value)
        };
        names.split(' ').map(value).collect::<Vec<_>>().join(" ")
    }

    pub fn headers(&self) -> Vec<String> {
        let lines = self.0.iter().filter(|(name, _)| !name.starts_with(':'));
        lines
            .map(|(name, value)| format!("{name}: {value}"))
            .collect()
    }
}

pub fn records(path: &Path) -> Vec<Fields> {
    let file = HeaderFile::open(path).unwrap();
    let mut batch = Batch::new(true);
    for number in 0..file.block_records().len() {
        file.read_block(number, &mut batch).unwrap();
    }
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let fields = batch.iter().map(|record| {
        let facts = record
            .facts()
            .map(|(fact, value)| (fact.name().to_owned(), text(value)));
        Fields(
            facts
                .chain(
                    record
                        .lines()
                        .map(|line| (text(line.name), text(line.value))),
                )
                .collect(),
        )
    });
    fields.collect()
}

pub fn sorted<T: Into<String>>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    let mut items: Vec<String> = items.into_iter().map(T::into).collect();
    items.sort();
    items
}

pub fn sorted_urls(records: &[Fields]) -> Vec<String> {
    sorted(records.iter().map(|record| record.show(":url")))
}
