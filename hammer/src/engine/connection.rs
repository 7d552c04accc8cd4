//! An open connection, in either version of HTTP.

use super::address::Scope;
use super::head::Head;
use super::http1;
use super::http2::Session;
use super::proxy::{Proxy, check_login};
use super::request::Request;
use super::wire::{Stream, Wire};
use crate::failure::RequestError;

pub(super) struct Connection {
    pub wire: Wire,
    pub scope: Scope,
    http2: Option<Session>,
    /// The proxy at the other end, if it forwards requests and is not a tunnel.
    forwarder: Option<Proxy>,
}

impl Connection {
    pub fn new(
        stream: Box<dyn Stream>,
        is_h2: bool,
        scope: Scope,
        forwarder: Option<Proxy>,
    ) -> Self {
        Self {
            wire: Wire::new(stream),
            scope,
            http2: is_h2.then(Session::new),
            forwarder,
        }
    }

    /// Sends the request, and reads up to the end of the final head.
    pub async fn ask(&mut self, request: &Request<'_>) -> Result<Head, RequestError> {
        self.wire.answered = false;
        if let Some(session) = &mut self.http2 {
            self.wire.send(&session.encode(request)).await?;
            return session.read_head(&mut self.wire).await;
        }
        self.wire
            .send(&http1::encode(request, self.forwarder.as_ref()))
            .await?;
        let head = http1::read_head(&mut self.wire).await?;
        if self.forwarder.is_some() {
            check_login(head.status)?;
        }
        Ok(head)
    }

    /// Reads the body after `head`, and tells whether the connection can take another request.
    pub async fn body(
        &mut self,
        head: &Head,
        limit: usize,
    ) -> Result<(Vec<u8>, bool), RequestError> {
        match &mut self.http2 {
            Some(session) => session.read_body(&mut self.wire, limit).await,
            None => http1::read_body(&mut self.wire, head, limit).await,
        }
    }
}

#[cfg(test)]
mod tests;
