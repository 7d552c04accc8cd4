//! Fuzzes [`headcount_fuzz::capture`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| headcount_fuzz::capture(bytes));
