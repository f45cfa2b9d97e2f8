//! Phrases and their translations.

mod champollion;
mod consistent;

pub use champollion::{Champollion, Translation};
use consistent::Reach;
use lexometry_association::Measure;
use lexometry_corpus_index::{Bitext, Monitor, Position, Span, View};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cooccurrence::association;
use crate::function_words::{Role, roles};
use crate::{Error, Result, WordAlignment};

/// The share of each phrase's pairs that a translation must have to pass the filter.
const MIN_PROBABILITY: f64 = 0.1;

/// A phrase and one of its translations.
///
/// ```
/// # use lexometry_alignment::{PhraseExtractor, WordAlignment};
/// # let bitext = lexometry_corpus_index::Bitext::from_pairs([("a", "x"), ("a", "y")])?;
/// # let links = WordAlignment::from_links([[(0, 0)], [(0, 0)]]);
/// let pair = &PhraseExtractor::new().unfiltered().extract(&bitext, &links)?[0];
/// assert_eq!((pair.target_given_source, pair.source_given_target), (0.5, 1.0));
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PhrasePair {
    /// The source phrase, folded.
    pub source: String,
    /// The target phrase, folded.
    pub target: String,
    /// How often they were paired.
    pub frequency: usize,
    /// This pair's share of the source phrase's pairs.
    pub target_given_source: f64,
    /// This pair's share of the target phrase's pairs.
    pub source_given_target: f64,
    /// The log-likelihood ratio G² of the two phrases among all pairs.
    pub score: f64,
}

impl PhrasePair {
    /// A pair seen `frequency` times among `total`, whose phrases are in `marginals` pairs.
    pub(crate) fn new(
        [source, target]: [String; 2],
        frequency: usize,
        marginals: [usize; 2],
        total: usize,
    ) -> Self {
        let [target_given_source, source_given_target] =
            marginals.map(|all| frequency as f64 / all as f64);
        let score = association(Measure::LogLikelihood, frequency, marginals, total);
        Self { source, target, frequency, target_given_source, source_given_target, score }
    }
}

/// Collects the phrase pairs that are consistent with word links: no word inside a pair is linked
/// to a word outside it.
///
/// By default the list is for reading. Its phrases hold no punctuation, and begin and end with a
/// linked content word; a pair has two words or more on a side, occurs twice or more, and has a
/// probability of 0.1 or more in both directions.
///
/// ```
/// use lexometry_alignment::{PhraseExtractor, WordAlignment};
/// use lexometry_corpus_index::Bitext;
///
/// let bitext = Bitext::from_pairs([("red wine", "vin rouge"); 2])?;
/// let links = WordAlignment::from_links([[(0, 1), (1, 0)]; 2]);
/// let pairs = PhraseExtractor::new().extract(&bitext, &links)?;
/// assert_eq!((&*pairs[0].source, &*pairs[0].target, pairs[0].frequency), ("red wine", "vin rouge", 2));
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct PhraseExtractor {
    min_len: usize,
    max_len: usize,
    min_frequency: usize,
    filtered: bool,
    monitor: Monitor,
}

impl Default for PhraseExtractor {
    fn default() -> Self {
        Self {
            min_len: 2,
            max_len: 5,
            min_frequency: 2,
            filtered: true,
            monitor: Monitor::default(),
        }
    }
}

impl PhraseExtractor {
    /// The filtered pairs of up to five words a side.
    pub fn new() -> Self {
        Self::default()
    }

    /// The fewest words on a pair's longer side.
    pub fn min_len(self, min_len: usize) -> Self {
        Self { min_len, ..self }
    }

    /// The most words on either side, up to 32.
    pub fn max_len(self, max_len: usize) -> Self {
        Self { max_len, ..self }
    }

    /// How often a pair must occur.
    pub fn min_frequency(self, min_frequency: usize) -> Self {
        Self { min_frequency, ..self }
    }

    /// Every consistent pair, with unlinked words at its edges too, as a phrase table for machine
    /// translation has them. This sets `min_len` and `min_frequency` to 1.
    pub fn unfiltered(self) -> Self {
        Self { filtered: false, min_len: 1, min_frequency: 1, ..self }
    }

