//! A text's words ranked by frequency, with the places where each occurs.

use std::{cmp::Reverse, collections::HashMap};

use lexometry_base::{Rows, Tally, array::prefetch, check};
use lexometry_corpus_index::{Collection, Folding, JointVocabulary, WordId};
use rayon::prelude::*;

use crate::{Error, Result};

/// Stands among the tokens before and after each segment.
pub(crate) const EDGE: u32 = u32::MAX;

/// How many occurrences ahead the text is fetched.
const LOOKAHEAD: usize = 16;

/// Into how many jobs the counting is cut at least.
const MIN_JOBS: usize = 256;

/// A text in which a word is known by its rank: the commonest is 0, and ties are alphabetical.
pub(crate) struct RankedText<'a> {
    pub text: &'a Collection,
    /// Each word that occurs, as it is usually written, and its frequency.
    pub words: Vec<(&'a str, u32)>,
    joint: JointVocabulary,
    /// By joint id.
    ranks: Vec<u32>,
    /// A text of one shard keeps its tokens. Others are read a shard at a time.
    only_shard: Option<Tokens>,
}

/// The ranks of one shard's tokens.
struct Tokens {
    tokens: Vec<u32>,
    /// Where each word is in `tokens`.
    positions: Rows<u32>,
}

/// Keys and their counts, in order.
type Row = Vec<(u32, u32)>;

impl<'a> RankedText<'a> {
    pub fn new(text: &'a Collection) -> Result<Self> {
        let joint = text.vocabulary()?;
        let frequencies = joint.frequencies(text);
        let mut ids: Vec<WordId> = (0..frequencies.len() as u32).map(WordId).collect();
        ids.retain(|id| frequencies[id.index()] > 0);
        ids.sort_by_key(|id| Reverse(frequencies[id.index()]));
        let mut ranks = vec![0; frequencies.len()];
        for (rank, id) in (0..).zip(&ids) {
            ranks[id.index()] = rank;
        }
        let word = |&id: &WordId| {
            let spelling = match text.shards() {
                [view] => view.spelling(id),
                _ => text.spelling(joint.words().word(id)).unwrap_or_default(),
            };
            let too_common = |_| Error::limit("occurrences of one word", u32::MAX);
            Ok((
                spelling,
                frequencies[id.index()].try_into().map_err(too_common)?,
            ))
        };
        let words = ids.par_iter().map(word).collect::<Result<_>>()?;
        let mut ranked = Self {
            text,
            words,
            joint,
            ranks,
            only_shard: None,
        };
        if text.shards().len() == 1 {
            ranked.only_shard = Some(ranked.tokens(0)?);
        }
        Ok(ranked)
    }

    fn tokens(&self, shard: usize) -> Result<Tokens> {
        let view = &self.text.shards()[shard];
        let ids = (0..view.vocabulary().len() as u32).map(WordId);
        let ranks: Vec<_> = ids
            .map(|id| self.ranks[self.joint.joint_id(shard, id).index()])
            .collect();
        let (mut tokens, stream) = (vec![EDGE], view.stream());
        tokens.reserve(view.len() + view.corpus().segment_count());
        for segment in view.segments() {
            tokens.extend(stream.ids(segment).map(|id| ranks[id.index()]));
            tokens.push(EDGE);
        }
        check::range("tokens and segments", tokens.len(), 1..=u32::MAX as usize)?;
        let occurrences = tokens
            .iter()
            .copied()
            .zip(0..)
            .filter(|&(word, _)| word != EDGE);
        let positions = Rows::grouped(self.words.len(), occurrences);
        Ok(Tokens { tokens, positions })
    }

    /// Finds the words in any form that the view takes for them, by their place in a list.
    pub fn finder<'w>(&self, words: impl Iterator<Item = &'w str>) -> Finder {
        let keys = words.map(|word| self.text.form(word).into());
        Finder {
            folding: self.text.is_folded().then(|| self.text.folding()),
            places: keys.zip(0..).collect(),
        }
    }

    /// How many words reach `min_frequency`.
    pub fn frequent(&self, min_frequency: usize) -> usize {
        self.words
            .partition_point(|word| word.1 as usize >= min_frequency)
    }

    /// For each of the first `words` words, the sums of what `count` adds, under keys below
    /// `keys`, at each of its positions among the tokens of its shard.
    pub fn tally(
        &self,
        words: usize,
        keys: usize,
        count: impl Fn(&[u32], usize, &mut Tally<u32>) + Sync,
    ) -> Result<Vec<Row>> {
        let mut rows = vec![Row::new(); words];
        if let Some(tokens) = &self.only_shard {
            tokens.add_to(&mut rows, keys, &count);
            return Ok(rows);
        }
        for shard in 0..self.text.shards().len() {
            self.tokens(shard)?.add_to(&mut rows, keys, &count);
        }
        Ok(rows)
    }
}

impl Tokens {
    fn add_to(
        &self,
        rows: &mut [Row],
        keys: usize,
        count: &(impl Fn(&[u32], usize, &mut Tally<u32>) + Sync),
    ) {
        let add = |tally: &mut Tally<u32>, (word, row): (usize, &mut Row)| {
            if self.positions[word].is_empty() {
                return;
            }
            row.iter().for_each(|&(key, sum)| tally.add(key, sum));
            let positions = &self.positions[word];
            for (index, &position) in positions.iter().enumerate() {
                if let Some(&upcoming) = positions.get(index + LOOKAHEAD) {
                    prefetch(&self.tokens, upcoming as usize);
                }
                count(&self.tokens, position as usize, tally);
            }
            *row = tally.take();
            // Sums are then taken in one order, however the text is divided.
            row.sort_unstable();
        };
        // The first few words hold half the text, so jobs must be short for threads to share them.
        let longest = rows.len() / MIN_JOBS + 1;
        let jobs = rows.par_iter_mut().enumerate().with_max_len(longest);
        jobs.for_each_init(|| Tally::new(keys), add);
    }
}

/// The place of each word in a list.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finder {
    folding: Option<Folding>,
    places: HashMap<Box<str>, usize>,
}

impl Finder {
    pub fn place(&self, word: &str) -> Option<usize> {
        let key = self
            .folding
            .map_or(word.into(), |folding| folding.fold(word));
        self.places.get(&*key).copied()
    }
}
