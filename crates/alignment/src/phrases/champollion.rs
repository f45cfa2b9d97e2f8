//! Translating collocations by Dice, after Smadja, McKeown and Hatzivassiloglou (1996).

use std::{cmp::Reverse, collections::BTreeMap};

use lexometry_association::Measure;
use lexometry_association::Tally;
use lexometry_concordance::Query;
use lexometry_corpus_index::{Bitext, Position, Span, View, WordId};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cooccurrence::{association, set};
use crate::function_words::{Role, roles};
use crate::rows::Rows;
use crate::{Result, WordPair};

/// How many target words are candidates, and how many sets of each size are extended.
const CANDIDATES: usize = 20;
/// The most content words in a translation.
const MAX_WORDS: usize = 6;
/// The Dice coefficient that a translation must reach.
const MIN_DICE: f64 = 0.1;
/// The share of each part's pairs with the collocation that a larger set of words must keep.
/// Otherwise a word that happens to be in two of those pairs would join the translation.
const MIN_KEPT: f64 = 0.4;
/// The share of its occurrences in which a rigid translation has the very same form.
const RIGID_SHARE: f64 = 0.6;

/// The translation of a collocation. See [`Champollion`] for an example.
///
/// ```
/// # let bitext = lexometry_corpus_index::Bitext::from_pairs([("red wine", "vin rouge"); 2])?;
/// let found = lexometry_alignment::Champollion::new(&bitext).min_frequency(1).translate("red wine")?;
/// assert_eq!(found.map(|translation| translation.frequency), Some(2));
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Translation {
    /// The collocation, as it was given.
    pub source: String,
    /// The translation's content words in their usual order, with `…` where others intervene.
    pub target: String,
    /// Those words, in that order.
    pub words: Vec<String>,
    /// The commonest whole phrase from the first of the words to the last.
    pub example: String,
    /// Whether that phrase is the rule, and not one of many.
    pub is_rigid: bool,
    /// The pairs that have both the collocation and all the words.
    pub frequency: usize,
    /// The Dice coefficient of the collocation and the words, over pairs.
    pub score: f64,
}

impl From<Translation> for WordPair {
    fn from(
        Translation {
            source,
            target,
            frequency,
            score,
            ..
        }: Translation,
    ) -> Self {
        Self {
            source,
            target,
            frequency,
            score,
        }
    }
}

/// Finds the set of target words that best goes with a source collocation. It needs no word links.
///
/// ```
/// use lexometry_alignment::Champollion;
/// use lexometry_corpus_index::Bitext;
///
/// let bitext = Bitext::from_pairs([
///     ("make a decision", "prendre une décision"),
///     ("make this hard decision", "prendre cette dure décision"),
///     ("take the train", "prendre le train"),
///     ("a good decision", "une bonne décision"),
/// ])?;
/// let translation = Champollion::new(&bitext).translate("make … decision")?.expect("it occurs twice");
/// assert_eq!((&*translation.target, translation.is_rigid), ("prendre … décision", false));
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Champollion {
    bitext: Bitext,
    target: View,
    /// The content words of each pair's target.
    words: Rows<u32>,
    /// The pairs that hold each content word.
    holders: Rows<u32>,
    min_frequency: usize,
}

/// Target words, and the pairs that hold them all.
#[derive(Clone)]
struct Group {
    words: Vec<u32>,
    pairs: Vec<u32>,
    /// Those of the pairs that hold the collocation too.
    joint: Vec<u32>,
    dice: f64,
}

impl Champollion {
    /// Indexes a bitext. Function words are the target language's stop words or, if the bitext
    /// does not name its languages, the words that look like them by frequency and length.
    pub fn new(bitext: &Bitext) -> Self {
        let (source, target) = (bitext.source().view(), bitext.target().view());
        let index_target = || {
            let roles = roles(&target);
            let content = |span| {
                target
                    .ids(span)
                    .filter(|word| roles[word.index()] == Role::Content)
                    .map(|word| word.0)
            };
            let words: Rows<u32> = target.segments().map(|span| set(content(span))).collect();
            (
                Rows::inverted(words.iter().map(|words| words.iter().copied()), roles.len()),
                words,
            )
        };
        let (_, (holders, words)) = rayon::join(|| source.index(), index_target);
        Self {
            bitext: bitext.clone(),
            target,
            words,
            holders,
            min_frequency: 2,
        }
    }

    /// How many pairs must hold both a collocation and its translation: 2 by default.
    pub fn min_frequency(self, min_frequency: usize) -> Self {
        Self {
            min_frequency,
            ..self
        }
    }

    /// The best translation, if any is good enough. The collocation is a plain concordance query,
    /// in which `…` or `...` is a gap too: `make … decision*`. Of equals, the shorter wins.
    ///
    /// # Errors
    /// If the collocation is not a valid query.
    pub fn translate(&self, collocation: &str) -> Result<Option<Translation>> {
        let source = self.bitext.source();
        let hits =
            Query::parse(&collocation.replace("...", "…").replace('…', " * "))?.find(source)?;
        let pairs = set(hits.spans().map(|span| source.segment_at(span.start).0));
        Ok(self
            .best_group(&pairs)
            .map(|group| self.describe(collocation, &group)))
    }

