//! Multinomial naive Bayes (McCallum and Nigam 1998).

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::{Examples, softmax};

/// A word is a bag of its features, each as often as [`occurrences`] says.
pub(in crate::morphology) struct NaiveBayes {
    /// ln p(feature | class), with a row for each class.
    pub(super) likelihoods: Array2<f32>,
    /// The logarithm of each class's size, as one row.
    pub(super) priors: Array2<f32>,
}

impl NaiveBayes {
    pub fn fit(examples: &Examples) -> Self {
        let (classes, sizes) = examples.classes();
        let mut counts = Array2::<f32>::ones((sizes.len(), examples.features.ncols()));
        for (row, class) in examples.features.rows().into_iter().zip(classes) {
            counts
                .row_mut(class)
                .zip_mut_with(&row, |count, value| *count += occurrences(*value));
        }
        let likelihoods = (&counts / &counts.sum_axis(Axis(1)).insert_axis(Axis(1))).ln();
        Self {
            likelihoods,
            priors: Array1::from(sizes).ln().insert_axis(Axis(0)),
        }
    }

    pub fn probabilities(&self, features: ArrayView2<f32>) -> Array2<f32> {
        softmax(features.mapv(occurrences).dot(&self.likelihoods.t()) + &self.priors)
    }

    pub fn fits(&self, features: usize, classes: usize) -> bool {
        self.likelihoods.dim() == (classes, features) && self.priors.dim() == (1, classes)
    }
}

/// Counts come in bursts, so their logarithm fits the model better (Rennie et al. 2003).
fn occurrences(value: f32) -> f32 {
    value.max(0.0).ln_1p()
}

#[cfg(test)]
mod tests {
    use lexometry_rulesel::Labels;
    use ndarray::array;

    use super::*;

    #[test]
    fn the_posterior_is_the_one_worked_by_hand() {
        let (features, labels) = (
            array![[2.0f32, 0.0], [1.0, 0.0], [0.0, 2.0]].exp_m1(),
            Labels::new(["a", "a", "b"]),
        );
        let examples = Examples {
            features: features.view(),
            groups: &[],
            are_counts: true,
            labels: &labels,
        };
        let found =
            NaiveBayes::fit(&examples).probabilities(array![[1.0f32, 1.0]].exp_m1().view())[[0, 0]];
        let (a, b) = (2.0 * 0.8 * 0.2, 0.25 * 0.75);
        assert!((found - a / (a + b)).abs() < 1e-6);
    }
}
