//! Glushkov's automaton, which has a state for each token pattern, built to be run backwards.

use super::states::States;
use crate::compile::{Pattern, Test};

/// The states with which a part of the pattern can begin and end, and whether it can be empty.
#[derive(Clone, Copy)]
pub(super) struct Ends<const N: usize> {
    pub first: States<N>,
    pub last: States<N>,
    optional: bool,
}

impl<const N: usize> Ends<N> {
    /// Those of the pattern that matches only the empty run.
    const EMPTY: Self = Self {
        first: States::NONE,
        last: States::NONE,
        optional: true,
    };
    /// Those of the pattern that never matches.
    const IMPOSSIBLE: Self = Self {
        optional: false,
        ..Self::EMPTY
    };

    fn or(self, other: Self) -> Self {
        Self {
            first: self.first | other.first,
            last: self.last | other.last,
            optional: self.optional || other.optional,
        }
    }
}

pub(super) struct Automaton<'a, const N: usize> {
    pub whole: Ends<N>,
    /// Each test, and the states that have it.
    pub tests: Vec<(&'a Test, States<N>)>,
    /// The states that take any token.
    pub untested: States<N>,
    /// The states that can come just before each state.
    before: Vec<States<N>>,
    /// The same for every set of the first eight states, which are all that most queries have.
    before_first_eight: Vec<States<N>>,
}

impl<'a, const N: usize> Automaton<'a, N> {
    pub fn new(pattern: &'a Pattern) -> Self {
        let mut automaton = Self {
            whole: Ends::EMPTY,
            tests: Vec::new(),
            untested: States::NONE,
            before: Vec::new(),
            before_first_eight: vec![States::NONE],
        };
        automaton.whole = automaton.add(pattern);
        // Each state doubles the table: the sets without it, and then the same sets with it.
        for &before in automaton.before.iter().take(8) {
            let without = automaton.before_first_eight.clone();
            automaton
                .before_first_eight
                .extend(without.into_iter().map(|others| others | before));
        }
        automaton
    }

    /// The states that can come just before any of these.
    #[inline(always)]
    pub fn before(&self, states: States<N>) -> States<N> {
        let (first_eight, others) = states.split_first_eight();
        let mut before = self.before_first_eight[first_eight];
        others.for_each(|state| before = before | self.before[state]);
        before
    }

    fn add(&mut self, pattern: &'a Pattern) -> Ends<N> {
        match pattern {
            Pattern::Token(test) => self.add_state(test),
            Pattern::Sequence(parts) => parts.iter().fold(Ends::EMPTY, |left, part| {
                let right = self.add(part);
                self.join(left, right)
            }),
            Pattern::Alternatives(choices) => choices
                .iter()
                .fold(Ends::IMPOSSIBLE, |all, choice| all.or(self.add(choice))),
            Pattern::Repeat(inner, min, max) => self.add_repeat(inner, *min, *max),
        }
    }

    fn add_state(&mut self, test: &'a Test) -> Ends<N> {
        let state = States::only(self.before.len());
        self.before.push(States::NONE);
        // The copies of a repetition share their test, so it is run once a token.
        let shared = self
            .tests
            .iter_mut()
            .find(|(known, _)| std::ptr::eq(*known, test));
        match (test, shared) {
            (Test::All(parts), _) if parts.is_empty() => self.untested = self.untested | state,
            (_, Some((_, states))) => *states = *states | state,
            (_, None) => self.tests.push((test, state)),
        }
        Ends {
            first: state,
            last: state,
            optional: false,
        }
    }

    /// Built from the right, as in `x x (x (x)?)?`, so that each copy has one predecessor.
    fn add_repeat(&mut self, inner: &'a Pattern, min: usize, max: Option<usize>) -> Ends<N> {
        let copies = max.unwrap_or(min.max(1));
        let mut right = Ends::EMPTY;
        for copy in (0..copies).rev() {
            let left = self.add(inner);
            let loops = max.is_none() && copy + 1 == copies;
            if loops {
                self.join(left, left);
            }
            right = self.join(left, right);
            right.optional |= copy >= min;
        }
        right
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
}
