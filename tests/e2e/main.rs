//! End-to-end tests, through the real binary.

mod almanac;
mod any_field;
mod captures;
#[cfg(unix)]
mod check;
#[cfg(unix)]
mod containers;
mod cookies;
mod counting;
mod crawl;
mod delivery;
mod duckdb;
mod dumps;
mod duplicates;
mod export;
mod expressions;
mod freshness;
mod httplint;
mod lint;
mod live;
mod live_faults;
mod live_queue;
mod live_support;
#[cfg(unix)]
mod manual;
mod masking;
mod merge;
#[cfg(unix)]
mod outputs;
mod questions;
mod security;
mod shared_data;
mod stored_formats;
mod support;
mod usage;
