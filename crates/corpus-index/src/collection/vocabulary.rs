//! The words of all the shards under one numbering, and their alphabetical order.

use std::sync::{Arc, PoisonError};

use foldhash::HashMap;
use lexometry_language::Collation;
use rayon::prelude::*;

use super::Collection;
use crate::{
    Case, RankedText, Result, View, Vocabulary, WordId, collation::collate, strings::Strings,
};

/// The distinct words of all the shards of a collection, numbered in code point order. It is cheap
/// to clone.
///
/// ```
/// # use lexometry_corpus_index::{Collection, Corpus, WordId};
/// let collection = Collection::from(Corpus::from_segments(["to be or not to be"])?);
/// let joint = collection.vocabulary()?;
/// assert_eq!(joint.words().id("not"), Some(joint.joint_id(0, WordId(1))));
/// assert_eq!(joint.frequencies(&collection), [2, 1, 1, 2]);
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct JointVocabulary(Numbering);

#[derive(Clone, Debug)]
enum Numbering {
    /// That of the only shard.
    Own(View),
    /// The words, and for each shard the joint id of each of its own.
    Merged(Arc<(Vocabulary, Vec<Vec<WordId>>)>),
}

impl JointVocabulary {
    fn merge(shards: &[View]) -> Result<Self> {
        let words = Vocabulary::new(Strings::new(union(shards))?);
        let ids_of = |view: &View| {
            let mut find = words.finder(view.vocabulary().len());
            let own = view.vocabulary().iter();
            own.map(|(_, word)| find(word).unwrap_or_default())
                .collect()
        };
        let ids = shards.par_iter().map(ids_of).collect();
        Ok(Self(Numbering::Merged(Arc::new((words, ids)))))
    }

    /// The words.
    #[inline]
    pub fn words(&self) -> &Vocabulary {
        match &self.0 {
            Numbering::Own(view) => view.vocabulary(),
            Numbering::Merged(merged) => &merged.0,
        }
    }

    /// The joint id of a shard's word.
    #[inline]
    pub fn joint_id(&self, shard: usize, id: WordId) -> WordId {
        match &self.0 {
            Numbering::Own(_) => id,
            Numbering::Merged(merged) => merged.1[shard][id.index()],
        }
    }

    /// A shard's own id for a word, if it has the word.
    #[inline]
    pub fn id_in(&self, shard: usize, joint: WordId) -> Option<WordId> {
        match &self.0 {
            Numbering::Own(_) => Some(joint),
            Numbering::Merged(merged) => {
                let id = merged.1[shard].binary_search(&joint).ok()?;
                Some(WordId(id as u32))
            }
        }
    }

    /// How often each word occurs in a collection or subcorpus that has this vocabulary.
    pub fn frequencies(&self, collection: &Collection) -> Vec<u64> {
        let mut sums = vec![0; self.words().len()];
        for (shard, view) in collection.shards().iter().enumerate() {
            for (id, &count) in (0..).map(WordId).zip(view.frequencies()) {
                sums[self.joint_id(shard, id).index()] += u64::from(count);
            }
        }
        sums
    }
}

/// The distinct words of one shard or more, in order.
fn union(shards: &[View]) -> Vec<&str> {
    if let [only] = shards {
        return only.vocabulary().iter().map(|(_, word)| word).collect();
    }
    let (first, second) = shards.split_at(shards.len() / 2);
    let (mut words, more) = rayon::join(|| union(first), || union(second));
    words.extend(more);
    // The stable sort finds the two runs, and only merges them.
    words.sort();
    words.dedup();
    words
}

impl Collection {
    /// The words of this layer and case in all shards. They are merged on first use.
    ///
    /// # Errors
    /// If they come to more than 4 GiB.
    pub fn vocabulary(&self) -> Result<JointVocabulary> {
        if let [only] = &self.shards[..] {
            return Ok(JointVocabulary(Numbering::Own(only.clone())));
        }
        let (layer, case) = (self.layer_name(), self.shards[0].own_case());
        let known = || (self.layout.vocabularies.lock()).unwrap_or_else(PoisonError::into_inner);
        if let Some((.., joint)) = known().iter().find(|it| (&*it.0, it.1) == (layer, case)) {
            return Ok(joint.clone());
        }
        let joint = JointVocabulary::merge(&self.shards)?;
        known().push((layer.into(), case, joint.clone()));
        Ok(joint)
    }

    /// A number for each of some words of this layer and case, by which they sort as in a
    /// [`WordOrder`](crate::WordOrder). Equal words get the same.
    #[doc(hidden)]
    pub fn ranks(&self, words: &[&str]) -> Vec<u32> {
        let known = || {
            let (view, order) = self
                .as_view()
                .and_then(|it| Some((it, it.word_order_for(words.len())?)))?;
            let rank = |word: &&str| Some(order.rank(view.vocabulary().id(word)?));
            words
                .par_iter()
                .with_min_len(1 << 11)
                .map(rank)
                .collect::<Option<_>>()
        };
        known().unwrap_or_else(|| self.collated_ranks(words))
    }

    /// Like [`ranks`](Self::ranks), with no number left out.
    fn collated_ranks(&self, words: &[&str]) -> Vec<u32> {
        let (mut distinct, mut numbers) = (Vec::new(), HashMap::default());
        let number = |&word| {
            *numbers.entry(word).or_insert_with(|| {
                distinct.push(word);
                distinct.len() - 1
            })
        };
        let numbers: Vec<usize> = words.iter().map(number).collect();
        let folded = self.case(Case::Folded);
        let key = |word| match self.is_folded() {
            true => std::borrow::Cow::from(word),
            false => folded.form(word),
        };
        // By keys, and then with capitals last. Collating keeps that order among equals.
        let mut order: Vec<_> = (distinct.iter().zip(0usize..))
            .map(|(&word, number)| (key(word), std::cmp::Reverse(word), number))
            .collect();
        order.par_sort();
        let collation = Collation::new(self.language());
        let mut ranks = vec![0; order.len()];
        for (entry, rank) in order
            .iter()
            .zip(collate(order.len(), |at| &order[at].0, &collation))
        {
            ranks[entry.2] = rank;
        }
        numbers.into_iter().map(|number| ranks[number]).collect()
    }

    /// The text of each shard with [ranks](Self::ranks) for its ids, and the number of ranks. Only
    /// the words that `used` marks in a shard have a rank that means anything.
    #[doc(hidden)]
    pub fn ranked_texts(&self, used: &[Vec<bool>]) -> (Vec<RankedText>, usize) {
        let used_ids = |shard: usize| (0..).map(WordId).zip(&used[shard]).filter(|it| *it.1);
        let words: Vec<_> = (self.shards.iter().enumerate())
            .flat_map(|(shard, view)| used_ids(shard).map(|(id, _)| view.word(id)))
            .collect();
        let ranks = self.collated_ranks(&words);
        let mut next = ranks.iter();
        let texts = self.shards.iter().enumerate().map(|(shard, view)| {
            let mut own = vec![0; view.vocabulary().len()];
            for ((id, _), &rank) in used_ids(shard).zip(&mut next) {
                own[id.index()] = rank;
            }
            RankedText::new(view, &own.into())
        });
        let texts = texts.collect();
        (
            texts,
            ranks.iter().max().map_or(0, |&last| last as usize + 1),
        )
    }
}
