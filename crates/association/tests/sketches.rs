//! Word sketches, held equal to a plain count over a treebank.

use std::collections::BTreeMap;

use lexometry_association::{ErrorKind, Result, SketchGrammar, SketchRow, Sketcher};
use lexometry_corpus_index::{Corpus, Format, Position, Reader, Source, Span};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

/// A lemma, its tag, the number of its head from one, and its relation.
type Word = (&'static str, &'static str, usize, &'static str);

fn read(format: Format, text: &str) -> Corpus {
    Reader::new()
        .format(format)
        .read([Source::reader("in", text.as_bytes())])
        .unwrap()
}

fn treebank(sentences: &[Vec<Word>]) -> Corpus {
    let mut text = String::new();
    for sentence in sentences {
        for (id, (lemma, tag, head, deprel)) in (1..).zip(sentence) {
            text += &format!("{id}\t{lemma}s\t{lemma}\t{tag}\t_\t_\t{head}\t{deprel}\t_\t_\n");
        }
        text += "\n";
    }
    read(Format::Conllu, &text)
}

/// In each sentence the first word is the root, and any `case` stands alone before its head.
fn sentences() -> impl Strategy<Value = Vec<Vec<Word>>> {
    let deprels = select(&["obj", "amod", "obl", "nsubj:pass", "det", "punct"][..]);
    let word = (
        select(&["a", "b", "c"][..]),
        select(&["N", "V"][..]),
        0..9usize,
        deprels,
    );
    let preposition = proptest::option::of(select(&["in", "on"][..]));
    let sentence = vec((word, preposition), 1..6).prop_map(|words| {
        let (mut sentence, mut heads) = (vec![("a", "V", 0, "root")], vec![1]);
        for ((lemma, tag, head, deprel), preposition) in words {
            sentence.extend(preposition.map(|it| (it, "P", sentence.len() + 2, "case")));
            sentence.push((lemma, tag, heads[head % heads.len()], deprel));
            heads.push(sentence.len());
        }
        sentence
    });
    vec(sentence, 1..40)
}

/// Every triple, with the tag of its word.
fn triples(sentences: &[Vec<Word>]) -> Vec<(&str, &str, String, &str)> {
    let mut triples = Vec::new();
    for sentence in sentences {
        for (id, &(lemma, tag, head, deprel)) in (1..).zip(sentence) {
            let preposition = sentence.iter().find(|it| it.2 == id && it.3 == "case");
            let relation = match (deprel, preposition) {
                ("root" | "case" | "det" | "punct", _) => continue,
                ("obl", Some(preposition)) => format!("obl:{}", preposition.0),
                _ => deprel.into(),
            };
            let (head, head_tag, ..) = sentence[head - 1];
            triples.push((lemma, tag, format!("{relation}_of"), head));
            triples.push((head, head_tag, relation, lemma));
        }
    }
    triples
}

/// The frequency and the score of each relation and collocate.
fn plain_sketch(
    sentences: &[Vec<Word>],
    word: &str,
    tag: Option<&str>,
) -> BTreeMap<(String, String), (usize, f64)> {
    let all = triples(sentences);
    let own: Vec<_> = all
        .iter()
        .filter(|it| it.0 == word && tag.is_none_or(|tag| it.1 == tag))
        .collect();
    let row = |(_, _, relation, collocate): &(_, _, String, &str)| {
        let in_relation = own.iter().filter(|it| it.2 == *relation);
        let frequency = in_relation.clone().filter(|it| it.3 == *collocate).count();
        let in_context = all
            .iter()
            .filter(|it| it.2 == *relation && it.3 == *collocate);
        let dice = 2.0 * frequency as f64 / (in_relation.count() + in_context.count()) as f64;
        (
            (relation.clone(), collocate.to_string()),
            (frequency, 14.0 + dice.log2()),
        )
    };
    own.iter().copied().map(row).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

    #[test]
    fn sketches_and_differences_equal_a_plain_count(sentences in sentences(), tag in proptest::option::of(Just("V"))) {
        let sketcher = tag.iter().fold(Sketcher::new(treebank(&sentences)), |it, tag| it.pos(tag)).min_frequency(1);
        let [own, other] = ["a", "b"].map(|word| plain_sketch(&sentences, word, tag));
        let rows = sketcher.sketch("a").unwrap().into_iter();
        let found: BTreeMap<_, _> = rows.map(|it| ((it.relation, it.collocate), (it.frequency, it.score))).collect();
        prop_assert_eq!(&found, &own);
        let difference = sketcher.difference("a", "b").unwrap();
        prop_assert_eq!(difference.len(), own.len() + other.keys().filter(|it| !own.contains_key(it)).count());
        for row in difference {
            let key = (row.relation, row.collocate);
            prop_assert_eq!(row.score.map(|it| (row.frequency, it)), own.get(&key).copied());
            prop_assert_eq!(row.other_score.map(|it| (row.other_frequency, it)), other.get(&key).copied());
        }
    }

    #[test]
    fn similar_words_equal_comparing_whole_sketches(sentences in sentences()) {
        let own = plain_sketch(&sentences, "a", Some("V"));
        let similar = Sketcher::new(treebank(&sentences)).pos("v").min_frequency(1).similar("a").unwrap();
        for word in ["b", "c"] {
            let other = plain_sketch(&sentences, word, Some("V"));
            let shared = own.iter().filter_map(|(key, a)| Some((a.1, other.get(key)?.1)));
            let shared: f64 = shared.map(|(a, b)| a + b - (a - b) * (a - b) / 50.0).sum();
            let expected = shared / own.values().chain(other.values()).map(|it| it.1).sum::<f64>().max(1.0);
            let found = similar.iter().find(|it| it.word == word).map_or(0.0, |it| it.score);
            prop_assert!((found - expected).abs() < 1e-9);
        }
    }
}

fn shown(rows: &[SketchRow]) -> Vec<String> {
    rows.iter()
        .map(|it| format!("{} {}: {}", it.relation, it.collocate, it.example))
        .collect()
}

#[test]
fn a_preposition_of_several_words_is_one_name_and_part_of_the_example() -> Result<()> {
    let corpus = treebank(&[vec![
        ("because", "P", 3, "case"),
        ("of", "P", 1, "fixed"),
        ("rain", "N", 4, "obl"),
        ("run", "V", 0, "root"),
        ("out", "P", 7, "case"),
        ("of", "P", 7, "case"),
        ("town", "N", 4, "obl"),
    ]]);
    let rows = Sketcher::new(&corpus).min_frequency(1).sketch("run")?;
    assert_eq!(
        shown(&rows),
        [
            "obl:because_of rain: becauses ofs rains runs",
            "obl:out_of town: runs outs ofs towns"
        ]
    );
    assert_eq!(
        rows[1].concordance(&corpus)?.lines().next().unwrap().left(),
        "becauses ofs rains"
    );
    // A link counts only if the view has all of it.
    let part = corpus.view().within([Span::new(Position(2), Position(7))]);
    assert_eq!(Sketcher::new(part).min_frequency(1).sketch("run")?.len(), 1);
    Ok(())
}

#[test]
fn the_universal_grammar_finds_heads_past_their_modifiers() -> Result<()> {
    let text = "we/PRON brew/VERB a/DET strong/ADJ ,/PUNCT hot/ADJ herb/NOUN tea/NOUN\n\
                pots/NOUN of/ADP strong/ADJ tea/NOUN\nstrong/ADJ tea/NOUN was/AUX served/VERB";
    let sketcher = Sketcher::new(read(Format::Tagged, text)).min_frequency(1);
    let expected = [
        "amod strong: strong tea",
        "amod hot: hot herb tea",
        "compound herb: herb tea",
        "nmod:of_of pots: pots of strong tea",
        "nsubj:pass_of served: tea was served",
        "obj_of brew: brew a strong , hot herb tea",
    ];
    assert_eq!(shown(&sketcher.sketch("tea")?), expected);
    assert_eq!(
        shown(&sketcher.clone().per_relation(1).top(2).sketch("tea")?),
        [expected[2], expected[5]]
    );
    let of_brew = |sketcher: Sketcher| sketcher.sketch("brew").map(|rows| rows.len());
    assert_eq!(
        (
            of_brew(sketcher.clone())?,
            of_brew(sketcher.clone().keep_pronouns(false))?
        ),
        (2, 1)
    );
    let near = sketcher.clone().keep_distant(false).sketch("tea")?;
    assert!(near.iter().all(|row| row.collocate != "brew"));
    assert!(near.iter().any(|row| row.collocate == "served"));
    assert!(sketcher.sketch("coffee")?.is_empty());
    assert!(
        sketcher
            .pos("NN")
            .sketch("tea")
            .unwrap_err()
            .to_string()
            .contains("NOUN")
    );
    Ok(())
}

#[test]
fn other_tags_need_a_grammar_of_their_own() -> Result<()> {
    let sketcher = Sketcher::new(read(Format::Tagged, "tea/NN and/CC cake/NN")).min_frequency(1);
    assert!(
        sketcher
            .sketch("tea")
            .unwrap_err()
            .to_string()
            .contains("Universal tags")
    );
    let grammar = "\u{feff}# pairs\r\n*SYMMETRIC\r\n=and/or\r\n\t1:[pos='NN'] [pos='CC'] 2:[]\r\n";
    let sketcher = sketcher.grammar(grammar.parse()?);
    assert_eq!(
        shown(&sketcher.sketch("cake")?),
        ["and/or tea: tea and cake"]
    );
    for (text, line, message) in [
        ("1:[] 2:[]", Some(1), "`=amod`"),
        ("=a\n\n1:[] x:[]", Some(3), "the dependent 2"),
        ("=a\n1:[] 2:[", Some(2), "expected"),
        ("=a/", Some(1), "name"),
        ("# nothing", None, "no queries"),
    ] {
        let error = text.parse::<SketchGrammar>().unwrap_err();
        assert_eq!(
            (error.kind(), error.place().line),
            (ErrorKind::Syntax, line),
            "{error}"
        );
        assert!(error.to_string().contains(message), "{error}");
    }
    Ok(())
}
