//! The inflections and spellings of one term.

use std::cmp::Reverse;

use foldhash::HashMap;
use lexometry_corpus_index::{Case, Position, Span, View, WordId};
use lexometry_language::{Role, WordForm, fold, inflection::Inflection};
use rayon::prelude::*;

use crate::words::Words;

/// The multiplier of the hash. Any large odd number would do.
const BASE: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
/// The fewest words that are worth handing to another thread.
const MIN_JOB: usize = 1 << 11;
/// A phrase is shown with each word in its usual case if one in so many of its occurrences is.
const USUAL_CASE_ONE_IN: usize = 10;

/// What the inflections and spellings of a phrase share, such as *wind farm*, *wind farms* and
/// *windfarm*: a hash of its base forms' letters, too long for two phrases to meet by chance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermKey(pub(super) u128);

/// A word's part in a key. The hash is a polynomial in the letters, so a phrase has the same
/// however it is divided into words.
#[derive(Clone, Copy)]
struct Letters {
    hash: u128,
    /// [`BASE`] to the power of their number.
    shift: u128,
}

impl Letters {
    fn of(word: &str) -> Self {
        let add = |hash: u128, byte: u8| hash.wrapping_add(byte.into()).wrapping_mul(BASE);
        Self {
            hash: word.bytes().fold(0, add),
            shift: BASE.wrapping_pow(word.len() as u32),
        }
    }
}

/// Each word's base form.
pub(super) struct Variants {
    pub inflection: Inflection,
    /// The word that stands for all of a word's forms.
    bases: Vec<WordId>,
    letters: Vec<Letters>,
    /// The usual lemmas of the words that are not their own.
    lemmas: HashMap<WordId, Box<str>>,
}

impl Variants {
    pub fn new(words: &Words) -> Self {
        let view = &words.view;
        let inflection = Inflection::new(&words.language);
        let all = || view.vocabulary().iter().map(|(id, _)| id);
        let content: Vec<_> = all().filter(|&id| words.role(id).is_content()).collect();
        let spellings: Vec<_> = content.iter().map(|&id| view.spelling(id)).collect();
        let mut bases: Vec<_> = all().collect();
        for (id, base) in content.iter().zip(inflection.bases(&spellings)) {
            bases[id.index()] = content[base];
        }
        let mut lemmas = usual_lemmas(words);
        let mut firsts = HashMap::default();
        for &id in &content {
            if let Some(lemma) = lemmas.get(&id) {
                bases[id.index()] = view.id(lemma).unwrap_or(*firsts.entry(lemma).or_insert(id));
            }
        }
        let letters = (0..bases.len())
            .into_par_iter()
            .with_min_len(MIN_JOB)
            .map(|id| {
                let lemma = lemmas.get(&WordId(id as u32)).map(|lemma| view.form(lemma));
                let base = lemma.unwrap_or_else(|| view.word(bases[id]).into());
                Letters::of(&inflection.plain_spelling(&base))
            });
        let letters = letters.collect();
        lemmas.retain(|&id, lemma| view.form(lemma) != view.word(id));
        Self {
            inflection,
            bases,
            letters,
            lemmas,
        }
    }

    #[inline]
    pub fn base(&self, id: WordId) -> WordId {
        self.bases[id.index()]
    }

    /// The key of a phrase with one more word.
    #[inline]
    pub fn extend(&self, key: TermKey, id: WordId) -> TermKey {
        let Letters { hash, shift } = self.letters[id.index()];
        TermKey(key.0.wrapping_mul(shift).wrapping_add(hash))
    }

    pub fn key(&self, view: &View, span: Span) -> TermKey {
        view.ids(span)
            .fold(TermKey::default(), |key, id| self.extend(key, id))
    }

