//! From groups of sentences to the segments of a bitext.

use lexometry_corpus_index::{Bitext, Case, Corpus, CorpusBuilder, Span, Token, View};

use crate::{Result, sides::both};

/// The sentences, or parts of them, that make one pair.
#[derive(Clone)]
pub(super) struct Unit {
    pub(super) sides: [Vec<Span>; 2],
    pub(super) confidence: f32,
}

/// The text of some sentences.
pub(super) fn joined(corpus: &Corpus, sentences: &[Span]) -> String {
    let mut text = String::new();
    for (sentence, space_before) in spaced(corpus, sentences) {
        text.extend(space_before.then_some(' '));
        text += &corpus.text(sentence);
    }
    text
}

/// Sentences, each with whether a space goes before it: not first, and not in Chinese or Japanese.
fn spaced(corpus: &Corpus, sentences: &[Span]) -> impl Iterator<Item = (Span, bool)> {
    let is_unspaced = |span: Span| {
        span.positions()
            .any(|at| corpus.word(at).contains(lexometry_language::is_cjk))
    };
    sentences.iter().enumerate().map(move |(at, &span)| {
        let is_written_spaced = corpus.written().space_before(span.start)
            && !corpus.written().starts_segment(span.start);
        (
            span,
            at > 0 && (is_written_spaced || !(is_unspaced(sentences[at - 1]) && is_unspaced(span))),
        )
    })
}

pub(super) fn regroup(views: &[View; 2], units: &[Unit]) -> Result<Bitext> {
    let [source, target] = both(|side| regroup_side(views[side].corpus(), units, side));
    Bitext::new(source?, target?)
}

/// A corpus with a segment for each unit, which keeps its document, file and line.
fn regroup_side(corpus: &Corpus, units: &[Unit], side: usize) -> Result<Corpus> {
    let words = corpus.view().case(Case::Written);
    let further = corpus.layers().filter(|&name| name != words.layer_name());
    let layers = further
        .map(|name| words.layer(name))
        .collect::<Result<Vec<_>>>()?;
    let files = corpus.attributes().iter().find(|it| it.name() == "file");
    let mut builder = CorpusBuilder::new();
    builder.record_tokenizer(corpus.tokenizer());
    if let Some(language) = corpus.language() {
        builder.set_language(language.clone());
    }
    let mut document = None;
    for Unit { sides, confidence } in units {
        if let Some(&first) = sides[side].first() {
            let (own, place) = (corpus.document_at(first.start), corpus.locate(first));
            if document.replace(own) != Some(own) {
                builder.start_document(&place.document);
            }
            let file = files.and_then(|it| it.value_at(first.start));
            builder
                .set_attribute("file", file.unwrap_or_default())
                .set_line(place.line);
        }
        builder.set_attribute("confidence", &format!("{confidence:.3}"));
        for (sentence, space_before) in spaced(corpus, &sides[side]) {
            copy_sentence(&words, &layers, sentence, space_before, &mut builder);
        }
        builder.end_segment();
    }
    builder.finish()
}

fn copy_sentence(
    words: &View,
    layers: &[View],
    sentence: Span,
    is_spaced: bool,
    builder: &mut CorpusBuilder,
) {
    for at in sentence.positions() {
        let value_in = |layer| (View::layer_name(layer), layer.word_at(at));
        let values: Vec<_> = layers.iter().map(value_in).collect();
        let is_first = at == sentence.start;
        builder.push_token(Token {
            space_before: if is_first {
                is_spaced
            } else {
                words.stream().space_before(at)
            },
            layers: &values,
            ..Token::new(words.corpus().word(at))
        });
    }
    builder.end_sentence();
}
