//! Every count held equal to brute force, on subcorpora too.

use std::collections::{BTreeMap, BTreeSet};

use lexometry_association::{
    Branching, Collocates, Contingency, Measure, Ngrams, Pairs, StopWords,
};
use lexometry_corpus_index::{Case, Corpus, Position, Span, View, Window};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use rayon::prelude::*;

fn views() -> impl Strategy<Value = View> {
    let segment = vec(select(&["a", "a", "A", "b", "b", "of", ","][..]), 1..16)
        .prop_map(|words| words.join(" "));
    let document = vec(segment, 1..4).prop_map(|segments| ("doc", segments.join("\n\n")));
    (
        vec(document, 1..4),
        select(&[Case::Folded, Case::Written][..]),
        1..3u32,
    )
        .prop_map(|(documents, case, step)| {
            let corpus = Corpus::from_documents(documents).unwrap();
            let tags = (0..corpus.len()).map(|n| ["N", "V", "N"][n % 3]);
            corpus
                .with_layer("pos", tags)
                .unwrap()
                .view()
                .case(case)
                .filter(|id| id.0 % step == 0)
        })
}

fn segments(view: &View) -> Vec<Vec<&str>> {
    view.segments()
        .map(|segment| segment.positions().map(|at| view.word_at(at)).collect())
        .collect()
}

/// The key of a word that a list shows.
fn key<'a>(view: &'a View, spelling: &str) -> &'a str {
    view.word(view.id(spelling).unwrap())
}

