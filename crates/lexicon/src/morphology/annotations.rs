//! Several annotators' labels for the same words: their agreement and their vote.

use std::collections::BTreeMap;

use lexometry_base::{Source, Text, table::Sheet};
use lexometry_rulesel::Confusion;

use super::{LabelledWords, Word, labelled::Labelled};
use crate::Result;

/// Every annotator is compared with every other.
const MAX_ANNOTATORS: usize = 100;

/// The labels that each of several annotators gave (Huang, Ku and Chen §4). Not all need label
/// every word.
///
/// ```
/// use lexometry_corpus_index::Text;
/// use lexometry_lexicon::Annotations;
///
/// let table = "word,A,B,C\n文物,parallel,modifier,modifier\n財富,parallel,parallel,parallel\n";
/// let annotations = Annotations::parse(&Text::new("votes.csv", table))?;
/// assert_eq!(annotations.majority().iter().next(), Some(("文物", "modifier")));
/// assert_eq!(annotations.kappas()[2], ("B", "C", 1.0));
/// # Ok::<(), lexometry_lexicon::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Annotations(Vec<(String, LabelledWords)>);

impl Annotations {
    /// Collects each annotator's name and labels. Of two labels that one gave to a word, the last
    /// counts.
    pub fn new(annotators: impl IntoIterator<Item = (impl Into<String>, LabelledWords)>) -> Self {
        Self(
            annotators
                .into_iter()
                .map(|(name, labels)| (name.into(), labels))
                .collect(),
        )
    }

    /// Reads a UTF-8 table from a path or a [`Source`]; see [`parse`](Self::parse).
    ///
    /// # Errors
    /// If it cannot be read or parsed.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Self::parse(&source.into().decode(Default::default())?)
    }

    /// Parses TSV or CSV with a column `word` and a named column for each annotator. An empty cell
    /// is no vote.
    ///
    /// # Errors
    /// If there is no such header, it has not 2 to 100 annotators, or a word is not two Han
    /// characters.
    pub fn parse(text: &Text) -> Result<Self> {
        let table = Sheet::parse(text)?;
        let (header, rows) = table.header(&["word"])?;
        let word = header.column("word").unwrap_or_default();
        let names: Vec<_> = header
            .cells()
            .enumerate()
            .filter(|&(at, name)| at != word && !name.is_empty())
            .collect();
        if !(2..=MAX_ANNOTATORS).contains(&names.len()) {
            let problem = format!("expected a column for each of 2 to {MAX_ANNOTATORS} annotators");
            return Err(text.error(header.line, problem));
        }
        let mut annotators = Vec::new();
        for (column, name) in names {
            let mut votes = Vec::new();
            for row in rows {
                if !row.get(column).trim_matches('"').is_empty() {
                    let vote = Labelled::new(row.get(word), row.get(column));
                    votes.push(vote.map_err(|problem| text.error(row.line, problem))?);
                }
            }
            annotators.push((name.into(), LabelledWords::distinct(votes)));
        }
        Ok(Self(annotators))
    }

    /// Cohen's kappa for each two annotators, over the words that both labelled. A pair with none
    /// is left out.
    pub fn kappas(&self) -> Vec<(&str, &str, f64)> {
        let mut kappas = Vec::new();
        for (at, (name, labels)) in self.0.iter().enumerate() {
            for (other_name, other_labels) in &self.0[at + 1..] {
                let confusion = compare(labels, other_labels);
                if confusion.total() > 0 {
                    kappas.push((name.as_str(), other_name.as_str(), confusion.kappa()));
                }
            }
        }
        kappas
    }

    /// The mean of those kappas, if there are any.
    pub fn mean_kappa(&self) -> Option<f64> {
        let kappas = self.kappas();
        (!kappas.is_empty())
            .then(|| kappas.iter().map(|pair| pair.2).sum::<f64>() / kappas.len() as f64)
    }

    /// Each word with the label that got more votes than any other, in the order of their
    /// characters.
    pub fn majority(&self) -> LabelledWords {
        LabelledWords(
            self.leaders()
                .filter(|best| best.len() == 1)
                .map(|best| best[0].clone())
                .collect(),
        )
    }

    /// The words on which the vote is tied, and which so need an expert.
    pub fn ties(&self) -> Vec<&str> {
        self.leaders()
            .filter(|best| best.len() > 1)
            .map(|best| best[0].text.as_str())
            .collect()
    }

    /// Each annotator against the true labels, over the words that both have: the paper's Table 3.
    pub fn against(&self, truth: &LabelledWords) -> Vec<(&str, Confusion)> {
        self.0
            .iter()
            .map(|(name, labels)| (name.as_str(), compare(truth, labels)))
            .collect()
    }

    /// For each word, the labels with the most votes.
    fn leaders(&self) -> impl Iterator<Item = Vec<&Labelled>> {
        let mut votes = BTreeMap::<Word, Vec<&Labelled>>::new();
        for (word, vote) in self.0.iter().flat_map(|(_, labels)| by_word(labels)) {
            votes.entry(word).or_default().push(vote);
        }
        votes.into_values().map(|mut votes| {
            votes.sort_by_key(|vote| &vote.label);
            let camps = || votes.chunk_by(|a, b| a.label == b.label);
            let most = camps().map(<[_]>::len).max();
            camps()
                .filter(|camp| Some(camp.len()) == most)
                .map(|camp| camp[0])
                .collect()
        })
    }
}

fn by_word(labels: &LabelledWords) -> BTreeMap<Word, &Labelled> {
    labels.0.iter().map(|row| (row.word, row)).collect()
}

fn compare(truth: &LabelledWords, other: &LabelledWords) -> Confusion {
    let other = by_word(other);
    Confusion::new(
        by_word(truth)
            .into_iter()
            .filter_map(|(word, row)| Some((&row.label, &other.get(&word)?.label))),
    )
}
