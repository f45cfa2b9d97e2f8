//! Orders tagging rules by how much each improves on the rules before it.

use std::{collections::HashSet, path::PathBuf, process::ExitCode};

use clap::Parser;
use cli::{Cell, Context, OutputArgs, ReadArgs, Result, ensure, row};
use lexometry::{
    concordance::Query,
    corpus_index::{Case, Corpus, Format, Position, Text},
    rulesel::{ForwardSelection, RuleSet, Selection, TagLexicon},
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

struct Rule<'a> {
    line: usize,
    text: String,
    /// What must end where `target` starts.
    before: Option<Query>,
    target: Query,
    tag: &'a str,
}

impl<'a> Rule<'a> {
    fn parse(line: usize, text: &'a str) -> Result<Self> {
        let at_arrow = text
            .rsplit_once("->")
            .filter(|(_, tag)| !tag.contains([']', '"']));
        let (pattern, tag) = at_arrow
            .or_else(|| text.rsplit_once(char::is_whitespace))
            .context("expected PATTERN -> TAG")?;
        let (pattern, tag) = (pattern.trim_end(), tag.trim());
        ensure!(
            tag.split_whitespace().count() == 1 && !tag.ends_with([']', '"']),
            "expected one tag after the pattern"
        );
        let is_marker = |&at: &usize| {
            pattern[at + 1..].starts_with(['[', '"', '('])
                && (at == 0 || pattern[..at].ends_with([' ', ']']))
        };
        let marker = pattern
            .match_indices('@')
            .map(|found| found.0)
            .find(is_marker);
        let (before, target) =
            marker.map_or(("", pattern), |at| (&pattern[..at], &pattern[at + 1..]));
        let before = (!before.is_empty())
            .then(|| Query::cql(before))
            .transpose()?;
        Ok(Self {
            line,
            text: format!("{pattern} -> {tag}"),
            before,
            target: Query::cql(target)?,
            tag,
        })
    }

    /// The tokens to which the rule gives its tag.
    fn fire(&self, corpus: &Corpus) -> Result<Vec<usize>> {
        let mut starts: Vec<Position> = self
            .target
            .find(corpus)?
            .spans()
            .map(|span| span.start)
            .collect();
        if let Some(before) = &self.before {
            let ends: HashSet<Position> =
                before.find(corpus)?.spans().map(|span| span.end).collect();
            let view = corpus.view();
            starts.retain(|&start| ends.contains(&start) && !view.stream().starts_segment(start));
        }
        Ok(starts.into_iter().map(Position::index).collect())
    }
}

fn main() -> ExitCode {
    cli::run(|args: Args| {
        let file = args.read.text(&args.rules)?;
        let lines = file.lines().map(|(number, line)| (number, line.trim()));
        let rules: Vec<Rule> = lines
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
            .map(|(number, line)| {
                Rule::parse(number, line).map_err(|problem| file.error(number, problem))
            })
            .collect::<Result<_, _>>()?;
        ensure!(!rules.is_empty(), "{} has no rules", file.name());

        let reader = args
            .read
            .reader(None)?
            .format(args.read.from.unwrap_or(Format::Conllu));
        let train = reader.read([&args.train])?;
        let lexicon = TagLexicon::train(&train)?;
        let tags = train.view().case(Case::Written).layer("pos")?;
        for rule in rules.iter().filter(|rule| tags.id(rule.tag).is_none()) {
            cli::note(file.error(rule.line, format!("the treebank has no tag `{}`", rule.tag)));
        }
        let selection = ForwardSelection::new()
            .stop_at_loss(args.stop_at_loss)
            .progress(cli::progress());
        let mut ranking = selection.rank_rules(&apply(&rules, &file, &lexicon, &train)?)?;
        let mut columns = vec!["rank", "rule", "gain", "score", "verdict"];
        if let Some(path) = &args.test {
            let test = reader.read([path])?;
            TagLexicon::train(&test).with_context(|| path.display().to_string())?;
            ranking = ranking.with_held_out_rules(&apply(&rules, &file, &lexicon, &test)?)?;
            columns.push("test");
        }
        let rows = ranking.steps.iter().enumerate().map(|(before, step)| {
            let rule = &rules[step.candidate].text;
            let cells = row![
                before + 1,
                rule,
                step.gain as i64,
                step.score as i64,
                step.verdict.to_string()
            ];
            cells
                .into_iter()
                .chain(step.held_out.map(|score| Cell::from(score as i64)))
                .collect::<Vec<_>>()
        });
        args.output.print(&columns, rows)?;
        summarise(&ranking, train.len());
        Ok(())
    })
}

/// Runs the rules over a treebank whose tags are replaced by each word's most frequent one.
fn apply(rules: &[Rule], file: &Text, lexicon: &TagLexicon, gold: &Corpus) -> Result<RuleSet> {
    let usual = lexicon.tag(gold)?;
    let tags = |corpus: &Corpus| -> Result<Vec<String>> {
        let view = corpus.view().case(Case::Written).layer("pos")?;
        Ok(view
            .segments()
            .flat_map(|span| view.ids(span))
            .map(|id| view.word(id).into())
            .collect())
    };
    let mut firings = Vec::new();
    for rule in rules {
        firings.push((
            rule.tag,
            rule.fire(&usual)
                .map_err(|problem| file.error(rule.line, problem))?,
        ));
    }
    Ok(RuleSet::ordered(&tags(gold)?, &tags(&usual)?, firings)?)
}

fn summarise(ranking: &Selection, tokens: usize) {
    let (best, percent) = (ranking.best(), |right: f64| 100.0 * right / tokens as f64);
    let (before, after) = (
        ranking.baseline,
        best.last().map_or(ranking.baseline, |step| step.score),
    );
    cli::note(format_args!(
        "rules worth keeping: {}; they take training accuracy from {:.2}% to {:.2}%",
        best.len(),
        percent(before),
        percent(after)
    ));
    if let Some((before, after)) = ranking
        .held_out_baseline
        .zip(best.last().and_then(|step| step.held_out))
    {
        cli::note(format_args!(
            "test tokens tagged right: from {before} to {after}"
        ));
    }
}
