//! Trees, the tagger, rule ranking, feature selection and logistic regression.

use std::{cmp::Reverse, collections::HashMap, env, fs, path::Path};

use criterion::{Criterion, criterion_group, criterion_main};
use lexometry::{
    corpus_index::{Case, Corpus, Format, Position},
    rulesel::{
        Cart, CrossValidation, ForwardSelection, Labels, LinFeatures, LogisticRegression, Pruning,
        RuleSet, Table, TagLexicon, Tagger, Vectors,
    },
};
use ndarray::Array2;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use support::data;

fn ewt(part: &str) -> Corpus {
    Corpus::read(data(&format!("treebanks/en_ewt-{part}.conllu"))).unwrap()
}

fn layer(corpus: &Corpus, name: &str, case: Case) -> Vec<String> {
    let view = corpus.view().case(case).layer(name).unwrap();
    (0..corpus.len() as u32)
        .map(|at| view.word_at(Position(at)).to_owned())
        .collect()
}

fn accuracy(gold: &Labels, predicted: Vec<&str>) -> f64 {
    gold.iter()
        .zip(predicted)
        .filter(|(gold, found)| gold == found)
        .count() as f64
        / gold.len() as f64
}

/// The tokens of the words that occur ten times or more with no tag reaching 95%, among their usual
/// tags.
fn ambiguous_tokens(corpus: &Corpus, lexicon: &TagLexicon) -> (Table, Labels) {
    let is_ambiguous = |word: &str| {
        let counts = lexicon.counts(word);
        let total: u32 = counts.iter().map(|(_, count)| count).sum();
        total >= 10 && f64::from(counts[0].1) < 0.95 * f64::from(total)
    };
    let words = layer(corpus, "word", Case::Folded);
    let tags = layer(corpus, "pos", Case::Written);
    let positions = (0..corpus.len() as u32).map(Position);
    let rows: Vec<_> = positions
        .filter(|at| is_ambiguous(&words[at.index()]))
        .collect();
    let usual = |word: &String| lexicon.counts(word).first().map_or("NOUN", |&(tag, _)| tag);
    let guessed = corpus.with_layer("pos", words.iter().map(usual)).unwrap();
    let table = LinFeatures::new().table(&guessed, &rows).unwrap();
    (table, Labels::new(rows.iter().map(|at| &tags[at.index()])))
}

/// One tree for all ambiguous words.
fn tree(c: &mut Criterion) {
    let lexicon = TagLexicon::train(&ewt("train")).unwrap();
    let [train, dev, test] =
        ["train", "dev", "test"].map(|part| ambiguous_tokens(&ewt(part), &lexicon));
    let grow = |pruning| {
        Cart::new()
            .pruning(pruning)
            .classify(&train.0, &train.1)
            .unwrap()
    };
    let validated = || grow(Pruning::None).prune(&dev.0, &dev.1).unwrap();
    let cross_validated = || grow(Pruning::CrossValidation(3));
    for (name, fit) in [
        ("tree/validated", &validated as &dyn Fn() -> _),
        ("tree/cross-validated", &cross_validated),
    ] {
        let tree = fit();
        let right = accuracy(&test.1, tree.predict(&test.0).unwrap());
        let dev = accuracy(&dev.1, tree.predict(&dev.0).unwrap());
        println!(
            "{name}: {} rows, {} leaves, {dev:.4} on dev, {right:.4} on test",
            train.0.len(),
            tree.leaves()
        );
        c.bench_function(name, |b| b.iter(fit));
    }
}

fn tagger(c: &mut Criterion) {
    let tagger = Tagger::train(&ewt("train")).unwrap();
    let test = ewt("test");
    let large = support::read("mono/en-5m.txt", Format::Tokens);
    let accuracy = tagger.evaluate(&test).unwrap().accuracy();
    println!("tagger: {accuracy:.4} on test");
    for corpus in [test, ewt("train"), large] {
        c.bench_function(&format!("tag/{} tokens", corpus.len()), |b| {
            b.iter(|| tagger.tag(&corpus).unwrap())
        });
    }
}

/// Which neighbour a rule looks at, whether it looks at the token's word or tag, and what it finds
/// in both.
type Context<'a> = (usize, usize, &'a String, &'a String);

