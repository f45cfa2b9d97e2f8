//! Asking an encoder for vectors, and their arithmetic.

use crate::{Error, Result};

/// An encoder is given about so many characters at a time, which is a few seconds' work. Between two
/// such batches the work can be cancelled.
pub(crate) const BATCH_CHARACTERS: usize = 8_000;

/// Checks what an encoder gives, since it may be anyone's.
#[derive(Default)]
pub(crate) struct Inspector {
    size: Option<usize>,
}

impl Inspector {
    pub(crate) fn count(given: usize, asked: usize) -> Result<()> {
        let problem = || format!("the encoder gave {given} results for {asked} texts");
        (given == asked)
            .then_some(())
            .ok_or_else(|| Error::parameter(problem()))
    }

    /// Also makes it a unit vector, unless it is zero.
    pub(crate) fn admit(&mut self, vector: &mut [f32]) -> Result<()> {
        let size = *self.size.get_or_insert(vector.len());
        if vector.len() != size {
            let problem = format!(
                "the encoder gave vectors of {size} and of {} numbers",
                vector.len()
            );
            return Err(Error::parameter(problem));
        }
        if size == 0 || !dot(vector, vector).is_finite() {
            return Err(Error::parameter(
                "the encoder gave a vector that is empty or not finite",
            ));
        }
        scale_to(vector, 1.0);
        Ok(())
    }
}

/// The sum is kept in lanes, so that it is taken with vector instructions.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    const LANES: usize = 16;
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.into_iter()
        .chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b))
        .sum()
}

pub(crate) fn scale_to(vector: &mut [f32], length: f32) {
    let own = dot(vector, vector).sqrt();
    if own > 0.0 {
        vector.iter_mut().for_each(|it| *it = *it / own * length);
    }
}

/// Adds a multiple of a vector. An empty sum counts as zero.
pub(crate) fn add(sum: &mut Vec<f32>, factor: f32, vector: &[f32]) {
    sum.resize(sum.len().max(vector.len()), 0.0);
    sum.iter_mut()
        .zip(vector)
        .for_each(|(sum, it)| *sum += factor * it);
}

/// Takes away what the unit vectors of one side share, which is their language and their topic, and
/// makes them unit vectors again. Empty ones stay so.
pub(crate) fn centre(vectors: &mut [Vec<f32>]) {
    /// The mean is drawn towards zero as if by so many vectors, or a short text would lose itself.
    const CAUTION: f32 = 8.0;
    let share = (vectors.iter().filter(|it| !it.is_empty()).count() as f32 + CAUTION).recip();
    let mut mean = Vec::new();
    vectors
        .iter()
        .for_each(|vector| add(&mut mean, share, vector));
    for vector in vectors.iter_mut().filter(|it| !it.is_empty()) {
        add(vector, -1.0, &mean);
        scale_to(vector, 1.0);
    }
}
