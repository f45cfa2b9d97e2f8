//! The segmenter's scores and cuts, against plain scans of the text and against trying every cut.

use std::collections::{BTreeMap, BTreeSet};

use lexometry_corpus_index::{Case, Corpus, View};
use lexometry_language::Tokenizer;
use proptest::{
    collection::{btree_map, vec},
    prelude::*,
    test_runner::RngSeed,
};

use super::{
    Segmenter, han_corpus,
    lattice::{Lattice, MAX_LEN},
    segmenter::UNKNOWN,
    train::cut,
};

/// The bytes of each character in these tests.
const WIDTH: usize = '甲'.len_utf8();

fn characters(runs: &[String]) -> View {
    let corpus = han_corpus(&Corpus::from_segments(runs).unwrap().view());
    corpus.unwrap().view().case(Case::Written)
}

/// The character before and the one after each occurrence of a string.
fn neighbours(runs: &[String], string: &str) -> Vec<[Option<char>; 2]> {
    let mut found = Vec::new();
    for run in runs {
        for (start, _) in run.char_indices() {
            if let Some(rest) = run[start..].strip_prefix(string) {
                found.push([run[..start].chars().last(), rest.chars().next()]);
            }
        }
    }
    found
}

/// The entropy on one side, where each edge is a neighbour unlike any other; 0 for no string.
fn entropy(runs: &[String], string: &str, side: usize) -> f64 {
    if string.is_empty() {
        return 0.0;
    }
    let all = neighbours(runs, string);
    let surprise = |own: &[Option<char>; 2]| {
        let alike = all.iter().filter(|other| other[side] == own[side]).count();
        let alike = if own[side].is_some() { alike } else { 1 };
        (all.len() as f64 / alike as f64).log2()
    };
    all.iter().map(surprise).sum::<f64>() / all.len() as f64
}

fn strings(runs: &[String], len: usize) -> BTreeSet<&str> {
    let mut strings = BTreeSet::new();
    for run in runs {
        let starts = run.char_indices();
        strings.extend(starts.filter_map(|(start, _)| run.get(start..start + len * WIDTH)));
    }
    strings
}

fn slow_score(runs: &[String], string: &str) -> f64 {
    let len = string.len() / WIDTH;
    let mut autonomy = 0.0;
    for side in 0..2 {
        let change = |string: &str| {
            let shorter = [&string[WIDTH..], &string[..string.len() - WIDTH]][side];
            entropy(runs, string, side) - entropy(runs, shorter, side)
        };
        let changes: Vec<f64> = strings(runs, len).into_iter().map(change).collect();
        let count = changes.len() as f64;
        let mean = changes.iter().sum::<f64>() / count;
        let variance = changes.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / count;
        autonomy += (change(string) - mean) / variance.max(1e-6).sqrt();
    }
    let total = (runs.concat().len() / WIDTH) as f64;
    let rate = |string: &str| neighbours(runs, string).len() as f64 / total;
    let splits = (1..len).map(|cut| string.split_at(cut * WIDTH));
    let information = splits.map(|(left, right)| (rate(string) / rate(left) / rate(right)).log2());
    let weakest = information.reduce(f64::min).unwrap_or(0.0);
    autonomy / 2.0 * len as f64 + 0.3 * weakest - 1.5 * len.saturating_sub(2) as f64
}

/// The highest total of any way to cut `run`.
fn best_of_all_cuts(run: &str, score: &impl Fn(&str) -> f32) -> f32 {
    let ends = (WIDTH..=run.len()).step_by(WIDTH);
    let totals = ends.map(|end| score(&run[..end]) + best_of_all_cuts(&run[end..], score));
    totals.reduce(f32::max).unwrap_or(0.0)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        cases: 32,
        ..Default::default()
    })]

    #[test]
    fn strings_score_as_by_scanning_the_text(runs in vec("[甲乙丙]{1,8}", 1..6)) {
        let view = characters(&runs);
        let lattice = Lattice::new(&view);
        let expected: usize = (1..=MAX_LEN).map(|len| strings(&runs, len).len()).sum();
        prop_assert_eq!(lattice.strings.len(), expected);
        for (string, fast) in lattice.strings.iter().zip(lattice.scores()) {
            let slow = slow_score(&runs, &view.corpus().text(string.example));
            prop_assert!((f64::from(fast) - slow).abs() < 1e-2, "{fast} {slow}");
        }
    }

    #[test]
    fn training_takes_the_best_of_all_cuts(runs in vec("[甲乙丙]{1,9}", 1..6)) {
        let view = characters(&runs);
        let lattice = Lattice::new(&view);
        let scores = lattice.scores();
        let texts = lattice.strings.iter().map(|string| view.corpus().text(string.example));
        let by_text: BTreeMap<String, f32> = texts.zip(scores.iter().copied()).collect();
        let score = |word: &str| by_text.get(word).copied().unwrap_or(f32::NEG_INFINITY);

        let counts = cut(&view, &lattice, &scores);
        let fast: f32 = counts.iter().zip(&scores).map(|(&n, score)| n as f32 * score).sum();
        let slow: f32 = runs.iter().map(|run| best_of_all_cuts(run, &score)).sum();
        prop_assert!((fast - slow).abs() < 1e-3, "{fast} {slow}");
    }

    #[test]
    fn the_segmenter_takes_the_best_of_all_cuts(
        words in btree_map("[甲乙丙]{1,5}", (-12..9i8).prop_map(f32::from), 0..24),
        run in "[甲乙丙丁]{1,10}",
    ) {
        let score = |word: &str| {
            let unknown = if word.len() == WIDTH { UNKNOWN } else { f32::NEG_INFINITY };
            words.get(word).map_or(unknown, |score| score.max(unknown))
        };
        let chosen = Segmenter::from_words(words.clone().into_iter().collect()).split(&run);
        prop_assert_eq!(&chosen.concat(), &run);
        let total: f32 = chosen.into_iter().map(score).sum();
        prop_assert_eq!(total, best_of_all_cuts(&run, &score));
    }
}
