//! Every format, through the public API.

mod browser;
mod charts;
mod csv;
mod escaping;
mod fixtures;
mod formats;
mod html;
mod json;
mod layouts;
mod markdown;
mod output;
mod summary;
mod text;
mod wording;
