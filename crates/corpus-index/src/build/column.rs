//! One layer of one shard.

use super::interner::Interner;
use crate::layer::ID;

/// The value of a token that came without one for a layer.
const ABSENT: &str = "_";
/// The words whose look-ups may be under way at once.
pub(super) const LOOKAHEAD: usize = 32;

#[derive(Default)]
pub(super) struct Column {
    pub words: Interner,
    pub ids: Vec<u32>,
    /// Ready-made values wait here, end to end, so that many can be looked up at once.
    waiting_text: String,
    waiting: Vec<Waiting>,
}

#[derive(Clone, Copy)]
struct Waiting {
    token: usize,
    len: usize,
}

impl Column {
    /// Whether no token has a value.
    pub fn is_blank(&self) -> bool {
        self.words.iter().all(|value| value == ABSENT)
    }

    #[inline]
    pub fn pad(&mut self, len: usize) {
        if self.ids.len() < len {
            self.ids.resize(len, self.words.intern(ABSENT));
        }
    }

    /// Gives the latest token a value, whose id it gets when the column is settled.
    #[inline]
    pub fn set_last(&mut self, value: &str) {
        self.waiting_text.push_str(value);
        self.waiting.push(Waiting {
            token: self.ids.len() - 1,
            len: value.len(),
        });
    }

    /// Numbers the values that wait.
    pub fn settle(&mut self) {
        let (mut to_prepare, mut to_number) = (&*self.waiting_text, &*self.waiting_text);
        let mut keys = [0; LOOKAHEAD];
        for batch in self.waiting.chunks(LOOKAHEAD) {
            for (key, &Waiting { len, .. }) in keys.iter_mut().zip(batch) {
                *key = self.words.prepare(to_prepare, len);
                to_prepare = &to_prepare[len..];
            }
            for (&key, &Waiting { token, len }) in keys.iter().zip(batch) {
                let (value, rest) = to_number.split_at(len);
                let flags = self.ids[token] & !ID;
                self.ids[token] = flags | self.words.number(value, key);
                to_number = rest;
            }
        }
        self.waiting_text.clear();
        self.waiting.clear();
    }
}
