//! Sets of items, each of which is one small number.
//!
//! A set is kept as the list of the marks that it was made from, so a union costs one look-up
//! however large its parts are. Only the few sets that records end up with are ever spelt out.

use crate::lists::DistinctLists;

/// One item, or a set of them. 0 is the empty set, an odd number an item, and an even one a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Mark(u32);

impl Mark {
    pub const NOTHING: Self = Self(0);

    #[inline]
    pub fn of_item(item: u32) -> Self {
        Self(2 * item + 1)
    }

    /// A small number that no other mark has.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Default)]
pub(crate) struct MarkSets {
    sets: DistinctLists,
    /// By the index of a mark: the last call of `expand` that reached it.
    reached_by: Vec<u32>,
    expansions: u32,
    stack: Vec<u32>,
}

impl MarkSets {
    #[inline(always)]
    pub fn union(&mut self, marks: &[Mark]) -> Mark {
        match marks {
            [] => Mark::NOTHING,
            &[only] => only,
            _ => Mark(2 * self.sets.intern(bytemuck::cast_slice(marks)) + 2),
        }
    }

    /// Appends each of the mark's items once. There are `items` items in all.
    pub fn expand(&mut self, mark: Mark, items: usize, out: &mut Vec<u32>) {
        let lists = &self.sets.lists;
        self.reached_by.resize(2 * items.max(lists.len()) + 1, 0);
        self.expansions += 1;
        self.reached_by[Mark::NOTHING.index()] = self.expansions;
        let mut marks = &[mark.0][..];
        loop {
            for &mark in marks {
                let reached_by = &mut self.reached_by[mark as usize];
                if std::mem::replace(reached_by, self.expansions) != self.expansions {
                    match mark % 2 {
                        1 => out.push(mark / 2),
                        _ => self.stack.push(mark / 2 - 1),
                    }
                }
            }
            let Some(list) = self.stack.pop() else { return };
            marks = lists.get(list as usize);
        }
    }

    pub(super) fn size(&self) -> usize {
        self.sets.size()
    }
}
