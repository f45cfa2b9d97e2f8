//! Glushkov's automaton, which has a state for each token pattern. What takes no token, such as the
//! edge of an element, becomes a guard on the steps between states.

use std::sync::Arc;

use lexometry_base::check;
use lexometry_corpus_index::{Position, ones};

use super::{
    check::Check,
    marks::BLOCK,
    pattern::{Assertion, Edges, Pattern},
    test::Test,
    text::{Text, Unit},
};
use crate::Result;

/// Tags in alternatives multiply the guards, and the guards the steps.
const MAX_GUARDS: usize = 1024;
const MAX_STEPS: usize = 1 << 16;
const TOO_MANY: &str = "ways to combine the tags and look-aheads of a query";

/// The number of the guard that always holds.
pub(super) const FREE: usize = 0;

/// Some of the 64 states of one block, which can be reached where a guard holds.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub guard: usize,
    pub block: usize,
    pub states: u64,
}

impl Group {
    #[inline]
    pub fn members(self) -> impl Iterator<Item = usize> {
        ones(self.states).map(move |bit| self.block * BLOCK + bit)
    }
}

pub(super) struct State {
    /// The number of its test.
    pub test: usize,
    pub check: Option<Arc<Check>>,
    /// The labels that mark its token.
    pub labels: Vec<usize>,
    pub before: Vec<Group>,
    pub after: Vec<Group>,
    /// The guards under any of which a match may end with it.
    pub last_guards: Vec<usize>,
}

pub(crate) struct Automaton {
    /// From left to right.
    pub(super) states: Vec<State>,
    /// The copies of a repetition share their test.
    pub(super) tests: Vec<Test>,
    pub(super) first: Vec<Group>,
    pub(super) last: Vec<Group>,
    pub(super) assertions: Vec<Assertion>,
    /// The assertions of each guard.
    pub(super) guards: Vec<Vec<usize>>,
}

impl Automaton {
    pub fn new(pattern: &Pattern, unit: Unit) -> Result<Self> {
        let automaton = Self {
            states: Vec::new(),
            tests: Vec::new(),
            first: Vec::new(),
            last: Vec::new(),
            assertions: Vec::new(),
            guards: vec![Vec::new()],
        };
        let mut builder = Builder {
            automaton,
            steps: Vec::new(),
            numbered: Vec::new(),
        };
        let Ends {
            first, mut last, ..
        } = builder.add(pattern)?;
        builder.confine_final_tags(&mut last, unit)?;
        let automaton = Self {
            first,
            last,
            ..builder.automaton
        };
        Ok(automaton.with_steps(builder.steps))
    }

    /// Tells each state its neighbours, and whether it is among the last.
    fn with_steps(mut self, steps: Vec<(Group, Group)>) -> Self {
        let states = &mut self.states;
        for (from, to) in steps {
            from.members()
                .for_each(|state| merge(&mut states[state].after, to));
            let from = Group {
                guard: to.guard,
                ..from
            };
            to.members()
                .for_each(|state| merge(&mut states[state].before, from));
        }
        for group in &self.last {
            group
                .members()
                .for_each(|state| states[state].last_guards.push(group.guard));
        }
        states
            .iter_mut()
            .for_each(|it| it.after.sort_by_key(|group| group.block));
        self
    }

    /// Whether a guard holds just before the token at `next`.
    #[inline(always)]
    pub(super) fn admits(&self, guard: usize, text: &Text, next: Position) -> bool {
        let holds = |&number: &usize| self.assertions[number].holds(text, next);
        guard == FREE || self.guards[guard].iter().all(holds)
    }

    /// Whether one of `groups` has one of a block's `states`, and admits it.
    #[inline(always)]
    pub(super) fn any_admits(
        &self,
        groups: &[Group],
        (block, states): (usize, u64),
        text: &Text,
        next: Position,
    ) -> bool {
        groups.iter().any(|it| {
            it.block == block && it.states & states != 0 && self.admits(it.guard, text, next)
        })
    }

    pub(super) fn blocks(&self) -> usize {
        self.states.len().div_ceil(BLOCK)
    }

    /// Whether a state only ever follows the one before it in its block, with no guard.
    pub(super) fn is_chained(&self, state: usize) -> bool {
        let previous = (1 << (state % BLOCK)) >> 1;
        matches!(self.states[state].before[..], [only]
            if only.guard == FREE && only.block == state / BLOCK && only.states == previous)
    }

    /// The most steps that one token can take.
    pub(super) fn cost(&self) -> usize {
        let of_assertions = self.assertions.iter().map(Assertion::test);
        self.tests.iter().chain(of_assertions).map(Test::cost).sum()
    }
}

