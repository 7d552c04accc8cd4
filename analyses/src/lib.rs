//! The analyses built into headcount.
