//! Recurring multi-word units: Merkel and Andersson's Frasse-1 and Frasse-2.

use std::cmp::Reverse;

use foldhash::HashSet;
use lexometry_association::Variety;
use lexometry_concordance::Query;
use lexometry_corpus_index::{
    Corpus, MAX_DEPTH, Neighbours, Occurrences, Position, Span, View, WordId,
};
use rayon::prelude::*;

use crate::{LanguageFilter, Result, Role, error::check, words::Words};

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
    min_frequency: usize,
    min_entropy: f64,
    max_len: usize,
    subsumption: Subsumption,
    order: UnitOrder,
}

/// What becomes of a unit that lies inside a longer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
pub enum UnitOrder {
    /// By folded form.
    Alphabetical,
    /// Longest first, and then by descending entropy.
    SizeAndEntropy,
}

/// A multi-word unit.
#[derive(Clone, Debug, PartialEq)]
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
            min_frequency: 2,
            min_entropy: 0.75,
            max_len: 8,
            subsumption: Subsumption::Positions,
            order: UnitOrder::SizeAndEntropy,
        }
    }

    /// Frasse-1: frequency and the filter alone.
    pub fn frasse_1() -> Self {
        Self::new()
            .min_entropy(0.0)
            .subsumption(Subsumption::SameFrequency)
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
        check("max_len", self.max_len as f64, 2.0..=MAX_DEPTH as f64)?;
        check("min_entropy", self.min_entropy, 0.0..=32.0)?;
        let words = Words::new(view.into(), self.filter.as_ref())?;
        let view = &words.view;
        let repeats = view
            .index()
            .repeats(2..=self.max_len, self.min_frequency)
            .split()
            .into_par_iter()
            .flatten_iter();
        let candidates = repeats
            .filter(|found| is_well_formed(&words, found))
            .map(|found| unit(&words, found.spans()));
        let mut units: Vec<_> = candidates
            .filter(|unit| unit.left_entropy.min(unit.right_entropy) >= self.min_entropy)
            .collect();
        for phrase in words.filter.phrases() {
            let spans: Vec<_> = Query::literal(phrase)?.find(view)?.spans().collect();
            if let Some(first) = spans.first().filter(|first| first.len() > 1) {
                units.retain(|unit| !unit.spans[..1].contains(first));
                units.push(Unit {
                    is_general: true,
                    ..unit(&words, spans)
                });
            }
        }
        units.sort_by_key(|unit| Reverse(unit.len));
        self.subsume(&mut units, view.corpus().len());

        units.par_sort_by_cached_key(|unit| view.ids(unit.spans[0]).collect::<Vec<_>>());
        if self.order == UnitOrder::SizeAndEntropy {
            units.sort_by(|a, b| b.len.cmp(&a.len).then(b.entropy().total_cmp(&a.entropy())));
        }
        let usual_form = |spans: &[Span]| view.phrase_spelling(spans);
        units.par_iter_mut().for_each(|unit| {
            unit.text = usual_form(&unit.spans);
            unit.spans
                .iter_mut()
                .for_each(|span| *span = words.original(*span));
        });
        Ok(units)
    }

    /// The corpus with each unit as one token, which is how the paper prepares word alignment.
    /// Where units overlap, the leftmost and then the longest is taken.
    pub fn rewrite(&self, corpus: &Corpus) -> Result<Corpus> {
        Ok(corpus.merge_tokens(
            self.extract(corpus)?
                .into_iter()
                .flat_map(|unit| unit.spans),
        )?)
    }

    /// `units` are ordered longest first.
    fn subsume(&self, units: &mut Vec<Unit>, tokens: usize) {
        match self.subsumption {
            Subsumption::None => {}
            Subsumption::SameFrequency => {
                // Such a unit's first occurrence lies in the first occurrence of the longer one.
                let mut inside = HashSet::default();
                units.retain(|unit| {
                    let (first, frequency) = (unit.spans[0], unit.frequency());
                    let kept = unit.is_general || !inside.contains(&(first, frequency));
                    for start in first.positions().filter(|_| kept) {
                        inside.extend(
                            Span::new(start + 1, first.end)
                                .positions()
                                .map(|last| (Span::new(start, last + 1), frequency)),
                        );
                    }
                    kept
                });
            }
            Subsumption::Positions => {
                // The furthest end of a unit that covers each token.
                let mut reach = vec![Position(0); tokens];
                units.retain_mut(|unit| {
                    unit.spans
                        .retain(|span| unit.is_general || reach[span.start.index()] < span.end);
                    let kept = unit.is_general || unit.frequency() >= self.min_frequency;
                    for span in unit.spans.iter().filter(|_| kept) {
                        reach[span.range()]
                            .iter_mut()
                            .for_each(|end| *end = span.end.max(*end));
                    }
                    kept
                });
            }
        }
    }
}

fn is_well_formed(words: &Words, found: &Occurrences) -> bool {
    let ids = words.view.ids(found.example());
    let roles = ids.clone().map(|id| words.role(id));
    if roles.clone().take(1).any(|role| role.is(Role::NON_STARTER))
        || roles.clone().any(|role| role.is(Role::PROHIBITED))
    {
        return false;
    }
    let (mut open, mut just_closed) = (Vec::new(), false);
    for id in ids {
        let mark = Some(id)
            .filter(|&id| words.role(id).is(Role::PUNCTUATION))
            .map(|id| lexometry_corpus_index::fold(words.view.word(id)));
        just_closed = open
            .pop_if(|close| Some(*close) == mark.as_deref())
            .is_some();
        match words
            .filter
            .brackets()
            .iter()
            .find(|pair| !just_closed && pair.iter().any(|own| Some(&**own) == mark.as_deref()))
        {
            Some([opener, close]) if Some(&**opener) == mark.as_deref() => {
                open.push(close.as_str())
            }
            Some(_) => return false,
            None => {}
        }
    }
    open.is_empty() && (just_closed || roles.rev().take(1).all(|role| !role.is(Role::NON_ENDER)))
}

/// A unit without its text yet.
fn unit(words: &Words, spans: Vec<Span>) -> Unit {
    let stream = words.view.stream();
    let counts = |id: &WordId| !words.role(*id).is(Role::IGNORED);
    let entropy = |neighbour: &dyn Fn(&Span) -> Option<WordId>| {
        f64::from(Variety::of(&Neighbours::tally(spans.iter().map(neighbour))).entropy)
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
