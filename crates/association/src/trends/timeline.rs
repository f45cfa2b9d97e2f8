//! A view cut into periods.

use std::collections::BTreeSet;

use foldhash::HashMap;
use lexometry_base::{Cell, Ranked, Record, row};
use lexometry_concordance::Hits;
use lexometry_corpus_index::{Collection, Date, Ordinal, Span};
use serde::Serialize;

use super::statistics::wilson;
use crate::{Error, Result};

/// Dates are grouped by the longest period of which they have this many.
const ENOUGH_PERIODS: usize = 5;

/// How dates are grouped. It parses from `year`, `month` or `day`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Period {
    /// As in `2020`.
    Year,
    /// As in `2020-03`.
    Month,
    /// As in `2020-03-05`.
    Day,
}

lexometry_base::names!(Period, "period", { Year = "year", Month = "month", Day = "day" });

impl Period {
    /// The name of the period that holds a date, if enough of the date is known.
    fn name_of(self, date: Date) -> Option<String> {
        Some(match self {
            Self::Year => date.year.to_string(),
            Self::Month => format!("{:04}-{:02}", date.year, date.month?),
            Self::Day => format!("{:04}-{:02}-{:02}", date.year, date.month?, date.day?),
        })
    }

    /// The longest period that gives enough of them, or else the one that gives the most.
    fn for_dates(dates: &[Date]) -> Self {
        let count = |period: &Self| {
            let names: BTreeSet<_> = dates.iter().filter_map(|&it| period.name_of(it)).collect();
            names.len().min(ENOUGH_PERIODS)
        };
        // Of equals, the last is taken.
        let periods = [Self::Day, Self::Month, Self::Year].into_iter();
        periods.max_by_key(count).unwrap_or(Self::Year)
    }
}

/// A view cut into periods by an attribute whose values are numbers or dates.
///
/// ```
/// # use lexometry_association::Timeline;
/// # use lexometry_concordance::Query;
/// # use lexometry_corpus_index::CorpusBuilder;
/// let mut builder = CorpusBuilder::new();
/// for (year, text) in [("2010", "web web web site"), ("999", "a spider and web")] {
///     builder.set_attribute("year", year).push_text(text);
/// }
/// let corpus = builder.finish()?;
/// let rates = Timeline::new(&corpus, "year")?.rates(&Query::parse("web")?.find(&corpus)?)?;
/// assert_eq!((&*rates[0].period, rates[0].per_million), ("999", 250_000.0));
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Timeline {
    pub(super) text: Collection,
    /// Those that have tokens, in order of time.
    pub(super) periods: Vec<Stretch>,
    /// Each shard's dated tokens in order, each run with the number of its period.
    pub(super) runs: Vec<Vec<(Span, usize)>>,
}

/// The tokens of one period.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    name: String,
    pub time: f64,

    pub tokens: usize,
}

/// How often something occurs in one period.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rate {
    /// The period's number, year, month or day.
    pub period: String,
    /// Its [place on a line](Ordinal::number), which for a date is in years.
    pub time: f64,
    /// The number of hits.
    pub frequency: usize,
    /// The number of tokens in the period.
    pub tokens: usize,
    /// Hits per million tokens.
    pub per_million: f64,
    /// The lower end of Wilson's 95% interval of that rate, which takes tokens to be independent.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Record for Rate {
    const COLUMNS: &[&str] = &[
        "period",
        "frequency",
        "tokens",
        "per_million",
        "low",
        "high",
    ];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![
            &self.period,
            self.frequency,
            self.tokens,
            self.per_million,
            self.low,
            self.high
        ]
    }
}

impl Timeline {
    /// Each number is a period. Dates go by the longest [`Period`] of which there are five.
    ///
    /// # Errors
    /// If the corpus lacks the attribute, or none of its values is a number or a date.
    pub fn new(text: impl Into<Collection>, attribute: &str) -> Result<Self> {
        Self::cut(text.into(), attribute, None)
    }

    /// Like [`new`](Self::new), with dates grouped by this period. A number such as `20200305` is
    /// then a date.
    pub fn by(text: impl Into<Collection>, attribute: &str, period: Period) -> Result<Self> {
        Self::cut(text.into(), attribute, Some(period))
    }

