//! A test's recent answers, so that partial matches that pass the same tokens test them once.

use super::{
    lanes::{LANES, Lanes, WIDTH},
    marks::BLOCK,
    test::Test,
    text::Text,
};

/// So many blocks are remembered.
const BLOCKS: usize = 64;

pub(super) struct Memo<'a> {
    test: &'a Test,
    is_bitwise: bool,
    /// About how many steps one call may take.
    pub cost: usize,
    first_block: usize,
    /// The tokens that have been tested, and those of them that passed.
    known: [u64; BLOCKS],
    passed: [u64; BLOCKS],
}

impl<'a> Memo<'a> {
    pub fn new(test: &'a Test) -> Self {
        let is_bitwise = test.is_bitwise();
        Self {
            test,
            is_bitwise,
            cost: test.cost() * if is_bitwise { LANES } else { WIDTH },
            first_block: 0,
            known: [0; BLOCKS],
            passed: [0; BLOCKS],
        }
    }

    /// Those of the `wanted` tokens that pass. The lowest bit is the token at `at`.
    #[inline(always)]
    pub fn passing(&mut self, text: &Text, at: usize, wanted: Lanes) -> Lanes {
        if self.test.is_any() {
            return wanted;
        }
        let block = at / BLOCK;
        if !(self.first_block..self.first_block + BLOCKS - LANES).contains(&block) {
            (self.first_block, self.known, self.passed) = (block, [0; BLOCKS], [0; BLOCKS]);
        }
        let own = block - self.first_block;
        let unknown = wanted - Lanes::read(&self.known[own..], at % BLOCK);
        if !unknown.is_empty() {
            self.learn(text, at, unknown);
        }
        wanted & Lanes::read(&self.passed[own..], at % BLOCK)
    }

    fn learn(&mut self, text: &Text, at: usize, unknown: Lanes) {
        let (own, mut blocks) = (at / BLOCK - self.first_block, unknown.in_blocks(at));
        for (bits, known) in blocks.iter_mut().zip(&mut self.known[own..]) {
            // A bitwise test answers for a whole block at no further cost.
            if self.is_bitwise && *bits != 0 {
                *bits = !0;
            }
            *known |= *bits;
        }
        self.test.retain_blocks(text, at / BLOCK, &mut blocks);
        for (bits, passed) in blocks.iter().zip(&mut self.passed[own..]) {
            *passed |= bits;
        }
    }
}
