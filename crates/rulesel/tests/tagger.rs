//! The tagger, Lin's features and CoNLL-U output.

mod common;

use lexometry_corpus_index::{Case, Corpus, Format, Position, Reader, Source};
use lexometry_rulesel::{
    Cart, Decider, ErrorKind, Labels, LinFeatures, Pruning, TagLexicon, Tagger, rewrite_conllu,
    write_conllu,
};
use proptest::{collection::vec, prelude::*};

fn read(format: Format, text: &str) -> Corpus {
    Reader::new()
        .format(format)
        .read([Source::reader("text", text.as_bytes())])
        .unwrap()
}

fn tags(corpus: &Corpus) -> String {
    let view = corpus.view().layer("pos").unwrap().case(Case::Written);
    Vec::from_iter((0..corpus.len() as u32).map(|at| view.word_at(Position(at)))).join(" ")
}

/// *run* is ambiguous, and the other content words occur once each.
fn treebank() -> Corpus {
    let lines = ('a'..='z').map(|c| {
        let ambiguous = "the/DET run/NOUN\nwe/PRON run/VERB\nwe/PRON do/AUX n't/PART run/VERB";
        format!("{ambiguous}\n{c}{c}ing/VERB {c}{c}{c}ly/ADV\n{c}{c}{c}ly/ADV {c}{c}ing/VERB\n")
    });
    read(Format::Tagged, &lines.collect::<String>())
}

#[test]
fn ambiguous_unknown_and_contracted_words_are_tagged() {
    let tagger = common::on_any_threads(|| {
        Tagger::trainer()
            .min_frequency(20)
            .train(&treebank())
            .unwrap()
    });
    let text = Corpus::from_segments(["The run", "", "we don’t run", "slowly walking"]).unwrap();
    assert_eq!(
        tags(&tagger.tag(&text).unwrap()),
        "DET NOUN PRON AUX VERB ADV VERB"
    );
    assert_eq!(tagger.explain("The"), Decider::Fixed("DET"));
    assert!(matches!(tagger.explain("zebra"), Decider::Unknown(_)));
}

#[test]
fn tags_in_the_input_are_not_looked_at() {
    let tagger = Tagger::train(&treebank()).unwrap();
    assert_eq!(
        tags(
            &tagger
                .tag(&read(Format::Tagged, "the/PRON run/VERB"))
                .unwrap()
        ),
        "DET NOUN"
    );
}

#[test]
fn lemmas_come_from_the_table_and_from_endings() {
    let pairs = "made/make carried/carry hurried/hurry baked/bake liked/like walked/walk \
                 talked/talk asked/ask hike/hike Walked/walk";
    let (words, lemmas): (Vec<_>, Vec<_>) =
        pairs.split(' ').filter_map(|it| it.split_once('/')).unzip();
    let verbs = |words: &[&str]| {
        let corpus = Corpus::from_segments(words).unwrap();
        corpus.with_layer("pos", vec!["VERB"; words.len()]).unwrap()
    };
    let tagger = Tagger::train(&verbs(&words).with_layer("lemma", lemmas).unwrap()).unwrap();
    let text = verbs(&["Made", "Married", "hiked", "parked", "é"]);
    let lemmas = |corpus: Corpus| {
        let view = corpus.view().layer("lemma").unwrap().case(Case::Written);
        view.phrase(view.spans()[0])
    };
    assert_eq!(lemmas(tagger.tag(&text).unwrap()), "make marry hike park é");

    let given = text
        .with_layer("lemma", ["MAKE", "b", "c", "d", "e"])
        .unwrap();
    assert_eq!(lemmas(tagger.tag(&given).unwrap()), "MAKE b c d e");
    assert_eq!(tagger.evaluate_lemmas(&given).unwrap(), Some(0.2));

    let blank = "1\tmade\t_\t_\t_\t_\t_\t_\t_\t_\n";
    let (tagged, mut filled) = (
        tagger.tag(&read(Format::Conllu, blank)).unwrap(),
        Vec::new(),
    );
    rewrite_conllu(blank, &tagged, &mut filled).unwrap();
    assert!(filled.starts_with(b"1\tmade\tmake\tVERB\t_"));
}

