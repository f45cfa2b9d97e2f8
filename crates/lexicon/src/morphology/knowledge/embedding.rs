//! Vectors for the meanings of characters, by latent semantic analysis of the dictionary.

use std::{collections::BTreeMap, hash::Hash};

use foldhash::HashMap;
use lexometry_corpus_index::is_han;
use ndarray::{Array2, ArrayView1, Axis, concatenate};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use sprs::{CsMat, TriMat};

use super::{Character, Entries, content_words, definitions, glosses};

/// The number of spaces of meaning.
pub(in crate::morphology) const SPACES: usize = 5;
/// The length of a character's profile.
pub(in crate::morphology) const PROFILE_LEN: usize = 80;
/// The dimensions of each space.
const MEANING_LEN: usize = 64;
/// Rounds of subspace iteration. Nearly the leading directions serve as well as the exact ones.
const ROUNDS: usize = 3;

/// Sets each character's meanings and profile.
pub(super) fn embed(entries: &Entries, characters: &mut BTreeMap<char, Character>) {
    let rows = Rows::new(entries);
    let own = || entries.characters.iter().map(|(&c, own)| (c, own));
    let in_words = || {
        entries
            .words
            .iter()
            .flat_map(|(word, own)| word.map(|c| (c, own)))
    };
    let chinese = |(c, own)| {
        definitions(Vec::as_slice(own))
            .flat_map(str::chars)
            .filter(|&it| is_han(it))
            .map(move |it| (c, it))
    };
    let english = |(c, own)| {
        glosses(Vec::as_slice(own))
            .flat_map(content_words)
            .map(move |it| (c, it))
    };
    let partners =
        |&[first, second]: &[char; 2]| [(first, (second, true)), (second, (first, false))];
    // A character is described by its own definitions, in Chinese and in English; by the characters
    // that it forms words with; and by the definitions of those words.
    let counters: [&(dyn Fn() -> CsMat<f32> + Sync); SPACES] = [
        &|| rows.count(own().flat_map(chinese).chain(own().map(|(c, _)| (c, c)))),
        &|| rows.count(own().flat_map(english)),
        &|| rows.count(entries.words.keys().flat_map(partners)),
        &|| rows.count(in_words().flat_map(chinese)),
        &|| rows.count(in_words().flat_map(english)),
    ];
    let meaning = |count: &&(dyn Fn() -> CsMat<f32> + Sync)| {
        let weights = rows.weigh(count());
        let transposed = weights.transpose_view().to_csr();
        rows.reduce(MEANING_LEN, |basis| &weights * &(&transposed * basis))
    };
    let meanings: Vec<Array2<f32>> = counters.par_iter().with_max_len(1).map(meaning).collect();
    let views: Vec<_> = meanings.iter().map(|space| space.view()).collect();
    let mut joined = concatenate(Axis(1), &views).expect("each space has a row for each character");
    joined *= &ArrayView1::from(&rows.importance).insert_axis(Axis(1));
    let profiles = rows.reduce(PROFILE_LEN, |basis| joined.dot(&joined.t().dot(basis)));
    for (row, character) in characters.values_mut().enumerate() {
        character.meanings = std::array::from_fn(|space| meanings[space].row(row).to_vec());
        character.profile = profiles.row(row).to_vec();
    }
}

/// The characters, as the rows of matrices.
struct Rows {
    numbers: HashMap<char, usize>,
    /// Grows with the words that a character forms, so that the many rare characters do not choose
    /// the directions.
    importance: Vec<f32>,
}

impl Rows {
    fn new(entries: &Entries) -> Self {
        let numbers: HashMap<_, _> = entries.characters.keys().copied().zip(0..).collect();
        let mut words = vec![1.0f32; numbers.len()];
        entries
            .words
            .keys()
            .flatten()
            .filter_map(|c| numbers.get(c))
            .for_each(|&row| words[row] += 1.0);
        Self {
            numbers,
            importance: words.into_iter().map(f32::ln_1p).collect(),
        }
    }

