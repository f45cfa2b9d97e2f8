//! The evidence for Brown classes: which words are adjacent, and how each is spelt.

use std::collections::HashMap;

use crate::text::{EDGE, RankedText};

/// The side on which a context precedes its word. Arrays of two are indexed by side.
pub(super) const LEFT: usize = 0;
/// The side on which a context follows its word.
pub(super) const RIGHT: usize = 1;

/// The other side.
pub(super) const fn opposite(side: usize) -> usize {
    1 - side
}

/// How many of the commonest spelling cues are used.
const MAX_CUES: usize = 128;

/// The contexts of each word, with their counts.
///
/// A context is a word or, numbered after the words, one that has no class to learn: the edge of a
/// segment, any word that is too rare, and each spelling cue.
pub(super) struct Bigrams {
    pub contexts: [Vec<Vec<(u32, u32)>>; 2],
    /// How many contexts are not words.
    pub fixed: usize,
}

impl Bigrams {
    /// Counts the neighbours of the first `words` words of `text`.
    pub fn new(text: &RankedText, words: usize) -> Self {
        let (rare, edge) = (words as u32, words as u32 + 1);
        let contexts = [-1, 1].map(|offset| {
            text.tally(words, words + 2, |position, tally| {
                let neighbour = text.tokens[position.wrapping_add_signed(offset)];
                let context = if neighbour == EDGE {
                    edge
                } else {
                    neighbour.min(rare)
                };
                tally.add(context, 1);
            })
        });
        Self { contexts, fixed: 2 }
    }

    pub fn words(&self) -> usize {
        self.contexts[LEFT].len()
    }

    /// Counts each word's shape and ending as `weight` occurrences each of a context.
    ///
    /// That is nothing to a common word, and much of what is known about a rare one. The idea of
    /// such a prior is Clark's (2003).
    pub fn add_spelling(&mut self, text: &RankedText, weight: u32) {
        let cues: Vec<_> = text.words[..self.words()]
            .iter()
            .map(|word| cues(word.0))
            .collect();
        // The uncommon cues share one context, and the common ones are numbered after it.
        let other = (self.words() + self.fixed) as u32;
        let numbers: HashMap<_, u32> = commonest(&cues).into_iter().zip(other + 1..).collect();
        self.fixed += numbers.len() + 1;
        for (side, contexts) in self.contexts.iter_mut().enumerate() {
            for (contexts, cues) in contexts.iter_mut().zip(&cues) {
                let context = numbers.get(&(side, cues[side])).copied().unwrap_or(other);
                contexts.push((context, weight));
            }
        }
    }
}

/// The cues that most words share, each with its side.
fn commonest<'a>(cues: &[[&'a str; 2]]) -> Vec<(usize, &'a str)> {
    let mut words = HashMap::<_, usize>::new();
    for [shape, ending] in cues {
        *words.entry((LEFT, *shape)).or_default() += 1;
        *words.entry((RIGHT, *ending)).or_default() += 1;
    }
    let mut shared: Vec<_> = words.into_iter().filter(|&(_, words)| words > 1).collect();
    shared.sort_unstable_by_key(|&(cue, words)| (std::cmp::Reverse(words), cue));
    shared.truncate(MAX_CUES);
    shared.into_iter().map(|(cue, _)| cue).collect()
}

/// A word's shape, which counts as a context on its left, and its last two characters, on its
/// right.
fn cues(word: &str) -> [&str; 2] {
    let shape = match word.chars().next() {
        Some(first) if first.is_numeric() => "0",
        Some(first) if first.is_uppercase() => "A",
        Some(first) if first.is_alphabetic() => "a",
        _ => ".",
    };
    [shape, lexometry_language::ending(word, 2)]
}
