//! Links the words of a bitext, and prints a line of `i-j` links for each pair.

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use cli::{BitextArgs, EncoderArgs, Result};
use lexometry::alignment::{
    Accuracy, GoldLinks, Symmetrization, WordAligner, WordMethod, WordModel, WordPairs,
};
use lexometry::{corpus_index::Bitext, termextract::UnitExtractor};

/// Link the words of a bitext, and print a line of `i-j` links for each pair
#[derive(Parser)]
struct Args {
    /// hmm, ibm1 or gale-church
    #[arg(long, default_value = "hmm", conflicts_with = "model")]
    method: WordMethod,
    /// posterior, intersection, union, grow-diag-final-and, forward or reverse
    #[arg(long, default_value = "posterior", value_name = "HOW")]
    symmetrize: Symmetrization,
    /// The probability that a link must exceed, under `--symmetrize posterior` [default: 0.5; for
    /// ibm1, 0.4; with --encoder, 0.3]
    #[arg(long, value_name = "P")]
    min_probability: Option<f32>,
    /// Print each link as `i-j:probability`
    #[arg(long)]
    probabilities: bool,
    /// Known translations, as a prior: a table, CC-CEDICT, EDICT or a saved dictionary
    #[arg(long, value_name = "FILE", conflicts_with = "model")]
    dictionary: Option<PathBuf>,
    /// Take each multi-word unit of Frasse-2 as one token; its words then share its links
    #[arg(long)]
    units: bool,
    /// The most megabytes for the table of word pairs
    #[arg(long, value_name = "MB", conflicts_with = "model")]
    memory: Option<usize>,
    /// Save the trained model
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["lxm"]))]
    save: Option<cli::OutputFile>,
    /// Apply a saved model instead of training
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Also write the table of linked words, as TSV
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["tsv"]))]
    word_pairs: Option<cli::OutputFile>,
    /// Report the error rate against these links of the first pairs
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
    #[command(flatten)]
    encoder: EncoderArgs,
    #[command(flatten)]
    input: BitextArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        check_flags(&args)?;
        let read_gold = |path| GoldLinks::read(cli::source(path));
        let gold = args.gold.as_deref().map(read_gold).transpose()?;
        let words = args.input.bitext()?;
        gold.iter().try_for_each(|gold| gold.check(&words))?;
        let bitext = match args.units {
            true => UnitExtractor::new().rewrite_bitext(&words)?,
            false => words.clone(),
        };
        let mut links = model(&args, &bitext)?.align(&bitext)?;
        if let Some(path) = &args.word_pairs {
            let pairs = WordPairs::from_links(&bitext, &links)?;
            cli::write_file(path, |out| pairs.write_tsv(out))?;
        }
        if args.units {
            links = links.spread(&bitext, &words)?;
        }
        if let Some(gold) = gold {
            cli::note(Accuracy::of_links(&links, &gold)?);
        }
        if args.probabilities {
            links.write_probabilities(cli::stdout())?;
        } else {
            links.write_pharaoh(cli::stdout())?;
        }
        Ok(())
    })
}

fn check_flags(args: &Args) -> Result<()> {
    cli::check_flags([
        (
            true,
            "case-sensitive",
            "here: words are linked in folded case",
        ),
        (
            args.symmetrize != Symmetrization::Posterior,
            "min-probability",
            "without --symmetrize posterior",
        ),
    ])
}

fn model(args: &Args, bitext: &Bitext) -> Result<WordModel> {
    let encoder = args.encoder.open()?;
    let mut model = match &args.model {
        Some(path) => WordModel::open(path)?,
        None => aligner(args, bitext)?.train(bitext)?,
    };
    if let Some(path) = &args.save {
        model.save(path)?;
    }
    if let Some(probability) = args.min_probability {
        model = model.min_probability(probability);
    }
    let model = encoder.into_iter().fold(model, WordModel::encoder);
    Ok(model
        .symmetrization(args.symmetrize)
        .progress(cli::progress()))
}

fn aligner(args: &Args, bitext: &Bitext) -> Result<WordAligner> {
    let mut aligner = WordAligner::new()
        .method(args.method)
        .progress(cli::progress());
    if let Some(path) = &args.dictionary {
        let known = cli::word_pairs(path, args.input.read.encoding, bitext.sides())?;
        aligner = aligner.dictionary(known);
    }
    if let Some(megabytes) = args.memory {
        aligner = aligner.memory_budget(megabytes.saturating_mul(1_000_000));
    }
    Ok(aligner)
}
