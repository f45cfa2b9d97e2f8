//! Conditions on one token, and on the labelled tokens of a match.

use std::ops::{BitAnd, BitOr, Not};

use super::{Element, Operand, Term, word_pattern::WordPattern};
use crate::{Comparison, Result};

/// What one token must be. Conditions combine with `&`, `|` and `!`.
///
/// Wherever a layer is named, so may an attribute be, such as `text_genre`.
///
/// ```
/// # use lexometry_concordance::{Condition, Query};
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments(["Runs run"])?.with_layer("pos", ["NOUN", "VERB"])?;
/// let noun = Condition::matches("word", "runs?")?.ignore_case() & !Condition::is("pos", "VERB");
/// assert_eq!(Query::token(noun).find(&corpus)?.len(), 1);
/// # Ok::<(), lexometry_concordance::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Condition(pub(crate) Logic);

#[derive(Clone, Debug)]
pub(crate) enum Logic {
    Value {
        layer: String,
        pattern: WordPattern,
    },
    All(Vec<Logic>),
    Either(Vec<Logic>),
    Not(Box<Logic>),
    /// The name is that of a label, an element or an attribute.
    Has(String),
    Starts(Box<Element>),
    Ends(Box<Element>),
    At(String, Box<Logic>),
    Compare(Box<Term>, Comparison, Box<Term>),
}

impl Condition {
    /// Any token.
    pub fn any() -> Self {
        Self(Logic::All(Vec::new()))
    }

    /// The token's value on a layer is exactly this string.
    pub fn is(layer: &str, value: &str) -> Self {
        Self::value(layer, WordPattern::literal(value))
    }

    /// The token's whole value on a layer matches a regular expression.
    pub fn matches(layer: &str, regex: &str) -> Result<Self> {
        let pattern = WordPattern::parse(regex)?;
        Ok(Self::value(layer, pattern))
    }

    /// Some item of a list such as `Case=Nom|Number=Sing` matches: CQP's `contains`.
    pub fn any_item(layer: &str, regex: &str) -> Result<Self> {
        let pattern = WordPattern::parse(regex)?;
        Ok(Self::value(layer, pattern.in_some_item()))
    }

    /// Every item of such a list matches: CQP's `matches`.
    pub fn every_item(layer: &str, regex: &str) -> Result<Self> {
        let pattern = WordPattern::parse(regex)?;
        Ok(Self::value(layer, pattern.in_every_item()))
    }

    /// The token lies in an element of this name, or has a value for this attribute: `[name]`. Of a
    /// label, it says that the label has marked a token.
    pub fn has(name: &str) -> Self {
        Self(Logic::Has(name.into()))
    }

    /// The token is the first of an element: `lbound(s)`.
    pub fn starts(element: impl Into<Element>) -> Self {
        Self(Logic::Starts(Box::new(element.into())))
    }

    /// The token is the last of an element: `rbound(s)`.
    pub fn ends(element: impl Into<Element>) -> Self {
        Self(Logic::Ends(Box::new(element.into())))
    }

    /// Compares two values. Strings are equal only if they are the same, and are ordered as numbers
    /// or dates where both are such. A comparison with something missing is false.
    pub fn compare(
        left: impl Into<Operand>,
        comparison: Comparison,
        right: impl Into<Operand>,
    ) -> Self {
        Self(Logic::Compare(
            Box::new(left.into().0),
            comparison,
            Box::new(right.into().0),
        ))
    }

    /// This condition on the last token that a label marks: `a.pos = "NOUN"`. It is false if the
    /// label marks none.
    pub fn at(self, label: &str) -> Self {
        Self(Logic::At(label.into(), Box::new(self.0)))
    }

    pub(super) fn value(layer: &str, pattern: WordPattern) -> Self {
        Self(Logic::Value {
            layer: layer.into(),
            pattern,
        })
    }

    /// Compares folded forms, like `%c`.
    pub fn ignore_case(mut self) -> Self {
        self.0
            .for_each_pattern(&|pattern| pattern.ignore_case = true);
        self
    }

    /// Compares without accents, like `%d`.
    pub fn ignore_diacritics(mut self) -> Self {
        self.0
            .for_each_pattern(&|pattern| pattern.ignore_diacritics = true);
        self
    }
}

impl Logic {
    fn for_each_pattern(&mut self, change: &dyn Fn(&mut WordPattern)) {
        match self {
            Self::Value { pattern, .. } => change(pattern),
            Self::All(parts) | Self::Either(parts) => parts
                .iter_mut()
                .for_each(|part| part.for_each_pattern(change)),
            Self::Not(inner) | Self::At(_, inner) => inner.for_each_pattern(change),
            Self::Has(_) | Self::Starts(_) | Self::Ends(_) | Self::Compare(..) => {}
        }
    }
}

impl BitAnd for Condition {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        let mut parts = if let Logic::All(parts) = self.0 {
            parts
        } else {
            vec![self.0]
        };
        parts.push(other.0);
        Self(Logic::All(parts))
    }
}

impl BitOr for Condition {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let mut parts = if let Logic::Either(parts) = self.0 {
            parts
        } else {
            vec![self.0]
        };
        parts.push(other.0);
        Self(Logic::Either(parts))
    }
}

impl Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self(if let Logic::Not(inner) = self.0 {
            *inner
        } else {
            Logic::Not(Box::new(self.0))
        })
    }
}
