//! The three libraries against small servers that misbehave, and against nginx.

mod engine;
mod fetch;
mod hammer;
mod nginx;
mod poll;
mod resume;
mod server;
mod support;
