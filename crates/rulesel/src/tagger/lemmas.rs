//! Lemmas from a word's form and tag.

use std::{cmp::Reverse, collections::BTreeMap};

use foldhash::{HashMap, HashSet};
use lexometry_corpus_index::{Case, Corpus, Position, Span};
use serde::{Deserialize, Serialize};

use super::{LEMMA_LAYER, UNKNOWN, tag_view};
use crate::Result;

/// The longest ending by which a rule is chosen, in characters.
const MAX_ENDING: usize = 6;
/// An ending chooses a rule once this many words have it.
const MIN_WORDS: u32 = 2;

/// A written form, its tag, and its commonest lemma.
type Entry = (String, String, String);

/// A table of the forms seen in training. From it come rules for the others, such as "-ies to -y".
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Entry>", into = "Vec<Entry>")]
pub(super) struct Lemmas {
    by_tag: BTreeMap<String, Table>,
}

/// What is known of the words of one tag.
#[derive(Debug, Clone, Default, PartialEq)]
struct Table {
    forms: BTreeMap<String, String>,
    /// In lower case.
    lemmas: HashSet<String>,
    /// The rules that words with each ending follow, the commonest first.
    rules: HashMap<String, Vec<(Rule, u32)>>,
    /// How many more capitalised forms keep their capital than lose it.
    capitals_kept: i64,
}

/// An ending to cut from a word in lower case, and one to add.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Rule {
    cut: String,
    added: String,
}

impl Lemmas {
    /// Nothing is learned from a corpus that has no lemmas.
    pub fn train(corpus: &Corpus) -> Result<Self> {
        let words = corpus.view().case(Case::Written);
        let (tags, Ok(lemmas)) = (tag_view(corpus)?, words.layer(LEMMA_LAYER)) else {
            return Ok(Self::default());
        };
        let mut counts = HashMap::<_, u32>::default();
        for at in Span::at(Position(0), corpus.len()).positions() {
            *counts
                .entry([&words, &tags, &lemmas].map(|it| it.id_at(at)))
                .or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.retain(|&([.., lemma], _)| !["", UNKNOWN].contains(&lemmas.word(lemma)));
        counts.sort_unstable_by_key(|&([word, tag, lemma], count)| {
            (word, tag, Reverse(count), lemma)
        });
        counts.dedup_by_key(|&mut ([word, tag, _], _)| (word, tag));
        let entry = |([word, tag, lemma], _): ([_; 3], u32)| {
            (
                words.word(word).into(),
                tags.word(tag).into(),
                lemmas.word(lemma).into(),
            )
        };
        Ok(Vec::from_iter(counts.into_iter().map(entry)).into())
    }

    pub fn is_empty(&self) -> bool {
        self.by_tag.is_empty()
    }

    /// An unknown word keeps its capitals if those of its tag do, or if it `is_usually_so` written.
    pub fn lemma(&self, word: &str, tag: &str, is_usually_so: bool) -> String {
        let Some(table) = self.by_tag.get(tag) else {
            return word.into();
        };
        let lower = word.to_lowercase();
        let spellings = [word, &lower, &lower.replace('’', "'")];
        if let Some(known) = spellings.iter().find_map(|&it| table.forms.get(it)) {
            return known.clone();
        }
        let Some(rule) = table.rule(&lower) else {
            return word.into();
        };
        let stem = &lower[..lower.len() - rule.cut.len()];
        let as_written = word
            .get(..stem.len())
            .filter(|it| it.to_lowercase() == stem);
        let stem = as_written
            .filter(|_| is_usually_so || table.capitals_kept > 0)
            .unwrap_or(stem);
        format!("{stem}{}", rule.added)
    }
}

impl Table {
    fn add(&mut self, form: String, lemma: String) {
        let (lower, lower_lemma) = (form.to_lowercase(), lemma.to_lowercase());
        if form != lower {
            self.capitals_kept += if lemma == lower_lemma { -1 } else { 1 };
        }
        let rule = Rule::between(&lower, &lower_lemma);
        // What shares no stem with its lemma, like `went`, is no model for other words.
        let is_regular = rule.cut.len() < lower.len();
        for ending in endings(&lower).filter(|it| is_regular && it.len() >= rule.cut.len()) {
            let rules = self.rules.entry(ending.into()).or_default();
            match rules.iter_mut().find(|(known, _)| *known == rule) {
                Some((_, words)) => *words += 1,
                None => rules.push((rule.clone(), 1)),
            }
        }
        self.lemmas.insert(lower_lemma);
        self.forms.insert(form, lemma);
    }

    /// The rule of the longest ending that gives a known lemma, or else of the longest ending.
    fn rule(&self, word: &str) -> Option<&Rule> {
        let attested = endings(word)
            .filter_map(|ending| self.rules.get(ending))
            .flatten();
        let fits =
            |(rule, words): &&(Rule, u32)| *words >= MIN_WORDS && rule.cut.len() < word.len();
        let mut rules = attested.filter(fits).map(|(rule, _)| rule).peekable();
        let first = *rules.peek()?;
        let result =
            |rule: &Rule| format!("{}{}", &word[..word.len() - rule.cut.len()], rule.added);
        Some(
            rules
                .find(|rule| self.lemmas.contains(&result(rule)))
                .unwrap_or(first),
        )
    }
}

impl Rule {
    fn between(form: &str, lemma: &str) -> Self {
        let shared = form.chars().zip(lemma.chars()).take_while(|(a, b)| a == b);
        let stem: usize = shared.map(|(c, _)| c.len_utf8()).sum();
        Self {
            cut: form[stem..].into(),
            added: lemma[stem..].into(),
        }
    }
}

/// From the longest down to the empty one.
fn endings(word: &str) -> impl Iterator<Item = &str> {
    let starts = word.char_indices().map(|(at, _)| at).chain([word.len()]);
    starts
        .skip(word.chars().count().saturating_sub(MAX_ENDING))
        .map(|at| &word[at..])
}

impl From<Vec<Entry>> for Lemmas {
    fn from(entries: Vec<Entry>) -> Self {
        let mut by_tag = BTreeMap::<String, Table>::new();
        for (form, tag, lemma) in entries {
            by_tag.entry(tag).or_default().add(form, lemma);
        }
        for rules in by_tag
            .values_mut()
            .flat_map(|table| table.rules.values_mut())
        {
            rules.sort_by(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0)));
        }
        Self { by_tag }
    }
}

impl From<Lemmas> for Vec<Entry> {
    fn from(lemmas: Lemmas) -> Self {
        let entries = |(tag, table): (String, Table)| {
            table
                .forms
                .into_iter()
                .map(move |(form, lemma)| (form, tag.clone(), lemma))
        };
        lemmas.by_tag.into_iter().flat_map(entries).collect()
    }
}
