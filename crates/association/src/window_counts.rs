//! How often each word stands at each place of the windows around some hits.

use std::{convert::Infallible, hint::select_unpredictable};

use lexometry_corpus_index::{Counts, Position, Span, Stream, View, Window, WordId};

use rayon::prelude::*;

use crate::{collocates::Tags, tasks::for_each_task};

const HITS_PER_TASK: usize = 1 << 15;
/// How many hits ahead the text is fetched.
const LOOKAHEAD: usize = 16;
/// How many tokens are noted before they are counted.
const BATCH: usize = 1 << 10;

/// A row of counts for each word met so far: one for each place of the window, and a last for the
/// inside of the hits.
#[derive(Clone, Debug)]
pub(crate) struct WindowCounts {
    /// For each id, its row's number plus one.
    slots: Vec<u32>,
    /// The word of each row.
    words: Vec<WordId>,
    cells: Vec<u32>,
    width: usize,
    /// The tokens in all windows, whatever their tags.
    pub in_windows: u64,
}

impl WindowCounts {
    /// Counts around `hits`, which are sorted and do not overlap.
    pub fn new(view: &View, hits: &[Span], window: Window, tags: Option<&Tags>) -> Self {
        let stream = view.stream();
        let count = |counts: &mut Self, _, first: usize| {
            // The cell of a rare word is a cache miss, so cells are noted first and added many at a
            // time.
            let mut noted = Vec::new();
            for index in first..hits.len().min(first + HITS_PER_TASK) {
                if let Some(upcoming) = hits.get(index + LOOKAHEAD) {
                    stream.prefetch(Position(
                        upcoming.start.0.saturating_sub(window.left as u32),
                    ));
                    stream.prefetch(upcoming.end + window.right as u32);
                }
                let hit = hits[index];
                let wide = stream.widen(hit, own_window(stream, window, hits, index));
                counts.in_windows += (wide.len() - hit.len()) as u64;
                note(stream, window, hit, wide, &mut noted);
                if let Some(tags) = tags {
                    tags.drop_unwanted(wide, &mut noted);
                }
                if noted.len() >= BATCH {
                    counts.add(&mut noted);
                }
            }
            counts.add(&mut noted);
            Ok::<_, Infallible>(())
        };
        let empty = || Self::empty(view, window.left + window.right + 1);
        let firsts = (0..hits.len()).step_by(HITS_PER_TASK).collect();
        let Ok(parts) = for_each_task(firsts, empty, count);
        parts.into_iter().reduce(Self::merge).unwrap_or_else(empty)
    }

    fn empty(view: &View, width: usize) -> Self {
        Self {
            slots: vec![0; view.vocabulary().len()],
            words: Vec::new(),
            cells: Vec::new(),
            width,
            in_windows: 0,
        }
    }

    /// The rows under their words, without those seen less than `least` times.
    pub fn by_word(&self, view: &View, least: usize) -> Counts {
        let is_frequent =
            |(_, cells): &(WordId, &[u32])| cells.iter().sum::<u32>() as usize >= least;
        let rows = self
            .words
            .iter()
            .copied()
            .zip(self.cells.chunks(self.width));
        let mut rows: Vec<_> = rows.filter(is_frequent).collect();
        rows.par_sort_unstable_by_key(|&(id, _)| id);
        let (mut counts, mut row) = (Counts::new(self.width), Vec::new());
        for (id, cells) in rows {
            row.clear();
            row.extend(cells.iter().map(|&count| u64::from(count)));
            counts.push([view.word(id)], &row);
        }
        counts
    }

    #[inline(always)]
    fn row_start(&mut self, id: WordId) -> usize {
        let slot = &mut self.slots[id.index()];
        if *slot == 0 {
            self.words.push(id);
            self.cells.resize(self.cells.len() + self.width, 0);
            *slot = self.words.len() as u32;
        }
        (*slot as usize - 1) * self.width
    }

    /// Counts each word in its column, and empties the list. In two loops, the cache misses of each
    /// overlap.
    fn add(&mut self, noted: &mut Vec<(WordId, usize)>) {
        for (id, cell) in noted.iter_mut() {
            *cell += self.row_start(*id);
        }
        for (_, cell) in noted.drain(..) {
            self.cells[cell] += 1;
        }
    }

    fn merge(mut self, other: Self) -> Self {
        self.in_windows += other.in_windows;
        for (&id, row) in other.words.iter().zip(other.cells.chunks(other.width)) {
            let start = self.row_start(id);
            for (sum, count) in self.cells[start..].iter_mut().zip(row) {
                *sum += count;
            }
        }
        self
    }
}

/// Notes each token of `wide`, which is a hit with its window, with the column in which it counts.
#[inline]
fn note(stream: Stream, window: Window, hit: Span, wide: Span, noted: &mut Vec<(WordId, usize)>) {
    let Window { left, right } = window;
    let column = |place: usize| {
        // Segments cut windows short at random, so branches here would often be mispredicted.
        let inside_or_right = select_unpredictable(
            place < left + hit.len(),
            left + right,
            place.wrapping_sub(hit.len()),
        );
        select_unpredictable(place < left, place, inside_or_right)
    };
    let first_place = left - Span::new(wide.start, hit.start).len();
    noted.extend(
        stream
            .ids(wide)
            .zip(first_place..)
            .map(|(id, place)| (id, column(place))),
    );
}

/// The part of a hit's window that no neighbouring hit is nearer to. Ties go to the earlier hit.
#[inline]
fn own_window(stream: Stream, window: Window, hits: &[Span], index: usize) -> Window {
    // What the earlier of two hits takes of the tokens between them.
    let earlier_share = |gap: usize| {
        let beyond_later = gap.saturating_sub(window.left);
        window.right.min(gap.div_ceil(2).max(beyond_later))
    };
    let mut own = window;
    if index > 0
        && let Some(gap) = contested_gap(stream, window, hits[index - 1], hits[index])
    {
        own.left = window.left.min(gap - earlier_share(gap));
    }
    if let Some(&next) = hits.get(index + 1)
        && let Some(gap) = contested_gap(stream, window, hits[index], next)
    {
        own.right = earlier_share(gap);
    }
    own
}

/// The number of tokens between two hits, if their windows overlap there.
#[inline]
fn contested_gap(stream: Stream, window: Window, earlier: Span, later: Span) -> Option<usize> {
    let gap = Span::new(earlier.end, later.start).len();
    let same_segment = || stream.after(earlier.end - 1).nth(gap).is_some();
    (gap < window.left + window.right && same_segment()).then_some(gap)
}
