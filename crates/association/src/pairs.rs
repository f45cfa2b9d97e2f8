//! Every pair of words that stand next to, or near, each other.

use std::cmp::Ordering;

use lexometry_base::{Cell, Monitor, Ranked, Tabular, Tally, check, row};
use lexometry_corpus_index::{Alphabet, Collection, Position, Repeats, Stream, View, WordId};

use serde::Serialize;

use crate::{
    Contingency, MAX_WINDOW, Result,
    options::{Options, Verdict, shared_options},
    ranking::{Best, Listed, Rank, result_list},
    slots::Slots,
    tasks::for_each_task,
};

/// Finds and scores all ordered pairs of words, the second within a window after the first.
///
/// The cases of each table are the pairs of places that exist, inside segments. Filters only hide
/// rows: dropping `and` from `tea and milk` does not make a pair of the other two.
///
/// ```
/// # use lexometry_association::Pairs;
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments(["New York is big", "she likes New York"])?;
/// let pairs = Pairs::new().top(1).find(&corpus)?;
/// let best = pairs.iter().next().unwrap();
/// assert_eq!((pairs.len(), best.first, best.second), (1, "New", "York"));
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pairs {
    options: Options,
    window: usize,
    progress: Monitor,
}

/// Two words and how they go together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pair<'a> {
    /// The earlier word.
    pub first: &'a str,
    /// The later word.
    pub second: &'a str,
    /// How often the second is in the window after the first.
    pub frequency: usize,
    /// Their score.
    pub score: f64,
    /// The counts behind the score.
    pub table: Contingency,
}

/// The result of [`Pairs::find`], best first, in 24 bytes a pair.
#[derive(Clone, Debug)]
pub struct PairList {
    view: View,
    slots: Slots,
    rows: Ranked<Row>,
}

/// A pair as it is kept. Rows sort best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    rank: Rank,
    first: WordId,
    second: WordId,
    frequency: u32,
}

impl Listed for Row {
    fn rank(&self) -> Rank {
        self.rank
    }

    fn alphabetically(&self, other: &Self, _: &View, alphabet: &Alphabet) -> Ordering {
        alphabet
            .words(self.first, other.first)
            .then_with(|| alphabet.words(self.second, other.second))
    }
}

impl Default for Pairs {
    fn default() -> Self {
        Self::new()
    }
}

impl Pairs {
    /// A finder of adjacent pairs.
    pub fn new() -> Self {
        Self {
            options: Options::default(),
            window: 1,
            progress: Monitor::default(),
        }
    }

    shared_options!();

    /// How many tokens after the first word the second may stand, up to [`MAX_WINDOW`].
    pub fn window(self, window: usize) -> Self {
        Self { window, ..self }
    }

    /// Reports progress, and may cancel the work.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            progress: progress.into(),
            ..self
        }
    }

    /// The pairs of a corpus or view, or of a collection that [fits in
    /// memory](Collection::to_view).
    pub fn find(&self, text: impl Into<Collection>) -> Result<PairList> {
        check::range("the window", self.window, 1..=MAX_WINDOW)?;
        let view = text.into().to_view()?;
        let stream = view.stream();
        let slots = Slots::new(&view, self.window);
        let verdicts = self.options.verdicts(&view);
        let wanted = |id: WordId| verdicts[id.index()] == Verdict::Wanted;

        // The suffix array lists each word's positions, so one small tally counts all its pairs.
        let tasks = view.index().repeats(1..=1, 1).split();
        let task_count = tasks.len();
        let count = |(tally, best): &mut (Tally<u64>, Best<Row>), task, words: Repeats| {
            for word in words {
                let first = stream.id(word.example().start);
                if !wanted(first) {
                    continue;
                }
                self.count_followers(stream, word.positions(), tally);
                tally.drain(|second, frequency| {
                    let second = WordId(second);
                    let frequency = u32::try_from(frequency).unwrap_or(u32::MAX);
                    if frequency as usize >= self.options.min_frequency && wanted(second) {
                        let rank = self.options.rank(slots.table(first, second, frequency));
                        best.push(Row {
                            rank,
                            first,
                            second,
                            frequency,
                        });
                    }
                });
            }
            self.progress.report("counting pairs", task, task_count)
        };
        let top = self.options.top;
        let state = || (Tally::new(verdicts.len()), Best::new(top, &view));
        let states = for_each_task(tasks, state, count)?;
        let rows = Best::merge(states.into_iter().map(|(_, best)| best).collect());
        Ok(PairList { view, slots, rows })
    }

    /// Tallies the words in the window after each position.
    #[inline]
    fn count_followers(&self, stream: Stream, positions: &[Position], tally: &mut Tally<u64>) {
        for &at in stream.visit(positions, |&at| at) {
            let followers = stream.after(at).take(self.window);
            followers.for_each(|id| tally.add(id.0, 1));
        }
    }
}

impl PairList {
    /// The pairs, best first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Pair<'_>> {
        self.rows.iter().map(|row| Pair {
            first: self.view.spelling(row.first),
            second: self.view.spelling(row.second),
            frequency: row.frequency as usize,
            score: row.rank.score(),
            table: self.slots.table(row.first, row.second, row.frequency),
        })
    }
}

result_list!(PairList, Pair<'a>);

impl Tabular for PairList {
    fn columns(&self) -> Vec<&str> {
        vec!["first", "second", "frequency", "score"]
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.iter()
            .map(|it| row![it.first, it.second, it.frequency, it.score])
    }

    fn total_rows(&self) -> usize {
        self.total()
    }
}
