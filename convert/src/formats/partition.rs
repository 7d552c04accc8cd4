//! Hive partitioning, in which DuckDB, Spark and pyarrow take a column out of a table's files and
//! write its value in a folder's name, as in `client=mobile/data_0.parquet`.

use percent_encoding::percent_decode_str;

use super::scalar::Scalar;

/// What Spark and pyarrow write for null, and what DuckDB does.
const NULLS: [&str; 2] = ["__HIVE_DEFAULT_PARTITION__", "NULL"];

/// The columns and values in the folders of a file's path, from the innermost outwards.
#[derive(Clone, Default)]
pub(crate) struct Partition(Vec<(String, Scalar<'static>)>);

impl Partition {
    pub fn of(path: &str) -> Self {
        let folders = path.rsplit(std::path::is_separator).skip(1);
        let pairs = folders.filter_map(|folder| folder.split_once('='));
        let value = |text| match NULLS.contains(&text) {
            true => Scalar::Null,
            false => Scalar::Text(percent_decode_str(text).collect()),
        };
        Self(Vec::from_iter(
            pairs.map(|(column, text)| (column.into(), value(text))),
        ))
    }

    pub(super) fn has(&self, column: &str) -> bool {
        self.find(column).is_some()
    }

    /// The column's value, for rows that have none of their own.
    pub(super) fn get(&self, column: &str) -> Scalar<'static> {
        self.find(column).cloned().unwrap_or_default()
    }

    fn find(&self, column: &str) -> Option<&Scalar<'static>> {
        let pair = self.0.iter().find(|it| it.0.eq_ignore_ascii_case(column));
        pair.map(|(_, value)| value)
    }
}
