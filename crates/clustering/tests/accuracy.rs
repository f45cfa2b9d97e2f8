//! A floor under each method's word classes, on the seeded output of a hidden Markov model.

use lexometry_clustering::{Agreement, Linkage, Method, WordClusterer};
use lexometry_corpus_index::Corpus;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

const CLASSES: usize = 10;
const WORDS_PER_CLASS: usize = 40;

/// Each class is mostly followed by one of two others, and its words' frequencies are Zipfian. A
/// word is spelt as its class and its rank, so that its ending gives nothing away.
fn text() -> Corpus {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let sentence = |_| {
        let mut class = rng.random_range(0..CLASSES);
        let mut words = Vec::new();
        for _ in 0..12 {
            let rank = (WORDS_PER_CLASS as f64 + 1.0).powf(rng.random()) as usize;
            words.push(format!("c{class}w{rank:02}"));
            let step = match rng.random_range(0..10) {
                0..4 => 1,
                4..7 => 4,
                _ => rng.random_range(0..CLASSES),
            };
            class = (class + step) % CLASSES;
        }
        words.join(" ")
    };
    Corpus::from_segments((0..1200).map(sentence)).unwrap()
}

/// Checks the V-measure of the words seen ten times or more.
#[track_caller]
fn assert_floor(method: Method, floor: f64) {
    let clusterer = WordClusterer::new(CLASSES).method(method).min_frequency(10);
    let classes = clusterer.cluster(text()).unwrap();
    let pairs = classes
        .iter()
        .map(|member| (member.class, &member.word[..2]));
    let measured = Agreement::new(pairs).v_measure;
    println!("{method:?}: {measured:.3}");
    assert!(
        measured >= floor,
        "{method:?} fell to {measured:.3}, below {floor}"
    );
}

#[test]
fn brown_classes() {
    assert_floor(Method::Brown, 0.96);
}

#[test]
fn k_means_classes() {
    assert_floor(Method::KMeans, 0.83);
}

#[test]
fn lbg_classes() {
    assert_floor(Method::Lbg, 0.9);
}

#[test]
fn hierarchy_classes() {
    assert_floor(Method::Hierarchy(Linkage::Ward), 0.88);
}
