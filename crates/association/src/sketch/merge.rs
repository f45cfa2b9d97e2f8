//! Adding up the triples of all shards, under the ids of their joint vocabulary.

use foldhash::HashMap;
use lexometry_base::Monitor;
use lexometry_corpus_index::{Collection, JointVocabulary, WordId};

use super::{
    links::Linker,
    triples::{Context, Profile, Relation, ShardCounter, log_dice},
};
use crate::Result;

pub(super) struct Counter<'a> {
    pub text: &'a Collection,
    /// All its documents, which tell how words are spelt.
    pub whole: Collection,
    pub joint: JointVocabulary,
    pub tags: Option<Collection>,
    pub linker: &'a Linker,
    pub progress: &'a Monitor,
}

impl Counter<'_> {
    pub fn id(&self, word: &str) -> Option<WordId> {
        self.joint.words().id(&self.text.form(word))
    }

    pub fn word(&self, id: WordId) -> &str {
        self.joint.words().word(id)
    }

    pub fn spelling(&self, id: WordId) -> &str {
        self.whole.spelling(self.word(id)).unwrap_or_default()
    }

    /// A number for each of some words, by which they sort alphabetically.
    pub fn ranks(&self, ids: impl Iterator<Item = WordId>) -> Vec<u32> {
        self.text
            .ranks(&Vec::from_iter(ids.map(|id| self.word(id))))
    }

    /// As in `obl:with_of`.
    pub fn name(&self, relation: Relation) -> String {
        let words: Vec<_> = relation.preposition().map(|id| self.spelling(id)).collect();
        self.linker.labels.name(relation.label, &words)
    }

    /// The scored triples of some words, where they have a tag.
    pub fn profiles<const N: usize>(
        &self,
        words: [Option<WordId>; N],
        tag: Option<&str>,
    ) -> Result<[Profile; N]> {
        let mut profiles = [(); N].map(|()| Profile::default());
        self.for_each_shard(|counter| {
            let own = words.map(|word| self.joint.id_in(counter.shard, word?));
            for (profile, more) in profiles.iter_mut().zip(counter.profiles(own, tag)?) {
                for (context, triple) in more {
                    profile
                        .entry(self.joint_context(counter.shard, context))
                        .or_default()
                        .add(triple);
                }
            }
            Ok(())
        })?;
        let contexts =
            self.context_frequencies(profiles.iter().flat_map(Profile::keys).copied())?;
        profiles
            .iter_mut()
            .for_each(|profile| score(profile, &contexts));
        Ok(profiles)
    }

    /// How often each word with a tag has each context: f(w,r,c).
    pub fn triples(&self, tag: Option<&str>) -> Result<HashMap<(WordId, Context), usize>> {
        let mut sums = HashMap::default();
        self.for_each_shard(|counter| {
            let (shard, own) = (counter.shard, counter.triples(tag)?);
            if self.text.shards().len() == 1 {
                sums = own;
                return Ok(());
            }
            for ((word, context), count) in own {
                let joint = (
                    self.joint.joint_id(shard, word),
                    self.joint_context(shard, context),
                );
                *sums.entry(joint).or_default() += count;
            }
            Ok(())
        })?;
        Ok(sums)
    }

    /// How often any word has each of some contexts: f(·,r,c).
    pub fn context_frequencies(
        &self,
        wanted: impl Iterator<Item = Context> + Clone,
    ) -> Result<HashMap<Context, usize>> {
        let mut sums = HashMap::default();
        self.for_each_shard(|counter| {
            let own = |it: Context| it.renumbered(|id| self.joint.id_in(counter.shard, id));
            for (context, count) in counter.context_frequencies(wanted.clone().filter_map(own))? {
                *sums
                    .entry(self.joint_context(counter.shard, context))
                    .or_default() += count;
            }
            Ok(())
        })?;
        Ok(sums)
    }

    fn joint_context(&self, shard: usize, context: Context) -> Context {
        context
            .renumbered(|id| Some(self.joint.joint_id(shard, id)))
            .unwrap_or(context)
    }

    /// One shard at a time has its links, and all the threads.
    fn for_each_shard(&self, mut count: impl FnMut(ShardCounter) -> Result<()>) -> Result<()> {
        self.text
            .shards()
            .iter()
            .enumerate()
            .try_for_each(|(shard, view)| {
                count(ShardCounter {
                    shard,
                    view,
                    tags: self.tags.as_ref().map(|tags| &tags.shards()[shard]),
                    links: &*self.linker.links(self.text, shard, self.progress)?,
                    labels: self.linker.labels.len(),
                    progress: self.progress,
                })
            })
    }
}

fn score(profile: &mut Profile, contexts: &HashMap<Context, usize>) {
    let mut relations = HashMap::<Relation, usize>::default();
    for (context, triple) in &*profile {
        *relations.entry(context.relation).or_default() += triple.places.len();
    }
    for (context, triple) in profile {
        triple.relation_frequency = relations[&context.relation];
        triple.score = log_dice(
            triple.places.len(),
            triple.relation_frequency,
            contexts[context],
        );
    }
}
