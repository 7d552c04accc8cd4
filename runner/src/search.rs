//! Counts of the responses that are in any of several rows, with examples.
//!
//! A report counts each row alone. A *target* is a set of rows from any tables and analyses, and a
//! response that is in several of them counts once.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;
use headcount_store::{Coverage, Entity, Fact};

use crate::combinations::marked;
use crate::data::{Frame, Storage};
use crate::executor::lock;
use crate::hints::{Hints, nothing_passes};
use crate::job::Job;
use crate::names::Need;
use crate::plan::Plan;
use crate::response::View;
use crate::selection::count;
use crate::tally::Item;
use crate::{Analyse, Dataset, Error, Fields, Query, Question, Response, Table};

const MOST_EXAMPLES: usize = 8;
const MOST_FIELDS: usize = 100;

/// What [`Dataset::search`] looks for.
pub struct Search<'a> {
    /// The analyses to run. Tables that the inputs cannot fill are left out.
    pub analyses: Vec<&'a dyn Analyse>,
    /// The number of targets.
    pub targets: usize,
    /// The target of a row, given its analysis's position, its table's id and its key.
    pub target_of: &'a TargetOf<'a>,
    /// What can be read of an example, besides the fields that the analyses name. It is an error if
    /// the inputs did not capture one that is not optional.
    pub fields: Fields,
}

type TargetOf<'a> = dyn Fn(usize, &str, &[u8]) -> Option<usize> + Sync + 'a;

/// The result of a search.
#[derive(Debug)]
#[non_exhaustive]
pub struct SearchResult<E> {
    /// The responses that passed the filters.
    pub responses: u64,
    /// By target.
    pub matches: Vec<Matches<E>>,
    /// What the inputs lacked or skipped, and signs of a mistyped filter.
    pub notes: Vec<String>,
}

/// The responses in one target.
#[derive(Debug)]
#[non_exhaustive]
pub struct Matches<E> {
    /// How many there are, without those that the baseline excuses.
    pub responses: u64,
    /// How many more there are from origins that matched the target in the baseline.
    pub in_baseline: u64,
    /// The [evidence](Table::evidence) of their rows, in its declared order. Past 100 fields, the
    /// last by name are dropped.
    pub fields: Vec<String>,
    /// The first few, from different origins where possible.
    pub examples: Vec<E>,
}

/// The origins that matched each target of a search in some earlier inputs.
pub struct Baseline {
    storage: Arc<Storage>,
    /// By target: a bit for each origin's id, unless none matched.
    origins: Vec<OnceLock<Vec<AtomicU64>>>,
    /// As [`SearchResult::notes`].
    pub notes: Vec<String>,
}

impl Baseline {
    fn insert(&self, target: usize, origin: usize) {
        let words = self.storage.names[Entity::Origin as usize].len();
        let bits = self.origins[target].get_or_init(|| bytemuck::zeroed_vec(words.div_ceil(64)));
        bits[origin / 64].fetch_or(1 << (origin % 64), Relaxed);
    }

    fn contains(&self, target: usize, origin: usize) -> bool {
        let bits = self.origins[target].get();
        bits.is_some_and(|bits| bits[origin / 64].load(Relaxed) & 1 << (origin % 64) != 0)
    }
}

impl Dataset {
    /// Finds which origins match each target, for a later [`search`](Self::search) with the same
    /// targets.
    pub fn baseline(&self, search: &Search<'_>, query: &Query) -> Result<Baseline, Error> {
        let pass = Pass::new(self, search, query)?;
        let mut baseline = Baseline {
            storage: Arc::clone(&pass.storage),
            origins: Vec::from_iter((0..search.targets).map(|_| OnceLock::new())),
            notes: Vec::new(),
        };
        let record = |target, origin| {
            baseline.insert(target, origin);
            true
        };
        baseline.notes = pass.count(&record)?.1;
        Ok(baseline)
    }

