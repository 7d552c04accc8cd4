//! The input formats other than the dump, and the export, through the library.

mod agreement;
mod bigquery;
mod containers;
mod curl;
mod damage;
mod explorer;
mod export;
mod folders;
mod har;
mod har_pages;
mod limits;
mod main_document;
mod parquet_encodings;
mod progress;
mod real_files;
mod samples;
mod support;
mod warc;
