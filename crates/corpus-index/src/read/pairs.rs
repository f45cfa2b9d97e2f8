//! Reading bitexts.

use std::borrow::Cow;

use super::{BitextFormat, Format, Reader, tmx};
use crate::{
    Bitext, Corpus, Encoding, Language, Monitor, Result, Source, Text, Tokenizer,
    table::{Row, Table},
};

/// A pair's line and its two sides.
pub(super) type Pair<'a> = (usize, [Cow<'a, str>; 2]);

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
        let side = Reader {
            whole_words: true,
            line_for_line: true,
            ..Reader::new()
        };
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
        let unknown = |_| {
            text.error(1, "a bitext in one file is .tmx, .tsv, .csv or .bitext; name its layout, or give two files")
        };
        match self
            .layout
            .map_or_else(|| text.extension().parse().map_err(unknown), Ok)?
        {
            BitextFormat::Tmx => {
                let (pairs, languages) = tmx::read(&text, self.known_languages())?;
                self.with_languages(languages).build(text.name(), pairs)
            }
            BitextFormat::Table => self.read_table(&text),
            BitextFormat::Bars => {
                let filled = text.lines().filter(|(_, line)| !line.trim().is_empty());
                let pairs =
                    filled.map(
                        |(number, line)| match line.split("|||").collect::<Vec<_>>()[..] {
                            [source, target] => Ok((number, [source.into(), target.into()])),
                            _ => Err(text.error(number, "expected `source ||| target`")),
                        },
                    );
                let format = self.sides[0].format.unwrap_or(Format::Tokens);
                self.clone()
                    .format(format)
                    .build(text.name(), pairs.collect::<Result<Vec<_>>>()?)
            }
        }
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
        let filled = |side: &Corpus| {
            side.segments()
                .enumerate()
                .filter(|(_, it)| !it.is_empty())
                .last()
                .map_or(0, |(n, _)| n + 1)
        };
        let rows = filled(&sides[0]).max(filled(&sides[1]));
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
        self.build(
            "pairs",
            (1..)
                .zip(
                    pairs
                        .iter()
                        .map(|(source, target)| [source.as_ref().into(), target.as_ref().into()]),
                )
                .collect(),
        )
    }

    fn known_languages(&self) -> Option<[Language; 2]> {
        Some([
            self.sides[0].language.clone()?,
            self.sides[1].language.clone()?,
        ])
    }

    fn with_languages(&self, languages: Option<[Language; 2]>) -> Self {
        languages.map_or(self.clone(), |[source, target]| {
            self.clone().languages(source, target)
        })
    }

    fn read_table(&self, text: &Text) -> Result<Bitext> {
        let table = Table::parse(text)?;
        let languages = self.known_languages().or_else(|| {
            table
                .rows()
                .iter()
                .find(|row| row.width() > 1)
                .and_then(two_languages)
        });
        let columns_of = |row: &Row| match &self.columns {
            Some([source, target]) => Some([row.column(source)?, row.column(target)?]),
            None => (row
                .column("source")
                .zip(row.column("target"))
                .map(<[usize; 2]>::from))
            .or_else(|| language_columns(row, languages.as_ref()?)),
        };
        let header = match &self.columns {
            Some([source, target]) => Some(table.header(&[source, target])?),
            None => table.optional_header(|row| columns_of(row).is_some())?,
        };
        let (columns, rows) = header.map_or(([0, 1], table.rows()), |(header, rows)| {
            (columns_of(header).unwrap_or([0, 1]), rows)
        });
        let misfit = |row: &&Row| row.cells().len() < 2 || header.is_none() && row.width() > 2;
        if let Some(row) = rows.iter().find(misfit) {
            let problem = format!(
                "expected two columns, or a header that names them; found {}",
                row.width()
            );
            return Err(text.error(row.line, problem));
        }
        let pairs = rows
            .iter()
            .map(|row| (row.line, columns.map(|column| row.get(column).into())));
        self.with_languages(languages)
            .build(text.name(), pairs.collect())
    }

    fn build(&self, name: &str, pairs: Vec<Pair>) -> Result<Bitext> {
        let side = |side: usize| {
            let mut builder = self.sides[side].builder();
            builder.start_document(name);
            for (done, (line, sides)) in pairs.iter().enumerate() {
                if done % (1 << 14) == 0 {
                    self.sides[side].progress.report(
                        "reading",
                        side * pairs.len() + done,
                        2 * pairs.len(),
                    )?;
                }
                builder.set_line(*line).push_text(&sides[side]);
            }
            builder.finish()
        };
        Bitext::new(side(0)?, side(1)?)
    }
}

/// The languages of a row such as `en`, `ja`.
fn two_languages(row: &Row) -> Option<[Language; 2]> {
    let known = |cell: &str| {
        cell.parse::<Language>()
            .ok()
            .filter(|it| isolang::Language::from_639_1(it.code()).is_some())
    };
    Some([known(row.get(0))?, known(row.get(1))?])
        .filter(|[source, target]| source != target && row.width() == 2)
}

fn language_columns(row: &Row, languages: &[Language; 2]) -> Option<[usize; 2]> {
    let column = |wanted: &Language| {
        let fits = |cell: &str| {
            cell.parse()
                .is_ok_and(|found: Language| wanted.covers(&found) || found.covers(wanted))
        };
        row.column(wanted.tag())
            .or_else(|| row.cells().position(fits))
    };
    Some([column(&languages[0])?, column(&languages[1])?])
        .filter(|[source, target]| source != target)
}
