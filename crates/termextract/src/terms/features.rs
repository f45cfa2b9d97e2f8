//! What the text says about each candidate.

use lexometry_association::FrequencyList;
use lexometry_corpus_index::Span;

use super::{
    candidates::{Candidate, Candidates},
    profile::{Profile, profiles},
};
use crate::Role;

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
        let (words, stream) = (self.candidates.words, self.candidates.words.view.stream());
        let (mut frequency, mut free_left, mut free_right, mut introduced, mut example) =
            (0u32, 0u32, 0u32, 0u32, Span::default());
        for span in self.candidates.spans(candidate) {
            let [before, after] = [
                stream.before(span.start).next(),
                stream.after(span.end - 1).next(),
            ]
            .map(|id| id.map(|id| words.role(id)));
            free_left += u32::from(!before.is_some_and(Role::is_content));
            free_right += u32::from(!after.is_some_and(Role::is_content));
            introduced += u32::from(before.is_some_and(|role| role.is(Role::INTRODUCER)));
            (frequency, example) = (frequency + 1, span);
        }
        let all = stream
            .ids(example)
            .map(|id| (&self.profiles[id.index()], words.role(id)));
        let content = all
            .clone()
            .filter(|(_, role)| !role.is(Role::NON_STARTER) || !role.is(Role::NON_ENDER))
            .map(|(word, _)| word);
        let (len, content_len, share) = (
            f32::from(candidate.len),
            content.clone().count() as f32,
            |count| count as f32 / frequency as f32,
        );
        let mean = |of: fn(&Profile) -> f32| content.clone().map(of).sum::<f32>() / content_len;
        let most = |of: fn(&Profile) -> f32| content.clone().map(of).fold(f32::MIN, f32::max);
        let [first, last] =
            [example.start, example.end - 1].map(|at| &self.profiles[stream.id(at).index()]);
        let log_frequency = (frequency as f32).ln();
        let by_chance = all
            .map(|(word, _)| word.frequency - self.log_tokens)
            .sum::<f32>()
            + self.log_tokens;
        Features {
            len,
            frequency: log_frequency,
            word_frequency: mean(|word| word.frequency),
            mutual_information: if len > 1.0 {
                (log_frequency - by_chance) / (len - 1.0) / 2f32.ln()
            } else {
                0.0
            },
            free_left: share(free_left),
            free_right: share(free_right),
            introduced: share(introduced),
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
}
