//! Change over time, after Kilgarriff, Herman and others: the rate of a query, and the words that
//! rise or fall most.

mod statistics;
mod timeline;

use lexometry_base::{Cell, Monitor, Ranked, Record, check, row};
use lexometry_corpus_index::WordId;

use rayon::prelude::*;
use serde::Serialize;
use statistics::{MannKendall, Pairs, theil_sen};
pub use timeline::{Period, Rate, Timeline};

use crate::{
    Error, Result,
    options::{Options, Verdict, listing_options},
};

/// The work for a word grows with the square of the periods.
const MAX_PERIODS: usize = 1000;
/// A trend with a `p` below this is listed before all others.
const SIGNIFICANT: f64 = 0.05;

/// Finds the words whose rate rises or falls most over a [`Timeline`].
///
/// The trend is Theil and Sen's slope of the word's rate per million, and `p` is from Mann and
/// Kendall's test. Words with a `p` below 0.05 come first, and then the others, each by the size of
/// their trend.
///
/// ```
/// # use lexometry_association::{Timeline, Trends};
/// # use lexometry_corpus_index::CorpusBuilder;
/// let mut builder = CorpusBuilder::new();
/// for year in 0..6 {
///     let text = "web ".repeat(year) + &"fax ".repeat(5 - year) + "a b c d e";
///     builder.set_attribute("year", &(2000 + year).to_string()).push_text(&text);
/// }
/// let trends = Trends::new().find(&Timeline::new(builder.finish()?, "year")?)?;
/// assert_eq!((&*trends[0].word, trends[0].trend), ("fax", -100_000.0));
/// assert!(trends[0].p < 0.01);
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trends {
    options: Options,
    is_relative: bool,
    progress: Monitor,
}

/// How one word's rate changes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trend {
    /// The word, as it is usually written.
    pub word: String,
    /// How often it occurs in all the periods.
    pub frequency: usize,
    /// The rise of its rate per million with each year, or each unit of a number.
    pub trend: f64,
    /// The chance of so steady a rise or fall, if the periods were in random order.
    pub p: f64,
    /// How often it occurs in each period.
    pub by_period: Vec<u32>,
}

impl Trend {
    /// The word's rate in each period of the timeline in which it was found.
    pub fn rates(&self, timeline: &Timeline) -> Vec<Rate> {
        timeline.rates_of_counts(self.by_period.iter().map(|&count| count as usize))
    }
}

impl Record for Trend {
    const COLUMNS: &[&str] = &["word", "frequency", "trend", "p"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.word, self.frequency, self.trend, self.p]
    }
}

impl Default for Trends {
    fn default() -> Self {
        Self::new()
    }
}

impl Trends {
    /// A finder of all the words that are seen five times or more.
    pub fn new() -> Self {
        let options = Options {
            min_frequency: 5,
            ..Options::default()
        };
        Self {
            options,
            is_relative: false,
            progress: Monitor::default(),
        }
    }

    listing_options!("5");

    /// Gives each trend as a share of the word's overall rate, so that common words do not lead.
    pub fn relative(self, is_relative: bool) -> Self {
        Self {
            is_relative,
            ..self
        }
    }

    /// Reports progress to a monitor, which can also cancel the work.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            progress: progress.into(),
            ..self
        }
    }

    /// The trends of the words on the layer of a timeline's view.
    ///
    /// # Errors
    /// If there is only one period, or more than 1,000.
    pub fn find(&self, timeline: &Timeline) -> Result<Ranked<Trend>> {
        if timeline.len() < 2 {
            return Err(Error::parameter(
                "a trend needs two periods or more, and there is one",
            ));
        }
        check::limit("periods in a trend", timeline.len(), MAX_PERIODS)?;
        let view = &timeline.view;
        let is_wanted = |&(id, word): &(WordId, &str)| {
            view.frequencies()[id.index()] as usize >= self.options.min_frequency
                && self.options.verdict(word) == Verdict::Wanted
        };
        let words: Vec<_> = view
            .vocabulary()
            .iter()
            .filter(is_wanted)
            .map(|(id, _)| id)
            .collect();
        let mut rows = self.measure(timeline, &words)?;
        let alphabet = view.alphabet(rows.len());
        let changes = |it: &Trend| it.p < SIGNIFICANT && it.trend != 0.0;
        rows.par_sort_by(|(a_word, a), (b_word, b)| {
            (changes(b).cmp(&changes(a)))
                .then(b.trend.abs().total_cmp(&a.trend.abs()))
                .then(a.p.total_cmp(&b.p))
                .then_with(|| alphabet.words(*a_word, *b_word))
        });
        let total = rows.len();
        let spelt = |(id, row)| Trend {
            word: view.spelling(id).into(),
            ..row
        };
        Ok(Ranked {
            rows: rows.into_iter().take(self.options.top).map(spelt).collect(),
            total,
        })
    }

    /// The trend of each word that the periods have often enough, still without its spelling.
    fn measure(&self, timeline: &Timeline, words: &[WordId]) -> Result<Vec<(WordId, Trend)>> {
        let (periods, counts) = (&timeline.periods, self.count(timeline, words)?);
        let times: Vec<_> = periods.iter().map(|period| period.time).collect();
        let tokens: usize = periods.iter().map(|period| period.tokens).sum();
        let test = MannKendall::new(periods.len());
        let measure = |(slot, &word): (usize, &WordId)| {
            if slot.is_multiple_of(256) {
                self.progress
                    .report("measuring trends", slot, words.len())?;
            }
            let by_period: Vec<_> = counts.iter().map(|counts| counts[slot]).collect();
            let frequency = by_period.iter().map(|&count| count as usize).sum();
            let counted = periods.iter().zip(&by_period);
            let rates: Vec<_> = counted
                .map(|(it, &count)| it.per_million(count as usize))
                .collect();
            let pairs = Pairs::of(&rates);
            let unit = if self.is_relative {
                frequency as f64 * 1e6 / tokens as f64
            } else {
                1.0
            };
            let trend = theil_sen(&times, &rates, pairs) / unit;
            Ok((
                word,
                Trend {
                    word: String::new(),
                    frequency,
                    trend,
                    p: test.p(pairs),
                    by_period,
                },
            ))
        };
        let mut rows: Vec<_> = words
            .par_iter()
            .enumerate()
            .map(measure)
            .collect::<Result<_>>()?;
        rows.retain(|(_, row)| row.frequency >= self.options.min_frequency);
        Ok(rows)
    }

    /// For each period, how often it has each of `words`.
    fn count(&self, timeline: &Timeline, words: &[WordId]) -> Result<Vec<Vec<u32>>> {
        // All the other words share a last slot, so that counting does not branch.
        let mut slots = vec![words.len() as u32; timeline.view.vocabulary().len()];
        words
            .iter()
            .zip(0..)
            .for_each(|(word, slot)| slots[word.index()] = slot);
        let (stream, periods) = (timeline.view.stream(), timeline.periods.par_iter());
        let counts = periods.enumerate().map(|(number, period)| {
            self.progress
                .report("counting words", number, timeline.len())?;
            let mut counts = vec![0; words.len() + 1];
            let ids = period.spans.iter().flat_map(|&span| stream.ids(span));
            ids.for_each(|id| counts[slots[id.index()] as usize] += 1);
            Ok(counts)
        });
        counts.collect()
    }
}
