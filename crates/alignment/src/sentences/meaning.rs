//! Scoring beads by what an encoder says their sentences mean.
//!
//! As in Vecalign (Thompson and Koehn, 2019) and Bertalign (Liu and Zhu, 2023), a bead is as good as
//! the cosine of its sides, less that with their neighbours. But each sentence is encoded once, and a
//! side is the sum of its sentences. Where the other evidence has settled a bead, none is encoded.

use std::ops::Range;

use lexometry_base::Rows;
use rayon::prelude::*;

use super::Bead;
use super::band::{Band, Cell};
use super::confidence::relatedness;
use super::document::Document;
use super::priors::MAX_SIDE;
use super::search::Scorer;
use crate::Result;
use crate::vectors::{centre, dot, scale_to};

/// The score of a bead that would break a settled one.
const RULED_OUT: f32 = -1e4;

pub(super) struct Meaning {
    sides: [Sentences; 2],
    /// In order.
    settled: Vec<Bead>,
    t: [f32; 9],
}

struct Sentences {
    /// Each is as long as the root of its characters. That of a settled sentence is empty.
    vectors: Vec<Vec<f32>>,
    /// One over the length of the sum of the vectors that end at each place, by their number less
    /// one. It is zero if the sum is.
    scales: Vec<[f32; MAX_SIDE]>,
    /// How many sentences before each place are settled.
    settled_before: Vec<usize>,
}
pub(super) fn t() -> [f32; 9] {
    crate::vectors::tune([30.0, 0.15, 0.25, 0.02, 0.99, 1.0, 0.5, 2.0, 1.0], "TS")
}

/// The beads that an encoder is unlikely to change: they and their neighbours are nearly certain.
pub(super) fn settled(beads: &[Bead], evidence: &[f32]) -> Vec<Bead> {
    let certain = t()[4];
    let related = relatedness(evidence);
    let is_certain =
        |at: usize| beads[at].is_paired() && beads[at].confidence * related[at] >= certain;
    let reach = t()[5] as usize;
    let is_settled =
        |&at: &usize| (at.saturating_sub(reach)..beads.len().min(at + reach + 1)).all(is_certain);
    (0..beads.len())
        .filter(is_settled)
        .map(|at| beads[at].clone())
        .collect()
}

impl Meaning {
    /// `encode` gives the unit vectors of some sentences of each document.
    pub(super) fn new(
        documents: &[Document; 2],
        settled: Vec<Bead>,
        encode: impl FnOnce(&[Vec<usize>; 2]) -> Result<[Vec<Vec<f32>>; 2]>,
    ) -> Result<Self> {
        let open = [0, 1].map(|side| {
            let mut taken = settled.iter().flat_map(|bead| bead.side(side)).peekable();
            Vec::from_iter((0..documents[side].len()).filter(|at| taken.next_if_eq(at).is_none()))
        });
        let [sources, targets] = encode(&open)?;
        let sides = [
            Sentences::new(&documents[0], &open[0], sources),
            Sentences::new(&documents[1], &open[1], targets),
        ];
        Ok(Self {
            sides,
            settled,
            t: t(),
        })
    }

    /// The cells that every path passes.
    pub(super) fn anchors(&self) -> Vec<Cell> {
        let corners = |bead: &Bead| [[bead.source.start, bead.target.start], bead.end()];
        self.settled.iter().flat_map(corners).collect()
    }

    /// The scorer of the beads in a band.
    pub(super) fn within(&self, band: &Band) -> Cosines<'_> {
        let [sources, targets] = self.sides.each_ref().map(|side| &side.vectors);
        let band = band.dilated(MAX_SIDE + 1);
        let products = sources.par_iter().enumerate().map(|(i, source)| {
            let columns = band.row(i).start..band.row(i).end.min(targets.len());
            Vec::from_iter(targets[columns].iter().map(|target| dot(source, target)))
        });
        let products = products.collect::<Vec<_>>().into_iter().collect();
        Cosines {
            meaning: self,
            products,
            band,
        }
    }
}

impl Sentences {
    /// `encoded` has a vector for each of the `open` sentences.
    fn new(document: &Document, open: &[usize], mut encoded: Vec<Vec<f32>>) -> Self {
        centre(&mut encoded);
        let mut vectors = vec![Vec::new(); document.len()];
        for (&at, mut vector) in open.iter().zip(encoded) {
            scale_to(&mut vector, document.length(at).powf(t()[6]));
            vectors[at] = vector;
        }
        let scales_at = |end: usize| {
            let mut sum = Vec::new();
            std::array::from_fn(|extra| {
                if let Some(at) = end.checked_sub(extra + 1) {
                    crate::vectors::add(&mut sum, 1.0, &vectors[at]);
                }
                Some(dot(&sum, &sum).sqrt().recip())
                    .filter(|it| it.is_finite())
                    .unwrap_or(0.0)
            })
        };
        let places = 0..document.len() + 1;
        Self {
            scales: places.clone().into_par_iter().map(scales_at).collect(),
            settled_before: places
                .map(|at| at - open.partition_point(|&it| it < at))
                .collect(),
            vectors,
        }
    }

    fn has_settled(&self, span: &Range<usize>) -> bool {
        self.settled_before[span.start] < self.settled_before[span.end]
    }

    /// The sentence before a span and the one after it.
    fn neighbours(&self, span: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let after = Some(span.end).filter(|&at| at < self.vectors.len());
        span.start
            .checked_sub(1)
            .into_iter()
            .chain(after)
            .map(|at| at..at + 1)
    }
}

pub(super) struct Cosines<'a> {
    meaning: &'a Meaning,
    /// The dot product of each source sentence with the target sentences of its row of `band`.
    products: Rows<f32>,
    band: Band,
}

impl Cosines<'_> {
    fn cosine(&self, sources: &Range<usize>, targets: &Range<usize>) -> f32 {
        let of_source = |i: usize| -> f32 {
            let first = self.band.row(i).start;
            self.products[i][targets.start - first..targets.end - first]
                .iter()
                .sum()
        };
        let scale = |side: usize, span: &Range<usize>| {
            self.meaning.sides[side].scales[span.end][span.len() - 1]
        };
        sources.clone().map(of_source).sum::<f32>() * scale(0, sources) * scale(1, targets)
    }
}

impl Scorer for Cosines<'_> {
    fn score(&self, end: Cell, shape: [usize; 2]) -> f32 {
        let Meaning { sides, settled, t } = self.meaning;
        let [sources, targets] = [0, 1].map(|side| end[side] - shape[side]..end[side]);
        if sides[0].has_settled(&sources) || sides[1].has_settled(&targets) {
            let found = settled.binary_search_by_key(&end, Bead::end);
            let is_settled = found.is_ok_and(|at| settled[at].shape() == shape);
            return if is_settled { 0.0 } else { RULED_OUT };
        }
        if shape.contains(&0) {
            return 0.0;
        }
        let beside_sources = sides[0]
            .neighbours(&sources)
            .map(|it| self.cosine(&it, &targets));
        let beside_targets = sides[1]
            .neighbours(&targets)
            .map(|it| self.cosine(&sources, &it));
        let beside = beside_sources.chain(beside_targets).sum::<f32>() / 4.0;
        let size = (shape[0] + shape[1]) as f32 / 2.0;
        t[0] * ((self.cosine(&sources, &targets) - t[1] * beside) * size.sqrt()
            - t[2] * size
            - t[3] * 2.0 * (size - 1.0))
    }
}
