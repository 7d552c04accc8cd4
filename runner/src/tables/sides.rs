//! The counts of one answer, or of two side by side.

use std::cmp::Ordering;
use std::io;

use headcount_report::{Counts, Sample};

use crate::count::{Counted, Distinct, Rows};

/// A count now, and before if this is a comparison.
pub(super) type Pair<T> = (T, Option<T>);

pub(super) struct Sides {
    new: Side,
    old: Option<Side>,
    has_pages: bool,
}

struct Side {
    rows: Rows,
    has_more: bool,
    /// Whether this side has the current key.
    is_here: bool,
}

impl Sides {
    pub fn new(new: Counted, old: Option<Counted>, has_pages: bool) -> io::Result<Self> {
        Ok(Self {
            new: Side::new(new)?,
            old: old.map(Side::new).transpose()?,
            has_pages,
        })
    }

    /// Moves to the next key that either side has.
    pub fn advance(&mut self) -> io::Result<bool> {
        self.new.move_on()?;
        let Some(old) = &mut self.old else {
            return Ok(self.new.has_more);
        };
        old.move_on()?;
        let order = match (self.new.has_more, old.has_more) {
            (true, true) => self.new.rows.position().cmp(&old.rows.position()),
            (true, false) => Ordering::Less,
            (false, true) => Ordering::Greater,
            (false, false) => return Ok(false),
        };
        (self.new.is_here, old.is_here) = (order.is_le(), order.is_ge());
        Ok(true)
    }

    pub fn key(&self) -> &[u8] {
        match &self.old {
            Some(old) if !self.new.is_here => old.rows.key(),
            _ => self.new.rows.key(),
        }
    }

    pub fn is_in_new(&self) -> bool {
        self.new.is_here
    }

    pub fn amounts(&self) -> Pair<u64> {
        (self.new.amount(), self.old.as_ref().map(Side::amount))
    }

    /// The current key's counts, and its top origins on the newer side.
    pub fn counts(&mut self) -> io::Result<(Pair<Counts>, Vec<Sample>)> {
        let (new, top_origins) = self.new.counts(self.has_pages)?;
        let old = self.old.as_mut().map(|old| old.counts(self.has_pages));
        Ok(((new, old.transpose()?.map(|old| old.0)), top_origins))
    }

    /// The counts of a key that neither side has.
    pub fn nothing(&self) -> Pair<Counts> {
        let pages = self.has_pages.then_some(0);
        let zero = Counts {
            pages,
            ..Counts::default()
        };
        (zero, self.old.as_ref().map(|_| zero))
    }
}

impl Side {
    fn new(counted: Counted) -> io::Result<Self> {
        Ok(Self {
            rows: counted.into_rows()?,
            has_more: true,
            is_here: true,
        })
    }

    fn move_on(&mut self) -> io::Result<()> {
        if self.is_here {
            self.has_more = self.rows.advance()?;
        }
        Ok(())
    }

    fn amount(&self) -> u64 {
        if self.is_here { self.rows.amount() } else { 0 }
    }

    fn counts(&mut self, has_pages: bool) -> io::Result<(Counts, Vec<Sample>)> {
        let responses = self.amount();
        let distinct = match self.is_here {
            true => self.rows.distinct()?,
            false => Distinct::default(),
        };
        let counts = Counts {
            responses,
            origins: distinct.origins,
            pages: has_pages.then_some(distinct.pages),
        };
        Ok((counts, distinct.top_origins))
    }
}
