//! K-means, hierarchies, minimum cuts and splitting.

use std::{collections::HashMap, env, fs, io::Write};

use criterion::{Criterion, criterion_group, criterion_main};
use lexometry::{
    clustering::{Contexts, Hierarchy, KMeans, Points, Splitter, Start, mincut},
    corpus_index::{Case, Format, Reader},
};
use ndarray::s;
use petgraph::graph::UnGraph;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use support::data;

type Graph = UnGraph<(), u32>;

fn vectors(c: &mut Criterion) {
    let corpus = Reader::new()
        .format(Format::Tokens)
        .read([data("mono/en-5m.txt")])
        .unwrap();
    let view = corpus.view().case(Case::Written);
    let contexts = Contexts::new().top(20_000);
    c.bench_function("context vectors", |b| {
        b.iter(|| contexts.build(&view).unwrap())
    });

    let vectors = contexts.build(&view).unwrap();
    let matrix = vectors.points().to_sparse();
    // The peer is given no weights.
    let points = &Points::sparse(matrix.view()).unwrap();
    let start = Start::Given(matrix.to_dense().slice(s![..;100, ..]).to_owned());
    let k_means = KMeans::new(200).max_iterations(20).start(start);
    c.bench_function("k-means", |b| b.iter(|| k_means.cluster(points).unwrap()));

    // The speed suite gives scikit-learn the same matrix, and compares the errors.
    if let Some(path) = env::var_os("LEXOMETRY_MATRIX") {
        let mut out = Vec::new();
        writeln!(out, "# {}", k_means.cluster(points).unwrap().error).unwrap();
        matrix
            .iter()
            .for_each(|(x, (row, column))| writeln!(out, "{row} {column} {x}").unwrap());
        fs::write(path, out).unwrap();
    }
    let common = Points::sparse(matrix.slice_outer(..5000)).unwrap();
    c.bench_function("hierarchy of 5000", |b| {
        b.iter(|| Hierarchy::new().cluster(&common).unwrap())
    });
}

/// Parts of five random cycles each, with three light bridges from each part to the next.
fn cycles(parts: u32, nodes: u32, min_weight: u32) -> Graph {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let (mut edges, size) = (Vec::new(), nodes / parts);
    for first in (0..nodes).step_by(size as usize) {
        let mut order: Vec<u32> = (first..first + size).collect();
        for _ in 0..5 {
            order.shuffle(rng);
            let ring = order.iter().zip(order.iter().cycle().skip(1));
            edges.extend(ring.map(|(&a, &b)| (a, b, rng.random_range(min_weight..=10))));
        }
        if first > 0 {
            edges.extend(
                order[..3]
                    .iter()
                    .map(|&node| (node, first - rng.random_range(1..=size), 1)),
            );
        }
    }
    Graph::from_edges(edges)
}

fn cuts(c: &mut Criterion) {
    for nodes in [3000, 30_000] {
        for (name, graph) in [
            ("planted", cycles(2, nodes, 1)),
            ("near-regular", cycles(1, nodes, 9)),
        ] {
            let ours = || {
                mincut(&graph, |edge| *edge.weight())
                    .unwrap()
                    .unwrap()
                    .weight
            };
            c.bench_function(&format!("cut/{name}/{nodes}"), |b| b.iter(ours));
            let floats = || mincut(&graph, |edge| f64::from(*edge.weight()) / 7.0).unwrap();
            c.bench_function(&format!("cut/{name}/{nodes}/floats"), |b| b.iter(floats));
            #[cfg(feature = "peers")]
            if nodes == 3000 {
                let weight = |edge: petgraph::graph::EdgeReference<u32>| {
                    Ok::<_, ()>(u64::from(*edge.weight()))
                };
                let peer = || rustworkx_core::connectivity::stoer_wagner_min_cut(&graph, weight);
                let expected = ours();
                let check = || assert_eq!(peer().unwrap().unwrap().0, expected);
                c.bench_function(&format!("cut/{name}/{nodes}/rustworkx"), |b| b.iter(check));
            }
        }
    }
}

fn splitting(c: &mut Criterion) {
    let links = fs::read_to_string(data("parallel/links-en-ja.tsv")).unwrap();
    let (mut graph, mut nodes) = (Graph::default(), HashMap::new());
    for line in links.lines().skip(1) {
        let cells: Vec<&str> = line.split('\t').collect();
        let [a, b] = [0, 1].map(|side| {
            *nodes
                .entry((side, cells[side]))
                .or_insert_with(|| graph.add_node(()))
        });
        graph.add_edge(a, b, cells[2].parse().unwrap());
    }
    for core in [1, 5] {
        let is_core = |node| graph.edges(node).map(|edge| edge.weight()).sum::<u32>() >= core;
        let splitter = || {
            Splitter::new(&graph)
                .protect(|edge| *edge.weight() >= 4)
                .core(is_core)
        };
        let split = || splitter().split_below(10, |edge| *edge.weight()).unwrap();
        c.bench_function(&format!("split/cores from {core}"), |b| b.iter(split));
    }
}

criterion_group! {
    name = benches;
    config = support::criterion();
    targets = vectors, cuts, splitting
}
criterion_main!(benches);
