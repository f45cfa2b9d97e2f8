//! A view as the extractors need it: in whole words, each with its role.

use std::mem::replace;

use lexometry_corpus_index::{Corpus, Position, Span, View, WordId};
use lexometry_language::{Language, LanguageFilter, Role, is_cjk};
use rayon::prelude::*;

use crate::Result;

const EDGE: Role = Role::PUNCTUATION.with(Role::FUNCTION);

/// The fewest words that are worth handing to another thread.
pub(crate) const MIN_JOB: usize = 1 << 11;

pub(crate) struct Words {
    pub view: View,
    pub filter: LanguageFilter,
    pub language: Language,
    pub puts_nouns_first: bool,
    /// The `code` elements of the caller's corpus, as it numbers tokens.
    code: Vec<Span>,
    roles: Vec<Role>,
    /// If `view` is a copy of the caller's corpus in better tokens: the caller's token at which
    /// each word begins, and the number of tokens.
    origins: Option<Vec<Position>>,
}

impl Words {
    /// Without a filter, the one of the view's language is used.
    pub fn new(view: View, filter: Option<&LanguageFilter>) -> Result<Self> {
        let given = view.corpus().clone();
        let view = view.in_words()?;
        let filter = match filter {
            Some(filter) => filter.clone(),
            None => view.language_filter(),
        };
        let words = view.corpus();
        let is_copy = words.len() != given.len() || words.tokenizer() != given.tokenizer();
        let origins = is_copy.then(|| origins(&given, words));
        let ids = (0..view.vocabulary().len() as u32)
            .into_par_iter()
            .with_min_len(MIN_JOB);
        Ok(Self {
            roles: ids.map(|id| filter.role(view.word(WordId(id)))).collect(),
            language: view.language(),
            puts_nouns_first: view.language().puts_nouns_first(),
            code: given
                .elements("code")
                .map_or_else(|_| Vec::new(), |it| it.spans().to_vec()),
            view,
            filter,
            origins,
        })
    }

    #[inline]
    pub fn role(&self, id: WordId) -> Role {
        self.roles[id.index()]
    }

    /// The role of the token before one. The start of a sentence counts as punctuation.
    #[inline]
    pub fn role_before(&self, at: Position) -> Role {
        let stream = self.view.stream();
        if stream.starts_sentence(at) {
            EDGE
        } else {
            self.role(stream.id(at - 1))
        }
    }

    /// The role of the token after one. The end of a sentence counts as punctuation.
    #[inline]
    pub fn role_after(&self, at: Position) -> Role {
        let stream = self.view.stream();
        let is_last = stream.ends_segment(at) || stream.starts_sentence(at + 1);
        if is_last {
            EDGE
        } else {
            self.role(stream.id(at + 1))
        }
    }

    /// Each token of a sentence, with the roles of those before and after it.
    #[inline]
    pub fn neighbours(&self, sentence: Span) -> impl Iterator<Item = (Position, Role, Role)> {
        let mut roles = self.view.stream().ids(sentence).map(|id| self.role(id));
        let (mut before, mut own) = (EDGE, roles.next().unwrap_or(EDGE));
        sentence.positions().map(move |at| {
            let after = roles.next().unwrap_or(EDGE);
            (at, replace(&mut before, replace(&mut own, after)), after)
        })
    }

    /// The noun that a phrase is about: *blade* in *rotor blade*, and *angle* in *angle of attack*.
    #[inline]
    pub fn head(&self, span: Span) -> Position {
        if self.puts_nouns_first {
            return span.start;
        }
        let mut inner = Span::new(span.start, span.end - 1).positions();
        let before_link = inner.find(|&at| self.role(self.view.id_at(at + 1)).is(Role::LINKING));
        before_link.unwrap_or(span.end - 1)
    }

    /// Whether each token of `view`'s corpus is in a `code` element. Empty if none is.
    pub fn code_marks(&self) -> Vec<bool> {
        let len = if self.code.is_empty() {
            0
        } else {
            self.view.corpus().len()
        };
        let own = |at: Position| match &self.origins {
            Some(origins) => origins.partition_point(|&origin| origin < at),
            None => at.index(),
        };
        let mut marks = vec![false; len];
        for span in &self.code {
            marks[own(span.start)..own(span.end)].fill(true);
        }
        marks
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
