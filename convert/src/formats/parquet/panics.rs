use parquet::errors::{ParquetError, Result};

/// Runs code of the `parquet` crate, which panics on some damaged files. Whatever it has borrowed
/// must not be used after an error.
pub(super) fn caught<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    headcount_store::catch_panic(decode)
        .unwrap_or_else(|| Err(ParquetError::General("it contradicts itself".into())))
}
