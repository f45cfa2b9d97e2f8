//! The layout of a fitted learner in a file.

use lexometry_rulesel::LogisticModel;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::{Crf, Fitted, NaiveBayes, Svm, svm::Scaling};

#[derive(Serialize, Deserialize)]
pub(in crate::morphology) enum SavedLearner {
    Svm {
        are_counts: bool,
        factors: SavedMatrix,
        support: SavedMatrix,
        coefficients: SavedMatrix,
    },
    /// A logistic model goes through a layout of its own, and checks it.
    Crf {
        are_counts: bool,
        paths: LogisticModel,
    },
    NaiveBayes {
        likelihoods: SavedMatrix,
        priors: SavedMatrix,
    },
}

#[derive(Serialize, Deserialize)]
pub(in crate::morphology) struct SavedMatrix {
    columns: usize,
    /// Row by row.
    cells: Vec<f32>,
}

impl SavedLearner {
    pub fn new(fitted: &Fitted) -> Self {
        match fitted {
            Fitted::Svm(svm) => Self::Svm {
                are_counts: svm.scaling.are_counts,
                factors: SavedMatrix::new(&svm.scaling.factors),
                support: SavedMatrix::new(&svm.support),
                coefficients: SavedMatrix::new(&svm.coefficients),
            },
            Fitted::Crf(crf) => Self::Crf {
                are_counts: crf.are_counts,
                paths: crf.paths.clone(),
            },
            Fitted::NaiveBayes(bayes) => Self::NaiveBayes {
                likelihoods: SavedMatrix::new(&bayes.likelihoods),
                priors: SavedMatrix::new(&bayes.priors),
            },
        }
    }

    /// The learner, unless one of its matrices is not a rectangle of finite numbers.
    pub fn restore(self) -> Option<Fitted> {
        Some(match self {
            Self::Svm {
                are_counts,
                factors,
                support,
                coefficients,
            } => Fitted::Svm(Svm {
                scaling: Scaling {
                    are_counts,
                    factors: factors.restore()?,
                },
                support: support.restore()?,
                coefficients: coefficients.restore()?,
            }),
            Self::Crf { are_counts, paths } => Fitted::Crf(Crf { are_counts, paths }),
            Self::NaiveBayes {
                likelihoods,
                priors,
            } => Fitted::NaiveBayes(NaiveBayes {
                likelihoods: likelihoods.restore()?,
                priors: priors.restore()?,
            }),
        })
    }
}

impl SavedMatrix {
    fn new(matrix: &Array2<f32>) -> Self {
        Self {
            columns: matrix.ncols(),
            cells: matrix.iter().copied().collect(),
        }
    }

    fn restore(self) -> Option<Array2<f32>> {
        if !self.cells.iter().all(|cell| cell.is_finite()) {
            return None;
        }
        let rows = self.cells.len().checked_div(self.columns)?;
        Array2::from_shape_vec((rows, self.columns), self.cells).ok()
    }
}
