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

use super::{Compiler, anchor::Anchor};
use crate::{
    Fuzzy, Result,
    engine::{Bounds, FuzzyScan, Plan, Test},
    limits::Watch,
};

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
    pub(super) fn fuzzy_plan(&self, text: &str, fuzzy: Fuzzy, bounds: &Bounds) -> Result<Plan> {
        let pattern = self.fuzzy_pattern(text, fuzzy)?;
        let anchor = self.fuzzy_anchor(&pattern);
        let places = anchor
            .as_ref()
            .map(|it| self.places(it))
            .transpose()?
            .flatten();
        let is_near = match anchor {
            _ if places.is_some() => Test::ANY,
            Some(anchor) => self.marked(anchor.tokens())?,
            None if fuzzy.by_tokens => Test::ANY,
            None => Test::either(
                pattern
                    .words
                    .iter()
                    .map(|word| word.is_near.clone())
                    .collect(),
            ),
        };
        let (source, bounds) = (self.own, bounds.clone());
        Ok(Plan::Fuzzy(Box::new(FuzzyScan {
            pattern,
            source,
            places,
            is_near,
            bounds,
        })))
    }

    fn fuzzy_pattern(&self, text: &str, fuzzy: Fuzzy) -> Result<FuzzyPattern> {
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
            let near = near_words(view, &text, fuzzy, &self.budget.watch)?;
            Ok(FuzzyWord {
                is_near: self.one_of(self.own, near.keys().copied()),
                near,
                text,
            })
        };
        Ok(FuzzyPattern {
            fuzzy,
            words: words.par_iter().map(word).collect::<Result<_>>()?,
        })
    }

    /// Either a word too long to be deleted is there in some near form; or, since each edit spoils
    /// only one part of the query, one of `edits + 1` parts is there exactly.
    fn fuzzy_anchor(&self, pattern: &FuzzyPattern) -> Option<Anchor<'_>> {
        let FuzzyPattern { fuzzy, words } = pattern;
        let near = |word: &FuzzyWord| {
            self.anchor_of_test(&word.is_near)
                .filter(|_| !fuzzy.by_tokens)
        };
        let needed = words
            .iter()
            .filter(|word| fuzzy.cost_of_deleting(&word.text) > fuzzy.distance)
            .filter_map(near);
        Anchor::cheapest(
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
        let (view, index) = (self.own_view(), self.index()?);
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
        Some(Anchor::of_phrases(
            cuts.windows(2).map(|ends| find(ends[0], ends[1])),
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

fn near_words(
    view: &View,
    word: &str,
    fuzzy: Fuzzy,
    watch: &Watch,
) -> Result<HashMap<WordId, usize>> {
    let (vocabulary, edits) = (view.vocabulary(), fuzzy.edits());
    if fuzzy.by_tokens || edits == 0 {
        return Ok(vocabulary.id(word).map(|id| (id, 0)).into_iter().collect());
    }
    watch.prepare(view, |it| _ = it.vocabulary().fst())?;
    let candidates = match AUTOMATA.get(edits - 1) {
        Some(builder) => vocabulary
            .fst()
            .search(&builder.build_dfa(word))
            .into_stream()
            .into_values(),
        None => (0..vocabulary.len() as u64).collect(),
    };
    let letters: Vec<_> = word.chars().collect();
    let measure = |ids: &[u64]| {
        let (mut near, mut row, mut pace) = (Vec::new(), Vec::new(), watch.pace());
        for id in ids.iter().map(|&id| WordId(id as u32)) {
            pace.step(8 * letters.len())?;
            let distance = fuzzy.word_distance(&letters, vocabulary.word(id), &mut row);
            near.extend(distance.map(|distance| (id, distance)));
        }
        watch.check().map(|()| near)
    };
    let near: Result<Vec<_>> = candidates.par_chunks(1 << 12).map(measure).collect();
    Ok(near?.into_iter().flatten().collect())
}
