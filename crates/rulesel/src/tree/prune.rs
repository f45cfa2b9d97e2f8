//! Cost-complexity pruning (Breiman et al. 1984).
//!
//! At a price for each leaf, the best subtree is the smallest that minimises its mean cost on the
//! training rows, which is its error rate or its mean squared error, plus the price of its leaves.

use std::collections::{BinaryHeap, VecDeque};

use super::{impurity::Targets, node::Node};
use crate::table::Value;

/// For each node, the price from which its split is pruned; 0 for a leaf.
pub(super) fn prices<C>(nodes: &[Node<C>]) -> Vec<f64> {
    let splits = || {
        let numbered = nodes.iter().enumerate();
        numbered.filter_map(|(parent, node)| Some((parent, node.split.as_ref()?.yes)))
    };
    let rows = f64::from(nodes[0].rows);
    let mut prices = vec![0.0; nodes.len()];

    // Bottom up, a split absorbs the groups of splits below it that pay better than it does, since
    // they can only go together.
    let mut groups: Vec<BinaryHeap<SplitGroup>> = vec![BinaryHeap::new(); nodes.len()];
    for (parent, yes) in splits().rev() {
        let mut below = std::mem::take(&mut groups[yes]);
        below.append(&mut std::mem::take(&mut groups[yes + 1]));
        let gain = nodes[parent].cost() - nodes[yes].cost() - nodes[yes + 1].cost();
        prices[parent] = absorb(if gain > 0.0 { gain / rows } else { 0.0 }, &mut below);
        groups[parent] = below;
    }

    // Top down, no split outlasts its parent.
    for (parent, yes) in splits() {
        for child in [yes, yes + 1] {
            prices[child] = prices[child].min(prices[parent]);
        }
    }
    prices
}

/// Adds a split that pays `price` by itself to the groups `below` it. Gives the price of the group
/// that it forms with those that pay better.
fn absorb(mut price: f64, below: &mut BinaryHeap<SplitGroup>) -> f64 {
    let mut size = 1;
    while let Some(&best) = below.peek()
        && best.price_bits > price.to_bits()
    {
        size += best.size;
        let excess = f64::from_bits(best.price_bits) - price;
        price += excess * f64::from(best.size) / f64::from(size);
        below.pop();
    }
    below.push(SplitGroup {
        price_bits: price.to_bits(),
        size,
    });
    price
}

/// Splits that are pruned together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SplitGroup {
    /// Their gain for each split. It is never negative, so its bits sort as it does.
    price_bits: u64,
    size: u32,
}

/// The best subtree at this price.
pub(super) fn prune<C: Clone>(nodes: &[Node<C>], price: f64) -> Vec<Node<C>> {
    let prices = prices(nodes);
    let (mut kept, mut pending) = (Vec::new(), VecDeque::from([0]));
    while let Some(n) = pending.pop_front() {
        let mut node = nodes[n].clone();
        node.split = node.split.filter(|_| prices[n] > price);
        if let Some(split) = &mut node.split {
            let yes = std::mem::replace(&mut split.yes, kept.len() + 1 + pending.len());
            pending.extend([yes, yes + 1]);
        }
        kept.push(node);
    }
    kept
}

/// A split's price, and how much it lowers the cost on held-out rows.
pub(super) struct Trial {
    price: f64,
    saving: f64,
}

/// Tries each split on held-out `rows`, whose features `value` gives by row and feature.
pub(super) fn trials(
    nodes: &[Node<u32>],
    targets: Targets,
    rows: impl Iterator<Item = usize>,
    value: impl Fn(usize, usize) -> Value,
) -> Vec<Trial> {
    let mut trials: Vec<_> = prices(nodes)
        .into_iter()
        .map(|price| Trial { price, saving: 0.0 })
        .collect();
    for row in rows {
        let mut node = 0;
        while let Some(split) = &nodes[node].split {
            let child = split.child(|feature| value(row, feature));
            trials[node].saving +=
                targets.cost(row, &nodes[node]) - targets.cost(row, &nodes[child]);
            node = child;
        }
    }
    trials.retain(|trial| trial.price > 0.0);
    trials
}

/// The highest price at which the splits that are kept save the most.
pub(super) fn best_price(mut trials: Vec<Trial>) -> f64 {
    trials.sort_by(|a, b| b.price.total_cmp(&a.price));
    let mut best = f64::INFINITY;
    let mut record = 0.0;
    let mut saving = 0.0;
    for (place, trial) in trials.iter().enumerate() {
        saving += trial.saving;
        let next = trials.get(place + 1).map_or(0.0, |next| next.price);
        // A price can fall only between splits whose own prices differ.
        if next < trial.price && saving > record {
            best = f64::midpoint(trial.price, next).min(trial.price.next_down());
            record = saving;
        }
    }
    best
}
