//! Plain queries: which of their words hold wildcards, and what those stand for.

use std::ops::Range;

use lexometry_language::{
    Tokenizer, is_katakana,
    tokenizer::{Characters, UnicodeWords, WhiteSpace},
};

use super::Compiler;
use crate::{
    Result,
    engine::Pattern,
    query::{Symbol, word_pattern::WordPattern},
};

impl Compiler {
    /// A word with `|` between its letters is a choice. Any other `|` is itself.
    pub(super) fn plain(&self, symbols: &[Symbol]) -> Result<Pattern> {
        let is_space = |symbol: &Symbol| symbol.char().is_some_and(char::is_whitespace);
        let (mut parts, mut others) = (Vec::new(), Vec::new());
        for word in symbols.chunk_by(|a, b| is_space(a) == is_space(b)) {
            let choices = || word.split(|&symbol| symbol == Symbol::Or);
            if word.contains(&Symbol::Or) && choices().all(|choice| !choice.is_empty()) {
                parts.push(self.phrase(&std::mem::take(&mut others))?);
                let choices = choices().map(|choice| self.phrase(choice));
                parts.push(Pattern::alternatives(choices.collect::<Result<_>>()?));
            } else {
                let literal = |&it: &Symbol| {
                    if it == Symbol::Or {
                        Symbol::Char('|')
                    } else {
                        it
                    }
                };
                others.extend(word.iter().map(literal));
            }
        }
        parts.push(self.phrase(&others)?);
        parts.retain(|part| !matches!(part, Pattern::Sequence(parts) if parts.is_empty()));
        Ok(Pattern::sequence(parts))
    }

    /// Each token that holds a wildcard becomes a pattern of its own. The text between such tokens
    /// is a [literal](Self::literal).
    fn phrase(&self, symbols: &[Symbol]) -> Result<Pattern> {
        // A character stands in for each wildcard, so that the corpus's tokeniser shows which words
        // the wildcards are inside.
        let text: String = (0..symbols.len()).map(|at| stand_in(symbols, at)).collect();
        let offsets: Vec<_> = text.char_indices().map(|(offset, _)| offset).collect();
        let symbol_at = |byte: usize| offsets.partition_point(|&offset| offset < byte);

        let is_wildcard_at = |byte: usize| {
            symbols
                .get(symbol_at(byte))
                .is_some_and(|it| it.is_wildcard())
        };
        let tokens = match symbols.iter().any(|symbol| symbol.is_wildcard()) && self.is_segmented()
        {
            true => join_at_wildcards(self.words(&text)?, &text, is_wildcard_at),
            false => self.tokens(&text)?,
        };

        let mut parts = Vec::new();
        let mut literal_start = 0;
        for token in tokens {
            let own = symbol_at(token.start)..symbol_at(token.end);
            let word = if self.is_katakana_run(&text[token.clone()]) {
                with_open_ends(symbols, own)
            } else {
                symbols[own].to_vec()
            };
            if word.iter().any(|symbol| symbol.is_wildcard()) {
                parts.extend(self.literal(&text[literal_start..token.start])?);
                parts.extend(self.wildcards(&word)?);
                literal_start = token.end;
            }
        }
        parts.extend(self.literal(&text[literal_start..])?);
        Ok(Pattern::sequence(parts))
    }

    /// The bytes of a query's tokens by the corpus's tokeniser or, where that cannot be rebuilt, by
    /// spaces.
    pub(super) fn words(&self, text: &str) -> Result<Vec<Range<usize>>> {
        let corpus = self.own_view().corpus();
        let tokenizer = if Self::is_indexed(self.own) {
            corpus.rebuild_tokenizer()?
        } else {
            None
        };
        Ok(bytes_of_tokens(
            tokenizer.as_deref().unwrap_or(&WhiteSpace),
            text,
        ))
    }

    /// Like [`words`](Self::words), but without loading a segmenter. Literals need none, since they
    /// match any run of tokens that spells them.
    pub(super) fn tokens(&self, text: &str) -> Result<Vec<Range<usize>>> {
        if self.is_segmented() {
            Ok(bytes_of_tokens(&WhiteSpace, text))
        } else {
            self.words(text)
        }
    }

    /// Whether Chinese and Japanese are in words, and not in characters.
    pub(super) fn is_segmented(&self) -> bool {
        ![UnicodeWords::NAME, Characters.name()].contains(&self.own_view().corpus().tokenizer())
    }

