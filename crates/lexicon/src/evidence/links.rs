//! The links between the words of each pair.

use lexometry_alignment::{
    WordAligner,
    linking::compete_among,
    sides::{SOURCE, TARGET, both},
};
use lexometry_base::{Monitor, Rows};
use lexometry_corpus_index::{Position, Span};
use lexometry_language::WordKind;
use rayon::prelude::*;

use super::{Parallel, Scores};
use crate::Result;

/// The kinds of token that can be linked.
pub(crate) const WORDS: &[WordKind] = &[WordKind::Content, WordKind::Function];
/// The G² that competitive linking asks for: significance at the 1% level.
const MIN_SCORE: f64 = 6.63;

/// A source span and the target span that translates it.
pub(crate) type Match = [Span; 2];

/// Each pair's linked source and target tokens, the surest first.
pub(crate) struct Links(pub Rows<[Position; 2]>);

impl Links {
    /// The word aligner's links.
    pub fn by_alignment(
        parallel: &Parallel,
        aligner: &WordAligner,
        monitor: &Monitor,
    ) -> Result<Self> {
        let aligner = aligner.clone().progress(monitor.clone());
        let alignment = aligner.align(&parallel.lemmatized()?)?;
        let rows = (0..parallel.len()).map(|pair| {
            let [source, target] = parallel.pair(pair);
            let mut links = alignment.links(pair).to_vec();
            links.sort_by(|a, b| b.probability.total_cmp(&a.probability));
            let links = links.into_iter();
            links.map(move |link| [source.start + link.source, target.start + link.target])
        });
        Ok(Self(rows.collect()))
    }

    /// Those of competitive linking by G².
    pub fn by_log_likelihood(parallel: &Parallel) -> Result<Self> {
        let words = both(|side| parallel.sides[side].words(WORDS));
        let scores = Scores::above(MIN_SCORE, words.each_ref())?;
        let rows = (0..parallel.len()).into_par_iter().map(|pair| {
            let rows = words.each_ref().map(|words| &words.rows[pair]);
            let winners = compete_among(rows.map(<[_]>::len), scores.in_pair(rows));
            let start = |places: [usize; 2], side: usize| rows[side][places[side]].span.start;
            let link = |places| [SOURCE, TARGET].map(|side| start(places, side));
            winners.into_iter().map(link).collect::<Vec<_>>()
        });
        Ok(Self(rows.collect::<Vec<_>>().into_iter().collect()))
    }

    /// For each token of one side's corpus, the tokens that it is linked to.
    pub fn partners(&self, parallel: &Parallel, side: usize) -> Rows<Position> {
        let links = self.0.items().iter();
        let tokens = parallel.sides[side].corpus().len();
        Rows::grouped(tokens, links.map(|link| (link[side].0, link[1 - side])))
    }
}
