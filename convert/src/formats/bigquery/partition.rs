//! Hive partitioning, in which DuckDB, Spark and pyarrow take a column out of a table's files and
//! write its value in a folder's name, as in `client=mobile/data_0.parquet`.

use percent_encoding::percent_decode_str;

use crate::formats::scalar::Scalar;

/// The columns that a folder may stand for.
pub(super) const PLAIN_COLUMNS: [&str; 7] = [
    "status",
    "date",
    "client",
    "page",
    "rank",
    "is_main_document",
    "type",
];

/// What Hive writes for null, and what some versions of DuckDB do.
const NULLS: [&str; 2] = ["__HIVE_DEFAULT_PARTITION__", "NULL"];

/// For each of [`PLAIN_COLUMNS`], the value that a file's folders give it.
pub(super) struct Partition([Option<Scalar<'static>>; PLAIN_COLUMNS.len()]);

impl Partition {
    /// A folder may have such a name by chance. So this takes only those right above the file, and
    /// not those whose value has the wrong type, or whose column the file is known to have.
    pub fn of(path: &str, is_in_file: impl Fn(&str) -> bool) -> Self {
        let folders = path.rsplit(std::path::is_separator).skip(1);
        let pairs = Vec::from_iter(folders.map_while(|folder| folder.split_once('=')));
        Self(PLAIN_COLUMNS.map(|column| {
            let &(_, text) = pairs.iter().find(|it| it.0.eq_ignore_ascii_case(column))?;
            let value = Scalar::Text(percent_decode_str(text).collect());
            match column {
                _ if is_in_file(column) => None,
                _ if NULLS.contains(&text) => Some(Scalar::Null),
                "status" | "rank" => value.integer().map(Scalar::Integer),
                "is_main_document" => value.boolean().map(Scalar::Boolean),
                _ => Some(value),
            }
        }))
    }

    pub fn has(&self, column: &str) -> bool {
        let mut columns = PLAIN_COLUMNS.iter().zip(&self.0);
        columns.any(|(name, value)| *name == column && value.is_some())
    }

    /// By [`PLAIN_COLUMNS`], the values for rows that have none of their own.
    pub fn into_values(self) -> [Scalar<'static>; PLAIN_COLUMNS.len()] {
        self.0.map(Option::unwrap_or_default)
    }
}
