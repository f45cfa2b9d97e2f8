//! The options of a bilingual lexicon, and the steps that make one.

use std::{cmp::Reverse, str::FromStr};

use foldhash::HashMap;
use lexometry_alignment::WordAligner;
use lexometry_corpus_index::{Bitext, Case, Monitor};
use lexometry_termextract::LanguageFilter;
use rayon::prelude::*;

use super::{
    ExamplePair, Lexicon, Translation,
    candidates::{self, Candidate},
    matches::{self, Matches},
    parallel::{Parallel, Reading, both},
    repair,
    side::Units,
};
use crate::{Error, Result};

/// The length in tokens of an example that shows enough context and is still quick to read.
const EXAMPLE_LEN: usize = 10;

/// How translations are found.
///
/// ```
/// use lexometry_lexicon::LexiconMethod;
/// assert_eq!("zhou".parse::<LexiconMethod>()?, LexiconMethod::Zhou);
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LexiconMethod {
    /// `alignment`: the links of a [`WordAligner`], repaired and joined into terms. The score is
    /// G² (natural logarithms) in the table of all links, and a quarter of that for a word that is
    /// merely copied.
    #[default]
    Alignment,
    /// `log-likelihood`: the same, from Melamed's competitive linking by Dunning's G² over pairs.
    LogLikelihood,
    /// `zhou`: single content words by how often they co-occur (Zhou, Liu and Yu, Table 2). The
    /// score is the target's share of the source's co-occurrences. Nothing is repaired.
    Zhou,
}

impl FromStr for LexiconMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let methods = [
            ("alignment", Self::Alignment),
            ("log-likelihood", Self::LogLikelihood),
            ("zhou", Self::Zhou),
        ];
        named(name, &methods)
    }
}

/// The method with this name, in any letter case.
pub(crate) fn named<T: Copy>(name: &str, methods: &[(&str, T)]) -> Result<T> {
    let found = methods
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name));
    let unknown =
        || lexometry_corpus_index::Error::unknown("method", name, methods.iter().map(|it| it.0));
    Ok(found.ok_or_else(unknown)?.1)
}

/// Makes a [`Lexicon`].
///
/// ```
/// use lexometry_corpus_index::Bitext;
/// use lexometry_lexicon::{Lexicon, LexiconMethod};
///
/// let bitext = Bitext::from_pairs([("red wine", "vin rouge"), ("dry wine", "vin sec")])?;
/// let lexicon = Lexicon::builder().method(LexiconMethod::Zhou).min_frequency(2).build(&bitext)?;
/// assert_eq!(lexicon.best("wine").unwrap().target, "vin");
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LexiconBuilder {
    method: LexiconMethod,
    min_frequency: Option<usize>,
    max_translations: usize,
    examples: usize,
    aligner: WordAligner,
    reading: Reading,
    monitor: Monitor,
}

impl Default for LexiconBuilder {
    fn default() -> Self {
        let (method, min_frequency, reading, monitor) = Default::default();
        // Counts over a whole corpus settle an iteration before single links do.
        let aligner = WordAligner::new().iterations(2);
        Self {
            method,
            min_frequency,
            max_translations: 5,
            examples: 1,
            aligner,
            reading,
            monitor,
        }
    }
}

impl LexiconBuilder {
    /// How translations are found.
    pub fn method(self, method: LexiconMethod) -> Self {
        Self { method, ..self }
    }

    /// In how many pairs a translation must be found: 2 by default. For [`LexiconMethod::Zhou`] it
    /// is how often the source word must occur: 3 by default.
    pub fn min_frequency(self, min_frequency: usize) -> Self {
        Self {
            min_frequency: Some(min_frequency),
            ..self
        }
    }

    /// The most translations of one source: 5 by default.
    pub fn max_translations(self, max_translations: usize) -> Self {
        Self {
            max_translations,
            ..self
        }
    }

    /// The most example pairs of one translation: 1 by default. Those of about ten words go first.
    pub fn examples(self, examples: usize) -> Self {
        Self { examples, ..self }
    }

    /// The aligner of the default method, which may have been given a dictionary.
    pub fn aligner(self, aligner: WordAligner) -> Self {
        Self { aligner, ..self }
    }

    /// Whether identical pairs count each time. By default they count once.
    pub fn keep_repeats(mut self, keep_repeats: bool) -> Self {
        self.reading.keep_repeats = keep_repeats;
        self
    }

