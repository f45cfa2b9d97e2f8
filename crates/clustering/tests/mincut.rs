//! Minimum cuts and splitting, against trying every division of the nodes.

mod common;

use lexometry_clustering::{ErrorKind, Splitter, mincut};
use petgraph::{
    Undirected, csr::Csr, graph::UnGraph, graphmap::UnGraphMap, stable_graph::StableUnGraph,
    visit::EdgeRef,
};
use proptest::{collection::vec, prelude::*};

type Edge = (u32, u32, u64);

fn graph(nodes: u32, edges: &[Edge]) -> UnGraph<(), u64> {
    let mut graph = UnGraph::default();
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges);
    graph
}

fn graphs(weights: impl Strategy<Value = u64> + Clone) -> impl Strategy<Value = (u32, Vec<Edge>)> {
    (2..11u32).prop_flat_map(move |n| (Just(n), vec((0..n, 0..n, weights.clone()), 0..40)))
}

/// Sets of nodes are bit masks.
fn has(set: u32, node: u32) -> bool {
    set >> node & 1 == 1
}

fn crossing(edges: &[Edge], a: u32, b: u32) -> impl Iterator<Item = usize> {
    let joins = move |x, y| has(a, x) && has(b, y);
    (0..edges.len())
        .filter(move |&e| joins(edges[e].0, edges[e].1) || joins(edges[e].1, edges[e].0))
}

fn divisions(set: u32) -> impl Iterator<Item = (u32, u32)> {
    (1..set)
        .filter(move |side| side & !set == 0)
        .map(move |side| (side, set ^ side))
}

/// The splitting procedure, word for word.
struct Slow<'a> {
    edges: &'a [Edge],
    protected: u64,
    core: u32,
    threshold: u64,
}

impl Slow<'_> {
    fn split(&self, set: u32) -> Vec<u32> {
        let cut = |(a, b)| crossing(self.edges, a, b);
        let weight = |division| cut(division).map(|edge| self.edges[edge].2).sum::<u64>();
        let apart = divisions(set).find(|&division| cut(division).next().is_none());
        let lightest = divisions(set)
            .filter(|&(a, b)| a & self.core != 0 && b & self.core != 0)
            .filter(|&division| cut(division).all(|edge| self.protected >> edge & 1 == 0))
            .min_by_key(|&division| weight(division));
        match apart.or(lightest.filter(|&division| weight(division) < self.threshold)) {
            Some((a, b)) => [self.split(a), self.split(b)].concat(),
            None => vec![set],
        }
    }

    fn check(&self, nodes: u32) {
        let graph = graph(nodes, self.edges);
        let partition = Splitter::new(&graph)
            .protect(|edge| self.protected >> edge.id().index() & 1 == 1)
            .core(|node| has(self.core, node.index() as u32))
            .split_below(self.threshold, |edge| *edge.weight())
            .unwrap();
        let mut expected = self.split((1 << nodes) - 1);
        expected.sort_by_key(|set| set.trailing_zeros());
        let mask = |cluster: &Vec<petgraph::graph::NodeIndex>| {
            cluster.iter().map(|n| 1 << n.index()).sum()
        };
        assert_eq!(
            partition.clusters.iter().map(mask).collect::<Vec<u32>>(),
            expected
        );
        let inside = |&&(a, b, _): &&Edge| expected.iter().any(|&set| has(set, a) && has(set, b));
        assert_eq!(
            partition.removed.len() + self.edges.iter().filter(inside).count(),
            self.edges.len()
        );
    }
}

