//! Regular expressions over whole words, and the words of a vocabulary that match them.

use std::{borrow::Cow, ops::Range};

use fst::{Automaton, IntoStreamer, automaton::Str};
use lexometry_corpus_index::{Vocabulary, WordId, fold};
use rayon::prelude::*;
use regex_automata::{Input, meta::Regex};
use regex_syntax::{
    ParserBuilder,
    ast::{self, AssertionKind, Ast, ClassAsciiKind, ClassSetItem},
    hir::{Hir, HirKind, Look, literal::Extractor},
};
use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct WordPattern {
    regex: String,
    /// Such a pattern is matched against folded words.
    pub ignore_case: bool,
    pub ignore_diacritics: bool,
}

impl WordPattern {
    pub fn literal(word: &str) -> Self {
        Self {
            regex: regex_syntax::escape(word),
            ignore_case: false,
            ignore_diacritics: false,
        }
    }

    pub fn regex(regex: &str) -> Result<Self> {
        let pattern = Self {
            regex: regex.into(),
            ..Self::literal("")
        };
        pattern.parse(regex, false)?;
        pattern.rewritten().map(|_| pattern)
    }

    /// The matching words, perhaps more than once.
    pub fn words(&self, vocabulary: &Vocabulary) -> Result<Vec<WordId>> {
        let regex = self.rewritten()?;
        let exact = self.parse(&regex, false)?;
        if let (HirKind::Literal(word), false) = (exact.kind(), self.ignore_diacritics) {
            return Ok(Vec::from_iter(
                str::from_utf8(&word.0)
                    .ok()
                    .and_then(|word| vocabulary.id(word)),
            ));
        }
        let whole = Hir::concat(vec![
            Hir::look(Look::Start),
            self.parse(&regex, self.ignore_case)?,
            Hir::look(Look::End),
        ]);
        let too_large = |_| Error::TooLarge {
            what: "MiB for a compiled regular expression",
            limit: 10,
        };
        let matcher = Regex::builder().build_from_hir(&whole).map_err(too_large)?;

        // Ignoring case widens classes, so what they begin with says nothing then.
        let narrowed = if self.ignore_diacritics {
            None
        } else {
            candidates(
                &exact,
                vocabulary,
                !self.ignore_case || !regex.contains(['[', '\\']),
            )
        };
        let candidates =
            narrowed.unwrap_or_else(|| (0..vocabulary.len() as u32).map(WordId).collect());
        let matching = |ids: &[WordId]| {
            let mut cache = matcher.create_cache();
            let mut matches = |word: &str| {
                matcher
                    .search_half_with(&mut cache, &Input::new(word).earliest(true))
                    .is_some()
            };
            ids.iter()
                .copied()
                .filter(|&id| matches(&self.without_diacritics(vocabulary.word(id))))
                .collect::<Vec<_>>()
        };
        Ok(candidates
            .par_chunks(1 << 15)
            .flat_map_iter(matching)
            .collect())
    }

    fn without_diacritics<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !self.ignore_diacritics || text.is_ascii() {
            return text.into();
        }
        text.nfd()
            .filter(|c| !('\u{300}'..='\u{36f}').contains(c))
            .nfc()
            .collect()
    }

    fn parse(&self, regex: &str, ignore_case: bool) -> Result<Hir> {
        ParserBuilder::new()
            .dot_matches_new_line(true)
            .case_insensitive(ignore_case)
            .build()
            .parse(regex)
            .map_err(|error| match error {
                regex_syntax::Error::Parse(error) => self.error(error.span(), error.kind()),
                regex_syntax::Error::Translate(error) => self.error(error.span(), error.kind()),
                other => Error::Syntax {
                    query: self.regex.clone(),
                    at: 0,
                    problem: other.to_string(),
                },
            })
    }

    fn error(&self, span: &ast::Span, problem: impl ToString) -> Error {
        Error::Syntax {
            query: self.regex.clone(),
            at: span.start.offset,
            problem: problem.to_string(),
        }
    }

    /// The expression with its letters in the form of the words that it will meet, and with the
    /// meaning that CQP gives it where Rust's differs.
    fn rewritten(&self) -> Result<String> {
        let tree = ast::parse::Parser::new()
            .parse(&self.regex)
            .map_err(|error| self.error(error.span(), error.kind()))?;
        let (mut regex, mut done) = (String::new(), 0);
        for (bytes, replacement) in ast::visit(
            &tree,
            Rewriter {
                pattern: self,
                changes: Vec::new(),
            },
        )? {
            regex.extend([&self.regex[done..bytes.start], &replacement]);
            done = bytes.end;
        }
        Ok(regex + &self.regex[done..])
    }
}

