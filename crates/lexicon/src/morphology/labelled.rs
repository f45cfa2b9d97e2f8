//! Words with known types.

use foldhash::HashSet;
use lexometry_base::{
    Source, Text,
    table::{Row, Sheet},
};

use super::{Word, parse_word, syllable::Syllable};
use crate::{Error, Result};

/// Two-character words, each with a label from any set. A row that is repeated counts once.
///
/// ```
/// use lexometry_lexicon::LabelledWords;
///
/// let words = LabelledWords::new([("財富", "parallel"), ("失控", "verb-object")])?;
/// assert_eq!(words.iter().last(), Some(("失控", "verb-object")));
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LabelledWords(pub(super) Vec<Labelled>);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Labelled {
    pub text: String,
    pub word: Word,
    pub label: String,
    /// Its pronunciation, if that was given.
    pub syllables: Option<[Syllable; 2]>,
}

impl LabelledWords {
    /// Collects words and their labels.
    ///
    /// # Errors
    /// If a word is not two Han characters, or its label is blank.
    pub fn new<W: AsRef<str>, L: AsRef<str>>(
        pairs: impl IntoIterator<Item = (W, L)>,
    ) -> Result<Self> {
        let rows = pairs
            .into_iter()
            .map(|(word, label)| Labelled::new(word.as_ref(), label.as_ref()));
        Ok(Self::distinct(rows.collect::<Result<_>>()?))
    }

    /// Reads a UTF-8 table from a path or a [`Source`]; see [`parse`](Self::parse).
    ///
    /// # Errors
    /// If it cannot be read or parsed.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Self::parse(&source.into().decode(Default::default())?)
    }

    /// Parses TSV or CSV. A header names the columns `word` and `type` (or `label`); with none,
    /// they are the first two. A further column may give pronunciations.
    ///
    /// # Errors
    /// Names the line of a word that is not two Han characters, or that has no label.
    pub fn parse(text: &Text) -> Result<Self> {
        let table = Sheet::parse(text)?;
        if table.rows().iter().all(|row| row.width() < 2) {
            let problem = "expected words and their types in two columns, which a .tsv file \
                separates by tabs";
            return Err(text.error(1, problem));
        }
        let header = table.find_header(|row| row.column("word").is_some() && row.width() > 1)?;
        let column = |name| header.and_then(|(header, _)| header.column(name));
        let word = column("word").unwrap_or(0);
        let label = column("type")
            .or(column("label"))
            .unwrap_or(usize::from(word == 0));
        let rows = header
            .map_or(table.rows(), |(_, rows)| rows)
            .iter()
            .map(|row| Labelled::of_row(row, word, label).map_err(|it| text.error(row.line, it)));
        Ok(Self::distinct(rows.collect::<Result<_, _>>()?))
    }

    pub(super) fn distinct(mut rows: Vec<Labelled>) -> Self {
        let mut seen = HashSet::default();
        rows.retain(|row| seen.insert(row.clone()));
        Self(rows)
    }

    /// Each word and its label, in the order given.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|row| (row.text.as_str(), row.label.as_str()))
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no word.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Labelled {
    fn of_row(row: &Row, word: usize, label: usize) -> Result<Self> {
        let further = (0..row.width()).filter(|&column| column != label);
        Ok(Self {
            syllables: Syllable::among(further.map(|column| row.get(column)))?,
            ..Self::new(row.get(word), row.get(label))?
        })
    }

    pub fn new(text: &str, label: &str) -> Result<Self> {
        // Some programs quote the cells of TSV too.
        let [text, label] = [text, label].map(|cell| cell.trim().trim_matches('"'));
        let word = parse_word(text)?;
        match label {
            "" => Err(Error::parameter(format!(
                "`{text}` has no type; put it in a second column"
            ))),
            label => Ok(Self {
                text: text.into(),
                word,
                syllables: None,
                label: super::MorphologicalType::from_name(label)
                    .map_or(label, |known| known.name())
                    .into(),
            }),
        }
    }
}
