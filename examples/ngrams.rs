//! Repeated phrases with their cohesion, or word pairs within a window.

use std::process::ExitCode;

use clap::Parser;
use cli::{CorpusArgs, OutputArgs, ScoreArgs, configure, row};
use lexometry::association::{Measure, Ngrams, Pairs};
use rayon::iter::ParallelIterator;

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
        let view = args.input.view()?;
        if let Some(window) = args.window {
            let pairs = configure!(Pairs::new(), args, view)
                .window(window)
                .progress(cli::progress())
                .find(&view)?;
            let rows = pairs
                .iter()
                .map(|pair| row![pair.first, pair.second, pair.frequency, pair.score]);
            return match args.count {
                true => cli::print_count(pairs.total()),
                false => args.output.print_some(
                    &["first", "second", "frequency", "score"],
                    pairs.total(),
                    rows,
                ),
            };
        }
        let mut finder = configure!(Ngrams::new(), args, view)
            .maximal(args.maximal)
            .progress(cli::progress());
        if let Some(min_len) = args.min_len {
            finder = finder.min_len(min_len);
        }
        if let Some(max_len) = args.max_len {
            finder = finder.max_len(max_len).measure(if max_len == 1 {
                Measure::Frequency
            } else {
                args.score.measure
            });
        }
        if args.count {
            return cli::print_count(finder.occurrences(&view)?.count());
        }
        let ngrams = finder.find(&view)?;
        let rows = ngrams
            .iter()
            .map(|ngram| row![ngram.text, ngram.frequency, ngram.documents, ngram.score]);
        args.output.print_some(
            &["ngram", "frequency", "documents", "score"],
            ngrams.total(),
            rows,
        )
    })
}
