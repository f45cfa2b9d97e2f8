//! Orders the rules of a tagger or a grammar checker by how much each improves on the rules before
//! it.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use cli::{Context, OutputArgs, ReadArgs, Result};
use lexometry::{
    corpus_index::Format,
    rulesel::{CheckRules, ForwardSelection, RuleSet, Selection, TagLexicon, TagRules},
};

/// Finds which rules improve on giving each word its most frequent tag.
///
/// A rule is a line such as `"to"%c @[pos="NOUN"] -> VERB`. It gives the tag to the token after
/// `@`, or else to the pattern's first. `pos` is each word's most frequent tag. The first rule that
/// fires on a token decides it. Scores are numbers of tokens that are tagged right.
///
/// With --errors the rules are a grammar checker's. Each is a CQL pattern, and the score is the
/// errors detected less the false alarms.
#[derive(Parser)]
struct Args {
    /// A rule a line; blank lines and those that begin with # are skipped
    #[arg(long, value_name = "FILE")]
    rules: PathBuf,
    /// The treebank, or the text with errors, on which rules are chosen
    #[arg(long, value_name = "FILE")]
    train: PathBuf,
    /// Another, on which the same order is scored
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// What marks an error: an element such as `err`, or a condition on segments such as
    /// `label=bad`
    #[arg(long, value_name = "ELEMENT_OR_KEY=VALUE")]
    errors: Option<String>,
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
        match &args.errors {
            Some(marks) => args.choose_checks(marks),
            None => args.choose_tagging_rules(),
        }
    })
}

impl Args {
    fn choose_tagging_rules(&self) -> Result<()> {
        let rules = TagRules::parse(&self.read.text(&self.rules)?)?;
        let format = self.read.from.unwrap_or(Format::Conllu);
        let reader = self.read.reader(self.read.lang.as_ref())?.format(format);
        let train = reader.read([cli::source(&self.train)])?;
        let lexicon = TagLexicon::train(&train)?;
        for warning in rules.unknown_tags(&lexicon) {
            cli::note(warning);
        }
        let selection = self.select(&rules, &rules.apply(&lexicon, &train)?, |path| {
            let test = reader.read([cli::source(path)])?;
            // A file without tags would score nothing, whatever the rules.
            TagLexicon::train(&test).with_context(|| path.display().to_string())?;
            Ok(rules.apply(&lexicon, &test)?)
        })?;
        summarise(&selection, train.len());
        Ok(())
    }

    fn choose_checks(&self, marks: &str) -> Result<()> {
        let rules = CheckRules::parse(&self.read.text(&self.rules)?)?;
        let outcomes = |path: &Path| {
            let text = self.read.corpus(&[path.into()])?;
            let errors = match marks.contains(['=', '~', '<', '>']) {
                true => text
                    .view()
                    .subcorpus([marks])
                    .map(|it| it.segments().collect()),
                false => text.elements(marks).map(|it| it.spans().to_vec()),
            };
            Ok(rules.apply(&text, errors.with_context(|| path.display().to_string())?)?)
        };
        let selection = self.select(&rules, &outcomes(&self.train)?, outcomes)?;
        cli::note(format_args!(
            "rules worth keeping: {}",
            selection.best().len()
        ));
        Ok(())
    }

    /// Orders the rules, scores that order on any test, and prints it.
    fn select(
        &self,
        names: &[impl Display],
        train: &RuleSet,
        test: impl Fn(&Path) -> Result<RuleSet>,
    ) -> Result<Selection> {
        let selector = ForwardSelection::new()
            .stop_at_loss(self.stop_at_loss)
            .progress(cli::progress());
        let mut selection = selector.rank_rules(train)?;
        if let Some(path) = &self.test {
            selection = selection.with_held_out_rules(&test(path)?)?;
        }
        self.output.print_list(&selection.named(names)?)?;
        Ok(selection)
    }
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
