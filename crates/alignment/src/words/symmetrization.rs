//! Making one set of links from those of two directions.

use std::collections::BTreeSet;

use foldhash::HashSet;
use lexometry_base::names;

use super::Link;

/// How the two directions are joined. *Forward*, each target word has at most one link; in
/// *reverse*, each source word has.
///
/// ```
/// use lexometry_alignment::{Symmetrization, WordAlignment};
///
/// let forward = WordAlignment::from_links([[(0, 0), (1, 1), (2, 2), (0, 2)]]);
/// let reverse = WordAlignment::from_links([[(0, 0), (1, 1), (2, 2)]]);
/// assert_eq!(forward.symmetrize(&reverse, Symmetrization::GrowDiagFinalAnd)?, reverse);
/// assert_eq!(forward.symmetrize(&reverse, "union".parse()?)?, forward);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetrization {
    /// `posterior`: the links whose mean probability in the two directions is high enough. Of
    /// links made elsewhere, those whose probabilities in the two sets add up to more than 1.
    #[default]
    Posterior,
    /// `intersection`: the links of both directions; precise.
    Intersection,
    /// `union`: the links of either.
    Union,
    /// `grow-diag-final-and` (Koehn, Och and Marcu, 2003): the intersection, grown by neighbouring
    /// links of the union that reach an unlinked word, then by links between two unlinked words.
    GrowDiagFinalAnd,
    /// `forward`: that direction alone.
    Forward,
    /// `reverse`: that direction alone.
    Reverse,
}

names!(Symmetrization, "symmetrisation", {
    Posterior = "posterior",
    Intersection = "intersection",
    Union = "union",
    GrowDiagFinalAnd = "grow-diag-final-and",
    Forward = "forward",
    Reverse = "reverse",
});

impl Symmetrization {
    /// Joins one pair's links, each list in order.
    pub(super) fn join(self, forward: &[Link], reverse: &[Link]) -> Vec<Link> {
        let mut union = [forward, reverse].concat();
        union.sort_by_key(Link::ends);
        union.dedup_by_key(|link| link.ends());
        match self {
            Self::Forward => return forward.to_vec(),
            Self::Reverse => return reverse.to_vec(),
            Self::Union => {}
            Self::Intersection => union.retain(|link| {
                Link::find(forward, link.ends())
                    .and(Link::find(reverse, link.ends()))
                    .is_some()
            }),
            Self::Posterior => union.retain_mut(|link| {
                let found = [forward, reverse]
                    .into_iter()
                    .filter_map(|links| Link::find(links, link.ends()));
                link.probability = found.map(|link| link.probability / 2.0).sum();
                link.probability > 0.5
            }),
            Self::GrowDiagFinalAnd => {
                let kept = grow(forward, reverse, &union);
                union.retain(|link| kept.contains(&link.ends()));
            }
        }
        union
    }
}

/// The steps to a link's neighbours: along the axes first, then along the diagonals.
const NEIGHBOURS: [[i32; 2]; 8] = [
    [-1, 0],
    [0, -1],
    [1, 0],
    [0, 1],
    [-1, -1],
    [-1, 1],
    [1, -1],
    [1, 1],
];

/// The links kept so far, and the source and target words that they reach.
#[derive(Default)]
struct Growth {
    kept: HashSet<[u32; 2]>,
    sources: HashSet<u32>,
    targets: HashSet<u32>,
}

impl Growth {
    /// Keeps a link if it reaches at least `new_words` words that have none yet.
    fn offer(&mut self, [source, target]: [u32; 2], new_words: usize) -> bool {
        let reached = usize::from(!self.sources.contains(&source))
            + usize::from(!self.targets.contains(&target));
        if reached < new_words {
            return false;
        }
        self.sources.insert(source);
        self.targets.insert(target);
        self.kept.insert([source, target]);
        true
    }
}

fn grow(forward: &[Link], reverse: &[Link], union: &[Link]) -> HashSet<[u32; 2]> {
    let mut growth = Growth::default();
    let mut pending = BTreeSet::new();
    for ends in forward.iter().map(Link::ends) {
        if Link::find(reverse, ends).is_some() && growth.offer(ends, 0) {
            pending.insert(ends);
        }
    }
    // Sweep in order, again and again. A link that has had its turn can add nothing more.
    let mut cursor = [0, 0];
    while let Some(&ends) = pending.range(cursor..).next().or(pending.first()) {
        pending.remove(&ends);
        cursor = ends;
        for [down, right] in NEIGHBOURS {
            // A step before the first word wraps to a place that no link has.
            let next = [
                ends[0].wrapping_add_signed(down),
                ends[1].wrapping_add_signed(right),
            ];
            if Link::find(union, next).is_some() && growth.offer(next, 1) {
                pending.insert(next);
            }
        }
    }
    for link in forward.iter().chain(reverse) {
        growth.offer(link.ends(), 2);
    }
    growth.kept
}
