//! Reads inputs on all cores, and hands on their records in input order.
//!
//! Reader threads take one input each. They unzip it, and either parse it or give chunks of it to
//! the worker pool. The calling thread takes the results in order, cuts them into groups, and feeds
//! each group to a thread that maps it. Nothing depends on timing, so the output is always the same.

mod channel_sink;
mod collector;
mod feed;
mod groups;
mod input_reader;
mod read_ahead;
mod readers;
mod shared;
mod source_state;

use std::io;

use headcount_store::{Batch, Unit};

use self::collector::Collector;
use self::groups::{BLOCK_BYTES, Groups};
use self::readers::Readers;
use crate::formats::stored_metadata;
use crate::options::thread_pool;
use crate::summary::Summary;
use crate::{Error, Input, Inputs, Options};

pub(crate) use self::feed::Feed;
pub(crate) use self::groups::Group;

/// The most that a group takes while it is mapped, with its result and its share of the read-ahead.
const MEMORY_PER_WORKER: usize = 3 * BLOCK_BYTES;

/// Reads the inputs. `map` gets some records at a time on any thread, and `consume` gets its results
/// on the calling thread, in input order. Previews, filtered exports and the files of release 0.1.0
/// come after the other inputs.
pub fn read<T: Send>(
    inputs: &Inputs,
    options: &Options,
    map: impl Fn(&[Batch]) -> T + Sync,
    consume: impl FnMut(T) -> io::Result<()>,
) -> Result<Summary, Error> {
    read_groups(
        inputs,
        options,
        Group::Streamed,
        |feed| map(feed.all()),
        consume,
    )
}

/// Like [`read`], with groups of any size. The map of a block begins before the block is whole,
/// and waits for the rest. It must not call `rayon`, which could give its thread a later block to
/// wait for.
pub(crate) fn read_groups<T: Send>(
    inputs: &Inputs,
    options: &Options,
    group: Group,
    map: impl Fn(&mut Feed<'_>) -> T + Sync,
    mut consume: impl FnMut(T) -> io::Result<()>,
) -> Result<Summary, Error> {
    options
        .progress
        .begin("Reading", Unit::Bytes, inputs.size());
    let readers = Readers::start(
        whole_sources_first(inputs),
        options,
        options.resources.pool(MEMORY_PER_WORKER)?,
        group,
    )?;
    let shared = readers.shared();
    // A mapper waits for its feed, so it must not be one of the workers that parse.
    let mappers = thread_pool(group.mappers(shared.workers()))?;
    let mut collector = Collector::new(inputs, options);
    mappers.in_place_scope(|scope| {
        let mut groups = Groups::new(group, shared, scope, &map, &mut consume);
        for _ in &inputs.files {
            if !collector.wants_more() {
                break;
            }
            let messages = readers.next_input();
            let read = collector.read_input(&messages, &mut |batch| groups.push(batch));
            if let Err(error @ Error::Input { .. }) = read {
                // Whoever prints records as they come still gets those before the damage.
                return groups.abandon().and(Err(error));
            }
            read?;
        }
        groups.close()?;
        // The search for overlaps runs while the last group is mapped.
        let summary = collector.finish();
        groups.finish().and(summary)
    })
}

/// A preview or a filtered export can be left out as a duplicate only if the input that holds all
/// of its source has been read before it. What release 0.1.0 made of a source gives way to it too,
/// since that has entries which no server sent.
fn whole_sources_first(inputs: &Inputs) -> Vec<Input> {
    let mut files = inputs.files.clone();
    files.sort_by_cached_key(|input| {
        let stored = input.regular_file().and_then(stored_metadata);
        let sources = stored.map_or(Vec::new(), |stored| stored.sources);
        let is_partial = sources.iter().any(|source| !source.is_whole);
        let mut fingerprints = sources.iter().flat_map(|source| &source.fingerprints);
        (is_partial, fingerprints.any(|it| it.is_version_1))
    });
    files
}
