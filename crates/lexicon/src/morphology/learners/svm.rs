//! Support vector machines, one for each class against the rest.

use lexometry_base::{Monitor, check};
use lexometry_rulesel::CrossValidation;
use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use rayon::prelude::*;

use super::{
    Examples,
    kernel::{Gram, kernel},
    softmax,
};
use crate::{Error, ErrorKind, Result};

/// The most examples, whose kernel takes 3.2 GB.
const MAX_EXAMPLES: usize = 40_000;
/// A group of features that varies less is left out, since scaling would only blow up its noise.
const MIN_VARIANCE: f32 = 1e-6;
/// One example in so many is held out to find how far decision values can be trusted.
const CALIBRATION_FOLDS: usize = 4;

pub(in crate::morphology) struct Svm {
    pub(super) scaling: Scaling,
    /// A row for each support vector, already scaled.
    pub(super) support: Array2<f32>,
    /// A row for each support vector and a column for each class. They give the scores that softmax
    /// takes.
    pub(super) coefficients: Array2<f32>,
}

impl Svm {
    pub fn fit(examples: &Examples, monitor: &Monitor) -> Result<Self> {
        const STAGE: &str = "training";
        let (classes, sizes) = examples.classes();
        check_size(classes.len())?;
        monitor.report(STAGE, 0, 3)?;
        let scaling = Scaling::new(examples);
        let points = scaling.apply(examples.features);
        let gram = Gram::new(points.view());

        monitor.report(STAGE, 1, 3)?;
        // Every class costs the same in all, however few examples it has.
        let mean_size = classes.len() as f32 / sizes.len() as f32;
        let mut costs: Vec<f32> = classes
            .iter()
            .map(|&class| mean_size / sizes[class])
            .collect();
        let (coefficients, _) = solve_all(&gram, &classes, sizes.len(), &costs);

        monitor.report(STAGE, 2, 3)?;
        let folds = CrossValidation::new(CALIBRATION_FOLDS.min(classes.len()));
        let held_out = &folds.folds(examples.labels)?[0].test;
        for &row in held_out {
            costs[row] = 0.0;
        }
        let (_, decisions) = solve_all(&gram, &classes, sizes.len(), &costs);
        let true_classes = held_out.iter().map(|&row| classes[row]);
        let sharpness = sharpness(&decisions.select(Axis(0), held_out), true_classes);

        let is_support = |&row: &usize| coefficients.row(row).iter().any(|&factor| factor != 0.0);
        let support: Vec<usize> = (0..classes.len()).filter(is_support).collect();
        Ok(Self {
            scaling,
            support: points.select(Axis(0), &support),
            coefficients: coefficients.select(Axis(0), &support) * sharpness,
        })
    }

    pub fn probabilities(&self, features: ArrayView2<f32>) -> Array2<f32> {
        softmax(
            kernel(self.scaling.apply(features).view(), self.support.view())
                .dot(&self.coefficients),
        )
    }

    pub fn fits(&self, features: usize, classes: usize) -> bool {
        self.scaling.factors.dim() == (1, features)
            && self.support.ncols() == features
            && self.coefficients.dim() == (self.support.nrows(), classes)
    }
}

fn check_size(words: usize) -> Result<()> {
    if words <= MAX_EXAMPLES {
        return check::memory("the SVM", words * words * size_of::<u16>());
    }
    let problem = format!("the SVM takes {MAX_EXAMPLES} words, not {words}; the CRF takes more");
    Err(Error::new(ErrorKind::Limit, problem))
}

/// The coefficients and decision values of every class's machine, with a column for each class.
fn solve_all(
    gram: &Gram,
    classes: &[usize],
    count: usize,
    costs: &[f32],
) -> (Array2<f32>, Array2<f32>) {
    let solve = |wanted| {
        let signed = classes
            .iter()
            .zip(costs)
            .map(|(&class, &cost)| if class == wanted { cost } else { -cost });
        gram.solve(&signed.collect::<Vec<_>>())
    };
    let (coefficients, decisions) = (0..count)
        .into_par_iter()
        .with_max_len(1)
        .map(solve)
        .unzip();
    let join = |columns: Vec<Array1<f32>>| {
        Array2::from_shape_fn((classes.len(), count), |(row, class)| columns[class][row])
    };
    (join(coefficients), join(decisions))
}

/// The factor on decision values under which softmax best predicts held-out classes: temperature
/// scaling (Guo et al. 2017), searched from 1 to 8.
fn sharpness(decisions: &Array2<f32>, classes: impl Iterator<Item = usize> + Clone) -> f32 {
    let loss = |factor: f32| {
        let probabilities = softmax(decisions * factor);
        classes
            .clone()
            .enumerate()
            .map(|(row, class)| -probabilities[[row, class]].ln())
            .sum::<f32>()
    };
    let factors = (10..=80u8)
        .map(|tenths| f32::from(tenths) / 10.0)
        .map(|factor| (factor, loss(factor)));
    factors
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(1.0, |(factor, _)| factor)
}

/// Takes counts to their logarithms, and gives each group of features the share of a total variance
/// of 1 that its weight asks for.
pub(super) struct Scaling {
    pub(super) are_counts: bool,
    /// One row.
    pub(super) factors: Array2<f32>,
}

impl Scaling {
    fn new(examples: &Examples) -> Self {
        let ones = Array2::ones((1, examples.features.ncols()));
        let mut scaling = Self {
            are_counts: examples.are_counts,
            factors: ones,
        };
        let variances = scaling.apply(examples.features).var_axis(Axis(0), 0.0);
        let total: f32 = examples.groups.iter().map(|group| group.weight).sum();
        let mut start = 0;
        for group in examples.groups {
            let columns = start..start + group.len;
            let variance = variances.slice(s![columns.clone()]).sum();
            let factor = if variance > MIN_VARIANCE {
                (group.weight / total / variance).sqrt()
            } else {
                0.0
            };
            start = columns.end;
            scaling.factors.slice_mut(s![0, columns]).fill(factor);
        }
        scaling
    }

    fn apply(&self, features: ArrayView2<f32>) -> Array2<f32> {
        features.mapv(|value| {
            if self.are_counts {
                value.ln_1p()
            } else {
                value
            }
        }) * &self.factors
    }
}