proptest! {
    #![proptest_config(common::config(400))]

    #[test]
    fn the_cut_is_the_lightest_of_all(
        (nodes, edges) in graphs(prop_oneof![0..3u64, 9..11u64]),
        scale in prop_oneof![Just(1), Just(1000)],
    ) {
        let weight = |a, b| {
            crossing(&edges, a, b)
                .map(|edge| edges[edge].2 * scale)
                .sum::<u64>()
        };
        let all = (1 << nodes) - 1;
        let least = divisions(all).map(|(a, b)| weight(a, b)).min().unwrap();
        let graph = graph(nodes, &edges);
        let cut = mincut(&graph, |edge| edge.weight() * scale)
            .unwrap()
            .unwrap();
        prop_assert_eq!(cut.weight, least);
        let [a, b] = cut
            .sides
            .map(|side| side.iter().map(|node| 1 << node.index()).sum::<u32>());
        prop_assert!(a & 1 == 1 && b != 0 && a + b == all);
        let mut found: Vec<usize> = cut.edges.iter().map(|edge| edge.index()).collect();
        found.sort();
        prop_assert_eq!(found, crossing(&edges, a, b).collect::<Vec<_>>());
    }

    #[test]
    fn floats_of_any_magnitude_give_the_lightest_cut((nodes, edges) in graphs(0..60u64)) {
        let float = |weight: u64| 0.1 * 7f64.powi(weight as i32 * 5 - 150);
        let weight = |(a, b)| {
            crossing(&edges, a, b)
                .map(|edge| float(edges[edge].2))
                .sum::<f64>()
        };
        let least = divisions((1 << nodes) - 1)
            .map(weight)
            .fold(f64::INFINITY, f64::min);
        let cut = mincut(&graph(nodes, &edges), |edge| float(*edge.weight()))
            .unwrap()
            .unwrap();
        prop_assert!((cut.weight - least).abs() <= least * 1e-12);
    }

    #[test]
    fn splitting_among_cores_equals_brute_force(
        (nodes, edges) in graphs(1..5u64),
        masks: [u64; 3],
        threshold in 0..14u64,
    ) {
        let protected = masks[0] & masks[1] & masks[2];
        Slow {
            edges: &edges,
            protected,
            core: u32::MAX,
            threshold,
        }
        .check(nodes);
    }

    #[test]
    fn splitting_with_few_cores_equals_brute_force(
        (nodes, mut edges) in graphs(1..5u64),
        masks: [u64; 3],
        core: u32,
        threshold in 0..14u64,
    ) {
        // Each edge gets a low bit of its own, so that no two cuts tie.
        edges
            .iter_mut()
            .enumerate()
            .for_each(|(i, edge)| edge.2 = edge.2 << 42 | 1 << i);
        let protected = masks[0] & masks[1] & masks[2];
        Slow {
            edges: &edges,
            protected,
            core,
            threshold: threshold << 42,
        }
        .check(nodes);
    }

    #[test]
    fn a_large_graph_falls_into_its_planted_groups(
        bridges in vec((0..300u32, 0..300u32), 300),
        leftovers in vec([0..300u32, 0..300, 0..300], 20),
    ) {
        // Each group is two cores and three nodes between them, so a cut of 30 would part them.
        let between = |group: u32| (2..5).map(move |it| 5 * group + it);
        let spokes = |group| {
            between(group).flat_map(move |it| [0, 1].map(|core| (5 * group + core, it, 10)))
        };
        let mut edges: Vec<Edge> = (0..300).flat_map(spokes).collect();
        edges.extend(bridges.iter().map(|&(a, b)| (5 * a, 5 * b + 2, 1)));
        for (node, groups) in (1500..).zip(&leftovers) {
            edges.extend(groups.map(|group| (node, 5 * group, 1)));
        }
        let partition = Splitter::new(&graph(1520, &edges))
            .core(|node| node.index() < 1500 && node.index() % 5 < 2)
            .split_below(20, |edge| *edge.weight())
            .unwrap();
        prop_assert_eq!(partition.clusters.len(), 300);
        for (group, cluster) in partition.clusters.iter().enumerate() {
            let planted = cluster.iter().map(|node| node.index()).filter(|&node| node < 1500);
            prop_assert!(planted.eq(5 * group..5 * group + 5));
        }
    }

    #[test]
    fn no_light_cut_is_left_in_a_large_graph(
        edges in vec((0..400u32, 0..400u32, 1..4u64), 900),
        threshold in 2..12u64,
    ) {
        let whole = graph(400, &edges);
        let is_core = |node: usize| node.is_multiple_of(3);
        let splitter = Splitter::new(&whole).core(|node| is_core(node.index()));
        let clusters = splitter.split_below(threshold, |edge| *edge.weight()).unwrap().clusters;
        for cluster in clusters {
            let cores: Vec<_> = cluster.iter().filter(|node| is_core(node.index())).collect();
            let inside = |node: u32| cluster.contains(&node.into());
            let mut arcs = petgraph::graph::DiGraph::<(), u64>::new();
            (0..400).for_each(|_| _ = arcs.add_node(()));
            let own = edges.iter().filter(|edge| inside(edge.0) && inside(edge.1));
            arcs.extend_with_edges(own.flat_map(|&(a, b, most)| [(a, b, most), (b, a, most)]));
            for pair in cores.windows(2).step_by(7) {
                prop_assert!(petgraph::algo::dinics(&arcs, *pair[0], *pair[1]).0 >= threshold);
            }
            // Only a component that never had a core is without one.
            let is_cut_off = edges.iter().any(|edge| inside(edge.0) != inside(edge.1));
            prop_assert!(!cores.is_empty() || !is_cut_off);
        }
    }

    #[test]
    fn a_regular_graph_that_contraction_cannot_shrink_is_cut_in_the_middle(
        half in Just((0..60).collect::<Vec<u32>>()).prop_shuffle(),
        bridges in 1..8u32,
    ) {
        let ring = |step| (0..60).map(move |i| (i, (i + step) % 60));
        let shuffled = ring(1).map(|(a, b)| (half[a as usize], half[b as usize]));
        let pairs = ring(1).chain(ring(7)).chain(ring(11)).chain(shuffled);
        let mut edges: Vec<Edge> = pairs
            .flat_map(|(a, b)| [(a, b, 1), (a + 60, b + 60, 1)])
            .collect();
        edges.extend((0..bridges).map(|i| (half[i as usize], 60 + i, 1)));
        let graph = graph(120, &edges);
        prop_assert_eq!(
            mincut(&graph, |e| *e.weight()).unwrap().unwrap().weight,
            u64::from(bridges)
        );
        let partition = Splitter::new(&graph)
            .split_below(8, |edge| *edge.weight())
            .unwrap();
        prop_assert_eq!(
            partition.clusters.iter().map(Vec::len).collect::<Vec<_>>(),
            [60, 60]
        );
    }
}

