//! The points that k-means and hierarchies cluster, and the distances between them.

use lexometry_base::{Rows, check};
use ndarray::{ArrayRef2, ArrayView1};
use sprs::{CsMatViewI, SpIndex};

use crate::{Error, Result};

/// The largest coordinate whose squares can still be added up in an `f32`.
const MAX_COORDINATE: f64 = 1e15;

/// How far apart two points are.
///
/// ```
/// use lexometry_clustering::{KMeans, Metric, Points};
///
/// let points = Points::dense(&ndarray::array![[1.0, 0.0], [90.0, 1.0], [0.0, 1.0]])?;
/// let labels = KMeans::new(2).metric(Metric::Cosine).cluster(&points)?.labels;
/// assert_eq!(labels[0], labels[1]);
/// # Ok::<(), lexometry_clustering::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Metric {
    /// The length of their difference.
    #[default]
    Euclidean,
    /// One less the cosine of their angle. A zero vector is at distance 1 from everything.
    Cosine,
}

impl Metric {
    /// The squared Euclidean distance or the cosine distance, from a dot product and the sum of
    /// the two squared lengths. For the cosine, both points have unit length.
    pub(crate) fn error(self, dot: f64, squares: f64) -> f64 {
        match self {
            Self::Euclidean => (squares - 2.0 * dot).max(0.0),
            Self::Cosine => (1.0 - dot).max(0.0),
        }
    }
}

/// One point: its non-zero coordinates, by column.
pub(crate) type Row = [(u32, f32)];

/// The rows of a matrix, checked and kept sparse in single precision.
///
/// ```
/// use lexometry_clustering::Points;
///
/// let dense = Points::dense(&ndarray::array![[1.0, 0.0], [0.0, 1.0]])?;
/// let sparse = Points::sparse(sprs::CsMat::<f32>::eye(2).view())?;
/// assert_eq!((dense.len(), dense.dimensions()), (sparse.len(), sparse.dimensions()));
/// # Ok::<(), lexometry_clustering::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Points {
    pub(crate) rows: Rows<(u32, f32)>,
    dimensions: usize,
    pub(crate) weights: Vec<f64>,
}

impl Points {
    /// The rows of an `ndarray` matrix.
    ///
    /// # Errors
    /// A coordinate is not a number, or lies beyond ±10¹⁵.
    pub fn dense<T: Copy + Into<f64>>(matrix: &ArrayRef2<T>) -> Result<Self> {
        let rows = matrix.rows().into_iter();
        Self::new(
            matrix.ncols(),
            rows.map(|row| row.into_iter().map(|&x| x.into()).enumerate()),
        )
    }

