//! Nouns, verbs and noun phrases, guessed from how a text uses its words.

use lexometry_corpus_index::{Position, Span, WordId};
use lexometry_language::{Role, WordForm, is_hiragana};

use super::variants::Variants;
use crate::words::Words;

/// The share of its tokens that must be used as a noun for a word to be one. Where there are no
/// articles to go by, a noun is any word that ends a phrase now and then.
const NOUN_SHARE: f32 = 0.1;
const NOUN_SHARE_WITHOUT_ARTICLES: f32 = 0.04;
/// The share that must be used as a verb, for a form to be one.
const VERB_SHARE: f32 = 0.25;
/// The share of its occurrences in which a noun phrase must stand as one, or head a longer one.
const STANDING_SHARE: f32 = 0.2;

/// How often a word is used in each way.
#[derive(Clone, Copy, Default)]
struct Tally {
    tokens: u32,
    /// After a determiner, with no content word following.
    alone: u32,
    /// At the head of what looks like a noun phrase.
    heads: u32,
    after_determiner: u32,
    /// After a subject or an auxiliary, or before a determiner.
    verbal: u32,
}

/// What a word can be.
#[derive(Clone, Copy, Default)]
pub(super) struct Class {
    pub form: WordForm,
    pub is_noun: bool,
    /// Whether this very form is mostly a verb.
    is_verb: bool,
}

impl Class {
    /// Whether it has this form, and is not used as a noun despite that.
    pub fn is(self, form: WordForm) -> bool {
        self.form == form && !self.is_noun
    }

    fn looks_like_no_noun(self) -> bool {
        !matches!(
            self.form,
            WordForm::Plain | WordForm::Plural | WordForm::Gerund
        )
    }
}

/// The class of each word, and what that says about phrases.
pub(super) struct Grammar {
    classes: Vec<Class>,
    has_articles: bool,

    nouns_have_capitals: bool,
}

impl Grammar {
    pub fn new(words: &Words, variants: &Variants, sentences: &[Span]) -> Self {
        let vocabulary = words.view.vocabulary().iter();
        let class = |(_, word)| Class {
            form: words.filter.form(word),
            ..Class::default()
        };
        let mut grammar = Self {
            classes: vocabulary.map(class).collect(),
            has_articles: is_usual(words, |id| words.role(id).is(Role::DETERMINER)),
            nouns_have_capitals: words.language.capitalises_nouns()
                && is_usual(words, |id| {
                    words.view.spelling(id).starts_with(char::is_uppercase)
                }),
        };
        let own = grammar.count(words, sentences);
        let mut pooled = vec![Tally::default(); own.len()];
        for (id, tally) in (0..).map(WordId).zip(&own) {
            let pooled = &mut pooled[variants.base(id).index()];
            pooled.tokens += tally.tokens;
            pooled.alone += tally.alone;
            pooled.heads += tally.heads;
        }
        for (id, tally) in (0..).map(WordId).zip(own) {
            let pooled = pooled[variants.base(id).index()];
            let is_noun = grammar.is_noun(words, id, pooled);
            let is_verb = tally.verbal as f32 >= VERB_SHARE * tally.tokens as f32
                && tally.verbal > tally.after_determiner;
            let class = &mut grammar.classes[id.index()];
            (class.is_noun, class.is_verb) = (is_noun, is_verb);
        }
        grammar
    }

    fn count(&self, words: &Words, sentences: &[Span]) -> Vec<Tally> {
        let stream = words.view.stream();
        let is_plural = |at| self.class(stream.id(at)).form == WordForm::Plural;
        let mut tallies = vec![Tally::default(); self.classes.len()];
        for sentence in sentences {
            // Whether the present run of content words came after a determiner or preposition.
            let mut is_introduced = false;
            for (at, before, after) in words.neighbours(*sentence) {
                if !before.is_content() {
                    is_introduced = before.is(Role::INTRODUCER.with(Role::DETERMINER));
                }
                let is_closed = !after.is_content() && !takes_object(after);
                let heads = if !self.has_articles {
                    is_closed && !is_before_ending(words, at)
                } else if words.puts_nouns_first {
                    before.is(Role::DETERMINER)
                } else {
                    // *The rider sits* and *the riders sit* show no noun.
                    let may_be_verb =
                        || before.is_content() && (is_plural(at) || is_plural(at - 1));
                    let is_subject = || {
                        before.is(Role::DETERMINER)
                            && after.is_content()
                            && is_plural(at + 1)
                            && takes_object(words.role_after(at + 1))
                    };
                    is_introduced && is_closed && !may_be_verb() || is_subject()
                };
                let tally = &mut tallies[stream.id(at).index()];
                tally.tokens += 1;
                tally.alone += u32::from(before.is(Role::DETERMINER) && is_closed);
                tally.heads += u32::from(heads);
                tally.after_determiner += u32::from(before.is(Role::DETERMINER));
                tally.verbal += u32::from(before.is(Role::BEFORE_VERB) || takes_object(after));
            }
        }
        tallies
    }

    fn is_noun(&self, words: &Words, id: WordId, tally: Tally) -> bool {
        let reaches =
            |count: u32, share: f32| count > 0 && count as f32 >= share * tally.tokens as f32;
        match self.class(id) {
            _ if self.nouns_have_capitals => {
                words.view.spelling(id).starts_with(char::is_uppercase)
            }
            class if class.form == WordForm::Possessive => false,
            class if class.looks_like_no_noun() => {
                tally.alone > 1 && reaches(tally.alone, NOUN_SHARE)
            }
            _ if self.has_articles => reaches(tally.heads, NOUN_SHARE),
            _ => reaches(tally.heads, NOUN_SHARE_WITHOUT_ARTICLES),
        }
    }

