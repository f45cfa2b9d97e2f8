//! Reading bitexts.

use lexometry_formats::pairs::{PairOptions, TextPair, read_pairs};

use super::Reader;
use crate::{
    Bitext, BitextFormat, Corpus, Encoding, Format, Language, Monitor, Result, Source, Tokenizer,
};

/// Reads a [`Bitext`] from one file or two. Where the languages are known, unspaced ones are split
/// into words by [`for_words`](crate::tokenizer::for_words).
///
/// ```
/// # use lexometry_corpus_index::{BitextReader, Language, Source};
/// let table = Source::reader("pairs.csv", "id,FR,EN\n1,la maison,the house\n".as_bytes());
/// let bitext = BitextReader::new().languages(Language::ENGLISH, Language::FRENCH).read(table)?;
/// assert_eq!(bitext.text(0), ("the house".into(), "la maison".into()));
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BitextReader {
    sides: [Reader; 2],
    layout: Option<BitextFormat>,
    columns: Option<[String; 2]>,
}

impl Default for BitextReader {
    fn default() -> Self {
        Self::new()
    }
}

impl BitextReader {
    /// A reader of UTF-8 that tells a file's layout by its extension.
    pub fn new() -> Self {
        let mut side = Reader::new().whole_words(true);
        side.options.line_for_line = true;
        Self {
            sides: [side.clone(), side],
            layout: None,
            columns: None,
        }
    }

    /// The languages, which pick a TMX's variants, a table's columns and the tokenisers.
    pub fn languages(self, source: Language, target: Language) -> Self {
        let [first, second] = self.sides;
        Self {
            sides: [first.language(source), second.language(target)],
            ..self
        }
    }

    /// The tokeniser for raw source text.
    pub fn source_tokenizer(self, tokenizer: impl Tokenizer + 'static) -> Self {
        let [source, target] = self.sides;
        Self {
            sides: [source.tokenizer(tokenizer), target],
            ..self
        }
    }

    /// The tokeniser for raw target text.
    pub fn target_tokenizer(self, tokenizer: impl Tokenizer + 'static) -> Self {
        let [source, target] = self.sides;
        Self {
            sides: [source, target.tokenizer(tokenizer)],
            ..self
        }
    }

    /// See [`Reader::whole_words`]. Here it is on by default.
    pub fn whole_words(self, whole_words: bool) -> Self {
        Self {
            sides: self.sides.map(|side| side.whole_words(whole_words)),
            ..self
        }
    }

    /// The format of each side: of two files, or `Tokens` or `Tagged` for the cells of one.
    pub fn format(self, format: Format) -> Self {
        Self {
            sides: self.sides.map(|side| side.format(format)),
            ..self
        }
    }

    /// The layout of one file, whatever its name.
    pub fn layout(self, layout: BitextFormat) -> Self {
        Self {
            layout: Some(layout),
            ..self
        }
    }

    /// The names of a table's source and target columns.
    pub fn columns(self, source: impl Into<String>, target: impl Into<String>) -> Self {
        Self {
            columns: Some([source.into(), target.into()]),
            ..self
        }
    }

    /// The encoding of files that have no byte-order mark.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self {
            sides: self.sides.map(|side| side.encoding(encoding)),
            ..self
        }
    }

    /// Reports progress, and may cancel the reading.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        let progress = progress.into();
        Self {
            sides: self.sides.map(|side| side.progress(progress.clone())),
            ..self
        }
    }

    /// Reads one file that holds both sides. A table's header names the languages, or `source` and
    /// `target`; a table without one has two columns.
    pub fn read<'a>(&self, source: impl Into<Source<'a>>) -> Result<Bitext> {
        let text = source.into().decode(self.sides[0].encoding)?;
        let Some(layout) = self.layout.or_else(|| text.extension().parse().ok()) else {
            let problem = "a bitext in one file is .tmx, .tsv, .csv or .bitext; name its layout, \
                           or give two files";
            return Err(text.error(1, problem));
        };
        let found = read_pairs(&text, layout, &self.options())?;
        let mut reader = self.clone();
        if let Some([source, target]) = found.languages {
            reader = reader.languages(source, target);
        }
        if layout == BitextFormat::Bars {
            reader = reader.format(self.sides[0].format.unwrap_or(Format::Tokens));
        }
        reader.build(text.name(), &found.pairs)
    }

    /// Reads two files or folders whose segments correspond. Unless the format says otherwise each
    /// line is one, blank lines too.
    pub fn read_pair<'a>(
        &self,
        source: impl Into<Source<'a>>,
        target: impl Into<Source<'a>>,
    ) -> Result<Bitext> {
        let sides = [self.sides[0].read([source])?, self.sides[1].read([target])?];
        // One file often has more blank lines at its end than the other.
        let rows = filled_segments(&sides[0]).max(filled_segments(&sides[1]));
        let [source, target] = sides.map(|side| {
            if side.segment_count() > rows {
                side.first_segments(rows)
            } else {
                side
            }
        });
        Bitext::new(source, target)
    }

    /// A bitext of your own pairs of strings.
    pub fn pairs(
        &self,
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Bitext> {
        let pairs: Vec<_> = pairs.into_iter().collect();
        let numbered = (1..).zip(&pairs).map(|(line, (source, target))| {
            TextPair::new(line, [source.as_ref(), target.as_ref()])
        });
        self.build("pairs", &numbered.collect::<Vec<_>>())
    }

    fn options(&self) -> PairOptions {
        let [source, target] = self.sides.each_ref().map(|side| side.language.clone());
        let mut options = PairOptions::default();
        options.languages = source.zip(target).map(Into::into);
        options.columns = self.columns.clone();
        options
    }

    fn build(&self, name: &str, pairs: &[TextPair]) -> Result<Bitext> {
        const PAIRS_BETWEEN_REPORTS: usize = 1 << 14;
        let build_side = |side: usize| {
            let reader = &self.sides[side];
            let mut builder = reader.builder()?;
            builder.start_document(name);
            for (row, pair) in pairs.iter().enumerate() {
                if row % PAIRS_BETWEEN_REPORTS == 0 {
                    let done = side * pairs.len() + row;
                    reader
                        .options
                        .progress
                        .report("reading", done, 2 * pairs.len())?;
                }
                builder.set_line(pair.line).push_text(&pair.sides[side]);
            }
            builder.finish()
        };
        Bitext::new(build_side(0)?, build_side(1)?)
    }
}

/// The number of segments up to the last one that has a token.
fn filled_segments(side: &Corpus) -> usize {
    let filled = side
        .segments()
        .enumerate()
        .filter(|(_, segment)| !segment.is_empty());
    filled.last().map_or(0, |(number, _)| number + 1)
}
