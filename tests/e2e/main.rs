//! End-to-end tests, through the real binary.

mod shared_data;
mod support;
