//! The words of a Chinese text that a list lacks.

use foldhash::HashSet;
use lexometry_association::Branching;
use lexometry_base::{Cell, Record, check, row};
use lexometry_corpus_index::{Case, View};
use lexometry_language::is_han;
use serde::{Deserialize, Serialize};

use super::{SegmenterTrainer, characters, lattice::MAX_LEN};
use crate::Result;

/// Lists the likely words of two to four characters in raw Chinese, without those that are known.
///
/// By default it lists the words that a [`Segmenter`](crate::Segmenter) finds. With a
/// [`min_entropy`](Self::min_entropy) it is Tung and Lee's method instead.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// # use lexometry_termextract::NewWordFinder;
/// let text = Corpus::from_segments(["心消防隊接", "的消防隊位", "去消防隊上", "的消防演", "過消防檢", "實消防工"])?;
/// let words = NewWordFinder::new().min_entropy(0.6).find(&text)?;
/// assert_eq!(words.iter().map(|new| &new.word).collect::<Vec<_>>()[..2], ["消防", "消防隊"]);
/// # Ok::<(), lexometry_termextract::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct NewWordFinder {
    known: HashSet<String>,
    min_frequency: usize,
    min_entropy: Option<f64>,
}

/// A likely word.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NewWord {
    /// Its characters.
    pub word: String,
    /// How often it was cut as a word; under Tung and Lee's method, how often the string occurs.
    pub frequency: usize,
    /// Higher for likelier words; under Tung and Lee's method, the lower of its normalised
    /// entropies.
    pub score: f64,
}

impl Record for NewWord {
    const COLUMNS: &[&str] = &["word", "frequency", "score"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.word, self.frequency, self.score]
    }
}

impl Default for NewWordFinder {
    fn default() -> Self {
        Self::new()
    }
}

impl NewWordFinder {
    /// A finder of words seen twice or more.
    pub fn new() -> Self {
        Self {
            known: HashSet::default(),
            min_frequency: 2,
            min_entropy: None,
        }
    }

    /// Leaves these words out, and lets them guide the segmentation.
    pub fn known_words(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.known.extend(
            words
                .into_iter()
                .map(|word| word.as_ref().trim().to_owned()),
        );
        self
    }

    /// Keeps only words seen this often or more.
    pub fn min_frequency(self, min_frequency: usize) -> Self {
        Self {
            min_frequency: min_frequency.max(1),
            ..self
        }
    }

    /// Takes every string whose normalised entropy, from 0 to 1, reaches this on both sides.
    /// Its neighbours are characters of any kind, and each edge of a segment is one unlike any
    /// other.
    pub fn min_entropy(self, min_entropy: f64) -> Self {
        Self {
            min_entropy: Some(min_entropy),
            ..self
        }
    }

    /// The new words of a corpus or view, by score and then by frequency. Under Tung and Lee's
    /// method frequency comes first. Ties are alphabetical.
    pub fn find(&self, view: impl Into<View>) -> Result<Vec<NewWord>> {
        let view = view.into();
        let mut words = match self.min_entropy {
            Some(min_entropy) => self.by_entropy(&view, min_entropy)?,
            None => self.by_segmenting(&view)?,
        };
        words.retain(|new| !self.known.contains(&new.word));
        words.sort_by(|a, b| {
            let (by_score, by_frequency) =
                (b.score.total_cmp(&a.score), b.frequency.cmp(&a.frequency));
            match self.min_entropy {
                Some(_) => by_frequency.then(by_score),
                None => by_score.then(by_frequency),
            }
        });
        Ok(words)
    }

    /// Tung and Lee's method.
    fn by_entropy(&self, view: &View, min_entropy: f64) -> Result<Vec<NewWord>> {
        check::range("min_entropy", min_entropy, 0.0..=1.0)?;
        let view = characters(view)?.view().case(Case::Written);
        let mut words = Vec::new();
        for string in Branching::of_all(&view, 2..=MAX_LEN, self.min_frequency) {
            let score = string.left.normalised.min(string.right.normalised);
            let is_word = |at| view.word_at(at).starts_with(is_han);
            if score >= min_entropy as f32 && string.example.positions().all(is_word) {
                words.push(NewWord {
                    word: view.corpus().text(string.example),
                    frequency: string.frequency as usize,
                    score: score.into(),
                });
            }
        }
        Ok(words)
    }

    fn by_segmenting(&self, view: &View) -> Result<Vec<NewWord>> {
        let learned = SegmenterTrainer::new().words(&self.known).learn(view)?;
        let mut words = Vec::new();
        for (string, &count) in learned.lattice.strings.iter().zip(&learned.counts) {
            let len = string.example.len();
            if len > 1 && count as usize >= self.min_frequency {
                // Frequent, short, and cut as a word wherever it occurs.
                let share = count as f32 / string.frequency as f32;
                let score = (count as f32).ln() + share - (len - 2) as f32;
                words.push(NewWord {
                    word: learned.view.corpus().text(string.example),
                    frequency: count as usize,
                    score: score.into(),
                });
            }
        }
        Ok(words)
    }
}
