//! The headcount record and its compact header file.
