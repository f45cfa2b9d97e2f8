//! Words described by their neighbours.

use std::str::FromStr;

use lexometry_association::{Contingency, Measure};
use lexometry_base::{check, parse_name};
use lexometry_corpus_index::Collection;

use crate::{
    Error, Points, Result,
    points::{dot, square},
    text::{EDGE, Finder, RankedText},
};

/// The widest window, on each side.
const MAX_WINDOW: usize = 1000;

/// Which tokens describe a word. None lies in another segment. See [`Contexts`] for an example.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Neighbours {
    /// The one before it.
    Left,
    /// The one after it.
    Right,
    /// Those two, counted apart.
    #[default]
    Both,
    /// This many on each side, counted together. This finds topics more than parts of speech.
    Window(usize),
}

/// Parses `left`, `right`, `both`, or the width of a window.
impl FromStr for Neighbours {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        if let Ok(width) = name.parse() {
            return Ok(Self::Window(width));
        }
        let sides = [
            ("left", Self::Left),
            ("right", Self::Right),
            ("both", Self::Both),
        ];
        parse_name("side", name, &sides)
            .map_err(|_| Error::parameter("expected left, right, both or a number"))
    }
}

/// What a count becomes in a vector; zero stays zero. See [`Contexts`] for an example.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weighting {
    /// Itself.
    Count,
    /// ln(1 + count).
    #[default]
    Log,
    /// The pointwise mutual information of word and context in bits, or zero if it is negative.
    /// Its margins are those of the matrix.
    PositivePmi,
}

lexometry_base::names!(Weighting, "weighting", {
    Count = "count",
    Log = "log",
    PositivePmi = "ppmi",
});

/// Builds sparse vectors that count each word's neighbours.
///
/// ```
/// use lexometry_clustering::{Contexts, Neighbours, Weighting};
/// use lexometry_corpus_index::Corpus;
///
/// let corpus = Corpus::from_segments(["open the file", "open the folder", "save a file"])?;
/// let contexts = Contexts::new().neighbours(Neighbours::Left).weighting(Weighting::Count);
/// let vectors = contexts.build(&corpus)?;
/// assert_eq!(vectors.nearest("folder", 1).unwrap()[0].0, "file");
/// # Ok::<(), lexometry_clustering::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Contexts {
    neighbours: Neighbours,
    weighting: Weighting,
    min_frequency: usize,
    top: usize,
    context_words: usize,
    unit_length: bool,
}

impl Default for Contexts {
    fn default() -> Self {
        let (neighbours, weighting) = Default::default();
        Self {
            neighbours,
            weighting,
            min_frequency: 1,
            top: usize::MAX,
            context_words: 1000,
            unit_length: true,
        }
    }
}

impl Contexts {
    /// Log counts of left and right neighbours among the 1,000 commonest words, at unit length.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets which tokens describe a word.
    pub fn neighbours(self, neighbours: Neighbours) -> Self {
        Self { neighbours, ..self }
    }

    /// Sets what a count becomes.
    pub fn weighting(self, weighting: Weighting) -> Self {
        Self { weighting, ..self }
    }

    /// Gives vectors only to words that occur this often; 1 by default.
    pub fn min_frequency(self, min_frequency: usize) -> Self {
        Self {
            min_frequency,
            ..self
        }
    }

    /// Gives vectors only to this many of the commonest words.
    pub fn top(self, top: usize) -> Self {
        Self { top, ..self }
    }

    /// Sets how many of the commonest words count as neighbours.
    pub fn context_words(self, context_words: usize) -> Self {
        Self {
            context_words,
            ..self
        }
    }

    /// Sets whether vectors are scaled to unit length, so that frequency does not separate words.
    pub fn unit_length(self, unit_length: bool) -> Self {
        Self {
            unit_length,
            ..self
        }
    }

    /// The vectors of the words of a corpus, view or collection.
    ///
    /// # Errors
    /// There are no context words, or the window is not from 1 to 1,000.
    pub fn build(&self, text: impl Into<Collection>) -> Result<ContextVectors> {
        let text = text.into();
        let text = RankedText::new(&text)?;
        let count = text.frequent(self.min_frequency).min(self.top);
        let points = self.points(&text, count)?;
        let words: Vec<_> = text.words[..count]
            .iter()
            .map(|word| word.0.to_owned())
            .collect();
        let finder = text.finder(words.iter().map(String::as_str));
        Ok(ContextVectors {
            words,
            finder,
            points,
        })
    }

