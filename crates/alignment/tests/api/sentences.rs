use std::ops::ControlFlow;

use lexometry_alignment::{Bead, SentenceAligner, SentenceMethod};
use lexometry_corpus_index::Corpus;

use crate::{assert_same_on_any_threads, sentences, spell};

const METHODS: [SentenceMethod; 3] = [
    SentenceMethod::SelfLearning,
    SentenceMethod::GaleChurch,
    SentenceMethod::Wu,
];

fn align(aligner: &SentenceAligner, source: &[String], target: &[String]) -> Vec<Bead> {
    let [source, target] = [source, target].map(|lines| Corpus::from_segments(lines).unwrap());
    aligner
        .align_lines(&source, &target)
        .unwrap()
        .beads()
        .to_vec()
}

fn document(sentences: &[Vec<u64>], side: usize) -> Vec<String> {
    sentences
        .iter()
        .map(|sentence| spell(sentence, side))
        .collect()
}

#[test]
fn every_sentence_is_in_one_bead_however_unlike_the_documents() {
    let lines = |lengths: &[usize]| {
        lengths
            .iter()
            .map(|&length| "a".repeat(length))
            .collect::<Vec<_>>()
    };
    let cases: [(&[usize], &[usize]); 6] = [
        (&[900, 800], &[3]),
        (&[], &[4, 5]),
        (&[4], &[]),
        (&[], &[]),
        (&[1], &[7; 90]),
        (&[9; 70], &[100_000, 1]),
    ];
    for (method, (source, target)) in METHODS
        .into_iter()
        .flat_map(|method| cases.map(|case| (method, case)))
    {
        let beads = align(
            &SentenceAligner::new().method(method),
            &lines(source),
            &lines(target),
        );
        assert!(
            beads
                .iter()
                .flat_map(|bead| bead.source.clone())
                .eq(0..source.len())
        );
        assert!(
            beads
                .iter()
                .flat_map(|bead| bead.target.clone())
                .eq(0..target.len())
        );
        assert!(
            beads
                .iter()
                .all(|bead| (0.0..=1.0).contains(&bead.confidence))
        );
    }
}

#[test]
fn a_preface_and_a_missing_chapter_do_not_derail_the_rest() {
    let text = sentences(500, 400, 1);
    let translation = [&sentences(60, 400, 2), &text[..200], &text[320..]].concat();
    let beads = align(
        &SentenceAligner::new(),
        &document(&text, 0),
        &document(&translation, 1),
    );
    let counterpart = |at: usize| if at < 200 { at + 60 } else { at - 60 };
    let is_right = |bead: &&Bead| {
        bead.source.len() == 1 && bead.target.clone().eq([counterpart(bead.source.start)])
    };
    assert!(beads.iter().filter(is_right).count() >= 375);
}

#[test]
fn a_dictionary_settles_what_lengths_cannot() {
    let source = ["one cat", "one dog", "one owl", "one fox"].map(String::from);
    let target = ["一只猫", "一只鸮", "一只狐"].map(String::from);
    let dictionary = [("cat", "猫"), ("owl", "鸮"), ("fox", "狐")]
        .into_iter()
        .collect();
    let beads = align(
        &SentenceAligner::new()
            .method(SentenceMethod::Wu)
            .dictionary(dictionary),
        &source,
        &target,
    );
    for (source, target) in [(0, 0), (2, 1), (3, 2)] {
        assert!(
            beads
                .iter()
                .any(|bead| bead.source.contains(&source) && bead.target.contains(&target))
        );
    }
}

#[test]
fn the_bitext_keeps_the_text_and_unmatched_sentences() {
    let source = Corpus::from_segments(["It rains, I fear.", "", "We stay."]).unwrap();
    let nothing = Corpus::from_segments([""]).unwrap();
    let bitext = SentenceAligner::new()
        .align_lines(&source, &nothing)
        .unwrap()
        .to_bitext()
        .unwrap();
    assert_eq!(
        [bitext.text(0), bitext.text(1)],
        ["It rains, I fear.", "We stay."].map(|it| (it.into(), String::new()))
    );
}

#[test]
fn threads_do_not_change_the_beads() {
    let text = sentences(120, 200, 3);
    assert_same_on_any_threads(|| {
        align(
            &SentenceAligner::new(),
            &document(&text, 0),
            &document(&text[9..], 1),
        )
    });
}

#[test]
fn alignment_can_be_cancelled() {
    let corpus = Corpus::from_segments(["a"]).unwrap();
    let aligner =
        SentenceAligner::new().progress(|_: &str, _: usize, _: usize| ControlFlow::Break(()));
    assert!(aligner.align(&corpus, &corpus).is_err());
}

#[test]
fn wide_beads_match_one_sentence_with_three() {
    let lines =
        |letter: &str, lens: &[usize]| Vec::from_iter(lens.iter().map(|&len| letter.repeat(len)));
    let (source, target) = (
        lines("a", &[90, 300, 80]),
        lines("б", &[90, 100, 100, 100, 80]),
    );
    let widest = |aligner: &SentenceAligner| {
        let beads = align(aligner, &source, &target);
        beads.iter().map(|bead| bead.target.len()).max()
    };
    for method in [SentenceMethod::GaleChurch, SentenceMethod::Wu] {
        let aligner = SentenceAligner::new().method(method);
        assert_eq!(widest(&aligner), Some(2));
        assert_eq!(widest(&aligner.wide_beads(true)), Some(3));
    }
}
