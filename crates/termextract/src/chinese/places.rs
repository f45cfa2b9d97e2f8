//! Where in a word each character tends to stand.

use lexometry_association::Branching;
use lexometry_corpus_index::{View, WordId};

/// The places of a character, as indices.
const ALONE: usize = 0;
const FIRST: usize = 1;
const INSIDE: usize = 2;
const LAST: usize = 3;

/// The power to which a word's count is raised, by place. What then matters is in how many words a
/// character has a place, and a frequent mistake does not confirm itself.
const DAMPING: [f32; 4] = [0.5, 0.2, 0.2, 0.2];
/// A character is only one word alone however long the text, so those counts are scaled to this
/// share of the longer words'.
const ALONE_SHARE: f32 = 0.15;

/// For each character, the log-probability of each place.
pub(super) struct Places(Vec<[f32; 4]>);

impl Places {
    /// Learns from how often each of the `strings` was cut as a word.
    pub fn new(view: &View, strings: &[Branching], counts: &[u32]) -> Self {
        let mut weights = vec![[0f32; 4]; view.vocabulary().len()];
        let mut totals = [1f32; 4];
        for (string, &count) in strings.iter().zip(counts) {
            if count == 0 {
                continue;
            }
            for (index, id) in view.ids(string.example).enumerate() {
                let place = place(index, string.example.len());
                let weight = (count as f32).powf(DAMPING[place]);
                weights[id.index()][place] += weight;
                totals[place] += weight;
            }
        }
        let scale = ALONE_SHARE * totals[FIRST] / totals[ALONE];
        totals[ALONE] *= scale;
        let usual = totals.map(|total| total / totals.iter().sum::<f32>());
        // Each character gets one more occurrence, spread over the places as all are.
        let smoothed = |mut own: [f32; 4]| {
            own[ALONE] *= scale;
            let total = own.iter().sum::<f32>() + 1.0;
            std::array::from_fn(|place| ((own[place] + usual[place]) / total).ln())
        };
        Self(weights.into_iter().map(smoothed).collect())
    }

    /// The log-probability that `len` characters have the places that they would have in one word.
    #[inline]
    pub fn score(&self, characters: impl Iterator<Item = WordId>, len: usize) -> f32 {
        let score = |(index, id): (usize, WordId)| self.0[id.index()][place(index, len)];
        characters.enumerate().map(score).sum()
    }
}

fn place(index: usize, len: usize) -> usize {
    match index {
        _ if len == 1 => ALONE,
        0 => FIRST,
        _ if index + 1 < len => INSIDE,
        _ => LAST,
    }
}
