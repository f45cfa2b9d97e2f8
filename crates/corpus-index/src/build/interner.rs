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
        let bytes = word.as_bytes();
        let key = match *bytes {
            [] => 0,
            [a] => u64::from(a),
            [a, b] => u64::from(u16::from_le_bytes([a, b])),
            [a, b, c] => u64::from(u32::from_le_bytes([a, b, c, 0])),
            [a, b, c, d, ..] if bytes.len() <= 8 => {
                let end = bytes.last_chunk().copied().unwrap_or_default();
                u64::from(u32::from_le_bytes([a, b, c, d])) << 32
                    | u64::from(u32::from_le_bytes(end))
            }
            _ => self.hasher.hash_one(bytes),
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
