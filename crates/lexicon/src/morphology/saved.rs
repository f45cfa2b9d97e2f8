//! The file of a morphology model. Its two sections are laid out here and in the modules `saved` of
//! `knowledge` and `learners`, apart from the types that do the work, so that those can change.

use std::{path::Path, sync::Arc};

use lexometry_base::envelope::{Archive, Kind, Writer};
use serde::{Deserialize, Serialize};

use super::{
    MorphologyFeatures, MorphologyModel,
    features::Describer,
    knowledge::SavedKnowledge,
    learners::SavedLearner,
    model::{Classifier, Types},
};
use crate::Result;

const KIND: Kind = Kind::new("morphology model", 1);

/// The section `knowledge`.
#[derive(Serialize, Deserialize)]
struct SavedDescriber {
    features: SavedFeatures,
    pronunciations: bool,
    knowledge: SavedKnowledge,
}

#[derive(Serialize, Deserialize)]
enum SavedFeatures {
    Paper,
    Characters,
    Full,
}

/// The section `classifier`.
#[derive(Serialize, Deserialize)]
struct SavedClassifier {
    types: Vec<String>,
    learned: Vec<String>,
    learner: SavedLearner,
}

impl MorphologyModel {
    /// Saves the model, with what it took from the dictionary.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Writer::new(KIND)
            .value("knowledge", &SavedDescriber::new(&self.describer))
            .value("classifier", &SavedClassifier::new(&self.classifier))
            .save(path)
    }

    /// Opens a saved model.
    ///
    /// # Errors
    /// If the file cannot be read, holds something else, or is damaged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, KIND)?;
        let describer = archive.value::<SavedDescriber>("knowledge")?.restore();
        match archive.value::<SavedClassifier>("classifier")?.restore() {
            Some(classifier)
                if describer.knowledge.is_sound() && classifier.fits(describer.len()) =>
            {
                Ok(Self {
                    describer: Arc::new(describer),
                    classifier: Arc::new(classifier),
                })
            }
            _ => Err(archive.damaged("the parts of the model do not fit together")),
        }
    }
}

impl SavedDescriber {
    fn new(describer: &Describer) -> Self {
        Self {
            features: match describer.features {
                MorphologyFeatures::Paper => SavedFeatures::Paper,
                MorphologyFeatures::Characters => SavedFeatures::Characters,
                MorphologyFeatures::Full => SavedFeatures::Full,
            },
            pronunciations: describer.pronunciations,
            knowledge: SavedKnowledge::new(&describer.knowledge),
        }
    }

    fn restore(self) -> Describer {
        Describer {
            features: match self.features {
                SavedFeatures::Paper => MorphologyFeatures::Paper,
                SavedFeatures::Characters => MorphologyFeatures::Characters,
                SavedFeatures::Full => MorphologyFeatures::Full,
            },
            pronunciations: self.pronunciations,
            knowledge: self.knowledge.restore(),
        }
    }
}

impl SavedClassifier {
    fn new(classifier: &Classifier) -> Self {
        Self {
            types: classifier.types.0.clone(),
            learned: classifier.learned.clone(),
            learner: SavedLearner::new(&classifier.fitted),
        }
    }

    fn restore(self) -> Option<Classifier> {
        Some(Classifier {
            types: Types(self.types),
            learned: self.learned,
            fitted: self.learner.restore()?,
        })
    }
}
