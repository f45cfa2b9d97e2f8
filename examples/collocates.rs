//! The words that keep company with a query's hits.

use std::process::ExitCode;

use clap::Parser;
use cli::{CorpusArgs, OutputArgs, ScoreArgs, configure};
use lexometry::{
    association::Collocates,
    concordance::{Limits, Query},
    corpus_index::Window,
};

/// List the collocates of a word, a phrase or any query.
#[derive(Parser)]
struct Args {
    /// Words, with ? and * as wildcards or gaps
    query: String,
    /// The query is CQL
    #[arg(long)]
    cql: bool,
    /// Count around the tokens that this label of the CQL query marks; `@` is its target
    #[arg(long, value_name = "LABEL", requires = "cql")]
    around: Option<String>,
    /// How many tokens count on each side
    #[arg(long, value_name = "N", default_value_t = 5)]
    window: usize,
    /// How many tokens count on the left, instead of --window
    #[arg(long, value_name = "N")]
    left: Option<usize>,
    /// How many tokens count on the right, instead of --window
    #[arg(long, value_name = "N")]
    right: Option<usize>,
    /// Count only tokens with one of these values on the layer pos
    #[arg(long, value_name = "TAG,...", value_delimiter = ',')]
    tags: Vec<String>,
    /// Add a column for each place in the window
    #[arg(long)]
    positions: bool,
    #[command(flatten)]
    score: ScoreArgs,
    #[command(flatten)]
    input: CorpusArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        if args.left.is_some() && args.right.is_some() {
            cli::refuse_unused("window", "with both --left and --right")?;
        }
        let query = if args.cql {
            Query::cql(&args.query)
        } else {
            Query::parse(&args.query)
        }?;
        let text = args.input.text()?;
        let mut hits = query.find_with(&text, &Limits::new().progress(cli::progress()))?;
        if let Some(label) = &args.around {
            hits = hits.focus(label)?;
        }
        let window = Window {
            left: args.left.unwrap_or(args.window),
            right: args.right.unwrap_or(args.window),
        };
        let mut finder = configure!(Collocates::new(), args, text).window(window);
        if !args.tags.is_empty() {
            finder = finder.tags("pos", &args.tags);
        }
        let collocates = finder.of(&text, &hits)?;

        if args.positions {
            return args.output.print_list(&collocates.with_positions());
        }
        args.output.print_list(&collocates)
    })
}
