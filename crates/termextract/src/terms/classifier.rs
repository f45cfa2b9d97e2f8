//! Su, Wu and Chang's compound classifier, with the ranker's evidence added to theirs.

use std::{collections::BTreeSet, path::Path};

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
    features::{Evidence, Features},
    ranking::Scored,
};
use crate::{Error, Result, tagset::tag_view};

const KIND: &str = "term classifier";
/// How many [`Features`] a classifier of each format version has.
const FEATURES_BY_VERSION: [usize; 2] = [Features::COUNT_IN_VERSION_1, Features::COUNT];
const VERSION: u32 = FEATURES_BY_VERSION.len() as u32;
/// The two classes, in the model's order.
const CLASSES: [&str; 2] = ["other", "term"];
const TERM: usize = 1;
/// The penalty on weights, and the most iterations of the fit.
const L2: f64 = 10.0;
const MAX_ITERATIONS: usize = 200;
/// How many candidates are held as vectors at a time.
const BATCH: usize = 1 << 14;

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
    /// That of the format, which decides the features.
    version: u32,
    has_reference: bool,
    /// Sorted. Each has a feature as the first tag and one as the last.
    tags: Vec<String>,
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
        let mut labelled = Vec::new();
        for (view, terms) in texts {
            let terms: HashSet<String> = terms.into_iter().map(|term| key(term.as_ref())).collect();
            labelled.push((extractor.evidence(view.into())?, terms));
        }
        let tags = all_tags(labelled.iter().map(|(evidence, _)| &evidence.words.view));

        let mut examples = Vec::new();
        for (evidence, terms) in &labelled {
            let (words, encode) = (&evidence.words, encoder(evidence, VERSION, &tags));
            let is_listed = |form: &&[Span]| terms.contains(&key(&words.view.phrase(form[0])));
            let example = |_, spans: &mut [Span]| {
                let forms = evidence.forms(spans);
                let (is_term, base) = (forms.iter().any(is_listed), forms[0][0]);
                Some((encode(spans, base), is_term))
            };
            examples.extend(
                extractor
                    .candidates(evidence)?
                    .filter_map(&extractor.progress, example)?,
            );
        }
        Ok(Self {
            version: VERSION,
            has_reference: extractor.reference.is_some(),
            model: fit(examples, dimensions(VERSION, &tags), &extractor.progress)?,
            tags,
        })
    }

    /// Saves the classifier. The reference is not part of it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let Self {
            version,
            has_reference,
            tags,
            model,
        } = self.clone();
        let layout = Layout {
            has_reference,
            tags,
            model,
        };
        Writer::new(Kind::new(KIND, version))
            .value("model", &layout)
            .save(path)
    }

    /// Opens a saved classifier.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, Kind::new(KIND, VERSION))?;
        let version = archive.version();
        let Layout {
            has_reference,
            tags,
            model,
        } = archive.value("model")?;
        if model.classes() != CLASSES || model.dimensions() != dimensions(version, &tags) {
            return Err(archive.damaged("its weights do not fit its features"));
        }
        Ok(Self {
            version,
            has_reference,
            tags,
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
        let encode = encoder(evidence, self.version, &self.tags);
        for batch in scored.chunks_mut(BATCH) {
            let (mut rows, mut owners) = (Vec::new(), Vec::new());
            for (owner, it) in batch.iter_mut().enumerate() {
                let mut spans: Vec<_> = candidates.spans(it.candidate).collect();
                // Version 1 was trained on each form by itself. A term is as good as its best.
                if self.version == 1 {
                    let forms = evidence.forms(&mut spans);
                    rows.extend(forms.iter().map(|form| encode(form, form[0])));
                } else {
                    rows.push(encode(&spans, it.base));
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

/// The length of a candidate's vector. Single words and phrases each have their own weights, and
/// phrases a bias.
fn dimensions(version: u32, tags: &[String]) -> usize {
    2 * feature_count(version) + 1 + 2 * tags.len()
}

fn feature_count(version: u32) -> usize {
    FEATURES_BY_VERSION[version as usize - 1]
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

/// From the occurrences of a phrase, and one to stand for them, to its sparse feature vector.
fn encoder<'a>(
    evidence: &'a Evidence,
    version: u32,
    tags: &'a [String],
) -> impl Fn(&[Span], Span) -> Vec<(usize, f32)> + Sync + use<'a> {
    let tag_view = tag_view(&evidence.words.view);
    let count = feature_count(version);
    let (bias, first_tag) = (2 * count, 2 * count + 1);
    move |spans, example| {
        let is_phrase = example.len() > 1;
        let first = if is_phrase { count } else { 0 };
        let values = evidence.features(spans, example).values();
        let mut row: Vec<_> = (first..first + count).zip(values).collect();
        row.push((bias, f32::from(is_phrase)));
        if let Some(view) = &tag_view {
            for (side, at) in [example.start, example.end - 1].into_iter().enumerate() {
                let tag = tags.binary_search_by(|tag| tag.as_str().cmp(view.word_at(at)));
                row.extend(tag.map(|tag| (first_tag + side * tags.len() + tag, 1.0)));
            }
        }
        row
    }
}
