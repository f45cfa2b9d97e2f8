//! The kinds of bead, and how likely each is before its sentences are looked at.

use super::Bead;

/// The source and target sentences in each kind of bead with both sides filled.
pub(super) const SHAPES: [[usize; 2]; 13] = [
    [1, 1],
    [1, 2],
    [2, 1],
    [2, 2],
    [1, 3],
    [3, 1],
    [1, 4],
    [4, 1],
    [2, 3],
    [3, 2],
    [1, 5],
    [5, 1],
    [3, 3],
];
/// The most sentences on one side of a bead.
pub(super) const MAX_SIDE: usize = 5;
/// The shapes of a sentence left alone.
pub(super) const GAPS: [[usize; 2]; 2] = [[1, 0], [0, 1]];

/// The probability of each kind of bead.
#[derive(Debug, Clone)]
pub(super) struct Priors {
    pub(super) shapes: [f32; SHAPES.len()],
    /// Of leaving a source or a target sentence alone.
    pub(super) gaps: [f32; 2],
    /// Of doing so once more.
    pub(super) longer_gap: f32,
}

impl Priors {
    /// Gale and Church's (1993) table.
    pub(super) const GALE_CHURCH: Self = Self {
        shapes: [
            0.89, 0.089, 0.089, 0.011, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0,
        ],
        gaps: [0.0099; 2],
        longer_gap: 0.0099,
    };

    /// The same, with 1-3 and 3-1 beads.
    pub(super) const WIDE_GALE_CHURCH: Self = Self {
        shapes: [
            0.89, 0.089, 0.089, 0.011, 0.01, 0.01, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0,
        ],
        ..Self::GALE_CHURCH
    };

    /// The commonest kinds of [`GENERAL`](Self::GENERAL), which are enough for a rough pass.
    pub(super) const ROUGH: Self = Self {
        shapes: [
            0.7, 0.09, 0.09, 0.015, 0.015, 0.015, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0,
        ],
        ..Self::GENERAL
    };

    /// For translations of any kind, before anything is known about them.
    pub(super) const GENERAL: Self = Self {
        shapes: [
            0.7, 0.09, 0.09, 0.015, 0.015, 0.015, 0.003, 0.003, 0.003, 0.003, 0.0007, 0.0007,
            0.0007,
        ],
        gaps: [0.01; 2],
        longer_gap: 0.4,
    };

    /// The shares of each kind among `beads`, drawn towards the general ones.
    pub(super) fn estimate<'a>(beads: impl Iterator<Item = &'a Bead>) -> Self {
        /// How many beads the general priors count as.
        const WEIGHT: f32 = 30.0;
        let mut shapes: Vec<_> = beads.map(Bead::shape).collect();
        // A run of sentences left alone is one gap.
        shapes.dedup_by(|a, b| a == b && GAPS.contains(a));
        let share = |shape: [usize; 2], general: f32| {
            let count = shapes.iter().filter(|&&other| other == shape).count();
            (count as f32 + WEIGHT * general) / (shapes.len() as f32 + WEIGHT)
        };
        Self {
            shapes: std::array::from_fn(|kind| share(SHAPES[kind], Self::GENERAL.shapes[kind])),
            gaps: [0, 1].map(|side| share(GAPS[side], Self::GENERAL.gaps[side])),
            ..Self::GENERAL
        }
    }
}
