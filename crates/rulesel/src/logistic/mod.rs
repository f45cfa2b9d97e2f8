//! Multinomial logistic regression with class weights.

mod lbfgs;
mod model;
mod vectors;

use lexometry_corpus_index::Monitor;
use ndarray::{Array1, Array2, ArrayView1, Axis, s};
use rayon::prelude::*;

use self::model::{score, softmax};
pub use self::{model::LogisticModel, vectors::Vectors};
use crate::{
    Labels, Result,
    error::{check_size, check_weight, require},
};

/// The most weights, features times classes, that a model may have.
const MAX_WEIGHTS: usize = 1 << 25;
/// The rows are summed in at most this many fixed chunks, whatever the number of threads.
const CHUNKS: usize = 16;
/// The fewest rows that are worth a chunk.
const MIN_CHUNK: usize = 512;

/// How much an example of each class counts; see [`LogisticRegression`] for an example.
#[derive(Debug, Clone, Default, PartialEq)]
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
/// let model = LogisticRegression::new().class_weights(ClassWeights::Balanced).fit(&lengths, &labels)?;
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
        require(
            size <= MAX_WEIGHTS,
            "features times classes",
            size as f64,
            "at most 33554432",
        )?;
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
        labels
            .codes
            .iter()
            .for_each(|&class| sizes[class as usize] += 1.0);
        let even = labels.len() as f64 / sizes.iter().filter(|&&size| size > 0.0).count() as f64;
        Ok(match &self.class_weights {
            ClassWeights::Equal => vec![1.0; sizes.len()],
            ClassWeights::Balanced => sizes
                .iter()
                .map(|size| even / f64::max(*size, 1.0))
                .collect(),
            ClassWeights::Given(weights) => {
                check_size("class weights", sizes.len(), weights.len())?;
                weights
                    .iter()
                    .try_for_each(|&weight| check_weight("a class weight", weight))?;
                weights.clone()
            }
        })
    }
}

/// The function that is minimised.
///
/// The search sees centred features, scaled so that the function is about equally curved along
/// each. That changes only the number of iterations, and keeps the data sparse.
struct Problem<'a> {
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
    fn new(options: &LogisticRegression, vectors: &'a Vectors, labels: &'a Labels) -> Result<Self> {
        let class_weights = options.weights_of_classes(labels)?;
        let total: f64 = labels
            .codes
            .iter()
            .map(|&class| class_weights[class as usize])
            .sum();
        // The loss curves by p(1 - p) for each example, which is about this near a good fit.
        let curvature = 0.1 * total / class_weights.len() as f64;
        let scale = |curvature: f64| {
            if curvature > 0.0 {
                curvature.sqrt().recip()
            } else {
                0.0
            }
        };
        let features = vectors.moments().into_iter().map(|(mean, variance)| {
            let penalty = options.l2 * if options.standardise { variance } else { 1.0 };
            let constant = variance <= (1e-9 * mean).powi(2);
            [
                mean,
                if constant {
                    0.0
                } else {
                    scale(curvature * variance + penalty)
                },
                penalty,
            ]
        });
        let rows = Array2::from(
            features
                .chain([[0.0, scale(curvature), 0.0]])
                .collect::<Vec<_>>(),
        );
        let [means, scales, penalties] = [0, 1, 2].map(|n| rows.slice(s![.., n..=n]).to_owned());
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
    fn weights(&self, point: &Array1<f64>) -> Array2<f64> {
        let mut weights = self.matrix(point.to_vec()) * &self.scales;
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
    fn evaluate(&self, point: &Array1<f64>) -> (f64, Array1<f64>) {
        let weights = self.weights(point);
        let mut gradient = &weights * &self.penalties;
        let mut value = (&gradient * &weights).sum() / 2.0;
        let weights: Vec<f64> = weights.into_iter().collect();
        let chunk = self.vectors.len().div_ceil(CHUNKS).max(MIN_CHUNK);
        let chunks = self
            .vectors
            .rows
            .par_chunks(chunk)
            .zip(self.labels.codes.par_chunks(chunk));
        // With the number of classes as a constant, the innermost loops are unrolled.
        let losses = chunks.map(|(rows, classes)| match self.class_weights.len() {
            2 => self.loss(&weights, rows, classes, &mut [0.0; 2]),
            many => self.loss(&weights, rows, classes, &mut vec![0.0; many]),
        });
        for (loss, slopes) in losses.collect::<Vec<_>>() {
            value += loss;
            gradient += &self.matrix(slopes);
        }
        let biases = gradient.row(self.vectors.dimensions()).to_owned();
        let gradient = (gradient - &self.means * &ArrayView1::from(&biases)) * &self.scales;
        (value, gradient.into_iter().collect())
    }

    /// The loss of some rows, and its gradient with respect to the flattened weights. `errors` has
    /// room for a number for each class.
    #[inline(always)]
    fn loss(
        &self,
        weights: &[f64],
        rows: &[Vec<(usize, f64)>],
        classes: &[u32],
        errors: &mut [f64],
    ) -> (f64, Vec<f64>) {
        let (mut loss, mut gradient) = (0.0, vec![0.0; weights.len()]);

        for (row, class) in rows.iter().zip(classes.iter().map(|&class| class as usize)) {
            score(weights, row, errors);
            let (own, importance) = (errors[class], self.class_weights[class]);
            loss += importance * (softmax(errors) - own);
            errors[class] -= 1.0;
            errors.iter_mut().for_each(|error| *error *= importance);
            let mut add = |&(column, value): &(usize, f64)| {
                let slopes = &mut gradient[column * errors.len()..][..errors.len()];
                slopes
                    .iter_mut()
                    .zip(&*errors)
                    .for_each(|(slope, error)| *slope += value * error);
            };
            row.iter().for_each(&mut add);
            add(&(self.vectors.dimensions(), 1.0));
        }
        (loss, gradient)
    }
}
