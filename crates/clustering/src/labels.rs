//! Labels that say to which cluster each item belongs.

use lexometry_base::{Rows, check};

use crate::{Error, Result};

/// Checks that `items` can fill `clusters` clusters.
pub(crate) fn check_clusters(clusters: usize, items: usize) -> Result<()> {
    check::range("clusters", clusters, 1..=u32::MAX as usize)?;
    if clusters > items {
        return Err(Error::parameter(format!(
            "cannot make {clusters} clusters of {items} items: ask for fewer clusters"
        )));
    }
    Ok(())
}

/// For each label below `count`, the items that bear it.
pub(crate) fn members_of(count: usize, labels: &[u32]) -> Rows<u32> {
    Rows::grouped(count, labels.iter().copied().zip(0..))
}

/// Renumbers labels, which are below `keys`, in order of first appearance; returns how many differ.
pub(crate) fn renumber(labels: &mut [u32], keys: usize) -> usize {
    let mut numbers = vec![None; keys];
    let mut count = 0;
    for label in labels {
        *label = *numbers[*label as usize].get_or_insert_with(|| {
            count += 1;
            count - 1
        });
    }
    count as usize
}
