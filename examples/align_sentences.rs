//! Aligns the sentences of a document and its translation.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use cli::{OutputArgs, ReadArgs, Result, ensure};
use lexometry::alignment::{SentenceAligner, SentenceAlignment, SentenceMethod};
use lexometry::corpus_index::{Corpus, Format, Language};

/// Align the sentences of a document and its translation
#[derive(Parser)]
struct Args {
    /// The document: prose, or with `--from lines` a sentence a line
    source: PathBuf,
    /// Its translation
    target: PathBuf,
    /// self-learning, gale-church or wu
    #[arg(long, default_value = "self-learning")]
    method: SentenceMethod,
    /// Known translations, as cues: a table, CC-CEDICT, EDICT or a saved dictionary
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// Leave out the beads of lower confidence
    #[arg(long, value_name = "P", default_value_t = 0.0)]
    min_confidence: f32,
    /// Print every bead as the numbers of its sentences, from zero
    #[arg(long)]
    beads: bool,
    /// Also write the pairs as a translation memory
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["tmx"]))]
    tmx: Option<cli::OutputFile>,
    /// Also write the pairs as two columns
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["tsv"]))]
    tsv: Option<cli::OutputFile>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        cli::refuse_unused(
            "lang layout case-sensitive",
            "here; the languages are named by --langs",
        )?;
        let (source_language, target_language) = args.read.langs.clone().unzip();
        let source = document(&args.read, &args.source, source_language)?;
        let target = document(&args.read, &args.target, target_language)?;
        let mut aligner = SentenceAligner::new()
            .method(args.method)
            .progress(cli::progress());
        if let Some(path) = &args.dictionary {
            let texts = [source.view(), target.view()];
            aligner = aligner.dictionary(cli::word_pairs(path, args.read.encoding, &texts)?);
        }
        let mut aligned = match args.read.from {
            Some(Format::Lines | Format::Tokens | Format::Tagged) => {
                aligner.align_lines(&source, &target)?
            }
            _ => aligner.align(&source, &target)?,
        };
        aligned.retain(|bead| bead.confidence >= args.min_confidence);

        args.write(&aligned)
    })
}

impl Args {
    fn write(&self, aligned: &SentenceAlignment) -> Result<()> {
        if let Some(path) = &self.tmx {
            let (source, target) = self.read.langs_or_undetermined()?;
            let bitext = aligned.to_bitext()?.with_languages(source, target);
            cli::write_file(path, |out| bitext.write_tmx(out))?;
        }
        if let Some(path) = &self.tsv {
            let bitext = aligned.to_bitext()?;
            cli::write_file(path, |out| bitext.write_tsv(out))?;
        }
        if self.beads {
            return Ok(aligned.write_beads(cli::stdout())?);
        }
        self.output.print_list(aligned)
    }
}

fn document(read: &ReadArgs, path: &Path, language: Option<Language>) -> Result<Corpus> {
    let corpus = read
        .reader(language.as_ref())?
        .whole_words(false)
        .read([cli::source(path)])?;
    ensure!(
        !corpus.is_empty(),
        "{} has no text to align",
        path.display()
    );
    Ok(corpus)
}
