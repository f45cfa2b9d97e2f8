//! The outcome of a forward selection.

use std::fmt;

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
        self.steps
            .iter_mut()
            .for_each(|step| step.held_out = scores.next());
        self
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

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Useful => "useful",
            Self::Redundant => "redundant",
            Self::Harmful => "harmful",
        })
    }
}
