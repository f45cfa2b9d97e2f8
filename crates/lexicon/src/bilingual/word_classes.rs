//! Zhou, Liu and Yu's filter by part of speech. The paper gives no rules, so these are ours.

use lexometry_corpus_index::Case;
use lexometry_language::TagSet;

use crate::evidence::{Side, Units};

/// A word has each class that takes this share of its tokens.
const MIN_SHARE: f64 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Noun,
    Verb,
    Adjective,
    Adverb,
    /// Pronouns, adpositions, particles and the like.
    Closed,
}

use Class::{Adjective, Adverb, Closed, Noun, Verb};

const ALL: [Class; 5] = [Noun, Verb, Adjective, Adverb, Closed];

impl Class {
    /// There is none for a tag that says nothing, such as that of a foreign word or a number.
    fn of(tag: &str, set: TagSet) -> Option<Self> {
        let (prefixes, unknown): ([&str; 4], _) = match set {
            TagSet::Universal => (["NOUN PROPN", "VERB", "ADJ", "ADV"], "X NUM SYM"),
            TagSet::Penn => (["NN NP", "V", "JJ", "RB"], "FW CD SYM"),
            TagSet::Jieba => (["n j l s t i", "v", "a b z", "d"], "eng x m"),
            _ => return None,
        };
        let has = |prefixes: &str| prefixes.split(' ').any(|prefix| tag.starts_with(prefix));
        let open = prefixes.into_iter().position(has);
        (!has(unknown) && tag != "_").then(|| open.map_or(Closed, |at| ALL[at]))
    }

    /// Chinese uses its verbs as nouns and adjectives with no change of form, and its nouns as
    /// modifiers. What English has as an adverb is often a function word there.
    fn may_translate(self, other: Self) -> bool {
        !matches!(
            (self, other),
            (Noun | Verb, Adverb) | (Noun | Verb | Adjective, Closed) | (Closed, Noun)
        )
    }
}

/// The classes of one word.
#[derive(Clone, Copy)]
pub(super) struct Classes([bool; ALL.len()]);

impl Classes {
    /// Those of each word. Where tags are unwanted or unknown, a word has them all.
    pub fn of(side: &Side, words: &Units, by_tags: bool) -> Vec<Self> {
        let tags = side
            .view
            .case(Case::Written)
            .layer("pos")
            .ok()
            .filter(|_| by_tags);
        let classes = tags.and_then(|tags| {
            let set = tags.tag_set()?;
            let classes =
                Vec::from_iter(tags.vocabulary().iter().map(|(_, tag)| Class::of(tag, set)));
            Some(move |at| classes[tags.id_at(at).index()])
        });
        let mut counts = vec![[0u32; ALL.len()]; words.texts.len()];
        for unit in words.rows.items() {
            let counts = &mut counts[unit.id as usize];
            match classes
                .as_ref()
                .and_then(|class_at| class_at(unit.span.start))
            {
                Some(class) => counts[class as usize] += 1,
                None => *counts = counts.map(|count| count + 1),
            }
        }
        let classes = counts.into_iter().zip(words.frequencies());
        let word = |(counts, frequency): ([u32; ALL.len()], usize)| {
            Self(counts.map(|count| f64::from(count) >= MIN_SHARE * frequency as f64))
        };
        classes.map(word).collect()
    }

    /// Whether a source word may be translated by this target word.
    pub fn suits(self, target: Self) -> bool {
        let each = |word: Self| ALL.into_iter().filter(move |&class| word.0[class as usize]);
        each(self).any(|own| each(target).any(|other| own.may_translate(other)))
    }
}
