//! Reading files into a corpus: the readers of `lexometry_formats`, joined to the builder.

mod pairs;

use std::{fmt, sync::Arc};

use lexometry_formats::{DocumentOptions, InputFile, Tagged, read_documents};
pub use pairs::BitextReader;

use crate::{
    Corpus, CorpusBuilder, Encoding, Error, ErrorKind, Format, Language, Monitor, Result, Source,
    Text, Tokenizer,
    tokenizer::{self, UnicodeWords, WhiteSpace},
};

type SkipHandler = Arc<dyn Fn(&Error) + Send + Sync>;

/// Reads files, folders, streams and saved indexes into one [`Corpus`].
///
/// ```
/// # use lexometry_corpus_index::{Format, Reader, Source};
/// let tagged = Source::reader("fable", "The/DET fox/NOUN ran/VERB".as_bytes());
/// let corpus = Reader::new().format(Format::Tagged).read([tagged])?;
/// assert_eq!(corpus.view().layer("pos")?.frequency("NOUN"), 1);
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Reader {
    format: Option<Format>,
    encoding: Encoding,
    language: Option<Language>,
    tokenizer: Option<Arc<dyn Tokenizer>>,
    whole_words: bool,

    keep_offsets: bool,
    on_skip: Option<SkipHandler>,
    options: DocumentOptions,
}

impl Reader {
    /// A reader of UTF-8 that tells each file's format by its extension, and takes other files for
    /// prose.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads every file in this format, whatever its name.
    pub fn format(self, format: Format) -> Self {
        Self {
            format: Some(format),
            ..self
        }
    }

    /// The encoding of files that have no byte-order mark.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// The language, which the corpus records and the tokeniser heeds.
    pub fn language(self, language: Language) -> Self {
        Self {
            language: Some(language),
            ..self
        }
    }

    /// Splits Chinese, Japanese and other unspaced languages into words by
    /// [`tokenizer::for_words`], instead of into characters.
    pub fn whole_words(self, whole_words: bool) -> Self {
        Self {
            whole_words,
            ..self
        }
    }

    /// The tokeniser for raw text. Formats that come in tokens do not use it.
    pub fn tokenizer(self, tokenizer: impl Tokenizer + 'static) -> Self {
        Self {
            tokenizer: Some(Arc::new(tokenizer)),
            ..self
        }
    }

    /// The JSONL field or CSV column that holds the text; `text` by default.
    pub fn text_field(mut self, name: impl Into<String>) -> Self {
        self.options.text_field = Some(name.into());
        self
    }

    /// The names of a VRT file's columns; by default those that it declares, or else `word`, `pos`
    /// and `lemma`.
    pub fn columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.options.columns = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// Keeps each token's bytes for [`Corpus::locate`]. They count in the file as UTF-8 for prose
    /// and the line formats, in the text field for JSONL and CSV, and in the segment's text for
    /// XML.
    pub fn keep_offsets(self, keep_offsets: bool) -> Self {
        Self {
            keep_offsets,
            ..self
        }
    }

    /// Passes over files that are binary or do not decode, and hands each one's error to `on_skip`.
    pub fn skip_undecodable(self, on_skip: impl Fn(&Error) + Send + Sync + 'static) -> Self {
        Self {
            on_skip: Some(Arc::new(on_skip)),
            ..self
        }
    }

    /// Reports each file, and may cancel the reading.
    pub fn progress(mut self, progress: impl Into<Monitor>) -> Self {
        self.options.progress = progress.into();
        self
    }

    /// Reads paths or [`Source`]s in order. A folder is read in sorted order, without hidden files,
    /// and a `.lxm` file is a saved corpus.
    ///
    /// Segments get the attribute `file`. Those from a folder also get `folder`, the first one
    /// below the one that was named (or that one itself), and `subfolder` for any deeper ones.
    pub fn read<'a>(
        &self,
        sources: impl IntoIterator<Item = impl Into<Source<'a>>>,
    ) -> Result<Corpus> {
        let files = InputFile::list(sources.into_iter().map(Into::into))?;
        if let [only] = &files[..]
            && let Some(path) = only.saved_corpus()
        {
            return Corpus::open(path);
        }
        let mut builder = self.bare_builder();
        let mut last_format = None;
        let total = files.len();
        for (done, file) in files.into_iter().enumerate() {
            self.options.progress.report("reading", done, total)?;
            if let Some(path) = file.saved_corpus() {
                builder.push_corpus(&Corpus::open(path)?);
                continue;
            }
            let Some(text) = self.decode(file.source)? else {
                continue;
            };
            let format = self.format_of(&text);
            // Setting a tokeniser ends the builder's batch of text, so files of one format share
            // it.
            if last_format.replace(format) != Some(format) {
                self.prepare(&mut builder, format)?;
            }
            read_documents(&text, format, &file.attributes, &self.options, &mut builder)?;
        }
        builder.finish()
    }

    /// A builder with this reader's language, tokeniser and options, for text that is not in files.
    ///
    /// # Errors
    /// If whole words need a cargo feature that is off.
    pub fn builder(&self) -> Result<CorpusBuilder> {
        let mut builder = self.bare_builder();
        self.prepare(&mut builder, self.format.unwrap_or_default())?;
        Ok(builder)
    }

    fn bare_builder(&self) -> CorpusBuilder {
        let mut builder = CorpusBuilder::new();
        builder
            .keep_offsets(self.keep_offsets)
            .set_progress(self.options.progress.clone());
        if let Some(language) = &self.language {
            builder.set_language(language.clone());
        }
        builder
    }

    /// Sets the builder up for text in `format`.
    fn prepare(&self, builder: &mut CorpusBuilder, format: Format) -> Result<()> {
        let tokenizer: Arc<dyn Tokenizer> = match (format, &self.tokenizer, &self.language) {
            (Format::Conllu | Format::Vrt, ..) => return Ok(()),
            (Format::Tokens, ..) => Arc::new(WhiteSpace),
            (Format::Tagged, ..) => Arc::new(Tagged),
            (_, Some(chosen), _) => chosen.clone(),
            (_, None, Some(language)) if self.whole_words => tokenizer::for_words(language)?,
            (_, None, Some(language)) => Arc::new(UnicodeWords::for_language(language)),
            (_, None, None) => Arc::new(UnicodeWords::new()),
        };
        builder
            .set_tokenizer(tokenizer)
            .count_lines(format != Format::Jsonl);
        Ok(())
    }

    /// A file's text, unless it is passed over.
    fn decode(&self, source: Source) -> Result<Option<Text>> {
        match (source.decode(self.encoding), &self.on_skip) {
            (Err(error), Some(on_skip)) if error.kind() == ErrorKind::Decoding => {
                on_skip(&error);
                Ok(None)
            }
            (text, _) => text.map(Some),
        }
    }

    fn format_of(&self, text: &Text) -> Format {
        let unnamed = if self.options.line_for_line {
            Format::Lines
        } else {
            Format::Text
        };
        self.format
            .or_else(|| Format::from_extension(&text.extension()))
            .unwrap_or(unnamed)
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Reader");
        fields
            .field("format", &self.format)
            .field("language", &self.language)
            .finish_non_exhaustive()
    }
}
