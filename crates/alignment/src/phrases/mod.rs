//! Phrases and their translations.

mod champollion;
mod consistent;
mod table;

pub use champollion::{Champollion, Translation};
use consistent::Reach;
use foldhash::{HashMap, HashSet};
use lexometry_corpus_index::{Bitext, Monitor, Position, Span, View};
use rayon::prelude::*;
pub(crate) use table::Counts;
use table::Entry;
pub use table::{PhrasePair, PhraseTable};

use crate::function_words::{Role, roles};
use crate::{Error, Result, WordAlignment};

/// The share of each phrase's pairs that a translation must have to pass the filter.
const MIN_PROBABILITY: f64 = 0.1;
/// How frequent a longer pair must be, against one inside it, for that to be a mere fragment.
const FRAGMENT_SHARE: f64 = 0.9;

/// Collects the phrase pairs that are consistent with word links: no word inside a pair is linked
/// to a word outside it.
///
/// By default the list is for reading. Its phrases hold no punctuation, and begin and end with a
/// linked content word; a pair has two words or more on a side, occurs twice or more, and has a
/// probability of 0.1 or more in both directions. Fragments of longer pairs are left out.
///
/// ```
/// use lexometry_alignment::{PhraseExtractor, WordAlignment};
/// use lexometry_corpus_index::Bitext;
///
/// let bitext = Bitext::from_pairs([("red wine", "vin rouge"); 2])?;
/// let links = WordAlignment::from_links([[(0, 1), (1, 0)]; 2]);
/// let pairs: Vec<_> = PhraseExtractor::new().extract(&bitext, &links)?.iter().collect();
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
        Self {
            min_frequency,
            ..self
        }
    }

    /// Every consistent pair, with unlinked words at its edges too, as a phrase table for machine
    /// translation has them. This sets `min_len` and `min_frequency` to 1.
    pub fn unfiltered(self) -> Self {
        Self {
            filtered: false,
            min_len: 1,
            min_frequency: 1,
            ..self
        }
    }

    /// Where to report progress.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            monitor: progress.into(),
            ..self
        }
    }

    /// The pairs by descending score, then by source and target.
    ///
    /// # Errors
    /// If a length is out of range, the links do not fit the bitext, or the work is cancelled.
    pub fn extract(&self, bitext: &Bitext, links: &WordAlignment) -> Result<PhraseTable> {
        Error::check(
            "max_len",
            self.max_len,
            (1..=32).contains(&self.max_len),
            "from 1 to 32",
        )?;
        Error::check(
            "min_len",
            self.min_len,
            self.min_len <= self.max_len,
            "at most max_len",
        )?;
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

        let mut marginals = phrases
            .each_ref()
            .map(|side| vec![0u32; side.numbers.len()]);
        for numbers in keys.iter().map(|&key| unpack(key)) {
            (0..2).for_each(|side| marginals[side][numbers[side]] += 1);
        }
        let roles = views.each_ref().map(roles);
        let frequent = keys
            .par_chunk_by(|a, b| a == b)
            .filter(|same| same.len() >= self.min_frequency);
        let spans = |key: u64| [0, 1].map(|side| phrases[side].example(unpack(key)[side]));
        let marginals = |key: u64| [0, 1].map(|side| marginals[side][unpack(key)[side]] as usize);
        let wanted = frequent
            .map(|same| (same[0], same.len()))
            .filter(|&(key, frequency)| {
                let spans = spans(key);
                let is_readable = |side: usize| {
                    let mut roles = views[side]
                        .ids(spans[side])
                        .map(|word| roles[side][word.index()]);
                    frequency as f64 >= MIN_PROBABILITY * marginals(key)[side] as f64
                        && roles.clone().all(|role| role != Role::Mark)
                        && roles
                            .next()
                            .into_iter()
                            .chain(roles.next_back())
                            .all(|role| role == Role::Content)
                };
                spans[0].len().max(spans[1].len()) >= self.min_len
                    && (!self.filtered || (0..2).all(is_readable))
            });
        let mut wanted: Vec<(u64, usize)> = wanted.collect();
        if self.filtered {
            drop_fragments(&mut wanted, &phrases);
        }
        let entries = wanted.into_par_iter().map(|(key, frequency)| Entry {
            spans: spans(key),
            counts: Counts::new(frequency, marginals(key), keys.len()),
        });
        let mut entries: Vec<Entry> = entries.collect();
        entries.par_sort_by(|a, b| b.counts.score.total_cmp(&a.counts.score));
        Ok(PhraseTable { views, entries })
    }

    /// Every occurrence of a pair, as its two phrases' numbers in one key, sorted.
    fn occurrences(
        &self,
        bitext: &Bitext,
        links: &WordAlignment,
        phrases: &[Phrases; 2],
    ) -> Vec<u64> {
        let rows = (0..bitext.len()).into_par_iter();
        let parts = rows.fold(
            <(Reach, Vec<u64>)>::default,
            |(mut reach, mut keys), row| {
                let (source, target) = bitext.pair(row);
                reach.reset([source.len(), target.len()], links.links(row));
                reach.phrases(self.max_len, self.filtered, |sources, targets| {
                    let first =
                        phrases[0].number(source.start.index() + sources.start, sources.len());
                    let second =
                        phrases[1].number(target.start.index() + targets.start, targets.len());
                    keys.push(pack(first, second));
                });
                (reach, keys)
            },
        );
        let mut keys = parts.map(|(_, keys)| keys).collect::<Vec<_>>().concat();
        keys.par_sort_unstable();
        keys
    }
}

/// Drops each pair that a longer one accounts for, such as *resources development* / *ressources
/// humaines*. Pairs are keys and their frequencies.
fn drop_fragments(pairs: &mut Vec<(u64, usize)>, phrases: &[Phrases; 2]) {
    let frequencies: HashMap<u64, usize> = pairs.iter().copied().collect();
    let fragments = pairs.par_iter().flat_map_iter(|&(key, frequency)| {
        let [sources, targets] = [0, 1].map(|side| phrases[side].parts(unpack(key)[side]));
        let parts = sources
            .iter()
            .flat_map(|&source| targets.iter().map(move |&target| pack(source, target)));
        let is_accounted_for = |&all: &usize| frequency as f64 >= FRAGMENT_SHARE * all as f64;
        parts
            .filter(|part| *part != key && frequencies.get(part).is_some_and(is_accounted_for))
            .collect::<Vec<_>>()
    });
    let fragments: HashSet<u64> = fragments.collect();
    pairs.retain(|(key, _)| !fragments.contains(key));
}

fn pack(source: u32, target: u32) -> u64 {
    u64::from(source) << 32 | u64::from(target)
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
        Self {
            suffixes: index.suffixes(),
            max_len,
            numbers,
        }
    }

    fn number(&self, position: usize, len: usize) -> u32 {
        self.numbers[position * self.max_len + len - 1]
    }

    /// The numbers of a phrase and of every phrase inside it.
    fn parts(&self, number: usize) -> Vec<u32> {
        let words = self.example(number).range();
        words
            .clone()
            .flat_map(|start| (1..=words.end - start).map(move |len| self.number(start, len)))
            .collect()
    }

    fn example(&self, number: usize) -> Span {
        Span::at(
            self.suffixes[number / self.max_len],
            number % self.max_len + 1,
        )
    }
}
