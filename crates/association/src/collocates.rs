//! The words around a set of hits.

use std::cmp::Ordering;

use lexometry_base::{Cell, Ranked, Tabular, check, row};
use lexometry_corpus_index::{Alphabet, Case, Span, View, Window, WordId};
use lexometry_language::fold;
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Contingency, Error, MAX_WINDOW, Measure, Result,
    options::{Options, Verdict, shared_options},
    ranking::{Best, Listed, Rank, result_list},
    window_counts::WindowCounts,
};

/// The fewest words whose scoring is worth handing to another thread.
const MIN_JOB: usize = 1 << 11;

/// Finds the collocates of a word, a phrase or any hits, by Evert's surface co-occurrence.
///
/// The cases of each table are the view's tokens outside the hits. The first thing is to lie in a
/// window, and the second to be the collocate. A token in several windows counts once, for the
/// nearest hit. Dice and logDice compare with the number of hits instead of the size of their
/// windows, as Rychlý defined logDice; otherwise they would put function words first.
///
/// ```
/// # use lexometry_association::{Collocates, Measure};
/// # use lexometry_corpus_index::{Alphabet, Corpus, Window};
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

/// A word near the hits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Collocate<'a> {
    /// The word, on the view's layer, as it is usually written.
    pub word: &'a str,
    /// How often it stands in a window.
    pub frequency: usize,
    /// Its score.
    pub score: f64,
    /// The counts behind the score.
    pub table: Contingency,
    /// Its frequency at each place of the window, from the leftmost to the rightmost.
    pub by_position: &'a [u32],
}

/// The result of [`Collocates::of`], best first.
#[derive(Clone, Debug)]
pub struct CollocateList {
    view: View,
    window: Window,
    counts: WindowCounts,
    outside_hits: u64,
    rows: Ranked<Row>,
}

/// A collocate as it is kept. Rows sort best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    rank: Rank,
    word: WordId,
    /// Its row of the counts.
    slot: u32,
    /// Its frequency outside the hits.
    elsewhere: u32,
}

impl Listed for Row {
    fn rank(&self) -> Rank {
        self.rank
    }

    fn alphabetically(&self, other: &Self, _: &View, alphabet: &Alphabet) -> Ordering {
        alphabet.words(self.word, other.word)
    }
}

impl CollocateList {
    /// The collocates, best first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Collocate<'_>> {
        self.rows.iter().map(|row| {
            let (_, by_position) = self.counts.row(row.slot as usize);
            let table = table(
                by_position,
                self.counts.in_windows,
                row.elsewhere,
                self.outside_hits,
            );
            Collocate {
                word: self.view.spelling(row.word),
                frequency: table.pair() as usize,
                score: row.rank.score(),
                table,
                by_position,
            }
        })
    }

    /// The same table with a column for each place of the window, such as `L2`, `L1` and `R1`.
    pub fn with_positions(&self) -> impl Tabular + '_ {
        let left = (1..=self.window.left)
            .rev()
            .map(|distance| format!("L{distance}"));
        let right = (1..=self.window.right).map(|distance| format!("R{distance}"));
        WithPositions {
            list: self,
            places: left.chain(right).collect(),
        }
    }
}

result_list!(CollocateList, Collocate<'a>);

/// The columns `collocate`, `frequency` and `score`.
impl Tabular for CollocateList {
    fn columns(&self) -> Vec<&str> {
        vec!["collocate", "frequency", "score"]
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.iter().map(|it| row![it.word, it.frequency, it.score])
    }

    fn total_rows(&self) -> usize {
        self.total()
    }
}

/// Collocates with a column for each place of their window.
struct WithPositions<'a> {
    list: &'a CollocateList,
    places: Vec<String>,
}

impl Tabular for WithPositions<'_> {
    fn columns(&self) -> Vec<&str> {
        let mut columns = self.list.columns();
        columns.extend(self.places.iter().map(String::as_str));
        columns
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.list.iter().map(|it| {
            let mut cells = Vec::from(row![it.word, it.frequency, it.score]);
            cells.extend(it.by_position.iter().map(|&count| Cell::from(count)));
            cells
        })
    }

    fn total_rows(&self) -> usize {
        self.list.total()
    }
}

