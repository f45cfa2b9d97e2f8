//! Cutting a list into runs of about one size.

use std::ops::Range;

/// Runs of the items that have these `sizes`. Each ends with the item that makes it `full`.
///
/// ```
/// assert_eq!(lexometry_base::batches([4, 7, 12, 1], 10), [0..2, 2..3, 3..4]);
/// ```
pub fn batches(sizes: impl IntoIterator<Item = usize>, full: usize) -> Vec<Range<usize>> {
    let mut batches = Vec::<Range<usize>>::new();
    let mut filled = 0;
    for (item, size) in sizes.into_iter().enumerate() {
        match batches.last_mut() {
            Some(batch) if filled < full => batch.end += 1,
            _ => {
                batches.push(item..item + 1);
                filled = 0;
            }
        }
        filled += size;
    }
    batches
}
