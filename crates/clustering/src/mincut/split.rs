//! Recursive splitting along light cuts.

use std::fmt;

use petgraph::unionfind::UnionFind;

use super::{
    Total, UndirectedGraph, Weight,
    input::Input,
    network::Network,
    search::{any_by_label, lightest_cut, shatter, stalls},
    sweep::sweep,
    weight::units,
};
use crate::{Error, Result, labels::renumber};

/// In a component of up to so many nodes, cuts are removed one at a time.
const SMALL: usize = 100;
/// In a larger one, a cut goes with the lightest if it is heavier by this fraction at most.
const TOLERANCE: u64 = 8;

/// Splits a graph into clusters by removing light cuts (Kageura, Tsuji and Aizawa 2000, §2.3).
///
/// In each connected component, the lightest cut that spares the protected edges and leaves a
/// core node on both sides is removed if its weight is below the threshold. Then the same is done
/// on both sides. By default no edge is protected and every node is a core. An unprotected edge of
/// weight zero connects nothing.
///
/// If every node is a core, or hangs mainly on one, the order of the cuts does not matter, and
/// many are removed in each pass over the graph. Otherwise the order decides where some of the
/// other nodes go. Which of two equally light cuts goes first is fixed but unspecified, and in a
/// component of over 100 nodes, cuts within an eighth of the lightest count as equally light and go
/// in one pass.
///
/// ```
/// use lexometry_clustering::Splitter;
/// use petgraph::{graph::UnGraph, visit::EdgeRef};
///
/// let graph = UnGraph::<(), u32>::from_edges([(0, 1, 9), (1, 2, 1), (2, 3, 9), (3, 4, 1)]);
/// let partition = Splitter::new(&graph)
///     .protect(|edge| edge.id().index() == 3)
///     .split_below(3, |edge| *edge.weight())?;
/// assert_eq!(partition.clusters.len(), 2);
/// assert_eq!(partition.removed, [1.into()]);
/// # Ok::<(), lexometry_clustering::Error>(())
/// ```
pub struct Splitter<G: UndirectedGraph> {
    input: Input<G>,
    protected: Vec<bool>,
    core: Vec<bool>,
}

/// The clusters that a [`Splitter`] leaves; see there for an example.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Partition<N, E> {
    /// Every node, once. Clusters and their nodes are in the graph's order of nodes.
    pub clusters: Vec<Vec<N>>,
    /// The edges between clusters.
    pub removed: Vec<E>,
}

impl<G: UndirectedGraph> Splitter<G> {
    /// A splitter for `graph`.
    pub fn new(graph: G) -> Self {
        let input = Input::new(graph);
        Self {
            protected: vec![false; input.edges.len()],
            core: vec![true; input.nodes.len()],
            input,
        }
    }

    /// Says which edges must never be removed.
    pub fn protect(mut self, is_protected: impl FnMut(G::EdgeRef) -> bool) -> Self {
        self.protected = self.input.edges.iter().copied().map(is_protected).collect();
        self
    }

    /// Says which nodes are cores. Every cut must leave one on each side.
    pub fn core(mut self, is_core: impl FnMut(G::NodeId) -> bool) -> Self {
        self.core = self.input.nodes.iter().copied().map(is_core).collect();
        self
    }

    /// Removes cuts that weigh less than `threshold` until none is left.
    ///
    /// # Errors
    /// The threshold or a weight is negative or not finite, or integer weights, each counted up
    /// to the threshold, add up to more than 2⁶⁰.
    pub fn split_below<W: Weight>(
        &self,
        threshold: W,
        weight: impl FnMut(G::EdgeRef) -> W,
    ) -> Result<Partition<G::NodeId, G::EdgeId>> {
        let Input { nodes, ends, .. } = &self.input;
        let Some(threshold) = threshold.widen() else {
            return Err(Error::parameter("the threshold is negative or not finite"));
        };
        let weights = self.input.weights(weight)?;
        let bound = threshold.units(threshold, weights.len());

        // Protected edges cannot be cut, so their ends become one node.
        let protected = (0..ends.len()).filter(|&edge| self.protected[edge]);
        let (blocks, count) = components(nodes.len(), protected.map(|edge| ends[edge]));
        let network = Network::new(nodes.len(), ends, &units(&weights, threshold)?);
        let network = network.contract(&blocks, count);
        let parts = split(network, &any_by_label(&self.core, &blocks, count), bound);

        // The clusters are what the edges that carry something still connect within each part.
        let part = |node: u32| parts[blocks[node as usize] as usize];
        let links = |&edge: &usize| self.protected[edge] || weights[edge] > W::Total::default();
        let kept = (0..ends.len()).filter(links).map(|edge| ends[edge]);
        let kept = kept.filter(|&[a, b]| part(a) == part(b));
        let (labels, count) = components(nodes.len(), kept);
        let mut clusters = vec![Vec::new(); count];
        for (&node, &label) in nodes.iter().zip(&labels) {
            clusters[label as usize].push(node);
        }
        let removed = self.input.edge_ids(self.input.crossing(&labels));
        Ok(Partition { clusters, removed })
    }
}

