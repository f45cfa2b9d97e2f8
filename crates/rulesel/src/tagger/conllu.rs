//! Putting new tags into a CoNLL-U file.

use std::io::{BufWriter, Write};

use lexometry_base::{check, escape};
use lexometry_corpus_index::{Corpus, Position};

use super::tag_view;
use crate::Result;

/// The place of UPOS among the columns, from 0.
const UPOS_COLUMN: usize = 3;

/// Copies the CoNLL-U text that a corpus was read from, with the corpus's `pos` layer as UPOS.
/// Comments, multiword tokens, empty nodes and all other columns stay as they are.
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
    let mut tags = (0..).map(|position| escape::tsv(view.word_at(Position(position))));
    for line in lines() {
        let tag = if is_word(line) { tags.next() } else { None };
        for (column, cell) in line.split_inclusive('\t').enumerate() {
            match &tag {
                Some(tag) if column == UPOS_COLUMN => write!(out, "{tag}\t")?,
                _ => out.write_all(cell.as_bytes())?,
            }
        }
    }
    Ok(out.flush()?)
}
