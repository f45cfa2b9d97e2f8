//! How well two labellings of the same items agree.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Scores of found clusters against gold classes. Entropies are in bits.
///
/// ```
/// use lexometry_clustering::Agreement;
///
/// let agreement = Agreement::new([(0, "noun"), (0, "noun"), (1, "noun"), (2, "verb")]);
/// assert_eq!(agreement.many_to_one, 1.0);
/// assert!(agreement.v_measure < 0.8);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Agreement {
    /// The share of items whose gold class is the commonest in their cluster; 0 with no items.
    pub many_to_one: f64,
    /// I(cluster; gold) / H(gold); 1 if there is only one gold class.
    pub homogeneity: f64,
    /// I(cluster; gold) / H(cluster); 1 if there is only one cluster.
    pub completeness: f64,
    /// The harmonic mean of those two (Rosenberg and Hirschberg 2007).
    pub v_measure: f64,
    /// I(cluster; gold).
    pub mutual_information: f64,
}

impl Agreement {
    /// Scores items that are given as `(cluster, gold class)`.
    pub fn new<C: Ord, G: Ord>(items: impl IntoIterator<Item = (C, G)>) -> Self {
        let mut joint = BTreeMap::new();
        for item in items {
            *joint.entry(item).or_insert(0) += 1;
        }
        Self::from_counts(
            joint
                .iter()
                .map(|((cluster, gold), &count)| (cluster, gold, count)),
        )
    }

    /// Scores the cells of a table, each of which is given once.
    pub(crate) fn from_counts<C: Ord, G: Ord>(cells: impl Iterator<Item = (C, G, u64)>) -> Self {
        let mut clusters = BTreeMap::<C, Margin>::new();
        let mut golds = BTreeMap::<G, u64>::new();
        let mut joint = Vec::new();
        for (cluster, gold, count) in cells {
            let cluster = clusters.entry(cluster).or_default();
            cluster.size += count;
            cluster.largest_cell = cluster.largest_cell.max(count);
            *golds.entry(gold).or_default() += count;
            joint.push(count);
        }
        let total = joint.iter().sum::<u64>().max(1) as f64;
        let bits = |count: u64| count as f64 / total * (total / count as f64).log2();
        let cluster_entropy: f64 = clusters.values().map(|cluster| bits(cluster.size)).sum();
        let gold_entropy: f64 = golds.into_values().map(bits).sum();
        let joint_entropy: f64 = joint.into_iter().map(bits).sum();
        let shared = (cluster_entropy + gold_entropy - joint_entropy).max(0.0);
        let share_of = |entropy: f64| if entropy > 0.0 { shared / entropy } else { 1.0 };
        let right: u64 = clusters.values().map(|cluster| cluster.largest_cell).sum();
        Self {
            many_to_one: right as f64 / total,
            homogeneity: share_of(gold_entropy),
            completeness: share_of(cluster_entropy),
            v_measure: share_of((cluster_entropy + gold_entropy) / 2.0),
            mutual_information: shared,
        }
    }
}

/// One cluster's items, and those of them that have its commonest gold class.
#[derive(Default)]
struct Margin {
    size: u64,
    largest_cell: u64,
}
