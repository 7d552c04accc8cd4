//! A request that is answered from memory, for tests and fuzzing.

use std::io::Cursor;

use super::address::Scope;
use super::connection::Connection;
use super::head::Head;
use super::request::{ACCEPT_ANY, Request};
use crate::failure::{Failure, RequestError};

pub(super) const BODY_LIMIT: usize = 100;

pub(super) fn exchange(reply: &[u8], is_h2: bool) -> Result<(Head, Vec<u8>), Failure> {
    let stream = tokio::io::join(Cursor::new(reply.to_vec()), tokio::io::sink());
    let url = "https://localhost/".parse().unwrap();
    let mut connection = Connection::new(&url, Box::new(stream), is_h2, Scope::Private, None);
    let request = Request {
        url: &url,
        accept: ACCEPT_ANY,
        headers: &[],
        login: None,
        cookie: Vec::new(),
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    let outcome = runtime.block_on(async {
        let head = connection.request(&request).await?;
        let (body, _) = connection.body(&head, BODY_LIMIT).await?;
        Ok((head, body))
    });
    outcome.map_err(|error: RequestError| error.cause.failure)
}

/// Reads `reply` as all that a server sent, and gives `visit` each header line of a whole response.
#[cfg(feature = "replay")]
pub fn replay(reply: &[u8], is_h2: bool, mut visit: impl FnMut(&[u8], &[u8])) {
    if let Ok((head, _)) = exchange(reply, is_h2) {
        head.lines().for_each(|(name, value)| visit(name, value));
    }
}