    /// Translates a list in parallel, and keeps its order.
    ///
    /// # Errors
    /// If a collocation is not a valid query.
    pub fn translate_all(
        &self,
        collocations: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<Option<Translation>>> {
        let results: Vec<_> = collocations
            .par_iter()
            .map(|it| self.translate(it.as_ref()))
            .collect();
        results.into_iter().collect()
    }

    fn best_group(&self, pairs: &[u32]) -> Option<Group> {
        let score = |measure: Measure, joint: usize, marginal: usize| {
            association(measure, joint, [pairs.len(), marginal], self.bitext.len())
        };
        let group = |words, all: Vec<u32>, joint: Vec<u32>| Group {
            dice: score(Measure::Dice, joint.len(), all.len()),
            words,
            pairs: all,
            joint,
        };

        // A word of the translation may have a low Dice coefficient by itself, so G² chooses them.
        let mut tally = Tally::new(self.holders.len());
        pairs
            .iter()
            .flat_map(|&pair| &self.words[pair as usize])
            .for_each(|&word| tally.add(word, 1.0));
        let counts = tally
            .take()
            .into_iter()
            .map(|(word, joint)| (word, joint as usize, self.holders[word as usize].len()));
        let mut candidates: Vec<(u32, f64)> = counts
            .filter(|&(_, joint, marginal)| {
                joint >= self.min_frequency && joint * self.bitext.len() >= marginal * pairs.len()
            })
            .map(|(word, joint, marginal)| (word, score(Measure::LogLikelihood, joint, marginal)))
            .collect();
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        let singles = candidates.iter().take(CANDIDATES).map(|&(word, _)| {
            let holders = &self.holders[word as usize];
            group(vec![word], holders.to_vec(), common(pairs, holders))
        });
        let singles: Vec<Group> = singles.collect();

        let (mut best, mut level) = (None::<Group>, singles.clone());
        for _ in 0..MAX_WORDS {
            level.sort_by(|a, b| {
                b.dice
                    .total_cmp(&a.dice)
                    .then_with(|| a.words.cmp(&b.words))
            });
            level.dedup_by(|a, b| a.words == b.words);
            level.truncate(CANDIDATES);
            let Some(first) = level.first() else { break };
            if first.dice >= MIN_DICE && best.as_ref().is_none_or(|best| first.dice > best.dice) {
                best = Some(first.clone());
            }
            let to_beat = best.as_ref().map_or(MIN_DICE, |best| best.dice);
            let extended = level
                .iter()
                .flat_map(|old| singles.iter().map(move |single| (old, single)))
                .filter_map(|(old, single)| {
                    let joint = common(&old.joint, &single.joint);
                    // At best, the words occur nowhere but with the collocation.
                    let is_promising = joint.len() >= self.min_frequency
                        && joint.len() as f64
                            >= MIN_KEPT * old.joint.len().max(single.joint.len()) as f64
                        && score(Measure::Dice, joint.len(), joint.len()) >= to_beat;
                    let words = set(old.words.iter().chain(&single.words).copied());
                    (is_promising && words.len() > old.words.len())
                        .then(|| group(words, common(&old.pairs, &single.pairs), joint))
                });
            level = extended.collect();
        }
        best
    }

    fn describe(&self, collocation: &str, group: &Group) -> Translation {
        let view = &self.target;
        let places: Vec<Vec<Position>> = group
            .joint
            .iter()
            .map(|&pair| self.closest(pair, &group.words))
            .collect();
        let words_at = |places: &[Position]| {
            places
                .iter()
                .map(|&at| view.word_at(at))
                .collect::<Vec<_>>()
        };
        let (words, _) = commonest(places.iter().map(|places| words_at(places)));
        let usual: Vec<_> = places
            .iter()
            .filter(|places| words_at(places) == words)
            .collect();
        let (example, count) = commonest(
            usual
                .iter()
                .map(|it| view.phrase(Span::new(it[0], it[it.len() - 1] + 1))),
        );

        let mut target = words[0].to_owned();
        for (at, word) in words.iter().enumerate().skip(1) {
            let adjacent: Vec<_> = usual
                .iter()
                .filter(|places| places[at - 1] + 1 == places[at])
                .collect();
            if adjacent.len() as f64 >= RIGID_SHARE * usual.len() as f64 {
                target += &view.phrase(Span::at(adjacent[0][at - 1], 2))[words[at - 1].len()..];
            } else {
                target = format!("{target} … {word}");
            }
        }
        Translation {
            source: collocation.to_owned(),
            target,
            words: words.into_iter().map(str::to_owned).collect(),
            example,
            is_rigid: count as f64 >= RIGID_SHARE * places.len() as f64,
            frequency: places.len(),
            score: group.dice,
        }
    }

    /// Where a pair's target has all the words closest together, in ascending order.
    fn closest(&self, pair: u32, words: &[u32]) -> Vec<Position> {
        let mut latest = vec![None; words.len()];
        let windows = self
            .bitext
            .pair(pair as usize)
            .1
            .positions()
            .filter_map(|at| {
                latest[words
                    .iter()
                    .position(|&word| WordId(word) == self.target.id_at(at))?] = Some(at);
                let mut places: Vec<Position> = latest.iter().copied().collect::<Option<_>>()?;
                places.sort_unstable();
                Some(places)
            });
        windows
            .min_by_key(|places| places[places.len() - 1].0 - places[0].0)
            .expect("the pair holds every word")
    }
}

/// The items of two ascending lists.
fn common(a: &[u32], b: &[u32]) -> Vec<u32> {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short
        .iter()
        .copied()
        .filter(|item| long.binary_search(item).is_ok())
        .collect()
}

/// The commonest item, or the least of several, and its count.
fn commonest<T: Ord + Default>(items: impl Iterator<Item = T>) -> (T, usize) {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts
        .into_iter()
        .min_by_key(|&(_, count)| Reverse(count))
        .unwrap_or_default()
}
