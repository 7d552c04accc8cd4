use crate::Dictionary;

/// The results of a slow function for the texts that it was given lately. A scan meets the same names
/// and words in every block, so a thread keeps one of these from block to block.
#[derive(Debug)]
pub struct Memo<T> {
    texts: Dictionary,
    results: Vec<T>,
    most_bytes: usize,
}

impl<T> Memo<T> {
    /// It forgets everything whenever its texts take more than `most_bytes`.
    pub fn new(most_bytes: usize) -> Self {
        Self {
            texts: Dictionary::default(),
            results: Vec::new(),
            most_bytes,
        }
    }

    /// The result for `text`, which `work` gives unless it is remembered.
    #[inline]
    pub fn get(&mut self, text: &[u8], work: impl FnOnce(&[u8]) -> T) -> &T {
        // A text has no result if its `work` panicked.
        if self.texts.size() > self.most_bytes || self.texts.len() > self.results.len() {
            self.texts.clear();
            self.results.clear();
        }
        let number = self.texts.intern(text) as usize;
        if number == self.results.len() {
            self.results.push(work(text));
        }
        &self.results[number]
    }
}

#[test]
fn results_are_right_before_and_after_it_forgets() {
    let (mut memo, mut calls) = (Memo::new(2000), 0);
    for number in (0..3000_usize).map(|it| it / 3) {
        let work = |text: &[u8]| {
            calls += 1;
            text.to_vec()
        };
        assert_eq!(memo.get(&number.to_le_bytes(), work), &number.to_le_bytes());
    }
    assert!((1001..1100).contains(&calls), "{calls}");
}