#[test]
fn the_lexicon_sums_thousands_of_tags() {
    let lines = (0..3000).map(|tag| format!("Word/T{tag} word/T{}\n", tag % 2));
    let lexicon = TagLexicon::train(&read(Format::Tagged, &String::from_iter(lines))).unwrap();
    let counts = lexicon.counts("WORD");
    assert_eq!(counts.len(), 3000);
    assert_eq!(counts[..3], [("T0", 1501), ("T1", 1501), ("T10", 1)]);
}

#[test]
fn training_needs_tags() {
    let untagged = Corpus::from_segments(["no tags"]).unwrap();
    common::assert_fails(Tagger::train(&untagged), ErrorKind::Parameter, "`pos`");
    let blank = untagged.with_layer("pos", ["_", "_"]).unwrap();
    common::assert_fails(Tagger::train(&blank), ErrorKind::Parameter, "to learn from");
}

#[test]
fn lins_features_measure_within_the_sentence() {
    let corpus = read(
        Format::Tagged,
        "Go/VB far/RB out/RP of/IN town/NN\nout/IN\nsee/VB",
    );
    let table = LinFeatures::new()
        .table(&corpus, &[Position(2), Position(5), Position(5)])
        .unwrap();
    let question = |column| {
        let table = table.columns(&[column]).unwrap();
        let tree = Cart::new()
            .pruning(Pruning::None)
            .classify(&table, &Labels::new(["RP", "IN", "IN"]));
        tree.unwrap()
            .explain(&table, 0)
            .unwrap()
            .conditions
            .concat()
    };
    let expected = [
        r#"previous tag is "RB""#,
        r#"next tag is "IN""#,
        r#"tag two before is "VB""#,
        r#"tag two after is "NN""#,
        "",
        r#"previous word is "far""#,
        r#"next word is "of""#,
        "words before > 1",
        "words after > 1",
        "distance to the next noun is not missing",
        "distance from the last verb is not missing",
        "",
    ];
    assert_eq!(Vec::from_iter((0..12).map(question)), expected);
}

#[test]
fn conllu_keeps_all_but_the_tags() {
    let text = "# text = du x\n1-2\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n\
                1\tde\tde\tOLD\tP\t_\t0\troot\t_\t_\n\
                2\tle\tle\tOLD\tD\t_\t1\tdet\t_\t_\n3\tx\tx\tOLD\tN\t_\t1\tobj\t_\t_\n\n";
    let corpus = read(Format::Conllu, text)
        .with_layer("pos", ["NEW"; 3])
        .unwrap();
    let mut written = Vec::new();
    write_conllu(&corpus, &mut written).unwrap();
    assert!(
        String::from_utf8(written)
            .unwrap()
            .ends_with(&text.replace("OLD", "NEW"))
    );

    let text = text.replace(
        "\n\n",
        "\r\n3.1\ty\ty\tEMPTY\t_\t_\t_\t_\t1:dep\tNote=1\n\n",
    );
    let mut rewritten = Vec::new();
    rewrite_conllu(&text, &corpus, &mut rewritten).unwrap();
    assert_eq!(
        String::from_utf8(rewritten).unwrap(),
        text.replace("OLD", "NEW")
    );
    common::assert_fails(
        rewrite_conllu("", &corpus, Vec::new()),
        ErrorKind::Parameter,
        "expected ",
    );
}

proptest! {
    #![proptest_config(common::config(16))]

    #[test]
    fn any_text_gets_only_tags_from_training(
        train in "(([ab'é]{1,3}/[XY] ){1,4}\n){1,6}",
        text in vec("[ab'’é中 .-]{0,12}", 0..4),
    ) {
        let tagger = Tagger::train(&read(Format::Tagged, &train)).unwrap();
        let text = Corpus::from_segments(text).unwrap();
        let tags = tags(&tagger.tag(&text).unwrap());
        prop_assert_eq!(
            tags.split_whitespace()
                .filter(|tag| train.contains(tag))
                .count(),
            text.len()
        );
    }
}
