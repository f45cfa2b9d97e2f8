//! Nagamochi and Ibaraki's scan: the nodes in maximum-adjacency order.
//!
//! The scan always visits the node that is most strongly attached to those already visited. No
//! cut lighter than that attachment separates the node from the one before it, so the two can be
//! merged once a cut that light is known.

use std::collections::BinaryHeap;

use super::{network::Network, weight::MAX_UNITS};

/// Added to a node's attachment when it is visited, which puts it above every bound.
const VISITED: u64 = 4 * MAX_UNITS;
/// The highest bound for which buckets are used instead of a heap.
const MAX_BUCKETS: u64 = 512;

/// The outcome of one scan.
pub(super) struct Scan {
    /// The nodes, in the order of their visits.
    pub order: Vec<u32>,
    /// How strongly each node of `order` is attached to those before it.
    attachments: Vec<u64>,
    /// The length of the start of `order` that the lightest cut found cuts off.
    pub cut: Option<usize>,
    /// That cut's weight, or else the bound given.
    pub bound: u64,
}

impl Scan {
    /// Scans `network`, and looks for cuts below `bound` that have `core` nodes on both sides.
    pub fn new(network: &Network, core: &[bool], bound: u64) -> Self {
        if bound <= MAX_BUCKETS {
            Self::with_queue(network, core, bound, Buckets::new(bound))
        } else {
            Self::with_queue(network, core, bound.min(VISITED), BinaryHeap::new())
        }
    }

    fn with_queue(network: &Network, core: &[bool], bound: u64, mut queue: impl Queue) -> Self {
        let mut scan = Self {
            order: Vec::new(),
            attachments: Vec::new(),
            cut: None,
            bound,
        };
        let mut attachment = vec![0; network.len()];
        let mut unreached = 0..network.len() as u32;
        let cores = core.iter().filter(|&&core| core).count();
        let (mut cores_visited, mut cut_weight) = (0, 0);
        while let Some(node) = queue.pop().or_else(|| unreached.next()) {
            let strength = attachment[node as usize];
            if strength >= VISITED {
                continue;
            }
            attachment[node as usize] += VISITED;
            scan.order.push(node);
            scan.attachments.push(strength);
            cut_weight = cut_weight + network.degrees[node as usize] - 2 * strength;
            cores_visited += usize::from(core[node as usize]);
            if cut_weight < scan.bound && (1..cores).contains(&cores_visited) {
                (scan.cut, scan.bound) = (Some(scan.order.len()), cut_weight);
            }
            // Attachments above the bound need no order among themselves, which saves most pushes.
            for &(neighbour, weight) in &network.links[node as usize] {
                let before = attachment[neighbour as usize];
                attachment[neighbour as usize] = before + weight;
                if before < scan.bound {
                    queue.push(neighbour, (before + weight).min(scan.bound));
                }
            }
        }
        scan
    }

    /// Labels the nodes so that no cut below the bound separates two with the same label, and
    /// counts the labels.
    pub fn inseparable(&self) -> (Vec<u32>, usize) {
        let mut labels = vec![0; self.order.len()];
        let mut label = 0;
        for (&node, &attachment) in self.order.iter().zip(&self.attachments).skip(1) {
            label += u32::from(attachment < self.bound);
            labels[node as usize] = label;
        }
        (labels, label as usize + 1)
    }
}

/// Nodes by priority. A node may be in it several times.
trait Queue {
    fn push(&mut self, node: u32, priority: u64);
    fn pop(&mut self) -> Option<u32>;
}

impl Queue for BinaryHeap<(u64, u32)> {
    fn push(&mut self, node: u32, priority: u64) {
        BinaryHeap::push(self, (priority, node));
    }

    fn pop(&mut self) -> Option<u32> {
        BinaryHeap::pop(self).map(|(_, node)| node)
    }
}

/// A stack of nodes for each priority.
struct Buckets {
    stacks: Vec<Vec<u32>>,
    /// The stacks above this one are empty.
    top: usize,
}

impl Buckets {
    fn new(max_priority: u64) -> Self {
        Self {
            stacks: vec![Vec::new(); max_priority as usize + 1],
            top: 0,
        }
    }
}

impl Queue for Buckets {
    fn push(&mut self, node: u32, priority: u64) {
        self.stacks[priority as usize].push(node);
        self.top = self.top.max(priority as usize);
    }

    fn pop(&mut self) -> Option<u32> {
        while self.top > 0 && self.stacks[self.top].is_empty() {
            self.top -= 1;
        }
        self.stacks[self.top].pop()
    }
}
