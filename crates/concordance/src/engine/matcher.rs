//! The matcher for long partial matches: the automaton, run backwards over the text.
//!
//! Reading from right to left, each state keeps only the nearest end that it can still reach. That
//! is the shortest match from every start, in one pass however many starts share a long gap.

use lexometry_corpus_index::{Position, Span, Stream, ones};

use super::{
    automaton::Automaton,
    marks::BLOCK,
    test::{Test, has},
    text::{Text, Unit},
};
use crate::{Error, Hit, Result, Strategy, limits::Pace};

/// The most matches of an inner query that may overlap.
pub(crate) const MAX_OVERLAP: usize = 128;
pub(crate) const OVERLAPPING: &str = "elements, or matches of an inner query, that overlap";

pub(super) struct Matcher<'a> {
    automaton: &'a Automaton,
    text: &'a Text<'a>,
    strategy: Strategy,
    unit: Unit,
    /// Whether [`MAX_OVERLAP`] applies.
    is_inner: bool,
    spare_overlap: isize,
    /// A layer that is read anyway, for its boundaries.
    boundaries: Stream<'a>,
    blocks: Vec<Block<'a>>,
    cost: usize,
    /// Those with the better ends come first.
    threads: Vec<Thread>,
    next: Vec<Thread>,
    hits: Vec<Hit>,
}

/// Sixty-four states.
#[derive(Default)]
struct Block<'a> {
    /// The states that take any token.
    untested: u64,
    /// Each test that is one look-up in a bit set, and the states that have it.
    look_ups: Vec<(Stream<'a>, &'a [usize], u64)>,
    compounds: Vec<(&'a Test, u64)>,
    /// The states that only follow their neighbours, so that one shift moves them all.
    chained: u64,
    first: u64,
    /// The states whose tests the token passes, and those of them that no thread has taken yet.
    passed: u64,
    free: u64,
}

/// The partial matches that will end at `end`, in the states of one block.
#[derive(Clone, Copy)]
struct Thread {
    block: usize,
    states: u64,
    end: Position,
}

impl<'a> Block<'a> {
    fn new(number: usize, automaton: &'a Automaton, text: &'a Text) -> Self {
        let mut block = Self::default();
        let mut states_by_test = std::collections::BTreeMap::<usize, u64>::new();
        for (bit, state) in automaton.states[number * BLOCK..]
            .iter()
            .take(BLOCK)
            .enumerate()
        {
            *states_by_test.entry(state.test).or_default() |= 1 << bit;
            block.chained |= u64::from(automaton.is_chained(number * BLOCK + bit)) << bit;
        }
        for (test, states) in states_by_test {
            match &automaton.tests[test] {
                Test::In(set) => {
                    block
                        .look_ups
                        .push((text.streams[set.source], set.ids.as_slice(), states))
                }
                test if test.is_any() => block.untested |= states,
                test => block.compounds.push((test, states)),
            }
        }
        let firsts = automaton.first.iter().filter(|group| group.block == number);
        Self {
            first: firsts.fold(0, |all, group| all | group.states),
            ..block
        }
    }

    /// Which tests a token passes is unpredictable, so nothing branches on it.
    #[inline(always)]
    fn test(&mut self, text: &Text, at: Position) {
        let when = |passes: bool, states: u64| states & u64::from(passes).wrapping_neg();
        let mut passed = self.untested;
        for &(stream, set, states) in &self.look_ups {
            passed |= when(has(set, stream.id(at)), states);
        }
        for &(test, states) in &self.compounds {
            passed |= when(test.holds(text, at), states);
        }
        (self.passed, self.free) = (passed, passed);
    }
}

impl<'a> Matcher<'a> {
    pub fn new(
        automaton: &'a Automaton,
        text: &'a Text,
        strategy: Strategy,
        unit: Unit,
        is_inner: bool,
    ) -> Self {
        let blocks: Vec<_> = (0..automaton.blocks())
            .map(|it| Block::new(it, automaton, text))
            .collect();
        let any_read = blocks.iter().find_map(|block| block.look_ups.first());
        Self {
            boundaries: any_read.map_or(text.streams[0], |&(stream, ..)| stream),
            cost: automaton.cost(),
            automaton,
            text,
            strategy,
            unit,
            is_inner,
            spare_overlap: 0,
            blocks,
            threads: Vec::new(),
            next: Vec::new(),
            hits: Vec::new(),
        }
    }

