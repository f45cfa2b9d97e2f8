//! Word alignment.

mod classes;
mod correspondence;
mod encoded;
mod generative;
mod hmm;
mod links;
mod model;
mod saved;
mod symmetrization;
mod table;
mod training;
mod vector;

use std::str::FromStr;

use classes::Classes;
pub(crate) use classes::{prefix, without_accents};
use correspondence::Correspondence;
use encoded::{Encoded, views};
use generative::Generative;
use hmm::Jumps;
use lexometry_corpus_index::{Bitext, Monitor};
pub(crate) use links::read_pharaoh;
pub use links::{Link, WordAlignment};
use model::Parameters;
pub use model::WordModel;
pub use symmetrization::Symmetrization;
use training::Training;

use crate::error::named;
use crate::{Error, Result, WordPairs};

/// Iterations of IBM model 1 before the hidden Markov model takes over.
const IBM1_ITERATIONS: usize = 3;
/// The pairs from which a corpus settles in fewer iterations.
const LARGE: usize = 250_000;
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

impl FromStr for WordMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        named(
            "method",
            name,
            &[
                ("hmm", Self::Hmm),
                ("ibm1", Self::Ibm1),
                ("gale-church", Self::GaleChurch),
            ],
        )
    }
}

/// Learns from a bitext which of its words translate each other.
///
/// ```
/// use lexometry_alignment::WordAligner;
/// use lexometry_corpus_index::Bitext;
///
/// let bitext = Bitext::from_pairs([("the house", "das Haus"), ("the book", "das Buch"), ("a book", "ein Buch")])?;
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
    monitor: Monitor,
}

impl Default for WordAligner {
    fn default() -> Self {
        let (method, dictionary, monitor) = Default::default();
        Self {
            method,
            iterations: None,
            dictionary,
            memory_budget: 1 << 30,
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
    /// need more, the commonest words give up their least associated partners. The text takes 10
    /// bytes a token besides.
    pub fn memory_budget(self, memory_budget: usize) -> Self {
        Self {
            memory_budget,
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
    /// If the memory budget is under 1 MB, or the work is cancelled.
    pub fn align(&self, bitext: &Bitext) -> Result<WordAlignment> {
        let (model, text) = self.fit(bitext)?;
        model.align_encoded(&text)
    }

    /// Trains on a bitext.
    ///
    /// # Errors
    /// If the memory budget is under 1 MB, or the work is cancelled.
    pub fn train(&self, bitext: &Bitext) -> Result<WordModel> {
        Ok(self.fit(bitext)?.0)
    }

    fn fit<'a>(&self, bitext: &'a Bitext) -> Result<(WordModel, Encoded<'a>)> {
        Error::check(
            "memory_budget",
            self.memory_budget,
            self.memory_budget >= 1_000_000,
            "a million bytes or more",
        )?;
        let views = views(bitext);
        let classes = views.each_ref().map(|view| {
            let words = view
                .vocabulary()
                .iter()
                .map(|(id, word)| (word, view.frequencies()[id.index()]));
            Classes::learn(words, self.method != WordMethod::GaleChurch)
        });
        let text = Encoded::new(bitext, &classes);
        let known = self.dictionary.iter().filter(|pair| {
            views[0]
                .id(&pair.source)
                .and(views[1].id(&pair.target))
                .is_some()
        });
        let prior = known.map(|pair| {
            (
                (classes[0].of(&pair.source), classes[1].of(&pair.target)),
                DICTIONARY_COUNT,
            )
        });
        let training = Training::new(
            text.pieces(),
            classes.each_ref().map(Classes::len),
            prior.collect(),
            self.memory_budget,
        );
        self.monitor.report("counting word pairs", 0, 1)?;
        let parameters = match self.method {
            WordMethod::GaleChurch => {
                Parameters::Correspondence(Correspondence::train(&training).into())
            }
            WordMethod::Hmm | WordMethod::Ibm1 => {
                Parameters::Generative(self.iterate(&training)?.into())
            }
        };
        Ok((
            WordModel::new(classes, parameters).progress(self.monitor.clone()),
            text,
        ))
    }

    fn iterate(&self, training: &Training) -> Result<Generative> {
        let pieces = training.pieces.len();
        let further = self
            .iterations
            .unwrap_or(if pieces < LARGE { 3 } else { 2 });
        let iterations = IBM1_ITERATIONS.saturating_add(further);
        let mut model = training.first_model();
        for iteration in 1..iterations {
            if iteration == IBM1_ITERATIONS && self.method == WordMethod::Hmm {
                model.jumps = Some([Jumps::initial(), Jumps::initial()]);
            }
            let report = |done| {
                self.monitor.report(
                    "training",
                    iteration * pieces + done,
                    iterations.saturating_mul(pieces),
                )
            };
            model = training.improve(model, report)?;
        }
        Ok(model)
    }
}
