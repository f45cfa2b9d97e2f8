//! K-means and hierarchies, against their textbook forms.

mod common;

use lexometry_clustering::{ErrorKind, Hierarchy, KMeans, Linkage, Metric, Points, Start};
use ndarray::{Array2, ArrayView1, Axis, array, s};
use proptest::{collection::vec, prelude::*, sample::select};

/// Matrices with a third of zeros, and no two rows that point the same way.
fn matrices(rows: std::ops::Range<usize>) -> impl Strategy<Value = Array2<f32>> {
    let cell = || prop_oneof![Just(0.0), -9.0..9.0f32, -9.0..9.0f32];
    vec(
        [1.0..9.0f32, 1.0..9.0f32].prop_flat_map(move |[a, b]| (Just(a), Just(b), cell(), cell())),
        rows,
    )
    .prop_map(|rows| {
        rows.into_iter()
            .map(<[f32; 4]>::from)
            .collect::<Vec<_>>()
            .into()
    })
}

fn error(metric: Metric, a: ArrayView1<f32>, b: ArrayView1<f32>) -> f64 {
    let (a, b) = (a.mapv(f64::from), b.mapv(f64::from));
    match metric {
        Metric::Euclidean => (&a - &b).pow2().sum(),
        Metric::Cosine => 1.0 - a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt(),
    }
}

fn metrics() -> impl Strategy<Value = Metric> {
    prop_oneof![Just(Metric::Euclidean), Just(Metric::Cosine)]
}