/// The words that hold a literal which every match must hold, if there is one.
fn candidates(regex: &Hir, vocabulary: &Vocabulary, trust_prefixes: bool) -> Option<Vec<WordId>> {
    let prefixes = Extractor::new().extract(regex);
    let prefixes = prefixes
        .literals()
        .filter(|all| trust_prefixes && all.iter().all(|prefix| !prefix.is_empty()));
    let prefixes: Option<Vec<_>> = prefixes.and_then(|all| {
        all.iter()
            .map(|it| str::from_utf8(it.as_bytes()).ok())
            .collect()
    });
    let literals = regex.kind().subs().iter().filter_map(|part| {
        if let HirKind::Literal(it) = part.kind() {
            Some(&it.0)
        } else {
            None
        }
    });
    let inner = literals
        .max_by_key(|literal| literal.len())
        .filter(|_| matches!(regex.kind(), HirKind::Concat(_)));
    match (prefixes, inner) {
        (Some(prefixes), inner)
            if inner.is_none() || prefixes.iter().all(|prefix| prefix.len() > 1) =>
        {
            let starting_with = |prefix| {
                vocabulary
                    .fst()
                    .search(Str::new(prefix).starts_with())
                    .into_stream()
                    .into_values()
            };
            Some(
                prefixes
                    .into_iter()
                    .flat_map(starting_with)
                    .map(|id| WordId(id as u32))
                    .collect(),
            )
        }
        (_, inner) => Some(vocabulary.containing(inner?).collect()),
    }
}

struct Rewriter<'a> {
    pattern: &'a WordPattern,
    changes: Vec<(Range<usize>, String)>,
}

impl Rewriter<'_> {
    fn change(&mut self, span: &ast::Span, replacement: String) {
        self.changes
            .push((span.start.offset..span.end.offset, replacement));
    }

    /// A character as the words will have it, if that is different.
    fn normal(&self, c: char) -> Option<String> {
        let written = c.to_string();
        let cased = if self.pattern.ignore_case {
            fold(&written)
        } else {
            Cow::from(&written)
        };
        Some(self.pattern.without_diacritics(&cased).into_owned())
            .filter(|normal| *normal != written)
    }
}

impl ast::Visitor for Rewriter<'_> {
    type Output = Vec<(Range<usize>, String)>;
    type Err = Error;

    fn finish(self) -> Result<Self::Output> {
        Ok(self.changes)
    }

    fn visit_pre(&mut self, node: &Ast) -> Result<()> {
        match node {
            Ast::Literal(letter) => {
                if let Some(normal) = self.normal(letter.c) {
                    self.change(
                        &letter.span,
                        format!("(?:{})", regex_syntax::escape(&normal)),
                    );
                }
            }
            Ast::Assertion(it) if it.kind == AssertionKind::WordBoundaryStartAngle => {
                self.change(&it.span, "<".into())
            }
            Ast::Assertion(it) if it.kind == AssertionKind::WordBoundaryEndAngle => {
                self.change(&it.span, ">".into())
            }
            Ast::Repetition(outer) if matches!(*outer.ast, Ast::Repetition(_)) => {
                return Err(self
                    .pattern
                    .error(&outer.op.span, "possessive repetition is not supported"));
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<()> {
        match item {
            ClassSetItem::Literal(letter) => {
                if let Some(normal) = self
                    .normal(letter.c)
                    .filter(|normal| normal.chars().count() == 1)
                {
                    self.change(&letter.span, regex_syntax::escape(&normal));
                }
            }
            ClassSetItem::Ascii(class) => {
                let unicode = match class.kind {
                    ClassAsciiKind::Alpha => r"\p{L}",
                    ClassAsciiKind::Alnum => r"\p{L}\p{N}",
                    ClassAsciiKind::Upper => r"\p{Lu}",
                    ClassAsciiKind::Lower => r"\p{Ll}",
                    ClassAsciiKind::Digit => r"\d",
                    ClassAsciiKind::Word => r"\w",
                    ClassAsciiKind::Punct => r"\p{P}[:punct:]",
                    _ => return Ok(()),
                };
                self.change(
                    &class.span,
                    format!("[{}{unicode}]", if class.negated { "^" } else { "" }),
                );
            }
            ClassSetItem::Bracketed(inner) => {
                return Err(self
                    .pattern
                    .error(&inner.span, "write `\\[` inside a character class"));
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_binary_op_pre(&mut self, operation: &ast::ClassSetBinaryOp) -> Result<()> {
        Err(self.pattern.error(
            &operation.span,
            "escape `&&`, `--` and `~~` inside a character class",
        ))
    }
}
