//! One language of a bitext: what each word can be, and how it is spelled in results.

use foldhash::HashMap;
use lexometry_base::Rows;
use lexometry_corpus_index::{Corpus, Position, Span, View, WordId};
use lexometry_language::{LanguageFilter, Role, WordKind, ending, is_cjk, is_hiragana};
use lexometry_termextract::{KeywordUnits, NounPhrases};

use super::pieces::LONG;
use crate::Result;

/// How many tokens of a long pair are shown.
const EXCERPT: usize = 40;

/// The spans of each pair that may be linked, and their texts as numbers.
pub(crate) struct Units {
    pub rows: Rows<Unit>,
    pub texts: Vec<String>,
}

impl Units {
    /// The numbers of each pair's units.
    pub fn ids(&self) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        self.rows.iter().map(|row| row.iter().map(|unit| unit.id))
    }

    pub fn text(&self, id: u32) -> &str {
        &self.texts[id as usize]
    }

    /// How often each text occurs.
    pub fn frequencies(&self) -> Vec<usize> {
        let mut frequencies = vec![0; self.texts.len()];
        for unit in self.rows.items() {
            frequencies[unit.id as usize] += 1;
        }
        frequencies
    }
}

/// Kageura, Tsuji and Aizawa's two kinds of keyword: single words, and whole compounds.
pub(crate) struct Keywords {
    pub minimum: Units,
    pub maximum: Units,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit {
    pub id: u32,
    pub span: Span,
}

pub(crate) struct Side {
    /// The words of the pairs that count.
    pub view: View,
    pub phrases: NounPhrases,
    /// This side of each pair that counts.
    pub segments: Vec<Span>,
    /// The lemma layer, and each lemma as a word of `view` if it is one.
    lemmas: Option<(View, Vec<Option<WordId>>)>,
    filter: LanguageFilter,
    kinds: Vec<WordKind>,
    roles: Vec<Role>,
    /// Where each segment starts, in order, with its pair.
    starts: Vec<(Position, usize)>,
}

impl Side {
    /// The segments of a view that is in whole words, in the order of their pairs. Without a
    /// filter, its language's is used.
    pub fn new(view: &View, segments: Vec<Span>, filter: Option<&LanguageFilter>) -> Result<Self> {
        let filter = filter.cloned().unwrap_or_else(|| view.language_filter());
        let lemmas = view.layer("lemma").ok().map(|lemmas| {
            let as_words = lemmas.vocabulary().iter().map(|(_, lemma)| view.id(lemma));
            let as_words = as_words.collect();
            (lemmas, as_words)
        });
        let kinds = view
            .vocabulary()
            .iter()
            .map(|(_, word)| kind(word, &filter));
        let roles = view.vocabulary().iter().map(|(_, word)| filter.role(word));
        let mut starts: Vec<_> = segments.iter().map(|span| span.start).zip(0..).collect();
        starts.sort_unstable();
        Ok(Self {
            view: view.clone(),
            phrases: NounPhrases::new(view, Some(&filter))?,
            segments,
            lemmas,
            kinds: kinds.collect(),
            roles: roles.collect(),
            starts,
            filter,
        })
    }

    pub fn corpus(&self) -> &Corpus {
        self.view.corpus()
    }

    /// Numbers count as marks, since neither is ever part of an entry.
    pub fn kind(&self, at: Position) -> WordKind {
        self.kinds[self.view.id_at(at).index()]
    }

    pub fn role(&self, at: Position) -> Role {
        self.roles[self.view.id_at(at).index()]
    }

    /// Whether a token is a particle like に, or was joined with one by the tokeniser.
    pub fn ends_in_particle(&self, at: Position) -> bool {
        let last = ending(self.view.word_at(at), 1);
        self.role(at).is(Role::FOLLOWER)
            || last.starts_with(is_hiragana) && self.filter.role(last).is(Role::FOLLOWER)
    }