/// The tokens in each context.
fn contexts<'a>(words: &'a [String], usual: &'a [String]) -> HashMap<Context<'a>, Vec<usize>> {
    let mut contexts = HashMap::<_, Vec<usize>>::new();
    for at in 1..words.len() - 1 {
        let around = [
            &words[at - 1],
            &words[at + 1],
            &usual[at - 1],
            &usual[at + 1],
        ];
        for (template, neighbour) in around.into_iter().enumerate() {
            for (kind, own) in [&words[at], &usual[at]].into_iter().enumerate() {
                let context = (template, kind, neighbour, own);
                contexts.entry(context).or_default().push(at);
            }
        }
    }
    contexts
}

/// The 10,000 rules that correct the most tokens, from templates of words and usual tags.
fn rules(c: &mut Criterion) {
    let train = ewt("train");
    let words = layer(&train, "word", Case::Folded);
    let gold = layer(&train, "pos", Case::Written);
    let guessed = TagLexicon::train(&train).unwrap().tag(&train).unwrap();
    let usual = layer(&guessed, "pos", Case::Written);
    let contexts = contexts(&words, &usual);
    let mut corrections = HashMap::<_, usize>::new();
    for (context, places) in &contexts {
        for &at in places.iter().filter(|&&at| gold[at] != usual[at]) {
            *corrections.entry((context, &gold[at])).or_default() += 1;
        }
    }
    let mut rules = Vec::from_iter(corrections);
    rules.sort_by_key(|&(rule, corrected)| (Reverse(corrected), rule));
    let rank = || {
        let rules = rules[..10_000]
            .iter()
            .map(|&((context, tag), _)| (tag, contexts[context].iter().copied()));
        ForwardSelection::new()
            .rank_rules(&RuleSet::ordered(&gold, &usual, rules).unwrap())
            .unwrap()
    };
    c.bench_function("rank 10000 rules", |b| b.iter(rank));
}

/// Uniform features, and two classes that depend on the first ten and on noise. The speed suite
/// gives scikit-learn the same numbers.
fn problem(name: &str, rows: usize, columns: usize) -> (Array2<f64>, Labels) {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let matrix = Array2::from_shape_simple_fn((rows, columns), || rng.random_range(-1.0..1.0));
    let signal = |row: ndarray::ArrayView1<f64>| {
        (1..=10)
            .zip(row)
            .map(|(n, x)| x / f64::from(n))
            .sum::<f64>()
    };
    let class = |row| {
        if signal(row) > rng.random_range(-0.3..0.3) {
            "1"
        } else {
            "0"
        }
    };
    let labels = Labels::new(matrix.rows().into_iter().map(class));
    if let Some(folder) = env::var_os("LEXOMETRY_PROBLEMS") {
        let classes = labels.iter().map(|class| class.parse::<f64>().unwrap());
        let bytes: Vec<u8> = classes
            .chain(matrix.iter().copied())
            .flat_map(f64::to_le_bytes)
            .collect();
        fs::write(Path::new(&folder).join(name), bytes).unwrap();
    }
    (matrix, labels)
}

fn features(c: &mut Criterion) {
    let (matrix, labels) = problem("features", 2000, 100);
    let select = |cart: &Cart| {
        let table = Table::from_array(&matrix).unwrap();
        let part = |rows: &[usize]| (table.rows(rows).unwrap(), labels.rows(rows).unwrap());
        let folds = CrossValidation::new(3).folds(&labels).unwrap();
        let folds: Vec<_> = folds
            .iter()
            .map(|fold| [part(&fold.train), part(&fold.test)])
            .collect();
        let score = |columns: &[usize]| {
            let scores = folds.iter().map(|[train, test]| {
                let tree = cart
                    .classify(&train.0.columns(columns).unwrap(), &train.1)
                    .unwrap();
                accuracy(&test.1, tree.predict(&test.0).unwrap())
            });
            scores.sum::<f64>() / 3.0
        };
        ForwardSelection::new().top(10).rank(100, score).unwrap()
    };
    let cart = Cart::new().pruning(Pruning::None);
    for (name, cart) in [
        ("features/depth 4", cart.clone().max_depth(4)),
        ("features/full depth", cart),
    ] {
        c.bench_function(name, |b| b.iter(|| select(&cart)));
    }
}

fn logistic(c: &mut Criterion) {
    let (matrix, labels) = problem("logistic", 100_000, 40);
    let vectors = Vectors::dense(&matrix).unwrap();
    c.bench_function("logistic", |b| {
        b.iter(|| LogisticRegression::new().fit(&vectors, &labels).unwrap())
    });
}

criterion_group! {
    name = benches;
    config = support::criterion();
    targets = tree, tagger, rules, features, logistic
}
criterion_main!(benches);
