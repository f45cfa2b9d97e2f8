//! Merging points that have weights, which `kodama` cannot take.
//!
//! This is Müllner's (2011) generic algorithm. Each cluster has a lower bound on its distance to
//! the later ones, and looks for its true neighbour only when that bound is the least of all.

use std::{cmp::Reverse, collections::BinaryHeap};

use lexometry_base::{Monitor, array::prefetch};

use crate::{Dendrogram, Linkage, Result};

/// Merges between two reports of progress.
const BATCH: usize = 256;
/// How many clusters ahead their distances are fetched.
const AHEAD: usize = 24;

/// Lance and Williams's formulas for the linkages that depend on weights.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Formula {
    Average,
    /// These two work on squared distances.
    Ward,
    Centroid,
}

impl Formula {
    pub fn of(linkage: Linkage) -> Option<Self> {
        match linkage {
            Linkage::Average => Some(Self::Average),
            Linkage::Ward => Some(Self::Ward),
            Linkage::Centroid => Some(Self::Centroid),
            _ => None,
        }
    }

    /// The tree of points with these weights. `distances` has those from each to each later one.
    pub fn merge(
        self,
        distances: &mut [f32],
        weights: &[f64],
        monitor: &Monitor,
    ) -> Result<Dendrogram> {
        let count = weights.len();
        let mut clusters = Clusters::new(self, distances, weights);
        let mut tree = Dendrogram::new(count);
        let mut nodes: Vec<usize> = (0..count).collect();
        for step in 0..count - 1 {
            if step % BATCH == 0 {
                monitor.report("merging", step, count - 1)?;
            }
            let [first, second] = clusters.nearest_pair();
            let height = clusters.height(clusters.bounds[first]);
            let [a, b] = [nodes[first], nodes[second]];
            nodes[second] = tree.join([a.min(b), a.max(b)], height);
            clusters.merge(first, second);
        }
        Ok(tree)
    }

    /// The distance between two single points, in this formula's terms.
    fn initial(self, distance: f64, [a, b]: [f64; 2]) -> f64 {
        match self {
            Self::Average => distance,
            Self::Ward => distance.powi(2) * 2.0 * a * b / (a + b),
            Self::Centroid => distance.powi(2),
        }
    }

    /// The distance from a cluster of weight `own` to the union of two of the weights `a` and `b`,
    /// which are `apart` from each other.
    #[inline]
    fn update(self, [to_a, to_b]: [f64; 2], apart: f64, [a, b, own]: [f64; 3]) -> f64 {
        match self {
            Self::Average => (a * to_a + b * to_b) / (a + b),
            Self::Ward => ((a + own) * to_a + (b + own) * to_b - own * apart) / (a + b + own),
            Self::Centroid => (a * to_a + b * to_b - a * b * apart / (a + b)) / (a + b),
        }
    }
}

/// The clusters so far, each in the place of its last point.
struct Clusters<'a> {
    formula: Formula,
    /// A line for each place, with the distances to the later ones.
    distances: &'a mut [f32],
    /// The places that have a cluster, in order.
    alive: Vec<usize>,
    /// All ones at an empty place, which makes the bits of any distance to it the greatest.
    masks: Vec<u32>,
    /// As shares of `total`, so that no distance overflows.
    weights: Vec<f64>,
    total: f64,
    /// No later cluster is nearer than its bound. The neighbour was that near when last looked at.
    bounds: Vec<f32>,
    neighbours: Vec<usize>,
    /// Each bound that a place has had. The bits of such floats are in the order of their values.
    queue: BinaryHeap<Reverse<(u32, usize)>>,
}

