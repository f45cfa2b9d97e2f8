//! The usual matcher: the automaton, run forwards from 512 adjacent starts at once.
//!
//! Each state has a bit for each start, and all the starts take a token in the same step. So a
//! step tests many tokens with each instruction, and a match's length is the number of steps.
//! Partial matches that go on very long would make that quadratic; then it gives up.

use lexometry_corpus_index::{Position, Span};

use super::{
    automaton::{Automaton, FREE, Group},
    lanes::{LANES, Lanes, WIDTH},
    marks::{BLOCK, blocks_of},
    memo::Memo,
    pattern::Assertion,
    text::{Text, Unit},
};
use crate::{Hit, Result, Strategy, limits::Pace};

/// How often states may be moved for each group of starts, and beforehand. The backward matcher
/// takes about as long.
const MOVES_PER_GROUP: isize = 4096;
const FREE_MOVES: isize = 1 << 15;

/// A further condition on whole matches.
pub(super) type Filter<'a> = &'a mut dyn FnMut(Span) -> Result<bool>;

pub(super) struct Lockstep<'a> {
    automaton: &'a Automaton,
    text: &'a Text<'a>,
    strategy: Strategy,
    /// A bit for each token that no match goes on past.
    ends: &'a [u64],
    /// With one, it never gives up, since the other matcher could not apply it.
    filter: Option<Filter<'a>>,
    tests: Vec<Memo<'a>>,
    assertions: Vec<Memo<'a>>,
    /// For each state, the starts that offer it their next token; and the states that have any.
    offers: Vec<Lanes>,
    offered: Vec<usize>,
    /// The states that took the latest token, each with its starts.
    live: Vec<(usize, Lanes)>,
    /// The starts that have matched, and the length of each one's best match.
    matched: Lanes,
    lens: [u32; WIDTH],
    spare_moves: isize,
    pace: Pace<'a>,
    hits: Vec<Hit>,
}

/// Starts that are followed together.
#[derive(Clone, Copy, Default)]
struct Starts {
    /// The position of the lowest bit.
    first: usize,
    bits: Lanes,
    /// No match goes on to this position.
    limit: usize,
}

