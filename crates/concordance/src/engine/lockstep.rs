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
    matcher::MAX_OVERLAP,
    memo::Memo,
    pattern::Assertion,
    text::{Text, Unit},
};
use crate::{Hit, Result, Strategy, limits::Pace};

/// How often states may be moved for each group of starts, and beforehand. The backward matcher
/// takes about as long.
const MOVES_PER_GROUP: isize = 4096;
const FREE_MOVES: isize = 1 << 15;
/// Among all matches, so many tokens count as a move.
const TOKENS_PER_MOVE: usize = MAX_OVERLAP * WIDTH / MOVES_PER_GROUP as usize;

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
    /// If all matches are wanted, each length with the starts that have one of it.
    by_len: Vec<(usize, Lanes)>,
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
            by_len: Vec::new(),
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
        self.add_hits(first).map(|()| true)
    }

    /// Adds the hits of the starts that have been followed, in order.
    fn add_hits(&mut self, first: usize) -> Result<()> {
        let hit = |start, len| Hit::exact(Span::at(Position((first + start) as u32), len));
        let matched = std::mem::take(&mut self.matched);
        if self.by_len.is_empty() {
            matched
                .tokens()
                .for_each(|start| self.hits.push(hit(start, self.lens[start] as usize)));
            return self.pace.step(WIDTH / 4);
        }
        for start in matched.tokens() {
            self.pace.step(self.by_len.len())?;
            let own = self
                .by_len
                .iter()
                .filter(|(_, starts)| starts.contains(start));
            self.hits.extend(own.map(|&(len, _)| hit(start, len)));
        }
        self.by_len.clear();
        Ok(())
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
        if let Some(filter) = &mut self.filter {
            for start in ending.tokens() {
                if !filter(Span::at(Position((first + start) as u32), len))? {
                    ending.remove(start);
                }
            }
        }
        Ok(self.keep(ending, len))
    }

    #[inline(always)]
    fn keep(&mut self, ending: Lanes, len: usize) -> Lanes {
        let (none, all) = (Lanes::default(), Lanes::first(WIDTH));
        match self.strategy {
            Strategy::All(max_len) if len > max_len => return all,
            _ if ending.is_empty() => return none,
            Strategy::All(_) => {
                self.by_len.push((len, ending));
                // Matches that overlap a great deal are left to the other matcher, which has a limit.
                self.spare_moves -= (ending.tokens().count() * len / TOKENS_PER_MOVE) as isize;
            }
            _ => ending
                .tokens()
                .for_each(|start| self.lens[start] = len as u32),
        }
        self.matched = self.matched | ending;
        match self.strategy {
            Strategy::Longest | Strategy::All(_) => none,
            _ => ending,
        }
    }
}
