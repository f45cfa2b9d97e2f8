//! Plain queries: wildcards, and the ways in which this corpus spells the rest.

use lexometry_corpus_index::{
    Position, Span, Tokenizer, WordId, is_cjk,
    tokenizer::{Characters, UnicodeWords},
};

use super::{Compiler, Pattern, Test};
use crate::{
    Error, MAX_TOKEN_PATTERNS, Result,
    query::{Symbol, word_pattern::WordPattern},
};

/// The longest part of a longer text that is looked up as one token.
const LONGEST_TOKEN: usize = 200;

/// One way to cut a text into tokens: each token, and where in the text it begins.
type Spelling = Vec<(WordId, usize)>;

impl Compiler {
    pub(super) fn plain(&self, symbols: &[Symbol]) -> Result<Pattern> {
        // Something stands in for each wildcard, so the corpus's tokeniser shows which words they
        // are inside.
        let text: String = (0..symbols.len()).map(|at| stand_in(symbols, at)).collect();
        let offsets: Vec<_> = text.char_indices().map(|(offset, _)| offset).collect();
        let (mut parts, mut done) = (Vec::new(), 0);
        for token in self.split(&text) {
            let start = token.as_ptr().addr() - text.as_ptr().addr();
            let first = offsets.partition_point(|&at| at < start);
            let end = first + token.chars().count();
            // A run of katakana is one token, but it may be several words, so a hit may begin or
            // end inside it.
            let is_run = self.sources[0].corpus().tokenizer() == UnicodeWords::NAME
                && token.chars().all(is_katakana);
            let open = |beside: Option<&Symbol>| {
                (is_run && beside.is_none_or(|it| *it == Symbol::Any)).then_some(Symbol::Any)
            };
            let own = open(symbols[..first].last())
                .into_iter()
                .chain(symbols[first..end].iter().copied());
            let own: Vec<_> = own.chain(open(symbols.get(end))).collect();
            if own.iter().any(|symbol| !matches!(symbol, Symbol::Char(_))) {
                parts.extend(self.literal(&text[done..start])?);
                parts.extend(self.wildcards(&own)?);
                done = start + token.len();
            }
        }
        parts.extend(self.literal(&text[done..])?);
        Ok(Pattern::sequence(parts))
    }

