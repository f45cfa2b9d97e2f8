//! The options that say how text is read.

use std::{path::PathBuf, sync::Arc};

use lexometry::{
    Result,
    corpus_index::{
        Language, Reader, Tokenizer,
        tokenizer::{Characters, Icu, Jieba, UnicodeWords, Vibrato, WhiteSpace},
    },
    formats::SkipLog,
    termextract,
};
use pyo3::prelude::*;

use crate::{
    chinese::Segmenter,
    options::{Options, set, unknown},
};

/// A reader that still lacks its language and its tokeniser, which may take time to load.
pub struct Reading {
    reader: Reader,
    tokenizer: Option<Choice>,
    mecab_dictionary: Option<PathBuf>,
}

enum Choice {
    Unicode,
    Other(Arc<dyn Tokenizer>),
}

impl Reading {
    /// The options for text that is given as strings.
    pub fn of_strings(options: &mut Options) -> PyResult<Self> {
        let reader = Reader::new().skip_log(SkipLog::new());
        let tokenizer = options.get::<Bound<PyAny>>("tokenizer")?;
        Ok(Self {
            reader: reader.whole_words(options.get("words")?.unwrap_or(true)),
            tokenizer: tokenizer.as_ref().map(choice).transpose()?,
            mecab_dictionary: options.get("mecab_dictionary")?,
        })
    }

    /// The options for files.
    pub fn of_files(options: &mut Options) -> PyResult<Self> {
        let mut reading = Self::of_strings(options)?;
        let mut reader =
            set!(reading.reader, options: format, encoding, quoting, lenient, keep_offsets);
        if let Some(field) = options.get::<String>("text_field")? {
            reader = reader.text_field(field);
        }
        let [include, exclude]: [Vec<String>; 2] = [
            options.or_default("include")?,
            options.or_default("exclude")?,
        ];
        reader = include.into_iter().fold(reader, Reader::include);
        reading.reader = exclude.into_iter().fold(reader, Reader::exclude);
        Ok(reading)
    }

    /// The same with the names of a vertical file's columns, if the options have any.
    pub fn with_columns(mut self, options: &mut Options) -> PyResult<Self> {
        if let Some(names) = options.get::<Vec<String>>("columns")? {
            self.reader = self.reader.columns(names);
        }
        Ok(self)
    }

    pub fn whole_words(mut self, whole_words: bool) -> Self {
        self.reader = self.reader.whole_words(whole_words);
        self
    }

    pub fn reader(&self, language: Option<&Language>) -> Result<Reader> {
        let reader = language
            .into_iter()
            .cloned()
            .fold(self.reader.clone(), Reader::language);
        let may_be_japanese = language.is_none_or(|language| language.code() == "ja");
        Ok(match (&self.mecab_dictionary, &self.tokenizer) {
            (Some(folder), _) if may_be_japanese => reader.tokenizer(Vibrato::read(folder)?),
            (_, Some(Choice::Unicode)) => {
                reader.tokenizer(language.map(UnicodeWords::for_language).unwrap_or_default())
            }
            (_, Some(Choice::Other(tokenizer))) => reader.tokenizer(tokenizer.clone()),
            (_, None) => reader,
        })
    }

    /// What the readers have left out.
    pub fn notes(&self) -> Vec<String> {
        let log = self.reader.skipped();
        let faults = log.list().into_iter().filter(|skip| skip.fault.is_some());
        let summary = (!log.is_empty()).then(|| format!("left out: {log}"));
        faults.map(|skip| skip.to_string()).chain(summary).collect()
    }

    /// Logs them.
    pub fn report(&self, py: Python) -> PyResult<()> {
        self.notes()
            .iter()
            .try_for_each(|note| crate::note(py, note))
    }
}

fn choice(value: &Bound<PyAny>) -> PyResult<Choice> {
    if let Ok(segmenter) = value.cast::<Segmenter>() {
        let segmenter: termextract::Segmenter = (*segmenter.get().0).clone();
        return Ok(Choice::Other(Arc::new(segmenter)));
    }
    Ok(Choice::Other(match &*value.extract::<String>()? {
        "unicode" => return Ok(Choice::Unicode),
        "whitespace" => Arc::new(WhiteSpace),
        "characters" => Arc::new(Characters),
        "jieba" => Arc::new(Jieba::new()),
        "icu" => Arc::new(Icu::new()),
        other => {
            return Err(unknown(
                "tokenizer",
                other,
                "unicode whitespace characters jieba icu",
            ));
        }
    }))
}
