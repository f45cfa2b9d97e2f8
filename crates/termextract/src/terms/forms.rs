//! Which of a term's forms is its base form, and how each is written.

use std::cmp::Reverse;

use lexometry_base::Rows;
use lexometry_corpus_index::{Position, Span, View};
use lexometry_language::{Role, WordForm, fold};

use super::features::Evidence;

/// A phrase is shown in lower case, or else with each word in its usual case, if one in so many of
/// its occurrences is.
const LOWER_CASE_ONE_IN: usize = 4;
const USUAL_CASE_ONE_IN: usize = 10;
/// So many such occurrences settle how it is spaced and spelled.
const SAMPLE: usize = 16;
/// The most tokens in a heading or a label.
const HEADING_LEN: usize = 12;

/// The ending of a German adjective, from the best for a dictionary to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Adjective {
    /// *ein komplexer Wert*, *die komplexe Zahl*; or there is none.
    Nominative,
    /// *komplexer Wert* anywhere, given *der komplexe Wert*.
    Strong,
    /// *komplexe Zahl*, with no article to tell.
    Short,
    /// *der komplexe Wert*.
    Weak,
    /// *der komplexen Zahl*.
    Oblique,
}

impl Evidence {
    /// Parts the occurrences of a term by their forms: the base form first, and then the commonest.
    pub fn forms<'a>(&self, spans: &'a mut [Span]) -> Vec<&'a [Span]> {
        let view = &self.words.view;
        let stream = view.stream();
        // A term has few forms, so one of each is compared with every occurrence.
        let mut examples: Vec<Span> = Vec::new();
        let mut form_of = |&span: &Span| {
            let known = examples
                .iter()
                .position(|&it| stream.ids(it).eq(stream.ids(span)));
            known.unwrap_or_else(|| {
                examples.push(span);
                examples.len() - 1
            }) as u32
        };
        let numbers: Vec<u32> = if spans.len() > 1 {
            stream
                .visit(spans, |span| span.start)
                .map(&mut form_of)
                .collect()
        } else {
            Vec::new()
        };
        if examples.len() < 2 {
            return vec![spans];
        }
        let grouped = Rows::grouped(
            examples.len(),
            numbers.into_iter().zip(spans.iter().copied()),
        );
        spans.copy_from_slice(grouped.items());
        let spans = &*spans;
        let mut forms: Vec<_> = (0..grouped.len())
            .map(|form| &spans[grouped.range(form)])
            .collect();
        forms.sort_by(|a, b| {
            b.len()
                .cmp(&a.len())
                .then_with(|| stream.ids(a[0]).cmp(stream.ids(b[0])))
        });
        let base = self.base_among(&forms, spans);
        forms[..=base.unwrap_or(0)].rotate_right(1);
        forms
    }

    /// The place of the base form among the forms of a term that occurs at `spans`.
    fn base_among(&self, forms: &[&[Span]], spans: &[Span]) -> Option<usize> {
        let places = 0..forms.len();
        if self.variants.inflection.knows_base_forms() {
            let is_weak = self.has_weak_adjective(spans);
            let distance =
                |form: &[Span]| (self.is_inflected(form[0]), self.adjective(form, is_weak));
            return places.min_by_key(|&place| distance(forms[place]));
        }
        // Where cases abound, the nominative is the one that most often begins a clause.
        let begins_clause = |span: &&Span| self.words.role_before(span.start).is(Role::PUNCTUATION);
        let beginnings = |form: &[Span]| form.iter().filter(begins_clause).count();
        let has_lemma = |form: &[Span]| self.lemma_of_head(form[0]).is_some();
        places.min_by_key(|&place| (has_lemma(forms[place]), Reverse(beginnings(forms[place]))))
    }

    /// An occurrence of a term in its base form.
    #[inline]
    pub fn base_form(&self, spans: &mut [Span]) -> Span {
        match spans {
            [only] => *only,
            _ => self.forms(spans)[0][0],
        }
    }

    /// Whether the text has a term as a dictionary would, and not only in the plural or a case.
    pub fn has_dictionary_form(&self, spans: &mut [Span]) -> bool {
        let is_weak = self.has_weak_adjective(spans);
        let form = self.forms(spans)[0];
        let head = self.words.view.id_at(self.words.head(form[0]));
        let is_plural =
            self.is_inflected(form[0]) || self.grammar.class(head).form == WordForm::Plural;
        (!is_plural || self.variants.lemma(head).is_some())
            && self.adjective(form, is_weak) < Adjective::Weak
    }

    /// A term's base form as text, and its other forms, the commonest first.
    pub fn texts(&self, spans: &mut [Span]) -> (String, Vec<String>) {
        let forms = self.forms(spans);
        let mut texts = forms.iter().map(|form| self.spell(form));
        let nearest = texts.next().unwrap_or_default();
        let (base, displaced) = match self.lemmatised(forms[0][0], &nearest) {
            Some(lemma) => (lemma, Some(nearest)),
            None => (nearest, None),
        };
        let mut others = Vec::new();
        for text in displaced.into_iter().chain(texts) {
            // Chinese that is divided otherwise is written alike.
            if text != base && !others.contains(&text) {
                others.push(text);
            }
        }
        (base, others)
    }

    fn lemma_of_head(&self, span: Span) -> Option<&str> {
        self.variants
            .lemma(self.words.view.id_at(self.words.head(span)))
    }

    fn is_inflected(&self, span: Span) -> bool {
        let head = self.words.view.id_at(self.words.head(span));
        let has_shorter_form =
            self.variants.inflection.knows_base_forms() && self.variants.base(head) != head;
        has_shorter_form || self.variants.lemma(head).is_some()
    }

    /// A form with its head as its lemma, if there is one and no other word would have to follow.
    fn lemmatised(&self, span: Span, text: &str) -> Option<String> {
        let (view, head) = (&self.words.view, self.words.head(span));
        let lemma = self.lemma_of_head(span)?;
        let agrees = |at| at != head && self.variants.lemma(view.id_at(at)).is_some();
        if span.positions().any(agrees) {
            return None;
        }
        let letters = view.corpus().word(head).chars().count();
        if head == span.start {
            return Some(lemma.chars().chain(text.chars().skip(letters)).collect());
        }
        let before = text.chars().count().checked_sub(letters)?;
        (head + 1 == span.end).then(|| text.chars().take(before).chain(lemma.chars()).collect())
    }

    /// The German adjective that a phrase begins with, and the word before it.
    fn german_adjective(&self, span: Span) -> Option<(&str, String)> {
        let view = &self.words.view;
        let is_adjective = self.words.language.capitalises_nouns()
            && span.len() > 1
            && !self.grammar.class(view.id_at(span.start)).is_noun;
        is_adjective.then(|| {
            let before = view.stream().before(span.start).next();
            let before = before.map(|id| fold(view.word(id)).into_owned());
            (view.word_at(span.start), before.unwrap_or_default())
        })
    }

    /// Whether a phrase shows itself to be masculine or neuter, as *der komplexe Wert* does.
    fn has_weak_adjective(&self, spans: &[Span]) -> bool {
        let mut adjectives = spans.iter().filter_map(|&span| self.german_adjective(span));
        adjectives.any(|(word, before)| word.ends_with('e') && matches!(&*before, "der" | "das"))
    }

    fn adjective(&self, form: &[Span], is_weak: bool) -> Adjective {
        let judge = |(word, before): (&str, String)| {
            let is_strong = word.ends_with("er") || word.ends_with("es");
            match (&*before, word.ends_with('e')) {
                ("ein" | "kein" | "", _) if is_strong => Adjective::Nominative,
                ("eine" | "keine", true) => Adjective::Nominative,
                _ if is_strong && (is_weak || word.ends_with("es")) => Adjective::Strong,
                (_, true) if is_weak => Adjective::Weak,
                (_, true) => Adjective::Short,
                _ => Adjective::Oblique,
            }
        };
        let adjectives = form.iter().filter_map(|&span| self.german_adjective(span));
        adjectives.map(judge).min().unwrap_or(Adjective::Nominative)
    }

    /// How the occurrences of one form are shown. Headings and menus give *Page Style*, but running
    /// text knows better, and so do the words' other occurrences.
    fn spell(&self, form: &[Span]) -> String {
        let view = &self.words.view;
        let spelling_if = |one_in: usize, test: &dyn Fn(Position) -> bool| {
            let such = form.iter().filter(|span| span.positions().all(test));
            let enough = such.clone().nth(form.len().div_ceil(one_in) - 1).is_some();
            enough.then(|| view.phrase_spelling(&Vec::from_iter(such.copied().take(SAMPLE))))
        };
        let written = self.written.stream();
        let is_lower = |at| self.is_lower[written.id(at).index()];
        let is_usual = |at| self.written.word_at(at) == view.spelling(view.id_at(at));
        let lower = spelling_if(LOWER_CASE_ONE_IN, &is_lower);
        if let Some(text) = lower.or_else(|| spelling_if(USUAL_CASE_ONE_IN, &is_usual)) {
            return text;
        }
        let text = view.phrase_spelling(form);
        if !form.iter().all(|span| self.is_in_heading(span.start)) {
            return text;
        }
        let words: Vec<_> = text
            .split(' ')
            .map(|word| usual_spelling(view, word))
            .collect();
        words.join(" ")
    }

    /// Whether a token is in a short sentence that ends in a word.
    fn is_in_heading(&self, at: Position) -> bool {
        let view = &self.words.view;
        let sentence = view.corpus().sentence_at(at);
        sentence.len() <= HEADING_LEN && self.words.role(view.id_at(sentence.end - 1)).is_content()
    }
}

fn usual_spelling<'a>(view: &'a View, word: &'a str) -> &'a str {
    view.id(word).map_or(word, |id| view.spelling(id))
}
