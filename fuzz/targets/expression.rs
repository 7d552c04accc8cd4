//! Fuzzes [`headcount_fuzz::expression`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| headcount_fuzz::expression(bytes));
