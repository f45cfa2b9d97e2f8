//! The dictionaries that `--dictionary` names.

use std::path::Path;

use anyhow::{Result, ensure};
use lexometry::{
    alignment::WordPairs,
    corpus_index::{Corpus, Encoding},
    lexicon::Dictionary,
};
use rayon::prelude::*;

/// The files, each in any format that the library knows, as one dictionary.
pub fn dictionary(
    paths: &[impl AsRef<Path> + Sync],
    encoding: Option<Encoding>,
) -> Result<Dictionary> {
    let read = |path| Dictionary::read_encoded(path, encoding.unwrap_or_default());
    let parts: Vec<_> = paths.par_iter().map(read).collect();
    Ok(Dictionary::join(
        parts.into_iter().collect::<Result<Vec<_>, _>>()?,
    )?)
}

/// A dictionary's translations, in the direction that fits two texts.
pub fn word_pairs(
    path: &Path,
    encoding: Option<Encoding>,
    source: &Corpus,
    target: &Corpus,
) -> Result<WordPairs> {
    let pairs = dictionary(&[path], encoding)?.word_pairs_for(source, target);
    ensure!(!pairs.is_empty(), "{} has no translations", path.display());
    Ok(pairs)
}
