//! The compact graph on which cuts are computed.

use lexometry_base::{Rows, Tally};

use crate::labels::members_of;

/// An undirected graph without loops. Each edge is listed at both its ends.
#[derive(Debug, Clone)]
pub(super) struct Network {
    /// Each node's neighbours, with the weights of the edges to them.
    pub links: Rows<(u32, u64)>,
    /// The total weight at each node.
    pub degrees: Vec<u64>,
}

/// A label for nodes that [`Network::contract`] is to leave out.
pub(super) const DROPPED: u32 = u32::MAX;

impl Network {
    pub fn new(nodes: usize, ends: &[[u32; 2]], weights: &[u64]) -> Self {
        let edges = ends.iter().zip(weights);
        let links = edges.flat_map(|(&[a, b], &weight)| [(a, (b, weight)), (b, (a, weight))]);
        Self::from_links(Rows::grouped(nodes, links))
    }

    fn from_links(links: Rows<(u32, u64)>) -> Self {
        let degrees = links
            .iter()
            .map(|links| links.iter().map(|link| link.1).sum())
            .collect();
        Self { links, degrees }
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// Each edge once: its ends, and its weight.
    pub fn edges(&self) -> impl Iterator<Item = ([u32; 2], u64)> {
        (0..).zip(self.links.iter()).flat_map(|(node, links)| {
            let onward = links.iter().filter(move |link| node < link.0);
            onward.map(move |&(neighbour, weight)| ([node, neighbour], weight))
        })
    }

    /// Merges the nodes that share a label into one of `count` new nodes.
    pub fn contract(&self, labels: &[u32], count: usize) -> Self {
        let kept = labels
            .iter()
            .copied()
            .zip(0..)
            .filter(|&(label, _)| label != DROPPED);
        let mut links = Rows::new();
        let mut weights = Tally::new(count);
        for (label, members) in (0..).zip(Rows::grouped(count, kept).iter()) {
            for &(neighbour, weight) in members.iter().flat_map(|&node| &self.links[node as usize])
            {
                let other = labels[neighbour as usize];
                if other != label && other != DROPPED {
                    weights.add(other, weight);
                }
            }
            links.push(weights.iter());
            weights.clear();
        }
        Self::from_links(links)
    }

    /// The nodes that share each of `count` labels, and the network among them.
    pub fn divide(&self, labels: &[u32], count: usize) -> Vec<(Vec<u32>, Self)> {
        let parts = members_of(count, labels);
        let mut rank = vec![0; self.len()];
        for (n, &node) in parts.iter().flat_map(|members| (0..).zip(members)) {
            rank[node as usize] = n;
        }
        let among = |members: &[u32]| {
            let mut links = Rows::new();
            for &node in members {
                let inner = |link: &&(u32, u64)| labels[link.0 as usize] == labels[node as usize];
                let inner = self.links[node as usize].iter().filter(inner);
                links.push(inner.map(|&(neighbour, weight)| (rank[neighbour as usize], weight)));
            }
            Self::from_links(links)
        };
        parts
            .iter()
            .map(|members| (members.to_vec(), among(members)))
            .collect()
    }
}