    /// Counts the responses in each target. `describe` makes an example, given the target, its
    /// [fields](Matches::fields) and a response. Only the blocks that hold examples are read twice.
    pub fn search<E: Send>(
        &self,
        search: &Search<'_>,
        query: &Query,
        baseline: Option<&Baseline>,
        describe: impl Fn(usize, &[String], &Response<'_>) -> E + Sync,
    ) -> Result<SearchResult<E>, Error> {
        let pass = Pass::new(self, search, query)?;
        let mut earlier_ids = Vec::new();
        if let Some(baseline) = baseline {
            let [own, earlier] =
                [&pass.storage, &baseline.storage].map(|it| &it.names[Entity::Origin as usize]);
            earlier_ids = vec![None; own.len()];
            own.for_each_common(earlier, |own, id| earlier_ids[own] = Some(id as u32))?;
        }
        let (counts, notes) = pass.count(&|target, origin| {
            baseline.is_some_and(|baseline| {
                earlier_ids[origin].is_some_and(|id| baseline.contains(target, id as usize))
            })
        })?;
        let mut matches = Vec::from_iter(counts.targets.iter().map(TargetCount::matches));
        let fields = Vec::from_iter(matches.iter().map(|it| it.fields.clone()));
        let describe =
            |target, response: &Response<'_>| describe(target, &fields[target], response);
        for (_, target, example) in pass.examples(&counts, describe)? {
            matches[target].examples.push(example);
        }
        Ok(SearchResult {
            responses: counts.responses,
            matches,
            notes,
        })
    }
}

/// Where an example is. Within a block, each origin's first response sorts before any second one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    block: usize,
    earlier_from_origin: u32,
    record: u16,
}

#[derive(Default)]
struct Counts {
    responses: u64,
    failures: u64,
    targets: Vec<TargetCount>,
}

#[derive(Clone, Default)]
struct TargetCount {
    responses: u64,
    in_baseline: u64,
    /// Each with its place in its row's evidence.
    fields: BTreeSet<(usize, String)>,
    examples: BTreeSet<Position>,
}

impl TargetCount {
    fn add(&mut self, other: Self) {
        self.responses += other.responses;
        self.in_baseline += other.in_baseline;
        extend_least(&mut self.fields, other.fields, MOST_FIELDS);
        extend_least(&mut self.examples, other.examples, MOST_EXAMPLES);
    }

    fn matches<E>(&self) -> Matches<E> {
        let mut seen = BTreeSet::new();
        let fields = self.fields.iter().map(|(_, name)| name);
        Matches {
            responses: self.responses,
            in_baseline: self.in_baseline,
            fields: fields.filter(|&name| seen.insert(name)).cloned().collect(),
            examples: Vec::new(),
        }
    }
}

/// Keeps the least items, which are the same in whatever order the threads add them.
fn extend_least<T: Ord>(set: &mut BTreeSet<T>, more: impl IntoIterator<Item = T>, most: usize) {
    for item in more {
        set.insert(item);
        if set.len() > most {
            set.pop_last();
        }
    }
}

/// Whether a response is excused, given its target and its origin's id.
type IsExcused<'a> = dyn Fn(usize, usize) -> bool + Sync + 'a;

/// A search of one dataset.
struct Pass<'a> {
    dataset: &'a Dataset,
    search: &'a Search<'a>,
    plan: Plan<'a>,
    storage: Arc<Storage>,
}

impl<'a> Pass<'a> {
    fn new(dataset: &'a Dataset, search: &'a Search<'a>, query: &'a Query) -> Result<Self, Error> {
        let mut plan = Plan::new(Question::analyses(&search.analyses), query)?;
        search.fields.add_to(&mut plan.projection);
        plan.projection.required.extend(search.fields.needs());
        Ok(Self {
            storage: dataset.storage_for(&plan)?,
            dataset,
            search,
            plan,
        })
    }