    /// The rows of a `sprs` matrix, whether it is stored by row or by column.
    ///
    /// # Errors
    /// A coordinate is not a number, or lies beyond ±10¹⁵.
    pub fn sparse<T, I, P>(matrix: CsMatViewI<'_, T, I, P>) -> Result<Self>
    where
        T: Copy + Default + Into<f64>,
        I: SpIndex,
        P: SpIndex,
    {
        let by_row = matrix.to_csr();
        let rows = by_row.outer_iterator().map(|row| {
            row.iter()
                .map(|(column, &value)| (column, value.into()))
                .collect::<Vec<_>>()
        });
        Self::new(matrix.cols(), rows)
    }

    pub(crate) fn new(
        dimensions: usize,
        given: impl Iterator<Item = impl IntoIterator<Item = (usize, f64)>>,
    ) -> Result<Self> {
        check::range("dimensions", dimensions, 0..=u32::MAX as usize)?;
        let (mut rows, mut cells) = (Rows::new(), Vec::new());
        for (row, coordinates) in given.enumerate() {
            for (column, value) in coordinates.into_iter().filter(|cell| cell.1 != 0.0) {
                if value.is_nan() || value.abs() > MAX_COORDINATE {
                    return Err(Error::parameter(format!(
                        "row {row}, column {column} holds {value:?}: \
                         coordinates must be within ±{MAX_COORDINATE:e}"
                    )));
                }
                cells.push((column as u32, value as f32));
            }
            rows.push(cells.drain(..));
        }
        Ok(Self {
            weights: vec![1.0; rows.len()],
            rows,
            dimensions,
        })
    }

    /// The same points with weights, which are 1 by default. A point of weight 3 counts as three
    /// points in one place: in means, errors, starts and linkages.
    ///
    /// ```
    /// # use lexometry_clustering::{KMeans, Points};
    /// let points = Points::dense(&ndarray::array![[0.0], [4.0]])?.weighted([3.0, 1.0])?;
    /// assert_eq!(KMeans::new(1).cluster(&points)?.centroids[[0, 0]], 1.0);
    /// # Ok::<(), lexometry_clustering::Error>(())
    /// ```
    ///
    /// # Errors
    /// There is not one weight for each point, or one is not between 10⁻¹⁵ and 10¹⁵.
    pub fn weighted(self, weights: impl IntoIterator<Item = f64>) -> Result<Self> {
        let weights = Vec::from_iter(weights);
        check::size("weights", self.len(), weights.len())?;
        for &weight in &weights {
            check::range("a weight", weight, MAX_COORDINATE.recip()..=MAX_COORDINATE)?;
        }
        Ok(Self { weights, ..self })
    }

    /// Each point's weight.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Other coordinates for the same points.
    fn with_rows(&self, rows: Rows<(u32, f32)>) -> Self {
        Self {
            rows,
            dimensions: self.dimensions,
            weights: self.weights.clone(),
        }
    }

    /// The points with so many more `columns`. Each point's `cells` in them are in order.
    pub(crate) fn widened(
        &self,
        columns: usize,
        cells: impl Iterator<Item = impl IntoIterator<Item = (u32, f32)>>,
    ) -> Self {
        let shifted = |(column, value)| (self.dimensions as u32 + column, value);
        let rows = self.rows.iter().zip(cells);
        let rows = rows.map(|(own, more)| own.iter().copied().chain(more.into_iter().map(shifted)));
        Self {
            dimensions: self.dimensions + columns,
            ..self.with_rows(rows.collect())
        }
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no points.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of coordinates of each point.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The points as a `sprs` matrix, stored by row.
    pub fn to_sparse(&self) -> sprs::CsMat<f32> {
        let mut matrix = sprs::TriMat::new((self.len(), self.dimensions));
        for (row, cells) in self.rows.iter().enumerate() {
            for &(column, value) in cells {
                matrix.add_triplet(row, column as usize, value);
            }
        }
        matrix.to_csr()
    }

    /// The points scaled to unit length.
    pub(crate) fn normalised(&self) -> Self {
        let mut rows = Rows::new();
        for row in self.rows.iter() {
            let length = square(row).sqrt().max(f64::MIN_POSITIVE);
            rows.push(
                row.iter()
                    .map(|&(column, x)| (column, (f64::from(x) / length) as f32)),
            );
        }
        self.with_rows(rows)
    }

    /// The points moved so that each column without zeros has a mean of zero, and the old place of
    /// the new origin. Distances come from dot products, which lose precision far from the origin.
    pub(crate) fn centred(&self) -> (Self, Vec<f32>) {
        let mut counts = vec![0; self.dimensions];
        let mut sums = vec![0.0; self.dimensions];
        for &(column, value) in self.rows.items() {
            counts[column as usize] += 1;
            sums[column as usize] += f64::from(value);
        }
        // A column with zeros stays where it is, so that the points stay sparse.
        let mut origin = vec![0.0; self.dimensions];
        for column in (0..self.dimensions).filter(|&column| counts[column] == self.len()) {
            origin[column] = (sums[column] / self.len() as f64) as f32;
        }
        let mut rows = Rows::new();
        for row in self.rows.iter() {
            rows.push(
                row.iter()
                    .map(|&(column, x)| (column, x - origin[column as usize])),
            );
        }
        (self.with_rows(rows), origin)
    }

    /// One point with its zeros.
    pub(crate) fn to_dense(&self, point: usize) -> ndarray::Array1<f32> {
        let mut dense = ndarray::Array1::zeros(self.dimensions);
        for &(column, value) in &self.rows[point] {
            dense[column as usize] = value;
        }
        dense
    }
}

/// A point's squared length.
pub(crate) fn square(row: &Row) -> f64 {
    row.iter().map(|&(_, value)| f64::from(value).powi(2)).sum()
}

/// The dot product of a sparse and a dense point.
pub(crate) fn dot(row: &Row, dense: ArrayView1<f32>) -> f64 {
    row.iter()
        .map(|&(column, x)| f64::from(x) * f64::from(dense[column as usize]))
        .sum()
}
