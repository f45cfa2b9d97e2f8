//! A whole query, ready to run on any stretch of its corpus.

use std::ops::RangeInclusive;

use lexometry_corpus_index::{Corpus, Position, Span};

use super::{
    bounds::{Bounds, last_from, segment_at},
    check::{Check, Frame},
    fuzzy::FuzzyScan,
    marks::Marks,
    matches::{Matches, keep_innermost, overlay},
    scan::{Places, Scan},
    test::Test,
    text::{Text, Unit},
    tree::Tree,
};
use crate::{Fuzzy, Hit, Result, query::Sides};

pub(crate) enum Plan {
    Scan(Box<Scan>),
    Fuzzy(Box<FuzzyScan>),
    Tree(Box<Tree>),
    Elements(Ranges),
    /// Hits that have been found already.
    Listed(Matches),
    Labelled(Box<Plan>, usize),
    /// The hits inside some bounds that meet any constraint. The number is that of all labels.
    Bounded(Box<Plan>, Bounds, Option<Check>, usize),
    /// The hits that have a partner, or those that lack one.
    Paired(Box<Plan>, Partner, bool),
    /// The ranges are outermost ones.
    Expanded(Box<Plan>, Ranges, Sides),
}

/// The tokens of some elements.
pub(crate) enum Ranges {
    Sentences,
    /// In order of their starts.
    Listed(Vec<Span>),
}

/// What a hit is to have, and where.
pub(crate) enum Partner {
    /// Of these, none lies in another.
    Around(Matches),
    Inside(Box<Plan>),
    Near(Box<Plan>, RangeInclusive<i32>),
}

impl Plan {
    /// Whether there is so little to do that other threads would not help.
    pub fn is_light(&self) -> bool {
        const FEW: usize = 2000;
        let are_few =
            |places: &Option<Places>| places.as_ref().is_some_and(|it| it.positions.len() <= FEW);
        match self {
            Self::Scan(scan) => are_few(&scan.places),
            Self::Fuzzy(scan) => are_few(&scan.places),
            Self::Tree(_) | Self::Elements(_) => false,
            Self::Listed(matches) => matches.hits.len() <= FEW,
            Self::Paired(plan, Partner::Inside(other) | Partner::Near(other, _), _) => {
                plan.is_light() && other.is_light()
            }
            Self::Labelled(plan, _)
            | Self::Bounded(plan, ..)
            | Self::Paired(plan, ..)
            | Self::Expanded(plan, ..) => plan.is_light(),
        }
    }

    /// A fuzzy query's options and tokens.
    pub fn into_fuzzy(self) -> Option<(Fuzzy, Vec<String>)> {
        let Self::Fuzzy(scan) = self else {
            return None;
        };
        let words = scan.pattern.words.into_iter().map(|word| word.text);
        Some((scan.pattern.fuzzy, words.collect()))
    }

    /// The hits that start in a run of whole segments, in order. `width` is the number of labels,
    /// or zero if they are not wanted.
    pub fn run(&self, text: &Text, window: Span, width: usize) -> Result<Matches> {
        match self {
            Self::Scan(scan) => scan.run(text, window, width),
            Self::Fuzzy(scan) => Ok(Matches::new(width, scan.run(text, window)?)),
            Self::Tree(tree) => tree.run(text, window, width),
            Self::Elements(ranges) => Ok(Matches::new(width, ranges.starting_in(text, window)?)),
            Self::Listed(all) => {
                let mut some = Matches::new(width, Vec::new());
                some.extend(all, starting_in(&all.hits, window, |hit| hit.span));
                Ok(some)
            }
            Self::Labelled(plan, slot) => {
                Ok(labelled(&plan.run(text, window, width)?, *slot, width))
            }
            Self::Bounded(plan, bounds, constraint, labels) => {
                let needed = if constraint.is_some() { *labels } else { width };
                let found = plan.run(text, window, needed)?;
                bounded(&found, bounds, constraint.as_ref(), text, width)
            }
            Self::Paired(plan, partner, is_wanted) => {
                partner.filter(plan.run(text, window, width)?, *is_wanted, text, width)
            }
            Self::Expanded(plan, ranges, sides) => {
                let mut found = plan.run(text, window, width)?;
                ranges.expand(&mut found.hits, *sides, text)?;
                Ok(found)
            }
        }
    }
}

/// The same hits, each marked as a whole by one label.
fn labelled(found: &Matches, slot: usize, width: usize) -> Matches {
    let mut labelled = Matches::new(width, Vec::new());
    for &hit in &found.hits {
        if let Some(capture) = labelled.push(hit, found.captures(hit)).get_mut(slot) {
            *capture = hit.span;
        }
    }
    labelled
}

