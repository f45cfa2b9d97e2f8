//! The least accuracy of each learner on seeded, made-up data. A floor is a little under what is
//! measured, so that it notices a collapse and not a nudge.

use lexometry_corpus_index::Bitext;
use lexometry_language::Language;
use lexometry_lexicon::{
    Dictionary, Entry, LabelledWords, Lexicon, LexiconMethod, MorphologyLearner, MorphologyTrainer,
    Sense, Thesaurus, ThesaurusMethod,
};
use lexometry_rulesel::CrossValidation;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};

const CONCEPTS: u8 = 60;

/// One of a concept's two source words, in Latin letters.
fn source_word(concept: u8, synonym: u8) -> String {
    let letters = [concept % 20, concept / 20 + 3 * synonym, 16, 25];
    letters.map(|at| char::from(b'a' + at)).iter().collect()
}

/// A concept's target word, in Greek letters.
fn target_word(concept: u8) -> String {
    let letter = |at| char::from_u32(u32::from('α') + u32::from(at)).unwrap();
    [concept % 15, concept / 15, 13, 7]
        .map(letter)
        .iter()
        .collect()
}

/// Lists of concepts, the low ones commoner. The target has them in any order, and one in eight
/// wrong.
fn pairs(count: usize, seed: u64) -> Vec<(String, String)> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut pair = |_| {
        let (mut source, mut target) = (Vec::new(), Vec::new());
        for _ in 0..random.random_range(2..7) {
            let [first, second, wrong] = [(); 3].map(|()| random.random_range(0..CONCEPTS));
            let concept = first.min(second);
            source.push(source_word(concept, random.random_ratio(1, 3).into()));
            target.push(target_word(if random.random_ratio(1, 8) {
                wrong
            } else {
                concept
            }));
        }
        target.shuffle(&mut random);
        (source.join(", "), target.join(", "))
    };
    (0..count).map(&mut pair).collect()
}

fn bitext(pairs: Vec<(String, String)>) -> Bitext {
    let bitext = Bitext::from_pairs(pairs).unwrap();
    bitext.with_languages(Language::ENGLISH, "el".parse().unwrap())
}

#[track_caller]
fn assert_floor(measured: f64, floor: f64) {
    println!("measured {measured:.3}, floor {floor}");
    assert!(measured >= floor);
}

/// The share of the source words whose best translation is right.
fn lexicon_accuracy(method: LexiconMethod) -> f64 {
    let lexicon = Lexicon::builder()
        .method(method)
        .build(&bitext(pairs(600, 1)))
        .unwrap();
    let words = (0..CONCEPTS).flat_map(|concept| [(concept, 0), (concept, 1)]);
    let right = words.filter(|&(concept, synonym)| {
        let best = lexicon.best(&source_word(concept, synonym));
        best.is_some_and(|best| best.target == target_word(concept))
    });
    right.count() as f64 / f64::from(2 * CONCEPTS)
}

#[test]
fn lexicon_by_alignment() {
    assert_floor(lexicon_accuracy(LexiconMethod::Alignment), 0.9);
}

#[test]
fn lexicon_by_log_likelihood() {
    assert_floor(lexicon_accuracy(LexiconMethod::LogLikelihood), 0.9);
}

#[test]
fn lexicon_by_zhou() {
    assert_floor(lexicon_accuracy(LexiconMethod::Zhou), 0.88);
}

/// The share of the concepts whose cluster is exactly their three words.
fn thesaurus_accuracy(method: ThesaurusMethod) -> f64 {
    let thesaurus = Thesaurus::builder()
        .method(method)
        .build(&bitext(pairs(600, 1)))
        .unwrap();
    let right = (0..CONCEPTS).filter(|&concept| {
        thesaurus
            .lookup(&target_word(concept))
            .is_some_and(|cluster| {
                let mut sources = cluster.sources();
                sources.sort_unstable();
                cluster.targets().len() == 1 && sources == [0, 1].map(|it| source_word(concept, it))
            })
    });
    right.count() as f64 / f64::from(CONCEPTS)
}

#[test]
fn thesaurus_by_relative_thresholds() {
    assert_floor(thesaurus_accuracy(ThesaurusMethod::Relative), 0.88);
}

#[test]
fn thesaurus_by_fixed_thresholds() {
    assert_floor(thesaurus_accuracy(ThesaurusMethod::Fixed), 0.88);
}

#[test]
fn a_part_of_a_bitext_gives_what_those_pairs_alone_would() {
    // The rest has the same words in capitals, with unrelated translations.
    let own = pairs(150, 1);
    let mut whole = Vec::new();
    for (pair, (source, _)) in own.iter().zip(pairs(150, 2)) {
        whole.extend([(source.to_uppercase(), pair.1.to_uppercase()), pair.clone()]);
    }
    let (part, copy) = (bitext(whole).filter(|row| row % 2 == 1), bitext(own));
    for method in [
        LexiconMethod::Alignment,
        LexiconMethod::LogLikelihood,
        LexiconMethod::Zhou,
    ] {
        let build = |bitext| Lexicon::builder().method(method).build(bitext).unwrap();
        assert!(!build(&part).is_empty());
        assert_eq!(build(&part), build(&copy), "{method}");
    }
    let build = |bitext| Thesaurus::builder().build(bitext).unwrap();
    assert!(!build(&part).is_empty());
    assert_eq!(build(&part), build(&copy));
}

/// The share of held-out words that get their type, which the parts of speech of their characters
/// decide. Each character has a stray sense too, and one label in ten is drawn at random.
fn morphology_accuracy(learner: MorphologyLearner) -> f64 {
    const TAGS: [&str; 3] = ["adj", "noun", "verb"];
    const TYPES: [(&str, [u32; 2]); 4] = [
        ("modifier", [0, 1]),
        ("coordinate", [1, 1]),
        ("object", [2, 1]),
        ("result", [2, 0]),
    ];
    const EACH: u32 = 15;
    let character = |tag: u32, number: u32| char::from_u32(0x6C00 + tag * EACH + number).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut entries = Vec::new();
    for (tag, number) in (0..3).flat_map(|tag| (0..EACH).map(move |number| (tag, number))) {
        let sense = |tag: u32| Sense {
            part_of_speech: Some(TAGS[tag as usize].into()),
            ..Sense::new(TAGS[tag as usize])
        };
        let senses = [tag, tag, random.random_range(0..3)].map(sense).into();
        entries.push(Entry {
            senses,
            ..Entry::new(character(tag, number))
        });
    }
    let words = (0..120).map(|number| {
        let (mut label, tags) = TYPES[number % TYPES.len()];
        if random.random_ratio(1, 10) {
            (label, _) = TYPES[random.random_range(0..TYPES.len())];
        }
        let word = tags.map(|tag| character(tag, random.random_range(0..EACH)));
        (String::from_iter(word), label)
    });
    let (dictionary, words) = (
        Dictionary::new(entries).unwrap(),
        LabelledWords::new(words).unwrap(),
    );
    let trainer = MorphologyTrainer::new().learner(learner);
    let held_out = trainer.cross_validate(&dictionary, &words, CrossValidation::new(3));
    held_out.unwrap().confusion.accuracy()
}

#[test]
fn morphology_by_support_vectors() {
    assert_floor(morphology_accuracy(MorphologyLearner::Svm), 0.85);
}

#[test]
fn morphology_by_a_random_field() {
    assert_floor(morphology_accuracy(MorphologyLearner::Crf), 0.85);
}

#[test]
fn morphology_by_naive_bayes() {
    assert_floor(morphology_accuracy(MorphologyLearner::NaiveBayes), 0.8);
}
