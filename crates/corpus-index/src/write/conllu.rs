//! Writing CoNLL-U.

use std::io::{BufWriter, Write};

use lexometry_base::escape;

use crate::{Case, Corpus, Position, Result, Span, View};

/// The layers that fill the columns from FORM to DEPREL.
const LAYERS: [&str; 7] = ["word", "lemma", "pos", "xpos", "feats", "head", "deprel"];
const NO_SPACE: &str = "SpaceAfter=No";

/// Writes any corpus as CoNLL-U, with its `pos` layer as UPOS and the attributes of each sentence
/// as comments. Sentences that have no `sent_id` are numbered from 1.
///
/// ```
/// use lexometry_corpus_index::{Corpus, write_conllu};
///
/// let corpus = Corpus::from_segments(["Go!"])?.with_layer("pos", ["VERB", "PUNCT"])?;
/// let mut out = Vec::new();
/// write_conllu(&corpus, &mut out)?;
/// let text = String::from_utf8_lossy(&out);
/// assert!(text.contains("1\tGo\t_\tVERB\t_\t_\t_\t_\t_\tSpaceAfter=No\n"));
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
pub fn write_conllu(corpus: &Corpus, out: impl Write) -> Result<()> {
    let words = corpus.view().case(Case::Written);
    let mut writer = Writer {
        corpus,
        layers: LAYERS.map(|name| words.layer(name).ok()),
        misc: words.layer("misc").ok(),
        out: BufWriter::new(out),
    };
    let mut contractions = corpus.contractions().peekable();
    for (number, sentence) in (1..).zip(corpus.sentences()) {
        writer.comments(sentence, number)?;
        let mut contracted_until = sentence.start;
        for (id, position) in (1..).zip(sentence.positions()) {
            if let Some((span, form)) = contractions.next_if(|(span, _)| span.start == position) {
                writer.contraction(id, span, form)?;
                contracted_until = span.end;
            }
            // The words of a contraction leave their spacing to its line.
            let is_joined = position >= contracted_until && writer.is_joined(position);
            writer.word(id, position, is_joined)?;
        }
        writeln!(writer.out)?;
    }
    Ok(writer.out.flush()?)
}

struct Writer<'a, W> {
    corpus: &'a Corpus,
    layers: [Option<View>; LAYERS.len()],
    misc: Option<View>,
    out: W,
}

impl<W: Write> Writer<'_, W> {
    fn comments(&mut self, sentence: Span, number: usize) -> Result<()> {
        let corpus = self.corpus;
        let document = corpus.document_at(sentence.start);
        let name = corpus.document_name(document);
        if corpus.document(document).start == sentence.start {
            self.comment("newdoc id", name)?;
        }
        let segment = corpus.segment(corpus.segment_at(sentence.start));
        if segment.start == sentence.start && segment != sentence {
            writeln!(self.out, "# newpar")?;
        }
        let mut values: Vec<_> = corpus
            .attributes()
            .iter()
            .filter_map(|it| Some((it.name(), it.value_throughout(sentence)?)))
            .filter(|&(key, value)| key != "text" && (key, value) != ("file", name))
            .collect();
        match values.iter().position(|&(key, _)| key == "sent_id") {
            Some(at) if segment == sentence => self.comment("sent_id", values[at].1)?,
            _ => self.comment("sent_id", &number.to_string())?,
        }
        values.retain(|&(key, _)| key != "sent_id");
        for (key, value) in values {
            self.comment(key, value)?;
        }
        self.comment("text", &corpus.text(sentence))
    }

    fn comment(&mut self, key: &str, value: &str) -> Result<()> {
        let (key, value) = (escape::tsv(key), escape::tsv(value));
        Ok(writeln!(self.out, "# {key} = {value}")?)
    }

    /// Whether the next token follows without a space.
    fn is_joined(&self, position: Position) -> bool {
        let stream = self.corpus.written();
        !stream.ends_segment(position) && !stream.space_before(position + 1)
    }

    fn contraction(&mut self, first: usize, span: Span, form: &str) -> Result<()> {
        let (last, form) = (first + span.len() - 1, escape::tsv(form));
        let misc = if self.is_joined(span.end - 1) {
            NO_SPACE
        } else {
            "_"
        };
        Ok(writeln!(
            self.out,
            "{first}-{last}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}"
        )?)
    }

    fn word(&mut self, id: usize, position: Position, is_joined: bool) -> Result<()> {
        write!(self.out, "{id}")?;
        for layer in &self.layers {
            write!(self.out, "\t{}", escape::tsv(value_at(layer, position)))?;
        }
        let misc = escape::tsv(value_at(&self.misc, position));
        match &*misc {
            "_" if is_joined => writeln!(self.out, "\t_\t{NO_SPACE}")?,
            _ if is_joined && !misc.contains(NO_SPACE) => {
                writeln!(self.out, "\t_\t{misc}|{NO_SPACE}")?;
            }
            _ => writeln!(self.out, "\t_\t{misc}")?,
        }
        Ok(())
    }
}

fn value_at(layer: &Option<View>, position: Position) -> &str {
    let value = layer.as_ref().map(|layer| layer.word_at(position));
    value.filter(|value| !value.is_empty()).unwrap_or("_")
}
