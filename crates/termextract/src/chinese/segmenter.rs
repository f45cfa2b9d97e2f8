//! The learned segmenter.

use std::{fmt, ops::Range, path::Path, sync::Arc};

use foldhash::HashMap;
use lexometry_base::envelope::{Archive, Kind, Writer};
use lexometry_corpus_index::View;
use lexometry_language::{BestPath, Tokenizer};

use super::{SegmenterTrainer, tokenize_runs};
use crate::Result;

/// Version 1 is one section: each word with its score, in order.
const SEGMENTER: Kind = Kind::new("segmenter", 1);
/// The most characters in a word.
pub(super) const LONGEST_WORD: usize = 32;
/// The score of a character that training never saw as a word.
pub(super) const UNKNOWN: f32 = -10.0;
const ROOT: u32 = 0;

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
    /// Each word with its score, in order.
    words: Vec<(String, f32)>,
    /// By the node that each leaves, and its character.
    edges: HashMap<(u32, char), Edge>,
}

struct Edge {
    node: u32,
    /// The score of the word that ends there; −∞ if none does.
    score: f32,
}

impl Segmenter {
    /// Learns from a corpus or view. [`SegmenterTrainer`] has options.
    pub fn train(view: impl Into<View>) -> Result<Self> {
        SegmenterTrainer::new().train(view)
    }

    /// Saves the segmenter.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Writer::new(SEGMENTER)
            .value("model", &self.0.words)
            .save(path)
    }

    /// Opens a saved segmenter.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, SEGMENTER)?;
        let words: Vec<(String, f32)> = archive.value("model")?;
        let is_sound = |(word, score): &(String, f32)| {
            score.is_finite() && word.chars().count() <= LONGEST_WORD
        };
        if !words.iter().all(is_sound) {
            return Err(archive.damaged("a word or its score is out of range"));
        }
        Ok(Self::from_words(words))
    }

    pub(super) fn from_words(words: Vec<(String, f32)>) -> Self {
        let mut edges = HashMap::default();
        for (word, score) in &words {
            let mut node = ROOT;
            for (offset, character) in word.char_indices() {
                let fresh = Edge {
                    node: edges.len() as u32 + 1,
                    score: f32::NEG_INFINITY,
                };
                let edge = edges.entry((node, character)).or_insert(fresh);
                node = edge.node;
                if offset + character.len_utf8() == word.len() {
                    edge.score = *score;
                }
            }
        }
        Self(Arc::new(Trie { words, edges }))
    }

    /// Offers the length and score of each word with which `characters` begin.
    #[inline]
    fn offer_words(&self, characters: &[char], offer: &mut dyn FnMut(usize, f32)) {
        offer(1, UNKNOWN);
        let mut node = ROOT;
        for (len, &character) in (1..).zip(characters) {
            let Some(edge) = self.0.edges.get(&(node, character)) else {
                break;
            };
            node = edge.node;
            offer(len, edge.score);
        }
    }
}

impl Tokenizer for Segmenter {
    fn name(&self) -> &str {
        "segmenter"
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        let mut characters = Vec::new();
        let mut path = BestPath::new(0.0);
        tokenize_runs(text, emit, |run, take| {
            characters.clear();
            characters.extend(run.chars());
            path.cut(
                characters.len(),
                |start, offer| self.offer_words(&characters[start..], offer),
                |word| take(characters[word].iter().map(|c| c.len_utf8()).sum()),
            );
        });
    }
}

impl fmt::Debug for Segmenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Segmenter")
            .field("words", &self.0.words.len())
            .finish()
    }
}
