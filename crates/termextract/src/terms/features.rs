//! What the text says about each candidate.

use lexometry_association::FrequencyList;
use lexometry_corpus_index::{Case, Span, View, WordId};
use lexometry_language::{Role, WordForm};

use super::{
    grammar::Grammar,
    profile::{Profile, profiles, token_count},
    variants::Variants,
};
use crate::words::Words;

/// Keeps the logarithms and shares of rare phrases moderate.
pub(super) const HALF: f32 = 0.5;

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// The evidence for one candidate. Fields named as in [`Profile`] are means over its
        /// content words, those with `first_` and `last_` are those words' own, and those with
        /// `has_` are flags.
        #[derive(Clone, Copy, Debug)]
        pub(super) struct Features {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Features {
            pub const COUNT: usize = [$(stringify!($name)),*].len();

            pub const COUNT_IN_VERSION_1: usize = 29;

            /// The order is part of the format of a saved classifier.
            pub fn values(self) -> [f32; Self::COUNT] {
                [$(self.$name),*]
            }

            pub fn from_values([$($name),*]: [f32; Self::COUNT]) -> Self {
                Self { $($name),* }
            }
        }
    };
}

features! {
    len,
    /// Natural logarithms: of its own frequency, and the mean of its words'.
    frequency,
    word_frequency,
    /// The pointwise mutual information of its words, in bits for each beyond the first.
    mutual_information,
    /// The shares of its occurrences with no content word just before, and just after; and after a
    /// determiner.
    free_left,
    free_right,
    introduced,
    family_frequency,
    specificity,
    least_specificity,
    family_specificity,
    opens,
    capitalised,
    clutter,
    burstiness,
    length,
    general,
    unlisted,
    first_opens,
    first_closes,
    first_verbal,
    last_opens,
    last_closes,
    last_verbal,
    has_plural,
    has_linking_word,
    has_odd_word,
    has_hyphen,
    has_acronym,
    // A classifier of version 1 knows only those above.
    /// The natural logarithm of how often it is free on its less free side, plus a half.
    free_frequency,
    /// The shares of its occurrences with a capital inside a sentence, and before a linking word
    /// that leads on to a content word.
    name,
    dangling,
    common,
    compound,
    first_after_subject,
    last_before_object,
    has_foreign_word,
    /// The highest such share among its words.
    code,
    has_possessive,
    /// Whether an everyday word that is no noun describes it, as in *different version*.
    has_common_modifier,
    begins_with_participle,
    /// Whether it cannot be a noun phrase.
    is_no_noun,
}

/// The counts of a candidate's occurrences, named as in [`Features`].
#[derive(Default)]
struct Usage {
    free_left: u32,
    free_right: u32,
    introduced: u32,
    dangling: u32,
    /// Those with a word that does not begin a sentence, and those in which such a word has a
    /// capital.
    inside_sentence: u32,
    capitalised: u32,
}

/// All that one text says about its words, from which the [`Features`] of any phrase follow.
pub(super) struct Evidence {
    pub words: Words,
    /// Those that count.
    pub sentences: Vec<Span>,
    pub variants: Variants,
    pub grammar: Grammar,
    pub has_reference: bool,
    pub profiles: Vec<Profile>,
    pub written: View,
    /// For each written form, whether a capital marks it as part of a name.
    names: Vec<bool>,
    /// And whether it has no capital, in a language whose nouns need none.
    pub is_lower: Vec<bool>,
    log_tokens: f32,
}

impl Evidence {
    pub fn new(words: Words, sentences: Vec<Span>, reference: Option<&FrequencyList>) -> Self {
        let variants = Variants::new(&words);
        let (grammar, profiles) = rayon::join(
            || Grammar::new(&words, &variants, &sentences),
            || profiles(&words, &sentences, &variants.inflection, reference),
        );
        let written = words.view.case(Case::Written);
        let marks_names = !words.language.capitalises_nouns();
        let is_name = |(_, form): (_, &str)| marks_names && form.starts_with(char::is_uppercase);
        let is_lower = |(_, form): (_, &str)| marks_names && !form.contains(char::is_uppercase);
        Self {
            is_lower: written.vocabulary().iter().map(is_lower).collect(),
            names: written.vocabulary().iter().map(is_name).collect(),
            log_tokens: token_count(&sentences).ln() as f32,
            has_reference: reference.is_some(),
            written,
            words,
            sentences,
            variants,
            grammar,
            profiles,
        }
    }

