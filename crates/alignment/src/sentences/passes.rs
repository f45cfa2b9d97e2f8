//! The methods, as passes of search and learning.

use lexometry_base::Monitor;

use super::Bead;
use super::anchors::anchors;
use super::band::{Band, Cell};
use super::copies::Copies;
use super::cue_pairs::{CuePair, pair_cues};
use super::document::Document;
use super::layout::Layout;
use super::length::{LengthRatio, NormalLengths, Proportion};
use super::lexical::{Evidence, Seeker};
use super::meaning::{Meaning, TO_BE_FOUND};
use super::priors::Priors;
use super::search::{Scaled, Scorer, Search};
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

/// Pairs of documents laid end to end, none empty, and what is known about their cues.
pub(super) struct Passes<'a> {
    pub(super) documents: [Document; 2],
    /// The first cell, those between two pairs, and the last.
    pub(super) borders: Vec<Cell>,
    pub(super) copies: Copies,
    /// What an encoder says, once it has been asked.
    pub(super) meaning: Option<Meaning>,
    pub(super) cues: usize,
    /// The identical cues and the dictionary's pairs, sorted.
    pub(super) given: &'a [[u32; 2]],
    pub(super) monitor: &'a Monitor,
}

/// A path, with each bead's posterior as its confidence.
pub(super) struct Outcome {
    pub(super) beads: Vec<Bead>,
    /// The log of the weight of the paths near it.
    weight: f64,
}

/// What a pass of the self-learning method believes.
struct Model {
    seekers: [Seeker; 2],
    layout: Layout,
    priors: Priors,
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
    pub(super) fn gale_church(&self, priors: &Priors) -> Result<Outcome> {
        self.single_pass(priors, Vec::new(), |_| ())
    }

    pub(super) fn wu(&self, priors: &Priors) -> Result<Outcome> {
        let seekers = self.seekers(&[]);
        self.single_pass(priors, self.anchors(&seekers), |band| {
            Evidence::new(&seekers, band)
        })
    }

    /// Gale and Church's model, with any further evidence.
    fn single_pass<E: Scorer>(
        &self,
        priors: &Priors,
        anchors: Vec<Cell>,
        evidence: impl Fn(&Band) -> E,
    ) -> Result<Outcome> {
        let lengths = NormalLengths::new(Proportion::new(self.overall_ratio()), &self.documents);
        let layout = Layout::new(&self.documents, &self.borders, &[]);
        let course = Course {
            anchors,
            radius: WIDE_RADIUS,
            may_widen: true,
        };
        let scorer = |band: &Band| (&lengths, (&layout, evidence(band)));
        self.search(&course, priors, scorer)
    }

    /// Aligns, learns cue pairs, proportions and priors from the confident beads, and aligns
    /// again, until little changes.
    pub(super) fn self_learning(&self) -> Result<Outcome> {
        const MAX_PASSES: usize = 8;
        /// The share of new beads below which a pass is the last.
        const SETTLED: f32 = 0.02;
        let (mut proportion, mut outcome) = self.first_pass()?;
        for pass in 1..MAX_PASSES {
            self.monitor
                .report("aligning sentences", pass, MAX_PASSES)?;
            let beads = &outcome.beads;

            let sure = self.sure(beads);
            proportion = proportion.estimate(&sure, &self.documents);
            let model = self.model(&sure, Priors::estimate(self.without_copies(beads)));
            let may_widen = pass > 1 || !self.is_long();
            let next = self.pass(&model, proportion, may_widen)?;
            let is_new = |bead: &&Bead| beads.binary_search_by_key(&bead.end(), Bead::end).is_err();
            let changed = next.beads.iter().filter(is_new).count() as f32 / next.beads.len() as f32;
            outcome = next;
            if may_widen && changed < SETTLED {
                break;
            }
        }
        Ok(outcome)
    }

    /// Aligns again with [`meaning`](Self::meaning). The first pass still believes the cue pairs
    /// that wrong beads have taught, so there is a second.
    pub(super) fn reconsider(&self, mut beads: Vec<Bead>) -> Result<Vec<Bead>> {
        /// An encoder knows much of what the cues say, and nothing of lengths.
        const OF_LENGTHS: f32 = 1.4;
        const OF_CUES: f32 = 0.75;
        let meaning = self.meaning.as_ref();
        let course = Course {
            anchors: meaning.map(Meaning::anchors).unwrap_or_default(),
            radius: WIDE_RADIUS,
            may_widen: true,
        };
        for _ in 0..2 {
            let sure = self.sure(&beads);
            let proportion = Proportion::new(self.overall_ratio()).estimate(&sure, &self.documents);
            let lengths = LengthRatio::new(proportion, &self.documents);
            let model = self.model(&sure, Priors::estimate(self.without_copies(&beads)));
            let scorer = |band: &Band| {
                let cues = Scaled(OF_CUES, Evidence::new(&model.seekers, band));
                let of_text = self
                    .copies
                    .over(&self.documents, (Scaled(OF_LENGTHS, &lengths), cues));
                (
                    &model.layout,
                    (of_text, meaning.map(|it| it.within(band, TO_BE_FOUND))),
                )
            };
            beads = self.search(&course, &model.priors, scorer)?.beads;
        }
        Ok(beads)
    }

