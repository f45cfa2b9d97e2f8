//! The exact matcher: the automaton, run backwards over the text.
//!
//! Reading from right to left, each state keeps only the nearest end that it can still reach. That
//! is the shortest match from every start, in one pass however many starts share a long gap.

use lexometry_corpus_index::{Position, Span, Stream};

use super::{automaton::Automaton, states::States, text::Text};
use crate::{Hit, Strategy, compile::Test};

/// How many places ahead the text is prefetched, and how many tokens before each.
const PLACES_AHEAD: usize = 24;
const TOKENS_BEFORE: u32 = 6;

pub(super) struct Matcher<'a, const N: usize> {
    automaton: Automaton<'a, N>,
    strategy: Strategy,
    text: &'a Text<'a>,
    look_ups: Vec<LookUp<'a, N>>,
    /// The tests that are more than one look-up.
    compounds: Vec<(&'a Test, States<N>)>,
}

/// A test that is one look-up in a bit set.
struct LookUp<'a, const N: usize> {
    stream: Stream<'a>,
    set: &'a [usize],
    states: States<N>,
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

impl<const N: usize> Thread<N> {
    #[inline(always)]
    fn new(wanted: States<N>, end: Position) -> Self {
        Self {
            wanted,
            end,
            start: end,
        }
    }

    #[inline(always)]
    fn is_alive(&self) -> bool {
        !self.wanted.is_empty()
    }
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

impl<'a, const N: usize> Matcher<'a, N> {
    pub fn new(automaton: Automaton<'a, N>, strategy: Strategy, text: &'a Text) -> Self {
        let (mut look_ups, mut compounds) = (Vec::new(), Vec::new());
        for &(test, states) in &automaton.tests {
            match test {
                Test::In(source, set) => look_ups.push(LookUp {
                    stream: text.streams[*source],
                    set: set.as_slice(),
                    states,
                }),
                _ => compounds.push((test, states)),
            }
        }
        Self {
            automaton,
            strategy,
            text,
            look_ups,
            compounds,
        }
    }

    /// The hits that hold one of the sorted `places`, and at most `after` tokens beyond it.
    pub fn find(&self, places: &[Position], after: usize) -> Vec<Hit> {
        let mut hits = Vec::new();
        // There is seldom more than one thread, and the one with the nearest end stays in
        // registers.
        let mut newest = Thread::new(States::NONE, Position(0));
        let mut older = Vec::new();
        // Everything from `at` on has been read or ruled out.
        let mut at = Position(u32::MAX);
        for (index, &place) in places.iter().enumerate().rev() {
            let upcoming = places[index.saturating_sub(PLACES_AHEAD)];
            self.text.boundaries.prefetch(upcoming);
            self.text
                .boundaries
                .prefetch(Position(upcoming.0.saturating_sub(TOKENS_BEFORE)));
            if place >= at {
                continue;
            }
            let unread = Span::new(place, at - 1).positions().take(after);
            let reach = unread
                .take_while(|&position| !self.text.ends_unit(position))
                .count();
            at = place + 1 + reach as u32;
            while at > place || newest.is_alive() || !older.is_empty() {
                at.0 -= 1;
                self.read(at, &mut newest, &mut older, &mut hits);
            }
        }
        // Nearly in order once reversed, which the sort notices.
        hits.reverse();
        hits.sort_unstable_by_key(|hit| hit.span);
        if self.strategy == Strategy::Longest {
            hits.dedup_by(|later, earlier| later.span.end <= earlier.span.end);
        }
        hits
    }

    /// Moves every thread over the token at `at`, and starts one if a match can end with it.
    #[inline(always)]
    fn read(
        &self,
        at: Position,
        newest: &mut Thread<N>,
        older: &mut Vec<Thread<N>>,
        hits: &mut Vec<Hit>,
    ) {
        let (free, last) = (self.passed_by(at), self.automaton.whole.last);
        if free.meets(last) {
            older.extend(Some(*newest).filter(Thread::is_alive));
            *newest = Thread::new(last, at + 1);
        }
        let goes_on = at.0 > 0 && !self.text.ends_unit(at - 1);
        let mut step = Step {
            at,
            free,
            unclaimed: true,
            goes_on,
        };
        if older.is_empty() {
            return self.advance(newest, &mut step, hits);
        }
        if self.strategy == Strategy::Longest {
            older
                .iter_mut()
                .for_each(|thread| self.advance(thread, &mut step, hits));
            self.advance(newest, &mut step, hits);
        } else {
            self.advance(newest, &mut step, hits);
            older
                .iter_mut()
                .rev()
                .for_each(|thread| self.advance(thread, &mut step, hits));
        }
        older.retain(Thread::is_alive);
    }

    /// The states whose tests the token passes. Which they are is unpredictable, so nothing
    /// branches.
    #[inline(always)]
    fn passed_by(&self, at: Position) -> States<N> {
        const BITS: usize = usize::BITS as usize;
        let mut passed = self.automaton.untested;
        for LookUp {
            stream,
            set,
            states,
        } in &self.look_ups
        {
            let id = stream.id(at).index();
            passed = passed | states.when(set[id / BITS] >> (id % BITS) & 1 != 0);
        }
        for (test, states) in &self.compounds {
            passed = passed | states.when(test.holds(&self.text.streams, at));
        }
        passed
    }

    /// Moves a thread over one token. The threads with the better ends go first, and what they take
    /// is not free for others.
    #[inline(always)]
    fn advance(&self, thread: &mut Thread<N>, step: &mut Step<N>, hits: &mut Vec<Hit>) {
        let taken = thread.wanted & step.free;
        let may_start = taken.meets(self.automaton.whole.first);
        if let Strategy::All(max_len) = self.strategy {
            let span = Span::new(step.at, thread.end);
            if may_start && span.len() <= max_len {
                hits.push(Hit::exact(span));
            }
            thread.wanted = self
                .automaton
                .before(taken)
                .when(step.goes_on && span.len() < max_len);
            return;
        }
        let starts_here = step.unclaimed & may_start;
        step.free = step.free & !taken;
        step.unclaimed &= !starts_here;
        thread.start = if starts_here { step.at } else { thread.start };
        thread.wanted = self.automaton.before(taken).when(step.goes_on);
        if !thread.is_alive() && thread.start < thread.end {
            hits.push(Hit::exact(Span::new(thread.start, thread.end)));
            thread.start = thread.end;
        }
    }
}
