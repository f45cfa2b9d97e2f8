//! Indexes a corpus and saves it, so that the other programs start at once.

use std::{io::Write, path::Path, process::ExitCode};

use clap::Parser;
use cli::{CorpusArgs, Result, ensure};
use lexometry::corpus_index::Corpus;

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
    cli::run(|args: Args| {
        check_flags(&args)?;
        let corpus = read(&args)?;
        corpus.save(&args.output)?;
        describe(&corpus, args.output.metadata()?.len())
    })
}

fn check_flags(args: &Args) -> Result<()> {
    let is_index = |path: &Path| path.extension().is_some_and(|it| it == "lxm");
    ensure!(
        is_index(&args.output),
        "name the index FILE.lxm, which is how it is recognised"
    );
    let only_indexes = args.input.paths.iter().all(|path| is_index(path));
    cli::refuse_bitext_flags()?;
    cli::check_flags([
        (
            true,
            "layer case-sensitive",
            "here: an index holds every layer and case",
        ),
        (only_indexes, "keep-offsets", "on a saved index"),
        (
            only_indexes && !args.words,
            "tokenizer mecab-dictionary",
            "on a saved index without --words",
        ),
    ])
}

fn read(
    Args {
        words,
        keep_offsets,
        input,
        ..
    }: &Args,
) -> Result<Corpus> {
    let language = input.read.lang.as_ref();
    let reader = input.read.reader(language)?.whole_words(*words);
    let mut corpus = input.corpus_by(reader.keep_offsets(*keep_offsets))?;
    if *words {
        corpus = input.read.in_words(corpus, language)?;
    } else if let Some(language) = language {
        corpus = corpus.with_language(language.clone());
    }
    Ok(input.view_of(&corpus)?.to_corpus()?)
}

fn describe(corpus: &Corpus, bytes: u64) -> Result<()> {
    let layers: Vec<_> = corpus.layers().collect();
    let attributes: Vec<_> = corpus.attributes().iter().map(|it| it.name()).collect();
    let mut out = cli::stdout();
    writeln!(out, "documents   {}", corpus.document_count())?;
    writeln!(out, "segments    {}", corpus.segment_count())?;
    writeln!(out, "tokens      {}", corpus.len())?;
    writeln!(out, "types       {}", corpus.view().vocabulary().len())?;
    writeln!(out, "layers      {}", layers.join(" "))?;
    writeln!(out, "attributes  {}", attributes.join(" "))?;
    writeln!(out, "bytes       {bytes}")?;
    Ok(out.flush()?)
}
