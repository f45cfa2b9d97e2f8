//! The best set of links that a bracketing grammar can derive.
//!
//! Unmatched words are free, so a chart item is just the candidate links inside a box. Cutting the
//! box into two, straight or inverted, loses the links in the other two corners. A cut that loses
//! nothing is as good as any, which settles most of a real sentence at once; otherwise cuts are
//! tried in order of what they keep, until none can beat the best so far.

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

/// A probability as a positive integer, so that sums are exact.
fn weight(link: &Link) -> u64 {
    (link.probability * 1e6) as u64 + 1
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

    fn best(&mut self, links: &[Link]) -> Option<Choice> {
        let [sources, targets] = [0, 1].map(|side| set(links.iter().map(|link| link.ends()[side])));
        if sources.len() <= 1 || targets.len() <= 1 {
            let best = links.iter().max_by_key(|link| weight(link));
            return Some(best.map_or_else(Choice::default, |link| Choice {
                links: vec![*link],
                weight: weight(link),
            }));
        }
        let corners = [
            sources[0],
            targets[0],
            sources[sources.len() - 1],
            targets[targets.len() - 1],
        ];
        if let Some(known) = self.chart.get(&corners) {
            return Some(known.clone());
        }
        self.work += 2 * sources.len() * targets.len();
        let mut cuts = cuts(links, &sources, &targets);
        let width = if self.work > MAX_WORK {
            self.beam.map(|_| 1)?
        } else {
            self.beam.unwrap_or(usize::MAX)
        };
        let all: u64 = links.iter().map(weight).sum();
        let width = if cuts.iter().any(|cut| cut.kept == all) {
            1
        } else {
            width.min(cuts.len())
        };
        let best_first = |cut: &Cut| (all - cut.kept, cut.before, cut.inverted);
        cuts.select_nth_unstable_by_key(width - 1, best_first);
        cuts.truncate(width);
        cuts.sort_unstable_by_key(best_first);

        let mut best = Choice::default();
        for cut in cuts {
            if cut.kept <= best.weight {
                break;
            }
            self.work += links.len();
            let corner = |is_first: bool| -> Vec<Link> {
                let is_inside = |link: &&Link| {
                    (link.source < cut.before[0]) == is_first
                        && (link.target < cut.before[1]) == (is_first != cut.inverted)
                };
                links.iter().filter(is_inside).copied().collect()
            };
            let (first, second) = (self.best(&corner(true))?, self.best(&corner(false))?);
            if first.weight + second.weight > best.weight {
                best = Choice {
                    weight: first.weight + second.weight,
                    links: [first.links, second.links].concat(),
                };
            }
        }
        self.chart.insert(corners, best.clone());
        Some(best)
    }
}

/// Every cut between two source words, with the weight that it keeps.
fn cuts(links: &[Link], sources: &[u32], targets: &[u32]) -> Vec<Cut> {
    // The weight of some links before each target word, and then of them all.
    let add = |sums: &mut [u64], links: &[Link]| {
        for link in links {
            sums[targets.partition_point(|&target| target <= link.target)..]
                .iter_mut()
                .for_each(|sum| *sum += weight(link));
        }
    };
    let (mut all, mut above) = (vec![0; targets.len() + 1], vec![0; targets.len() + 1]);
    add(&mut all, links);
    let mut cuts = Vec::with_capacity(2 * sources.len() * all.len());
    for (row, &source) in links
        .chunk_by(|a, b| a.source == b.source)
        .zip(&sources[1..])
    {
        add(&mut above, row);
        for (column, &target) in targets.iter().enumerate() {
            let inverted = (above[targets.len()] - above[column]) + (all[column] - above[column]);
            cuts.push(Cut {
                before: [source, target],
                inverted: true,
                kept: inverted,
            });
            cuts.push(Cut {
                before: [source, target],
                inverted: false,
                kept: all[targets.len()] - inverted,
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

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn the_unpruned_search_equals_exhaustive_search(
            cells in prop::collection::btree_map((0..5u32, 0..5u32), 0.0..1f32, 0..25),
        ) {
            let link = |((source, target), probability)| Link { source, target, probability };
            let links: Vec<Link> = cells.into_iter().map(link).collect();
            let found = Search::new(None).run(&links).unwrap();
            prop_assert_eq!(found.iter().map(weight).sum::<u64>(), exhaustive(&links, 0..5, 0..5));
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
