//! A trained classifier of two-character words.

use std::{fmt, sync::Arc};

use lexometry_base::{Cell, Record, Text, row};
use ndarray::ArrayView1;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    MorphologicalType, features::Describer, knowledge::Spoken, learners::Fitted, parse_word,
    syllable::Syllable,
};
use crate::Result;

/// How many words share one matrix product.
const BATCH: usize = 256;

/// Tells how two-character words are built, listed or not. It holds all that it needs of its
/// dictionary, and is cheap to clone.
///
/// ```
/// use lexometry_corpus_index::Text;
/// use lexometry_lexicon::{Dictionary, LabelledWords, MorphologyTrainer};
/// use lexometry_rulesel::CrossValidation;
///
/// let table = "word,pos,gloss\n吃,動,eat\n買,動,buy\n飯,名,rice\n菜,名,dish\n肉,名,meat\n";
/// let dictionary = Dictionary::parse(&Text::new("characters.csv", table))?;
/// let (object, parallel) = ("verb-object", "parallel");
/// let labels = [("吃飯", object), ("買菜", object), ("飯菜", parallel), ("菜肉", parallel)];
/// let (words, trainer) = (LabelledWords::new(labels)?, MorphologyTrainer::new());
///
/// assert_eq!(trainer.train(&dictionary, &words)?.classify("買肉")?.label, "verb-object");
/// let held_out = trainer.cross_validate(&dictionary, &words, CrossValidation::new(2))?;
/// assert_eq!(held_out.confusion.total(), 4);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone)]
pub struct MorphologyModel {
    pub(super) describer: Arc<Describer>,
    pub(super) classifier: Arc<Classifier>,
}

/// A word and its type; see [`MorphologyModel`] for an example.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The word as it was given, without white space around it.
    pub word: String,
    /// The likeliest type; of equals, the first.
    pub label: String,
    /// That type's probability.
    pub probability: f32,
    /// The probability of each of [`MorphologyModel::types`].
    pub probabilities: Vec<f32>,
    /// Whether a rule decided, in which case the probability is 1.
    pub by_rule: bool,
}

impl Record for Analysis {
    const COLUMNS: &[&str] = &["word", "type", "probability"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.word, &self.label, self.probability]
    }
}

pub(super) struct Classifier {
    pub types: Types,
    /// The types among which `fitted` chooses.
    pub learned: Vec<String>,
    pub fitted: Fitted,
}

impl Classifier {
    /// Whether its parts agree, and it takes so many features, as one from a file must be checked
    /// to.
    pub fn fits(&self, features: usize) -> bool {
        let is_type = |name| self.types.0.binary_search(name).is_ok();
        self.fitted.fits(features, self.learned.len())
            && !self.learned.is_empty()
            && self.learned.is_sorted()
            && self.learned.iter().all(is_type)
    }

    /// A word's analysis, given the probability of each learned type. A rule overrides them.
    fn analyse(&self, text: &str, spoken: &Spoken, predicted: ArrayView1<f32>) -> Analysis {
        let rule = self.types.by_rule(spoken);
        let probability = |(place, name)| match (rule, self.learned.binary_search(name)) {
            (Some(decided), _) => f32::from(place == decided),
            (None, Ok(class)) => predicted[class],
            (None, Err(_)) => 0.0,
        };
        let probabilities: Vec<f32> = self.types.0.iter().enumerate().map(probability).collect();
        let mut best = 0;
        for (place, &probability) in probabilities.iter().enumerate() {
            if probability > probabilities[best] {
                best = place;
            }
        }
        Analysis {
            word: text.trim().into(),
            label: self.types.0[best].clone(),
            probability: probabilities[best],
            probabilities,
            by_rule: rule.is_some(),
        }
    }
}

/// A model's labels, in alphabetical order.
#[derive(Clone)]
pub(super) struct Types(pub Vec<String>);

