//! Pairs of paragraphs, cut into pairs of sentences. Linking words takes time by the cube of a
//! pair's length, and shorter pairs are better evidence too.

use lexometry_alignment::{
    Bead, SentenceAligner,
    sides::{SOURCE, TARGET, both},
};
use lexometry_base::Monitor;
use lexometry_corpus_index::{Bitext, Corpus, CorpusBuilder, Position, Span, Token};

use crate::Result;

/// A pair with more tokens on a side is cut, if it has sentences.
pub(crate) const LONG: usize = 100;
/// How sure the sentence aligner must be of the sentences before a cut.
const MIN_CONFIDENCE: f32 = 0.5;

/// A pair, or a stretch of one.
pub(super) struct Piece {
    pub row: usize,
    pub spans: [Span; 2],
}

/// A sentence of a long pair, and the place of that pair among those given.
struct Sentence {
    span: Span,
    pair: usize,
}

/// The pieces of these rows, in order. Together they hold every token.
pub(super) fn cut(bitext: &Bitext, rows: &[usize], monitor: &Monitor) -> Result<Vec<Piece>> {
    let pairs: Vec<[Span; 2]> = rows.iter().map(|&row| bitext.pair(row).into()).collect();
    let mut cuts = cuts(bitext, &pairs, monitor)?.into_iter().peekable();
    let mut pieces = Vec::with_capacity(rows.len());
    for (pair, (&row, mut rest)) in rows.iter().zip(pairs).enumerate() {
        while let Some((_, ends)) = cuts.next_if(|&(own, _)| own == pair) {
            let spans = [SOURCE, TARGET].map(|side| Span::new(rest[side].start, ends[side]));
            pieces.push(Piece { row, spans });
            rest = [SOURCE, TARGET].map(|side| Span::new(ends[side], rest[side].end));
        }
        pieces.push(Piece { row, spans: rest });
    }
    Ok(pieces)
}

/// The places inside long pairs at which both sides end sentences that translate each other.
fn cuts(
    bitext: &Bitext,
    pairs: &[[Span; 2]],
    monitor: &Monitor,
) -> Result<Vec<(usize, [Position; 2])>> {
    let corpora = bitext.sides().each_ref().map(|view| view.corpus());
    let can_be_cut = |spans: &[Span; 2]| {
        let has_sentences = |side: usize| corpora[side].sentences_in(spans[side]).nth(1).is_some();
        spans.iter().any(|span| span.len() > LONG) && has_sentences(SOURCE) && has_sentences(TARGET)
    };
    let long: Vec<usize> = (0..pairs.len())
        .filter(|&pair| can_be_cut(&pairs[pair]))
        .collect();
    if long.is_empty() {
        return Ok(Vec::new());
    }
    let sentences = both(|side| {
        let of_pair = |&pair: &usize| {
            let spans = corpora[side].sentences_in(pairs[pair][side]);
            spans.map(move |span| Sentence { span, pair })
        };
        long.iter().flat_map(of_pair).collect::<Vec<_>>()
    });
    let [source, target] = both(|side| as_paragraphs(corpora[side], &sentences[side]));
    let alignment = SentenceAligner::new()
        .progress(monitor.clone())
        .align(source?, target?)?;
    let sure = alignment
        .iter()
        .filter(|bead| bead.is_paired() && bead.confidence >= MIN_CONFIDENCE);
    Ok(sure
        .filter_map(|bead| cut_after(bead, &sentences, pairs))
        .collect())
}

/// The pair and the places at which a bead ends, if it ends inside one pair on both sides.
fn cut_after(
    bead: &Bead,
    sentences: &[Vec<Sentence>; 2],
    pairs: &[[Span; 2]],
) -> Option<(usize, [Position; 2])> {
    let lasts = [
        &sentences[SOURCE][bead.source.end - 1],
        &sentences[TARGET][bead.target.end - 1],
    ];
    let (pair, ends) = (lasts[SOURCE].pair, lasts.map(|last| last.span.end));
    let is_inside = |side: usize| lasts[side].pair == pair && ends[side] < pairs[pair][side].end;
    (is_inside(SOURCE) && is_inside(TARGET)).then_some((pair, ends))
}

/// One document with these sentences, and a paragraph for each pair.
fn as_paragraphs(corpus: &Corpus, sentences: &[Sentence]) -> Result<Corpus> {
    let mut builder = CorpusBuilder::new();
    for paragraph in sentences.chunk_by(|a, b| a.pair == b.pair) {
        for sentence in paragraph {
            for at in sentence.span.positions() {
                builder.push_token(Token::new(corpus.word(at)));
            }
            builder.end_sentence();
        }
        builder.end_segment();
    }
    builder.finish()
}
