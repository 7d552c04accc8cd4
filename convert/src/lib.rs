//! Reads crawls and captures into headcount records.
