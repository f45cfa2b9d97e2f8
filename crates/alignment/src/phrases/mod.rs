//! Phrases and their translations.

mod champollion;
mod consistent;
mod numbering;
mod table;

use std::ops::Range;

pub use champollion::{Champollion, CollocationTranslation};
use consistent::Reach;
use foldhash::{HashMap, HashSet};
use lexometry_base::{Monitor, check};
use lexometry_corpus_index::{Bitext, Span, View};
use lexometry_language::WordKind;
use numbering::{PairKey, Phrases};
use rayon::prelude::*;
pub(crate) use table::Counts;
use table::Entry;
pub use table::{PhrasePair, PhrasePairs, PhraseTable};

use crate::sides::{SOURCE, TARGET, both};
use crate::{Parse, Result, TooLong, WordAlignment};

/// The most words that `max_len` may ask for.
const MAX_LEN: usize = 32;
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
/// let table = PhraseExtractor::new().extract(&bitext, &links)?;
/// let pair = table.iter().next().expect("it occurs twice");
/// assert_eq!((&*pair.source, &*pair.target, pair.frequency), ("red wine", "vin rouge", 2));
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct PhraseExtractor {
    min_len: Option<usize>,
    max_len: usize,
    min_frequency: usize,
    filtered: bool,
    monitor: Monitor,
}

