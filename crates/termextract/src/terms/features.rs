//! What the text says about each candidate.

use lexometry_association::FrequencyList;
use lexometry_corpus_index::{Span, WordId};
use lexometry_language::Role;

use super::{
    candidates::{Candidate, Candidates},
    profile::{Profile, profiles},
};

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

            /// The order is part of the format of a saved classifier.
            pub fn values(self) -> [f32; Self::COUNT] {
                [$(self.$name),*]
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
}

/// The counts of a candidate's occurrences, named as in [`Features`], and one of them.
#[derive(Default)]
struct Usage {
    example: Span,
    frequency: u32,
    free_left: u32,
    free_right: u32,
    introduced: u32,
}

/// Works out the [`Features`] of the candidates of one text.
pub(super) struct Evidence<'a> {
    candidates: &'a Candidates<'a>,
    profiles: Vec<Profile>,
    log_tokens: f32,
}

impl<'a> Evidence<'a> {
    pub fn new(candidates: &'a Candidates, reference: Option<&FrequencyList>) -> Self {
        let tokens = candidates
            .sentences
            .iter()
            .map(|sentence| sentence.len() as f64)
            .sum::<f64>()
            .max(1.0);
        Self {
            candidates,
            profiles: profiles(candidates, reference, tokens),
            log_tokens: tokens.ln() as f32,
        }
    }

    #[inline]
    pub fn features(&self, candidate: Candidate) -> Features {
        let words = self.candidates.words;
        let stream = words.view.stream();
        let usage = self.usage(candidate);
        let share = |count: u32| count as f32 / usage.frequency as f32;
        let profile = |id: WordId| &self.profiles[id.index()];
        let first = profile(stream.id(usage.example.start));
        let last = profile(stream.id(usage.example.end - 1));

        let is_function = |role: Role| role.is(Role::NON_STARTER) && role.is(Role::NON_ENDER);
        let ids = stream.ids(usage.example);
        let content = ids.filter(|&id| !is_function(words.role(id))).map(profile);
        let content_len = content.clone().count() as f32;
        let mean = |of: fn(&Profile) -> f32| content.clone().map(of).sum::<f32>() / content_len;
        let most = |of: fn(&Profile) -> f32| content.clone().map(of).fold(f32::MIN, f32::max);

        let len = f32::from(candidate.len);
        let log_frequency = (usage.frequency as f32).ln();
        Features {
            len,
            frequency: log_frequency,
            word_frequency: mean(|word| word.frequency),
            mutual_information: self.mutual_information(usage.example, log_frequency),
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
        }
    }

    #[inline]
    fn usage(&self, candidate: Candidate) -> Usage {
        let words = self.candidates.words;
        let stream = words.view.stream();
        let mut usage = Usage::default();
        for span in self.candidates.spans(candidate) {
            let before = stream.before(span.start).next().map(|id| words.role(id));
            let after = stream.after(span.end - 1).next().map(|id| words.role(id));
            usage.example = span;
            usage.frequency += 1;
            usage.free_left += u32::from(!before.is_some_and(Role::is_content));
            usage.free_right += u32::from(!after.is_some_and(Role::is_content));
            usage.introduced += u32::from(before.is_some_and(|role| role.is(Role::INTRODUCER)));
        }
        usage
    }

    #[inline]
    fn mutual_information(&self, phrase: Span, log_frequency: f32) -> f32 {
        if phrase.len() == 1 {
            return 0.0;
        }
        let log_rate = |id: WordId| self.profiles[id.index()].frequency - self.log_tokens;
        let ids = self.candidates.words.view.stream().ids(phrase);
        let by_chance = ids.map(log_rate).sum::<f32>() + self.log_tokens;
        (log_frequency - by_chance) / (phrase.len() - 1) as f32 / 2f32.ln()
    }
}
