//! Fuzzes [`headcount_fuzz::header_file`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| headcount_fuzz::header_file(bytes));
