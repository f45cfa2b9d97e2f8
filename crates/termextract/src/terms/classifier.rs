//! Su, Wu and Chang's compound classifier.

use std::path::Path;

use foldhash::HashSet;

use lexometry_base::{
    Monitor,
    envelope::{Archive, Kind, Writer},
};
use lexometry_corpus_index::{Span, View};
use lexometry_language::fold;
use lexometry_rulesel::{Labels, LogisticModel, LogisticRegression, Vectors};
use serde::{Deserialize, Serialize};

use super::{
    TermExtractor,
    candidates::Candidates,
    encoding::{Encoding, Scheme, TermFeatures},
    features::Evidence,
    ranking::Scored,
};
use crate::{Error, Result};

const KIND: &str = "term classifier";
/// The format version under which each scheme is saved, from 1.
const SCHEMES: [Scheme; 3] = [Scheme::Early, Scheme::Full, Scheme::Paper];
/// The two classes, in the model's order.
const CLASSES: [&str; 2] = ["other", "term"];
const TERM: usize = 1;
/// The penalty on weights, and the most iterations of the fit.
const L2: f64 = 10.0;
const MAX_ITERATIONS: usize = 200;
/// How many candidates are held as vectors at a time.
const BATCH: usize = 1 << 14;

/// Tells terms from other candidates by logistic regression on frequency, mutual information, the
/// first and last tags where there are tags, and all that the default ranker looks at; or on the
/// [paper's features](TermFeatures::Paper) alone. Use it as a [`Ranking`](crate::Ranking).
///
/// ```
/// # use lexometry_corpus_index::Corpus;
/// # use lexometry_termextract::{Ranking, TermClassifier, TermExtractor};
/// let known = Corpus::from_segments(["Open the dialog box.", "Now close the dialog box."])?;
/// let classifier = TermClassifier::train(&TermExtractor::new(), [(&known, ["dialog box"])])?;
/// let new = Corpus::from_segments(["Hide the status bar.", "Now show the status bar."])?;
/// let terms = TermExtractor::new().ranking(Ranking::Classifier(classifier)).extract(&new)?;
/// assert_eq!(terms[0].text, "status bar");
/// # Ok::<(), lexometry_termextract::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TermClassifier {
    encoding: Encoding,
    has_reference: bool,
    model: LogisticModel,
}

/// The saved form. The model is written through a layout of its own.
#[derive(Serialize, Deserialize)]
struct Layout {
    has_reference: bool,
    tags: Vec<String>,
    model: LogisticModel,
}

impl TermClassifier {
    /// Learns from texts, each with the list of its terms. The extractor's options choose the
    /// candidates, and those that a list lacks are the counter-examples.
    pub fn train<V: Into<View>, T: IntoIterator<Item: AsRef<str>>>(
        extractor: &TermExtractor,
        texts: impl IntoIterator<Item = (V, T)>,
    ) -> Result<Self> {
        Self::train_on(TermFeatures::default(), extractor, texts)
    }

    /// Like [`train`](Self::train), with a choice of features.
    pub fn train_on<V: Into<View>, T: IntoIterator<Item: AsRef<str>>>(
        features: TermFeatures,
        extractor: &TermExtractor,
        texts: impl IntoIterator<Item = (V, T)>,
    ) -> Result<Self> {
        if features == TermFeatures::Paper && extractor.reference.is_some() {
            return Err(Error::parameter(
                "the paper's features have no use for a reference",
            ));
        }
        let mut labelled = Vec::new();
        for (view, terms) in texts {
            let terms: HashSet<String> = terms.into_iter().map(|term| key(term.as_ref())).collect();
            labelled.push((extractor.evidence(view.into())?, terms));
        }
        let views = labelled.iter().map(|(evidence, _)| &evidence.words.view);
        let encoding = Encoding::new(features, views);

        let mut examples = Vec::new();
        for (evidence, terms) in &labelled {
            let (words, candidates) = (&evidence.words, extractor.candidates(evidence)?);
            let encoder = encoding.encoder(evidence, &candidates)?;
            let is_listed = |form: &&[Span]| terms.contains(&key(&words.view.phrase(form[0])));
            let example = |_, spans: &mut [Span]| {
                let forms = evidence.forms(spans);
                let (is_term, base) = (forms.iter().any(is_listed), forms[0][0]);
                Some((encoder.encode(spans, base), is_term))
            };
            examples.extend(candidates.filter_map(&extractor.progress, example)?);
        }
        Ok(Self {
            has_reference: extractor.reference.is_some(),
            model: fit(examples, encoding.dimensions(), &extractor.progress)?,
            encoding,
        })
    }

