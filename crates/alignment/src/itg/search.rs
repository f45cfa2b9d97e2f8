//! The best set of links that a bracketing grammar can derive.
//!
//! A link's weight is what it gains over leaving its words unmatched, so a chart item is just the
//! candidate links inside a box. Cutting the box into two, straight or inverted, loses the links in
//! the other two corners. A cut that loses nothing is as good as any, which settles most of a real
//! sentence at once; otherwise cuts are tried in order of what they keep, until none can beat the
//! best so far.

use foldhash::HashMap;

use crate::Link;
use crate::cooccurrence::set;

/// How many cuts are weighed for one pair before a search gives up or turns greedy.
const MAX_WORK: usize = 20_000_000;

/// Links and the sum of their weights.
#[derive(Clone, Default)]
struct Choice {
    links: Vec<Link>,
    weight: u64,
}

pub(super) struct Search {
    /// How many cuts of a box to try; all, if none.
    beam: Option<usize>,
    /// The best choice in each box, by its corners.
    chart: HashMap<[u32; 4], Choice>,
    work: usize,
}

/// A cut of a box before a source word and before a target word.
struct Cut {
    before: [u32; 2],
    inverted: bool,
    kept: u64,
}

impl Cut {
    /// The links of the first or the second of the two boxes that the cut leaves.
    fn corner(&self, links: &[Link], is_first: bool) -> Vec<Link> {
        let is_inside = |link: &&Link| {
            (link.source < self.before[0]) == is_first
                && (link.target < self.before[1]) == (is_first != self.inverted)
        };
        links.iter().filter(is_inside).copied().collect()
    }
}

/// A probability as a positive integer, so that sums are exact.
fn weight(link: &Link) -> u64 {
    const STEPS: f32 = 1e6;
    (link.probability * STEPS) as u64 + 1
}

impl Search {
    pub(super) fn new(beam: Option<usize>) -> Self {
        Self {
            beam,
            chart: HashMap::default(),
            work: 0,
        }
    }

    /// The best of the candidates, which are in order; none if a full search takes too long.
    pub(super) fn run(mut self, candidates: &[Link]) -> Option<Vec<Link>> {
        Some(self.best(candidates)?.links)
    }

    /// The best choice among the links of one box.
    fn best(&mut self, links: &[Link]) -> Option<Choice> {
        let sources = set(links.iter().map(|link| link.source));
        let targets = set(links.iter().map(|link| link.target));
        let (&[top, .., bottom], &[left, .., right]) = (&sources[..], &targets[..]) else {
            // All the links share a word, so only one of them can stay.
            let strongest = links.iter().max_by_key(|link| weight(link));
            let alone = |link: &Link| Choice {
                links: vec![*link],
                weight: weight(link),
            };
            return Some(strongest.map(alone).unwrap_or_default());
        };
        let corners = [top, left, bottom, right];
        if let Some(known) = self.chart.get(&corners) {
            return Some(known.clone());
        }
        let mut best = Choice::default();
        for cut in self.promising_cuts(links, &sources, &targets)? {
            if cut.kept <= best.weight {
                break;
            }
            self.work += links.len();
            let first = self.best(&cut.corner(links, true))?;
            let second = self.best(&cut.corner(links, false))?;
            let weight = first.weight + second.weight;
            if weight > best.weight {
                best = Choice {
                    weight,
                    links: [first.links, second.links].concat(),
                };
            }
        }
        self.chart.insert(corners, best.clone());
        Some(best)
    }

    /// The cuts of a box that are worth trying, those that keep most first; none if a full search
    /// has run out of work.
    fn promising_cuts(
        &mut self,
        links: &[Link],
        sources: &[u32],
        targets: &[u32],
    ) -> Option<Vec<Cut>> {
        self.work += 2 * sources.len() * targets.len();
        let beam = match (self.beam, self.work > MAX_WORK) {
            (None, true) => return None,
            (Some(_), true) => 1,
            (beam, false) => beam.unwrap_or(usize::MAX),
        };
        let mut cuts = cuts(links, sources, targets);
        let total: u64 = links.iter().map(weight).sum();
        let has_lossless_cut = cuts.iter().any(|cut| cut.kept == total);
        let width = if has_lossless_cut {
            1
        } else {
            beam.min(cuts.len())
        };
        let by_loss = |cut: &Cut| (total - cut.kept, cut.before, cut.inverted);
        cuts.select_nth_unstable_by_key(width - 1, by_loss);
        cuts.truncate(width);
        cuts.sort_unstable_by_key(by_loss);
        Some(cuts)
    }
}

