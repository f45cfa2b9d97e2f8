//! Melamed's competitive linking: link the two items with the highest weight, strike both out, and
//! repeat. It keeps a word from being paired with the neighbours of its translation.

use std::cmp::Ordering;

/// Links the items of one pair one to one, given how many each side has. Returns the places of the
/// linked items, the strongest link first.
///
/// Of equal weights, the one nearest the diagonal wins. Items that `weigh` gives nothing are never
/// linked. Every source item is weighed against every target item.
///
/// ```
/// let weights = [[0.9, 0.8], [0.7, 0.1]];
/// let links = lexometry_alignment::linking::compete([2, 2], |[i, j]| Some(weights[i][j]));
/// assert_eq!(links, [[0, 0], [1, 1]]);
/// ```
pub fn compete<W: PartialOrd>(
    lens: [usize; 2],
    weigh: impl Fn([usize; 2]) -> Option<W>,
) -> Vec<[usize; 2]> {
    let mut candidates = Vec::new();
    for source in 0..lens[0] {
        for target in 0..lens[1] {
            if let Some(weight) = weigh([source, target]) {
                candidates.push(([source, target], weight));
            }
        }
    }
    compete_among(lens, candidates)
}

/// Like [`compete`], given the places that may be linked and their weights.
pub fn compete_among<W: PartialOrd>(
    lens: [usize; 2],
    mut candidates: Vec<([usize; 2], W)>,
) -> Vec<[usize; 2]> {
    // The distance between the middles of two items, on a scale that makes both sides as long.
    let off_diagonal = |[source, target]: [usize; 2]| {
        ((2 * source + 1) * lens[1]).abs_diff((2 * target + 1) * lens[0])
    };
    candidates.sort_unstable_by(|(places, weight), (other_places, other_weight)| {
        let by_weight = other_weight.partial_cmp(weight).unwrap_or(Ordering::Equal);
        let place = |places: [usize; 2]| (off_diagonal(places), places);
        by_weight.then_with(|| place(*places).cmp(&place(*other_places)))
    });
    winners(lens, candidates.into_iter().map(|(places, _)| places))
}

/// Of candidates that come best first, those that share no item with an earlier winner.
pub(crate) fn winners(
    lens: [usize; 2],
    candidates: impl Iterator<Item = [usize; 2]>,
) -> Vec<[usize; 2]> {
    let [mut taken_sources, mut taken_targets] = lens.map(|len| vec![false; len]);
    let mut winners = Vec::new();
    for [source, target] in candidates {
        if !taken_sources[source] && !taken_targets[target] {
            taken_sources[source] = true;
            taken_targets[target] = true;
            winners.push([source, target]);
        }
    }
    winners
}
