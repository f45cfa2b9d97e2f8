//! The outcome of a forward selection.

use std::fmt;

use lexometry_base::{Cell, Tabular, check};
use serde::{Deserialize, Serialize};

use super::RuleSet;
use crate::{Result, labels::first_max};

/// A change of score that is a smaller share of the score than this is rounding.
const ROUNDING: f64 = 1e-12;

/// Candidates in the order of their choice, with the curve of the score.
///
/// ```
/// use lexometry_rulesel::{ForwardSelection, RuleSet, Verdict};
///
/// let train = RuleSet::flagging(&[true, true, false], [vec![2], vec![0], vec![0, 1]])?;
/// let test = RuleSet::flagging(&[true, false], [vec![], vec![1], vec![0]])?;
/// let selection = ForwardSelection::new().rank_rules(&train)?.with_held_out_rules(&test)?;
/// let verdicts: Vec<_> = selection.steps.iter().map(|step| step.verdict).collect();
/// assert_eq!(verdicts, [Verdict::Useful, Verdict::Redundant, Verdict::Harmful]);
/// assert_eq!(selection.best()[0].held_out, Some(1.0));
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Selection {
    /// The score with no candidate.
    pub baseline: f64,
    /// The same on held-out data, if there is any.
    pub held_out_baseline: Option<f64>,
    /// One for each candidate that was chosen.
    pub steps: Vec<Step>,
}

/// The choice of one candidate; see [`Selection`] for an example.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// Its number.
    pub candidate: usize,
    /// What it adds to the score of those before it.
    pub gain: f64,
    /// The score with it.
    pub score: f64,
    /// The same on held-out data, if there is any.
    pub held_out: Option<f64>,
    /// What the gain says about it.
    pub verdict: Verdict,
}

/// The three regions of Hsu, Chang and Su's Figure 16; see [`Selection`] for an example.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It raises the score.
    Useful,
    /// It adds nothing to those before it.
    Redundant,
    /// It lowers the score.
    Harmful,
}

impl Selection {
    /// The number of steps.
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Whether nothing was chosen.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The steps, in order.
    pub fn iter(&self) -> std::slice::Iter<'_, Step> {
        self.steps.iter()
    }

    /// The steps as a table in which each candidate is shown by its name.
    ///
    /// # Errors
    /// A candidate has no name.
    pub fn named<'a, N: fmt::Display>(&'a self, names: &'a [N]) -> Result<impl Tabular + 'a> {
        for step in self {
            check::index("name", step.candidate, names.len())?;
        }
        Ok(Named {
            selection: self,
            names,
        })
    }

    /// The columns of a table, of which the second identifies the candidate.
    fn columns_with<'a>(&self, candidate: &'a str) -> Vec<&'a str> {
        let mut columns = vec!["rank", candidate, "gain", "score", "verdict"];
        columns.extend(self.held_out_baseline.map(|_| "test"));
        columns
    }

    fn rows_with<'a>(
        &self,
        candidate: impl Fn(usize) -> Cell<'a>,
    ) -> impl Iterator<Item = Vec<Cell<'a>>> {
        self.iter().zip(1usize..).map(move |(step, rank)| {
            let mut cells = vec![
                rank.into(),
                candidate(step.candidate),
                score_cell(step.gain),
                score_cell(step.score),
                step.verdict.name().into(),
            ];
            cells.extend(step.held_out.map(score_cell));
            cells
        })
    }
    /// The candidates, in order.
    pub fn order(&self) -> Vec<usize> {
        self.steps.iter().map(|step| step.candidate).collect()
    }

    /// The fewest first steps that reach the highest training score.
    pub fn best(&self) -> &[Step] {
        let mut curve = vec![self.baseline];
        curve.extend(self.steps.iter().map(|step| step.score));
        &self.steps[..first_max(&curve)]
    }

    /// Adds the curve of another scoring function, which gets each start of the order in turn.
    pub fn with_held_out(self, score: impl FnMut(&[usize]) -> f64) -> Self {
        let order = self.order();
        self.with_curve((0..=order.len()).map(|len| &order[..len]).map(score))
    }

    /// Adds the curve of the same rules on other items.
    ///
    /// # Errors
    /// `rules` lacks one of the rules that were ranked.
    pub fn with_held_out_rules(self, rules: &RuleSet) -> Result<Self> {
        let curve = rules.curve(&self.order())?;
        Ok(self.with_curve(curve.into_iter()))
    }

    fn with_curve(mut self, mut scores: impl Iterator<Item = f64>) -> Self {
        self.held_out_baseline = scores.next();
        for step in &mut self.steps {
            step.held_out = scores.next();
        }
        self
    }
}

impl<'a> IntoIterator for &'a Selection {
    type Item = &'a Step;
    type IntoIter = std::slice::Iter<'a, Step>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Tabular for Selection {
    fn columns(&self) -> Vec<&str> {
        self.columns_with("candidate")
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.rows_with(Cell::from)
    }

    fn total_rows(&self) -> usize {
        self.len()
    }
}

struct Named<'a, N> {
    selection: &'a Selection,
    names: &'a [N],
}

impl<N: fmt::Display> Tabular for Named<'_, N> {
    fn columns(&self) -> Vec<&str> {
        self.selection.columns_with("rule")
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.selection
            .rows_with(|candidate| self.names[candidate].to_string().into())
    }

    fn total_rows(&self) -> usize {
        self.selection.len()
    }
}

/// The scores of rules are mostly counts, which need no decimals.
fn score_cell<'a>(score: f64) -> Cell<'a> {
    let whole = score as i64;
    if whole as f64 == score {
        whole.into()
    } else {
        score.into()
    }
}

impl Step {
    pub(super) fn new(candidate: usize, before: f64, score: f64) -> Self {
        let gain = score - before;
        let verdict = if gain.abs() <= ROUNDING * score.abs() {
            Verdict::Redundant
        } else if gain >= 0.0 {
            Verdict::Useful
        } else {
            Verdict::Harmful
        };
        Self {
            candidate,
            gain,
            score,
            held_out: None,
            verdict,
        }
    }
}

lexometry_base::names!(Verdict, "verdict", {
    Useful = "useful",
    Redundant = "redundant",
    Harmful = "harmful",
});
