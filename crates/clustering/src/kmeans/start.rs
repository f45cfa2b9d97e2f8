//! The ways to choose the first centroids.

use lexometry_corpus_index::Monitor;
use ndarray::{Array2, array};
use rand::{RngExt, distr::weighted::WeightedIndex, seq::index};
use rand_chacha::ChaCha8Rng;

use super::lloyd::Space;
use crate::{Result, groups::Groups};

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
    let mut cells = vec![Cell::new(space, (0..space.points.len() as u32).collect())];
    while cells.len() < clusters {
        monitor.report("splitting clusters", cells.len(), clusters)?;
        let divisible = (0..cells.len()).filter(|&cell| cells[cell].members.len() > 1);
        let Some(worst) = divisible.max_by(|&a, &b| cells[a].error.total_cmp(&cells[b].error))
        else {
            break;
        };
        let Cell {
            members,
            mean,
            errors,
            ..
        } = cells.swap_remove(worst);
        let inside = space.select(&members);
        let shift = (inside.at(&[draw(&errors, rng)]) - &mean) * array![[SHIFT], [-SHIFT]];
        let halves = inside.lloyd(
            space.project(shift + mean),
            SPLIT_ITERATIONS,
            &Monitor::default(),
        )?;
        let halves = Groups::new(2, halves.labels.into_iter().zip(members));
        cells.extend(halves.iter().map(|half| Cell::new(space, half.to_vec())));
    }
    Ok(Array2::from_shape_fn(
        (clusters, space.dimensions),
        |(cell, x)| cells[cell].mean[[0, x]],
    ))
}

/// A cluster that may yet be split.
struct Cell {
    members: Vec<u32>,
    /// A matrix of one row.
    mean: Array2<f32>,
    /// Each member's error, and their sum.
    errors: Vec<f64>,
    error: f64,
}

impl Cell {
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
}

/// A point drawn in proportion to its error; the first, if none has any.
fn draw(errors: &[f64], rng: &mut ChaCha8Rng) -> usize {
    WeightedIndex::new(errors).map_or(0, |weights| rng.sample(weights))
}
