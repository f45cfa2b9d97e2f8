//! Change over time, after Kilgarriff, Herman and others: the rate of a query, and the words that
//! rise or fall most.

mod statistics;
mod timeline;

use lexometry_base::{Cell, Monitor, Ranked, Record, Rows, check, row};
use lexometry_corpus_index::{Collection, Counts, Request, Statistic, Totals};

use rayon::prelude::*;
use serde::Serialize;
use statistics::{MannKendall, Pairs, theil_sen};
pub use timeline::{Period, Rate, Timeline};

use crate::{
    Error, Result,
    options::{Options, listing_options},
    ranking::{alphabetical, for_rows},
};

/// The work for a word grows with the square of the periods.
const MAX_PERIODS: usize = 1000;
/// A trend with a `p` below this is listed before all others.
const SIGNIFICANT: f64 = 0.05;
const WORDS_BETWEEN_REPORTS: usize = 256;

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
    pub by_period: Vec<u64>,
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
        self.over(timeline).run(&timeline.text)
    }

    /// [`find`](Self::find) as a statistic of the timeline's [text](Timeline::text), which can be
    /// counted anywhere.
    pub fn over<'a>(
        &'a self,
        timeline: &'a Timeline,
    ) -> impl Statistic<Output = Ranked<Trend>> + 'a {
        Over {
            finder: self,
            timeline,
        }
    }

    /// The trend of each row of `counts` that has enough, still without its word.
    fn measure(&self, timeline: &Timeline, counts: &Counts) -> Result<Vec<(usize, Trend)>> {
        let periods = &timeline.periods;
        let times: Vec<_> = periods.iter().map(|period| period.time).collect();
        let tokens: usize = periods.iter().map(|period| period.tokens).sum();
        let test = MannKendall::new(periods.len());
        let frequency = |row: usize| counts.row(row).iter().sum::<u64>() as usize;
        let measure = |row: usize| {
            if row.is_multiple_of(WORDS_BETWEEN_REPORTS) {
                self.progress
                    .report("measuring trends", row, counts.len())?;
            }
            let (frequency, counted) = (frequency(row), periods.iter().zip(counts.row(row)));
            let rates: Vec<_> = counted
                .map(|(it, &count)| it.per_million(count as usize))
                .collect();
            let pairs = Pairs::of(&rates);
            let unit = if self.is_relative {
                frequency as f64 * 1e6 / tokens as f64
            } else {
                1.0
            };
            let trend = Trend {
                word: String::new(),
                frequency,
                trend: theil_sen(&times, &rates, pairs) / unit,
                p: test.p(pairs),
                by_period: Vec::new(),
            };
            Ok((row, trend))
        };
        let rows = (0..counts.len()).into_par_iter();
        rows.filter(|&row| frequency(row) >= self.options.min_frequency)
            .map(measure)
            .collect()
    }
}

fn strongest_first(first: &Trend, second: &Trend) -> std::cmp::Ordering {
    let changes = |it: &Trend| it.p < SIGNIFICANT && it.trend != 0.0;
    (changes(second).cmp(&changes(first)))
        .then(second.trend.abs().total_cmp(&first.trend.abs()))
        .then(first.p.total_cmp(&second.p))
}

/// The step that counts some words in each period.
const PERIODS: &str = "periods";

struct Over<'a> {
    finder: &'a Trends,
    timeline: &'a Timeline,
}

impl Statistic for Over<'_> {
    type Output = Ranked<Trend>;

    fn count_shard(&self, text: &Collection, shard: usize, request: &Request) -> Result<Counts> {
        if request.step() != PERIODS {
            return request.answer(text, shard);
        }
        let (view, periods) = (self.timeline.text.shard(shard)?, self.timeline.len());
        let words: Vec<_> = view.ids_of(request.phrases()).collect();
        // All the other words share a last slot, so that counting does not branch.
        let mut slots = vec![words.len() as u32; view.vocabulary().len()];
        words
            .iter()
            .zip(0..)
            .for_each(|((_, id), slot)| slots[id.index()] = slot);
        let runs = self.timeline.runs[shard]
            .iter()
            .map(|&(span, period)| (period as u32, span));
        let (spans, stream) = (Rows::grouped(periods, runs), view.stream());
        let count = |period: usize| {
            self.finder
                .progress
                .report("counting words", period, periods)?;
            let mut counts = vec![0u32; words.len() + 1];
            let ids = spans[period].iter().flat_map(|&span| stream.ids(span));
            ids.for_each(|id| counts[slots[id.index()] as usize] += 1);
            Ok(counts)
        };
        let by_period: Vec<_> = (0..periods)
            .into_par_iter()
            .map(count)
            .collect::<Result<_>>()?;
        let mut counts = Counts::new(periods);
        for (slot, &(word, _)) in words.iter().enumerate() {
            counts.push_phrase(
                word,
                &Vec::from_iter(by_period.iter().map(|it| it[slot].into())),
            );
        }
        Ok(counts)
    }

    fn score(&self, totals: &mut Totals) -> Result<Ranked<Trend>> {
        let (timeline, options) = (self.timeline, &self.finder.options);
        if timeline.len() < 2 {
            return Err(Error::parameter(
                "a trend needs two periods or more, and there is one",
            ));
        }
        check::limit("periods in a trend", timeline.len(), MAX_PERIODS)?;
        let words = totals.words()?;
        let is_wanted = |&row: &usize| options.wants(&words, row);
        let wanted = words.phrases((0..words.len()).filter(is_wanted));
        let counts = totals.ask(PERIODS, &wanted, timeline.len())?;
        let mut rows = self.finder.measure(timeline, &counts)?;
        rows.par_sort_by(|a, b| strongest_first(&a.1, &b.1));
        let is_tie = |a: &(usize, Trend), b: &(usize, Trend)| strongest_first(&a.1, &b.1).is_eq();
        let places = alphabetical(&rows, &counts, totals.text(), is_tie, |it| it.0);
        let best = || places.iter().take(options.top).map(|&place| &rows[place]);
        let spellings = for_rows(&counts, best().map(|it| it.0), |it| totals.spellings(it))?;
        let trends = best()
            .zip(spellings)
            .map(|(&(row, ref trend), word)| Trend {
                word,
                by_period: counts.row(row).into(),
                ..*trend
            });
        Ok(Ranked {
            rows: trends.collect(),
            total: rows.len(),
        })
    }
}
