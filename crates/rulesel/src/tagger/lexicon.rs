//! The tags that each word had in training.

use std::{borrow::Cow, cmp::Reverse, collections::BTreeMap};

use foldhash::HashMap;
use lexometry_corpus_index::{Case, Corpus, Position};
use lexometry_language::{ending, fold};
use serde::{Deserialize, Serialize};

use super::{TAG_LAYER, UNKNOWN, spelling, tag_view};
use crate::{Error, Result};

/// Words that occur at most this often show what unknown words are like.
const RARE: u64 = 10;
/// The longest ending by which an unknown word is guessed, in characters.
const MAX_ENDING: usize = 5;
/// An ending says something once this many words have it.
const MIN_WORDS: u64 = 3;

/// Tags with their counts, commonest first.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Counts {
    pub tags: Vec<(u32, u32)>,
    total: u64,
}

impl Counts {
    /// Sums the counts of each tag.
    fn new(mut tags: Vec<(u32, u32)>) -> Self {
        tags.sort_unstable();
        tags.dedup_by(|(tag, count), (kept, sum)| {
            if tag == kept {
                *sum = sum.saturating_add(*count);
            }
            tag == kept
        });
        tags.sort_unstable_by_key(|&(tag, count)| (Reverse(count), tag));
        tags.shrink_to_fit();
        let total = tags.iter().map(|&(_, count)| u64::from(count)).sum();
        Self { tags, total }
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn usual(&self) -> u32 {
        self.tags[0].0
    }

    /// The share of the commonest tag.
    pub fn share(&self) -> f64 {
        f64::from(self.tags[0].1) / self.total as f64
    }
}

/// Each word's most frequent tag: the baseline that rules and trees improve on.
///
/// A word is looked up as written, and then folded. An unknown word gets the commonest tag of the
/// rare words that share its shape and its longest known ending.
///
/// ```
/// use lexometry_corpus_index::Corpus;
/// use lexometry_rulesel::TagLexicon;
///
/// let train = Corpus::from_segments(["runs run runs runs"])?;
/// let lexicon = TagLexicon::train(&train.with_layer("pos", ["NOUN", "NOUN", "VERB", "VERB"])?)?;
/// assert_eq!(lexicon.usual_tag("Runs"), "VERB");
/// assert_eq!(lexicon.counts("runs"), [("VERB", 2), ("NOUN", 1)]);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Layout", into = "Layout")]
pub struct TagLexicon {
    pub(super) tags: Vec<String>,
    written: HashMap<String, Counts>,
    folded: HashMap<String, Counts>,
    /// By shape and ending, each rare word counted once for each of its tags.
    endings: HashMap<String, Counts>,
    /// The same for all words.
    anything: Counts,
}

impl TagLexicon {
    /// Counts the words of a corpus by their `pos` tags. Tokens tagged `_` or not at all are
    /// skipped.
    ///
    /// # Errors
    /// The corpus has no `pos` layer, or no tagged token.
    pub fn train(corpus: &Corpus) -> Result<Self> {
        let lexicon = Self::from_positions(corpus, 0..corpus.len())?;
        lexicon.ok_or_else(|| Error::parameter("there are no tagged words to learn from"))
    }

    /// The lexicon of some tokens, if any of them is tagged. Tags are numbered as in the corpus.
    pub(super) fn from_positions(
        corpus: &Corpus,
        positions: impl Iterator<Item = usize>,
    ) -> Result<Option<Self>> {
        let (words, tags) = (corpus.view().case(Case::Written), tag_view(corpus)?);
        let mut counts = vec![Vec::<(u32, u32)>::new(); words.vocabulary().len()];
        for position in positions.map(|position| Position(position as u32)) {
            if is_tag(tags.word_at(position)) {
                let own = &mut counts[words.id_at(position).index()];
                let tag = tags.id_at(position).0;
                match own.iter_mut().find(|(known, _)| *known == tag) {
                    Some((_, count)) => *count += 1,
                    None => own.push((tag, 1)),
                }
            }
        }
        let mut written = BTreeMap::new();
        for ((_, word), counts) in words.vocabulary().iter().zip(counts) {
            if !counts.is_empty() {
                written.insert(word.to_owned(), counts);
            }
        }
        let tags = tags
            .vocabulary()
            .iter()
            .map(|(_, tag)| tag.into())
            .collect();
        Ok(Layout { tags, written }.try_into().ok())
    }

    /// The tags of a word in any case, with their counts, commonest first.
    pub fn counts(&self, word: &str) -> Vec<(&str, u32)> {
        let counts = self
            .folded(&fold(word))
            .into_iter()
            .flat_map(|counts| &counts.tags);
        counts
            .map(|&(tag, count)| (self.name(tag), count))
            .collect()
    }

    /// The most frequent tag of a word, or a guess if it is unknown.
    pub fn usual_tag(&self, word: &str) -> &str {
        self.name(self.known(word).unwrap_or_else(|| self.guess(word)).usual())
    }

