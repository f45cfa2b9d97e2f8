//! A fitted logistic regression.

use std::path::Path;

use lexometry_base::{
    check,
    envelope::{Archive, Kind, Writer},
};
use ndarray::{Array2, ArrayView1, Axis};
use serde::{Deserialize, Serialize};

use super::Vectors;
use crate::{Result, checks::MAX_NUMBER, labels::first_max, symbols::place};

const KIND: Kind = Kind::new("logistic regression", 1);

/// A weight for each feature and class; see [`LogisticRegression`](super::LogisticRegression) for
/// an example.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Layout", into = "Layout")]
pub struct LogisticModel {
    pub(super) classes: Vec<String>,
    /// A row for each feature and a last for the biases, and a column for each class.
    pub(super) weights: Array2<f64>,
}

impl LogisticModel {
    /// The classes, in alphabetical order.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The number of features.
    pub fn dimensions(&self) -> usize {
        self.weights.nrows() - 1
    }

    /// The weight of each feature for `class`, followed by its bias; `None` for an unknown class.
    pub fn weights(&self, class: &str) -> Option<ArrayView1<'_, f64>> {
        Some(self.weights.column(place(&self.classes, class)?))
    }

    /// A row for each vector, with the probability of each class.
    ///
    /// # Errors
    /// The vectors have another number of features.
    pub fn probabilities(&self, vectors: &Vectors) -> Result<Array2<f64>> {
        check::size("features", self.dimensions(), vectors.dimensions())?;
        let weights = self
            .weights
            .as_slice()
            .expect("the weights are stored by row");
        let mut probabilities = Array2::zeros((0, self.classes.len()));
        let mut scores = vec![0.0; self.classes.len()];
        for row in vectors.rows.iter() {
            score(weights, row, &mut scores);
            softmax(&mut scores);
            probabilities
                .push(Axis(0), ArrayView1::from(&scores))
                .expect("the rows are equally long");
        }
        Ok(probabilities)
    }

    /// The likeliest class of each vector; of equals, the first.
    ///
    /// # Errors
    /// The vectors have another number of features.
    pub fn predict(&self, vectors: &Vectors) -> Result<Vec<&str>> {
        let likeliest = |row: ArrayView1<f64>| self.classes[first_max(&row.to_vec())].as_str();
        Ok(self
            .probabilities(vectors)?
            .rows()
            .into_iter()
            .map(likeliest)
            .collect())
    }

    /// Saves the model to a file of its own.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Writer::new(KIND).value("model", self).save(path)
    }

    /// Opens a saved model.
    ///
    /// # Errors
    /// The file cannot be read, holds something else, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Archive::open(path, KIND)?.value("model")
    }
}

/// Sets the score of each class for one row, given the flattened weights.
#[inline(always)]
pub(super) fn score(weights: &[f64], row: &[(usize, f64)], scores: &mut [f64]) {
    let classes = scores.len();
    scores.copy_from_slice(&weights[weights.len() - classes..]);
    for &(column, value) in row {
        for (score, weight) in scores
            .iter_mut()
            .zip(&weights[column * classes..][..classes])
        {
            *score += value * weight;
        }
    }
}

/// Turns scores into probabilities, and returns the logarithm of the sum of their exponentials.
pub(super) fn softmax(scores: &mut [f64]) -> f64 {
    let max = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    for score in scores.iter_mut() {
        *score = (*score - max).exp();
    }
    let sum: f64 = scores.iter().sum();
    for score in scores.iter_mut() {
        *score /= sum;
    }
    max + sum.ln()
}

/// The serialised form.
#[derive(Serialize, Deserialize)]
struct Layout {
    classes: Vec<String>,
    weights: Vec<f64>,
}

impl From<LogisticModel> for Layout {
    fn from(model: LogisticModel) -> Self {
        Self {
            classes: model.classes,
            weights: model.weights.into_iter().collect(),
        }
    }
}

impl TryFrom<Layout> for LogisticModel {
    type Error = &'static str;

    fn try_from(Layout { classes, weights }: Layout) -> Result<Self, Self::Error> {
        let rows = weights.len().checked_div(classes.len()).unwrap_or(0);
        let in_range = weights.iter().all(|weight| weight.abs() <= MAX_NUMBER);
        match Array2::from_shape_vec((rows, classes.len()), weights) {
            Ok(weights) if rows > 0 && in_range && classes.is_sorted() => {
                Ok(Self { classes, weights })
            }
            _ => Err("the model's weights do not fit its classes"),
        }
    }
}
