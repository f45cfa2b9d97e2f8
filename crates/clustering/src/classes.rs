//! Words with their classes.

use std::{
    collections::HashMap,
    io::{BufWriter, Write},
};

use lexometry_base::{Cell, Record, Tabular, escape, row};
use lexometry_corpus_index::{Collation, View};
use serde::Serialize;

use crate::{
    Agreement, Dendrogram, Error, Result,
    text::{Finder, RankedText},
};

/// How many of a class's words name it in a Newick tree.
const NAMING_WORDS: usize = 5;
/// How many a summary shows.
const SUMMARY_WORDS: usize = 12;

/// A word and its class; see [`WordClasses`] for an example.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// The word, as it is usually written.
    pub word: String,
    /// Its class. Classes are numbered from 0 in the order of their commonest words.
    pub class: u32,
    /// How often it occurs.
    pub frequency: u32,
}

impl Record for Member {
    const COLUMNS: &[&str] = &["word", "class", "frequency"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![&self.word, self.class, self.frequency]
    }
}

/// One class in brief; see [`WordClasses`] for an example.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ClassSummary {
    /// Its number.
    pub class: u32,
    /// How many words it has.
    pub size: usize,
    /// How often they occur in all.
    pub frequency: u64,
    /// Its twelve commonest words, with spaces between them.
    pub words: String,
}

impl Record for ClassSummary {
    const COLUMNS: &[&str] = &["class", "size", "frequency", "words"];

    fn cells(&self) -> impl AsRef<[Cell<'_>]> {
        row![self.class, self.size, self.frequency, &self.words]
    }
}

/// The classes that a [`WordClusterer`](crate::WordClusterer) found.
///
/// ```
/// use lexometry_clustering::WordClusterer;
/// use lexometry_corpus_index::Corpus;
///
/// let corpus = Corpus::from_segments(["the cat", "the dog", "a dog", "the cat"])?;
/// let classes = WordClusterer::new(2).cluster(&corpus)?;
/// assert_eq!(classes.members()[0].word, "the");
/// assert_eq!(classes.summaries()[1].words, "cat dog");
/// let mut paths = Vec::new();
/// classes.write_paths(&mut paths)?;
/// assert_eq!(paths, b"0\tthe\t3\n0\ta\t1\n1\tcat\t2\n1\tdog\t2\n");
/// # Ok::<(), lexometry_clustering::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct WordClasses {
    members: Vec<Member>,
    #[serde(skip)]
    finder: Finder,
    tree: Option<Dendrogram>,
    paths: Vec<String>,
}

impl WordClasses {
    /// Pairs words, which come by falling frequency, with their classes.
    pub(crate) fn new(text: &RankedText, labels: &[u32], tree: Option<Dendrogram>) -> Self {
        let member = |(&(word, frequency), &class): (&(&str, u32), _)| Member {
            word: word.into(),
            class,
            frequency,
        };
        let mut members: Vec<Member> = text.words.iter().zip(labels).map(member).collect();
        let collation = Collation::new(text.text.language());
        members.sort_by(|a, b| {
            let by_numbers = (a.class, b.frequency).cmp(&(b.class, a.frequency));
            by_numbers.then_with(|| collation.compare(&a.word, &b.word))
        });
        let finder = text.finder(members.iter().map(|member| &*member.word));
        let paths = tree.as_ref().map(Dendrogram::paths).unwrap_or_default();
        Self {
            members,
            finder,
            tree,
            paths,
        }
    }

    /// Every word that has a class: by class, then by falling frequency, then alphabetically.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The number of words that have a class.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether no word has one.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Each of the [`members`](Self::members) in turn.
    pub fn iter(&self) -> std::slice::Iter<'_, Member> {
        self.members.iter()
    }

    /// Each class in brief.
    pub fn summaries(&self) -> Vec<ClassSummary> {
        let summary = |members: &[Member]| ClassSummary {
            class: members[0].class,
            size: members.len(),
            frequency: members.iter().map(|word| u64::from(word.frequency)).sum(),
            words: commonest_words(members, SUMMARY_WORDS),
        };
        self.classes().map(summary).collect()
    }

    /// The members of each class in turn.
    pub fn classes(&self) -> impl Iterator<Item = &[Member]> {
        self.members.chunk_by(|a, b| a.class == b.class)
    }

    /// The class of a word, in any letter case unless the view was case-sensitive.
    pub fn class_of(&self, word: &str) -> Option<u32> {
        Some(self.members[self.finder.place(word)?].class)
    }

    /// The tree whose leaves are the classes, if the method gives one.
    pub fn tree(&self) -> Option<&Dendrogram> {
        self.tree.as_ref()
    }

    /// The bit string of a class and so of its words: its way from the root of the tree.
    pub fn path(&self, class: u32) -> Option<&str> {
        self.paths.get(class as usize).map(String::as_str)
    }

    /// The mutual information, in bits, between the classes of adjacent words in a corpus or view.
    /// Pairs do not cross segments, and the words that have no class share one.
    pub fn mutual_information(&self, view: impl Into<View>) -> f64 {
        let view = view.into();
        let classes: Vec<_> = view
            .vocabulary()
            .iter()
            .map(|(_, word)| self.class_of(word))
            .collect();
        let mut pairs = HashMap::new();
        for segment in view.segments() {
            let mut previous = None;
            for class in view.ids(segment).map(|id| classes[id.index()]) {
                if let Some(previous) = previous.replace(class) {
                    *pairs.entry((previous, class)).or_insert(0) += 1;
                }
            }
        }
        let mut cells: Vec<_> = pairs
            .into_iter()
            .map(|((a, b), count)| (a, b, count))
            .collect();
        cells.sort_unstable();
        Agreement::from_counts(cells.into_iter()).mutual_information
    }

    /// Writes a line of bit string, word and frequency for each word, as Liang's wcluster does in
    /// its `paths` file. A tab or line break inside a word becomes a space.
    ///
    /// # Errors
    /// The method gave no tree, or writing fails.
    pub fn write_paths(&self, writer: impl Write) -> Result<()> {
        self.tree().ok_or_else(no_tree)?;
        let mut classes: Vec<_> = self.paths.iter().zip(self.classes()).collect();
        classes.sort_by_key(|class| class.0);
        let mut writer = BufWriter::new(writer);
        for (path, members) in classes {
            for Member {
                word, frequency, ..
            } in members
            {
                writeln!(writer, "{path}\t{}\t{frequency}", escape::tsv(word))?;
            }
        }
        Ok(writer.flush()?)
    }

    /// Writes the tree in Newick format, with each class named by its five commonest words.
    ///
    /// # Errors
    /// The method gave no tree, or writing fails.
    pub fn write_newick(&self, writer: impl Write) -> Result<()> {
        let name = |members| commonest_words(members, NAMING_WORDS);
        let names: Vec<String> = self.classes().map(name).collect();
        self.tree()
            .ok_or_else(no_tree)?
            .write_newick(&names, writer)
    }
}

impl<'a> IntoIterator for &'a WordClasses {
    type Item = &'a Member;
    type IntoIter = std::slice::Iter<'a, Member>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Tabular for WordClasses {
    fn columns(&self) -> Vec<&str> {
        self.members.columns()
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.members.table_rows()
    }

    fn total_rows(&self) -> usize {
        self.len()
    }
}

fn commonest_words(members: &[Member], count: usize) -> String {
    let words: Vec<&str> = members
        .iter()
        .take(count)
        .map(|member| &*member.word)
        .collect();
    words.join(" ")
}

fn no_tree() -> Error {
    Error::parameter("these classes have no tree: use Brown's method or a hierarchy")
}
