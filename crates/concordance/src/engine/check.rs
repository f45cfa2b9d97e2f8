//! Conditions that look at the labelled tokens of a match.

use std::{borrow::Cow, cmp::Ordering};

use lexometry_corpus_index::{Attribute, Comparison, Ordinal, Position, Span, WordId};

use super::{test::Test, text::Text};
use crate::query::Function;

/// A match so far.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    /// The token being tested.
    pub this: Position,
    pub whole: Span,
    /// The tokens of each label; none if it has marked none.
    pub captures: &'a [Span],
}

impl<'a> Frame<'a> {
    pub fn of_token(this: Position) -> Self {
        Self::of_match(Span::at(this, 1), &[])
    }

    pub fn of_match(whole: Span, captures: &'a [Span]) -> Self {
        Self {
            this: whole.start,
            whole,
            captures,
        }
    }

    #[inline]
    fn span(self, subject: Subject) -> Option<Span> {
        let span = match subject {
            Subject::This => Span::at(self.this, 1),
            Subject::First => Span::at(self.whole.start, 1),
            Subject::Last => Span::at(self.whole.end - 1, 1),
            Subject::Label(slot) => self.captures[slot],
        };
        (!span.is_empty()).then_some(span)
    }

    #[inline]
    fn token(self, subject: Subject) -> Option<Position> {
        Some(self.span(subject)?.end - 1)
    }

    #[inline]
    fn id(self, text: &Text, subject: Subject, source: usize) -> Option<WordId> {
        Some(text.streams[source].id(self.token(subject)?))
    }
}

/// The token that is spoken of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    This,
    First,
    Last,
    Label(usize),
}

pub(crate) enum Check {
    Token(Test),
    At(Subject, Box<Check>),
    Compare(Compare),
    All(Vec<Check>),
    Either(Vec<Check>),
    Not(Box<Check>),
}

/// One thing that checks look at: a token's id in a source, or else its place. Matches that agree
/// on all such things pass the same checks.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Read(Subject, Option<usize>);

impl Read {
    pub fn of(self, text: &Text, frame: Frame) -> [u32; 2] {
        match self {
            Self(subject, Some(source)) => [
                frame.id(text, subject, source).map_or(u32::MAX, |id| id.0),
                0,
            ],
            Self(subject, None) => frame
                .span(subject)
                .map_or([0; 2], |it| [it.start.0, it.end.0]),
        }
    }
}

impl Check {
    pub fn holds(&self, text: &Text, frame: Frame) -> bool {
        match self {
            Self::Token(test) => test.holds(text, frame.this),
            Self::At(subject, inner) => frame
                .token(*subject)
                .is_some_and(|this| inner.holds(text, Frame { this, ..frame })),
            Self::Compare(compare) => compare.holds(text, frame),
            Self::All(parts) => parts.iter().all(|part| part.holds(text, frame)),
            Self::Either(parts) => parts.iter().any(|part| part.holds(text, frame)),
            Self::Not(inner) => !inner.holds(text, frame),
        }
    }

    /// About how many steps it takes.
    pub fn cost(&self) -> usize {
        match self {
            Self::Token(test) => test.cost(),
            Self::At(_, inner) | Self::Not(inner) => inner.cost(),
            Self::Compare(_) => 1,
            Self::All(parts) | Self::Either(parts) => parts.iter().map(Self::cost).sum(),
        }
    }

    /// The numbers of the labels that it looks at.
    pub fn labels(&self) -> Vec<usize> {
        let mut reads = Vec::new();
        self.add_reads(&mut reads);
        let slot = |read| match read {
            Read(Subject::Label(slot), _) => Some(slot),
            _ => None,
        };
        reads.into_iter().filter_map(slot).collect()
    }

    /// Adds what it looks at, beside the token being tested.
    pub fn add_reads(&self, reads: &mut Vec<Read>) {
        match self {
            Self::Token(_) => {}
            Self::At(subject, inner) => {
                add_read(reads, Read(*subject, None));
                inner.add_reads(reads);
            }
            Self::Compare(Compare { left, right, .. }) => {
                [left, right].iter().for_each(|it| it.add_reads(reads))
            }
            Self::All(parts) | Self::Either(parts) => {
                parts.iter().for_each(|part| part.add_reads(reads))
            }
            Self::Not(inner) => inner.add_reads(reads),
        }
    }
}

fn add_read(reads: &mut Vec<Read>, read: Read) {
    if read.0 != Subject::This && !reads.contains(&read) {
        reads.push(read);
    }
}

