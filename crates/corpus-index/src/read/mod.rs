//! Reading files into a corpus: the readers of `lexometry_formats`, joined to the builder.

mod outcomes;
mod pairs;

use std::{fmt, sync::Arc};

use lexometry_formats::{DocumentOptions, FileFilter, InputFile, Tagged, read_documents};
pub(crate) use outcomes::Outcomes;
pub use pairs::BitextReader;

use crate::{
    Corpus, CorpusBuilder, Encoding, Error, Format, Language, Monitor, Quoting, Result, SkipLog,
    Source, Tokenizer,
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
    pub(crate) format: Option<Format>,
    pub(crate) tokenizer: Option<Arc<dyn Tokenizer>>,
    pub(crate) whole_words: bool,
    filter: FileFilter,
    pub(crate) keep_offsets: bool,
    on_skip: Option<SkipHandler>,
    pub(crate) options: DocumentOptions,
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

    /// The encoding of files that have no byte-order mark. By default it is the one that an XML,
    /// HTML or PO file declares, or else UTF-8.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.options.encoding = Some(encoding);
        self
    }

    /// The language, which the corpus records and the tokeniser heeds. Of a bitext file, it is the
    /// side that is read.
    pub fn language(mut self, language: Language) -> Self {
        self.options.language = Some(language);
        self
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

    /// The field or column of a record that holds the text; `text` by default.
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

    /// Keeps each token's bytes and characters for [`Corpus::locate`]. They count in the file as
    /// UTF-8 for prose and the line formats, and in the text field for records. Marked-up formats
    /// have only bytes, which count in the segment's text.
    pub fn keep_offsets(self, keep_offsets: bool) -> Self {
        Self {
            keep_offsets,
            ..self
        }
    }

    /// Whether the cells of a TSV file are quoted; by default that is told from the whole file.
    pub fn quoting(mut self, quoting: Quoting) -> Self {
        self.options.quoting = quoting;
        self
    }

    /// Reads only those files of a folder that match this glob, or another one given in this way.
    /// See [`FileFilter`].
    pub fn include(mut self, glob: impl Into<String>) -> Self {
        self.filter.include.push(glob.into());
        self
    }

    /// Leaves out the files of a folder that match this glob.
    pub fn exclude(mut self, glob: impl Into<String>) -> Self {
        self.filter.exclude.push(glob.into());
        self
    }

    /// Passes over bad records and files, which are otherwise errors. [`skipped`](Self::skipped)
    /// lists them.
    ///
    /// ```
    /// # use lexometry_corpus_index::{Reader, Source};
    /// let records = "{\"text\": \"red fox\"}\n{\"text\": \"cut sho";
    /// let reader = Reader::new().lenient(true);
    /// assert_eq!(reader.read([Source::reader("a.jsonl", records.as_bytes())])?.len(), 2);
    /// assert_eq!(reader.skipped().to_string(), "1 bad record");
    /// assert_eq!(reader.skipped().list()[0].line, Some(2));
    /// # Ok::<(), lexometry_corpus_index::Error>(())
    /// ```
    pub fn lenient(mut self, lenient: bool) -> Self {
        self.options.skipping.lenient = lenient;
        self
    }

    /// Notes what is left out in this log, which other readers may share.
    pub fn skip_log(mut self, log: SkipLog) -> Self {
        self.options.skipping.log = log;
        self
    }

    /// All that this reader and its clones have left out: code blocks, files without prose, bad
    /// records and so on.
    pub fn skipped(&self) -> &SkipLog {
        &self.options.skipping.log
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

    /// Reads paths or [`Source`]s in order. A folder is read in sorted order, without hidden files
    /// and those that hold no prose, and a `.lxm` file is a saved corpus. A `.lxc` folder is a
    /// collection, which is [made one corpus](crate::Collection::to_view) if it fits in memory.
    ///
    /// Segments get the attribute `file`. Those from a folder also get `folder`, the first one
    /// below the one that was named (or that one itself), and `subfolder` for any deeper ones.
    pub fn read<'a>(
        &self,
        sources: impl IntoIterator<Item = impl Into<Source<'a>>>,
    ) -> Result<Corpus> {
        let files = self.list(sources.into_iter().map(Into::into))?;
        if let [only] = &files[..]
            && let Some(path) = only.saved_corpus()
        {
            return open_saved(path);
        }
        let mut builder = self.bare_builder();
        let mut last_format = None;
        let mut outcomes = Outcomes::new(self);
        let total = files.len();
        for (done, file) in files.into_iter().enumerate() {
            self.options.progress.report("reading", done, total)?;
            if let Some(path) = file.saved_corpus() {
                builder.push_corpus(&open_saved(path)?);
                continue;
            }
            let format = self.format_of(&file.source);
            // Setting a tokeniser ends the builder's batch of text, so files of one format share
            // it.
            if last_format.replace(format) != Some(format) {
                self.prepare(&mut builder, format)?;
            }
            let outcome = read_documents(
                file.source,
                format,
                &file.attributes,
                &self.options,
                &mut builder,
            );
            outcomes.take(outcome, file.is_from_folder)?;
        }
        outcomes.finish()?;
        builder.finish()
    }

    pub(crate) fn list<'a>(
        &self,
        sources: impl IntoIterator<Item = Source<'a>>,
    ) -> Result<Vec<InputFile<'a>>> {
        InputFile::list(sources, &self.filter, &self.options.skipping)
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

    pub(crate) fn bare_builder(&self) -> CorpusBuilder {
        let mut builder = CorpusBuilder::new();
        builder
            .keep_offsets(self.keep_offsets)
            .set_progress(self.options.progress.clone());
        if let Some(language) = &self.options.language {
            builder.set_language(language.clone());
        }
        builder
    }

    /// Sets the builder up for text in `format`.
    pub(crate) fn prepare(&self, builder: &mut CorpusBuilder, format: Format) -> Result<()> {
        let tokenizer: Arc<dyn Tokenizer> = match (format, &self.tokenizer, &self.options.language)
        {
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
            .count_lines(format.has_lines());
        Ok(())
    }

    pub(crate) fn format_of(&self, source: &Source) -> Format {
        let unnamed = if self.options.line_for_line {
            Format::Lines
        } else {
            Format::Text
        };
        self.format
            .or_else(|| Format::from_extension(&source.extension()))
            .unwrap_or(unnamed)
    }
}

/// A saved corpus, or a collection as one.
fn open_saved(path: &std::path::Path) -> Result<Corpus> {
    if crate::Collection::is_at(path) {
        return Ok(crate::Collection::open(path)?.to_view()?.corpus().clone());
    }
    Corpus::open(path)
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Reader");
        fields
            .field("format", &self.format)
            .field("language", &self.options.language)
            .finish_non_exhaustive()
    }
}
