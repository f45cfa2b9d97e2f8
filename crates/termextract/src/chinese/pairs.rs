//! Sproat and Shih's grouping of characters by mutual information.

use std::ops::Range;

use foldhash::HashMap;
use lexometry_association::{Measure, Pairs};
use lexometry_corpus_index::{Case, View};
use lexometry_language::Tokenizer;

use super::{han_corpus, tokenize_runs};
use crate::Result;

/// The default threshold, in bits.
const THRESHOLD: f64 = 2.5;

/// Groups adjacent characters into two-character words, the most strongly associated pair first,
/// down to a threshold.
///
/// ```
/// # use lexometry_corpus_index::Tokenizer;
/// # use lexometry_termextract::PairGrouper;
/// let scores = [(['火', '車'], 7.31), (['車', '回'], 2.06), (['回', '家'], 4.69)];
/// assert_eq!(PairGrouper::from_scores(scores).split("坐火車回家"), ["坐", "火車", "回家"]);
/// ```
#[derive(Clone, Debug)]
pub struct PairGrouper {
    scores: HashMap<[char; 2], f64>,
    threshold: f64,
}

impl PairGrouper {
    /// Takes the mutual information, in bits, of each pair of characters in a corpus or view.
    pub fn train(view: impl Into<View>) -> Result<Self> {
        let characters = han_corpus(&view.into())?.view().case(Case::Written);
        let finder = Pairs::new().min_frequency(1).measure(Measure::Pmi);
        let pairs = finder.find(characters)?;
        let scores = pairs.iter().filter_map(|pair| {
            let characters = [pair.first.chars().next()?, pair.second.chars().next()?];
            Some((characters, pair.score))
        });
        Ok(Self::from_scores(scores))
    }

    /// Takes your own scores.
    pub fn from_scores(scores: impl IntoIterator<Item = ([char; 2], f64)>) -> Self {
        Self {
            scores: scores.into_iter().collect(),
            threshold: THRESHOLD,
        }
    }

    /// The score below which characters are not grouped; 2.5 by default.
    pub fn threshold(self, threshold: f64) -> Self {
        Self { threshold, ..self }
    }
}

impl Tokenizer for PairGrouper {
    fn name(&self) -> &str {
        "mutual information"
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        tokenize_runs(text, emit, |run, word| {
            let chars: Vec<_> = run.chars().collect();
            let mut pairs = Vec::new();
            for (at, pair) in chars.windows(2).enumerate() {
                if let Some(&score) = self.scores.get(&[pair[0], pair[1]])
                    && score >= self.threshold
                {
                    pairs.push((at, score));
                }
            }
            pairs.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            // The bytes of the word that begins at each character; none at the second of a pair.
            let mut lens: Vec<_> = chars.iter().map(|c| c.len_utf8()).collect();
            for (at, _) in pairs {
                let is_single = |place: usize| lens[place] == chars[place].len_utf8();
                if is_single(at) && is_single(at + 1) {
                    lens[at] += std::mem::take(&mut lens[at + 1]);
                }
            }
            lens.into_iter().filter(|&len| len > 0).for_each(word);
        });
    }
}
