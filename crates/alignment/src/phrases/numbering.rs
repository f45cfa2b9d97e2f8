//! Numbers for the phrases of one side. Equal phrases are neighbours in the suffix array, so the
//! rank of the first, with the length, names them all: nothing is hashed.

use lexometry_corpus_index::{Position, Span, View};

/// A source phrase's number and a target phrase's in one integer, which sorts quickly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct PairKey(u64);

impl PairKey {
    pub(super) fn new(source: u32, target: u32) -> Self {
        Self(u64::from(source) << 32 | u64::from(target))
    }

    pub(super) fn numbers(self) -> [usize; 2] {
        [(self.0 >> 32) as usize, self.0 as u32 as usize]
    }
}

/// The phrases of a view, numbered in alphabetical order.
pub(super) struct Phrases<'a> {
    suffixes: &'a [Position],
    max_len: usize,
    /// The view's runs of tokens, and how many of its tokens come before each.
    runs: &'a [Span],
    tokens_before: Vec<usize>,
    /// For each token of the view, the number of the phrase of each length that begins there.
    numbers: Vec<u32>,
}

impl<'a> Phrases<'a> {
    pub(super) fn new(view: &'a View, max_len: usize) -> Self {
        let index = view.index();
        let mut tokens_before = vec![0];
        for (number, run) in view.spans().iter().enumerate() {
            tokens_before.push(tokens_before[number] + run.len());
        }
        let mut phrases = Self {
            suffixes: index.suffixes(),
            max_len,
            runs: view.spans(),
            tokens_before,
            numbers: vec![0; view.len() * max_len],
        };
        let mut current = vec![0; max_len];
        for (rank, (&position, &shared)) in index.suffixes().iter().zip(index.lcp()).enumerate() {
            // The phrases that this suffix shares with the one before it keep their numbers.
            for (last, number) in current.iter_mut().enumerate().skip(shared.into()) {
                *number = (rank * max_len + last) as u32;
            }
            let start = phrases.token(position) * max_len;
            phrases.numbers[start..][..max_len].copy_from_slice(&current);
        }
        phrases
    }

    /// More than any phrase's number.
    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    /// A position's place among the view's own tokens.
    #[inline]
    pub(super) fn token(&self, position: Position) -> usize {
        let run = self.runs[1..].partition_point(|run| run.start <= position);
        self.tokens_before[run] + position.index() - self.runs[run].start.index()
    }

    /// The number of the phrase of `len` words that begins at a [token](Self::token).
    #[inline]
    pub(super) fn number(&self, token: usize, len: usize) -> u32 {
        self.numbers[token * self.max_len + len - 1]
    }

    /// The numbers of a phrase and of every phrase inside it.
    pub(super) fn parts(&self, number: usize) -> Vec<u32> {
        let phrase = self.example(number);
        let first = self.token(phrase.start);
        let mut parts = Vec::new();
        for skipped in 0..phrase.len() {
            let lens = 1..=phrase.len() - skipped;
            parts.extend(lens.map(|len| self.number(first + skipped, len)));
        }
        parts
    }

    /// One occurrence of a phrase.
    pub(super) fn example(&self, number: usize) -> Span {
        let (rank, last) = (number / self.max_len, number % self.max_len);
        Span::at(self.suffixes[rank], last + 1)
    }
}
