//! Making one set of links from those of two directions.

use std::collections::BTreeSet;
use std::str::FromStr;

use foldhash::HashSet;

use super::Link;
use crate::error::named;
use crate::{Error, Result};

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

impl FromStr for Symmetrization {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let ways = [
            ("posterior", Self::Posterior),
            ("intersection", Self::Intersection),
            ("union", Self::Union),
            ("grow-diag-final-and", Self::GrowDiagFinalAnd),
            ("forward", Self::Forward),
            ("reverse", Self::Reverse),
        ];
        named("symmetrisation", name, &ways)
    }
}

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
                find(forward, link.ends())
                    .and(find(reverse, link.ends()))
                    .is_some()
            }),
            Self::Posterior => union.retain_mut(|link| {
                let found = [forward, reverse]
                    .into_iter()
                    .filter_map(|links| find(links, link.ends()));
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

fn find(links: &[Link], ends: [u32; 2]) -> Option<&Link> {
    links
        .binary_search_by_key(&ends, Link::ends)
        .ok()
        .map(|at| &links[at])
}

fn grow(forward: &[Link], reverse: &[Link], union: &[Link]) -> HashSet<[u32; 2]> {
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
    let (mut kept, mut linked) = (HashSet::default(), HashSet::default());
    // Keeps a link if it reaches at least `needed` words that have none yet.
    let mut keep = |ends: [u32; 2], needed: usize| {
        let words = [(0, ends[0]), (1, ends[1])];
        let is_wanted = words.iter().filter(|&word| !linked.contains(word)).count() >= needed;
        if is_wanted {
            linked.extend(words);
            kept.insert(ends);
        }
        is_wanted
    };
    let shared = forward
        .iter()
        .map(Link::ends)
        .filter(|&ends| find(reverse, ends).is_some());
    let mut pending: BTreeSet<[u32; 2]> = shared.filter(|&ends| keep(ends, 0)).collect();
    // Sweep in order, again and again. A link that has had its turn can add nothing more.
    let mut cursor = [0, 0];
    while let Some(&ends) = pending.range(cursor..).next().or(pending.first()) {
        pending.remove(&ends);
        cursor = ends;
        let neighbours = NEIGHBOURS.iter().filter_map(|&[i, j]| {
            Some([
                ends[0].checked_add_signed(i)?,
                ends[1].checked_add_signed(j)?,
            ])
        });
        pending.extend(neighbours.filter(|&ends| find(union, ends).is_some() && keep(ends, 1)));
    }
    for link in forward.iter().chain(reverse) {
        keep(link.ends(), 2);
    }
    kept
}
