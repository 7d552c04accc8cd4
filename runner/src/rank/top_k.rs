use std::cmp::Reverse;

/// The items with the highest scores, and among equals the lowest keys, out of any number.
pub(super) struct TopK<T> {
    limit: usize,
    pub offered: u64,
    items: Vec<(Reverse<u128>, Vec<u8>, T)>,
    /// Whether `items[..limit]` are sorted, so that the last of them is the one to beat.
    is_full: bool,
}

impl<T> TopK<T> {
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            offered: 0,
            items: Vec::new(),
            is_full: false,
        }
    }

    /// `item` is called only if it may be among the best.
    #[inline]
    pub fn offer(&mut self, score: u128, key: &[u8], item: impl FnOnce() -> T) {
        self.offered += 1;
        if self.is_full {
            let (last, last_key, _) = &self.items[self.limit - 1];
            if (Reverse(score), key) > (*last, last_key) {
                return;
            }
        }
        self.items.push((Reverse(score), key.to_vec(), item()));
        if self.items.len() / 2 >= self.limit {
            self.trim();
            self.is_full = true;
        }
    }

    pub fn append(&mut self, other: Self) {
        self.offered += other.offered;
        self.items.extend(other.items);
    }

    /// The best items in order, with their scores and keys.
    pub fn into_sorted(mut self) -> impl ExactSizeIterator<Item = (u128, Vec<u8>, T)> {
        self.trim();
        let items = self.items.into_iter();
        items.map(|(Reverse(score), key, item)| (score, key, item))
    }

    fn trim(&mut self) {
        self.items
            .sort_unstable_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        self.items.truncate(self.limit);
    }
}
