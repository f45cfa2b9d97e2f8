//! Many light cuts in one pass over a network in which only some nodes are cores.
//!
//! The cores join a sink one by one. One that cannot send it enough flow has found a light cut,
//! which is removed at once. In random order, the *i*th core of *n* finds the sink or the cut
//! within about *n* / *i* nodes, on a chain as on a random graph.

use std::collections::VecDeque;

use rand::{SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};

use super::{flow::Flow, network::Network};

/// Removes cuts below `bound` that have cores on both sides, and one at least if there is any. Says
/// of each of the network's [edges](Network::edges) whether it stays.
pub(super) fn sweep(network: &Network, core: &[bool], bound: u64) -> Vec<bool> {
    let mut cores = Vec::from_iter((0..network.len()).filter(|&node| core[node]));
    cores.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    let (mut pending, mut is_pending) = (VecDeque::from(cores), core.to_vec());
    let mut flow = Flow::new(network);
    let mut stays = vec![true; network.edges().count()];
    // For each edge, the cores that must try again without it.
    let mut users = vec![Vec::new(); stays.len()];
    while let Some(source) = pending.pop_front() {
        (is_pending[source], flow.sink[source]) = (false, false);
        let holds = flow.send(source as u32, bound) == bound;
        flow.take_back();
        flow.sink[source] = true;
        if holds {
            flow.used_edges().for_each(|edge| users[edge].push(source));
            continue;
        }
        for edge in flow.close_cut() {
            stays[edge] = false;
            for other in std::mem::take(&mut users[edge]) {
                if !std::mem::replace(&mut is_pending[other], true) {
                    pending.push_back(other);
                }
            }
        }
    }
    stays
}