    /// The default tokeniser keeps a run of katakana whole, though it may be several words.
    fn is_katakana_run(&self, token: &str) -> bool {
        self.own_view().corpus().tokenizer() == UnicodeWords::NAME && token.chars().all(is_katakana)
    }

    /// Wildcards that stand alone are tokens and gaps. With letters they are one word.
    fn wildcards(&self, symbols: &[Symbol]) -> Result<Vec<Pattern>> {
        if symbols.iter().all(|symbol| symbol.is_wildcard()) {
            let gap = |symbol: &Symbol| match symbol {
                Symbol::One => Pattern::ANY_TOKEN,
                _ => Pattern::Repeat(Box::new(Pattern::ANY_TOKEN), 0, None),
            };
            return Ok(symbols.iter().map(gap).collect());
        }
        let mut pattern = WordPattern::parse(&self.wildcard_regex(symbols))?;
        pattern.ignore_case = self.own_view().is_folded();
        Ok(vec![Pattern::Token(
            self.matching(self.own_folded(), &pattern)?,
        )])
    }

    fn wildcard_regex(&self, symbols: &[Symbol]) -> String {
        let translate = |run: &[Symbol]| match run {
            [Symbol::One] => ".".into(),
            [Symbol::Any] => ".*".into(),
            letters => {
                let letters: String = letters.iter().filter_map(|symbol| symbol.char()).collect();
                regex_syntax::escape(&self.own_view().form(&letters))
            }
        };
        symbols
            .chunk_by(|a, b| !a.is_wildcard() && !b.is_wildcard())
            .map(translate)
            .collect()
    }
}

fn bytes_of_tokens(tokenizer: &dyn Tokenizer, text: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    tokenizer.tokenize(text, &mut |bytes, _| tokens.push(bytes));
    tokens
}

/// A segmenter takes a wildcard's stand-in for a foreign word. In `*化` it is part of the word
/// beside it.
fn join_at_wildcards(
    tokens: Vec<Range<usize>>,
    text: &str,
    is_wildcard_at: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for token in tokens {
        let (before, after) = text.split_at(token.start);
        let is_inside_word =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        match joined.last_mut() {
            Some(last)
                if is_inside_word
                    && (is_wildcard_at(token.start)
                        || is_wildcard_at(text.floor_char_boundary(token.start - 1))) =>
            {
                last.end = token.end;
            }
            _ => joined.push(token),
        }
    }
    joined
}

/// A word's symbols, with `*` on each side where the query ends or has a gap. A hit may then begin
/// or end inside a token.
fn with_open_ends(symbols: &[Symbol], word: Range<usize>) -> Vec<Symbol> {
    let opening =
        |beside: Option<&Symbol>| matches!(beside, None | Some(Symbol::Any)).then_some(Symbol::Any);
    let before = opening(symbols[..word.start].last());
    let after = opening(symbols.get(word.end));
    before
        .into_iter()
        .chain(symbols[word].iter().copied())
        .chain(after)
        .collect()
}

/// A symbol's character; for a wildcard, one that joins its neighbours as a real one would.
fn stand_in(symbols: &[Symbol], at: usize) -> char {
    if let Some(c) = symbols[at].char() {
        return c;
    }
    let left = Beside::nearest(symbols[..at].iter().rev().copied());
    let right = Beside::nearest(symbols[at + 1..].iter().copied());
    match (left, right) {
        (Beside::Katakana, Beside::Katakana) => 'ア',
        (Beside::NumberMark, _) | (_, Beside::NumberMark) => '0',
        _ => 'x',
    }
}

/// The nearest character on one side of a wildcard.
enum Beside {
    Katakana,
    /// The point or comma of a number, as in `3.*` and `?,???`.
    NumberMark,
    Other,
}

impl Beside {
    fn nearest(mut side: impl Iterator<Item = Symbol>) -> Self {
        /// Looking further would make a query of nothing but wildcards quadratic.
        const REACH: usize = 8;
        let may_be_digit = |symbol: Symbol| symbol.char().is_none_or(|c| c.is_ascii_digit());
        match side.by_ref().take(REACH).find_map(Symbol::char) {
            Some(c) if is_katakana(c) => Self::Katakana,
            Some('.' | ',') if side.next().is_some_and(may_be_digit) => Self::NumberMark,
            _ => Self::Other,
        }
    }
}
