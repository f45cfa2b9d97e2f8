//! The sections of a saved corpus that are not raw arrays.

use lexometry_base::envelope::Kind;
use serde::{Deserialize, Serialize};

pub(super) const CORPUS: Kind = Kind::new("corpus", 2);

/// The section `contents`, which every version has.
#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    pub tokenizer: String,
    pub language: Option<String>,
    pub layers: Vec<String>,
    pub attributes: Vec<String>,
}

/// The section `details`, from version 2 on.
#[derive(Serialize, Deserialize)]
pub(super) struct Details {
    /// The language for which the text was tokenised.
    pub tokenized_as: Option<String>,
    /// The name of each layer's folding.
    pub foldings: Vec<String>,
    /// Whether each attribute is one of elements, and not of segments.
    pub of_elements: Vec<bool>,
    pub elements: Vec<String>,
}

impl Details {
    /// What was so of every corpus in version 1.
    pub fn of_version_1(contents: &Contents) -> Self {
        Self {
            tokenized_as: contents.language.clone(),
            foldings: vec!["full".into(); contents.layers.len()],
            of_elements: vec![false; contents.attributes.len()],
            elements: Vec::new(),
        }
    }
}
