use std::cmp::Reverse;

/// The items with the highest scores, and among equals the lowest keys, out of any number.
pub(super) struct Leaders<T> {
    limit: usize,
    offered: u64,
    items: Vec<(Reverse<u128>, Vec<u8>, T)>,
    /// Whether `items[..limit]` are sorted, so that the last of them is the one to beat.
    has_bar: bool,
}

impl<T> Leaders<T> {
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            offered: 0,
            items: Vec::new(),
            has_bar: false,
        }
    }

    /// Counts an item, and says whether it is worth making and pushing.
    pub fn admits(&mut self, score: u128, key: &[u8]) -> bool {
        self.offered += 1;
        if self.items.len() / 2 >= self.limit {
            self.trim();
            self.has_bar = true;
        }
        !self.has_bar || {
            let (bar, bar_key, _) = &self.items[self.limit - 1];
            (Reverse(score), key) < (*bar, bar_key)
        }
    }

    pub fn push(&mut self, score: u128, key: Vec<u8>, item: T) {
        self.items.push((Reverse(score), key, item));
    }

    /// The item that was just pushed.
    pub fn last(&mut self) -> &mut T {
        let last = self.items.len() - 1;
        &mut self.items[last].2
    }

    /// How many items were offered, and the leaders in order.
    pub fn take(&mut self) -> (u64, Vec<(Vec<u8>, T)>) {
        self.trim();
        let Self { offered, items, .. } = std::mem::replace(self, Self::new(self.limit));
        let items = items.into_iter().map(|(_, key, item)| (key, item));
        (offered, items.collect())
    }

    fn trim(&mut self) {
        self.items
            .sort_unstable_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        self.items.truncate(self.limit);
    }
}
