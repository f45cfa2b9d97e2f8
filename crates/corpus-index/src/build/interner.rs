//! Numbering strings in order of first appearance.
//!
//! Looking up a rare word is a cache miss, and that is most of the time it takes to read a corpus.
//! So this table splits a look-up in two: [`Interner::prepare`] starts the fetch, and
//! [`Interner::number`] finishes it a few words later. General-purpose tables do not offer that.

use std::hash::BuildHasher;

use bytemuck::{Pod, Zeroable};
use foldhash::fast::RandomState;
use lexometry_base::array::{Buffer, prefetch};

pub(super) struct Interner {
    /// Open addressing with linear probing, at most half full. The length is a power of two.
    slots: Buffer<Slot>,
    hasher: RandomState,
    text: String,
    ends: Vec<usize>,
}

/// Most words have eight bytes or fewer. Their key is the bytes themselves, so finding one compares
/// no strings.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    key: u64,
    /// The length with the top bit set; zero in an empty slot.
    marked_len: u32,
    id: u32,
}

impl Default for Interner {
    fn default() -> Self {
        Self {
            slots: Buffer::zeroed(64),
            hasher: RandomState::default(),
            text: String::new(),
            ends: Vec::new(),
        }
    }
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, word: &str) -> u32 {
        self.number(word, self.prepare(word, word.len()))
    }

    /// The key of the first `len` bytes of `text`. With text after the word, that is one load and a
    /// mask.
    #[inline]
    pub fn prepare(&self, text: &str, len: usize) -> u64 {
        let key = match text.as_bytes().first_chunk() {
            _ if len > 8 => self.hasher.hash_one(&text.as_bytes()[..len]),
            Some(&eight) => u64::from_le_bytes(eight) & u64::MAX.unbounded_shr(64 - 8 * len as u32),
            None => text
                .bytes()
                .take(len)
                .rev()
                .fold(0, |key, byte| key << 8 | u64::from(byte)),
        };
        prefetch(&self.slots, self.home(key));
        key
    }

    #[inline]
    pub fn number(&mut self, word: &str, key: u64) -> u32 {
        let marked_len = word.len() as u32 | 1 << 31;
        let same = |slot: Slot| {
            slot.key == key
                && slot.marked_len == marked_len
                && (word.len() <= 8 || self.get(slot.id) == word)
        };
        match self.probe(key, same) {
            (_, slot) if slot.marked_len != 0 => slot.id,
            (at, _) => self.insert(
                word,
                at,
                Slot {
                    key,
                    marked_len,
                    id: self.ends.len() as u32,
                },
            ),
        }
    }

    #[inline]
    pub fn get(&self, id: u32) -> &str {
        let start = id
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous as usize]);
        &self.text[start..self.ends[id as usize]]
    }

    /// The number of strings, and their bytes.
    pub fn size(&self) -> (usize, usize) {
        (self.ends.len(), self.text.len())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.ends.len() as u32).map(|id| self.get(id))
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        self.hasher.hash_one(key) as usize & (self.slots.len() - 1)
    }

    /// The first slot for a key that is wanted or empty.
    #[inline]
    fn probe(&self, key: u64, wanted: impl Fn(Slot) -> bool) -> (usize, Slot) {
        let (slots, mut at) = (&*self.slots, self.home(key));
        while !wanted(slots[at]) && slots[at].marked_len != 0 {
            at = (at + 1) & (slots.len() - 1);
        }
        (at, slots[at])
    }

    #[cold]
    fn insert(&mut self, word: &str, at: usize, slot: Slot) -> u32 {
        self.text.push_str(word);
        self.ends.push(self.text.len());
        self.slots[at] = slot;
        if self.ends.len() * 2 > self.slots.len() {
            let larger = Buffer::zeroed(self.slots.len() * 4);
            for &old in std::mem::replace(&mut self.slots, larger)
                .iter()
                .filter(|old| old.marked_len != 0)
            {
                let (at, _) = self.probe(old.key, |_| false);
                self.slots[at] = old;
            }
        }
        slot.id
    }
}
