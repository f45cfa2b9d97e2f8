//! The methods, as passes of search and learning.

use lexometry_base::Monitor;

use super::Bead;
use super::anchors::anchors;
use super::band::{Band, Cell};
use super::cue_pairs::pair_cues;
use super::document::Document;
use super::length::{LengthRatio, NormalLengths, Proportion};
use super::lexical::{Evidence, Seeker};
use super::priors::Priors;
use super::search::{Scorer, Search};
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
/// The room around the best path for the rivals against which its beads are weighed.
const RIVALS_MARGIN: usize = 2;
/// With more sentences than this on each side, documents are long.
const LONG: usize = 3000;
/// Two ratios of lengths are both tried if their logarithms differ by more.
const SAME_RATIO: f32 = 0.1;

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

/// Where a search looks.
struct Course {
    anchors: Vec<Cell>,
    /// How far from the anchors the band reaches at first.
    radius: usize,
    /// Whether the band grows where the path touches its edge.
    may_widen: bool,
}

impl Passes<'_> {
    pub(super) fn gale_church(&self) -> Result<Vec<Bead>> {
        self.single_pass(Vec::new(), |_| ())
    }

    pub(super) fn wu(&self) -> Result<Vec<Bead>> {
        let seekers = self.seekers(&[]);
        self.single_pass(anchors(&seekers[0]), |band| Evidence::new(&seekers, band))
    }

    /// Gale and Church's model, with any further evidence.
    fn single_pass<E: Scorer>(
        &self,
        anchors: Vec<Cell>,
        evidence: impl Fn(&Band) -> E,
    ) -> Result<Vec<Bead>> {
        let lengths = NormalLengths::new(Proportion::new(self.overall_ratio()), &self.documents);
        let course = Course {
            anchors,
            radius: WIDE_RADIUS,
            may_widen: true,
        };
        Ok(self
            .search(&course, &Priors::GALE_CHURCH, &lengths, evidence)?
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
            let may_widen = pass > 1 || !self.is_long();
            let (seekers, priors) = (self.seekers(&sure), Priors::estimate(&beads));
            let next = self.pass(&seekers, proportion, &priors, may_widen)?.beads;
            let is_new = |bead: &&Bead| beads.binary_search_by_key(&bead.end(), Bead::end).is_err();
            let changed = next.iter().filter(is_new).count() as f32 / next.len() as f32;
            beads = next;
            if may_widen && changed < SETTLED {
                break;
            }
        }
        Ok(beads)
    }

    /// The documents' lengths give the wrong ratio if a part is missing, and their sentences' mean
    /// lengths do if one language splits more. Where the two differ, both are tried.
    fn first_pass(&self) -> Result<(Proportion, Vec<Bead>)> {
        let [source, target] = &self.documents;
        let overall = self.overall_ratio();
        let by_sentence = target.mean_characters() / source.mean_characters();
        let seekers = self.seekers(&[]);
        let priors = if self.is_long() {
            Priors::ROUGH
        } else {
            Priors::GENERAL
        };
        let attempt = |ratio| self.pass(&seekers, Proportion::new(ratio), &priors, !self.is_long());
        let first = attempt(overall)?;
        if (overall / by_sentence).ln().abs() > SAME_RATIO {
            let second = attempt(by_sentence)?;
            if second.weight > first.weight {
                return Ok((Proportion::new(by_sentence), second.beads));
            }
        }
        Ok((Proportion::new(overall), first.beads))
    }

    fn pass(
        &self,
        seekers: &[Seeker; 2],
        proportion: Proportion,
        priors: &Priors,
        may_widen: bool,
    ) -> Result<Outcome> {
        let lengths = LengthRatio::new(proportion, &self.documents);
        let course = Course {
            anchors: anchors(&seekers[0]),
            radius: RADIUS,
            may_widen,
        };
        self.search(&course, priors, &lengths, |band| {
            Evidence::new(seekers, band)
        })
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
        self.documents[0].len().min(self.documents[1].len()) > LONG
    }

    fn overall_ratio(&self) -> f32 {
        let [source, target] = self
            .documents
            .each_ref()
            .map(|document| document.characters(0..document.len()));
        target / source
    }

    /// Searches a band along the course, and then ever wider ones while the path touches the edge.
    fn search<E: Scorer>(
        &self,
        course: &Course,
        priors: &Priors,
        lengths: &impl Scorer,
        evidence: impl Fn(&Band) -> E,
    ) -> Result<Outcome> {
        let last = self.documents.each_ref().map(Document::len);
        let max_cells = MIN_CELL_LIMIT.max(CELLS_PER_SENTENCE * (last[0] + last[1]));
        let guide = [&[[0, 0]], &course.anchors[..], &[last]].concat();
        let mut radius = course.radius;
        let mut band = Band::through(&guide, radius, &self.documents).dilated(MARGIN);
        loop {
            self.monitor
                .report("searching", band.cells().min(max_cells), max_cells)?;
            let evidence = evidence(&band);
            let scorer = (lengths, &evidence);
            let mut beads = Search::new(&band, priors, &scorer).best_path();
            let mut path: Vec<Cell> = vec![[0, 0]];
            path.extend(beads.iter().map(Bead::end));
            if course.may_widen
                && let Some(wider) = band.widened(&path, radius)
                && wider.cells() <= max_cells
            {
                band = wider;
                radius *= 2;
                continue;
            }
            let near = Band::through(&path, RADIUS, &self.documents).dilated(RIVALS_MARGIN);
            let weight = Search::new(&near.intersection(&band), priors, &scorer).weigh(&mut beads);
            return Ok(Outcome { beads, weight });
        }
    }
}
