//! The vectors, beside those of a transformer written out in loops.

use std::sync::LazyLock;

use lexometry_corpus_index::Encoder;
use lexometry_encoder::Bert;
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use statrs::function::erf::erf;
use tempfile::TempDir;

use crate::tiny::{self, HEADS, LAYERS, SUBWORDS, Tensors, WIDTH, WINDOW};

type Vector = Vec<f64>;

fn numbers(tensors: &Tensors, name: &str) -> Vector {
    tensors[name].1.iter().map(|&it| it.into()).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn sum(a: &[f64], b: &[f64]) -> Vector {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

fn mean(rows: &[Vector]) -> Vector {
    (0..WIDTH)
        .map(|at| rows.iter().map(|row| row[at] / rows.len() as f64).sum())
        .collect()
}

fn linear(tensors: &Tensors, name: &str, input: &[f64]) -> Vector {
    let weights = numbers(tensors, &format!("{name}.weight"));
    let products: Vector = weights
        .chunks(input.len())
        .map(|row| dot(row, input))
        .collect();
    sum(&products, &numbers(tensors, &format!("{name}.bias")))
}

fn norm(tensors: &Tensors, name: &str, input: &[f64]) -> Vector {
    let centred: Vector = input
        .iter()
        .map(|it| it - input.iter().sum::<f64>() / WIDTH as f64)
        .collect();
    let deviation = (dot(&centred, &centred) / WIDTH as f64).sqrt();
    let [scale, bias] =
        ["weight", "bias"].map(|part| numbers(tensors, &format!("{name}.LayerNorm.{part}")));
    (0..WIDTH)
        .map(|at| centred[at] / deviation * scale[at] + bias[at])
        .collect()
}

fn layer(tensors: &Tensors, number: usize, rows: &[Vector]) -> Vec<Vector> {
    let (named, size) = (
        |part: &str| format!("encoder.layer.{number}.{part}"),
        WIDTH / HEADS,
    );
    let [queries, keys, values] = ["query", "key", "value"].map(|role| {
        Vec::from_iter(
            rows.iter()
                .map(|row| linear(tensors, &(named("attention.self.") + role), row)),
        )
    });
    let of_token = |(row, query): (&Vector, &Vector)| {
        let mixed = (0..WIDTH).map(|at| {
            let head = at / size * size..(at / size + 1) * size;
            let weight = |key: &Vector| {
                (dot(&query[head.clone()], &key[head.clone()]) / (size as f64).sqrt()).exp()
            };
            let weighed = keys
                .iter()
                .zip(&values)
                .map(|(key, value)| weight(key) * value[at]);
            weighed.sum::<f64>() / keys.iter().map(weight).sum::<f64>()
        });
        let attended = linear(
            tensors,
            &named("attention.output.dense"),
            &Vec::from_iter(mixed),
        );
        let row = norm(tensors, &named("attention.output"), &sum(row, &attended));
        let inner = linear(tensors, &named("intermediate.dense"), &row);
        let inner: Vector = inner
            .iter()
            .map(|it| it * (1.0 + erf(it / 2f64.sqrt())) / 2.0)
            .collect();
        norm(
            tensors,
            &named("output"),
            &sum(&row, &linear(tensors, &named("output.dense"), &inner)),
        )
    };
    rows.iter().zip(&queries).map(of_token).collect()
}

/// The rows of each window of some words, with the marks.
fn windows(words: &[String], layers: usize) -> Vec<Vec<Vector>> {
    let tensors = tiny::network();
    let id = |(at, letter)| {
        let subword = format!("{}{letter}", if at == 0 { "" } else { "##" });
        SUBWORDS.iter().position(|&it| it == subword).unwrap()
    };
    let ids = Vec::from_iter(
        words
            .iter()
            .flat_map(|word| word.chars().enumerate().map(id)),
    );
    let row = |table: &str, at: usize| {
        numbers(&tensors, &format!("embeddings.{table}_embeddings.weight"))[at * WIDTH..][..WIDTH]
            .to_vec()
    };
    let embed = |(place, id)| {
        norm(
            &tensors,
            "embeddings",
            &sum(
                &sum(&row("word", id), &row("position", place)),
                &row("token_type", 0),
            ),
        )
    };
    let count = ids.len().div_ceil(WINDOW - 2).max(1);
    let of_window = |part: usize| {
        let marked = [
            &[2],
            &ids[part * ids.len() / count..(part + 1) * ids.len() / count],
            &[3],
        ]
        .concat();
        let rows = marked.into_iter().enumerate().map(embed).collect();
        (0..layers).fold(rows, |rows: Vec<_>, number| layer(&tensors, number, &rows))
    };
    (0..count).map(of_window).collect()
}

fn assert_close(found: &[f32], expected: &[f64]) {
    let is_close = |(&a, b): (&f32, &f64)| (f64::from(a) - b).abs() < 2e-3;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{found:?}\n{expected:?}"
    );
}

/// One as it is, and one with no modules and its tensors named in the oldest way.
static MODELS: LazyLock<[(Bert, TempDir); 2]> = LazyLock::new(|| {
    let mut plain = tiny::files();
    plain.remove("modules.json");
    let old_name = |name: String| {
        format!("bert.{name}")
            .replace("Norm.weight", "Norm.gamma")
            .replace("Norm.bias", "Norm.beta")
    };
    let renamed = tiny::network()
        .into_iter()
        .map(|(name, it)| (old_name(name), it));
    plain.insert("model.safetensors", tiny::safetensors(&renamed.collect()));
    [tiny::files(), plain].map(|files| {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        tiny::write(&files, folder.path());
        (Bert::open(folder.path()).unwrap(), folder)
    })
});

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sentences_are_pooled_over_all_their_windows(sentences in vec(vec("[abc]{1,3}", 0..12), 0..4)) {
        let texts = Vec::from_iter(sentences.iter().map(|words| words.join(" ")));
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        let [by_first, by_mean] = MODELS.each_ref().map(|(model, _)| model.sentences(&texts).unwrap());
        prop_assert_eq!([by_first.len(), by_mean.len()], [texts.len(); 2]);
        for (at, words) in sentences.iter().enumerate() {
            let windows = windows(words, LAYERS);
            assert_close(&by_mean[at], &mean(&Vec::from_iter(windows.iter().map(|rows| mean(rows)))));
            let first = mean(&Vec::from_iter(windows.iter().map(|rows| rows[0].clone())));
            let dense: Vector = linear(&tiny::dense(), "linear", &first).iter().map(|it| it.tanh()).collect();
            assert_close(&by_first[at], &Vec::from_iter(dense.iter().map(|it| it / dot(&dense, &dense).sqrt())));
        }
    }

    #[test]
    fn every_subword_has_its_vector_from_the_second_of_three_layers(words in vec("[abc]{0,3}", 0..15)) {
        let found = MODELS[0].0.subwords(&[vec!["猫"], words.iter().map(String::as_str).collect()]).unwrap().remove(1);
        let owners = words.iter().enumerate().flat_map(|(at, word)| vec![at; word.len()]);
        prop_assert_eq!(Vec::from_iter(found.iter().map(|it| it.word)), Vec::from_iter(owners));
        let rows = windows(&words, 2).into_iter().flat_map(|rows| rows[1..rows.len() - 1].to_vec());
        found.iter().zip(rows).for_each(|(found, expected)| assert_close(&found.vector, &expected));
    }
}

#[test]
fn a_vector_does_not_depend_on_its_batch_or_the_threads() {
    let (model, texts) = (&MODELS[0].0, ["ab c. 猫", "cab", "?"].repeat(90));
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    };
    let all = on(3).install(|| model.sentences(&texts)).unwrap();
    assert_eq!(all, on(1).install(|| model.sentences(&texts)).unwrap());
    let alone = model.sentences(&texts[..1]).unwrap().remove(0);
    assert_close(&all[267], &Vec::from_iter(alone.into_iter().map(f64::from)));
}
