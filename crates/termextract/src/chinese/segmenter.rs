//! The learned segmenter.

use std::{fmt, ops::Range, path::Path, sync::Arc};

use foldhash::HashMap;
use lexometry_corpus_index::{
    Tokenizer, View,
    envelope::{Archive, Kind, Writer},
};
use serde::{Deserialize, Serialize};

use super::{SegmenterTrainer, lattice::best_path, tokenize_runs};
use crate::Result;

const SEGMENTER: Kind = Kind::new("segmenter", 1);

/// The layout of a saved segmenter: each word with its score, in order.
#[derive(Serialize, Deserialize)]
pub(super) struct Model {
    pub words: Vec<(String, f32)>,
}

impl Model {
    pub const LONGEST_WORD: usize = 32;
}

/// Splits Chinese into the words that it learned from raw text. Numbers, Latin words and
/// punctuation are tokens of their own. It is cheap to clone.
///
/// ```
/// # use lexometry_corpus_index::{Corpus, Tokenizer};
/// # use lexometry_termextract::SegmenterTrainer;
/// let text = Corpus::from_segments(["打开文件", "文件的名称", "关闭文件"])?;
/// let segmenter = SegmenterTrainer::new().words(["打开", "文件", "名称"]).train(&text)?;
/// assert_eq!(segmenter.split("打开3个PDF文件。"), ["打开", "3", "个", "PDF", "文件", "。"]);
/// # Ok::<(), lexometry_termextract::Error>(())
/// ```
#[derive(Clone)]
pub struct Segmenter(Arc<Trie>);

struct Trie {
    model: Model,
    /// From a node and a character to the next node, and the score of the word that ends there. The
    /// root is 0.
    edges: HashMap<(u32, char), (u32, f32)>,
}

impl Segmenter {
    /// Learns from a corpus or view. [`SegmenterTrainer`] has options.
    pub fn train(view: impl Into<View>) -> Result<Self> {
        SegmenterTrainer::new().train(view)
    }

    /// Saves the segmenter.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(Writer::new(SEGMENTER)
            .value("model", &self.0.model)
            .save(path)?)
    }

    /// Opens a saved segmenter.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, SEGMENTER)?;
        let model: Model = archive.value("model")?;
        if !model
            .words
            .iter()
            .all(|(word, score)| score.is_finite() && word.chars().count() <= Model::LONGEST_WORD)
        {
            return Err(archive
                .damaged("a word or its score is out of range")
                .into());
        }
        Ok(Self::from_model(model))
    }

    pub(super) fn from_model(model: Model) -> Self {
        let mut edges = HashMap::default();
        for (word, score) in &model.words {
            let (mut node, mut chars) = (0, word.chars().peekable());
            while let Some(c) = chars.next() {
                let fresh = edges.len() as u32 + 1;
                let edge = edges.entry((node, c)).or_insert((fresh, f32::NEG_INFINITY));
                node = edge.0;
                edge.1 = if chars.peek().is_none() {
                    *score
                } else {
                    edge.1
                };
            }
        }
        Self(Arc::new(Trie { model, edges }))
    }
}

impl Tokenizer for Segmenter {
    fn name(&self) -> &str {
        "segmenter"
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        /// The score of a character that training never saw as a word.
        const UNKNOWN: f32 = -10.0;
        let (mut chars, mut best) = (Vec::new(), Vec::new());
        tokenize_runs(text, emit, |run, word| {
            chars.clear();
            chars.extend(run.chars());
            let words = |start: usize, offer: &mut dyn FnMut(usize, f32)| {
                offer(1, UNKNOWN);
                let path = chars[start..].iter().scan(0, |node, &c| {
                    self.0.edges.get(&(*node, c)).inspect(|edge| *node = edge.0)
                });
                (1..)
                    .zip(path)
                    .for_each(|(len, &(_, score))| offer(len, score));
            };
            best_path(chars.len(), &mut best, words, |start, len| {
                word(chars[start..start + len].iter().map(|c| c.len_utf8()).sum())
            });
        });
    }
}

impl fmt::Debug for Segmenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Segmenter")
            .field("words", &self.0.model.words.len())
            .finish()
    }
}
