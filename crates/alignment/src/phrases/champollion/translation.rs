//! From a set of target words to a phrase: their usual order, and what stands between them.

use std::{cmp::Reverse, collections::BTreeMap};

use lexometry_corpus_index::{Bitext, Position, Span, View};
use serde::{Deserialize, Serialize};

use super::search::Group;
use crate::WordPair;

/// The share of its occurrences in which a rigid translation has the very same form.
const RIGID_SHARE: f64 = 0.6;

/// The translation of a collocation. See [`Champollion`](crate::Champollion) for an example.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CollocationTranslation {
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

/// Where the words of a translation stand in one pair, in ascending order.
type Occurrence = Vec<Position>;

impl CollocationTranslation {
    pub(super) fn new(bitext: &Bitext, collocation: &str, group: &Group) -> Self {
        let view = bitext.target();
        let in_pair = |&row: &u32| closest(view, bitext.pair(row as usize).1, &group.words);
        let mut occurrences: Vec<Occurrence> = group.joint.iter().map(in_pair).collect();
        let frequency = occurrences.len();

        let words_of = |places: &Occurrence| -> Vec<&str> {
            places
                .iter()
                .map(|&at| view.spelling(view.id_at(at)))
                .collect()
        };
        let (words, _) = commonest(occurrences.iter().map(words_of));
        occurrences.retain(|places| words_of(places) == words);
        let phrase_of = |places: &Occurrence| view.phrase(extent(places));
        let (phrase, example_count) = commonest(occurrences.iter().map(phrase_of));
        let examples = occurrences
            .iter()
            .filter(|places| phrase_of(places) == phrase);
        let examples: Vec<_> = examples.map(|places| extent(places)).collect();
        let example = view.ngram_spelling(examples.len(), |nth| examples[nth]);
        Self {
            source: collocation.to_owned(),
            target: with_gaps(view, &words, &occurrences),
            words: words.into_iter().map(str::to_owned).collect(),
            example,
            is_rigid: is_rule(example_count, frequency),
            frequency,
            score: group.dice,
        }
    }
}

impl From<CollocationTranslation> for WordPair {
    fn from(found: CollocationTranslation) -> Self {
        Self {
            frequency: found.frequency,
            score: found.score,
            ..Self::new(found.source, found.target)
        }
    }
}

fn is_rule(count: usize, total: usize) -> bool {
    count as f64 >= RIGID_SHARE * total as f64
}

fn extent(places: &[Position]) -> Span {
    Span::new(places[0], places[places.len() - 1] + 1)
}

/// The words, with `…` between any two that are not usually adjacent.
fn with_gaps(view: &View, words: &[&str], occurrences: &[Occurrence]) -> String {
    let mut text = words[0].to_owned();
    for next in 1..words.len() {
        let is_adjacent = |places: &&Occurrence| places[next - 1] + 1 == places[next];
        let adjacent: Vec<_> = occurrences.iter().filter(is_adjacent).collect();
        if is_rule(adjacent.len(), occurrences.len()) {
            // Taken from the text, which knows whether a space goes between the two.
            let first = adjacent[0][next - 1];
            let after_first = &view.phrase(Span::at(first, 2))[view.word_at(first).len()..];
            text += if after_first.starts_with(' ') {
                " "
            } else {
                ""
            };
        } else {
            text += " … ";
        }
        text += words[next];
    }
    text
}

/// Where a segment that holds all the words has them closest together.
fn closest(view: &View, segment: Span, words: &[u32]) -> Occurrence {
    let mut latest = vec![None; words.len()];
    let mut best: Option<Occurrence> = None;
    for (position, id) in segment.positions().zip(view.ids(segment)) {
        let Some(word) = words.iter().position(|&word| word == id.0) else {
            continue;
        };
        latest[word] = Some(position);
        if let Some(mut places) = latest.iter().copied().collect::<Option<Occurrence>>() {
            places.sort_unstable();
            if best
                .as_ref()
                .is_none_or(|best| extent(&places).len() < extent(best).len())
            {
                best = Some(places);
            }
        }
    }
    best.expect("the segment holds every word")
}

/// The commonest item, or the least of several, and its count.
fn commonest<T: Ord + Default>(items: impl Iterator<Item = T>) -> (T, usize) {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    let best = counts.into_iter().min_by_key(|&(_, count)| Reverse(count));
    best.unwrap_or_default()
}