/// The hits inside some bounds that meet any constraint.
fn bounded(
    found: &Matches,
    bounds: &Bounds,
    constraint: Option<&Check>,
    text: &Text,
    width: usize,
) -> Result<Matches> {
    let (mut kept, mut pace) = (Matches::new(width, Vec::new()), text.watch.pace());
    let cost = 1 + constraint.map_or(0, Check::cost);
    for &hit in &found.hits {
        pace.step(cost)?;
        let frame = Frame::of_match(hit.span, found.captures(hit));
        if bounds.admits(text, hit.span) && constraint.is_none_or(|it| it.holds(text, frame)) {
            kept.push(hit, frame.captures);
        }
    }
    Ok(kept)
}

/// From the segment of the first of some hits to the last segment that any reaches into.
fn segments_around(hits: &[Hit], corpus: &Corpus) -> Option<Span> {
    let end = hits.iter().map(|hit| hit.span.end).max()?;
    let first = segment_at(corpus, hits[0].span.start);
    Some(Span::new(first.start, segment_at(corpus, end - 1).end))
}

fn starting_in<T>(items: &[T], window: Span, span: impl Fn(&T) -> Span) -> &[T] {
    let first_from = |at| items.partition_point(|it| span(it).start < at);
    &items[first_from(window.start)..first_from(window.end)]
}

impl Ranges {
    fn starting_in(&self, text: &Text, window: Span) -> Result<Vec<Hit>> {
        if let Self::Listed(spans) = self {
            let filled = starting_in(spans, window, |&span| span)
                .iter()
                .filter(|it| !it.is_empty());
            let mut hits: Vec<_> = filled.map(|&span| Hit::exact(span)).collect();
            hits.sort_by_key(|hit| hit.span);
            hits.dedup();
            return Ok(hits);
        }
        let (mut lasts, mut start) = (Marks::around(window), window.start);
        lasts.insert_span(window);
        Test::Ends(Unit::Sentence).retain(text, &mut lasts)?;
        lasts.collect(text, |last| {
            Hit::exact(Span::new(std::mem::replace(&mut start, last + 1), last + 1))
        })
    }

    fn expand(&self, hits: &mut Vec<Hit>, sides: Sides, text: &Text) -> Result<()> {
        let mut pace = text.watch.pace();
        // Hits come in order, so each end finds a long sentence only once.
        let mut latest = [Span::default(); 2];
        for Hit { span, .. } in hits.iter_mut() {
            pace.step(8)?;
            for (latest, at) in latest.iter_mut().zip([span.start, span.end - 1]) {
                if !(latest.start..latest.end).contains(&at) {
                    *latest = self.around(at, text).unwrap_or(Span::at(at, 1));
                }
            }
            span.start = if sides == Sides::Right {
                span.start
            } else {
                latest[0].start
            };
            span.end = if sides == Sides::Left {
                span.end
            } else {
                latest[1].end
            };
        }
        hits.sort_by_key(|hit| hit.span);
        hits.dedup_by_key(|hit| hit.span);
        Ok(())
    }

    fn around(&self, at: Position, text: &Text) -> Option<Span> {
        match self {
            Self::Sentences => Some(text.corpus().sentence_at(at)),
            Self::Listed(spans) => last_from(spans, at, |&it| it)
                .copied()
                .filter(|it| at < it.end),
        }
    }
}

impl Partner {
    fn filter(
        &self,
        found: Matches,
        is_wanted: bool,
        text: &Text,
        width: usize,
    ) -> Result<Matches> {
        let corpus = text.corpus();
        let Some(hull) = segments_around(&found.hits, corpus) else {
            return Ok(found);
        };
        let mut nearby;
        let others = match self {
            Self::Around(others) => others,
            Self::Inside(plan) | Self::Near(plan, _) => {
                nearby = plan.run(text, hull, width)?;
                if let Self::Inside(_) = self {
                    keep_innermost(&mut nearby.hits);
                }
                &nearby
            }
        };
        let (mut kept, mut pace) = (Matches::new(width, Vec::new()), text.watch.pace());
        for &hit in &found.hits {
            pace.step(8)?;
            match (self.of(hit.span, &others.hits, corpus), is_wanted) {
                (Some(&other), true) => {
                    overlay(kept.push(hit, found.captures(hit)), others.captures(other))
                }
                (None, false) => _ = kept.push(hit, found.captures(hit)),
                _ => {}
            }
        }
        Ok(kept)
    }

    /// The partner of one hit among `others`.
    fn of<'a>(&self, own: Span, others: &'a [Hit], corpus: &Corpus) -> Option<&'a Hit> {
        let first_from = |at| others.get(others.partition_point(|it| it.span.start < at));
        match self {
            Self::Around(_) => {
                last_from(others, own.start, |it| it.span).filter(|it| own.end <= it.span.end)
            }
            Self::Inside(_) => first_from(own.start).filter(|it| it.span.end <= own.end),
            Self::Near(_, offsets) => {
                let place = |offset: i32| {
                    let from = if offset > 0 { own.end - 1 } else { own.start };
                    Position(from.0.saturating_add_signed(offset))
                };
                let room = Span::new(
                    place(*offsets.start()),
                    place(offsets.end().saturating_add(1)),
                );
                let room = room.intersection(segment_at(corpus, own.start));
                first_from(room.start).filter(|it| it.span.start < room.end)
            }
        }
    }
}
