//! Sentence alignment.

mod anchors;
mod band;
mod batch;
mod beads;
mod confidence;
mod copies;
mod cue_pairs;
mod document;
mod layout;
mod length;
mod lexical;
mod locate;
mod meaning;
mod memory;
mod pairing;
mod passes;
mod priors;
mod regroup;

mod search;
mod side;
mod vectors;

use std::sync::Arc;

use batch::{Batch, with_gaps};
pub use beads::{Bead, SentenceAlignment};
use document::Cues;
use lexometry_base::{Monitor, names};
use lexometry_corpus_index::{Encoder, View};
pub use memory::{LeftOut, Memory, MemoryFilter};
pub use pairing::{DocumentPair, DocumentPairs};
use priors::Priors;
use side::{Side, Splitting};
use vectors::SentenceVectors;

use crate::{Error, Result, WordPairs};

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
/// Two corpora that were each read from a folder or several files are first paired file by file;
/// see [`DocumentPairs`].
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
    wide_beads: bool,
    dictionary: WordPairs,
    encoder: Option<Arc<dyn Encoder>>,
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

    /// Whether Gale and Church's and Wu's methods may also match one sentence with three, at a
    /// prior of 0.01. The papers do not, and the self-learning method always may.
    pub fn wide_beads(self, wide_beads: bool) -> Self {
        Self { wide_beads, ..self }
    }

    /// Translations to look for from the start. Gale and Church's method uses none.
    pub fn dictionary(self, dictionary: WordPairs) -> Self {
        Self { dictionary, ..self }
    }

    /// Also goes by what the sentences mean, wherever lengths and cues leave any doubt. That holds
    /// for the pairing of files too. It needs the self-learning method.
    pub fn encoder(self, encoder: impl Encoder + 'static) -> Self {
        Self {
            encoder: Some(Arc::new(encoder)),
            ..self
        }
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
        self.align_by([source.into(), target.into()], Splitting::Prose)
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
        self.align_by([source.into(), target.into()], Splitting::Lines)
    }

    fn align_by(&self, views: [View; 2], splitting: Splitting) -> Result<SentenceAlignment> {
        if self.encoder.is_some() && self.method != SentenceMethod::SelfLearning {
            return Err(Error::parameter(
                "an encoder needs the method `self-learning`",
            ));
        }
        let sides = pairing::parted(views, splitting)?;
        let vectors = self
            .encoder
            .as_deref()
            .map(|it| SentenceVectors::new(it, &sides, &self.monitor));
        let batch = self.batch(&sides, splitting);
        let (beads, documents) = if sides.iter().all(Side::is_collection) {
            file_by_file(&sides, &batch, vectors.as_ref())?
        } else {
            as_wholes(&sides, &batch, vectors.as_ref())?
        };
        Ok(SentenceAlignment {
            views: sides.each_ref().map(|side| side.view.clone()),
            sentences: sides.map(|side| side.sentences),
            beads,
            documents,
        })
    }

    fn batch(&self, sides: &[Side; 2], splitting: Splitting) -> Batch<'_> {
        let mut cues = Cues::default();
        let documents = sides
            .each_ref()
            .map(|side| cues.document(&side.view, &side.sentences, side.starts(splitting)));
        let mut given = cues.translate(&self.dictionary);
        given.extend((0..cues.len() as u32).map(|cue| [cue, cue]));
        given.sort_unstable();
        Batch {
            documents,
            cues: cues.len(),
            given,
            method: self.method,
            priors: if self.wide_beads {
                Priors::WIDE_GALE_CHURCH
            } else {
                Priors::GALE_CHURCH
            },
            monitor: &self.monitor,
        }
    }
}

fn as_wholes(
    sides: &[Side; 2],
    batch: &Batch,
    vectors: Option<&SentenceVectors>,
) -> Result<(Vec<Bead>, DocumentPairs)> {
    let part = sides.each_ref().map(|side| 0..side.sentences.len());
    let matches = batch
        .align(std::slice::from_ref(&part), None, vectors)?
        .parts
        .remove(0);
    let mut documents = DocumentPairs::default();
    if let [[source], [target]] = sides.each_ref().map(|side| &side.files[..]) {
        documents.pairs.push(DocumentPair {
            source: source.name.clone(),
            target: target.name.clone(),
            score: matches.share,
        });
    }
    let mut beads = Vec::new();
    with_gaps(matches.beads, part, &mut beads);
    Ok((beads, documents))
}

/// The beads of the paired files, and then those of the files left over.
fn file_by_file(
    sides: &[Side; 2],
    batch: &Batch,
    vectors: Option<&SentenceVectors>,
) -> Result<(Vec<Bead>, DocumentPairs)> {
    let (mut beads, mut documents) = (Vec::new(), DocumentPairs::default());
    let mut left_over = sides
        .each_ref()
        .map(|side| Vec::from_iter(side.files.iter().map(Some)));
    for paired in pairing::pair_files(sides, batch, vectors)? {
        let [source, target] = [0, 1].map(|side| {
            left_over[side][paired.files[side]] = None;
            sides[side].files[paired.files[side]].name.clone()
        });
        documents.pairs.push(DocumentPair {
            source,
            target,
            score: paired.matches.share,
        });
        with_gaps(
            paired.matches.beads,
            pairing::part(sides, paired.files),
            &mut beads,
        );
    }
    for file in left_over[0].iter().flatten() {
        documents.unpaired_sources.push(file.name.clone());
        with_gaps(Vec::new(), [file.sentences.clone(), 0..0], &mut beads);
    }
    for file in left_over[1].iter().flatten() {
        documents.unpaired_targets.push(file.name.clone());
        with_gaps(Vec::new(), [0..0, file.sentences.clone()], &mut beads);
    }
    Ok((beads, documents))
}
