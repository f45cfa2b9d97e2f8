//! Regular expressions over tokens.

use std::sync::Arc;

use lexometry_corpus_index::{Position, Span};

use super::{
    check::Check,
    test::{Test, ValueSet},
    text::Text,
};

#[derive(Clone)]
pub(crate) enum Pattern {
    Token(Test),
    /// A token that is also compared with labelled ones.
    Checked(Test, Arc<Check>),
    Assert(Assertion),
    Sequence(Vec<Pattern>),
    Alternatives(Vec<Pattern>),
    Repeat(Box<Pattern>, usize, Option<usize>),
    /// The number is that of the label.
    Label(usize, Box<Pattern>),
    /// A match that is exactly one of some spans that do not overlap.
    Enclosed(Box<Edges>, Box<Pattern>),
}

/// A condition on the place between two tokens, by a test of one of them.
#[derive(Clone)]
pub(crate) enum Assertion {
    Next(Test),
    Previous(Test),
    /// A start tag. Unlike a look ahead, it does not see past the segment of the match.
    Opens(Test),
}

impl Assertion {
    pub fn test(&self) -> &Test {
        let (Self::Next(test) | Self::Previous(test) | Self::Opens(test)) = self;
        test
    }

    /// Whether it holds just before the token at `next`, which may be the end of the corpus.
    #[inline]
    pub fn holds(&self, text: &Text, next: Position) -> bool {
        match self {
            Self::Next(test) | Self::Opens(test) => {
                next.index() < text.corpus().len() && test.holds(text, next)
            }
            Self::Previous(test) => next.0 > 0 && test.holds(text, next - 1),
        }
    }
}

/// The first and the last tokens of some spans.
#[derive(Clone)]
pub(crate) struct Edges {
    pub firsts: Test,
    pub lasts: Test,
}

/// Where one end of a label lies in every match.
#[derive(Clone, Copy)]
pub(crate) enum Offset {
    FromStart(u32),
    FromEnd(u32),
}

impl Offset {
    pub fn in_match(self, whole: Span) -> Position {
        match self {
            Self::FromStart(tokens) => whole.start + tokens,
            Self::FromEnd(tokens) => whole.end - tokens,
        }
    }

    /// From how many tokens stand on each side, where that is fixed.
    fn between(before: Option<usize>, after: Option<usize>) -> Option<Self> {
        let from_end = after.map(|tokens| Self::FromEnd(tokens as u32));
        before
            .map(|tokens| Self::FromStart(tokens as u32))
            .or(from_end)
    }
}

/// A label whose tokens follow from the hit's span alone.
pub(crate) struct FixedLabel {
    pub slot: usize,
    pub start: Offset,
    pub end: Offset,
}

impl Pattern {
    pub const ANY_TOKEN: Self = Self::Token(Test::ANY);

