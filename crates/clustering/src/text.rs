//! A view's words ranked by frequency, with the places where each occurs.

use std::{cmp::Reverse, collections::HashMap};

use lexometry_base::{Rows, Tally, check};
use lexometry_corpus_index::{Folding, View, WordId};
use rayon::prelude::*;

use crate::Result;

/// Stands in [`RankedText::tokens`] before and after each segment.
pub(crate) const EDGE: u32 = u32::MAX;

/// Into how many jobs the counting is cut at least.
const MIN_JOBS: usize = 256;

/// The text of a view. A word is known by its rank: the commonest is 0, and ties are alphabetical.
pub(crate) struct RankedText<'a> {
    pub view: &'a View,
    /// Each word that occurs, as it is usually written, and its frequency.
    pub words: Vec<(&'a str, u32)>,
    pub tokens: Vec<u32>,
    /// Where each word is in `tokens`.
    positions: Rows<u32>,
}

impl<'a> RankedText<'a> {
    pub fn new(view: &'a View) -> Result<Self> {
        let frequencies = view.frequencies();
        let mut ids: Vec<WordId> = (0..frequencies.len() as u32).map(WordId).collect();
        ids.retain(|id| frequencies[id.index()] > 0);
        ids.sort_by_key(|id| Reverse(frequencies[id.index()]));
        let mut ranks = vec![0; frequencies.len()];
        for (rank, id) in (0..).zip(&ids) {
            ranks[id.index()] = rank;
        }
        let mut tokens = vec![EDGE];
        for segment in view.segments() {
            tokens.extend(view.ids(segment).map(|id| ranks[id.index()]));
            tokens.push(EDGE);
        }
        check::range("tokens and segments", tokens.len(), 1..=u32::MAX as usize)?;
        let occurrences = tokens
            .iter()
            .copied()
            .zip(0..)
            .filter(|&(word, _)| word != EDGE);
        let positions = Rows::grouped(ids.len(), occurrences);
        let words = ids
            .iter()
            .map(|&id| (view.spelling(id), frequencies[id.index()]));
        Ok(Self {
            view,
            words: words.collect(),
            tokens,
            positions,
        })
    }

    /// Finds the words in any form that the view takes for them, by their place in a list.
    pub fn finder<'w>(&self, words: impl Iterator<Item = &'w str>) -> Finder {
        let keys = words.map(|word| self.view.form(word).into());
        Finder {
            folding: self.view.is_folded().then(|| self.view.folding()),
            places: keys.zip(0..).collect(),
        }
    }

    /// How many words reach `min_frequency`.
    pub fn frequent(&self, min_frequency: usize) -> usize {
        self.words
            .partition_point(|word| word.1 as usize >= min_frequency)
    }

    /// For each of the first `words` words, the sums of what `count` adds, under keys below
    /// `keys`, at each of its positions.
    pub fn tally(
        &self,
        words: usize,
        keys: usize,
        count: impl Fn(usize, &mut Tally<u32>) + Sync,
    ) -> Vec<Vec<(u32, u32)>> {
        let row = |tally: &mut Tally<u32>, word: u32| {
            tally.clear();
            for &position in &self.positions[word as usize] {
                count(position as usize, tally);
            }
            tally.iter().collect()
        };
        // The first few words hold half the text, so jobs must be short for threads to share them.
        let jobs = (0..words as u32)
            .into_par_iter()
            .with_max_len(words / MIN_JOBS + 1);
        jobs.map_init(|| Tally::new(keys), row).collect()
    }
}

/// The place of each word in a list.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finder {
    folding: Option<Folding>,
    places: HashMap<Box<str>, usize>,
}

impl Finder {
    pub fn place(&self, word: &str) -> Option<usize> {
        let key = self
            .folding
            .map_or(word.into(), |folding| folding.fold(word));
        self.places.get(&*key).copied()
    }
}
