//! A part of a bitext gives what a bitext of those pairs alone would give.

use lexometry_alignment::{
    Champollion, ChunkAligner, Chunker, ItgParser, PhraseExtractor, WordAligner, WordMethod,
    WordPairs,
};
use lexometry_base::Tabular;
use lexometry_corpus_index::{Bitext, View};

use crate::{bitext, sentences, spell};

/// The bitext with every word tagged, by its length.
fn tagged(bitext: &Bitext) -> Bitext {
    let tag = |side: &View| {
        let words = side.segments().flat_map(|segment| segment.positions());
        let tags = words.map(|at| ["DET", "NOUN", "VERB"][side.word_at(at).chars().count() % 3]);
        side.corpus().with_layer("pos", tags).unwrap()
    };
    Bitext::new(tag(bitext.source()), tag(bitext.target())).unwrap()
}

/// Scattered rows of a bitext whose other rows have further words and other translations, and a
/// bitext of only those rows.
fn part_and_copy() -> [Bitext; 2] {
    let is_chosen = |row: usize| matches!(row % 5, 1 | 2 | 4);
    let (own, other) = (sentences(200, 60, 1), sentences(200, 90, 2));
    let whole = Bitext::from_pairs((0..200).map(|row| {
        let source = if is_chosen(row) { &own } else { &other };
        (spell(&source[row], 0), spell(&own[row], 1))
    }));
    let chosen: Vec<_> = (0..200)
        .filter(|&row| is_chosen(row))
        .map(|row| own[row].clone())
        .collect();
    [
        tagged(&whole.unwrap()).filter(is_chosen),
        tagged(&bitext(&chosen)),
    ]
}

#[track_caller]
fn assert_same<T: PartialEq + std::fmt::Debug>(work: impl Fn(&Bitext) -> Vec<T>) {
    let [of_part, of_copy] = part_and_copy().each_ref().map(work);
    assert!(!of_copy.is_empty());
    assert_eq!(of_part, of_copy);
}

fn table(list: &impl Tabular) -> Vec<String> {
    let mut text = Vec::new();
    list.write_tsv(&mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    text.lines().skip(1).map(String::from).collect()
}

#[test]
fn a_part_has_its_own_word_links() {
    // Most of these source words are only in the rest of the bitext.
    let known: WordPairs = (55..90)
        .map(|word| (spell(&[word], 0), spell(&[1], 1)))
        .collect();
    for method in [WordMethod::Hmm, WordMethod::Ibm1, WordMethod::GaleChurch] {
        let aligner = WordAligner::new().method(method).dictionary(known.clone());
        assert_same(|bitext| {
            aligner
                .align(bitext)
                .unwrap()
                .iter()
                .map(<[_]>::to_vec)
                .collect()
        });
    }
}

#[test]
fn a_part_has_its_own_word_pairs_phrases_and_chunks() {
    assert_same(|bitext| {
        let links = WordAligner::new().align(bitext).unwrap();
        let pairs = WordPairs::from_links(bitext, &links).unwrap();
        let phrases = |extractor: PhraseExtractor| extractor.extract(bitext, &links).unwrap();
        let chunks = ChunkAligner::new().target_chunker(Chunker::english());
        let tables = vec![
            table(&pairs),
            table(&phrases(PhraseExtractor::new())),
            table(&phrases(PhraseExtractor::new().unfiltered())),
            table(&chunks.chunk(bitext).unwrap()),
            table(&chunks.align(bitext, &pairs).unwrap()),
        ];
        assert!(!tables.iter().any(Vec::is_empty));
        tables
    });
}

#[test]
fn a_part_has_its_own_parses_and_collocations() {
    assert_same(|bitext| {
        let model = WordAligner::new().train(bitext).unwrap();
        let parses = ItgParser::new().parse(bitext, &model).unwrap().into_iter();
        parses
            .map(|parse| parse.unwrap().brackets(bitext))
            .collect()
    });
    let words: Vec<_> = (0..90).map(|word| spell(&[word], 0)).collect();
    assert_same(|bitext| {
        let found = Champollion::new(bitext).translate_all(&words).unwrap();
        found.into_iter().flatten().collect()
    });
}

#[test]
fn an_empty_part_has_nothing() {
    let nothing = bitext(&sentences(5, 9, 1)).select([]);
    let links = WordAligner::new().align(&nothing).unwrap();
    assert!(links.is_empty());
    assert!(
        PhraseExtractor::new()
            .extract(&nothing, &links)
            .unwrap()
            .is_empty()
    );
}
