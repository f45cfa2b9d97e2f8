//! Two corpora that translate each other.

use std::{io::Write, path::Path};

use lexometry_formats::pairs;

use crate::{BitextReader, Corpus, Error, Language, Result, SegmentId, Span};

/// Two corpora whose segments correspond one to one. A segment may be empty, so rows stay in step.
///
/// ```
/// # use lexometry_corpus_index::Bitext;
/// let bitext = Bitext::from_pairs([("the house", "la maison"), ("untranslated", "")])?;
/// assert_eq!(bitext.len(), 2);
/// assert_eq!(bitext.text(0), ("the house".into(), "la maison".into()));
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bitext {
    source: Corpus,
    target: Corpus,
}

impl Bitext {
    /// Pairs two corpora that have equally many segments.
    pub fn new(source: Corpus, target: Corpus) -> Result<Self> {
        let (source_len, target_len) = (source.segment_count(), target.segment_count());
        if source_len != target_len {
            return Err(Error::parameter(format!(
                "the sides do not correspond: the source has {source_len} segments and the target {target_len}"
            )));
        }
        Ok(Self { source, target })
    }

    /// Reads a `.tmx`, `.tsv`, `.csv` or `.bitext` file with a default [`BitextReader`].
    pub fn read(path: impl AsRef<Path>, source: Language, target: Language) -> Result<Self> {
        BitextReader::new()
            .languages(source, target)
            .read(path.as_ref())
    }

    /// Pairs of raw text, split by the default tokeniser. [`BitextReader::pairs`] has more options.
    pub fn from_pairs(
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self> {
        BitextReader::new().pairs(pairs)
    }

    /// The first side.
    pub fn source(&self) -> &Corpus {
        &self.source
    }

    /// The second side.
    pub fn target(&self) -> &Corpus {
        &self.target
    }

    /// The same pairs with the sides exchanged.
    pub fn reversed(&self) -> Self {
        Self {
            source: self.target.clone(),
            target: self.source.clone(),
        }
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.source.segment_count()
    }

    /// Whether there are no pairs.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The tokens of a pair, in the source and in the target.
    pub fn pair(&self, row: usize) -> (Span, Span) {
        let segment = SegmentId(row as u32);
        (self.source.segment(segment), self.target.segment(segment))
    }

    /// The tokens of every pair.
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = (Span, Span)> + Clone {
        self.source.segments().zip(self.target.segments())
    }

    /// A pair as it was written.
    pub fn text(&self, row: usize) -> (String, String) {
        let (source, target) = self.pair(row);
        (self.source.text(source), self.target.text(target))
    }

    /// Writes a header and then a pair a line, without quoting.
    pub fn write_tsv(&self, out: impl Write) -> Result<()> {
        pairs::write_tsv(out, (0..self.len()).map(|row| self.text(row)))
    }

    /// Writes TMX 1.4b.
    ///
    /// # Errors
    /// If either side has no [language](Corpus::language).
    pub fn write_tmx(&self, out: impl Write) -> Result<()> {
        let (Some(from), Some(to)) = (self.source.language(), self.target.language()) else {
            return Err(Error::parameter("TMX needs the two languages to be named"));
        };
        pairs::write_tmx(out, [from, to], (0..self.len()).map(|row| self.text(row)))
    }
}
