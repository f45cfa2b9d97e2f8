//! A small language of tagging rules.

use std::{fmt, ops::Deref, str::FromStr};

use lexometry_base::{Encoding, Source, Text};
use lexometry_concordance::{Condition, Query, Strategy};
use lexometry_corpus_index::{Corpus, Position};

use super::{TagLexicon, each_value, tag_view};
use crate::{Error, Result, RuleSet, select::parse_rules};

/// A pattern or its part on either side of `@` may match in any way, and not only in the shortest.
const EVERY_MATCH: Strategy = Strategy::All(usize::MAX);

/// A CQL pattern, `->` or just white space, and a tag. The tag goes to the token after `@`, or else
/// to the first, wherever the pattern can match.
///
/// ```
/// use lexometry_corpus_index::{Corpus, Position};
/// use lexometry_rulesel::TagRule;
///
/// let rule: TagRule = r#""to" "boldly"? @"go" -> VERB"#.parse()?;
/// let corpus = Corpus::from_segments(["to go", "a go", "to boldly go"])?;
/// assert_eq!((rule.tag(), rule.find(&corpus)?), ("VERB", vec![Position(1), Position(6)]));
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct TagRule {
    pattern: String,
    tag: String,
    /// What comes before `@`, and one more token, which is the one to tag. With that token, context
    /// that is all optional still has a match.
    before: Option<Query>,
    /// What begins with the token to tag.
    target: Query,
    line: Option<usize>,
}

impl TagRule {
    /// The tag that it gives.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// Its line, if it comes from a file.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The tokens to which it gives its tag, in corpus order.
    ///
    /// # Errors
    /// The pattern names a layer that the corpus lacks, or is past a limit.
    pub fn find(&self, corpus: &Corpus) -> Result<Vec<Position>> {
        let mut tokens: Vec<Position> = self
            .target
            .find(corpus)?
            .spans()
            .map(|span| span.start)
            .collect();
        tokens.sort_unstable();
        tokens.dedup();
        if let Some(before) = &self.before {
            let mut has_context = vec![false; corpus.len()];
            for span in before.find(corpus)?.spans() {
                has_context[span.end.index() - 1] = true;
            }
            tokens.retain(|token| has_context[token.index()]);
        }
        Ok(tokens)
    }
}

impl FromStr for TagRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (pattern, tag) = split_tag(text.trim())?;
        let (before, target) = split_at_marker(pattern);
        let before = match before {
            "" => None,
            context => Some(Query::cql(context)?.then(Query::token(Condition::any()))),
        };
        Ok(Self {
            pattern: pattern.into(),
            tag: tag.into(),
            before: before.map(|query| query.strategy(EVERY_MATCH)),
            target: Query::cql(target)?.strategy(EVERY_MATCH),
            line: None,
        })
    }
}

impl fmt::Display for TagRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", self.pattern, self.tag)
    }
}

/// A rule's pattern and its tag.
fn split_tag(rule: &str) -> Result<(&str, &str)> {
    /// A token of a pattern ends with one of these, so an arrow before one is part of the pattern.
    const TOKEN_ENDS: [char; 2] = [']', '"'];
    let at_arrow = rule
        .rsplit_once("->")
        .filter(|(_, tag)| !tag.contains(TOKEN_ENDS));
    let Some((pattern, tag)) = at_arrow.or_else(|| rule.rsplit_once(char::is_whitespace)) else {
        return Err(Error::syntax("expected PATTERN -> TAG"));
    };
    if tag.split_whitespace().count() != 1 || tag.ends_with(TOKEN_ENDS) {
        return Err(Error::syntax("expected one tag after the pattern"));
    }
    Ok((pattern.trim_end(), tag.trim()))
}

/// The parts of a pattern before and after its `@`. One inside a quoted string is a character to
/// match.
fn split_at_marker(pattern: &str) -> (&str, &str) {
    let mut open_quote = None;
    let mut characters = pattern.char_indices();
    while let Some((offset, character)) = characters.next() {
        match (open_quote, character) {
            (None, '@') => return (&pattern[..offset], &pattern[offset + 1..]),
            (None, '"' | '\'') => open_quote = Some(character),
            (Some(_), '\\') => _ = characters.next(),
            (Some(quote), _) if character == quote => open_quote = None,
            _ => {}
        }
    }
    ("", pattern)
}

/// A file of [`TagRule`]s, one a line. Blank lines and those that begin with `#` are skipped. It is
/// used as a slice.
///
/// ```
/// use lexometry_corpus_index::{Corpus, Text};
/// use lexometry_rulesel::{ForwardSelection, TagLexicon, TagRules};
///
/// let rules = TagRules::parse(&Text::new("rules", "'run' -> VERB\n'we' @'run' -> VERB"))?;
/// let treebank = Corpus::from_segments(["a run", "a run", "we run"])?
///     .with_layer("pos", ["DET", "NOUN", "DET", "NOUN", "PRON", "VERB"])?;
/// let outcomes = rules.apply(&TagLexicon::train(&treebank)?, &treebank)?;
/// assert_eq!(ForwardSelection::new().stop_at_loss(true).rank_rules(&outcomes)?.order(), [1]);
/// # Ok::<(), lexometry_rulesel::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct TagRules {
    file: String,
    rules: Vec<TagRule>,
}

impl TagRules {
    /// Reads a UTF-8 file.
    ///
    /// # Errors
    /// The file cannot be read, has no rules, or has a line that is not one.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Self::parse(&source.into().decode(Encoding::default())?)
    }

    /// Like [`read`](Self::read), for text that is decoded already.
    pub fn parse(text: &Text) -> Result<Self> {
        let rules = parse_rules(text, |number, line| {
            Ok(TagRule {
                line: Some(number),
                ..line.parse()?
            })
        })?;
        Ok(Self {
            file: text.name().into(),
            rules,
        })
    }

    /// Runs the rules over a treebank whose tags are replaced by each word's usual one, and notes
    /// which tokens each corrects and spoils.
    ///
    /// # Errors
    /// The treebank has no `pos` layer, or lacks a layer that a rule names.
    pub fn apply(&self, lexicon: &TagLexicon, treebank: &Corpus) -> Result<RuleSet> {
        let gold = tag_view(treebank)?;
        let guessed = lexicon.tag(treebank)?;
        let usual = tag_view(&guessed)?;
        let mut firings = Vec::new();
        for rule in &self.rules {
            let tokens = rule
                .find(&guessed)
                .map_err(|error| self.place(error, rule))?;
            firings.push((rule.tag(), tokens.into_iter().map(Position::index)));
        }
        let gold: Vec<&str> = each_value(&gold).collect();
        let usual: Vec<&str> = each_value(&usual).collect();
        RuleSet::ordered(&gold, &usual, firings)
    }

    /// A warning for each rule whose tag the lexicon never saw, and which can therefore do only
    /// harm.
    pub fn unknown_tags(&self, lexicon: &TagLexicon) -> Vec<Error> {
        let warning = |rule: &TagRule| {
            let message = format!("the treebank has no tag `{}`", rule.tag);
            self.place(Error::parameter(message), rule)
        };
        let unknown = self.iter().filter(|rule| !lexicon.tags.contains(&rule.tag));
        unknown.map(warning).collect()
    }

    fn place(&self, error: Error, rule: &TagRule) -> Error {
        let error = error.in_file(&self.file);
        match rule.line {
            Some(line) => error.on_line(line),
            None => error,
        }
    }
}

impl Deref for TagRules {
    type Target = [TagRule];

    fn deref(&self) -> &[TagRule] {
        &self.rules
    }
}
