//! Lloyd's iteration: points go to their nearest centroid, and centroids to the mean of their
//! points.

use lexometry_corpus_index::Monitor;
use ndarray::{Array2, ArrayView1, Axis};
use rayon::prelude::*;

use super::Clusters;
use crate::{
    Metric, Points, Result,
    groups::Groups,
    points::{Row, dot, square},
    tile::{Tile, WIDTH},
};

/// The fewest points that are worth handing to another thread.
const MIN_JOB: usize = 512;

/// Some or all of the points, and their metric.
pub(super) struct Space<'a> {
    pub dimensions: usize,
    metric: Metric,
    /// Each point, and its squared length.
    pub points: Vec<(&'a Row, f64)>,
}

impl<'a> Space<'a> {
    pub fn new(points: &'a Points, metric: Metric) -> Self {
        let rows = points.rows.iter().map(|row| (row, square(row)));
        Self {
            dimensions: points.dimensions(),
            metric,
            points: rows.collect(),
        }
    }

    /// The points with these numbers.
    pub fn select(&self, members: &[u32]) -> Self {
        Self {
            points: members
                .iter()
                .map(|&point| self.points[point as usize])
                .collect(),
            ..*self
        }
    }

    /// Iterates from `centroids` until no point moves.
    pub fn lloyd(
        &self,
        mut centroids: Array2<f32>,
        max_iterations: usize,
        monitor: &Monitor,
    ) -> Result<Clusters> {
        let mut labels = self.assign(&mut centroids);
        let mut iterations = 0;
        while iterations < max_iterations {
            monitor.report("k-means", iterations, max_iterations)?;
            iterations += 1;
            centroids = self.means(&labels, centroids.nrows());
            let before = std::mem::replace(&mut labels, self.assign(&mut centroids));
            if labels == before {
                break;
            }
        }
        let members = Groups::of_labels(centroids.nrows(), &labels);
        let errors = members.iter().zip(centroids.rows());
        let error = errors
            .flat_map(|(members, centroid)| self.select(members).errors(centroid))
            .sum();
        Ok(Clusters {
            labels,
            centroids,
            error,
            iterations,
        })
    }

    /// Each point's error from `centroid`.
    pub fn errors(&self, centroid: ArrayView1<f32>) -> Vec<f64> {
        let own: f64 = centroid.iter().map(|&x| f64::from(x).powi(2)).sum();
        let error =
            |&(row, square): &(&Row, f64)| self.metric.error(dot(row, centroid), square + own);
        self.points
            .par_iter()
            .with_min_len(MIN_JOB)
            .map(error)
            .collect()
    }

    /// The centroid of the points that bear each of `clusters` labels.
    pub fn means(&self, labels: &[u32], clusters: usize) -> Array2<f32> {
        let mut centroids = Array2::zeros((clusters, self.dimensions));
        let mut sums = vec![0.0; self.dimensions];
        let members = Groups::of_labels(clusters, labels);
        for (members, mut centroid) in members.iter().zip(centroids.rows_mut()) {
            for &(column, value) in members
                .iter()
                .flat_map(|&point| self.points[point as usize].0)
            {
                sums[column as usize] += f64::from(value);
            }
            let share = 1.0 / members.len() as f64;
            for (mean, sum) in centroid.iter_mut().zip(&mut sums) {
                *mean = (std::mem::take(sum) * share) as f32;
            }
        }
        self.project(centroids)
    }

    /// Scales centroids to unit length if the metric is the cosine.
    pub fn project(&self, mut centroids: Array2<f32>) -> Array2<f32> {
        if self.metric == Metric::Cosine {
            for mut centroid in centroids.rows_mut() {
                centroid /= centroid.dot(&centroid).sqrt().max(f32::MIN_POSITIVE);
            }
        }
        centroids
    }

    /// Each point's nearest centroid. A centroid that is nobody's moves to a point of its own.
    fn assign(&self, centroids: &mut Array2<f32>) -> Vec<u32> {
        // The cost |c|²/2 - x·c orders the centroids as their distance from x does.
        let mut nearest = vec![(f32::INFINITY, 0); self.points.len()];
        for (first, block) in (0..)
            .step_by(WIDTH)
            .zip(centroids.axis_chunks_iter(Axis(0), WIDTH))
        {
            let cells = block
                .rows()
                .into_iter()
                .map(|row| (0..).zip(row.into_iter().copied()));
            let tile = Tile::<f32>::new(self.dimensions, cells);
            let mut offsets = [f32::INFINITY; WIDTH];
            for (offset, row) in offsets.iter_mut().zip(block.rows()) {
                *offset = if self.metric == Metric::Cosine {
                    0.0
                } else {
                    row.dot(&row) / 2.0
                };
            }
            nearest
                .par_iter_mut()
                .zip(&self.points)
                .with_min_len(MIN_JOB)
                .for_each(|(best, point)| {
                    let dots = tile.dots(point.0);
                    let costs: [f32; WIDTH] =
                        std::array::from_fn(|lane| offsets[lane] - dots[lane]);
                    let least = costs.into_iter().fold(best.0, f32::min);
                    if least < best.0 {
                        let lane = costs
                            .iter()
                            .position(|&cost| cost == least)
                            .unwrap_or_default();
                        *best = (least, first + lane as u32);
                    }
                });
        }
        self.fill_empty(&mut nearest, centroids);
        nearest.into_iter().map(|(_, cluster)| cluster).collect()
    }

    /// Gives each empty cluster the worst-served point that another cluster can spare.
    fn fill_empty(&self, nearest: &mut [(f32, u32)], centroids: &mut Array2<f32>) {
        let mut sizes = vec![0; centroids.nrows()];
        nearest
            .iter()
            .for_each(|&(_, cluster)| sizes[cluster as usize] += 1);
        let mut empty: Vec<usize> = (0..sizes.len()).rev().filter(|&c| sizes[c] == 0).collect();
        if empty.is_empty() {
            return;
        }
        let error = |point: usize| self.points[point].1 + 2.0 * f64::from(nearest[point].0);
        let mut worst: Vec<usize> = (0..nearest.len()).collect();
        worst.sort_by(|&a, &b| error(b).total_cmp(&error(a)));
        for point in worst {
            let donor = &mut sizes[nearest[point].1 as usize];
            if *donor > 1 {
                let Some(cluster) = empty.pop() else { break };
                *donor -= 1;
                nearest[point].1 = cluster as u32;
                centroids.row_mut(cluster).assign(&self.at(&[point]).row(0));
            }
        }
    }

    /// Centroids at the points with these numbers.
    pub fn at(&self, points: &[usize]) -> Array2<f32> {
        let mut centroids = Array2::zeros((points.len(), self.dimensions));
        for (&point, mut centroid) in points.iter().zip(centroids.rows_mut()) {
            self.points[point]
                .0
                .iter()
                .for_each(|&(column, x)| centroid[column as usize] = x);
        }
        centroids
    }
}
