//! The methods, as passes of search and learning.

use lexometry_corpus_index::Monitor;

use super::Bead;
use super::band::{Band, Cell};
use super::document::Document;
use super::length::{LengthRatio, NormalLengths, Proportion};
use super::lexical::{Evidence, Seeker, pair_cues};
use super::search::{Priors, Scorer, Search};
use crate::Result;

/// How far from its guide a band reaches at first.
const RADIUS: usize = 16;
/// The same for the methods that cannot learn their way back once they are lost.
const WIDE_RADIUS: usize = 160;
/// The room left around a point that the path is thought to pass.
const MARGIN: usize = 4;
/// A band may grow to this many cells for each sentence, which keeps time and memory linear.
const CELLS_PER_SENTENCE: usize = 64;
/// Or to this many in all, for shorter documents.
const MIN_CELL_LIMIT: usize = 1 << 20;

/// Two documents, neither empty, and what is known about their cues.
pub(super) struct Passes<'a> {
    pub(super) documents: [Document; 2],
    pub(super) cues: usize,
    /// The identical cues and the dictionary's pairs, sorted.
    pub(super) given: Vec<[u32; 2]>,
    pub(super) monitor: &'a Monitor,
}

/// A path, and the log of the weight of the paths near it.
struct Outcome {
    beads: Vec<Bead>,
    weight: f64,
}

impl Passes<'_> {
    pub(super) fn gale_church(&self) -> Result<Vec<Bead>> {
        let lengths = NormalLengths::new(Proportion::new(self.overall_ratio()), &self.documents);
        Ok(self
            .search(
                &[],
                WIDE_RADIUS,
                &Priors::GALE_CHURCH,
                &lengths,
                |_| (),
                true,
            )?
            .beads)
    }

    pub(super) fn wu(&self) -> Result<Vec<Bead>> {
        let lengths = NormalLengths::new(Proportion::new(self.overall_ratio()), &self.documents);
        let seekers = self.seekers(&[]);
        let evidence = |band: &Band| Evidence::new(&seekers, band);
        Ok(self
            .search(
                &seekers[0].anchors(),
                WIDE_RADIUS,
                &Priors::GALE_CHURCH,
                &lengths,
                evidence,
                true,
            )?
            .beads)
    }

    /// Aligns, learns cue pairs, proportions and priors from the confident beads, and aligns
    /// again, until little changes.
    pub(super) fn self_learning(&self) -> Result<Vec<Bead>> {
        const MAX_PASSES: usize = 8;
        const MIN_CONFIDENCE: f32 = 0.5;
        /// The share of new beads below which a pass is the last.
        const SETTLED: f32 = 0.02;
        let (mut proportion, mut beads) = self.first_pass()?;
        for pass in 1..MAX_PASSES {
            self.monitor
                .report("aligning sentences", pass, MAX_PASSES)?;
            let sure: Vec<&Bead> = beads
                .iter()
                .filter(|bead| bead.is_paired() && bead.confidence >= MIN_CONFIDENCE)
                .collect();
            proportion = proportion.estimate(&sure, &self.documents);
            let widen = pass > 1 || !self.is_long();
            let next = self
                .pass(
                    &self.seekers(&sure),
                    proportion,
                    &Priors::estimate(&beads),
                    widen,
                )?
                .beads;
            let is_new = |bead: &&Bead| beads.binary_search_by_key(&bead.end(), Bead::end).is_err();
            let changed = next.iter().filter(is_new).count() as f32 / next.len() as f32;
            beads = next;
            if widen && changed < SETTLED {
                break;
            }
        }
        Ok(beads)
    }

    /// The documents' lengths give the wrong ratio if a part is missing, and their sentences' mean
    /// lengths do if one language splits more. Where the two differ, both are tried.
    fn first_pass(&self) -> Result<(Proportion, Vec<Bead>)> {
        let [source, target] = &self.documents;
        let [overall, by_sentence] = [
            self.overall_ratio(),
            target.mean_characters() / source.mean_characters(),
        ];
        let seekers = self.seekers(&[]);
        let priors = if self.is_long() {
            Priors::ROUGH
        } else {
            Priors::GENERAL
        };
        let attempt = |ratio| {
            self.pass(&seekers, Proportion::new(ratio), &priors, !self.is_long())
                .map(|it| (ratio, it))
        };
        let mut best = attempt(overall)?;
        if (overall / by_sentence).ln().abs() > 0.1 {
            best = std::cmp::max_by(attempt(by_sentence)?, best, |a, b| {
                a.1.weight.total_cmp(&b.1.weight)
            });
        }
        Ok((Proportion::new(best.0), best.1.beads))
    }

    fn pass(
        &self,
        seekers: &[Seeker; 2],
        proportion: Proportion,
        priors: &Priors,
        widen: bool,
    ) -> Result<Outcome> {
        let lengths = LengthRatio::new(proportion, &self.documents);
        self.search(
            &seekers[0].anchors(),
            RADIUS,
            priors,
            &lengths,
            |band| Evidence::new(seekers, band),
            widen,
        )
    }

    fn seekers(&self, beads: &[&Bead]) -> [Seeker; 2] {
        Seeker::both(
            &pair_cues(&self.given, beads, &self.documents, self.cues),
            &self.documents,
            self.cues,
        )
    }

    /// Long documents give enough to learn from even if the early passes are rough and narrow.
    fn is_long(&self) -> bool {
        self.documents[0].len().min(self.documents[1].len()) > 3000
    }

    fn overall_ratio(&self) -> f32 {
        let [source, target] = self
            .documents
            .each_ref()
            .map(|document| document.characters(0..document.len()));
        target / source
    }

    /// Searches a band through the anchors, and may `widen` it where the path touches its edge.
    fn search<E: Scorer>(
        &self,
        anchors: &[Cell],
        mut radius: usize,
        priors: &Priors,
        lengths: &impl Scorer,
        evidence: impl Fn(&Band) -> E,
        widen: bool,
    ) -> Result<Outcome> {
        let last = self.documents.each_ref().map(Document::len);
        let max_cells = MIN_CELL_LIMIT.max(CELLS_PER_SENTENCE * (last[0] + last[1]));
        let guide = [&[[0, 0]], anchors, &[last]].concat();
        let mut band = Band::through(&guide, radius, &self.documents).dilated(MARGIN);
        loop {
            self.monitor
                .report("searching", band.cells().min(max_cells), max_cells)?;
            let evidence = evidence(&band);
            let scorer = (lengths, &evidence);
            let mut beads = Search::new(&band, priors, &scorer).best_path();
            let path: Vec<Cell> = std::iter::once([0, 0])
                .chain(beads.iter().map(Bead::end))
                .collect();
            match band
                .widened(&path, radius)
                .filter(|wider| widen && wider.cells() <= max_cells)
            {
                Some(wider) => (band, radius) = (wider, 2 * radius),
                None => {
                    let near = Band::through(&path, RADIUS, &self.documents)
                        .dilated(2)
                        .intersection(&band);
                    let weight = Search::new(&near, priors, &scorer).weigh(&mut beads);
                    return Ok(Outcome { beads, weight });
                }
            }
        }
    }
}
