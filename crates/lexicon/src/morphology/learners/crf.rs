//! A conditional random field over the two characters of a word.
//!
//! A type's prefix label can only be followed by the same type's suffix label, so there is one path
//! for each type. Its score is the prefix label's weights on the first character, plus the suffix
//! label's on the second, plus the transition's. Normalised over those paths, that is a logistic
//! regression on both characters' features with the transitions as biases, and it is fitted as one.

use lexometry_base::Monitor;
use lexometry_rulesel::{ClassWeights, LogisticModel, LogisticRegression, Vectors};
use ndarray::{Array2, ArrayView2};

use super::Examples;
use crate::Result;

/// Counts are symbols to the field, as they are to CRF++. Those from this one up are one symbol.
const MAX_COUNT: usize = 12;
/// The price of the squared weights.
const PENALTY: f64 = 10.0;

pub(in crate::morphology) struct Crf {
    pub(super) are_counts: bool,
    pub(super) paths: LogisticModel,
}

impl Crf {
    pub fn fit(examples: &Examples, monitor: &Monitor) -> Result<Self> {
        // Halfway between every word and every type counting the same.
        let weight = |&size: &f32| f64::from(examples.labels.len() as f32 / size).sqrt();
        let weights = ClassWeights::Given(examples.classes().1.iter().map(weight).collect());
        let regression = LogisticRegression::new()
            .l2(PENALTY)
            .class_weights(weights)
            .progress(monitor.clone());
        let paths = regression.fit(
            &vectors(examples.features, examples.are_counts),
            examples.labels,
        )?;
        Ok(Self {
            are_counts: examples.are_counts,
            paths,
        })
    }

    pub fn probabilities(&self, features: ArrayView2<f32>) -> Array2<f32> {
        let found = self
            .paths
            .probabilities(&vectors(features, self.are_counts));
        found
            .expect("the field fits its features")
            .mapv(|probability| probability as f32)
    }

    pub fn fits(&self, features: usize, classes: usize) -> bool {
        let dimensions = if self.are_counts {
            features * MAX_COUNT
        } else {
            features
        };
        (self.paths.dimensions(), self.paths.classes().len()) == (dimensions, classes)
    }
}

fn vectors(features: ArrayView2<f32>, are_counts: bool) -> Vectors {
    let symbols = features.rows().into_iter().map(|row| {
        let counts = row
            .into_iter()
            .map(|&count| (count as usize).min(MAX_COUNT))
            .enumerate();
        counts.filter_map(|(column, count)| Some((column * MAX_COUNT + count.checked_sub(1)?, 1.0)))
    });
    let vectors = if are_counts {
        Vectors::sparse(features.ncols() * MAX_COUNT, symbols)
    } else {
        Vectors::dense(&features)
    };
    vectors.expect("features are finite")
}
