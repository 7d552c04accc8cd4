//! The three libraries against small servers that misbehave, and against nginx.

mod browser;
mod engine;
mod fetch;
mod hammer;
mod http2;
mod nginx;
mod poll;
mod resume;
mod server;
mod support;
