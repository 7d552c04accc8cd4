//! Every format, through the public API.

mod browser;
mod csv;
mod escaping;
mod fixtures;
mod formats;
mod html;
mod json;
mod markdown;
mod text;
mod wording;