fn merge(groups: &mut Vec<Group>, more: Group) {
    match groups
        .iter_mut()
        .find(|it| (it.guard, it.block) == (more.guard, more.block))
    {
        Some(group) => group.states |= more.states,
        None => groups.push(more),
    }
}

/// The states with which a part of the pattern can begin and end.
#[derive(Clone, Default)]
struct Ends {
    first: Vec<Group>,
    last: Vec<Group>,
    /// The guards under any of which it can be empty.
    empty: Vec<usize>,
}

impl Ends {
    fn empty(guard: usize) -> Self {
        Self {
            empty: vec![guard],
            ..Self::default()
        }
    }

    fn or(mut self, other: Self) -> Self {
        other
            .first
            .into_iter()
            .for_each(|group| merge(&mut self.first, group));
        other
            .last
            .into_iter()
            .for_each(|group| merge(&mut self.last, group));
        self.empty.extend(other.empty);
        self.empty.sort_unstable();
        self.empty.dedup();
        if self.empty.first() == Some(&FREE) {
            self.empty.truncate(1);
        }
        self
    }
}

struct Builder<'a> {
    automaton: Automaton,
    /// The states that each step leaves and reaches. Its guard is that of the second.
    steps: Vec<(Group, Group)>,
    /// The parts of the pattern that have a test or guard already, each with its number.
    numbered: Vec<(&'a Pattern, usize)>,
}

impl<'a> Builder<'a> {
    fn add(&mut self, pattern: &'a Pattern) -> Result<Ends> {
        match pattern {
            Pattern::Token(test) => Ok(self.add_state(pattern, test, None)),
            Pattern::Checked(test, check) => Ok(self.add_state(pattern, test, Some(check.clone()))),
            Pattern::Assert(assertion) => Ok(Ends::empty(
                self.guards_of(pattern, || vec![assertion.clone()]),
            )),
            Pattern::Sequence(parts) => parts.iter().try_fold(Ends::empty(FREE), |left, part| {
                let right = self.add(part)?;
                self.join(left, right)
            }),
            Pattern::Alternatives(choices) => choices
                .iter()
                .try_fold(Ends::default(), |all, choice| Ok(all.or(self.add(choice)?))),
            Pattern::Repeat(inner, min, max) => self.add_repeat(inner, *min, *max),
            Pattern::Label(slot, inner) => {
                let first_state = self.automaton.states.len();
                let ends = self.add(inner)?;
                self.automaton.states[first_state..]
                    .iter_mut()
                    .for_each(|it| it.labels.push(*slot));
                Ok(ends)
            }
            Pattern::Enclosed(edges, inner) => self.add_enclosed(pattern, edges, inner),
        }
    }

    /// A start tag after the last token must stand in the same segment or sentence.
    fn confine_final_tags(&mut self, last: &mut [Group], unit: Unit) -> Result<()> {
        let mut goes_on = None;
        for group in last {
            let Automaton {
                assertions, guards, ..
            } = &mut self.automaton;
            let is_tag = |&number: &usize| matches!(assertions[number], Assertion::Opens(_));
            if guards[group.guard].iter().any(is_tag) {
                let goes_on = *goes_on.get_or_insert_with(|| {
                    guards.push(vec![assertions.len()]);
                    assertions.push(Assertion::Previous(Test::Ends(unit).negated()));
                    guards.len() - 1
                });
                group.guard = self.both(group.guard, goes_on)?;
            }
        }
        Ok(())
    }

    /// The number that a part has, or else the one that `add` gives it.
    fn number(&mut self, part: &'a Pattern, add: impl FnOnce(&mut Automaton) -> usize) -> usize {
        let known = self
            .numbered
            .iter()
            .rfind(|(known, _)| std::ptr::eq(*known, part));
        known.map(|&(_, number)| number).unwrap_or_else(|| {
            let number = add(&mut self.automaton);
            self.numbered.push((part, number));
            number
        })
    }

    /// The first of the guards, one for each assertion, that a part has.
    fn guards_of(
        &mut self,
        part: &'a Pattern,
        assertions: impl FnOnce() -> Vec<Assertion>,
    ) -> usize {
        self.number(part, |automaton| {
            let first = automaton.guards.len();
            for assertion in assertions() {
                automaton.guards.push(vec![automaton.assertions.len()]);
                automaton.assertions.push(assertion);
            }
            first
        })
    }

