use std::fs::File;
use std::path::Path;

use headcount_store::{Output, OutputError, Replace};

use crate::formats::{parquet::is_export, recognise};
use crate::stream::Stream;
use crate::{Inputs, Options};

/// Starts the file for an [`export`](crate::export()). With `force` it may replace another, but
/// never source data, so that a forgotten output name cannot cost the last input.
pub fn create_export(path: &Path, force: bool) -> Result<Output, OutputError> {
    if path.is_file() && holds_source_data(path).unwrap_or(false) {
        return Err(OutputError::Protected(path.to_owned(), "an export"));
    }
    Output::create(
        path,
        if force {
            Replace::AnyFile
        } else {
            Replace::Nothing
        },
    )
}

fn holds_source_data(path: &Path) -> Option<bool> {
    let input = Inputs::list([path]).ok()?.files.pop()?;
    let mut stream = Stream::open(&input, &Options::default().progress, None).ok()?;
    recognise(&mut stream).ok()??;
    Some(!is_export(File::open(path).ok()?))
}
