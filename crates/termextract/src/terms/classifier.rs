//! Su, Wu and Chang's compound classifier, with the ranker's evidence added to theirs.

use std::path::Path;

use foldhash::HashSet;
use lexometry_association::FrequencyList;
use lexometry_corpus_index::{
    Case, View,
    envelope::{Archive, Kind, Writer},
    fold,
};
use lexometry_rulesel::{Labels, LogisticModel, LogisticRegression, Vectors};
use serde::{Deserialize, Serialize};

use super::{
    TermExtractor,
    candidates::{Candidate, Candidates},
    features::{Evidence, Features},
};
use crate::{Error, Result};

const CLASSIFIER: Kind = Kind::new("term classifier", 1);
const TERM: &str = "term";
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
pub struct TermClassifier(Layout);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Layout {
    has_reference: bool,
    /// Sorted. Each has a feature as the first tag and one as the last.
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
        let texts = texts.into_iter().map(|(view, terms)| {
            Ok((
                extractor.words(view.into())?,
                terms.into_iter().map(|term| key(term.as_ref())).collect(),
            ))
        });
        let texts: Vec<(_, HashSet<_>)> = texts.collect::<Result<_>>()?;
        let tag_views: Vec<_> = texts
            .iter()
            .filter_map(|(words, _)| tag_view(&words.view))
            .collect();
        let mut tags: Vec<String> = tag_views
            .iter()
            .flat_map(|view| view.vocabulary().iter().map(|(_, tag)| tag.into()))
            .collect();
        tags.sort_unstable();
        tags.dedup();

        let mut examples = Vec::new();
        for (words, terms) in &texts {
            let candidates = Candidates::new(extractor, words)?;
            let encode = encoder(&candidates, reference, &tags);
            let is_term = |candidate| {
                candidates
                    .spans(candidate)
                    .take(1)
                    .any(|span| terms.contains(&key(&words.view.phrase(span))))
            };
            examples.extend(candidates.map(|candidate| (encode(candidate), is_term(candidate)))?);
        }
        let terms = examples.iter().filter(|(_, is_term)| *is_term).count();
        if terms == 0 || terms == examples.len() {
            return Err(Error::NothingToLearn {
                terms,
                candidates: examples.len(),
            });
        }
        let labels = Labels::new(
            examples
                .iter()
                .map(|(_, is_term)| if *is_term { TERM } else { "other" }),
        );
        let vectors = Vectors::sparse(
            MEASURES + 2 * tags.len(),
            examples.into_iter().map(|(row, _)| row),
        )?;
        let learner = LogisticRegression::new()
            .standardise(true)
            .l2(10.0)
            .max_iterations(200)
            .progress(extractor.progress.clone());
        Ok(Self(Layout {
            has_reference: reference.is_some(),
            model: learner.fit(&vectors, &labels)?,
            tags,
        }))
    }

    /// Saves the classifier. The reference is not part of it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(Writer::new(CLASSIFIER).value("model", &self.0).save(path)?)
    }

    /// Opens a saved classifier.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let archive = Archive::open(path, CLASSIFIER)?;
        let layout: Layout = archive.value("model")?;
        if layout.model.classes() != ["other", TERM]
            || layout.model.dimensions() != MEASURES + 2 * layout.tags.len()
        {
            return Err(archive
                .damaged("its weights do not fit its features")
                .into());
        }
        Ok(Self(layout))
    }

    pub(super) fn score(
        &self,
        candidates: &Candidates,
        reference: Option<&FrequencyList>,
    ) -> Result<Vec<(f32, Candidate)>> {
        const BATCH: usize = 1 << 14;
        let Layout {
            has_reference,
            tags,
            model,
        } = &self.0;
        if *has_reference != reference.is_some() {
            return Err(Error::Reference {
                trained_with: *has_reference,
            });
        }
        let (encode, mut scored) = (
            encoder(candidates, reference, tags),
            candidates.map(|candidate| (0.0, candidate))?,
        );
        for batch in scored.chunks_mut(BATCH) {
            let vectors = Vectors::sparse(
                model.dimensions(),
                batch.iter().map(|&(_, candidate)| encode(candidate)),
            )?;
            batch
                .iter_mut()
                .zip(model.probabilities(&vectors)?.column(1))
                .for_each(|((score, _), &probability)| *score = probability as f32);
        }
        Ok(scored)
    }
}

/// A term however it is spaced or capitalised.
fn key(term: &str) -> String {
    fold(term).split_whitespace().collect()
}

fn tag_view(view: &View) -> Option<View> {
    Some(view.layer("pos").ok()?.case(Case::Written))
}

/// From a candidate to its sparse feature vector.
fn encoder<'a>(
    candidates: &'a Candidates,
    reference: Option<&FrequencyList>,
    tags: &'a [String],
) -> impl Fn(Candidate) -> Vec<(usize, f32)> + Sync + use<'a> {
    let (evidence, tag_view) = (
        Evidence::new(candidates, reference),
        tag_view(&candidates.words.view),
    );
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
