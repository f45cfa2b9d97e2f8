//! Bilingual lexicons, through the public API.

use std::{collections::BTreeMap, ops::ControlFlow};

use lexometry_alignment::WordPairs;
use lexometry_base::Source;
use lexometry_corpus_index::{Bitext, Case, Corpus};
use lexometry_language::Language;
use lexometry_lexicon::{ErrorKind, Lexicon, LexiconMethod};
use proptest::{prelude::*, test_runner::RngSeed};

const REPAIRING: [LexiconMethod; 2] = [LexiconMethod::Alignment, LexiconMethod::LogLikelihood];
const VERBS: [(&str, &str); 5] = [
    ("open", "öffne"),
    ("close", "schließe"),
    ("copy", "kopiere"),
    ("print", "drucke"),
    ("hide", "verbirg"),
];
const NOUNS: [(&str, &str); 7] = [
    ("file", "Datei"),
    ("image", "Bild"),
    ("clipboard", "Klemm Brett"),
    ("dialog box", "Dialogfeld"),
    ("window", "Fenster"),
    ("red image", "rotes Bild"),
    ("red window", "rotes Fenster"),
];

/// Every verb with every noun. Only the English has *the*, and both sides have a placeholder.
fn manual() -> Vec<(String, String)> {
    let pairs = VERBS
        .iter()
        .flat_map(|verb| NOUNS.iter().map(move |noun| (verb, noun)));
    let sentences = pairs.map(|(verb, noun)| {
        (
            format!("{} the {}: %s", verb.0, noun.0),
            format!("{} {}: %s", verb.1, noun.1),
        )
    });
    sentences
        .chain(VERBS.map(|verb| (verb.0.into(), verb.1.into())))
        .collect()
}

fn bitext(pairs: &[(impl AsRef<str>, impl AsRef<str>)]) -> Bitext {
    let source = Corpus::from_segments(pairs.iter().map(|pair| &pair.0)).unwrap();
    let target = Corpus::from_segments(pairs.iter().map(|pair| &pair.1)).unwrap();
    Bitext::new(
        source.with_language(Language::ENGLISH),
        target.with_language(Language::GERMAN),
    )
    .unwrap()
}

fn learn(method: LexiconMethod, pairs: &[(String, String)]) -> Lexicon {
    Lexicon::builder()
        .method(method)
        .build(&bitext(pairs))
        .unwrap()
}

fn best<'a>(lexicon: &'a Lexicon, source: &str) -> Option<(&'a str, usize)> {
    lexicon
        .best(source)
        .map(|it| (it.target.as_str(), it.frequency))
}

