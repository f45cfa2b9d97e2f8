//! Term bases, from a small model-written memory.

use lexometry_corpus_index::Bitext;
use lexometry_language::Language;
use lexometry_lexicon::{ErrorKind, Lexicon, LexiconMethod, Thesaurus};

/// Each noun in English, and in French with its article.
const NOUNS: [(&str, &str); 11] = [
    ("printer", "l'imprimante"),
    ("printers", "les imprimantes"),
    ("folder", "le dossier"),
    ("folder", "le répertoire"),
    ("partition", "la partition"),
    ("firewall", "le pare-feu"),
    ("network card", "la carte réseau"),
    ("network cards", "les cartes réseau"),
    ("network", "le réseau"),
    ("mail server", "le serveur de courrier"),
    ("server", "le serveur"),
];
const FRAMES: [(&str, &str); 7] = [
    ("Open the {}.", "Ouvrez {}."),
    ("Check the {}.", "Vérifiez {}."),
    ("You can remove the {}.", "Vous pouvez supprimer {}."),
    (
        "You can check the {} quickly.",
        "Vous pouvez vérifier {} rapidement.",
    ),
    ("Debian detects the {}.", "Debian détecte {}."),
    (
        "The system detects the {} quickly.",
        "Le système détecte {} rapidement.",
    ),
    ("With Debian, open the {}.", "Avec Debian, ouvrez {}."),
];

fn pairs() -> Vec<(String, String)> {
    let fill = |frame: &'static (&str, &str)| {
        NOUNS.map(|noun| (frame.0.replace("{}", noun.0), frame.1.replace("{}", noun.1)))
    };
    FRAMES.iter().flat_map(fill).collect()
}

fn memory(pairs: Vec<(String, String)>) -> Bitext {
    Bitext::from_pairs(pairs)
        .unwrap()
        .with_languages(Language::ENGLISH, Language::FRENCH)
}

fn term_base(bitext: &Bitext) -> Lexicon {
    Lexicon::builder().terms(true).build(bitext).unwrap()
}

#[test]
fn only_terms_are_listed_in_their_base_forms() {
    let terms = term_base(&memory(pairs()));
    let mut found: Vec<_> = terms
        .iter()
        .map(|it| format!("{}: {}", it.source, it.target))
        .collect();
    found.sort();
    let expected = [
        "firewall: pare-feu",
        "folder: dossier",
        "folder: répertoire",
        "mail server: serveur de courrier",
        "network card: carte réseau",
        "network: réseau",
        "partition: partition",
        "printer: imprimante",
        "server: serveur",
        "system: système",
    ];
    assert_eq!(found, expected);
    assert_eq!(
        terms.best("network card").unwrap().frequency,
        2 * FRAMES.len()
    );
}

#[test]
fn the_order_of_the_pairs_does_not_matter() {
    let rows = |pairs| {
        let terms = term_base(&memory(pairs)).into_iter();
        terms
            .map(|it| (it.source, it.target, it.frequency, it.score))
            .collect::<Vec<_>>()
    };
    assert_eq!(rows(pairs()), rows(pairs().into_iter().rev().collect()));
}

#[test]
fn synonyms_share_an_entry_of_the_tbx() {
    let mut tbx = Vec::new();
    term_base(&memory(pairs())).write_tbx(&mut tbx).unwrap();
    let tbx = String::from_utf8(tbx).unwrap();
    let entries: Vec<_> = tbx
        .split("<termEntry")
        .filter(|it| it.contains("<term>folder<"))
        .collect();
    let [entry] = entries[..] else {
        panic!("{entries:?}")
    };
    assert_eq!(entry.matches("<tig>").count(), 3);
    assert_eq!(entry.matches("type=\"context\"").count(), 3);
    assert_eq!(entry.matches("<note>frequency 7</note>").count(), 2);
    assert!(entry.contains("<term>dossier<") && entry.contains("<term>répertoire<"));
}

#[test]
fn a_thesaurus_has_the_same_units() {
    let bitext = memory(pairs());
    let (terms, thesaurus) = (
        term_base(&bitext),
        Thesaurus::builder().build(&bitext).unwrap(),
    );
    assert_eq!(
        thesaurus.lookup("folder").unwrap().targets(),
        ["dossier", "répertoire"]
    );
    let mut keywords = thesaurus.iter().flat_map(|cluster| cluster.sources());
    assert!(keywords.all(|keyword| terms.best(keyword).is_some()));
}

#[test]
fn a_method_for_single_words_makes_no_term_base() {
    let builder = Lexicon::builder().terms(true).method(LexiconMethod::Zhou);
    assert_eq!(
        builder.build(&memory(pairs())).unwrap_err().kind(),
        ErrorKind::Parameter
    );
}

#[test]
fn pairs_of_paragraphs_give_the_terms_of_their_sentences() {
    let sentences = pairs();
    let paragraph = |first: usize| {
        let own = || sentences.iter().skip(first).step_by(3);
        let source: Vec<_> = own().map(|pair| &*pair.0).collect();
        let target: Vec<_> = own().map(|pair| &*pair.1).collect();
        (source.join(" "), target.join(" "))
    };
    let terms = term_base(&memory((0..3).map(paragraph).collect()));
    let card = terms.best("network card").unwrap();
    assert_eq!(card.target, "carte réseau");
    assert!(
        card.frequency > 10 && card.examples[0].source.len() < 100,
        "{card:?}"
    );
}

#[test]
fn an_example_from_a_long_pair_is_an_excerpt() {
    let side = |prefix| Vec::from_iter((0..300).map(|n| format!("{prefix}{n}x"))).join(" ");
    let builder = Lexicon::builder()
        .method(LexiconMethod::Zhou)
        .repair(false)
        .min_frequency(1);
    let lexicon = builder
        .build(&memory(vec![(side("s"), side("t"))]))
        .unwrap();
    let example = &lexicon.best("s200x").unwrap().examples[0].source;
    assert!(
        example.starts_with("…s180x") && example.ends_with("s219x…"),
        "{example}"
    );
}
