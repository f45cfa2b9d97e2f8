//! The exact matcher: Glushkov's automaton, with a state for each token pattern, run backwards on
//! bit sets.
//!
//! Reading from right to left, each state keeps only the nearest end that it can still reach. That
//! is the shortest match from every start, in one pass however many starts share a long gap.

use std::ops::{BitAnd, BitOr, Not};

use lexometry_corpus_index::{Position, Span, Stream};

use super::Text;
use crate::{
    Hit, Strategy,
    compile::{Pattern, Test},
};

/// A set of `64 * N` states.
#[derive(Clone, Copy, PartialEq)]
struct States<const N: usize>([u64; N]);

impl<const N: usize> States<N> {
    const NONE: Self = Self([0; N]);

    fn only(state: usize) -> Self {
        Self(std::array::from_fn(|block| {
            u64::from(block == state / 64) << (state % 64)
        }))
    }

    #[inline(always)]
    fn when(self, condition: bool) -> Self {
        Self(
            self.0
                .map(|bits| bits & u64::from(condition).wrapping_neg()),
        )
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
    strategy: Strategy,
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

/// One token being read.
struct Step<const N: usize> {
    at: Position,
    /// The states whose tests it passes, and that no thread has taken yet.
    free: States<N>,
    /// Whether no thread has a match that starts here yet.
    unclaimed: bool,
    /// Whether a match may go on to the left.
    goes_on: bool,
}

impl<'a, const N: usize> Automaton<'a, N> {
    const EMPTY: Ends<N> = Ends {
        first: States::NONE,
        last: States::NONE,
        optional: true,
    };

    pub fn new(pattern: &'a Pattern, strategy: Strategy) -> Self {
        let (before, tests) = (Vec::new(), Vec::new());
        let mut automaton = Self {
            strategy,
            whole: Self::EMPTY,
            before,
            before_first_eight: vec![States::NONE],
            tests,
            untested: States::NONE,
        };
        automaton.whole = automaton.add(pattern);
        for &before in automaton.before.iter().take(8) {
            let with_this: Vec<_> = automaton
                .before_first_eight
                .iter()
                .map(|&others| others | before)
                .collect();
            automaton.before_first_eight.extend(with_this);
        }
        automaton
    }

    fn add(&mut self, pattern: &'a Pattern) -> Ends<N> {
        match pattern {
            Pattern::Token(test) => {
                let state = States::only(self.before.len());
                self.before.push(States::NONE);
                match self
                    .tests
                    .iter_mut()
                    .find(|(known, _)| std::ptr::eq(*known, test))
                {
                    _ if matches!(test, Test::All(parts) if parts.is_empty()) => {
                        self.untested = self.untested | state
                    }
                    Some((_, states)) => *states = *states | state,
                    None => self.tests.push((test, state)),
                }
                Ends {
                    first: state,
                    last: state,
                    optional: false,
                }
            }
            Pattern::Sequence(parts) => parts.iter().fold(Self::EMPTY, |left, part| {
                let right = self.add(part);
                self.join(left, right)
            }),
            Pattern::Alternatives(choices) => choices.iter().fold(
                Ends {
                    optional: false,
                    ..Self::EMPTY
                },
                |all, choice| {
                    let Ends {
                        first,
                        last,
                        optional,
                    } = self.add(choice);
                    Ends {
                        first: all.first | first,
                        last: all.last | last,
                        optional: all.optional || optional,
                    }
                },
            ),
            // Built from the right, as in `x x (x (x)?)?`, so that each copy has one predecessor.
            Pattern::Repeat(inner, min, max) => {
                (0..max.unwrap_or(1.max(*min)))
                    .rev()
                    .fold(Self::EMPTY, |right, copy| {
                        let left = self.add(inner);
                        if max.is_none() && copy + 1 >= *min {
                            self.join(left, left);
                        }
                        let both = self.join(left, right);
                        Ends {
                            optional: both.optional || copy >= *min,
                            ..both
                        }
                    })
            }
        }
    }

    fn join(&mut self, left: Ends<N>, right: Ends<N>) -> Ends<N> {
        right
            .first
            .for_each(|state| self.before[state] = self.before[state] | left.last);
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
        const AHEAD: usize = 24;
        let (sets, compounds) = self.split_tests(text);
        let (mut hits, mut older) = (Vec::new(), Vec::<Thread<N>>::new());
        // There is seldom more than one thread, and the one with the nearest end stays in
        // registers.
        let mut newest = Thread {
            wanted: States::NONE,
            end: Position(0),
            start: Position(0),
        };
        // Everything from `at` on has been read or ruled out.
        let mut at = Position(u32::MAX);
        for (index, &place) in places.iter().enumerate().rev() {
            let upcoming = places[index.saturating_sub(AHEAD)];
            text.boundaries.prefetch(upcoming);
            text.boundaries
                .prefetch(Position(upcoming.0.saturating_sub(6)));
            if place >= at {
                continue;
            }
            let room = Span::new(place, at - 1).positions().take(after);
            at = place
                + 1
                + room
                    .take_while(|&position| !text.ends_unit(position))
                    .count() as u32;
            while at > place || newest.wanted != States::NONE || !older.is_empty() {
                at.0 -= 1;
                let free = sets
                    .iter()
                    .fold(self.untested, |all, (stream, set, states)| {
                        let id = stream.id(at).index();
                        all | states.when(
                            set[id / usize::BITS as usize] >> (id % usize::BITS as usize) & 1 != 0,
                        )
                    });
                let free = compounds.iter().fold(free, |all, (test, states)| {
                    all | states.when(test.holds(&text.streams, at))
                });
                if free & self.whole.last != States::NONE {
                    older.extend(Some(newest).filter(|thread| thread.wanted != States::NONE));
                    newest = Thread {
                        wanted: self.whole.last,
                        end: at + 1,
                        start: at + 1,
                    };
                }
                let mut step = Step {
                    at,
                    free,
                    unclaimed: true,
                    goes_on: at.0 > 0 && !text.ends_unit(at - 1),
                };
                if older.is_empty() {
                    self.advance(&mut newest, &mut step, &mut hits);
                    continue;
                } else if self.strategy == Strategy::Longest {
                    older
                        .iter_mut()
                        .for_each(|thread| self.advance(thread, &mut step, &mut hits));
                    self.advance(&mut newest, &mut step, &mut hits);
                } else {
                    self.advance(&mut newest, &mut step, &mut hits);
                    older
                        .iter_mut()
                        .rev()
                        .for_each(|thread| self.advance(thread, &mut step, &mut hits));
                }
                older.retain(|thread| thread.wanted != States::NONE);
            }
        }
        hits.reverse();
        hits.sort_unstable_by_key(|hit: &Hit| hit.span);
        if self.strategy == Strategy::Longest {
            hits.dedup_by(|later, earlier| later.span.end <= earlier.span.end);
        }
        hits
    }

    /// The tests that are one look-up in a bit set, and the others.
    #[allow(clippy::type_complexity)]
    fn split_tests<'t>(
        &self,
        text: &Text<'t>,
    ) -> (
        Vec<(Stream<'t>, &'a [usize], States<N>)>,
        Vec<(&'a Test, States<N>)>,
    ) {
        let (mut sets, mut compounds) = (Vec::new(), Vec::new());
        for &(test, states) in &self.tests {
            match test {
                Test::In(source, set) => sets.push((text.streams[*source], set.as_slice(), states)),
                _ => compounds.push((test, states)),
            }
        }
        (sets, compounds)
    }

    /// Moves a thread over one token. The threads with the better ends go first, and what they take
    /// is not free for others.
    #[inline(always)]
    fn advance(&self, thread: &mut Thread<N>, step: &mut Step<N>, hits: &mut Vec<Hit>) {
        let taken = thread.wanted & step.free;
        if let Strategy::All(max_len) = self.strategy {
            let span = Span::new(step.at, thread.end);
            hits.extend(
                (taken & self.whole.first != States::NONE && span.len() <= max_len)
                    .then_some(Hit { span, distance: 0 }),
            );
            thread.wanted = self
                .before(taken)
                .when(step.goes_on && span.len() < max_len);
            return;
        }
        let starts_here = step.unclaimed & (taken & self.whole.first != States::NONE);
        (step.free, step.unclaimed) = (step.free & !taken, step.unclaimed & !starts_here);
        thread.start = if starts_here { step.at } else { thread.start };
        thread.wanted = self.before(taken).when(step.goes_on);
        if thread.wanted == States::NONE && thread.start < thread.end {
            hits.push(Hit {
                span: Span::new(std::mem::replace(&mut thread.start, thread.end), thread.end),
                distance: 0,
            });
        }
    }
}
