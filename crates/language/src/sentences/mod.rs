//! Finding the ends of sentences among tokens, in any script.
//!
//! A sentence ends at a character with Unicode's `Sentence_Terminal` property, and takes the
//! closing quotation marks, brackets and footnote marks after it. The period is the hard case.
//! Short lists know the common abbreviations, and others are learned from the text around them,
//! after Kiss and Strunk's Punkt (2006).

mod abbreviations;
mod decide;
mod evidence;
mod passage;
mod shape;
mod stop;

use std::{ops::Range, sync::OnceLock};

use evidence::{Evidence, Ledger};
pub use passage::WordToken;
use passage::{Lexicon, Passage};
pub use shape::Shape;

use crate::Language;

/// Finds sentences in text that is made of the words of one vocabulary.
#[derive(Debug)]
pub struct Splitter<'a> {
    lexicon: Lexicon<'a>,
    ledger: Ledger,
}

impl<'a> Splitter<'a> {
    /// A splitter for the numbered `words`, with the [`Shape`] of each. Words that differ only in
    /// case have the same number in `keys`, which is below the number of words.
    pub fn new(
        language: Option<&'a Language>,
        words: &'a [&'a str],
        shapes: &'a [Shape],
        keys: &'a [u32],
    ) -> Self {
        let lexicon = Lexicon {
            language,
            words,
            shapes,
            keys,
            stop_words: OnceLock::new(),
        };
        Self {
            lexicon,
            ledger: Ledger::default(),
        }
    }

    /// The last token of each sentence but the last one of each segment. `segments` are ranges of
    /// `tokens`, and what is learned is learned from them alone.
    pub fn ends(&mut self, tokens: &[impl WordToken], segments: &[Range<usize>]) -> Vec<usize> {
        let passage = Passage {
            lexicon: &self.lexicon,
            tokens,
        };
        let mut stops = Vec::new();
        for segment in segments {
            stop::find(&passage, segment.clone(), &mut stops);
        }
        if stops.iter().all(|stop| stop.next.is_none()) {
            return Vec::new();
        }
        let evidence = Evidence::gather(&passage, segments, &stops, &mut self.ledger);
        let mut ends = Vec::new();
        for stop in stops {
            let sentence_start = ends
                .last()
                .map_or(0, |last| last + 1)
                .max(stop.segment_start);
            if decide::ends_sentence(&passage, &evidence, &stop, sentence_start) {
                ends.push(stop.last);
            }
        }
        ends
    }
}
