//! Recurring multi-word units: Merkel and Andersson's Frasse-1 and Frasse-2.

mod filters;

use std::cmp::Reverse;

use filters::{Filter, Generation};
use foldhash::HashSet;
use lexometry_association::Variety;
use lexometry_base::{Cell, Record, check, row};
use lexometry_concordance::Query;
use lexometry_corpus_index::{
    Bitext, Corpus, MAX_DEPTH, NeighbourCounts, Occurrences, Position, Span, View, WordId,
};
use lexometry_language::{LanguageFilter, Role};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Result, words::Words};

/// No corpus has more than 2³² neighbours to choose from.
const MAX_ENTROPY: f64 = 32.0;

/// Finds the multi-word units that recur, pass a [`LanguageFilter`], and stand in varied contexts.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// # use lexometry_termextract::UnitExtractor;
/// let corpus = Corpus::from_segments(["Type a last name here.", "Each last name is sorted."])?;
/// let units = UnitExtractor::new().extract(&corpus)?;
/// assert_eq!((units[0].text.as_str(), units[0].entropy()), ("last name", 2.0));
/// assert_eq!(UnitExtractor::new().rewrite(&corpus)?.view().frequency("last name"), 2);
/// # Ok::<(), lexometry_termextract::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct UnitExtractor {
    filter: Option<LanguageFilter>,
    generation: Generation,
    min_frequency: usize,
    min_entropy: f64,
    min_len: usize,
    max_len: usize,
    subsumption: Subsumption,
    order: UnitOrder,
}

/// What becomes of a unit that lies inside a longer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subsumption {
    /// Frasse-1: it is dropped if the longer one has the same frequency.
    SameFrequency,
    /// Frasse-2: it loses those occurrences, and survives if the rest reach the minimum frequency.
    Positions,
    /// It is kept.
    None,
}

/// The paper's two listings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnitOrder {
    /// By folded form.
    Alphabetical,
    /// Longest first, and then by descending entropy.
    SizeAndEntropy,
}

/// A multi-word unit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unit {
    /// As it is usually written.
    pub text: String,
    /// Its length in words.
    pub len: usize,
    /// The entropy, in bits, of the words before all its occurrences.
    pub left_entropy: f64,
    /// The entropy of the words after them.
    pub right_entropy: f64,
    /// Its occurrences that subsumption has left, in corpus order.
    #[serde(rename = "frequency", serialize_with = "crate::serialize_len")]
    pub spans: Vec<Span>,
    /// Whether it is one of the filter's general phrases.
    pub is_general: bool,
}

impl Unit {
    /// The number of its spans.
    pub fn frequency(&self) -> usize {
        self.spans.len()
    }

    /// The sum of both entropies, which is the value that the paper prints.
    pub fn entropy(&self) -> f64 {
        self.left_entropy + self.right_entropy
    }
}

impl Record for Unit {
    const COLUMNS: &[&str] = &[
        "term",
        "frequency",
        "score",
        "left_entropy",
        "right_entropy",
    ];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![
            &self.text,
            self.frequency(),
            self.entropy(),
            self.left_entropy,
            self.right_entropy
        ]
    }
}

impl Default for UnitExtractor {
    fn default() -> Self {
        Self::new()
    }
}

impl UnitExtractor {
    /// Frasse-2: units of up to eight words, seen twice or more, with 0.75 bits of entropy on each
    /// side.
    pub fn new() -> Self {
        Self {
            filter: None,
            generation: Generation::Second,
            min_frequency: 2,
            min_entropy: 0.75,
            min_len: 2,
            max_len: 8,
            subsumption: Subsumption::Positions,
            order: UnitOrder::SizeAndEntropy,
        }
    }

    /// Frasse-1: frequency and the paper's first filter. Each maximal repeated string is stripped
    /// of the words that cannot begin or end a unit. Nothing is prohibited inside one, and under a
    /// built-in filter it may begin with an article or a preposition: *in design view*.
    pub fn frasse_1() -> Self {
        Self {
            generation: Generation::First,
            min_entropy: 0.0,
            subsumption: Subsumption::SameFrequency,
            ..Self::new()
        }
    }

