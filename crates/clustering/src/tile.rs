//! Dot products of one sparse point with many dense ones at once.

use multiversion::multiversion;
use ndarray::LinalgScalar;

use crate::points::Row;

/// How many points a tile holds.
pub(crate) const WIDTH: usize = 32;

/// Up to [`WIDTH`] points, stored by column.
///
/// Each non-zero of the sparse point then adds one short row to sums that stay in vector
/// registers, and a tile is small enough to stay in the cache while all points go by.
pub(crate) struct Tile<F>(Vec<[F; WIDTH]>);

impl<F: LinalgScalar + From<f32>> Tile<F> {
    /// A tile of points that are given as `(column, value)` pairs.
    pub fn new(
        dimensions: usize,
        points: impl Iterator<Item = impl Iterator<Item = (u32, f32)>>,
    ) -> Self {
        let mut columns = vec![[F::zero(); WIDTH]; dimensions];
        for (lane, point) in points.enumerate() {
            for (column, value) in point {
                columns[column as usize][lane] = value.into();
            }
        }
        Self(columns)
    }

    pub fn dots(&self, row: &Row) -> [F; WIDTH] {
        dots(&self.0, row)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn dots<F: LinalgScalar + From<f32>>(columns: &[[F; WIDTH]], row: &Row) -> [F; WIDTH] {
    let mut sums = [F::zero(); WIDTH];
    for &(column, value) in row {
        for (sum, &other) in sums.iter_mut().zip(&columns[column as usize]) {
            *sum = *sum + F::from(value) * other;
        }
    }
    sums
}
