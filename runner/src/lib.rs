//! Runs an analysis of HTTP headers over a crawl, with exact counts.