impl<G: UndirectedGraph> fmt::Debug for Splitter<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Splitter")
            .field("protected", &self.protected)
            .field("core", &self.core)
            .finish_non_exhaustive()
    }
}

/// Labels each node with its part, once no part has a cut below `bound` with cores on both sides.
fn split(network: Network, core: &[bool], bound: u64) -> Vec<u32> {
    let (hosts, count) = hosts(&network, core);
    let core = any_by_label(core, &hosts, count);
    let mut parts = vec![0; count];
    let mut pending = vec![(
        (0..count as u32).collect::<Vec<_>>(),
        network.contract(&hosts, count),
    )];
    while let Some((members, network)) = pending.pop() {
        let core: Vec<bool> = members.iter().map(|&node| core[node as usize]).collect();
        let (labels, count) = divide(&network, &core, bound);
        if count <= 1 {
            for &node in &members {
                parts[node as usize] = members[0];
            }
            continue;
        }
        for (mut inner, network) in network.divide(&labels, count) {
            for node in &mut inner {
                *node = members[*node as usize];
            }
            pending.push((inner, network));
        }
    }
    hosts.iter().map(|&host| parts[host as usize]).collect()
}

/// One step of the splitting: each node's part, and the number of parts.
fn divide(network: &Network, core: &[bool], bound: u64) -> (Vec<u32>, usize) {
    if bound == 0 || core.iter().filter(|&&core| core).count() < 2 {
        return (Vec::new(), 1);
    }
    if !core.contains(&false) {
        return shatter(network, bound);
    }
    let (hosts, count) = hosts(network, core);
    if !stalls(network.len(), count) {
        let core = any_by_label(core, &hosts, count);
        return match divide(&network.contract(&hosts, count), &core, bound) {
            (parts, count @ 2..) => (hosts.iter().map(|&it| parts[it as usize]).collect(), count),
            whole => whole,
        };
    }
    let ends = network.edges().map(|(ends, _)| ends);
    match components(network.len(), ends) {
        (_, 1) => cut(network, core, bound),
        several => several,
    }
}

/// Divides a connected network along its lightest cut, and if it is large, along others as light.
fn cut(network: &Network, core: &[bool], bound: u64) -> (Vec<u32>, usize) {
    let Some(side) = lightest_cut(network, core, bound) else {
        return (Vec::new(), 1);
    };
    if network.len() <= SMALL {
        return (side.into_iter().map(u32::from).collect(), 2);
    }
    let crosses = |&([a, b], _): &([u32; 2], u64)| side[a as usize] != side[b as usize];
    let lightest: u64 = network
        .edges()
        .filter(crosses)
        .map(|(_, weight)| weight)
        .sum();
    let stays = sweep(
        network,
        core,
        bound.min(lightest + lightest / TOLERANCE + 1),
    );
    let kept = network.edges().zip(stays).filter(|&(_, stays)| stays);
    components(network.len(), kept.map(|((ends, _), _)| ends))
}

/// Joins each node that is no core to a neighbour that takes half its weight or more, since no
/// cut gains by separating the two. Gives the labels and their number.
fn hosts(network: &Network, core: &[bool]) -> (Vec<u32>, usize) {
    let guests = (0..network.len() as u32).filter(|&node| !core[node as usize]);
    let pairs = guests.filter_map(|node| {
        let degree = network.degrees[node as usize];
        let host = network.links[node as usize]
            .iter()
            .find(|link| 2 * link.1 >= degree)?;
        Some([node, host.0])
    });
    components(network.len(), pairs)
}

/// Each node's connected component, and their number.
fn components(nodes: usize, edges: impl Iterator<Item = [u32; 2]>) -> (Vec<u32>, usize) {
    let mut sets = UnionFind::new(nodes);
    for [a, b] in edges {
        sets.union(a, b);
    }
    let mut labels = sets.into_labeling();
    let count = renumber(&mut labels, nodes);
    (labels, count)
}
