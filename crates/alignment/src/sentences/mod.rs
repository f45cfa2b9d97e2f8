//! Sentence alignment.

mod anchors;
mod band;
mod beads;
mod cue_pairs;
mod document;
mod length;
mod lexical;
mod passes;
mod priors;
mod search;

pub use beads::{Bead, SentenceAlignment};
use document::Cues;
use lexometry_base::{Monitor, names};
use lexometry_corpus_index::{Span, View};
use passes::Passes;

use crate::{Result, WordPairs};

/// How beads are scored. All estimate the ratio of lengths from the texts.
///
/// ```
/// use lexometry_alignment::SentenceMethod;
/// assert_eq!("gale-church".parse::<SentenceMethod>()?, SentenceMethod::GaleChurch);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SentenceMethod {
    /// `self-learning`: lengths and cues, with the pairs of cues learned from the documents over
    /// several passes. A bead has up to five sentences on a side.
    #[default]
    SelfLearning,
    /// `gale-church`: lengths in characters alone (Gale and Church, 1993), with up to two
    /// sentences on a side.
    GaleChurch,
    /// `wu`: Gale and Church's model with lexical cues (Wu, 1994), which are the dictionary's
    /// pairs and whatever is spelled alike in both documents.
    Wu,
}

names!(SentenceMethod, "method", {
    SelfLearning = "self-learning",
    GaleChurch = "gale-church",
    Wu = "wu",
});

/// Aligns the sentences of a document and its translation, in time and memory linear in their
/// length. The order of sentences must be the same in both.
///
/// ```
/// use lexometry_alignment::SentenceAligner;
/// use lexometry_corpus_index::Corpus;
///
/// let source = "We met in 1990 in Rome. It rained all day. Then Maria left.";
/// let target = "Wir trafen uns 1990 in Rom, und es regnete nur. Dann ging Maria.";
/// let (source, target) = (Corpus::from_segments([source])?, Corpus::from_segments([target])?);
/// let aligned = SentenceAligner::new().align(&source, &target)?;
/// let beads: Vec<String> = aligned.beads().iter().map(ToString::to_string).collect();
/// assert_eq!(beads, ["0,1\t0", "2\t1"]);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct SentenceAligner {
    method: SentenceMethod,
    dictionary: WordPairs,
    monitor: Monitor,
}

impl SentenceAligner {
    /// The self-learning aligner, with no dictionary.
    pub fn new() -> Self {
        Self::default()
    }

    /// How beads are scored.
    pub fn method(self, method: SentenceMethod) -> Self {
        Self { method, ..self }
    }

    /// Translations to look for from the start. Gale and Church's method uses none.
    pub fn dictionary(self, dictionary: WordPairs) -> Self {
        Self { dictionary, ..self }
    }

    /// Where to report progress.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            monitor: progress.into(),
            ..self
        }
    }

    /// Aligns prose, by the sentences found in it. If one document is empty, each sentence of the
    /// other is a bead by itself.
    ///
    /// # Errors
    /// If the work is cancelled.
    pub fn align(
        &self,
        source: impl Into<View>,
        target: impl Into<View>,
    ) -> Result<SentenceAlignment> {
        self.align_by([source.into(), target.into()], |view| {
            view.sentences().collect()
        })
    }

    /// Aligns text with a sentence a line: each segment that is not empty is one sentence.
    ///
    /// # Errors
    /// If the work is cancelled.
    pub fn align_lines(
        &self,
        source: impl Into<View>,
        target: impl Into<View>,
    ) -> Result<SentenceAlignment> {
        self.align_by([source.into(), target.into()], |view| {
            view.segments().filter(|line| !line.is_empty()).collect()
        })
    }

    fn align_by(
        &self,
        views: [View; 2],
        split: impl Fn(&View) -> Vec<Span>,
    ) -> Result<SentenceAlignment> {
        let sentences = views.each_ref().map(split);
        let alone = |source, target| Bead {
            source,
            target,
            confidence: 1.0,
        };
        let beads = match sentences.each_ref().map(Vec::len) {
            [sources, 0] => (0..sources).map(|at| alone(at..at + 1, 0..0)).collect(),
            [0, targets] => (0..targets).map(|at| alone(0..0, at..at + 1)).collect(),
            _ => self.beads(&views, &sentences)?,
        };
        Ok(SentenceAlignment {
            views,
            sentences,
            beads,
        })
    }

    fn beads(&self, views: &[View; 2], sentences: &[Vec<Span>; 2]) -> Result<Vec<Bead>> {
        let mut cues = Cues::default();
        let documents = [0, 1].map(|side| cues.document(&views[side], &sentences[side]));
        let mut given = cues.translate(&self.dictionary);
        given.extend((0..cues.len() as u32).map(|cue| [cue, cue]));
        given.sort_unstable();
        let passes = Passes {
            documents,
            cues: cues.len(),
            given,
            monitor: &self.monitor,
        };
        match self.method {
            SentenceMethod::SelfLearning => passes.self_learning(),
            SentenceMethod::GaleChurch => passes.gale_church(),
            SentenceMethod::Wu => passes.wu(),
        }
    }
}
