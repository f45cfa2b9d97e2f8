//! Chinese words without a dictionary.

use std::{io::Write, path::PathBuf, process::ExitCode, sync::Arc};

use clap::{Parser, ValueEnum};
use cli::{OutputArgs, ReadArgs, Result, ensure};
use lexometry::{
    corpus_index::{Corpus, Format, Tokenizer, tokenizer::Jieba},
    lexicon::Dictionary,
    termextract::{
        Adjusted, Adjustment, NewWordFinder, PairGrouper, Segmenter, SegmenterTrainer,
        insert_spaces,
    },
};
use rayon::prelude::*;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Method {
    /// Learn words from branching entropy and mutual information
    #[value(alias = "default")]
    Entropy,
    /// Sproat and Shih's pairs of characters
    Sproat,
    /// With --new-words: Tung and Lee's count and entropy thresholds
    Tung,
    /// jieba's dictionary, to use with --adjust
    Jieba,
    /// The longest word of --dictionary at each step
    LongestMatch,
    /// The likeliest sequence of the words of --dictionary
    BestPath,
}

/// Put spaces between Chinese words, or list a text's new words.
#[derive(Parser)]
struct Args {
    /// The text, or `-` for standard input
    file: PathBuf,
    /// How words are found
    #[arg(long, value_enum, default_value = "entropy")]
    method: Method,
    /// Learn from this corpus, instead of from the text itself
    #[arg(long, value_name = "CORPUS", conflicts_with = "new_words")]
    train: Vec<PathBuf>,
    /// Known words: a word a line, a table, CC-CEDICT, EDICT, moedict JSON or a saved dictionary
    #[arg(long, value_name = "FILE")]
    dictionary: Vec<PathBuf>,
    /// Save the learned segmenter
    #[arg(long, value_name = "FILE", conflicts_with_all = ["method", "new_words"])]
    #[arg(value_parser = cli::output_file(&["lxm"]))]
    save: Option<cli::OutputFile>,
    /// Use a saved segmenter
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["method", "train", "dictionary", "new_words"])]
    model: Option<PathBuf>,
    /// Adjust the words for translation: numerals, names, reduplication, auxiliaries, suffixes,
    /// compounds
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    adjust: Vec<Adjustment>,
    /// List the words that the dictionary lacks
    #[arg(long)]
    new_words: bool,
    /// List only new words seen this often or more
    #[arg(long, value_name = "N", default_value_t = 2)]
    min_frequency: usize,
    /// The threshold of sproat, in bits, or of tung, from 0 to 1 [default: 2.5; 0.4]
    #[arg(long)]
    threshold: Option<f64>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

/// The default of `--threshold` for Tung and Lee's method.
const TUNG_THRESHOLD: f64 = 0.4;

fn main() -> ExitCode {
    cli::run(|args: Args| {
        check_flags(&args)?;
        let lines = args.lines()?;
        let dictionary = cli::dictionary(&args.dictionary, args.read.encoding)?;
        let is_by_dictionary = matches!(args.method, Method::LongestMatch | Method::BestPath);
        ensure!(
            !(is_by_dictionary && dictionary.is_empty()),
            "this method needs --dictionary"
        );
        if args.lists_words() {
            return new_words(&args, &lines, &dictionary);
        }
        let tokenizer = Adjusted::new(tokenizer(&args, &lines, &dictionary)?, args.adjust.clone());
        let spaced: Vec<String> = lines
            .par_iter()
            .map(|line| insert_spaces(&tokenizer, line))
            .collect();
        let mut out = cli::stdout();
        for line in spaced {
            writeln!(out, "{line}")?;
        }
        Ok(out.flush()?)
    })
}

fn check_flags(args: &Args) -> Result<()> {
    use Method::{Entropy, Jieba, Sproat, Tung};
    cli::check_flags([
        (true, "langs layout case-sensitive", "here"),
        (true, "tokenizer mecab-dictionary", "here; use --method"),
        (
            !matches!(args.method, Sproat | Tung),
            "threshold",
            "with this --method",
        ),
        (
            matches!(args.method, Jieba | Sproat),
            "dictionary",
            "with this --method",
        ),
        (
            !matches!(args.method, Entropy | Sproat),
            "train",
            "with this --method",
        ),
        (
            !matches!(args.method, Entropy | Tung),
            "new-words",
            "with this --method",
        ),
        (args.lists_words(), "adjust", "on new words"),
        (
            !args.lists_words(),
            "min-frequency top",
            "without --new-words",
        ),
    ])
}

impl Args {
    fn lists_words(&self) -> bool {
        self.new_words || self.method == Method::Tung
    }

    /// The lines of plain text, or else the segments of a marked-up file or a folder.
    fn lines(&self) -> Result<Vec<String>> {
        let by_name = Format::from_extension(&cli::source(&self.file).extension());
        let format = self.read.from.or(by_name).unwrap_or_default();
        if matches!(format, Format::Text | Format::Lines) && !self.file.is_dir() {
            let text = self.read.text(&self.file)?;
            return Ok(text.lines().map(|(_, line)| line.into()).collect());
        }
        let reader = self
            .read
            .reader(self.read.lang.as_ref())?
            .whole_words(false);
        let corpus = reader.read([cli::source(&self.file)])?;
        Ok(corpus.segments().map(|span| corpus.text(span)).collect())
    }
}

fn new_words(args: &Args, lines: &[String], dictionary: &Dictionary) -> Result<()> {
    let mut finder = NewWordFinder::new()
        .known_words(dictionary.words())
        .min_frequency(args.min_frequency);
    if args.method == Method::Tung {
        finder = finder.min_entropy(args.threshold.unwrap_or(TUNG_THRESHOLD));
    }
    let words = finder.find(Corpus::from_segments(lines)?)?;
    args.output.print_list(words.as_slice())
}

fn tokenizer(args: &Args, lines: &[String], dictionary: &Dictionary) -> Result<Arc<dyn Tokenizer>> {
    if let Some(path) = &args.model {
        return Ok(Arc::new(Segmenter::open(path)?));
    }
    Ok(match args.method {
        Method::Jieba => Arc::new(Jieba::new()),
        Method::LongestMatch => Arc::new(dictionary.longest_match()),
        Method::BestPath => Arc::new(dictionary.best_path()),
        Method::Sproat => {
            let mut grouper = PairGrouper::train(training_text(args, lines)?)?;
            if let Some(threshold) = args.threshold {
                grouper = grouper.threshold(threshold);
            }
            Arc::new(grouper)
        }
        Method::Entropy | Method::Tung => {
            let trainer = SegmenterTrainer::new()
                .words(dictionary.words())
                .progress(cli::progress());
            let segmenter = trainer.train(training_text(args, lines)?)?;
            if let Some(path) = &args.save {
                segmenter.save(path)?;
            }
            Arc::new(segmenter)
        }
    })
}

fn training_text(args: &Args, lines: &[String]) -> Result<Corpus> {
    if args.train.is_empty() {
        return Ok(Corpus::from_segments(lines)?);
    }
    let sources = args.train.iter().map(|path| cli::source(path));
    Ok(args.read.reader(None)?.read(sources)?)
}
