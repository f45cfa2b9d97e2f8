//! How a corpus was made, which is how it must be queried.

use std::sync::Arc;

use lexometry_language::{
    Folding,
    tokenizer::{self, UnicodeWords},
};

use crate::{Corpus, Language, Result, Tokenizer, build::refold, corpus::Structure};

#[derive(Clone)]
pub(crate) struct Origin {
    pub tokenizer: String,
    /// The language that the corpus had when it was tokenised.
    pub language: Option<Language>,
    /// Whether the corpus was opened from a file.
    pub is_saved: bool,
}

impl Corpus {
    /// The name of the tokeniser that made the tokens, or `given` if they came ready-made.
    pub fn tokenizer(&self) -> &str {
        &self.structure.origin.tokenizer
    }

    /// The tokeniser that made the tokens, unless it cannot be rebuilt from its name.
    ///
    /// # Errors
    /// If its cargo feature is off.
    pub fn rebuild_tokenizer(&self) -> Result<Option<Arc<dyn Tokenizer>>> {
        let language = self.structure.origin.language.as_ref();
        // Only format 1 had this folding.
        if self.tokenizer() == UnicodeWords::NAME && self.layers[0].folding == Folding::Full {
            let unicode = language.map(UnicodeWords::for_language).unwrap_or_default();
            return Ok(Some(Arc::new(unicode.of_format_1())));
        }
        tokenizer::by_name(self.tokenizer(), language)
    }

    /// This corpus recording another [language](Self::language), whose order and function words it
    /// then follows. So does its case, unless it was opened from a file: a saved corpus keeps its
    /// folding.
    pub fn with_language(&self, language: Language) -> Self {
        let folding = Folding::for_language(Some(&language));
        let keeps_folding = self.structure.origin.is_saved || folding == self.layers[0].folding;
        let layers = match keeps_folding {
            true => self.layers.clone(),
            false => self
                .layers
                .iter()
                .map(|layer| Arc::new(refold(layer, folding)))
                .collect(),
        };
        let structure = Structure {
            language: Some(language),
            ..(*self.structure).clone()
        };
        Self {
            layers,
            structure: Arc::new(structure),
        }
    }
}
