//! Seeded, stratified cross-validation.

use lexometry_base::check;
use rand::{SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use rayon::prelude::*;

use crate::{Confusion, Error, Labels, Result};

/// Divides examples into folds, and tests on each fold a model trained on the others.
///
/// Folds differ by at most one in size, and by at most one in their number of each class.
///
/// ```
/// use lexometry_rulesel::{Cart, CrossValidation, Error, Labels, Table};
///
/// let table = Table::new().numeric("length", (0..40).map(|n| f64::from(n % 2)))?;
/// let labels = Labels::new((0..40).map(|n| ["short", "long"][n % 2]));
/// let confusion = CrossValidation::new(4).evaluate(&labels, |fold| {
///     let tree = Cart::new().classify(&table.rows(&fold.train)?, &labels.rows(&fold.train)?)?;
///     Ok::<_, Error>(Labels::new(tree.predict(&table.rows(&fold.test)?)?))
/// })?;
/// assert_eq!(confusion.accuracy(), 1.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CrossValidation {
    folds: usize,
    seed: u64,
}

/// One division of the rows, each part in ascending order; see [`CrossValidation`] for an example.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fold {
    /// The rows to learn from.
    pub train: Vec<usize>,
    /// The rows to predict.
    pub test: Vec<usize>,
}

impl CrossValidation {
    /// Cross-validation with this many folds.
    pub fn new(folds: usize) -> Self {
        Self { folds, seed: 0 }
    }

    /// Seeds the shuffle; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The folds for examples with these labels.
    ///
    /// # Errors
    /// There are fewer than two folds, or more than examples.
    pub fn folds(&self, labels: &Labels) -> Result<Vec<Fold>> {
        Ok(self.stratify(&labels.codes)?.collect())
    }

    /// The folds for rows that belong to these strata.
    pub(crate) fn stratify(&self, strata: &[u32]) -> Result<impl Iterator<Item = Fold> + use<>> {
        check::range("the number of folds", self.folds, 2..=strata.len())?;
        let mut rows: Vec<usize> = (0..strata.len()).collect();
        rows.shuffle(&mut ChaCha8Rng::seed_from_u64(self.seed));
        // Dealing the rows out stratum by stratum gives each fold its share of each.
        rows.sort_by_key(|&row| strata[row]);
        let mut fold_of = vec![0; rows.len()];
        for (&row, fold) in rows.iter().zip((0..self.folds).cycle()) {
            fold_of[row] = fold;
        }
        Ok((0..self.folds).map(move |fold| {
            let (test, train) = (0..fold_of.len()).partition(|&row| fold_of[row] == fold);
            Fold { train, test }
        }))
    }

    /// Runs `predict` on all folds in parallel, and pools the labels that it gives their test rows.
    ///
    /// # Errors
    /// The number of folds is out of range, `predict` fails, or it gives too few or too many
    /// labels.
    pub fn evaluate<E: From<Error> + Send>(
        &self,
        labels: &Labels,
        predict: impl Fn(&Fold) -> Result<Labels, E> + Sync,
    ) -> Result<Confusion, E> {
        let folds = self.folds(labels)?;
        let predictions: Vec<_> = folds.par_iter().map(&predict).collect();
        let mut results = Vec::new();
        for (fold, predicted) in folds.iter().zip(predictions) {
            let predicted = predicted?;
            check::size("predictions", fold.test.len(), predicted.len())?;
            results.push((labels.rows(&fold.test)?, predicted));
        }
        Ok(Confusion::new(results.iter().flat_map(
            |(gold, predicted)| gold.iter().zip(predicted.iter()),
        )))
    }
}
