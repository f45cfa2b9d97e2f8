//! Published values, and what holds for every table.

use lexometry_association::{
    Branching, Contingency, FrequencyList, Keywords, Measure, Ngrams, Pairs, Parts, StopWords,
};
use lexometry_base::Tabular;
use lexometry_corpus_index::{Corpus, SegmentId, Source, Text};
use proptest::{prelude::*, test_runner::RngSeed};

#[test]
fn textbook_values() {
    use Measure::*;
    for (measure, [pair, first, second, total], value, tolerance) in [
        (Pmi, [20, 42, 20, 14_307_668], 18.38, 0.005),
        (TScore, [20, 42, 20, 14_307_668], 4.4721, 5e-5),
        (ChiSquared, [8, 15_828, 4675, 14_307_668], 1.55, 0.005),
        (LogLikelihood, [110, 2552, 221, 31_777], 270.72, 0.005),
        (
            ChiSquaredYates,
            [7, 15_334, 120, 191_998],
            -0.492_734_5,
            1e-6,
        ),
        (Fisher, [7, 15_334, 120, 191_998], 0.069_381_2, 1e-6),
        (ZScore, [7, 15_334, 120, 191_998], -0.834_636_3, 1e-6),
        (LogRatio, [1189, 168_329, 2157, 19_720_567], 7.156_576, 1e-6),
        (LogDice, [4, 8, 8, 100], 13.0, 1e-12),
        (Mi3, [4, 8, 8, 64], 6.0, 1e-12),
        (Npmi, [4, 8, 8, 64], 0.5, 1e-12),
        (DeltaP, [3, 4, 5, 12], 0.5, 1e-12),
        (DeltaPReverse, [3, 5, 4, 12], 0.5, 1e-12),
        (OddsRatio, [3, 4, 5, 12], 9f64.ln(), 1e-12),
        (PhiSquared, [3, 4, 4, 8], 0.25, 1e-12),
        (SimpleMaths, [9, 1_000_000, 13, 2_000_000], 2.0, 1e-12),
    ] {
        let score = measure.of(Contingency::new(pair, first, second, total).unwrap());
        assert!((score - value).abs() < tolerance, "{measure}: {score}");
    }
}

fn choose(n: u32, k: u32) -> f64 {
    (0..k)
        .map(|i| f64::from(n - i) / f64::from(i + 1))
        .product()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        cases: 2000,
        ..Default::default()
    })]

    #[test]
    fn no_table_gives_nan_or_the_wrong_sign(
        cells in prop::array::uniform4(prop_oneof![0..3u32, 0..1000u32, 0..100_000_000u32]),
    ) {
        let table = Contingency::from_cells(cells[0], cells[1], cells[2], cells[3]);
        for &measure in Measure::ALL {
            let score = measure.of(table);
            let unsigned = [
                "frequency",
                "mi3",
                "dice",
                "log-dice",
                "fisher",
                "simple-maths",
            ]
            .contains(&&*measure.to_string());
            prop_assert!(!score.is_nan(), "{measure}");
            prop_assert!(
                unsigned
                    || if table.is_repulsion() {
                        score <= 0.0
                    } else {
                        score >= -1e-9
                    },
                "{measure}: {score}"
            );
        }
        prop_assert!(Measure::Npmi.of(table).abs() <= 1.0);
    }

    #[test]
    fn fisher_equals_the_sum_of_its_tail([a, b, c, d] in [0..25u32, 0..25, 0..25, 0..25]) {
        let p: f64 = (0..=b.min(c))
            .map(|more| {
                choose(a + b, a + more) * choose(c + d, c - more) / choose(a + b + c + d, a + c)
            })
            .sum();
        prop_assert!(
            (Measure::Fisher.of(Contingency::from_cells(a, b, c, d)) + p.log10()).abs() < 1e-9
        );
    }
}

#[test]
fn figure_11_entropies() {
    let view = Corpus::from_segments([
        "心消防隊接",
        "的消防隊位",
        "去消防隊上",
        "的消防演",
        "過消防檢",
        "實消防工",
    ])
    .unwrap()
    .view();
    let entropies = |text: &str| {
        let Branching { left, right, .. } =
            Branching::of(&view.index().phrase(text.chars().map(String::from)));
        [left, right].map(|side| (side.normalised * 100.0).round())
    };
    assert_eq!(
        ["消防", "防隊", "消防隊", "的消"].map(entropies),
        [[87.0, 69.0], [0.0, 100.0], [100.0, 100.0], [100.0, 0.0]]
    );
}

#[test]
fn marginals_come_from_pairs_of_places_that_exist() {
    let tables = |finder: Pairs, segments: &[&str]| {
        let pairs = finder
            .find(Corpus::from_segments(segments).unwrap())
            .unwrap();
        pairs
            .iter()
            .map(|pair| {
                (
                    format!("{} {}", pair.first, pair.second),
                    pair.table.cells(),
                )
            })
            .collect::<Vec<_>>()
    };
    let all = || Pairs::new().min_frequency(1).measure(Measure::Frequency);
    assert_eq!(tables(all(), &["a a a a"]), [("a a".into(), [3, 0, 0, 0])]);
    assert_eq!(
        tables(all().window(5), &["a b c", "a b"])[0],
        ("a b".into(), [2, 1, 0, 1])
    );
    assert_eq!(tables(all(), &["red fox", "old owl"]).len(), 2);
    assert_eq!(
        tables(
            all().stop_words(StopWords::from_iter(["and"])),
            &["tea and milk"]
        ),
        []
    );
    assert_eq!(tables(all(), &["a_b a_b a b"]).len(), 3);
    for &measure in Measure::ALL {
        assert_eq!(
            tables(
                Pairs::new().min_frequency(2).measure(measure),
                &["a b c", "a b"]
            )
            .len(),
            1,
            "{measure}"
        );
    }
}

