//! The arguments that the programs with association scores share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use lexometry::{
    association::{FrequencyList, Measure, StopWords},
    base::table::Sheet,
    corpus_index::{Collection, Format},
};

use crate::ReadArgs;

/// What is listed, and how it is ranked.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Scoring")]
pub struct ScoreArgs {
    /// Such as log-likelihood, log-dice, pmi, t-score, chi-squared, fisher, log-ratio, simple-maths
    /// or frequency
    #[arg(long, default_value = "log-likelihood")]
    pub measure: Measure,
    /// List only what is seen this often or more
    #[arg(long, value_name = "N", default_value_t = 2)]
    pub min_frequency: usize,
    /// List punctuation too
    #[arg(long)]
    pub keep_punctuation: bool,
    /// Leave out the built-in stop words of --lang
    #[arg(long)]
    no_stop_words: bool,
    /// Leave out the words in this file
    #[arg(long, value_name = "FILE", conflicts_with = "no_stop_words")]
    stop_words: Option<PathBuf>,
}

impl ScoreArgs {
    /// The words to leave out.
    pub fn stop_words(&self, read: &ReadArgs, text: &Collection) -> Result<StopWords> {
        Ok(match &self.stop_words {
            Some(path) => StopWords::parse(&read.text(path)?),
            None if self.no_stop_words => {
                text.language().context("--no-stop-words needs --lang")?;
                crate::check_language(text.largest_shard());
                text.stop_words()
            }
            None => StopWords::default(),
        })
    }
}

/// Applies [`ScoreArgs`] and `--top` to any of the finders, which have setters of the same names.
#[macro_export]
macro_rules! configure {
    ($finder:expr, $args:expr, $text:expr) => {
        $finder
            .measure($args.score.measure)
            .min_frequency($args.score.min_frequency)
            .keep_punctuation($args.score.keep_punctuation)
            .stop_words($args.score.stop_words(&$args.input.read, &$text)?)
            .top($args.output.limit())
    };
}

/// What `--reference` names.
pub enum Reference {
    /// A table of words and counts.
    List(FrequencyList),
    /// Anything else, on the layer and in the case of the corpus that it is compared with.
    Corpus(Collection),
}

/// Reads a reference for the text `like`.
pub fn reference(path: &Path, read: &ReadArgs, like: &Collection) -> Result<Reference> {
    if let Some(list) = frequency_list(path, read)? {
        return Ok(Reference::List(list));
    }
    let language = like.language();
    let text = match read.collection(path, language, true)? {
        Some(collection) => collection,
        None => read
            .in_words(
                read.reader(language)?.read([crate::source(path)])?,
                language,
            )?
            .into(),
    };
    Ok(Reference::Corpus(
        text.case(read.case()).layer(like.layer_name())?,
    ))
}

/// The frequency list in a file; `None` if the path holds a corpus instead.
fn frequency_list(path: &Path, read: &ReadArgs) -> Result<Option<FrequencyList>> {
    /// How far down a file without a table's extension is looked at.
    const FIRST_LINES: usize = 20;
    let extension = crate::source(path).extension();
    let format = Format::from_extension(&extension);
    let is_corpus = format.is_some_and(|it| !matches!(it, Format::Csv | Format::Json));
    if !path.is_file() || is_corpus || extension == "lxm" {
        return Ok(None);
    }
    let text = read.text(path)?;
    let is_table = ["tsv", "csv"].contains(&&*extension);
    let first_lines = || text.lines().map(|(_, line)| line).take(FIRST_LINES);
    let ends_in_number = |line: &str| {
        let last = line.split_whitespace().last();
        last.is_none_or(|cell| cell.parse::<f64>().is_ok())
    };
    let has_few_cells = |line: &str| line.split_whitespace().count() <= 2 || line.contains('\t');
    let is_counted = first_lines().all(|line| ends_in_number(line) && has_few_cells(line));
    let may_be_list = first_lines().all(has_few_cells) || first_lines().any(|it| it.contains('\t'));
    if !is_table && extension != "json" && !may_be_list {
        return Ok(None);
    }
    match FrequencyList::parse(&text) {
        Ok(list) => Ok(Some(list)),
        Err(error) if is_counted => Err(error.into()),
        // A table without a column of text is no corpus either.
        Err(error) if is_table && Sheet::parse(&text)?.header(&[read.text_field()]).is_err() => {
            Err(error.into())
        }
        Err(_) => Ok(None),
    }
}
