//! How many occurrences of a phrase begin a segment, in constant time.

use lexometry_corpus_index::{Occurrences, Position, View};
use rayon::prelude::*;

const BLOCK: usize = u64::BITS as usize;
/// The fewest blocks that are worth handing to another thread.
const MIN_JOB: usize = 1 << 9;

/// A bit for each suffix of a view, which is set if the suffix begins a segment.
pub(crate) struct SegmentStarts(Vec<Block>);

#[derive(Clone, Copy, Default)]
struct Block {
    bits: u64,
    /// How many bits are set in the blocks before this one.
    before: u64,
}

impl SegmentStarts {
    pub fn new(view: &View) -> Self {
        // Suffixes jump about in the text. A bit a token stays in the cache, and the text does not.
        let mut by_position = vec![0u64; view.corpus().len() / BLOCK + 1];
        for segment in view.segments().filter(|segment| !segment.is_empty()) {
            let start = segment.start.index();
            by_position[start / BLOCK] |= 1 << (start % BLOCK);
        }
        let block = |suffixes: &[Position]| {
            let mut bits = 0;
            for suffix in suffixes.iter().rev() {
                let start = suffix.index();
                let is_start = (by_position[start / BLOCK] >> (start % BLOCK)) & 1;
                bits = (bits << 1) | is_start;
            }
            Block { bits, before: 0 }
        };
        let jobs = view.index().suffixes().par_chunks(BLOCK);
        let mut blocks: Vec<Block> = jobs.with_min_len(MIN_JOB).map(block).collect();
        // A range may end just past the last suffix.
        blocks.push(Block::default());
        let mut total = 0;
        for block in &mut blocks {
            block.before = total;
            total += u64::from(block.bits.count_ones());
        }
        Self(blocks)
    }

    /// How many occurrences of a phrase have a token before them.
    #[inline]
    pub fn preceded(&self, phrase: &Occurrences) -> u64 {
        let (first, count) = (phrase.rank(), phrase.frequency());
        count as u64 - (self.before(first + count) - self.before(first))
    }

    #[inline]
    fn before(&self, rank: usize) -> u64 {
        let block = self.0[rank / BLOCK];
        let lower_bits = (1 << (rank % BLOCK)) - 1;
        block.before + u64::from((block.bits & lower_bits).count_ones())
    }
}
