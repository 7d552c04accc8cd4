//! Zip archives, which include WACZ files and Playwright's `.har.zip`.

use std::io::{self, BufReader, Read, Seek};

use zip::result::ZipError;
use zip::{SUPPORTED_COMPRESSION_METHODS, ZipArchive};

use super::budget::Budget;
use super::visit::Visit;
use crate::error::Stop;
use crate::stream::Stream;

/// An archive begins with its first file, or with its end if it is empty.
pub(super) fn begins(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

pub(super) fn read(stream: Stream<'_>, budget: &Budget, visit: &mut Visit<'_>) -> Result<(), Stop> {
    let (file, progress) = stream.into_file()?;
    // An archive that is cut short may end with the directory of another that is stored in it.
    let mut archive = match ZipArchive::new(BufReader::new(file)) {
        Ok(archive) if archive.offset() == 0 => archive,
        Err(ZipError::Io(error)) if error.raw_os_error().is_some() => return Err(error.into()),
        _ => {
            return Err(Stop::Damaged(
                "the zip archive is cut short or damaged at its end; `zip -FF` may repair it"
                    .into(),
            ));
        }
    };
    if archive.has_duplicate_names() {
        return Err(Stop::Refused(
            "the zip archive has several files of one name; unpack it with `unzip -B`, and give the folder".into(),
        ));
    }
    budget.count_entries(archive.len() as u64)?;
    let may_be_capture = captures_in(&archive);
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        let name = entry.name()?.into_owned();
        let (size, packed_size) = (entry.size(), entry.compressed_size());
        if entry.is_dir() {
            continue;
        }
        if entry.is_symlink() || !may_be_capture(&name) {
            visit(&name, None)?;
        } else if entry.encrypted() {
            return Err(Stop::Refused(
                "the zip archive is encrypted; unpack it, and give the folder".into(),
            ));
        } else if !SUPPORTED_COMPRESSION_METHODS.contains(&entry.compression()) {
            return Err(Stop::Refused(
                "the zip archive uses a method other than deflate or zstd, such as bzip2; unpack it, and give the folder".into(),
            ));
        } else {
            budget.check(size)?;
            let file = archive.by_index(index).map_err(Stop::from);
            visit(
                &name,
                Some(file.map(|file| Stream::new(budget.meter(file)))),
            )?;
        }
        progress.advance(packed_size);
    }
    Ok(())
}

/// Which entries may be captures. In a package of a known kind, the rest are bodies and indexes,
/// whatever they look like.
fn captures_in(archive: &ZipArchive<impl Read + Seek>) -> fn(&str) -> bool {
    let has = |name| archive.index_for_name(name).is_some();
    let mut names = archive.file_names_raw();
    if has("datapackage.json") && names.any(|name| name.starts_with(b"archive/")) {
        |name| name.starts_with("archive/")
    } else if has("har.har") {
        // Playwright names each body by its hash.
        |name| {
            !name
                .split('.')
                .next()
                .unwrap_or(name)
                .bytes()
                .all(|byte| byte.is_ascii_hexdigit())
                || name.ends_with(".har")
        }
    } else {
        |_| true
    }
}

impl From<ZipError> for Stop {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => io::Error::into(error),
            _ => Self::Damaged(format!("the zip archive is damaged ({error})")),
        }
    }
}
