//! The automaton run forwards from one start, as in Pike's machine, with the labels that each path
//! has set. It finds what a hit's labels mark, and the matches that meet checks on labels.

use std::ops::ControlFlow;

use foldhash::HashSet;
use lexometry_base::check;
use lexometry_corpus_index::{Position, Span};

use super::{
    automaton::{Automaton, Group},
    check::{Check, Frame, Read},
    text::{Text, Unit},
};
use crate::{Error, ErrorKind, Result, Strategy, limits::Pace};

/// The most partial matches from one start.
const MAX_PATHS: usize = 1 << 16;
/// Runs from different starts are compared at each multiple of this many tokens.
const CHECKPOINT: usize = 16;
const MAX_CHECKPOINTS: usize = 1 << 17;
/// References to labels may take this many steps in a segment, and so many more for each token.
const FREE_STEPS: usize = 100_000_000;
const STEPS_PER_TOKEN: usize = 500;

/// Partial matches, the preferred ones first.
#[derive(Default)]
struct Paths {
    states: Vec<usize>,
    /// A row for each path.
    captures: Vec<Span>,
}

pub(super) struct Tracer<'a> {
    automaton: &'a Automaton,
    text: &'a Text<'a>,
    unit: Unit,
    width: usize,
    constraint: Option<&'a Check>,
    reads: &'a [Read],
    paths: Paths,
    next: Paths,
    /// For each state, the last round in which a path took it.
    taken_in: Vec<usize>,
    round: usize,
    /// Whether two paths have taken one state in this round.
    has_twins: bool,
    pace: Pace<'a>,
    cost: usize,
    history: History,
}

/// What earlier runs have been through. It keeps references to labels from taking quadratic time.
#[derive(Default)]
struct History {
    /// A later run that comes to one of these has the same future, and gives no new hit.
    settled: HashSet<Vec<u32>>,
    /// Those of the present run.
    passed: Vec<Vec<u32>>,
    /// The tokens that overlapping runs have read, and the steps that it took.
    read: Span,
    steps: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(
        automaton: &'a Automaton,
        text: &'a Text,
        unit: Unit,
        width: usize,
        (constraint, reads): (Option<&'a Check>, &'a [Read]),
    ) -> Self {
        let checks = automaton
            .states
            .iter()
            .filter_map(|state| state.check.as_deref());
        let dearest = checks.chain(constraint).map(Check::cost).max();
        Self {
            automaton,
            text,
            unit,
            width,
            constraint,
            reads,
            paths: Paths::default(),
            next: Paths::default(),
            taken_in: vec![0; automaton.states.len()],
            round: 0,
            has_twins: false,
            pace: text.watch.pace(),
            cost: automaton.cost() + dearest.unwrap_or(0),
            history: History::default(),
        }
    }

    /// Visits the labels of the preferred way in which a hit matches. Each token goes to the
    /// leftmost token pattern that can take it.
    pub fn captures_of(&mut self, hit: Span, mut visit: impl FnMut(&[Span])) -> Result<()> {
        self.trace(hit, false, |span, captures| {
            if span == hit {
                visit(captures);
            }
            ControlFlow::Continue(())
        })
    }

    /// Visits the matches from the start of `room` that a strategy may want, the shortest first.
    /// Starts must come in order.
    pub fn matches(
        &mut self,
        room: Span,
        strategy: Strategy,
        mut visit: impl FnMut(Span, &[Span]),
    ) -> Result<()> {
        if room.start >= self.history.read.end {
            (self.history.read, self.history.steps) = (Span::at(room.start, 0), 0);
        }
        let mut has_matched = false;
        self.trace(room, self.constraint.is_none(), |span, captures| {
            has_matched = true;
            visit(span, captures);
            match strategy {
                Strategy::Longest | Strategy::All(_) => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            }
        })?;
        let History {
            settled, passed, ..
        } = &mut self.history;
        let drops_same_end = matches!(strategy, Strategy::Shortest | Strategy::Longest);
        let was_cut_short = matches!(strategy, Strategy::All(_));
        if (drops_same_end || !has_matched) && !was_cut_short {
            settled.extend(passed.drain(..));
        }
        passed.clear();
        Ok(())
    }

    fn trace(
        &mut self,
        room: Span,
        heeds_history: bool,
        mut accept: impl FnMut(Span, &[Span]) -> ControlFlow<()>,
    ) -> Result<()> {
        for at in room.positions() {
            let whole = Span::new(room.start, at + 1);
            self.read(whole)?;
            let is_done = self.paths.states.is_empty()
                || self
                    .accepted(whole)
                    .is_some_and(|captures| accept(whole, captures).is_break())
                || self.unit.ends_at(self.text.streams[0], at)
                || heeds_history && self.is_settled(whole)?;
            if is_done {
                break;
            }
        }
        Ok(())
    }

