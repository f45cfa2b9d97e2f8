//! Wildcard patterns, as automata over the bytes of a spelling.

use fst::Automaton;
use lexometry_base::check;
use lexometry_language::fold;

use crate::Result;

/// A pattern under Baeza-Yates and Gonnet's shift-and: a state has a bit for each number of steps
/// that may have been matched, and a step is a byte or a `?`.
pub(super) struct Wildcard {
    /// For each byte, the steps that it matches.
    advance: [u128; 256],
    /// For each byte, the places at which it may be passed over.
    stay: [u128; 256],
    steps: usize,
}

impl Wildcard {
    const MAX_STEPS: usize = u128::BITS as usize - 1;

    pub fn parse(pattern: &str) -> Result<Self> {
        let mut wildcard = Self {
            advance: [0; 256],
            stay: [0; 256],
            steps: 0,
        };
        let (mut chars, mut literal) = (pattern.chars(), String::new());
        while let Some(c) = chars.next() {
            match c {
                '?' => {
                    wildcard.literal(&std::mem::take(&mut literal))?;
                    // One character: its first byte, and any that continue it.
                    wildcard.step(|byte| !continues_character(byte))?;
                    wildcard.repeat(continues_character);
                }
                '*' => {
                    wildcard.literal(&std::mem::take(&mut literal))?;
                    wildcard.repeat(|_| true);
                }
                '\\' => literal.push(chars.next().unwrap_or(c)),
                _ => literal.push(c),
            }
        }
        wildcard.literal(&literal)?;
        Ok(wildcard)
    }

    fn literal(&mut self, text: &str) -> Result<()> {
        fold(text)
            .bytes()
            .try_for_each(|wanted| self.step(|byte| byte == wanted))
    }

    fn step(&mut self, fits: impl Fn(u8) -> bool) -> Result<()> {
        check::limit(
            "bytes in a wildcard pattern",
            self.steps + 1,
            Self::MAX_STEPS,
        )?;
        mark(&mut self.advance, self.steps, fits);
        self.steps += 1;
        Ok(())
    }

    fn repeat(&mut self, fits: impl Fn(u8) -> bool) {
        mark(&mut self.stay, self.steps, fits);
    }
}

fn mark(masks: &mut [u128; 256], bit: usize, fits: impl Fn(u8) -> bool) {
    (0..=u8::MAX)
        .zip(masks)
        .for_each(|(byte, mask)| *mask |= u128::from(fits(byte)) << bit);
}

fn continues_character(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

impl Automaton for Wildcard {
    type State = u128;

    fn start(&self) -> u128 {
        1
    }

    fn is_match(&self, state: &u128) -> bool {
        state >> self.steps == 1
    }

    fn can_match(&self, state: &u128) -> bool {
        *state != 0
    }

    fn accept(&self, state: &u128, byte: u8) -> u128 {
        let advanced = (state & self.advance[usize::from(byte)]) << 1;
        let stayed = state & self.stay[usize::from(byte)];
        advanced | stayed
    }
}