    /// The corpus with each word's usual tag as its `pos` layer.
    ///
    /// # Errors
    /// The layer cannot be added.
    pub fn tag(&self, corpus: &Corpus) -> Result<Corpus> {
        let words = corpus.view().case(Case::Written);
        let usual: Vec<&str> = words
            .vocabulary()
            .iter()
            .map(|(_, word)| self.usual_tag(word))
            .collect();
        let tags = corpus
            .segments()
            .flat_map(|segment| words.ids(segment))
            .map(|id| usual[id.index()]);
        corpus.with_layer(TAG_LAYER, tags)
    }

    /// Works out what the written words say about their other cases and about unknown words.
    fn from_words(tags: Vec<String>, words: BTreeMap<String, Vec<(u32, u32)>>) -> Self {
        type Sightings = HashMap<String, Vec<(u32, u32)>>;
        let (mut folded, mut endings) = (Sightings::default(), Sightings::default());
        let mut anything = Vec::new();
        let mut written = HashMap::default();
        written.reserve(words.len());
        for (word, counts) in words {
            let counts = Counts::new(counts);
            let once_each = counts.tags.iter().map(|&(tag, _)| (tag, 1));
            folded
                .entry(fold(&word).into_owned())
                .or_default()
                .extend(&counts.tags);
            if counts.total() <= RARE {
                for key in ending_keys(&word) {
                    endings.entry(key).or_default().extend(once_each.clone());
                }
            }
            anything.extend(once_each);
            written.insert(word, counts);
        }
        let summed = |sightings: Sightings| {
            sightings
                .into_iter()
                .map(|(key, tags)| (key, Counts::new(tags)))
                .collect()
        };
        Self {
            tags,
            written,
            folded: summed(folded),
            endings: summed(endings),
            anything: Counts::new(anything),
        }
    }

    pub(super) fn name(&self, tag: u32) -> &str {
        &self.tags[tag as usize]
    }

    pub(super) fn folded(&self, folded: &str) -> Option<&Counts> {
        self.folded.get(folded)
    }

    pub(super) fn written(&self, word: &str) -> Option<&Counts> {
        self.written.get(word)
    }

    pub(super) fn known(&self, word: &str) -> Option<&Counts> {
        self.written(word).or_else(|| self.folded(&fold(word)))
    }

    /// An unknown word without its known clitic, such as *n't* or *'s*; otherwise the word itself.
    pub(super) fn host<'a>(&self, word: &'a str) -> &'a str {
        let Some(apostrophe) = word
            .rfind(['\'', '’'])
            .filter(|_| self.known(word).is_none())
        else {
            return word;
        };
        let known = |part| self.known(part).is_some();
        // The clitic may begin one letter before its apostrophe, as n't does.
        let (host, clitic) = word.split_at(word.floor_char_boundary(apostrophe.saturating_sub(1)));
        if known(host) && known(clitic) {
            return host;
        }
        let (host, clitic) = word.split_at(apostrophe);
        if !host.is_empty() && known(clitic) {
            host
        } else {
            word
        }
    }

    /// The tags of the words that are spelt most like `word`.
    pub(super) fn guess(&self, word: &str) -> &Counts {
        let attested = |key: String| {
            self.endings
                .get(&key)
                .filter(|counts| counts.total() >= MIN_WORDS)
        };
        ending_keys(word)
            .map_while(attested)
            .last()
            .unwrap_or(&self.anything)
    }
}

pub(super) fn is_tag(tag: &str) -> bool {
    !tag.is_empty() && tag != UNKNOWN
}

/// The word's shape with each of its endings, from the empty one.
fn ending_keys(word: &str) -> impl Iterator<Item = String> {
    let (shape, folded): (_, Cow<str>) = (spelling::shape(word), fold(word));
    let lens = 0..=MAX_ENDING.min(folded.chars().count());
    lens.map(move |len| [shape, " ", ending(&folded, len)].concat())
}

/// The serialised form, from which the rest follows.
#[derive(Serialize, Deserialize)]
struct Layout {
    tags: Vec<String>,
    /// Each word's tags, by their places in `tags`, with their counts, commonest first.
    written: BTreeMap<String, Vec<(u32, u32)>>,
}

impl From<TagLexicon> for Layout {
    fn from(lexicon: TagLexicon) -> Self {
        Self {
            tags: lexicon.tags,
            written: lexicon
                .written
                .into_iter()
                .map(|(word, counts)| (word, counts.tags))
                .collect(),
        }
    }
}

impl TryFrom<Layout> for TagLexicon {
    type Error = &'static str;

    fn try_from(Layout { tags, written }: Layout) -> Result<Self, Self::Error> {
        let is_sound = |counts: &Vec<(u32, u32)>| {
            !counts.is_empty() && counts.iter().all(|&(tag, _)| (tag as usize) < tags.len())
        };
        if written.is_empty() || !written.values().all(is_sound) {
            return Err("the lexicon is empty or has unknown tags");
        }
        Ok(Self::from_words(tags, written))
    }
}
