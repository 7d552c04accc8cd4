//! An async HTTP engine for bulk requests, header sampling and queue polling.
