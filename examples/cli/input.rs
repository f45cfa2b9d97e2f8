//! The arguments that say what to read, and how.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use lexometry::corpus_index::{
    Bitext, BitextFormat, BitextReader, Case, Collection, Corpus, Encoding, Format, Language,
    PathPattern, Quoting, Reader, Source, Text, Tokenizer, View,
    tokenizer::{Characters, Icu, Jieba, UnicodeWords, Vibrato, WhiteSpace},
};

use crate::{check_flags, refuse_unused};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum TokenizerName {
    Unicode,
    Whitespace,
    Characters,
    Jieba,
    Icu,
}

/// How files are read.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Input")]
pub struct ReadArgs {
    /// The format: text, lines, tokens, tagged, conllu, vrt, xml, html, markdown, docx, epub,
    /// subtitles, json, jsonl, csv, parquet, tmx, po or xliff [default: by extension, else text]
    #[arg(long, value_name = "FORMAT")]
    pub from: Option<Format>,
    /// The language code, for stop words and word segmentation, and the side of a bitext file
    #[arg(long)]
    pub lang: Option<Language>,
    /// The language codes of a bitext's source and target
    #[arg(long, value_name = "L,L", value_parser = pair::<Language>)]
    pub langs: Option<(Language, Language)>,
    /// The encoding of files with no byte-order mark [default: what they declare, else UTF-8]
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<Encoding>,
    /// Take Japanese words and tags from the sources of this MeCab dictionary
    #[arg(long, value_name = "DIR")]
    pub mecab_dictionary: Option<PathBuf>,
    /// Split raw text with this tokeniser, whatever the language
    #[arg(long)]
    tokenizer: Option<TokenizerName>,
    /// The field or column of a record that holds the text [default: text]
    #[arg(long, value_name = "NAME")]
    text_field: Option<String>,
    /// The names of a VRT file's columns, or of a table's source and target columns
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    columns: Vec<String>,
    /// The layout of a bitext in one file: tmx, xliff, po, tsv, csv or bitext [default: by
    /// extension]
    #[arg(long)]
    layout: Option<BitextFormat>,
    /// Whether the cells of TSV files are quoted: auto, always or never
    #[arg(long, value_name = "WHEN", default_value_t)]
    quoting: Quoting,
    /// Read only these files of a folder, such as '*.html'; can be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave out these files of a folder; can be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Pass over bad records and files, and list each
    #[arg(long)]
    lenient: bool,
    /// List each code block, file and entry that is left out, instead of counting them
    #[arg(long)]
    list_skipped: bool,
    /// List and pass over files that are binary or do not decode
    #[arg(long)]
    skip_undecodable: bool,
    /// Match and count words as they are written
    #[arg(long)]
    pub case_sensitive: bool,
}

/// A file, or standard input for `-`.
pub fn source(path: &Path) -> Source<'static> {
    if path == "-" {
        Source::reader("stdin", std::io::stdin())
    } else {
        Source::path(path)
    }
}

/// Refuses the flags that only a bitext has a use for.
pub fn refuse_bitext_flags() -> Result<()> {
    refuse_unused(
        "langs layout",
        "on a corpus, whose language or side is named by --lang",
    )
}

fn pair<T: std::str::FromStr<Err: std::error::Error + Send + Sync + 'static>>(
    both: &str,
) -> Result<(T, T)> {
    let (first, second) = both
        .split_once(',')
        .context("expected two values with a comma between them")?;
    Ok((first.parse()?, second.parse()?))
}

impl ReadArgs {
    /// The case that `--case-sensitive` asks for.
    pub fn case(&self) -> Case {
        if self.case_sensitive {
            Case::Written
        } else {
            Case::Folded
        }
    }

    /// The languages of `--langs`, or else tags for undetermined ones, since TMX and SKOS need
    /// some.
    pub fn langs_or_undetermined(&self) -> Result<(Language, Language)> {
        self.langs
            .clone()
            .map_or_else(|| pair("und-x-source,und-x-target"), Ok)
    }

    /// The field or column that holds the text.
    pub fn text_field(&self) -> &str {
        self.text_field.as_deref().unwrap_or("text")
    }

    /// A file's text.
    pub fn text(&self, path: &Path) -> Result<Text> {
        let text = source(path).decode(self.encoding.unwrap_or_default())?;
        Ok(text.with_quoting(self.quoting))
    }

    /// The reader for text in `language`, which splits Chinese and Japanese into words.
    pub fn reader(&self, language: Option<&Language>) -> Result<Reader> {
        let mut reader = Reader::new()
            .whole_words(true)
            .quoting(self.quoting)
            .lenient(self.lenient)
            .skip_log(crate::skip_log())
            .progress(crate::progress());
        reader = self
            .include
            .iter()
            .fold(reader, |reader, glob| reader.include(glob));
        reader = self
            .exclude
            .iter()
            .fold(reader, |reader, glob| reader.exclude(glob));
        if let Some(encoding) = self.encoding {
            reader = reader.encoding(encoding);
        }
        if let Some(format) = self.from {
            reader = reader.format(format);
        }
        if let Some(language) = language {
            reader = reader.language(language.clone());
        }
        if let Some(tokenizer) = self.tokenizer(language)? {
            reader = reader.tokenizer(tokenizer);
        }
        if let Some(field) = &self.text_field {
            reader = reader.text_field(field);
        }
        if !self.columns.is_empty() {
            reader = reader.columns(&self.columns);
        }
        if self.skip_undecodable {
            reader = reader.skip_undecodable(|error| crate::note(format_args!("skipped {error}")));
        }
        Ok(reader)
    }

