//! Regular expressions over whole words, and the words of a vocabulary that match them.

use std::borrow::Cow;

use fst::{Automaton, IntoStreamer, automaton::Str};
use lexometry_corpus_index::{Vocabulary, WordId};
use lexometry_language::fold;
use rayon::prelude::*;
use regex_automata::{Input, meta::Regex};
use regex_syntax::{
    ParserBuilder,
    hir::{Hir, HirKind, Look, literal::Extractor},
};
use unicode_normalization::UnicodeNormalization;

use super::dialect;
use crate::{Error, Result, error::Fault};

/// So many words are matched on one thread.
const WORDS_PER_TASK: usize = 1 << 15;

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

    pub fn regex(regex: &str) -> Result<Self, Fault> {
        let pattern = Self {
            regex: regex.into(),
            ..Self::literal("")
        };
        parse(regex, false)?;
        pattern.rewritten()?;
        Ok(pattern)
    }

    /// The matching words, perhaps more than once.
    pub fn words(&self, vocabulary: &Vocabulary) -> Result<Vec<WordId>> {
        let placed = |fault: Fault| fault.in_query(&self.regex);
        let regex = self.rewritten().map_err(placed)?;
        let exact = parse(&regex, false).map_err(placed)?;
        if let HirKind::Literal(word) = exact.kind()
            && !self.ignore_diacritics
        {
            let id = str::from_utf8(&word.0)
                .ok()
                .and_then(|word| vocabulary.id(word));
            return Ok(id.into_iter().collect());
        }
        let matcher = whole_word_matcher(parse(&regex, self.ignore_case).map_err(placed)?)?;

        // Ignoring case widens classes, so what they begin with says nothing then.
        let trust_prefixes = !self.ignore_case || !regex.contains(['[', '\\']);
        let narrowed =
            (!self.ignore_diacritics).then(|| candidates(&exact, vocabulary, trust_prefixes));
        let every_word = || (0..vocabulary.len() as u32).map(WordId).collect();
        let candidates = narrowed.flatten().unwrap_or_else(every_word);

        let matching = |ids: &[WordId]| {
            let mut cache = matcher.create_cache();
            let mut matches = |&id: &WordId| {
                let word = self.without_diacritics(vocabulary.word(id));
                matcher
                    .search_half_with(&mut cache, &Input::new(&*word).earliest(true))
                    .is_some()
            };
            ids.iter().copied().filter(&mut matches).collect::<Vec<_>>()
        };
        Ok(candidates
            .par_chunks(WORDS_PER_TASK)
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

    /// The expression in Rust's dialect, with its letters in the form of the words that it will
    /// meet.
    fn rewritten(&self) -> Result<String, Fault> {
        dialect::translate(&self.regex, &|letter| {
            let cased = if self.ignore_case {
                fold(letter)
            } else {
                letter.into()
            };
            self.without_diacritics(&cased).into_owned()
        })
    }
}

fn parse(regex: &str, ignore_case: bool) -> Result<Hir, Fault> {
    let mut parser = ParserBuilder::new()
        .dot_matches_new_line(true)
        .case_insensitive(ignore_case)
        .build();
    parser.parse(regex).map_err(|error| match error {
        regex_syntax::Error::Parse(error) => Fault::new(error.span().start.offset, error.kind()),
        regex_syntax::Error::Translate(error) => {
            Fault::new(error.span().start.offset, error.kind())
        }
        other => Fault::new(0, other),
    })
}

fn whole_word_matcher(regex: Hir) -> Result<Regex> {
    let whole = Hir::concat(vec![Hir::look(Look::Start), regex, Hir::look(Look::End)]);
    let too_large = |_| Error::limit("MiB in a compiled regular expression", 10);
    Regex::builder().build_from_hir(&whole).map_err(too_large)
}

/// The words that hold a literal which every match must hold, if there is one.
fn candidates(regex: &Hir, vocabulary: &Vocabulary, trust_prefixes: bool) -> Option<Vec<WordId>> {
    let inner = longest_inner_literal(regex);
    // A prefix of one byte leaves more words than a literal further in.
    let is_better =
        |prefixes: &Vec<String>| inner.is_none() || prefixes.iter().all(|it| it.len() > 1);
    let Some(prefixes) = prefixes(regex).filter(|it| trust_prefixes && is_better(it)) else {
        return Some(vocabulary.containing(inner?).collect());
    };
    let starting_with = |prefix: &String| {
        vocabulary
            .fst()
            .search(Str::new(prefix).starts_with())
            .into_stream()
            .into_values()
    };
    Some(
        prefixes
            .iter()
            .flat_map(starting_with)
            .map(|id| WordId(id as u32))
            .collect(),
    )
}

/// Strings of which every match begins with one.
fn prefixes(regex: &Hir) -> Option<Vec<String>> {
    let extracted = Extractor::new().extract(regex);
    let as_text = |bytes: &[u8]| {
        str::from_utf8(bytes)
            .ok()
            .filter(|it| !it.is_empty())
            .map(String::from)
    };
    extracted
        .literals()?
        .iter()
        .map(|prefix| as_text(prefix.as_bytes()))
        .collect()
}

fn longest_inner_literal(regex: &Hir) -> Option<&[u8]> {
    let HirKind::Concat(parts) = regex.kind() else {
        return None;
    };
    let literals = parts.iter().filter_map(|part| match part.kind() {
        HirKind::Literal(literal) => Some(&*literal.0),
        _ => None,
    });
    literals.max_by_key(|literal| literal.len())
}
