//! The exact matcher: Glushkov's automaton, with a state for each token pattern, run backwards on bit sets.
//!
//! Reading from right to left, each state keeps only the nearest end that it can still reach. That is the shortest
//! match from every start, in one pass however many starts share a long gap.

use std::ops::{BitAnd, BitOr, Not};

use lexometry_corpus_index::{Position, Span};

use super::Text;
use crate::{
    Hit,
    compile::{Pattern, Test},
};

/// A set of `64 * N` states.
#[derive(Clone, Copy, PartialEq)]
struct States<const N: usize>([u64; N]);

impl<const N: usize> States<N> {
    const NONE: Self = Self([0; N]);

    fn only(state: usize) -> Self {
        Self(std::array::from_fn(|block| u64::from(block == state / 64) << (state % 64)))
    }

    #[inline(always)]
    fn when(self, condition: bool) -> Self {
        Self(self.0.map(|bits| bits & u64::from(condition).wrapping_neg()))
    }

    #[inline(always)]
    fn for_each(self, mut visit: impl FnMut(usize)) {
        for (block, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(block * 64 + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

impl<const N: usize> BitOr for States<N> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|block| self.0[block] | other.0[block]))
    }
}

impl<const N: usize> BitAnd for States<N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|block| self.0[block] & other.0[block]))
    }
}

impl<const N: usize> Not for States<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|bits| !bits))
    }
}

/// The states with which a part of the pattern can begin and end, and whether it can be empty.
#[derive(Clone, Copy)]
struct Ends<const N: usize> {
    first: States<N>,
    last: States<N>,
    optional: bool,
}

pub(super) struct Automaton<'a, const N: usize> {
    whole: Ends<N>,
    /// The states that can come just before each state.
    before: Vec<States<N>>,
    /// The same for every set of the first eight states, which are all that most queries have.
    before_first_eight: Vec<States<N>>,
    /// Each test, and the states that have it; and the states that take any token.
    tests: Vec<(&'a Test, States<N>)>,
    untested: States<N>,
}

/// The partial matches that will end at `end`.
#[derive(Clone, Copy)]
struct Thread<const N: usize> {
    /// The states that the next token to the left may take.
    wanted: States<N>,
    end: Position,
    /// The earliest start so far whose shortest match ends there, or `end` if there is none.
    start: Position,
}

impl<'a, const N: usize> Automaton<'a, N> {
    const EMPTY: Ends<N> = Ends { first: States::NONE, last: States::NONE, optional: true };

    pub fn new(pattern: &'a Pattern) -> Self {
        let (before, tests) = (Vec::new(), Vec::new());
        let mut automaton = Self {
            whole: Self::EMPTY,
            before,
            before_first_eight: vec![States::NONE],
            tests,
            untested: States::NONE,
        };
        automaton.whole = automaton.add(pattern);
        for &before in automaton.before.iter().take(8) {
            let with_this: Vec<_> =
                automaton.before_first_eight.iter().map(|&others| others | before).collect();
            automaton.before_first_eight.extend(with_this);
        }
        automaton
    }

    fn add(&mut self, pattern: &'a Pattern) -> Ends<N> {
        match pattern {
            Pattern::Token(test) => {
                let state = States::only(self.before.len());
                self.before.push(States::NONE);
                match self.tests.iter_mut().find(|(known, _)| std::ptr::eq(*known, test)) {
                    _ if matches!(test, Test::All(parts) if parts.is_empty()) => {
                        self.untested = self.untested | state
                    }
                    Some((_, states)) => *states = *states | state,
                    None => self.tests.push((test, state)),
                }
                Ends { first: state, last: state, optional: false }
            }
            Pattern::Sequence(parts) => parts.iter().fold(Self::EMPTY, |left, part| {
                let right = self.add(part);
                self.join(left, right)
            }),
            Pattern::Alternatives(choices) => {
                choices.iter().fold(Ends { optional: false, ..Self::EMPTY }, |all, choice| {
                    let Ends { first, last, optional } = self.add(choice);
                    Ends {
                        first: all.first | first,
                        last: all.last | last,
                        optional: all.optional || optional,
                    }
                })
            }
            // Built from the right, as in `x x (x (x)?)?`, so that each copy has one predecessor.
            Pattern::Repeat(inner, min, max) => {
                (0..max.unwrap_or(1.max(*min))).rev().fold(Self::EMPTY, |right, copy| {
                    let left = self.add(inner);
                    if max.is_none() && copy + 1 >= *min {
                        self.join(left, left);
                    }
                    let both = self.join(left, right);
                    Ends { optional: both.optional || copy >= *min, ..both }
                })
            }
        }
    }

    fn join(&mut self, left: Ends<N>, right: Ends<N>) -> Ends<N> {
        right.first.for_each(|state| self.before[state] = self.before[state] | left.last);
        Ends {
            first: left.first | right.first.when(left.optional),
            last: right.last | left.last.when(right.optional),
            optional: left.optional && right.optional,
        }
    }

    #[inline(always)]
    fn before(&self, mut states: States<N>) -> States<N> {
        let mut before = self.before_first_eight[states.0[0] as usize & 0xff];
        states.0[0] &= !0xff;
        states.for_each(|state| before = before | self.before[state]);
        before
    }

    /// The hits that hold one of the sorted `places`, and at most `after` tokens beyond it.
    pub fn find(&self, text: &Text, places: &[Position], after: usize) -> Vec<Hit> {
        const AHEAD: usize = 16;
        let mut hits = Vec::new();
        // Everything from `at` on has been read or ruled out.
        let (mut at, mut threads) = (Position(u32::MAX), Vec::<Thread<N>>::new());
        for (index, &place) in places.iter().enumerate().rev() {
            text.streams[0].prefetch(places[index.saturating_sub(AHEAD)]);
            if place >= at {
                continue;
            }
            let room = Span::new(place, at - 1).positions().take(after);
            at = place + 1 + room.take_while(|&position| !text.ends_unit(position)).count() as u32;
            while at > place || !threads.is_empty() {
                at.0 -= 1;
                self.step(text, at, &mut threads, &mut hits);
            }
        }
        hits.reverse();
        hits.sort_unstable_by_key(|hit: &Hit| hit.span);
        hits
    }

    /// Reads the token at `at`. The threads are ordered from the furthest end to the nearest.
    #[inline(always)]
    fn step(&self, text: &Text, at: Position, threads: &mut Vec<Thread<N>>, hits: &mut Vec<Hit>) {
        let mut free = self.tests.iter().fold(self.untested, |all, (test, states)| {
            all | states.when(test.holds(&text.streams, at))
        });
        if free & self.whole.last != States::NONE {
            threads.push(Thread { wanted: self.whole.last, end: at + 1, start: at + 1 });
        }
        let (goes_on, mut unclaimed) = (at.0 > 0 && !text.ends_unit(at - 1), true);
        for index in (0..threads.len()).rev() {
            let thread = &mut threads[index];
            let taken = thread.wanted & free;
            free = free & !taken;
            let starts_here = unclaimed & (taken & self.whole.first != States::NONE);
            unclaimed &= !starts_here;
            thread.start = if starts_here { at } else { thread.start };
            thread.wanted = self.before(taken).when(goes_on);
            if thread.wanted == States::NONE {
                let Thread { start, end, .. } = *thread;
                if index + 1 == threads.len() {
                    threads.truncate(index)
                } else {
                    _ = threads.remove(index)
                }
                if start < end {
                    hits.push(Hit { span: Span::new(start, end), distance: 0 });
                }
            }
        }
    }
}
