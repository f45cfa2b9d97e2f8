//! Every short string of a text, scored by how much it behaves like a word.
//!
//! The entropy of the next character falls inside a word and rises at its end (Harris). Magistry
//! and Sagot standardise that change among strings of one length, and sum both directions.

use lexometry_association::Branching;
use lexometry_corpus_index::{Position, View};
use rayon::prelude::*;

/// The longest word that is learned without a word list.
pub(super) const MAX_LEN: usize = 4;
/// The fewest strings that are worth handing to another thread.
pub(super) const MIN_JOB: usize = 1 << 12;

/// The weight of a string's mutual information, and the cost of each character beyond two.
const COHESION: f32 = 0.3;
const LENGTH_COST: f32 = 1.5;
/// Keeps the scores finite when all strings of a length are alike.
const MIN_VARIANCE: f64 = 1e-6;

/// The strings of up to [`MAX_LEN`] characters, numbered alphabetically.
pub(super) struct Lattice {
    pub strings: Vec<Branching>,
    /// For each position, the string of each length that begins there, as far as its run goes.
    at: Vec<[u32; MAX_LEN]>,
}

/// What the text says about one string.
#[derive(Clone, Copy)]
struct Evidence {
    /// How the entropy on the left, and on the right, changed with the last character on that side.
    changes: [f32; 2],
    /// The mutual information at its weakest split, in bits.
    information: f32,
}

impl Lattice {
    pub fn new(view: &View) -> Self {
        let strings = Branching::of_all(view, 1..=MAX_LEN, 1);
        // A string's occurrences are adjacent by rank, so all of a position's strings are
        // gathered there first, and then cost one cache miss together.
        let mut by_rank = vec![[0; MAX_LEN]; view.len()];
        for (number, string) in (0..).zip(&strings) {
            for numbers in &mut by_rank[string.rank as usize..][..string.frequency as usize] {
                numbers[string.example.len() - 1] = number;
            }
        }
        let mut at = vec![[0; MAX_LEN]; view.len()];
        for (start, numbers) in view.index().suffixes().iter().zip(by_rank) {
            at[start.index()] = numbers;
        }
        Self { strings, at }
    }

    /// The number of the string of this length at `start`.
    #[inline]
    pub fn number(&self, start: Position, len: usize) -> usize {
        self.at[start.index()][len - 1] as usize
    }

    /// The score of each string.
    pub fn scores(&self) -> Vec<f32> {
        let strings = self.strings.par_iter().with_min_len(MIN_JOB);
        let evidence: Vec<Evidence> = strings
            .clone()
            .map(|string| self.evidence(string))
            .collect();

        let mut moments = [[Moments::default(); 2]; MAX_LEN];
        for (string, evidence) in self.strings.iter().zip(&evidence) {
            let sides = &mut moments[string.example.len() - 1];
            for (side, change) in sides.iter_mut().zip(evidence.changes) {
                side.add(change);
            }
        }
        let spreads = moments.map(|sides| sides.map(Moments::spread));

        let score = |(string, evidence): (&Branching, Evidence)| {
            let len = string.example.len();
            let [left, right] = spreads[len - 1];
            let autonomy =
                left.standardise(evidence.changes[0]) + right.standardise(evidence.changes[1]);
            autonomy / 2.0 * len as f32 + COHESION * evidence.information
                - LENGTH_COST * len.saturating_sub(2) as f32
        };
        strings.zip(evidence).map(score).collect()
    }

    fn evidence(&self, string: &Branching) -> Evidence {
        let (start, len) = (string.example.start, string.example.len());
        if len == 1 {
            return Evidence {
                changes: [string.left.entropy, string.right.entropy],
                information: 0.0,
            };
        }
        let part = |offset: usize, len| &self.strings[self.number(start + offset as u32, len)];
        let by_chance = |cut| part(0, cut).frequency as f32 * part(cut, len - cut).frequency as f32;
        let weakest = (1..len).map(by_chance).fold(0.0, f32::max);
        let characters = self.at.len() as f32;
        Evidence {
            changes: [
                string.left.entropy - part(1, len - 1).left.entropy,
                string.right.entropy - part(0, len - 1).right.entropy,
            ],
            information: (string.frequency as f32 * characters / weakest).log2(),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, value: f32) {
        self.count += 1.0;
        self.sum += f64::from(value);
        self.squares += f64::from(value).powi(2);
    }

    fn spread(self) -> Spread {
        let mean = self.sum / self.count;
        let variance = (self.squares / self.count - mean.powi(2)).max(MIN_VARIANCE);
        Spread {
            mean: mean as f32,
            deviation: variance.sqrt() as f32,
        }
    }
}

#[derive(Clone, Copy)]
struct Spread {
    mean: f32,
    deviation: f32,
}

impl Spread {
    fn standardise(self, value: f32) -> f32 {
        (value - self.mean) / self.deviation
    }
}