impl Default for PhraseExtractor {
    fn default() -> Self {
        Self {
            min_len: None,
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

    /// The fewest words on a pair's longer side: 2 by default, unless `max_len` is 1.
    pub fn min_len(self, min_len: usize) -> Self {
        Self {
            min_len: Some(min_len),
            ..self
        }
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
            min_len: Some(1),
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
        links.check(bitext)?;
        self.count(bitext, |row, reach, found| {
            let (source, target) = bitext.pair(row);
            reach.reset([source.len(), target.len()], links.links(row));
            reach.phrases(self.max_len, self.filtered, |sources, targets| {
                found.push([sources, targets]);
            });
        })
    }

    /// The same for the constituents of bilingual parses (Wu, 1995): a pair counts only where it is
    /// a node of a tree. That gives far fewer pairs, mostly those whose order is inverted or that
    /// move as a whole.
    ///
    /// # Errors
    /// If a length is out of range, the parses are not of this bitext, or the work is cancelled.
    pub fn constituents(
        &self,
        bitext: &Bitext,
        parses: &[Result<Parse, TooLong>],
    ) -> Result<PhraseTable> {
        check::size("parses", bitext.len(), parses.len())?;
        for ((source, target), parse) in bitext.pairs().zip(parses) {
            if let Ok((sources, targets)) = parse.as_ref().map(|parse| parse.root().words()) {
                check::size("source words in a parse", source.len(), sources.len())?;
                check::size("target words in a parse", target.len(), targets.len())?;
            }
        }
        self.count(bitext, |row, _, found| {
            let nodes = parses[row].iter().flat_map(Parse::constituents);
            let places = |words: Range<u32>| words.start as usize..words.end as usize;
            let boxes = nodes.map(|(source, target)| [places(source), places(target)]);
            found.extend(boxes.filter(|sides| sides.iter().all(|it| it.len() <= self.max_len)));
        })
    }

    /// The table of the source and target words that `find` lists for each row.
    fn count(&self, bitext: &Bitext, find: impl Finder) -> Result<PhraseTable> {
        const STAGE: &str = "extracting phrases";
        self.check(bitext)?;
        let views = bitext.sides();

        self.monitor.report(STAGE, 0, 3)?;
        let phrases = both(|side| Phrases::new(&views[side], self.max_len));
        self.monitor.report(STAGE, 1, 3)?;
        let occurrences = occurrences(bitext, &phrases, find);
        self.monitor.report(STAGE, 2, 3)?;

        let census = Census::new(phrases, &occurrences);
        let pairs = self.wanted(&occurrences, &census, views);
        let entry = |Counted { key, frequency }| Entry {
            spans: census.spans(key),
            counts: Counts::new(frequency, census.marginals(key), occurrences.len()),
        };
        let mut entries: Vec<Entry> = pairs.into_par_iter().map(entry).collect();
        entries.par_sort_by(|a, b| b.counts.score.total_cmp(&a.counts.score));
        Ok(PhraseTable {
            views: views.clone(),
            entries,
        })
    }

    fn check(&self, bitext: &Bitext) -> Result<()> {
        check::range("max_len", self.max_len, 1..=MAX_LEN)?;
        let min_len = self.fewest_words();
        check::that(
            min_len <= self.max_len,
            "min_len",
            min_len,
            "at most max_len",
        )?;
        let tokens = bitext.source().len().max(bitext.target().len());
        let numbers_fit = u32::try_from(tokens * self.max_len).is_ok();
        check::that(
            numbers_fit,
            "max_len",
            self.max_len,
            "less than 2³² divided by the tokens of a side",
        )
    }

    fn fewest_words(&self) -> usize {
        self.min_len.unwrap_or(self.max_len.min(2))
    }

    /// The distinct pairs that pass the thresholds and, unless it is off, the filter.
    fn wanted(&self, occurrences: &[PairKey], census: &Census, views: &[View; 2]) -> Vec<Counted> {
        let kinds = views.each_ref().map(word_kinds);
        let is_wanted = |&Counted { key, frequency }: &Counted| {
            let spans = census.spans(key);
            let is_readable = |side: usize| {
                frequency as f64 >= MIN_PROBABILITY * census.marginals(key)[side] as f64
                    && is_whole_phrase(&views[side], &kinds[side], spans[side])
            };
            spans[SOURCE].len().max(spans[TARGET].len()) >= self.fewest_words()
                && (!self.filtered || is_readable(SOURCE) && is_readable(TARGET))
        };
        let mut pairs = occurrences
            .par_chunk_by(PartialEq::eq)
            .filter(|same| same.len() >= self.min_frequency)
            .map(|same| Counted {
                key: same[0],
                frequency: same.len(),
            })
            .filter(is_wanted)
            .collect();
        if self.filtered {
            drop_fragments(&mut pairs, &census.phrases);
        }
        pairs
    }
}

/// What adds the source and target words of a row's phrase pairs to a list, with room to work in.
trait Finder: Fn(usize, &mut Reach, &mut Vec<[Range<usize>; 2]>) + Sync {}

impl<F: Fn(usize, &mut Reach, &mut Vec<[Range<usize>; 2]>) + Sync> Finder for F {}

/// Every occurrence of a pair, sorted.
fn occurrences(bitext: &Bitext, phrases: &[Phrases; 2], find: impl Finder) -> Vec<PairKey> {
    let add_row = |(mut reach, mut found, mut keys): (Reach, Vec<_>, Vec<PairKey>), row: usize| {
        let (source, target) = bitext.pair(row);
        let first_source = phrases[SOURCE].token(source.start);
        let first_target = phrases[TARGET].token(target.start);
        find(row, &mut reach, &mut found);
        keys.extend(found.drain(..).map(|[sources, targets]| {
            PairKey::new(
                phrases[SOURCE].number(first_source + sources.start, sources.len()),
                phrases[TARGET].number(first_target + targets.start, targets.len()),
            )
        }));
        (reach, found, keys)
    };
    let rows = (0..bitext.len()).into_par_iter();
    let parts = rows.fold(Default::default, add_row);
    let mut keys = parts.map(|(.., keys)| keys).collect::<Vec<_>>().concat();
    keys.par_sort_unstable();
    keys
}

/// A phrase pair, and how often it occurs.
#[derive(Clone, Copy)]
struct Counted {
    key: PairKey,
    frequency: usize,
}

/// Each side's phrases, and how many pairs each of them is in.
struct Census<'a> {
    phrases: [Phrases<'a>; 2],
    marginals: [Vec<u32>; 2],
}

impl<'a> Census<'a> {
    fn new(phrases: [Phrases<'a>; 2], occurrences: &[PairKey]) -> Self {
        let mut marginals = phrases.each_ref().map(|side| vec![0; side.len()]);
        for [source, target] in occurrences.iter().map(|key| key.numbers()) {
            marginals[SOURCE][source] += 1;
            marginals[TARGET][target] += 1;
        }
        Self { phrases, marginals }
    }

    fn spans(&self, key: PairKey) -> [Span; 2] {
        [SOURCE, TARGET].map(|side| self.phrases[side].example(key.numbers()[side]))
    }

    fn marginals(&self, key: PairKey) -> [usize; 2] {
        [SOURCE, TARGET].map(|side| self.marginals[side][key.numbers()[side]] as usize)
    }
}

/// The kind of each word of a view. A number is a word like any other, since phrases such as
/// *article 5* are worth translating.
fn word_kinds(view: &View) -> Vec<WordKind> {
    let stop_words = view.stop_words();
    let kind = |(_, word)| match stop_words.kind(word) {
        WordKind::Number if stop_words.contains(word) => WordKind::Function,
        WordKind::Number => WordKind::Content,
        other => other,
    };
    view.vocabulary().iter().map(kind).collect()
}

/// Whether a phrase holds no punctuation, and begins and ends with a content word.
fn is_whole_phrase(view: &View, kinds: &[WordKind], phrase: Span) -> bool {
    let kind = |position| kinds[view.id_at(position).index()];
    kind(phrase.start) == WordKind::Content
        && kind(phrase.end - 1) == WordKind::Content
        && phrase
            .positions()
            .all(|position| kind(position) != WordKind::Mark)
}

/// Drops each pair that a longer one accounts for, such as *resources development* / *ressources
/// humaines*.
fn drop_fragments(pairs: &mut Vec<Counted>, phrases: &[Phrases; 2]) {
    let frequencies: HashMap<PairKey, usize> = pairs
        .iter()
        .map(|pair| (pair.key, pair.frequency))
        .collect();
    let fragments_of = |whole: &Counted| {
        let [sources, targets] =
            [SOURCE, TARGET].map(|side| phrases[side].parts(whole.key.numbers()[side]));
        let is_accounted_for = |&all: &usize| whole.frequency as f64 >= FRAGMENT_SHARE * all as f64;
        let mut fragments = Vec::new();
        for &source in &sources {
            for &target in &targets {
                let part = PairKey::new(source, target);
                if part != whole.key && frequencies.get(&part).is_some_and(is_accounted_for) {
                    fragments.push(part);
                }
            }
        }
        fragments
    };
    let fragments: HashSet<PairKey> = pairs.par_iter().flat_map_iter(fragments_of).collect();
    pairs.retain(|pair| !fragments.contains(&pair.key));
}