    /// The counts and the notes.
    fn count(&self, is_excused: &IsExcused<'_>) -> Result<(Counts, Vec<String>), Error> {
        let coverage = self.storage.coverage();
        let jobs = self.plan.jobs.iter();
        let tables = Vec::from_iter(jobs.map(|job| fillable_tables(job, coverage)));
        let selection = self.plan.selection(None);
        let hints = Mutex::new(Hints::new(&self.plan.projection));
        let start = || Counts {
            targets: vec![TargetCount::default(); self.search.targets],
            ..Counts::default()
        };
        let visit = |counts: &mut Counts, block, frame: &mut Frame<'_>| {
            Hints::observe(&hints, frame, selection, &[])?;
            let selected = selection.apply(frame)?;
            counts.failures += selected.failures;
            let Some(marks) = selected.marks else {
                return Ok(());
            };
            counts.responses += count(&marks) as u64;
            let targets = &mut counts.targets;
            self.count_block(frame, block, &marks, &tables, is_excused, targets)
        };
        let executor = self.dataset.executor();
        let mut all = start();
        for counts in self.storage.in_parallel(&executor, start, visit)? {
            all.responses += counts.responses;
            all.failures += counts.failures;
            let both = all.targets.iter_mut().zip(counts.targets);
            both.for_each(|(all, own)| all.add(own));
        }
        let mut notes = self.notes(&all);
        notes.extend(lock(&hints).notes());
        Ok((all, notes))
    }

    fn count_block(
        &self,
        frame: &mut Frame<'_>,
        block: usize,
        marks: &[u16],
        tables: &[HashMap<&[u8], &Table>],
        is_excused: &IsExcused<'_>,
        counts: &mut [TargetCount],
    ) -> Result<(), Error> {
        let (ids, origins) = (frame.ids()?, frame.codes(Fact::Origin.name())?);
        let origin_of = |record: u16| {
            let place = usize::from(origins[usize::from(record)]).checked_sub(1)?;
            Some(ids[Entity::Origin as usize][place] as usize)
        };
        // By target: the records in it, each with whether it is excused.
        let mut hits = vec![Vec::new(); counts.len()];
        for (analysis, (job, tables)) in self.plan.jobs.iter().zip(tables).enumerate() {
            if tables.is_empty() {
                continue;
            }
            job.judge_ungrouped(frame, marks.to_vec(), |outcomes, groups| {
                let row_of = |item: usize| {
                    let Item::Row { table, key } = outcomes.item(item as u32) else {
                        return None;
                    };
                    let table = *tables.get(table)?;
                    let target = (self.search.target_of)(analysis, table.id(), key)?;
                    Some((target, table, key))
                };
                let rows = Vec::from_iter((0..outcomes.items()).map(row_of));
                let mut is_counted = vec![false; rows.len()];
                for layer in &outcomes.layers {
                    let in_targets = |outcome| {
                        let items = layer.lists.get(outcome).iter();
                        let with_target =
                            |&item: &u32| Some((item as usize, rows[item as usize]?.0));
                        Vec::from_iter(items.filter_map(with_target))
                    };
                    let in_targets = Vec::from_iter((0..layer.lists.len()).map(in_targets));
                    for record in marked(&groups.marks) {
                        let outcome = usize::from(layer.codes[usize::from(record)]);
                        for &(item, target) in &in_targets[outcome] {
                            let excused =
                                origin_of(record).is_some_and(|id| is_excused(target, id));
                            is_counted[item] |= !excused;
                            hits[target].push((record, excused));
                        }
                    }
                }
                let counted = rows.iter().zip(is_counted).filter(|&(_, is)| is);
                for (target, table, key) in counted.filter_map(|(row, _)| *row) {
                    let fields = table.evidence(key).into_iter().map(String::from);
                    extend_least(&mut counts[target].fields, fields.enumerate(), MOST_FIELDS);
                }
                Ok(())
            })?;
        }
        for (count, mut hits) in counts.iter_mut().zip(hits) {
            hits.sort_unstable();
            hits.dedup();
            let all = hits.len();
            hits.retain(|&(_, excused)| !excused);
            count.responses += hits.len() as u64;
            count.in_baseline += (all - hits.len()) as u64;
            // A thread meets blocks in order, so it already has better examples than these.
            if count.examples.len() == MOST_EXAMPLES {
                continue;
            }
            let mut seen = HashMap::<_, u32>::default();
            let position = |(record, _): (u16, bool)| {
                let seen = seen.entry(origin_of(record)).or_default();
                Position {
                    block,
                    earlier_from_origin: std::mem::replace(seen, *seen + 1),
                    record,
                }
            };
            let positions = hits.into_iter().map(position);
            extend_least(&mut count.examples, positions, MOST_EXAMPLES);
        }
        Ok(())
    }

    /// Each example with its position and target, in order.
    fn examples<E: Send>(
        &self,
        counts: &Counts,
        describe: impl Fn(usize, &Response<'_>) -> E + Sync,
    ) -> Result<Vec<(Position, usize, E)>, Error> {
        let mut by_block = HashMap::<usize, Vec<_>>::default();
        for (target, count) in counts.targets.iter().enumerate() {
            for &at in &count.examples {
                by_block.entry(at.block).or_default().push((at, target));
            }
        }
        let named = self.plan.jobs.iter().flat_map(|job| &job.fields.named);
        let fields = (self.search.fields.clone()).optional(named.map(|field| &field.name));
        let visit = |found: &mut Vec<_>, block, frame: &mut Frame<'_>| {
            let Some(wanted) = by_block.get(&block) else {
                return Ok(());
            };
            let view = View::new(frame, &fields, &mut Vec::new())?;
            for &(at, target) in wanted {
                let example = describe(target, &Response::new(&view, at.record));
                found.push((at, target, example));
            }
            view.misuse.check()
        };
        let executor = self.dataset.executor();
        let found = self.storage.in_parallel(&executor, Vec::new, visit)?;
        let mut found = Vec::from_iter(found.into_iter().flatten());
        found.sort_by_key(|&(at, target, _)| (at, target));
        Ok(found)
    }

    fn notes(&self, counts: &Counts) -> Vec<String> {
        let metadata = &self.storage.metadata;
        let mut notes = headcount_convert::notes_besides_skipped(metadata);
        let files = headcount_convert::skipped_files(metadata);
        notes.extend(headcount_report::skipped_sentence(
            &metadata.skipped,
            files.as_deref(),
        ));
        if counts.failures > 0 {
            notes.push(crate::rank::note_on_failures(counts.failures));
        }
        // Every source lacks some pseudo-field, so a note on those would always be there.
        let is_pseudo = |need: &Need| matches!(need, Need::Field(name) if name.starts_with(':'));
        for section in &self.plan.description.sections {
            for table in &section.tables {
                let mut needs = section.needs.iter().chain(&table.needs);
                let unmet = needs.find(|need| !need.is_met(metadata.coverage));
                let note = unmet.filter(|need| !is_pseudo(need)).map(|need| {
                    let complaint = need.complaint(metadata.coverage);
                    format!("Some checks were left out, since {complaint}.")
                });
                if let Some(note) = note.filter(|note| !notes.contains(note)) {
                    notes.push(note);
                }
            }
        }
        let filters = &self.plan.description.filters;
        if counts.responses == 0 && !filters.is_empty() {
            notes.extend(nothing_passes(filters.iter()));
        }
        notes
    }
}

/// The declared tables whose needs the inputs meet, by id.
fn fillable_tables<'a>(job: &'a Job<'_>, coverage: Coverage) -> HashMap<&'a [u8], &'a Table> {
    let section = &job.section;
    let is_fillable = |table: &&Table| {
        let mut needs = section.needs.iter().chain(&table.needs);
        needs.all(|need| need.is_met(coverage))
    };
    let tables = section.tables.iter().filter(is_fillable);
    tables.map(|table| (table.id().as_bytes(), table)).collect()
}
