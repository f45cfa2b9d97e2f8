//! Bottom-up hierarchical clustering.

use std::sync::atomic::{AtomicUsize, Ordering};

use lexometry_base::{Monitor, array::Buffer, check};

use rayon::prelude::*;

use crate::{
    Dendrogram, Error, ErrorKind, Metric, Points, Result,
    labels::check_clusters,
    linkage::Formula,
    points::{Row, square},
    tile::{Tile, WIDTH},
};

/// 2 GiB.
const DEFAULT_BUDGET: usize = 2 << 30;

/// How the distance between two clusters follows from those between their points.
///
/// ```
/// use lexometry_clustering::{Hierarchy, Linkage, Points};
///
/// let points = Points::dense(&ndarray::array![[0.0], [1.0], [5.0]])?;
/// let tree = Hierarchy::new().linkage(Linkage::Complete).cluster(&points)?;
/// assert_eq!(tree.merges()[1].height, 5.0);
/// # Ok::<(), lexometry_clustering::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Linkage {
    /// That of the nearest pair.
    Single,
    /// That of the farthest pair.
    Complete,
    /// The mean over all pairs (UPGMA).
    Average,
    /// The mean of the distances of the two clusters last merged (WPGMA).
    Weighted,
    /// The root of twice the squared error that merging adds (Ward 1963).
    #[default]
    Ward,
    /// That between the centroids. A merge can be lower than the one before.
    Centroid,
    /// Likewise, but a merged centroid lies halfway between the old ones.
    Median,
}

lexometry_base::names!(Linkage, "linkage", {
    Single = "single",
    Complete = "complete",
    Average = "average",
    Weighted = "weighted",
    Ward = "ward",
    Centroid = "centroid",
    Median = "median",
});

/// Merges the two nearest clusters until one is left. The points' [weights](Points::weighted)
/// matter to the average, Ward and centroid linkages; the others take no account of a cluster's
/// size.
///
/// Time and memory grow with the square of the number of points.
///
/// ```
/// use lexometry_clustering::{Hierarchy, Points};
///
/// let points = Points::dense(&ndarray::array![[0.0], [9.0], [1.0], [8.0]])?;
/// assert_eq!(Hierarchy::new().cluster(&points)?.cut(2)?, [0, 1, 0, 1]);
/// # Ok::<(), lexometry_clustering::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Hierarchy {
    linkage: Linkage,
    metric: Metric,
    memory_budget: usize,
    monitor: Monitor,
}

impl Default for Hierarchy {
    fn default() -> Self {
        let (linkage, metric, monitor) = Default::default();
        Self {
            linkage,
            metric,
            memory_budget: DEFAULT_BUDGET,
            monitor,
        }
    }
}

impl Hierarchy {
    /// Ward's linkage over Euclidean distances.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the linkage.
    pub fn linkage(self, linkage: Linkage) -> Self {
        Self { linkage, ..self }
    }

    /// Sets the distance. The Ward, centroid and median linkages need Euclidean geometry, so for
    /// them the cosine means the Euclidean distance between points scaled to unit length.
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// Sets the bytes that the distances may take; by default 2 GiB, which is 32,768 points.
    pub fn memory_budget(self, memory_budget: usize) -> Self {
        Self {
            memory_budget,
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

    /// The tree of `points`.
    ///
    /// # Errors
    /// There are no points or too many for the memory budget, or the work is cancelled.
    pub fn cluster(&self, points: &Points) -> Result<Dendrogram> {
        use kodama::Method;
        check_clusters(1, points.len())?;
        let (method, geometric) = match self.linkage {
            Linkage::Single => (Method::Single, false),
            Linkage::Complete => (Method::Complete, false),
            Linkage::Average => (Method::Average, false),
            Linkage::Weighted => (Method::Weighted, false),
            Linkage::Ward => (Method::Ward, true),
            Linkage::Centroid => (Method::Centroid, true),
            Linkage::Median => (Method::Median, true),
        };
        let mut distances = match self.metric {
            Metric::Euclidean => self.distances(points, Metric::Euclidean),
            Metric::Cosine if geometric => self.distances(&points.normalised(), Metric::Euclidean),
            Metric::Cosine => self.distances(&points.normalised(), Metric::Cosine),
        }?;

        let has_weights = points.weights.iter().any(|&weight| weight != 1.0);
        if has_weights && let Some(formula) = Formula::of(self.linkage) {
            return formula.merge(&mut distances, &points.weights, &self.monitor);
        }
        let mut tree = Dendrogram::new(points.len());
        for step in kodama::linkage(&mut distances, points.len(), method).steps() {
            tree.join(
                [step.cluster1, step.cluster2],
                f64::from(step.dissimilarity).max(0.0),
            );
        }
        Ok(tree)
    }

    /// Refuses more points than there is memory for. Gives the number of their distances.
    pub(crate) fn check_size(&self, points: usize) -> Result<usize> {
        const MIB: usize = 1 << 20;
        let pairs = points.saturating_mul(points - 1) / 2;
        let needed = pairs.saturating_mul(size_of::<f32>());
        if needed > self.memory_budget {
            let message = format!(
                "a hierarchy of {points} points needs {} MiB, and the budget is {} MiB: \
                 raise the minimum frequency or the budget, or use another method",
                needed.div_ceil(MIB),
                self.memory_budget / MIB
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        check::memory("a hierarchy", needed)?;
        Ok(pairs)
    }

    /// The distance from each point to each later one.
    fn distances(&self, points: &Points, metric: Metric) -> Result<Buffer<f32>> {
        let count = points.len();
        let pairs = self.check_size(count)?;
        let rows: Vec<_> = points.rows.iter().map(|row| (row, square(row))).collect();
        let mut distances = Buffer::zeroed(pairs);
        // kodama's condensed matrix: a line for each point, each one shorter than the last.
        let mut rest = &mut distances[..];
        let mut lines: Vec<_> = (0..count)
            .rev()
            .filter_map(|len| rest.split_off_mut(..len))
            .collect();
        let blocks = lines.par_chunks_mut(WIDTH).enumerate().with_max_len(1);
        let finished = AtomicUsize::new(0);
        blocks.try_for_each(|(block, lines)| {
            fill_lines(lines, &rows[block * WIDTH..], points.dimensions(), metric);
            let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
            self.monitor
                .report("measuring distances", done, count.div_ceil(WIDTH))
        })?;
        Ok(distances)
    }
}

/// Fills a line for each of the first `points` with its distances to all after it. Points come with
/// their squared lengths.
fn fill_lines(lines: &mut [&mut [f32]], points: &[(&Row, f64)], dimensions: usize, metric: Metric) {
    let own = &points[..lines.len()];
    let tile = Tile::<f64>::new(dimensions, own.iter().map(|(row, _)| row.iter().copied()));
    for (later, &(row, square)) in points.iter().enumerate().skip(1) {
        let dots = tile.dots(row);
        for (lane, line) in lines.iter_mut().enumerate().take(later) {
            let (_, own_square) = own[lane];
            let error = metric.error(dots[lane], square + own_square);
            let distance = match metric {
                Metric::Euclidean => error.sqrt(),
                Metric::Cosine => error,
            };
            line[later - lane - 1] = distance as f32;
        }
    }
}
