//! Putting new tags into a CoNLL-U file.

use std::io::{BufWriter, Write};

use lexometry_base::{check, escape};
use lexometry_corpus_index::{Corpus, Position};

use super::{LEMMA_LAYER, UNKNOWN, tag_view};
use crate::Result;

/// The places of LEMMA and UPOS among the columns, from 0.
const LEMMA_COLUMN: usize = 2;
const UPOS_COLUMN: usize = 3;

/// Copies the CoNLL-U text that a corpus was read from, with the corpus's `pos` layer as UPOS.
/// A LEMMA of `_` takes the value of any `lemma` layer. Comments, multiword tokens, empty nodes
/// and all other columns stay as they are.
///
/// # Errors
/// The corpus has no `pos` layer, the text has another number of words, or writing fails.
pub fn rewrite_conllu(original: &str, corpus: &Corpus, writer: impl Write) -> Result<()> {
    let is_word = |line: &str| {
        line.split_once('\t')
            .is_some_and(|(id, _)| id.trim().parse::<usize>().is_ok())
    };
    let lines = || original.split_inclusive(['\n', '\r']);
    check::size(
        "words in the CoNLL-U text",
        corpus.len(),
        lines().filter(|line| is_word(line)).count(),
    )?;
    let (view, mut out) = (tag_view(corpus)?, BufWriter::new(writer));
    let (lemmas, mut positions) = (view.layer(LEMMA_LAYER).ok(), (0..).map(Position));
    for line in lines() {
        let position = if is_word(line) {
            positions.next()
        } else {
            None
        };
        for (column, cell) in line.split_inclusive('\t').enumerate() {
            let layer = match column {
                UPOS_COLUMN => Some(&view),
                LEMMA_COLUMN if cell.trim() == UNKNOWN => lemmas.as_ref(),
                _ => None,
            };
            match layer.zip(position) {
                Some((layer, at)) => write!(out, "{}\t", escape::tsv(layer.word_at(at)))?,
                None => out.write_all(cell.as_bytes())?,
            }
        }
    }
    Ok(out.flush()?)
}
