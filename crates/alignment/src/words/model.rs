//! A trained word aligner, and how its posteriors become links.

use lexometry_base::{Monitor, Rows, check};
use lexometry_corpus_index::Bitext;
use rayon::prelude::*;

use super::classes::{Classes, Token};
use super::correspondence::Correspondence;
use super::encoded::{Encoded, Window};
use super::generative::{Generative, Piece, Workspace};
use super::{Link, Symmetrization, WordAlignment};
use crate::Result;

const MIN_PROBABILITY: f32 = 0.5;
/// Model 1 shares a link among the repeats of a word, so fewer of its right links reach a half.
const IBM1_MIN_PROBABILITY: f32 = 0.4;

/// What a [`WordAligner`](crate::WordAligner) learned. It holds strings, not a corpus's ids, so it
/// applies to any text in its languages. A word that it never saw is linked by its stem, its
/// spelling and its neighbours.
///
/// ```
/// use lexometry_alignment::{Symmetrization, WordAligner};
/// use lexometry_corpus_index::Bitext;
///
/// let pairs = [("red wine", "vin rouge"), ("wine", "vin"), ("red", "rouge")];
/// let known = Bitext::from_pairs(pairs)?;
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
    /// The share of a link's probability that comes from the words alone, wherever they stand.
    lexical_share: f32,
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
        let min_probability = match &parameters {
            Parameters::Generative(model) if model.jumps.is_none() => IBM1_MIN_PROBABILITY,
            _ => MIN_PROBABILITY,
        };
        Self {
            classes,
            parameters,
            decoding: Decoding {
                symmetrization,
                min_probability,
                lexical_share: 0.0,
                monitor,
            },
        }
    }

    /// How the two directions are joined.
    pub fn symmetrization(mut self, symmetrization: Symmetrization) -> Self {
        self.decoding.symmetrization = symmetrization;
        self
    }

    /// The probability that a link must exceed under [`Symmetrization::Posterior`]: 0.5 by default,
    /// and 0.4 for IBM model 1. Less gives more links, and more wrong ones.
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

    /// Every link whose probability exceeds `min_probability`, where `lexical_share` of that is its
    /// posterior with no regard to word order.
    pub(crate) fn links_above(
        &self,
        bitext: &Bitext,
        min_probability: f32,
        lexical_share: f32,
        monitor: &Monitor,
    ) -> Result<WordAlignment> {
        let decoding = Decoding {
            symmetrization: Symmetrization::Posterior,
            min_probability,
            lexical_share,
            monitor: monitor.clone(),
        };
        self.decode(&Encoded::new(bitext, &self.classes), &decoding)
    }

    pub(super) fn align_encoded(&self, text: &Encoded) -> Result<WordAlignment> {
        self.decode(text, &self.decoding)
    }

    fn decode(&self, text: &Encoded, decoding: &Decoding) -> Result<WordAlignment> {
        const BATCH: usize = 1 << 13;
        check::range("min_probability", decoding.min_probability, 0.0..=1.0)?;
        let mut rows = Rows::default();
        for start in (0..text.len()).step_by(BATCH) {
            decoding
                .monitor
                .report("linking words", start, text.len())?;
            let batch = (start..text.len().min(start + BATCH)).into_par_iter();
            let links = batch.map_init(Workspace::default, |work, row| {
                self.links(text.pair(row), decoding, work)
            });
            for links in links.collect::<Vec<_>>() {
                rows.push(links);
            }
        }
        Ok(WordAlignment(rows))
    }

    fn links(&self, pair: [&[Token]; 2], decoding: &Decoding, work: &mut Workspace) -> Vec<Link> {
        let mut links = Vec::with_capacity(pair[0].len());
        for window in Window::covering(pair.map(<[_]>::len)) {
            let piece = window.of(pair);
            self.infer(piece, work);
            let [first_source, first_target] =
                window.words.each_ref().map(|words| words.start as u32);
            let found = match &self.parameters {
                Parameters::Generative(model) if decoding.lexical_share > 0.0 => {
                    decoding.blended_links(model, piece, work)
                }
                _ => decoding.links(work, piece.map(<[_]>::len)),
            };
            for mut link in found {
                link.source += first_source;
                link.target += first_target;
                if window.decides.contains(&(link.source as usize)) {
                    links.push(link);
                }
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
    /// The links of the piece in the workspace, which has so many words on each side.
    fn links(&self, work: &Workspace, lens: [usize; 2]) -> Vec<Link> {
        match self.symmetrization {
            Symmetrization::Posterior => probable_links(work, lens, self.min_probability),
            other => {
                let [forward, reverse] = likeliest_links(work, lens);
                other.join(&forward, &reverse)
            }
        }
    }

    /// The links of the piece in the workspace, by a blend of their posteriors with and without
    /// word order.
    fn blended_links(&self, model: &Generative, piece: Piece, work: &mut Workspace) -> Vec<Link> {
        let [sources, targets] = piece.map(<[_]>::len);
        let cells =
            (0..sources).flat_map(|source| (0..targets).map(move |target| (source, target)));
        let mut links = Vec::from_iter(cells.map(|(source, target)| link(work, source, target)));
        model.infer_without_order(piece, work);
        links.retain_mut(|it| {
            let lexical = link(work, it.source as usize, it.target as usize).probability;
            it.probability += self.lexical_share * (lexical - it.probability);
            it.probability > self.min_probability
        });
        links.shrink_to_fit();
        links
    }
}

fn link(work: &Workspace, source: usize, target: usize) -> Link {
    let [forward, reverse] = work.posteriors(source, target);
    Link {
        source: source as u32,
        target: target as u32,
        probability: ((forward + reverse) / 2.0).min(1.0),
    }
}

/// The links whose mean posterior in the two directions exceeds `min_probability`.
fn probable_links(
    work: &Workspace,
    [sources, targets]: [usize; 2],
    min_probability: f32,
) -> Vec<Link> {
    let [forward, reverse] = &work.lattices;
    let mut links = Vec::with_capacity(sources + targets);
    for source in 0..sources {
        for (target, back) in reverse.posteriors(source).iter().enumerate() {
            if (forward.posterior(target, source) + back) / 2.0 > min_probability {
                links.push(link(work, source, target));
            }
        }
    }
    links
}

/// The likeliest link of each target word, and that of each source word.
fn likeliest_links(work: &Workspace, [sources, targets]: [usize; 2]) -> [Vec<Link>; 2] {
    let [forward, reverse] = &work.lattices;
    let of_target = |target| Some(link(work, likeliest(forward.posteriors(target))?, target));
    let of_source = |source| Some(link(work, source, likeliest(reverse.posteriors(source))?));
    let mut of_targets: Vec<Link> = (0..targets).filter_map(of_target).collect();
    of_targets.sort_by_key(Link::ends);
    [of_targets, (0..sources).filter_map(of_source).collect()]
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
