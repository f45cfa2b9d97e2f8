//! Indexes a corpus and saves it, so that the other programs start at once.

use std::{io::Write, process::ExitCode};

use clap::Parser;
use cli::{CorpusArgs, Result, ensure};

/// Index a corpus and save it.
#[derive(Parser)]
struct Args {
    /// The file to write
    #[arg(short, long, value_name = "FILE.lxm", value_parser = cli::output_file(&["lxm"]))]
    output: cli::OutputFile,
    /// Split raw Chinese and Japanese into words, as --lang says, instead of characters
    #[arg(long, requires = "lang")]
    words: bool,
    /// Keep each token's byte offsets
    #[arg(long)]
    keep_offsets: bool,
    #[command(flatten)]
    input: CorpusArgs,
}

fn main() -> ExitCode {
    cli::run(
        |Args {
             output,
             words,
             keep_offsets,
             input,
         }|
         -> Result<()> {
            ensure!(
                output.extension().is_some_and(|it| it == "lxm"),
                "name the index FILE.lxm, which is how it is recognised"
            );
            ensure!(
                input.conditions.is_empty() && input.layer == "word",
                "an index holds everything; use --where and --layer when you query it"
            );
            let reader = input
                .read
                .reader(input.read.lang.as_ref())?
                .whole_words(words)
                .keep_offsets(keep_offsets);
            let corpus = input.corpus_by(reader)?;
            corpus.save(&output)?;

            let mut out = cli::stdout();
            writeln!(out, "documents   {}", corpus.document_count())?;
            writeln!(out, "segments    {}", corpus.segment_count())?;
            writeln!(out, "tokens      {}", corpus.len())?;
            writeln!(out, "types       {}", corpus.view().vocabulary().len())?;
            writeln!(
                out,
                "layers      {}",
                corpus.layers().collect::<Vec<_>>().join(" ")
            )?;
            writeln!(
                out,
                "attributes  {}",
                corpus
                    .attributes()
                    .iter()
                    .map(|it| it.name())
                    .collect::<Vec<_>>()
                    .join(" ")
            )?;
            writeln!(out, "bytes       {}", output.metadata()?.len())?;
            Ok(out.flush()?)
        },
    )
}