    /// Moves every path over the last token of `whole`.
    fn read(&mut self, whole: Span) -> Result<()> {
        let automaton = self.automaton;
        (self.round, self.has_twins) = (self.round + 1, false);
        let mut paths = std::mem::take(&mut self.paths);
        if whole.len() == 1 {
            paths.captures.clear();
            paths.captures.resize(self.width, Span::default());
            self.offer(&automaton.first, &paths.captures, whole)?;
        } else {
            for (index, &state) in paths.states.iter().enumerate() {
                let captures = &paths.captures[index * self.width..][..self.width];
                self.offer(&automaton.states[state].after, captures, whole)?;
            }
        }
        paths.states.clear();
        paths.captures.clear();
        self.paths = std::mem::replace(&mut self.next, paths);
        if self.has_twins {
            self.drop_twins(whole);
        }
        Ok(())
    }

    /// Adds a path for each state of `groups` that takes the last token of `whole`.
    #[inline]
    fn offer(&mut self, groups: &[Group], captures: &[Span], whole: Span) -> Result<()> {
        let (automaton, text, this) = (self.automaton, self.text, whole.end - 1);
        for group in groups
            .iter()
            .filter(|group| automaton.admits(group.guard, text, this))
        {
            self.pace
                .step(self.cost * group.states.count_ones() as usize)?;
            for number in group.members() {
                let (state, is_twin) = (
                    &automaton.states[number],
                    self.taken_in[number] == self.round,
                );
                let takes = !(is_twin && self.reads.is_empty())
                    && automaton.tests[state.test].holds(text, this)
                    && state.check.as_ref().is_none_or(|it| {
                        it.holds(
                            text,
                            Frame {
                                this,
                                whole,
                                captures,
                            },
                        )
                    });
                if takes {
                    (self.taken_in[number], self.has_twins) =
                        (self.round, self.has_twins || is_twin);
                    self.next.push(number, captures, &state.labels, this);
                }
            }
        }
        check::limit(
            "ways to place the labels of one match",
            self.next.states.len(),
            MAX_PATHS,
        )
    }

    fn captures(&self, path: usize) -> &[Span] {
        &self.paths.captures[path * self.width..][..self.width]
    }

    /// The labels of the first path that is a whole match.
    #[inline]
    fn accepted(&self, whole: Span) -> Option<&[Span]> {
        let is_last = |state: usize| {
            let mut guards = self.automaton.states[state].last_guards.iter();
            guards.any(|&guard| self.automaton.admits(guard, self.text, whole.end))
        };
        let ended = self
            .paths
            .states
            .iter()
            .enumerate()
            .filter(|&(_, &state)| is_last(state));
        ended.map(|(path, _)| self.captures(path)).find(|captures| {
            self.constraint
                .is_none_or(|it| it.holds(self.text, Frame::of_match(whole, captures)))
        })
    }

    /// For each path, its state and all that later checks can tell of it.
    fn signatures(&self, whole: Span) -> Vec<u32> {
        let mut signatures = Vec::new();
        for (path, &state) in self.paths.states.iter().enumerate() {
            let frame = Frame::of_match(whole, self.captures(path));
            signatures.push(state as u32);
            signatures.extend(self.reads.iter().flat_map(|read| read.of(self.text, frame)));
        }
        signatures
    }

    /// Of paths that no check can tell apart, keeps the first.
    fn drop_twins(&mut self, whole: Span) {
        let (signatures, mut seen) = (self.signatures(whole), HashSet::default());
        let mut kept = Paths::default();
        for (path, signature) in signatures.chunks(1 + 2 * self.reads.len()).enumerate() {
            if seen.insert(signature) {
                kept.push(self.paths.states[path], self.captures(path), &[], whole.end);
            }
        }
        self.paths = kept;
    }

    /// Whether an earlier run has been where this one is.
    fn is_settled(&mut self, whole: Span) -> Result<bool> {
        let history = &mut self.history;
        history.read.end = history.read.end.max(whole.end);
        history.steps += self.paths.states.len();
        if whole.len() < CHECKPOINT || !whole.end.index().is_multiple_of(CHECKPOINT) {
            return Ok(false);
        }
        let passed_starts = Span::new(history.read.start, whole.start).len();
        if history.steps > FREE_STEPS + STEPS_PER_TOKEN * passed_starts {
            return Err(Error::new(
                ErrorKind::Limit,
                "a reference to a label reaches over too many tokens; bound the gap as in []{0,50}, \
                 add `within s`, or make it a global constraint after `::`",
            ));
        }
        let mut checkpoint = self.signatures(whole);
        checkpoint.push(whole.end.0);
        let history = &mut self.history;
        if history.settled.contains(&checkpoint) {
            return Ok(true);
        }
        if history.settled.len() >= MAX_CHECKPOINTS {
            history.settled.clear();
        }
        if history.passed.len() < MAX_CHECKPOINTS / 2 {
            history.passed.push(checkpoint);
        }
        Ok(false)
    }
}

impl Paths {
    /// Adds a path whose `labels` mark the token at `at`. A label grows while its tokens are
    /// adjacent, and otherwise starts anew.
    #[inline]
    fn push(&mut self, state: usize, captures: &[Span], labels: &[usize], at: Position) {
        let row = self.captures.len();
        self.states.push(state);
        self.captures.extend_from_slice(captures);
        for &slot in labels {
            let marked = captures[slot];
            let start = if marked.end == at { marked.start } else { at };
            self.captures[row + slot] = Span::new(start, at + 1);
        }
    }
}
