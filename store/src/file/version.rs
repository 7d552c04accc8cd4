/// The version of the format that this release writes.
pub const FORMAT_VERSION: u32 = 2;
