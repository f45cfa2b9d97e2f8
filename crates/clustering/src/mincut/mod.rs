//! Exact minimum edge cuts of undirected petgraph graphs, and recursive splitting along them.

mod flow;
mod input;
mod network;
mod scan;
mod search;
mod split;
mod sweep;
mod weight;

use self::{input::Input, network::Network};
pub use self::{
    input::UndirectedGraph,
    split::{Partition, Splitter},
    weight::{Total, Weight},
};
use crate::Result;

/// A division of a graph's nodes in two, and the edges that cross it.
///
/// See [`mincut`] for an example.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Cut<N, E, T> {
    /// The sum of the weights of `edges`: a `u64` for integer weights and an `f64` for floats.
    pub weight: T,
    /// The nodes of each side, in the graph's order. The first side holds the first node.
    pub sides: [Vec<N>; 2],
    /// The edges that have an end on each side.
    pub edges: Vec<E>,
}

/// The cut of a graph `G` with weights `W`.
type CutOf<G, W> = Cut<
    <G as petgraph::visit::GraphBase>::NodeId,
    <G as petgraph::visit::GraphBase>::EdgeId,
    <W as Weight>::Total,
>;

/// The lightest set of edges whose removal disconnects `graph`; `None` under two nodes.
///
/// Parallel edges add up, loops are ignored, and a disconnected graph has a cut of weight zero.
/// Integer weights give the exact minimum. Floats are rounded to fixed point, which for *m* edges
/// can cost *m*² · 2⁻⁴⁷ of the cut's weight at the very worst.
///
/// The method is Nagamochi and Ibaraki's (1992) contraction. Where that stalls, as it does when
/// all nodes have nearly the same degree, short augmenting paths finish the job.
///
/// ```
/// use lexometry_clustering::mincut;
/// use petgraph::graph::UnGraph;
///
/// let graph = UnGraph::<(), u32>::from_edges([(0, 1, 5), (1, 2, 1), (2, 3, 5), (3, 0, 2)]);
/// let cut = mincut(&graph, |edge| *edge.weight())?.expect("there are two nodes or more");
/// assert_eq!(cut.weight, 3);
/// assert_eq!(cut.sides[0], [0.into(), 1.into()]);
/// # Ok::<(), lexometry_clustering::Error>(())
/// ```
///
/// # Errors
/// A weight is negative or not finite, or integer weights add up to more than 2⁶⁰.
pub fn mincut<G: UndirectedGraph, W: Weight>(
    graph: G,
    weight: impl FnMut(G::EdgeRef) -> W,
) -> Result<Option<CutOf<G, W>>> {
    let input = Input::new(graph);
    let weights = input.weights(weight)?;
    let every_node = vec![true; input.nodes.len()];
    let heavier = |a, &b| if b > a { b } else { a };
    let mut cap = weights.iter().fold(W::Total::default(), heavier);
    // Units are a share of the cap. A cut that is tiny beside it is sought again in finer ones.
    loop {
        let units = weight::units(&weights, cap)?;
        let network = Network::new(input.nodes.len(), &input.ends, &units);
        let Some(side) = search::lightest_cut(&network, &every_node, u64::MAX) else {
            return Ok(None);
        };
        let crossing: Vec<usize> = input.crossing(&side).collect();
        let weight: W::Total = crossing.iter().map(|&edge| weights[edge]).sum();
        match weight.finer_cap(cap) {
            Some(finer) => cap = finer,
            None => {
                return Ok(Some(Cut {
                    weight,
                    sides: input.sides(&side),
                    edges: input.edge_ids(crossing),
                }));
            }
        }
    }
}
