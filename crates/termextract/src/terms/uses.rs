//! Counting how each word is used.

use lexometry_corpus_index::{Case, Span};
use lexometry_language::{Role, is_cjk};

use crate::words::Words;

/// A word recurs if it was last seen within this many tokens.
const NEARBY: u32 = 200;
/// A sentence is cluttered if a smaller percentage of its tokens than this is running text.
const MIN_TEXT: usize = 60;

/// The habits of a word, as indices. [`Profile`](super::profile::Profile) says what they are.
pub(super) const OPENS: usize = 0;
pub(super) const CLOSES: usize = 1;
pub(super) const VERBAL: usize = 2;
pub(super) const AFTER_SUBJECT: usize = 3;
pub(super) const BEFORE_OBJECT: usize = 4;
pub(super) const HABITS: usize = 5;

/// How many tokens a word has, and how many of them are used in each way.
#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    pub tokens: u32,
    pub habits: [u32; HABITS],
    pub inside_sentence: u32,
    /// Only those inside a sentence.
    pub capitalised: u32,
    pub acronym: u32,
    pub cluttered: u32,
    pub recurring: u32,
    /// In a `code` element, or written like `domU`.
    pub code: u32,
    last_seen: u32,
}

/// The uses of each id in these sentences.
pub(super) fn count(words: &Words, sentences: &[Span]) -> Vec<Uses> {
    let stream = words.view.stream();

    let written = words.view.case(Case::Written);
    let forms = written.vocabulary().iter();
    let shapes: Vec<Shape> = forms.map(|(_, form)| Shape::of(form)).collect();
    let written = written.stream();

    let code = words.code_marks();
    let mut all = vec![Uses::default(); words.view.vocabulary().len()];
    for &sentence in sentences {
        let text = written
            .ids(sentence)
            .filter(|id| shapes[id.index()].is_text);
        let cluttered = text.count() * 100 < sentence.len() * MIN_TEXT;
        for (at, before, after) in words.neighbours(sentence) {
            let shape = shapes[written.id(at).index()];
            let inside = at > sentence.start;
            let uses = &mut all[stream.id(at).index()];
            uses.add_habits(before, after);
            uses.recurring += u32::from(uses.tokens > 0 && at.0 - uses.last_seen <= NEARBY);
            uses.last_seen = at.0;
            uses.tokens += 1;
            uses.inside_sentence += u32::from(inside);
            uses.capitalised += u32::from(inside && shape.is_capitalised);
            uses.acronym += u32::from(shape.is_acronym);
            uses.cluttered += u32::from(cluttered);
            uses.code += u32::from(shape.is_camel_case || code.get(at.index()) == Some(&true));
        }
    }
    all
}

impl Uses {
    #[inline]
    fn add_habits(&mut self, before: Role, after: Role) {
        let closes = after.is(Role::PUNCTUATION.with(Role::LINKING).with(Role::FOLLOWER));
        let takes_object = after.is(Role::INTRODUCER) && !closes;
        // The words that no unit may hold are mostly pronouns and auxiliaries.
        let follows_subject = before.is(Role::PROHIBITED) && !before.is(Role::PUNCTUATION);
        self.habits[OPENS] += u32::from(before.is(Role::INTRODUCER));
        self.habits[CLOSES] += u32::from(closes);
        self.habits[VERBAL] += u32::from(takes_object || follows_subject);
        self.habits[AFTER_SUBJECT] += u32::from(before.is(Role::BEFORE_VERB));
        self.habits[BEFORE_OBJECT] += u32::from(after.is(Role::DETERMINER) && !closes);
    }
}

/// What a written form looks like.
#[derive(Clone, Copy)]
struct Shape {
    is_capitalised: bool,
    is_acronym: bool,
    is_camel_case: bool,
    /// Whether it belongs in running text, and not among figures and symbols.
    is_text: bool,
}

impl Shape {
    fn of(form: &str) -> Self {
        let capitals = form.chars().filter(|c| c.is_uppercase()).count();
        Self {
            is_capitalised: capitals == 1 && form.starts_with(char::is_uppercase),
            is_acronym: capitals > 1,
            is_camel_case: capitals > 0
                && form.starts_with(char::is_lowercase)
                && !form.contains(['-', '\'']),
            is_text: (form.contains(char::is_lowercase) && form.len() > 1) || form.contains(is_cjk),
        }
    }
}
