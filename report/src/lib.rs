//! Tables of counts, drawn as text, JSON, CSV, Markdown or HTML.
//!
//! Keys are bytes that strangers wrote, and every format keeps them inert.
//!
//! JSON and CSV are written straight from the model. For people, `outline` puts the tables under
//! headings, `layout` turns each topic into grids of figures, and text, Markdown, HTML and the
//! charts only draw those grids.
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

mod csv;
mod diagnostics;
mod escape;
mod excerpt;
mod findings;
mod format;
mod grid;
mod html;
mod json;
mod layout;
mod markdown;
mod model;
mod number;
mod outline;
mod phrase;
mod point;
mod style;
mod summary;
mod terminal;
mod wording;

pub use csv::cell::{Cell, CellType, defuse};
pub use csv::sheet::Sheet;
pub use diagnostics::{Catalogue, CatalogueFormat, Diagnostic, Diagnostics, Example, FieldLine};
pub use escape::TextRef;
pub use format::Format;
pub use model::{
    Counts, Figures, Finding, Input, Measure, Number, Percentiles, Reference, Report, Row, Sample,
    Severity, Side, Table, Text,
};
pub use number::{counted, grouped};
pub use outline::bin_shown_as;
pub use style::Style;
pub use wording::{FILTERED_OUT, notes, skipped_sentence};
