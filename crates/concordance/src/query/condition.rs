//! Conditions on one token.

use std::ops::{BitAnd, BitOr, Not};

use super::word_pattern::WordPattern;
use crate::Result;

/// What one token must be. Conditions combine with `&`, `|` and `!`.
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
    Value { layer: String, pattern: WordPattern },
    All(Vec<Logic>),
    Either(Vec<Logic>),
    Not(Box<Logic>),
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
        let pattern = WordPattern::regex(regex).map_err(|fault| fault.in_query(regex))?;
        Ok(Self::value(layer, pattern))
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
            Self::Not(inner) => inner.for_each_pattern(change),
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