    /// Whether words that differ in letter case are one entry, as they are by default.
    pub fn case(mut self, case: Case) -> Self {
        self.reading.case = case;
        self
    }

    /// The function words of the source and the target, instead of their languages' own.
    pub fn filters(mut self, source: LanguageFilter, target: LanguageFilter) -> Self {
        self.reading.filters = [Some(source), Some(target)];
        self
    }

    /// Where to report progress.
    pub fn progress(self, progress: impl Into<Monitor>) -> Self {
        Self {
            monitor: progress.into(),
            ..self
        }
    }

    /// Learns the lexicon. Chinese or Japanese that is in characters is split into words first.
    ///
    /// # Errors
    /// If `max_translations` is 0, a pair has over 5,000 words on a side (except under the default
    /// method), or the work is cancelled.
    pub fn build(&self, bitext: &Bitext) -> Result<Lexicon> {
        if self.max_translations == 0 {
            return Err(Error::Parameter {
                name: "max_translations",
                found: 0.0,
                expected: "1 or more",
            });
        }
        self.monitor.report("finding distinct pairs", 0, 1)?;
        let parallel = Parallel::new(bitext, &self.reading)?;
        let (candidates, untranslated) = if self.method == LexiconMethod::Zhou {
            let min_frequency = self.min_frequency.unwrap_or(3);
            (
                candidates::by_zhou(&parallel, min_frequency, self.max_translations)?,
                Default::default(),
            )
        } else {
            let [source, target] = both(|side| parallel.sides[side].keywords());
            let (matches, untranslated) = self.matches(&parallel, [&source?[1], &target?[1]])?;
            (
                candidates::from_matches(&parallel, &matches, self.min_frequency.unwrap_or(2)),
                untranslated,
            )
        };
        self.monitor.report("ranking translations", 0, 1)?;
        let translations = self
            .rank(candidates)
            .into_par_iter()
            .map(|it| self.translation(&parallel, it));
        Ok(Lexicon::new(
            translations.collect(),
            untranslated,
            super::languages(bitext),
        ))
    }

    /// The repaired matches with the terms that they form, and each side's untranslated words.
    pub(crate) fn matches(
        &self,
        parallel: &Parallel,
        maximum: [&Units; 2],
    ) -> Result<(Matches, [Vec<String>; 2])> {
        let mut matches = match self.method {
            LexiconMethod::Alignment => {
                matches::by_alignment(parallel, &self.aligner, &self.monitor)?
            }
            _ => matches::by_log_likelihood(parallel)?,
        };
        self.monitor.report("repairing matches", 0, 1)?;
        let untranslated = repair::drop_untranslated(parallel, &mut matches);
        repair::widen(parallel, &mut matches);
        matches::add_terms(parallel, maximum, &mut matches);
        Ok((matches, untranslated))
    }

    /// Puts the candidates in the lexicon's order, and keeps the best of each source.
    fn rank(&self, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
        candidates.par_sort_unstable_by(|a, b| {
            let by_score = b
                .has_content
                .cmp(&a.has_content)
                .then(b.score.total_cmp(&a.score));
            by_score.then_with(|| {
                (Reverse(a.pairs.len()), &a.texts).cmp(&(Reverse(b.pairs.len()), &b.texts))
            })
        });
        let mut counts: HashMap<String, usize> = HashMap::default();
        candidates.retain(|candidate| {
            let count = counts.entry(candidate.texts[0].clone()).or_default();
            *count += 1;
            *count <= self.max_translations
        });
        candidates
    }

    fn translation(&self, parallel: &Parallel, candidate: Candidate) -> Translation {
        let Candidate {
            texts: [source, target],
            mut pairs,
            score,
            ..
        } = candidate;
        pairs.sort_by_key(|&pair| parallel.pair(pair)[0].len().abs_diff(EXAMPLE_LEN));
        let examples = pairs.iter().take(self.examples).map(|&pair| {
            let [source, target] = parallel
                .sides
                .each_ref()
                .map(|side| side.corpus().text(side.segments[pair]));
            ExamplePair {
                row: parallel.rows[pair],
                source,
                target,
            }
        });
        Translation {
            source,
            target,
            frequency: pairs.len(),
            score,
            examples: examples.collect(),
        }
    }
}
