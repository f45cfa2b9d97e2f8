//! One layer of one shard.

use std::{
    mem::take,
    sync::{Arc, Mutex, PoisonError},
};

use super::interner::Interner;
use crate::layer::ID;

/// The value of a token that came without one for a layer.
pub(super) const ABSENT: &str = "_";
/// The words whose look-ups may be under way at once.
pub(super) const LOOKAHEAD: usize = 32;

#[derive(Default)]
pub(super) struct Column {
    /// Empty while it is lent.
    pub words: Interner,
    pub ids: Vec<u32>,
    waiting: Waiting,
    /// The values that another thread may be numbering.
    lent: Option<Arc<Mutex<Batch>>>,
    /// The [size](Self::size) of the words when they were lent.
    lent_size: (usize, usize),
}

/// Ready-made values, end to end, so that many can be looked up at once.
#[derive(Default)]
pub(super) struct Waiting {
    text: String,
    values: Vec<Value>,
}

#[derive(Clone, Copy)]
struct Value {
    token: usize,
    len: usize,
}

/// Values with all that is needed to number them.
#[derive(Default)]
struct Batch {
    words: Interner,
    waiting: Waiting,
    ids: Vec<u32>,
}

impl Batch {
    /// Numbers the values, unless that is done.
    fn number(&mut self) {
        if !self.ids.is_empty() {
            return;
        }
        self.ids.reserve(self.waiting.values.len());
        let (mut to_prepare, mut to_number) = (&*self.waiting.text, &*self.waiting.text);
        let mut keys = [0; LOOKAHEAD];
        for values in self.waiting.values.chunks(LOOKAHEAD) {
            for (key, &Value { len, .. }) in keys.iter_mut().zip(values) {
                *key = self.words.prepare(to_prepare, len);
                to_prepare = &to_prepare[len..];
            }
            for (&key, &Value { len, .. }) in keys.iter().zip(values) {
                let (value, rest) = to_number.split_at(len);
                self.ids.push(self.words.number(value, key));
                to_number = rest;
            }
        }
    }
}

impl Column {
    /// The number of distinct values that are known so far, and their bytes.
    pub fn size(&self) -> (usize, usize) {
        self.lent_size.max(self.words.size())
    }

    /// Whether no token has a value.
    pub fn is_blank(&self) -> bool {
        self.words.iter().all(|value| value == ABSENT)
    }

    #[inline]
    pub fn pad(&mut self, len: usize) {
        if self.ids.len() < len {
            self.take_back();
            self.ids.resize(len, self.words.intern(ABSENT));
        }
    }

    /// Gives the latest token a value, whose id it gets when the column is settled.
    #[inline]
    pub fn set_last(&mut self, value: &str) {
        self.waiting.text.push_str(value);
        self.waiting.values.push(Value {
            token: self.ids.len() - 1,
            len: value.len(),
        });
    }

    /// Lets another thread number the values that wait, while this one reads on.
    pub fn lend(&mut self) {
        if let Some(batch) = self.start_batch() {
            rayon::spawn(move || {
                batch
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .number()
            });
        }
    }

    /// Numbers all values.
    pub fn settle(&mut self) {
        self.start_batch();
        self.take_back();
    }

    fn start_batch(&mut self) -> Option<Arc<Mutex<Batch>>> {
        let spare = self.take_back();
        if self.waiting.values.is_empty() {
            return None;
        }
        self.lent_size = self.words.size();
        let waiting = std::mem::replace(&mut self.waiting, spare);
        let batch = Batch {
            words: take(&mut self.words),
            waiting,
            ids: Vec::new(),
        };
        Some(self.lent.insert(Arc::new(Mutex::new(batch))).clone())
    }

    /// Gets back what was lent, and its emptied buffers. If no thread has begun on it, this one
    /// does the work, so a busy pool never keeps it waiting.
    pub fn take_back(&mut self) -> Waiting {
        let Some(lent) = self.lent.take() else {
            return Waiting::default();
        };
        let mut batch = take(&mut *lent.lock().unwrap_or_else(PoisonError::into_inner));
        batch.number();
        for (value, id) in batch.waiting.values.iter().zip(batch.ids) {
            self.ids[value.token] = self.ids[value.token] & !ID | id;
        }
        self.words = batch.words;
        batch.waiting.text.clear();
        batch.waiting.values.clear();
        batch.waiting
    }
}
