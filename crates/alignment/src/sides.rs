//! The two sides of a translation. Whatever exists for both is an array of two, so that one piece
//! of code serves both directions: `side` indexes it, and `1 - side` is the side opposite.

/// The index of the source.
pub const SOURCE: usize = 0;
/// The index of the target.
pub const TARGET: usize = 1;

/// Does the same work for the source and the target, in parallel.
///
/// ```
/// let words = ["house", "Haus"];
/// assert_eq!(lexometry_alignment::sides::both(|side| words[side].len()), [5, 4]);
/// ```
#[doc(hidden)]
pub fn both<T: Send>(work: impl Fn(usize) -> T + Sync) -> [T; 2] {
    rayon::join(|| work(SOURCE), || work(TARGET)).into()
}
