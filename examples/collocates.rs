//! The words that keep company with a query's hits.

use std::process::ExitCode;

use clap::Parser;
use cli::{Cell, CorpusArgs, OutputArgs, ScoreArgs, configure, row};
use lexometry::{association::Collocates, concordance::Query, corpus_index::Window};

/// List the collocates of a word, a phrase or any query.
#[derive(Parser)]
struct Args {
    /// Words, with ? and * as wildcards or gaps
    query: String,
    /// The query is CQL
    #[arg(long)]
    cql: bool,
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
        let query = if args.cql {
            Query::cql(&args.query)
        } else {
            Query::parse(&args.query)
        }?;
        let view = args.input.view()?;
        let hits = query.find(&view)?;
        let window = Window {
            left: args.left.unwrap_or(args.window),
            right: args.right.unwrap_or(args.window),
        };
        let finder = configure!(Collocates::new(), args, view).window(window);
        let finder = if args.tags.is_empty() {
            finder
        } else {
            finder.tags("pos", &args.tags)
        };
        let collocates = finder.of(&view, hits.spans())?;

        let places = (1..=window.left)
            .rev()
            .map(|n| format!("L{n}"))
            .chain((1..=window.right).map(|n| format!("R{n}")));
        let places: Vec<_> = places.filter(|_| args.positions).collect();
        let columns: Vec<_> = ["collocate", "frequency", "score"]
            .into_iter()
            .chain(places.iter().map(String::as_str))
            .collect();
        let rows = collocates.iter().map(|it| {
            let by_position = it
                .by_position
                .iter()
                .take(places.len())
                .map(|&count| Cell::from(count));
            row![it.word, it.frequency, it.score]
                .into_iter()
                .chain(by_position)
                .collect::<Vec<_>>()
        });
        args.output.print_some(&columns, collocates.total(), rows)
    })
}
