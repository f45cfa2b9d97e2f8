//! Models that cannot be run are refused with the reason.

use lexometry_corpus_index::Encoder;
use lexometry_encoder::{Bert, Result};

use crate::tiny;

fn run_with(
    file: &'static str,
    change: impl FnOnce(Vec<u8>) -> Option<Vec<u8>>,
) -> Result<Vec<Vec<f32>>> {
    let (mut files, folder) = (tiny::files(), tempfile::tempdir().unwrap());
    let changed = change(files.remove(file).unwrap());
    files.extend(changed.map(|bytes| (file, bytes)));
    tiny::write(&files, folder.path());
    Bert::open(folder.path())?.sentences(&["abc 猫."])
}

#[test]
fn each_fault_is_named() {
    let cases = [
        (
            "config.json",
            "\"bert\"",
            "\"gpt2\"",
            "`model_type` is \"gpt2\"",
        ),
        (
            "config.json",
            "\"intermediate_size\":40",
            "\"intermediate_size\":41",
            "has the shape [40, 24], and not [41, 24]",
        ),
        (
            "config.json",
            "heads\":3",
            "heads\":0",
            "do not fit together",
        ),
        (
            "config.json",
            "layers\":3",
            "layers\":4",
            "`encoder.layer.3.attention.self.query.weight` is missing",
        ),
        (
            "config.json",
            "\"vocab_size\"",
            "\"size\"",
            "config.json, missing field `vocab_size`",
        ),
        (
            "modules.json",
            "\"1_Pooling\"",
            "\"../1_Pooling\"",
            "Pooling in `../1_Pooling`",
        ),
        (
            "1_Pooling/config.json",
            "cls_token",
            "max_tokens",
            "it pools by [\"max_tokens\"]",
        ),
        ("2_Dense/config.json", "Tanh", "ReLU", "the activation ReLU"),
        ("sentence_bert_config.json", "12", "2", "between two marks"),
        ("tokenizer.json", "\"猫\":10", "\"猫\":12", "has no row 12"),
        ("model.safetensors", "F32", "F16", "only F32"),
    ];
    for (file, old, new, expected) in cases {
        let replace = |bytes: Vec<u8>| {
            let at = bytes
                .windows(old.len())
                .position(|it| it == old.as_bytes())
                .unwrap();
            Some([&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat())
        };
        let message = run_with(file, replace).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_file_that_is_cut_short_or_missing_is_named() {
    for file in tiny::files().into_keys() {
        for tenths in [0, 1, 9] {
            let error = run_with(file, |bytes| {
                Some(bytes[..bytes.len() * tenths / 10].to_vec())
            })
            .unwrap_err();
            assert!(
                error.place().file.as_ref().unwrap().ends_with(file),
                "{error}"
            );
        }
        match run_with(file, |_| None) {
            Ok(_) => assert!(["modules.json", "sentence_bert_config.json"].contains(&file)),
            Err(error) => assert!(
                error.message().ends_with(&format!("it has no {file}")),
                "{error}"
            ),
        }
    }
}
