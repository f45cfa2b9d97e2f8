use std::collections::BTreeMap;

use lexometry_alignment::{
    Champollion, ItgParser, Node, PhraseExtractor, TooLong, WordAligner, WordAlignment,
};
use lexometry_corpus_index::Bitext;

use crate::{assert_same_on_any_threads, bitext, sentences, spell};

fn targets(links: &[(u32, u32)], max_len: usize) -> Vec<String> {
    let (bitext, links) = (
        Bitext::from_pairs([("a", "x y z")]).unwrap(),
        WordAlignment::from_links([links.to_vec()]),
    );
    let pairs = PhraseExtractor::new()
        .unfiltered()
        .max_len(max_len)
        .extract(&bitext, &links)
        .unwrap();
    pairs.iter().map(|pair| pair.target).collect()
}

#[test]
fn unlinked_words_extend_a_phrase() {
    assert_eq!(targets(&[(0, 1)], 5), ["x y", "x y z", "y", "y z"]);
}

#[test]
fn a_phrase_is_not_cut_to_the_maximum_length() {
    assert!(targets(&[(0, 0), (0, 1), (0, 2)], 2).is_empty());
}

#[test]
fn the_list_for_reading_has_no_fragments_or_punctuation() {
    let bitext = Bitext::from_pairs([("a b c .", "x y z ."); 2]).unwrap();
    let links = WordAlignment::from_links([[0, 1, 2, 3].map(|at| (at, at)); 2]);
    let pairs = PhraseExtractor::new().extract(&bitext, &links).unwrap();
    assert_eq!(
        pairs.iter().map(|pair| pair.source).collect::<Vec<_>>(),
        ["a b c"]
    );
}

#[test]
fn counts_equal_those_of_a_map_of_strings() {
    let text = sentences(80, 6, 1);
    let links = WordAlignment::from_links(
        text.iter()
            .map(|words| (0..words.len() as u32).map(|at| (at, at))),
    );
    let extract = || {
        PhraseExtractor::new()
            .unfiltered()
            .max_len(3)
            .extract(&bitext(&text), &links)
            .unwrap()
            .iter()
            .collect::<Vec<_>>()
    };
    let mut expected = BTreeMap::new();
    for words in text
        .iter()
        .flat_map(|words| (1..=3).flat_map(|len| words.windows(len)))
    {
        *expected
            .entry((spell(words, 0), spell(words, 1)))
            .or_insert(0) += 1;
    }
    assert_eq!(
        extract()
            .into_iter()
            .map(|it| ((it.source, it.target), it.frequency))
            .collect::<BTreeMap<_, _>>(),
        expected
    );
    assert_same_on_any_threads(extract);
}

#[test]
fn champollion_translates_a_list_in_the_usual_word_order() {
    let bitext = Bitext::from_pairs([
        ("free trade now", "libre échange maintenant"),
        ("against free trade", "contre le libre échange"),
        ("free trade", "libre échange"),
        ("a free country", "un pays libre"),
        ("a fair trade", "un bon échange"),
    ]);
    let found = Champollion::new(&bitext.unwrap())
        .translate_all(&["Free trade", "no such thing"])
        .unwrap();
    let translation = found[0].as_ref().unwrap();
    assert_eq!(
        (
            &*translation.target,
            translation.is_rigid,
            translation.score
        ),
        ("libre échange", true, 1.0)
    );
    assert_eq!(found[1], None);
}

/// The leaves' words on one side, in the order that the tree gives them there.
fn order(node: &Node, side: usize) -> Vec<u32> {
    match node {
        Node::Leaf(source, target) => [source, target][side].clone().collect(),
        Node::Inverted(children) if side == 1 => children
            .iter()
            .rev()
            .flat_map(|child| order(child, side))
            .collect(),
        _ => node
            .children()
            .iter()
            .flat_map(|child| order(child, side))
            .collect(),
    }
}

#[test]
fn a_parse_spells_both_sentences() {
    let model = WordAligner::new()
        .train(&bitext(&sentences(200, 12, 1)))
        .unwrap();
    let unrelated = sentences(40, 16, 2).into_iter().zip(sentences(40, 16, 3));
    let pairs = unrelated.map(|(source, target)| (spell(&source, 0), spell(&target, 1)));
    let bitext = Bitext::from_pairs(pairs.chain([("a b".into(), String::new())])).unwrap();
    let parse = || {
        ItgParser::new()
            .min_probability(0.05)
            .parse(&bitext, &model)
            .unwrap()
    };
    for (parse, (source, target)) in parse().into_iter().zip(bitext.pairs()) {
        for (side, len) in [source.len(), target.len()].into_iter().enumerate() {
            assert_eq!(
                order(parse.as_ref().unwrap().root(), side),
                (0..len as u32).collect::<Vec<_>>()
            );
        }
    }
    assert_same_on_any_threads(parse);
}

#[test]
fn an_unpruned_search_gives_up_on_a_long_pair() {
    let bitext = bitext(&[(0..60).collect()]);
    let parses = ItgParser::new().min_probability(0.0).parse(
        &bitext,
        &WordAligner::new().iterations(0).train(&bitext).unwrap(),
    );
    assert!(matches!(
        parses.unwrap()[..],
        [Err(TooLong {
            row: 0,
            lens: [60, 60],
            ..
        })]
    ));
}

#[test]
fn brackets_in_the_text_stay_text() {
    let bitext = Bitext::from_pairs([("[ a /", "[ a /")]).unwrap();
    let parses = ItgParser::new()
        .parse(&bitext, &WordAligner::new().train(&bitext).unwrap())
        .unwrap();
    assert_eq!(
        parses[0].as_ref().unwrap().brackets(&bitext),
        r"[\[/\[ a/a \//\/]"
    );
}

#[test]
fn only_the_nodes_of_a_parse_are_constituents() {
    let words = [
        ("red", "rouge"),
        ("wine", "vin"),
        ("very", "très"),
        ("good", "bon"),
    ];
    let pairs = [("very good red wine", "très bon vin rouge"); 2];
    let bitext = Bitext::from_pairs(words.repeat(3).into_iter().chain(pairs)).unwrap();
    let model = WordAligner::new().train(&bitext).unwrap();
    let parses = ItgParser::new().parse(&bitext, &model).unwrap();
    let extractor = PhraseExtractor::new().unfiltered().min_len(2);
    let table = extractor.constituents(&bitext, &parses).unwrap();
    let mut found: Vec<_> = table.iter().map(|it| (it.source, it.frequency)).collect();
    found.sort();
    assert_eq!(
        found,
        [("red wine".into(), 2), ("very good red wine".into(), 2)]
    );

    assert_eq!(
        extractor
            .clone()
            .max_len(2)
            .constituents(&bitext, &parses)
            .unwrap()
            .len(),
        1
    );
    assert!(extractor.constituents(&bitext, &parses[1..]).is_err());
    let others = Bitext::from_pairs(vec![("a", "x"); bitext.len()]).unwrap();
    assert!(extractor.constituents(&others, &parses).is_err());
}
