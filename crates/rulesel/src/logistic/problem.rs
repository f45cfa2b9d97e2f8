//! The function that logistic regression minimises.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView1, Axis};
use rayon::prelude::*;

use super::{
    LogisticRegression, Vectors,
    model::{score, softmax},
    vectors::Moments,
};
use crate::{Labels, Result};

/// The rows are summed in at most this many fixed chunks, whatever the number of threads.
const CHUNKS: usize = 16;
/// The fewest rows that are worth a chunk.
const MIN_CHUNK: usize = 512;
/// The loss curves by p(1 − p) for each example, which is about this near a good fit.
const USUAL_CURVATURE: f64 = 0.1;
/// A feature is constant if its standard deviation is at most this share of its mean.
const CONSTANT: f64 = 1e-9;

/// The penalised loss of some examples.
///
/// The search sees centred features, scaled so that the function is about equally curved along
/// each. That changes only the number of iterations, and keeps the data sparse.
pub(super) struct Problem<'a> {
    vectors: &'a Vectors,
    labels: &'a Labels,
    class_weights: Vec<f64>,
    /// For each row of the weights: its feature's mean, its scale and its penalty, each as a
    /// column.
    means: Array2<f64>,
    scales: Array2<f64>,
    penalties: Array2<f64>,
}

impl<'a> Problem<'a> {
    pub fn new(
        options: &LogisticRegression,
        vectors: &'a Vectors,
        labels: &'a Labels,
    ) -> Result<Self> {
        let class_weights = options.weights_of_classes(labels)?;
        let total: f64 = labels
            .codes
            .iter()
            .map(|&class| class_weights[class as usize])
            .sum();
        let curvature = USUAL_CURVATURE * total / class_weights.len() as f64;

        // The last row is that of the biases, which are neither centred nor penalised.
        let bias = vectors.dimensions();
        let mut means = Array2::zeros((bias + 1, 1));
        let mut scales = means.clone();
        let mut penalties = means.clone();
        scales[[bias, 0]] = flattening(curvature);
        for (feature, Moments { mean, variance }) in vectors.moments().into_iter().enumerate() {
            let penalty = options.l2 * if options.standardise { variance } else { 1.0 };
            means[[feature, 0]] = mean;
            penalties[[feature, 0]] = penalty;
            if variance > (CONSTANT * mean).powi(2) {
                scales[[feature, 0]] = flattening(curvature * variance + penalty);
            }
        }
        Ok(Self {
            vectors,
            labels,
            class_weights,
            means,
            scales,
            penalties,
        })
    }

    /// The model's weights at a point of the search.
    pub fn weights(&self, point: &Array1<f64>) -> Array2<f64> {
        let mut weights = self.matrix(point.to_vec()) * &self.scales;
        // Centring the features is the same as shifting the biases.
        let shift = (&weights * &self.means).sum_axis(Axis(0));
        weights
            .row_mut(self.vectors.dimensions())
            .scaled_add(-1.0, &shift);
        weights
    }

    fn matrix(&self, cells: Vec<f64>) -> Array2<f64> {
        let shape = (self.scales.nrows(), self.class_weights.len());
        Array2::from_shape_vec(shape, cells).expect("there is a cell for each feature and class")
    }

    /// The value and the gradient at a point of the search.
    pub fn evaluate(&self, point: &Array1<f64>) -> (f64, Array1<f64>) {
        let weights = self.weights(point);
        let mut gradient = &weights * &self.penalties;
        let mut value = (&gradient * &weights).sum() / 2.0;

        let weights: Vec<f64> = weights.into_iter().collect();
        let examples = self.vectors.len();
        let chunk = examples.div_ceil(CHUNKS).max(MIN_CHUNK);
        let loss_from = |start: usize| {
            let rows = start..examples.min(start + chunk);
            // With the number of classes as a constant, the innermost loops are unrolled.
            match self.class_weights.len() {
                2 => self.loss(&weights, rows, &mut [0.0; 2]),
                many => self.loss(&weights, rows, &mut vec![0.0; many]),
            }
        };
        let losses: Vec<_> = (0..examples)
            .into_par_iter()
            .step_by(chunk)
            .map(loss_from)
            .collect();
        for (loss, slopes) in losses {
            value += loss;
            gradient += &self.matrix(slopes);
        }

        // The chain rule leads back from the weights to the point.
        let biases = gradient.row(self.vectors.dimensions()).to_owned();
        let gradient = (gradient - &self.means * &ArrayView1::from(&biases)) * &self.scales;
        (value, gradient.into_iter().collect())
    }

    /// The loss of some rows, and its gradient with respect to the flattened weights. `errors` has
    /// room for a number for each class.
    #[inline(always)]
    fn loss(&self, weights: &[f64], rows: Range<usize>, errors: &mut [f64]) -> (f64, Vec<f64>) {
        let mut loss = 0.0;
        let mut gradient = vec![0.0; weights.len()];
        for row in rows {
            let vector = &self.vectors.rows[row];
            let class = self.labels.codes[row] as usize;
            let importance = self.class_weights[class];

            // The scores become probabilities, and those their errors, in place.
            score(weights, vector, errors);
            let own_score = errors[class];
            loss += importance * (softmax(errors) - own_score);
            errors[class] -= 1.0;
            for error in errors.iter_mut() {
                *error *= importance;
            }

            for &(feature, value) in vector {
                add_slopes(&mut gradient, feature, value, errors);
            }
            add_slopes(&mut gradient, self.vectors.dimensions(), 1.0, errors);
        }
        (loss, gradient)
    }
}

/// Adds what one value of a feature contributes to the gradient of each class.
#[inline(always)]
fn add_slopes(gradient: &mut [f64], feature: usize, value: f64, errors: &[f64]) {
    let slopes = &mut gradient[feature * errors.len()..][..errors.len()];
    for (slope, error) in slopes.iter_mut().zip(errors) {
        *slope += value * error;
    }
}

/// The scale that turns this curvature into 1.
fn flattening(curvature: f64) -> f64 {
    if curvature > 0.0 {
        curvature.sqrt().recip()
    } else {
        0.0
    }
}
