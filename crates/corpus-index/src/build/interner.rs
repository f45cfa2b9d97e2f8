//! Numbering strings in order of first appearance.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

#[derive(Default)]
pub(super) struct Interner {
    table: HashTable<Entry>,
    hasher: RandomState,
    text: String,
    ends: Vec<usize>,
}

/// Most words have eight bytes or fewer. Their key is the bytes themselves, so finding one compares no strings.
#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    len: u32,
    id: u32,
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, word: &str) -> u32 {
        self.intern_start(word, word.len())
    }

    /// Interns the first `len` bytes of `text`. With text after the word, its key is one load and a mask.
    #[inline]
    pub fn intern_start(&mut self, text: &str, len: usize) -> u32 {
        let word = &text[..len];
        let bytes = word.as_bytes();
        let key = match text.as_bytes().first_chunk() {
            _ if len > 8 => self.hasher.hash_one(bytes),
            Some(&eight) => u64::from_le_bytes(eight) & u64::MAX.unbounded_shr(64 - 8 * len as u32),
            None => bytes.iter().rev().fold(0, |key, &byte| key << 8 | u64::from(byte)),
        };
        let len = bytes.len() as u32;
        let same = |entry: &Entry| {
            entry.key == key && entry.len == len && (bytes.len() <= 8 || self.get(entry.id) == word)
        };
        match self.table.find(self.hasher.hash_one(key), same) {
            Some(entry) => entry.id,
            None => self.insert(word, Entry { key, len, id: self.ends.len() as u32 }),
        }
    }

    #[cold]
    fn insert(&mut self, word: &str, entry: Entry) -> u32 {
        self.text.push_str(word);
        self.ends.push(self.text.len());
        self.table.insert_unique(self.hasher.hash_one(entry.key), entry, |entry| {
            self.hasher.hash_one(entry.key)
        });
        entry.id
    }

    #[inline]
    pub fn get(&self, id: u32) -> &str {
        let start = id.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.text[start..self.ends[id as usize]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.ends.len() as u32).map(|id| self.get(id))
    }
}
