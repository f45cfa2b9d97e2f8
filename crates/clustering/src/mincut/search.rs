//! Finding light cuts by scanning and contracting a network, round after round.

use std::borrow::Cow;

use super::{
    flow,
    network::{DROPPED, Network},
    scan::Scan,
};

/// Whether a round that leaves `after` of `before` nodes has done too little to be repeated.
fn stalls(before: usize, after: usize) -> bool {
    4 * after > 3 * before
}

/// One side of the lightest cut below `bound` that has `core` nodes on both sides.
pub(super) fn lightest_cut(network: &Network, core: &[bool], mut bound: u64) -> Option<Vec<bool>> {
    let mut merged_into: Vec<u32> = (0..network.len() as u32).collect();
    let (mut network, mut core) = (Cow::Borrowed(network), core.to_vec());
    let mut best = None;
    while core.iter().filter(|&&core| core).count() > 1 {
        let expand = |side: &[bool]| {
            merged_into
                .iter()
                .map(|&node| side[node as usize])
                .collect()
        };
        let side_of = |members: &[u32]| {
            let mut side = vec![false; network.len()];
            members.iter().for_each(|&node| side[node as usize] = true);
            expand(&side)
        };
        let cores = (0..)
            .zip(&network.degrees)
            .filter(|&(node, _)| core[node as usize]);
        let (lightest, &degree) = cores.min_by_key(|&(_, degree)| degree)?;
        if degree < bound {
            (best, bound) = (Some(side_of(&[lightest])), degree);
        }
        let scan = Scan::new(&network, &core, bound);
        if let Some(len) = scan.cut {
            (best, bound) = (Some(side_of(&scan.order[..len])), scan.bound);
        }
        let (labels, count) = scan.inseparable();
        if stalls(network.len(), count) {
            let terminals = scan
                .order
                .iter()
                .copied()
                .filter(|&node| core[node as usize]);
            return flow::lightest_cut(&network, terminals, bound)
                .map(|side| expand(&side))
                .or(best);
        }
        core = any_by_label(&core, &labels, count);
        network = Cow::Owned(network.contract(&labels, count));
        merged_into
            .iter_mut()
            .for_each(|node| *node = labels[*node as usize]);
    }
    best
}

/// Removes cuts below `bound`, as many as come cheaply and at least one if there is any. Labels
/// each node with its part, and counts the parts.
///
/// After Chang et al. (2013): a merged node whose degree is below the bound is a part by itself.
pub(super) fn shatter(network: &Network, bound: u64) -> (Vec<u32>, usize) {
    let mut parts = vec![0; network.len()];
    let mut count = 0;
    // Each original node that has no part yet, and the node that it is merged into.
    let mut open: Vec<(usize, u32)> = (0..network.len()).zip(0..).collect();
    let mut network = Cow::Borrowed(network);
    while !open.is_empty() {
        let light = peel(&network, bound);
        let (labels, remaining) = if light.contains(&true) {
            let mut numbers = 0..;
            let number = |&light: &bool| if light { None } else { numbers.next() };
            let labels = light
                .iter()
                .map(number)
                .map(|label| label.unwrap_or(DROPPED))
                .collect();
            (labels, numbers.start as usize)
        } else {
            let scan = Scan::new(&network, &vec![false; network.len()], bound);
            let (labels, remaining) = scan.inseparable();
            if stalls(network.len(), remaining) {
                let side = flow::lightest_cut(&network, scan.order.into_iter(), bound);
                for &(original, node) in &open {
                    let beyond = side.as_ref().is_some_and(|side| side[node as usize]);
                    parts[original] = count + u32::from(beyond);
                }
                count += 2;
                break;
            }
            (labels, remaining)
        };
        open.retain_mut(|(original, node)| {
            parts[*original] = count + *node;
            *node = labels[*node as usize];
            *node != DROPPED
        });
        count += network.len() as u32;
        network = Cow::Owned(network.contract(&labels, remaining));
    }
    let count = crate::groups::renumber(&mut parts, count as usize);
    (parts, count)
}

/// The nodes that go when those with a degree below `bound` are removed, again and again.
fn peel(network: &Network, bound: u64) -> Vec<bool> {
    let mut degrees = network.degrees.clone();
    let mut light: Vec<bool> = degrees.iter().map(|&degree| degree < bound).collect();
    let mut pending: Vec<u32> = (0..network.len() as u32)
        .filter(|&n| light[n as usize])
        .collect();
    while let Some(node) = pending.pop() {
        for &(neighbour, weight) in &network.links[node] {
            let n = neighbour as usize;
            degrees[n] -= weight;
            if degrees[n] < bound && !light[n] {
                light[n] = true;
                pending.push(neighbour);
            }
        }
    }
    light
}

/// For each of `count` labels, whether any node that bears it is flagged.
pub(super) fn any_by_label(flags: &[bool], labels: &[u32], count: usize) -> Vec<bool> {
    let mut any = vec![false; count];
    for (&flag, &label) in flags.iter().zip(labels) {
        any[label as usize] |= flag;
    }
    any
}
