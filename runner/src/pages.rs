//! `page(CONDITION)` looks at other responses of a page, so it takes a pass of its own.

use foldhash::HashSet;
use headcount_store::Entity;

use crate::Error;
use crate::data::{Frame, PageSet, PageSets, Storage};
use crate::executor::Executor;
use crate::expression::{Condition, Expression};
use crate::selection::{Selection, entities_selected};

/// The text and the condition of each `page()`, after those within it.
pub(crate) fn conditions<'a>(
    expressions: impl IntoIterator<Item = &'a Expression>,
) -> Vec<(&'a str, &'a Condition)> {
    let mut all = Vec::new();
    for expression in expressions {
        expression.walk(&mut |inner| {
            if let Expression::Condition(condition) = inner {
                all.extend(condition.pages());
            }
        });
    }
    all.sort_by_key(|(text, _)| text.len());
    all
}

/// Finds the pages of each condition, for the frames of `storage` to look up.
pub(crate) fn find(
    conditions: &[(&str, &Condition)],
    storage: &Storage,
    executor: &Executor,
) -> Result<(), Error> {
    for &(text, condition) in conditions {
        if storage.page_sets.get(text).is_none() {
            let narrow = |frame: &mut Frame<'_>, marks: &mut [u16]| {
                condition
                    .narrow(frame, marks)
                    .map(|has_any| marks.iter_mut().for_each(|it| *it &= u16::from(has_any)))
            };
            let selection = Selection {
                narrow: Some(&narrow),
                ..Selection::default()
            };
            let pages = entities_selected(storage, Entity::Page, selection, executor)?;
            storage.page_sets.insert(text, PageSet::ById(pages));
        }
    }
    Ok(())
}

/// The pages that were [found](find), by name.
pub(crate) fn by_name(
    conditions: &[(&str, &Condition)],
    storage: &Storage,
) -> Result<PageSets, Error> {
    let (sets, names) = (PageSets::default(), &storage.names[Entity::Page as usize]);
    for &(text, _) in conditions {
        if let Some(PageSet::ById(is_in)) = storage.page_sets.get(text).as_deref() {
            let (mut cursor, mut pages) = (names.table.cursor(), HashSet::default());
            for &is_in in is_in {
                cursor.advance().map_err(|error| names.error(error))?;
                pages.extend(is_in.then(|| cursor.name().to_vec()));
            }
            sets.insert(text, PageSet::ByName(pages));
        }
    }
    Ok(sets)
}
