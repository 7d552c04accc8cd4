use crate::FORMAT_VERSION;

/// Why a header file cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file does not begin as a header file does.
    #[error(
        "not a header file as headcount writes it; if it was unzipped or zipped again, use the \
         original"
    )]
    NotAHeaderFile,
    /// A later release wrote the file.
    #[error(
        "the file has format version {0}, and this headcount reads up to version \
         {FORMAT_VERSION}; upgrade headcount"
    )]
    NewerVersion(u32),
    /// The end marker is missing.
    #[error(
        "the header file is cut short or damaged at its end (byte {0}); copy it again, or keep \
         what is whole with `headcount convert --salvage`"
    )]
    CutShort(u64),
    /// The end marker belongs to a file of another length.
    #[error(
        "the header file is not the length that it was written with; to join header files, use \
         `headcount convert A B BOTH`"
    )]
    WrongLength,
    /// Ids have 32 bits.
    #[error("there are more than 4,294,967,295 origins or pages; split the input")]
    TooManyIds,
    /// Stored bytes have changed.
    #[error(
        "the header file is damaged at byte {offset}: {cause}; copy it again, or keep what is \
         whole with `headcount convert --salvage`"
    )]
    Damaged {
        /// Where the damaged part begins.
        offset: u64,
        /// What is wrong with it.
        cause: &'static str,
    },
}

/// What is wrong with some stored bytes, before it is known where in the file they lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damage(pub &'static str);

impl Damage {
    /// The error for this damage in the part that begins at `offset`.
    pub fn at(self, offset: u64) -> Error {
        let cause = self.0;
        Error::Damaged { offset, cause }
    }
}
