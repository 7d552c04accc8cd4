use bytemuck::Pod;
use headcount_store::Dictionary;

/// Distinct lists, numbered as they are first met.
pub(super) struct Lists<T> {
    known: Dictionary,
    items: Vec<T>,
    bounds: Vec<usize>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self {
            known: Dictionary::default(),
            items: Vec::new(),
            bounds: vec![0],
        }
    }
}

impl<T: Pod> Lists<T> {
    pub fn len(&self) -> usize {
        self.known.len()
    }

    pub fn has_items(&self) -> bool {
        !self.items.is_empty()
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[T] {
        &self.items[self.bounds[number as usize]..self.bounds[number as usize + 1]]
    }

    /// The number of `list`. If it is new, the items that `keep` accepts are stored under it.
    #[inline]
    pub fn intern(&mut self, list: &[T], keep: impl FnMut(&T) -> bool) -> u32 {
        let number = self.known.intern(bytemuck::cast_slice(list));
        if self.bounds.len() <= self.known.len() {
            self.items.extend(list.iter().copied().filter(keep));
            self.bounds.push(self.items.len());
        }
        number
    }

    pub fn clear(&mut self) {
        self.known.clear();
        self.items.clear();
        self.bounds.truncate(1);
    }

    pub fn size(&self) -> usize {
        2 * size_of_val(&self.items[..]) + 32 * self.len()
    }
}
