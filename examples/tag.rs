//! Tags parts of speech with decision trees that it learns from a treebank.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{ArgGroup, Parser, ValueEnum};
use cli::{ReadArgs, Result};
use lexometry::{
    corpus_index::{Encoding, Format, Source},
    rulesel::{Decider, Tagger, rewrite_conllu, write_conllu},
};

/// Prints INPUT as CoNLL-U with predicted UPOS, and lemmas if it has none; or the tree of one word.
#[derive(Parser)]
#[command(group(ArgGroup::new("tagger").required(true)))]
struct Args {
    /// The text to tag
    #[arg(required_unless_present_any = ["explain", "save"])]
    input: Option<PathBuf>,
    /// Learn from this treebank
    #[arg(long, value_name = "FILE.conllu", group = "tagger")]
    train: Vec<PathBuf>,
    /// Use a saved tagger
    #[arg(long, value_name = "FILE", group = "tagger")]
    model: Option<PathBuf>,
    /// Save the tagger
    #[arg(long, value_name = "FILE", value_parser = cli::output_file(&["lxm"]))]
    save: Option<cli::OutputFile>,
    /// Print this word's tree instead of tagging
    #[arg(long, value_name = "WORD", conflicts_with = "input")]
    explain: Option<String>,
    /// How to print the tree
    #[arg(long, value_enum, default_value = "questions", requires = "explain")]
    tree: TreeFormat,
    /// Print scores against INPUT's own tags instead of the text
    #[arg(long, requires = "input", conflicts_with = "explain")]
    evaluate: bool,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum TreeFormat {
    Questions,
    Rules,
    Dot,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        cli::refuse_bitext_flags()?;
        cli::refuse_unused("case-sensitive", "here: the tagger always sees case")?;
        let reader = args.read.reader(args.read.lang.as_ref())?;
        let tagger = match &args.model {
            Some(path) => Tagger::open(path)?,
            None => {
                let sources = args.train.iter().map(|path| cli::source(path));
                let treebank = reader.clone().format(Format::Conllu).read(sources)?;
                Tagger::trainer()
                    .progress(cli::progress())
                    .train(&treebank)?
            }
        };
        if let Some(path) = &args.save {
            tagger.save(path)?;
        }
        let mut out = cli::stdout();
        match (&args.explain, &args.input) {
            (Some(word), _) => explain(&tagger, word, args.tree, &mut out)?,
            (None, Some(path)) if args.evaluate => {
                let treebank = reader.read([cli::source(path)])?;
                write!(out, "{}", tagger.evaluate(&treebank)?)?;
                if let Some(accuracy) = tagger.evaluate_lemmas(&treebank)? {
                    writeln!(out, "lemmas {accuracy:.4}")?;
                }
            }
            (None, Some(path)) => tag(&tagger, path, &args.read, &mut out)?,
            (None, None) => {}
        }
        Ok(out.flush()?)
    })
}

/// A file of plain CoNLL-U is copied with its tags changed, and anything else is converted.
fn tag(tagger: &Tagger, path: &Path, read: &ReadArgs, out: impl Write) -> Result<()> {
    let reader = read.reader(read.lang.as_ref())?;
    let by_name = Format::from_extension(&cli::source(path).extension());
    if path.is_dir() || read.from.or(by_name) != Some(Format::Conllu) {
        let corpus = reader.read([cli::source(path)])?;
        return Ok(write_conllu(&tagger.tag(&corpus)?, out)?);
    }
    let text = read.text(path)?;
    // The text is unpacked already.
    let name = text.name().trim_end_matches(".gz").trim_end_matches(".zst");
    let source = Source::reader(name, text.as_str().as_bytes());
    let reader = reader.format(Format::Conllu).encoding(Encoding::default());
    let tagged = tagger.tag(&reader.read([source])?)?;
    if text.as_str().starts_with("# global.columns") || !reader.skipped().is_empty() {
        return Ok(write_conllu(&tagged, out)?);
    }
    Ok(rewrite_conllu(text.as_str(), &tagged, out)?)
}

fn explain(tagger: &Tagger, word: &str, format: TreeFormat, mut out: impl Write) -> Result<()> {
    let tree = match tagger.explain(word) {
        Decider::Fixed(tag) => return Ok(writeln!(out, "always {tag}")?),
        Decider::Own(tree) => tree,
        Decider::Shared(tree) => {
            cli::note(format_args!(
                "`{word}` is too rare for a tree of its own, and shares this one"
            ));
            tree
        }
        Decider::Unknown(tree) => {
            cli::note(format_args!(
                "`{word}` is unknown; this is the tree of all unknown words"
            ));
            tree
        }
    };
    match format {
        TreeFormat::Questions => write!(out, "{tree}")?,
        TreeFormat::Rules => tree.rules().try_for_each(|rule| writeln!(out, "{rule}"))?,
        TreeFormat::Dot => tree.write_dot(out)?,
    }
    Ok(())
}
