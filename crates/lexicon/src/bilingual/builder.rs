//! The options of a bilingual lexicon, and the steps that make one.

use std::cmp::Reverse;

use foldhash::HashMap;
use lexometry_alignment::{
    WordAligner, WordPairs,
    sides::{SOURCE, TARGET},
};
use lexometry_base::{check, names};
use lexometry_corpus_index::{Bitext, Encoder};
use rayon::prelude::*;

use super::{
    ExamplePair, Lexicon, Parts, Translation,
    candidates::{self, Candidate},
    matches, repair,
    zhou::Zhou,
};
use crate::evidence::{self, Links, Parallel, Reading, reading_setters};
use crate::{Error, Result};

/// The default `min_frequency`, and that of Zhou, Liu and Yu's method.
const MIN_FREQUENCY: usize = 2;
const ZHOU_MIN_FREQUENCY: usize = 3;
/// How many of a word's candidates their repairs start from, at least.
const ZHOU_CANDIDATES: usize = 5;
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
    /// `zhou`: the words that co-occur most often (Zhou, Liu and Yu, Table 2), filtered by their
    /// tags and repaired. The score is the target's share of the source's matches or, with no
    /// [repair](LexiconBuilder::repair), of its co-occurrences.
    Zhou,
}

names!(LexiconMethod, "method", {
    Alignment = "alignment",
    LogLikelihood = "log-likelihood",
    Zhou = "zhou",
});

/// Makes a [`Lexicon`].
///
/// ```
/// use lexometry_corpus_index::Bitext;
/// use lexometry_lexicon::{Lexicon, LexiconMethod};
///
/// let bitext = Bitext::from_pairs([("red wine", "vin rouge"), ("dry wine", "vin sec")])?;
/// let builder = Lexicon::builder().method(LexiconMethod::Zhou).min_frequency(2);
/// let lexicon = builder.build(&bitext)?;
/// assert_eq!(lexicon.best("wine").unwrap().target, "vin");
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LexiconBuilder {
    method: LexiconMethod,
    terms: bool,
    repair: bool,
    filter_by_tags: bool,
    min_frequency: Option<usize>,
    max_translations: usize,
    examples: usize,
    aligner: WordAligner,
    reading: Reading,
}

impl Default for LexiconBuilder {
    fn default() -> Self {
        Self {
            method: LexiconMethod::default(),
            terms: false,
            repair: true,
            filter_by_tags: true,
            min_frequency: None,
            max_translations: 5,
            examples: 1,
            aligner: evidence::aligner(),
            reading: Reading::default(),
        }
    }
}

impl LexiconBuilder {
    /// How translations are found.
    pub fn method(self, method: LexiconMethod) -> Self {
        Self { method, ..self }
    }

    /// Whether to make a term base, and not list every word: noun phrases that are terms, in their
    /// base forms and with their variants merged. The score then says how much an entry is like a
    /// term, and how sure its translation is.
    ///
    /// ```
    /// # use lexometry_corpus_index::Bitext;
    /// # use lexometry_lexicon::Lexicon;
    /// let bitext = Bitext::from_pairs([
    ///     ("Open the folder.", "Ouvrez le dossier."),
    ///     ("Open the printer.", "Ouvrez l'imprimante."),
    ///     ("Close the folders.", "Fermez les dossiers."),
    ///     ("Close the printer.", "Fermez l'imprimante."),
    /// ])?;
    /// let bitext = bitext.with_languages("en".parse()?, "fr".parse()?);
    /// let terms = Lexicon::builder().terms(true).build(&bitext)?;
    /// let folder = terms.best("folder").unwrap();
    /// assert_eq!((folder.target.as_str(), folder.frequency), ("dossier", 2));
    /// assert!(terms.best("open").is_none());
    /// # Ok::<(), lexometry_lexicon::Error>(())
    /// ```
    pub fn terms(self, terms: bool) -> Self {
        Self { terms, ..self }
    }

    /// Whether words with no translation are found and partial matches are widened, as by default.
    /// Term bases have no such step.
    pub fn repair(self, repair: bool) -> Self {
        Self { repair, ..self }
    }

