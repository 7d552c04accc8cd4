//! From the paths that a user gives to the files that are read.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use headcount_store::FileList;
use walkdir::WalkDir;

use crate::Error;

const MAX_FILES: usize = 1_000_000;
/// The path of a file in an archive is cut here, since it is only shown.
const MAX_ENTRY_NAME_BYTES: usize = 1024;
const STANDARD_INPUT: &str = "standard input";

/// One file, standard input, or a file in an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    path: PathBuf,
    /// Known for a regular file.
    size: Option<u64>,
    /// The path within the archive at `path`. That of an archive in an archive comes first.
    in_archive: Option<String>,
    /// Whether the user gave this path, and not a folder or archive that holds it.
    is_named: bool,
}

impl Input {
    /// The path, unless this is standard input.
    pub fn path(&self) -> Option<&Path> {
        (self.path != Path::new("-")).then_some(&self.path)
    }

    /// The path, if this is a regular file and so can be read more than once.
    pub fn regular_file(&self) -> Option<&Path> {
        self.size.and(self.path())
    }

    /// The name without its folder, which may say more about a machine than should be shared.
    pub fn name(&self) -> String {
        let name = self.path().and_then(Path::file_name);
        let name = name.map_or(STANDARD_INPUT.into(), |name| name.display().to_string());
        match &self.in_archive {
            Some(inner) => format!("{name}/{inner}"),
            None => name,
        }
    }

    /// The file with this path in the archive that this input is.
    pub(crate) fn entry(&self, path: &str) -> Self {
        let path = path.trim_start_matches("./");
        let path = &path[..path.floor_char_boundary(MAX_ENTRY_NAME_BYTES)];
        let outer = self.in_archive.as_ref();
        Self {
            path: self.path.clone(),
            size: None,
            in_archive: Some(outer.map_or(path.into(), |outer| format!("{outer}/{path}"))),
            is_named: false,
        }
    }

    pub(crate) fn size(&self) -> Option<u64> {
        self.size
    }

    pub(crate) fn is_named(&self) -> bool {
        self.is_named
    }

    pub(crate) fn is_in_archive(&self) -> bool {
        self.in_archive.is_some()
    }

    /// An error about this input.
    pub fn error(&self, cause: impl fmt::Display) -> Error {
        input_error(self, cause)
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            Some(path) => path.display().fmt(f)?,
            None => f.write_str(STANDARD_INPUT)?,
        }
        self.in_archive
            .iter()
            .try_for_each(|inner| write!(f, "/{inner}"))
    }
}

/// The files to read, in order.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// The files.
    pub files: Vec<Input>,
    /// How many files and folders were passed over because their names begin with a dot.
    pub hidden: u64,
    /// The pipes, sockets and devices in folders. Opening one could wait for ever.
    pub(crate) special: FileList,
    /// Whether a file in a folder was left out because it is the output.
    pub(crate) has_earlier_output: bool,
}

impl Inputs {
    /// Lists `paths`. `-` is standard input, and a folder is the files below it, in name order.
    pub fn list(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        Self::list_for(paths, None)
    }

    /// Like [`list`](Self::list), but an earlier `output` that lies in a folder is not taken for
    /// an input.
    pub fn list_for(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        output: Option<&Path>,
    ) -> Result<Self, Error> {
        let output = output.and_then(|output| output.canonicalize().ok());
        let mut inputs = Self::default();
        for path in paths {
            let path = path.as_ref();
            if path == Path::new("-") {
                inputs.add_standard_input()?;
                continue;
            }
            let metadata = fs::metadata(path).map_err(|e| input_error(path.display(), e))?;
            if metadata.is_dir() {
                inputs.add_folder(path, output.as_deref())?;
            } else {
                inputs.add(path.to_owned(), &metadata, true)?;
            }
        }
        Ok(inputs)
    }

    /// The size of all the files, if each is known.
    pub(crate) fn size(&self) -> Option<u64> {
        self.files.iter().map(|input| input.size).sum()
    }

    fn add_standard_input(&mut self) -> Result<(), Error> {
        let path = PathBuf::from("-");
        let input = Input {
            path,
            size: None,
            in_archive: None,
            is_named: true,
        };
        if self.files.contains(&input) {
            return Err(input.error("given twice, but it can be read only once"));
        }
        self.files.push(input);
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, output: Option<&Path>) -> Result<(), Error> {
        let (before, mut hidden) = (self.files.len(), 0);
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
        let visible = walk.sort_by_file_name().into_iter().filter_entry(|entry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_ours = entry
                .file_name()
                .as_encoded_bytes()
                .starts_with(b".headcount-");
            hidden += u64::from(is_hidden && !is_ours);
            !is_hidden
        });
        let unreadable = |error: walkdir::Error| match (error.path(), error.io_error()) {
            (Some(path), Some(cause)) => {
                input_error(path.display(), format!("cannot read: {cause}"))
            }
            _ => input_error(folder.display(), &error),
        };
        for entry in visible {
            let entry = entry.map_err(unreadable)?;
            let metadata = entry.metadata().map_err(unreadable)?;
            let is_output = output.is_some_and(|output| {
                let may_be =
                    output.file_name() == Some(entry.file_name()) || entry.path_is_symlink();
                may_be && entry.path().canonicalize().is_ok_and(|path| path == output)
            });
            if is_output {
                self.has_earlier_output = true;
            } else if metadata.is_file() {
                self.add(entry.into_path(), &metadata, false)?;
            } else if !metadata.is_dir() {
                self.special.add(entry.file_name().display().to_string());
            }
        }
        self.hidden += hidden;
        if self.files.len() == before {
            return Err(input_error(folder.display(), "the folder holds no file"));
        }
        Ok(())
    }

    fn add(&mut self, path: PathBuf, metadata: &fs::Metadata, is_named: bool) -> Result<(), Error> {
        if self.files.len() == MAX_FILES {
            let cause = format!("past the limit of {MAX_FILES} files; read them in several runs");
            return Err(input_error(path.display(), cause));
        }
        let size = metadata.is_file().then_some(metadata.len());
        self.files.push(Input {
            path,
            size,
            in_archive: None,
            is_named,
        });
        Ok(())
    }
}

fn input_error(path: impl fmt::Display, cause: impl fmt::Display) -> Error {
    Error::Input {
        path: path.to_string(),
        cause: cause.to_string(),
    }
}
