//! Multinomial logistic regression with class weights.

mod lbfgs;
mod model;
mod problem;
mod vectors;

use lexometry_base::{Monitor, check};

use self::problem::Problem;
pub use self::{model::LogisticModel, vectors::Vectors};
use crate::{Labels, Result, checks::check_weight};

/// The most weights, features times classes, that a model may have.
const MAX_WEIGHTS: usize = 1 << 25;

/// How much an example of each class counts; see [`LogisticRegression`] for an example.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum ClassWeights {
    /// Every example counts once.
    #[default]
    Equal,
    /// Every class counts the same in all: an example counts as rows / (classes × its class's
    /// rows).
    Balanced,
    /// A weight for each of [`Labels::classes`].
    Given(Vec<f64>),
}

/// Fits a [`LogisticModel`] by L-BFGS.
///
/// It minimises the weighted sum of −ln p(class | features), plus `l2` / 2 times the sum of the
/// squared weights. Biases are not penalised. An iteration costs the non-zeros times the classes.
///
/// ```
/// use lexometry_rulesel::{ClassWeights, Labels, LogisticRegression, Vectors};
///
/// let lengths = Vectors::dense(&ndarray::array![[2.0], [3.0], [4.0], [11.0]])?;
/// let labels = Labels::new(["word", "word", "word", "term"]);
/// let learner = LogisticRegression::new().class_weights(ClassWeights::Balanced);
/// let model = learner.fit(&lengths, &labels)?;
/// assert_eq!(model.predict(&Vectors::sparse(1, [[(0, 9.0)]])?)?, ["term"]);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct LogisticRegression {
    l2: f64,
    class_weights: ClassWeights,
    standardise: bool,
    max_iterations: usize,
    monitor: Monitor,
}

impl Default for LogisticRegression {
    fn default() -> Self {
        let (class_weights, monitor) = Default::default();
        Self {
            l2: 1.0,
            class_weights,
            standardise: false,
            max_iterations: 500,
            monitor,
        }
    }
}

impl LogisticRegression {
    /// A regression with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the penalty on weights; 1 by default. It is the inverse of scikit-learn's `C`.
    pub fn l2(self, l2: f64) -> Self {
        Self { l2, ..self }
    }

    /// Sets how much each class counts.
    pub fn class_weights(self, class_weights: ClassWeights) -> Self {
        Self {
            class_weights,
            ..self
        }
    }

    /// Penalises weights as if each feature had unit variance; off by default. The model still
    /// takes features as they are. This suits measurements in mixed units, but not rare indicators.
    pub fn standardise(self, standardise: bool) -> Self {
        Self {
            standardise,
            ..self
        }
    }

    /// Stops after this many iterations even if the fit still improves; 500 by default.
    pub fn max_iterations(self, max_iterations: usize) -> Self {
        Self {
            max_iterations,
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

    /// Learns to tell the `labels` from the `vectors`.
    ///
    /// # Errors
    /// There are no rows, or not one label for each; an option is out of range; features times
    /// classes exceed 2²⁵; or the work is cancelled.
    pub fn fit(&self, vectors: &Vectors, labels: &Labels) -> Result<LogisticModel> {
        labels.check(vectors.len())?;
        check_weight("l2", self.l2)?;
        let size = vectors
            .dimensions()
            .saturating_add(1)
            .saturating_mul(labels.classes().len());
        check::limit("weights (features times classes)", size, MAX_WEIGHTS)?;
        let problem = Problem::new(self, vectors, labels)?;
        let best = lbfgs::minimise(
            size,
            |point| problem.evaluate(point),
            self.max_iterations,
            &self.monitor,
        )?;
        Ok(LogisticModel {
            classes: labels.classes().to_vec(),
            weights: problem.weights(&best),
        })
    }

    fn weights_of_classes(&self, labels: &Labels) -> Result<Vec<f64>> {
        let mut sizes = vec![0.0; labels.classes().len()];
        for &class in &labels.codes {
            sizes[class as usize] += 1.0;
        }
        let even = labels.len() as f64 / sizes.iter().filter(|&&size| size > 0.0).count() as f64;
        Ok(match &self.class_weights {
            ClassWeights::Equal => vec![1.0; sizes.len()],
            ClassWeights::Balanced => sizes
                .iter()
                .map(|size| even / f64::max(*size, 1.0))
                .collect(),
            ClassWeights::Given(weights) => {
                check::size("class weights", sizes.len(), weights.len())?;
                weights
                    .iter()
                    .try_for_each(|&weight| check_weight("a class weight", weight))?;
                weights.clone()
            }
        })
    }
}
