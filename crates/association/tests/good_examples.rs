//! Each flaw costs a sentence its place.

use lexometry_association::{Flaw, GoodExamples, Result};
use lexometry_concordance::Query;
use lexometry_corpus_index::{Corpus, CorpusBuilder, Language};

const GOOD: &str = "Most people drink a cup of tea in the morning.";

/// The sentences with `tea` in their order, from a corpus in which their other words are common.
fn ranked(ranker: GoodExamples, sentences: &[&str]) -> Result<Vec<String>> {
    let mut builder = CorpusBuilder::new();
    builder.set_language(Language::ENGLISH);
    for sentence in sentences {
        let background = sentence.replace("tea", "it").replace("samovar", "pot");
        builder.push_text(sentence).push_text(&background);
    }
    let corpus = builder.finish()?;
    let hits = ranker.rank(Query::parse("tea")?.find(&corpus)?)?;
    Ok(hits
        .spans()
        .map(|hit| corpus.text(corpus.sentence_at(hit.start)))
        .collect())
}

#[test]
fn each_flaw_counts_as_much_as_its_weight() -> Result<()> {
    for (flaw, flawed) in [
        (
            "fragment",
            "our guests like their tea with some warm milk at night",
        ),
        ("length", "Children like tea."),
        (
            "rare-words",
            "Old farmers still make their tea with water from a samovar.",
        ),
        (
            "pronoun",
            "They always serve their tea with some milk at night.",
        ),
        (
            "address",
            "Order all your tea from www.example.com before the winter comes.",
        ),
        (
            "debris",
            "Our guests want their tea >>> with some warm milk at night.",
        ),
        (
            "names",
            "Guests from New York want their tea with some warm milk.",
        ),
    ] {
        let only = |weight| {
            let others = "fragment length rare-words no-collocate pronoun address debris names";
            let silent = others.split(' ').fold(GoodExamples::new(), |it, name| {
                it.weight(name.parse().unwrap(), 0.0)
            });
            silent.weight(flaw.parse().unwrap(), weight)
        };
        assert_eq!(
            ranked(only(1.0), &[flawed, GOOD])?,
            [GOOD, flawed],
            "{flaw}"
        );
        assert_eq!(
            ranked(only(-1.0), &[GOOD, flawed])?,
            [flawed, GOOD],
            "{flaw}"
        );
    }
    assert!(ranked(GoodExamples::new().weight(Flaw::Names, f64::NAN), &[GOOD]).is_err());
    Ok(())
}

#[test]
fn a_typical_collocate_wins_and_near_duplicates_appear_once() -> Result<()> {
    let sentences = [
        "Most people would not put any tea in a glass.",
        GOOD,
        "Most people drink a cup of tea in the evening.",
        "cup of tea, cup of tea",
    ];
    assert_eq!(
        ranked(GoodExamples::new(), &sentences)?,
        [GOOD, sentences[0], sentences[3]]
    );
    assert_eq!(ranked(GoodExamples::new().top(1), &sentences)?, [GOOD]);
    let nothing = Query::parse("tea")?.find(Corpus::from_segments([""; 0])?)?;
    assert!(GoodExamples::new().rank(nothing)?.is_empty());
    Ok(())
}

#[test]
fn a_misspelling_that_a_treebank_marks_counts_as_debris() -> Result<()> {
    let corpus = Corpus::from_segments(["We like there tea.", "We like some tea."])?;
    let feats = (0..10).map(|at| if at == 2 { "Typo=Yes" } else { "_" });
    let hits = Query::parse("tea")?.find(corpus.with_layer("feats", feats)?)?;
    let best = GoodExamples::new().top(1).rank(hits)?;
    assert_eq!(best.hits()[0].span.start.index(), 8);
    Ok(())
}
