//! Su, Wu and Chang's compound classifier, with the ranker's evidence added to theirs.

use std::{collections::BTreeSet, path::Path};

use foldhash::HashSet;
use lexometry_association::FrequencyList;
use lexometry_base::{
    Monitor,
    envelope::{Archive, Kind, Writer},
};
use lexometry_corpus_index::View;
use lexometry_language::fold;
use lexometry_rulesel::{Labels, LogisticModel, LogisticRegression, Vectors};
use serde::{Deserialize, Serialize};

use super::{
    TermExtractor,
    candidates::{Candidate, Candidates},
    features::{Evidence, Features},
};
use crate::{Error, Result, tagset::tag_view};

const CLASSIFIER: Kind = Kind::new("term classifier", 1);
/// The two classes, in the model's order.
const CLASSES: [&str; 2] = ["other", "term"];
const TERM: usize = 1;
/// The penalty on weights, and the most iterations of the fit.
const L2: f64 = 10.0;
const MAX_ITERATIONS: usize = 200;
/// How many candidates are held as vectors at a time.
const BATCH: usize = 1 << 14;
/// Single words and phrases each have their own weights, and phrases a bias.
const MEASURES: usize = 2 * Features::COUNT + 1;

/// Tells terms from other candidates by logistic regression on frequency, mutual information, the
/// first and last tags where there are tags, and all that the default ranker looks at. Use it as a
/// [`Ranking`](crate::Ranking).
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
    has_reference: bool,
    /// Sorted. Each has a feature as the first tag and one as the last.
    tags: Vec<String>,
    model: LogisticModel,
}

/// Version 1 of the saved form. The model is written through a layout of its own.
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
        let reference = extractor.reference.as_deref();
        let mut labelled = Vec::new();
        for (view, terms) in texts {
            let terms: HashSet<String> = terms.into_iter().map(|term| key(term.as_ref())).collect();
            labelled.push((extractor.words(view.into())?, terms));
        }
        let tags = all_tags(labelled.iter().map(|(words, _)| &words.view));

        let mut examples = Vec::new();
        for (words, terms) in &labelled {
            let candidates = Candidates::new(extractor, words)?;
            let encode = encoder(&candidates, reference, &tags);
            let is_term = |candidate| {
                let example = candidates.spans(candidate).next();
                example.is_some_and(|span| terms.contains(&key(&words.view.phrase(span))))
            };
            examples.extend(candidates.map(|candidate| (encode(candidate), is_term(candidate)))?);
        }
        Ok(Self {
            has_reference: reference.is_some(),
            model: fit(examples, dimensions(&tags), &extractor.progress)?,
            tags,
        })
    }

    /// Saves the classifier. The reference is not part of it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let Self {
            has_reference,
            tags,
            model,
        } = self.clone();
        let layout = Layout {
            has_reference,
            tags,
            model,
        };
        Writer::new(CLASSIFIER).value("model", &layout).save(path)
    }

    /// Opens a saved classifier.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, CLASSIFIER)?;
        let Layout {
            has_reference,
            tags,
            model,
        } = archive.value("model")?;
        if model.classes() != CLASSES || model.dimensions() != dimensions(&tags) {
            return Err(archive.damaged("its weights do not fit its features"));
        }
        Ok(Self {
            has_reference,
            tags,
            model,
        })
    }

    /// Each candidate with the probability that it is a term.
    pub(super) fn score(
        &self,
        candidates: &Candidates,
        reference: Option<&FrequencyList>,
    ) -> Result<Vec<(f32, Candidate)>> {
        if self.has_reference != reference.is_some() {
            let with = if self.has_reference {
                "with"
            } else {
                "without"
            };
            return Err(Error::parameter(format!(
                "the classifier was trained {with} a reference, and must be used the same way"
            )));
        }
        let encode = encoder(candidates, reference, &self.tags);
        let mut scored = candidates.map(|candidate| (0.0, candidate))?;
        for batch in scored.chunks_mut(BATCH) {
            let rows = batch.iter().map(|&(_, candidate)| encode(candidate));
            let vectors = Vectors::sparse(self.model.dimensions(), rows)?;
            let probabilities = self.model.probabilities(&vectors)?;
            for ((score, _), &probability) in batch.iter_mut().zip(probabilities.column(TERM)) {
                *score = probability as f32;
            }
        }
        Ok(scored)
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

/// The length of a candidate's vector.
fn dimensions(tags: &[String]) -> usize {
    MEASURES + 2 * tags.len()
}

/// The tags of those views that have any, sorted.
fn all_tags<'a>(views: impl Iterator<Item = &'a View>) -> Vec<String> {
    let mut tags = BTreeSet::new();
    for view in views.filter_map(tag_view) {
        tags.extend(view.vocabulary().iter().map(|(_, tag)| tag.to_owned()));
    }
    tags.into_iter().collect()
}

/// A term however it is spaced or capitalised.
fn key(term: &str) -> String {
    fold(term).split_whitespace().collect()
}

/// From a candidate to its sparse feature vector.
fn encoder<'a>(
    candidates: &'a Candidates,
    reference: Option<&FrequencyList>,
    tags: &'a [String],
) -> impl Fn(Candidate) -> Vec<(usize, f32)> + Sync + use<'a> {
    let evidence = Evidence::new(candidates, reference);
    let tag_view = tag_view(&candidates.words.view);
    move |candidate| {
        let first = if candidate.len > 1 {
            Features::COUNT
        } else {
            0
        };
        let mut row: Vec<_> = (first..)
            .zip(evidence.features(candidate).values())
            .collect();
        row.push((MEASURES - 1, f32::from(candidate.len > 1)));
        if let Some((view, span)) = tag_view.as_ref().zip(candidates.spans(candidate).next()) {
            for (side, at) in [span.start, span.end - 1].into_iter().enumerate() {
                let tag = tags.binary_search_by(|tag| tag.as_str().cmp(view.word_at(at)));
                row.extend(tag.map(|tag| (MEASURES + side * tags.len() + tag, 1.0)));
            }
        }
        row
    }
}
