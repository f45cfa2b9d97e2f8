//! BERT (Devlin and others, 2019): from the numbers of subwords to their vectors at some depth.

use std::{
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

use lexometry_base::batches;
use rayon::prelude::*;
use serde::Deserialize;

use crate::{
    Result,
    layers::{Layer, Norm, Scratch},
    source::Files,
    weights::Weights,
};

/// Sequences are laid end to end, with no padding, up to about so many tokens for one thread.
const PACK: usize = 512;
const SUBWORDS: &str = "embeddings.word_embeddings.weight";

/// What is needed of `config.json`.
#[derive(Deserialize)]
pub(crate) struct Config {
    pub(crate) hidden_size: usize,
    pub(crate) intermediate_size: usize,
    pub(crate) num_attention_heads: usize,
    pub(crate) num_hidden_layers: usize,
    pub(crate) max_position_embeddings: usize,
    pub(crate) layer_norm_eps: f32,
    type_vocab_size: usize,
    vocab_size: usize,
}

impl Config {
    pub(crate) fn read(files: &Files) -> Result<Self> {
        let all: serde_json::Value = files.json("config.json")?;
        for (key, needed) in [
            ("model_type", "bert"),
            ("hidden_act", "gelu"),
            ("position_embedding_type", "absolute"),
        ] {
            if let Some(found) = all.get(key).filter(|&it| it != needed) {
                return Err(
                    files.unfit(format_args!("its `{key}` is {found}, and not \"{needed}\""))
                );
            }
        }
        let config = Self::deserialize(&all)
            .map_err(|cause| files.unfit(format_args!("in its config.json, {cause}")))?;
        let sizes = [
            config.hidden_size,
            config.intermediate_size,
            config.num_hidden_layers,
            config.type_vocab_size,
        ];
        if sizes.contains(&0)
            || !config
                .hidden_size
                .is_multiple_of(config.num_attention_heads)
        {
            return Err(files.unfit("the sizes in its config.json do not fit together"));
        }
        Ok(config)
    }
}

pub(crate) struct Network {
    pub(crate) config: Config,
    weights: Weights,
    /// For each place in a sequence, what is added to the vector of its subword.
    places: Vec<f32>,
    norm: Norm,
    /// As many as have been needed.
    layers: Mutex<Vec<Arc<Layer>>>,
}

/// How far to take a sequence.
#[derive(Clone, Copy)]
pub(crate) struct Depth {
    pub(crate) layers: usize,
    /// Whether only its first token is wanted, which saves most of the last layer.
    pub(crate) only_first: bool,
}

impl Network {
    pub(crate) fn load(files: &Files, config: Config) -> Result<Self> {
        let weights = Weights::open(files.path("model.safetensors")?)?;
        let width = config.hidden_size;
        let mut places = weights.tensor(
            "embeddings.position_embeddings.weight",
            &[config.max_position_embeddings, width],
        )?;
        let first_type = weights.row(
            "embeddings.token_type_embeddings.weight",
            [config.type_vocab_size, width],
            0,
        )?;
        places
            .iter_mut()
            .zip(first_type.iter().cycle())
            .for_each(|(sum, it)| *sum += it);
        Ok(Self {
            norm: Norm::load(&weights, "embeddings", &config)?,
            config,
            weights,
            places,
            layers: Mutex::default(),
        })
    }

    /// What `finish` makes of each sequence's rows. None is empty or longer than the window.
    pub(crate) fn run<T: Send>(
        &self,
        sequences: &[Vec<u32>],
        depth: Depth,
        finish: impl Fn(&[f32]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let layers = self.layers(depth.layers)?;
        let run_pack = |scratch: &mut Scratch, pack: &[Vec<u32>]| -> Result<Vec<T>> {
            let (mut rows, ranges) = self.embed_pack(pack)?;
            for (number, layer) in (1..).zip(&layers) {
                layer.apply(
                    &mut rows,
                    &ranges,
                    depth.only_first && number == layers.len(),
                    scratch,
                );
            }
            let mut rest = &rows[..];
            let own = ranges.iter().filter_map(|tokens| {
                let kept = if depth.only_first { 1 } else { tokens.len() };
                rest.split_off(..kept * self.config.hidden_size)
            });
            Ok(own.map(&finish).collect())
        };
        // The packs do not depend on the number of threads, so neither does any rounding.
        let packs = batches(sequences.iter().map(Vec::len), PACK)
            .into_par_iter()
            .map(|pack| &sequences[pack])
            .map_init(Scratch::default, run_pack);
        Ok(packs
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect())
    }

    fn layers(&self, count: usize) -> Result<Vec<Arc<Layer>>> {
        let mut layers = self.layers.lock().unwrap_or_else(PoisonError::into_inner);
        for number in layers.len()..count {
            layers.push(Layer::load(&self.weights, number, &self.config)?.into());
        }
        Ok(layers[..count].to_vec())
    }

    /// The first rows of sequences that are laid end to end, and which rows are each one's.
    fn embed_pack(&self, pack: &[Vec<u32>]) -> Result<(Vec<f32>, Vec<Range<usize>>)> {
        let (mut rows, mut ranges) = (Vec::new(), Vec::new());
        for sequence in pack {
            let start = rows.len() / self.config.hidden_size;
            ranges.push(start..start + sequence.len());
            self.embed(sequence, &mut rows)?;
        }
        self.norm.apply(&mut rows);
        Ok((rows, ranges))
    }

    fn embed(&self, sequence: &[u32], rows: &mut Vec<f32>) -> Result<()> {
        let shape = [self.config.vocab_size, self.config.hidden_size];
        for (&subword, place) in sequence.iter().zip(self.places.chunks_exact(shape[1])) {
            let vector = self.weights.row(SUBWORDS, shape, subword as usize)?;
            rows.extend(vector.iter().zip(place).map(|(a, b)| a + b));
        }
        Ok(())
    }
}