fn tsv(lexicon: &Lexicon) -> String {
    let mut out = Vec::new();
    lexicon.write_tsv(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn a_term_is_spelled_as_a_whole_and_not_word_by_word() {
    let mut pairs = manual();
    for verb in VERBS {
        for side in ["left", "right"] {
            pairs.push((
                format!("{} {side}: Box", verb.0),
                format!("{} {side}: Kiste", verb.1),
            ));
        }
    }
    let lexicon = learn(LexiconMethod::Alignment, &pairs);
    assert_eq!(lexicon.best("box").unwrap().source, "Box");
    assert_eq!(lexicon.best("dialog box").unwrap().source, "dialog box");
}

#[test]
fn partial_matches_are_repaired_and_terms_found_on_either_side() {
    for method in REPAIRING {
        let lexicon = learn(method, &manual());
        assert_eq!(best(&lexicon, "close"), Some(("schließe", 8)), "{method:?}");
        assert_eq!(
            best(&lexicon, "clipboard"),
            Some(("Klemm Brett", 5)),
            "{method:?}"
        );
        assert_eq!(
            best(&lexicon, "Dialog Box"),
            Some(("Dialogfeld", 5)),
            "{method:?}"
        );
        assert_eq!(
            best(&lexicon, "red image"),
            Some(("rotes Bild", 5)),
            "{method:?}"
        );
        assert_eq!(best(&lexicon, "box"), None, "{method:?}");
    }
}

#[test]
fn a_dictionary_guides_the_aligner_and_changes_nothing_else() {
    let pairs = bitext(&[("red wine", "Wein rot")]);
    let builder = Lexicon::builder().min_frequency(1);
    let known = WordPairs::from_iter([("red", "rot"), ("wine", "Wein")]);
    let guided = builder.dictionary(known).build(&pairs).unwrap();
    assert_eq!(best(&guided, "red"), Some(("rot", 1)));

    let unguided = Lexicon::builder().dictionary(WordPairs::default());
    assert_eq!(
        unguided.build(&bitext(&manual())).unwrap(),
        learn(LexiconMethod::Alignment, &manual())
    );
}

#[test]
fn words_without_a_translation_and_placeholders_are_never_entries() {
    for method in REPAIRING {
        let lexicon = learn(method, &manual());
        assert_eq!(lexicon.untranslated_source(), ["the"], "{method:?}");
        assert!(
            !tsv(&lexicon).contains('%') && !tsv(&lexicon).contains("the"),
            "{method:?}"
        );
    }
    assert!(!tsv(&learn(LexiconMethod::Zhou, &manual())).contains('%'));
}

#[test]
fn identical_pairs_count_once_unless_repeats_are_kept() {
    let (once, mut repeated) = (manual(), manual());
    repeated.extend(vec![once[0].clone(); 100]);
    assert_eq!(
        learn(LexiconMethod::Alignment, &repeated),
        learn(LexiconMethod::Alignment, &once)
    );
    let kept = Lexicon::builder()
        .keep_repeats(true)
        .build(&bitext(&repeated))
        .unwrap();
    assert_eq!(best(&kept, "file"), Some(("Datei", 105)));
}

#[test]
fn empty_sides_and_untranslated_pairs_change_nothing_but_the_rows() {
    let unusable = [
        ("open the file", ""),
        ("", ""),
        ("open the red file", "open the red file"),
    ];
    let mut pairs = unusable
        .map(|(source, target)| (source.into(), target.into()))
        .to_vec();
    pairs.extend(manual());
    let lexicon = learn(LexiconMethod::Alignment, &pairs);
    assert_eq!(
        tsv(&lexicon),
        tsv(&learn(LexiconMethod::Alignment, &manual()))
    );
    for translation in &lexicon {
        let example = &translation.examples[0];
        assert_eq!(
            pairs[example.row],
            (example.source.clone(), example.target.clone())
        );
        assert!(example.target.contains(&translation.target) && translation.score.is_finite());
    }
    for method in [
        LexiconMethod::Alignment,
        LexiconMethod::LogLikelihood,
        LexiconMethod::Zhou,
    ] {
        assert!(learn(method, &[]).is_empty() && learn(method, &pairs[..3]).is_empty());
    }
}

#[test]
fn neither_the_order_of_pairs_nor_the_threads_matter() {
    let reversed: Vec<_> = manual().into_iter().rev().collect();
    for method in [
        LexiconMethod::Alignment,
        LexiconMethod::LogLikelihood,
        LexiconMethod::Zhou,
    ] {
        let on = |threads, pairs: &[_]| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| tsv(&learn(method, pairs)))
        };
        assert_eq!(on(1, &manual()), on(4, &reversed));
    }
}

#[test]
fn case_is_folded_unless_asked_for() {
    let pairs = [
        ("the Bill", "Wilhelm"),
        ("a Bill", "Wilhelm"),
        ("the bill", "Rechnung"),
        ("a bill", "Rechnung"),
    ];
    let sources = |case| {
        let lexicon = Lexicon::builder()
            .case(case)
            .build(&bitext(&pairs))
            .unwrap();
        let found = lexicon
            .translations("bill")
            .map(|it| format!("{} {}", it.source, it.target));
        found.collect::<Vec<_>>()
    };
    assert_eq!(sources(Case::Folded), ["bill Rechnung", "bill Wilhelm"]);
    assert_eq!(sources(Case::Written), ["Bill Wilhelm", "bill Rechnung"]);
}

#[test]
fn inflected_words_are_entered_under_their_lemmas() {
    let words = bitext(&[("house", "Haus"), ("house", "Hauses"), ("dog", "Hund")]);
    let target = words
        .target()
        .corpus()
        .with_layer("lemma", ["Haus", "Haus", "_"])
        .unwrap();
    let lemmas = Bitext::new(words.source().clone(), target).unwrap();
    let lexicon = Lexicon::builder().min_frequency(1).build(&lemmas).unwrap();
    assert_eq!(
        (best(&lexicon, "house"), best(&lexicon, "dog")),
        (Some(("Haus", 2)), Some(("Hund", 1)))
    );
}

