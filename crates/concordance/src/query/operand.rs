//! What a condition can compare.

/// One side of a [comparison](super::Condition::compare). Numbers convert to it.
///
/// A label stands for the last token that it marks. The labels `match` and `matchend` are the
/// first and the last token of the hit.
///
/// ```
/// # use lexometry_concordance::{Comparison, Condition, Operand, Query};
/// # use lexometry_corpus_index::Corpus;
/// let long = Condition::compare(Operand::value("word").length(), Comparison::Greater, 4);
/// assert_eq!(Query::token(long).find(Corpus::from_segments(["a longer word"])?)?.len(), 1);
/// # Ok::<(), lexometry_concordance::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Operand(pub(crate) Term);

#[derive(Clone, Debug)]
pub(crate) enum Term {
    Value { label: Option<String>, name: String },
    Number(f64),
    Text(String),
    Start(String),
    End(String),
    Position(String),
    Difference(Box<Term>, Box<Term>),
    Function(Function, Box<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Length,
    Frequency,
    Number,
    Absolute,
    Folded,
}

impl Operand {
    /// This token's value on a layer, or of an attribute.
    pub fn value(name: &str) -> Self {
        Self(Term::Value {
            label: None,
            name: name.into(),
        })
    }

    /// A labelled token's value on a layer, or of an attribute: `a.lemma`.
    pub fn value_at(label: &str, name: &str) -> Self {
        Self(Term::Value {
            label: Some(label.into()),
            name: name.into(),
        })
    }

    /// A fixed string, such as a date.
    pub fn text(text: &str) -> Self {
        Self(Term::Text(text.into()))
    }

    /// The position of a labelled token.
    pub fn position(label: &str) -> Self {
        Self(Term::Position(label.into()))
    }

    /// The position of the first token that a label marks.
    pub fn start(label: &str) -> Self {
        Self(Term::Start(label.into()))
    }

    /// The position after the last token that a label marks.
    pub fn end(label: &str) -> Self {
        Self(Term::End(label.into()))
    }

    /// This number less another. Of two positions it is CQP's `distance`.
    pub fn minus(self, other: impl Into<Self>) -> Self {
        Self(Term::Difference(Box::new(self.0), Box::new(other.into().0)))
    }

    /// This number without its sign.
    pub fn abs(self) -> Self {
        self.apply(Function::Absolute)
    }

    /// The number of characters in this value.
    pub fn length(self) -> Self {
        self.apply(Function::Length)
    }

    /// How often this value of a layer occurs in the whole corpus, as it is written.
    pub fn frequency(self) -> Self {
        self.apply(Function::Frequency)
    }

    /// This value as a number, so that `07` equals `7`.
    pub fn number(self) -> Self {
        self.apply(Function::Number)
    }

    /// This value folded, so that case does not matter.
    pub fn folded(self) -> Self {
        self.apply(Function::Folded)
    }

    fn apply(self, function: Function) -> Self {
        Self(Term::Function(function, Box::new(self.0)))
    }
}

impl From<i32> for Operand {
    fn from(number: i32) -> Self {
        f64::from(number).into()
    }
}

impl From<f64> for Operand {
    fn from(number: f64) -> Self {
        Self(Term::Number(number))
    }
}
