/// A weight for each of many numbers, of which few are used at a time.
#[derive(Default)]
pub(super) struct Weights {
    weights: Vec<u32>,
    /// The numbers with a weight are `touched[..len]`.
    touched: Vec<u32>,
    len: usize,
}

impl Weights {
    pub fn fit(&mut self, numbers: usize) {
        self.weights.resize(numbers, 0);
        self.touched.resize(numbers + 1, 0);
    }

    /// Whether a number is new cannot be predicted, so this has no branch on it.
    #[inline]
    pub fn add_each(&mut self, numbers: &[u32], weight: u32) {
        let (weights, touched, mut len) = (&mut self.weights[..], &mut self.touched[..], self.len);
        let mut add = |number: u32| {
            let total = &mut weights[number as usize];
            let is_new = *total == 0;
            *total += weight;
            is_new
        };
        // A load can be made to wait for every earlier store whose address is not yet known, so
        // four are loaded before any is stored in `touched`.
        let (fours, rest) = numbers.as_chunks::<4>();
        let mut note = |number, is_new| {
            touched[len] = number;
            len += usize::from(is_new);
        };
        for &four in fours {
            let are_new = four.map(&mut add);
            (0..4).for_each(|at| note(four[at], are_new[at]));
        }
        rest.iter().for_each(|&number| note(number, add(number)));
        self.len = len;
    }

    /// Notes a number as used, whatever its weight.
    #[inline]
    pub fn mark(&mut self, number: u32) {
        if self.weights[number as usize] == 0 {
            self.add_each(&[number], 1);
        }
    }

    #[inline]
    pub fn drain(&mut self) -> impl Iterator<Item = (u32, u32)> {
        let (weights, len) = (&mut self.weights[..], std::mem::take(&mut self.len));
        let take = move |&number: &u32| (number, std::mem::take(&mut weights[number as usize]));
        self.touched[..len].iter().map(take)
    }
}
