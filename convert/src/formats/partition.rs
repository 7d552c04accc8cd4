//! Hive partitioning, in which DuckDB, Spark and pyarrow take a column out of a table's files and
//! write its value in a folder's name, as in `client=mobile/data_0.parquet`.

use percent_encoding::percent_decode_str;

use super::scalar::Scalar;

/// What Hive writes for null, and what some versions of DuckDB do.
const NULLS: [&str; 2] = ["__HIVE_DEFAULT_PARTITION__", "NULL"];

/// The value that the folders in a file's path give a column of a BigQuery export, or of our own.
///
/// A folder may have such a name by chance. So this takes only those right above the file, and not
/// those whose value has the wrong type.
pub(super) fn folder_value(path: &str, column: &str) -> Option<Scalar<'static>> {
    let folders = path.rsplit(std::path::is_separator).skip(1);
    let mut pairs = folders.map_while(|folder| folder.split_once('='));
    let (_, text) = pairs.find(|(name, _)| name.eq_ignore_ascii_case(column))?;
    let value = Scalar::Text(percent_decode_str(text).collect());
    match column {
        _ if NULLS.contains(&text) => Some(Scalar::Null),
        "status" | "rank" | "bytes" | "time" => value.integer().map(Scalar::Integer),
        "is_main_document" | "main" => value.boolean().map(Scalar::Boolean),
        _ => Some(value),
    }
}
