//! Dynamic clustering: k-means, and the variant that grows by splitting.

mod lloyd;
mod start;

use lexometry_base::{Monitor, check};
use ndarray::{Array2, ArrayView1};
use rand::{SeedableRng, rngs::ChaCha8Rng};
use serde::{Deserialize, Serialize};

use self::lloyd::Space;
use crate::{Metric, Points, Result, labels::check_clusters};

/// The most numbers that all centroids together may hold.
const MAX_CENTROID_CELLS: usize = 1 << 30;

/// Where the centroids start.
///
/// ```
/// use lexometry_clustering::{KMeans, Points, Start};
/// use ndarray::array;
///
/// let points = Points::dense(&array![[0.0], [2.0], [10.0]])?;
/// let clusters = KMeans::new(2).start(Start::Given(array![[0.0], [9.0]])).cluster(&points)?;
/// assert_eq!(clusters.centroids, array![[1.0], [10.0]]);
/// # Ok::<(), lexometry_clustering::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// At points drawn in proportion to their error from those already drawn: k-means++ (Arthur
    /// and Vassilvitskii 2007), in its greedy form and on a sample.
    #[default]
    PlusPlus,
    /// At points drawn in proportion to their weights.
    Random,
    /// At the rows of this matrix.
    Given(Array2<f32>),
    /// From one cluster, by splitting the one with the largest error until there are enough
    /// (Linde, Buzo and Gray 1980; Hsu, Chang and Su, §2.2.1).
    Splitting,
}

/// K-means by Lloyd's algorithm. An iteration costs the clusters times the non-zero coordinates.
///
/// No cluster is ever empty: one that loses all its points takes the point that is worst served.
/// A point between two centroids goes to the first.
///
/// ```
/// use lexometry_clustering::{KMeans, Points};
///
/// let points = Points::dense(&ndarray::array![[0.0, 0.0], [0.0, 2.0], [9.0, 9.0]])?;
/// let clusters = KMeans::new(2).cluster(&points)?;
/// assert_eq!(clusters.labels[0], clusters.labels[1]);
/// assert!((clusters.error - 2.0).abs() < 1e-4);
/// # Ok::<(), lexometry_clustering::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct KMeans {
    clusters: usize,
    metric: Metric,
    start: Start,
    max_iterations: usize,
    seed: u64,
    monitor: Monitor,
}

/// What [`KMeans`] found; see there for an example.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clusters {
    /// Each point's cluster.
    pub labels: Vec<u32>,
    /// A row for each cluster. For the cosine, they have unit length.
    pub centroids: Array2<f32>,
    /// The sum of the points' squared Euclidean distances, or of their cosine distances, from
    /// their centroids, each times its weight.
    pub error: f64,
    /// How often the centroids were moved.
    pub iterations: usize,
}

impl KMeans {
    /// Looks for this many clusters.
    pub fn new(clusters: usize) -> Self {
        let (metric, start, monitor) = Default::default();
        Self {
            clusters,
            metric,
            start,
            max_iterations: 100,
            seed: 0,
            monitor,
        }
    }

    /// Sets the distance; Euclidean by default.
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// Sets the start; k-means++ by default.
    pub fn start(self, start: Start) -> Self {
        Self { start, ..self }
    }

    /// Stops after this many iterations even if points still move; 100 by default.
    pub fn max_iterations(self, max_iterations: usize) -> Self {
        Self {
            max_iterations,
            ..self
        }
    }

    /// Seeds the start; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Reports progress to a monitor, which can also cancel the work.
    pub fn progress(self, monitor: impl Into<Monitor>) -> Self {
        Self {
            monitor: monitor.into(),
            ..self
        }
    }

    /// Clusters `points`.
    ///
    /// # Errors
    /// There are no clusters or more than points; a given start has the wrong shape or a bad
    /// coordinate; the centroids would hold more than 2³⁰ numbers; or the work is cancelled.
    pub fn cluster(&self, points: &Points) -> Result<Clusters> {
        check_clusters(self.clusters, points.len())?;
        self.check_size(points.dimensions())?;
        let (points, origin) = match self.metric {
            Metric::Euclidean => points.centred(),
            Metric::Cosine => (points.normalised(), vec![0.0; points.dimensions()]),
        };
        let origin = ArrayView1::from(&origin);
        let space = Space::new(&points, self.metric);
        let rng = &mut ChaCha8Rng::seed_from_u64(self.seed);
        let start = match &self.start {
            Start::PlusPlus => start::plus_plus(&space, self.clusters, rng, &self.monitor)?,
            Start::Random => start::random(&space, self.clusters, rng),
            Start::Splitting => start::splitting(&space, self.clusters, rng, &self.monitor)?,
            Start::Given(centroids) => {
                check::size("starting centroids", self.clusters, centroids.nrows())?;
                check::size(
                    "coordinates in each centroid",
                    points.dimensions(),
                    centroids.ncols(),
                )?;
                Points::dense(centroids)?;
                space.project(centroids - &origin)
            }
        };
        let mut clusters = space.lloyd(start, self.max_iterations, &self.monitor)?;
        clusters.centroids += &origin;
        Ok(clusters)
    }

    /// Refuses centroids of so many dimensions if there is no room for them.
    pub(crate) fn check_size(&self, dimensions: usize) -> Result<()> {
        let most = MAX_CENTROID_CELLS / dimensions.max(1);
        check::range("clusters", self.clusters, 1..=most)?;
        check::memory("k-means", self.clusters * dimensions * size_of::<f32>())
    }
}
