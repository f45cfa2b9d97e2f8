//! A trained classifier of two-character words.

use std::{fmt, path::Path, sync::Arc};

use lexometry_corpus_index::envelope::{Archive, Kind, Writer};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    MorphologicalType, features::Describer, knowledge::Spoken, learners::Fitted, parse_word,
    syllable::Syllable,
};
use crate::{Error, Result};

const MODEL: Kind = Kind::new("morphology model", 1);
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
/// let words = LabelledWords::new([("吃飯", object), ("買菜", object), ("飯菜", parallel), ("菜肉", parallel)])?;
///
/// let model = MorphologyTrainer::new().train(&dictionary, &words)?;
/// assert_eq!(model.classify("買肉")?.label, "verb-object");
/// let held_out = MorphologyTrainer::new().cross_validate(&dictionary, &words, CrossValidation::new(2))?;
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

#[derive(Serialize, Deserialize)]
pub(super) struct Classifier {
    pub types: Types,
    /// The types among which `fitted` chooses.
    pub learned: Vec<String>,
    pub fitted: Fitted,
}

/// A model's labels, in alphabetical order.
#[derive(Clone, Serialize, Deserialize)]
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
        let syllables =
            Syllable::parse_two(pronunciation).ok_or_else(|| Error::NotTwoSyllables {
                pronunciation: pronunciation.into(),
            })?;
        self.classify_batch(&[(word, Some(syllables))]).remove(0)
    }

    /// Classifies words in parallel. One that is not two Han characters gets an error in its place.
    pub fn classify_all(
        &self,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Vec<Result<Analysis>> {
        let words: Vec<_> = words.into_iter().collect();
        let words: Vec<_> = words.iter().map(|word| (word.as_ref(), None)).collect();
        words
            .par_chunks(BATCH)
            .flat_map_iter(|batch| self.classify_batch(batch))
            .collect()
    }

    fn classify_batch(&self, words: &[(&str, Option<[Syllable; 2]>)]) -> Vec<Result<Analysis>> {
        let Classifier {
            types,
            learned,
            fitted,
        } = &*self.classifier;
        let recognise = |(text, syllables): &(&str, Option<_>)| {
            Ok(self
                .describer
                .knowledge
                .recognise(parse_word(text)?, syllables.clone()))
        };
        let spoken: Vec<Result<Spoken>> = words.iter().map(recognise).collect();
        let features = self
            .describer
            .describe(&spoken.iter().flatten().collect::<Vec<_>>());
        let (predicted, mut row) = (fitted.probabilities(features.view()), 0);
        let analyse = |(spoken, (text, _)): (Result<Spoken>, &(&str, _))| {
            let rule = types.by_rule(&spoken?);
            let probability = |(place, name)| match rule {
                Some(decided) => f32::from(place == decided),
                None => learned
                    .binary_search(name)
                    .map_or(0.0, |class| predicted[[row, class]]),
            };
            let probabilities: Vec<f32> = types.0.iter().enumerate().map(probability).collect();
            let best = (1..types.0.len()).fold(0, |best, at| {
                if probabilities[at] > probabilities[best] {
                    at
                } else {
                    best
                }
            });
            row += 1;
            let (word, label) = (text.trim().into(), types.0[best].clone());
            Ok(Analysis {
                word,
                label,
                probability: probabilities[best],
                probabilities,
                by_rule: rule.is_some(),
            })
        };
        spoken.into_iter().zip(words).map(analyse).collect()
    }

    /// Saves the model, with what it took from the dictionary.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(Writer::new(MODEL)
            .value("knowledge", &*self.describer)
            .value("classifier", &*self.classifier)
            .save(path)?)
    }

    /// Opens a saved model.
    ///
    /// # Errors
    /// If the file cannot be read, holds something else, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, MODEL)?;
        let (describer, classifier): (Describer, Classifier) =
            (archive.value("knowledge")?, archive.value("classifier")?);
        let Classifier {
            types,
            learned,
            fitted,
        } = &classifier;
        let is_whole = describer.knowledge.is_sound()
            && fitted.fits(describer.len(), learned.len())
            && !learned.is_empty()
            && learned.is_sorted()
            && learned
                .iter()
                .all(|name| types.0.binary_search(name).is_ok());
        if !is_whole {
            return Err(archive
                .damaged("the parts of the model do not fit together")
                .into());
        }
        Ok(Self {
            describer: Arc::new(describer),
            classifier: Arc::new(classifier),
        })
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