    /// The filter; by default the built-in one of the corpus's language.
    pub fn filter(self, filter: LanguageFilter) -> Self {
        Self {
            filter: Some(filter),
            ..self
        }
    }

    /// The frequency threshold.
    pub fn min_frequency(self, min_frequency: usize) -> Self {
        Self {
            min_frequency: min_frequency.max(1),
            ..self
        }
    }

    /// The entropy that each side must reach.
    pub fn min_entropy(self, bits: f64) -> Self {
        Self {
            min_entropy: bits,
            ..self
        }
    }

    /// Lists only units of this many words or more.
    pub fn min_len(self, min_len: usize) -> Self {
        Self { min_len, ..self }
    }

    /// The most words in a unit.
    pub fn max_len(self, max_len: usize) -> Self {
        Self { max_len, ..self }
    }

    /// The rule for units inside longer ones.
    pub fn subsumption(self, subsumption: Subsumption) -> Self {
        Self {
            subsumption,
            ..self
        }
    }

    /// The order of the result.
    pub fn order(self, order: UnitOrder) -> Self {
        Self { order, ..self }
    }

    /// The units of a corpus or view.
    pub fn extract(&self, view: impl Into<View>) -> Result<Vec<Unit>> {
        check::range("max_len", self.max_len, 2..=MAX_DEPTH)?;
        check::range("min_entropy", self.min_entropy, 0.0..=MAX_ENTROPY)?;
        let words = Words::new(view.into(), self.filter.as_ref())?;
        let view = &words.view;
        let mut units = self.recurring(&words);
        add_general_phrases(&words, &mut units)?;

        units.sort_by_key(|unit| Reverse(unit.len));
        match self.subsumption {
            Subsumption::None => {}
            Subsumption::SameFrequency => subsume_by_frequency(&mut units),
            Subsumption::Positions => self.subsume_by_position(&mut units, view.corpus().len()),
        }
        units.retain(|unit| unit.len >= self.min_len);

        let alphabet = view.alphabet(units.len());
        units.par_sort_by(|a, b| alphabet.phrases(a.spans[0], b.spans[0]));
        if self.order == UnitOrder::SizeAndEntropy {
            units.sort_by(|a, b| b.len.cmp(&a.len).then(b.entropy().total_cmp(&a.entropy())));
        }
        units.par_iter_mut().for_each(|unit| {
            unit.text = view.phrase_spelling(&unit.spans);
            for span in &mut unit.spans {
                *span = words.original(*span);
            }
        });
        Ok(units)
    }

    /// The corpus with each unit as one token, which is how the paper prepares word alignment.
    /// Where units overlap, the leftmost and then the longest is taken.
    pub fn rewrite(&self, corpus: &Corpus) -> Result<Corpus> {
        let units = self.extract(corpus)?;
        corpus.merge_tokens(units.into_iter().flat_map(|unit| unit.spans))
    }

    /// The bitext with each side's units as single tokens, for the word aligners and lexicons.
    ///
    /// ```
    /// # use lexometry_corpus_index::Bitext;
    /// # use lexometry_termextract::UnitExtractor;
    /// let pairs = [("a last name", "ett efternamn"), ("no last name", "inget efternamn")];
    /// let units = UnitExtractor::new().rewrite_bitext(&Bitext::from_pairs(pairs)?)?;
    /// assert_eq!(units.source().frequency("last name"), 2);
    /// # Ok::<(), lexometry_termextract::Error>(())
    /// ```
    pub fn rewrite_bitext(&self, bitext: &Bitext) -> Result<Bitext> {
        let rewrite = |side: &View| -> Result<View> {
            let spans = self.extract(side)?.into_iter().flat_map(|unit| unit.spans);
            Ok(side
                .corpus()
                .merge_tokens(spans)?
                .view()
                .select(side.segment_ids()))
        };
        let (source, target) =
            rayon::join(|| rewrite(bitext.source()), || rewrite(bitext.target()));
        Bitext::new(source?, target?)
    }

