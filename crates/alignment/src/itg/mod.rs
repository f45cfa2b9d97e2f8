//! Wu's (1997) bracketing inversion transduction grammar.

mod search;
mod tree;

use std::ops::Range;

use lexometry_base::{Monitor, check};
use lexometry_corpus_index::Bitext;
use rayon::prelude::*;
use search::Search;
pub use tree::{Node, Parse};

use crate::sides::{SOURCE, TARGET};
use crate::{Link, Result, WordAlignment, WordModel};

/// How many ways of cutting a span in two a pruned search tries.
const BEAM: usize = 6;
/// Pairs between two reports of progress.
const BATCH: usize = 1024;
/// The probability from which an unmatched word joins its neighbour's leaf.
const MIN_JOINING_PROBABILITY: f32 = 0.27;
/// How much of a word pair's probability comes from the two words alone. The grammar has a model of
/// word order, so it can take up pairs that the word model's own ruled out.
const LEXICAL_SHARE: f32 = 0.35;

/// A pair that was not parsed: it is over `max_len`, or too long for an unpruned search.
///
/// ```
/// # use lexometry_alignment::{ItgParser, TooLong, WordAligner};
/// # let bitext = lexometry_corpus_index::Bitext::from_pairs([("a b c", "x")])?;
/// let model = WordAligner::new().train(&bitext)?;
/// let parses = ItgParser::new().max_len(2).parse(&bitext, &model)?;
/// assert!(matches!(parses[0], Err(TooLong { row: 0, lens: [3, 1], .. })));
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("pair {}, of {} and {} words, is too long to parse", row + 1, lens[0], lens[1])]
#[non_exhaustive]
pub struct TooLong {
    /// The pair, from zero.
    pub row: usize,
    /// The lengths of its sides.
    pub lens: [usize; 2],
}

impl From<TooLong> for crate::Error {
    fn from(pair: TooLong) -> Self {
        Self::new(lexometry_base::ErrorKind::Limit, pair.to_string())
    }
}

/// Parses both sides of a pair at once, into nodes whose children are in the same or the opposite
/// order in the target.
///
/// A word pair scores its probability under a learned model: about two thirds its posterior, and
/// one third its posterior with no regard to word order. An unmatched word scores half of
/// [`min_probability`](Self::min_probability).
///
/// ```
/// use lexometry_alignment::{ItgParser, WordAligner, WordMethod};
/// use lexometry_corpus_index::Bitext;
///
/// let pairs = [("red wine", "vin rouge"), ("wine", "vin"), ("red", "rouge")];
/// let bitext = Bitext::from_pairs(pairs)?;
/// let model = WordAligner::new().method(WordMethod::Ibm1).train(&bitext)?;
/// let parses = ItgParser::new().parse(&bitext, &model)?;
/// let parse = parses[0].as_ref().expect("the pair is short");
/// assert_eq!(parse.brackets(&bitext), "[⟨red/rouge wine/vin⟩]");
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct ItgParser {
    max_len: usize,
    min_probability: f32,
    monitor: Monitor,
}

impl Default for ItgParser {
    fn default() -> Self {
        Self {
            max_len: 200,
            min_probability: 0.35,
            monitor: Monitor::default(),
        }
    }
}

impl ItgParser {
    /// A pruned parser for pairs of up to 200 words a side.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most words on a side, up to 400.
    pub fn max_len(self, max_len: usize) -> Self {
        Self { max_len, ..self }
    }

