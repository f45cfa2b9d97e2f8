//! The dictionaries that `--dictionary` names.

use std::path::Path;

use anyhow::{Result, ensure};
use lexometry::{
    alignment::WordPairs,
    corpus_index::{Encoding, View},
    lexicon::Dictionary,
};
use rayon::prelude::*;

/// The files, each in any format that the library knows, as one dictionary.
pub fn dictionary(
    paths: &[impl AsRef<Path> + Sync],
    encoding: Option<Encoding>,
) -> Result<Dictionary> {
    let encoding = encoding.unwrap_or_default();
    let read = |path: &Path| {
        if path == "-" {
            return Dictionary::parse(&crate::source(path).decode(encoding)?);
        }
        Dictionary::read_encoded(path, encoding)
    };
    let parts: Vec<_> = paths.par_iter().map(|path| read(path.as_ref())).collect();
    Ok(Dictionary::join(
        parts.into_iter().collect::<Result<Vec<_>, _>>()?,
    )?)
}

/// A dictionary's translations, in the direction that fits two texts.
pub fn word_pairs(
    path: &Path,
    encoding: Option<Encoding>,
    [source, target]: &[View; 2],
) -> Result<WordPairs> {
    let pairs = dictionary(&[path], encoding)?.word_pairs_for(source, target);
    ensure!(!pairs.is_empty(), "{} has no translations", path.display());
    Ok(pairs)
}
