//! What lexicons and thesauri both learn from: the pairs of a bitext that count, in whole words.

mod links;
mod mismatches;
mod pieces;
mod reading;
mod scores;
mod side;
mod spotting;
mod term_pairs;

use lexometry_alignment::{
    WordAligner,
    sides::{SOURCE, TARGET, both},
};
use lexometry_corpus_index::{Bitext, Case, Corpus, CorpusBuilder, Span, Token, View};
use lexometry_language::Language;
pub(crate) use links::{Links, Match, WORDS};
use rayon::prelude::*;
pub(crate) use reading::{Reading, reading_setters};
pub(crate) use scores::{Scores, check_lengths, log_likelihood};
pub(crate) use side::{Keywords, Side, Unit, Units};
pub(crate) use spotting::{MAX_LEN, spot};
pub(crate) use term_pairs::{TermPair, term_pairs};

use crate::{Error, Result};

/// From this many tokens, a target that only repeats its source was left untranslated.
const MIN_COPY_LEN: usize = 4;

/// The default word aligner. Counts over a whole corpus settle an iteration before single links do.
pub(crate) fn aligner() -> WordAligner {
    WordAligner::new().iterations(2)
}

/// The translated pairs in the order of their words, so that nothing depends on the input's order.
/// A long pair may be several here.
pub(crate) struct Parallel {
    pub sides: [Side; 2],
    /// Each pair's row in the bitext.
    pub rows: Vec<usize>,
}

impl Parallel {
    pub fn new(bitext: &Bitext, reading: &Reading) -> Result<Self> {
        let [source, target] = both(|side| bitext.sides()[side].case(reading.case).in_words());
        let words = Bitext::new(source?, target?)?;
        let rows = distinct_translated_rows(&words, reading.keep_repeats);
        let chosen = words.select(rows.iter().copied());
        let pieces = pieces::cut(&words, &rows, &reading.monitor)?;
        let [source, target] = both(|side| {
            let segments = pieces.iter().map(|piece| piece.spans[side]);
            Side::new(
                &chosen.sides()[side],
                segments.collect(),
                reading.filters[side].as_ref(),
            )
        });
        Ok(Self {
            sides: [source?, target?],
            rows: pieces.iter().map(|piece| piece.row).collect(),
        })
    }

    /// The keyword units of the source and the target.
    pub fn keywords(&self) -> Result<[Keywords; 2]> {
        let [source, target] = both(|side| self.sides[side].keywords());
        Ok([source?, target?])
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn pair(&self, pair: usize) -> [Span; 2] {
        self.sides.each_ref().map(|side| side.segments[pair])
    }

    /// These pairs with each token in its base form, for the word aligner.
    pub fn lemmatized(&self) -> Result<Bitext> {
        let [source, target] = both(|side| lemmatized(&self.sides[side]));
        Bitext::new(source?, target?)
    }
}

fn lemmatized(side: &Side) -> Result<Corpus> {
    let mut builder = CorpusBuilder::new();
    for segment in &side.segments {
        for position in segment.positions() {
            builder.push_token(Token::new(side.aligned_form(position)));
        }
        builder.end_sentence().end_segment();
    }
    builder.finish()
}

/// The rows that are evidence of translation, in the order of their words.
fn distinct_translated_rows(bitext: &Bitext, keep_repeats: bool) -> Vec<usize> {
    let words = bitext.sides();
    let written = words.each_ref().map(|view| view.case(Case::Written));
    // Both sides' ids, with a zero between them that no source id can be taken for.
    let key = |views: &[View; 2], row: usize| -> Vec<u32> {
        let (source, target) = bitext.pair(row);
        let source = views[SOURCE].ids(source).map(|id| id.0 + 1);
        let target = views[TARGET].ids(target).map(|id| id.0);
        source.chain([0]).chain(target).collect()
    };
    let is_translated = |&row: &usize| {
        let (source, target) = bitext.pair(row);
        let source_words = source.positions().map(|at| words[SOURCE].word_at(at));
        let target_words = target.positions().map(|at| words[TARGET].word_at(at));
        let is_copy = source.len() >= MIN_COPY_LEN && source_words.eq(target_words);
        !source.is_empty() && !target.is_empty() && !is_copy
    };
    let rows = (0..bitext.len()).into_par_iter().filter(is_translated);
    // The written forms decide which of several repeats stands for them all.
    let mut keyed: Vec<_> = rows
        .map(|row| (key(words, row), key(&written, row), row))
        .collect();
    keyed.par_sort_unstable();
    if !keep_repeats {
        keyed.dedup_by(|(later, ..), (first, ..)| later == first);
    }
    keyed.into_iter().map(|(_, _, row)| row).collect()
}

/// The languages of the source and the target, if the bitext names both.
pub(crate) fn languages(bitext: &Bitext) -> Option<[Language; 2]> {
    bitext
        .languages()
        .map(|languages| languages.map(Language::clone))
}

/// The languages that an export in some format cannot do without.
pub(crate) fn required<'a>(
    languages: Option<&'a [Language; 2]>,
    format: &str,
) -> Result<&'a [Language; 2]> {
    languages
        .ok_or_else(|| Error::parameter(format!("{format} needs the two languages to be named")))
}
