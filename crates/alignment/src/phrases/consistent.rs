//! The phrase pairs of one sentence pair that are consistent with its links (Och, Tillmann and
//! Ney, 1999): they hold a link, and no link leads out of them.

use std::ops::Range;

use crate::Link;

/// The first and last word opposite that each word is linked to, reused from pair to pair.
#[derive(Default)]
pub(super) struct Reach([Vec<[usize; 2]>; 2]);

const UNLINKED: [usize; 2] = [usize::MAX, 0];

fn hull(a: [usize; 2], b: [usize; 2]) -> [usize; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl Reach {
    pub(super) fn reset(&mut self, lens: [usize; 2], links: &[Link]) {
        for (side, reach) in self.0.iter_mut().enumerate() {
            reach.clear();
            reach.resize(lens[side], UNLINKED);
            for ends in links.iter().map(|link| link.ends().map(|end| end as usize)) {
                reach[ends[side]] = hull(reach[ends[side]], [ends[1 - side]; 2]);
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
        let is_loose = |at: &usize| !tight && targets[*at] == UNLINKED;
        for start in (0..sources.len()).filter(|&start| !tight || sources[start] != UNLINKED) {
            let mut covered = UNLINKED;
            for (last, &reach) in sources.iter().enumerate().skip(start).take(max_len) {
                covered = hull(covered, reach);
                if covered == UNLINKED || tight && reach == UNLINKED {
                    continue;
                }
                let [low, high] = covered;
                if high - low >= max_len {
                    break;
                }
                if targets[low..=high]
                    .iter()
                    .any(|back| back[0] < start || back[1] > last)
                {
                    continue;
                }
                let before = (0..low).rev().take(max_len).take_while(is_loose).count();
                let after = (high + 1..targets.len())
                    .take(max_len)
                    .take_while(is_loose)
                    .count();
                for first in low - before..=low {
                    for end in high + 1..=(high + 1 + after).min(first + max_len) {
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

            let spans = || (0..7).flat_map(|start| (start + 1..=7.min(start + max_len)).map(move |end| start..end));
            let links: Vec<_> = links.iter().map(|&(i, j)| (i as usize, j as usize)).collect();
            let slow = spans().flat_map(|s| spans().map(move |t| (s.clone(), t))).filter(|(s, t)| {
                let edges_linked = [s.start, s.end - 1].iter().all(|&i| links.iter().any(|link| link.0 == i))
                    && [t.start, t.end - 1].iter().all(|&j| links.iter().any(|link| link.1 == j));
                links.iter().any(|(i, _)| s.contains(i))
                    && links.iter().all(|(i, j)| s.contains(i) == t.contains(j))
                    && (edges_linked || !tight)
            });
            prop_assert_eq!(fast, slow.collect::<Vec<_>>());
        }
    }
}