    #[inline]
    pub fn class(&self, id: WordId) -> Class {
        self.classes[id.index()]
    }

    /// Whether the content word at a place is a verb or an adverb there, and so in no noun phrase.
    #[inline]
    pub fn is_predicate(&self, words: &Words, at: Position) -> bool {
        let class_at = |at| self.class(words.view.id_at(at));
        let (class, before, after) = (class_at(at), words.role_before(at), words.role_after(at));
        if self.nouns_have_capitals {
            let follows_noun = before.is_content() && class_at(at - 1).is_noun;
            return !class.is_noun && (follows_noun || !after.is_content());
        }
        if !self.has_articles {
            return false;
        }
        if class.is(WordForm::Adverb) {
            // It may belong to an adjective, as in *fully qualified name*.
            let leads_to_noun = after.is_content() && words.role_after(at + 1).is_content();
            return words.puts_nouns_first || !leads_to_noun;
        }
        if class.is(WordForm::Verb) || class.is_verb && before.is(Role::BEFORE_VERB) {
            return true;
        }
        if !before.is_content() {
            return !class.is_noun && takes_object(after);
        }
        if words.puts_nouns_first {
            return class.is_verb && class.form != WordForm::Participle;
        }
        // A verb is plural-like after a singular noun, and plain after a plural one.
        let subject = class_at(at - 1);
        let agrees = (subject.form == WordForm::Plural) != (class.form == WordForm::Plural);
        let has_subject = agrees && subject.is_noun;
        let has_object = after.is_content() && !class_at(at + 1).is(WordForm::Adverb);
        let is_inside = class.form == WordForm::Plural && has_object && !class.is_noun;
        is_inside || has_subject && (class.is_verb || !class.is_noun)
    }

    /// Whether the words of a phrase can make a noun phrase, as they mostly stand in `spans`.
    pub fn is_nominal(&self, words: &Words, spans: &[Span], base: Span) -> bool {
        let class_at = |at| self.class(words.view.id_at(at));
        let head = class_at(words.head(base));
        let last = class_at(base.end - 1);
        let has_noun = if base.len() == 1 || self.nouns_have_capitals || !self.has_articles {
            head.is_noun
        } else if words.puts_nouns_first {
            head.is_noun || head.form == WordForm::Adjective && class_at(base.start + 1).is_noun
        } else {
            [head, last]
                .iter()
                .all(|class| class.is_noun || !class.looks_like_no_noun())
        };
        let is_content = |at: &Position| words.role(words.view.id_at(*at)).is_content();
        let is_clause = |span: &&Span| {
            let mut content = span.positions().filter(is_content);
            content.any(|at| self.is_predicate(words, at))
                || takes_object(words.role_after(span.end - 1))
        };
        has_noun && (base.len() == 1 || 2 * spans.iter().filter(is_clause).count() <= spans.len())
    }

    /// Whether a phrase stands as a whole noun phrase, and is not just a piece of longer ones.
    pub fn stands(&self, words: &Words, spans: &[Span]) -> bool {
        let (mut is_ever_whole, mut heads) = (false, 0);
        for &span in spans {
            let (opens, closes) = (
                self.opens(words, span.start),
                self.closes(words, span.end - 1),
            );
            is_ever_whole |= opens && closes;
            heads += usize::from(if words.puts_nouns_first {
                opens
            } else {
                closes
            });
        }
        let is_word = spans[0].len() == 1;
        is_word || is_ever_whole && heads as f32 >= STANDING_SHARE * spans.len() as f32
    }

    /// Whether a noun phrase begins at a place.
    fn opens(&self, words: &Words, at: Position) -> bool {
        let (class, before) = (self.class(words.view.id_at(at)), words.role_before(at));
        if before.is_content() {
            return self.is_predicate(words, at - 1);
        }
        // Without an article, *selecting text* and *open files* are as likely to be clauses.
        let may_be_verb = class.is_verb || class.is(WordForm::Gerund);
        before.is(Role::DETERMINER) || !self.has_articles || !may_be_verb
    }

    /// Whether a noun phrase ends at a place.
    fn closes(&self, words: &Words, at: Position) -> bool {
        let after = words.role_after(at);
        if !after.is_content() {
            return !takes_object(after);
        }
        let next = self.class(words.view.id_at(at + 1));
        self.is_predicate(words, at + 1) || next.is(WordForm::Participle)
    }
}

/// Whether a text has enough such tokens to go by. A list of labels has no articles, and some
/// corpora have lost their capitals.
fn is_usual(words: &Words, is_such: impl Fn(WordId) -> bool) -> bool {
    const ONE_IN: usize = 50;
    let counts = (0..).map(WordId).zip(words.view.frequencies());
    let such = counts
        .filter(|&(id, _)| is_such(id))
        .map(|(_, &count)| count as usize);
    such.sum::<usize>() * ONE_IN >= words.view.len()
}

/// Whether the next word begins an object. French *des* may as well link two nouns.
#[inline]
fn takes_object(after: Role) -> bool {
    after.is(Role::DETERMINER) && !after.is(Role::LINKING)
}

/// Whether kana that are no particle follow, as they do the stem of a Japanese verb.
fn is_before_ending(words: &Words, at: Position) -> bool {
    !words
        .role_after(at)
        .is(Role::PUNCTUATION.with(Role::FOLLOWER))
        && words.view.word_at(at + 1).starts_with(is_hiragana)
}
