//! Lloyd's iteration: points go to their nearest centroid, and centroids to the mean of their
//! points.

use lexometry_base::Monitor;
use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;

use super::Clusters;
use crate::{
    Metric, Points, Result,
    labels::members_of,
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
    pub weights: Vec<f64>,
}

/// The best centroid that has been found for a point.
#[derive(Clone, Copy)]
struct Nearest {
    cluster: u32,
    /// |c|²/2 − x·c, which orders the centroids c as their distance from the point x does.
    cost: f32,
}

impl<'a> Space<'a> {
    pub fn new(points: &'a Points, metric: Metric) -> Self {
        let rows = points.rows.iter().map(|row| (row, square(row)));
        Self {
            dimensions: points.dimensions(),
            metric,
            points: rows.collect(),
            weights: points.weights.clone(),
        }
    }

    /// The points with these numbers.
    pub fn select(&self, members: &[u32]) -> Self {
        let members = members.iter().map(|&point| point as usize);
        Self {
            points: members.clone().map(|point| self.points[point]).collect(),
            weights: members.map(|point| self.weights[point]).collect(),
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
            let clusters = centroids.nrows();
            // They may be most of the memory, so the old ones go before the new ones come.
            drop(centroids);
            centroids = self.means(&labels, clusters);
            let before = std::mem::replace(&mut labels, self.assign(&mut centroids));
            if labels == before {
                break;
            }
        }
        let members = members_of(centroids.nrows(), &labels);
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

    /// Each point's error from `centroid`, times its weight.
    pub fn errors(&self, centroid: ArrayView1<f32>) -> Vec<f64> {
        let own: f64 = centroid.iter().map(|&x| f64::from(x).powi(2)).sum();
        let error = |(&(row, square), weight): (&(&Row, f64), &f64)| {
            weight * self.metric.error(dot(row, centroid), square + own)
        };
        let points = self.points.par_iter().zip(&self.weights);
        points.with_min_len(MIN_JOB).map(error).collect()
    }

    /// What the points' `errors` would become with a further centroid at each of some of them.
    pub fn errors_with<const N: usize>(&self, trials: [usize; N], errors: &[f64]) -> Vec<[f64; N]> {
        let trials = trials.map(|point| self.points[point]);
        let tile = Tile::<f32>::new(
            self.dimensions,
            trials.iter().map(|it| it.0.iter().copied()),
        );
        let points = self.points.iter().zip(&self.weights).zip(errors);
        let with_each = |((&(row, square), weight), old): ((&(&Row, f64), &f64), &f64)| {
            let dots = tile.dots(row);
            let error = |lane: usize| {
                self.metric
                    .error(dots[lane].into(), square + trials[lane].1)
            };
            std::array::from_fn(|lane| old.min(weight * error(lane)))
        };
        points.map(with_each).collect()
    }

    /// The centroid of the points that bear each of `clusters` labels.
    pub fn means(&self, labels: &[u32], clusters: usize) -> Array2<f32> {
        let mut centroids = Array2::zeros((clusters, self.dimensions));
        let mut sums = vec![0.0; self.dimensions];
        let members = members_of(clusters, labels);
        for (members, mut centroid) in members.iter().zip(centroids.rows_mut()) {
            let mut total = 0f64;
            for &point in members {
                let ((row, _), weight) =
                    (self.points[point as usize], self.weights[point as usize]);
                for &(column, value) in row {
                    sums[column as usize] += weight * f64::from(value);
                }
                total += weight;
            }
            let share = total.recip();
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
        let none = Nearest {
            cluster: 0,
            cost: f32::INFINITY,
        };
        let mut nearest = vec![none; self.points.len()];
        for (block, rows) in centroids.axis_chunks_iter(Axis(0), WIDTH).enumerate() {
            self.try_centroids(rows, (block * WIDTH) as u32, &mut nearest);
        }
        self.fill_empty(&mut nearest, centroids);
        nearest.iter().map(|best| best.cluster).collect()
    }

    /// Lets a tile of centroids, which are numbered from `first`, take the points that they suit
    /// better.
    fn try_centroids(&self, centroids: ArrayView2<f32>, first: u32, nearest: &mut [Nearest]) {
        let rows = centroids.rows().into_iter();
        let cells = rows.map(|row| (0..).zip(row.into_iter().copied()));
        let tile = Tile::<f32>::new(self.dimensions, cells);
        // Lanes without a centroid keep an infinite cost.
        let mut offsets = [f32::INFINITY; WIDTH];
        for (offset, centroid) in offsets.iter_mut().zip(centroids.rows()) {
            *offset = match self.metric {
                Metric::Euclidean => centroid.dot(&centroid) / 2.0,
                Metric::Cosine => 0.0,
            };
        }
        let jobs = nearest.par_iter_mut().zip(&self.points);
        jobs.with_min_len(MIN_JOB).for_each(|(best, (point, _))| {
            let dots = tile.dots(point);
            let costs: [f32; WIDTH] = std::array::from_fn(|lane| offsets[lane] - dots[lane]);
            // The minimum is found without branches; its lane is seldom needed.
            let cost = costs.into_iter().fold(best.cost, f32::min);
            if cost < best.cost {
                let lane = costs.iter().position(|&other| other == cost);
                let cluster = first + lane.unwrap_or_default() as u32;
                *best = Nearest { cluster, cost };
            }
        });
    }

    /// Gives each empty cluster the worst-served point that another cluster can spare.
    fn fill_empty(&self, nearest: &mut [Nearest], centroids: &mut Array2<f32>) {
        let mut sizes = vec![0; centroids.nrows()];
        for best in nearest.iter() {
            sizes[best.cluster as usize] += 1;
        }
        let mut empty: Vec<usize> = (0..sizes.len())
            .rev()
            .filter(|&cluster| sizes[cluster] == 0)
            .collect();
        if empty.is_empty() {
            return;
        }
        let error = |point: usize| {
            let (_, square) = self.points[point];
            self.weights[point] * (square + 2.0 * f64::from(nearest[point].cost))
        };
        let mut worst: Vec<usize> = (0..nearest.len()).collect();
        worst.sort_by(|&a, &b| error(b).total_cmp(&error(a)));
        for point in worst {
            let donor = &mut sizes[nearest[point].cluster as usize];
            if *donor > 1 {
                let Some(cluster) = empty.pop() else { break };
                *donor -= 1;
                nearest[point].cluster = cluster as u32;
                centroids.row_mut(cluster).assign(&self.at(&[point]).row(0));
            }
        }
    }

    /// Centroids at the points with these numbers.
    pub fn at(&self, points: &[usize]) -> Array2<f32> {
        let mut centroids = Array2::zeros((points.len(), self.dimensions));
        for (&point, mut centroid) in points.iter().zip(centroids.rows_mut()) {
            for &(column, x) in self.points[point].0 {
                centroid[column as usize] = x;
            }
        }
        centroids
    }
}