fn table<T>(cases: &[T], first: impl Fn(&T) -> bool, second: impl Fn(&T) -> bool) -> Contingency {
    let cell = |a, b| {
        cases
            .iter()
            .filter(|case| first(case) == a && second(case) == b)
            .count() as u32
    };
    Contingency::from_cells(
        cell(true, true),
        cell(true, false),
        cell(false, true),
        cell(false, false),
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        cases: 128,
        ..Default::default()
    })]

    #[test]
    fn pairs_equal_brute_force(view in views(), window in 1..5usize, top in 0..30usize) {
        let segments = segments(&view);
        let cases: Vec<_> = segments
            .iter()
            .flat_map(|words| {
                (1..=window).flat_map(move |gap| words.iter().zip(words.iter().skip(gap)))
            })
            .collect();
        let wanted = cases.iter().filter(|(a, b)| ![**a, **b].contains(&","));
        let expected: BTreeMap<_, _> = wanted
            .map(|&(a, b)| ((*a, *b), table(&cases, |it| it.0 == a, |it| it.1 == b)))
            .collect();
        let finder = Pairs::new().window(window).min_frequency(1);
        let (all, best) = (
            finder.find(&view).unwrap(),
            finder.clone().top(top).find(&view).unwrap(),
        );
        prop_assert_eq!(
            all.iter()
                .map(|it| ((key(&view, it.first), key(&view, it.second)), it.table))
                .collect::<BTreeMap<_, _>>(),
            expected
        );
        prop_assert!(all.iter().is_sorted_by(|a, b| a.score >= b.score));
        prop_assert!(best.iter().eq(all.iter().take(top)) && best.total() == all.total());
    }

    #[test]
    fn collocates_equal_brute_force(
        view in views(),
        left in 0..5usize,
        right in 1..5usize,
        len in 1..3usize,
        tagged in any::<bool>(),
    ) {
        let hits = view.index().phrase(vec!["b"; len]).spans();
        let inside = |at: &Position| hits.iter().any(|hit| hit.range().contains(&at.index()));
        // Each token outside the hits, with its column if it is in a window.
        let mut cases = Vec::new();
        for segment in view.segments() {
            for at in segment.positions().filter(|at| !inside(at)) {
                let after = Span::new(segment.start, at)
                    .positions()
                    .rev()
                    .take(right)
                    .position(|it| inside(&it))
                    .map(|gap| (gap, 0, left + gap));
                let before = Span::new(at + 1, segment.end)
                    .positions()
                    .take(left)
                    .position(|it| inside(&it))
                    .map(|gap| (gap, 1, left - 1 - gap));
                let word = Some(view.word_at(at)).filter(|_| !tagged || at.0 % 3 != 1);
                cases.push((
                    word,
                    after
                        .into_iter()
                        .chain(before)
                        .min()
                        .map(|nearest| nearest.2),
                ));
            }
        }
        let row = |word| {
            let by_position = (0..left + right).map(|column| {
                cases
                    .iter()
                    .filter(|&&it| it == (Some(word), Some(column)))
                    .count() as u32
            });
            (
                word.to_owned(),
                (
                    table(&cases, |it| it.1.is_some(), |it| it.0 == Some(word)),
                    by_position.collect::<Vec<_>>(),
                ),
            )
        };
        let expected: BTreeMap<_, _> = cases
            .iter()
            .filter_map(|&(word, column)| column.and(word))
            .map(row)
            .collect();
        let finder = Collocates::new()
            .window(Window { left, right })
            .min_frequency(1)
            .keep_punctuation(true);
        let found = if tagged {
            finder.tags("pos", ["n"])
        } else {
            finder
        }
        .of(&view, hits.iter().rev().copied())
        .unwrap();
        prop_assert_eq!(
            found
                .iter()
                .map(|it| (key(&view, it.word).to_owned(), (it.table, it.by_position.to_vec())))
                .collect::<BTreeMap<_, _>>(),
            expected
        );
    }

    #[test]
    fn ngrams_equal_brute_force(
        view in views(),
        min_frequency in 1..3usize,
        maximal in any::<bool>(),
        top in 0..9usize,
    ) {
        let segments = segments(&view);
        let mut all = BTreeMap::<&[&str], Vec<_>>::new();
        for (words, segment) in segments.iter().zip(view.segments()) {
            (2..=4)
                .flat_map(|len| words.windows(len))
                .for_each(|ngram| {
                    all.entry(ngram)
                        .or_default()
                        .push(view.corpus().document_at(segment.start))
                });
        }
        all.retain(|ngram, found| {
            found.len() >= min_frequency
                && !ngram.contains(&",")
                && ngram[0] != "of"
                && ngram[ngram.len() - 1] != "of"
        });
        let gaps: Vec<_> = segments
            .iter()
            .flat_map(|words| (1..words.len()).map(|at| words.split_at(at)))
            .collect();
        let subsumed = |ngram: &[&str], count| {
            all.iter().any(|(longer, found)| {
                longer.len() > ngram.len()
                    && found.len() == count
                    && longer.windows(ngram.len()).any(|part| part == ngram)
            })
        };
        let expected = all
            .iter()
            .filter(|(ngram, found)| !(maximal && subsumed(ngram, found.len())))
            .map(|(ngram, found)| {
                let splits = (1..ngram.len()).map(|at| {
                    table(
                        &gaps,
                        |it| it.0.ends_with(&ngram[..at]),
                        |it| it.1.starts_with(&ngram[at..]),
                    )
                });
                let weakest = splits
                    .map(|table| Measure::Pmi.of(table))
                    .fold(f64::MAX, f64::min);
                (
                    ngram.join(" "),
                    found.len(),
                    found.iter().collect::<BTreeSet<_>>().len(),
                    (weakest * 1e6).round() as i64,
                )
            });
        let finder = Ngrams::new()
            .max_len(4)
            .min_frequency(min_frequency)
            .maximal(maximal)
            .measure(Measure::Pmi)
            .stop_words(StopWords::from_iter(["of"]));
        let found = finder.find(&view).unwrap();
        let rows = found.iter().map(|it| {
            (
                view.form(&it.text).into_owned(),
                it.frequency,
                it.documents,
                (it.score * 1e6).round() as i64,
            )
        });
        prop_assert_eq!(rows.collect::<BTreeSet<_>>(), expected.collect());
        prop_assert_eq!(finder.occurrences(&view).unwrap().count(), found.total());
        prop_assert!(
            finder
                .clone()
                .top(top)
                .find(&view)
                .unwrap()
                .iter()
                .eq(found.iter().take(top))
        );
    }

    #[test]
    fn one_pass_gives_each_strings_own_branching(view in views()) {
        let all = Branching::of_all(&view, 1..=3, 1);
        prop_assert_eq!(all.len(), view.index().repeats(1..=3, 1).count());
        for (found, string) in all.iter().zip(view.index().repeats(1..=3, 1)) {
            let alone = Branching::of(&string);
            for (a, b) in [(found.left, alone.left), (found.right, alone.right)] {
                prop_assert!(a.accessors == b.accessors && (a.entropy - b.entropy).abs() < 1e-5);
            }
        }
    }
}

#[test]
fn results_are_the_same_on_one_thread_and_on_four() {
    let line = |n: usize| {
        (0..20)
            .map(|k| {
                if k % 3 == n % 3 {
                    "x".into()
                } else {
                    format!("w{}", (n * 31 + k * k * n / 7) % 97)
                }
            })
            .collect::<Vec<_>>()
            .join(" ")
    };
    let view = Corpus::from_segments((0..5200).map(line)).unwrap().view();
    let run = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| {
                let pairs = format!(
                    "{:?}",
                    Pairs::new()
                        .window(2)
                        .top(500)
                        .find(&view)
                        .unwrap()
                        .iter()
                        .collect::<Vec<_>>()
                );
                let ngrams: Vec<_> = Ngrams::new()
                    .max_len(3)
                    .top(500)
                    .find(&view)
                    .unwrap()
                    .iter()
                    .collect();
                (
                    pairs,
                    ngrams,
                    format!(
                        "{:?}",
                        Collocates::new()
                            .of_phrase(&view, ["x"])
                            .unwrap()
                            .iter()
                            .collect::<Vec<_>>()
                    ),
                    Branching::of_all(&view, 1..=2, 2),
                )
            })
    };
    assert!(run(1) == run(4));
}
