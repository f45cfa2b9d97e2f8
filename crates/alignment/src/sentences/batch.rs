//! Aligning many pairs of documents at once, so that what one teaches serves all.

use std::ops::Range;

use lexometry_base::Monitor;

use super::band::Cell;
use super::confidence::{in_context, relatedness, weigh};
use super::copies::Copies;
use super::document::Document;
use super::locate::{are_very_unequal, locate};
use super::meaning::{Meaning, settled};
use super::passes::Passes;
use super::priors::Priors;
use super::vectors::SentenceVectors;
use super::{Bead, SentenceMethod};
use crate::Result;

/// The sentences of a document and of its translation.
pub(super) type Part = [Range<usize>; 2];

/// Some of those sentences, in order.
type Runs = [Vec<Range<usize>>; 2];

/// All the sentences of both sides, and how to align some of them.
pub(super) struct Batch<'a> {
    pub(super) documents: [Document; 2],
    pub(super) cues: usize,
    /// The identical cues and the dictionary's pairs, sorted.
    pub(super) given: Vec<[u32; 2]>,
    pub(super) method: SentenceMethod,
    /// Those of the methods that do not learn their own.
    pub(super) priors: Priors,
    pub(super) monitor: &'a Monitor,
}

/// What was found in each part.
#[derive(Default)]
pub(super) struct Aligned {
    pub(super) parts: Vec<Matches>,
    /// The cues that translate each other.
    pub(super) cue_pairs: Vec<[u32; 2]>,
}

/// The beads of one part that have both sides filled.
#[derive(Clone, Default)]
pub(super) struct Matches {
    pub(super) beads: Vec<Bead>,
    /// The share of the shorter document's characters that they have, in related text.
    pub(super) share: f32,
    /// The log of how much likelier the related text is as a translation than by chance.
    pub(super) evidence: f32,
}

impl Batch<'_> {
    /// Where parts come in several batches, `learned` has the cue pairs of the earlier ones, and
    /// those of this one are returned.
    pub(super) fn align(
        &self,
        parts: &[Part],
        learned: Option<&[[u32; 2]]>,
        vectors: Option<&SentenceVectors>,
    ) -> Result<Aligned> {
        let mut aligned = Aligned {
            parts: vec![Matches::default(); parts.len()],
            cue_pairs: Vec::new(),
        };
        let is_filled = |(_, part): &(usize, &Part)| !part.iter().any(Range::is_empty);
        let (places, filled): (Vec<_>, Vec<_>) = parts.iter().enumerate().filter(is_filled).unzip();
        if filled.is_empty() {
            return Ok(aligned);
        }
        let searched = Vec::from_iter(filled.iter().map(|part| self.worth_searching(part)));
        let mut given = [&self.given, learned.unwrap_or_default()].concat();
        given.sort();
        given.dedup();
        let mut passes = Passes {
            given: &given,
            ..self.passes(&searched)
        };
        let (mut beads, evidence) = self.weighed_beads(&mut passes, &searched, vectors)?;

        for (number, (place, runs)) in places.into_iter().zip(&searched).enumerate() {
            let own = beads_between(&beads, passes.borders[number], passes.borders[number + 1]);

            let (first, searched) = (passes.borders[number], (&parts[place], runs));
            aligned.parts[place] =
                self.matches(&mut beads[own.clone()], &evidence[own], first, searched);
        }
        if learned.is_some() {
            let pairs = passes.cue_pairs(&passes.sure(&beads));
            aligned.cue_pairs = pairs.into_iter().map(|pair| pair.cues).collect();
        }
        Ok(aligned)
    }

    /// The path through the `searched` runs, and the evidence of each of its beads.
    fn weighed_beads(
        &self,
        passes: &mut Passes,
        searched: &[Runs],
        vectors: Option<&SentenceVectors>,
    ) -> Result<(Vec<Bead>, Vec<f32>)> {
        let outcome = match self.method {
            SentenceMethod::SelfLearning => passes.self_learning(),
            SentenceMethod::GaleChurch => passes.gale_church(&self.priors),
            SentenceMethod::Wu => passes.wu(&self.priors),
        };
        let mut beads = outcome?.beads;
        let learns = self.method == SentenceMethod::SelfLearning;
        let mut evidence = weigh(passes, &mut beads, learns);
        if let Some(vectors) = vectors {
            let encode = |open: &_| vectors.of(&in_whole_sides(searched, open));
            let settled = settled(&beads, &evidence);
            passes.meaning = Some(Meaning::new(&passes.documents, settled, encode)?);
            beads = passes.reconsider(beads)?;
            evidence = weigh(passes, &mut beads, learns);
        }
        Ok((beads, evidence))
    }

    /// Lays runs of sentences end to end, part by part.
    fn passes(&self, parts: &[Runs]) -> Passes<'_> {
        let mut documents = [Document::new(), Document::new()];
        let mut borders = vec![[0, 0]];
        for part in parts {
            for side in [0, 1] {
                for run in &part[side] {
                    documents[side].extend(&self.documents[side], run.clone());
                }
            }
            borders.push(documents.each_ref().map(Document::len));
        }
        let copies = Copies::find(&documents, &borders);
        if self.method == SentenceMethod::SelfLearning {
            copies.disguise(&mut documents);
        }
        Passes {
            documents,
            borders,
            copies,
            meaning: None,
            cues: self.cues,
            given: &self.given,
            monitor: self.monitor,
        }
    }

    /// All of a part, or of a very long side only the runs in which the other may lie.
    fn worth_searching(&self, part: &Part) -> Runs {
        let mut runs = part.clone().map(|whole| vec![whole]);
        let long = usize::from(part[0].len() < part[1].len());
        if !are_very_unequal(part[1 - long].len(), part[long].len()) {
            return runs;
        }
        let lengths = [0, 1].map(|side| -> Vec<f32> {
            part[side]
                .clone()
                .map(|at| self.documents[side].length(at))
                .collect()
        });
        let anchors = || {
            let passes = self.passes(std::slice::from_ref(&runs));
            let cells = passes.anchors(&passes.seekers(&[]));
            cells
                .into_iter()
                .map(|cell| [cell[1 - long], cell[long]])
                .collect()
        };
        let found = locate(&lengths[1 - long], &lengths[long], anchors);
        let first = part[long].start;
        runs[long] = merged(found)
            .into_iter()
            .map(|run| first + run.start..first + run.end)
            .collect();
        runs
    }

    /// The filled beads of the part that begins at `first`, numbered as in the whole sides. Their
    /// confidence then allows for the chance that they lie in unrelated text.
    fn matches(
        &self,
        beads: &mut [Bead],
        evidence: &[f32],
        first: Cell,
        (part, runs): (&Part, &Runs),
    ) -> Matches {
        let numbers = runs
            .each_ref()
            .map(|runs| Vec::from_iter(runs.iter().cloned().flatten()));
        let sentences = |bead: &Bead, side: usize| {
            let start = numbers[side][bead.side(side).start - first[side]];
            start..start + bead.shape()[side]
        };
        let related = relatedness(evidence);
        let share_of = |side: usize| {
            let document = &self.documents[side];
            let filled = beads
                .iter()
                .zip(&related)
                .filter(|(bead, _)| bead.is_paired());
            let matched =
                filled.map(|(bead, related)| related * document.characters(sentences(bead, side)));
            matched.fold(0.0, |sum, it| sum + it) / document.characters(part[side].clone())
        };
        let mut matches = Matches {
            share: share_of(0).max(share_of(1)).min(1.0),
            ..Matches::default()
        };
        for ((bead, related), &evidence) in beads.iter_mut().zip(related).zip(evidence) {
            matches.evidence += related * evidence;
            bead.confidence *= related * in_context(evidence, matches.share);
            if bead.is_paired() {
                let sides = [0, 1].map(|side| sentences(bead, side));
                matches.beads.push(self.filled(sides, bead.confidence));
            }
        }
        matches
    }

    /// A bead of these sentences of the whole sides. A copy has no confidence.
    fn filled(&self, [source, target]: Part, confidence: f32) -> Bead {
        let [sources, targets] = &self.documents;
        let is_copy = sources.letters_of(source.clone()) == targets.letters_of(target.clone());
        Bead {
            source,
            target,
            confidence: if is_copy { 0.0 } else { confidence },
        }
    }
}

