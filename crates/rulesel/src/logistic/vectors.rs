//! Rows of numbers, for logistic regression.

use lexometry_base::{Rows, check};
use ndarray::ArrayRef2;

use crate::{Result, checks::check_number};

/// A vector of features for each example. Only the non-zeros are kept.
///
/// ```
/// use lexometry_rulesel::Vectors;
///
/// let dense = Vectors::dense(&ndarray::array![[0.0, 2.0], [1.0, 0.0]])?;
/// assert_eq!(dense, Vectors::sparse(2, [[(1, 2.0)], [(0, 1.0)]])?);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Vectors {
    dimensions: usize,
    /// The `(column, value)` pairs of each row, by column.
    pub(super) rows: Rows<(usize, f64)>,
}

impl Vectors {
    /// The rows of a matrix.
    ///
    /// # Errors
    /// A value is NaN, or lies beyond ±10¹⁰⁰.
    pub fn dense<T: Copy + Into<f64>>(matrix: &ArrayRef2<T>) -> Result<Self> {
        let rows = matrix
            .rows()
            .into_iter()
            .map(|row| row.into_iter().copied().enumerate());
        Self::sparse(matrix.ncols(), rows)
    }

    /// Rows of `(column, value)` pairs in any order. The values of a repeated column add up.
    ///
    /// # Errors
    /// A column is not below `dimensions`, or a value is NaN or lies beyond ±10¹⁰⁰.
    pub fn sparse<T: Into<f64>>(
        dimensions: usize,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = (usize, T)>>,
    ) -> Result<Self> {
        let mut kept = Rows::new();
        let mut cells: Vec<(usize, f64)> = Vec::new();
        for (row, given) in rows.into_iter().enumerate() {
            cells.clear();
            cells.extend(
                given
                    .into_iter()
                    .map(|(column, value)| (column, value.into())),
            );
            for &(column, value) in &cells {
                check::index("column", column, dimensions)?;
                check_number(row, value)?;
            }
            cells.sort_by_key(|&(column, _)| column);
            let columns = cells.chunk_by(|(a, _), (b, _)| a == b);
            let sums = columns.map(|same| (same[0].0, same.iter().map(|(_, value)| value).sum()));
            kept.push(sums.filter(|&(_, sum)| sum != 0.0));
        }
        Ok(Self {
            dimensions,
            rows: kept,
        })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The number of columns.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The vectors of these rows.
    ///
    /// # Errors
    /// One of the rows does not exist.
    pub fn rows(&self, rows: &[usize]) -> Result<Self> {
        let mut picked = Rows::new();
        for &row in rows {
            check::index("row", row, self.len())?;
            picked.push(self.rows[row].iter().copied());
        }
        Ok(Self {
            dimensions: self.dimensions,
            rows: picked,
        })
    }

    /// The mean and the variance of each column.
    pub(super) fn moments(&self) -> Vec<Moments> {
        let rows = self.len() as f64;
        let mut moments = vec![Moments::default(); self.dimensions];
        for &(column, value) in self.rows.items() {
            moments[column].mean += value / rows;
        }
        let mut zeros = vec![rows; self.dimensions];
        for &(column, value) in self.rows.items() {
            moments[column].variance += (value - moments[column].mean).powi(2) / rows;
            zeros[column] -= 1.0;
        }
        // The zeros, which are not stored, differ from the mean too.
        for (column, zeros) in moments.iter_mut().zip(zeros) {
            column.variance += column.mean.powi(2) * zeros / rows;
        }
        moments
    }
}

/// The centre and the spread of one column.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Moments {
    pub mean: f64,
    pub variance: f64,
}
