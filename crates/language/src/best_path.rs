//! The best way to cut a run of characters into words.

use std::ops::{Add, Range};

/// Viterbi's search for the cut with the highest sum of word scores. Keep one for many runs, since
/// it reuses its memory.
///
/// ```
/// # use lexometry_language::BestPath;
/// // Any single piece scores 0, and the last two together score 1.
/// let mut words = Vec::new();
/// let offer_words = |start: usize, offer: &mut dyn FnMut(usize, f32)| {
///     offer(1, 0.0);
///     if start == 1 {
///         offer(2, 1.0);
///     }
/// };
/// BestPath::new(0.0).cut(3, offer_words, |word| words.push(word));
/// assert_eq!(words, [0..1, 1..3]);
/// ```
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct BestPath<S> {
    margin: S,
    /// For each piece, the score of the best path from there and the length of its first word.
    best: Vec<(S, usize)>,
}

impl<S: Copy + Default + PartialOrd + Add<Output = S>> BestPath<S> {
    /// A search in which a word must beat those offered before it by more than `margin`.
    pub fn new(margin: S) -> Self {
        Self {
            margin,
            best: Vec::new(),
        }
    }

    /// Cuts `len` pieces. `words(start, offer)` offers the length and score of each word that may
    /// begin there, the single piece among them. `take` gets the chosen words in order.
    #[inline]
    pub fn cut(
        &mut self,
        len: usize,
        mut words: impl FnMut(usize, &mut dyn FnMut(usize, S)),
        mut take: impl FnMut(Range<usize>),
    ) {
        self.best.clear();
        self.best.resize(len + 1, (S::default(), 0));
        // From the right, so that the path is read from the left.
        for start in (0..len).rev() {
            let mut choice: Option<(S, usize)> = None;
            words(start, &mut |word_len, score| {
                let total = score + self.best[start + word_len].0;
                if choice.is_none_or(|(highest, _)| total > highest + self.margin) {
                    choice = Some((total, word_len));
                }
            });
            self.best[start] = choice.unwrap_or((self.best[start + 1].0, 1));
        }
        let mut start = 0;
        while start < len {
            let end = start + self.best[start].1;
            take(start..end);
            start = end;
        }
    }
}
