//! A grammar checker's rules, to be chosen as Liu and others' were (Hsu, Chang and Su, §2.5.1).

use std::{fmt, ops::Deref};

use lexometry_base::{Encoding, Source, Text};
use lexometry_concordance::Query;
use lexometry_corpus_index::{Corpus, Span};

use crate::{Error, Result, RuleSet};

/// A CQL pattern that is meant to match only errors. It prints as it was written.
#[derive(Debug, Clone)]
pub struct CheckRule {
    pattern: String,
    query: Query,
    line: usize,
}

impl fmt::Display for CheckRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.pattern)
    }
}

/// A file of [`CheckRule`]s, one a line. Blank lines and those that begin with `#` are skipped. It
/// is used as a slice.
///
/// ```
/// use lexometry_corpus_index::{Corpus, Text};
/// use lexometry_rulesel::{CheckRules, ForwardSelection};
///
/// let rules = CheckRules::parse(&Text::new("rules", "'of'\n'could' 'of'"))?;
/// let text = Corpus::from_segments(["I could of gone", "a cup of tea"])?;
/// let outcomes = rules.apply(&text, text.segments().take(1))?;
/// assert_eq!(ForwardSelection::new().stop_at_loss(true).rank_rules(&outcomes)?.order(), [1]);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct CheckRules {
    file: String,
    rules: Vec<CheckRule>,
}

impl CheckRules {
    /// Reads a UTF-8 file.
    ///
    /// # Errors
    /// The file cannot be read, has no rules, or has a line that is not one.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Self::parse(&source.into().decode(Encoding::default())?)
    }

    /// Like [`read`](Self::read), for text that is decoded already.
    pub fn parse(text: &Text) -> Result<Self> {
        let rules = super::parse_rules(text, |line, pattern| {
            Ok(CheckRule {
                query: Query::cql(pattern)?,
                pattern: pattern.into(),
                line,
            })
        })?;
        Ok(Self {
            file: text.name().into(),
            rules,
        })
    }

    /// Runs the rules over a text whose `errors` are known. A hit detects each error that it
    /// overlaps, or for an empty one touches. Any other hit is a false alarm, which counts once in
    /// a sentence.
    ///
    /// # Errors
    /// There are no errors to detect, or a rule names a layer that the text lacks.
    pub fn apply(&self, text: &Corpus, errors: impl IntoIterator<Item = Span>) -> Result<RuleSet> {
        let items = Items::new(text, errors);
        if items.errors.is_empty() {
            return Err(Error::parameter("the text has no marked errors"));
        }
        let mut firings = Vec::new();
        for rule in &self.rules {
            let placed = |error: Error| error.in_file(&self.file).on_line(rule.line);
            let hits = rule.query.find(text).map_err(placed)?;
            firings.push(Vec::from_iter(
                hits.spans().flat_map(|hit| items.flagged_by(hit)),
            ));
        }
        let mut wanted = vec![true; items.errors.len()];
        wanted.resize(items.errors.len() + items.sentences.len(), false);
        RuleSet::flagging(&wanted, firings)
    }
}

impl Deref for CheckRules {
    type Target = [CheckRule];

    fn deref(&self) -> &[CheckRule] {
        &self.rules
    }
}

/// What a rule can flag: the errors, and numbered after them the sentences.
struct Items {
    /// In order.
    errors: Vec<Span>,
    /// The length of the longest error.
    longest: usize,
    sentences: Vec<Span>,
}

impl Items {
    fn new(text: &Corpus, errors: impl IntoIterator<Item = Span>) -> Self {
        let mut errors = Vec::from_iter(errors);
        errors.sort_unstable();
        errors.dedup();
        Self {
            longest: errors.iter().map(|error| error.len()).max().unwrap_or(0),
            errors,
            sentences: text.sentences().collect(),
        }
    }

    fn flagged_by(&self, hit: Span) -> Vec<usize> {
        let is_too_early = |error: &Span| error.start.index() + self.longest < hit.start.index();
        let near = self.errors.partition_point(is_too_early)
            ..self.errors.partition_point(|error| error.start <= hit.end);
        let is_detected = |&number: &usize| match self.errors[number] {
            gap if gap.is_empty() => hit.start <= gap.start,
            error => error.start < hit.end && hit.start < error.end,
        };
        let mut items = Vec::from_iter(near.filter(is_detected));
        if items.is_empty() {
            let sentence = self.sentences.partition_point(|it| it.end <= hit.start);
            items.push(self.errors.len() + sentence);
        }
        items
    }
}
