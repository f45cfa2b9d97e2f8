//! The vectors of sentences, each encoded when it is first needed.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use lexometry_base::{Monitor, batches};
use lexometry_corpus_index::Encoder;

use super::side::Side;
use crate::Result;
use crate::vectors::{BATCH_CHARACTERS, Inspector};

pub(super) struct SentenceVectors<'a> {
    encoder: &'a dyn Encoder,
    sides: &'a [Side; 2],
    monitor: &'a Monitor,
    known: Mutex<Known>,
}

/// By their text, so that a menu on every page is encoded once.
#[derive(Default)]
struct Known {
    vectors: HashMap<String, Vec<f32>>,
    inspector: Inspector,
}

impl<'a> SentenceVectors<'a> {
    pub(super) fn new(
        encoder: &'a dyn Encoder,
        sides: &'a [Side; 2],
        monitor: &'a Monitor,
    ) -> Self {
        Self {
            encoder,
            sides,
            monitor,
            known: Mutex::default(),
        }
    }

    /// The unit vectors of some sentences of each side.
    pub(super) fn of(&self, sentences: &[Vec<usize>; 2]) -> Result<[Vec<Vec<f32>>; 2]> {
        let texts = [0, 1].map(|side| {
            let Side {
                view,
                sentences: spans,
                ..
            } = &self.sides[side];
            Vec::from_iter(
                sentences[side]
                    .iter()
                    .map(|&at| view.corpus().text(spans[at])),
            )
        });
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let all = texts.iter().flatten().map(String::as_str);
        let mut new = Vec::from_iter(all.filter(|&text| !known.vectors.contains_key(text)));
        new.sort_unstable();
        new.dedup();
        for batch in batches(new.iter().map(|text| text.len()), BATCH_CHARACTERS) {
            self.monitor
                .report("encoding sentences", batch.start, new.len())?;
            let vectors = self.encoder.sentences(&new[batch.clone()])?;
            Inspector::count(vectors.len(), batch.len())?;
            for (&text, mut vector) in new[batch].iter().zip(vectors) {
                known.inspector.admit(&mut vector)?;
                known.vectors.insert(text.into(), vector);
            }
        }
        Ok(texts.each_ref().map(|texts| {
            texts
                .iter()
                .map(|text| known.vectors[text].clone())
                .collect()
        }))
    }
}
