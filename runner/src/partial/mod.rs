//! Partial results: a question's counts over some inputs, to be merged with others.

mod file;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::sync::Arc;

use headcount_convert::{Input, Inputs, Options};
use headcount_report::Report;
use headcount_store::{Coverage, Entity, Metadata, Overlap, Spool, Verdict, find_duplicates};

use crate::count::Counted;
use crate::count::block::KeptEntities;
use crate::count::spooled::{get, put};
use crate::data::Names;
use crate::description::Description;
use crate::executor::Executor;
use crate::hints::{Hints, note_if_nothing_passes};
use crate::plan::Scanned;
use crate::{Error, Query, rank};

/// Counts that have every row, and can be joined with those of other inputs as if all had been read
/// in one run. They carry their tables, so the analysis itself is not needed again.
pub struct Partial {
    description: Description,
    scanned: Scanned,
    executor: Executor,
}

impl Partial {
    pub(crate) fn new(description: Description, scanned: Scanned, executor: Executor) -> Self {
        Self {
            description,
            scanned,
            executor,
        }
    }

    /// Reads partials that were [written](Self::write) for the same question, and joins them. Of
    /// the options, the resources and the progress apply.
    pub fn merge(partials: &Inputs, options: &Options) -> Result<Self, Error> {
        let executor = Executor::new(options.resources, Arc::clone(&options.progress));
        let spool = Spool::new(executor.memory_for_blocks());
        let (mut first, mut parts) = (None, Vec::<Scanned>::new());
        for input in &partials.files {
            executor.check_cancelled()?;
            let opened = open(input).map_err(|error| input.error(error))?;
            let (description, scanned) = file::read(opened, input.to_string(), &spool)?;
            let coverage = scanned.metadata.coverage;
            let first = first.get_or_insert_with(|| (description.clone(), coverage));
            if let Some(what) = difference((&first.0, first.1), (&description, coverage)) {
                return Err(Error::Partial {
                    path: input.to_string(),
                    cause: format!(
                        "it differs from {} in {what}; merge only partials of the same command",
                        partials.files[0]
                    ),
                });
            }
            parts.push(scanned);
        }
        let (description, _) =
            first.ok_or_else(|| Error::Usage("give at least one partial".into()))?;
        let mut metadata = Metadata::new(Coverage::everything());
        let parts = without_duplicates(parts, &partials.files, &mut metadata)?;
        let pages = |scanned: &Scanned| scanned.counted.names[Entity::Page as usize].len();
        let pages_apart: usize = parts.iter().map(pages).sum();
        let scanned = join(parts, metadata, &spool, &executor)?;
        if description.reads_whole_pages && pages(&scanned) < pages_apart {
            return Err(Error::Partial {
                path: "the partials".into(),
                cause: "page() needs all of a page's responses in one run, and some pages lie in several \
                        partials; give all the files to one command".into(),
            });
        }
        Ok(Self::new(description, scanned, executor))
    }

    /// Writes the partial, for [`merge`](Self::merge) on any machine with this version of headcount.
    pub fn write(&self, out: &mut dyn Write) -> Result<(), Error> {
        file::write(&self.description, &self.scanned, out)
    }

    /// The report. Filters and groups were fixed by the counting, so only the query's limit and sort
    /// order apply.
    pub fn report(&self, query: &Query) -> Result<Report, Error> {
        let coverage = self.scanned.metadata.coverage;
        if let Some(need) = self.description.lacks(coverage) {
            let (path, cause) = ("the partials".into(), need.complaint(coverage));
            return Err(Error::Partial { path, cause });
        }
        let mut report = rank::report(&self.description, &[&self.scanned], query, &self.executor)?;
        note_if_nothing_passes(&mut report);
        Ok(report)
    }
}

fn open(input: &Input) -> io::Result<Box<dyn Read>> {
    Ok(match input.path() {
        Some(path) => Box::new(BufReader::new(File::open(path)?)),
        None => Box::new(io::stdin().lock()),
    })
}

