//! End-to-end tests, through the real binary.

mod export;
mod live;
mod live_faults;
mod live_support;
mod shared_data;
mod support;
