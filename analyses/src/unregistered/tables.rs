//! The report's tables, and what each finding means.

use headcount_runner::report::Severity::{self, Info, Mistake, Warning};
use headcount_runner::{Spec, Table};

use super::registry::UPDATED;

/// A table of names: its id, its title, and the finding with its section of RFC 9110.
#[rustfmt::skip]
const KINDS: [(&str, &str, Severity, &str, &str); 6] = [
    ("unregistered", "Names that are not in the registry", Info, "A recipient that does not know the name ignores the field, and another sender may mean something else by it.", "5.1"),
    ("misspelt", "Likely misspellings of registered names", Mistake, "A recipient ignores a field that it does not know, so the one meant has no effect.", "5.1"),
    ("scrambled", "Names scrambled on purpose", Info, "An intermediary seems to have overwritten the name, so that recipients ignore the field.", "5.1"),
    ("invalid", "Invalid names", Mistake, "The name is not a token, so a recipient may drop the field or reject the response.", "5.1"),
    ("deprecated", "Deprecated fields", Warning, "The registry discourages this field, so recipients may not act on it.", "16.3.1"),
    ("obsoleted", "Obsoleted fields", Warning, "The field is no longer part of any current specification, so recipients are likely to ignore it.", "16.3.1"),
];

pub(super) fn all() -> Vec<Table> {
    let about = format!(
        "By IANA's registry of {UPDATED}. Misspelt and scrambled names are also unregistered."
    );
    let mut summary = Table::new("summary", "Responses with such a name").about(&about);
    let mut tables = Vec::new();
    for (id, title, severity, sentence, section) in KINDS {
        let spec = Spec::rfc(9110, section);
        summary = summary.info(id, sentence, spec.clone());
        let table = Table::new(id, title)
            .about("Each row shows the commonest products in Server.")
            .every_row(severity, sentence, spec);
        tables.push(match id {
            "misspelt" | "scrambled" | "invalid" => table.top_origins(),
            _ => table,
        });
    }
    tables.insert(0, summary);
    tables.into_iter().map(Table::needs_other_headers).collect()
}