proptest! {
    #![proptest_config(common::config(24))]

    #[test]
    fn k_means_ends_where_neither_step_changes_anything(
        matrix in matrices(40..70),
        clusters in 1..40usize,
        metric in metrics(),
        start in 0..4usize,
    ) {
        let given = Start::Given(matrix.slice(s![..clusters, ..]).to_owned());
        let start = [Start::PlusPlus, Start::Random, Start::Splitting, given][start].clone();
        let points = Points::dense(&matrix).unwrap();
        let found = KMeans::new(clusters)
            .metric(metric)
            .start(start)
            .cluster(&points)
            .unwrap();
        let mut total = 0.0;
        for (row, &label) in matrix.rows().into_iter().zip(&found.labels) {
            let own = error(metric, row, found.centroids.row(label as usize));
            prop_assert!(
                found
                    .centroids
                    .rows()
                    .into_iter()
                    .all(|c| own < error(metric, row, c) + 1e-3)
            );
            total += own;
        }
        prop_assert!((total - found.error).abs() < 1e-2);
        for (cluster, centroid) in (0..).zip(found.centroids.rows()) {
            let members: Vec<_> = (0..points.len())
                .filter(|&p| found.labels[p] == cluster)
                .collect();
            let mut members = matrix.select(Axis(0), &members);
            if metric == Metric::Cosine {
                members
                    .rows_mut()
                    .into_iter()
                    .for_each(|mut row| row /= row.dot(&row).sqrt());
            }
            prop_assert!(
                error(metric, members.mean_axis(Axis(0)).unwrap().view(), centroid) < 1e-5
            );
        }
    }

    #[test]
    fn a_weight_counts_as_so_many_copies(
        matrix in matrices(2..25),
        weights in vec(1..5usize, 25),
        linkage in select(vec![Linkage::Average, Linkage::Ward, Linkage::Centroid]),
    ) {
        let weights = &weights[..matrix.nrows()];
        let weighted = Points::dense(&matrix).unwrap();
        let weighted = weighted.weighted(weights.iter().map(|&it| it as f64)).unwrap();
        let originals = (0..).zip(weights).flat_map(|(row, &times)| vec![row; times]);
        let copies = Points::dense(&matrix.select(Axis(0), &Vec::from_iter(originals))).unwrap();

        let hierarchy = Hierarchy::new().linkage(linkage);
        let [fast, slow] = [&weighted, &copies].map(|it| hierarchy.cluster(it).unwrap());
        for (fast, slow) in fast.merges().iter().rev().zip(slow.merges().iter().rev()) {
            prop_assert!((fast.height - slow.height).abs() < 1e-3);
        }
        let k_means = KMeans::new(2).start(Start::Given(matrix.slice(s![..2, ..]).to_owned()));
        let [fast, slow] = [&weighted, &copies].map(|it| k_means.cluster(it).unwrap());
        prop_assert!((fast.error - slow.error).abs() < 1e-2);
        prop_assert!((fast.centroids - slow.centroids).iter().all(|it| it.abs() < 1e-4));
    }

    #[test]
    fn each_merge_joins_the_nearest_clusters(matrix in matrices(1..40), metric in metrics()) {
        let rows = || matrix.rows().into_iter();
        let distance = |a, b| {
            error(metric, a, b)
                .abs()
                .powf(if metric == Metric::Cosine { 1.0 } else { 0.5 })
        };
        let distances: Vec<Vec<f64>> = rows()
            .map(|a| rows().map(|b| distance(a, b)).collect())
            .collect();
        let average = |a: &[usize], b: &[usize]| {
            let sum: f64 = a
                .iter()
                .map(|&a| b.iter().map(|&b| distances[a][b]).sum::<f64>())
                .sum();
            sum / (a.len() * b.len()) as f64
        };
        let hierarchy = Hierarchy::new().linkage(Linkage::Average).metric(metric);
        let tree = hierarchy.cluster(&Points::dense(&matrix).unwrap()).unwrap();
        let mut nodes: Vec<Vec<usize>> = (0..matrix.nrows()).map(|leaf| vec![leaf]).collect();
        for merge in tree.merges() {
            let live: Vec<_> = nodes.iter().filter(|node| !node.is_empty()).collect();
            let pairs = (0..live.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            let least = pairs
                .map(|(a, b)| average(live[a], live[b]))
                .fold(f64::INFINITY, f64::min);
            let [a, b] = merge
                .children
                .map(|child| std::mem::take(&mut nodes[child]));
            prop_assert!(
                (merge.height - least).abs() < 1e-4 && (average(&a, &b) - least).abs() < 1e-4
            );
            prop_assert_eq!(merge.size, a.len() + b.len());
            nodes.push([a, b].concat());
        }
    }
}

#[test]
fn no_cluster_is_empty_even_among_identical_points() {
    let points = Points::dense(&Array2::<f32>::ones((5, 2))).unwrap();
    for start in [
        Start::PlusPlus,
        Start::Random,
        Start::Splitting,
        Start::Given(Array2::zeros((4, 2))),
    ] {
        let found = KMeans::new(4).start(start).cluster(&points).unwrap();
        assert!((0..4).all(|cluster| found.labels.contains(&cluster)));
        assert_eq!(found.error, 0.0);
    }
}

#[test]
fn light_points_do_not_take_the_centroids() {
    let points = Points::dense(&array![[0.0], [1.0], [50.0], [-50.0]]).unwrap();
    let points = points.weighted([1e9, 1e9, 1.0, 1.0]).unwrap();
    for start in [Start::PlusPlus, Start::Random, Start::Splitting] {
        let labels = KMeans::new(2).start(start).cluster(&points).unwrap().labels;
        assert_ne!(labels[0], labels[1]);
    }
    let tree = Hierarchy::new().cluster(&points).unwrap();
    assert_eq!(tree.cut(2).unwrap(), [0, 1, 1, 0]);
    for bad in [vec![1.0], vec![1.0, 1.0, 1.0, 0.0], vec![f64::NAN; 4]] {
        common::assert_fails(points.clone().weighted(bad), ErrorKind::Parameter, "weight");
    }
}

#[test]
fn points_far_from_the_origin_are_told_apart() {
    let points = Points::dense(&array![[1e6], [1e6 + 1.0], [1e6 + 8.0], [1e6 + 9.0]]).unwrap();
    assert_eq!(KMeans::new(2).cluster(&points).unwrap().error, 1.0);
    assert_eq!(
        Hierarchy::new().cluster(&points).unwrap().cut(2).unwrap(),
        [0, 0, 1, 1]
    );
}

#[test]
fn a_matrix_stored_by_column_gives_the_same_points() {
    let matrix = Points::dense(&array![[1.0, 0.0, 2.0], [0.0, 3.0, 0.0]])
        .unwrap()
        .to_sparse();
    assert_eq!(
        Points::sparse(matrix.to_csc().view()).unwrap().to_sparse(),
        matrix
    );
    assert_eq!(matrix.data(), [1.0, 2.0, 3.0]);
}

#[test]
fn bad_input_is_an_error() {
    let bad = Points::dense(&array![[1.0, f64::NAN]]);
    common::assert_fails(bad, ErrorKind::Parameter, "coordinates must be");
    let points = Points::dense(&Array2::<f32>::eye(3)).unwrap();
    common::assert_fails(
        KMeans::new(0).cluster(&points),
        ErrorKind::Parameter,
        "but must be",
    );
    common::assert_fails(
        KMeans::new(4).cluster(&points),
        ErrorKind::Parameter,
        "ask for fewer clusters",
    );
    let narrow = KMeans::new(1).start(Start::Given(array![[1.0]]));
    common::assert_fails(narrow.cluster(&points), ErrorKind::Parameter, "expected ");
    let many = Points::dense(&Array2::<f32>::ones((40_000, 1))).unwrap();
    common::assert_fails(
        Hierarchy::new().cluster(&many),
        ErrorKind::Limit,
        "the budget is",
    );
}

#[test]
fn newick_names_stay_text() {
    let tree = Hierarchy::new()
        .cluster(&Points::dense(&array![[0.0], [2.0]]).unwrap())
        .unwrap();
    let mut newick = Vec::new();
    tree.write_newick(&["it's", "(a,b);\n"], &mut newick)
        .unwrap();
    assert_eq!(
        String::from_utf8(newick).unwrap(),
        "('it''s':2,'(a,b); ':2);\n"
    );
}