#[test]
fn repulsion_ranks_last_even_under_dice() {
    let lines = [
        vec!["a b"; 9],
        vec!["a a"; 5],
        vec!["c a"; 9],
        vec!["x y"; 1],
        vec!["x z"; 9],
        vec!["w y"; 2],
    ]
    .concat();
    let pairs = Pairs::new()
        .min_frequency(1)
        .measure(Measure::Dice)
        .find(Corpus::from_segments(lines).unwrap())
        .unwrap();
    let [.., attracted, repelled] = pairs.iter().collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert_eq!((repelled.first, repelled.second), ("a", "a"));
    assert!(repelled.score > attracted.score);
}

#[test]
fn keywords_are_the_same_against_a_subcorpus_and_its_list() {
    let view = Corpus::from_segments(["menu menu the the", "The the the cat cat menu"])
        .unwrap()
        .view();
    let (here, there) = (view.select([SegmentId(0)]), view.select([SegmentId(1)]));
    let keywords = Keywords::new()
        .measure(Measure::LogRatio)
        .find(&here, &there)
        .unwrap();
    assert_eq!(
        (&*keywords[0].word, keywords[0].reference_frequency),
        ("menu", 1)
    );
    assert!((keywords[0].score - 3f64.log2()).abs() < 1e-12);
    let mut written = Vec::new();
    FrequencyList::from(&there).write_tsv(&mut written).unwrap();
    for text in [
        &*String::from_utf8(written).unwrap(),
        "The\t1\nthe\t2.0\ncat\t2\nmenu\t1",
        "List\r\n\r\nFrequency;Word\r\n3;the\r\n2;cat\r\n1;menu",
    ] {
        let list = FrequencyList::parse(&Text::new("list", text)).unwrap();
        assert_eq!(
            Keywords::new()
                .measure(Measure::LogRatio)
                .find_in_list(&here, &list)
                .unwrap(),
            keywords
        );
    }
    assert!(
        FrequencyList::parse(&Text::new("a.tsv", "a\t1\nb\t1.000"))
            .unwrap_err()
            .to_string()
            .starts_with("a.tsv:2")
    );
}

#[test]
fn a_corpus_has_no_keywords_against_its_own_pruned_list() {
    let corpus = Corpus::from_segments(["The fox, the owl; a fox!", "The end (of it)."]).unwrap();
    let words = Ngrams::new()
        .max_len(1)
        .min_frequency(2)
        .find(&corpus)
        .unwrap();
    let mut table = Vec::new();
    words.write_tsv(&mut table).unwrap();
    let list = FrequencyList::read(Source::reader("a.tsv", &table[..])).unwrap();
    assert_eq!((list.len(), list.total()), (2, corpus.len() as u64));
    let finder = Keywords::new().measure(Measure::LogRatio).min_frequency(2);
    let keywords = finder.find_in_list(&corpus, &list).unwrap();
    assert_eq!(
        keywords.iter().map(|it| it.score).collect::<Vec<_>>(),
        [0.0; 2]
    );

    let mut again = Vec::new();
    list.write_tsv(&mut again).unwrap();
    assert_eq!(
        FrequencyList::read(Source::reader("a.tsv", &again[..])).unwrap(),
        list
    );
}

#[test]
fn rates_give_the_size_of_the_corpus_unless_they_disagree() {
    let parse = |rows| {
        let table = format!("word;frequency;per_million\n{rows}");
        FrequencyList::parse(&Text::new("a.csv", table)).map(|list| list.total())
    };
    assert_eq!(parse("a;25;12,5\nb;1;0,5").unwrap(), 2_000_000);
    assert_eq!(parse("a;25;\nb;1;").unwrap(), 26);
    assert_eq!(parse("a;25;many").unwrap_err().place().line, Some(2));
    assert!(parse("a;2500;1250\nb;100;500").is_err());
}

#[test]
fn a_last_row_that_sums_the_others_is_no_word() {
    for (rows, words) in [
        ("owl,2\nfox,3\nGrand Total:,5", 2),
        ("owl,2\nfox,3\n,5", 2),
        ("fox,3\nowl,2\nYhteensä,5", 2),
        ("a,1\nb,4\nc,2\nd,1\ne,3\nYhteensä,11", 5),
        ("ant,1\nbee,2\ncat,3", 3),
        ("the,2\ntotal,2", 2),
        ("the,5\nfox,3\ntotal,2", 3),
    ] {
        let list = FrequencyList::parse(&Text::new("a.csv", rows)).unwrap();
        assert_eq!(list.len(), words, "{rows}");
    }
}

#[test]
fn dispersion_follows_its_formulas() {
    let view = Corpus::from_segments(["a a a b", "a b b b", "b b b b"])
        .unwrap()
        .view();
    let spread = Parts::equal(&view, 3).dispersion(view.index().phrase(["a"]).positions());
    let deviation = ((25.0 + 1.0 + 16.0) / 27f64).sqrt();
    assert_eq!(spread.range, 2);
    assert!((spread.juilland_d - (1.0 - deviation / (4.0 / 3.0) / 2f64.sqrt())).abs() < 1e-12);
    assert!((spread.gries_dp - 5.0 / 12.0).abs() < 1e-12);
}
