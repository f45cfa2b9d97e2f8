//! The phrase pairs of one sentence pair that are consistent with its links (Och, Tillmann and
//! Ney, 1999): they hold a link, and no link leads out of them.

use std::ops::Range;

use crate::Link;

/// The first and last word opposite that some words are linked to.
#[derive(Clone, Copy, PartialEq)]
struct Extent {
    first: usize,
    last: usize,
}

impl Extent {
    /// Of words with no link. It lies inside any range, and adds nothing to a hull.
    const UNLINKED: Self = Self {
        first: usize::MAX,
        last: 0,
    };

    fn hull(self, other: Self) -> Self {
        Self {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
        }
    }
}

/// The extent of each source word and each target word, reused from pair to pair.
#[derive(Default)]
pub(super) struct Reach([Vec<Extent>; 2]);

impl Reach {
    pub(super) fn reset(&mut self, lens: [usize; 2], links: &[Link]) {
        for (side, extents) in self.0.iter_mut().enumerate() {
            extents.clear();
            extents.resize(lens[side], Extent::UNLINKED);
            for link in links {
                let (own, other) = (link.ends()[side] as usize, link.ends()[1 - side] as usize);
                extents[own] = extents[own].hull(Extent {
                    first: other,
                    last: other,
                });
            }
        }
    }

    /// Emits each consistent pair of source and target words. A `tight` one begins and ends with
    /// a linked word on both sides.
    pub(super) fn phrases(
        &self,
        max_len: usize,
        tight: bool,
        mut emit: impl FnMut(Range<usize>, Range<usize>),
    ) {
        let [sources, targets] = &self.0;
        let can_be_edge = |extent: Extent| !tight || extent != Extent::UNLINKED;
        let can_pad = |target: &usize| !tight && targets[*target] == Extent::UNLINKED;
        for start in (0..sources.len()).filter(|&start| can_be_edge(sources[start])) {
            let mut covered = Extent::UNLINKED;
            for (last, &extent) in sources.iter().enumerate().skip(start).take(max_len) {
                covered = covered.hull(extent);
                if covered == Extent::UNLINKED || !can_be_edge(extent) {
                    continue;
                }
                let core = covered.first..covered.last + 1;
                if core.len() > max_len {
                    break;
                }
                let leads_out = |back: &Extent| back.first < start || back.last > last;
                if targets[core.clone()].iter().any(leads_out) {
                    continue;
                }
                // The target phrase may take in any of the unlinked words on either side.
                let before = (0..core.start).rev().take(max_len).take_while(can_pad);
                let after = (core.end..targets.len()).take(max_len).take_while(can_pad);
                let widest = core.start - before.count()..core.end + after.count();
                for first in widest.start..=core.start {
                    for end in core.end..=widest.end.min(first + max_len) {
                        emit(start..last + 1, first..end);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::WordAlignment;

    proptest! {
        #![proptest_config(crate::testing::config())]

        #[test]
        fn extraction_equals_testing_every_box(
            links in prop::collection::vec((0..7u32, 0..7u32), 0..8),
            max_len in 1..6usize,
            tight: bool,
        ) {
            let (mut reach, mut fast) = (Reach::default(), Vec::new());
            reach.reset([7, 7], WordAlignment::from_links([links.clone()]).links(0));
            reach.phrases(max_len, tight, |source, target| fast.push((source, target)));

            let spans = || {
                let ends = move |start: usize| start + 1..=7.min(start + max_len);
                let from = move |start: usize| ends(start).map(move |end| start..end);
                (0..7).flat_map(from)
            };
            let links: Vec<_> = links
                .iter()
                .map(|&(i, j)| [i as usize, j as usize])
                .collect();
            let has_linked_edges = |side: usize, words: &Range<usize>| {
                let is_linked = |word| links.iter().any(|link| link[side] == word);
                is_linked(words.start) && is_linked(words.end - 1)
            };
            let boxes = spans().flat_map(|source| spans().map(move |it| (source.clone(), it)));
            let slow = boxes.filter(|(source, target)| {
                links.iter().any(|[i, _]| source.contains(i))
                    && links
                        .iter()
                        .all(|[i, j]| source.contains(i) == target.contains(j))
                    && (!tight || has_linked_edges(0, source) && has_linked_edges(1, target))
            });
            prop_assert_eq!(fast, slow.collect::<Vec<_>>());
        }
    }
}
