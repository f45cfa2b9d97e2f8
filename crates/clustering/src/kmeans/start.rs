//! The ways to choose the first centroids.

use lexometry_base::Monitor;
use ndarray::{Array2, array};
use rand::{RngExt, distr::weighted::WeightedIndex, rngs::ChaCha8Rng};

use super::lloyd::Space;
use crate::Result;

/// How far a split centroid moves each way, as a share of the way to one of its points.
const SHIFT: f32 = 0.05;
/// The iterations that settle the two halves of a split cluster.
const SPLIT_ITERATIONS: usize = 4;
/// K-means++ looks at a sample of so many points for each cluster, or at least of so many.
const SAMPLE_A_CLUSTER: usize = 30;
const MIN_SAMPLE: usize = 1500;
const TRIALS: usize = 8;

pub(super) fn random(space: &Space, clusters: usize, rng: &mut ChaCha8Rng) -> Array2<f32> {
    space.at(&sample(space, clusters, rng))
}

/// Of several points that are drawn for each centroid, the one that leaves the least error is
/// taken.
pub(super) fn plus_plus(
    space: &Space,
    clusters: usize,
    rng: &mut ChaCha8Rng,
    monitor: &Monitor,
) -> Result<Array2<f32>> {
    let members = sample(space, MIN_SAMPLE.max(SAMPLE_A_CLUSTER * clusters), rng);
    let space = space.select(&Vec::from_iter(
        members.into_iter().map(|point| point as u32),
    ));
    let mut chosen = vec![draw(&space.weights, rng)];
    let mut errors = space.errors(space.at(&chosen).row(0));
    while chosen.len() < clusters {
        monitor.report("choosing centroids", chosen.len(), clusters)?;
        let trials = draw_several::<TRIALS>(&errors, rng);
        let outcomes = space.errors_with(trials, &errors);
        let total = |trial: usize| outcomes.iter().map(|errors| errors[trial]).sum::<f64>();
        let totals: [f64; TRIALS] = std::array::from_fn(total);
        let best = (0..TRIALS).min_by(|&a, &b| totals[a].total_cmp(&totals[b]));
        let best = best.unwrap_or_default();
        errors = outcomes.iter().map(|errors| errors[best]).collect();
        chosen.push(trials[best]);
    }
    Ok(space.at(&chosen))
}

/// Up to so many distinct points, drawn in proportion to their weights.
fn sample(space: &Space, size: usize, rng: &mut ChaCha8Rng) -> Vec<usize> {
    // Each point waits a random time that falls with its weight, and the earliest are taken.
    let wait = |weight: &f64| -rng.random::<f64>().ln() / weight;
    let waits: Vec<f64> = space.weights.iter().map(wait).collect();
    let mut order: Vec<usize> = (0..waits.len()).collect();
    if size < order.len() {
        order.select_nth_unstable_by(size, |&a, &b| waits[a].total_cmp(&waits[b]).then(a.cmp(&b)));
        order.truncate(size);
        order.sort_unstable();
    }
    order
}

pub(super) fn splitting(
    space: &Space,
    clusters: usize,
    rng: &mut ChaCha8Rng,
    monitor: &Monitor,
) -> Result<Array2<f32>> {
    let everything = (0..space.points.len() as u32).collect();
    let mut found = vec![Cluster::new(space, everything)];
    while found.len() < clusters {
        monitor.report("splitting clusters", found.len(), clusters)?;
        let divisible = (0..found.len()).filter(|&cluster| found[cluster].members.len() > 1);
        let worst = divisible.max_by(|&a, &b| found[a].error.total_cmp(&found[b].error));
        let Some(worst) = worst else { break };
        let halves = found.swap_remove(worst).split(space, rng)?;
        found.extend(halves);
    }
    let mean = |(cluster, column): (usize, usize)| found[cluster].mean[[0, column]];
    Ok(Array2::from_shape_fn((clusters, space.dimensions), mean))
}

/// A cluster that may yet be split.
struct Cluster {
    members: Vec<u32>,
    /// A matrix of one row.
    mean: Array2<f32>,
    /// Each member's error, and their sum.
    errors: Vec<f64>,
    error: f64,
}

impl Cluster {
    fn new(space: &Space, members: Vec<u32>) -> Self {
        let inside = space.select(&members);
        let mean = inside.means(&vec![0; members.len()], 1);
        let errors = inside.errors(mean.row(0));
        Self {
            members,
            mean,
            error: errors.iter().sum(),
            errors,
        }
    }

    /// Moves the mean a little towards and away from one member, and lets the two halves settle.
    fn split(self, space: &Space, rng: &mut ChaCha8Rng) -> Result<[Self; 2]> {
        let inside = space.select(&self.members);
        let direction = inside.at(&[draw(&self.errors, rng)]) - &self.mean;
        let start = space.project(direction * array![[SHIFT], [-SHIFT]] + self.mean);
        let settled = inside.lloyd(start, SPLIT_ITERATIONS, &Monitor::default())?;
        let mut halves = [Vec::new(), Vec::new()];
        for (half, member) in settled.labels.into_iter().zip(self.members) {
            halves[half as usize].push(member);
        }
        Ok(halves.map(|members| Self::new(space, members)))
    }
}

/// A point drawn in proportion to its error or weight; the first, if none has any.
fn draw(errors: &[f64], rng: &mut ChaCha8Rng) -> usize {
    draw_several::<1>(errors, rng)[0]
}

fn draw_several<const N: usize>(errors: &[f64], rng: &mut ChaCha8Rng) -> [usize; N] {
    WeightedIndex::new(errors).map_or([0; N], |weights| [(); N].map(|()| rng.sample(&weights)))
}
