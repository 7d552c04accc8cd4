use crate::{Fields, Part, Response, Table, Tally};

/// A question about responses.
///
/// [`analyse`](Self::analyse) must depend on the response alone. The runner calls it once for all
/// the responses that agree in the interesting fields, in any order and on any thread.
pub trait Analyse: Sync {
    /// The fields that [`analyse`](Self::analyse) reads. Reading another fails the run.
    fn interesting(&self) -> Fields;

    /// Counts one response.
    fn analyse(&self, response: &Response, tally: &mut Tally);

    /// More counting into the same tables, beside that of [`analyse`](Self::analyse). Each part has
    /// fields of its own, and few fields have far fewer distinct combinations than many. A response
    /// still counts once in a row, however many parts count it there.
    fn parts(&self) -> Vec<Part<'_>> {
        Vec::new()
    }

    /// The id on the command line and in JSON. A type `CacheControl` is `cache-control`.
    fn name(&self) -> String {
        let path = std::any::type_name::<Self>();
        let path = path.split('<').next().unwrap_or(path);
        let mut name = String::new();
        for letter in path.rsplit("::").next().unwrap_or(path).chars() {
            if letter.is_uppercase() && !name.is_empty() {
                name.push('-');
            }
            name.extend(letter.to_lowercase());
        }
        name
    }

    /// The report's heading.
    fn title(&self) -> String {
        self.name()
    }

    /// The tables, in the order to show them. One that is counted into but not listed here comes
    /// last, with its id as its title and all responses as its denominator.
    fn tables(&self) -> Vec<Table> {
        Vec::new()
    }

    /// The fields whose values `explain` shows for a row. If there is none, it shows the table's
    /// [evidence](Table::evidence), or else the first interesting field.
    fn evidence(&self, table: &str, key: &[u8]) -> Vec<String> {
        let _ = (table, key);
        Vec::new()
    }

    /// Whether this line of Set-Cookie is a reason that the response is in the row. `explain` shows
    /// only the lines that are, and not the other cookies of the same response.
    fn is_evidence(&self, table: &str, key: &[u8], response: &Response, line: &[u8]) -> bool {
        let _ = (table, key, response, line);
        true
    }

    /// Whether the report is made to be published. If so, every key, example and label is masked
    /// as it is counted: a URL is cut to its origin, and a path, token, address or cookie value
    /// becomes `…`. Keys that are then alike are one row.
    fn is_masked(&self) -> bool {
        false
    }

    /// Raise this when the analysis starts to count differently, so that partial results from
    /// before and after are never merged.
    fn revision(&self) -> u32 {
        1
    }
}
