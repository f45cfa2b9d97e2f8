//! The evidence for Brown classes: which words are adjacent, and how each is spelt.

use std::collections::HashMap;

use crate::text::{EDGE, Text};

/// The side on which a context precedes its word. Arrays of two are indexed by side.
pub(super) const LEFT: usize = 0;
/// The side on which a context follows its word.
pub(super) const RIGHT: usize = 1;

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
    pub fn new(text: &Text, words: usize) -> Self {
        let (rare, edge) = (words as u32, words as u32 + 1);
        let contexts = [-1, 1].map(|offset| {
            text.tally(words, words + 2, |position, tally| {
                let neighbour = text.tokens[position.wrapping_add_signed(offset)];
                tally.add(
                    if neighbour == EDGE {
                        edge
                    } else {
                        neighbour.min(rare)
                    },
                    1,
                );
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
    pub fn add_spelling(&mut self, text: &Text, weight: u32) {
        let cues: Vec<_> = text.words[..self.words()]
            .iter()
            .map(|word| cues(word.0))
            .collect();
        let mut types = HashMap::new();
        for (side, &cue) in cues.iter().flat_map(|cues| cues.iter().enumerate()) {
            *types.entry((side, cue)).or_insert(0) += 1;
        }
        let mut common: Vec<_> = types.into_iter().filter(|&(_, types)| types > 1).collect();
        common.sort_unstable_by_key(|&(cue, types)| (std::cmp::Reverse(types), cue));
        common.truncate(MAX_CUES);
        let other = (self.words() + self.fixed) as u32;
        let numbers: HashMap<_, u32> = common.iter().map(|cue| cue.0).zip(other + 1..).collect();
        self.fixed += numbers.len() + 1;
        for (side, contexts) in self.contexts.iter_mut().enumerate() {
            for (contexts, cues) in contexts.iter_mut().zip(&cues) {
                contexts.push((*numbers.get(&(side, cues[side])).unwrap_or(&other), weight));
            }
        }
    }
}

/// A word's shape and its ending.
fn cues(word: &str) -> [&str; 2] {
    let shape = match word.chars().next() {
        Some(first) if first.is_numeric() => "0",
        Some(first) if first.is_uppercase() => "A",
        Some(first) if first.is_alphabetic() => "a",
        _ => ".",
    };
    let ending = word
        .char_indices()
        .rev()
        .nth(1)
        .map_or(word, |(start, _)| &word[start..]);
    [shape, ending]
}
