//! Files that an encoder finds alike.

use rayon::prelude::*;

use super::Files;
use crate::sentences::{
    batch::Batch,
    document::Document,
    side::{File, Side},
    vectors::SentenceVectors,
};
use crate::vectors::{add, centre, dot, scale_to};
use crate::{Result, linking::winners};

/// A file is known by so many of its longest sentences. They are the same ones in its translation,
/// and are no menus.
const SAMPLE: usize = 8;
/// The most candidates of one source file.
const MAX_CANDIDATES: usize = 10;

/// One-to-one pairs among some files of each side.
pub(super) fn pair(
    files: &[Vec<usize>; 2],
    sides: &[Side; 2],
    batch: &Batch,
    vectors: &SentenceVectors,
) -> Result<Vec<Files>> {
    if files.iter().any(Vec::is_empty) {
        return Ok(Vec::new());
    }
    let samples = [0, 1].map(|side| {
        let longest = |&file: &usize| sample(&sides[side].files[file], &batch.documents[side]);
        Vec::from_iter(files[side].iter().map(longest))
    });
    let encoded = vectors.of(&samples.each_ref().map(|it| it.concat()))?;
    let [sources, targets] = [0, 1].map(|side| of_files(&samples[side], &encoded[side]));
    let of_source = |(source, vector): (&usize, &Vec<f32>)| {
        let cosines = files[1]
            .iter()
            .zip(&targets)
            .map(|(target, other)| (dot(vector, other), [*source, *target]));
        let mut best = Vec::from_iter(cosines);
        best.sort_by(|a, b| b.0.total_cmp(&a.0));
        Vec::from_iter(best.drain(..).take(MAX_CANDIDATES))
    };
    let mut candidates: Vec<_> = files[0]
        .par_iter()
        .zip(&sources)
        .flat_map_iter(of_source)
        .collect();
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let counts = sides.each_ref().map(|side| side.files.len());
    Ok(winners(
        counts,
        candidates.into_iter().map(|(_, files)| files),
    ))
}

/// The longest sentences of a file.
fn sample(file: &File, document: &Document) -> Vec<usize> {
    let mut sentences = Vec::from_iter(file.sentences.clone());
    sentences.sort_by(|&a, &b| document.length(b).total_cmp(&document.length(a)));
    sentences.truncate(SAMPLE);
    sentences
}

/// Each file's vector, from those of all the samples in a row.
fn of_files(samples: &[Vec<usize>], encoded: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let mut encoded = encoded.iter();
    let mut files = Vec::from_iter(samples.iter().map(|sample| {
        let mut sum = Vec::new();
        encoded
            .by_ref()
            .take(sample.len())
            .for_each(|vector| add(&mut sum, 1.0, vector));
        scale_to(&mut sum, 1.0);
        sum
    }));
    centre(&mut files);
    files
}
