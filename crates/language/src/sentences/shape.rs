//! What a word looks like, which is all that most decisions need.

use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{
        ChangesWhenTitlecased, ExtendedPictographic, GeneralCategory, QuotationMark,
        SentenceTerminal,
    },
};

/// What a word says, by its characters alone, about a sentence end at or beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// `.`, which also ends abbreviations and ordinals.
    Period,
    /// `…`, or several periods.
    Ellipsis,
    /// `!`, `?` and the like, which end a sentence if a space and a new start follow.
    Stop,
    /// `。`, `।`, `۔` and the like, which need no space.
    FullStop,
    /// `;`, `:` and `|`, which some scripts use as stops.
    LocalStop,
    /// A mark that is repeated to draw a line: `*`, `_`, `=` or `~`.
    Rule,
    /// A comma, with which no sentence starts.
    Comma,
    /// An opening bracket.
    Opener,
    /// A closing bracket.
    Closer,
    /// A quotation mark. Whether it opens or closes depends on the language.
    Quote,
    /// A footnote mark or an emoji, which stays with the sentence before it.
    Trailer,
    /// Any other mark or symbol.
    Mark,
    /// A word that begins with a digit.
    Number,
    /// A word that begins with a capital.
    Capital,
    /// A word that would begin with a capital at the start of a sentence, but does not.
    Lower,
    /// A word in a script without capitals.
    Caseless,
}

impl Shape {
    /// A word's shape.
    pub fn of(word: &str) -> Self {
        let Some(first) = word.chars().next() else {
            return Self::Mark;
        };
        if first.is_ascii_lowercase() {
            Self::Lower
        } else if first.is_uppercase() {
            Self::Capital
        } else if first.is_alphabetic() {
            // Georgian has small letters by Unicode's lights, but no capitals to begin a sentence.
            let has_capital = CodePointSetData::new::<ChangesWhenTitlecased>().contains(first);
            if has_capital {
                Self::Lower
            } else {
                Self::Caseless
            }
        } else if category(first) == GeneralCategory::DecimalNumber {
            Self::Number
        } else if word.contains(char::is_alphabetic) {
            Self::Mark
        } else {
            Self::of_mark(first, word)
        }
    }

    fn of_mark(first: char, word: &str) -> Self {
        let is_terminal = CodePointSetData::new::<SentenceTerminal>().contains(first);
        match first {
            '.' if word == "." => Self::Period,
            '.' | '…' => Self::Ellipsis,
            // U+037E is the Greek question mark, which Unicode counts as a semicolon.
            '!' | '?' | '\u{37e}' | '‼' | '‽' | '⁇'..='⁉' => Self::Stop,
            _ if is_terminal => Self::FullStop,
            ';' | ':' | '|' => Self::LocalStop,
            '*' | '_' | '=' | '~' => Self::Rule,
            ',' | '，' | '、' | '；' | '：' | '،' | '؛' => Self::Comma,
            '†' | '‡' | '¹' | '²' | '³' | '⁰'..='⁹' => Self::Trailer,
            _ if CodePointSetData::new::<ExtendedPictographic>().contains(first) => Self::Trailer,
            _ => match category(first) {
                GeneralCategory::OpenPunctuation => Self::Opener,
                GeneralCategory::ClosePunctuation => Self::Closer,
                _ if first == '`' || CodePointSetData::new::<QuotationMark>().contains(first) => {
                    Self::Quote
                }
                _ => Self::Mark,
            },
        }
    }

    #[inline]
    pub(super) fn is_terminator(self) -> bool {
        matches!(
            self,
            Self::Period | Self::Ellipsis | Self::Stop | Self::FullStop
        )
    }

    /// Whether it is a terminator, or a mark that decides what one means.
    #[inline]
    pub(super) fn may_end_sentence(self) -> bool {
        self.is_terminator() | matches!(self, Self::LocalStop | Self::Rule | Self::Quote)
    }

    #[inline]
    pub(super) fn is_word(self) -> bool {
        matches!(self, Self::Capital | Self::Lower | Self::Caseless)
    }
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}