    /// The probability that a word pair must exceed to be a leaf: 0.35 by default. Zero
    /// turns all pruning off: the search is then exact, its leaves are single words, and it is for
    /// short pairs only.
    pub fn min_probability(self, min_probability: f32) -> Self {
        Self {
            min_probability,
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

    /// The parse of each pair, or why it has none. The work on a pair is bounded.
    ///
    /// # Errors
    /// If an option is out of range, or the work is cancelled.
    pub fn parse(&self, bitext: &Bitext, model: &WordModel) -> Result<Vec<Result<Parse, TooLong>>> {
        check::range("max_len", self.max_len, 0..=crate::words::MAX_LEN)?;
        check::range("min_probability", self.min_probability, 0.0..=1.0)?;
        let floor = self.min_probability.min(MIN_JOINING_PROBABILITY);
        let candidates = model.links_above(bitext, floor, LEXICAL_SHARE, &self.monitor)?;
        let mut parses = Vec::with_capacity(bitext.len());
        for start in (0..bitext.len()).step_by(BATCH) {
            self.monitor.report("parsing", start, bitext.len())?;
            let rows = start..bitext.len().min(start + BATCH);
            parses.par_extend(rows.into_par_iter().map(|row| {
                let (source, target) = bitext.pair(row);
                let lens = [source.len(), target.len()];
                self.parse_pair(row, lens, candidates.links(row))
                    .ok_or(TooLong { row, lens })
            }));
        }
        Ok(parses)
    }

    fn parse_pair(&self, row: usize, lens: [usize; 2], candidates: &[Link]) -> Option<Parse> {
        if lens[0].max(lens[1]) > self.max_len {
            return None;
        }
        let is_pruned = self.min_probability > 0.0;
        // Matching two words gains their probability, and loses what they score unmatched.
        let worth = |link: &Link| Link {
            probability: link.probability - self.min_probability,
            ..*link
        };
        let is_likely = |link: &&Link| link.probability > self.min_probability;
        let gains = Vec::from_iter(candidates.iter().filter(is_likely).map(worth));
        let chosen = Search::new(is_pruned.then_some(BEAM)).run(&gains)?;
        let cores = Vec::from_iter(
            chosen
                .iter()
                .filter_map(|it| Link::find(candidates, it.ends()).copied()),
        );
        let mut grower = LeafGrower::new(&cores, if is_pruned { candidates } else { &[] }, lens);
        let leaves = cores.iter().map(|core| grower.leaf(core.ends())).collect();
        let mut links = grower.links;
        links.sort_by_key(Link::ends);
        Some(Parse::new(row, lens.map(|len| len as u32), leaves, links))
    }
}

impl WordAlignment {
    /// The links of each parse. A pair that was too long has none.
    pub fn from_parses(parses: &[Result<Parse, TooLong>]) -> Self {
        let links = |parse: &Result<Parse, TooLong>| match parse {
            Ok(parse) => parse.links().to_vec(),
            Err(_) => Vec::new(),
        };
        parses.iter().map(links).collect()
    }
}

/// Grows one-to-one links into leaves, over the unmatched neighbours that are likely to translate
/// the same word.
struct LeafGrower<'a> {
    candidates: &'a [Link],
    /// The links that it began with, and those of the words that have joined them.
    links: Vec<Link>,
    is_matched: [Vec<bool>; 2],
}

impl<'a> LeafGrower<'a> {
    fn new(cores: &[Link], candidates: &'a [Link], lens: [usize; 2]) -> Self {
        let mut is_matched = lens.map(|len| vec![false; len]);
        for link in cores {
            is_matched[SOURCE][link.source as usize] = true;
            is_matched[TARGET][link.target as usize] = true;
        }
        Self {
            candidates,
            links: cores.to_vec(),
            is_matched,
        }
    }

    /// The source and target words of a link's leaf. It grows on one side only.
    fn leaf(&mut self, core: [u32; 2]) -> (Range<u32>, Range<u32>) {
        let sources = self.grow_both_ways(core, SOURCE);
        let targets = if sources.len() == 1 {
            self.grow_both_ways(core, TARGET)
        } else {
            core[TARGET]..core[TARGET] + 1
        };
        (sources, targets)
    }

    fn grow_both_ways(&mut self, core: [u32; 2], side: usize) -> Range<u32> {
        self.grow(core, side, -1)..self.grow(core, side, 1) + 1
    }

    /// Takes in words in one direction, and returns the last word of the leaf there.
    fn grow(&mut self, mut edge: [u32; 2], side: usize, step: i32) -> u32 {
        loop {
            let mut next = edge;
            // A step before the first word wraps to a place that no candidate has.
            next[side] = edge[side].wrapping_add_signed(step);
            let Some(&link) = Link::find(self.candidates, next) else {
                return edge[side];
            };
            let is_matched = &mut self.is_matched[side][next[side] as usize];
            if *is_matched || link.probability <= MIN_JOINING_PROBABILITY {
                return edge[side];
            }
            *is_matched = true;
            self.links.push(link);
            edge = next;
        }
    }
}