    fn add_state(&mut self, part: &'a Pattern, test: &Test, check: Option<Arc<Check>>) -> Ends {
        let test = self.number(part, |automaton| {
            automaton.tests.push(test.clone());
            automaton.tests.len() - 1
        });
        let states = &mut self.automaton.states;
        let only = Group {
            guard: FREE,
            block: states.len() / BLOCK,
            states: 1 << (states.len() % BLOCK),
        };
        states.push(State {
            test,
            check,
            labels: Vec::new(),
            before: Vec::new(),
            after: Vec::new(),
            last_guards: Vec::new(),
        });
        Ends {
            first: vec![only],
            last: vec![only],
            empty: Vec::new(),
        }
    }

    /// Joined from the right, as in `x x (x (x)?)?`, so that each copy has one predecessor.
    fn add_repeat(&mut self, inner: &'a Pattern, min: usize, max: Option<usize>) -> Result<Ends> {
        let copies = (0..max.unwrap_or(min.max(1))).map(|_| self.add(inner));
        let copies = copies.collect::<Result<Vec<_>>>()?;
        if let (None, Some(last)) = (max, copies.last()) {
            self.link(&last.last, &last.first)?;
        }
        copies
            .into_iter()
            .enumerate()
            .try_rfold(Ends::empty(FREE), |right, (copy, left)| {
                let both = self.join(left, right)?;
                Ok(if copy >= min {
                    both.or(Ends::empty(FREE))
                } else {
                    both
                })
            })
    }

    /// A match starts with a span, ends with one, and passes no end between: so it is one span.
    fn add_enclosed(
        &mut self,
        part: &'a Pattern,
        edges: &Edges,
        inner: &'a Pattern,
    ) -> Result<Ends> {
        let Edges { firsts, lasts } = edges;
        let opens = self.guards_of(part, || {
            let goes_on = Assertion::Previous(lasts.clone().negated());
            vec![
                Assertion::Next(firsts.clone()),
                Assertion::Previous(lasts.clone()),
                goes_on,
            ]
        });
        let (closes, goes_on) = (opens + 1, opens + 2);
        let first_step = self.steps.len();
        let Ends { first, last, .. } = self.add(inner)?;
        for step in first_step..self.steps.len() {
            self.steps[step].1.guard = self.both(self.steps[step].1.guard, goes_on)?;
        }
        Ok(Ends {
            first: self.guarded(&first, &[opens])?,
            last: self.guarded(&last, &[closes])?,
            empty: Vec::new(),
        })
    }

    fn join(&mut self, left: Ends, right: Ends) -> Result<Ends> {
        self.link(&left.last, &right.first)?;
        let mut past_empty = Ends {
            first: self.guarded(&right.first, &left.empty)?,
            last: self.guarded(&left.last, &right.empty)?,
            empty: Vec::new(),
        };
        for &own in &left.empty {
            for &other in &right.empty {
                past_empty.empty.push(self.both(own, other)?);
            }
        }
        Ok(Ends {
            first: left.first,
            last: right.last,
            empty: Vec::new(),
        }
        .or(past_empty))
    }

    fn link(&mut self, from: &[Group], to: &[Group]) -> Result<()> {
        check::limit(
            TOO_MANY,
            self.steps.len() + from.len() * to.len(),
            MAX_STEPS,
        )?;
        for &from in from {
            let reached = self.guarded(to, &[from.guard])?;
            self.steps.extend(reached.into_iter().map(|to| (from, to)));
        }
        Ok(())
    }

    /// Each of `groups` under each of `guards` as well as its own.
    fn guarded(&mut self, groups: &[Group], guards: &[usize]) -> Result<Vec<Group>> {
        check::limit(TOO_MANY, groups.len() * guards.len(), MAX_GUARDS)?;
        let pairs = groups
            .iter()
            .flat_map(|&group| guards.iter().map(move |&guard| (group, guard)));
        pairs
            .map(|(group, guard)| {
                Ok(Group {
                    guard: self.both(group.guard, guard)?,
                    ..group
                })
            })
            .collect()
    }

    /// The guard that holds where both of these do.
    fn both(&mut self, first: usize, second: usize) -> Result<usize> {
        if first == FREE || second == FREE {
            return Ok(first.max(second));
        }
        let guards = &mut self.automaton.guards;
        let mut assertions = [&guards[first][..], &guards[second]].concat();
        assertions.sort_unstable();
        assertions.dedup();
        if let Some(known) = guards.iter().position(|known| *known == assertions) {
            return Ok(known);
        }
        guards.push(assertions);
        check::limit(TOO_MANY, guards.len(), MAX_GUARDS)?;
        Ok(guards.len() - 1)
    }
}