impl<'a> Lockstep<'a> {
    pub fn new(
        automaton: &'a Automaton,
        text: &'a Text<'a>,
        (strategy, unit): (Strategy, Unit),
        filter: Option<Filter<'a>>,
    ) -> Self {
        let assertions = automaton.assertions.iter();
        let has_steps = automaton.states.iter().any(|it| !it.after.is_empty());
        Self {
            automaton,
            text,
            strategy,
            ends: if has_steps {
                unit.ends(text.corpus())
            } else {
                &[]
            },
            filter,
            tests: automaton.tests.iter().map(Memo::new).collect(),
            assertions: assertions.map(|it| Memo::new(it.test())).collect(),
            offers: vec![Lanes::default(); automaton.states.len()],
            offered: Vec::new(),
            live: Vec::new(),
            matched: Lanes::default(),
            lens: [0; WIDTH],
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
        let mut starts = Starts::default();
        for (stretch, limit) in stretches {
            for (block, bits) in blocks_of(stretch) {
                if block >= starts.first / BLOCK + LANES || limit.index() != starts.limit {
                    if !self.follow(starts)? {
                        return Ok(None);
                    }
                    starts = Starts {
                        first: block * BLOCK,
                        bits: Lanes::default(),
                        limit: limit.index(),
                    };
                }
                starts.bits.0[block - starts.first / BLOCK] |= bits;
            }
        }
        Ok(self.follow(starts)?.then_some(self.hits))
    }

    /// Follows some starts as far as they go, and adds their hits. False if it gave up.
    fn follow(
        &mut self,
        Starts {
            first,
            mut bits,
            limit,
        }: Starts,
    ) -> Result<bool> {
        let automaton = self.automaton;
        self.spare_moves += MOVES_PER_GROUP;
        self.offer(&automaton.first, bits, first);
        // The first start takes the token at `at`, and each other one a token as much further on.
        let mut at = first;
        while !self.offered.is_empty() {
            if self.spare_moves < 0 && self.filter.is_none() {
                return Ok(false);
            }
            self.take_tokens(at)?;
            bits = bits - self.note_matches(first, at + 1 - first)?;
            bits = (bits - Lanes::read(self.ends, at)) & Lanes::first(limit.saturating_sub(at + 1));
            at += 1;
            for index in 0..self.live.len() {
                let (state, own) = self.live[index];
                self.offer(&automaton.states[state].after, own & bits, at);
            }
        }
        std::mem::take(&mut self.matched).for_each(|start| {
            let span = Span::at(Position((first + start) as u32), self.lens[start] as usize);
            self.hits.push(Hit::exact(span));
        });
        Ok(true)
    }

    #[inline(always)]
    fn offer(&mut self, groups: &[Group], starts: Lanes, next: usize) {
        for group in groups {
            let admitted = self.admitted(group.guard, starts, next);
            if admitted.is_empty() {
                continue;
            }
            for state in group.members() {
                if self.offers[state].is_empty() {
                    self.offered.push(state);
                }
                self.offers[state] = self.offers[state] | admitted;
                self.spare_moves -= 1;
                self.pace.add(LANES);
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
            if !taken.is_empty() {
                self.live.push((state, taken));
            }
        }
        Ok(())
    }

    /// Those of `starts` for which a guard holds, just before their `next` token.
    #[inline(always)]
    fn admitted(&mut self, guard: usize, starts: Lanes, next: usize) -> Lanes {
        if guard == FREE {
            return starts;
        }
        let assertions = self.automaton.guards[guard].iter();
        assertions.fold(starts, |starts, &number| {
            self.asserted(number, starts, next)
        })
    }

    fn asserted(&mut self, number: usize, starts: Lanes, next: usize) -> Lanes {
        let (text, test) = (self.text, &mut self.assertions[number]);
        self.pace.add(test.cost);
        match (&self.automaton.assertions[number], next.checked_sub(1)) {
            (Assertion::Previous(_), Some(previous)) => test.passing(text, previous, starts),
            // Nothing stands before the first token of the corpus.
            (Assertion::Previous(_), None) => {
                let passed = test.passing(text, 0, Lanes::read(&starts.0, 1));
                Lanes::read(&passed.in_blocks(1), 0)
            }
            _ => {
                let in_corpus = Lanes::first(text.corpus().len().saturating_sub(next));
                test.passing(text, next, starts & in_corpus)
            }
        }
    }

    /// Notes the matches of `len` tokens, and gives the starts that need go no further.
    #[inline(always)]
    fn note_matches(&mut self, first: usize, len: usize) -> Result<Lanes> {
        let (automaton, mut ending) = (self.automaton, Lanes::default());
        for index in 0..self.live.len() {
            let (state, starts) = self.live[index];
            for &guard in &automaton.states[state].last_guards {
                ending = ending | self.admitted(guard, starts, first + len);
            }
        }
        let span = |start: usize| Span::at(Position((first + start) as u32), len);
        if let Some(filter) = &mut self.filter {
            ending = filtered(ending, |start| filter(span(start)))?;
        }
        if let Strategy::All(max_len) = self.strategy {
            if len <= max_len {
                let earlier = self.hits.len();
                ending.for_each(|start| self.hits.push(Hit::exact(span(start))));
                self.spare_moves -= ((self.hits.len() - earlier) / LANES) as isize;
                self.pace.add(self.hits.len() - earlier);
            }
            return Ok(Lanes::first(if len < max_len { 0 } else { WIDTH }));
        }
        if !ending.is_empty() {
            self.matched = self.matched | ending;
            ending.for_each(|start| self.lens[start] = len as u32);
        }
        Ok(match self.strategy {
            Strategy::Longest => Lanes::default(),
            _ => ending,
        })
    }
}

fn filtered(mut starts: Lanes, mut passes: impl FnMut(usize) -> Result<bool>) -> Result<Lanes> {
    let mut outcome = Ok(());
    starts.for_each(|start| match outcome.is_ok().then(|| passes(start)) {
        Some(Ok(false)) => starts.remove(start),
        Some(Err(error)) => outcome = Err(error),
        _ => {}
    });
    outcome.map(|()| starts)
}