#[test]
fn a_lexicon_converts_to_tables_and_dictionaries() {
    let lexicon = learn(LexiconMethod::Alignment, &manual());
    let read = WordPairs::read(Source::reader("lexicon.tsv", tsv(&lexicon).as_bytes())).unwrap();
    assert_eq!(
        (read.len(), &read),
        (lexicon.len(), &lexicon.to_word_pairs())
    );
    let dictionary = lexicon.to_dictionary().unwrap();
    let entry = dictionary
        .entries()
        .iter()
        .find(|entry| entry.headword == "file")
        .unwrap();
    assert_eq!(
        (&entry.translations[..], entry.frequency),
        (&["Datei".to_owned()][..], Some(5))
    );
}

#[test]
fn tbx_keeps_text_as_text_and_needs_languages() {
    let pairs = [
        ("file <b>", "Datei & \"x\""),
        ("file", "Datei"),
        ("dog", "Hund"),
    ];
    let mut out = Vec::new();
    Lexicon::builder()
        .build(&bitext(&pairs))
        .unwrap()
        .write_tbx(&mut out)
        .unwrap();
    let tbx = String::from_utf8(out).unwrap();
    assert!(
        tbx.contains("<langSet xml:lang=\"de\"><tig><term>Datei</term>"),
        "{tbx}"
    );
    assert!(
        tbx.contains(">file &lt;b&gt;<") && tbx.contains(">Datei &amp; &quot;x&quot;<"),
        "{tbx}"
    );

    let unnamed = Lexicon::builder()
        .build(&Bitext::from_pairs(pairs).unwrap())
        .unwrap();
    assert_eq!(
        unnamed.write_tbx(Vec::new()).unwrap_err().kind(),
        ErrorKind::Parameter
    );
}

#[test]
fn bad_options_huge_pairs_and_cancelling_are_errors() {
    let manual = bitext(&manual());
    assert_eq!(
        Lexicon::builder()
            .max_translations(0)
            .build(&manual)
            .unwrap_err()
            .kind(),
        ErrorKind::Parameter
    );
    let stop = |_: &str, _: usize, _: usize| ControlFlow::Break(());
    assert_eq!(
        Lexicon::builder()
            .progress(stop)
            .build(&manual)
            .unwrap_err()
            .kind(),
        ErrorKind::Cancelled
    );
    let huge = bitext(&[("word ".repeat(5001), "Wort")]);
    let refused = Lexicon::builder()
        .method(LexiconMethod::Zhou)
        .build(&huge)
        .unwrap_err();
    assert!(refused.to_string().contains("5001"), "{refused}");
    assert!(
        "giza"
            .parse::<LexiconMethod>()
            .unwrap_err()
            .to_string()
            .contains("log-likelihood")
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn zhou_follows_its_equations(
        pairs in prop::collection::vec(("(s[a-d]x ){1,4}", "(t[a-g]x ){1,5}"), 0..12),
    ) {
        let mut counts: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
        for (source, target) in &pairs {
            for word in source.split_whitespace() {
                target.split_whitespace().for_each(|other| {
                    *counts.entry(word).or_default().entry(other).or_default() += 1
                });
            }
        }
        let builder = Lexicon::builder()
            .method(LexiconMethod::Zhou).repair(false).keep_repeats(true);
        let lexicon = builder.build(&bitext(&pairs)).unwrap();
        for (word, partners) in counts {
            let frequency: usize = pairs.iter().map(|pair| pair.0.matches(word).count()).sum();
            let share = |count: usize| count as f64 / partners.values().sum::<usize>() as f64;
            let mut expected: Vec<_> = partners.values().map(|&count| share(count)).collect();
            expected.sort_by(|a, b| b.total_cmp(a));
            expected.truncate(if frequency >= 3 { 5 } else { 0 });
            let found = lexicon
                .translations(word)
                .map(|it| share(partners[it.target.as_str()]));
            prop_assert_eq!(&found.collect::<Vec<_>>(), &expected);
            prop_assert_eq!(
                lexicon
                    .translations(word)
                    .map(|it| it.score)
                    .collect::<Vec<_>>(),
                expected
            );
        }
    }
}