pub(crate) struct Compare {
    pub left: Quantity,
    pub comparison: Comparison,
    pub right: Quantity,
}

impl Compare {
    #[inline]
    pub fn holds(&self, text: &Text, frame: Frame) -> bool {
        self.order(text, frame)
            .is_some_and(|order| self.comparison.holds(order))
    }

    #[inline]
    fn order(&self, text: &Text, frame: Frame) -> Option<Ordering> {
        let is_identity = matches!(self.comparison, Comparison::Equal | Comparison::NotEqual);
        if let (&Quantity::Layer(left, source), &Quantity::Layer(right, other)) =
            (&self.left, &self.right)
            && source == other
            && is_identity
        {
            return Some(
                frame
                    .id(text, left, source)?
                    .cmp(&frame.id(text, right, source)?),
            );
        }
        match (
            self.left.value(text, frame)?,
            self.right.value(text, frame)?,
        ) {
            (Value::Text(left), Value::Text(right)) if is_identity => Some(left.cmp(&right)),
            (left, right) => match (left.ordinal(), right.ordinal(), left, right) {
                (Some(left), Some(right), ..) => left.compare(right),
                (None, None, Value::Text(left), Value::Text(right)) => Some(left.cmp(&right)),
                _ => None,
            },
        }
    }
}

/// One side of a comparison.
pub(crate) enum Quantity {
    Layer(Subject, usize),
    /// With that of each id.
    Frequency(Subject, usize, Vec<u64>),
    Attribute(Subject, Box<Attribute>),
    Number(f64),
    Text(String),
    Start(Subject),
    End(Subject),
    Difference(Box<Quantity>, Box<Quantity>),
    Function(Function, Box<Quantity>),
}

enum Value<'a> {
    Number(f64),
    Text(Cow<'a, str>),
}

impl<'a> Value<'a> {
    fn ordinal(&self) -> Option<Ordinal> {
        match self {
            Self::Number(number) => Some(Ordinal::Number(*number)),
            Self::Text(text) => Ordinal::parse(text),
        }
    }

    fn number(self) -> Option<f64> {
        match self.ordinal()? {
            Ordinal::Number(number) => Some(number),
            Ordinal::Date(date) => Some(date.year.into()),
        }
    }

    fn text(self) -> Cow<'a, str> {
        match self {
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) => text,
        }
    }
}

impl Quantity {
    fn value<'a>(&'a self, text: &'a Text, frame: Frame) -> Option<Value<'a>> {
        let number = |inner: &Self| inner.value(text, frame)?.number();
        Some(match self {
            &Self::Layer(subject, source) => Value::Text(
                text.sources[source]
                    .word(frame.id(text, subject, source)?)
                    .into(),
            ),
            &Self::Frequency(subject, source, ref frequencies) => {
                let id = frame.id(text, subject, source)?;
                Value::Number(frequencies[id.index()] as f64)
            }
            Self::Attribute(subject, attribute) => {
                Value::Text(attribute.value_at(frame.token(*subject)?)?.into())
            }
            Self::Number(number) => Value::Number(*number),
            Self::Text(fixed) => Value::Text(fixed.into()),
            Self::Start(subject) => Value::Number(frame.span(*subject)?.start.0.into()),
            Self::End(subject) => Value::Number(frame.span(*subject)?.end.0.into()),
            Self::Difference(left, right) => Value::Number(number(left)? - number(right)?),
            Self::Function(Function::Absolute, inner) => Value::Number(number(inner)?.abs()),
            Self::Function(Function::Length, inner) => {
                Value::Number(inner.value(text, frame)?.text().chars().count() as f64)
            }
            Self::Function(Function::Folded, inner) => {
                let written = inner.value(text, frame)?.text();
                Value::Text(text.sources[0].folding().fold(&written).into_owned().into())
            }
            Self::Function(_, inner) => Value::Number(number(inner)?),
        })
    }

    fn add_reads(&self, reads: &mut Vec<Read>) {
        match self {
            &(Self::Layer(subject, source) | Self::Frequency(subject, source, _)) => {
                add_read(reads, Read(subject, Some(source)));
            }
            Self::Attribute(subject, _) | Self::Start(subject) | Self::End(subject) => {
                add_read(reads, Read(*subject, None));
            }
            Self::Number(_) | Self::Text(_) => {}
            Self::Difference(left, right) => {
                [left, right].iter().for_each(|it| it.add_reads(reads))
            }
            Self::Function(_, inner) => inner.add_reads(reads),
        }
    }
}
