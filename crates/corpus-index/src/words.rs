//! A corpus's language, and the corpus in whole words of that language.

use lexometry_language::{
    LanguageDoubt, LanguageFilter,
    tokenizer::{self, UnicodeWords},
};

use crate::{Corpus, Language, Result, Span, Tokenizer, View};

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
        recorded
            .unwrap_or_else(|| Language::identify(self.words().word_counts(), || self.passages()))
    }

    /// Why work that depends on the language may go wrong: the text is plainly a mix of languages,
    /// or not in the one that the corpus records.
    pub fn language_doubt(&self) -> Option<LanguageDoubt> {
        LanguageDoubt::about(&self.passages(), self.corpus().language())
    }

    /// Stretches of the text at even distances.
    fn passages(&self) -> Vec<String> {
        const PASSAGES: usize = 24;
        const TOKENS: usize = 60;
        let count = (self.len() / TOKENS).clamp(1, PASSAGES);
        let mut passages = vec![String::new(); count];
        let mut before = 0;
        for &span in self.spans() {
            for (number, passage) in passages.iter_mut().enumerate() {
                let start = number * self.len() / count;
                let own = start.max(before)..(start + TOKENS).min(before + span.len());
                if !own.is_empty() {
                    passage.push_str(&self.corpus().text(Span::at(
                        span.start + (own.start - before) as u32,
                        own.len(),
                    )));
                    passage.push(' ');
                }
            }
            before += span.len();
        }
        passages
    }

    /// The built-in filter of the view's [language](Self::language) or, where there is none, one of
    /// the words that the view uses like function words.
    pub fn language_filter(&self) -> LanguageFilter {
        LanguageFilter::for_language(&self.language())
            .unwrap_or_else(|_| (&self.function_words()).into())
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
        let Some(best) = self.better_tokenizer(&language)? else {
            return Ok(view);
        };
        let case = self.own_case();
        if self.selection.is_cut() {
            // The chosen tokens go through as elements, since their positions change.
            const CHOSEN: &str = "selection";
            let words = view
                .corpus()
                .with_elements(CHOSEN, self.spans())
                .retokenize(best)?;
            return Ok(words
                .view()
                .case(case)
                .within(words.elements(CHOSEN)?.spans().iter().copied()));
        }
        Ok(view
            .corpus()
            .retokenize(best)?
            .view()
            .case(case)
            .select(self.segment_ids()))
    }

    /// Whether [`in_words`](Self::in_words) would leave the tokens as they are.
    pub fn is_in_words(&self) -> Result<bool> {
        Ok(!self.corpus().is_raw() || self.better_tokenizer(&self.language())?.is_none())
    }

    fn better_tokenizer(
        &self,
        language: &Language,
    ) -> Result<Option<std::sync::Arc<dyn Tokenizer>>> {
        if !self.corpus().is_raw() {
            return Ok(None);
        }
        let best = tokenizer::for_words(language)?;
        Ok((best.name() != UnicodeWords::NAME || self.has_elisions(&best)).then_some(best))
    }

    /// Whether `tokenizer` would split one of the words at an apostrophe.
    fn has_elisions(&self, tokenizer: &impl Tokenizer) -> bool {
        ["'", "’"].into_iter().any(|apostrophe| {
            let mut words = self.vocabulary().containing(apostrophe.as_bytes());
            words.any(|id| tokenizer.split(self.word(id)).len() > 1)
        })
    }
}
