//! The words that capitals make alike.

use lexometry_language::is_in_capitals;

use crate::{View, WordId, layer::Layer};

impl View {
    /// The written ids that a word finds beside those of its own key, because capitals hide what
    /// tells them apart: `STRASSE` for `Straße`, `ΔΡΟΜΟΣ` for `δρόμος`, and the other way round.
    #[doc(hidden)]
    pub fn capital_variants(&self, word: &str) -> Vec<WordId> {
        let layer = self.own_layer();
        if let Some(key) = layer.folding.key_in_capitals(word) {
            let mut variants = spellings_of(layer, layer.folded.id(&key).as_slice());
            variants.retain(|&id| is_in_capitals(layer.written.word(id)));
            variants
        } else if is_in_capitals(word) {
            spellings_of(layer, &keys_with_capitals(layer, word))
        } else {
            Vec::new()
        }
    }
}

/// The written ids of some keys.
fn spellings_of(layer: &Layer, keys: &[WordId]) -> Vec<WordId> {
    if keys.is_empty() {
        return Vec::new();
    }
    let ids = layer.folds.iter().zip(0..);
    let own = ids.filter(|&(&key, _)| keys.contains(&WordId(key)));
    own.map(|(_, id)| WordId(id)).collect()
}

/// The keys of the other words that are written like this one in capitals.
fn keys_with_capitals(
    Layer {
        folding, folded, ..
    }: &Layer,
    capitals: &str,
) -> Vec<WordId> {
    let key = folding.fold(capitals);
    let has_these_capitals = |&id: &WordId| {
        folding
            .key_in_capitals(folded.word(id))
            .is_some_and(|it| it == key)
    };
    if key.contains("ss") {
        let with_sharp_s = folded.containing("ß".as_bytes());
        with_sharp_s.filter(has_these_capitals).collect()
    } else if key.contains(|c| matches!(c, 'α'..='ω')) {
        // An accent changes a word's length by a letter at most.
        let len = key.chars().count();
        let near = folded
            .iter()
            .filter(|(_, other)| other.chars().count().abs_diff(len) <= 1);
        near.map(|(id, _)| id).filter(has_these_capitals).collect()
    } else {
        Vec::new()
    }
}
