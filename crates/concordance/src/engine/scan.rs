//! Finding the hits of one pattern.
//!
//! If some part of it is rare, the index lists the places to look at. Otherwise a sweep finds where
//! matches end. The matcher then finds their starts, and the tracer their labels.

use lexometry_corpus_index::{Position, Span};

use super::{
    automaton::Automaton,
    bounds::{Bounds, last_from, levels},
    check::{Check, Frame, Read},
    matcher::Matcher,
    matches::{Matches, overlay, select},
    pattern::{FixedLabel, Pattern},
    sweep::last_tokens,
    text::Text,
    tracer::Tracer,
};
use crate::{Hit, Result, Strategy};

/// Sorted places, of which every match holds one.
pub(crate) struct Places {
    pub positions: Vec<Position>,
    /// The most tokens of a match that lie beyond the place.
    pub after: usize,
}

impl Places {
    pub fn inside(&self, span: Span) -> &[Position] {
        let first_from = |at| self.positions.partition_point(|&place| place < at);
        &self.positions[first_from(span.start)..first_from(span.end)]
    }
}

pub(crate) struct Scan {
    pub pattern: Pattern,
    pub automaton: Automaton,
    pub places: Option<Places>,
    pub bounds: Bounds,
    pub strategy: Strategy,
    /// Whether its hits are to stand in another pattern.
    pub is_inner: bool,
    pub labels: Labels,
}

/// All that a scan does with labels.
pub(crate) struct Labels {
    /// Those of the whole query.
    pub count: usize,
    pub are_used: bool,
    pub fixed: Option<Vec<FixedLabel>>,
    /// The hits of inner queries that have labels, in order of their ends. A further label marks
    /// where each stands.
    pub inner: Vec<Matches>,
    pub constraint: Option<Check>,
    /// Whether some token is compared with a labelled one.
    pub has_checks: bool,
    pub reads: Vec<Read>,
}

impl Scan {
    /// The hits in a run of whole segments, with `width` labels: all of them, or none.
    pub fn run(&self, text: &Text, window: Span, width: usize) -> Result<Matches> {
        let Labels {
            constraint,
            has_checks,
            are_used,
            ..
        } = &self.labels;
        let is_checked = constraint.is_some() || *has_checks;
        let mut found = Matches::new(width, Vec::new());
        for regions in levels(self.bounds.parts_in(window))? {
            if is_checked {
                self.add_checked(text, &regions, &mut found)?;
            } else if found.hits.is_empty() {
                found.hits = self.unchecked(text, &regions, self.strategy)?;
            } else {
                found
                    .hits
                    .extend(self.unchecked(text, &regions, self.strategy)?);
            }
        }
        select(&mut found.hits, self.strategy);
        if *are_used && width > 0 && !is_checked {
            self.add_captures(text, &mut found)?;
        }
        Ok(found)
    }

    /// The best match from each start, heedless of any checks on labels.
    fn unchecked(&self, text: &Text, regions: &[Span], strategy: Strategy) -> Result<Vec<Hit>> {
        let unit = self.bounds.unit;
        let matcher = || Matcher::new(&self.automaton, text, strategy, unit, self.is_inner);
        if let Some(places) = &self.places {
            let hull = Span::new(regions[0].start, regions[regions.len() - 1].end);
            return matcher().find(regions, places.inside(hull), places.after);
        }
        let lasts = last_tokens(&self.pattern, regions, unit, text)?;
        match (self.pattern.fixed_len(), strategy) {
            (Some(len), Strategy::All(max_len)) if len > max_len => Ok(Vec::new()),
            (Some(len), _) => {
                let hit = |last: Position| Hit::exact(Span::new(last + 1 - len as u32, last + 1));
                lasts.collect(text, hit)
            }
            (None, _) => matcher().find(regions, &lasts.collect(text, |last| last)?, 0),
        }
    }

    fn tracer<'a>(&'a self, text: &'a Text) -> Tracer<'a> {
        let Labels {
            count,
            inner,
            constraint,
            reads,
            ..
        } = &self.labels;
        let checks = (constraint.as_ref(), &reads[..]);
        Tracer::new(
            &self.automaton,
            text,
            self.bounds.unit,
            count + inner.len(),
            checks,
        )
    }

    /// Adds the matches that meet the checks on labels.
    fn add_checked(&self, text: &Text, regions: &[Span], found: &mut Matches) -> Result<()> {
        let mut tracer = self.tracer(text);
        let mut pace = text.watch.pace();
        let max_len = match self.strategy {
            Strategy::All(max_len) => max_len,
            _ => usize::MAX,
        };
        // If the start settles the labels, only the constraint is left to test.
        let is_settled =
            !self.labels.has_checks && self.pattern.fixed_len().is_some_and(|len| len <= max_len);
        let settled = self
            .labels
            .fixed
            .as_ref()
            .zip(self.labels.constraint.as_ref())
            .filter(|_| is_settled);
        let mut captures = self.labels.blank();
        for Hit { span, .. } in self.unchecked(text, regions, Strategy::EachStart)? {
            if let Some((fixed, constraint)) = settled {
                pace.step(constraint.cost())?;
                place(fixed, span, &mut captures);
                if constraint.holds(text, Frame::of_match(span, &captures)) {
                    self.labels.push(found, span, &captures);
                }
                continue;
            }
            let end = last_from(regions, span.start, |&it| it).map_or(span.end, |it| it.end);
            let room = Span::at(span.start, Span::new(span.start, end).len().min(max_len));
            tracer.matches(room, self.strategy, |span, captures| {
                self.labels.push(found, span, captures)
            })?;
        }
        Ok(())
    }

    fn add_captures(&self, text: &Text, found: &mut Matches) -> Result<()> {
        let (mut tracer, mut pace, mut captures) =
            (self.tracer(text), text.watch.pace(), self.labels.blank());
        for Hit { span, .. } in std::mem::take(&mut found.hits) {
            pace.step(captures.len())?;
            match &self.labels.fixed {
                Some(fixed) => {
                    place(fixed, span, &mut captures);
                    self.labels.push(found, span, &captures);
                }
                None => {
                    tracer.captures_of(span, |captures| self.labels.push(found, span, captures))?
                }
            }
        }
        Ok(())
    }
}

fn place(fixed: &[FixedLabel], whole: Span, captures: &mut [Span]) {
    for label in fixed {
        captures[label.slot] = Span::new(label.start.in_match(whole), label.end.in_match(whole));
    }
}

impl Labels {
    fn blank(&self) -> Vec<Span> {
        vec![Span::default(); self.count + self.inner.len()]
    }

    /// Adds a hit, with the labels of the inner queries as well as its own.
    fn push(&self, found: &mut Matches, span: Span, captures: &[Span]) {
        let own = found.push(Hit::exact(span), captures);
        for (inner, run) in self.inner.iter().zip(&captures[self.count..]) {
            let before = |it: &Hit| (it.span.end, it.span.start) < (run.end, run.start);
            let last = inner.hits.get(inner.hits.partition_point(before));
            if let Some(&last) = last.filter(|_| !run.is_empty()) {
                overlay(own, inner.captures(last));
            }
        }
    }
}