#[test]
fn every_kind_of_graph_gives_the_same_cut() {
    let edges = [(0, 1, 200u8), (1, 2, 200), (2, 0, 100)];
    let map = UnGraphMap::<u32, u8>::from_edges(edges);
    assert_eq!(
        mincut(&map, |edge| *edge.weight()).unwrap().unwrap().weight,
        300
    );
    let mut csr = Csr::<(), u8, Undirected>::with_nodes(3);
    edges
        .iter()
        .for_each(|&(a, b, weight)| _ = csr.add_edge(a, b, weight));
    assert_eq!(
        mincut(&csr, |edge| *edge.weight()).unwrap().unwrap().weight,
        300
    );
    let mut stable = StableUnGraph::<(), u8>::from_edges(edges.map(|(a, b, w)| (a + 1, b + 1, w)));
    stable.remove_node(0.into());
    assert_eq!(
        mincut(&stable, |edge| *edge.weight())
            .unwrap()
            .unwrap()
            .weight,
        300
    );
}

#[test]
fn tiny_graphs_have_no_cut() {
    for nodes in [0, 1] {
        let graph = graph(nodes, &[]);
        assert_eq!(mincut(&graph, |_| 1.0).unwrap(), None);
        assert_eq!(
            Splitter::new(&graph)
                .split_below(1, |_| 1)
                .unwrap()
                .clusters
                .len(),
            nodes as usize
        );
    }
}

#[test]
fn bad_weights_are_errors() {
    let graph = graph(2, &[(0, 1, 1)]);
    common::assert_fails(
        mincut(&graph, |_| -1),
        ErrorKind::Parameter,
        "between nodes",
    );
    common::assert_fails(
        mincut(&graph, |_| f64::NAN),
        ErrorKind::Parameter,
        "between nodes",
    );
    common::assert_fails(
        mincut(&graph, |_| u64::MAX),
        ErrorKind::Limit,
        "more than 2^60",
    );
    common::assert_fails(
        Splitter::new(&graph).split_below(f32::NAN, |_| 1.0),
        ErrorKind::Parameter,
        "the threshold",
    );
}

#[test]
fn a_cut_that_equals_a_float_threshold_stays() {
    let graph = graph(2, &[(0, 1, 1), (0, 1, 2)]);
    let split = |below: f64| {
        Splitter::new(&graph)
            .split_below(below, |e| *e.weight() as f64)
            .unwrap()
    };
    assert_eq!(
        (split(3.0).removed.len(), split(3.001).removed.len()),
        (0, 2)
    );
}
