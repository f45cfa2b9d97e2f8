//! Scoring beads by what an encoder says their sentences mean.
//!
//! As in Vecalign (Thompson and Koehn, 2019) and Bertalign (Liu and Zhu, 2023), a bead is as good as
//! the cosine of its sides. But each sentence is encoded once, and a side is the sum of its
//! sentences. A short one hardly moves that sum, so each also adds its own cosine with the side
//! opposite. Where the other evidence has settled a bead, nothing is encoded.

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
use crate::vectors::{add, centre, dot, scale_to};

/// What turns the cosine of the sides into a log-likelihood ratio, and that of each sentence.
const OF_SIDES: f32 = 12.0;
const OF_SENTENCE: f32 = 5.0;
/// What a bead gains for each sentence past the first on its shorter side. The priors learn too few
/// such beads.
const INTERWOVEN: f32 = 1.0;
/// What each sentence must earn. A search keeps a free translation for little, while a bead is
/// believed only if it has more than a search finds in unrelated text.
pub(super) const TO_BE_FOUND: f32 = 1.6;
pub(super) const TO_BE_BELIEVED: f32 = 2.4;
/// The confidence from which a bead is certain.
const CERTAIN: f32 = 0.99;
/// The score of a bead that would break a settled one.
const RULED_OUT: f32 = -1e4;

pub(super) struct Meaning {
    sides: [Sentences; 2],
    /// In order.
    settled: Vec<Bead>,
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

/// The beads that an encoder is unlikely to change: they and their neighbours are nearly certain.
pub(super) fn settled(beads: &[Bead], evidence: &[f32]) -> Vec<Bead> {
    let related = relatedness(evidence);
    let is_certain =
        |at: usize| beads[at].is_paired() && beads[at].confidence * related[at] >= CERTAIN;
    let is_settled = |&at: &usize| (at.saturating_sub(1)..beads.len().min(at + 2)).all(is_certain);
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
        Ok(Self { sides, settled })
    }

    /// The cells that every path passes.
    pub(super) fn anchors(&self) -> Vec<Cell> {
        let corners = |bead: &Bead| [[bead.source.start, bead.target.start], bead.end()];
        self.settled.iter().flat_map(corners).collect()
    }

    /// The scorer of the beads in a band, each of whose sentences must earn `price`.
    pub(super) fn within(&self, band: &Band, price: f32) -> Cosines<'_> {
        let [sources, targets] = self.sides.each_ref().map(|side| &side.vectors);
        let band = band.dilated(MAX_SIDE);
        let products = sources.par_iter().enumerate().map(|(i, source)| {
            let columns = band.row(i).start..band.row(i).end.min(targets.len());
            Vec::from_iter(targets[columns].iter().map(|target| dot(source, target)))
        });
        let products = products.collect::<Vec<_>>().into_iter().collect();
        Cosines {
            meaning: self,
            products,
            band,
            price,
        }
    }
}

impl Sentences {
    /// `encoded` has a vector for each of the `open` sentences.
    fn new(document: &Document, open: &[usize], mut encoded: Vec<Vec<f32>>) -> Self {
        centre(&mut encoded);
        let mut vectors = vec![Vec::new(); document.len()];
        for (&at, mut vector) in open.iter().zip(encoded) {
            scale_to(&mut vector, document.length(at).sqrt());
            vectors[at] = vector;
        }
        let scales_at = |end: usize| {
            let mut sum = Vec::new();
            std::array::from_fn(|extra| {
                if let Some(at) = end.checked_sub(extra + 1) {
                    add(&mut sum, 1.0, &vectors[at]);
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
}

pub(super) struct Cosines<'a> {
    meaning: &'a Meaning,
    /// The dot product of each source sentence with the target sentences of its row of `band`.
    products: Rows<f32>,
    band: Band,
    price: f32,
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
        let Meaning { sides, settled } = self.meaning;
        let [sources, targets] = [0, 1].map(|side| end[side] - shape[side]..end[side]);
        if sides[0].has_settled(&sources) || sides[1].has_settled(&targets) {
            let found = settled.binary_search_by_key(&end, Bead::end);
            let is_settled = found.is_ok_and(|at| settled[at].shape() == shape);
            return if is_settled { 0.0 } else { RULED_OUT };
        }
        if shape.contains(&0) {
            return 0.0;
        }
        let of_sources = sources.clone().map(|i| self.cosine(&(i..i + 1), &targets));
        let of_targets = targets.clone().map(|j| self.cosine(&sources, &(j..j + 1)));
        let earned = of_sources
            .chain(of_targets)
            .map(|cosine| OF_SENTENCE * cosine - self.price);
        let size = (shape[0] + shape[1]) as f32 / 2.0;
        OF_SIDES * self.cosine(&sources, &targets) * size.sqrt()
            + earned.sum::<f32>()
            + INTERWOVEN * (shape[0].min(shape[1]) - 1) as f32
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn a_cosine_is_that_of_the_sums(
            vectors in prop::array::uniform2(vec(vec(-1.0..1f32, 20), 6)),
            spans in prop::array::uniform2((1..=MAX_SIDE, 0..2usize)),
        ) {
            let mut document = Document::new();
            for length in 1..=6 {
                document.push_length(length as f32);
                document.cues.push([]);
            }
            let sides = vectors.map(|it| Sentences::new(&document, &[0, 1, 2, 3, 4, 5], it));
            let spans = spans.map(|(len, start)| start..start + len);
            let [source, target] = [0, 1].map(|side| {
                let rows = &sides[side].vectors[spans[side].clone()];
                Vec::from_iter((0..20).map(|at| rows.iter().map(|row| row[at]).sum::<f32>()))
            });
            let product = |a: &[f32], b: &[f32]| (0..20).map(|at| a[at] * b[at]).sum::<f32>();
            let lengths = (product(&source, &source) * product(&target, &target)).sqrt();

            let meaning = Meaning { sides, settled: Vec::new() };
            let cosines = meaning.within(&Band::new(vec![0..7; 7]), 0.0);
            let found = cosines.cosine(&spans[0], &spans[1]);
            prop_assert!((found - product(&source, &target) / lengths).abs() < 1e-3);
        }
    }
}
