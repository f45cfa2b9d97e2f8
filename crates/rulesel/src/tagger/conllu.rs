//! Writing tagged text as CoNLL-U.

use std::io::{BufWriter, Write};

use lexometry_corpus_index::{Case, Corpus, Position, escape};

use super::tag_view;
use crate::{Result, error::check_size};

/// The layers that fill the columns from FORM to DEPREL.
const LAYERS: [&str; 7] = ["word", "lemma", "pos", "xpos", "feats", "head", "deprel"];

/// Writes any corpus as CoNLL-U, with its `pos` layer as UPOS. Sentences are numbered from 1.
///
/// ```
/// use lexometry_corpus_index::Corpus;
///
/// let corpus = Corpus::from_segments(["Go!"])?.with_layer("pos", ["VERB", "PUNCT"])?;
/// let mut out = Vec::new();
/// lexometry_rulesel::write_conllu(&corpus, &mut out)?;
/// assert!(String::from_utf8_lossy(&out).contains("1\tGo\t_\tVERB\t_\t_\t_\t_\t_\tSpaceAfter=No\n"));
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
///
/// # Errors
/// Writing fails.
pub fn write_conllu(corpus: &Corpus, writer: impl Write) -> Result<()> {
    let mut out = BufWriter::new(writer);
    let words = corpus.view().case(Case::Written);
    let layers = LAYERS.map(|name| words.layer(name).ok());
    let mut contractions = corpus.contractions().peekable();
    let mut document = None;
    for (number, sentence) in (1..).zip(corpus.sentences()) {
        let here = corpus.document_at(sentence.start);
        if document.replace(here) != Some(here) {
            writeln!(
                out,
                "# newdoc id = {}",
                escape::tsv(corpus.document_name(here))
            )?;
        }
        writeln!(
            out,
            "# sent_id = {number}\n# text = {}",
            escape::tsv(&corpus.text(sentence))
        )?;
        let misc = |next| {
            if next < sentence.end && !words.stream().space_before(next) {
                "SpaceAfter=No"
            } else {
                "_"
            }
        };
        let mut contracted_until = sentence.start;
        for (id, position) in (1..).zip(sentence.positions()) {
            if let Some((span, form)) = contractions.next_if(|(span, _)| span.start == position) {
                let (last, form) = (id + span.len() - 1, escape::tsv(form));
                writeln!(
                    out,
                    "{id}-{last}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{}",
                    misc(span.end)
                )?;
                contracted_until = span.end;
            }
            write!(out, "{id}")?;
            for layer in &layers {
                let value = layer
                    .as_ref()
                    .map(|layer| layer.word_at(position))
                    .filter(|value| !value.is_empty());
                out.write_all(b"\t")?;
                out.write_all(escape::tsv(value.unwrap_or("_")).as_bytes())?;
            }
            writeln!(
                out,
                "\t_\t{}",
                if position < contracted_until {
                    "_"
                } else {
                    misc(position + 1)
                }
            )?;
        }
        writeln!(out)?;
    }
    Ok(out.flush()?)
}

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
    check_size(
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
                Some(tag) if column == 3 => write!(out, "{tag}\t")?,
                _ => out.write_all(cell.as_bytes())?,
            }
        }
    }
    Ok(out.flush()?)
}
