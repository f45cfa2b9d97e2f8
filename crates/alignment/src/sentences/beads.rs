//! The result of sentence alignment.

use std::{io::Write, ops::Range};

use lexometry_corpus_index::{Bitext, Span, View};
use serde::{Deserialize, Serialize};

use super::regroup::{Unit, joined, regroup};
use super::{DocumentPairs, Memory, MemoryFilter};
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
    /// The model's probability that exactly these sentences translate each other. It is zero if a
    /// side is empty or a copy of the other.
    pub confidence: f32,
}

impl Bead {
    /// Whether both sides have a sentence.
    pub fn is_paired(&self) -> bool {
        !self.source.is_empty() && !self.target.is_empty()
    }

    pub(super) fn side(&self, side: usize) -> Range<usize> {
        [&self.source, &self.target][side].clone()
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
    pub(super) documents: DocumentPairs,
}

impl SentenceAlignment {
    /// The beads, in the documents' order.
    pub fn beads(&self) -> &[Bead] {
        &self.beads
    }

    /// The files that were paired, and those left over.
    pub fn documents(&self) -> &DocumentPairs {
        &self.documents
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
        self.texts(&self.unit(bead)).into()
    }

    /// A pair for each bead, with the documents' own tokens and layers, and the attributes `file`
    /// and `confidence`. A sentence with no translation faces an empty segment. For a translator,
    /// [`to_memory`](Self::to_memory) is better.
    ///
    /// # Errors
    /// If a corpus cannot be built.
    pub fn to_bitext(&self) -> Result<Bitext> {
        let units: Vec<_> = self.iter().map(|bead| self.unit(bead)).collect();
        regroup(&self.views, &units)
    }

    /// A translation memory, cleaned by the default [`MemoryFilter`].
    ///
    /// # Errors
    /// If a corpus cannot be built.
    pub fn to_memory(&self) -> Result<Memory> {
        MemoryFilter::new().apply(self)
    }

    /// The file of a bead's source sentences or, if it has none, of its target ones.
    ///
    /// # Panics
    /// If the bead is not of these documents.
    pub fn file(&self, bead: &Bead) -> Option<&str> {
        let side = usize::from(bead.source.is_empty());
        let first = self.sentences[side][bead.side(side)].first()?;
        let mut attributes = self.views[side].corpus().attributes().iter();
        attributes
            .find(|it| it.name() == "file")?
            .value_at(first.start)
    }

    pub(super) fn unit(&self, bead: &Bead) -> Unit {
        let (source, target) = self.spans(bead);
        Unit {
            sides: [source.into(), target.into()],
            confidence: bead.confidence,
        }
    }

    pub(super) fn texts(&self, unit: &Unit) -> [String; 2] {
        [0, 1].map(|side| joined(self.views[side].corpus(), &unit.sides[side]))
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
