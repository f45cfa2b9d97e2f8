//! A bitext as the model sees it, and the cutting of pairs too long for the lattice.

use std::ops::Range;

use lexometry_corpus_index::{Bitext, View};

use super::classes::{Classes, Spellings, Token};
use super::hmm::MAX_LEN;

/// How far the windows of a long pair overlap on each side.
const OVERLAP: usize = MAX_LEN / 4;

pub(super) struct Encoded<'a> {
    bitext: &'a Bitext,
    /// The token at each position of each side.
    tokens: [Vec<Token>; 2],
}

/// A part of a pair that the lattice can take.
pub(super) struct Window {
    /// The source and target words to look at.
    pub(super) words: [Range<usize>; 2],
    /// The source words whose links this window decides.
    pub(super) decides: Range<usize>,
}

impl<'a> Encoded<'a> {
    pub(super) fn new(bitext: &'a Bitext, classes: &[Classes; 2]) -> Self {
        let (views, mut spellings) = (views(bitext), Spellings::default());
        let types = [0, 1].map(|side| {
            let token = |(_, word)| Token {
                class: classes[side].of(word),
                spelling: spellings.of(word),
            };
            views[side]
                .vocabulary()
                .iter()
                .map(token)
                .collect::<Vec<_>>()
        });
        let encode = |side: usize| {
            let mut tokens = Vec::with_capacity(views[side].len());
            for segment in views[side].segments() {
                tokens.extend(
                    views[side]
                        .ids(segment)
                        .map(|word| types[side][word.index()]),
                );
            }
            tokens
        };
        Self {
            bitext,
            tokens: rayon::join(|| encode(0), || encode(1)).into(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.bitext.len()
    }

    pub(super) fn pair(&self, row: usize) -> [&[Token]; 2] {
        let (source, target) = self.bitext.pair(row);
        [
            &self.tokens[0][source.range()],
            &self.tokens[1][target.range()],
        ]
    }

    /// What there is to learn from: every pair, the long ones cut along their diagonal.
    pub(super) fn pieces(&self) -> Vec<[&[Token]; 2]> {
        let pairs = (0..self.len()).map(|row| self.pair(row));
        let pieces = pairs
            .flat_map(|pair| windows(pair.map(<[_]>::len), 0).map(move |window| window.of(pair)));
        pieces.collect()
    }
}

impl Window {
    /// Overlapping windows that decide each source word once. A pair with an empty side has none.
    pub(super) fn covering(lens: [usize; 2]) -> impl Iterator<Item = Self> {
        windows(lens, OVERLAP)
    }

    pub(super) fn of<'a>(&self, pair: [&'a [Token]; 2]) -> [&'a [Token]; 2] {
        [0, 1].map(|side| &pair[side][self.words[side].clone()])
    }
}

fn windows(lens: [usize; 2], overlap: usize) -> impl Iterator<Item = Window> {
    let longer = lens[0].max(lens[1]);
    let count = if longer <= MAX_LEN {
        1
    } else {
        longer.div_ceil(MAX_LEN - 2 * OVERLAP)
    };
    let windows = (0..count).map(move |number| {
        let core = lens.map(|len| number * len / count..(number + 1) * len / count);
        let words = [0, 1].map(|side| {
            core[side].start.saturating_sub(overlap)..(core[side].end + overlap).min(lens[side])
        });
        Window {
            words,
            decides: core[0].clone(),
        }
    });
    windows.filter(|window| !window.decides.is_empty() && !window.words[1].is_empty())
}

pub(super) fn views(bitext: &Bitext) -> [View; 2] {
    [bitext.source().view(), bitext.target().view()]
}
