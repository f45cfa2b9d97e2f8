//! Writing tagged text as CoNLL-U.

use std::io::{BufWriter, Write};

use lexometry_base::{check, escape};
use lexometry_corpus_index::{Case, Corpus, Position, Span, View};

use super::tag_view;
use crate::Result;

/// The layers that fill the columns from FORM to DEPREL.
const LAYERS: [&str; 7] = ["word", "lemma", "pos", "xpos", "feats", "head", "deprel"];
/// The place of UPOS among the columns, from 0.
const UPOS_COLUMN: usize = 3;

/// Writes any corpus as CoNLL-U, with its `pos` layer as UPOS. Sentences are numbered from 1.
///
/// ```
/// use lexometry_corpus_index::Corpus;
///
/// let corpus = Corpus::from_segments(["Go!"])?.with_layer("pos", ["VERB", "PUNCT"])?;
/// let mut out = Vec::new();
/// lexometry_rulesel::write_conllu(&corpus, &mut out)?;
/// let text = String::from_utf8_lossy(&out);
/// assert!(text.contains("1\tGo\t_\tVERB\t_\t_\t_\t_\t_\tSpaceAfter=No\n"));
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
    let mut last_document = None;
    for (number, sentence) in (1..).zip(corpus.sentences()) {
        let document = corpus.document_at(sentence.start);
        if last_document.replace(document) != Some(document) {
            let name = escape::tsv(corpus.document_name(document));
            writeln!(out, "# newdoc id = {name}")?;
        }
        writeln!(out, "# sent_id = {number}")?;
        writeln!(out, "# text = {}", escape::tsv(&corpus.text(sentence)))?;
        let mut contracted_until = sentence.start;
        for (id, position) in (1..).zip(sentence.positions()) {
            if let Some((span, form)) = contractions.next_if(|(span, _)| span.start == position) {
                let last = id + span.len() - 1;
                let form = escape::tsv(form);
                let misc = spacing(&words, sentence, span.end);
                writeln!(out, "{id}-{last}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}")?;
                contracted_until = span.end;
            }
            // The words of a contraction leave their spacing to its line.
            let misc = if position < contracted_until {
                "_"
            } else {
                spacing(&words, sentence, position + 1)
            };
            write!(out, "{id}")?;
            write_layers(&layers, position, &mut out)?;
            writeln!(out, "\t_\t{misc}")?;
        }
        writeln!(out)?;
    }
    Ok(out.flush()?)
}

/// The MISC column of the token that ends at `end`.
fn spacing(words: &View, sentence: Span, end: Position) -> &'static str {
    if end < sentence.end && !words.stream().space_before(end) {
        "SpaceAfter=No"
    } else {
        "_"
    }
}

/// Writes a token's value on each layer after a tab, or `_` where it has none.
fn write_layers(layers: &[Option<View>], position: Position, out: &mut impl Write) -> Result<()> {
    for layer in layers {
        let value = layer.as_ref().map_or("", |layer| layer.word_at(position));
        out.write_all(b"\t")?;
        out.write_all(escape::tsv(if value.is_empty() { "_" } else { value }).as_bytes())?;
    }
    Ok(())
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
