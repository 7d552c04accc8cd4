//! Tables of counts, drawn as text, JSON, CSV, Markdown or HTML.
//!
//! Keys are bytes that strangers wrote, and every format keeps them inert.
//!
//! ```
//! use headcount_report::{Counts, Format, Report, Row, Style, Table};
//!
//! let counts = |responses| Counts { responses, origins: 1, pages: None };
//! let row = Row { key: "nginx".into(), counts: counts(3), ..Row::default() };
//! let table = Table { of: counts(4), keys: 1, rows: vec![row], ..Table::default() };
//! let report = Report { tables: vec![table], ..Report::default() };
//!
//! let mut out = Vec::new();
//! report.render(Format::Text, Style::default(), &mut out)?;
//! assert!(String::from_utf8_lossy(&out).contains("75.00%"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod column;
mod csv;
mod escape;
mod format;
mod html;
mod json;
mod markdown;
mod measure;
mod model;
mod number;
mod phrase;
mod remark;
mod terminal;
mod wording;

pub use csv::cell::defuse;
pub use escape::TextRef;
pub use format::{Format, Style};
pub use model::{
    Counts, Figures, Finding, Input, Measure, Number, Percentiles, Reference, Report, Row, Sample,
    Severity, Side, Table, Text,
};
pub use number::grouped;
