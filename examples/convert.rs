//! Shows what was read from a corpus or a bitext, in another format.

use std::{io::Write, process::ExitCode};

use clap::{Parser, ValueEnum};
use cli::{BitextArgs, CorpusArgs, Result, ensure};
use lexometry::corpus_index::write_conllu;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Target {
    /// A sentence a line, as written
    Sentences,
    /// A sentence a line, with a space between tokens
    Tokens,
    /// A token a line, with every layer, element and attribute
    Vrt,
    /// CoNLL-U, with attributes as comments
    Conllu,
    /// A document a line, with its attributes
    Jsonl,
    /// Of a bitext: a pair a line
    Tsv,
    /// Of a bitext: a translation memory
    Tmx,
}

/// Write what was read from a corpus or a bitext to standard output.
#[derive(Parser)]
struct Args {
    /// The format to write
    #[arg(long, value_enum)]
    to: Target,
    #[command(flatten)]
    input: CorpusArgs,
}

fn main() -> ExitCode {
    cli::run(|Args { to, input }| {
        ensure!(
            to == Target::Tokens || input.layer == "word",
            "--layer goes with --to tokens"
        );

        let view = || input.view().inspect(cli::check_language);
        let mut out = cli::stdout();
        match to {
            Target::Sentences => view()?.write_sentences(&mut out)?,
            Target::Tokens => view()?.write_tokens(&mut out)?,
            Target::Vrt => view()?.to_corpus()?.write_vrt(&mut out)?,
            Target::Conllu => write_conllu(&view()?.to_corpus()?, &mut out)?,
            Target::Jsonl => view()?.to_corpus()?.write_jsonl(&mut out)?,
            Target::Tsv | Target::Tmx => write_bitext(input, to, &mut out)?,
        }
        Ok(out.flush()?)
    })
}

fn write_bitext(input: CorpusArgs, to: Target, out: impl Write) -> Result<()> {
    ensure!(
        input.conditions.is_empty() && !input.map,
        "--where and --map go with a corpus"
    );
    let CorpusArgs { paths, read, .. } = input;
    let (source, target) = read.langs_or_undetermined()?;
    let bitext = BitextArgs { paths, read }.bitext()?;
    match to {
        Target::Tsv => bitext.write_tsv(out)?,
        _ if bitext.languages().is_some() => bitext.write_tmx(out)?,
        _ => bitext.with_languages(source, target).write_tmx(out)?,
    }
    Ok(())
}
