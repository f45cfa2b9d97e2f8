//! The noun phrases of a text, for work that builds on them.

use foldhash::HashSet;
use lexometry_base::Monitor;
use lexometry_corpus_index::{Position, Span, View};
use lexometry_language::{LanguageFilter, Role, WordForm};
use rayon::prelude::*;

use super::{
    TermKey,
    candidates::{Candidates, Rules},
    features::Evidence,
    ranking::formula,
};
use crate::{Result, tagset::Patterns, words::Words};

/// The most words in a phrase that [`NounPhrases::list`] finds.
const MAX_LEN: usize = 4;

/// What one text says about its noun phrases: which there are, which are variants of one another,
/// and how much each is like a term. Without tags, nouns and verbs are guessed from how the text
/// uses each word.
///
/// All spans are of [`view`](Self::view). Nothing depends on the order of the sentences.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// # use lexometry_termextract::NounPhrases;
/// let corpus = Corpus::from_segments(["Close the dialog boxes.", "It is in a dialog box."])?;
/// let phrases = NounPhrases::new(&corpus, None)?;
/// let mut found: Vec<_> = phrases.list(2)?.iter().map(|spans| phrases.base_form(spans)).collect();
/// found.sort();
/// assert_eq!(found, ["box", "dialog box"]);
/// # Ok::<(), lexometry_termextract::Error>(())
/// ```
pub struct NounPhrases(Evidence);

impl NounPhrases {
    /// Studies a text. Without a filter, the one of its language is used.
    pub fn new(view: impl Into<View>, filter: Option<&LanguageFilter>) -> Result<Self> {
        Ok(Self::of(Words::new(view.into(), filter)?))
    }

    pub(crate) fn of(words: Words) -> Self {
        let sentences = words.view.sentences().collect();
        Self(Evidence::new(words, sentences, None))
    }

    /// The text [in whole words](View::in_words).
    pub fn view(&self) -> &View {
        &self.0.words.view
    }

    /// The occurrences of each noun phrase of up to four words that has `min_frequency` or more,
    /// with its variants'. They may lie inside longer ones. The phrases are in no particular order.
    pub fn list(&self, min_frequency: usize) -> Result<Vec<Vec<Span>>> {
        let Evidence { words, grammar, .. } = &self.0;
        let rules = Rules {
            lens: 1..=MAX_LEN,
            min_frequency,
            pattern: None,
            takes_modifiers: true,
        };
        let has_tags = Patterns::of(&words.view).is_some();
        Candidates::new(&self.0, &rules)?.filter_map(&Monitor::default(), |_, spans| {
            let base = self.0.base_form(spans);
            let is_nominal = has_tags || grammar.is_nominal(words, spans, base);
            (is_nominal && grammar.stands(words, spans)).then(|| spans.to_vec())
        })
    }

    /// What a phrase has in common with its inflections and spellings, and with no other.
    pub fn key(&self, span: Span) -> TermKey {
        self.0.variants.key(self.view(), span)
    }

    /// All occurrences of the phrases with these keys, of up to `max_len` words, in corpus order.
    pub fn find(
        &self,
        keys: impl IntoIterator<Item = TermKey>,
        max_len: usize,
    ) -> Vec<(TermKey, Span)> {
        let keys: HashSet<TermKey> = keys.into_iter().collect();
        let Evidence {
            words,
            variants,
            sentences,
            ..
        } = &self.0;
        let in_sentence = |sentence: &Span| {
            let mut found = Vec::new();
            for start in sentence.positions() {
                let mut key = TermKey::default();
                for last in Span::new(start, sentence.end).positions().take(max_len) {
                    let id = words.view.id_at(last);
                    if words.role(id).is(Role::PUNCTUATION) {
                        break;
                    }
                    key = variants.extend(key, id);
                    found.extend(
                        keys.contains(&key)
                            .then(|| (key, Span::new(start, last + 1))),
                    );
                }
            }
            found
        };
        sentences.par_iter().flat_map_iter(in_sentence).collect()
    }

