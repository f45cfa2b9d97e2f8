//! Word classes and context vectors.

mod common;

use std::{collections::BTreeMap, ops::ControlFlow};

use lexometry_clustering::{
    Agreement, Contexts, ErrorKind, Linkage, Method, Neighbours, Weighting, WordClusterer,
};
use lexometry_corpus_index::Corpus;
use proptest::{collection::vec, prelude::*};
use rand::{RngExt, SeedableRng};

const METHODS: [Method; 4] = [
    Method::Brown,
    Method::KMeans,
    Method::Lbg,
    Method::Hierarchy(Linkage::Ward),
];

/// Sentences of four slots, each with its own `words` words, which begin with the slot's letter.
fn slots(sentences: usize, words: u32) -> Corpus {
    let mut rng = rand::rngs::ChaCha8Rng::seed_from_u64(1);
    let sentence =
        |_| ["a", "b", "c", "d"].map(|slot| format!("{slot}{}", rng.random_range(0..words)));
    Corpus::from_segments((0..sentences).map(sentence).map(|words| words.join(" "))).unwrap()
}

#[test]
fn every_method_finds_planted_classes() {
    let corpus = slots(400, 6);
    for method in METHODS {
        let classes = WordClusterer::new(4)
            .method(method)
            .cluster(&corpus)
            .unwrap();
        let agreement = Agreement::new(classes.members().iter().map(|m| (m.class, &m.word[..1])));
        assert!(agreement.v_measure > 0.999, "{method:?}");
        assert!((classes.mutual_information(&corpus) - 3f64.log2()).abs() < 1e-9);
    }
}

#[test]
fn classes_are_the_same_on_any_number_of_threads() {
    let corpus = slots(700, 300);
    for method in METHODS {
        let [one, four] = [1, 4].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| {
                WordClusterer::new(9)
                    .method(method)
                    .cluster(&corpus)
                    .unwrap()
            })
        });
        assert_eq!(one, four);
    }
}

#[test]
fn rare_words_get_no_class_and_too_few_words_are_an_error() {
    let corpus = Corpus::from_segments(["a x b", "", "a y b"]).unwrap();
    let classes = WordClusterer::new(2)
        .min_frequency(2)
        .cluster(&corpus)
        .unwrap();
    assert_eq!(
        ["a", "b", "x"].map(|word| classes.class_of(word)),
        [Some(0), Some(1), None]
    );
    common::assert_fails(
        WordClusterer::new(3).min_frequency(2).cluster(&corpus),
        ErrorKind::Parameter,
        "ask for fewer clusters",
    );
    let flat = WordClusterer::new(2)
        .method(Method::KMeans)
        .cluster(&corpus)
        .unwrap();
    common::assert_fails(
        flat.write_paths(Vec::new()),
        ErrorKind::Parameter,
        "have no tree",
    );
}

#[test]
fn too_large_a_job_is_refused_before_the_draft() {
    let words = Vec::from_iter((0..33_000).map(|number| format!("w{number}")));
    let corpus = Corpus::from_segments([words.join(" ")]).unwrap();
    let hierarchy = Method::Hierarchy(Linkage::Ward);
    for (method, expected) in [
        (Method::KMeans, "clusters is 30000"),
        (hierarchy, "2078 MiB"),
    ] {
        let clusterer = WordClusterer::new(30_000).method(method);
        let never_starts = clusterer.progress(|_: &str, _, _| ControlFlow::Break(()));
        let error = never_starts.cluster(&corpus).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn agreement_matches_a_worked_example() {
    let agreement = Agreement::new([(0, 'x'), (0, 'x'), (0, 'y'), (1, 'y')]);
    assert_eq!(agreement.many_to_one, 0.75);
    assert!((agreement.homogeneity - 0.311278).abs() < 1e-6);
    assert!((agreement.completeness - 0.383689).abs() < 1e-6);
    assert!((agreement.v_measure - 0.343711).abs() < 1e-6);
}

#[test]
fn weights_follow_their_formulas() {
    let corpus = Corpus::from_segments(["a x", "a x", "a y", "b y"]).unwrap();
    let weights = |weighting| {
        let contexts = Contexts::new()
            .neighbours(Neighbours::Right)
            .weighting(weighting);
        contexts
            .unit_length(false)
            .build(&corpus)
            .unwrap()
            .points()
            .to_sparse()
            .data()
            .to_vec()
    };
    assert_eq!(weights(Weighting::Log), [3f32.ln(), 2f32.ln(), 2f32.ln()]);
    assert_eq!(
        weights(Weighting::PositivePmi),
        [(4f64 / 3.0).log2() as f32, 1.0]
    );
}

proptest! {
    #![proptest_config(common::config(48))]

    #[test]
    fn there_are_exactly_as_many_classes_as_asked_for(
        segments in vec("([a-h] ){1,12}", 1..9),
        method in 0..4usize,
        wanted in 1..9usize,
    ) {
        let corpus = Corpus::from_segments(&segments).unwrap();
        let wanted = wanted.min(corpus.view().vocabulary().len());
        let classes = WordClusterer::new(wanted)
            .method(METHODS[method])
            .cluster(&corpus)
            .unwrap();
        prop_assert_eq!(classes.classes().count(), wanted);
        if let Some(tree) = classes.tree() {
            // The bit strings of a full binary tree meet Kraft's inequality exactly.
            let shares: f64 = tree
                .paths()
                .iter()
                .map(|path| 0.5f64.powi(path.len() as i32))
                .sum();
            prop_assert_eq!((tree.leaves(), shares), (wanted, 1.0));
        }
    }

    #[test]
    fn context_counts_equal_a_plain_count(
        segments in vec("([a-e] ){0,9}", 1..6),
        kind in 0..4usize,
    ) {
        let neighbours = [
            Neighbours::Left,
            Neighbours::Right,
            Neighbours::Both,
            Neighbours::Window(2),
        ][kind];
        let contexts = Contexts::new()
            .neighbours(neighbours)
            .weighting(Weighting::Count);
        let corpus = Corpus::from_segments(&segments).unwrap();
        let vectors = contexts
            .context_words(3)
            .unit_length(false)
            .build(&corpus)
            .unwrap();
        let rank = |word| {
            vectors
                .words()
                .iter()
                .position(|known| known == word)
                .unwrap()
        };
        let mut expected = BTreeMap::new();
        for words in segments
            .iter()
            .map(|s| s.split_whitespace().map(rank).collect::<Vec<_>>())
        {
            for (i, j) in (0..words.len()).flat_map(|i| (0..words.len()).map(move |j| (i, j))) {
                let column = match (neighbours, j as isize - i as isize) {
                    _ if words[j] >= 3 => continue,
                    (Neighbours::Both, 1) => words[j] + vectors.words().len().min(3),
                    (Neighbours::Left | Neighbours::Both, -1) | (Neighbours::Right, 1) => words[j],
                    (Neighbours::Window(_), -2 | -1 | 1 | 2) => words[j],
                    _ => continue,
                };
                *expected.entry((words[i], column)).or_insert(0.0) += 1.0;
            }
        }
        let matrix = vectors.points().to_sparse();
        prop_assert_eq!(
            matrix
                .iter()
                .map(|(&n, cell)| (cell, n))
                .collect::<BTreeMap<_, _>>(),
            expected
        );
    }
}
