//! The words around a set of hits.

mod list;
mod tags;

use lexometry_base::{Ranked, check};
use lexometry_concordance::{Hits, Query};
use lexometry_corpus_index::{Collection, Counts, Request, Span, Statistic, Totals, View, Window};
use lexometry_language::fold;
use list::Row;
pub use list::{Collocate, CollocateList};
use rayon::prelude::*;
pub(crate) use tags::{Tags, check_tag};

use crate::{
    Contingency, MAX_WINDOW, Measure, Result,
    options::{Options, Verdict, shared_options},
    ranking::{Rank, best_rows, for_rows},
    window_counts::WindowCounts,
};

/// The fewest words whose scoring is worth handing to another thread.
const MIN_JOB: usize = 1 << 11;

/// The steps of counting: the words in the windows, and those words with the wanted tags anywhere.
const WINDOWS: &str = "windows";
const TAGGED: &str = "tagged";

/// Finds the collocates of a word, a phrase or any hits, by Evert's surface co-occurrence.
///
/// The cases of each table are the view's tokens outside the hits. The first thing is to lie in a
/// window, and the second to be the collocate. A token in several windows counts once, for the
/// nearest hit. Dice and logDice compare with the number of hits instead of the size of their
/// windows, as Rychlý defined logDice; otherwise they would put function words first.
///
/// ```
/// # use lexometry_association::{Collocates, Measure};
/// # use lexometry_corpus_index::{Corpus, Window};
/// let corpus = Corpus::from_segments(["hot water", "hot spring water", "cold air"])?;
/// let finder = Collocates::new().window(Window { left: 2, right: 0 }).measure(Measure::LogDice);
/// assert_eq!(finder.of_phrase(&corpus, ["water"])?.iter().next().unwrap().by_position, [1, 1]);
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collocates {
    options: Options,
    window: Window,
    tags: Option<(String, Vec<String>)>,
}

impl Default for Collocates {
    fn default() -> Self {
        Self::new()
    }
}

impl Collocates {
    /// A finder with a window of five tokens on each side.
    pub fn new() -> Self {
        Self {
            options: Options::default(),
            window: 5.into(),
            tags: None,
        }
    }

    shared_options!();

    /// How many tokens count on each side, up to [`MAX_WINDOW`].
    pub fn window(self, window: impl Into<Window>) -> Self {
        Self {
            window: window.into(),
            ..self
        }
    }

    /// Counts only tokens whose value on a layer is one of `tags`, in any letter case.
    pub fn tags(self, layer: &str, tags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let folded = tags.into_iter().map(|tag| fold(tag.as_ref()).into());
        Self {
            tags: Some((layer.into(), folded.collect())),
            ..self
        }
    }

