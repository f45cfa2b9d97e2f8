//! What two words share, and what is particular to each.

use foldhash::HashMap;
use lexometry_base::{Cell, Ranked, Record, row};
use serde::Serialize;

use super::{
    Sketcher,
    merge::Counter,
    rows::{Candidate, choose},
    triples::{Context, Profile, Relation},
};

/// One collocate of either of two words in one relation.
///
/// ```
/// # use lexometry_association::Sketcher;
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments(["strong tea", "strong man", "powerful man"])?
///     .with_layer("pos", ["ADJ", "NOUN"].repeat(3))?;
/// let rows = Sketcher::new(&corpus).min_frequency(1).difference("strong", "powerful")?;
/// assert_eq!((&*rows[0].collocate, rows[0].other_score), ("tea", None));
/// assert_eq!((&*rows[1].collocate, rows[1].other_frequency), ("man", 1));
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SketchDifference {
    /// The relation, as in a sketch.
    pub relation: String,
    /// The collocate, as it is usually written.
    pub collocate: String,
    /// How often the first word has this relation to it.
    pub frequency: usize,
    /// How often the other word has.
    pub other_frequency: usize,
    /// Its logDice with the first word, unless they never occur together.
    pub score: Option<f64>,
    /// The same with the other word.
    pub other_score: Option<f64>,
}

impl Record for SketchDifference {
    const COLUMNS: &[&str] = &[
        "relation",
        "collocate",
        "frequency",
        "other_frequency",
        "score",
        "other_score",
    ];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![
            &self.relation,
            &self.collocate,
            self.frequency,
            self.other_frequency,
            self.score,
            self.other_score
        ]
    }
}

pub(super) fn list(
    sketcher: &Sketcher,
    counter: &Counter,
    profiles: &[Profile; 2],
) -> Ranked<SketchDifference> {
    let frequencies = |context| {
        profiles
            .each_ref()
            .map(|it| it.get(&context).map_or(0, |it| it.places.len()))
    };
    let scores = |context| {
        profiles
            .each_ref()
            .map(|it| it.get(&context).map(|it| it.score))
    };
    let mut relations = HashMap::<Relation, usize>::default();
    for (context, triple) in profiles.iter().flatten() {
        *relations.entry(context.relation).or_default() += triple.places.len();
    }
    let candidate = |&context: &Context| {
        let (kind, score, height) = match scores(context) {
            [Some(own), Some(other)] => (1, own.max(other), own - other),
            [Some(own), None] => (0, own, own),
            [None, other] => (2, other.unwrap_or_default(), -other.unwrap_or_default()),
        };
        let [own, other] = frequencies(context);
        let relation_frequency = relations[&context.relation];
        Candidate {
            context,
            frequency: own.max(other),
            relation_frequency,
            is_hidden: profiles
                .iter()
                .filter_map(|it| it.get(&context))
                .all(|triple| sketcher.hides(triple)),
            score,
            kind,
            height,
        }
    };
    let only_other = profiles[1]
        .keys()
        .filter(|it| !profiles[0].contains_key(it));
    let contexts = profiles[0].keys().chain(only_other);
    let Ranked { rows, total } = choose(sketcher, counter, contexts.map(candidate));

    let row = |(relation, context): (String, Context)| {
        let ([frequency, other_frequency], [score, other_score]) =
            (frequencies(context), scores(context));
        let collocate = counter.spelling(context.collocate).into();
        SketchDifference {
            relation,
            collocate,
            frequency,
            other_frequency,
            score,
            other_score,
        }
    };
    Ranked {
        rows: rows.into_iter().map(row).collect(),
        total,
    }
}
