//! What a word can be in a phrase.

use crate::{is_address, is_placeholder, is_punctuation};

/// What a token is, by its shape and a list of function words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// A word with a meaning of its own.
    Content,
    /// An article, a preposition, a pronoun or the like.
    Function,
    /// Digits with no letter.
    Number,
    /// Punctuation, a symbol, a placeholder or an address.
    Mark,
}

impl WordKind {
    pub(crate) fn of(word: &str, is_listed: impl FnOnce() -> bool) -> Self {
        if is_punctuation(word) || is_placeholder(word) || is_address(word) {
            Self::Mark
        } else if !word.contains(char::is_alphabetic) {
            Self::Number
        } else if is_listed() {
            Self::Function
        } else {
            Self::Content
        }
    }
}

/// What a word looks like, by a filter's lists of endings. It is a hint: French *fichier* looks
/// like a verb.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WordForm {
    /// Nothing in particular.
    #[default]
    Plain,
    /// A plural noun, or else a verb that agrees with a singular one.
    Plural,
    /// Like *rider's*.
    Possessive,
    /// An adjective.
    Adjective,
    /// Like *selected*.
    Participle,
    /// Like *selecting*, which may be a noun.
    Gerund,
    /// A verb.
    Verb,
    /// An adverb.
    Adverb,
}

/// The set of roles that a [`LanguageFilter`](crate::LanguageFilter) gives a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Role(u16);

impl Role {
    /// Cannot begin a unit.
    pub const NON_STARTER: Self = Self(1);
    /// Cannot end a unit.
    pub const NON_ENDER: Self = Self(1 << 1);
    /// Can neither begin nor end one.
    pub const FUNCTION: Self = Self::NON_STARTER.with(Self::NON_ENDER);
    /// Cannot be in a unit at all.
    pub const PROHIBITED: Self = Self(1 << 2);
    /// Is skipped when a unit's neighbours are looked up.
    pub const IGNORED: Self = Self(1 << 3);
    /// Has no letter and no digit.
    pub const PUNCTUATION: Self = Self(1 << 4);
    /// May stand inside a term, like *of*.
    pub const LINKING: Self = Self(1 << 5);
    /// Often comes before a noun.
    pub const INTRODUCER: Self = Self(1 << 6);
    /// Belongs to no domain.
    pub const GENERAL: Self = Self(1 << 7);
    /// Often comes after a noun.
    pub const FOLLOWER: Self = Self(1 << 8);
    /// Is an article or the like, which begins a noun phrase.
    pub const DETERMINER: Self = Self(1 << 9);
    /// Mostly comes before a verb, as *we* and *must* do.
    pub const BEFORE_VERB: Self = Self(1 << 10);
    /// Is a function word that can still begin a noun phrase, as in *next page*.
    pub const MODIFIER: Self = Self(1 << 11);
    /// Is an everyday word.
    pub const COMMON: Self = Self(1 << 12);

    /// The roles of both sets.
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether it has any of these roles.
    #[inline]
    pub const fn is(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    /// Whether the word may both begin and end a unit.
    #[inline]
    pub const fn is_content(self) -> bool {
        !self.is(Self::FUNCTION)
    }
}
