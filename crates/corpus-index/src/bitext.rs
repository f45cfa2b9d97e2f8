//! Two corpora that translate each other.

use std::{io::Write, path::Path};

use crate::{BitextReader, Corpus, Error, Language, Result, SegmentId, Span, escape};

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
        match (source.segment_count(), target.segment_count()) {
            (source_len, target_len) if source_len != target_len => Err(Error::UnequalSides {
                source_len,
                target_len,
            }),
            _ => Ok(Self { source, target }),
        }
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
    pub fn write_tsv(&self, mut out: impl Write) -> Result<()> {
        writeln!(out, "source\ttarget")?;
        for (source, target) in (0..self.len()).map(|row| self.text(row)) {
            writeln!(out, "{}\t{}", escape::tsv(&source), escape::tsv(&target))?;
        }
        Ok(out.flush()?)
    }

    /// Writes TMX 1.4b.
    ///
    /// # Errors
    /// If either side has no [language](Corpus::language).
    pub fn write_tmx(&self, mut out: impl Write) -> Result<()> {
        let (from, to) = self
            .source
            .language()
            .zip(self.target.language())
            .ok_or(Error::NoLanguages)?;
        let version = env!("CARGO_PKG_VERSION");
        writeln!(
            out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<tmx version=\"1.4\">"
        )?;
        writeln!(
            out,
            "<header creationtool=\"Lexometry\" creationtoolversion=\"{version}\" segtype=\"sentence\" o-tmf=\"none\" \
             adminlang=\"en\" srclang=\"{from}\" datatype=\"plaintext\"/>\n<body>"
        )?;
        for (source, target) in (0..self.len()).map(|row| self.text(row)) {
            writeln!(out, "<tu>")?;
            for (language, text) in [(from, source), (to, target)] {
                writeln!(
                    out,
                    "  <tuv xml:lang=\"{language}\"><seg>{}</seg></tuv>",
                    escape::xml(&text)
                )?;
            }
            writeln!(out, "</tu>")?;
        }
        writeln!(out, "</body>\n</tmx>")?;
        Ok(out.flush()?)
    }
}
