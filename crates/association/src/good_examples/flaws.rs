//! What makes a sentence a poor example.

/// What makes a sentence a poor example. It parses from its name in lower case, such as
/// `rare-words`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// 1 for each of these that it lacks: a capital at its start, a final mark, and a verb if the
    /// corpus has Universal tags. 0.3 if its tags or dependencies show no subject.
    Fragment,
    /// 1 for every three words below 9, and for every eight above 20.
    Length,
    /// Up to 1 for each word, from 30 per million down to 3, and 2 for one that occurs nowhere else.
    RareWords,
    /// 1 without any of the hits' 40 best collocates within three tokens, and 0 with the best.
    NoCollocate,
    /// 1 if it opens with a pronoun or connective that points back, and half with *I*, *we* or *you*.
    Pronoun,
    /// 1 for each web or mail address.
    Address,
    /// 1 for each symbol, odd capital, doubled word or unclosed bracket, and less for a number, a
    /// question or heavy punctuation.
    Debris,
    /// 1 for each word of a name, outside the hit.
    Names,
}

lexometry_base::names!(Flaw, "flaw", {
    Fragment = "fragment",
    Length = "length",
    RareWords = "rare-words",
    NoCollocate = "no-collocate",
    Pronoun = "pronoun",
    Address = "address",
    Debris = "debris",
    Names = "names",
});

impl Flaw {
    pub(super) const ALL: [Self; 8] = [
        Self::Fragment,
        Self::Length,
        Self::RareWords,
        Self::NoCollocate,
        Self::Pronoun,
        Self::Address,
        Self::Debris,
        Self::Names,
    ];

    /// Its weight unless another is set.
    pub fn usual_weight(self) -> f64 {
        match self {
            Self::Fragment => 6.0,
            Self::Address => 8.0,
            Self::Pronoun | Self::Debris | Self::Length => 2.0,
            Self::NoCollocate => 1.5,
            Self::RareWords => 0.8,
            Self::Names => 0.5,
        }
    }
}
