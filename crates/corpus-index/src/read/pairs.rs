//! Reading bitexts.

use lexometry_formats::{
    InputFile,
    pairs::{self, PairOptions, TextPair, read_pairs},
};

use super::{Outcomes, Reader};
use crate::{
    Bitext, BitextFormat, Corpus, Encoding, Error, Format, Language, Monitor, Quoting, Result,
    SkipLog, SkipReason, Source, Text, Tokenizer,
};

/// Reads a [`Bitext`] from one file, two files or a folder. Where the languages are known, unspaced
/// ones are split into words by [`for_words`](crate::tokenizer::for_words).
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
        let side = Reader::new().whole_words(true);
        Self::of_sides(side.clone(), side)
    }

    /// A reader that has each side read by a [`Reader`] of yours. One file with both sides is
    /// found and decoded as the source's reader would.
    pub fn of_sides(source: Reader, target: Reader) -> Self {
        let layout = source.format.and_then(Format::bitext_layout);
        let mut sides = [source, target];
        for side in &mut sides {
            side.options.line_for_line = true;
        }
        Self {
            sides,
            layout,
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
        self.with_sides(|side| side.whole_words(whole_words))
    }

    /// The format of each side: of two files, or `Tokens` or `Tagged` for the cells of one.
    pub fn format(self, format: Format) -> Self {
        Self {
            sides: self.sides.map(|side| side.format(format)),
            layout: self.layout.or(format.bitext_layout()),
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
        self.with_sides(|side| side.encoding(encoding))
    }

    /// See [`Reader::quoting`].
    pub fn quoting(self, quoting: Quoting) -> Self {
        self.with_sides(|side| side.quoting(quoting))
    }

    /// See [`Reader::include`].
    pub fn include(self, glob: &str) -> Self {
        self.with_sides(|side| side.include(glob))
    }

    /// See [`Reader::exclude`].
    pub fn exclude(self, glob: &str) -> Self {
        self.with_sides(|side| side.exclude(glob))
    }

    /// See [`Reader::lenient`].
    pub fn lenient(self, lenient: bool) -> Self {
        self.with_sides(|side| side.lenient(lenient))
    }

    /// See [`Reader::skip_log`].
    pub fn skip_log(self, log: SkipLog) -> Self {
        self.with_sides(|side| side.skip_log(log.clone()))
    }

    /// See [`Reader::skipped`].
    pub fn skipped(&self) -> &SkipLog {
        self.sides[0].skipped()
    }

    fn with_sides(self, change: impl Fn(Reader) -> Reader) -> Self {
        Self {
            sides: self.sides.map(change),
            ..self
        }
    }

    /// Reports progress, and may cancel the reading.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        let progress = progress.into();
        self.with_sides(|side| side.progress(progress.clone()))
    }

    /// Reads one file that holds both sides, or a folder of such files. A table's header names the
    /// languages, or `source` and `target`; a table without one has two columns.
    ///
    /// Each file is a document. Those in a folder that are no bitexts, or lack the languages, are
    /// [counted](Self::skipped) and passed over.
    pub fn read<'a>(&self, source: impl Into<Source<'a>>) -> Result<Bitext> {
        let mut outcomes = Outcomes::new(&self.sides[0]);
        let files = self.decode(source.into(), &mut outcomes)?;
        let mut options = self.options();
        let mut parts = Vec::new();
        for file in &files {
            let outcome = read_pairs(&file.text, file.layout, &options);
            // Unless languages were asked for, the first file's are those of all.
            let may_differ = file.is_from_folder && self.sides[0].options.language.is_some();
            if let Some(found) = outcomes.take(outcome, may_differ)? {
                options.languages = options.languages.or(found.languages.clone());
                parts.push((file, found));
            }
        }
        outcomes.finish()?;

        let mut reader = self.clone();
        if let Some([source, target]) = parts.iter().find_map(|(_, it)| it.languages.clone()) {
            reader = reader.languages(source, target);
        }
        if files.iter().all(|file| file.layout == BitextFormat::Bars) {
            reader = reader.format(self.sides[0].format.unwrap_or(Format::Tokens));
        }
        let parts = parts.iter().map(|(file, found)| Part {
            file: Some(file),
            pairs: &found.pairs,
        });
        reader.build(&parts.collect::<Vec<_>>())
    }

    /// The files of pairs that a source is or holds.
    fn decode(&self, source: Source, outcomes: &mut Outcomes) -> Result<Vec<PairFile>> {
        let (name, options) = (source.name(), self.options());
        let mut files = Vec::new();
        let mut has_bitext = false;
        for InputFile {
            source,
            attributes,
            is_from_folder,
            ..
        } in self.sides[0].list([source])?
        {
            let Some(layout) = self
                .layout
                .or(BitextFormat::from_extension(&source.extension()))
            else {
                self.skipped()
                    .add(SkipReason::NoBitext, &source.name(), None);
                continue;
            };
            has_bitext = true;
            match source
                .read()
                .and_then(|it| pairs::decode(it, layout, &options))
            {
                Ok(text) => files.push(PairFile {
                    text,
                    layout,
                    attributes,
                    is_from_folder,
                }),
                Err(error) => _ = outcomes.take::<()>(Err(error), false)?,
            }
        }
        if !has_bitext {
            let problem = "a bitext in one file is .tmx, .xlf, .po, .tsv, .csv or .bitext; name \
                           its layout, or give two files";
            return Err(Error::syntax(problem).in_file(name));
        }
        Ok(files)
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
        self.build(&[Part {
            file: None,
            pairs: &numbered.collect::<Vec<_>>(),
        }])
    }

    fn options(&self) -> PairOptions {
        let [source, target] = self
            .sides
            .each_ref()
            .map(|side| side.options.language.clone());
        let mut options = PairOptions::default();
        options.languages = source.zip(target).map(Into::into);
        options.columns = self.columns.clone();
        let shared = &self.sides[0].options;
        options.encoding = shared.encoding;
        options.quoting = shared.quoting;
        options.skipping = shared.skipping.clone();
        options
    }

    fn build(&self, parts: &[Part]) -> Result<Bitext> {
        Bitext::new(self.build_side(0, parts)?, self.build_side(1, parts)?)
    }

    fn build_side(&self, side: usize, parts: &[Part]) -> Result<Corpus> {
        const PAIRS_BETWEEN_REPORTS: usize = 1 << 14;
        let total: usize = parts.iter().map(|part| part.pairs.len()).sum();
        let progress = &self.sides[side].options.progress;
        let mut builder = self.sides[side].builder()?;
        builder.count_lines(false);
        let mut done = 0;
        for Part { file, pairs } in parts {
            let name = file.map_or("pairs", |file| file.text.name());
            builder.start_document(name);
            if let Some(file) = file {
                for (name, value) in &file.attributes {
                    builder.set_attribute(name, value);
                }
                builder.set_attribute("file", name);
            }
            for pair in *pairs {
                if done % PAIRS_BETWEEN_REPORTS == 0 {
                    progress.report("reading", side * total + done, 2 * total)?;
                }
                pair.report(side, name, &mut builder);
                done += 1;
            }
        }
        builder.finish()
    }
}

struct PairFile {
    text: Text,
    layout: BitextFormat,
    attributes: Vec<(&'static str, String)>,
    is_from_folder: bool,
}

/// The pairs that make one document.
struct Part<'a> {
    file: Option<&'a PairFile>,
    pairs: &'a [TextPair<'a>],
}

/// The number of segments up to the last one that has a token.
fn filled_segments(side: &Corpus) -> usize {
    let filled = side
        .segments()
        .enumerate()
        .filter(|(_, segment)| !segment.is_empty());
    filled.last().map_or(0, |(number, _)| number + 1)
}
