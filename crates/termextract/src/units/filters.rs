//! The paper's two language filters, as tests of a phrase.

use lexometry_corpus_index::{Position, Span};
use lexometry_language::{Role, fold};

use crate::words::Words;

/// The first filter has only non-starters, non-enders and pairs of marks. The second also prohibits
/// words and punctuation inside a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Generation {
    First,
    Second,
}

pub(super) struct Filter<'a> {
    pub words: &'a Words,
    pub generation: Generation,
    /// The built-in lists are written for the second filter. Under the first, as in the paper's
    /// Table 2, articles and prepositions may begin a unit.
    pub is_built_in: bool,
}

impl Filter<'_> {
    /// Whether a phrase may be a unit as it stands.
    pub fn passes(&self, phrase: Span) -> bool {
        let is_prohibited = |at| self.role(at).is(Role::PROHIBITED);
        self.may_start(phrase.start)
            && (self.generation == Generation::First || !phrase.positions().any(is_prohibited))
            && self.longest_from_start(phrase) == phrase.len()
    }

    /// What is left of a phrase without its leading non-starters, and without its trailing
    /// non-enders and unpaired marks.
    pub fn strip(&self, phrase: Span) -> Span {
        let start = phrase.positions().find(|&at| self.may_start(at));
        let rest = Span::new(start.unwrap_or(phrase.end), phrase.end);
        Span::at(rest.start, self.longest_from_start(rest))
    }

    fn role(&self, at: Position) -> Role {
        self.words.role(self.words.view.id_at(at))
    }

    fn may_start(&self, at: Position) -> bool {
        let role = self.role(at);
        let introduces =
            role.is(Role::INTRODUCER) && !role.is(Role::PROHIBITED.with(Role::LINKING));
        !role.is(Role::NON_STARTER)
            || introduces && self.is_built_in && self.generation == Generation::First
    }

    /// The length of the longest start of a phrase whose brackets are paired and that may end so.
    fn longest_from_start(&self, phrase: Span) -> usize {
        // The closing brackets that are still owed, innermost last.
        let (mut owed, mut longest) = (Vec::<&str>::new(), 0);
        for (len, at) in (1..).zip(phrase.positions()) {
            let mut may_end = !self.role(at).is(Role::NON_ENDER);
            if self.role(at).is(Role::PUNCTUATION) {
                let mark = &*fold(self.words.view.word_at(at));
                let mut pairs = self.words.filter.brackets().iter();
                if owed.pop_if(|closer| *closer == mark).is_some() {
                    may_end = true;
                } else if let Some([opener, closer]) =
                    pairs.find(|it| it.iter().any(|own| own == mark))
                {
                    if opener != mark {
                        break;
                    }
                    owed.push(closer);
                }
            }
            if may_end && owed.is_empty() {
                longest = len;
            }
        }
        longest
    }
}