    /// The word that stands for all inflections of the one at a place.
    #[doc(hidden)]
    pub fn base_word(&self, at: Position) -> &str {
        let view = self.view();
        view.spelling(self.0.variants.base(view.id_at(at)))
    }

    /// Whether the word at a place is used as a noun anywhere in the text.
    #[doc(hidden)]
    pub fn is_noun(&self, at: Position) -> bool {
        self.0.grammar.class(self.view().id_at(at)).is_noun
    }

    /// Whether the word at a place is one of the filter's general or common words, in any form.
    #[doc(hidden)]
    pub fn is_everyday(&self, at: Position) -> bool {
        self.0.profiles[self.view().id_at(at).index()].common > 0.0
    }

    /// Whether a phrase is a noun with a participle or an everyday adjective, such as *selected
    /// file* or *next page*. Few of those are terms.
    #[doc(hidden)]
    pub fn is_free_combination(&self, span: Span) -> bool {
        let features = self.0.features(&[span], span);
        features.has_common_modifier + features.begins_with_participle + features.has_possessive
            > 0.0
    }

    /// Whether the word at a place is a verb or an adverb there.
    #[doc(hidden)]
    pub fn is_predicate(&self, at: Position) -> bool {
        self.0.grammar.is_predicate(&self.0.words, at)
    }

    /// Whether the phrase that occurs at these spans has a noun for its head, and is no clause.
    #[doc(hidden)]
    pub fn is_nominal(&self, spans: &[Span]) -> bool {
        let Evidence { words, grammar, .. } = &self.0;
        spans
            .first()
            .is_some_and(|&first| grammar.is_nominal(words, spans, first))
    }

    /// The base form of the phrase that occurs at these spans: the lemma where the corpus has one,
    /// or else the nearest that they have. Empty if there are none.
    pub fn base_form(&self, spans: &[Span]) -> String {
        if spans.is_empty() {
            return String::new();
        }
        self.0.texts(&mut spans.to_vec()).0
    }

    /// Whether that base form is as a dictionary would have it, and not a plural or a case.
    #[doc(hidden)]
    pub fn has_dictionary_form(&self, spans: &[Span]) -> bool {
        !spans.is_empty() && self.0.has_dictionary_form(&mut spans.to_vec())
    }

    /// The [default score](super::Ranking::Formula) of the phrase that occurs at these spans,
    /// without the part for recurring nearby. Nothing if it cannot be a noun phrase.
    pub fn score(&self, spans: &[Span]) -> Option<f64> {
        spans.first()?;
        let base = self.0.base_form(&mut spans.to_vec());
        let mut features = self.0.features(spans, base);
        features.burstiness = 0.0;
        (features.is_no_noun == 0.0).then(|| formula(&features, false).into())
    }

    /// The longest stretches of a run of content words that can be noun phrases.
    pub(crate) fn chunks(&self, run: Span) -> Vec<Span> {
        let Evidence { words, grammar, .. } = &self.0;
        let form_at = |at, form| grammar.class(words.view.id_at(at)).is(form);
        let mut chunks = Vec::<Span>::new();
        for at in run.positions().filter(|&at| !self.is_predicate(at)) {
            match chunks.last_mut() {
                Some(chunk) if chunk.end == at => chunk.end = at + 1,
                _ => chunks.push(Span::at(at, 1)),
            }
        }
        // In *the files selected*, the participle begins a clause.
        for chunk in chunks.iter_mut().filter(|_| !words.puts_nouns_first) {
            while !chunk.is_empty() && form_at(chunk.end - 1, WordForm::Participle) {
                chunk.end = chunk.end - 1;
            }
        }
        chunks.retain(|chunk| !chunk.is_empty());
        chunks
    }

    pub(crate) fn words(&self) -> &Words {
        &self.0.words
    }
}

impl std::fmt::Debug for NounPhrases {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("NounPhrases").field(self.view()).finish()
    }
}
