//! Reads several runs as one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io;

use super::Run;
use super::run::{Member, RunReader};

pub(crate) struct Merge {
    readers: Vec<RunReader>,
    /// The readers that are at later rows, by their order.
    later: BinaryHeap<Reverse<(u64, usize)>>,
    /// The readers that have the current row.
    current: Vec<usize>,
    /// The lists of the current row that are not read to their end: origins and pages.
    lists_left: u8,
    /// The readers with a member of the list that is being read, by its identity.
    members: BinaryHeap<Reverse<(u128, usize)>>,
    /// The readers whose member has been given out, and that must read their next.
    spent: Vec<usize>,
    in_list: bool,
}

impl Merge {
    pub fn new(runs: Vec<Run>, budget: usize) -> io::Result<Self> {
        let buffer_size = (budget / runs.len().max(1)).clamp(4 << 10, 256 << 10);
        let reader = |run| RunReader::new(run, buffer_size);
        Ok(Self {
            current: (0..runs.len()).collect(),
            readers: runs.into_iter().map(reader).collect(),
            later: BinaryHeap::new(),
            lists_left: 0,
            members: BinaryHeap::new(),
            spent: Vec::new(),
            in_list: false,
        })
    }

    pub fn advance(&mut self) -> io::Result<bool> {
        while self.in_list {
            self.next_member()?;
        }
        for number in self.current.drain(..) {
            let reader = &mut self.readers[number];
            for _ in 0..self.lists_left {
                while reader.next_member()? {}
            }
            if reader.next_row()? {
                self.later.push(Reverse((reader.order, number)));
            }
        }
        self.lists_left = 2;
        let Some(&Reverse((order, _))) = self.later.peek() else {
            return Ok(false);
        };
        while let Some(&Reverse((_, number))) = self.later.peek().filter(|top| top.0.0 == order) {
            self.later.pop();
            self.current.push(number);
        }
        if self.current.len() > 1 {
            self.keep_first_key(order);
        }
        Ok(true)
    }

    /// A row and its details have one order, so the keys' bytes decide among them.
    fn keep_first_key(&mut self, order: u64) {
        let key = |&number: &usize| &self.readers[number].key;
        let first = self.current.iter().map(key).min();
        self.current.retain(|number| {
            let is_first = Some(key(number)) == first;
            if !is_first {
                self.later.push(Reverse((order, *number)));
            }
            is_first
        });
    }

    pub fn key(&self) -> &[u8] {
        &self.readers[self.current[0]].key
    }

    pub fn order(&self) -> u64 {
        self.readers[self.current[0]].order
    }

    pub fn amount(&self) -> u64 {
        let amounts = self.current.iter().map(|&at| self.readers[at].amount);
        amounts.fold(0, u64::saturating_add)
    }

    /// The row's distinct origins and `None`, and then its distinct pages and `None`.
    pub fn next_member(&mut self) -> io::Result<Option<Member<'_>>> {
        if !std::mem::replace(&mut self.in_list, true) {
            self.spent.clone_from(&self.current);
        }
        for number in self.spent.drain(..) {
            let reader = &mut self.readers[number];
            if reader.next_member()? {
                self.members.push(Reverse((reader.identity, number)));
            }
        }
        let Some(&Reverse((identity, first))) = self.members.peek() else {
            self.in_list = false;
            self.lists_left -= 1;
            return Ok(None);
        };
        let mut responses = 0_u64;
        while let Some(&Reverse((_, number))) =
            self.members.peek().filter(|top| top.0.0 == identity)
        {
            self.members.pop();
            self.spent.push(number);
            responses = responses.saturating_add(self.readers[number].responses);
        }
        Ok(Some(Member {
            identity,
            responses,
            text: &self.readers[first].text,
        }))
    }
}
