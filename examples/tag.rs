//! Tags parts of speech with decision trees that it learns from a treebank.

use std::{io::Write, path::PathBuf, process::ExitCode};

use clap::{ArgGroup, Parser, ValueEnum};
use cli::{ReadArgs, Result};
use lexometry::{
    corpus_index::{Encoding, Format, Source},
    rulesel::{Decider, Tagger, rewrite_conllu, write_conllu},
};

/// Prints INPUT as CoNLL-U with predicted UPOS, or the tree of one word.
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
    #[arg(long, value_name = "WORD")]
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
                write!(
                    out,
                    "{}",
                    tagger.evaluate(&reader.read([cli::source(path)])?)?
                )?;
            }
            (None, Some(path)) if is_one_conllu_file(path, args.read.from) => {
                let text = args.read.text(path)?;
                let source = Source::reader(text.name(), text.as_str().as_bytes());
                let corpus = reader
                    .format(Format::Conllu)
                    .encoding(Encoding::default())
                    .read([source])?;
                rewrite_conllu(text.as_str(), &tagger.tag(&corpus)?, &mut out)?;
            }
            (None, Some(path)) => {
                let corpus = reader.read([cli::source(path)])?;
                write_conllu(&tagger.tag(&corpus)?, &mut out)?;
            }
            (None, None) => {}
        }
        Ok(out.flush()?)
    })
}

fn is_one_conllu_file(path: &std::path::Path, format: Option<Format>) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    let by_name = name.trim_end_matches(".gz").ends_with(".conllu");
    !path.is_dir() && format.map_or(by_name, |format| format == Format::Conllu)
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
