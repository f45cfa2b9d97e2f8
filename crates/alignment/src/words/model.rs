//! A trained word aligner, and how its posteriors become links.

use lexometry_corpus_index::{Bitext, Monitor};
use rayon::prelude::*;

use super::classes::{Classes, Token};
use super::correspondence::Correspondence;
use super::encoded::{Encoded, Window};
use super::generative::{Generative, Workspace};
use super::{Link, Symmetrization, WordAlignment};
use crate::rows::Rows;
use crate::{Error, Result};

/// What a [`WordAligner`](crate::WordAligner) learned. It holds strings, not a corpus's ids, so it
/// applies to any text in its languages. A word that it never saw is linked by its stem, its
/// spelling and its neighbours.
///
/// ```
/// use lexometry_alignment::{Symmetrization, WordAligner};
/// use lexometry_corpus_index::Bitext;
///
/// let known = Bitext::from_pairs([("red wine", "vin rouge"), ("wine", "vin"), ("red", "rouge")])?;
/// let model = WordAligner::new().train(&known)?.symmetrization(Symmetrization::Intersection);
/// let links = model.align(&Bitext::from_pairs([("wine 1985", "vin 1985")])?)?;
/// assert_eq!(links.links(0).len(), 2);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Clone)]
pub struct WordModel {
    pub(super) classes: [Classes; 2],
    pub(super) parameters: Parameters,
    decoding: Decoding,
}

/// How links are chosen.
#[derive(Debug, Clone)]
struct Decoding {
    symmetrization: Symmetrization,
    min_probability: f32,
    monitor: Monitor,
}

#[derive(Debug, Clone)]
pub(super) enum Parameters {
    Generative(Box<Generative>),
    Correspondence(Box<Correspondence>),
}

impl WordModel {
    pub(super) fn new(classes: [Classes; 2], parameters: Parameters) -> Self {
        let (symmetrization, monitor) = Default::default();
        Self {
            classes,
            parameters,
            decoding: Decoding {
                symmetrization,
                min_probability: 0.5,
                monitor,
            },
        }
    }

    /// How the two directions are joined.
    pub fn symmetrization(mut self, symmetrization: Symmetrization) -> Self {
        self.decoding.symmetrization = symmetrization;
        self
    }

    /// The probability that a link must exceed under [`Symmetrization::Posterior`]: 0.5 by default.
    /// Less gives more links, and more wrong ones.
    pub fn min_probability(mut self, min_probability: f32) -> Self {
        self.decoding.min_probability = min_probability;
        self
    }

    /// Where to report progress.
    pub fn progress(mut self, progress: impl Into<Monitor>) -> Self {
        self.decoding.monitor = progress.into();
        self
    }

    /// Links the words of each pair. Every pair keeps its row, however long or empty.
    ///
    /// # Errors
    /// If `min_probability` is not between 0 and 1, or the work is cancelled.
    pub fn align(&self, bitext: &Bitext) -> Result<WordAlignment> {
        self.align_encoded(&Encoded::new(bitext, &self.classes))
    }

    /// Every link whose probability exceeds `min_probability`.
    pub(crate) fn links_above(
        &self,
        bitext: &Bitext,
        min_probability: f32,
        monitor: &Monitor,
    ) -> Result<WordAlignment> {
        let decoding = Decoding {
            symmetrization: Symmetrization::Posterior,
            min_probability,
            monitor: monitor.clone(),
        };
        self.decode(&Encoded::new(bitext, &self.classes), &decoding)
    }

    pub(super) fn align_encoded(&self, text: &Encoded) -> Result<WordAlignment> {
        self.decode(text, &self.decoding)
    }

    fn decode(&self, text: &Encoded, decoding: &Decoding) -> Result<WordAlignment> {
        const BATCH: usize = 1 << 13;
        let valid = (0.0..=1.0).contains(&decoding.min_probability);
        Error::check(
            "min_probability",
            decoding.min_probability,
            valid,
            "between 0 and 1",
        )?;
        let mut rows = Rows::default();
        for start in (0..text.len()).step_by(BATCH) {
            decoding
                .monitor
                .report("linking words", start, text.len())?;
            let batch = (start..text.len().min(start + BATCH)).into_par_iter();
            let links = batch.map_init(Workspace::default, |work, row| {
                self.links(text.pair(row), decoding, work)
            });
            links
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|links| rows.push(links));
        }
        Ok(WordAlignment(rows))
    }

    fn links(&self, pair: [&[Token]; 2], decoding: &Decoding, work: &mut Workspace) -> Vec<Link> {
        let mut links = Vec::with_capacity(pair[0].len());
        for window in Window::covering(pair.map(<[_]>::len)) {
            let piece = window.of(pair);
            self.infer(piece, work);
            for link in decoding.links(work, piece.map(<[_]>::len)) {
                let [source, target] =
                    [0, 1].map(|side| link.ends()[side] + window.words[side].start as u32);
                links.extend(window.decides.contains(&(source as usize)).then_some(Link {
                    source,
                    target,
                    ..link
                }));
            }
        }
        links
    }

    fn infer(&self, piece: [&[Token]; 2], work: &mut Workspace) {
        match &self.parameters {
            Parameters::Generative(model) => model.infer(piece, work, None),
            Parameters::Correspondence(model) => model.infer(piece, work),
        }
    }
}

impl Decoding {
    fn links(&self, work: &Workspace, [sources, targets]: [usize; 2]) -> Vec<Link> {
        let link = |i: usize, j: usize| {
            let [forward, reverse] = work.posteriors(i, j);
            Link {
                source: i as u32,
                target: j as u32,
                probability: ((forward + reverse) / 2.0).min(1.0),
            }
        };
        if self.symmetrization == Symmetrization::Posterior {
            let mut links = Vec::with_capacity(sources + targets);
            for i in 0..sources {
                for (j, reverse) in work.lattices[1].posteriors(i).iter().enumerate() {
                    if (work.lattices[0].posterior(j, i) + reverse) / 2.0 > self.min_probability {
                        links.push(link(i, j));
                    }
                }
            }
            return links;
        }
        let origin =
            |hidden: usize, observed| likeliest(work.lattices[hidden].posteriors(observed));
        let mut forward: Vec<Link> = (0..targets)
            .filter_map(|j| Some(link(origin(0, j)?, j)))
            .collect();
        forward.sort_by_key(Link::ends);
        let reverse: Vec<Link> = (0..sources)
            .filter_map(|i| Some(link(i, origin(1, i)?)))
            .collect();
        self.symmetrization.join(&forward, &reverse)
    }
}

/// The likeliest word for another to come from, unless it more likely comes from nothing.
fn likeliest(posteriors: &[f32]) -> Option<usize> {
    let (word, &posterior) = posteriors
        .iter()
        .enumerate()
        .max_by(|a, b| a.1.total_cmp(b.1))?;
    (posterior > 1.0 - posteriors.iter().sum::<f32>()).then_some(word)
}

impl std::fmt::Debug for WordModel {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let classes = self.classes.each_ref().map(Classes::len);
        f.debug_struct("WordModel")
            .field("classes", &classes)
            .field("decoding", &self.decoding)
            .finish_non_exhaustive()
    }
}
