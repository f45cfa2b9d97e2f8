//! The usual matcher: the automaton, run forwards from 64 starts at once.
//!
//! Each state has a bit for each start of a block, and all the starts take a token in the same
//! step. So a step tests 64 tokens with a few instructions, and a match's length is the number of
//! steps. Partial matches that go on very long would make that quadratic; then it gives up.

use lexometry_corpus_index::{Position, Span, ones};

use super::{
    automaton::{Automaton, FREE, Group},
    marks::{BLOCK, bits_from, blocks_of, first_bits},
    memo::Memo,
    pattern::Assertion,
    text::{Text, Unit},
};
use crate::{Hit, Result, Strategy, limits::Pace};

/// How often a state may be moved for each block of starts, and beforehand. The backward matcher
/// takes about as long for a block.
const MOVES_PER_BLOCK: isize = 2048;
const FREE_MOVES: isize = 1 << 16;

/// A further condition on whole matches.
pub(super) type Filter<'a> = &'a mut dyn FnMut(Span) -> Result<bool>;

pub(super) struct Lockstep<'a> {
    automaton: &'a Automaton,
    text: &'a Text<'a>,
    strategy: Strategy,
    unit: Unit,
    /// With one, it never gives up, since the other matcher could not apply it.
    filter: Option<Filter<'a>>,
    tests: Vec<Memo<'a>>,
    assertions: Vec<Memo<'a>>,
    /// For each state, the starts that offer it their next token; and the states that have any.
    offers: Vec<u64>,
    offered: Vec<usize>,
    /// The states that took the latest token, each with its starts.
    live: Vec<(usize, u64)>,
    /// The starts that have matched, and the length of each one's best match.
    matched: u64,
    lens: [u32; BLOCK],
    spare_moves: isize,
    pace: Pace<'a>,
    hits: Vec<Hit>,
}

impl<'a> Lockstep<'a> {
    pub fn new(
        automaton: &'a Automaton,
        text: &'a Text<'a>,
        (strategy, unit): (Strategy, Unit),
        filter: Option<Filter<'a>>,
    ) -> Self {
        let assertions = automaton.assertions.iter();
        Self {
            automaton,
            text,
            strategy,
            unit,
            filter,
            tests: automaton.tests.iter().map(Memo::new).collect(),
            assertions: assertions.map(|it| Memo::new(it.test())).collect(),
            offers: vec![0; automaton.states.len()],
            offered: Vec::new(),
            live: Vec::new(),
            matched: 0,
            lens: [0; BLOCK],
            spare_moves: FREE_MOVES,
            pace: text.watch.pace(),
            hits: Vec::new(),
        }
    }

    /// The best match from each start, or `None` if it gave up. `stretches` are the starts, in
    /// order, each with the position that its matches may not pass.
    pub fn find(
        mut self,
        stretches: &mut dyn Iterator<Item = (Span, Position)>,
    ) -> Result<Option<Vec<Hit>>> {
        for (stretch, limit) in stretches {
            for (block, starts) in blocks_of(stretch) {
                self.spare_moves += MOVES_PER_BLOCK;
                if !self.follow(block * BLOCK, starts, limit)? {
                    return Ok(None);
                }
                let matched = ones(std::mem::take(&mut self.matched));
                let span = |bit| {
                    Span::at(
                        Position((block * BLOCK + bit) as u32),
                        self.lens[bit] as usize,
                    )
                };
                self.hits.extend(matched.map(span).map(Hit::exact));
            }
        }
        Ok(Some(self.hits))
    }

    /// Follows the `starts` of the block at `first` as far as they go. False if it gave up.
    #[inline(always)]
    fn follow(&mut self, first: usize, mut starts: u64, limit: Position) -> Result<bool> {
        let automaton = self.automaton;
        self.offer(&automaton.first, starts, first);
        // The first start of the block takes the token at `at`, and each other one as far on.
        for at in first.. {
            self.take_tokens(at)?;
            if self.live.is_empty() {
                break;
            }
            starts &= !self.note_matches(first, at + 1 - first)?;
            starts &= !bits_from(self.unit.ends(self.text.corpus()), at);
            starts &= first_bits(limit.index().saturating_sub(at + 1));
            for index in 0..self.live.len() {
                let (state, own) = self.live[index];
                self.offer(&automaton.states[state].after, own & starts, at + 1);
            }
            if self.spare_moves < 0 && self.filter.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn offer(&mut self, groups: &[Group], starts: u64, next: usize) {
        for group in groups {
            let admitted = self.admitted(group.guard, starts, next);
            if admitted == 0 {
                continue;
            }
            for state in group.members() {
                if self.offers[state] == 0 {
                    self.offered.push(state);
                }
                self.offers[state] |= admitted;
                self.spare_moves -= 1;
            }
        }
    }

    /// Each state that was offered tokens takes those that pass its test.
    #[inline(always)]
    fn take_tokens(&mut self, at: usize) -> Result<()> {
        self.live.clear();
        while let Some(state) = self.offered.pop() {
            let test = &mut self.tests[self.automaton.states[state].test];
            let taken = test.passing(self.text, at, std::mem::take(&mut self.offers[state]));
            self.pace.step(test.cost)?;
            if taken != 0 {
                self.live.push((state, taken));
            }
        }
        Ok(())
    }

    /// Those of `starts` for which a guard holds, just before their `next` token.
    #[inline(always)]
    fn admitted(&mut self, guard: usize, starts: u64, next: usize) -> u64 {
        if guard == FREE {
            return starts;
        }
        let (automaton, text) = (self.automaton, self.text);
        automaton.guards[guard]
            .iter()
            .fold(starts, |starts, &number| {
                let test = &mut self.assertions[number];
                self.pace.add(test.cost);
                match (&automaton.assertions[number], next) {
                    (Assertion::Previous(_), 0) => test.passing(text, 0, starts >> 1) << 1,
                    (Assertion::Previous(_), _) => test.passing(text, next - 1, starts),
                    _ => {
                        let in_corpus = first_bits(text.corpus().len().saturating_sub(next));
                        test.passing(text, next, starts & in_corpus)
                    }
                }
            })
    }

    /// Notes the matches of `len` tokens, and gives the starts that need go no further.
    #[inline(always)]
    fn note_matches(&mut self, first: usize, len: usize) -> Result<u64> {
        let (automaton, mut ending) = (self.automaton, 0);
        for index in 0..self.live.len() {
            let (state, starts) = self.live[index];
            for &guard in &automaton.states[state].last_guards {
                ending |= self.admitted(guard, starts, first + len);
            }
        }
        let span = |bit: usize| Span::at(Position((first + bit) as u32), len);
        if let Some(filter) = &mut self.filter {
            for bit in ones(ending) {
                ending &= !(u64::from(!filter(span(bit))?) << bit);
            }
        }
        if let Strategy::All(max_len) = self.strategy {
            self.spare_moves -= ending.count_ones() as isize;
            let fitting = ones(ending).filter(|_| len <= max_len);
            self.hits.extend(fitting.map(span).map(Hit::exact));
            return Ok(if len < max_len { 0 } else { !0 });
        }
        self.matched |= ending;
        ones(ending).for_each(|bit| self.lens[bit] = len as u32);
        Ok(if self.strategy == Strategy::Longest {
            0
        } else {
            ending
        })
    }
}