    /// The best match from each start, in order, among those that lie in one of the sorted
    /// `regions`. Where the strategy would drop a match for the next one, it may be gone already.
    pub fn find(mut self, regions: &[Span]) -> Result<Vec<Hit>> {
        let mut pace = self.text.watch.pace();
        for region in regions.iter().rev() {
            self.threads.clear();
            for at in region.positions().rev() {
                if self.unit.ends_at(self.boundaries, at) {
                    self.threads.clear();
                }
                self.read(at, &mut pace)?;
            }
        }
        self.hits.reverse();
        Ok(self.hits)
    }

    /// Moves every thread over the token at `at`, and starts one if a match can end with it.
    #[inline(always)]
    fn read(&mut self, at: Position, pace: &mut Pace) -> Result<()> {
        pace.step(self.cost + self.threads.len() * self.blocks.len())?;
        self.blocks
            .iter_mut()
            .for_each(|block| block.test(self.text, at));
        self.next.clear();
        if self.strategy == Strategy::Longest {
            self.advance_threads(at);
            self.start_threads(at);
        } else {
            self.start_threads(at);
            self.advance_threads(at);
        }
        std::mem::swap(&mut self.threads, &mut self.next);
        self.note_matches(at);
        if self.is_inner {
            let fresh = self
                .hits
                .iter()
                .rev()
                .take_while(|hit| hit.span.start == at);
            // The lengths of the hits, over the tokens read, are their mean overlap.
            self.spare_overlap +=
                MAX_OVERLAP as isize - fresh.map(|hit| hit.span.len() as isize).sum::<isize>();
            if self.spare_overlap < 0 || self.threads.len() > MAX_OVERLAP {
                return Err(Error::limit(OVERLAPPING, MAX_OVERLAP));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn start_threads(&mut self, at: Position) {
        for group in &self.automaton.last {
            if group.states & self.blocks[group.block].free != 0
                && self.automaton.admits(group.guard, self.text, at + 1)
            {
                self.offer(group.block, group.states, at + 1);
            }
        }
    }

    #[inline(always)]
    fn advance_threads(&mut self, at: Position) {
        let mut last_end = at + 1;
        for index in 0..self.threads.len() {
            let Thread { block, states, end } = self.threads[index];
            if let Strategy::All(max_len) = self.strategy {
                if Span::new(at, end).len() > max_len {
                    break;
                } else if std::mem::replace(&mut last_end, end) != end {
                    self.blocks
                        .iter_mut()
                        .for_each(|block| block.free = block.passed);
                }
            }
            let chained = self.blocks[block].chained;
            let mut wanted = (states & chained) >> 1;
            for bit in ones(states & !chained) {
                for group in &self.automaton.states[block * BLOCK + bit].before {
                    match self.automaton.admits(group.guard, self.text, at + 1) {
                        true if group.block == block => wanted |= group.states,
                        true => self.offer(group.block, group.states, end),
                        false => {}
                    }
                }
            }
            self.offer(block, wanted, end);
        }
    }

    /// Lets a thread take those of the `wanted` states that none with a better end has taken.
    #[inline(always)]
    fn offer(&mut self, block: usize, wanted: u64, end: Position) {
        let free = &mut self.blocks[block].free;
        let states = wanted & *free;
        *free &= !states;
        match self.next.last_mut() {
            _ if states == 0 => {}
            Some(last) if (last.block, last.end) == (block, end) => last.states |= states,
            _ => self.next.push(Thread { block, states, end }),
        }
    }

    #[inline(always)]
    fn note_matches(&mut self, at: Position) {
        let starts_here = |it: &&Thread| {
            it.states & self.blocks[it.block].first != 0
                && self.automaton.any_admits(
                    &self.automaton.first,
                    (it.block, it.states),
                    self.text,
                    at,
                )
        };
        let hit = |thread: &Thread| Hit::exact(Span::new(at, thread.end));
        if let Strategy::All(max_len) = self.strategy {
            let matches = self.threads.iter().rev().filter(starts_here).map(hit);
            return self
                .hits
                .extend(matches.filter(|hit| hit.span.len() <= max_len));
        }
        let Some(best) = self.threads.iter().find(starts_here).map(hit) else {
            return;
        };
        match (self.hits.last_mut(), self.strategy) {
            (Some(later), Strategy::Shortest | Strategy::Longest)
                if later.span.end == best.span.end =>
            {
                *later = best
            }
            _ => self.hits.push(best),
        }
    }
}
