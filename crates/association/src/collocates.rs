//! The words around a set of hits.

use std::{convert::Infallible, hint::select_unpredictable};

use lexometry_corpus_index::{Case, Position, Span, Stream, View, Window, WordId, fold};
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Contingency, MAX_WINDOW, Measure, Ranked, Result,
    error::check,
    options::{Options, Verdict, shared_options},
    ranking::{Best, Rank},
    tasks::for_each_task,
    window_counts::Counts,
};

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

/// A word near the hits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Collocate<'a> {
    /// The word, on the view's layer and in its case.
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

/// The result of [`Collocates::of`], ordered like a [`Ranked`].
#[derive(Clone, Debug)]
pub struct CollocateList {
    view: View,
    counts: Counts,
    outside_hits: u64,
    /// Each word's score, id, row of counts, and frequency outside the hits.
    words: Ranked<(Rank, WordId, u32, u32)>,
}

impl CollocateList {
    /// The number of collocates before `top` cut the list.
    pub fn total(&self) -> usize {
        self.words.total
    }

    /// The collocates, best first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Collocate<'_>> {
        self.words.iter().map(|&(rank, id, slot, all)| {
            let (_, by_position) = self.counts.row(slot as usize);
            let table = table(by_position, self.counts.in_windows, all, self.outside_hits);
            Collocate {
                word: self.view.word(id),
                frequency: table.pair() as usize,
                score: rank.score(),
                table,
                by_position,
            }
        })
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
        Self {
            tags: Some((
                layer.into(),
                tags.into_iter()
                    .map(|tag| fold(tag.as_ref()).into())
                    .collect(),
            )),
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
        check(
            "the window",
            self.window.left.max(self.window.right),
            1..=MAX_WINDOW,
        )?;
        let view = &view.into();
        let tags = self
            .tags
            .as_ref()
            .map(|(layer, tags)| Tags::new(view, layer, tags))
            .transpose()?;
        let hits = disjoint(view, hits);
        let counts = self.count(view, &hits, tags.as_ref());
        let tagged_frequencies = tags.map(|tags| tags.frequencies(view));
        let frequencies = tagged_frequencies
            .as_deref()
            .unwrap_or_else(|| view.frequencies());

        let outside_hits = (view.len() - hits.iter().map(|hit| hit.len()).sum::<usize>()) as u64;
        let rank = |mut best: Best<_>, (slot, &id): (usize, &WordId)| {
            let (in_hits, by_position) = counts.row(slot);
            let all = frequencies[id.index()] - in_hits;
            let table = table(by_position, counts.in_windows, all, outside_hits);
            if table.pair() >= self.options.min_frequency as u64
                && (!self.options.filters_words()
                    || self.options.verdict(view.word(id)) == Verdict::Wanted)
            {
                best.push((self.rank(table, hits.len() as u64), id, slot as u32, all));
            }
            best
        };
        let slots = counts
            .words
            .par_iter()
            .enumerate()
            .with_min_len(SMALLEST_TASK);
        let words = Best::merge(slots.fold(|| Best::new(self.options.top), rank).collect());
        Ok(CollocateList {
            view: view.clone(),
            counts,
            outside_hits,
            words,
        })
    }

    fn rank(&self, table: Contingency, hits: u64) -> Rank {
        let Some(dice @ (Measure::Dice | Measure::LogDice)) = self.options.built_in else {
            return self.options.rank(table);
        };
        let node = hits.max(table.pair());
        Rank::new(
            dice.of(Contingency::counted(
                table.pair(),
                node,
                table.second(),
                node + table.second(),
            )),
            table.is_repulsion(),
        )
    }