/// Every cut between two source words, with the weight that it keeps.
fn cuts(links: &[Link], sources: &[u32], targets: &[u32]) -> Vec<Cut> {
    // Running sums: the weight of some links before each target word, and last that of them all.
    let add = |sums: &mut [u64], links: &[Link]| {
        for link in links {
            let after = targets.partition_point(|&target| target <= link.target);
            for sum in &mut sums[after..] {
                *sum += weight(link);
            }
        }
    };
    let last = targets.len();
    let (mut all, mut above) = (vec![0; last + 1], vec![0; last + 1]);
    add(&mut all, links);
    let mut cuts = Vec::with_capacity(2 * sources.len() * all.len());
    let rows = links.chunk_by(|a, b| a.source == b.source);
    for (row, &next_source) in rows.zip(&sources[1..]) {
        add(&mut above, row);
        for (column, &target) in targets.iter().enumerate() {
            let above_right = above[last] - above[column];
            let below_left = all[column] - above[column];
            let crossing = above_right + below_left;
            let before = [next_source, target];
            cuts.push(Cut {
                before,
                inverted: true,
                kept: crossing,
            });
            cuts.push(Cut {
                before,
                inverted: false,
                kept: all[last] - crossing,
            });
        }
    }
    cuts
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use proptest::prelude::*;

    use super::*;

    /// Wu's recursion over every split of both sides, with no chart and no bound.
    fn exhaustive(links: &[Link], s: Range<u32>, t: Range<u32>) -> u64 {
        let inside = links
            .iter()
            .filter(|link| s.contains(&link.source) && t.contains(&link.target));
        let mut best = inside.map(weight).max().unwrap_or(0);
        for (i, j) in (s.start + 1..s.end).flat_map(|i| (t.start + 1..t.end).map(move |j| (i, j))) {
            let straight =
                exhaustive(links, s.start..i, t.start..j) + exhaustive(links, i..s.end, j..t.end);
            let inverted =
                exhaustive(links, s.start..i, j..t.end) + exhaustive(links, i..s.end, t.start..j);
            best = best.max(straight).max(inverted);
        }
        best
    }

    /// The pruned search with no chart, no running sums and no bound: in each box, weigh every cut
    /// by counting, and try the `beam` that keep most.
    fn pruned(links: &[Link], beam: usize) -> u64 {
        let sources = set(links.iter().map(|link| link.source));
        let targets = set(links.iter().map(|link| link.target));
        if sources.len() <= 1 || targets.len() <= 1 {
            return links.iter().map(weight).max().unwrap_or(0);
        }
        let mut cuts = Vec::new();
        for &source in &sources[1..] {
            for &target in &targets {
                for inverted in [false, true] {
                    let is_kept = |link: &Link| {
                        ((link.source < source) != (link.target < target)) == inverted
                    };
                    let kept = links.iter().copied().filter(is_kept);
                    cuts.push(kept.partition::<Vec<Link>, _>(|link| link.source < source));
                }
            }
        }
        let kept = |(first, second): &(Vec<Link>, Vec<Link>)| -> u64 {
            first.iter().chain(second).map(weight).sum()
        };
        cuts.sort_by_key(|cut| std::cmp::Reverse(kept(cut)));
        let is_lossless = cuts[0].0.len() + cuts[0].1.len() == links.len();
        let tried = cuts.iter().take(if is_lossless { 1 } else { beam });
        tried
            .map(|(first, second)| pruned(first, beam) + pruned(second, beam))
            .max()
            .unwrap()
    }

    /// Candidates among so many words a side, in order.
    fn candidates(words: u32) -> impl Strategy<Value = Vec<Link>> {
        let link = |((source, target), probability)| Link {
            source,
            target,
            probability,
        };
        prop::collection::btree_map((0..words, 0..words), 0.0..1f32, 0..25)
            .prop_map(move |cells| cells.into_iter().map(link).collect())
    }

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn the_unpruned_search_equals_exhaustive_search(links in candidates(5)) {
            let found = Search::new(None).run(&links).unwrap();
            prop_assert_eq!(found.iter().map(weight).sum::<u64>(), exhaustive(&links, 0..5, 0..5));
        }

        #[test]
        fn the_pruned_search_equals_trying_the_best_cuts_plainly(
            links in candidates(7),
            beam in 1..=crate::itg::BEAM,
        ) {
            let found = Search::new(Some(beam)).run(&links).unwrap();
            prop_assert_eq!(found.iter().map(weight).sum::<u64>(), pruned(&links, beam));
            prop_assert!(found.iter().all(|link| links.contains(link)));
            prop_assert_eq!(set(found.iter().map(|link| link.source)).len(), found.len());
            prop_assert_eq!(set(found.iter().map(|link| link.target)).len(), found.len());
        }
    }

    #[test]
    fn the_inside_out_order_loses_its_weakest_link() {
        let links = [(0, 1, 0.9), (1, 3, 0.9), (2, 0, 0.6), (3, 2, 0.9)];
        let links = links.map(|(source, target, probability)| Link {
            source,
            target,
            probability,
        });
        assert_eq!(
            Search::new(Some(4)).run(&links).unwrap(),
            [links[0], links[1], links[3]]
        );
    }
}