impl Types {
    /// The place of the type of the first rule that fits a word and whose type is among these.
    pub fn by_rule(&self, spoken: &Spoken) -> Option<usize> {
        MorphologicalType::rules(
            spoken.word,
            spoken.syllables.as_ref().map(|[_, second]| second),
        )
        .find_map(|found| {
            self.0
                .iter()
                .position(|name| MorphologicalType::from_name(name) == Some(found))
        })
    }
}

impl MorphologyModel {
    /// The labels that it gives, in alphabetical order.
    pub fn types(&self) -> &[String] {
        &self.classifier.types.0
    }

    /// Classifies one word. For a list, [`classify_all`](Self::classify_all) is many times faster.
    ///
    /// # Errors
    /// If the word is not two Han characters.
    pub fn classify(&self, word: &str) -> Result<Analysis> {
        self.classify_batch(&[(word, None)]).remove(0)
    }

    /// Classifies a word under a pronunciation of your choice, such as `hao4 xue2`, in pinyin or
    /// bopomofo.
    ///
    /// # Errors
    /// If the word is not two Han characters, or the pronunciation not two syllables with a space
    /// between them.
    pub fn classify_pronounced(&self, word: &str, pronunciation: &str) -> Result<Analysis> {
        let syllables = Syllable::parse_two(pronunciation)?;
        self.classify_batch(&[(word, Some(syllables))]).remove(0)
    }

    /// Classifies words in parallel. One that is not two Han characters gets an error in its place.
    pub fn classify_all(
        &self,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Vec<Result<Analysis>> {
        let words: Vec<_> = words.into_iter().collect();
        let words: Vec<_> = words.iter().map(|word| (word.as_ref(), None)).collect();
        self.classify_batches(&words)
    }

    pub(super) fn classify_batches(
        &self,
        words: &[(&str, Option<[Syllable; 2]>)],
    ) -> Vec<Result<Analysis>> {
        words
            .par_chunks(BATCH)
            .flat_map_iter(|batch| self.classify_batch(batch))
            .collect()
    }

    /// Classifies a list with a word a line, or in the first column of each. A further column may
    /// give its pronunciation, in bopomofo or in pinyin with tones. Blank lines and a header are
    /// passed over, and an error names its line.
    pub fn classify_lines(&self, text: &Text) -> Vec<Result<Analysis>> {
        let (mut words, mut checks) = (Vec::new(), Vec::new());
        for (line, row) in text.lines() {
            let row = row.trim();
            let (word, rest) = row.split_once(['\t', ',', ';']).unwrap_or((row, ""));
            if row.is_empty() || words.is_empty() && word.eq_ignore_ascii_case("word") {
                continue;
            }
            let syllables = Syllable::among(rest.split(['\t', ',', ';']));
            words.push((word, syllables.as_ref().ok().cloned().flatten()));
            checks.push((line, syllables));
        }
        let analyses = self.classify_batches(&words).into_iter().zip(checks);
        analyses
            .map(|(found, (line, check))| check.and(found).map_err(|it| text.error(line, it)))
            .collect()
    }

    fn classify_batch(&self, words: &[(&str, Option<[Syllable; 2]>)]) -> Vec<Result<Analysis>> {
        let mut spoken = Vec::with_capacity(words.len());
        for (text, syllables) in words {
            let recognise = |word| self.describer.knowledge.recognise(word, syllables.clone());
            spoken.push(parse_word(text).map(recognise));
        }
        let valid: Vec<&Spoken> = spoken.iter().flatten().collect();
        let features = self.describer.describe(&valid);
        let predicted = self.classifier.fitted.probabilities(features.view());
        let mut rows = predicted.rows().into_iter();
        let analyse = |(spoken, &(text, _)): (Result<Spoken>, _)| {
            let spoken = spoken?;
            let row = rows.next().expect("each valid word has a row");
            Ok(self.classifier.analyse(text, &spoken, row))
        };
        spoken.into_iter().zip(words).map(analyse).collect()
    }
}

impl fmt::Debug for MorphologyModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MorphologyModel")
            .field("features", &self.describer.features)
            .field("types", &self.types())
            .finish_non_exhaustive()
    }
}
