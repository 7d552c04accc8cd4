use std::cmp::Reverse;

/// The items with the highest scores, and among equals the lowest keys, out of any number.
pub(crate) struct TopK<T> {
    limit: usize,
    /// How many more are kept if they tie with the last. If there may be any, the caller breaks ties,
    /// so keys are not compared, and it is by chance which are kept when there are too many.
    ties: usize,
    pub offered: u64,
    items: Vec<(Reverse<u128>, Vec<u8>, T)>,
    /// How many items are sorted, so that the last of them is the one to beat.
    sorted: usize,
}

impl<T> TopK<T> {
    pub fn new(limit: usize) -> Self {
        Self::with_ties(limit, 0)
    }

    pub fn with_ties(limit: usize, ties: usize) -> Self {
        Self {
            limit,
            ties,
            offered: 0,
            items: Vec::new(),
            sorted: 0,
        }
    }

    /// `item` is called only if it may be among the best.
    #[inline]
    pub fn offer(&mut self, score: u128, key: &[u8], item: impl FnOnce() -> T) {
        self.offered += 1;
        if let Some((Reverse(last), last_key, _)) = self.items[..self.sorted].last() {
            let loses_tie = || match self.ties {
                0 => key > &last_key[..],
                ties => self.sorted - self.limit == ties,
            };
            if score < *last || score == *last && loses_tie() {
                return;
            }
        }
        self.items.push((Reverse(score), key.to_vec(), item()));
        if self.items.len() / 2 >= self.limit.max(self.sorted) {
            self.trim();
            self.sorted = self.items.len();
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
        match self.ties {
            0 => (self.items).sort_unstable_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1))),
            _ => self.items.sort_unstable_by_key(|item| item.0),
        }
        if let Some(&(last, ..)) = self.items.get(self.limit - 1) {
            let with_ties = self.items.partition_point(|item| item.0 <= last);
            self.items.truncate(with_ties.min(self.limit + self.ties));
        }
    }
}
