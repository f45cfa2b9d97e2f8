//! Word alignment.

mod classes;
mod correspondence;
mod encoded;
mod generative;
mod hmm;
mod jumps;
mod links;
mod model;
mod pharaoh;
mod saved;
mod similarity;
mod symmetrization;
mod table;
mod training;
mod vector;

use std::sync::Arc;

use classes::Classes;
use correspondence::Correspondence;

use encoded::Encoded;
use foldhash::HashMap;
use generative::Generative;
pub(crate) use hmm::MAX_LEN;
use jumps::Jumps;
use lexometry_base::{Monitor, check, names};
use lexometry_corpus_index::{Bitext, Encoder};
pub(crate) use links::check_row_count;
pub use links::{Link, WordAlignment};
use model::Parameters;
pub use model::WordModel;
pub(crate) use pharaoh::{MarkedLink, read_pharaoh};
pub use symmetrization::Symmetrization;
use training::Training;

use crate::{Result, WordPairs};

/// Iterations of IBM model 1 before the hidden Markov model takes over.
const IBM1_ITERATIONS: usize = 3;
/// The pairs from which a corpus settles in fewer iterations.
const LARGE: usize = 250_000;
/// Iterations after those of model 1, for a small corpus and for a large one.
const ITERATIONS: usize = 3;
const ITERATIONS_IF_LARGE: usize = 2;
const DEFAULT_MEMORY_BUDGET: usize = 1 << 30;
const MIN_MEMORY_BUDGET: usize = 1_000_000;
/// How many links a dictionary's entry counts as.
const DICTIONARY_COUNT: f32 = 2.0;

/// The model of which words go together.
///
/// ```
/// use lexometry_alignment::WordMethod;
/// assert_eq!("ibm1".parse::<WordMethod>()?, WordMethod::Ibm1);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WordMethod {
    /// `hmm`: the hidden Markov model of Vogel, Ney and Tillmann (1996), its two directions trained
    /// by agreement (Liang, Taskar and Klein, 2006). A pair of `n` and `m` words costs `nm(n + m)`.
    #[default]
    Hmm,
    /// `ibm1`: model 1 of Brown and others (1993), which ignores word order; also trained by
    /// agreement. A pair costs `nm`.
    Ibm1,
    /// `gale-church`: whole words selected by φ² and matched by slope (Gale and Church, 1991).
    /// It makes few links. A link's probability is the share of the two directions that chose it.
    GaleChurch,
}

names!(WordMethod, "method", { Hmm = "hmm", Ibm1 = "ibm1", GaleChurch = "gale-church" });

/// Learns from a bitext which of its words translate each other.
///
/// ```
/// use lexometry_alignment::WordAligner;
/// use lexometry_corpus_index::Bitext;
///
/// let bitext = Bitext::from_pairs([
///     ("the house", "das Haus"),
///     ("the book", "das Buch"),
///     ("a book", "ein Buch"),
/// ])?;
/// let alignment = WordAligner::new().align(&bitext)?;
/// let links: Vec<String> = alignment.links(1).iter().map(ToString::to_string).collect();
/// assert_eq!(links, ["0-0", "1-1"]);
/// # Ok::<(), lexometry_alignment::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct WordAligner {
    method: WordMethod,
    iterations: Option<usize>,
    dictionary: WordPairs,
    memory_budget: usize,
    encoder: Option<Arc<dyn Encoder>>,
    monitor: Monitor,
}

impl Default for WordAligner {
    fn default() -> Self {
        let (method, dictionary, monitor) = Default::default();
        Self {
            method,
            iterations: None,
            dictionary,
            memory_budget: DEFAULT_MEMORY_BUDGET,
            encoder: None,
            monitor,
        }
    }
}

impl WordAligner {
    /// The hidden Markov model, with no dictionary.
    pub fn new() -> Self {
        Self::default()
    }

    /// The model to train.
    pub fn method(self, method: WordMethod) -> Self {
        Self { method, ..self }
    }

    /// How many iterations follow the three of IBM model 1 that begin training. By default 3,
    /// or 2 from 250,000 pairs up.
    pub fn iterations(self, iterations: usize) -> Self {
        Self {
            iterations: Some(iterations),
            ..self
        }
    }