    /// The corpus in these files, with Chinese and Japanese split into words if `--lang` or a saved
    /// index names them.
    pub fn corpus(&self, paths: &[PathBuf]) -> Result<Corpus> {
        refuse_bitext_flags()?;
        let language = self.lang.as_ref();
        let corpus = self
            .reader(language)?
            .read(paths.iter().map(|path| source(path)))?;
        self.in_words(corpus, language)
    }

    /// A saved index may be in characters, where its source would now be read in words.
    pub fn in_words(&self, corpus: Corpus, language: Option<&Language>) -> Result<Corpus> {
        let corpus = match language {
            Some(language) => corpus.with_language(language.clone()),
            None => corpus,
        };
        if !corpus.is_raw() {
            return Ok(corpus);
        }
        Ok(match self.tokenizer(corpus.language())? {
            Some(chosen) if chosen.name() == corpus.tokenizer() => corpus,
            Some(chosen) => corpus.retokenize(chosen)?,
            None if corpus.language().is_some() => corpus.in_words()?,
            None => corpus,
        })
    }

    /// The collection at a path, unless that is no collection, or its text has to be split anew.
    pub fn collection(
        &self,
        path: &Path,
        language: Option<&Language>,
        in_words: bool,
    ) -> Result<Option<Collection>> {
        if !Collection::is_at(path) {
            return Ok(None);
        }
        let mut text = Collection::open(path)?;
        if let Some(language) = language.filter(|&it| in_words && text.language() != Some(it)) {
            text = text.with_language(language.clone());
        }
        let shard = text.largest_shard();
        let is_ready = !in_words
            || !shard.corpus().is_raw()
            || match self.tokenizer(text.language())? {
                Some(chosen) => chosen.name() == shard.corpus().tokenizer(),
                None => text.language().is_none() || shard.is_in_words()?,
            };
        if !is_ready {
            let advice =
                "its text has to be split into other words; index it with --lang and --words";
            text.check_fits().context(advice)?;
        }
        Ok(is_ready.then_some(text))
    }

    /// The reader for bitexts.
    pub fn bitext_reader(&self) -> Result<BitextReader> {
        ensure!(
            self.mecab_dictionary.is_none() || self.langs.is_some(),
            "--mecab-dictionary needs --langs to find the Japanese side"
        );
        let (source, target) = self.langs.clone().unzip();
        let mut reader =
            BitextReader::of_sides(self.reader(source.as_ref())?, self.reader(target.as_ref())?);
        if let Some(layout) = self.layout {
            reader = reader.layout(layout);
        }
        if let [source, target] = &self.columns[..] {
            reader = reader.columns(source, target);
        }
        Ok(reader)
    }

    fn tokenizer(&self, language: Option<&Language>) -> Result<Option<Arc<dyn Tokenizer>>> {
        let may_be_japanese = language.is_none_or(|language| language.code() == "ja");
        Ok(Some(match (&self.mecab_dictionary, self.tokenizer) {
            (Some(folder), _) if may_be_japanese => Arc::new(Vibrato::read(folder)?),
            (_, Some(TokenizerName::Unicode)) => {
                Arc::new(language.map(UnicodeWords::for_language).unwrap_or_default())
            }
            (_, Some(TokenizerName::Whitespace)) => Arc::new(WhiteSpace),
            (_, Some(TokenizerName::Characters)) => Arc::new(Characters),
            (_, Some(TokenizerName::Jieba)) => Arc::new(Jieba::new()),
            (_, Some(TokenizerName::Icu)) => Arc::new(Icu::new()),
            (_, None) => return Ok(None),
        }))
    }
}

/// `CORPUS...`, and the part and layer of it to work on.
#[derive(Args, Clone, Debug)]
pub struct CorpusArgs {
    /// Files, folders, `-` for standard input, a saved index (.lxm) or a collection (.lxc)
    #[arg(value_name = "CORPUS", required = true)]
    pub paths: Vec<PathBuf>,
    /// Use only text whose attribute meets KEY=VALUE, KEY!=VALUE, KEY>=VALUE, KEY<=VALUE or
    /// KEY~REGEX; repeat it for more values or attributes
    #[arg(long = "where", value_name = "KEY=VALUE")]
    pub conditions: Vec<String>,
    /// Take attributes from each file's name or path, as in '{year}-{speaker}.txt'
    #[arg(long, value_name = "PATTERN")]
    pub path_attributes: Option<PathPattern>,
    /// Work on this layer, such as lemma or pos
    #[arg(long, default_value = "word")]
    pub layer: String,
    /// Map a saved index instead of reading and verifying it
    #[arg(long)]
    pub map: bool,
    /// How to read it.
    #[command(flatten)]
    pub read: ReadArgs,
}

