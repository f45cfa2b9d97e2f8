//! The lightest cut by flows, for graphs that contraction hardly shrinks.
//!
//! Terminals join a growing sink one by one, and each first sends it as much flow as the lightest
//! known cut could carry. The first terminal on the far side of a lighter cut fails to, and finds
//! that cut. As in Hao and Orlin's method (1994), flow is never reset; and as the sink grows, the
//! paths to it get short.

use super::network::Network;
use lexometry_base::Rows;

/// The side of the lightest cut below `bound` that separates some of the `terminals`.
pub(super) fn lightest_cut(
    network: &Network,
    mut terminals: impl Iterator<Item = u32>,
    mut bound: u64,
) -> Option<Vec<bool>> {
    let mut flow = Flow::new(network);
    flow.sink[terminals.next()? as usize] = true;
    let mut side = None;
    for terminal in terminals {
        let sent = flow.send(terminal, bound);
        if sent < bound {
            bound = sent;
            side = Some(flow.entries.iter().map(Option::is_some).collect());
        }
        flow.sink[terminal as usize] = true;
    }
    side
}

/// A flow in a network. Arcs `2e` and `2e + 1` are the two directions of edge `e`.
pub(super) struct Flow {
    /// The arcs that leave each node, with the nodes that they lead to.
    arcs: Rows<(u32, u32)>,
    /// What each arc can still carry.
    spare: Vec<u64>,
    pub sink: Vec<bool>,
    /// The nodes that the latest search reached.
    reached: Vec<u32>,
    /// For each of those, the arc and the node by which the search came.
    entries: Vec<Option<(u32, u32)>>,
    /// The arcs that the latest [`send`](Self::send) used.
    used: Vec<u32>,
}

impl Flow {
    pub fn new(network: &Network) -> Self {
        let (mut arcs, mut spare) = (Vec::new(), Vec::new());
        for ([a, b], weight) in network.edges() {
            let arc = spare.len() as u32;
            arcs.extend([(a, (arc, b)), (b, (arc + 1, a))]);
            spare.extend([weight; 2]);
        }
        let nodes = network.len();
        let arcs = Rows::grouped(nodes, arcs.iter().copied());
        Self {
            arcs,
            spare,
            sink: vec![false; nodes],
            reached: Vec::new(),
            entries: vec![None; nodes],
            used: Vec::new(),
        }
    }

    /// Sends up to `wanted` from `source` to the sink, and says how much went.
    pub fn send(&mut self, source: u32, wanted: u64) -> u64 {
        self.used.clear();
        let mut sent = 0;
        while sent < wanted {
            match self.search(source, wanted - sent) {
                0 => break,
                more => sent += more,
            }
        }
        sent
    }

    /// The edges that the latest `send` used, some more than once.
    pub fn used_edges(&self) -> impl Iterator<Item = usize> {
        self.used.iter().map(|&arc| arc as usize / 2)
    }

    /// Empties the edges that the latest `send` used.
    pub fn take_back(&mut self) {
        for &arc in &self.used {
            let both = &mut self.spare[arc as usize & !1..][..2];
            both.fill((both[0] + both[1]) / 2);
        }
    }

    /// Closes the edges that stopped the latest `send` short, and gives their numbers.
    pub fn close_cut(&mut self) -> Vec<usize> {
        let arcs = self
            .reached
            .iter()
            .flat_map(|&node| &self.arcs[node as usize]);
        let leaving = arcs.filter(|&&(_, to)| self.entries[to as usize].is_none());
        let edges = Vec::from_iter(leaving.map(|&(arc, _)| arc as usize / 2));
        for edge in &edges {
            self.spare[2 * edge..][..2].fill(0);
        }
        edges
    }

    /// Searches breadth first, and sends flow along the paths to the sink until the search has
    /// doubled in size since it met the first. Says how much went.
    fn search(&mut self, source: u32, wanted: u64) -> u64 {
        for node in self.reached.drain(..) {
            self.entries[node as usize] = None;
        }
        self.reached.push(source);
        self.entries[source as usize] = Some((0, source));
        let (mut sent, mut next, mut limit) = (0, 0, usize::MAX);
        while next < self.reached.len().min(limit) {
            let node = self.reached[next];
            next += 1;
            for &(arc, to) in &self.arcs[node as usize] {
                if self.spare[arc as usize] == 0 {
                    continue;
                }
                if self.sink[to as usize] {
                    let start = self.used.len();
                    self.used.push(arc);
                    let mut back = node;
                    while back != source
                        && let Some((arc, from)) = self.entries[back as usize]
                    {
                        self.used.push(arc);
                        back = from;
                    }
                    let path = self.used[start..].iter().copied();
                    sent += augment(&mut self.spare, path, wanted - sent);
                    if sent == wanted {
                        return sent;
                    }
                    limit = limit.min(2 * next);
                } else if self.entries[to as usize].is_none() {
                    self.entries[to as usize] = Some((arc, node));
                    self.reached.push(to);
                }
            }
        }
        sent
    }
}

/// Sends as much of `wanted` along the arcs of `path` as they can carry, and says how much.
fn augment(spare: &mut [u64], path: impl Iterator<Item = u32> + Clone, wanted: u64) -> u64 {
    let amount = path
        .clone()
        .map(|arc| spare[arc as usize])
        .fold(wanted, u64::min);
    for arc in path {
        spare[arc as usize] -= amount;
        spare[arc as usize ^ 1] += amount;
    }
    amount
}
