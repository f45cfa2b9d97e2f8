//! Whether a stop ends its sentence.

use icu_properties::props::Script;

use super::{
    abbreviations::Abbreviation,
    evidence::Evidence,
    passage::{Passage, WordToken},
    shape::Shape,
    stop::Stop,
};
use crate::{is_address, is_cjk, is_unspaced, text::script};

/// The languages that write ordinals with a period.
const ORDINAL_LANGUAGES: [&str; 22] = [
    "bs", "cs", "da", "de", "et", "eu", "fi", "fo", "gsw", "hr", "hu", "is", "lb", "lv", "nb",
    "nn", "no", "pl", "sk", "sl", "sr", "tr",
];
/// The most tokens after the number in a heading.
const HEADING_LEN: usize = 24;
/// A word of so many letters is no abbreviation.
const WHOLE_WORD: usize = 4;

pub(super) fn ends_sentence<T: WordToken>(
    passage: &Passage<T>,
    evidence: &Evidence,
    stop: &Stop,
    sentence_start: usize,
) -> bool {
    let Some(next) = stop.next else { return false };
    let site = Site {
        passage,
        evidence,
        stop,
        next,
        sentence_start,
    };
    match (stop.kind, passage.shape(next)) {
        (Shape::Rule, _) => true,
        // Japanese goes on after a quotation: 「はい。」と言った。
        (_, Shape::Caseless) if stop.is_closed && passage.word(next).starts_with(['と', 'っ']) => {
            false
        }
        (_, Shape::Comma | Shape::LocalStop) if next == stop.last + 1 => false,
        (Shape::FullStop, _) => true,
        (Shape::Stop, _) if passage.word(next).starts_with(is_unspaced) => true,
        _ if !passage.is_spaced(stop.last + 1) => false,
        (Shape::Period, _) => site.period_ends(),
        (Shape::Ellipsis, _) => passage.shape(next) != Shape::Lower,
        (_, Shape::Lower) => site.may_start_in_lower_case(),
        // In `"Why?" she asked`, a script without capitals shows no more than the quotation mark.
        (_, Shape::Caseless) => !stop.is_closed || passage.word(next).starts_with(is_cjk),
        _ => true,
    }
}

struct Site<'a, T> {
    passage: &'a Passage<'a, T>,
    evidence: &'a Evidence<'a>,
    stop: &'a Stop,
    next: usize,
    sentence_start: usize,
}

