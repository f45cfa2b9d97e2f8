//! Finding the hits of one pattern.
//!
//! If some part of it is rare, the index lists the places to look at. Matches are followed from
//! their starts in lockstep or, where they go on very long, backwards from their ends. The tracer
//! then finds their labels.

use lexometry_corpus_index::{Corpus, Position, Span};

use super::{
    automaton::Automaton,
    bounds::{Bounds, last_from, levels, segment_at},
    check::{Check, Frame, Read},
    lockstep::{Filter, Lockstep},
    matcher::Matcher,
    matches::{Matches, overlay, select},
    pattern::FixedLabel,
    text::Text,
    tracer::Tracer,
};
use crate::{Error, Hit, MAX_TOKEN_PATTERNS, Result, Strategy};

/// Sorted places, of which every match holds one.
pub(crate) struct Places {
    pub positions: Vec<Position>,
    /// The most tokens of a match that lie before the place.
    pub before: usize,
}

impl Places {
    pub fn inside(&self, span: Span) -> &[Position] {
        let first_from = |at| self.positions.partition_point(|&place| place < at);
        &self.positions[first_from(span.start)..first_from(span.end)]
    }

    /// Disjoint stretches of a region, in order, that hold the start of every match in it.
    fn starts_in(&self, region: Span, corpus: &Corpus) -> impl Iterator<Item = Span> {
        /// Up to this many starts are tried sooner than their segment is looked up.
        const FEW: usize = 64;
        let mut untried = region.start;
        self.inside(region).iter().map(move |&place| {
            let mut start = place - Span::new(untried, place).len().min(self.before) as u32;
            if Span::new(start, place).len() > FEW {
                start = start.max(segment_at(corpus, place).start);
            }
            untried = place + 1;
            Span::new(start, untried)
        })
    }

    /// The parts of some regions that share a segment with a place.
    fn segments_in(&self, regions: &[Span], corpus: &Corpus) -> Vec<Span> {
        let mut parts: Vec<Span> = Vec::new();
        for &region in regions {
            for &place in self.inside(region) {
                if parts.last().is_none_or(|last| last.end <= place) {
                    parts.push(segment_at(corpus, place).intersection(region));
                }
            }
        }
        parts
    }
}

pub(crate) struct Scan {
    pub automaton: Automaton,
    pub places: Option<Places>,
    pub bounds: Bounds,
    pub strategy: Strategy,
    /// Whether its hits are to stand in another pattern.
    pub is_inner: bool,
    /// Whether a partial match may go on to the end of its segment, whatever stands there.
    pub has_open_gap: bool,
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
        let labels = &self.labels;
        let is_traced = labels.has_checks || labels.constraint.is_some() && labels.fixed.is_none();
        let mut found = Matches::new(width, Vec::new());
        for regions in levels(self.bounds.parts_in(window))? {
            if is_traced {
                self.add_traced(text, &regions, &mut found)?;
            } else if found.hits.is_empty() {
                found.hits = self.untraced(text, &regions)?;
            } else {
                found.hits.extend(self.untraced(text, &regions)?);
            }
        }
        select(&mut found.hits, self.strategy);
        if labels.are_used && width > 0 && !is_traced {
            self.add_captures(text, window, &mut found)?;
        }
        Ok(found)
    }

    /// The best match from each start, where any constraint needs only a match's span.
    fn untraced(&self, text: &Text, regions: &[Span]) -> Result<Vec<Hit>> {
        let (Some(constraint), Some(fixed)) = (&self.labels.constraint, &self.labels.fixed) else {
            return self.matches(text, regions, self.strategy, None);
        };
        let (mut captures, mut pace) = (self.labels.blank(), text.watch.pace());
        let cost = 4 * constraint.cost();
        let mut meets_constraint = |span| {
            pace.step(cost)?;
            place(fixed, span, &mut captures);
            Ok(constraint.holds(text, Frame::of_match(span, &captures)))
        };
        self.matches(text, regions, self.strategy, Some(&mut meets_constraint))
    }

    /// The best match from each start that passes any filter, heedless of checks on labels.
    fn matches<'a>(
        &'a self,
        text: &'a Text,
        regions: &[Span],
        strategy: Strategy,
        filter: Option<Filter<'a>>,
    ) -> Result<Vec<Hit>> {
        let (unit, corpus) = (self.bounds.unit, text.corpus());
        let backwards = |parts: &[Span]| {
            Matcher::new(&self.automaton, text, strategy, unit, self.is_inner).find(parts)
        };
        let wants_best =
            filter.is_none() && !self.is_inner && !matches!(strategy, Strategy::All(_));
        if wants_best && let Some(segments) = self.short_segments(regions, corpus) {
            return backwards(&segments);
        }
        let lockstep = Lockstep::new(&self.automaton, text, (strategy, unit), filter);
        let found = match &self.places {
            None => lockstep.find(&mut regions.iter().map(|&region| (region, region.end))),
            Some(places) => lockstep.find(&mut regions.iter().flat_map(|&region| {
                let stretches = places.starts_in(region, corpus);
                stretches.map(move |stretch| (stretch, region.end))
            })),
        };
        match (found?, &self.places) {
            (Some(hits), _) => Ok(hits),
            (None, None) => backwards(regions),
            (None, Some(places)) => backwards(&places.segments_in(regions, corpus)),
        }
    }

    /// The segments of the places, if reading them backwards is the faster way. In lockstep, a lone
    /// start that crosses a gap costs as much as hundreds would.
    fn short_segments(&self, regions: &[Span], corpus: &Corpus) -> Option<Vec<Span>> {
        /// In longer segments, a match that ends soon spares more than that.
        const MEAN_TOKENS: usize = 256;
        let places = self.places.as_ref().filter(|_| self.has_open_gap)?;
        let segments = places.segments_in(regions, corpus);
        let tokens: usize = segments.iter().map(|segment| segment.len()).sum();
        (tokens <= MEAN_TOKENS * segments.len()).then_some(segments)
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
    fn add_traced(&self, text: &Text, regions: &[Span], found: &mut Matches) -> Result<()> {
        let mut tracer = self.tracer(text);
        let max_len = match self.strategy {
            Strategy::All(max_len) => max_len,
            _ => usize::MAX,
        };
        for Hit { span, .. } in self.matches(text, regions, Strategy::EachStart, None)? {
            let end = last_from(regions, span.start, |&it| it).map_or(span.end, |it| it.end);
            let room = Span::at(span.start, Span::new(span.start, end).len().min(max_len));
            tracer.matches(room, self.strategy, |span, captures| {
                self.labels.push(found, span, captures)
            })?;
        }
        Ok(())
    }

    fn add_captures(&self, text: &Text, window: Span, found: &mut Matches) -> Result<()> {
        // The tracer reads each hit anew, and hits from every start can overlap without bound.
        let tokens: usize = found.hits.iter().map(|hit| hit.span.len()).sum();
        if self.labels.fixed.is_none() && tokens > 2 * MAX_TOKEN_PATTERNS * window.len() {
            let what = "hits that overlap, with labels between their gaps";
            return Err(Error::limit(what, 2 * MAX_TOKEN_PATTERNS));
        }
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
