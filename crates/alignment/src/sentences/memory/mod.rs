//! From beads to a translation memory.

mod partial;

use std::{fmt, slice};

use foldhash::HashSet;
use lexometry_base::check;
use lexometry_corpus_index::{Bitext, Span};
use partial::Untranslated;
use serde::Serialize;

use super::SentenceAlignment;
use super::regroup::{Unit, regroup};
use crate::Result;

/// Chooses the beads that belong in a translation memory. By default it leaves out those with an
/// empty side, untranslated copies, doubtful ones and duplicates.
///
/// ```
/// use lexometry_alignment::{MemoryFilter, SentenceAligner};
/// use lexometry_corpus_index::Corpus;
///
/// let source = Corpus::from_segments(["Save it.", "Not yet translated.", "Save it."])?;
/// let target = Corpus::from_segments(["Sauvez-le.", "Not yet translated.", "Sauvez-le."])?;
/// let aligned = SentenceAligner::new().align(&source, &target)?;
/// let memory = aligned.to_memory()?;
/// assert_eq!(memory.bitext.len(), 1);
/// assert_eq!((memory.left_out.copies, memory.left_out.duplicates), (1, 1));
/// assert_eq!(MemoryFilter::new().keep_duplicates(true).apply(&aligned)?.bitext.len(), 2);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct MemoryFilter {
    min_confidence: f32,
    keeps_empty: bool,
    keeps_copies: bool,
    keeps_duplicates: bool,
}

/// A translation memory. See [`MemoryFilter`] for an example.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Memory {
    /// The units, with the attributes `file` and `confidence`. It can be written as TMX or TSV.
    pub bitext: Bitext,
    /// What is not in it.
    pub left_out: LeftOut,
}

/// The numbers of beads that were left out of a [`Memory`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// Those with an empty side.
    pub empty: usize,
    /// Those whose sides are the same but for case, spaces and punctuation. Copies in which a few
    /// words are translated count too, and those words are kept as a unit.
    pub copies: usize,
    /// Those below the least confidence.
    pub doubtful: usize,
    /// Those whose two sides are those of an earlier unit, or a label that differs from an earlier
    /// one only in its number.
    pub duplicates: usize,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            empty,
            copies,
            doubtful,
            duplicates,
        } = self;
        write!(
            f,
            "{empty} with an empty side, {copies} untranslated copies, \
             {duplicates} duplicates, {doubtful} of low confidence"
        )
    }
}

impl Default for MemoryFilter {
    fn default() -> Self {
        Self::new()
    }
}

impl MemoryFilter {
    /// The default filter.
    pub fn new() -> Self {
        Self {
            min_confidence: 0.3,
            keeps_empty: false,
            keeps_copies: false,
            keeps_duplicates: false,
        }
    }

    /// The least confidence of a translation; 0.3 by default.
    pub fn min_confidence(self, min_confidence: f32) -> Self {
        Self {
            min_confidence,
            ..self
        }
    }

    /// Keeps sentences that have no counterpart, opposite an empty side.
    pub fn keep_empty(self, keeps_empty: bool) -> Self {
        Self {
            keeps_empty,
            ..self
        }
    }

    /// Keeps text that is the same on both sides.
    pub fn keep_copies(self, keeps_copies: bool) -> Self {
        Self {
            keeps_copies,
            ..self
        }
    }

    /// Keeps a pair each time that it occurs.
    pub fn keep_duplicates(self, keeps_duplicates: bool) -> Self {
        Self {
            keeps_duplicates,
            ..self
        }
    }

    /// The memory of an alignment.
    ///
    /// # Errors
    /// If the least confidence is not from 0 to 1, or a corpus cannot be built.
    pub fn apply(&self, aligned: &SentenceAlignment) -> Result<Memory> {
        check::range("min_confidence", self.min_confidence, 0.0..=1.0)?;
        let mut left_out = LeftOut::default();
        let mut units = self.translations(aligned, &mut left_out);
        if !self.keeps_duplicates {
            let (all, mut seen) = (units.len(), HashSet::default());
            units.retain(|unit| seen.insert(identity(aligned, unit)));
            left_out.duplicates = all - units.len();
        }
        Ok(Memory {
            bitext: regroup(&aligned.views, &units)?,
            left_out,
        })
    }

    fn translations(&self, aligned: &SentenceAlignment, left_out: &mut LeftOut) -> Vec<Unit> {
        let untranslated = Untranslated::learn(aligned);
        let stream = aligned.views[0].stream();
        let goes_on = |unit: &Unit, _: &Unit| {
            unit.sides[0]
                .last()
                .is_some_and(|it| !stream.ends_segment(it.end - 1))
        };
        let all: Vec<_> = aligned.iter().map(|bead| aligned.unit(bead)).collect();
        let mut kept = Vec::new();
        for paragraph in all.chunk_by(goes_on) {
            let is_copied = untranslated.is_copied(paragraph);
            for unit in paragraph {
                let may_be_copy = || {
                    !self.keeps_copies
                        && (is_copied || untranslated.is_copied(slice::from_ref(unit)))
                };
                if unit.sides.iter().any(Vec::is_empty) {
                    left_out.empty += usize::from(!self.keeps_empty);
                    kept.extend(self.keeps_empty.then(|| unit.clone()));
                } else if is_copy(aligned.texts(unit)) {
                    left_out.copies += usize::from(!self.keeps_copies);
                    kept.extend(self.keeps_copies.then(|| unit.clone()));
                } else if unit.confidence < self.min_confidence {
                    left_out.doubtful += 1;
                } else if may_be_copy()
                    && let Some(parts) = untranslated.translated_parts(unit)
                {
                    left_out.copies += 1;
                    kept.extend(parts);
                } else {
                    kept.push(unit.clone());
                }
            }
        }
        kept
    }
}

fn is_copy([source, target]: [String; 2]) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
    }
    letters(&source).eq(letters(&target))
}

/// What a unit has in common with its duplicates. The number of a label that leads a heading, such
/// as `Figure 4.2.`, is not part of that.
fn identity(aligned: &SentenceAlignment, unit: &Unit) -> [String; 2] {
    let texts = aligned.texts(unit);
    let stream = aligned.views[0].corpus().written();
    let leads_paragraph =
        |it: &Span| stream.starts_segment(it.start) && !stream.ends_segment(it.end - 1);
    let is_label = matches!(&unit.sides[0][..], [sentence] if leads_paragraph(sentence))
        && texts[0].split_whitespace().count() == 2
        && texts[0].trim_end_matches('.').ends_with(char::is_numeric);
    match is_label {
        true => texts.map(|text| text.replace(|c: char| c.is_numeric() || c == '.', "")),
        false => texts,
    }
}