    /// For [`LexiconMethod::Zhou`]: whether two words must have parts of speech that can translate
    /// each other, as by default. That needs Universal, Penn or jieba tags on both sides.
    pub fn filter_by_tags(self, filter_by_tags: bool) -> Self {
        Self {
            filter_by_tags,
            ..self
        }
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

    /// Known translations, which [guide](WordAligner::dictionary) the default method's aligner.
    pub fn dictionary(mut self, dictionary: WordPairs) -> Self {
        self.aligner = self.aligner.dictionary(dictionary);
        self
    }

    /// Lets the default method's aligner also [go by meaning](WordAligner::encoder).
    pub fn encoder(mut self, encoder: impl Encoder + 'static) -> Self {
        self.aligner = self.aligner.encoder(encoder);
        self
    }

    /// Another aligner for the default method, in place of the one so far and of its dictionary
    /// and encoder. The default one has two [iterations](WordAligner::iterations).
    pub fn aligner(self, aligner: WordAligner) -> Self {
        Self { aligner, ..self }
    }

    reading_setters!();

    /// Learns the lexicon. Chinese or Japanese that is in characters is split into words first.
    ///
    /// # Errors
    /// If `max_translations` is 0, terms are asked of [`LexiconMethod::Zhou`], a pair has over
    /// 5,000 words on a side (except under the default method), or the work is cancelled.
    pub fn build(&self, bitext: &Bitext) -> Result<Lexicon> {
        let (top, monitor) = (self.max_translations, &self.reading.monitor);
        check::that(top > 0, "max_translations", top, "1 or more")?;
        if self.terms && self.method == LexiconMethod::Zhou {
            let problem = "the method `zhou` pairs single words only; use another for terms";
            return Err(Error::parameter(problem));
        }
        monitor.report("finding distinct pairs", 0, 1)?;
        let parallel = Parallel::new(bitext, &self.reading)?;
        let (candidates, untranslated) = self.candidates(&parallel)?;
        monitor.report("ranking translations", 0, 1)?;
        let ranked = self.rank(candidates).into_par_iter();
        let translations = ranked.map(|candidate| self.translation(&parallel, candidate));
        Ok(Lexicon::from(Parts {
            translations: translations.collect(),
            untranslated,
            languages: evidence::languages(bitext),
            is_term_base: self.terms,
        }))
    }

    /// All that may be an entry, and each side's untranslated words.
    fn candidates(&self, parallel: &Parallel) -> Result<(Vec<Candidate>, [Vec<String>; 2])> {
        let monitor = &self.reading.monitor;
        let links = match self.method {
            LexiconMethod::Alignment => Links::by_alignment(parallel, &self.aligner, monitor)?,
            LexiconMethod::LogLikelihood => Links::by_log_likelihood(parallel)?,
            LexiconMethod::Zhou => return self.by_zhou(parallel),
        };
        let min_frequency = self.min_frequency.unwrap_or(MIN_FREQUENCY).max(1);
        monitor.report("matching words and terms", 0, 1)?;
        if self.terms {
            let terms = evidence::term_pairs(parallel, &links, min_frequency)?;
            return Ok((
                terms.into_iter().map(Candidate::from).collect(),
                Default::default(),
            ));
        }
        let (mut matches, untranslated) = self.repaired(parallel, &links);
        matches::add_phrases(parallel, &links, min_frequency, &mut matches)?;
        Ok((
            candidates::by_log_likelihood(parallel, &matches, min_frequency),
            untranslated,
        ))
    }

    fn by_zhou(&self, parallel: &Parallel) -> Result<(Vec<Candidate>, [Vec<String>; 2])> {
        let zhou = Zhou {
            min_frequency: self.min_frequency.unwrap_or(ZHOU_MIN_FREQUENCY),
            top: self.max_translations,
            filters_by_tags: self.filter_by_tags,
        };
        if !self.repair {
            return Ok((zhou.candidates(parallel)?, Default::default()));
        }
        let zhou = Zhou {
            top: zhou.top.max(ZHOU_CANDIDATES),
            ..zhou
        };
        let (matches, untranslated) = self.repaired(parallel, &zhou.links(parallel)?);
        let min_pairs = zhou.min_frequency.min(MIN_FREQUENCY);
        Ok((
            candidates::by_share(parallel, &matches, min_pairs),
            untranslated,
        ))
    }

    /// The matches that links make, and each side's untranslated words.
    fn repaired(&self, parallel: &Parallel, links: &Links) -> (matches::Matches, [Vec<String>; 2]) {
        let mut matches = matches::from_links(parallel, links);
        if !self.repair {
            return (matches, Default::default());
        }
        let untranslated = repair::drop_untranslated(parallel, &mut matches);
        repair::widen(parallel, &mut matches);
        (matches, untranslated)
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
            let count = counts.entry(candidate.texts[SOURCE].clone()).or_default();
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
        pairs.sort_by_key(|&pair| parallel.pair(pair)[SOURCE].len().abs_diff(EXAMPLE_LEN));
        let examples = pairs.iter().take(self.examples).map(|&pair| ExamplePair {
            row: parallel.rows[pair],
            source: parallel.sides[SOURCE].example(pair, &source),
            target: parallel.sides[TARGET].example(pair, &target),
        });
        Translation {
            examples: examples.collect(),
            source,
            target,
            frequency: pairs.len(),
            score,
        }
    }
}
