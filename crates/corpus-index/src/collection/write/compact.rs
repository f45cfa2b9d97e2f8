//! Merging small shards, and dropping removed documents.

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Batch, Update};
use crate::{
    Result,
    collection::{
        folder::Folder,
        manifest::{Run, Shard},
        open::map_shard,
    },
};

/// The job of compacting.
const COMPACTING: u64 = 1;
/// Each turn at a shard goes through all its elements. Past so many, the shards are copied one
/// after another, and not in the order of their documents.
const MAX_TURNS: usize = 256;

/// Documents that have been copied to another shard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Move {
    from: u64,
    documents: Range<u32>,
    to: u64,
    first_there: u32,
}

/// A shard with the documents that are still wanted.
struct Remains {
    shard: Shard,
    /// In order.
    runs: Vec<Range<u32>>,
}

impl Remains {
    fn documents(&self) -> usize {
        self.runs.iter().map(Range::len).sum()
    }

    fn is_whole(&self) -> bool {
        self.documents() == self.shard.documents as usize
    }
}

impl Update {
    /// Rewrites the shards that are small or have removed documents, as few full ones. No result
    /// changes, and no source file is read.
    pub fn compact(&mut self) -> Result<()> {
        let folder = self.indexer.folder.clone();
        let mut batch = Batch::of_job(&folder, COMPACTING).unwrap_or_default();
        self.apply(&batch);
        let groups = self.groups()?;
        for (done, group) in groups.iter().enumerate() {
            let progress = &self.indexer.reader.options.progress;
            progress.report("compacting", done, groups.len())?;
            self.merge(group, &mut batch)?;
            batch.record(&folder, COMPACTING)?;
            self.changes.compacted += group.len();
        }
        self.apply(&batch);
        Ok(())
    }

    /// The shards that are to become one, each with about the memory that its remains take.
    fn groups(&self) -> Result<Vec<Vec<(Remains, usize)>>> {
        let (mut groups, mut room) = (Vec::<Vec<_>>::new(), 0);
        let usual = self.indexer.usual_shard();
        for remains in self.remains() {
            let footprint = self.footprint(&remains)?;
            if remains.is_whole() && footprint > usual / 2 {
                continue;
            } else if groups.is_empty() || footprint > room {
                groups.push(Vec::new());
                room = usual;
            }
            room = room.saturating_sub(footprint);
            let last = groups.len() - 1;
            groups[last].push((remains, footprint));
        }
        groups.retain(|group| group.len() > 1 || !group[0].0.is_whole());
        Ok(groups)
    }

    fn remains(&self) -> Vec<Remains> {
        let mut runs = HashMap::<u64, Vec<Range<u32>>>::default();
        for run in self.sources.values().flat_map(|source| &source.runs) {
            runs.entry(run.shard)
                .or_default()
                .push(run.documents.clone());
        }
        let remains = |shard: Shard| {
            let mut runs = runs.remove(&shard.id).unwrap_or_default();
            runs.sort_by_key(|run| run.start);
            Remains { shard, runs }
        };
        self.used_shards().into_iter().map(remains).collect()
    }

    fn footprint(&self, remains: &Remains) -> Result<usize> {
        let Remains { shard, runs } = remains;
        if remains.is_whole() {
            return Ok(shard.footprint as usize);
        }
        let corpus = map_shard(&self.indexer.folder, shard, false)?;
        let ids = runs
            .iter()
            .cloned()
            .flatten()
            .filter(|&id| id < shard.documents);
        let tokens: usize = ids
            .map(|id| corpus.document(crate::DocumentId(id)).len())
            .sum();
        Ok((shard.footprint as f64 * tokens as f64 / shard.tokens.max(1) as f64) as usize)
    }

    fn merge(&self, group: &[(Remains, usize)], batch: &mut Batch) -> Result<()> {
        let (mut builder, to) = (self.indexer.reader.bare_builder(), Folder::new_id());
        // Damage must not be copied into a file with fresh checksums.
        let map = |(it, _): &(Remains, _)| {
            Ok((
                it.shard.id,
                map_shard(&self.indexer.folder, &it.shard, true)?,
            ))
        };
        let corpora: HashMap<_, _> = group.iter().map(map).collect::<Result<_>>()?;
        let all = self.sources.values().flat_map(|source| &source.runs);
        let mut runs: Vec<_> = all.filter(|run| corpora.contains_key(&run.shard)).collect();
        let goes_on = |run: &&Run, next: &&Run| {
            run.shard == next.shard && run.documents.end <= next.documents.start
        };
        if runs.chunk_by(goes_on).count() > MAX_TURNS {
            runs.sort_by_key(|run| (run.shard, run.documents.start));
        }
        let (mut moves, mut next) = (Vec::new(), 0);
        for turn in runs.chunk_by(goes_on) {
            let (from, ranges) = (turn[0].shard, turn.iter().map(|run| run.documents.clone()));
            builder.push_documents(&corpora[&from], &Vec::from_iter(ranges.clone()));
            for documents in ranges {
                let first_there = next;
                next += documents.len() as u32;
                moves.push(Move {
                    from,
                    documents,
                    to,
                    first_there,
                });
            }
        }
        let footprint = group.iter().map(|(_, footprint)| footprint).sum();
        batch
            .shards
            .push(self.indexer.save_shard(&builder.finish()?, to, footprint)?);
        batch.moves.extend(moves);
        Ok(())
    }

    /// Points the sources at the copies of their documents.
    fn apply(&mut self, batch: &Batch) {
        let moves = batch.moves.iter();
        let moves: HashMap<_, _> = moves
            .map(|it| ((it.from, it.documents.clone()), it))
            .collect();
        for run in self
            .sources
            .values_mut()
            .flat_map(|source| &mut source.runs)
        {
            if let Some(moved) = moves.get(&(run.shard, run.documents.clone())) {
                run.shard = moved.to;
                run.documents = moved.first_there..moved.first_there + moved.documents.len() as u32;
            }
        }
        self.contents.shards.extend(batch.shards.iter().cloned());
    }
}
