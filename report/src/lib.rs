//! Tables of counts, drawn as text, JSON, CSV, Markdown or HTML.

mod model;

pub use model::{
    Before, Counts, Finding, Input, Percentiles, Reference, Report, Row, Sample, Severity, Table,
    Text,
};