    /// Saves the classifier. The reference is not part of it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let layout = Layout {
            has_reference: self.has_reference,
            tags: self.encoding.tags.clone(),
            model: self.model.clone(),
        };
        let earlier = SCHEMES.iter().take_while(|&&it| it != self.encoding.scheme);
        Writer::new(Kind::new(KIND, earlier.count() as u32 + 1))
            .value("model", &layout)
            .save(path)
    }

    /// Opens a saved classifier.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, Kind::new(KIND, SCHEMES.len() as u32))?;
        let scheme = SCHEMES[archive.version() as usize - 1];
        let Layout {
            has_reference,
            tags,
            model,
        } = archive.value("model")?;
        let encoding = Encoding { scheme, tags };
        if model.classes() != CLASSES || model.dimensions() != encoding.dimensions() {
            return Err(archive.damaged("its weights do not fit its features"));
        }
        Ok(Self {
            encoding,
            has_reference,
            model,
        })
    }

    /// Gives each candidate the probability that it is a term.
    pub(super) fn score(
        &self,
        evidence: &Evidence,
        candidates: &Candidates,
        scored: &mut [Scored],
    ) -> Result<()> {
        if self.has_reference != evidence.has_reference {
            let with = if self.has_reference {
                "with"
            } else {
                "without"
            };
            return Err(Error::parameter(format!(
                "the classifier was trained {with} a reference, and must be used the same way"
            )));
        }
        let encoder = self.encoding.encoder(evidence, candidates)?;
        for batch in scored.chunks_mut(BATCH) {
            let (mut rows, mut owners) = (Vec::new(), Vec::new());
            for (owner, it) in batch.iter_mut().enumerate() {
                let mut spans: Vec<_> = candidates.spans(it.candidate).collect();
                // Version 1 was trained on each form by itself. A term is as good as its best.
                if self.encoding.scheme == Scheme::Early {
                    let forms = evidence.forms(&mut spans);
                    rows.extend(forms.iter().map(|form| encoder.encode(form, form[0])));
                } else {
                    rows.push(encoder.encode(&spans, it.base));
                }
                owners.resize(rows.len(), owner);
                it.score = 0.0;
            }
            let vectors = Vectors::sparse(self.model.dimensions(), rows)?;
            let probabilities = self.model.probabilities(&vectors)?;
            for (owner, &probability) in owners.into_iter().zip(probabilities.column(TERM)) {
                batch[owner].score = batch[owner].score.max(probability as f32);
            }
        }
        Ok(())
    }
}

/// Fits the model to sparse vectors, each with whether it is a term's.
fn fit(
    examples: Vec<(Vec<(usize, f32)>, bool)>,
    dimensions: usize,
    progress: &Monitor,
) -> Result<LogisticModel> {
    let (rows, are_terms): (Vec<_>, Vec<bool>) = examples.into_iter().unzip();
    check_both_classes(&are_terms)?;
    let classes = are_terms
        .iter()
        .map(|&is_term| CLASSES[usize::from(is_term)]);
    let learner = LogisticRegression::new()
        .standardise(true)
        .l2(L2)
        .max_iterations(MAX_ITERATIONS)
        .progress(progress.clone());
    learner.fit(&Vectors::sparse(dimensions, rows)?, &Labels::new(classes))
}

fn check_both_classes(are_terms: &[bool]) -> Result<()> {
    let candidates = are_terms.len();
    let terms = are_terms.iter().filter(|&&is_term| is_term).count();
    if terms == 0 || terms == candidates {
        return Err(Error::parameter(format!(
            "training needs both terms and other candidates, \
             but the list names {terms} of the {candidates} in the text"
        )));
    }
    Ok(())
}

/// A term however it is spaced or capitalised.
fn key(term: &str) -> String {
    fold(term).split_whitespace().collect()
}
