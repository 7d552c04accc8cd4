//! Fuzzes [`headcount_fuzz::fields`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| headcount_fuzz::fields(bytes));