    fn cut(text: Collection, attribute: &str, period: Option<Period>) -> Result<Self> {
        let valued = valued_spans(&text, attribute)?;
        let names = period_names(valued.iter().map(|it| it.2).collect(), period);
        let distinct: BTreeSet<_> = names.values().collect();
        let mut periods: Vec<_> = distinct
            .into_iter()
            .filter_map(|it| Stretch::new(it))
            .collect();
        if periods.is_empty() {
            let example = valued.first().map_or("", |it| it.2);
            let wanted = period.map_or("numbers, or dates".into(), |it| {
                format!("dates with a {it},")
            });
            return Err(Error::parameter(format!(
                "the values of `{attribute}`, such as `{example}`, give no periods; they must be \
                 {wanted} such as 2020-03-05"
            )));
        }
        periods.sort_by(|a, b| a.time.total_cmp(&b.time));
        let numbers: HashMap<_, _> = periods.iter().map(|it| it.name.clone()).zip(0..).collect();
        let mut runs = vec![Vec::new(); text.shards().len()];
        for (shard, span, value) in valued {
            if let Some(&number) = names.get(value).and_then(|name| numbers.get(name)) {
                runs[shard].push((span, number));
                periods[number].tokens += span.len();
            }
        }
        Ok(Self {
            text,
            periods,
            runs,
        })
    }

    /// What is cut into periods.
    pub fn text(&self) -> &Collection {
        &self.text
    }

    /// The number of periods.
    pub fn len(&self) -> usize {
        self.periods.len()
    }

    /// Whether there are no periods, which is never so.
    pub fn is_empty(&self) -> bool {
        self.periods.is_empty()
    }

    /// How many of the view's tokens are left out, since their value is missing or no number or
    /// date.
    pub fn undated_tokens(&self) -> usize {
        self.text.len() - self.periods.iter().map(|it| it.tokens).sum::<usize>()
    }

    /// The rate of some hits, such as a concordance, in each period in order of time. A hit
    /// belongs to the period of its first token.
    pub fn rates(&self, hits: impl Hits) -> Result<Ranked<Rate>> {
        let mut counts = vec![0; self.periods.len()];
        for (runs, hits) in self.runs.iter().zip(hits.by_shard(&self.text)?) {
            for hit in hits {
                let run = runs.get(runs.partition_point(|(span, _)| span.end <= hit.start));
                let own = run.filter(|(span, _)| span.start <= hit.start);
                own.into_iter().for_each(|&(_, period)| counts[period] += 1);
            }
        }
        Ok(self.rates_of_counts(counts).into())
    }

    pub(super) fn rates_of_counts(&self, counts: impl IntoIterator<Item = usize>) -> Vec<Rate> {
        let rate = |(period, frequency): (&Stretch, usize)| {
            let [low, high] = wilson(frequency, period.tokens).map(|share| share * 1e6);
            Rate {
                period: period.name.clone(),
                time: period.time,
                frequency,
                tokens: period.tokens,
                per_million: period.per_million(frequency),
                low,
                high,
            }
        };
        self.periods.iter().zip(counts).map(rate).collect()
    }
}

impl Stretch {
    fn new(name: &str) -> Option<Self> {
        Some(Self {
            name: name.into(),
            time: Ordinal::parse(name)?.number(),
            tokens: 0,
        })
    }

    pub fn per_million(&self, frequency: usize) -> f64 {
        frequency as f64 * 1e6 / self.tokens as f64
    }
}

/// Each run of chosen tokens that has a value of an attribute: its shard, its span and the value.
fn valued_spans<'a>(text: &'a Collection, attribute: &str) -> Result<Vec<(usize, Span, &'a str)>> {
    let mut valued = Vec::new();
    for (shard, view) in text.shards().iter().enumerate() {
        let runs = view.corpus().attribute(attribute)?.token_values();
        for (span, value) in runs.filter_map(|(span, value)| Some((span, value?))) {
            valued.extend(view.parts_in(span).map(|part| (shard, part, value)));
        }
    }
    Ok(valued)
}

/// The name of the period of each value that has one.
fn period_names(values: BTreeSet<&str>, period: Option<Period>) -> HashMap<&str, String> {
    let ordinals: Vec<_> = values
        .into_iter()
        .filter_map(|it| Some((it, Ordinal::parse(it)?)))
        .collect();
    let has_dates = ordinals
        .iter()
        .any(|(_, it)| matches!(it, Ordinal::Date(_)));
    if period.is_none() && !has_dates {
        // Adding zero turns −0 into 0.
        let name = |(value, number): (_, Ordinal)| (value, (number.number() + 0.0).to_string());
        return ordinals.into_iter().map(name).collect();
    }
    let dated = ordinals
        .into_iter()
        .filter_map(|(value, it)| Some((value, it.date()?)));
    let (values, dates): (Vec<_>, Vec<_>) = dated.unzip();
    let period = period.unwrap_or_else(|| Period::for_dates(&dates));
    let named = values.into_iter().zip(dates);
    named
        .filter_map(|(value, date)| Some((value, period.name_of(date)?)))
        .collect()
}