impl<T: WordToken> Site<'_, T> {
    fn period_ends(&self) -> bool {
        let next_shape = self.passage.shape(self.next);
        let Some(before) = self.stop.before else {
            return false;
        };
        if self.stop.is_closed {
            let follows_at_once = self.next == self.stop.last + 1;
            let goes_on =
                !follows_at_once && next_shape == Shape::Number || next_shape == Shape::Lower;
            return !goes_on
                && (self.abbreviation(before).is_none()
                    || self.is_starter(self.next)
                    || next_shape == Shape::Capital && !self.nouns_have_capitals());
        }
        if self.is_numbering(before) {
            return false;
        }
        match self.abbreviation(before) {
            Some(Abbreviation::Leading) => false,
            Some(Abbreviation::BeforeNumber) if next_shape == Shape::Number => false,
            Some(Abbreviation::Initial) => self.follows_initial_as_starter(),
            Some(Abbreviation::Trailing) if !self.nouns_have_capitals() => {
                next_shape == Shape::Capital
            }
            Some(Abbreviation::Plain)
                if self.follows_number(before) && !self.nouns_have_capitals() =>
            {
                next_shape == Shape::Capital
            }
            Some(Abbreviation::Trailing | Abbreviation::Plain) => self.is_starter(self.next),
            _ if self.is_ordinal(before) => self.is_starter(self.next),
            _ if next_shape == Shape::Lower => {
                self.may_start_in_lower_case() && self.is_whole_word(before)
            }
            _ => true,
        }
    }

    /// What kind of abbreviation the token is: by the lists, by its form, or by the text's
    /// evidence.
    fn abbreviation(&self, at: usize) -> Option<Abbreviation> {
        let (passage, word) = (self.passage, self.passage.word(at));
        if !passage.shape(at).is_word() {
            return None;
        }
        let mut letters = word.chars();
        let is_letter = letters
            .next()
            .is_some_and(|c| !is_cjk(c) && script(c) != Script::Hangul)
            && letters.next().is_none();
        let is_dotted = || {
            word.contains('.')
                && word.split(['.', '-']).all(|part| part.chars().count() <= 2)
                && !word.contains(char::is_numeric)
        };
        match passage.listed(at) {
            Some(Abbreviation::BeforeNumber)
                if passage.shape(self.next) != Shape::Number && !is_letter =>
            {
                self.evidence
                    .is_abbreviation(passage, at)
                    .then_some(Abbreviation::Plain)
            }
            Some(Abbreviation::BeforeNumber)
                if is_letter && passage.shape(self.next) != Shape::Number =>
            {
                Some(Abbreviation::Initial)
            }
            Some(listed) => Some(listed),
            None if is_letter && passage.shape(at) == Shape::Capital => Some(Abbreviation::Initial),
            // In English a small letter by itself is more often a variable than an abbreviation.
            None if is_letter && word.is_ascii() && self.is_lone_english_letter(at) => {
                (passage.shape(self.next) != Shape::Capital).then_some(Abbreviation::Plain)
            }
            None if is_letter || is_dotted() || self.evidence.is_abbreviation(passage, at) => {
                Some(Abbreviation::Plain)
            }
            None => None,
        }
    }

    fn is_lone_english_letter(&self, at: usize) -> bool {
        let passage = self.passage;
        (passage.lexicon.language.is_none() || passage.language_is(&["en"]))
            && at > self.sentence_start
            && passage.shape(at - 1) != Shape::Period
            && self.shape_after(self.next) != Some(Shape::Period)
    }

    /// `1.`, `B.2.3.` or `IV.` at the start of a sentence, or after the first word of a heading, as
    /// in `Figure 6.1. Title`.
    fn is_numbering(&self, at: usize) -> bool {
        let (passage, word) = (self.passage, self.passage.word(at));
        let is_number = word
            .split('.')
            .all(|part| part.chars().count() <= 2 && part.chars().all(char::is_numeric));
        if !is_number && !is_roman(word) {
            return false;
        }
        let has_letter = at >= self.sentence_start + 2
            && passage.shape(at - 1) == Shape::Period
            && !passage.is_spaced(at)
            && passage.word(at - 2).chars().count() == 1;
        let start = if has_letter { at - 2 } else { at };
        let end = self.stop.segment_end;
        let is_in_heading = start == self.sentence_start + 1
            && passage.shape(self.sentence_start) == Shape::Capital
            && end - at <= HEADING_LEN
            && (self.next..end).all(|later| !passage.shape(later).is_terminator());
        is_in_heading
            || (self.sentence_start..start).all(|earlier| passage.shape(earlier) == Shape::Mark)
    }

    fn is_ordinal(&self, at: usize) -> bool {
        let word = self.passage.word(at);
        let is_number =
            word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_digit()) || is_roman(word);
        let is_unnamed = self.passage.lexicon.language.is_none();
        is_number
            && (self.passage.language_is(&ORDINAL_LANGUAGES)
                || is_unnamed && self.evidence.has_ordinals)
    }

    /// A unit such as `г.` follows its number, and so belongs to no word after it.
    fn follows_number(&self, at: usize) -> bool {
        let is_unit =
            self.passage.shape(at) == Shape::Lower && !self.passage.word(at).contains('.');
        is_unit && at > self.sentence_start && self.passage.shape(at - 1) == Shape::Number
    }

    fn nouns_have_capitals(&self) -> bool {
        self.passage
            .lexicon
            .language
            .as_ref()
            .is_some_and(|it| it.capitalises_nouns())
    }

    /// Whether a word has its capital only because it begins a sentence.
    fn is_starter(&self, at: usize) -> bool {
        let passage = self.passage;
        if passage.shape(at) != Shape::Capital || self.shape_after(at) == Some(Shape::Period) {
            return false;
        }
        // Two capitals in a row are more likely a name, as in `U.S. Supreme Court`.
        let begins_name =
            self.shape_after(at) == Some(Shape::Capital) && !self.nouns_have_capitals();
        passage.is_stop_word(at)
            || self.evidence.usage(passage, at).is_usually_lower() && !begins_name
    }

    /// Many surnames are also words, so after an initial only a function word starts a sentence.
    fn follows_initial_as_starter(&self) -> bool {
        let is_particle = self.shape_after(self.next) == Some(Shape::Capital)
            && !self.nouns_have_capitals()
            && self.passage.word(self.next) != "The";
        self.is_starter(self.next) && self.passage.is_stop_word(self.next) && !is_particle
    }

    fn shape_after(&self, at: usize) -> Option<Shape> {
        (at + 1 < self.stop.segment_end).then(|| self.passage.shape(at + 1))
    }

    fn may_start_in_lower_case(&self) -> bool {
        let word = self.passage.word(self.next);
        // `eBay` and addresses have no capital to give.
        let has_fixed_case =
            word.chars().nth(1).is_some_and(char::is_uppercase) || is_address(word);
        !self.stop.is_closed && (self.evidence.is_careless || has_fixed_case)
    }

    fn is_whole_word(&self, at: usize) -> bool {
        let passage = self.passage;
        !passage.shape(at).is_word()
            || passage.word(at).chars().count() >= WHOLE_WORD
            || self.evidence.usage(passage, at).stands_alone()
            || passage.is_stop_word(at)
    }
}

/// The numerals of kings and centuries. Larger ones look like acronyms.
fn is_roman(word: &str) -> bool {
    word.bytes().all(|byte| b"IVX".contains(&byte))
}
