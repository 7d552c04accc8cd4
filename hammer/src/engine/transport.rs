//! A buffered byte stream: plain TCP, or TLS over one.

use std::pin::pin;
use std::task::{Context, Waker};

use bytes::{Buf, BytesMut};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::failure::{Cause, RequestError};

pub(super) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

const FIRST_READ: usize = 4 << 10;
const LARGE_READ: usize = 64 << 10;

pub(super) fn closed_early() -> RequestError {
    Cause::CLOSED.because("the server closed the connection before the response was whole")
}

pub(super) struct Transport {
    pub stream: Box<dyn Stream>,
    /// What was received and not yet used.
    pub buffer: BytesMut,
    /// Whether any part of a response has come since the last request.
    pub answered: bool,
}

impl Transport {
    pub fn new(stream: Box<dyn Stream>) -> Self {
        Self {
            stream,
            buffer: BytesMut::new(),
            answered: false,
        }
    }

    pub async fn send(&mut self, bytes: &[u8]) -> Result<(), RequestError> {
        let failed = |error| Cause::CLOSED.io("cannot send the request", &error);
        self.stream.write_all(bytes).await.map_err(failed)?;
        self.stream.flush().await.map_err(failed)
    }

    /// Receives more bytes. False at the end of the stream.
    pub async fn try_fill(&mut self) -> Result<bool, RequestError> {
        self.buffer.reserve(FIRST_READ);
        match self.stream.read_buf(&mut self.buffer).await {
            Ok(count) => Ok(count > 0),
            // Many servers close without a TLS close_notify, and browsers accept that.
            Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => Ok(false),
            // In TLS 1.3 a refused client learns of it only at its first read.
            Err(error)
                if error
                    .get_ref()
                    .is_some_and(|inner| inner.is::<rustls::Error>()) =>
            {
                Err(Cause::TLS_ERROR.io("TLS failed", &error))
            }
            Err(error) => Err(Cause::CLOSED.io("cannot read the response", &error)),
        }
    }

    pub async fn fill(&mut self) -> Result<(), RequestError> {
        if self.try_fill().await? {
            return Ok(());
        }
        Err(closed_early())
    }

    pub async fn fill_to(&mut self, length: usize) -> Result<(), RequestError> {
        while self.buffer.len() < length {
            self.fill().await?;
        }
        Ok(())
    }

    /// Moves the next `length` bytes to the end of `out`.
    pub async fn take(&mut self, mut length: usize, out: &mut Vec<u8>) -> Result<(), RequestError> {
        loop {
            let ready = length.min(self.buffer.len());
            out.extend_from_slice(&self.buffer[..ready]);
            self.buffer.advance(ready);
            length -= ready;
            if length == 0 {
                return Ok(());
            }
            self.buffer.reserve(length.min(LARGE_READ));
            self.fill().await?;
        }
    }

    /// Whether the server has neither closed the connection nor sent anything unasked.
    pub fn is_silent(&mut self) -> bool {
        let mut context = Context::from_waker(Waker::noop());
        self.buffer.is_empty() && pin!(self.try_fill()).poll(&mut context).is_pending()
    }
}
