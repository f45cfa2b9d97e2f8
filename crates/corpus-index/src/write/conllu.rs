//! Writing CoNLL-U.

use std::{
    borrow::Cow,
    io::{BufWriter, Write},
};

use lexometry_base::escape;

use crate::{Case, Corpus, Position, Result, Span, View};

/// The layers that fill the columns from FORM to DEPREL.
const LAYERS: [&str; 7] = ["word", "lemma", "pos", "xpos", "feats", "head", "deprel"];
const NO_SPACE: &str = "SpaceAfter=No";

/// Writes any corpus as CoNLL-U, with its `pos` layer as UPOS and the attributes of each sentence
/// as comments. Layers that have no column go into MISC as `name=value`. Sentences that have no
/// `sent_id` are numbered from 1.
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
    let has_no_column = |name: &&str| !LAYERS.contains(name) && *name != "misc";
    let further = corpus.layers().filter(has_no_column);
    let mut writer = Writer {
        further: further
            .map(|name| words.layer(name))
            .collect::<Result<_>>()?,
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
    further: Vec<View>,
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
        let misc = misc(&self.misc, &self.further, position, is_joined);
        Ok(writeln!(self.out, "\t_\t{}", escape::tsv(&misc))?)
    }
}

fn misc<'a>(
    own: &'a Option<View>,
    further: &[View],
    position: Position,
    is_joined: bool,
) -> Cow<'a, str> {
    let mut misc = Cow::from(value_at(own, position));
    let is_marked = misc.contains(NO_SPACE);
    let mut add = |item: Cow<'static, str>| match &*misc {
        "_" => misc = item,
        _ => misc.to_mut().extend(["|", &item]),
    };
    for layer in further {
        let (name, value) = (layer.layer_name(), layer.word_at(position));
        if !["", "_"].contains(&value) {
            // Universal Dependencies writes a bar inside a value in this way.
            add(format!("{name}={}", value.replace('|', "\\p")).into());
        }
    }
    if is_joined && !is_marked {
        add(NO_SPACE.into());
    }
    misc
}

fn value_at(layer: &Option<View>, position: Position) -> &str {
    let value = layer.as_ref().map(|layer| layer.word_at(position));
    value.filter(|value| !value.is_empty()).unwrap_or("_")
}
