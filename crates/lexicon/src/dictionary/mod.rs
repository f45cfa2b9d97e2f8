//! Dictionaries: one type of entry, the formats that it is read from, and the ways to find it.

mod entry;
mod read;
mod saved;
mod search;
mod substring;
mod tokenizer;
mod variants;
mod wildcard;

use std::{
    collections::BTreeSet,
    fmt,
    sync::{Arc, OnceLock},
};

pub use self::{
    entry::{Entry, Sense},
    tokenizer::DictionaryTokenizer,
    variants::VariantTable,
};
use fst::Map;
use lexometry_alignment::{WordPair, WordPairs};
use lexometry_base::check;
use lexometry_corpus_index::View;
use lexometry_language::fold;
use rayon::prelude::*;

use self::substring::Substrings;
use crate::{Error, Result};

/// The most headwords and variants in one dictionary.
const MAX_SPELLINGS: usize = u32::MAX as usize;

/// Entries, indexed by their headwords and variants. Spellings and queries are folded like a
/// corpus's words. It is immutable and cheap to clone.
///
/// ```
/// use lexometry_corpus_index::Text;
/// use lexometry_lexicon::Dictionary;
///
/// let dictionary = Dictionary::parse(&Text::new("cedict.txt", "書桌 书桌 [shu1 zhuo1] /desk/"))?;
/// assert_eq!(dictionary.lookup("书桌")[0].translations, ["desk"]);
/// assert_eq!(dictionary.matching("?桌")?[0].headword, "書桌");
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone)]
pub struct Dictionary {
    index: Arc<Index>,
    variants: VariantTable,
}

struct Index {
    entries: Vec<Entry>,
    /// From a folded spelling to its run of `postings`: the start in the high half, the length in
    /// the low.
    spellings: Map<Vec<u8>>,
    /// Numbers of entries.
    postings: Vec<u32>,
    in_spellings: OnceLock<Option<Substrings>>,
    in_glosses: OnceLock<Option<Substrings>>,
}

impl Dictionary {
    /// Indexes entries. Several may share a headword, and they keep their order.
    ///
    /// # Errors
    /// If a headword is blank, or there are more than 2³² − 1 spellings.
    pub fn new(entries: impl IntoIterator<Item = Entry>) -> Result<Self> {
        let entries: Vec<Entry> = entries.into_iter().collect();
        if let Some(blank) = entries
            .iter()
            .position(|entry| entry.headword.trim().is_empty())
        {
            let number = blank + 1;
            return Err(Error::parameter(format!(
                "entry {number} of the dictionary has no headword"
            )));
        }
        let mut keys: Vec<_> = (entries.par_iter().enumerate())
            .flat_map_iter(|(at, entry)| entry.spellings().map(move |it| (fold(it), at as u32)))
            .filter(|(spelling, _)| !spelling.is_empty())
            .collect();
        check::limit("spellings in one dictionary", keys.len(), MAX_SPELLINGS)?;
        keys.par_sort_unstable();
        keys.dedup();
        let mut start = 0;
        let runs = keys
            .chunk_by(|(spelling, _), (other, _)| spelling == other)
            .map(|run| {
                let (spelling, _) = &run[0];
                let value = start << u32::BITS | run.len() as u64;
                start += run.len() as u64;
                (spelling.as_bytes(), value)
            });
        let spellings = Map::from_iter(runs).expect("the keys are sorted and distinct");
        let postings = keys.iter().map(|&(_, entry)| entry).collect();
        Ok(Self::from_parts(entries, spellings, postings))
    }

    fn from_parts(entries: Vec<Entry>, spellings: Map<Vec<u8>>, postings: Vec<u32>) -> Self {
        let (in_spellings, in_glosses, variants) = Default::default();
        let index = Index {
            entries,
            spellings,
            postings,
            in_spellings,
            in_glosses,
        };
        Self {
            index: Arc::new(index),
            variants,
        }
    }

    /// One dictionary with the entries and the variant tables of several, in order.
    ///
    /// # Errors
    /// If there are too many spellings.
    pub fn join(dictionaries: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut parts: Vec<Self> = dictionaries.into_iter().collect();
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let variants = parts
            .iter()
            .flat_map(|part| part.variants.pairs())
            .collect();
        let entries = parts
            .into_iter()
            .flat_map(|part| match Arc::try_unwrap(part.index) {
                Ok(index) => index.entries,
                Err(shared) => shared.entries.clone(),
            });
        Ok(Self::new(entries)?.with_variants(&variants))
    }

    /// Lets [`lookup`](Self::lookup) and the tokenisers see through these variants too.
    pub fn with_variants(self, table: &VariantTable) -> Self {
        Self {
            variants: self.variants.pairs().chain(table.pairs()).collect(),
            ..self
        }
    }

    /// Every entry, in the order given.
    pub fn entries(&self) -> &[Entry] {
        &self.index.entries
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.entries().is_empty()
    }

    /// The distinct headwords and variants as written, in order: the word list that a segmenter or
    /// the new-word finder takes.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.entries()
            .iter()
            .flat_map(Entry::spellings)
            .collect::<BTreeSet<_>>()
            .into_iter()
    }

    /// Each headword and variant with each of its translations, as the aligners take them.
    pub fn word_pairs(&self) -> WordPairs {
        self.pairs()
            .map(|(word, translation)| WordPair::new(word, translation))
            .collect()
    }

    /// The same pairs, turned round if that fits two texts better: a Chinese-English dictionary
    /// also serves a translation from English into Chinese.
    pub fn word_pairs_for(&self, source: impl Into<View>, target: impl Into<View>) -> WordPairs {
        let (source, target) = (source.into(), target.into());
        let has = |text: &View, word| i64::from(text.frequency(word) > 0);
        let leans_to_source = |word| has(&source, word) - has(&target, word);
        let mut fit = 0;
        for (word, translation) in self.pairs() {
            fit += leans_to_source(word) - leans_to_source(translation);
        }
        if fit >= 0 {
            return self.word_pairs();
        }
        self.pairs()
            .map(|(word, translation)| (translation, word))
            .collect()
    }

    fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries().iter().flat_map(|entry| {
            entry
                .spellings()
                .flat_map(|word| entry.translations.iter().map(move |it| (word, &**it)))
        })
    }
}

impl Index {
    /// The numbers of the entries that a value of `spellings` stands for.
    fn run(&self, value: u64) -> &[u32] {
        let (start, len) = ((value >> u32::BITS) as usize, value as u32 as usize);
        self.postings
            .get(start..start.saturating_add(len))
            .unwrap_or_default()
    }
}

impl fmt::Debug for Dictionary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dictionary")
            .field("entries", &self.len())
            .finish_non_exhaustive()
    }
}
