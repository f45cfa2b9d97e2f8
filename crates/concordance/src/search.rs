//! Running a query on each shard of a collection, and putting the hits in order.

use lexometry_corpus_index::{Collection, Counts, Request, Statistic, Totals};
use rayon::prelude::*;

use crate::{
    Concordance, Limits, Query, Result,
    compile::{self, Found},
    engine::Matches,
    limits::Watch,
};

const HITS: &str = "hits";

impl Query {
    /// Every hit in a corpus, view or collection, in the order of its text. Unless the query has a
    /// global constraint, the time is linear in the length of a segment.
    ///
    /// # Errors
    /// If the query names a layer, element or attribute that the corpus lacks, or is past a limit.
    pub fn find(&self, text: impl Into<Collection>) -> Result<Concordance> {
        self.find_with(text, &Limits::new())
    }

    /// Like [`find`](Self::find), within limits. They go on to hold for sorting, filtering and
    /// grouping the result, until it is [given others](Concordance::limits).
    ///
    /// Under a deadline or cancelling, CQL does without an index that is not there yet. A plain
    /// query has it built on another thread, which goes on if the search stops.
    pub fn find_with(&self, text: impl Into<Collection>, limits: &Limits) -> Result<Concordance> {
        let text = text.into();
        let watch = limits.watch("searching", text.len());
        let search = |shard, limits: &Limits| self.search_shard(&text, shard, limits, &watch);
        let kept = limits.max_hits.unwrap_or(usize::MAX).min(self.first);
        let found = match text.stretches().next() {
            // If the beginning has all the hits that are kept, the other shards only count.
            Some((0, stretch)) if limits.max_hits > Some(0) || text.shards().len() == 1 => {
                let first = search(0, limits)?;
                let early = first
                    .matches
                    .hits
                    .iter()
                    .filter(|hit| stretch.range().contains(&hit.span.start.index()));
                let is_full = text.shards().len() > 1 && early.count() >= kept;
                let limits = if is_full {
                    &limits.clone().max_hits(0)
                } else {
                    limits
                };
                let others = (1..text.shards().len())
                    .into_par_iter()
                    .map(|shard| search(shard, limits));
                let others: Vec<_> = others.collect::<Result<_>>()?;
                [first].into_iter().chain(others).collect()
            }
            _ => {
                let all = (0..text.shards().len()).into_par_iter();
                all.map(|shard| search(shard, limits))
                    .collect::<Result<_>>()?
            }
        };
        let mut found = interleaved(&text, found, kept);
        found.total = found.total.map(|total| total.min(self.first));
        Ok(Concordance::new(text, found, limits))
    }

    fn search_shard(
        &self,
        text: &Collection,
        shard: usize,
        limits: &Limits,
        watch: &Watch,
    ) -> Result<Found> {
        if text.is_in_order(shard) || limits.max_hits == Some(0) {
            return compile::find(self, text, shard, limits, watch.clone());
        }
        // The first hits of the collection may be the last of this shard.
        let (unlimited, limits) = (self.clone().first(usize::MAX), limits.with_all_hits());
        compile::find(&unlimited, text, shard, &limits, watch.clone())
    }

    /// The hits that lie in one shard of a collection.
    pub fn find_in_shard(&self, text: &Collection, shard: usize) -> Result<Concordance> {
        let (limits, tokens) = (Limits::new(), text.shard(shard)?.len());
        if self.first < usize::MAX {
            // Which hits are the first depends on the other shards.
            return Ok(self.find(text)?.filter(|hit| hit.shard() == shard));
        }
        let mut found = compile::find(
            self,
            text,
            shard,
            &limits,
            limits.watch("searching", tokens),
        )?;
        found
            .matches
            .hits
            .iter_mut()
            .for_each(|hit| hit.shard = shard as u32);
        Ok(Concordance::new(text.clone(), found, &limits))
    }

    /// The number of hits, none of which is kept.
    pub fn count(&self, text: impl Into<Collection>) -> Result<usize> {
        Ok(self.run(&text.into())? as usize)
    }
}

/// The number of hits.
impl Statistic for Query {
    type Output = u64;

    fn count_shard(&self, text: &Collection, shard: usize, _: &Request) -> Result<Counts> {
        let limits = Limits::new().max_hits(0).count_all(true);
        let watch = limits.watch("searching", text.shard(shard)?.len());
        let total = compile::find(self, text, shard, &limits, watch)?.total;
        Ok(Counts::default().with_totals([total.expect("all the hits were counted") as u64]))
    }

    fn score(&self, totals: &mut Totals) -> Result<u64> {
        let hits = totals.ask(HITS, &Counts::default(), 0)?.total(0);
        Ok(hits.min(self.first as u64))
    }
}

/// The first `kept` of the hits of all shards, in the order of the collection.
fn interleaved(text: &Collection, mut found: Vec<Found>, kept: usize) -> Found {
    if text.as_view().is_some() {
        return found.swap_remove(0);
    }
    let mut matches = Matches::new(found[0].labels.len(), Vec::new());
    let listed: usize = found.iter().map(|it| it.matches.hits.len()).sum();
    matches.hits.reserve_exact(listed.min(kept));
    for (shard, stretch) in text.stretches() {
        let (own, start) = (&found[shard].matches, matches.hits.len());
        let first_from = |at| own.hits.partition_point(|hit| hit.span.start < at);
        let hits = &own.hits[first_from(stretch.start)..first_from(stretch.end)];
        matches.extend(own, &hits[..hits.len().min(kept - start)]);
        matches.hits[start..]
            .iter_mut()
            .for_each(|hit| hit.shard = shard as u32);
    }
    Found {
        matches,
        total: found.iter().map(|it| it.total).sum(),
        fuzzy: found.iter_mut().find_map(|it| it.fuzzy.take()),
        labels: found.swap_remove(0).labels,
    }
}
