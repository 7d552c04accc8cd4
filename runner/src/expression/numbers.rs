//! An expression's numbers for each record of a block.

use std::io::Write;
use std::rc::Rc;

use super::{Decimal, Evaluated};
use crate::Error;
use crate::combinations::{Column, Combinations};

/// Arithmetic on two sides with several values each gives every pair. This bounds their memory.
const MAX_NUMBERS_OF_A_BLOCK: usize = 4_000_000;

/// Like [`Evaluated`], so that arithmetic never has to write its results as text and read them back.
#[derive(Clone)]
pub(crate) struct Numbers {
    /// For each record. Records with the same code have the same numbers.
    pub codes: Rc<Vec<u16>>,
    items: Vec<Decimal>,
    /// Code `n` has `items[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
}

impl Numbers {
    /// `of` gives the numbers of each code below `range`.
    pub fn build<I: IntoIterator<Item = Decimal>>(
        codes: Rc<Vec<u16>>,
        range: usize,
        mut of: impl FnMut(u16) -> I,
    ) -> Self {
        let (mut items, mut bounds) = (Vec::with_capacity(range), vec![0]);
        for code in 0..range {
            items.extend(of(code as u16));
            bounds.push(items.len() as u32);
        }
        Self {
            codes,
            items,
            bounds,
        }
    }

    /// What `read` makes of each value.
    pub fn read(text: &Evaluated, read: impl Fn(&[u8]) -> Option<Decimal>) -> Self {
        let numbers = Vec::from_iter(text.values.iter().map(read));
        Self::build(Rc::clone(&text.codes), text.range(), |code| {
            text.places(code).filter_map(|at| numbers[at as usize])
        })
    }

    /// One more than the highest code.
    pub fn range(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn column(&self) -> Column<'_> {
        (&self.codes, self.range())
    }

    /// The numbers of the records with this code, with repeats.
    #[inline]
    pub fn get(&self, code: u16) -> &[Decimal] {
        let code = usize::from(code);
        &self.items[self.bounds[code] as usize..self.bounds[code + 1] as usize]
    }

    /// Applies an operator to each pair of a record's numbers.
    pub fn combine(
        &self,
        other: &Self,
        operator: fn(Decimal, Decimal) -> Option<Decimal>,
    ) -> Result<Self, Error> {
        let columns = [self.column(), other.column()];
        let combinations = Combinations::of(&columns, self.codes.len());
        let mut sides = vec![[&[][..]; 2]; combinations.range];
        for pair in combinations.pairs(&columns) {
            sides[pair.code] = [self.get(pair.parts[0]), other.get(pair.parts[1])];
        }
        let pairs = sides.iter().map(|[a, b]| a.len() * b.len());
        if pairs.sum::<usize>() > MAX_NUMBERS_OF_A_BLOCK {
            return Err(Error::Usage(format!(
                "arithmetic on several values gives more than {MAX_NUMBERS_OF_A_BLOCK} results in \
                 one block; let only one side have several values"
            )));
        }
        let codes = Rc::new(combinations.codes);
        Ok(Self::build(codes, sides.len(), |code| {
            let [left, right] = sides[usize::from(code)];
            (left.iter()).flat_map(move |&a| right.iter().filter_map(move |&b| operator(a, b)))
        }))
    }

    pub fn to_text(&self) -> Evaluated {
        let mut text = Vec::new();
        Evaluated::build(Rc::clone(&self.codes), self.range(), |code, add| {
            for number in self.get(code) {
                text.clear();
                write!(text, "{number}").expect("memory takes any write");
                add(&text);
            }
        })
    }
}
