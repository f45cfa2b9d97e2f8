//! The suffix array and everything that it counts, held equal to brute force.

use std::collections::{BTreeMap, BTreeSet};

use lexometry_corpus_index::{
    Case, Corpus, MAX_DEPTH, NeighbourCounts, Position, Span, View, WordId,
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

fn views() -> impl Strategy<Value = View> {
    let segment = vec(select(&["a", "a", "a", "A", "b", "B", "c"][..]), 0..30)
        .prop_map(|words| words.join(" "));
    let document = vec(segment, 0..4).prop_map(|segments| ("doc", segments.join("\n\n")));
    (
        vec(document, 0..5),
        select(&[Case::Folded, Case::Written][..]),
        1..4u32,
    )
        .prop_map(|(documents, case, step)| {
            Corpus::from_documents(documents)
                .unwrap()
                .view()
                .case(case)
                .filter(|id| id.0 % step == 0)
        })
}

/// Each suffix's ids and position, in the order that the index promises.
fn sorted_suffixes(view: &View) -> Vec<(Vec<WordId>, Position)> {
    let suffix = |start, end| {
        (
            view.ids(Span::new(start, end)).take(MAX_DEPTH).collect(),
            start,
        )
    };
    let mut all: Vec<_> = view
        .segments()
        .flat_map(|it| it.positions().map(move |start| suffix(start, it.end)))
        .collect();
    all.sort();
    all
}

fn assert_sorted_like_brute_force(view: &View) {
    let sorted = sorted_suffixes(view);
    let shared = |rank: usize| {
        sorted[rank]
            .0
            .iter()
            .zip(&sorted[rank - 1].0)
            .take_while(|(a, b)| a == b)
            .count()
    };
    let lcp: Vec<_> = (0..sorted.len())
        .map(|rank| if rank == 0 { 0 } else { shared(rank) as u8 })
        .collect();
    assert_eq!(
        view.index().suffixes(),
        sorted.iter().map(|&(_, start)| start).collect::<Vec<_>>()
    );
    assert_eq!(view.index().lcp(), lcp);
}

fn ngrams(view: &View, max_len: usize) -> BTreeMap<Vec<WordId>, Vec<Span>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for segment in view.segments() {
        for span in segment
            .positions()
            .flat_map(|start| (1..=max_len).map(move |len| Span::at(start, len)))
        {
            if span.end <= segment.end {
                all.entry(view.ids(span).collect()).or_default().push(span);
            }
        }
    }
    all
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, cases: 96, ..Default::default() })]

    #[test]
    fn long_repeats_are_sorted_like_any_text(
        period in vec("[ab]", 1..4),
        segments in vec((0..330usize, "[abc]? ?[aA]?", 0..40usize), 1..3),
    ) {
        let words = |count| String::from_iter(period.iter().cycle().take(count).flat_map(|it| [it, " "]));
        let texts = segments.iter().map(|(first, odd, rest)| format!("{}{odd} {}", words(*first), words(*rest)));
        assert_sorted_like_brute_force(&Corpus::from_segments(texts).unwrap().view());
    }

    #[test]
    fn suffixes_and_lcp_equal_a_plain_sort(view in views()) {
        assert_sorted_like_brute_force(&view);
    }

    #[test]
    fn counts_and_neighbours_equal_a_scan(view in views()) {
        let (corpus, all) = (view.corpus(), ngrams(&view, 4));
        for (ids, spans) in &all {
            let found = view.index().find(ids);
            prop_assert_eq!(&found.spans(), spans);
            let documents: BTreeSet<_> = spans.iter().map(|span| corpus.document_of(corpus.segment_at(span.start))).collect();
            prop_assert_eq!(found.document_frequency(), documents.len());
            let segment = |span: &Span| corpus.segment(corpus.segment_at(span.start));
            let left = spans.iter().map(|it| (it.start > segment(it).start).then(|| view.id_at(it.start - 1)));
            let right = spans.iter().map(|it| (it.end < segment(it).end).then(|| view.id_at(it.end)));
            prop_assert_eq!(found.left_neighbours(), NeighbourCounts::tally(left));
            prop_assert_eq!(found.right_neighbours(), NeighbourCounts::tally(right));
            let other: Vec<_> = ids.iter().rev().copied().collect();
            prop_assert_eq!(view.index().find(&other).frequency(), all.get(&other).map_or(0, Vec::len));
        }
    }

    #[test]
    fn repeats_equal_a_table_of_ngrams(view in views(), min_len in 0..3usize, max_len in 0..6usize, min_frequency in 0..4usize) {
        let mut expected: Vec<_> = ngrams(&view, max_len).into_iter().collect();
        expected.retain(|(ids, spans)| ids.len() >= min_len && spans.len() >= min_frequency);
        let repeats = view.index().repeats(min_len..=max_len, min_frequency).split().into_iter().flatten();
        prop_assert_eq!(repeats.map(|it| (view.ids(it.example()).collect(), it.spans())).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn character_counts_agree_with_the_suffix_crate(text in "[中文字]{1,600}", query in "[中文字]{1,4}") {
        let view = Corpus::from_segments([&text]).unwrap().view();
        let found = view.index().phrase(query.chars().map(String::from));
        prop_assert_eq!(found.frequency(), suffix::SuffixTable::new(&*text).positions(&query).len());
    }

    #[test]
    fn substring_search_equals_a_scan(words in vec("[ab]{1,4}", 0..12), part in "[ab]{0,3}") {
        let view = Corpus::from_segments(words).unwrap().view();
        let expected = view.vocabulary().iter().filter(|(_, word)| word.contains(&part)).map(|(id, _)| id);
        prop_assert!(view.vocabulary().containing(part.as_bytes()).eq(expected));
    }
}

#[test]
fn a_segment_of_one_repeated_token_is_sorted_and_searched() {
    let view = Corpus::from_segments(["a ".repeat(700) + "b", "a ".repeat(300)])
        .unwrap()
        .view();
    assert_sorted_like_brute_force(&view);
    assert_eq!(view.index().phrase(vec!["a"; 10]).frequency(), 691 + 291);
    let long = view.index().phrase(vec!["a"; 400]);
    assert_eq!(long.frequency(), 301);
    assert_eq!(
        long.right_neighbours().words,
        [(WordId(0), 300), (WordId(1), 1)]
    );
}

#[test]
fn the_index_is_the_same_on_one_thread_and_on_four() {
    let word = |n: usize| format!("w{}", (n * n / 7 % 1009) % (1 + n % 13 * 40));
    let lines: Vec<_> = (0..4000)
        .map(|line| {
            (0..25)
                .map(|n| word(line * 25 + n))
                .collect::<Vec<_>>()
                .join(" ")
        })
        .collect();
    let build = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| {
                let view = Corpus::from_segments(&lines).unwrap().view();
                view.index();
                view
            })
    };
    let (one, four) = (build(1), build(4));
    assert!(
        four.segments()
            .map(|segment| four.corpus().text(segment))
            .eq(lines.iter().cloned())
    );
    assert_eq!(
        (one.index().suffixes(), one.index().lcp()),
        (four.index().suffixes(), four.index().lcp())
    );
    assert_sorted_like_brute_force(&four);
    assert!(
        four.index()
            .repeats(1..=3, 2)
            .split()
            .into_iter()
            .flatten()
            .map(|it| it.example())
            .eq(one.index().repeats(1..=3, 2).map(|it| it.example()))
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(3), cases: 16, ..Default::default() })]

    #[test]
    fn candidates_are_the_positions_of_their_values(words in proptest::collection::vec(("[aAbB]", "[xXy]"), 1..200)) {
        // Only a layer of many values has an index.
        let rare = (0..300).map(|number| (format!("w{number}"), format!("l{number}")));
        let (words, lemmas): (Vec<_>, Vec<_>) = rare.chain(words).unzip();
        let corpus = Corpus::from_segments([words.join(" ")]).unwrap().with_layer("lemma", lemmas).unwrap();
        corpus.view().index();
        for (layer, case) in ["word", "lemma"].into_iter().flat_map(|it| [(it, Case::Folded), (it, Case::Written)]) {
            let view = corpus.view().layer(layer).unwrap().case(case);
            let ids: Vec<_> = ["a", "B", "x", "y"].iter().filter_map(|word| view.id(word)).collect();
            let mut blocks = vec![0; corpus.len().div_ceil(64)];
            view.candidates(ids.clone()).unwrap().mark(&mut blocks, |_| Ok(())).unwrap();
            let is_marked = |at: &Position| blocks[at.index() / 64] >> (at.index() % 64) & 1 == 1;
            let found: Vec<_> = view.spans()[0].positions().filter(is_marked).collect();
            let mut listed: Vec<_> = view.candidates(ids.clone()).unwrap().positions().collect();
            listed.sort();
            prop_assert_eq!(&found, &listed);
            let all = view.spans()[0].positions();
            prop_assert_eq!(found, all.filter(|&at| ids.contains(&view.id_at(at))).collect::<Vec<_>>());
        }
    }
}

#[test]
fn very_long_words_are_told_apart() {
    let words = ["", "0", "00", "1"].map(|ending| "f".repeat(8192) + ending);
    let view = Corpus::from_segments(&words).unwrap().view();
    assert_eq!(view.vocabulary().fst().len(), words.len());
    for (word, number) in words.iter().zip(0..) {
        assert_eq!(
            view.id(word).map(|id| view.word_order().rank(id)),
            Some(number)
        );
    }
}
