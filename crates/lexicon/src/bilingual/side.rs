//! One language of a bitext: what each word can be, and how it is spelled in results.

use foldhash::HashMap;
use lexometry_corpus_index::{
    Case, Corpus, Position, SegmentId, Span, View, WordId, is_cjk, is_placeholder,
};
use lexometry_termextract::{KeywordUnits, LanguageFilter};

use crate::Result;

/// What a word can be in an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Content,
    /// A word that the language filter keeps from the edges of terms, or a lone letter.
    Function,
    /// Punctuation, numbers and placeholders, which are never part of an entry.
    Mark,
}

/// The spans of each pair that may be linked, and their texts as numbers.
pub(crate) struct Units {
    pub rows: Vec<Vec<Unit>>,
    pub texts: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit {
    pub id: u32,
    pub span: Span,
}

pub(crate) struct Side {
    /// The words of the pairs that count.
    view: View,
    /// This side of each pair that counts.
    pub segments: Vec<Span>,
    /// The lemma layer, and each lemma as a word of `view` if it is one.
    lemmas: Option<(View, Vec<Option<WordId>>)>,
    filter: LanguageFilter,
    roles: Vec<Role>,
    /// The written form that stands for each word of `view`.
    forms: Vec<String>,
}

impl Side {
    /// The given rows of a corpus that is in whole words. Without a filter, its language's is used.
    pub fn new(
        corpus: &Corpus,
        rows: &[usize],
        case: Case,
        filter: Option<&LanguageFilter>,
    ) -> Self {
        let ids = rows.iter().map(|&row| SegmentId(row as u32));
        let view = corpus.view().case(case).select(ids.clone());
        let built_in = || LanguageFilter::for_language(corpus.language()?).ok();
        let filter = filter.cloned().or_else(built_in).unwrap_or_default();
        Self {
            segments: ids.map(|id| corpus.segment(id)).collect(),
            lemmas: view.layer("lemma").ok().map(|lemmas| {
                let words = lemmas
                    .vocabulary()
                    .iter()
                    .map(|(_, lemma)| view.id(lemma))
                    .collect();
                (lemmas, words)
            }),
            roles: view
                .vocabulary()
                .iter()
                .map(|(_, word)| role(word, &filter))
                .collect(),
            forms: usual_forms(&view),
            view,
            filter,
        }
    }

    pub fn corpus(&self) -> &Corpus {
        self.view.corpus()
    }

    pub fn role(&self, at: Position) -> Role {
        self.roles[self.view.id_at(at).index()]
    }

    pub fn has_content(&self, span: Span) -> bool {
        span.positions().any(|at| self.role(at) == Role::Content)
    }

    /// A token's dictionary form: its lemma where the corpus has one.
    pub fn lemma(&self, at: Position) -> &str {
        let lemma = self.lemmas.as_ref().map(|(lemmas, words)| {
            let id = lemmas.id_at(at);
            words[id.index()].map_or_else(|| lemmas.word(id), |word| &self.forms[word.index()])
        });
        let word = || &*self.forms[self.view.id_at(at).index()];
        lemma
            .filter(|lemma| !["", "_"].contains(lemma))
            .unwrap_or_else(word)
    }

    /// Whether a token is written with no space before it.
    pub fn is_attached(&self, at: Position) -> bool {
        !self.view.stream().space_before(at)
    }

    /// Writes a span as an entry: its words in their usual forms, and the last as its lemma.
    pub fn spell(&self, span: Span, text: &mut String) {
        text.clear();
        for at in span.positions() {
            let is_last = at + 1 == span.end;
            let word = if is_last {
                self.lemma(at)
            } else {
                &self.forms[self.view.id_at(at).index()]
            };
            let spaced = at > span.start && !self.is_attached(at);
            if spaced && !text.ends_with(is_cjk) && !word.starts_with(is_cjk) {
                text.push(' ');
            }
            text.push_str(word);
        }
    }

    /// Numbers the texts of each pair's spans, in the order in which they first come.
    pub fn units(&self, rows: impl Iterator<Item = impl IntoIterator<Item = Span>>) -> Units {
        let (mut ids, mut texts, mut text) = (HashMap::default(), Vec::new(), String::new());
        let mut unit = |span| {
            self.spell(span, &mut text);
            let id = ids.get(&text).copied().unwrap_or_else(|| {
                let id = texts.len() as u32;
                texts.push(text.clone());
                ids.insert(text.clone(), id);
                id
            });
            Unit { id, span }
        };
        let rows = rows
            .map(|spans| spans.into_iter().map(&mut unit).collect())
            .collect();
        Units { rows, texts }
    }

    /// Each pair's single words whose role passes a test.
    pub fn words(&self, wanted: fn(Role) -> bool) -> Units {
        self.units(self.segments.iter().map(|segment| {
            segment
                .positions()
                .filter(|&at| wanted(self.role(at)))
                .map(|at| Span::at(at, 1))
        }))
    }

    /// Each pair's minimum units, and its maximum units.
    pub fn keywords(&self) -> Result<[Units; 2]> {
        let KeywordUnits {
            minimum, maximum, ..
        } = KeywordUnits::find_with(&self.view, &self.filter)?;
        Ok([minimum, maximum].map(|spans| {
            self.units(self.segments.iter().map(|segment| {
                let rest = &spans[spans.partition_point(|span| span.start < segment.start)..];
                let own = rest
                    .iter()
                    .copied()
                    .take_while(|span| span.start < segment.end);
                own.filter(|&span| self.has_content(span))
            }))
        }))
    }
}

fn role(word: &str, filter: &LanguageFilter) -> Role {
    let is_letter = word.chars().nth(1).is_none() && !word.starts_with(is_cjk);
    if is_placeholder(word) || !word.contains(char::is_alphabetic) {
        Role::Mark
    } else if is_letter || !filter.is_content_word(word) {
        Role::Function
    } else {
        Role::Content
    }
}

/// Each word's commonest written form. Capitals say little at the start of a sentence, and
/// headings are full of them, so they must win by a wide margin, as in German nouns and in names.
fn usual_forms(view: &View) -> Vec<String> {
    const INSIDE_SENTENCE: u64 = 10;
    const LOWER_CASE: u64 = 20;
    let written = view.case(Case::Written);
    if !view.is_folded() {
        return written
            .vocabulary()
            .iter()
            .map(|(_, word)| word.to_owned())
            .collect();
    }
    let (stream, mut votes) = (written.stream(), vec![0; written.vocabulary().len()]);
    for at in view.spans().iter().flat_map(|span| span.positions()) {
        votes[stream.id(at).index()] += if stream.starts_sentence(at) {
            1
        } else {
            INSIDE_SENTENCE
        };
    }
    let mut best = vec![(0, WordId(0)); view.vocabulary().len()];
    for (id, word) in written.vocabulary().iter() {
        let weight = if word.contains(char::is_uppercase) {
            1
        } else {
            LOWER_CASE
        };
        let best = &mut best[written.folded_id(id).index()];
        *best = (*best).max((votes[id.index()] * weight, id));
    }
    best.into_iter()
        .map(|(_, id)| written.word(id).to_owned())
        .collect()
}
