//! Aligns the sentences of a document and its translation, or of two folders of them.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Parser, ValueEnum};
use cli::{EncoderArgs, OutputArgs, ReadArgs, Result, ensure};
use lexometry::alignment::{MemoryFilter, SentenceAligner, SentenceAlignment, SentenceMethod};
use lexometry::corpus_index::{Corpus, Format, Language};

/// Align the sentences of a document and its translation, or of two folders of them
#[derive(Parser)]
struct Args {
    /// A document or a folder: prose, or with `--from lines` a sentence a line
    source: PathBuf,
    /// Its translation
    target: PathBuf,
    /// self-learning, gale-church or wu
    #[arg(long, default_value = "self-learning")]
    method: SentenceMethod,
    /// Also allow 1-3 and 3-1 beads (gale-church, wu)
    #[arg(long)]
    wide_beads: bool,
    /// Known translations, as cues: a table, CC-CEDICT, EDICT or a saved dictionary
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// Leave out the beads of lower confidence [default: 0.3 in a memory, and otherwise 0]
    #[arg(long, value_name = "P")]
    min_confidence: Option<f32>,
    /// Print every bead as the numbers of its sentences, from zero
    #[arg(long, conflicts_with_all = ["documents", "top"])]
    beads: bool,
    /// Print the paired files instead of the beads
    #[arg(long)]
    documents: bool,
    /// Also write a translation memory
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["tmx"]))]
    tmx: Option<cli::OutputFile>,
    /// Also write the memory as two columns
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["tsv"]))]
    tsv: Option<cli::OutputFile>,
    /// Keep these in the memory too
    #[arg(long, value_enum, value_name = "KIND,...", value_delimiter = ',')]
    keep: Vec<Kept>,
    #[command(flatten)]
    encoder: EncoderArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kept {
    /// Sentences that have no counterpart
    Empty,
    /// Text that is the same on both sides
    Copies,
    /// Pairs that occurred before
    Duplicates,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        args.check_flags()?;
        let mut aligned = args.align()?;
        let documents = aligned.documents();
        for file in documents
            .unpaired_sources
            .iter()
            .chain(&documents.unpaired_targets)
        {
            cli::note(format_args!("unpaired: {file}"));
        }
        if args.writes_memory() {
            args.write_memory(&aligned)?;
        }
        if args.documents {
            return args
                .output
                .print_list(&documents.relative_to(&args.source, &args.target));
        }
        aligned.retain(|bead| bead.confidence >= args.min_confidence.unwrap_or(0.0));
        if args.beads {
            return Ok(aligned.write_beads(cli::stdout())?);
        }
        args.output.print_list(&aligned)
    })
}

impl Args {
    fn check_flags(&self) -> Result<()> {
        let is_probability = |it: f32| (0.0..=1.0).contains(&it);
        ensure!(
            self.min_confidence.is_none_or(is_probability),
            "--min-confidence is from 0 to 1"
        );
        let (by_lengths, lacks_memory) = (
            self.method == SentenceMethod::GaleChurch,
            !self.writes_memory(),
        );
        cli::check_flags([
            (
                true,
                "lang layout case-sensitive",
                "here; the languages are named by --langs",
            ),
            (by_lengths, "dictionary", "with --method gale-church"),
            (
                self.method == SentenceMethod::SelfLearning,
                "wide-beads",
                "with --method self-learning, which has them",
            ),
            (
                self.method != SentenceMethod::SelfLearning,
                "encoder",
                "without --method self-learning",
            ),
            (lacks_memory, "keep", "without --tmx or --tsv"),
            (
                lacks_memory && self.documents,
                "min-confidence",
                "on documents",
            ),
            (
                self.source.is_dir() != self.target.is_dir(),
                "documents",
                "on a folder and a file",
            ),
        ])
    }

    fn writes_memory(&self) -> bool {
        self.tmx.is_some() || self.tsv.is_some()
    }

    fn align(&self) -> Result<SentenceAlignment> {
        let (source_language, target_language) = self.read.langs.clone().unzip();
        let source = document(&self.read, &self.source, source_language)?;
        let target = document(&self.read, &self.target, target_language)?;
        let mut aligner = SentenceAligner::new()
            .method(self.method)
            .wide_beads(self.wide_beads)
            .progress(cli::progress());
        if let Some(path) = &self.dictionary {
            let texts = [source.view(), target.view()];
            aligner = aligner.dictionary(cli::word_pairs(path, self.read.encoding, &texts)?);
        }
        if let Some(encoder) = self.encoder.open()? {
            aligner = aligner.encoder(encoder);
        }
        Ok(match self.read.from {
            Some(Format::Lines | Format::Tokens | Format::Tagged) => {
                aligner.align_lines(&source, &target)
            }
            _ => aligner.align(&source, &target),
        }?)
    }

    fn write_memory(&self, aligned: &SentenceAlignment) -> Result<()> {
        let mut filter = MemoryFilter::new()
            .keep_empty(self.keep.contains(&Kept::Empty))
            .keep_copies(self.keep.contains(&Kept::Copies))
            .keep_duplicates(self.keep.contains(&Kept::Duplicates));
        if let Some(min_confidence) = self.min_confidence {
            filter = filter.min_confidence(min_confidence);
        }
        let memory = filter.apply(aligned)?;
        if let Some(path) = &self.tmx {
            let (source, target) = self.read.langs_or_undetermined()?;
            let bitext = memory.bitext.with_languages(source, target);
            cli::write_file(path, |out| bitext.write_tmx(out))?;
        }
        if let Some(path) = &self.tsv {
            cli::write_file(path, |out| memory.bitext.write_tsv(out))?;
        }
        let (units, left_out) = (memory.bitext.len(), memory.left_out);
        cli::note(format_args!(
            "{units} units in the memory; left out: {left_out}"
        ));
        Ok(())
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
