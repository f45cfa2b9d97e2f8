//! Reading corpora from files. The readers use only the public [`CorpusBuilder`].

mod conllu;
mod elements;
mod format;
mod lines;
mod markup;
mod pairs;
mod records;
mod tmx;
mod vrt;
mod xml;

use std::{fmt, path::Path, sync::Arc};

pub use format::{BitextFormat, Format};
pub use pairs::BitextReader;
use walkdir::WalkDir;

use crate::{
    Corpus, CorpusBuilder, Encoding, Error, Language, Monitor, Result, Source, Text, Tokenizer,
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
    text_field: Option<String>,
    columns: Option<Vec<String>>,
    keep_offsets: bool,
    on_skip: Option<SkipHandler>,
    progress: Monitor,
    /// A side of a bitext, in which a blank line is an empty segment.
    line_for_line: bool,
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
    pub fn text_field(self, name: impl Into<String>) -> Self {
        Self {
            text_field: Some(name.into()),
            ..self
        }
    }

    /// The names of a VRT file's columns; by default those that it declares, or else `word`, `pos`
    /// and `lemma`.
    pub fn columns(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            columns: Some(names.into_iter().map(Into::into).collect()),
            ..self
        }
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
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            progress: progress.into(),
            ..self
        }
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
        let mut files = Vec::new();
        for source in sources.into_iter().map(Into::into) {
            match source.file().filter(|path| path.is_dir()) {
                Some(folder) => list_folder(folder, &mut files)?,
                None => files.push((source, Vec::new())),
            }
        }
        let (mut builder, total) = (self.builder(), files.len());
        let mut current = None;
        for (done, (source, attributes)) in files.into_iter().enumerate() {
            self.progress.report("reading", done, total)?;
            if let Some(path) = source.file().filter(|path| {
                path.extension()
                    .is_some_and(|it| it.eq_ignore_ascii_case("lxm"))
            }) {
                match Corpus::open(path)? {
                    corpus if total == 1 => return Ok(corpus),
                    corpus => builder.push_corpus(&corpus),
                };
                continue;
            }
            match (source.decode(self.encoding), &self.on_skip) {
                (
                    Err(error @ (Error::Undecodable { .. } | Error::Binary { .. })),
                    Some(on_skip),
                ) => on_skip(&error),
                (text, _) => self.read_text(&text?, &attributes, &mut builder, &mut current)?,
            }
        }
        builder.finish()
    }

    /// A builder with this reader's language, tokeniser and options, for text that is not in files.
    pub fn builder(&self) -> CorpusBuilder {
        let mut builder = CorpusBuilder::new();
        builder
            .keep_offsets(self.keep_offsets)
            .set_progress(self.progress.clone());
        builder.set_tokenizer(self.tokenizer_for(self.format.unwrap_or_default()));
        if let Some(language) = &self.language {
            builder.set_language(language.clone());
        }
        builder
    }

    fn tokenizer_for(&self, format: Format) -> Arc<dyn Tokenizer> {
        match (format, &self.tokenizer, &self.language) {
            (Format::Tokens, ..) => Arc::new(WhiteSpace),
            (Format::Tagged, ..) => Arc::new(lines::Tagged),
            (_, Some(chosen), _) => chosen.clone(),
            (_, None, Some(language)) if self.whole_words => tokenizer::for_words(language),
            (_, None, language) => Arc::new(
                language
                    .as_ref()
                    .map(UnicodeWords::for_language)
                    .unwrap_or_default(),
            ),
        }
    }

    /// `current` is the format that the builder is set for. Setting it again would end its batch of
    /// text.
    fn read_text(
        &self,
        text: &Text,
        attributes: &[(&str, String)],
        builder: &mut CorpusBuilder,
        current: &mut Option<Format>,
    ) -> Result<()> {
        let unnamed = if self.line_for_line {
            Format::Lines
        } else {
            Format::Text
        };
        let format = self
            .format
            .or_else(|| Format::from_extension(&text.extension()))
            .unwrap_or(unnamed);
        if current.replace(format) != Some(format) {
            builder
                .set_tokenizer(self.tokenizer_for(format))
                .count_lines(format != Format::Jsonl);
        }
        let mut file = File {
            text,
            builder,
            attributes,
            documents: 0,
            progress: &self.progress,
        };
        let field = self.text_field.as_deref().unwrap_or("text");
        match format {
            Format::Text => _ = file.document().push_prose(text.raw()),
            Format::Lines | Format::Tokens | Format::Tagged => {
                lines::read(&mut file, format, self.line_for_line)?
            }
            Format::Conllu => conllu::read(&mut file)?,
            Format::Vrt => vrt::read(&mut file, self.columns.as_deref())?,
            Format::Xml => xml::read(&mut file)?,
            Format::Jsonl => records::read_jsonl(&mut file, field)?,
            Format::Csv => records::read_table(&mut file, field)?,
        }
        file.document();
        Ok(())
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

fn list_folder(root: &Path, files: &mut Vec<(Source, Vec<(&str, String)>)>) -> Result<()> {
    let own_name = root
        .canonicalize()
        .map_err(Error::io(root))?
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    for entry in WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(shown)
    {
        let entry = entry
            .map_err(|error| Error::io(error.path().unwrap_or(root).to_owned())(error.into()))?;
        // An index that was saved beside its sources would count them all twice.
        if entry.file_type().is_file()
            && entry
                .path()
                .extension()
                .is_none_or(|extension| extension != "lxm")
        {
            let folders = entry
                .path()
                .parent()
                .and_then(|parent| parent.strip_prefix(root).ok());
            let mut folders = folders
                .into_iter()
                .flatten()
                .map(|name| name.to_string_lossy().into_owned());
            let folder = folders.next().unwrap_or_else(|| own_name.clone());
            let attributes = vec![
                ("folder", folder),
                ("subfolder", folders.collect::<Vec<_>>().join("/")),
            ];
            files.push((Source::path(entry.path()), attributes));
        }
    }
    Ok(())
}

/// One file on its way into the builder.
struct File<'a> {
    text: &'a Text,
    builder: &'a mut CorpusBuilder,
    attributes: &'a [(&'a str, String)],
    documents: usize,
    progress: &'a Monitor,
}

impl<'a> File<'a> {
    /// Begins a document, named by its own id or else after the file.
    fn start_document(&mut self, id: Option<&str>) -> &mut CorpusBuilder {
        self.documents += 1;
        match (id.filter(|id| !id.is_empty()), self.documents) {
            (Some(id), _) => self.builder.start_document(id),
            (None, 1) => self.builder.start_document(self.text.name()),
            (None, number) => self
                .builder
                .start_document(&format!("{}#{number}", self.text.name())),
        };
        for (name, value) in self.attributes {
            self.builder.set_attribute(name, value);
        }
        self.builder.set_attribute("file", self.text.name())
    }

    /// The builder, inside a document of this file.
    fn document(&mut self) -> &mut CorpusBuilder {
        if self.documents == 0 {
            self.start_document(None)
        } else {
            self.builder
        }
    }

    /// Each line's number, byte offset and text, with a progress report now and then.
    fn lines(&self) -> impl Iterator<Item = Result<(usize, usize, &'a str)>> + use<'a> {
        let (raw, progress) = (self.text.raw(), self.progress);
        (1..)
            .zip(crate::source::lines(raw))
            .map(move |(number, (offset, line))| {
                if number % (1 << 14) == 0 {
                    progress.report("reading", offset, raw.len())?;
                }
                Ok((number, offset, line))
            })
    }
}
