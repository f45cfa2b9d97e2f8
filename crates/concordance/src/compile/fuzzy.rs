//! A fuzzy query against one corpus: what each word of the vocabulary costs in place of each of its
//! own.

use std::sync::LazyLock;

use foldhash::HashMap;
use fst::IntoStreamer;
use levenshtein_automata::LevenshteinAutomatonBuilder;
use lexometry_base::check;
use lexometry_corpus_index::{View, WordId};
use lexometry_language::is_cjk;
use rayon::prelude::*;

use super::{Compiler, Test, anchor::Anchor};
use crate::{Fuzzy, Result};

const MAX_TOKENS: usize = 100;
const MAX_CHARACTERS: usize = 1000;

pub(crate) struct FuzzyPattern {
    pub fuzzy: Fuzzy,
    pub words: Vec<FuzzyWord>,
}

pub(crate) struct FuzzyWord {
    pub text: String,
    /// The words within reach, with their distances. When whole tokens are counted, only the word
    /// itself.
    pub near: HashMap<WordId, usize>,
    is_near: Test,
}

impl Compiler {
    pub fn fuzzy_pattern(&self, text: &str, fuzzy: Fuzzy) -> Result<FuzzyPattern> {
        let (view, text) = (self.own_view(), text.trim());
        let mut words: Vec<_> = self
            .words(text)?
            .into_iter()
            .map(|token| &text[token])
            .collect();
        check::limit("tokens in a fuzzy query", words.len(), MAX_TOKENS)?;
        check::limit(
            "characters in a fuzzy query",
            text.chars().count(),
            MAX_CHARACTERS,
        )?;
        // Unspaced text takes the words that a segmented corpus has for it.
        if Self::is_indexed(self.own)
            && words
                .iter()
                .any(|word| word.contains(is_cjk) && view.id(word).is_none())
            && let Some(cut) = self.cuts(text)?.into_iter().min_by_key(Vec::len)
        {
            words = cut.iter().map(|piece| self.text_of(piece)).collect();
        }
        let word = |word: &&str| {
            let text = view.form(word).into_owned();
            let near = near_words(view, &text, fuzzy);
            FuzzyWord {
                is_near: self.one_of(self.own, near.keys().copied()),
                near,
                text,
            }
        };
        Ok(FuzzyPattern {
            fuzzy,
            words: words.par_iter().map(word).collect(),
        })
    }

    /// Either a word too long to be deleted is there in some near form; or, since each edit spoils
    /// only one part of the query, one of `edits + 1` parts is there exactly.
    pub fn fuzzy_anchor<'a>(&'a self, pattern: &'a FuzzyPattern) -> Option<Anchor<'a>> {
        let FuzzyPattern { fuzzy, words } = pattern;
        let near = |word: &'a FuzzyWord| {
            self.anchor_of_test(&word.is_near)
                .filter(|_| !fuzzy.by_tokens)
        };
        let needed = words
            .iter()
            .filter(|word| fuzzy.cost_of_deleting(&word.text) > fuzzy.distance)
            .filter_map(near);
        self.cheapest(
            needed
                .chain(Anchor::union(words.iter().map(near)))
                .chain(self.exact_parts(words, fuzzy.edits() + 1)),
        )
    }

    /// The cut of `words` into `parts` phrases that have the fewest occurrences in all.
    fn exact_parts<'a>(&'a self, words: &[FuzzyWord], parts: usize) -> Option<Anchor<'a>> {
        if !Self::is_indexed(self.own) || words.len() < parts {
            return None;
        }
        let (view, index) = (self.own_view(), self.sources[0].index());
        let ids: Vec<_> = words
            .iter()
            .map(|word| {
                view.vocabulary()
                    .id(&word.text)
                    .map(|id| view.folded_id(id))
            })
            .collect();
        let find = |start: usize, end: usize| {
            index.find(
                &ids[start..end]
                    .iter()
                    .copied()
                    .collect::<Option<Vec<_>>>()
                    .unwrap_or_default(),
            )
        };
        let frequencies: Vec<Vec<_>> = (0..=ids.len())
            .map(|end| (0..end).map(|start| find(start, end).frequency()).collect())
            .collect();
        let cuts = cheapest_cuts(&frequencies, parts)?;
        Some(Anchor::listed(
            cuts.windows(2).map(|ends| find(ends[0], ends[1])).collect(),
        ))
    }
}

/// The edges of `parts` adjacent phrases that cover a query at the lowest cost in all, where the
/// phrase from `start` to `end` costs `costs[end][start]`.
fn cheapest_cuts(costs: &[Vec<usize>], parts: usize) -> Option<Vec<usize>> {
    // For each prefix of the query, its lowest cost in the parts so far, and the edges that give
    // it.
    let mut best: Vec<Option<(usize, Vec<usize>)>> = vec![None; costs.len()];
    best[0] = Some((0, vec![0]));
    for _ in 0..parts {
        let with_one_more = |end: usize| {
            let choices = best
                .iter()
                .zip(&costs[end])
                .filter_map(|(prefix, last_cost)| {
                    let (cost, edges) = prefix.as_ref()?;
                    Some((cost + last_cost, edges))
                });
            let (cost, edges) = choices.min()?;
            Some((cost, [&edges[..], &[end]].concat()))
        };
        best = (0..costs.len()).map(with_one_more).collect();
    }
    best.pop()?.map(|(_, edges)| edges)
}

/// Schulz and Mihov's automata, which take too long to prepare for more than two edits.
static AUTOMATA: [LazyLock<LevenshteinAutomatonBuilder>; 2] = [
    LazyLock::new(|| LevenshteinAutomatonBuilder::new(1, false)),
    LazyLock::new(|| LevenshteinAutomatonBuilder::new(2, false)),
];

fn near_words(view: &View, word: &str, fuzzy: Fuzzy) -> HashMap<WordId, usize> {
    let (vocabulary, edits) = (view.vocabulary(), fuzzy.edits());
    if fuzzy.by_tokens || edits == 0 {
        return vocabulary.id(word).map(|id| (id, 0)).into_iter().collect();
    }
    let candidates = match AUTOMATA.get(edits - 1) {
        Some(builder) => vocabulary
            .fst()
            .search(&builder.build_dfa(word))
            .into_stream()
            .into_values(),
        None => (0..vocabulary.len() as u64).collect(),
    };
    let letters: Vec<_> = word.chars().collect();
    let measure = |row: &mut Vec<usize>, id: u64| {
        Some((
            WordId(id as u32),
            fuzzy.word_distance(&letters, vocabulary.word(WordId(id as u32)), row)?,
        ))
    };
    candidates
        .into_par_iter()
        .with_min_len(1 << 12)
        .map_init(Vec::new, measure)
        .flatten()
        .collect()
}