    /// The features of the phrase that occurs at `spans`, in the form that it has at `example`.
    #[inline]
    pub fn features(&self, spans: &[Span], example: Span) -> Features {
        let words = &self.words;
        let stream = words.view.stream();
        let usage = self.usage(spans);
        let share = |count: u32| count as f32 / spans.len() as f32;
        let profile = |id: WordId| &self.profiles[id.index()];
        let first = profile(stream.id(example.start));
        let last = profile(stream.id(example.end - 1));
        let mut classes = stream.ids(example).map(|id| self.grammar.class(id));

        let is_function = |role: Role| role.is(Role::NON_STARTER) && role.is(Role::NON_ENDER);
        let ids = stream.ids(example);
        let content = ids.filter(|&id| !is_function(words.role(id))).map(profile);
        let content_len = content.clone().count().max(1) as f32;
        let mean = |of: fn(&Profile) -> f32| content.clone().map(of).sum::<f32>() / content_len;
        let most =
            |of: fn(&Profile) -> f32| content.clone().map(of).reduce(f32::max).unwrap_or(0.0);

        let is_common_modifier = |id: WordId| {
            words.role(id).is(Role::MODIFIER)
                || profile(id).common > 0.0 && !self.grammar.class(id).is_noun
        };

        let len = example.len() as f32;
        let log_frequency = (spans.len() as f32).ln();
        Features {
            len,
            frequency: log_frequency,
            word_frequency: mean(|word| word.frequency),
            mutual_information: self.mutual_information(example, log_frequency),
            free_left: share(usage.free_left),
            free_right: share(usage.free_right),
            introduced: share(usage.introduced),
            family_frequency: mean(|word| word.family_frequency),
            specificity: mean(|word| word.specificity),
            least_specificity: -most(|word| -word.specificity),
            family_specificity: mean(|word| word.family_specificity),
            opens: mean(|word| word.opens),
            capitalised: mean(|word| word.capitalised),
            clutter: mean(|word| word.clutter),
            burstiness: mean(|word| word.burstiness),
            length: mean(|word| word.length),
            general: mean(|word| word.general),
            unlisted: mean(|word| word.unlisted),
            first_opens: first.opens,
            first_closes: first.closes,
            first_verbal: first.verbal,
            last_opens: last.opens,
            last_closes: last.closes,
            last_verbal: last.verbal,
            has_plural: mean(|word| word.has_plural),
            has_linking_word: (content_len < len).into(),
            has_odd_word: most(|word| word.odd),
            has_hyphen: most(|word| word.hyphen),
            has_acronym: most(|word| word.acronym),
            free_frequency: (usage.free_left.min(usage.free_right) as f32 + HALF).ln(),
            name: usage.capitalised as f32 / (usage.inside_sentence as f32 + HALF),
            dangling: share(usage.dangling),
            common: mean(|word| word.common),
            compound: most(|word| word.compound),
            first_after_subject: first.after_subject,
            last_before_object: last.before_object,
            has_foreign_word: most(|word| word.foreign),
            code: most(|word| word.code),
            begins_with_participle: self
                .grammar
                .class(stream.id(example.start))
                .is(WordForm::Participle)
                .into(),
            has_common_modifier: (len > 1.0 && stream.ids(example).any(is_common_modifier)).into(),
            has_possessive: classes
                .any(|class| class.form == WordForm::Possessive)
                .into(),
            is_no_noun: (!self.grammar.is_nominal(words, spans, example)).into(),
        }
    }

    #[inline]
    fn usage(&self, spans: &[Span]) -> Usage {
        let words = &self.words;
        let (stream, written) = (words.view.stream(), self.written.stream());
        let mut usage = Usage::default();
        for span in stream.visit(spans, |span| span.start) {
            let before = stream.before(span.start).next().map(|id| words.role(id));
            let mut following = stream.after(span.end - 1).map(|id| words.role(id));
            let after = following.next();
            usage.free_left += u32::from(!before.is_some_and(Role::is_content));
            usage.free_right += u32::from(!after.is_some_and(Role::is_content));
            usage.introduced += u32::from(before.is_some_and(|role| role.is(Role::INTRODUCER)));
            let is_linked = after.is_some_and(|role| role.is(Role::LINKING));
            usage.dangling +=
                u32::from(is_linked && following.next().is_some_and(Role::is_content));
            let inside = Span::new(
                span.start + u32::from(stream.starts_sentence(span.start)),
                span.end,
            );
            usage.inside_sentence += u32::from(!inside.is_empty());
            usage.capitalised += u32::from(written.ids(inside).any(|id| self.names[id.index()]));
        }
        usage
    }

    #[inline]
    fn mutual_information(&self, phrase: Span, log_frequency: f32) -> f32 {
        if phrase.len() == 1 {
            return 0.0;
        }
        let log_rate = |id: WordId| self.profiles[id.index()].frequency - self.log_tokens;
        let ids = self.words.view.stream().ids(phrase);
        let by_chance = ids.map(log_rate).sum::<f32>() + self.log_tokens;
        (log_frequency - by_chance) / (phrase.len() - 1) as f32 / 2f32.ln()
    }
}
