//! A test's recent answers, so that partial matches that pass the same tokens test them once.

use super::{marks::BLOCK, test::Test, text::Text};

/// So many blocks make a run, and so many runs are remembered.
const RUN: usize = 16;
const RUNS: usize = 4;

pub(super) struct Memo<'a> {
    test: &'a Test,
    /// About how many steps one call may take.
    pub cost: usize,
    runs: [Run; RUNS],
}

#[derive(Clone, Copy)]
struct Run {
    number: usize,
    /// The tokens that have been tested, and those of them that passed.
    known: [u64; RUN],
    passed: [u64; RUN],
}

impl<'a> Memo<'a> {
    pub fn new(test: &'a Test) -> Self {
        let unused = Run {
            number: usize::MAX,
            known: [0; RUN],
            passed: [0; RUN],
        };
        Self {
            test,
            cost: test.cost() * if test.is_bitwise() { 4 } else { BLOCK },
            runs: [unused; RUNS],
        }
    }

    /// Those of the `wanted` tokens that pass. The lowest bit is the token at `at`.
    #[inline(always)]
    pub fn passing(&mut self, text: &Text, at: usize, wanted: u64) -> u64 {
        let (block, shift) = (at / BLOCK, at % BLOCK);
        let in_first = self.in_block(text, block, wanted << shift) >> shift;
        if shift == 0 {
            return in_first;
        }
        let rest = BLOCK - shift;
        in_first | self.in_block(text, block + 1, wanted >> rest) << rest
    }

    #[inline(always)]
    fn in_block(&mut self, text: &Text, block: usize, wanted: u64) -> u64 {
        let (number, index) = (block / RUN, block % RUN);
        let run = &mut self.runs[number % RUNS];
        if run.number != number {
            if wanted == 0 {
                return 0;
            }
            run.start(number, self.test, text);
        }
        let unknown = wanted & !run.known[index];
        if unknown != 0 {
            run.passed[index] |= self.test.passing(text, block, unknown);
            run.known[index] |= unknown;
        }
        run.passed[index] & wanted
    }
}

impl Run {
    /// A test that reads no token answers for the whole run at once.
    #[inline(never)]
    fn start(&mut self, number: usize, test: &Test, text: &Text) {
        let everything = if test.is_bitwise() { !0 } else { 0 };
        (self.number, self.known, self.passed) = (number, [everything; RUN], [everything; RUN]);
        let blocks_left = text.corpus().len().div_ceil(BLOCK) - number * RUN;
        test.retain_blocks(text, number * RUN, &mut self.passed[..RUN.min(blocks_left)]);
    }
}
