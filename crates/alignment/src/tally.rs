//! Sums by small integer key, for counting what co-occurs with one word at a time.

/// A dense array of sums that remembers which keys it holds, so that emptying it is cheap.
pub(crate) struct Tally {
    sums: Vec<f32>,
    keys: Vec<u32>,
}

impl Tally {
    pub(crate) fn new(keys: usize) -> Self {
        Self { sums: vec![0.0; keys], keys: Vec::new() }
    }

    /// Adds a positive amount.
    #[inline]
    pub(crate) fn add(&mut self, key: u32, amount: f32) {
        let sum = &mut self.sums[key as usize];
        if *sum == 0.0 {
            self.keys.push(key);
        }
        *sum += amount;
    }

    /// Takes the sums out, in the order in which their keys first came.
    pub(crate) fn take(&mut self) -> Vec<(u32, f32)> {
        let sums = &mut self.sums;
        self.keys.drain(..).map(|key| (key, std::mem::take(&mut sums[key as usize]))).collect()
    }
}