    /// How often each character is seen with each context.
    fn count<C: Eq + Hash>(&self, sightings: impl Iterator<Item = (char, C)>) -> CsMat<f32> {
        let (mut numbers, mut rows, mut columns) = (HashMap::default(), Vec::new(), Vec::new());
        for (character, context) in sightings {
            if let Some(&row) = self.numbers.get(&character) {
                let fresh = numbers.len();
                rows.push(row);
                columns.push(*numbers.entry(context).or_insert(fresh));
            }
        }
        let ones = vec![1.0; rows.len()];
        TriMat::from_triplets(
            (self.numbers.len(), numbers.len().max(1)),
            rows,
            columns,
            ones,
        )
        .to_csr()
    }

    /// Turns counts into log tf-idf weights, and makes each row as long as its character is
    /// important.
    fn weigh(&self, mut counts: CsMat<f32>) -> CsMat<f32> {
        let mut spread = vec![0.0f32; counts.cols()];
        counts
            .indices()
            .iter()
            .for_each(|&column| spread[column] += 1.0);
        let rarity: Vec<f32> = spread
            .iter()
            .map(|rows| ((counts.rows() + 1) as f32 / rows).ln())
            .collect();
        for (mut row, importance) in counts.outer_iterator_mut().zip(&self.importance) {
            row.iter_mut()
                .for_each(|(column, count)| *count = count.ln_1p() * rarity[column]);
            let scale = importance / row.l2_norm().max(f32::MIN_POSITIVE);
            row.map_inplace(|weight| weight * scale);
        }
        counts
    }

    /// A unit vector for each character: its row of U√Σ in the truncated singular value
    /// decomposition of a matrix A, found by randomised subspace iteration (Halko, Martinsson and
    /// Tropp 2011). `times` multiplies by AAᵀ.
    fn reduce(&self, len: usize, times: impl Fn(&Array2<f32>) -> Array2<f32>) -> Array2<f32> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut basis = Array2::from_shape_simple_fn((self.numbers.len(), len), || {
            random.random_range(-1.0..1.0)
        });
        let mut eigenvalues = Vec::new();
        for _ in 0..ROUNDS {
            (basis, eigenvalues) = orthonormalise(&times(&basis));
        }
        basis *= &ArrayView1::from(&eigenvalues).mapv(|it| it.sqrt().sqrt());
        for mut row in basis.rows_mut() {
            row /= row.dot(&row).sqrt().max(f32::MIN_POSITIVE);
        }
        basis
    }
}

/// Modified Gram-Schmidt on the columns, with the length that each had left. A dependent column
/// becomes zero.
fn orthonormalise(matrix: &Array2<f32>) -> (Array2<f32>, Vec<f32>) {
    const ROUNDING: f32 = 1e-4;
    let (mut columns, mut lengths) = (matrix.t().as_standard_layout().into_owned(), Vec::new());
    for at in 0..columns.nrows() {
        let (done, mut rest) = columns.view_mut().split_at(Axis(0), at);
        let mut column = rest.row_mut(0);
        let before = column.dot(&column).sqrt();
        for other in done.rows() {
            let overlap = other.dot(&column);
            column.scaled_add(-overlap, &other);
        }
        let length = column.dot(&column).sqrt();
        column *= if length > ROUNDING * before {
            length.recip()
        } else {
            0.0
        };
        lengths.push(length);
    }
    (columns.t().as_standard_layout().into_owned(), lengths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reduction_keeps_the_strong_directions_and_drops_the_weak() {
        let rows = Rows {
            numbers: "甲乙丙".chars().zip(0..).collect(),
            importance: Vec::new(),
        };
        let matrix = ndarray::array![[9.0, 0.0, 0.1], [9.0, 0.0, -0.1], [0.0, 5.0, 0.0]];
        let vectors = rows.reduce(2, |basis| matrix.dot(&matrix.t().dot(basis)));
        let cosines = vectors.dot(&vectors.t());
        assert!(
            cosines[[0, 1]] > 0.999 && cosines[[0, 2]].abs() < 0.05,
            "{cosines}"
        );
    }
}
