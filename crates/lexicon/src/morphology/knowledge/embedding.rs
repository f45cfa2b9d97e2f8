//! Vectors for the meanings of characters, by latent semantic analysis of the dictionary.

use std::{collections::BTreeMap, hash::Hash};

use foldhash::HashMap;
use lexometry_language::is_han;
use ndarray::{Array2, ArrayView1, Axis, concatenate};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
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
    let rows = CharacterRows::new(entries);
    let reduce_space = |&space: &Space| {
        let weights = rows.weigh(space.counts(entries, &rows));
        let transposed = weights.transpose_view().to_csr();
        rows.reduce(MEANING_LEN, |basis| &weights * &(&transposed * basis))
    };
    let spaces = Space::ALL.par_iter().with_max_len(1);
    let meanings: Vec<Array2<f32>> = spaces.map(reduce_space).collect();

    // A profile is all of a character's meanings side by side, reduced once more.
    let views: Vec<_> = meanings.iter().map(|space| space.view()).collect();
    let mut joined = concatenate(Axis(1), &views).expect("each space has a row for each character");
    joined *= &ArrayView1::from(&rows.importance).insert_axis(Axis(1));
    let profiles = rows.reduce(PROFILE_LEN, |basis| joined.dot(&joined.t().dot(basis)));
    for (row, character) in characters.values_mut().enumerate() {
        character.meanings = std::array::from_fn(|space| meanings[space].row(row).to_vec());
        character.profile = profiles.row(row).to_vec();
    }
}

/// What a character is described by.
#[derive(Clone, Copy)]
enum Space {
    /// Its own definitions in Chinese, and itself.
    Definitions,
    /// Its own glosses in English.
    Glosses,
    /// The characters that it forms words with, on each side.
    Partners,
    /// The definitions of those words.
    WordDefinitions,
    /// Their glosses.
    WordGlosses,
}

impl Space {
    const ALL: [Self; SPACES] = [
        Self::Definitions,
        Self::Glosses,
        Self::Partners,
        Self::WordDefinitions,
        Self::WordGlosses,
    ];

    /// How often each character is seen with each context of this space.
    fn counts(self, entries: &Entries, rows: &CharacterRows) -> CsMat<f32> {
        let alone = entries
            .characters
            .iter()
            .map(|(&character, own)| (character, &own[..]));
        let in_words = entries
            .words
            .iter()
            .flat_map(|(word, own)| word.map(|character| (character, &own[..])));
        let chinese = |(character, own)| {
            let contexts = definitions(own).flat_map(str::chars).filter(|&c| is_han(c));
            contexts.map(move |context| (character, context))
        };
        let english = |(character, own)| {
            let contexts = glosses(own).flat_map(content_words);
            contexts.map(move |context| (character, context))
        };
        let partners =
            |&[first, second]: &[char; 2]| [(first, (second, true)), (second, (first, false))];
        let themselves = entries
            .characters
            .keys()
            .map(|&character| (character, character));
        match self {
            Self::Definitions => rows.count(alone.flat_map(chinese).chain(themselves)),
            Self::Glosses => rows.count(alone.flat_map(english)),
            Self::Partners => rows.count(entries.words.keys().flat_map(partners)),
            Self::WordDefinitions => rows.count(in_words.flat_map(chinese)),
            Self::WordGlosses => rows.count(in_words.flat_map(english)),
        }
    }
}

/// The characters, as the rows of matrices.
struct CharacterRows {
    numbers: HashMap<char, usize>,
    /// Grows with the words that a character forms, so that the many rare characters do not choose
    /// the directions.
    importance: Vec<f32>,
}

impl CharacterRows {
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
        // The eigenvalues of AAᵀ are the squares of Σ.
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
        let rows = CharacterRows {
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