    /// A query's tokens by the corpus's tokeniser, if that is one that needs no model, and
    /// otherwise by spaces.
    pub(super) fn split<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let corpus = self.own_view().corpus();
        match corpus.tokenizer() {
            _ if !Self::is_indexed(self.own) => text.split_whitespace().collect(),
            UnicodeWords::NAME => corpus
                .language()
                .map(UnicodeWords::for_language)
                .unwrap_or_default()
                .split(text),
            name if name == Characters.name() => Characters.split(text),
            _ => text.split_whitespace().collect(),
        }
    }

    fn wildcards(&self, symbols: &[Symbol]) -> Result<Vec<Pattern>> {
        let any = || Pattern::Token(Test::all(Vec::new()));
        if !symbols
            .iter()
            .any(|symbol| matches!(symbol, Symbol::Char(_)))
        {
            let gap = |symbol: &Symbol| {
                if *symbol == Symbol::One {
                    any()
                } else {
                    Pattern::Repeat(Box::new(any()), 0, None)
                }
            };
            return Ok(symbols.iter().map(gap).collect());
        }
        let runs = symbols.chunk_by(|a, b| matches!((a, b), (Symbol::Char(_), Symbol::Char(_))));
        let regex = runs.map(|run| match run {
            [Symbol::One] => ".".into(),
            [Symbol::Any] => ".*".into(),
            letters => {
                let letters: String = letters
                    .iter()
                    .filter_map(|it| {
                        if let Symbol::Char(c) = it {
                            Some(c)
                        } else {
                            None
                        }
                    })
                    .collect();
                regex_syntax::escape(&self.own_view().form(&letters))
            }
        });
        let regex: String = regex.collect();
        let mut tests = vec![self.matching(self.own, &WordPattern::regex(&regex)?)?];
        // `ß` is one character, but folds to two.
        let has_sharp_s = |source: usize| {
            self.sources[source]
                .vocabulary()
                .containing("ß".as_bytes())
                .next()
                .is_some()
        };
        if self.own_view().is_folded()
            && symbols.contains(&Symbol::One)
            && has_sharp_s(self.own + 1)
        {
            tests.push(self.matching(self.own + 1, &WordPattern::regex(&format!("(?i){regex}"))?)?);
        }
        Ok(vec![Pattern::Token(Test::either(tests))])
    }

    /// Any run of tokens that spells `text`, unless that is blank.
    fn literal(&self, text: &str) -> Result<Option<Pattern>> {
        let text = &*text.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.is_empty() {
            return Ok(None);
        } else if !Self::is_indexed(self.own) {
            let words = text
                .split(' ')
                .map(|word| Pattern::Token(self.one_of(self.own, self.own_view().id(word))));
            return Ok(Some(Pattern::sequence(words.collect())));
        }
        // `into` must not find `in to`, but `江泽民` finds `江 泽民`, and `U.S.` finds a treebank's
        // `U . S .`.
        let own_cuts: Vec<_> = self
            .split(text)
            .iter()
            .map(|token| token.as_ptr().addr() - text.as_ptr().addr())
            .collect();
        let segmented = self.own_view().corpus().tokenizer() != UnicodeWords::NAME;
        let in_word =
            |c: char| c.is_alphanumeric() && !is_cjk(c) && !('\u{e00}'..='\u{eff}').contains(&c);
        let may_be_spaced = |at: usize| {
            own_cuts.binary_search(&at).is_ok()
                || segmented && !(text[..at].ends_with(in_word) && text[at..].starts_with(in_word))
        };
        let token = |(id, at): (WordId, usize)| match self.one_of(self.own, [id]) {
            word if at == 0 || may_be_spaced(at) => Pattern::Token(word),
            word => Pattern::Token(Test::all(vec![word, Test::SpaceBefore.negated()])),
        };
        // A spelling that only ever occurs with a space too many would just slow the search down.
        let (view, stream) = (self.own_view(), self.own_view().stream());
        let occurs = |tokens: &Spelling| {
            let unspaced = || {
                (0..)
                    .zip(tokens)
                    .filter(|&(_, &(_, at))| at > 0 && !may_be_spaced(at))
            };
            let ids: Vec<_> = tokens.iter().map(|&(id, _)| view.folded_id(id)).collect();
            let fits = |&start: &Position| {
                unspaced().all(|(offset, _)| !stream.space_before(start + offset))
            };
            self.sources[0]
                .index()
                .find(&ids)
                .positions()
                .iter()
                .any(fits)
        };
        let spellings = self.spellings(text)?.into_iter().filter(occurs);
        let spellings =
            spellings.map(|tokens| Pattern::sequence(tokens.into_iter().map(token).collect()));
        Ok(Some(Pattern::alternatives(
            spellings.chain(self.contraction(text)).collect(),
        )))
    }

    /// Every way to cut `text` into a run of tokens that the corpus has. The index prunes the
    /// search at each token.
    pub(super) fn spellings(&self, text: &str) -> Result<Vec<Spelling>> {
        let (view, index) = (self.own_view(), self.sources[0].index());
        let (mut found, mut open, mut steps) = (Vec::new(), vec![(Spelling::new(), 0)], 0);
        while let Some((tokens, start)) = open.pop() {
            steps += 1;
            if start == text.len() {
                found.push(tokens);
                continue;
            } else if tokens.len() == MAX_TOKEN_PATTERNS || steps > 16 * MAX_TOKEN_PATTERNS {
                return Err(Error::TooLarge {
                    what: "tokens",
                    limit: MAX_TOKEN_PATTERNS,
                });
            }
            let rest = &text[start..];
            let lens = rest
                .char_indices()
                .skip(1)
                .map(|(len, _)| len)
                .take_while(|&len| len <= LONGEST_TOKEN);
            for (len, id) in lens
                .chain([rest.len()])
                .filter_map(|len| Some((len, view.id(&rest[..len])?)))
            {
                let longer = [&tokens[..], &[(id, start)]].concat();
                if index
                    .find(
                        &longer
                            .iter()
                            .map(|&(id, _)| view.folded_id(id))
                            .collect::<Vec<_>>(),
                    )
                    .frequency()
                    > 0
                {
                    open.push((longer, text.len() - rest[len..].trim_start().len()));
                }
            }
        }
        Ok(found)
    }

    /// The words of a treebank that are written together as `text`, like `de` and `le` as `du`.
    fn contraction(&self, text: &str) -> Vec<Pattern> {
        let (view, form) = (self.own_view(), self.own_view().form(text));
        let mut spans: Vec<_> = view
            .corpus()
            .contractions()
            .filter(|(_, it)| view.form(it) == form)
            .map(|(span, _)| span)
            .collect();
        spans.sort_by_key(|span| span.len());
        let pattern = |same_len: &[Span]| {
            let first = Test::At(same_len.iter().map(|span| span.start).collect());
            let rest = (1..same_len[0].len()).map(|_| Test::all(Vec::new()));
            Pattern::sequence(
                [first]
                    .into_iter()
                    .chain(rest)
                    .map(Pattern::Token)
                    .collect(),
            )
        };
        spans
            .chunk_by(|a, b| a.len() == b.len())
            .map(pattern)
            .collect()
    }
}

fn is_katakana(c: char) -> bool {
    matches!(c, 'ァ'..='ヺ' | 'ー' | 'ｦ'..='ﾟ')
}

/// A symbol's character; for a wildcard, one that joins its neighbours as a real one would.
fn stand_in(symbols: &[Symbol], at: usize) -> char {
    let literal = |symbol: &Symbol| {
        if let Symbol::Char(c) = *symbol {
            Some(c)
        } else {
            None
        }
    };
    // The nearest character on one side, and whether it is the point or comma of a number.
    let nearest = |side: &mut dyn Iterator<Item = &Symbol>| {
        let c = side.take(8).find_map(literal)?;
        Some((
            c,
            ".,".contains(c)
                && side
                    .next()
                    .is_some_and(|it| literal(it).is_none_or(|c| c.is_ascii_digit())),
        ))
    };
    literal(&symbols[at]).unwrap_or_else(|| {
        match [
            nearest(&mut symbols[..at].iter().rev()),
            nearest(&mut symbols[at + 1..].iter()),
        ] {
            [Some((left, _)), Some((right, _))] if is_katakana(left) && is_katakana(right) => 'ア',
            [Some((_, true)), _] | [_, Some((_, true))] => '0',
            _ => 'x',
        }
    })
}
