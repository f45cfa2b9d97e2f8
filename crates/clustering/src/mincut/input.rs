//! A petgraph graph as plain lists.

use petgraph::{
    Undirected,
    visit::{EdgeRef, GraphProp, IntoEdges, IntoNodeIdentifiers, NodeIndexable},
};

use super::Weight;
use crate::{Error, Result};

/// A reference to any undirected petgraph graph: `Graph`, `StableGraph`, `GraphMap`,
/// `MatrixGraph`, `Csr`, or a filtered view of one.
pub trait UndirectedGraph:
    IntoEdges + IntoNodeIdentifiers + NodeIndexable + GraphProp<EdgeType = Undirected>
{
}

impl<G> UndirectedGraph for G where
    G: IntoEdges + IntoNodeIdentifiers + NodeIndexable + GraphProp<EdgeType = Undirected>
{
}

/// The nodes, numbered without gaps, and the edges, without loops.
pub(super) struct Input<G: UndirectedGraph> {
    graph: G,
    pub nodes: Vec<G::NodeId>,
    pub edges: Vec<G::EdgeRef>,
    /// The numbers of each edge's nodes.
    pub ends: Vec<[u32; 2]>,
}

impl<G: UndirectedGraph> Input<G> {
    pub fn new(graph: G) -> Self {
        let nodes: Vec<_> = graph.node_identifiers().collect();
        let mut number = vec![0; graph.node_bound()];
        for (n, &node) in (0..).zip(&nodes) {
            number[graph.to_index(node)] = n;
        }
        // Each edge is taken from its lower end, because `Csr::edge_references` lists it twice.
        let (mut edges, mut ends) = (Vec::new(), Vec::new());
        for (n, &node) in (0..).zip(&nodes) {
            for edge in graph.edges(node) {
                let other = number[graph.to_index(edge.target())];
                if n < other {
                    edges.push(edge);
                    ends.push([n, other]);
                }
            }
        }
        Self {
            graph,
            nodes,
            edges,
            ends,
        }
    }

    /// The checked weight of each edge.
    pub fn weights<W: Weight>(
        &self,
        mut weight: impl FnMut(G::EdgeRef) -> W,
    ) -> Result<Vec<W::Total>> {
        let invalid = |edge: G::EdgeRef| {
            let [from, to] = [edge.source(), edge.target()].map(|node| self.graph.to_index(node));
            Error::parameter(format!(
                "the weight of the edge between nodes {from} and {to} is negative or not finite"
            ))
        };
        self.edges
            .iter()
            .map(|&edge| weight(edge).widen().ok_or_else(|| invalid(edge)))
            .collect()
    }

    /// The numbers of the edges whose ends are labelled differently.
    pub fn crossing(&self, labels: &[impl PartialEq]) -> impl Iterator<Item = usize> {
        let crosses = |[a, b]: [u32; 2]| labels[a as usize] != labels[b as usize];
        (0..self.ends.len()).filter(move |&edge| crosses(self.ends[edge]))
    }

    /// The graph's own names for the edges with these numbers.
    pub fn edge_ids(&self, edges: impl IntoIterator<Item = usize>) -> Vec<G::EdgeId> {
        edges
            .into_iter()
            .map(|edge| self.edges[edge].id())
            .collect()
    }

    /// The nodes that are on the first node's `side`, and the others.
    pub fn sides(&self, side: &[bool]) -> [Vec<G::NodeId>; 2] {
        let mut sides = [Vec::new(), Vec::new()];
        for (&node, &inside) in self.nodes.iter().zip(side) {
            sides[usize::from(inside != side[0])].push(node);
        }
        sides
    }
}