    /// The phrases that are frequent enough, pass the filter and are free enough on both sides.
    fn recurring(&self, words: &Words) -> Vec<Unit> {
        let filter = Filter {
            words,
            generation: self.generation,
            is_built_in: self.filter.is_none(),
        };
        let repeats = || {
            let repeats = words
                .view
                .index()
                .repeats(2..=self.max_len, self.min_frequency);
            repeats.split().into_par_iter().flatten_iter()
        };
        let strips = self.generation == Generation::First && self.subsumption != Subsumption::None;
        let stripped: Option<HashSet<Vec<WordId>>> = strips.then(|| {
            let maximal = repeats().filter(|it| is_maximal(&words.view, it, self.max_len));
            let ids = |it: Occurrences| words.view.ids(filter.strip(it.example())).collect();
            maximal.map(ids).collect()
        });
        let is_left = |phrase| {
            let ids = || Vec::from_iter(words.view.ids(phrase));
            stripped.as_ref().is_none_or(|left| left.contains(&ids()))
        };
        repeats()
            .filter(|phrase| filter.passes(phrase.example()) && is_left(phrase.example()))
            .map(|phrase| unit(words, phrase.spans()))
            .filter(|unit| unit.left_entropy.min(unit.right_entropy) >= self.min_entropy)
            .collect()
    }

    /// [`Subsumption::Positions`], for `units` that are ordered longest first.
    fn subsume_by_position(&self, units: &mut Vec<Unit>, tokens: usize) {
        // The furthest end of a unit that covers each token.
        let mut reach = vec![Position(0); tokens];
        units.retain_mut(|unit| {
            if !unit.is_general {
                unit.spans
                    .retain(|span| reach[span.start.index()] < span.end);
                if unit.frequency() < self.min_frequency {
                    return false;
                }
            }
            for span in &unit.spans {
                for end in &mut reach[span.range()] {
                    *end = span.end.max(*end);
                }
            }
            true
        });
    }
}

/// Whether no string of up to `max_len` words holds this one and is as frequent.
fn is_maximal(view: &View, string: &Occurrences, max_len: usize) -> bool {
    let (stream, last) = (view.stream(), string.phrase_len() as u32 - 1);
    let varies = |neighbour: &dyn Fn(Position) -> Option<WordId>| {
        let first = neighbour(string.example().start);
        first.is_none()
            || string
                .positions()
                .iter()
                .any(|&start| neighbour(start) != first)
    };
    string.phrase_len() == max_len
        || varies(&|start| stream.before(start).next())
            && varies(&|start| stream.after(start + last).next())
}

/// [`Subsumption::SameFrequency`], for `units` that are ordered longest first.
fn subsume_by_frequency(units: &mut Vec<Unit>) {
    // Such a unit's first occurrence lies in the first occurrence of the longer one.
    let mut inside = HashSet::default();
    units.retain(|unit| {
        let first = unit.spans[0];
        if !unit.is_general && inside.contains(&(first, unit.frequency())) {
            return false;
        }
        for start in first.positions() {
            for last in Span::new(start + 1, first.end).positions() {
                inside.insert((Span::new(start, last + 1), unit.frequency()));
            }
        }
        true
    });
}

/// Adds the filter's general phrases, in place of any unit with the same words.
fn add_general_phrases(words: &Words, units: &mut Vec<Unit>) -> Result<()> {
    for phrase in words.filter.phrases() {
        let spans: Vec<_> = Query::literal(phrase)?.find(&words.view)?.spans().collect();
        if let Some(&first) = spans.first()
            && first.len() > 1
        {
            units.retain(|unit| unit.spans[0] != first);
            units.push(Unit {
                is_general: true,
                ..unit(words, spans)
            });
        }
    }
    Ok(())
}

/// A unit without its text yet.
fn unit(words: &Words, spans: Vec<Span>) -> Unit {
    let stream = words.view.stream();
    let counts = |id: &WordId| !words.role(*id).is(Role::IGNORED);
    let entropy = |neighbour: &dyn Fn(&Span) -> Option<WordId>| {
        f64::from(Variety::of(&NeighbourCounts::tally(spans.iter().map(neighbour))).entropy)
    };
    Unit {
        text: String::new(),
        len: spans[0].len(),
        left_entropy: entropy(&|span| stream.before(span.start).find(counts)),
        right_entropy: entropy(&|span| stream.after(span.end - 1).find(counts)),
        is_general: false,
        spans,
    }
}