    /// The vectors of the first `words` words of `text`.
    pub(crate) fn points(&self, text: &RankedText, words: usize) -> Result<Points> {
        check::that(self.context_words > 0, "context_words", 0, "at least 1")?;
        let contexts = self.context_words.min(text.words.len()) as u32;
        self.points_by(text, words, contexts, |word| {
            (word < contexts).then_some(word)
        })
    }

    /// The same, where each neighbour or edge of a segment counts as one of so many `contexts`, or
    /// not at all.
    pub(crate) fn points_by(
        &self,
        text: &RankedText,
        words: usize,
        contexts: u32,
        context_of: impl Fn(u32) -> Option<u32> + Sync,
    ) -> Result<Points> {
        // How far to look on each side, and the first column of the right side.
        let (left, right, right_start) = match self.neighbours {
            Neighbours::Left => (1, 0, 0),
            Neighbours::Right => (0, 1, 0),
            Neighbours::Both => (1, 1, contexts),
            Neighbours::Window(window) => (window, window, 0),
        };
        check::range("window", left.max(right), 1..=MAX_WINDOW)?;
        let dimensions = self.dimensions(contexts as usize);
        let rows = text.tally(words, dimensions, |tokens, position, tally| {
            // Counts a neighbour, and says whether it is the last on its side.
            let mut count = |word: u32, first_column: u32| {
                if let Some(context) = context_of(word) {
                    tally.add(first_column + context, 1);
                }
                word == EDGE
            };
            for &word in tokens[..position].iter().rev().take(left) {
                if count(word, 0) {
                    break;
                }
            }
            for &word in tokens[position + 1..].iter().take(right) {
                if count(word, right_start) {
                    break;
                }
            }
        })?;
        let points = self.weigh(&rows, dimensions)?;
        let frequencies = text.words[..words].iter().map(|&(_, count)| count.into());
        Ok(self.scaled(points.weighted(frequencies)?))
    }

    /// The length of a vector over so many contexts.
    pub(crate) fn dimensions(&self, contexts: usize) -> usize {
        match self.neighbours {
            Neighbours::Both => 2 * contexts,
            _ => contexts,
        }
    }

    /// The points at unit length, if that is wanted.
    pub(crate) fn scaled(&self, points: Points) -> Points {
        if self.unit_length {
            points.normalised()
        } else {
            points
        }
    }

    /// Turns rows of `(column, count)` pairs into points.
    fn weigh(&self, rows: &[Vec<(u32, u32)>], dimensions: usize) -> Result<Points> {
        let mut column_totals = vec![0; dimensions];
        for &(column, count) in rows.iter().flatten() {
            column_totals[column as usize] += u64::from(count);
        }
        let total: u64 = column_totals.iter().sum();
        let weight = |column: usize, count: u32, row_total: u64| match self.weighting {
            Weighting::Count => count.into(),
            Weighting::Log => f64::from(count).ln_1p(),
            Weighting::PositivePmi => {
                let table = Contingency::new(count.into(), row_total, column_totals[column], total)
                    .expect("the margins are sums of the cells");
                Measure::Pmi.of(table).max(0.0)
            }
        };
        let weighed = rows.iter().map(|row| {
            let row_total: u64 = row.iter().map(|&(_, count)| u64::from(count)).sum();
            row.iter().map(move |&(column, count)| {
                (column as usize, weight(column as usize, count, row_total))
            })
        });
        Points::new(dimensions, weighed)
    }
}

/// A vector for each word; see [`Contexts`] for an example.
///
/// Rows and columns are in order of falling frequency, and ties are alphabetical. With
/// [`Neighbours::Both`], the columns of left neighbours come first.
#[derive(Debug, Clone)]
pub struct ContextVectors {
    words: Vec<String>,
    finder: Finder,
    points: Points,
}

impl ContextVectors {
    /// The word of each row, as it is usually written.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The vectors, ready to be clustered. Each weighs as much as its word is frequent.
    pub fn points(&self) -> &Points {
        &self.points
    }

    /// The `top` words most like `word`, with their cosines, or `None` if it has no vector. Words
    /// that share no context with it are left out, and ties go to the commoner word.
    pub fn nearest(&self, word: &str, top: usize) -> Option<Vec<(&str, f64)>> {
        let own = self.finder.place(word)?;
        let query = self.points.to_dense(own);
        let own_length = square(&self.points.rows[own]).sqrt();
        let mut nearest = Vec::new();
        for (other, row) in self.points.rows.iter().enumerate() {
            let dot = dot(row, query.view());
            if other != own && dot > 0.0 {
                let cosine = dot / square(row).sqrt() / own_length;
                nearest.push((self.words[other].as_str(), cosine));
            }
        }
        nearest.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        nearest.truncate(top);
        Some(nearest)
    }
}
