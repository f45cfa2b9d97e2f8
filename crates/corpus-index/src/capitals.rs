//! The words that capitals make alike.

use lexometry_language::is_in_capitals;

use crate::{View, WordId, layer::Layer};

impl View {
    /// The written ids that a word finds beside those of its own key, because capitals hide what
    /// tells them apart: `STRASSE` for `Straße`, `ΔΡΟΜΟΣ` for `δρόμος`, and the other way round.
    pub fn capital_variants(&self, word: &str) -> Vec<WordId> {
        let Layer {
            folding,
            written,
            folded,
            folds,
            ..
        } = self.own_layer();
        let spellings_of = |keys: &[WordId]| -> Vec<WordId> {
            let own = folds
                .iter()
                .zip(0..)
                .filter(|&(&key, _)| keys.contains(&WordId(key)));
            if keys.is_empty() {
                Vec::new()
            } else {
                own.map(|(_, id)| WordId(id)).collect()
            }
        };
        if let Some(key) = folding.key_in_capitals(word) {
            let mut variants = spellings_of(folded.id(&key).as_slice());
            variants.retain(|&id| is_in_capitals(written.word(id)));
            return variants;
        }
        if !is_in_capitals(word) {
            return Vec::new();
        }
        let key = folding.fold(word);
        let has_these_capitals = |&id: &WordId| {
            folding
                .key_in_capitals(folded.word(id))
                .is_some_and(|it| it == key)
        };
        let keys: Vec<_> = if key.contains("ss") {
            folded
                .containing("ß".as_bytes())
                .filter(has_these_capitals)
                .collect()
        } else if !key.contains(|c| matches!(c, 'α'..='ω')) {
            Vec::new()
        } else {
            // An accent changes a word's length by a letter at most.
            let len = key.chars().count();
            let near = folded
                .iter()
                .filter(|(_, other)| other.chars().count().abs_diff(len) <= 1);
            near.map(|(id, _)| id).filter(has_these_capitals).collect()
        };
        spellings_of(&keys)
    }
}
