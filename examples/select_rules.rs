//! Orders tagging rules by how much each improves on the rules before it.

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use cli::{Context, OutputArgs, ReadArgs};
use lexometry::{
    corpus_index::Format,
    rulesel::{ForwardSelection, Selection, TagLexicon, TagRules},
};

/// Finds which rules improve on giving each word its most frequent tag.
///
/// A rule is a line such as `"to"%c @[pos="NOUN"] -> VERB`. It gives the tag to the token after
/// `@`, or else to the pattern's first. `pos` is each word's most frequent tag. The first rule that
/// fires on a token decides it. Scores are numbers of tokens that are tagged right.
#[derive(Parser)]
struct Args {
    /// A rule a line; blank lines and those that begin with # are skipped
    #[arg(long, value_name = "FILE")]
    rules: PathBuf,
    /// The treebank on which rules are chosen
    #[arg(long, value_name = "FILE.conllu")]
    train: PathBuf,
    /// A treebank on which the same order is scored
    #[arg(long, value_name = "FILE.conllu")]
    test: Option<PathBuf>,
    /// Stop before the first rule that lowers the score
    #[arg(long)]
    stop_at_loss: bool,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        cli::refuse_bitext_flags()?;
        cli::refuse_unused("case-sensitive", "here: a rule says so itself")?;
        let rules = TagRules::parse(&args.read.text(&args.rules)?)?;
        let format = args.read.from.unwrap_or(Format::Conllu);
        let reader = args.read.reader(args.read.lang.as_ref())?.format(format);
        let train = reader.read([cli::source(&args.train)])?;
        let lexicon = TagLexicon::train(&train)?;
        for warning in rules.unknown_tags(&lexicon) {
            cli::note(warning);
        }
        let selector = ForwardSelection::new()
            .stop_at_loss(args.stop_at_loss)
            .progress(cli::progress());
        let mut selection = selector.rank_rules(&rules.apply(&lexicon, &train)?)?;
        if let Some(path) = &args.test {
            let test = reader.read([cli::source(path)])?;
            // A file without tags would score nothing, whatever the rules.
            TagLexicon::train(&test).with_context(|| path.display().to_string())?;
            selection = selection.with_held_out_rules(&rules.apply(&lexicon, &test)?)?;
        }
        args.output.print_list(&selection.named(&rules)?)?;
        summarise(&selection, train.len());
        Ok(())
    })
}

fn summarise(selection: &Selection, tokens: usize) {
    let best = selection.best();
    let percent = |right: f64| 100.0 * right / tokens as f64;
    let before = percent(selection.baseline);
    let after = best.last().map_or(before, |step| percent(step.score));
    cli::note(format_args!(
        "rules worth keeping: {}; they take training accuracy from {before:.2}% to {after:.2}%",
        best.len()
    ));
    let held_out = best.last().and_then(|step| step.held_out);
    if let (Some(before), Some(after)) = (selection.held_out_baseline, held_out) {
        cli::note(format_args!(
            "test tokens tagged right: from {before} to {after}"
        ));
    }
}
