//! Fuzzes [`headcount_fuzz::capture`].

#![no_main]

libfuzzer_sys::fuzz_target!(
    // The `parquet` crate panics on some damage, and libFuzzer's hook would stop at that.
    init: headcount_store::hide_caught_panics(),
    |bytes: &[u8]| headcount_fuzz::capture(bytes)
);
