//! A floor under each learner's accuracy on held-out, seeded synthetic data.

use lexometry_base::Text;
use lexometry_corpus_index::Corpus;
use lexometry_rulesel::{
    Cart, Confusion, Criterion, ForwardSelection, Labels, LogisticRegression, Table, TagLexicon,
    TagRules, Tagger, Vectors,
};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};

const ROWS: usize = 1500;

#[track_caller]
fn assert_floor(what: &str, measured: f64, floor: f64) {
    println!("{what}: {measured:.3}");
    assert!(
        measured >= floor,
        "{what} fell to {measured:.3}, below {floor}"
    );
}

/// Two columns that matter and two that do not, with what they add up to and noise of ±1.
fn table(seed: u64) -> (Table, Vec<f64>) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut draw =
        |below: u32| -> Vec<u32> { (0..ROWS).map(|_| rng.random_range(0..below)).collect() };
    let [size, kind, chance, name, noise] = [1000, 12, 1000, 300, 2000].map(&mut draw);
    let target = |row: usize| {
        let by_kind = if kind[row] % 3 == 0 { 2.0 } else { 0.0 };
        f64::from(size[row]) / 250.0 + by_kind + f64::from(noise[row]) / 1000.0 - 1.0
    };
    let table = Table::new()
        .numeric("chance", chance.iter().map(|&n| n.into()))
        .unwrap()
        .categorical("name", name.iter().map(u32::to_string))
        .unwrap()
        .numeric("size", size.iter().map(|&n| n.into()))
        .unwrap()
        .categorical("kind", kind.iter().map(u32::to_string))
        .unwrap();
    (table, (0..ROWS).map(target).collect())
}

#[test]
fn classification_trees() {
    let class = |&target: &f64| ["low", "middle", "high"][(target / 2.0).clamp(0.0, 2.0) as usize];
    let ((train, known), (test, gold)) = (table(1), table(2));
    for criterion in [Criterion::Gini, Criterion::Entropy] {
        let cart = Cart::new().criterion(criterion);
        let tree = cart
            .classify(&train, &Labels::new(known.iter().map(class)))
            .unwrap();
        let confusion = Confusion::new(gold.iter().map(class).zip(tree.predict(&test).unwrap()));
        assert_floor("tree accuracy", confusion.accuracy(), 0.79);
    }
}

#[test]
fn regression_trees() {
    let ((train, known), (test, gold)) = (table(1), table(2));
    let predicted = Cart::new()
        .regress(&train, &known)
        .unwrap()
        .predict(&test)
        .unwrap();
    let mean = gold.iter().sum::<f64>() / ROWS as f64;
    let error: f64 = gold
        .iter()
        .zip(predicted)
        .map(|(gold, own)| (gold - own).powi(2))
        .sum();
    let variation: f64 = gold.iter().map(|gold| (gold - mean).powi(2)).sum();
    assert_floor("tree R²", 1.0 - error / variation, 0.84);
}

/// Three overlapping classes in mixed units. The first two features share most of their noise,
/// which a model must learn to cancel.
fn vectors(seed: u64) -> (Vectors, Labels) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let classes: Vec<usize> = (0..ROWS).map(|_| rng.random_range(0..3)).collect();
    let mut noise = || rng.random_range(-1.0..1.0);
    let rows = classes.iter().map(|&class| {
        let shared = 8.0 * noise();
        let signal = class as f64 + 0.7 * noise();
        [
            (0, signal + shared),
            (1, 50.0 * shared + 900.0),
            (2, noise()),
        ]
    });
    let labels = Labels::new(classes.iter().map(usize::to_string));
    (Vectors::sparse(3, rows).unwrap(), labels)
}

#[test]
fn logistic_regression() {
    let ((train, known), (test, gold)) = (vectors(1), vectors(2));
    let model = LogisticRegression::new().fit(&train, &known).unwrap();
    let confusion = Confusion::new(gold.iter().zip(model.predict(&test).unwrap()));
    assert_floor("logistic accuracy", confusion.accuracy(), 0.78);
}

/// Sentences in which some words are both nouns and verbs, *to* has two tags, and new words keep
/// coming, which only their endings give away.
fn treebank(seed: u64) -> Corpus {
    const SENTENCES: [&str; 5] = [
        "PRON VERB DET NOUN",
        "DET NOUN VERB ADV",
        "DET NOUN VERB NOUN",
        "PRON VERB PART VERB DET ADJ NOUN",
        "PRON VERB ADP DET NOUN",
    ];
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut segments = Vec::new();
    let mut tags = Vec::new();
    for _ in 0..400 {
        let sentence = SENTENCES.choose(rng).unwrap().split(' ');
        tags.extend(sentence.clone());
        segments.push(Vec::from_iter(sentence.map(|tag| word(tag, rng))).join(" "));
    }
    Corpus::from_segments(segments)
        .unwrap()
        .with_layer("pos", tags)
        .unwrap()
}

fn word(tag: &str, rng: &mut ChaCha8Rng) -> String {
    let stem: String = (0..4).map(|_| rng.random_range('a'..='z')).collect();
    let known: &[&str] = match tag {
        "NOUN" | "VERB" if rng.random_bool(0.6) => &["run", "walk", "plan", "test", "cut", "mark"],
        "NOUN" => return stem + "tion",
        "VERB" => return stem + "ise",
        "ADV" => return stem + "ly",
        "ADJ" => return stem + "ous",
        "DET" => &["the", "a"],
        "PRON" => &["we", "they"],
        _ => &["to"],
    };
    known.choose(rng).unwrap().to_string()
}

#[test]
fn the_tagger() {
    let tagger = Tagger::train(&treebank(1)).unwrap();
    assert_floor(
        "tagger accuracy",
        tagger.evaluate(&treebank(2)).unwrap().accuracy(),
        0.98,
    );
}

#[test]
fn rule_selection() {
    // Every way to tag an ambiguous word by one neighbour, of which few are any good.
    let mut lines = String::new();
    for context in ["DET", "PRON", "ADJ", "ADV", "NOUN", "VERB"] {
        for tag in ["NOUN", "VERB", "ADP", "PART"] {
            for word in ["'to'", "'run|walk|plan|test|cut|mark'"] {
                lines += &format!("[pos='{context}'] @{word} -> {tag}\n");
                lines += &format!("{word} [pos='{context}'] -> {tag}\n");
            }
        }
    }
    let rules = TagRules::parse(&Text::new("rules", lines)).unwrap();
    let (train, test) = (treebank(1), treebank(2));
    let lexicon = TagLexicon::train(&train).unwrap();
    let [on_train, on_test] = [&train, &test].map(|corpus| rules.apply(&lexicon, corpus).unwrap());
    let chosen = ForwardSelection::new()
        .top(6)
        .rank_rules(&on_train)
        .unwrap();
    let right = on_test.score(&chosen.order()).unwrap();
    assert_floor("accuracy of six rules", right / test.len() as f64, 0.96);
}
