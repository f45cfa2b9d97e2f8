//! Frasse-1 and Su's classifier, as their papers have them.

use std::collections::BTreeSet;

use lexometry_corpus_index::{Bitext, Corpus, Language, Text};
use lexometry_termextract::{
    LanguageFilter, Ranking, Result, TermClassifier, TermExtractor, TermFeatures, UnitExtractor,
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

fn units(extractor: UnitExtractor, lines: &[impl AsRef<str>]) -> BTreeSet<String> {
    let text = Corpus::from_segments(lines)
        .unwrap()
        .with_language(Language::ENGLISH);
    let units = extractor.extract(text).unwrap();
    units.into_iter().map(|unit| unit.text).collect()
}

#[test]
fn the_first_filter_prohibits_nothing_and_lets_a_preposition_begin() {
    let lines = [
        "if in design view, you can",
        "then label that you drag to a",
    ]
    .repeat(2);
    let expected = ["in design view", "label that you drag"].map(String::from);
    assert_eq!(units(UnitExtractor::frasse_1(), &lines), expected.into());
    assert_eq!(
        units(UnitExtractor::new().min_entropy(0.0), &lines),
        ["design view".into()].into()
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::with_cases(64)
    })]

    #[test]
    fn frasse_1_equals_stripping_each_maximal_string(
        lines in vec(vec(select(&["cat", "dog", "if", "the"][..]), 1..7), 1..9),
    ) {
        let strings = || lines.iter().flat_map(|line| (2..7).flat_map(|len| line.windows(len)));
        let count = |string: &[&str]| strings().filter(|&other| other == string).count();
        let is_subsumed = |string: &[&str], others: &[&[&str]]| {
            let holds = |other: &[&str]| {
                other != string && other.windows(string.len()).any(|it| it == string)
            };
            others.iter().any(|other| holds(other) && count(other) == count(string))
        };
        let repeated: Vec<_> = strings().filter(|string| count(string) > 1).collect();
        let mut stripped = Vec::new();
        for mut string in repeated.iter().copied().filter(|it| !is_subsumed(it, &repeated)) {
            while let ["if", rest @ ..] | [rest @ .., "if" | "the"] = string {
                string = rest;
            }
            stripped.extend((string.len() > 1).then_some(string));
        }
        let kept = stripped.iter().filter(|it| !is_subsumed(it, &stripped));
        let expected: BTreeSet<_> = kept.map(|string| string.join(" ")).collect();

        let filter = LanguageFilter::parse(&Text::new("filter", "function: if\nnon_ender: the"))?;
        let lines = Vec::from_iter(lines.iter().map(|line| line.join(" ")));
        prop_assert_eq!(units(UnitExtractor::frasse_1().filter(filter), &lines), expected);
    }
}

#[test]
fn a_part_of_a_bitext_keeps_its_rows_in_units() -> Result<()> {
    let pairs = [
        ("x", "y"),
        ("a last name", "efternamn"),
        ("", "tom"),
        ("no last name", "inget"),
    ];
    let part = Bitext::from_pairs(pairs)?.filter(|row| row > 0);
    let units = UnitExtractor::new().rewrite_bitext(&part)?;
    let lens = units
        .pairs()
        .map(|(source, target)| (source.len(), target.len()));
    assert_eq!(Vec::from_iter(lens), [(2, 1), (0, 1), (2, 1)]);
    Ok(())
}

#[test]
fn the_papers_classifier_goes_by_frequency_and_survives_a_file() -> Result<()> {
    let text = |term: &str| {
        let places = ["red door", "old gate", "big wall"];
        Corpus::from_segments(places.map(|place| format!("The {term} is by the {place}.")))
    };
    let pairs = TermExtractor::new().min_len(2).max_len(2);
    let known = [(text("wind farm")?, ["wind farm"])];
    let trained = TermClassifier::train_on(TermFeatures::Paper, &pairs, known)?;
    let file = tempfile::NamedTempFile::new()?;
    trained.save(&file)?;
    let fixture = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/classifier-3.lxm"
    );
    for classifier in [
        trained,
        TermClassifier::open(&file)?,
        TermClassifier::open(fixture)?,
    ] {
        let terms = pairs
            .clone()
            .ranking(Ranking::Classifier(classifier))
            .extract(text("gear box")?)?;
        assert_eq!(terms[0].text, "gear box");
        // Nothing else tells the other three apart.
        assert!(terms[1].score == terms[3].score && terms[1].score < terms[0].score);
    }
    Ok(())
}