fn without_duplicates(
    parts: Vec<Scanned>,
    files: &[Input],
    notes: &mut Metadata,
) -> Result<Vec<Scanned>, Error> {
    let metadata = Vec::from_iter(parts.iter().map(|part| &*part.metadata));
    let (verdicts, mut kept) = (find_duplicates(&metadata), Vec::new());
    // A job names its partials by number, so it is their shards that tell a user what overlaps.
    let with_shards = |(part, file): (&Scanned, &Input)| match &part.inputs[..] {
        [] => file.to_string(),
        [only] => format!("{file} (of {})", only.path),
        [first, .., last] => format!("{file} (of {} to {})", first.path, last.path),
    };
    let names = Vec::from_iter(parts.iter().zip(files).map(with_shards));
    for (at, (part, verdict)) in parts.into_iter().zip(verdicts).enumerate() {
        match verdict {
            Verdict::New => kept.push(part),
            Verdict::HeldBy(holder) => {
                notes.add_duplicate(&files[at].name(), &files[holder].name())
            }
            Verdict::Overlaps(other) => {
                let (path, cause) = (names[at].clone(), Overlap(names[other].clone()).to_string());
                return Err(Error::Partial { path, cause });
            }
        }
    }
    Ok(kept)
}

fn join(
    parts: Vec<Scanned>,
    metadata: Metadata,
    spool: &Spool,
    executor: &Executor,
) -> Result<Scanned, Error> {
    let table =
        |part: usize, entity: Entity| Ok(parts[part].counted.names[entity as usize].clone());
    let (names, numbered) = Names::join_both(parts.len(), table, executor)?;
    let mut all = Scanned {
        counted: Counted {
            names,
            blocks: Vec::new(),
        },
        inputs: Vec::new(),
        metadata: Arc::new(metadata),
        failures: 0,
        hints: Hints::default(),
    };
    let metadata = Arc::make_mut(&mut all.metadata);
    for (number, mut part) in parts.into_iter().enumerate() {
        let [origins, pages] = numbered
            .each_ref()
            .map(|it| it.ids(number).map_err(Error::temporary));
        let joined = [origins?, pages?];
        for block in &mut part.counted.blocks {
            if let KeptEntities::Copied(entities) = &mut block.entities {
                for ([_, ids], joined) in entities.iter_mut().zip(&joined) {
                    let renumbered =
                        Vec::from_iter(get::<u32>(ids)?.iter().map(|&id| joined[id as usize]));
                    *ids = put(spool, &renumbered)?;
                }
            }
        }
        all.counted.blocks.extend(part.counted.blocks);
        all.inputs.extend(part.inputs);
        metadata.append(Arc::unwrap_or_clone(part.metadata));
        all.failures = all.failures.saturating_add(part.failures);
        all.hints.add(part.hints);
    }
    // The order of the partials must not show in the result.
    let inputs = &mut all.inputs;
    inputs.sort_by(|a, b| (&a.path, a.records).cmp(&(&b.path, b.records)));
    metadata.losses.sort();
    let records = inputs.iter().map(|input| input.records);
    metadata.first = metadata.first.map(|_| records.fold(0, u64::saturating_add));
    metadata
        .sources
        .sort_by(|a, b| a.fingerprints.cmp(&b.fingerprints));
    Ok(all)
}

fn difference(a: (&Description, Coverage), b: (&Description, Coverage)) -> Option<&'static str> {
    let filters = |description: &Description| BTreeSet::from_iter(description.filters.clone());
    let headers = |coverage: Coverage| (coverage.other_headers, coverage.at_most().set_cookie);
    let reads_every_header = a.0.sections.iter().any(|it| it.reads_every_header);
    let differences = [
        (
            (&a.0.name, &a.0.title) != (&b.0.name, &b.0.title),
            "its analysis",
        ),
        (a.0.version != b.0.version, "the version of headcount"),
        (
            a.0.sections != b.0.sections,
            "its --weight, or the version of its analysis",
        ),
        (filters(a.0) != filters(b.0), "its --where filters"),
        (a.0.by != b.0.by, "its --by field"),
        (a.0.cumulative != b.0.cumulative, "--cumulative"),
        (a.0.tables != b.0.tables, "its --table"),
        (
            reads_every_header && headers(a.1) != headers(b.1),
            "the headers that its source captured",
        ),
    ];
    let mut differences = differences.into_iter();
    differences.find_map(|(differs, what)| differs.then_some(what))
}