/// The numbers of some sentences of runs that were laid end to end.
fn in_whole_sides(parts: &[Runs], sentences: &[Vec<usize>; 2]) -> [Vec<usize>; 2] {
    [0, 1].map(|side| {
        let numbers = Vec::from_iter(
            parts
                .iter()
                .flat_map(|runs| runs[side].iter().cloned().flatten()),
        );
        sentences[side].iter().map(|&at| numbers[at]).collect()
    })
}

/// The numbers of the beads that lead from one border to the next.
fn beads_between(beads: &[Bead], first: Cell, last: Cell) -> Range<usize> {
    // A path may pass beside a border where it leaves sentences alone.
    let up_to = |[i, j]: Cell| beads.partition_point(|it| it.source.end + it.target.end <= i + j);
    up_to(first)..up_to(last)
}

/// The same numbers, as ascending runs that do not touch.
fn merged(mut runs: Vec<Range<usize>>) -> Vec<Range<usize>> {
    runs.sort_unstable_by_key(|run| run.start);
    runs.dedup_by(|next, run| {
        let touches = next.start <= run.end;
        if touches {
            run.end = run.end.max(next.end);
        }
        touches
    });
    runs
}

/// The filled beads of a part, with a bead for each sentence that they leave alone.
pub(super) fn with_gaps(filled: Vec<Bead>, [sources, targets]: Part, all: &mut Vec<Bead>) {
    let (mut i, mut j) = (sources.start, targets.start);
    let alone = |source, target| Bead {
        source,
        target,
        confidence: 0.0,
    };
    let last = alone(sources.end..sources.end, targets.end..targets.end);
    for bead in filled.into_iter().chain([last]) {
        all.extend((i..bead.source.start).map(|at| alone(at..at + 1, j..j)));
        i = bead.source.start;
        all.extend((j..bead.target.start).map(|at| alone(i..i, at..at + 1)));
        [i, j] = bead.end();
        all.extend(bead.is_paired().then_some(bead));
    }
}