    /// The collocates of a word or a sequence of words.
    pub fn of_phrase(
        &self,
        text: impl Into<Collection>,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<CollocateList> {
        let text = text.into();
        let hits = text.phrase_spans(words);
        self.of_spans(&text, &hits)
    }

    /// The collocates, on the text's layer, of hits in any order: a concordance, or spans of a
    /// corpus. Hits outside the text are passed over.
    pub fn of(&self, text: impl Into<Collection>, hits: impl Hits) -> Result<CollocateList> {
        let text = text.into();
        self.of_spans(&text, &hits.by_shard(&text)?)
    }

    /// The collocates of a query's hits, or of what one of its labels marks, as a statistic that
    /// can be counted anywhere.
    pub fn around<'a>(
        &'a self,
        query: &'a Query,
        label: Option<&'a str>,
    ) -> impl Statistic<Output = CollocateList> + 'a {
        let hits_in = move |text: &Collection, shard| {
            let mut hits = query.find_in_shard(text, shard)?;
            if let Some(label) = label {
                hits = hits.focus(label)?;
            }
            Ok(hits.spans().collect())
        };
        Around {
            finder: self,
            hits_in,
        }
    }

    fn of_spans(&self, text: &Collection, hits: &[Vec<Span>]) -> Result<CollocateList> {
        let hits_in = |_: &Collection, shard: usize| Ok(hits[shard].clone());
        Around {
            finder: self,
            hits_in,
        }
        .run(text)
    }

    /// A row for each word: its count at each place of the window, and then inside the hits. The
    /// totals are the hits, the tokens in their windows, and the tokens outside them.
    fn count_windows(
        &self,
        text: &Collection,
        view: &View,
        hits: Vec<Span>,
        tags: Option<&Tags>,
    ) -> Counts {
        let hits = disjoint(view, hits);
        let counts = WindowCounts::new(view, &hits, self.window, tags);
        let outside_hits = view.len() - hits.iter().map(|hit| hit.len()).sum::<usize>();
        let totals = [hits.len() as u64, counts.in_windows, outside_hits as u64];
        // No other shard can make up for a rare word of the only one.
        let least = text.as_view().map_or(0, |_| self.options.min_frequency);
        counts.by_word(view, least).with_totals(totals)
    }

    fn score(&self, totals: &mut Totals) -> Result<CollocateList> {
        self.check(totals.text())?;
        let counts = totals.ask(WINDOWS, &Counts::default(), self.places() + 1)?;
        let wanted = self.wanted(&counts);
        let words = counts.phrases(wanted.iter().copied());
        let frequencies = match self.tags {
            Some(_) => totals.ask_each::<1>(TAGGED, &words)?.into_flattened(),
            None => totals.frequencies(&words)?,
        };
        let table = |word: usize| self.table(&counts, wanted[word], frequencies[word]);
        let rank = |word| Ok((self.rank(table(word)?, counts.total(0)), word));
        let ranked = (0..words.len())
            .into_par_iter()
            .with_min_len(MIN_JOB)
            .map(rank);
        let best = best_rows(
            ranked.collect::<Result<_>>()?,
            self.options.top,
            &words,
            totals.text(),
        );
        let listed = || best.iter().map(|&(_, word)| word);
        let spellings = for_rows(&words, listed(), |some| totals.spellings(some))?;
        let rows = best.iter().zip(spellings).map(|(&(rank, own), word)| {
            let (score, table) = (rank.score(), table(own)?);
            Ok(Row { word, score, table })
        });
        let (rows, total) = (rows.collect::<Result<_>>()?, best.total);
        let by_position = listed().flat_map(|word| &counts.row(wanted[word])[..self.places()]);
        let narrowed = |&count: &u64| count.try_into().unwrap_or(u32::MAX);
        Ok(CollocateList {
            window: self.window,
            by_position: by_position.map(narrowed).collect(),
            rows: Ranked { rows, total },
        })
    }

    fn check(&self, text: &Collection) -> Result<()> {
        let Window { left, right } = self.window;
        check::range("the window", left.max(right), 1..=MAX_WINDOW)?;
        let Some((layer, tags)) = &self.tags else {
            return Ok(());
        };
        tags.iter()
            .try_for_each(|tag| check_tag(&text.layer(layer)?, tag))
    }

    /// The number of places in the window.
    fn places(&self) -> usize {
        self.window.left + self.window.right
    }

    fn in_windows(&self, counts: &Counts, row: usize) -> u64 {
        counts.row(row)[..self.places()].iter().sum()
    }

    /// The rows of the counts in windows that may be listed.
    fn wanted(&self, counts: &Counts) -> Vec<usize> {
        let options = &self.options;
        let is_wanted = |&row: &usize| {
            self.in_windows(counts, row) >= options.min_frequency as u64
                && (!options.filters_words()
                    || options.verdict(counts.phrase(row).word()) == Verdict::Wanted)
        };
        let rows = (0..counts.len()).into_par_iter().with_min_len(MIN_JOB);
        rows.filter(is_wanted).collect()
    }

    /// The table of the word of a row, which has this frequency in all the text.
    fn table(&self, counts: &Counts, row: usize, frequency: u64) -> Result<Contingency> {
        let outside_hits = frequency.saturating_sub(counts.row(row)[self.places()]);
        Contingency::new(
            self.in_windows(counts, row),
            counts.total(1),
            outside_hits,
            counts.total(2),
        )
    }

    fn rank(&self, table: Contingency, hits: u64) -> Rank {
        let Some(dice @ (Measure::Dice | Measure::LogDice)) = self.options.built_in else {
            return self.options.rank(table);
        };
        // Dice compares with the number of hits, and needs no fourth cell.
        let node = hits.max(table.pair());
        let by_hits =
            Contingency::counted(table.pair(), node, table.second(), node + table.second());
        Rank::new(dice.of(by_hits), table.is_repulsion())
    }
}

/// A finder with the way to the hits of each shard.
struct Around<'a, F> {
    finder: &'a Collocates,
    hits_in: F,
}

impl<F: Fn(&Collection, usize) -> Result<Vec<Span>> + Sync> Statistic for Around<'_, F> {
    type Output = CollocateList;

    fn count_shard(&self, text: &Collection, shard: usize, request: &Request) -> Result<Counts> {
        let view = text.shard(shard)?;
        let tags = self.finder.tags.as_ref();
        let tags = tags
            .map(|(layer, tags)| Tags::new(view, layer, tags))
            .transpose()?;
        match (request.step(), tags) {
            (WINDOWS, tags) => Ok(self.finder.count_windows(
                text,
                view,
                (self.hits_in)(text, shard)?,
                tags.as_ref(),
            )),
            (TAGGED, Some(tags)) => {
                Ok(view.count_words_in(request.phrases(), &tags.frequencies(view)))
            }
            _ => request.answer(text, shard),
        }
    }

    fn score(&self, totals: &mut Totals) -> Result<CollocateList> {
        self.finder.score(totals)
    }
}

/// The hits that lie in the view, sorted, with overlapping ones joined.
fn disjoint(view: &View, mut hits: Vec<Span>) -> Vec<Span> {
    hits.retain(|hit| !hit.is_empty() && view.contains(hit.start) && view.contains(hit.end - 1));
    if !hits.is_sorted_by_key(|hit| hit.start) {
        hits.par_sort_unstable();
    }
    hits.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    hits
}
