//! The least accuracy of each learner on seeded, made-up translations that are far from word for
//! word. A floor is a little under what is measured, so that it notices a collapse and not a nudge.

use lexometry_alignment::{
    Accuracy, Champollion, GoldLinks, ItgParser, PhraseExtractor, SentenceAligner, SentenceMethod,
    WordAligner, WordAlignment, WordMethod, WordPairs,
};
use lexometry_base::Source;
use lexometry_corpus_index::{Bitext, Corpus};

use crate::{sentences, spell};

const VOCABULARY: u64 = 150;
/// A target word that translates nothing.
const PARTICLE: u64 = VOCABULARY;

/// A translation, and the place in it of each source word. One word in five follows the word that
/// it preceded, one in eleven is dropped, and one in seven has a particle after it.
fn translate(source: &[u64]) -> (Vec<u64>, Vec<(usize, usize)>) {
    let mut order: Vec<usize> = (0..source.len()).collect();
    for (two, words) in order.chunks_exact_mut(2).zip(source.chunks(2)) {
        if words[0] % 5 == 0 {
            two.swap(0, 1);
        }
    }
    let (mut target, mut links) = (Vec::new(), Vec::new());
    for at in order.into_iter().filter(|&at| source[at] % 11 != 10) {
        links.push((at, target.len()));
        target.push(source[at]);
        if source[at] % 7 == 3 {
            target.push(PARTICLE);
        }
    }
    (target, links)
}

fn translated(sources: &[Vec<u64>]) -> (Bitext, GoldLinks) {
    let (mut pairs, mut gold) = (Vec::new(), String::new());
    for source in sources {
        let (target, links) = translate(source);
        pairs.push((spell(source, 0), spell(&target, 1)));
        gold.extend(links.iter().map(|(i, j)| format!("{i}-{j} ")));
        gold.push('\n');
    }
    let gold = GoldLinks::read(Source::reader("gold", gold.as_bytes()));
    (Bitext::from_pairs(pairs).unwrap(), gold.unwrap())
}

#[track_caller]
fn assert_floor(measured: f64, floor: f64) {
    println!("measured {measured:.3}, floor {floor}");
    assert!(measured >= floor);
}

/// Strict F1, where some sentences are merged and some are left out of the translation.
fn sentence_f1(aligner: SentenceAligner) -> f64 {
    let sources = sentences(400, VOCABULARY, 1);
    let (mut targets, mut gold, mut next) = (Vec::new(), Vec::new(), 0);
    for bead in 0..350 {
        let taken = next..next + if bead % 9 == 4 { 2 } else { 1 };
        let first = targets.len();
        if bead % 25 != 7 || taken.len() > 1 {
            targets.push(spell(&translate(&sources[taken.clone()].concat()).0, 1));
        }
        next = taken.end;
        gold.push((taken, first..targets.len()));
    }
    let source = Corpus::from_segments(sources[..next].iter().map(|words| spell(words, 0)));
    let aligned = aligner.align_lines(source.unwrap(), Corpus::from_segments(targets).unwrap());
    Accuracy::of_beads(aligned.unwrap().beads(), gold).f1()
}

#[test]
fn sentences_by_self_learning() {
    assert_floor(sentence_f1(SentenceAligner::new()), 0.98);
}

#[test]
fn sentences_by_gale_and_church() {
    let aligner = SentenceAligner::new().method(SentenceMethod::GaleChurch);
    assert_floor(sentence_f1(aligner), 0.89);
}

#[test]
fn sentences_by_wu() {
    let known: WordPairs = (0..40)
        .map(|word| (spell(&[word], 0), spell(&[word], 1)))
        .collect();
    let aligner = SentenceAligner::new().method(SentenceMethod::Wu);
    assert_floor(sentence_f1(aligner.dictionary(known)), 0.94);
}

fn word_f1(method: WordMethod) -> f64 {
    let (bitext, gold) = translated(&sentences(200, VOCABULARY, 2));
    let links = WordAligner::new().method(method).align(&bitext).unwrap();
    Accuracy::of_links(&links, &gold).unwrap().f1()
}

#[test]
fn words_by_the_hidden_markov_model() {
    assert_floor(word_f1(WordMethod::Hmm), 0.975);
}

#[test]
fn words_by_ibm_model_1() {
    assert_floor(word_f1(WordMethod::Ibm1), 0.94);
}

#[test]
fn words_by_gale_and_church() {
    assert_floor(word_f1(WordMethod::GaleChurch), 0.96);
}

#[test]
fn words_by_bilingual_parsing() {
    let (bitext, gold) = translated(&sentences(200, VOCABULARY, 2));
    let model = WordAligner::new().train(&bitext).unwrap();
    let links = WordAlignment::from_parses(&ItgParser::new().parse(&bitext, &model).unwrap());
    assert_floor(Accuracy::of_links(&links, &gold).unwrap().f1(), 0.97);
}

/// Twenty collocations of words that also occur alone, each at the start of eight sentences; and
/// the source and target text of each.
fn with_collocations() -> (Bitext, Vec<(String, String)>) {
    let words: Vec<u64> = (60..VOCABULARY)
        .filter(|word| word % 11 != 10 && word % 7 != 3)
        .collect();
    let collocations: Vec<&[u64]> = words.chunks(2).take(20).collect();
    let mut sources = sentences(300, VOCABULARY, 3);
    for (sentence, collocation) in sources.iter_mut().zip(collocations.repeat(8)) {
        sentence[..2].copy_from_slice(collocation);
    }
    let texts = |words: &&[u64]| (spell(words, 0), spell(&translate(words).0, 1));
    (
        translated(&sources).0,
        collocations.iter().map(texts).collect(),
    )
}

#[test]
fn phrases_consistent_with_links() {
    let (bitext, planted) = with_collocations();
    let links = WordAligner::new().align(&bitext).unwrap();
    let table = PhraseExtractor::new().extract(&bitext, &links).unwrap();
    let best = table.iter().take(planted.len());
    let right = best
        .map(|pair| (pair.source, pair.target))
        .filter(|pair| planted.contains(pair));
    assert_floor(right.count() as f64 / planted.len() as f64, 0.9);
}

#[test]
fn phrases_by_champollion() {
    let (bitext, planted) = with_collocations();
    let champollion = Champollion::new(&bitext);
    let right = planted.iter().filter(|(source, target)| {
        let found = champollion.translate(source).unwrap();
        found.is_some_and(|found| found.target == *target)
    });
    assert_floor(right.count() as f64 / planted.len() as f64, 0.9);
}
