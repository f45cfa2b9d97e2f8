//! A view as the extractors need it: in whole words, each with its role.

use std::sync::Arc;

use lexometry_corpus_index::{
    Case, Corpus, Language, Position, Span, Tokenizer, View, WordId, is_cjk,
    tokenizer::{self, UnicodeWords},
};
use rayon::prelude::*;

use crate::{LanguageFilter, Result, SegmenterTrainer, filter::language_of, roles::Role};

pub(crate) struct Words {
    pub view: View,
    pub filter: LanguageFilter,
    roles: Vec<Role>,
    /// If `view` is a copy of the caller's corpus in better tokens: the caller's token at which
    /// each word begins, and the number of tokens.
    origins: Option<Vec<Position>>,
}

impl Words {
    /// Without a filter, the one of the view's language is used.
    pub fn new(view: View, filter: Option<&LanguageFilter>) -> Result<Self> {
        let language = language_of(&view.layer("word")?);
        let filter = filter
            .cloned()
            .map_or_else(|| LanguageFilter::for_language(&language), Ok)?;
        let corpus = view.corpus().clone();
        let (view, origins) = if let Some(tokenizer) = better_tokenizer(&view, &language)? {
            let words = corpus.retokenize(tokenizer)?;
            let case = if view.is_folded() {
                Case::Folded
            } else {
                Case::Written
            };
            (
                words.view().case(case).select(view.segment_ids()),
                Some(origins(&corpus, &words)),
            )
        } else {
            (view, None)
        };
        let ids = (0..view.vocabulary().len() as u32)
            .into_par_iter()
            .with_min_len(1 << 11);
        Ok(Self {
            roles: ids.map(|id| filter.role(view.word(WordId(id)))).collect(),
            view,
            filter,
            origins,
        })
    }

    #[inline]
    pub fn role(&self, id: WordId) -> Role {
        self.roles[id.index()]
    }

    /// A span of `view` as a span of the caller's corpus.
    #[inline]
    pub fn original(&self, span: Span) -> Span {
        let Some(origins) = &self.origins else {
            return span;
        };
        let start = origins[span.start.index()];
        Span::new(start, origins[span.end.index()].max(start + 1))
    }

    /// Whether a word is too slight to be a term by itself: one letter, or one Han character.
    pub fn is_slight(&self, id: WordId) -> bool {
        let word = self.view.word(id);
        word.chars().nth(1).is_none()
            || word.len() == 2
                && !word.starts_with(is_cjk)
                && word.contains(|c: char| c.is_ascii_digit())
    }
}

/// Raw text that was read without heed to its language has its Chinese or Japanese in characters,
/// and its elided words attached.
fn better_tokenizer(view: &View, language: &Language) -> Result<Option<Arc<dyn Tokenizer>>> {
    if view.corpus().tokenizer() != UnicodeWords::NAME || view.corpus().layers().len() > 1 {
        return Ok(None);
    }
    let best = tokenizer::for_words(language);
    let has_elision = |apostrophe: &str| {
        view.vocabulary()
            .containing(apostrophe.as_bytes())
            .any(|id| best.split(view.word(id)).len() > 1)
    };
    Ok(match language.code() {
        "zh" | "ja" if best.name() == UnicodeWords::NAME => {
            Some(Arc::new(SegmenterTrainer::new().train(view)?))
        }
        _ if best.name() != UnicodeWords::NAME || has_elision("'") || has_elision("’") => {
            Some(best)
        }
        _ => None,
    })
}

/// Both corpora spell the same characters, so tokens correspond by how many bytes precede them in
/// their segment.
fn origins(characters: &Corpus, words: &Corpus) -> Vec<Position> {
    let mut origins = Vec::with_capacity(words.len() + 1);
    for (own, other) in words.segments().zip(characters.segments()) {
        let (mut at, mut ahead) = (other.start, 0);
        for word in own.positions() {
            origins.push(at);
            ahead += words.word(word).len();
            while at + 1 < other.end && characters.word(at).len() <= ahead {
                ahead -= characters.word(at).len();
                at.0 += 1;
            }
        }
    }
    origins.push(Position(characters.len() as u32));
    origins
}