impl<'a> Clusters<'a> {
    fn new(formula: Formula, distances: &'a mut [f32], weights: &[f64]) -> Self {
        let (count, total) = (weights.len(), weights.iter().sum::<f64>());
        let mut clusters = Self {
            formula,
            distances,
            alive: (0..count).collect(),
            masks: vec![0; count],
            weights: weights.iter().map(|weight| weight / total).collect(),
            total,
            bounds: vec![f32::INFINITY; count],
            neighbours: vec![0; count],
            queue: BinaryHeap::new(),
        };
        for place in 0..count - 1 {
            let start = clusters.cell(place, place + 1);
            let (own, later) = (clusters.weights[place], &clusters.weights[place + 1..]);
            for (distance, &other) in clusters.distances[start..].iter_mut().zip(later) {
                *distance = formula.initial((*distance).into(), [own, other]) as f32;
            }
            clusters.find_neighbour(place);
        }
        clusters
    }

    /// Where the distance between two places is kept.
    #[inline]
    fn cell(&self, a: usize, b: usize) -> usize {
        let (first, second) = (a.min(b), a.max(b));
        first * (2 * self.weights.len() - first - 1) / 2 + second - first - 1
    }

    fn height(&self, distance: f32) -> f64 {
        match self.formula {
            Formula::Average => distance.into(),
            Formula::Ward => (f64::from(distance) * self.total).sqrt(),
            Formula::Centroid => f64::from(distance).sqrt(),
        }
    }

    fn find_neighbour(&mut self, place: usize) {
        let later = self.weights.len() - place - 1;
        let line = &self.distances[self.cell(place, place + 1)..][..later];
        // The least of integers is found with vector instructions.
        let masked = line.iter().zip(&self.masks[place + 1..]);
        let mut bits = masked.map(|(distance, mask)| distance.to_bits() | mask);
        let least = bits.clone().fold(u32::MAX, u32::min);
        let offset = bits.position(|bits| bits == least);
        let offset = offset.expect("the last place is later, and never empty");
        self.set_neighbour(place, place + 1 + offset, line[offset]);
    }

    fn set_neighbour(&mut self, place: usize, neighbour: usize, distance: f32) {
        (self.neighbours[place], self.bounds[place]) = (neighbour, distance);
        self.queue.push(Reverse((distance.to_bits(), place)));
    }

    fn nearest_pair(&mut self) -> [usize; 2] {
        loop {
            let Reverse((bound, place)) = self.queue.pop().expect("two clusters are left");
            if bound != self.bounds[place].to_bits() {
                continue;
            }
            let neighbour = self.neighbours[place];
            if self.distances[self.cell(place, neighbour)].to_bits() | self.masks[neighbour]
                == bound
            {
                return [place, neighbour];
            }
            self.find_neighbour(place);
        }
    }

    /// Moves the cluster at `first` into the later one at `second`.
    fn merge(&mut self, first: usize, second: usize) {
        let apart = f64::from(std::mem::replace(&mut self.bounds[first], f32::INFINITY));
        let [a, b] = [self.weights[first], self.weights[second]];
        let mut alive = std::mem::take(&mut self.alive);
        alive.retain(|&place| place != first);
        for (at, &other) in alive
            .iter()
            .enumerate()
            .filter(|&(_, &place)| place != second)
        {
            // Each earlier place has its two cells on lines of their own, far from the cache.
            if let Some(&ahead) = alive.get(at + AHEAD).filter(|&&ahead| ahead < second) {
                prefetch(self.distances, self.cell(ahead, first));
                prefetch(self.distances, self.cell(ahead, second));
            }
            let cells = [self.cell(other, first), self.cell(other, second)];
            let old = cells.map(|cell| f64::from(self.distances[cell]));
            let new = self.formula.update(old, apart, [a, b, self.weights[other]]);
            // Rounding may take a distance below zero.
            let new = if new > 0.0 { new as f32 } else { 0.0 };
            self.distances[cells[1]] = new;
            if other < second && new < self.bounds[other] {
                self.set_neighbour(other, second, new);
            }
        }
        (self.alive, self.masks[first]) = (alive, u32::MAX);
        self.weights[second] += a;
        if second + 1 < self.weights.len() {
            self.find_neighbour(second);
        }
    }
}
