//! Running a compiled query: window by window of whole segments, on all threads.

mod automaton;
mod bounds;
mod check;
mod fuzzy;
mod lanes;
mod lockstep;
mod marks;
mod matcher;
mod matches;
mod memo;
mod pattern;
mod plan;
mod scan;

mod test;
mod text;
mod tracer;
mod tree;

pub(crate) use automaton::Automaton;
pub(crate) use bounds::{Bounds, levels};
pub(crate) use check::{Check, Compare, Quantity, Subject};
pub(crate) use fuzzy::FuzzyScan;
use lexometry_corpus_index::{Corpus, Span};
pub(crate) use marks::Marks;
pub(crate) use matches::{Matches, keep_outermost};
pub(crate) use pattern::{Assertion, Edges, Pattern};
pub(crate) use plan::{Partner, Plan, Ranges};
use rayon::prelude::*;
pub(crate) use scan::{Labels, Places, Scan};
pub(crate) use test::{Shortcut, Test, ValueSet};
pub(crate) use text::{Text, Unit};
pub(crate) use tree::{Branch, Tree};

use crate::Result;

/// The tokens that one thread takes at a time.
const WINDOW: usize = 1 << 17;

/// How much of a plan's result is wanted.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    pub labels: usize,
    /// So many hits are kept, and so many counted.
    pub kept: usize,
    pub counted: usize,
}

/// The hits that are kept, and the number of all those that were found.
pub(crate) fn run(
    plan: &Plan,
    text: &Text,
    hull: Span,
    wanted: Wanted,
) -> Result<(Matches, usize)> {
    let is_light = plan.is_light();
    let window_len = if is_light { usize::MAX } else { WINDOW };
    let mut windows = windows(text.corpus(), hull, window_len).peekable();
    let (mut all, mut total, mut last) = (Matches::new(wanted.labels, Vec::new()), 0, None);
    // The waves grow, so that a few hits take little work and many take little memory beside.
    let mut wave_len = if is_light || wanted.counted < usize::MAX {
        1
    } else {
        longest_wave()
    };
    while total < wanted.counted && windows.peek().is_some() {
        let wave: Vec<_> = windows.by_ref().take(wave_len).collect();
        let room = wanted.kept - all.hits.len();
        for part in Part::find_each(plan, text, &wave, wanted.labels, room)? {
            text.watch.check()?;
            // Hits from two windows may have been expanded to the same element.
            let repeated = usize::from(part.edges.is_some_and(|(first, _)| Some(first) == last));
            let fresh = part.matches.hits.get(repeated..).unwrap_or_default();
            let kept = fresh.len().min(wanted.kept - all.hits.len());
            all.extend(&part.matches, &fresh[..kept]);
            total += part.count - repeated;
            last = part.edges.map(|(_, last)| last).or(last);
        }
        if !is_light {
            wave_len = (2 * wave_len).min(longest_wave());
        }
    }
    Ok((all, total))
}

/// The most windows that are searched together.
fn longest_wave() -> usize {
    const WINDOWS_PER_THREAD: usize = 16;
    WINDOWS_PER_THREAD * rayon::current_num_threads()
}

/// What one window gave.
struct Part {
    matches: Matches,
    count: usize,
    /// The first hit and the last.
    edges: Option<(Span, Span)>,
}

impl Part {
    /// A lone window is searched on this thread.
    fn find_each(
        plan: &Plan,
        text: &Text,
        windows: &[Span],
        labels: usize,
        room: usize,
    ) -> Result<Vec<Self>> {
        let search = |&window: &Span| Self::find(plan, text, window, labels, room);
        match windows {
            [_] => windows.iter().map(search).collect(),
            _ => windows.par_iter().with_max_len(1).map(search).collect(),
        }
    }

    /// It keeps little more than `room` hits.
    fn find(plan: &Plan, text: &Text, window: Span, labels: usize, room: usize) -> Result<Self> {
        let mut matches = plan.run(text, window, if room == 0 { 0 } else { labels })?;
        text.watch.advance(window.len())?;
        let hits = &mut matches.hits;
        let (count, edges) = (
            hits.len(),
            hits.first().zip(hits.last()).map(|(a, b)| (a.span, b.span)),
        );
        if room < count {
            *hits = hits[..=room].to_vec();
        }
        Ok(Self {
            matches,
            count,
            edges,
        })
    }
}

/// Runs of whole segments that cover `hull`, of about `len` tokens each.
fn windows(corpus: &Corpus, hull: Span, len: usize) -> impl Iterator<Item = Span> {
    let segment_at = move |at| bounds::segment_at(corpus, at);
    let mut start = if hull.is_empty() {
        hull.end
    } else {
        segment_at(hull.start).start
    };
    std::iter::from_fn(move || {
        let rest = Span::new(start, hull.end).len().checked_sub(1)?;
        let end = segment_at(start + rest.min(len) as u32).end;
        Some(Span::new(std::mem::replace(&mut start, end), end))
    })
}