    /// Where to report progress.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self { monitor: progress.into(), ..self }
    }

    /// The pairs by descending score, then by source and target.
    ///
    /// # Errors
    /// If a length is out of range, the links do not fit the bitext, or the work is cancelled.
    pub fn extract(&self, bitext: &Bitext, links: &WordAlignment) -> Result<Vec<PhrasePair>> {
        Error::check("max_len", self.max_len, (1..=32).contains(&self.max_len), "from 1 to 32")?;
        Error::check("min_len", self.min_len, self.min_len <= self.max_len, "at most max_len")?;
        let tokens = bitext.source().len().max(bitext.target().len());
        let fits = u32::try_from(tokens * self.max_len).is_ok();
        Error::check(
            "max_len",
            self.max_len,
            fits,
            "less than 2³² divided by the tokens of a side",
        )?;
        links.check(bitext)?;

        self.monitor.report("extracting phrases", 0, 3)?;
        let views = [bitext.source().view(), bitext.target().view()];
        let phrases: [_; 2] = rayon::join(
            || Phrases::new(&views[0], self.max_len),
            || Phrases::new(&views[1], self.max_len),
        )
        .into();
        self.monitor.report("extracting phrases", 1, 3)?;
        let keys = self.occurrences(bitext, links, &phrases);
        self.monitor.report("extracting phrases", 2, 3)?;

        let mut marginals = phrases.each_ref().map(|side| vec![0u32; side.numbers.len()]);
        for numbers in keys.iter().map(|&key| unpack(key)) {
            (0..2).for_each(|side| marginals[side][numbers[side]] += 1);
        }
        let roles = views.each_ref().map(roles);
        let frequent =
            keys.par_chunk_by(|a, b| a == b).filter(|same| same.len() >= self.min_frequency);
        let pairs = frequent.filter_map(|same| {
            let numbers = unpack(same[0]);
            let spans = [0, 1].map(|side| phrases[side].example(numbers[side]));
            let marginals = [0, 1].map(|side| marginals[side][numbers[side]] as usize);
            let is_readable = |side: usize| {
                let mut roles = views[side].ids(spans[side]).map(|word| roles[side][word.index()]);
                same.len() as f64 >= MIN_PROBABILITY * marginals[side] as f64
                    && roles.clone().all(|role| role != Role::Mark)
                    && roles
                        .next()
                        .into_iter()
                        .chain(roles.next_back())
                        .all(|role| role == Role::Content)
            };
            let is_wanted = spans[0].len().max(spans[1].len()) >= self.min_len
                && (!self.filtered || (0..2).all(is_readable));
            is_wanted.then(|| {
                PhrasePair::new(
                    [0, 1].map(|side| views[side].phrase(spans[side])),
                    same.len(),
                    marginals,
                    keys.len(),
                )
            })
        });
        let mut pairs: Vec<PhrasePair> = pairs.collect();
        pairs.par_sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(pairs)
    }

    /// Every occurrence of a pair, as its two phrases' numbers in one key, sorted.
    fn occurrences(
        &self,
        bitext: &Bitext,
        links: &WordAlignment,
        phrases: &[Phrases; 2],
    ) -> Vec<u64> {
        let rows = (0..bitext.len()).into_par_iter();
        let parts = rows.fold(<(Reach, Vec<u64>)>::default, |(mut reach, mut keys), row| {
            let (source, target) = bitext.pair(row);
            reach.reset([source.len(), target.len()], links.links(row));
            reach.phrases(self.max_len, self.filtered, |sources, targets| {
                let first = phrases[0].number(source.start.index() + sources.start, sources.len());
                let second = phrases[1].number(target.start.index() + targets.start, targets.len());
                keys.push(u64::from(first) << 32 | u64::from(second));
            });
            (reach, keys)
        });
        let mut keys = parts.map(|(_, keys)| keys).collect::<Vec<_>>().concat();
        keys.par_sort_unstable();
        keys
    }
}

fn unpack(key: u64) -> [usize; 2] {
    [(key >> 32) as usize, key as u32 as usize]
}

/// Numbers for one side's phrases, in alphabetical order. Equal phrases are neighbours in the
/// suffix array, so the rank of the first, with the length, names them all: nothing is hashed.
struct Phrases<'a> {
    suffixes: &'a [Position],
    max_len: usize,
    /// The number of the phrase at each position and of each length.
    numbers: Vec<u32>,
}

impl<'a> Phrases<'a> {
    fn new(view: &'a View, max_len: usize) -> Self {
        let index = view.index();
        let (mut numbers, mut current) = (vec![0; view.len() * max_len], vec![0; max_len]);
        for (rank, (position, &shared)) in index.suffixes().iter().zip(index.lcp()).enumerate() {
            for (last, number) in current.iter_mut().enumerate().skip(shared.into()) {
                *number = (rank * max_len + last) as u32;
            }
            numbers[position.index() * max_len..][..max_len].copy_from_slice(&current);
        }
        Self { suffixes: index.suffixes(), max_len, numbers }
    }

    fn number(&self, position: usize, len: usize) -> u32 {
        self.numbers[position * self.max_len + len - 1]
    }

    fn example(&self, number: usize) -> Span {
        Span::at(self.suffixes[number / self.max_len], number % self.max_len + 1)
    }
}
