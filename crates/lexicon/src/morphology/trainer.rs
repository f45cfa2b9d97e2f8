//! Training and cross-validating morphology models.

use std::sync::Arc;

use lexometry_base::{Monitor, check};
use lexometry_rulesel::{Confusion, CrossValidation, Labels};

use super::{
    Analysis, LabelledWords, MorphologicalType, MorphologyFeatures, MorphologyLearner,
    MorphologyModel,
    features::Describer,
    knowledge::Knowledge,
    labelled::Labelled,
    learners::{Examples, Fitted},
    model::{Classifier, Types},
};
use crate::{Dictionary, Result};

/// The most labels that a model tells apart.
const MAX_TYPES: usize = 64;

/// Learns a [`MorphologyModel`], which has an example, from a dictionary and labelled words.
///
/// The paper's own best system is:
///
/// ```
/// use lexometry_lexicon::{MorphologyFeatures, MorphologyLearner, MorphologyTrainer};
///
/// let trainer = MorphologyTrainer::new()
///     .features(MorphologyFeatures::Paper)
///     .learner(MorphologyLearner::Crf);
/// ```
#[derive(Debug, Clone)]
pub struct MorphologyTrainer {
    features: MorphologyFeatures,
    learner: MorphologyLearner,
    pronunciations: bool,
    all_types: bool,
    monitor: Monitor,
}

/// What cross-validation finds; see [`MorphologyModel`] for an example.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct HeldOut {
    /// Each word, in the order given, as a model that never saw its label classifies it.
    pub analyses: Vec<Analysis>,
    /// Those types against the true ones, with precision, recall and F for each.
    pub confusion: Confusion,
}

impl Default for MorphologyTrainer {
    fn default() -> Self {
        let (features, learner, monitor) = Default::default();
        Self {
            features,
            learner,
            pronunciations: true,
            all_types: false,
            monitor,
        }
    }
}

impl MorphologyTrainer {
    /// The support vector machine on the full features.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what the model is told about a word.
    pub fn features(self, features: MorphologyFeatures) -> Self {
        Self { features, ..self }
    }

    /// Sets how it learns.
    pub fn learner(self, learner: MorphologyLearner) -> Self {
        Self { learner, ..self }
    }

    /// Whether features may depend on how a word is pronounced; they do by default.
    pub fn pronunciations(self, pronunciations: bool) -> Self {
        Self {
            pronunciations,
            ..self
        }
    }

    /// Adds the paper's eight types to the labels, so that every rule applies even if no training
    /// word has its type; off by default.
    pub fn all_types(self, all_types: bool) -> Self {
        Self { all_types, ..self }
    }

    /// Reports progress to a monitor, which can also cancel the work.
    pub fn progress(self, monitor: impl Into<Monitor>) -> Self {
        Self {
            monitor: monitor.into(),
            ..self
        }
    }

    /// Trains on the words that no rule decides, as the paper does.
    ///
    /// # Errors
    /// If the dictionary describes no characters; those words have fewer than 2 labels, or all have
    /// more than 64; the SVM is given more than 40,000 words; or the work is cancelled.
    pub fn train(&self, dictionary: &Dictionary, words: &LabelledWords) -> Result<MorphologyModel> {
        let types = self.types(words)?;
        self.fit(&self.describer(dictionary)?, &types, words.0.iter())
    }

    /// Classifies each fold of the words by a model trained on the others. The paper uses four
    /// folds.
    ///
    /// # Errors
    /// As for [`train`](Self::train), or if the number of folds is out of range.
    pub fn cross_validate(
        &self,
        dictionary: &Dictionary,
        words: &LabelledWords,
        folds: CrossValidation,
    ) -> Result<HeldOut> {
        let types = self.types(words)?;
        let truth = Labels::new(words.iter().map(|(_, label)| label));
        let (folds, describer) = (folds.folds(&truth)?, self.describer(dictionary)?);
        let mut found = Vec::new();
        for fold in folds {
            let model = self.fit(
                &describer,
                &types,
                fold.train.iter().map(|&row| &words.0[row]),
            )?;
            let test = fold.test.iter().map(|&row| &words.0[row]);
            let test = Vec::from_iter(test.map(|it| (&*it.text, it.syllables.clone())));
            let analyses = model.classify_batches(&test);
            found.extend(fold.test.into_iter().zip(analyses));
        }
        found.sort_by_key(|&(row, _)| row);
        let analyses = found
            .into_iter()
            .map(|(_, analysis)| analysis)
            .collect::<Result<Vec<_>>>()?;
        let confusion = Confusion::new(truth.iter().zip(analyses.iter().map(|it| &it.label)));
        Ok(HeldOut {
            analyses,
            confusion,
        })
    }

    fn types(&self, words: &LabelledWords) -> Result<Types> {
        let mut names = Labels::new(words.iter().map(|(_, label)| label))
            .classes()
            .to_vec();
        check_types(names.len())?;
        let named: Vec<_> = names
            .iter()
            .filter_map(|name| MorphologicalType::from_name(name))
            .collect();
        let missing = MorphologicalType::ALL
            .into_iter()
            .filter(|it| self.all_types && !named.contains(it));
        names.extend(missing.map(|it| it.to_string()));
        names.sort_unstable();
        Ok(Types(names))
    }

    fn describer(&self, dictionary: &Dictionary) -> Result<Arc<Describer>> {
        let knowledge = Knowledge::gather(dictionary, self.features, &self.monitor)?;
        Ok(Arc::new(Describer {
            features: self.features,
            pronunciations: self.pronunciations,
            knowledge,
        }))
    }

    fn fit<'a>(
        &self,
        describer: &Arc<Describer>,
        types: &Types,
        rows: impl Iterator<Item = &'a Labelled>,
    ) -> Result<MorphologyModel> {
        let spoken = |row: &Labelled| {
            describer
                .knowledge
                .recognise(row.word, row.syllables.clone())
        };
        let recognised = rows.map(|row| (spoken(row), &row.label));
        let (words, labels): (Vec<_>, Vec<_>) = recognised
            .filter(|(word, _)| types.by_rule(word).is_none())
            .unzip();
        let labels = Labels::new(labels);
        check_types(labels.classes().len())?;
        let features = describer.describe(&words.iter().collect::<Vec<_>>());
        let are_counts = self.features == MorphologyFeatures::Paper;
        let examples = Examples {
            features: features.view(),
            groups: describer.groups(),
            are_counts,
            labels: &labels,
        };
        let fitted = Fitted::new(self.learner, &examples, &self.monitor)?;
        let classifier = Classifier {
            types: types.clone(),
            learned: labels.classes().to_vec(),
            fitted,
        };
        Ok(MorphologyModel {
            describer: describer.clone(),
            classifier: Arc::new(classifier),
        })
    }
}

fn check_types(count: usize) -> Result<()> {
    check::range("the number of types to learn", count, 2..=MAX_TYPES)
}