    pub fn sequence(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            Self::Sequence(parts)
        }
    }

    /// Alternative single tokens become one test, so a long word list is still one token pattern.
    pub fn alternatives(choices: Vec<Self>) -> Self {
        let (mut tests, mut others) = (Vec::new(), Vec::new());
        for choice in choices {
            match choice {
                Self::Token(test) => tests.push(test),
                other => others.push(other),
            }
        }
        others.extend((!tests.is_empty()).then(|| Self::Token(Test::either(tests))));
        if others.len() == 1 {
            others.remove(0)
        } else {
            Self::Alternatives(others)
        }
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Token(_) | Self::Checked(..) | Self::Assert(_) => &[],
            Self::Sequence(parts) | Self::Alternatives(parts) => parts,
            Self::Repeat(inner, ..) | Self::Label(_, inner) | Self::Enclosed(_, inner) => {
                std::slice::from_ref(inner)
            }
        }
    }

    /// Visits it and all that is inside it.
    pub fn for_each<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.parts().iter().for_each(|part| part.for_each(visit));
    }

    /// Whether it, or something inside it, is of some kind.
    pub fn has(&self, is_of_kind: fn(&Self) -> bool) -> bool {
        is_of_kind(self) || self.parts().iter().any(|part| part.has(is_of_kind))
    }

    /// Whether it is a choice among nothing, as text that the corpus lacks becomes.
    pub fn never_matches(&self) -> bool {
        matches!(self, Self::Alternatives(choices) if choices.is_empty())
    }

    /// Whether it is any number of any tokens.
    pub fn is_open_gap(&self) -> bool {
        let is_any = |inner: &Self| matches!(inner, Self::Token(test) if test.is_any());
        matches!(self, Self::Repeat(inner, _, None) if is_any(inner))
    }

    pub fn depth(&self) -> usize {
        1 + self.parts().iter().map(Self::depth).max().unwrap_or(0)
    }

    /// The number of token patterns once repetitions are written out.
    pub fn size(&self) -> usize {
        let inner = self
            .parts()
            .iter()
            .map(Self::size)
            .fold(0, usize::saturating_add);
        match self {
            Self::Token(_) | Self::Checked(..) | Self::Assert(_) => 1,
            Self::Repeat(_, min, max) => inner.max(1).saturating_mul(max.unwrap_or(*min).max(1)),
            _ => inner,
        }
    }

    /// The fewest tokens in a match.
    pub fn min_len(&self) -> usize {
        let lens = self.parts().iter().map(Self::min_len);
        match self {
            Self::Token(_) | Self::Checked(..) => 1,
            Self::Alternatives(_) => lens.min().unwrap_or(0),
            Self::Repeat(_, min, _) => lens.sum::<usize>().saturating_mul(*min),
            _ => lens.fold(0, usize::saturating_add),
        }
    }

    /// The most tokens in a match; `usize::MAX` if there is no bound.
    pub fn max_len(&self) -> usize {
        let lens = self.parts().iter().map(Self::max_len);
        match self {
            Self::Token(_) | Self::Checked(..) => 1,
            Self::Alternatives(_) => lens.max().unwrap_or(0),
            Self::Repeat(_, _, None) => usize::MAX,
            Self::Repeat(_, _, Some(max)) => lens.sum::<usize>().saturating_mul(*max),
            _ => lens.fold(0, usize::saturating_add),
        }
    }

    /// The length that every match has.
    pub fn fixed_len(&self) -> Option<usize> {
        Some(self.min_len()).filter(|&len| len == self.max_len())
    }

    pub fn labels(&self) -> Vec<usize> {
        let mut slots = Vec::new();
        self.for_each(&mut |part| {
            if let Self::Label(slot, _) = part {
                slots.push(*slot);
            }
        });
        slots
    }

    /// Every label, if each stands once, and at a fixed distance from an end of the match.
    pub fn fixed_labels(&self) -> Option<Vec<FixedLabel>> {
        let mut fixed = Vec::new();
        self.add_fixed_labels(Some(0), Some(0), &mut fixed)?;
        fixed.sort_by_key(|label| label.slot);
        let is_once = fixed.is_sorted_by(|a, b| a.slot < b.slot);
        (is_once && fixed.len() == self.labels().len()).then_some(fixed)
    }

    /// `before` and `after` are the tokens on each side of this part, where their number is fixed.
    fn add_fixed_labels(
        &self,
        mut before: Option<usize>,
        after: Option<usize>,
        fixed: &mut Vec<FixedLabel>,
    ) -> Option<()> {
        let plus = |tokens: Option<usize>, part: &Self| Some(tokens? + part.fixed_len()?);
        match self {
            Self::Repeat(..) | Self::Alternatives(_) => return Some(()),
            Self::Label(slot, _) => fixed.push(FixedLabel {
                slot: *slot,
                start: Offset::between(before, plus(after, self))?,
                end: Offset::between(plus(before, self), after)?,
            }),
            _ => {}
        }
        let mut afters = vec![after];
        for part in self.parts().iter().skip(1).rev() {
            afters.push(plus(afters[afters.len() - 1], part));
        }
        for (part, after) in self.parts().iter().zip(afters.into_iter().rev()) {
            part.add_fixed_labels(before, after, fixed)?;
            before = plus(before, part);
        }
        Some(())
    }

    /// Collects the sets of ids in its tests.
    pub fn add_sets<'a>(&'a mut self, sets: &mut Vec<&'a mut ValueSet>) {
        match self {
            Self::Token(test)
            | Self::Checked(test, _)
            | Self::Assert(
                Assertion::Next(test) | Assertion::Previous(test) | Assertion::Opens(test),
            ) => test.add_sets(sets),
            Self::Sequence(parts) | Self::Alternatives(parts) => {
                parts.iter_mut().for_each(|part| part.add_sets(sets))
            }
            Self::Repeat(inner, ..) | Self::Label(_, inner) | Self::Enclosed(_, inner) => {
                inner.add_sets(sets)
            }
        }
    }
}
