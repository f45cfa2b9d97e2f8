//! The result of sentence alignment.

use std::{io::Write, ops::Range};

use lexometry_corpus_index::{Bitext, Corpus, CorpusBuilder, Span, Token, View};
use serde::{Deserialize, Serialize};

use crate::Result;

/// Sentences that translate each other, or one sentence that has no translation.
///
/// ```
/// let bead = lexometry_alignment::Bead { source: 0..2, target: 2..3, confidence: 0.9 };
/// assert_eq!(bead.to_string(), "0,1\t2");
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bead {
    /// The numbers of its source sentences, from zero.
    pub source: Range<usize>,
    /// The numbers of its target sentences.
    pub target: Range<usize>,
    /// The model's probability that exactly this bead is right.
    pub confidence: f32,
}

impl Bead {
    /// Whether both sides have a sentence.
    pub fn is_paired(&self) -> bool {
        !self.source.is_empty() && !self.target.is_empty()
    }

    pub(super) fn shape(&self) -> [usize; 2] {
        [self.source.len(), self.target.len()]
    }

    pub(super) fn end(&self) -> [usize; 2] {
        [self.source.end, self.target.end]
    }
}

/// Each side's numbers with commas between them, and a tab between the sides.
impl std::fmt::Display for Bead {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let list = |side: &Range<usize>| {
            side.clone()
                .map(|it| it.to_string())
                .collect::<Vec<_>>()
                .join(",")
        };
        write!(f, "{}\t{}", list(&self.source), list(&self.target))
    }
}

/// Two documents as a sequence of beads. Every sentence is in exactly one.
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// let source = Corpus::from_segments(["It rains.", "We stay at home today."])?;
/// let target = Corpus::from_segments(["Il pleut.", "Nous restons à la maison."])?;
/// let aligned = lexometry_alignment::SentenceAligner::new().align_lines(&source, &target)?;
/// assert_eq!(aligned.text(&aligned.beads()[0]), ("It rains.".into(), "Il pleut.".into()));
/// assert_eq!(aligned.to_bitext()?.len(), 2);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct SentenceAlignment {
    pub(super) views: [View; 2],
    pub(super) sentences: [Vec<Span>; 2],
    pub(super) beads: Vec<Bead>,
}

impl SentenceAlignment {
    /// The beads, in the documents' order.
    pub fn beads(&self) -> &[Bead] {
        &self.beads
    }

    /// Each of the [beads](Self::beads).
    pub fn iter(&self) -> std::slice::Iter<'_, Bead> {
        self.beads.iter()
    }

    /// The number of beads.
    pub fn len(&self) -> usize {
        self.beads.len()
    }

    /// Whether there is no bead.
    pub fn is_empty(&self) -> bool {
        self.beads.is_empty()
    }

    /// Keeps only some beads, such as the confident ones.
    pub fn retain(&mut self, keep: impl FnMut(&Bead) -> bool) {
        self.beads.retain(keep);
    }

    /// Where a bead's source and target sentences are in their corpora.
    ///
    /// # Panics
    /// If the bead is not of these documents.
    pub fn spans(&self, bead: &Bead) -> (&[Span], &[Span]) {
        (
            &self.sentences[0][bead.source.clone()],
            &self.sentences[1][bead.target.clone()],
        )
    }

    /// A bead's source and target text.
    ///
    /// # Panics
    /// If the bead is not of these documents.
    pub fn text(&self, bead: &Bead) -> (String, String) {
        let text = |view: &View, sentences| {
            let mut text = String::new();
            for (sentence, space_before) in spaced(view.corpus(), sentences) {
                text.extend(space_before.then_some(' '));
                text += &view.corpus().text(sentence);
            }
            text
        };
        let (source, target) = self.spans(bead);
        (text(&self.views[0], source), text(&self.views[1], target))
    }

    /// A pair for each bead, with the documents' own tokens and layers. A sentence with no
    /// translation faces an empty segment. The bitext can be written as TMX or TSV.
    ///
    /// # Errors
    /// If a corpus cannot be built.
    pub fn to_bitext(&self) -> Result<Bitext> {
        let [source, target] = self.views.each_ref().map(View::corpus);
        let sides = self.beads.iter().map(|bead| self.spans(bead));
        let source = regroup(source, sides.clone().map(|(sentences, _)| sentences))?;
        let target = regroup(target, sides.map(|(_, sentences)| sentences))?;
        Bitext::new(source, target)
    }

    /// Writes a bead a line, such as `0,1<TAB>2`.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_beads(&self, mut out: impl Write) -> Result<()> {
        self.beads
            .iter()
            .try_for_each(|bead| writeln!(out, "{bead}"))?;
        Ok(out.flush()?)
    }
}

impl<'a> IntoIterator for &'a SentenceAlignment {
    type Item = &'a Bead;
    type IntoIter = std::slice::Iter<'a, Bead>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// As a list of [`Bead`]s.
impl Serialize for SentenceAlignment {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

/// Sentences, each with whether a space goes before it: not first, and not in Chinese or Japanese.
fn spaced(corpus: &Corpus, sentences: &[Span]) -> impl Iterator<Item = (Span, bool)> {
    let is_unspaced = |span: Span| {
        span.positions()
            .any(|at| corpus.word(at).contains(lexometry_language::is_cjk))
    };
    sentences.iter().enumerate().map(move |(at, &span)| {
        (
            span,
            at > 0 && !(is_unspaced(sentences[at - 1]) && is_unspaced(span)),
        )
    })
}

/// A corpus with a segment for each group of sentences.
fn regroup<'a>(corpus: &Corpus, groups: impl Iterator<Item = &'a [Span]>) -> Result<Corpus> {
    let words = corpus.view().case(lexometry_corpus_index::Case::Written);
    let layers = corpus
        .layers()
        .filter(|&name| name != words.layer_name())
        .map(|name| words.layer(name));
    let layers = layers.collect::<Result<Vec<_>, _>>()?;
    let mut builder = CorpusBuilder::new();
    builder.record_tokenizer(corpus.tokenizer());
    if let Some(language) = corpus.language() {
        builder.set_language(language.clone());
    }
    for group in groups {
        for (sentence, space_before) in spaced(corpus, group) {
            for at in sentence.positions() {
                let value_in = |layer| (View::layer_name(layer), layer.word_at(at));
                let values: Vec<_> = layers.iter().map(value_in).collect();
                let space_before = if at == sentence.start {
                    space_before
                } else {
                    words.stream().space_before(at)
                };
                builder.push_token(Token {
                    space_before,
                    layers: &values,
                    ..Token::new(corpus.word(at))
                });
            }
            builder.end_sentence();
        }
        builder.end_segment();
    }
    builder.finish()
}
