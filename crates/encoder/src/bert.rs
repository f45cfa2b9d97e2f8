//! From text to vectors: subwords, windows, and pooling.

use std::{ops::Range, path::Path};

use lexometry_base::check;
use lexometry_corpus_index::{Encoder, Subword};
use rayon::prelude::*;
use serde::Deserialize;
use tokenizers::Tokenizer;

use crate::{
    Error, Hub, Result,
    modules::Modules,
    network::{Config, Depth, Network},
    source::Files,
};

/// A model of BERT's architecture, such as LaBSE (Feng and others, 2022), as an [`Encoder`].
///
/// Its vectors are those of the `sentence-transformers` package. But text longer than the model's
/// window is not cut off: it is encoded in equal parts, whose pooled vectors are averaged.
pub struct Bert {
    tokenizer: Tokenizer,
    /// The subwords that open and close a sequence.
    marks: [u32; 2],
    network: Network,
    modules: Modules,
    /// The most subwords between the marks.
    window: usize,
    lowercases: bool,
    word_layer: usize,
}

/// `sentence_bert_config.json`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    max_seq_length: Option<usize>,
    do_lower_case: bool,
}

impl Bert {
    /// Opens the model in a folder, or else the one of that name on the [`Hub`].
    pub fn open(name_or_folder: impl AsRef<Path>) -> Result<Self> {
        Hub::new().open(name_or_folder)
    }

    /// The layer whose vectors stand for subwords, counted from one. By default it is two thirds of
    /// the way up, where translations lie closest; in a model of MiniLM's shape, the seventh.
    ///
    /// # Errors
    /// If the model has no such layer.
    pub fn word_layer(self, layer: usize) -> Result<Self> {
        check::range(
            "word_layer",
            layer,
            1..=self.network.config.num_hidden_layers,
        )?;
        Ok(Self {
            word_layer: layer,
            ..self
        })
    }

    /// The small files come first, so that a model that is of no use is not downloaded.
    pub(crate) fn load(files: &Files) -> Result<Self> {
        let config = Config::read(files)?;
        let settings: Settings = files
            .optional_json("sentence_bert_config.json")?
            .unwrap_or_default();
        let length = settings
            .max_seq_length
            .unwrap_or(usize::MAX)
            .min(config.max_position_embeddings);
        let modules = Modules::load(files, config.hidden_size)?;
        let tokenizer = read_tokenizer(&files.path("tokenizer.json")?)?;
        let empty = tokenizer.encode_fast("", true).map_err(Error::parameter)?;
        let (&[first, last], 3..) = (empty.get_ids(), length) else {
            return Err(files.unfit("it does not take text between two marks"));
        };
        Ok(Self {
            tokenizer,
            marks: [first, last],
            modules,
            window: length - 2,
            lowercases: settings.do_lower_case,
            word_layer: usual_word_layer(&config),
            network: Network::load(files, config)?,
        })
    }

    fn subwords_of(&self, text: &str) -> Result<Vec<u32>> {
        let lowered = self.lowercases.then(|| text.to_lowercase());
        let encoded = self
            .tokenizer
            .encode_fast(lowered.as_deref().unwrap_or(text).trim(), false);
        Ok(encoded.map_err(Error::parameter)?.get_ids().to_vec())
    }

    /// Equal parts of so many subwords that each fit the window. There is at least one.
    fn windows(&self, len: usize) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
        let count = len.div_ceil(self.window).max(1);
        (0..count).map(move |part| part * len / count..(part + 1) * len / count)
    }

    /// For each text, what `finish` makes of the rows of each of its windows.
    fn run<T: Send>(
        &self,
        texts: &[Vec<u32>],
        depth: Depth,
        finish: impl Fn(&[f32]) -> T + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let [first, last] = self.marks;
        let marked = texts.iter().flat_map(|text| {
            self.windows(text.len())
                .map(move |part| [&[first], &text[part], &[last]].concat())
        });
        let mut results = self
            .network
            .run(&Vec::from_iter(marked), depth, finish)?
            .into_iter();
        let of_text = |text: &Vec<u32>| {
            results
                .by_ref()
                .take(self.windows(text.len()).len())
                .collect()
        };
        Ok(texts.iter().map(of_text).collect())
    }
}

impl Encoder for Bert {
    fn sentences(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let texts: Vec<_> = texts
            .par_iter()
            .map(|text| self.subwords_of(text))
            .collect::<Result<_>>()?;
        let (config, only_first) = (&self.network.config, self.modules.takes_first);
        let depth = Depth {
            layers: config.num_hidden_layers,
            only_first,
        };
        let pooled = self.run(&texts, depth, |rows| mean(rows, config.hidden_size))?;
        let finish = |windows: Vec<Vec<f32>>| {
            self.modules
                .apply(mean(&windows.concat(), config.hidden_size))
        };
        Ok(pooled.into_par_iter().map(finish).collect())
    }

    fn subwords(&self, sentences: &[Vec<&str>]) -> Result<Vec<Vec<Subword>>> {
        let split = |words: &Vec<&str>| words.iter().map(|word| self.subwords_of(word)).collect();
        let sentences: Vec<Vec<Vec<u32>>> =
            sentences.par_iter().map(split).collect::<Result<_>>()?;
        let width = self.network.config.hidden_size;
        let depth = Depth {
            layers: self.word_layer,
            only_first: false,
        };
        let unmarked = |rows: &[f32]| {
            Vec::from_iter(
                rows[width..rows.len() - width]
                    .chunks(width)
                    .map(<[_]>::to_vec),
            )
        };
        let vectors = self.run(
            &Vec::from_iter(sentences.iter().map(|it| it.concat())),
            depth,
            unmarked,
        )?;
        let of_sentence = |(words, windows): (&Vec<Vec<u32>>, Vec<Vec<Vec<f32>>>)| {
            let owners = words
                .iter()
                .enumerate()
                .flat_map(|(word, parts)| parts.iter().map(move |_| word));
            owners
                .zip(windows.into_iter().flatten())
                .map(|(word, vector)| Subword { word, vector })
                .collect()
        };
        Ok(sentences.iter().zip(vectors).map(of_sentence).collect())
    }
}

impl std::fmt::Debug for Bert {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Config {
            hidden_size,
            num_hidden_layers,
            ..
        } = &self.network.config;
        let mut fields = f.debug_struct("Bert");
        fields
            .field("width", hidden_size)
            .field("layers", num_hidden_layers)
            .finish_non_exhaustive()
    }
}

fn usual_word_layer(config: &Config) -> usize {
    match (config.num_hidden_layers, config.hidden_size) {
        (12, 384) => 7,
        (layers, _) => (2 * layers).div_ceil(3),
    }
}

/// A tokeniser that neither pads nor cuts, whatever its file says.
fn read_tokenizer(path: &Path) -> Result<Tokenizer> {
    let placed = |cause| Error::syntax(cause).in_file(path.display());
    let mut tokenizer = Tokenizer::from_file(path).map_err(placed)?;
    tokenizer
        .with_padding(None)
        .with_truncation(None)
        .map_err(placed)?;
    Ok(tokenizer)
}

/// The mean of one row or more.
fn mean(rows: &[f32], width: usize) -> Vec<f32> {
    let (mut sum, share) = (vec![0.0; width], width as f32 / rows.len() as f32);
    for row in rows.chunks_exact(width) {
        sum.iter_mut()
            .zip(row)
            .for_each(|(sum, it)| *sum += share * it);
    }
    sum
}
