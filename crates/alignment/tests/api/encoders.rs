//! The aligners with an encoder that knows the two made-up languages.

use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use lexometry_alignment::{
    Result, SentenceAligner, SentenceMethod, Symmetrization, WordAligner, WordModel,
};
use lexometry_corpus_index::{Bitext, Corpus, Encoder, Subword};

use crate::{assert_same_on_any_threads, bitext, sentences, spell};

const SIZE: usize = 256;

/// It counts the sentences that it is asked about.
#[derive(Default)]
struct Bilingual(AtomicUsize);

/// Arbitrary, but the same in both alphabets.
fn vector(word: &str) -> Vec<f32> {
    let letters = word
        .chars()
        .map(|it| it as u64 - if it < 'а' { 0 } else { 0x430 - 0x61 });
    let seed = letters.take(3).fold(0, |seed, letter| seed * 128 + letter);
    (1..=SIZE as u64)
        .map(|at| ((seed * at * at) as f64).sin() as f32)
        .collect()
}

impl Encoder for Bilingual {
    fn sentences(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.0.fetch_add(texts.len(), Relaxed);
        let add = |sum: Vec<f32>, word| sum.iter().zip(vector(word)).map(|(a, b)| a + b).collect();
        Ok(texts
            .iter()
            .map(|text| text.split(' ').fold(vec![0.0; SIZE], add))
            .collect())
    }

    fn subwords(&self, sentences: &[Vec<&str>]) -> Result<Vec<Vec<Subword>>> {
        let parts = |(word, text): (usize, &&str)| {
            vec![
                Subword {
                    word,
                    vector: vector(text)
                };
                text.len() % 2 + 1
            ]
        };
        Ok(sentences
            .iter()
            .map(|words| words.iter().enumerate().flat_map(parts).collect())
            .collect())
    }
}

/// Sentences of one length, in which no word comes twice. Neither lengths nor cues say anything.
fn unique(first: u64, count: u64) -> Vec<Vec<u64>> {
    (first..first + count)
        .map(|sentence| (0..6).map(|word| 7 * (6 * sentence + word)).collect())
        .collect()
}

fn lines(sentences: &[Vec<u64>], side: usize) -> Corpus {
    Corpus::from_segments(sentences.iter().map(|it| spell(it, side))).unwrap()
}

/// The beads that are likelier than not.
fn beads(aligner: &SentenceAligner, source: &[Vec<u64>], target: &[Vec<u64>]) -> Vec<String> {
    let aligned = aligner
        .align_lines(lines(source, 0), lines(target, 1))
        .unwrap();
    aligned
        .beads()
        .iter()
        .filter(|it| it.confidence > 0.5)
        .map(ToString::to_string)
        .collect()
}

#[test]
fn meaning_finds_what_was_left_out_joined_and_added() {
    let source = unique(0, 8);
    let joined = [&source[4][..], &source[5]].concat();
    let target = [
        &source[..1],
        &source[2..4],
        &[joined],
        &source[6..7],
        &unique(50, 1),
        &source[7..],
    ]
    .concat();
    let expected = ["0\t0", "2\t1", "3\t2", "4,5\t3", "6\t4", "7\t6"];
    let aligner = SentenceAligner::new().encoder(Bilingual::default());
    assert_eq!(beads(&aligner, &source, &target), expected);
    assert_ne!(beads(&SentenceAligner::new(), &source, &target), expected);
    assert_same_on_any_threads(|| beads(&aligner, &source, &target));
}

#[test]
fn unrelated_and_empty_texts_have_no_likely_bead() {
    let aligner = SentenceAligner::new().encoder(Bilingual::default());
    assert_eq!(beads(&aligner, &unique(0, 20), &unique(40, 20)), [""; 0]);
    assert_eq!(beads(&aligner, &unique(0, 2), &[]), [""; 0]);
    assert_eq!(beads(&aligner, &unique(0, 1), &unique(0, 1)), ["0\t0"]);
}

#[test]
fn what_is_certain_is_not_encoded() {
    let (text, encoder) = (sentences(400, 60, 1), Arc::new(Bilingual::default()));
    let aligner = SentenceAligner::new().encoder(encoder.clone());
    assert_eq!(
        beads(&aligner, &text, &text),
        Vec::from_iter((0..400).map(|at| format!("{at}\t{at}")))
    );
    assert!(encoder.0.load(Relaxed) < 200, "{:?}", encoder.0);
}

