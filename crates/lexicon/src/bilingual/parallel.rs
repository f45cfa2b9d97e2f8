//! The pairs of a bitext that count as evidence.

use lexometry_corpus_index::{Bitext, Case, CorpusBuilder, Span, Token, View};
use lexometry_termextract::LanguageFilter;
use rayon::prelude::*;

use super::side::Side;
use crate::Result;

/// From this many tokens, a target that only repeats its source was left untranslated.
const MIN_COPY_LEN: usize = 4;

/// The options that say how a bitext is read as evidence.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub keep_repeats: bool,
    pub case: Case,
    pub filters: [Option<LanguageFilter>; 2],
}

impl Default for Reading {
    fn default() -> Self {
        Self {
            keep_repeats: false,
            case: Case::Folded,
            filters: [None, None],
        }
    }
}

/// The translated pairs in the order of their words, so that nothing depends on the input's order.
pub(crate) struct Parallel {
    pub sides: [Side; 2],
    /// Each pair's row in the bitext.
    pub rows: Vec<usize>,
}

impl Parallel {
    pub fn new(bitext: &Bitext, reading: &Reading) -> Result<Self> {
        let [source, target] = both(|side| [bitext.source(), bitext.target()][side].in_words());
        let bitext = Bitext::new(source?, target?)?;
        let rows = rows(&bitext, reading);
        let sides = both(|side| {
            let corpus = [bitext.source(), bitext.target()][side];
            Side::new(corpus, &rows, reading.case, reading.filters[side].as_ref())
        });
        Ok(Self { sides, rows })
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn pair(&self, pair: usize) -> [Span; 2] {
        self.sides.each_ref().map(|side| side.segments[pair])
    }

    /// These pairs with each token as its lemma, for the word aligner.
    pub fn lemmatized(&self) -> Result<Bitext> {
        let [source, target] = both(|side| {
            let (side, mut builder) = (&self.sides[side], CorpusBuilder::new());
            for segment in &side.segments {
                segment
                    .positions()
                    .for_each(|at| _ = builder.push_token(Token::new(side.lemma(at))));
                builder.end_sentence().end_segment();
            }
            builder.finish()
        });
        Ok(Bitext::new(source?, target?)?)
    }
}

/// Does the same work for side 0, the source, and side 1, the target, at once.
pub(crate) fn both<T: Send>(work: impl Fn(usize) -> T + Sync) -> [T; 2] {
    rayon::join(|| work(0), || work(1)).into()
}

fn rows(bitext: &Bitext, reading: &Reading) -> Vec<usize> {
    let views = |case| [bitext.source(), bitext.target()].map(|it| it.view().case(case));
    let (words, written) = (views(reading.case), views(Case::Written));
    let key = |views: &[View; 2], row: usize| -> Vec<u32> {
        let (source, target) = bitext.pair(row);
        let source = views[0].ids(source).map(|id| id.0 + 1);
        source
            .chain([0])
            .chain(views[1].ids(target).map(|id| id.0))
            .collect()
    };
    let is_translated = |&row: &usize| {
        let (source, target) = bitext.pair(row);
        let copied = source.positions().map(|at| words[0].word_at(at));
        let is_copy = source.len() >= MIN_COPY_LEN
            && copied.eq(target.positions().map(|at| words[1].word_at(at)));
        !source.is_empty() && !target.is_empty() && !is_copy
    };
    let rows = (0..bitext.len()).into_par_iter().filter(is_translated);
    let mut keyed: Vec<_> = rows
        .map(|row| (key(&words, row), key(&written, row), row))
        .collect();
    keyed.par_sort_unstable();
    if !reading.keep_repeats {
        keyed.dedup_by(|later, first| later.0 == first.0);
    }
    keyed.into_iter().map(|(_, _, row)| row).collect()
}
