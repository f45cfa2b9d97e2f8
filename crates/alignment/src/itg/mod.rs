//! Wu's (1997) bracketing inversion transduction grammar.

mod search;
mod tree;

use std::ops::Range;

use lexometry_corpus_index::{Bitext, Monitor};
use rayon::prelude::*;
use search::Search;
pub use tree::{Node, Parse};

use crate::{Error, Link, Result, WordModel};

/// How many ways of cutting a span in two a pruned search tries.
const BEAM: usize = 6;
/// The probability from which an unmatched word joins its neighbour's leaf.
const MIN_JOINING_PROBABILITY: f32 = 0.5;

/// A pair that was not parsed: it is over `max_len`, or too long for an unpruned search.
///
/// ```
/// # use lexometry_alignment::{ItgParser, TooLong, WordAligner};
/// # let bitext = lexometry_corpus_index::Bitext::from_pairs([("a b c", "x")])?;
/// let parses = ItgParser::new().max_len(2).parse(&bitext, &WordAligner::new().train(&bitext)?)?;
/// assert_eq!(parses, [Err(TooLong { row: 0, lens: [3, 1] })]);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("pair {}, of {} and {} words, is too long to parse", row + 1, lens[0], lens[1])]
pub struct TooLong {
    /// The pair, from zero.
    pub row: usize,
    /// The lengths of its sides.
    pub lens: [usize; 2],
}

/// Parses both sides of a pair at once, into nodes whose children are in the same or the opposite
/// order in the target.
///
/// A word pair's score is its posterior probability under a learned model and an unmatched word's
/// is zero, so the best parse is the one with the most right links to expect.
///
/// ```
/// use lexometry_alignment::{ItgParser, WordAligner, WordMethod};
/// use lexometry_corpus_index::Bitext;
///
/// let bitext = Bitext::from_pairs([("red wine", "vin rouge"), ("wine", "vin"), ("red", "rouge")])?;
/// let model = WordAligner::new().method(WordMethod::Ibm1).train(&bitext)?;
/// let parses = ItgParser::new().parse(&bitext, &model)?;
/// assert_eq!(parses[0].as_ref().map(|parse| parse.brackets(&bitext)), Ok("[⟨red/rouge wine/vin⟩]".into()));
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

    /// The posterior probability that a word pair must exceed to be a leaf: 0.35 by default. Zero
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
        Error::check("max_len", self.max_len, self.max_len <= 400, "at most 400")?;
        let candidates = model.links_above(bitext, self.min_probability, &self.monitor)?;
        let mut parses = Vec::with_capacity(bitext.len());
        for rows in (0..bitext.len()).collect::<Vec<_>>().chunks(1024) {
            self.monitor.report("parsing", rows[0], bitext.len())?;
            parses.par_extend(rows.par_iter().map(|&row| {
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
        let mut links = Search::new(is_pruned.then_some(BEAM)).run(candidates)?;
        let leaves = leaves(&mut links, if is_pruned { candidates } else { &[] }, lens);
        Some(Parse::new(row, lens.map(|len| len as u32), leaves, links))
    }
}

/// A leaf for each link, grown on one side over the unmatched neighbours that are likely to
/// translate the same word. Their links are added to `links`.
fn leaves(
    links: &mut Vec<Link>,
    candidates: &[Link],
    lens: [usize; 2],
) -> Vec<(Range<u32>, Range<u32>)> {
    let mut is_free = lens.map(|len| vec![true; len]);
    for ends in links.iter().map(Link::ends) {
        (0..2).for_each(|side| is_free[side][ends[side] as usize] = false);
    }
    let cores: Vec<[u32; 2]> = links.iter().map(Link::ends).collect();
    let mut grow = |core: [u32; 2], side: usize, step: i32| {
        let mut ends = core;
        loop {
            let edge = ends[side];
            ends[side] = edge.wrapping_add_signed(step);
            let link = candidates
                .binary_search_by_key(&ends, Link::ends)
                .ok()
                .map(|at| candidates[at]);
            match link.filter(|link| {
                link.probability > MIN_JOINING_PROBABILITY && is_free[side][ends[side] as usize]
            }) {
                Some(link) => links.push(link),
                None => return edge,
            }
            is_free[side][ends[side] as usize] = false;
        }
    };
    let leaves = cores.into_iter().map(|core| {
        let sources = grow(core, 0, -1)..grow(core, 0, 1) + 1;
        let targets = if sources.len() == 1 {
            grow(core, 1, -1)..grow(core, 1, 1) + 1
        } else {
            core[1]..core[1] + 1
        };
        (sources, targets)
    });
    let leaves = leaves.collect();
    links.sort_by_key(Link::ends);
    leaves
}
