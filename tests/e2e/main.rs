//! End-to-end tests, through the real binary.

mod almanac;
mod captures;
#[cfg(unix)]
mod check;
#[cfg(unix)]
mod containers;
mod cookies;
mod counting;
mod crawl;
mod duckdb;
mod dumps;
mod duplicates;
mod export;
mod expressions;
mod freshness;
mod httplint;
mod lint;
#[cfg(unix)]
mod live;
#[cfg(unix)]
mod live_faults;
#[cfg(unix)]
mod live_queue;
#[cfg(unix)]
mod live_support;
#[cfg(unix)]
mod manual;
mod masking;
mod merge;
#[cfg(unix)]
mod outputs;
#[cfg(unix)]
mod promises;
mod questions;
mod security;
mod shared_data;
mod stored_formats;
mod support;
mod usage;
