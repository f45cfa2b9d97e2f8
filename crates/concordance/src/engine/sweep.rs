//! Finding where matches end, 64 tokens to an instruction, after Cameron and others' bitwise
//! matching of regular expressions. All the partial matches of a stretch of text are bits, and each
//! token pattern moves them all one place to the right.

use lexometry_corpus_index::Span;

use super::{
    marks::Marks,
    pattern::{Assertion, Edges, Pattern},
    test::{Test, clear},
    text::{Text, Unit},
};
use crate::Result;

/// How many token patterns may be spent on going round loops. After that a loop is taken to match
/// any tokens, which keeps the time linear.
const LOOP_FUEL: usize = 256;
/// A token that is repeated more often than this is tested once, everywhere.
const FEW_COPIES: usize = 4;

/// The last tokens of the matches inside the sorted, disjoint `regions`. If the pattern has a loop
/// or a check, there may be further ones.
pub(super) fn last_tokens(
    pattern: &Pattern,
    regions: &[Span],
    unit: Unit,
    text: &Text,
) -> Result<Marks> {
    let mut inside = Marks::around(Span::new(regions[0].start, regions[regions.len() - 1].end));
    regions
        .iter()
        .for_each(|&region| inside.insert_span(region));
    let mut joined = inside.clone();
    clear(
        &mut joined.blocks,
        &unit.ends(text.corpus())[inside.first_block..],
    );
    regions
        .iter()
        .for_each(|region| joined.remove(region.end - 1));
    joined.step_right();

    let everywhere = Places {
        moved: inside.cleared(),
        fresh: inside,
    };
    let mut sweep = Sweep {
        text,
        joined,
        fuel: LOOP_FUEL,
    };
    let mut lasts = sweep.run(pattern, everywhere)?.moved;
    lasts.step_left();
    Ok(lasts)
}

/// Partial matches, each marked at the token that it would take next.
#[derive(Clone, PartialEq)]
struct Places {
    /// Those that have taken no token, and so may stand at the start of a segment.
    fresh: Marks,
    moved: Marks,
}

impl Places {
    fn moved(moved: Marks) -> Self {
        Self {
            fresh: moved.cleared(),
            moved,
        }
    }

    /// Adds others, and tells whether any was new.
    fn add(&mut self, more: &Self) -> bool {
        let before = self.clone();
        self.fresh |= &more.fresh;
        self.moved |= &more.moved;
        *self != before
    }
}

struct Sweep<'a> {
    text: &'a Text<'a>,
    /// The tokens that may follow the one before them in a match.
    joined: Marks,
    fuel: usize,
}

impl Sweep<'_> {
    fn run(&mut self, pattern: &Pattern, places: Places) -> Result<Places> {
        if places.fresh.is_empty() && places.moved.is_empty() {
            return Ok(places);
        }
        match pattern {
            Pattern::Token(test) | Pattern::Checked(test, _) => {
                let mut taking = self.ready(places);
                test.retain(self.text, &mut taking)?;
                taking.step_right();
                Ok(Places::moved(taking))
            }
            Pattern::Assert(assertion) => Ok(Places {
                fresh: self.asserted(assertion, places.fresh)?,
                moved: self.asserted(assertion, places.moved)?,
            }),
            Pattern::Sequence(parts) => parts
                .iter()
                .try_fold(places, |places, part| self.run(part, places)),
            Pattern::Alternatives(choices) => {
                let mut all = Places::moved(places.moved.cleared());
                for choice in choices {
                    all.add(&self.run(choice, places.clone())?);
                }
                Ok(all)
            }
            Pattern::Repeat(inner, min, max) => match &**inner {
                Pattern::Token(test) if max.is_none_or(|max| max > FEW_COPIES) => {
                    self.repeat_token(test, *min, *max, places)
                }
                _ => self.repeat(inner, *min, *max, places),
            },
            Pattern::Label(_, inner) => self.run(inner, places),
            Pattern::Enclosed(edges, inner) => self.enclosed(edges, inner, places),
        }
    }

    /// The tokens that these places may take.
    fn ready(&self, Places { fresh, mut moved }: Places) -> Marks {
        moved &= &self.joined;
        moved |= &fresh;
        moved
    }

    fn asserted(&self, assertion: &Assertion, mut marks: Marks) -> Result<Marks> {
        match assertion {
            Assertion::Next(test) => {
                marks.remove_end(self.text.corpus().len());
                test.retain(self.text, &mut marks)?;
            }
            Assertion::Previous(test) => {
                marks.step_left();
                test.retain(self.text, &mut marks)?;
                marks.step_right();
            }
        }
        Ok(marks)
    }

    fn repeat(
        &mut self,
        inner: &Pattern,
        min: usize,
        max: Option<usize>,
        places: Places,
    ) -> Result<Places> {
        let mut latest = (0..min).try_fold(places, |places, _| self.run(inner, places))?;
        let mut all = latest.clone();
        for _ in min..max.unwrap_or(usize::MAX) {
            if max.is_none() {
                let Some(left) = self.fuel.checked_sub(inner.size().max(1)) else {
                    return self.repeat_token(&Test::ANY, 0, None, all);
                };
                self.fuel = left;
            }
            latest = self.run(inner, latest)?;
            if !all.add(&latest) {
                break;
            }
        }
        Ok(all)
    }

    fn repeat_token(
        &mut self,
        test: &Test,
        min: usize,
        max: Option<usize>,
        places: Places,
    ) -> Result<Places> {
        let mut all = if min == 0 {
            places.clone()
        } else {
            Places::moved(places.moved.cleared())
        };
        let mut latest = self.ready(places);
        let mut passing = self.joined.clone();
        passing |= &latest;
        test.retain(self.text, &mut passing)?;
        let mut onward = passing.clone();
        onward &= &self.joined;
        for copy in 1..=max.unwrap_or(min.max(1)) {
            self.text.watch.check()?;
            latest &= if copy == 1 { &passing } else { &onward };
            latest.step_right();
            if max.is_none() && copy >= min {
                latest.spread_over(&onward);
            }
            if copy >= min {
                all.moved |= &latest;
            }
            if latest.is_empty() {
                break;
            }
        }
        Ok(all)
    }

    fn enclosed(&mut self, edges: &Edges, inner: &Pattern, places: Places) -> Result<Places> {
        let mut fresh = self.ready(places);
        edges.firsts.retain(self.text, &mut fresh)?;
        let closes = Assertion::Previous(edges.lasts.clone());
        let outer = self.joined.clone();
        let after_ends = self.asserted(&closes, outer.clone())?;
        self.joined -= &after_ends;
        let Places { moved, .. } = self.run(
            inner,
            Places {
                moved: fresh.cleared(),
                fresh,
            },
        )?;
        self.joined = outer;
        Ok(Places::moved(self.asserted(&closes, moved)?))
    }
}