    /// This side of a pair as an example of an entry. A long one is cut to the part around it.
    pub fn example(&self, pair: usize, entry: &str) -> String {
        let segment = self.segments[pair];
        if segment.len() <= LONG {
            return self.corpus().text(segment);
        }
        let word = entry.split(' ').next().and_then(|word| self.view.id(word));
        let place = self.view.ids(segment).position(|id| Some(id) == word);
        let skipped = place
            .unwrap_or(0)
            .saturating_sub(EXCERPT / 2)
            .min(segment.len() - EXCERPT);
        let excerpt = Span::at(segment.start + skipped as u32, EXCERPT);
        let mark = |is_cut| if is_cut { "…" } else { "" };
        let text = self.corpus().text(excerpt);
        format!(
            "{}{text}{}",
            mark(skipped > 0),
            mark(excerpt.end < segment.end)
        )
    }

    /// The pair that a token of the view is in.
    pub fn pair_at(&self, at: Position) -> usize {
        self.starts[self.starts.partition_point(|&(start, _)| start <= at) - 1].1
    }

    /// The form under which a token is aligned, so that a rare plural learns from its singular.
    pub fn aligned_form(&self, at: Position) -> &str {
        match self.lemmas {
            Some(_) => self.lemma(at),
            None => self.phrases.base_word(at),
        }
    }

    pub fn has_content(&self, span: Span) -> bool {
        span.positions()
            .any(|at| self.kind(at) == WordKind::Content)
    }

    /// A token's dictionary form: its lemma where the corpus has one.
    pub fn lemma(&self, at: Position) -> &str {
        let Some((lemmas, as_words)) = &self.lemmas else {
            return self.spelling(at);
        };
        let id = lemmas.id_at(at);
        let lemma = match as_words[id.index()] {
            Some(word) => self.view.spelling(word),
            None => lemmas.spelling(id),
        };
        if matches!(lemma, "" | "_") {
            self.spelling(at)
        } else {
            lemma
        }
    }

    fn spelling(&self, at: Position) -> &str {
        self.view.spelling(self.view.id_at(at))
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
                self.spelling(at)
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
        let mut numbered = Rows::new();
        for spans in rows {
            numbered.push(spans.into_iter().map(&mut unit));
        }
        Units {
            rows: numbered,
            texts,
        }
    }

    /// Gives each phrase with a capital the spelling that it usually has as a whole. Word by word,
    /// a text full of headings would give *color Tag*.
    pub fn respell_phrases(&self, units: &mut Units) {
        let has_capital = |text: &String| text.contains(char::is_uppercase);
        let is_capitalised: Vec<bool> = units.texts.iter().map(has_capital).collect();
        let phrases = units
            .rows
            .items()
            .iter()
            .filter(|unit| unit.span.len() > 1 && is_capitalised[unit.id as usize]);
        let spans = Rows::grouped(units.texts.len(), phrases.map(|unit| (unit.id, unit.span)));
        for (text, spans) in units.texts.iter_mut().zip(spans.iter()) {
            if spans.is_empty() {
                continue;
            }
            let usual = self.view.phrase_spelling(spans);
            // A phrase that ends in a lemma may not be in the text as it stands.
            if self.view.form(&usual) == self.view.form(text) {
                *text = usual;
            }
        }
    }

    /// Each pair's single words of the `wanted` kinds.
    pub fn words(&self, wanted: &[WordKind]) -> Units {
        self.units(self.segments.iter().map(|segment| {
            let positions = segment
                .positions()
                .filter(|&at| wanted.contains(&self.kind(at)));
            positions.map(|at| Span::at(at, 1))
        }))
    }

    /// The keyword units that hold a content word.
    pub fn keywords(&self) -> Result<Keywords> {
        let found = KeywordUnits::find_with(&self.view, &self.filter)?;
        let by_pair = |spans: &[Span]| {
            let first_from = |position| spans.partition_point(|span| span.start < position);
            self.units(self.segments.iter().map(|segment| {
                let own = &spans[first_from(segment.start)..first_from(segment.end)];
                own.iter().copied().filter(|&span| self.has_content(span))
            }))
        };
        let (minimum, mut maximum) = (by_pair(&found.minimum), by_pair(&found.maximum));
        self.respell_phrases(&mut maximum);
        Ok(Keywords { minimum, maximum })
    }
}

fn kind(word: &str, filter: &LanguageFilter) -> WordKind {
    let is_lone_letter = word.chars().nth(1).is_none() && !word.starts_with(is_cjk);
    match filter.kind(word) {
        WordKind::Number => WordKind::Mark,
        WordKind::Content if is_lone_letter => WordKind::Function,
        other => other,
    }
}
