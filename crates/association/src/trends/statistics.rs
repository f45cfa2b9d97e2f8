//! The slope and the test of a series, and the interval of a rate.

use statrs::function::erf::erfc;

/// Up to this many periods without ties, the test is exact.
const MAX_EXACT: usize = 33;

/// How many pairs of periods rise and how many fall. The rest are ties.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pairs {
    periods: usize,
    rises: usize,
    falls: usize,
    /// Σ t(t − 1)(2t + 5) over the groups of t equal values.
    tie_term: usize,
}

impl Pairs {
    /// `values` are in order of time.
    pub fn of(values: &[f64]) -> Self {
        let (mut earlier, mut rises, mut falls) = (Vec::with_capacity(values.len()), 0, 0);
        for &value in values {
            let up_to = earlier.partition_point(|&it| it <= value);
            rises += earlier.partition_point(|&it| it < value);
            falls += earlier.len() - up_to;
            earlier.insert(up_to, value);
        }
        let ties = earlier.chunk_by(|a, b| a == b).map(|tie| spread(tie.len()));
        Self {
            periods: values.len(),
            rises,
            falls,
            tie_term: ties.sum(),
        }
    }

    fn count(self) -> usize {
        self.periods * self.periods.saturating_sub(1) / 2
    }
}

fn spread(len: usize) -> usize {
    len * len.saturating_sub(1) * (2 * len + 5)
}

/// Theil and Sen's slope: the median of the slopes between all pairs of periods.
pub(super) fn theil_sen(times: &[f64], values: &[f64], pairs: Pairs) -> f64 {
    // Most rare words are like this, and need no slope worked out.
    if pairs.rises.max(pairs.falls) * 2 < pairs.count() {
        return 0.0;
    }
    let mut slopes = Vec::with_capacity(pairs.count());
    for (later, (time, value)) in times.iter().zip(values).enumerate() {
        let earlier = times[..later].iter().zip(values);
        slopes.extend(earlier.map(|(then, before)| (value - before) / (time - then)));
    }
    let (lower, &mut middle, _) = slopes.select_nth_unstable_by(pairs.count() / 2, f64::total_cmp);
    match lower.iter().copied().reduce(f64::max) {
        Some(before) if pairs.count().is_multiple_of(2) => before.midpoint(middle),
        _ => middle,
    }
}

/// Mann and Kendall's two-sided test, for series of one length. As in SciPy's `kendalltau`, it is
/// exact for short or nearly sorted series without ties, and otherwise normal, with the variance
/// corrected for ties and no correction for continuity.
pub(super) struct MannKendall {
    /// The chance that a random order has no more than each number of falls.
    at_most: Vec<f64>,
}

impl MannKendall {
    pub fn new(periods: usize) -> Self {
        let most = if periods <= MAX_EXACT {
            periods * periods / 4
        } else {
            1
        };
        let mut chances = vec![0.0; most + 1];
        chances[0] = 1.0;
        // The next period falls below any number of the earlier ones with equal chance.
        for len in 2..=periods {
            let chance = |falls: usize| {
                chances[falls.saturating_sub(len - 1)..=falls]
                    .iter()
                    .sum::<f64>()
                    / len as f64
            };
            chances = (0..=most).map(chance).collect();
        }
        let running = chances.iter().scan(0.0, |sum, chance| {
            *sum += chance;
            Some(*sum)
        });
        Self {
            at_most: running.collect(),
        }
    }

    /// A series that never changes gets 1.
    pub fn p(&self, pairs: Pairs) -> f64 {
        let Pairs {
            periods,
            rises,
            falls,
            tie_term,
        } = pairs;
        if rises == falls {
            return 1.0;
        }
        if let Some(chance) = self.at_most.get(rises.min(falls)).filter(|_| tie_term == 0) {
            return (2.0 * chance).min(1.0);
        }
        let variance = (spread(periods) - tie_term) as f64 / 18.0;
        erfc(rises.abs_diff(falls) as f64 / (2.0 * variance).sqrt())
    }
}

/// Wilson's 95% interval of a share.
pub(super) fn wilson(count: usize, total: usize) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    let (count, total) = (count.min(total) as f64, total as f64);
    let middle = count + Z * Z / 2.0;
    let half_width = Z * (count * (total - count) / total + Z * Z / 4.0).sqrt();
    let low = if count == 0.0 {
        0.0
    } else {
        middle - half_width
    };
    [low, middle + half_width].map(|bound| bound / (total + Z * Z))
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    fn assert_near(found: f64, expected: f64) {
        assert!(
            (found / expected - 1.0).abs() < 1e-6,
            "{found} is not {expected}"
        );
    }

    #[test]
    fn tests_and_intervals_equal_scipys() {
        let p = |values: &[f64]| MannKendall::new(values.len()).p(Pairs::of(values));
        let long = |value: fn(u32) -> u32| Vec::from_iter((0..40).map(value).map(f64::from));
        assert_near(p(&[1.0, 3.0, 2.0, 5.0, 4.0, 7.0]), 5.5555556e-02);
        assert_near(p(&[9.0, 4.0, 4.0, 5.0, 0.0, 0.0, 0.0]), 3.9008342e-02);
        assert_near(
            p(&long(|time| time * 7 % 41 + time * 41 / 100 * 41)),
            4.4693920e-19,
        );
        assert_near(p(&long(|time| time)), 2.4512349e-48);
        assert_eq!(p(&[2.0; 5]), 1.0);
        let [low, high] = wilson(7, 2000);
        assert_near(low, 1.6964317e-03);
        assert_near(high, 7.2071963e-03);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_slope_is_the_median_of_all_slopes(values in vec(0..4u8, 2..12)) {
            let values: Vec<_> = values.into_iter().map(|it| f64::from(it.saturating_sub(1))).collect();
            let times: Vec<_> = (0..values.len()).map(|time| (time * time) as f64).collect();
            let pairs = (0..values.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
            let mut slopes: Vec<_> = pairs.map(|(a, b)| (values[b] - values[a]) / (times[b] - times[a])).collect();
            slopes.sort_by(f64::total_cmp);
            let median = (slopes[(slopes.len() - 1) / 2] + slopes[slopes.len() / 2]) / 2.0;
            prop_assert_eq!(theil_sen(&times, &values, Pairs::of(&values)), median);
        }
    }
}
