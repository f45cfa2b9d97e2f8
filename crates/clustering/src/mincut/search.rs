//! Finding light cuts by scanning and contracting a network, round after round.

use std::borrow::Cow;

use super::{
    flow,
    network::{DROPPED, Network},
    scan::Scan,
};

/// Whether a round that leaves `after` of `before` nodes has done too little to be repeated: it has
/// removed under a quarter.
pub(super) fn stalls(before: usize, after: usize) -> bool {
    4 * after > 3 * before
}

/// One side of the lightest cut below `bound` that has `core` nodes on both sides.
pub(super) fn lightest_cut(network: &Network, core: &[bool], mut bound: u64) -> Option<Vec<bool>> {
    // For each original node, the node of the contracted network that holds it.
    let mut merged_into: Vec<u32> = (0..network.len() as u32).collect();
    let mut network = Cow::Borrowed(network);
    let mut core = core.to_vec();
    let mut best = None;
    while core.iter().filter(|&&core| core).count() > 1 {
        let is_core = |node: &u32| core[*node as usize];
        let side_of = |members: &[u32]| expand(&flags(members, network.len()), &merged_into);

        // A single node is a cut too, and the lower the bound, the more a scan contracts.
        let degree = |node: &u32| network.degrees[*node as usize];
        let cores = (0..network.len() as u32).filter(is_core);
        let lightest = cores.min_by_key(degree)?;
        if degree(&lightest) < bound {
            bound = degree(&lightest);
            best = Some(side_of(&[lightest]));
        }
        let scan = Scan::new(&network, &core, bound);
        if let Some(len) = scan.cut {
            bound = scan.bound;
            best = Some(side_of(&scan.order[..len]));
        }

        let (labels, count) = scan.inseparable();
        if stalls(network.len(), count) {
            let terminals = scan.order.iter().copied().filter(is_core);
            let lighter = flow::lightest_cut(&network, terminals, bound);
            return lighter.map(|side| expand(&side, &merged_into)).or(best);
        }
        core = any_by_label(&core, &labels, count);
        network = Cow::Owned(network.contract(&labels, count));
        for node in &mut merged_into {
            *node = labels[*node as usize];
        }
    }
    best
}

/// For each of so many `nodes`, whether it is among the `members`.
fn flags(members: &[u32], nodes: usize) -> Vec<bool> {
    let mut flags = vec![false; nodes];
    for &node in members {
        flags[node as usize] = true;
    }
    flags
}

/// A side of a contracted network as a side of the original.
fn expand(side: &[bool], merged_into: &[u32]) -> Vec<bool> {
    merged_into
        .iter()
        .map(|&node| side[node as usize])
        .collect()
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
            drop_nodes(&light)
        } else {
            let scan = Scan::new(&network, &vec![false; network.len()], bound);
            let (labels, remaining) = scan.inseparable();
            if stalls(network.len(), remaining) {
                // What is left has one more cut or none, and either way gives at most two parts.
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
        // Each node gets a part for now, which it keeps if it is dropped.
        open.retain_mut(|(original, node)| {
            parts[*original] = count + *node;
            *node = labels[*node as usize];
            *node != DROPPED
        });
        count += network.len() as u32;
        network = Cow::Owned(network.contract(&labels, remaining));
    }
    let count = crate::labels::renumber(&mut parts, count as usize);
    (parts, count)
}

/// Labels for [`Network::contract`] that leave out the `dropped` nodes, and the number of the rest.
fn drop_nodes(dropped: &[bool]) -> (Vec<u32>, usize) {
    let mut labels = vec![DROPPED; dropped.len()];
    let mut kept = 0;
    for (label, &dropped) in labels.iter_mut().zip(dropped) {
        if !dropped {
            *label = kept;
            kept += 1;
        }
    }
    (labels, kept as usize)
}

/// The nodes that go when those with a degree below `bound` are removed, again and again.
fn peel(network: &Network, bound: u64) -> Vec<bool> {
    let mut degrees = network.degrees.clone();
    let mut light: Vec<bool> = degrees.iter().map(|&degree| degree < bound).collect();
    let mut pending: Vec<u32> = (0..network.len() as u32)
        .filter(|&n| light[n as usize])
        .collect();
    while let Some(node) = pending.pop() {
        for &(neighbour, weight) in &network.links[node as usize] {
            let other = neighbour as usize;
            degrees[other] -= weight;
            if degrees[other] < bound && !light[other] {
                light[other] = true;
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
