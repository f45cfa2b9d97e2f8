//! A bitext as the model sees it, and the cutting of pairs too long for the lattice.

use std::ops::Range;

use lexometry_base::{Rows, check};
use lexometry_corpus_index::Bitext;

use super::classes::{Classes, Spellings, Token};
use super::hmm::MAX_LEN;
use crate::Result;
use crate::sides::{SOURCE, TARGET, both};

/// How far the windows of a long pair overlap on each side.
const OVERLAP: usize = MAX_LEN / 4;

/// The source tokens and the target tokens of each pair.
pub(super) struct Encoded([Rows<Token>; 2]);

/// A part of a pair that the lattice can take.
pub(super) struct Window {
    /// The source and target words to look at.
    pub(super) words: [Range<usize>; 2],
    /// The source words whose links this window decides.
    pub(super) decides: Range<usize>,
}

impl Encoded {
    pub(super) fn new(bitext: &Bitext, classes: &[Classes; 2]) -> Result<Self> {
        let views = bitext.sides();
        let tokens = views[SOURCE].len() + views[TARGET].len();
        // The lists grow by doubling.
        check::memory("word alignment", 2 * tokens * size_of::<Token>())?;
        let mut spellings = Spellings::default();
        let token_of_word: [Vec<Token>; 2] = [SOURCE, TARGET].map(|side| {
            let token = |(_, word)| Token {
                class: classes[side].of(word),
                spelling: spellings.of(word),
            };
            views[side].vocabulary().iter().map(token).collect()
        });
        Ok(Self(both(|side| {
            let (view, tokens) = (&views[side], &token_of_word[side]);
            let encode = |segment| view.ids(segment).map(|word| tokens[word.index()]);
            view.segments().map(encode).collect()
        })))
    }

    pub(super) fn len(&self) -> usize {
        self.0[SOURCE].len()
    }

    pub(super) fn pair(&self, row: usize) -> [&[Token]; 2] {
        [&self.0[SOURCE][row], &self.0[TARGET][row]]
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

/// Equal parts of both sides along their diagonal, each with `overlap` more words at both ends.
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
