//! Sequential forward selection (Hsu, Chang and Su, §2.5.1).

mod checker;
mod greedy;
mod rules;
mod selection;

use lexometry_base::{Monitor, Text};
use rayon::prelude::*;

use self::greedy::Greedy;
pub use self::{
    checker::{CheckRule, CheckRules},
    rules::RuleSet,
    selection::{Selection, Step, Verdict},
};
use crate::{Error, Result, labels::first_max};

/// Orders candidates by always adding the one that gives the best score with those before it.
///
/// Ties go to the lowest-numbered candidate. By default all candidates are ranked.
///
/// ```
/// use lexometry_rulesel::ForwardSelection;
///
/// // Which words cover the most letters?
/// let words = ["tea", "eat", "milk", "team"];
/// let letters = |chosen: &[usize]| {
///     let is_covered = |&letter: &char| chosen.iter().any(|&word| words[word].contains(letter));
///     ('a'..='z').filter(is_covered).count() as f64
/// };
/// let selection = ForwardSelection::new().top(2).rank(words.len(), letters)?;
/// assert_eq!(selection.order(), [2, 0]);
/// assert_eq!(selection.steps[1].score, 7.0);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct ForwardSelection {
    top: Option<usize>,
    stop_at_loss: bool,
    monitor: Monitor,
}

impl ForwardSelection {
    /// A selection that ranks every candidate.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops when this many are chosen.
    pub fn top(self, top: usize) -> Self {
        Self {
            top: Some(top),
            ..self
        }
    }

    /// Stops before the first step that would lower the score.
    pub fn stop_at_loss(self, stop_at_loss: bool) -> Self {
        Self {
            stop_at_loss,
            ..self
        }
    }

    /// Reports progress to a monitor, which can also cancel the work.
    pub fn progress(self, monitor: impl Into<Monitor>) -> Self {
        Self {
            monitor: monitor.into(),
            ..self
        }
    }

    /// Ranks the candidates from 0 to `candidates` − 1 by any score; higher is better.
    ///
    /// `score` gets the numbers of some candidates in the order of their choice, and first none at
    /// all. Each step calls it, in parallel, once for each candidate that is left.
    ///
    /// # Errors
    /// A score is not finite, or the work is cancelled.
    pub fn rank(
        &self,
        candidates: usize,
        score: impl Fn(&[usize]) -> f64 + Sync,
    ) -> Result<Selection> {
        let checked = |chosen: Vec<usize>, score: f64| {
            if score.is_finite() {
                Ok(score)
            } else {
                Err(Error::parameter(format!(
                    "the score of the candidates {chosen:?} is not finite"
                )))
            }
        };
        let (mut chosen, mut left) = (Vec::new(), Vec::from_iter(0..candidates));
        self.run(candidates, checked(Vec::new(), score(&[]))?, || {
            let with = |&candidate: &usize| {
                let trial = [&chosen[..], &[candidate]].concat();
                let score = score(&trial);
                checked(trial, score)
            };
            let scores: Vec<_> = left.par_iter().map(with).collect();
            let scores: Vec<f64> = scores.into_iter().collect::<Result<_>>()?;
            let best = first_max(&scores);
            chosen.push(left[best]);
            Ok((left.remove(best), scores[best]))
        })
    }

    /// Ranks rules as [`rank`](Self::rank) would with [`RuleSet::score`], but far faster: each step
    /// touches only the rules that share items with the one just chosen.
    ///
    /// # Errors
    /// The work is cancelled.
    pub fn rank_rules(&self, rules: &RuleSet) -> Result<Selection> {
        let mut greedy = Greedy::new(rules);
        self.run(rules.len(), rules.baseline(), || Ok(greedy.choose()))
    }

    /// Takes steps, each a candidate and the score with it, until it is time to stop.
    fn run(
        &self,
        candidates: usize,
        baseline: f64,
        mut next: impl FnMut() -> Result<(usize, f64)>,
    ) -> Result<Selection> {
        let wanted = self.top.map_or(candidates, |top| top.min(candidates));
        let (mut steps, mut previous) = (Vec::new(), baseline);
        while steps.len() < wanted {
            self.monitor.report("selecting", steps.len(), wanted)?;
            let (candidate, score) = next()?;
            let step = Step::new(candidate, previous, score);
            if self.stop_at_loss && step.verdict == Verdict::Harmful {
                break;
            }
            steps.push(step);
            previous = score;
        }
        Ok(Selection {
            baseline,
            held_out_baseline: None,
            steps,
        })
    }
}

/// What `parse` makes of the number and text of each line that is neither blank nor a comment.
pub(crate) fn parse_rules<T>(
    text: &Text,
    parse: impl Fn(usize, &str) -> Result<T>,
) -> Result<Vec<T>> {
    let mut rules = Vec::new();
    for (number, line) in text.lines().map(|(number, line)| (number, line.trim())) {
        if !line.is_empty() && !line.starts_with('#') {
            let placed = |error: Error| error.in_file(text.name()).on_line(number);
            rules.push(parse(number, line).map_err(placed)?);
        }
    }
    if rules.is_empty() {
        return Err(Error::syntax(format!("{} has no rules", text.name())));
    }
    Ok(rules)
}
