//! A corpus's language, and the corpus in whole words of that language.

use lexometry_language::{
    StopWords,
    tokenizer::{self, UnicodeWords},
};

use crate::{Case, Corpus, Language, Result, Tokenizer, View};

impl Corpus {
    /// [`View::in_words`] of the whole corpus.
    pub fn in_words(&self) -> Result<Self> {
        Ok(self.view().in_words()?.corpus().clone())
    }

    /// Whether the default tokeniser made the tokens and nothing has been added to them, so that
    /// nothing is lost by splitting the text anew.
    pub fn is_raw(&self) -> bool {
        self.tokenizer() == UnicodeWords::NAME && self.layers().len() == 1
    }
}

impl View {
    /// The language that the corpus records, or else the one that the view's words suggest.
    pub fn language(&self) -> Language {
        let recorded = self.corpus().language().cloned();
        recorded.unwrap_or_else(|| Language::identify(self.words().word_counts()))
    }

    /// The stop words of the language that the corpus records or, where there are none, the words
    /// that the view's own frequencies mark out.
    pub fn stop_words(&self) -> StopWords {
        let listed = self
            .corpus()
            .language()
            .and_then(|it| StopWords::for_language(it).ok());
        listed.unwrap_or_else(|| StopWords::from_frequencies(self.word_counts()))
    }

    /// The same segments in whole words, in a corpus that records its [language](Self::language).
    ///
    /// Raw text that was read without heed to its language has its Chinese or Japanese in
    /// characters, and its elided words attached. It is split anew. Any other tokens stay as they
    /// are.
    ///
    /// ```
    /// # use lexometry_corpus_index::Corpus;
    /// let french = Corpus::from_segments(["Le goût de l'eau et de la terre"])?;
    /// assert_eq!(french.view().in_words()?.frequency("eau"), 1);
    /// # Ok::<(), lexometry_corpus_index::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the language needs a cargo feature that is off.
    pub fn in_words(&self) -> Result<Self> {
        let language = self.language();
        let view = self.with_language(language.clone());
        if !self.corpus().is_raw() {
            return Ok(view);
        }
        let best = tokenizer::for_words(&language)?;
        if best.name() == UnicodeWords::NAME && !self.has_elisions(&best) {
            return Ok(view);
        }
        let words = view.corpus().retokenize(best)?.view();
        let case = if self.is_folded() {
            Case::Folded
        } else {
            Case::Written
        };
        Ok(words.case(case).select(self.segment_ids()))
    }

    /// Whether `tokenizer` would split one of the words at an apostrophe.
    fn has_elisions(&self, tokenizer: &impl Tokenizer) -> bool {
        ["'", "’"].into_iter().any(|apostrophe| {
            let mut words = self.vocabulary().containing(apostrophe.as_bytes());
            words.any(|id| tokenizer.split(self.word(id)).len() > 1)
        })
    }
}
