//! A model in the layout of LaBSE, with arbitrary weights.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::{Value, json};

pub const WIDTH: usize = 24;
pub const HEADS: usize = 3;
pub const INNER: usize = 40;
pub const LAYERS: usize = 3;
pub const DENSE: usize = 10;
/// With the two marks.
pub const WINDOW: usize = 12;
pub const SUBWORDS: [&str; 12] = [
    "[PAD]", "[UNK]", "[CLS]", "[SEP]", "a", "b", "c", "##a", "##b", "##c", "猫", ".",
];

pub type Tensors = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

fn insert(tensors: &mut Tensors, name: &str, shape: &[usize]) {
    let seed = 7.0 * tensors.len() as f64;
    let numbers =
        (0..shape.iter().product()).map(|at: usize| 0.4 * (seed + (at * at) as f64).sin() as f32);
    let offset = f32::from(name.ends_with("LayerNorm.weight"));
    tensors.insert(
        name.into(),
        (shape.into(), numbers.map(|it| it + offset).collect()),
    );
}

fn insert_layer(tensors: &mut Tensors, name: &str, shape: &[usize]) {
    insert(tensors, &format!("{name}.weight"), shape);
    insert(tensors, &format!("{name}.bias"), &shape[..1]);
}

pub fn network() -> Tensors {
    let mut tensors = Tensors::new();
    for (name, rows) in [
        ("word", SUBWORDS.len()),
        ("position", 2 * WINDOW),
        ("token_type", 2),
    ] {
        insert(
            &mut tensors,
            &format!("embeddings.{name}_embeddings.weight"),
            &[rows, WIDTH],
        );
    }
    insert_layer(&mut tensors, "embeddings.LayerNorm", &[WIDTH]);
    for layer in 0..LAYERS {
        let mut add = |part: &str, shape: &[usize]| {
            insert_layer(
                &mut tensors,
                &format!("encoder.layer.{layer}.{part}"),
                shape,
            )
        };
        for part in ["self.query", "self.key", "self.value", "output.dense"] {
            add(&format!("attention.{part}"), &[WIDTH, WIDTH]);
        }
        add("attention.output.LayerNorm", &[WIDTH]);
        add("intermediate.dense", &[INNER, WIDTH]);
        add("output.dense", &[WIDTH, INNER]);
        add("output.LayerNorm", &[WIDTH]);
    }
    tensors
}

pub fn dense() -> Tensors {
    let mut tensors = Tensors::new();
    insert_layer(&mut tensors, "linear", &[DENSE, WIDTH]);
    tensors
}

pub fn safetensors(tensors: &Tensors) -> Vec<u8> {
    let (mut table, mut data) = (json!({"__metadata__": {"format": "pt"}}), Vec::new());
    for (name, (shape, numbers)) in tensors {
        let start = data.len();
        data.extend(numbers.iter().flat_map(|it| it.to_le_bytes()));
        table[name] = json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]});
    }
    let table = table.to_string();
    [&(table.len() as u64).to_le_bytes(), table.as_bytes(), &data].concat()
}

/// It is saved to pad and to cut, which the encoder must not do.
fn tokenizer() -> Value {
    let vocabulary = BTreeMap::from_iter(SUBWORDS.into_iter().zip(0..));
    json!({
        "version": "1.0",
        "truncation": {"max_length": 4, "strategy": "LongestFirst", "stride": 0},
        "padding": {"strategy": {"Fixed": 4}, "direction": "Right", "pad_id": 0, "pad_type_id": 0, "pad_token": "[PAD]"},
        "normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": false},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocabulary,
        },
    })
}

/// The model's files. Without `modules.json` it is pooled by the mean.
pub fn files() -> BTreeMap<&'static str, Vec<u8>> {
    let config = json!({
        "model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "intermediate_size": INNER,
        "num_attention_heads": HEADS, "num_hidden_layers": LAYERS, "max_position_embeddings": 2 * WINDOW,
        "layer_norm_eps": 1e-12, "type_vocab_size": 2, "vocab_size": SUBWORDS.len(),
    });
    let modules = [
        ("", "Transformer"),
        ("1_Pooling", "Pooling"),
        ("2_Dense", "Dense"),
        ("3_Normalize", "Normalize"),
    ];
    let modules = modules.map(|(path, class)| json!({"path": path, "type": format!("sentence_transformers.models.{class}")}));
    let texts = [
        ("config.json", config),
        ("tokenizer.json", tokenizer()),
        ("modules.json", json!(modules)),
        (
            "sentence_bert_config.json",
            json!({"max_seq_length": WINDOW, "do_lower_case": false}),
        ),
        (
            "1_Pooling/config.json",
            json!({"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}),
        ),
        (
            "2_Dense/config.json",
            json!({"in_features": WIDTH, "out_features": DENSE, "activation_function": "torch.nn.Tanh"}),
        ),
    ];
    let weights = [
        ("model.safetensors", network()),
        ("2_Dense/model.safetensors", dense()),
    ];
    let texts = texts.map(|(name, value)| (name, value.to_string().into_bytes()));
    texts
        .into_iter()
        .chain(weights.map(|(name, it)| (name, safetensors(&it))))
        .collect()
}

pub fn write(files: &BTreeMap<&str, Vec<u8>>, folder: &Path) {
    for (name, bytes) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
}