    fn count(&self, view: &View, hits: &[Span], tags: Option<&Tags>) -> Counts {
        const HITS_PER_TASK: usize = 1 << 15;
        let (stream, Window { left, right }) = (view.stream(), self.window);
        let tags = tags.map(|tags| (tags.view.stream(), &tags.wanted));
        let counted =
            |at: Position| tags.is_none_or(|(stream, wanted)| wanted[stream.id(at).index()]);
        let count = |counts: &mut Counts, task: usize, own: &[Span]| {
            // The cell of a rare word is a cache miss, so cells are noted first and added many at a
            // time.
            let mut noted = Vec::new();
            for (index, &hit) in (task * HITS_PER_TASK..).zip(own) {
                if let Some(upcoming) = hits.get(index + 16) {
                    stream.prefetch(Position(upcoming.start.0.saturating_sub(left as u32)));
                    stream.prefetch(upcoming.end + right as u32);
                }
                let (wide, first) = (self.own_window(stream, hits, index), noted.len());
                counts.in_windows += (wide.len() - hit.len()) as u64;
                // A row has a count for each place of the window, and then the count inside hits.
                let skipped = left - Span::new(wide.start, hit.start).len();
                noted.extend(stream.ids(wide).zip(skipped..).map(|(id, place)| {
                    let after = place.wrapping_sub(hit.len());
                    (
                        id,
                        select_unpredictable(
                            place < left,
                            place,
                            select_unpredictable(place < left + hit.len(), left + right, after),
                        ),
                    )
                }));
                if tags.is_some() {
                    let mut positions = wide.positions();
                    noted
                        .extract_if(first.., |_| !positions.next().is_some_and(counted))
                        .for_each(drop);
                }
                if noted.len() >= 1 << 10 {
                    counts.add(&mut noted);
                }
            }
            counts.add(&mut noted);
            Ok::<_, Infallible>(())
        };
        let empty = || Counts::new(view, 1 + left + right);
        let Ok(all) = for_each_task(hits.chunks(HITS_PER_TASK).collect(), empty, count);
        all.into_iter().reduce(Counts::merge).unwrap_or_else(empty)
    }

    /// A hit with the part of its window that no neighbour is nearer to. Ties go to the earlier
    /// hit.
    #[inline]
    fn own_window(&self, stream: Stream, hits: &[Span], index: usize) -> Span {
        let Window { left, right } = self.window;
        // How many of the tokens between two hits of a segment the earlier one takes.
        let share = |earlier: Span, later: Span| {
            let gap = Span::new(earlier.end, later.start).len();
            let same_segment = || stream.after(earlier.end - 1).nth(gap).is_some();
            (gap < left + right && same_segment()).then(|| {
                (
                    gap,
                    right.min(gap.div_ceil(2).max(gap.saturating_sub(left))),
                )
            })
        };
        let before = index
            .checked_sub(1)
            .and_then(|previous| share(hits[previous], hits[index]));
        let after = hits
            .get(index + 1)
            .and_then(|&next| share(hits[index], next));
        let window = Window {
            left: before.map_or(left, |(gap, taken)| left.min(gap - taken)),
            right: after.map_or(right, |(_, taken)| taken),
        };
        stream.widen(hits[index], window)
    }
}

const SMALLEST_TASK: usize = 1 << 11;

/// The hits that lie in the view, sorted, with overlapping ones joined.
fn disjoint(view: &View, hits: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut hits: Vec<_> = hits.into_iter().collect();
    hits.retain(|hit| !hit.is_empty() && view.contains(hit.start) && view.contains(hit.end - 1));
    if !hits.is_sorted_by_key(|hit| hit.start) {
        hits.par_sort_unstable();
    }
    hits.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        earlier.end = if overlaps {
            earlier.end.max(later.end)
        } else {
            earlier.end
        };
        overlaps
    });
    hits
}

/// The tags that a collocate must have.
struct Tags {
    view: View,
    wanted: Vec<bool>,
}

impl Tags {
    fn new(view: &View, layer: &str, tags: &[String]) -> Result<Self> {
        let view = view.layer(layer)?.case(Case::Folded);
        let known = || view.vocabulary().iter().map(|(_, tag)| tag);
        let mut wanted = vec![false; view.vocabulary().len()];
        for tag in tags {
            wanted[view
                .id(tag)
                .ok_or_else(|| lexometry_corpus_index::Error::unknown("tag", tag, known()))?
                .index()] = true;
        }
        Ok(Self { view, wanted })
    }

    /// How often each of a view's words has one of the tags.
    fn frequencies(&self, words: &View) -> Vec<u32> {
        let mut frequencies = vec![0; words.vocabulary().len()];
        for &span in words.spans() {
            words
                .ids(span)
                .zip(self.view.ids(span))
                .for_each(|(word, tag)| {
                    frequencies[word.index()] += u32::from(self.wanted[tag.index()])
                });
        }
        frequencies
    }
}
