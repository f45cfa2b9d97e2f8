//! The rows of a sketch: which are kept, their order, and their examples.

use std::{
    cmp::Reverse,
    hash::{BuildHasher, Hash, Hasher},
};

use foldhash::{HashMap, quality::FixedState};
use lexometry_base::{Cell, Ranked, Record, row};
use lexometry_concordance::Concordance;
use lexometry_corpus_index::{Collection, Span};
use lexometry_language::is_punctuation;
use rayon::prelude::*;
use serde::Serialize;

use super::{
    Sketcher,
    merge::Counter,
    triples::{Context, Profile},
};
use crate::Result;

/// One collocate of a word in one relation. See [`Sketcher`] for an example.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SketchRow {
    /// Such as `amod` or `obl:with` where the collocate is the dependent, and `obj_of` where it is
    /// the head.
    pub relation: String,
    /// The collocate, as it is usually written.
    pub collocate: String,
    /// How often the word has this relation to it.
    pub frequency: usize,
    /// Its logDice.
    pub score: f64,
    /// The commonest phrase from the one word to the other, and of equals the shortest.
    pub example: String,
    /// How often the word has this relation to anything.
    pub relation_frequency: usize,
    #[serde(skip)]
    places: Vec<(usize, Span)>,
}

impl SketchRow {
    /// Each occurrence, from the one word to the other, in the corpus that was sketched.
    pub fn concordance(&self, text: impl Into<Collection>) -> Result<Concordance> {
        Concordance::from_places(text.into().words(), self.places.iter().copied())
    }
}

impl Record for SketchRow {
    const COLUMNS: &[&str] = &["relation", "collocate", "frequency", "score", "example"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![
            &self.relation,
            &self.collocate,
            self.frequency,
            self.score,
            &self.example
        ]
    }
}

/// A row that may be listed.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub context: Context,
    pub frequency: usize,
    pub relation_frequency: usize,
    /// Whether the options leave it out, though it counts among the rows.
    pub is_hidden: bool,
    /// Rows compete by their scores, in their relation only with others of their kind.
    pub score: f64,
    pub kind: u8,
    /// Within a relation, rows are shown from the highest down.
    pub height: f64,
}

/// The rows that a sketcher's options allow, in order, each with the name of its relation.
pub(super) fn choose(
    sketcher: &Sketcher,
    counter: &Counter,
    candidates: impl Iterator<Item = Candidate>,
) -> Ranked<(String, Context)> {
    let is_wanted = |it: &Candidate| {
        it.frequency >= sketcher.min_frequency
            && !is_punctuation(counter.word(it.context.collocate))
    };
    let wanted: Vec<_> = candidates.filter(is_wanted).collect();
    let total = wanted.len();
    let mut rows = best_first(counter, wanted);
    let mut taken = HashMap::<_, usize>::default();
    rows.retain(|(_, it)| {
        let taken = taken.entry((it.context.relation, it.kind)).or_default();
        *taken += 1;
        *taken <= sketcher.per_relation
    });
    rows.truncate(sketcher.top);
    rows.sort_by(|(a_name, a), (b_name, b)| {
        let by_relation = (b.relation_frequency, a_name).cmp(&(a.relation_frequency, b_name));
        by_relation
            .then(a.kind.cmp(&b.kind))
            .then(b.height.total_cmp(&a.height))
    });
    let rows = rows.into_iter().map(|(name, it)| (name, it.context));
    Ranked {
        rows: rows.collect(),
        total,
    }
}

/// The candidates that are not hidden, by their scores, each with the name of its relation.
fn best_first(counter: &Counter, candidates: Vec<Candidate>) -> Vec<(String, Candidate)> {
    let ranks = counter.ranks(candidates.iter().map(|it| it.context.collocate));
    let mut names = HashMap::default();
    let named = |(it, rank): (Candidate, u32)| {
        let relation = it.context.relation;
        let name = names
            .entry(relation)
            .or_insert_with(|| counter.name(relation));
        (rank, (name.clone(), it))
    };
    let ranked = candidates.into_iter().zip(ranks);
    let mut rows: Vec<_> = ranked.filter(|(it, _)| !it.is_hidden).map(named).collect();
    rows.sort_by(|(a_rank, (a_name, a)), (b_rank, (b_name, b))| {
        (b.score.total_cmp(&a.score))
            .then(b.frequency.cmp(&a.frequency))
            .then_with(|| (a_rank, a_name, a.context).cmp(&(b_rank, b_name, b.context)))
    });
    rows.into_iter().map(|(_, row)| row).collect()
}

pub(super) fn list(sketcher: &Sketcher, counter: &Counter, profile: &Profile) -> Ranked<SketchRow> {
    let candidates = profile.iter().map(|(&context, triple)| Candidate {
        context,
        frequency: triple.places.len(),
        relation_frequency: triple.relation_frequency,
        score: triple.score,
        is_hidden: sketcher.hides(triple),
        kind: 0,
        height: triple.score,
    });
    let Ranked { rows, total } = choose(sketcher, counter, candidates);
    let words = counter.whole.words();
    let row = |(relation, context): (String, Context)| {
        let triple = &profile[&context];
        let mut places = triple.places.clone();
        places.sort_unstable_by_key(|&(shard, span)| {
            (words.token_number(shard, span.start), span.end)
        });
        SketchRow {
            relation,
            collocate: counter.spelling(context.collocate).into(),
            frequency: places.len(),
            score: triple.score,
            example: commonest_phrase(&words, &places),
            relation_frequency: triple.relation_frequency,
            places,
        }
    };
    Ranked {
        rows: rows.into_par_iter().map(row).collect(),
        total,
    }
}

/// `places` are in order, and there is at least one.
fn commonest_phrase(words: &Collection, places: &[(usize, Span)]) -> String {
    const AHEAD: usize = 16;
    let (shards, mut phrases) = (words.shards(), HashMap::<u64, Vec<usize>>::default());
    for (number, &(shard, span)) in places.iter().enumerate() {
        if let Some(&(shard, upcoming)) = places.get(number + AHEAD) {
            shards[shard].stream().prefetch(upcoming.start);
        }
        let (view, mut hasher) = (&shards[shard], FixedState::default().build_hasher());
        match shards.len() {
            1 => view.ids(span).for_each(|id| id.hash(&mut hasher)),
            _ => view
                .ids(span)
                .for_each(|id| view.word(id).hash(&mut hasher)),
        }
        hasher.write_usize(span.len());
        phrases.entry(hasher.finish()).or_default().push(number);
    }
    let order = |same: &Vec<usize>| (Reverse(same.len()), places[same[0]].1.len(), same[0]);
    let commonest = phrases.into_values().min_by_key(order).unwrap_or_default();
    words.phrase_spelling(&Vec::from_iter(
        commonest.into_iter().map(|number| places[number]),
    ))
}
