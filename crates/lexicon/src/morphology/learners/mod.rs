//! The paper's three learners.

mod bayes;
mod crf;
mod kernel;
mod saved;
mod svm;

use lexometry_base::{Monitor, names};
use lexometry_rulesel::Labels;
use ndarray::{Array2, ArrayView2};
pub(super) use saved::SavedLearner;

use self::{bayes::NaiveBayes, crf::Crf, svm::Svm};
use super::features::Group;
use crate::Result;

/// How a model learns types from features (Huang, Ku and Chen §5.1).
///
/// ```
/// use lexometry_lexicon::MorphologyLearner;
///
/// assert_eq!("naive-bayes".parse::<MorphologyLearner>()?, MorphologyLearner::NaiveBayes);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MorphologyLearner {
    /// `svm`: a support vector machine with a Gaussian kernel for each type against the rest, with
    /// rare types weighted up. Training takes time and memory in the square of the number of words:
    /// two bytes for each pair.
    #[default]
    Svm,
    /// `crf`: a conditional random field over the two characters, whose labels are a type's prefix
    /// and suffix. Rare types are weighted up, though less.
    Crf,
    /// `naive-bayes`: multinomial naive Bayes with add-one smoothing, on ln(1 + value) of each
    /// feature.
    NaiveBayes,
}

names!(MorphologyLearner, "learner", {
    Svm = "svm",
    Crf = "crf",
    NaiveBayes = "naive-bayes" | "bayes",
});

/// What a learner learns from.
pub(super) struct Examples<'a> {
    /// A row for each word.
    pub features: ArrayView2<'a, f32>,
    pub groups: &'a [Group],
    /// Whether the features are raw counts.
    pub are_counts: bool,
    pub labels: &'a Labels,
}

impl Examples<'_> {
    /// The number of each example's class, and the size of each class.
    fn classes(&self) -> (Vec<usize>, Vec<f32>) {
        let names = self.labels.classes();
        let codes: Vec<_> = self
            .labels
            .iter()
            .map(|label| names.partition_point(|it| **it < *label))
            .collect();
        let mut sizes = vec![0.0; names.len()];
        codes.iter().for_each(|&class| sizes[class] += 1.0);
        (codes, sizes)
    }
}

pub(super) enum Fitted {
    Svm(Svm),
    Crf(Crf),
    NaiveBayes(NaiveBayes),
}

impl Fitted {
    pub fn new(learner: MorphologyLearner, examples: &Examples, monitor: &Monitor) -> Result<Self> {
        Ok(match learner {
            MorphologyLearner::Svm => Self::Svm(Svm::fit(examples, monitor)?),
            MorphologyLearner::Crf => Self::Crf(Crf::fit(examples, monitor)?),
            MorphologyLearner::NaiveBayes => Self::NaiveBayes(NaiveBayes::fit(examples)),
        })
    }

    /// A row for each row of features, with the probability of each class.
    pub fn probabilities(&self, features: ArrayView2<f32>) -> Array2<f32> {
        match self {
            Self::Svm(svm) => svm.probabilities(features),
            Self::Crf(crf) => crf.probabilities(features),
            Self::NaiveBayes(bayes) => bayes.probabilities(features),
        }
    }

    /// Whether it takes so many features and gives so many classes, as one from a file must be
    /// checked to.
    pub fn fits(&self, features: usize, classes: usize) -> bool {
        match self {
            Self::Svm(svm) => svm.fits(features, classes),
            Self::Crf(crf) => crf.fits(features, classes),
            Self::NaiveBayes(bayes) => bayes.fits(features, classes),
        }
    }
}

/// Turns each row of scores into probabilities.
fn softmax(mut scores: Array2<f32>) -> Array2<f32> {
    for mut row in scores.rows_mut() {
        let best = row.fold(f32::MIN, |best, &score| best.max(score));
        row.mapv_inplace(|score| (score - best).exp());
        row /= row.sum();
    }
    scores
}
