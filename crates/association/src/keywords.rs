//! The words that are typical of a corpus.

use std::borrow::Cow;

use lexometry_base::{Cell, Ranked, Record, row};
use lexometry_corpus_index::{Case, Collection, Counts, Request, Statistic, Totals};
use serde::Serialize;

use crate::{
    Contingency, FrequencyList, Result,
    options::{Options, shared_options},
    ranking::{best_rows, for_rows},
};

/// Ranks a corpus's words by keyness against a reference. The usual measures are log-likelihood,
/// log ratio and simple maths.
///
/// The cases of each table are the tokens of both. The first thing is to be in this corpus, and the
/// second to be the word.
///
/// ```
/// # use lexometry_association::Keywords;
/// # use lexometry_corpus_index::Corpus;
/// let manual = Corpus::from_segments(["the menu and the menu bar"])?;
/// let general = Corpus::from_segments(["the cat and the dog in the bar"])?;
/// assert_eq!(Keywords::new().find(&manual, &general)?[0].word, "menu");
/// # Ok::<(), lexometry_association::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Keywords {
    options: Options,
    min_documents: usize,
}

/// A word and how much it stands out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Keyword {
    /// The word, on the view's layer, as it is usually written.
    pub word: String,
    /// How often it occurs here.
    pub frequency: usize,
    /// How often it occurs in the reference.
    pub reference_frequency: u64,
    /// Its keyness.
    pub score: f64,
}

impl Record for Keyword {
    const COLUMNS: &[&str] = &["word", "frequency", "score", "reference"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![
            &self.word,
            self.frequency,
            self.score,
            self.reference_frequency
        ]
    }
}

impl Keywords {
    /// A finder that ranks by log-likelihood.
    pub fn new() -> Self {
        Self::default()
    }

    shared_options!();

    /// Keeps only words that this many documents of the view hold, so that one long text cannot
    /// make a keyword.
    pub fn min_documents(self, min_documents: usize) -> Self {
        Self {
            min_documents,
            ..self
        }
    }

    /// The keywords against another corpus, subcorpus or collection, which is read on the same
    /// layer and in the same case.
    pub fn find(
        &self,
        text: impl Into<Collection>,
        reference: impl Into<Collection>,
    ) -> Result<Ranked<Keyword>> {
        self.against(reference).run(&text.into())
    }

    /// The keywords against a frequency list, which is folded if the text is.
    pub fn find_in_list(
        &self,
        text: impl Into<Collection>,
        reference: &FrequencyList,
    ) -> Result<Ranked<Keyword>> {
        self.against_list(reference).run(&text.into())
    }

    /// [`find`](Self::find) as a statistic that can be counted anywhere. So is the reference, if it
    /// is another part of the same text.
    pub fn against<R: Into<Collection>>(
        &self,
        reference: R,
    ) -> impl Statistic<Output = Ranked<Keyword>> + use<'_, R> {
        Keyness {
            finder: self,
            reference: Reference::Text(reference.into()),
        }
    }

    /// [`find_in_list`](Self::find_in_list) as a statistic that can be counted anywhere.
    pub fn against_list<'a>(
        &'a self,
        reference: &'a FrequencyList,
    ) -> impl Statistic<Output = Ranked<Keyword>> + 'a {
        Keyness {
            finder: self,
            reference: Reference::List(reference),
        }
    }

    /// The words that may be listed, with their frequencies. The total is the number of tokens.
    fn candidates(&self, totals: &mut Totals) -> Result<Counts> {
        let (words, options) = (totals.words()?, &self.options);
        let is_wanted = |&row: &usize| options.wants(&words, row);
        let mut rows: Vec<_> = (0..words.len()).filter(is_wanted).collect();
        if self.min_documents > 1 {
            let mut documents = totals
                .documents(&words.phrases(rows.iter().copied()))?
                .into_iter();
            rows.retain(|_| documents.next() >= Some(self.min_documents as u64));
        }
        Ok(words.rows(rows))
    }
}

/// The step that counts some words in the reference.
const REFERENCE: &str = "reference";

struct Keyness<'a> {
    finder: &'a Keywords,
    reference: Reference<'a>,
}

enum Reference<'a> {
    Text(Collection),
    List(&'a FrequencyList),
}

impl Statistic for Keyness<'_> {
    type Output = Ranked<Keyword>;

    fn count_shard(&self, text: &Collection, shard: usize, request: &Request) -> Result<Counts> {
        let (REFERENCE, Reference::Text(reference)) = (request.step(), &self.reference) else {
            return request.answer(text, shard);
        };
        let view = reference
            .shard(shard)?
            .layer(text.layer_name())?
            .case(case_of(text));
        Ok(view.count_words_in(request.phrases(), view.frequencies()))
    }

    fn score(&self, totals: &mut Totals) -> Result<Ranked<Keyword>> {
        let (words, options) = (self.finder.candidates(totals)?, &self.finder.options);
        let (there, reference_size) = self.reference.frequencies(&words, totals)?;
        let size = words.total(0);
        let rank = |row: usize| {
            let here = words.row(row)[0];
            let table = Contingency::new(here, size, here + there[row], size + reference_size)?;
            Ok((options.rank(table), row))
        };
        let ranked = (0..words.len()).map(rank).collect::<Result<_>>()?;
        let best = best_rows(ranked, options.top, &words, totals.text());
        let spellings = for_rows(&words, best.iter().map(|it| it.1), |it| {
            totals.spellings(it)
        })?;
        let keywords = best
            .iter()
            .zip(spellings)
            .map(|(&(rank, row), word)| Keyword {
                word,
                frequency: words.row(row)[0] as usize,
                reference_frequency: there[row],
                score: rank.score(),
            });
        Ok(Ranked {
            rows: keywords.collect(),
            total: best.total,
        })
    }
}

impl Reference<'_> {
    /// How often it has each of some words, and its size.
    fn frequencies(&self, words: &Counts, totals: &mut Totals) -> Result<(Vec<u64>, u64)> {
        let text = totals.text();
        let list = match self {
            Self::Text(part) if part.is_from_same_text(text) && !part.is_empty() => {
                let frequencies = totals.ask_each::<1>(REFERENCE, words)?;
                return Ok((frequencies.into_flattened(), part.len() as u64));
            }
            Self::Text(other) => {
                let other = other.layer(text.layer_name())?.case(case_of(text));
                Cow::Owned(FrequencyList::from(&other))
            }
            Self::List(list) => Cow::Borrowed(*list),
        };
        list.check_reference()?;
        let frequency = list.finder(text.is_folded().then(|| text.folding()));
        Ok((
            words
                .iter()
                .map(|(word, _)| frequency(word.word()))
                .collect(),
            list.total(),
        ))
    }
}

fn case_of(text: &Collection) -> Case {
    text.shards()[0].own_case()
}
