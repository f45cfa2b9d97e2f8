//! Finding the tabs of a short line.

/// The places of a line's tabs.
///
/// A search for each tab would guess wrong at the end of every value. This looks at eight bytes at
/// a time, with no branch on what they are.
pub(super) struct Tabs<'a> {
    line: &'a [u8],
    /// A bit for each tab that is still to come in the block at `start`.
    found: u64,
    start: usize,
    /// Whether the line has a `&`, once all tabs are taken.
    pub saw_ampersand: bool,
}

const BLOCK: usize = u64::BITS as usize;
const WORD: usize = size_of::<u64>();
const ONES: u64 = u64::MAX / 0xff;

impl<'a> Tabs<'a> {
    #[inline]
    pub fn new(line: &'a str) -> Self {
        let mut tabs = Self {
            line: line.as_bytes(),
            found: 0,
            start: 0,
            saw_ampersand: false,
        };
        tabs.read_block();
        tabs
    }

    #[inline]
    fn read_block(&mut self) {
        let block = &self.line[self.start..self.line.len().min(self.start + BLOCK)];
        let Some(last) = block.len().checked_sub(WORD) else {
            for (at, &byte) in block.iter().enumerate() {
                self.found |= u64::from(byte == b'\t') << at;
                self.saw_ampersand |= byte == b'&';
            }
            return;
        };
        // The last word may overlap the one before it.
        for at in (0..block.len()).step_by(WORD).map(|at| at.min(last)) {
            let word = u64::from_le_bytes(*block[at..].first_chunk().expect("a word is left"));
            self.found |= bytes_equal(word, b'\t') << at;
            self.saw_ampersand |= bytes_equal(word, b'&') != 0;
        }
    }
}

impl Iterator for Tabs<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.found == 0 {
            if self.start + BLOCK >= self.line.len() {
                return None;
            }
            self.start += BLOCK;
            self.read_block();
        }
        let at = self.start + self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some(at)
    }
}

/// A bit for each byte of `word` that is `byte`.
#[inline]
fn bytes_equal(word: u64, byte: u8) -> u64 {
    const LOW_BITS: u64 = ONES * 0x7f;
    /// Multiplying by this gathers the lowest bit of each byte in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let differences = word ^ (ONES * u64::from(byte));
    let nonzero = ((differences & LOW_BITS) + LOW_BITS) | differences;
    (!nonzero >> 7 & ONES).wrapping_mul(GATHER) >> 56
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_tabs_are_those_of_a_plain_search(line in "[a-z\t\x08é\u{89}]{0,140}&?[a\t]{0,9}") {
            let mut tabs = Tabs::new(&line);
            prop_assert!(tabs.by_ref().eq(line.match_indices('\t').map(|(at, _)| at)));
            prop_assert_eq!(tabs.saw_ampersand, line.contains('&'));
        }
    }
}