    /// Parts the occurrences of a term by their forms: the base form first, and then the commonest.
    pub fn forms<'a>(&self, words: &Words, spans: &'a mut [Span]) -> Vec<&'a [Span]> {
        let view = &words.view;
        let is_same = |&a: &Span, &b: &Span| view.ids(a).eq(view.ids(b));
        if spans.iter().all(|span| is_same(span, &spans[0])) {
            return vec![spans];
        }
        spans.sort_by(|&a, &b| view.ids(a).cmp(view.ids(b)));
        let mut forms: Vec<_> = spans.chunk_by(is_same).collect();
        forms.sort_by_cached_key(|form| (Reverse(form.len()), view.phrase(form[0])));
        let distance = |place: &usize| self.distance_from_base(words, forms[*place]);
        let base = (0..forms.len()).min_by_key(distance).unwrap_or(0);
        forms[..=base].rotate_right(1);
        forms
    }

    /// An occurrence of a term in its base form.
    #[inline]
    pub fn base_form(&self, words: &Words, spans: &mut [Span]) -> Span {
        match spans {
            [only] => *only,
            _ => self.forms(words, spans)[0][0],
        }
    }

    /// A term's base form as text, and its other forms, the commonest first.
    pub fn texts(&self, words: &Words, spans: &mut [Span]) -> (String, Vec<String>) {
        let forms = self.forms(words, spans);
        let mut texts = forms.iter().map(|form| spell(&words.view, form));
        let nearest = texts.next().unwrap_or_default();
        let (base, displaced) = match self.lemmatised(words, forms[0][0], &nearest) {
            Some(lemma) => (lemma, Some(nearest)),
            None => (nearest, None),
        };
        // Chinese that is divided otherwise is written alike.
        let mut others: Vec<_> = displaced
            .into_iter()
            .chain(texts)
            .filter(|it| *it != base)
            .collect();
        others.dedup();
        (base, others)
    }

    /// Whether a form's head is inflected, and how far its adjective is from a dictionary's.
    fn distance_from_base(&self, words: &Words, form: &[Span]) -> (bool, u8) {
        let head = words.view.id_at(head(words, form[0]));
        let is_inflected = self.inflection.knows_base_forms() && self.base(head) != head;
        let adjective = match words.language.capitalises_nouns() && form[0].len() > 1 {
            true => form.iter().map(|&span| german_adjective(words, span)).min(),
            false => None,
        };
        (
            is_inflected || self.lemmas.contains_key(&head),
            adjective.unwrap_or(0),
        )
    }

    /// A form with its head as its lemma, if there is one and no other word would have to follow.
    fn lemmatised(&self, words: &Words, span: Span, text: &str) -> Option<String> {
        let view = &words.view;
        let head = head(words, span);
        let lemma = self.lemmas.get(&view.id_at(head))?;
        let agrees = |at| at != head && self.lemmas.contains_key(&view.id_at(at));
        if span.positions().any(agrees) {
            return None;
        }
        let letters = view.corpus().word(head).chars().count();
        Some(if head == span.start {
            lemma.chars().chain(text.chars().skip(letters)).collect()
        } else {
            let before = text.chars().count().checked_sub(letters)?;
            text.chars().take(before).chain(lemma.chars()).collect()
        })
    }
}

/// How the occurrences of one form are shown. Headings and menus give *Page Style*, but running
/// text knows better.
fn spell(view: &View, form: &[Span]) -> String {
    let written = view.case(Case::Written);
    let is_usual = |at| written.word_at(at) == view.spelling(view.id_at(at));
    let usual = form.iter().filter(|span| span.positions().all(is_usual));
    if form[0].len() > 1 && usual.clone().count() * USUAL_CASE_ONE_IN >= form.len() {
        return view.phrase_spelling(&usual.copied().collect::<Vec<_>>());
    }
    view.phrase_spelling(form)
}

/// The noun that a phrase is about: *blade* in *rotor blade*, and *angle* in *angle of attack*.
pub(super) fn head(words: &Words, span: Span) -> Position {
    if words.language.puts_nouns_first() {
        return span.start;
    }
    let before_link = span
        .positions()
        .find(|&at| words.role_after(at).is(Role::LINKING));
    before_link.unwrap_or(span.end - 1)
}

/// 0 if a German adjective is as a dictionary has it, as in *ein komplexer Wert* and *die komplexe
/// Zahl*, and more the less it is.
fn german_adjective(words: &Words, span: Span) -> u8 {
    let view = &words.view;
    let before = view.stream().before(span.start).next();
    let before = before.map(|id| fold(view.word(id))).unwrap_or_default();
    let is_nominative =
        words.role_before(span.start).is(Role::PUNCTUATION) || matches!(&*before, "ein" | "kein");
    let adjective = view.word_at(span.start);
    let is_strong = adjective.ends_with("er") || adjective.ends_with("es");
    match (is_strong, adjective.ends_with('e')) {
        (true, _) if is_nominative => 0,
        (_, true) if !matches!(&*before, "der" | "das") => 1,
        (true, _) => 2,
        (_, true) => 3,
        _ => 4,
    }
}

/// Each word's commonest lemma, if the corpus has lemmas. Participles stay as they are, since an
/// *operating system* is no *operated system*.
fn usual_lemmas(words: &Words) -> HashMap<WordId, Box<str>> {
    let view = &words.view;
    let Ok(lemmas) = view.layer("lemma") else {
        return HashMap::default();
    };
    let mut counts = HashMap::<_, u32>::default();
    for &span in view.spans() {
        for pair in view.ids(span).zip(lemmas.ids(span)) {
            *counts.entry(pair).or_default() += 1;
        }
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(pair, count)| (count, pair));
    let rarest_first = counts.into_iter().filter_map(|((word, lemma), _)| {
        let (lemma, form) = (lemmas.spelling(lemma), words.filter.form(view.word(word)));
        let is_kept = matches!(form, WordForm::Participle | WordForm::Gerund)
            || !words.role(word).is_content();
        (!is_kept && !matches!(lemma, "" | "_")).then(|| (word, lemma.into()))
    });
    rarest_first.collect()
}
