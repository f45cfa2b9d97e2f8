//! A counter for small keys that is cheap to empty.

/// Sums positive amounts by key, and remembers which keys it has seen.
#[derive(Debug, Clone)]
#[doc(hidden)]
pub struct Tally<T> {
    sums: Vec<T>,
    /// The first `seen` are the keys whose sum is not zero.
    keys: Vec<u32>,
    seen: usize,
}

impl<T: Copy + Default + PartialEq + std::ops::AddAssign> Tally<T> {
    /// A tally for keys below `keys`.
    pub fn new(keys: usize) -> Self {
        Self {
            sums: vec![T::default(); keys],
            keys: vec![0; keys + 1],
            seen: 0,
        }
    }

    /// Adds an amount. Whether a key is new is unpredictable, so this does not branch on it.
    #[inline]
    pub fn add(&mut self, key: u32, amount: T) {
        let sum = &mut self.sums[key as usize];
        self.keys[self.seen] = key;
        self.seen += usize::from(*sum == T::default() && amount != T::default());
        *sum += amount;
    }

    /// The sum of a key.
    #[inline]
    pub fn get(&self, key: u32) -> T {
        self.sums[key as usize]
    }

    /// The keys and their sums, in order of first appearance.
    pub fn iter(&self) -> impl Iterator<Item = (u32, T)> {
        self.keys[..self.seen]
            .iter()
            .map(|&key| (key, self.get(key)))
    }

    /// Hands over the keys and their sums, in order of first appearance, and starts again from
    /// zero.
    #[inline]
    pub fn drain(&mut self, mut visit: impl FnMut(u32, T)) {
        let keys = &self.keys[..std::mem::take(&mut self.seen)];
        keys.iter()
            .for_each(|&key| visit(key, std::mem::take(&mut self.sums[key as usize])));
    }

    /// Like [`drain`](Self::drain), as a list.
    pub fn take(&mut self) -> Vec<(u32, T)> {
        let mut sums = Vec::with_capacity(self.seen);
        self.drain(|key, sum| sums.push((key, sum)));
        sums
    }

    /// Starts again from zero.
    pub fn clear(&mut self) {
        self.drain(|_, _| {});
    }
}