    /// Known translations, as a prior: each counts as two links seen. Entries of several words
    /// are passed over.
    pub fn dictionary(self, dictionary: WordPairs) -> Self {
        Self { dictionary, ..self }
    }

    /// The most bytes for the table of word pairs: 1 GiB by default. If the pairs that co-occur
    /// need more, the commonest words give up their least associated partners. The text takes 12
    /// bytes a token besides.
    pub fn memory_budget(self, memory_budget: usize) -> Self {
        Self {
            memory_budget,
            ..self
        }
    }

    /// Gives the model [an encoder](WordModel::encoder). Training does not use it.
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

    /// Trains on a bitext and links its words. For other ways of choosing the links, or to keep
    /// the model, [`train`](Self::train) first.
    ///
    /// # Errors
    /// If the memory budget is under 1 MB, memory is short, or the work is cancelled.
    pub fn align(&self, bitext: &Bitext) -> Result<WordAlignment> {
        let (model, text) = self.fit(bitext)?;
        model.align_encoded(bitext, &text)
    }

    /// Trains on a bitext.
    ///
    /// # Errors
    /// If the memory budget is under 1 MB, memory is short, or the work is cancelled.
    pub fn train(&self, bitext: &Bitext) -> Result<WordModel> {
        Ok(self.fit(bitext)?.0)
    }

    /// The model, and the bitext as it sees it.
    fn fit(&self, bitext: &Bitext) -> Result<(WordModel, Encoded)> {
        let budget = self.memory_budget;
        check::that(
            budget >= MIN_MEMORY_BUDGET,
            "memory_budget",
            budget,
            "a million bytes or more",
        )?;
        let pools_rare_words = self.method != WordMethod::GaleChurch;
        let classes = bitext
            .sides()
            .each_ref()
            .map(|view| Classes::learn(view, pools_rare_words));
        let text = Encoded::new(bitext, &classes)?;
        let class_counts = classes.each_ref().map(Classes::len);
        let prior = self.prior(bitext, &classes);
        let training = Training::new(text.pieces(), class_counts, prior, budget);
        self.monitor.report("counting word pairs", 0, 1)?;
        let parameters = match self.method {
            WordMethod::GaleChurch => {
                Parameters::Correspondence(Correspondence::train(&training).into())
            }
            WordMethod::Hmm | WordMethod::Ibm1 => {
                Parameters::Generative(self.iterate(&training)?.into())
            }
        };
        let mut model = WordModel::new(classes, parameters).progress(self.monitor.clone());
        if let Some(encoder) = &self.encoder {
            model = model.encoder(encoder.clone());
        }
        Ok((model, text))
    }

    /// What the dictionary adds to pairs of classes, for the words that the bitext has.
    fn prior(
        &self,
        bitext: &Bitext,
        [sources, targets]: &[Classes; 2],
    ) -> HashMap<(u32, u32), f32> {
        let mut prior = HashMap::default();
        for pair in &self.dictionary {
            let source = bitext.source().form(&pair.source);
            let target = bitext.target().form(&pair.target);
            if bitext.source().frequency(&source) > 0 && bitext.target().frequency(&target) > 0 {
                prior.insert((sources.of(&source), targets.of(&target)), DICTIONARY_COUNT);
            }
        }
        prior
    }

    fn iterate(&self, training: &Training) -> Result<Generative> {
        let pieces = training.pieces.len();
        let further = self.iterations.unwrap_or(if pieces < LARGE {
            ITERATIONS
        } else {
            ITERATIONS_IF_LARGE
        });
        let iterations = IBM1_ITERATIONS.saturating_add(further);
        let mut model = training.first_model()?;
        for iteration in 1..iterations {
            if iteration == IBM1_ITERATIONS && self.method == WordMethod::Hmm {
                model.jumps = Some([Jumps::initial(), Jumps::initial()]);
            }
            let (before, total) = (iteration * pieces, iterations.saturating_mul(pieces));
            let report = |done| self.monitor.report("training", before + done, total);
            model = training.improve(model, report)?;
        }
        Ok(model)
    }
}