#[inline]
fn table(by_position: &[u32], in_windows: u64, frequency: u32, outside_hits: u64) -> Contingency {
    Contingency::counted(
        by_position.iter().sum::<u32>().into(),
        in_windows,
        frequency.into(),
        outside_hits,
    )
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
        view: impl Into<View>,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<CollocateList> {
        let view = view.into();
        self.of(&view, view.index().phrase(words).spans())
    }

    /// The collocates, on the view's layer, of hits in any order, such as a concordance's spans.
    /// Hits outside the view are passed over.
    pub fn of(
        &self,
        view: impl Into<View>,
        hits: impl IntoIterator<Item = Span>,
    ) -> Result<CollocateList> {
        let widest = self.window.left.max(self.window.right);
        check::range("the window", widest, 1..=MAX_WINDOW)?;
        let view = &view.into();
        let tags = match &self.tags {
            Some((layer, tags)) => Some(Tags::new(view, layer, tags)?),
            None => None,
        };
        let hits = disjoint(view, hits);
        let counts = WindowCounts::new(view, &hits, self.window, tags.as_ref());
        let with_tags = tags.map(|tags| tags.frequencies(view));
        let frequencies = with_tags.as_deref().unwrap_or_else(|| view.frequencies());
        Ok(self.list(view, &hits, counts, frequencies))
    }

    /// Scores the words that were counted. `frequencies` are those in the whole view, by id.
    fn list<'v>(
        &self,
        view: &'v View,
        hits: &[Span],
        counts: WindowCounts,
        frequencies: &[u32],
    ) -> CollocateList {
        let inside_hits: usize = hits.iter().map(|hit| hit.len()).sum();
        let outside_hits = (view.len() - inside_hits) as u64;

        let consider = |mut best: Best<'v, Row>, (slot, &word): (usize, &WordId)| {
            let (in_hits, by_position) = counts.row(slot);
            let elsewhere = frequencies[word.index()] - in_hits;
            let table = table(by_position, counts.in_windows, elsewhere, outside_hits);
            if table.pair() >= self.options.min_frequency as u64 && self.is_wanted(view, word) {
                let rank = self.rank(table, hits.len() as u64);
                best.push(Row {
                    rank,
                    word,
                    slot: slot as u32,
                    elsewhere,
                });
            }
            best
        };
        let jobs = counts.words.par_iter().enumerate().with_min_len(MIN_JOB);
        let rows = Best::merge(
            jobs.fold(|| Best::new(self.options.top, view), consider)
                .collect(),
        );
        CollocateList {
            view: view.clone(),
            window: self.window,
            counts,
            outside_hits,
            rows,
        }
    }

    fn is_wanted(&self, view: &View, word: WordId) -> bool {
        !self.options.filters_words() || self.options.verdict(view.word(word)) == Verdict::Wanted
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

/// The hits that lie in the view, sorted, with overlapping ones joined.
fn disjoint(view: &View, hits: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut hits: Vec<_> = hits.into_iter().collect();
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

/// The tags that a collocate must have.
pub(crate) struct Tags {
    view: View,
    wanted: Vec<bool>,
}

impl Tags {
    fn new(view: &View, layer: &str, tags: &[String]) -> Result<Self> {
        let view = view.layer(layer)?.case(Case::Folded);
        let known = || view.vocabulary().iter().map(|(_, tag)| tag);
        let mut wanted = vec![false; view.vocabulary().len()];
        for tag in tags {
            let unknown = || Error::unknown("tag", tag, known());
            wanted[view.id(tag).ok_or_else(unknown)?.index()] = true;
        }
        Ok(Self { view, wanted })
    }

    /// How often each of a view's words has one of the tags.
    fn frequencies(&self, words: &View) -> Vec<u32> {
        let mut frequencies = vec![0; words.vocabulary().len()];
        for &span in words.spans() {
            for (word, tag) in words.ids(span).zip(self.view.ids(span)) {
                frequencies[word.index()] += u32::from(self.wanted[tag.index()]);
            }
        }
        frequencies
    }

    /// `noted` ends with an item for each token of `span`. Removes those whose token has another
    /// tag.
    #[inline]
    pub fn drop_unwanted<T: Copy>(&self, span: Span, noted: &mut Vec<T>) {
        let first = noted.len() - span.len();
        let mut kept = first;
        for (place, tag) in (first..).zip(self.view.ids(span)) {
            noted[kept] = noted[place];
            kept += usize::from(self.wanted[tag.index()]);
        }
        noted.truncate(kept);
    }
}