#[test]
fn short_files_with_nothing_else_in_common_are_paired() {
    let folder = tempfile::tempdir().unwrap();
    let sides = [0, 1].map(|side| {
        let path = folder.path().join(side.to_string());
        fs::create_dir(&path).unwrap();
        for number in side as u64..9 + side as u64 {
            let name = if side == 0 {
                format!("a{number}")
            } else {
                format!("z{}", 50 + 4 * number % 11)
            };
            let text =
                Vec::from_iter(unique(3 * number, 3).iter().map(|it| spell(it, side))).join("\n\n");
            fs::write(path.join(name + ".txt"), text).unwrap();
        }
        Corpus::read(path).unwrap()
    });
    let aligned = SentenceAligner::new()
        .encoder(Bilingual::default())
        .align(&sides[0], &sides[1])
        .unwrap();
    let name = |path: &str| path.rsplit(['/', '\\']).next().unwrap().to_owned();
    let pairs = aligned
        .documents()
        .pairs
        .iter()
        .map(|it| name(&it.source) + &name(&it.target));
    let expected = (1..9).map(|number| format!("a{number}.txtz{}.txt", 50 + 4 * number % 11));
    assert_eq!(Vec::from_iter(pairs), Vec::from_iter(expected));
}

fn links(model: &WordModel, source: &[u64], target: &[u64]) -> Vec<[u32; 2]> {
    let pairs = Bitext::from_pairs([
        ("".into(), spell(target, 1)),
        (spell(source, 0), spell(target, 1)),
    ])
    .unwrap();
    model
        .align(&pairs)
        .unwrap()
        .links(1)
        .iter()
        .map(|it| [it.source, it.target])
        .collect()
}

#[test]
fn words_that_the_model_never_saw_are_linked_in_any_order_and_repeats_by_their_place() {
    let plain = WordAligner::new()
        .train(&bitext(&sentences(50, 30, 2)))
        .unwrap();
    let (source, target) = (
        [700, 900, 1100, 1300, 1500, 1700, 1900, 700],
        [700, 900, 1500, 1100, 1300, 1700, 1900, 700],
    );
    let expected = [
        [0, 0],
        [1, 1],
        [2, 3],
        [3, 4],
        [4, 2],
        [5, 5],
        [6, 6],
        [7, 7],
    ];
    assert_ne!(links(&plain, &source, &target), expected);
    for how in [
        Symmetrization::Posterior,
        Symmetrization::Intersection,
        Symmetrization::Reverse,
    ] {
        let model = plain
            .clone()
            .encoder(Bilingual::default())
            .symmetrization(how);
        assert_eq!(links(&model, &source, &target), expected, "{how}");
    }
}

#[test]
fn a_long_pair_keeps_all_its_words() {
    let long = unique(0, 75).concat();
    let model = WordAligner::new()
        .encoder(Bilingual::default())
        .train(&bitext(&sentences(9, 30, 2)))
        .unwrap();
    assert_eq!(
        links(&model, &long, &long),
        Vec::from_iter((0..450).map(|at| [at, at]))
    );
}

/// Gives these vectors, whatever it is asked.
struct Fixed(Vec<Vec<f32>>);

impl Encoder for Fixed {
    fn sentences(&self, _: &[&str]) -> Result<Vec<Vec<f32>>> {
        Ok(self.0.clone())
    }
}

#[test]
fn an_encoder_that_misbehaves_is_an_error() {
    let (source, target) = (lines(&unique(0, 1), 0), lines(&unique(0, 1), 1));
    let message = |aligner: SentenceAligner| {
        aligner
            .align_lines(&source, &target)
            .unwrap_err()
            .to_string()
    };
    for (vectors, expected) in [
        (vec![vec![1.0]], "1 results for 2 texts"),
        (vec![vec![1.0], vec![1.0, 2.0]], "of 1 and of 2 numbers"),
        (vec![vec![1.0], vec![f32::NAN]], "not finite"),
    ] {
        assert!(message(SentenceAligner::new().encoder(Fixed(vectors))).contains(expected));
    }
    let by_lengths = SentenceAligner::new().method(SentenceMethod::GaleChurch);
    assert!(message(by_lengths.encoder(Bilingual::default())).contains("self-learning"));
    let words = WordAligner::new()
        .encoder(Fixed(Vec::new()))
        .align(&bitext(&unique(0, 1)));
    assert!(
        words
            .unwrap_err()
            .to_string()
            .contains("cannot align words")
    );
}
