//! Every pair of words that stand next to, or near, each other.

use lexometry_corpus_index::{Monitor, Repeats, View, WordId};
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Contingency, MAX_WINDOW, Ranked, Result, Tally,
    error::check,
    options::{Options, Verdict, shared_options},
    ranking::{Best, Rank},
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
/// assert_eq!(pairs.iter().map(|pair| (pair.first, pair.second)).collect::<Vec<_>>(), [("new", "york")]);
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

/// The result of [`Pairs::find`], ordered like a [`Ranked`], in 24 bytes a pair.
#[derive(Clone, Debug)]
pub struct PairList {
    view: View,
    slots: Slots,
    pairs: Ranked<(Rank, WordId, WordId, u32)>,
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

    /// The pairs of a corpus or view.
    pub fn find(&self, view: impl Into<View>) -> Result<PairList> {
        check("the window", self.window, 1..=MAX_WINDOW)?;
        let view = view.into();
        let (stream, slots, verdicts) = (
            view.stream(),
            Slots::new(&view, self.window),
            self.options.verdicts(&view),
        );
        let wanted = |id: WordId| verdicts[id.index()] == Verdict::Wanted;
        let tasks = view.index().repeats(1..=1, 1).split();
        let task_count = tasks.len();
        let count = |(tally, best): &mut (Tally<u64>, Best<_>), task, words: Repeats| {
            for word in words {
                let first = stream.id(word.example().start);
                for &at in
                    stream.visit(if wanted(first) { word.positions() } else { &[] }, |&at| at)
                {
                    stream
                        .after(at)
                        .take(self.window)
                        .for_each(|second| tally.add(second.0, 1));
                }
                tally.drain(|second, frequency| {
                    let (second, frequency) =
                        (WordId(second), u32::try_from(frequency).unwrap_or(u32::MAX));
                    if frequency as usize >= self.options.min_frequency && wanted(second) {
                        best.push((
                            self.options.rank(slots.table(first, second, frequency)),
                            first,
                            second,
                            frequency,
                        ));
                    }
                });
            }
            self.progress.report("counting pairs", task, task_count)
        };
        let states = for_each_task(
            tasks,
            || (Tally::new(verdicts.len()), Best::new(self.options.top)),
            count,
        )?;
        Ok(PairList {
            pairs: Best::merge(states.into_iter().map(|(_, best)| best).collect()),
            slots,
            view,
        })
    }
}

impl PairList {
    /// The number of pairs before `top` cut the list.
    pub fn total(&self) -> usize {
        self.pairs.total
    }

    /// The pairs, best first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Pair<'_>> {
        self.pairs
            .iter()
            .map(|&(rank, first, second, frequency)| Pair {
                first: self.view.word(first),
                second: self.view.word(second),
                frequency: frequency as usize,
                score: rank.score(),
                table: self.slots.table(first, second, frequency),
            })
    }
}

/// In how many pairs of places each word is the first and the second, and how many there are.
#[derive(Clone, Debug)]
pub(crate) struct Slots {
    pub words: Vec<[u64; 2]>,
    pub total: u64,
}

impl Slots {
    /// Each token fills a whole window on each side, except near the edges of its segment.
    pub fn new(view: &View, window: usize) -> Self {
        let mut words: Vec<_> = view
            .frequencies()
            .par_iter()
            .with_min_len(1 << 14)
            .map(|&count| [u64::from(count) * window as u64; 2])
            .collect();
        let stream = view.stream();
        for segment in view.segments() {
            for (missing, (last, first)) in (1..=window as u64)
                .rev()
                .zip(stream.ids(segment).rev().zip(stream.ids(segment)))
            {
                words[last.index()][0] -= missing;
                words[first.index()][1] -= missing;
            }
        }
        Self {
            total: words.iter().map(|[first, _]| first).sum(),
            words,
        }
    }

    #[inline]
    fn table(&self, first: WordId, second: WordId, frequency: u32) -> Contingency {
        Contingency::counted(
            frequency.into(),
            self.words[first.index()][0],
            self.words[second.index()][1],
            self.total,
        )
    }
}