    /// The documents' lengths give the wrong ratio if a part is missing, and their sentences' mean
    /// lengths do if one language splits more. Where the two differ, both are tried.
    fn first_pass(&self) -> Result<(Proportion, Outcome)> {
        let [source, target] = &self.documents;
        let overall = self.overall_ratio();
        let by_sentence = target.mean_characters() / source.mean_characters();
        let priors = if self.is_long() {
            Priors::ROUGH
        } else {
            Priors::GENERAL
        };
        let model = self.model(&[], priors);
        let attempt = |ratio| self.pass(&model, Proportion::new(ratio), !self.is_long());
        let first = attempt(overall)?;
        if (overall / by_sentence).ln().abs() > SAME_RATIO {
            let second = attempt(by_sentence)?;
            if second.weight > first.weight {
                return Ok((Proportion::new(by_sentence), second));
            }
        }
        Ok((Proportion::new(overall), first))
    }

    fn pass(&self, model: &Model, proportion: Proportion, may_widen: bool) -> Result<Outcome> {
        let lengths = LengthRatio::new(proportion, &self.documents);
        let course = Course {
            anchors: self.anchors(&model.seekers),
            radius: RADIUS,
            may_widen,
        };
        self.search(&course, &model.priors, |band| {
            let of_text = (&lengths, Evidence::new(&model.seekers, band));
            (&model.layout, self.copies.over(&self.documents, of_text))
        })
    }

    pub(super) fn without_copies<'b>(&self, beads: &'b [Bead]) -> impl Iterator<Item = &'b Bead> {
        beads
            .iter()
            .filter(|bead| !self.copies.holds(&self.documents, bead))
    }

    /// The beads to learn from.
    pub(super) fn sure<'b>(&self, beads: &'b [Bead]) -> Vec<&'b Bead> {
        const MIN_CONFIDENCE: f32 = 0.5;
        let is_sure = |bead: &&Bead| bead.is_paired() && bead.confidence >= MIN_CONFIDENCE;
        self.without_copies(beads).filter(is_sure).collect()
    }

    fn model(&self, beads: &[&Bead], priors: Priors) -> Model {
        Model {
            seekers: self.seekers(beads),
            layout: Layout::new(&self.documents, &self.borders, beads),
            priors,
        }
    }

    pub(super) fn cue_pairs(&self, beads: &[&Bead]) -> Vec<CuePair> {
        pair_cues(self.given, beads, &self.documents, self.cues)
    }

    pub(super) fn seekers(&self, beads: &[&Bead]) -> [Seeker; 2] {
        Seeker::both(&self.cue_pairs(beads), &self.documents, self.cues)
    }

    pub(super) fn anchors(&self, [source, _]: &[Seeker; 2]) -> Vec<Cell> {
        anchors(source, &self.borders, &self.copies.twins)
    }

    /// The band in which a path's beads have their rivals.
    pub(super) fn near(&self, path: &[Cell]) -> Band {
        Band::through(path, RADIUS, &self.documents).dilated(RIVALS_MARGIN)
    }

    /// Long documents give enough to learn from even if the early passes are rough and narrow.
    fn is_long(&self) -> bool {
        self.documents[0].len().min(self.documents[1].len()) > LONG
    }

    pub(super) fn overall_ratio(&self) -> f32 {
        let [source, target] = self
            .documents
            .each_ref()
            .map(|document| document.characters(0..document.len()));
        target / source
    }

    /// Searches a band along the course, and then ever wider ones while the path touches the edge.
    fn search<S: Scorer>(
        &self,
        course: &Course,
        priors: &Priors,
        scorer: impl Fn(&Band) -> S,
    ) -> Result<Outcome> {
        let last = self.documents.each_ref().map(Document::len);
        let max_cells = MIN_CELL_LIMIT.max(CELLS_PER_SENTENCE * (last[0] + last[1]));
        let mut guide = [&self.borders[..], &course.anchors].concat();
        guide.sort_unstable();
        let mut radius = course.radius;
        let mut band = Band::through(&guide, radius, &self.documents).dilated(MARGIN);
        loop {
            self.monitor
                .report("searching", band.cells().min(max_cells), max_cells)?;
            let scorer = scorer(&band);
            let mut beads = Search::new(&band, priors, &scorer).best_path();
            let path = path(&beads);
            if course.may_widen
                && let Some(wider) = band.widened(&path, radius)
                && wider.cells() <= max_cells
            {
                band = wider;
                radius *= 2;
                continue;
            }
            let near = self.near(&path).intersection(&band);
            let weight = Search::new(&near, priors, &scorer).weigh(&mut beads);
            return Ok(Outcome { beads, weight });
        }
    }
}

/// The cells that beads lead through.
pub(super) fn path(beads: &[Bead]) -> Vec<Cell> {
    [[0, 0]]
        .into_iter()
        .chain(beads.iter().map(Bead::end))
        .collect()
}
