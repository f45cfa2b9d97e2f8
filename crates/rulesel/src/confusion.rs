//! The confusion matrix, and the scores that follow from it.

use std::{collections::BTreeMap, fmt};

use foldhash::HashMap;
use lexometry_base::{Cell, Record, row};
use serde::{Deserialize, Serialize};

use crate::symbols::Symbols;

/// How often each gold class was given each label. A ratio of nothing to nothing is 0.
///
/// It prints as a table of scores followed by the matrix.
///
/// ```
/// use lexometry_rulesel::Confusion;
///
/// let confusion = Confusion::new([("N", "N"), ("N", "V"), ("V", "V"), ("V", "V")]);
/// assert_eq!(confusion.count("N", "V"), 1);
/// assert_eq!((confusion.accuracy(), confusion.kappa()), (0.75, 0.5));
/// assert_eq!(confusion.scores()[0].recall, 0.5);
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confusion {
    /// By gold class, then by predicted class.
    counts: BTreeMap<String, BTreeMap<String, usize>>,
}

/// How well one class was recognised; see [`Confusion`] for an example.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClassScores {
    /// The class.
    pub class: String,
    /// How many examples belong to it.
    pub gold: usize,
    /// How many were given it.
    pub predicted: usize,
    /// The share of those given it that belong to it.
    pub precision: f64,
    /// The share of those that belong to it that were given it.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
}

impl Record for ClassScores {
    const COLUMNS: &[&str] = &["class", "gold", "predicted", "precision", "recall", "f1"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![
            &self.class,
            self.gold,
            self.predicted,
            self.precision,
            self.recall,
            self.f1
        ]
    }
}

impl Confusion {
    /// Counts `(gold, predicted)` pairs.
    pub fn new<G: AsRef<str>, P: AsRef<str>>(pairs: impl IntoIterator<Item = (G, P)>) -> Self {
        // Counting codes copies each name once, and not once for each pair.
        let mut symbols = Symbols::default();
        let mut cells = HashMap::<(u32, u32), usize>::default();
        for (gold, predicted) in pairs {
            let cell = (symbols.add(gold.as_ref()), symbols.add(predicted.as_ref()));
            *cells.entry(cell).or_default() += 1;
        }
        let mut counts = BTreeMap::<String, BTreeMap<String, usize>>::new();
        for ((gold, predicted), count) in cells {
            let row = counts.entry(symbols.name(gold).into()).or_default();
            row.insert(symbols.name(predicted).into(), count);
        }
        Self { counts }
    }

    /// How often `gold` was labelled `predicted`.
    pub fn count(&self, gold: &str, predicted: &str) -> usize {
        self.counts
            .get(gold)
            .and_then(|row| row.get(predicted))
            .copied()
            .unwrap_or(0)
    }

    /// The number of pairs.
    pub fn total(&self) -> usize {
        self.counts
            .values()
            .flat_map(BTreeMap::values)
            .fold(0, |sum, &n| sum.saturating_add(n))
    }

    /// The share of pairs that agree.
    pub fn accuracy(&self) -> f64 {
        let right = self
            .counts
            .keys()
            .map(|class| self.count(class, class) as f64)
            .sum();
        ratio(right, self.total() as f64)
    }

    /// The scores of each class that was gold or predicted, in alphabetical order.
    pub fn scores(&self) -> Vec<ClassScores> {
        let mut classes = BTreeMap::<&str, ClassScores>::new();
        for (gold, row) in &self.counts {
            for (predicted, &count) in row {
                let class = classes.entry(gold).or_default();
                class.gold = class.gold.saturating_add(count);
                let class = classes.entry(predicted).or_default();
                class.predicted = class.predicted.saturating_add(count);
            }
        }
        for (&name, class) in &mut classes {
            let right = self.count(name, name) as f64;
            class.class = name.into();
            class.precision = ratio(right, class.predicted as f64);
            class.recall = ratio(right, class.gold as f64);
            class.f1 = ratio(2.0 * right, class.gold as f64 + class.predicted as f64);
        }
        classes.into_values().collect()
    }

    /// The mean F1 of those classes.
    pub fn macro_f1(&self) -> f64 {
        let scores = self.scores();
        ratio(
            scores.iter().map(|class| class.f1).sum(),
            scores.len() as f64,
        )
    }

    /// Cohen's kappa (1960): (accuracy − chance) / (1 − chance), where chance is the accuracy of
    /// labels drawn independently with the same margins.
    pub fn kappa(&self) -> f64 {
        let both = self
            .scores()
            .iter()
            .map(|class| class.gold as f64 * class.predicted as f64)
            .sum();
        let chance = ratio(both, (self.total() as f64).powi(2));
        ratio(self.accuracy() - chance, 1.0 - chance)
    }
}

fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

impl fmt::Display for Confusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Names come last on their lines, where their width on the screen does not matter.
        let scores = self.scores();
        writeln!(f, "precision  recall     F1     gold  class")?;
        for row in &scores {
            writeln!(
                f,
                "{:9.3}  {:6.3}  {:5.3}  {:7}  {}",
                row.precision, row.recall, row.f1, row.gold, row.class
            )?;
        }
        let (accuracy, macro_f1, kappa) = (self.accuracy(), self.macro_f1(), self.kappa());
        writeln!(
            f,
            "\naccuracy {accuracy:.3}, macro-F1 {macro_f1:.3}, kappa {kappa:.3}"
        )?;
        writeln!(
            f,
            "\nA row for each gold class, and a column for each predicted class:"
        )?;
        let width = self.total().to_string().len();
        for gold in &scores {
            for predicted in &scores {
                write!(f, "{:width$} ", self.count(&gold.class, &predicted.class))?;
            }
            writeln!(f, " {}", gold.class)?;
        }
        Ok(())
    }
}
