//! The evidence for Brown classes: which words are adjacent, and how each is spelt.

use crate::spelling::Cues;

use crate::{
    Result,
    text::{EDGE, RankedText},
};

/// The side on which a context precedes its word. Arrays of two are indexed by side.
pub(super) const LEFT: usize = 0;
/// The side on which a context follows its word.
pub(super) const RIGHT: usize = 1;

/// The other side.
pub(super) const fn opposite(side: usize) -> usize {
    1 - side
}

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
    pub fn new(text: &RankedText, words: usize) -> Result<Self> {
        let (rare, edge) = (words as u32, words as u32 + 1);
        let [left, right] = [-1, 1].map(|offset| {
            text.tally(words, words + 2, |tokens, position, tally| {
                let neighbour = tokens[position.wrapping_add_signed(offset)];
                let context = if neighbour == EDGE {
                    edge
                } else {
                    neighbour.min(rare)
                };
                tally.add(context, 1);
            })
        });
        Ok(Self {
            contexts: [left?, right?],
            fixed: 2,
        })
    }

    pub fn words(&self) -> usize {
        self.contexts[LEFT].len()
    }

    /// Counts each word's shape and ending as `weight` occurrences each of a context.
    ///
    /// That is nothing to a common word, and much of what is known about a rare one. The shape
    /// is a context on the left, and the ending one on the right.
    pub fn add_spelling(&mut self, text: &RankedText, weight: u32) {
        let cues = Cues::new(&text.words[..self.words()]);
        let first = (self.words() + self.fixed) as u32;
        self.fixed += cues.count;
        for (side, contexts) in self.contexts.iter_mut().enumerate() {
            for (contexts, cues) in contexts.iter_mut().zip(&cues.of_words) {
                contexts.push((first + cues[side], weight));
            }
        }
    }
}