impl CorpusArgs {
    /// The corpus, with Chinese and Japanese split into words if `--lang` or a saved index names
    /// them.
    pub fn corpus(&self) -> Result<Corpus> {
        refuse_bitext_flags()?;
        self.read.in_words(
            self.corpus_by(self.read.reader(self.read.lang.as_ref())?)?,
            self.read.lang.as_ref(),
        )
    }

    /// The corpus, through a reader of the program's choice.
    #[allow(unsafe_code)]
    pub fn corpus_by(&self, reader: Reader) -> Result<Corpus> {
        self.with_path_attributes(match (&self.paths[..], self.map) {
            // SAFETY: by asking for --map, the user promises an intact file that stays as it is.
            ([path], true) if !Collection::is_at(path) => unsafe { Corpus::map(path) }?,
            ([_, _, ..], true) => bail!("--map takes one saved index"),
            (paths, _) => reader.read(paths.iter().map(|path| source(path)))?,
        })
    }

    /// Any corpus with the attributes of `--path-attributes`.
    pub fn with_path_attributes(&self, corpus: Corpus) -> Result<Corpus> {
        let Some(pattern) = &self.path_attributes else {
            return Ok(corpus);
        };
        let corpus = corpus.with_path_attributes(pattern)?;
        note_misfits(pattern, Collection::from(&corpus).files());
        Ok(corpus)
    }

    /// The corpus or collection as `--where`, `--layer` and `--case-sensitive` see it.
    pub fn text(&self) -> Result<Collection> {
        refuse_bitext_flags()?;
        self.collection(true)?
            .map_or_else(|| Ok(self.view_of(&self.corpus()?)?.into()), Ok)
    }

    /// Like [`text`](Self::text), if the input is one collection that can be used as it is.
    pub fn collection(&self, in_words: bool) -> Result<Option<Collection>> {
        let [path] = &self.paths[..] else {
            return Ok(None);
        };
        let Some(mut text) = self
            .read
            .collection(path, self.read.lang.as_ref(), in_words)?
        else {
            return Ok(None);
        };
        if let Some(pattern) = &self.path_attributes {
            text = text.with_path_attributes(pattern)?;
            note_misfits(pattern, text.files());
        }
        let text = text.case(self.read.case()).layer(&self.layer)?;
        Ok(Some(text.subcorpus(&self.conditions)?))
    }

    /// Like [`text`](Self::text), for work that needs one corpus.
    pub fn view(&self) -> Result<View> {
        Ok(self.text()?.to_view()?)
    }

    /// Any corpus as `--where`, `--layer` and `--case-sensitive` see it.
    pub fn view_of(&self, corpus: &Corpus) -> Result<View> {
        let view = corpus.view().case(self.read.case()).layer(&self.layer)?;
        Ok(view.subcorpus(&self.conditions)?)
    }
}

fn note_misfits<'a>(pattern: &PathPattern, paths: impl Iterator<Item = &'a str>) {
    for path in paths.filter(|path| pattern.values(path).is_none()) {
        crate::note(format_args!(
            "warning: {path} does not fit --path-attributes"
        ));
    }
}

/// `BITEXT`: one file with both sides, or two files.
#[derive(Args, Clone, Debug)]
pub struct BitextArgs {
    /// A .tmx, .xlf, .po, .tsv, .csv or .bitext file, a folder of them, or two files with
    /// corresponding segments
    #[arg(value_name = "BITEXT", required = true, num_args = 1..=2)]
    pub paths: Vec<PathBuf>,
    /// How to read it.
    #[command(flatten)]
    pub read: ReadArgs,
}

impl BitextArgs {
    /// The bitext, with raw Chinese and Japanese split into words if their languages are known.
    pub fn bitext(&self) -> Result<Bitext> {
        refuse_unused("lang", "on a bitext, whose languages are named by --langs")?;
        self.bitext_by(self.read.bitext_reader()?)
    }

    /// The bitext, through a reader of the program's choice.
    pub fn bitext_by(&self, reader: BitextReader) -> Result<Bitext> {
        let is_one_file = self.paths.len() == 1;
        check_flags([
            (
                is_one_file,
                "text-field",
                "on a bitext in one file; use --columns",
            ),
            (!is_one_file, "layout", "on two files"),
        ])?;
        ensure!(
            !is_one_file || [0, 2].contains(&self.read.columns.len()),
            "--columns takes two names for a bitext"
        );
        match &self.paths[..] {
            [both] => Ok(reader.read(source(both))?),
            [first, second] => Ok(reader.read_pair(source(first), source(second))?),
            _ => bail!("a bitext is one file or two"),
        }
    }
}

/// The first cell of each line of a file.
pub fn word_list(path: &Path, read: &ReadArgs) -> Result<Vec<String>> {
    let text = read.text(path)?;
    let words = text
        .lines()
        .filter_map(|(_, line)| line.split('\t').next())
        .map(str::trim);
    Ok(words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect())
}
