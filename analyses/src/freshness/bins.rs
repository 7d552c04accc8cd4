//! The bins of the histograms of lifetimes.

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;

/// Each bin of a histogram, and its longest lifetime. Months and years are taken at their longest,
/// so that the usual ways to write one share a bin.
pub const BINS: [(&str, i64); 9] = [
    ("0", 0),
    ("≤ 1 minute", 60),
    ("≤ 10 minutes", 600),
    ("≤ 1 hour", HOUR),
    ("≤ 1 day", DAY),
    ("≤ 1 week", 7 * DAY),
    ("≤ 1 month", 31 * DAY),
    ("≤ 1 year", 366 * DAY),
    ("> 1 year", i64::MAX),
];

/// The bin of a lifetime, and that bin's longest lifetime.
pub fn bin(seconds: i64) -> (&'static str, i64) {
    BINS[BINS.partition_point(|&(_, longest)| longest < seconds)]
}

/// The bin of a lifetime with both of its bounds, for where it is shown apart from the histogram.
pub fn range(seconds: i64) -> &'static str {
    const RANGES: [&str; BINS.len()] = [
        "0",
        "> 0, ≤ 1 minute",
        "> 1 minute, ≤ 10 minutes",
        "> 10 minutes, ≤ 1 hour",
        "> 1 hour, ≤ 1 day",
        "> 1 day, ≤ 1 week",
        "> 1 week, ≤ 1 month",
        "> 1 month, ≤ 1 year",
        "> 1 year",
    ];
    RANGES[BINS.partition_point(|&(_, longest)| longest < seconds)]
}
