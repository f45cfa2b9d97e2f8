//! What Sentence-BERT (Reimers and Gurevych, 2019) puts after the network, as `modules.json` lists
//! it: pooling, dense layers and normalising. A model without that file is pooled by its mean.

use serde::Deserialize;

use crate::{Result, hub::is_plain_name, layers::Linear, source::Files, weights::Weights};

#[derive(Default)]
pub(crate) struct Modules {
    /// Whether a text's vector is that of its first token, and not the mean of all.
    pub(crate) takes_first: bool,
    steps: Vec<Step>,
}

enum Step {
    Dense(Linear),
    Tanh,
    Normalize,
}

#[derive(Deserialize)]
struct Listed {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

#[derive(Deserialize)]
struct Dense {
    in_features: usize,
    out_features: usize,
    activation_function: String,
}

impl Modules {
    /// `width` is the size of the network's vectors.
    pub(crate) fn load(files: &Files, mut width: usize) -> Result<Self> {
        let mut modules = Self::default();
        for Listed { path, class } in files
            .optional_json::<Vec<_>>("modules.json")?
            .unwrap_or_default()
        {
            match last_name(&class) {
                "Transformer" if path.is_empty() => {}
                "Pooling" if is_plain_name(&path) => {
                    modules.takes_first = takes_first(files, &path)?
                }
                "Dense" if is_plain_name(&path) => {
                    width = modules.push_dense(files, &path, width)?
                }
                "Normalize" => modules.steps.push(Step::Normalize),
                _ => return Err(files.unfit(format_args!("it has the module {class} in `{path}`"))),
            }
        }
        Ok(modules)
    }

    /// Gives the size of its output.
    fn push_dense(&mut self, files: &Files, folder: &str, width: usize) -> Result<usize> {
        let dense: Dense = files.json(&format!("{folder}/config.json"))?;
        if dense.in_features != width || dense.out_features == 0 {
            return Err(files.unfit(format_args!("the sizes of {folder} do not fit")));
        }
        let weights = Weights::open(files.path(&format!("{folder}/model.safetensors"))?)?;
        let linear = Linear::load(&weights, &["linear".into()], [dense.out_features, width])?;
        self.steps.push(Step::Dense(linear));
        match last_name(&dense.activation_function) {
            "Tanh" => self.steps.push(Step::Tanh),
            "Identity" => {}
            other => return Err(files.unfit(format_args!("{folder} has the activation {other}"))),
        }
        Ok(dense.out_features)
    }

    /// A text's vector, from its pooled one.
    pub(crate) fn apply(&self, mut vector: Vec<f32>) -> Vec<f32> {
        for step in &self.steps {
            match step {
                Step::Dense(linear) => vector = linear.apply(&vector),
                Step::Tanh => vector.iter_mut().for_each(|it| *it = it.tanh()),
                Step::Normalize => {
                    let length = vector.iter().map(|it| it * it).sum::<f32>().sqrt();
                    vector
                        .iter_mut()
                        .for_each(|it| *it /= length.max(f32::MIN_POSITIVE));
                }
            }
        }
        vector
    }
}

/// The pooling is named by `pooling_mode`, or in older files by a flag for each kind.
fn takes_first(files: &Files, folder: &str) -> Result<bool> {
    let config: serde_json::Map<_, _> = files.json(&format!("{folder}/config.json"))?;
    let flags = config.iter().filter(|(_, value)| **value == true);
    let flags = flags.filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
    let named = config.get("pooling_mode").and_then(|it| it.as_str());
    match &Vec::from_iter(flags.chain(named))[..] {
        ["cls" | "cls_token"] => Ok(true),
        ["mean" | "mean_tokens"] => Ok(false),
        other => Err(files.unfit(format_args!(
            "it pools by {other:?}, and not by the first token or the mean"
        ))),
    }
}

fn last_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}
