//! Bottom-up grouping of keywords, which keeps frequent keywords from drawing everything together.

use std::{cmp::Reverse, collections::BinaryHeap};

use foldhash::HashMap;
use petgraph::unionfind::UnionFind;

/// The links between two groups.
#[derive(Clone, Copy)]
struct Bundle {
    capacity: u64,
    /// The first of the links, which breaks ties and names the bundle in the queue.
    first: usize,
}

#[derive(Clone, Default)]
struct Group {
    capacity: u64,
    /// By the group at the other end.
    bundles: HashMap<usize, Bundle>,
}

/// A join in the queue. The highest affinity comes first, and of equals the earliest link.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Join {
    /// Positive floats are in the same order as their bits.
    affinity_bits: u64,
    link: Reverse<usize>,
}

impl Join {
    /// The join of two neighbouring groups as they are now, if it is strong enough.
    fn of(groups: &[Group], [a, b]: [usize; 2], min_affinity: f64) -> Option<Self> {
        let bundle = groups[a].bundles[&b];
        let affinity = affinity(bundle.capacity, [groups[a].capacity, groups[b].capacity]);
        (affinity >= min_affinity).then_some(Self {
            affinity_bits: affinity.to_bits(),
            link: Reverse(bundle.first),
        })
    }
}

/// Labels each node with its group. The two groups of the highest affinity are joined while it is
/// at least `min_affinity`. Affinity is the capacity between two groups, divided by the geometric
/// mean of their total capacities. Ties go to the earliest link.
///
/// Groups only grow, so a queued affinity can only be too high unless two bundles have merged. It
/// is therefore checked when it comes up, and not each time that a group changes.
pub(super) fn group(nodes: usize, links: &[([usize; 2], u32)], min_affinity: f64) -> Vec<usize> {
    let mut groups = singletons(nodes, links);
    let first_joins = links
        .iter()
        .filter_map(|&(ends, _)| Join::of(&groups, ends, min_affinity));
    let mut queue: BinaryHeap<Join> = first_joins.collect();
    let mut sets = UnionFind::new(nodes);
    // Where the group of each set's root is kept: it stays with the part that has more neighbours.
    let mut homes: Vec<usize> = (0..nodes).collect();
    while let Some(queued) = queue.pop() {
        let (link_ends, _) = links[queued.link.0];
        let mut ends = link_ends.map(|node| homes[sets.find_mut(node)]);
        if ends[0] == ends[1] {
            continue;
        }
        let current = Join::of(&groups, ends, min_affinity);
        if current != Some(queued) {
            // A bundle that has merged into an earlier one is in the queue under that one's link.
            queue.extend(current.filter(|join| join.link == queued.link));
            continue;
        }
        ends.sort_by_key(|&end| groups[end].bundles.len());
        let [guest, host] = ends;
        sets.union(guest, host);
        homes[sets.find_mut(host)] = host;
        for neighbour in absorb(&mut groups, guest, host) {
            queue.extend(Join::of(&groups, [host, neighbour], min_affinity));
        }
    }
    sets.into_labeling()
}

/// A group for each node.
fn singletons(nodes: usize, links: &[([usize; 2], u32)]) -> Vec<Group> {
    let mut groups = vec![Group::default(); nodes];
    for (first, &([a, b], capacity)) in links.iter().enumerate() {
        let capacity = u64::from(capacity);
        for (own, other) in [(a, b), (b, a)] {
            groups[own].capacity += capacity;
            groups[own]
                .bundles
                .insert(other, Bundle { capacity, first });
        }
    }
    groups
}

fn affinity(between: u64, [first, second]: [u64; 2]) -> f64 {
    between as f64 / (first as f64 * second as f64).sqrt()
}

/// Moves one group into another, and gives the groups that were neighbours of both.
fn absorb(groups: &mut [Group], guest: usize, host: usize) -> Vec<usize> {
    groups[host].capacity += groups[guest].capacity;
    groups[host].bundles.remove(&guest);
    let mut shared = Vec::new();
    for (other, mut bundle) in std::mem::take(&mut groups[guest].bundles) {
        if other == host {
            continue;
        }
        if let Some(own) = groups[host].bundles.get(&other) {
            bundle = Bundle {
                capacity: bundle.capacity + own.capacity,
                first: bundle.first.min(own.first),
            };
            shared.push(other);
        }
        groups[host].bundles.insert(other, bundle);
        groups[other].bundles.remove(&guest);
        groups[other].bundles.insert(host, bundle);
    }
    shared
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// Recomputes every affinity before each step.
    fn slowly(nodes: usize, links: &[([usize; 2], u32)], min_affinity: f64) -> Vec<usize> {
        let mut labels: Vec<usize> = (0..nodes).collect();
        loop {
            let labelled = links
                .iter()
                .map(|&(ends, capacity)| (ends.map(|end| labels[end]), u64::from(capacity)));
            let total = |label| {
                labelled
                    .clone()
                    .flat_map(|(ends, capacity)| ends.map(|end| capacity * u64::from(end == label)))
                    .sum()
            };
            let joins = labelled
                .clone()
                .filter(|([a, b], _)| a != b)
                .map(|([a, b], _)| {
                    let between = labelled
                        .clone()
                        .filter(|&(ends, _)| ends == [a, b] || ends == [b, a]);
                    (
                        affinity(between.map(|link| link.1).sum(), [total(a), total(b)]),
                        a,
                        b,
                    )
                });
            match joins.rev().max_by(|x, y| x.0.total_cmp(&y.0)) {
                Some((best, a, b)) if best >= min_affinity => labels
                    .iter_mut()
                    .filter(|label| **label == a)
                    .for_each(|label| *label = b),
                _ => return labels,
            }
        }
    }

    fn first_members(labels: &[usize]) -> Vec<Option<usize>> {
        labels
            .iter()
            .map(|label| labels.iter().position(|other| other == label))
            .collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(9),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_lazy_queue_joins_what_a_full_search_joins(
            links in prop::collection::vec(([0..8usize, 8..16], 1..4u32), 0..30),
            min_affinity in 0.05..0.5,
        ) {
            let links: Vec<_> = BTreeMap::from_iter(links).into_iter().collect();
            let (fast, slow) = (
                group(16, &links, min_affinity),
                slowly(16, &links, min_affinity),
            );
            prop_assert_eq!(first_members(&fast), first_members(&slow));
        }
    }
}
