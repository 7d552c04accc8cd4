//! A small HTTP/1 server on loopback that sends whatever a test tells it to.

#![allow(dead_code, reason = "two test crates use different parts of it")]

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

#[derive(Clone, Debug)]
pub struct Request {
    /// How many came before it.
    pub number: usize,
    pub target: String,
    pub head: String,
    pub peer: SocketAddr,
    pub at: Instant,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.head.lines().filter_map(|line| line.split_once(": "));
        lines
            .find(|(other, _)| other.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }
}

pub struct Server {
    pub address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// Answers each request with the bytes that `reply` gives. None close the connection.
    pub fn new(reply: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static) -> Self {
        Self::on("127.0.0.1", reply)
    }

    pub fn on(ip: &str, reply: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static) -> Self {
        Self::raw(ip, move |request, stream| {
            let reply = reply(request);
            !reply.is_empty() && stream.write_all(&reply).is_ok()
        })
    }

    /// `serve` writes to the connection itself, and tells whether to keep it open.
    pub fn raw(
        ip: &str,
        serve: impl Fn(&Request, &mut TcpStream) -> bool + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind((ip, 0)).unwrap();
        let server = Self {
            address: listener.local_addr().unwrap(),
            requests: Arc::default(),
        };
        let (serve, requests) = (Arc::new(serve), server.requests.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (serve, requests) = (serve.clone(), requests.clone());
                thread::spawn(move || {
                    let mut stream = BufReader::new(stream);
                    while read(&mut stream, &requests)
                        .is_some_and(|request| serve(&request, stream.get_mut()))
                    {
                    }
                });
            }
        });
        server
    }

    /// Answers with the request's target.
    pub fn echo() -> Self {
        Self::new(|request| ok(&request.target))
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// The URLs `/0`, `/1` and so on, one on each line.
    pub fn numbered(&self, count: usize) -> String {
        (0..count)
            .map(|number| self.url(&format!("/{number}\n")))
            .collect()
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn count(&self) -> usize {
        self.requests.lock().unwrap().len()
    }
}

fn read(stream: &mut BufReader<TcpStream>, requests: &Mutex<Vec<Request>>) -> Option<Request> {
    // A TLS handshake gets the end of the connection.
    stream
        .fill_buf()
        .ok()?
        .first()
        .filter(|byte| byte.is_ascii_uppercase())?;
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        stream
            .read_line(&mut head)
            .ok()
            .filter(|&length| length > 0)?;
    }
    let (target, peer) = (
        head.split(' ').nth(1)?.to_owned(),
        stream.get_ref().peer_addr().ok()?,
    );
    let mut requests = requests.lock().unwrap();
    let request = Request {
        number: requests.len(),
        target,
        head,
        peer,
        at: Instant::now(),
    };
    requests.push(request.clone());
    Some(request)
}

/// `headers` are whole lines, each with its CRLF.
pub fn response(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    let head = format!(
        "HTTP/1.1 {status} X\r\n{headers}Content-Length: {}\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}

pub fn ok(body: impl AsRef<[u8]>) -> Vec<u8> {
    response(200, "", body)
}

pub fn redirect(location: &str) -> Vec<u8> {
    response(302, &format!("Location: {location}\r\n"), "")
}

/// Waits for something that is sure to happen, unless the test has found a fault.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "waited in vain");
        thread::sleep(Duration::from_millis(2));
    }
}

/// Holds replies back until the test opens it.
#[derive(Clone, Default)]
pub struct Gate(Arc<AtomicBool>);

impl Gate {
    pub fn open(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    pub fn pass(&self) {
        wait_until(|| self.0.load(Ordering::SeqCst));
    }
}
