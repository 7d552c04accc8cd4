//! An open connection, in either version of HTTP.

use url::Url;

use super::address::Scope;
use super::head::Head;
use super::http1;
use super::http2::Session;
use super::proxy::Proxy;
use super::request::Request;
use super::transport::{Stream, Transport};
use crate::failure::RequestError;

pub(super) struct Connection {
    /// The URL that it was opened for, of which only the origin matters.
    pub origin: Url,
    pub transport: Transport,
    pub scope: Scope,
    http2: Option<Session>,
    /// The proxy at the other end, if it forwards requests and is not a tunnel.
    pub forwarder: Option<Proxy>,
}

impl Connection {
    pub fn new(
        origin: &Url,
        stream: Box<dyn Stream>,
        is_h2: bool,
        scope: Scope,
        forwarder: Option<Proxy>,
    ) -> Self {
        Self {
            origin: origin.clone(),
            transport: Transport::new(stream),
            scope,
            http2: is_h2.then(Session::new),
            forwarder,
        }
    }

    /// Sends the request, and reads up to the end of the final head.
    pub async fn request(&mut self, request: &Request<'_>) -> Result<Head, RequestError> {
        self.transport.answered = false;
        if let Some(session) = &mut self.http2 {
            self.transport.send(&session.encode(request)).await?;
            return session.read_head(&mut self.transport).await;
        }
        let proxy = self.forwarder.as_ref();
        let bytes = http1::encode(request, proxy.is_some(), proxy.and_then(Proxy::login));
        self.transport.send(&bytes).await?;
        let head = http1::read_head(&mut self.transport, self.origin.scheme() == "https").await?;
        if let Some(proxy) = proxy {
            proxy.check_login(&head)?;
        }
        Ok(head)
    }

    /// Whether a request that an HTTP/2 server has refused can be sent here again.
    pub fn takes_another_stream(&self) -> bool {
        self.http2
            .as_ref()
            .is_some_and(Session::takes_another_stream)
    }

    /// Reads the body after `head`, and tells whether the connection can take another request.
    pub async fn body(
        &mut self,
        head: &Head,
        limit: usize,
    ) -> Result<(Vec<u8>, bool), RequestError> {
        match &mut self.http2 {
            Some(session) => session.read_body(&mut self.transport, head, limit).await,
            None => http1::read_body(&mut self.transport, head, limit).await,
        }
    }
}

#[cfg(test)]
mod tests;
