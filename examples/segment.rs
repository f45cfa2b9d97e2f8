//! Chinese words without a dictionary.

use std::{io::Write, path::PathBuf, process::ExitCode, sync::Arc};

use clap::{Parser, ValueEnum};
use cli::{OutputArgs, ReadArgs, ensure, row};
use lexometry::{
    corpus_index::{Corpus, Tokenizer, tokenizer::Jieba},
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
    save: Option<PathBuf>,
    /// Use a saved segmenter
    #[arg(long, value_name = "FILE", conflicts_with_all = ["method", "train", "dictionary", "new_words"])]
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
    /// The threshold of sproat, in bits, or of tung, from 0 to 1 [default: 2.5; 0.6]
    #[arg(long)]
    threshold: Option<f64>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        let text = args.read.text(&args.file)?;
        let lines: Vec<_> = text.lines().map(|(_, line)| line).collect();
        let training = || match &args.train[..] {
            [] => Ok::<_, anyhow::Error>(Corpus::from_segments(&lines)?),
            paths => Ok(args.read.reader(None)?.read(paths)?),
        };
        let dictionary = cli::dictionary(&args.dictionary, args.read.encoding)?;
        let is_by_dictionary = matches!(args.method, Method::LongestMatch | Method::BestPath);
        ensure!(
            !(is_by_dictionary && dictionary.is_empty()),
            "this method needs --dictionary"
        );

        if args.new_words || args.method == Method::Tung {
            let finder = NewWordFinder::new()
                .known_words(dictionary.words())
                .min_frequency(args.min_frequency);
            let finder = if args.method == Method::Tung {
                finder.min_entropy(args.threshold.unwrap_or(0.6))
            } else {
                finder
            };
            let words = finder.find(Corpus::from_segments(&lines)?)?;
            return args.output.print(
                &["word", "frequency", "score"],
                words
                    .iter()
                    .map(|it| row![&it.word, it.frequency, it.score]),
            );
        }
        let tokenizer: Arc<dyn Tokenizer> = match (&args.model, args.method) {
            (Some(path), _) => Arc::new(Segmenter::open(path)?),
            (_, Method::Jieba) => Arc::new(Jieba::new()),
            (_, Method::LongestMatch) => Arc::new(dictionary.longest_match()),
            (_, Method::BestPath) => Arc::new(dictionary.best_path()),
            (_, Method::Sproat) => {
                Arc::new(PairGrouper::train(training()?)?.threshold(args.threshold.unwrap_or(2.5)))
            }
            _ => {
                let segmenter = SegmenterTrainer::new()
                    .words(dictionary.words())
                    .progress(cli::progress())
                    .train(training()?)?;
                args.save.iter().try_for_each(|path| segmenter.save(path))?;
                Arc::new(segmenter)
            }
        };
        let tokenizer = Adjusted::new(tokenizer, args.adjust.iter().copied());
        let mut out = cli::stdout();
        for line in lines
            .par_iter()
            .map(|line| insert_spaces(&tokenizer, line))
            .collect::<Vec<_>>()
        {
            writeln!(out, "{line}")?;
        }
        Ok(out.flush()?)
    })
}
