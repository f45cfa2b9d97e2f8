//! Plain queries: which of their words hold wildcards, and what those stand for.

use std::ops::Range;

use lexometry_language::{
    Tokenizer, is_katakana,
    tokenizer::{Characters, UnicodeWords, WhiteSpace},
};

use super::{Compiler, Pattern, Test};
use crate::{
    Result,
    query::{Symbol, word_pattern::WordPattern},
};

impl Compiler {
    /// Each token that holds a wildcard becomes a pattern of its own. The text between such tokens
    /// is a [literal](Self::literal).
    pub(super) fn plain(&self, symbols: &[Symbol]) -> Result<Pattern> {
        // A character stands in for each wildcard, so that the corpus's tokeniser shows which words
        // the wildcards are inside.
        let text: String = (0..symbols.len()).map(|at| stand_in(symbols, at)).collect();
        let offsets: Vec<_> = text.char_indices().map(|(offset, _)| offset).collect();
        let symbol_at = |byte: usize| offsets.partition_point(|&offset| offset < byte);

        let mut parts = Vec::new();
        let mut literal_start = 0;
        for token in self.tokens(&text) {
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

    /// The bytes of a query's tokens: by the corpus's tokeniser, if that is one that needs no
    /// model, and otherwise by spaces.
    pub(super) fn tokens(&self, text: &str) -> Vec<Range<usize>> {
        let corpus = self.own_view().corpus();
        let unicode = corpus
            .language()
            .map(UnicodeWords::for_language)
            .unwrap_or_default();
        let tokenizer: &dyn Tokenizer = match corpus.tokenizer() {
            _ if !Self::is_indexed(self.own) => &WhiteSpace,
            UnicodeWords::NAME => &unicode,
            name if name == Characters.name() => &Characters,
            _ => &WhiteSpace,
        };
        let mut tokens = Vec::new();
        tokenizer.tokenize(text, &mut |bytes, _| tokens.push(bytes));
        tokens
    }

    /// The default tokeniser keeps a run of katakana whole, though it may be several words.
    fn is_katakana_run(&self, token: &str) -> bool {
        self.own_view().corpus().tokenizer() == UnicodeWords::NAME && token.chars().all(is_katakana)
    }

    /// Wildcards that stand alone are tokens and gaps. With letters they are one word.
    fn wildcards(&self, symbols: &[Symbol]) -> Result<Vec<Pattern>> {
        if symbols.iter().all(|symbol| symbol.is_wildcard()) {
            let gap = |symbol: &Symbol| match symbol {
                Symbol::One => Pattern::any_token(),
                _ => Pattern::Repeat(Box::new(Pattern::any_token()), 0, None),
            };
            return Ok(symbols.iter().map(gap).collect());
        }
        let regex = self.wildcard_regex(symbols);
        let matching = |source: usize, regex: &str| {
            let pattern = WordPattern::regex(regex).map_err(|fault| fault.in_query(regex))?;
            self.matching(source, &pattern)
        };
        let mut tests = vec![matching(self.own, &regex)?];
        // `ß` is one character, but folds to two, so `?` must try the written forms too.
        let written = self.own + 1;
        if self.own_view().is_folded()
            && symbols.contains(&Symbol::One)
            && self.sources[written]
                .vocabulary()
                .containing("ß".as_bytes())
                .next()
                .is_some()
        {
            tests.push(matching(written, &format!("(?i){regex}"))?);
        }
        Ok(vec![Pattern::Token(Test::either(tests))])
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
