//! A trained word aligner, and how its posteriors become links.

use std::{ops::Range, sync::Arc};

use lexometry_base::{Monitor, Rows, batches, check};
use lexometry_corpus_index::{Bitext, Encoder};
use rayon::prelude::*;

use super::classes::{Classes, Token};
use super::correspondence::Correspondence;
use super::encoded::{Encoded, Window};
use super::generative::{Generative, Piece, Workspace};
use super::similarity::{self, Subwords};
use super::{Link, Symmetrization, WordAlignment};
use crate::Result;
use crate::vectors::{BATCH_CHARACTERS, Inspector};

const MIN_PROBABILITY: f32 = 0.5;
/// Model 1 shares a link among the repeats of a word, so fewer of its right links reach a half.
const IBM1_MIN_PROBABILITY: f32 = 0.4;
const ENCODER_MIN_PROBABILITY: f32 = 0.3;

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
    min_probability: Option<f32>,
    encoder: Option<Arc<dyn Encoder>>,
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
        Self {
            classes,
            parameters,
            decoding: Decoding {
                symmetrization,
                min_probability: None,
                encoder: None,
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
    /// 0.4 for IBM model 1, and 0.3 with an encoder. Less gives more links, and more wrong ones.
    pub fn min_probability(mut self, min_probability: f32) -> Self {
        self.decoding.min_probability = Some(min_probability);
        self
    }

    /// Also goes by the likeness of the words' vectors, which takes thousands of times as long. It is
    /// not saved with the model.
    pub fn encoder(mut self, encoder: impl Encoder + 'static) -> Self {
        self.decoding.encoder = Some(Arc::new(encoder));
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
    /// If `min_probability` is not between 0 and 1, memory is short, or the work is cancelled.
    pub fn align(&self, bitext: &Bitext) -> Result<WordAlignment> {
        self.align_encoded(bitext, &Encoded::new(bitext, &self.classes)?)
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
            min_probability: Some(min_probability),
            encoder: self.decoding.encoder.clone(),
            lexical_share,
            monitor: monitor.clone(),
        };
        self.decode(bitext, &Encoded::new(bitext, &self.classes)?, &decoding)
    }

    pub(super) fn align_encoded(&self, bitext: &Bitext, text: &Encoded) -> Result<WordAlignment> {
        self.decode(bitext, text, &self.decoding)
    }

    fn decode(
        &self,
        bitext: &Bitext,
        text: &Encoded,
        decoding: &Decoding,
    ) -> Result<WordAlignment> {
        check::range("min_probability", self.threshold(decoding), 0.0..=1.0)?;
        // About a link for each source word, in a list that grows by doubling.
        check::memory(
            "linking words",
            2 * bitext.source().len() * size_of::<Link>(),
        )?;
        let (mut rows, mut inspector) = (Rows::default(), Inspector::default());
        for batch in decoding.batches(text) {
            decoding
                .monitor
                .report("linking words", batch.start, text.len())?;
            let subwords = match &decoding.encoder {
                Some(encoder) => {
                    similarity::encode(&**encoder, bitext, batch.clone(), &mut inspector)?
                }
                None => Vec::new(),
            };
            let links = batch
                .clone()
                .into_par_iter()
                .map_init(Workspace::default, |work, row| {
                    self.links(
                        text.pair(row),
                        subwords.get(row - batch.start),
                        decoding,
                        work,
                    )
                });
            for links in links.collect::<Vec<_>>() {
                rows.push(links);
            }
        }
        Ok(WordAlignment(rows))
    }

    /// The probability that a link must exceed.
    fn threshold(&self, decoding: &Decoding) -> f32 {
        decoding.min_probability.unwrap_or(match &self.parameters {
            _ if decoding.encoder.is_some() => ENCODER_MIN_PROBABILITY,
            Parameters::Generative(model) if model.jumps.is_none() => IBM1_MIN_PROBABILITY,
            _ => MIN_PROBABILITY,
        })
    }

    fn links(
        &self,
        pair: [&[Token]; 2],
        subwords: Option<&Subwords>,
        decoding: &Decoding,
        work: &mut Workspace,
    ) -> Vec<Link> {
        let threshold = self.threshold(decoding);
        let mut links = Vec::with_capacity(pair[0].len());
        for window in Window::covering(pair.map(<[_]>::len)) {
            let piece = window.of(pair);
            self.infer(piece, work);
            let [first_source, first_target] =
                window.words.each_ref().map(|words| words.start as u32);
            let found = match (&self.parameters, subwords) {
                (_, Some(subwords)) => {
                    decoding.similar_links(subwords, &window.words, work, threshold)
                }
                (Parameters::Generative(model), _) if decoding.lexical_share > 0.0 => {
                    decoding.blended_links(model, piece, work, threshold)
                }
                _ => decoding.links(work, piece.map(<[_]>::len), threshold),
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
    /// The runs of pairs between which progress is reported.
    fn batches(&self, text: &Encoded) -> Vec<Range<usize>> {
        const PAIRS: usize = 1 << 13;
        const CHARACTERS_OF_A_WORD: usize = 5;
        if self.encoder.is_some() {
            let words =
                (0..text.len()).map(|row| text.pair(row).iter().map(|it| it.len()).sum::<usize>());
            return batches(
                words.map(|words| words * CHARACTERS_OF_A_WORD),
                BATCH_CHARACTERS,
            );
        }
        let starts = (0..text.len()).step_by(PAIRS);
        starts
            .map(|start| start..text.len().min(start + PAIRS))
            .collect()
    }

    /// The links of the piece in the workspace, which has these words of a pair, given an encoder's
    /// vectors. A direction has each word's best link, if that is probable enough.
    fn similar_links(
        &self,
        subwords: &Subwords,
        words: &[Range<usize>; 2],
        work: &Workspace,
        threshold: f32,
    ) -> Vec<Link> {
        let mut links = every_link(work, words.each_ref().map(Range::len));
        let trained = Vec::from_iter(links.iter().map(|it| it.probability));
        for (link, probability) in links
            .iter_mut()
            .zip(similarity::blend(subwords, words, &trained))
        {
            link.probability = probability;
        }
        links.retain(|it| it.probability > threshold);
        links.shrink_to_fit();
        if self.symmetrization == Symmetrization::Posterior {
            return links;
        }
        let [reverse, forward] = [0, 1].map(|side| {
            let mut best = links.clone();
            best.sort_by(|a, b| {
                a.ends()[side]
                    .cmp(&b.ends()[side])
                    .then(b.probability.total_cmp(&a.probability))
            });
            best.dedup_by_key(|it| it.ends()[side]);
            best.sort_by_key(Link::ends);
            best
        });
        self.symmetrization.join(&forward, &reverse)
    }

    /// The links of the piece in the workspace, which has so many words on each side.
    fn links(&self, work: &Workspace, lens: [usize; 2], threshold: f32) -> Vec<Link> {
        match self.symmetrization {
            Symmetrization::Posterior => probable_links(work, lens, threshold),
            other => {
                let [forward, reverse] = likeliest_links(work, lens);
                other.join(&forward, &reverse)
            }
        }
    }

    /// The links of the piece in the workspace, by a blend of their posteriors with and without
    /// word order.
    fn blended_links(
        &self,
        model: &Generative,
        piece: Piece,
        work: &mut Workspace,
        threshold: f32,
    ) -> Vec<Link> {
        let mut links = every_link(work, piece.map(<[_]>::len));
        model.infer_without_order(piece, work);
        links.retain_mut(|it| {
            let lexical = link(work, it.source as usize, it.target as usize).probability;
            it.probability += self.lexical_share * (lexical - it.probability);
            it.probability > threshold
        });
        links.shrink_to_fit();
        links
    }
}

fn every_link(work: &Workspace, [sources, targets]: [usize; 2]) -> Vec<Link> {
    let of_source = |source| (0..targets).map(move |target| link(work, source, target));
    (0..sources).flat_map(of_source).collect()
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
