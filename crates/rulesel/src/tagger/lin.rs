//! The features of a token's surroundings (Lin et al. 1995, in Hsu, Chang and Su, §2.5.2).

use lexometry_base::check;
use lexometry_corpus_index::{Corpus, Position};
use lexometry_language::fold;

use crate::{Result, Table, symbols::Symbols, table::Value};

/// How far away a verb or noun is looked for.
const HORIZON: usize = 32;

/// What the features need to know of one token. Words and tags are codes of [`Symbols`].
#[derive(Debug, Clone, Copy)]
pub(super) struct Token {
    pub word: u32,
    pub tag: Tag,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Tag {
    pub code: u32,
    part: Option<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Verb,
    Noun,
}

/// One feature. Offsets and directions are negative to the left.
#[derive(Debug, Clone, Copy)]
pub(super) enum Lin {
    Word(isize),
    Tag(isize),
    Edge(isize),
    Nearest(Part, isize),
}

pub(super) const FEATURES: [(&str, Lin); 12] = [
    ("previous tag", Lin::Tag(-1)),
    ("next tag", Lin::Tag(1)),
    ("tag two before", Lin::Tag(-2)),
    ("tag two after", Lin::Tag(2)),
    ("word", Lin::Word(0)),
    ("previous word", Lin::Word(-1)),
    ("next word", Lin::Word(1)),
    ("words before", Lin::Edge(-1)),
    ("words after", Lin::Edge(1)),
    ("distance to the next noun", Lin::Nearest(Part::Noun, 1)),
    ("distance from the last verb", Lin::Nearest(Part::Verb, -1)),
    ("distance to the next verb", Lin::Nearest(Part::Verb, 1)),
];

/// The code of the empty string, which stands for what lies beyond the sentence.
pub(super) const NOTHING: u32 = 0;

/// Symbols that begin with [`NOTHING`].
pub(super) fn symbols() -> Symbols {
    let mut symbols = Symbols::default();
    symbols.add("");
    symbols
}

impl Lin {
    /// The feature's value for the token at `place` in a sentence.
    pub fn value(self, sentence: &[Token], place: usize) -> Value {
        let at = |offset: isize| sentence.get(place.wrapping_add_signed(offset));
        match self {
            Self::Word(offset) => Value::Category(at(offset).map_or(NOTHING, |token| token.word)),
            Self::Tag(offset) => {
                Value::Category(at(offset).map_or(NOTHING, |token| token.tag.code))
            }
            Self::Edge(..0) => Value::Number(place as f64),
            Self::Edge(_) => Value::Number((sentence.len() - 1 - place) as f64),
            Self::Nearest(part, direction) => {
                let mut tokens =
                    (1..=HORIZON as isize).map_while(|distance| at(distance * direction));
                let found = tokens.position(|token| token.tag.part == Some(part));
                Value::Number(found.map_or(f64::NAN, |passed| passed as f64 + 1.0))
            }
        }
    }
}

/// Describes tokens by the folded words and the `pos` tags around them.
///
/// The columns are the word; the previous and next words; the two tags on each side; the numbers
/// of words before and after it in its sentence; and the distances to the next noun, from the last
/// verb and to the next verb. What lies outside the sentence, or over 32 tokens away, is missing.
///
/// ```
/// use lexometry_corpus_index::{Corpus, Position};
/// use lexometry_rulesel::LinFeatures;
///
/// let corpus = Corpus::from_segments(["Find out now"])?;
/// let corpus = corpus.with_layer("pos", ["VERB", "ADP", "ADV"])?;
/// let table = LinFeatures::new().table(&corpus, &[Position(1)])?;
/// assert_eq!((table.len(), table.names().len()), (1, 12));
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct LinFeatures {
    verbs: Option<Vec<String>>,
    nouns: Option<Vec<String>>,
}

impl LinFeatures {
    /// Features for which a tag that begins with V is a verb's, and one that begins with N a
    /// noun's, in either case and except `NUM`. That fits the Universal, Penn and Peking tags.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the tags of verbs.
    pub fn verbs(self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            verbs: Some(tags.into_iter().map(Into::into).collect()),
            ..self
        }
    }

    /// Sets the tags of nouns.
    pub fn nouns(self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            nouns: Some(tags.into_iter().map(Into::into).collect()),
            ..self
        }
    }

    /// A row for the token at each position.
    ///
    /// # Errors
    /// The corpus has no `pos` layer, or no such position.
    pub fn table(&self, corpus: &Corpus, positions: &[Position]) -> Result<Table> {
        let (words, tags) = (corpus.view(), super::tag_view(corpus)?);
        let mut symbols = symbols();
        let word_codes: Vec<u32> = words
            .vocabulary()
            .iter()
            .map(|(_, word)| symbols.add(&fold(word)))
            .collect();
        let tag_codes: Vec<Tag> = tags
            .vocabulary()
            .iter()
            .map(|(_, tag)| self.tag(tag, &mut symbols))
            .collect();
        let token = |at| Token {
            word: word_codes[words.id_at(at).index()],
            tag: tag_codes[tags.id_at(at).index()],
        };
        let tokens: Vec<Token> = (0..corpus.len() as u32).map(Position).map(token).collect();
        let mut rows = Vec::new();
        for &position in positions {
            check::index("position", position.index(), corpus.len())?;
            let sentence = corpus.sentence_at(position).range();
            let place = position.index() - sentence.start;
            rows.push(FEATURES.map(|(_, feature)| feature.value(&tokens[sentence.clone()], place)));
        }
        // Any sentence shows which features are categories and which are numbers.
        let blank = [Token {
            word: NOTHING,
            tag: Tag {
                code: NOTHING,
                part: None,
            },
        }];
        table(
            FEATURES.map(|(name, feature)| (name, feature.value(&blank, 0))),
            &rows,
            &symbols,
        )
    }

    pub(super) fn tag(&self, name: &str, symbols: &mut Symbols) -> Tag {
        let is = |tags: &Option<Vec<String>>, initials: [char; 2]| match tags {
            Some(tags) => tags.iter().any(|tag| tag == name),
            None => name.starts_with(initials) && !name.eq_ignore_ascii_case("NUM"),
        };
        let verb = is(&self.verbs, ['V', 'v']).then_some(Part::Verb);
        Tag {
            code: symbols.add(name),
            part: verb.or(is(&self.nouns, ['N', 'n']).then_some(Part::Noun)),
        }
    }
}

/// A table of the first columns of `rows`. Each is given by its name and any value of its kind.
pub(super) fn table<const N: usize>(
    columns: impl IntoIterator<Item = (&'static str, Value)>,
    rows: &[[Value; N]],
    symbols: &Symbols,
) -> Result<Table> {
    let category = |value| match value {
        Value::Category(code) => symbols.name(code),
        Value::Number(_) => "",
    };
    let number = |value| match value {
        Value::Category(_) => f64::NAN,
        Value::Number(number) => number,
    };
    let mut table = Table::new();
    for (column, (name, kind)) in columns.into_iter().enumerate() {
        let values = rows.iter().map(|row| row[column]);
        table = match kind {
            Value::Category(_) => table.categorical(name, values.map(category))?,
            Value::Number(_) => table.numeric(name, values.map(number))?,
        };
    }
    Ok(table)
}
