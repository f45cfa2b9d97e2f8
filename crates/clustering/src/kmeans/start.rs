//! The ways to choose the first centroids.

use lexometry_base::Monitor;
use ndarray::{Array2, array};
use rand::{RngExt, distr::weighted::WeightedIndex, seq::index};
use rand_chacha::ChaCha8Rng;

use super::lloyd::Space;
use crate::Result;

/// How far a split centroid moves each way, as a share of the way to one of its points.
const SHIFT: f32 = 0.05;
/// The iterations that settle the two halves of a split cluster.
const SPLIT_ITERATIONS: usize = 4;

pub(super) fn random(space: &Space, clusters: usize, rng: &mut ChaCha8Rng) -> Array2<f32> {
    space.at(&index::sample(rng, space.points.len(), clusters).into_vec())
}

pub(super) fn plus_plus(
    space: &Space,
    clusters: usize,
    rng: &mut ChaCha8Rng,
    monitor: &Monitor,
) -> Result<Array2<f32>> {
    let mut chosen = vec![rng.random_range(0..space.points.len())];
    let mut errors = vec![f64::INFINITY; space.points.len()];
    while chosen.len() < clusters {
        monitor.report("choosing centroids", chosen.len(), clusters)?;
        let latest = space.at(&chosen[chosen.len() - 1..]);
        for (error, new) in errors.iter_mut().zip(space.errors(latest.row(0))) {
            *error = error.min(new);
        }
        chosen.push(draw(&errors, rng));
    }
    Ok(space.at(&chosen))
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

/// A point drawn in proportion to its error; the first, if none has any.
fn draw(errors: &[f64], rng: &mut ChaCha8Rng) -> usize {
    WeightedIndex::new(errors).map_or(0, |weights| rng.sample(weights))
}
