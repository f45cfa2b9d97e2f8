//! Repeated phrases with their cohesion, or word pairs within a window.

use std::process::ExitCode;

use clap::Parser;
use cli::{CorpusArgs, OutputArgs, Result, ScoreArgs, configure};
use lexometry::{
    association::{Measure, Ngrams, Pairs},
    corpus_index::Collection,
};

/// List the n-grams of a corpus, ranked by the measure at their weakest split.
#[derive(Parser)]
struct Args {
    /// The fewest tokens [default: 2]
    #[arg(long, value_name = "N")]
    min_len: Option<usize>,
    /// The most tokens [default: 5]; 1 gives a frequency list
    #[arg(long, value_name = "N")]
    max_len: Option<usize>,
    /// Leave out n-grams that only occur inside one longer one
    #[arg(long)]
    maximal: bool,
    /// Instead of n-grams, list pairs of words up to N tokens apart
    #[arg(long, value_name = "N", conflicts_with_all = ["min_len", "max_len", "maximal"])]
    window: Option<usize>,
    /// Print only the number of rows
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    score: ScoreArgs,
    #[command(flatten)]
    input: CorpusArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        check_flags(&args)?;
        let text = args.input.text()?;
        match args.window {
            Some(window) => pairs(&args, &text, window),
            None => ngrams(&args, &text),
        }
    })
}

fn check_flags(args: &Args) -> Result<()> {
    let is_of_words = args.max_len == Some(1);
    cli::check_flags([
        (args.count, "top measure", "with --count"),
        (
            is_of_words && !matches!(args.score.measure, Measure::Frequency),
            "measure",
            "on single words",
        ),
        (is_of_words, "maximal", "on single words"),
    ])
}

fn pairs(args: &Args, text: &Collection, window: usize) -> Result<()> {
    let finder = configure!(Pairs::new(), args, text).window(window);
    let pairs = finder.progress(cli::progress()).find(text)?;
    if args.count {
        return cli::print_count(pairs.total());
    }
    args.output.print_list(&pairs)
}

fn ngrams(args: &Args, text: &Collection) -> Result<()> {
    let mut finder = configure!(Ngrams::new(), args, text)
        .maximal(args.maximal)
        .progress(cli::progress());
    if let Some(min_len) = args.min_len {
        finder = finder.min_len(min_len);
    }
    if let Some(max_len) = args.max_len {
        finder = finder.max_len(max_len);
    }
    // Single words have no cohesion to rank by.
    if args.max_len == Some(1) {
        finder = finder.measure(Measure::Frequency);
    }
    if args.count {
        return cli::print_count(finder.count(text)?);
    }
    args.output.print_list(&finder.find(text)?)
}
