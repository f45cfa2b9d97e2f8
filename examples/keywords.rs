//! The words that set a corpus apart from a reference.

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use cli::{CorpusArgs, OutputArgs, Reference, ScoreArgs, configure, row};
use lexometry::{
    association::{Dispersion, Keyword, Keywords, Parts},
    base::Record,
};

/// Rank a corpus's words by keyness.
#[derive(Parser)]
struct Args {
    /// A corpus, or a table with the columns word and frequency [default with --where: the rest of
    /// the corpus]
    #[arg(
        long,
        value_name = "CORPUS_OR_FREQUENCIES",
        required_unless_present = "conditions"
    )]
    reference: Option<PathBuf>,
    /// Compare with the part of the corpus that meets this condition, which is like those of
    /// --where, or with the `rest`; can be repeated
    #[arg(
        long,
        value_name = "KEY=VALUE",
        requires = "conditions",
        conflicts_with = "reference"
    )]
    against: Vec<String>,
    /// List only words that this many documents hold
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_documents: usize,
    /// Add each word's range, Juilland's D and Gries's DP over the documents
    #[arg(long)]
    dispersion: bool,
    #[command(flatten)]
    score: ScoreArgs,
    #[command(flatten)]
    input: CorpusArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        let text = args.input.text()?;
        let finder = configure!(Keywords::new(), args, text).min_documents(args.min_documents);
        let keywords = match &args.reference {
            Some(path) if args.input.paths == [path.as_path()] => {
                finder.find(&text, text.whole())?
            }
            Some(path) => match cli::reference(path, &args.input.read, &text)? {
                Reference::List(list) => finder.find_in_list(&text, &list)?,
                Reference::Corpus(corpus) => finder.find(&text, corpus)?,
            },
            None => {
                // Text that meets both --where and --against belongs to the first.
                let conditions = args.against.iter().filter(|&it| it != "rest");
                finder.find(&text, text.complement().subcorpus(conditions)?)?
            }
        };
        if !args.dispersion {
            return args.output.print_list(&keywords);
        }
        let parts = Parts::documents(&text);
        let rows = keywords.iter().map(|keyword| {
            let spread = parts.of_phrase([&keyword.word]);
            let mut cells = keyword.cells().as_ref().to_vec();
            cells.extend(row![spread.range, spread.juilland_d, spread.gries_dp]);
            cells
        });
        let columns = [Keyword::COLUMNS, Dispersion::COLUMNS].concat();
        args.output.print_some(&columns, keywords.total, rows)
    })
}
