use crate::error::Stop;
use crate::stream::Stream;

/// Takes the path of each entry of an archive but its folders, and the entry's bytes. There are
/// none for an entry that cannot be a capture, such as a link.
pub(crate) type Visit<'a> =
    dyn FnMut(&str, Option<Result<Stream<'_>, Stop>>) -> Result<(), Stop> + 'a;
