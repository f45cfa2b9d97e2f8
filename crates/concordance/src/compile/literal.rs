//! Text without wildcards, which matches any run of tokens that spells it.

use lexometry_corpus_index::{Occurrences, Position, Span, WordId};
use lexometry_language::{canonical, is_unspaced, tokenizer::UnicodeWords};

use super::Compiler;
use crate::{
    Error, MAX_TOKEN_PATTERNS, Result,
    engine::{Pattern, Test},
};

/// The longest part of a longer text that is looked up as one token, in bytes.
const LONGEST_TOKEN: usize = 200;
/// The most beginnings of cuts that are tried for one text.
const MOST_STEPS: usize = 16 * MAX_TOKEN_PATTERNS;

/// A token of the corpus, and the byte of the query at which it begins.
#[derive(Clone)]
pub(super) struct Piece {
    /// Its folded id.
    pub key: WordId,
    /// The written ids that match, unless all those of the key do.
    spellings: Option<Vec<WordId>>,
    start: usize,
}

/// One way to cut a text into tokens.
type Cut = Vec<Piece>;

impl Compiler {
    /// Any run of tokens that spells `text`, unless that is blank.
    pub(super) fn literal(&self, text: &str) -> Result<Option<Pattern>> {
        let words: Vec<_> = text.split_whitespace().collect();
        if words.is_empty() {
            return Ok(None);
        }
        if !Self::is_indexed(self.own) {
            let token = |word: &&str| {
                let pieces = self.pieces(word, 0, true);
                Pattern::Token(Test::either(
                    pieces.iter().map(|piece| self.test_of(piece)).collect(),
                ))
            };
            return Ok(Some(Pattern::sequence(words.iter().map(token).collect())));
        }
        let text = words.join(" ");
        let is_glued = self.glue_test(&text)?;
        let mut choices = Vec::new();
        for cut in self.cuts(&text)? {
            // A cut that only ever occurs with a space too many would just slow the search down.
            if self.occurs_glued(&cut, &is_glued) {
                let tokens = cut
                    .iter()
                    .map(|piece| self.token_of(piece, is_glued(piece)));
                choices.push(Pattern::sequence(tokens.collect()));
            }
        }
        choices.extend(self.contractions(&text)?);
        Ok(Some(Pattern::alternatives(choices)))
    }

    /// Tells whether a piece of `text` must follow the one before it with no space. `into` must not
    /// find `in to`, but `江泽民` finds `江 泽民`, and `U.S.` finds a treebank's `U . S .`.
    fn glue_test(&self, text: &str) -> Result<impl Fn(&Piece) -> bool> {
        let token_starts: Vec<_> = self
            .tokens(text)?
            .into_iter()
            .map(|token| token.start)
            .collect();
        let is_segmented = self.own_view().corpus().tokenizer() != UnicodeWords::NAME;
        Ok(move |&Piece { start, .. }: &Piece| {
            let inside_word = text[..start].ends_with(is_spaced_script)
                && text[start..].starts_with(is_spaced_script);
            let may_be_spaced =
                token_starts.binary_search(&start).is_ok() || is_segmented && !inside_word;
            start > 0 && !may_be_spaced
        })
    }

    /// The tokens that `word` finds, by their keys. Only a whole word may have variants in
    /// capitals.
    fn pieces(&self, word: &str, start: usize, is_whole_word: bool) -> Vec<Piece> {
        let (view, written) = (self.own_view(), &self.sources[self.own_folded() + 1]);
        let mut pieces = Vec::new();
        let mut spellings = Vec::new();
        if view.is_folded() {
            pieces.extend(view.id(word).map(|key| Piece {
                key,
                spellings: None,
                start,
            }));
            if is_whole_word {
                spellings = view.capital_variants(word);
            }
        } else {
            let word = canonical(word);
            let irregular = if is_whole_word {
                written.vocabulary().irregular()
            } else {
                &[]
            };
            spellings.extend(
                irregular
                    .iter()
                    .filter(|&&id| canonical(written.word(id)) == word),
            );
            spellings.extend(written.id(&word));
        }
        spellings.sort_by_key(|&id| written.folded_id(id));
        for same_key in spellings.chunk_by(|&a, &b| written.folded_id(a) == written.folded_id(b)) {
            pieces.push(Piece {
                key: written.folded_id(same_key[0]),
                spellings: Some(same_key.into()),
                start,
            });
        }
        pieces
    }

    fn test_of(&self, piece: &Piece) -> Test {
        match &piece.spellings {
            Some(spellings) => self.one_of(self.own_folded() + 1, spellings.iter().copied()),
            None => self.one_of(self.own_folded(), [piece.key]),
        }
    }

    fn token_of(&self, piece: &Piece, is_glued: bool) -> Pattern {
        let word = self.test_of(piece);
        Pattern::Token(if is_glued {
            Test::all(vec![word, Test::SpaceBefore.negated()])
        } else {
            word
        })
    }

    /// One written form of a piece.
    pub(super) fn text_of(&self, piece: &Piece) -> &str {
        match &piece.spellings {
            Some(spellings) => self.sources[1].word(spellings[0]),
            None => self.sources[0].word(piece.key),
        }
    }

    /// Whether the corpus has these tokens with no space before the glued ones.
    fn occurs_glued(&self, cut: &Cut, is_glued: impl Fn(&Piece) -> bool) -> bool {
        let glued: Vec<u32> = (0..cut.len() as u32)
            .filter(|&offset| is_glued(&cut[offset as usize]))
            .collect();
        let stream = self.own_view().stream();
        let fits = |&start: &Position| {
            glued
                .iter()
                .all(|&offset| !stream.space_before(start + offset))
        };
        self.occurrences(cut).positions().iter().any(fits)
    }

    fn occurrences(&self, cut: &[Piece]) -> Occurrences<'_> {
        let ids: Vec<_> = cut.iter().map(|piece| piece.key).collect();
        self.sources[0].index().find(&ids)
    }

    /// Every way to cut `text` into a run of tokens that the corpus has. The index prunes the
    /// search at each token.
    pub(super) fn cuts(&self, text: &str) -> Result<Vec<Cut>> {
        self.budget
            .watch
            .prepare(&self.sources[0], |it| _ = it.index())?;
        let mut whole = Vec::new();
        let mut unfinished = vec![(Cut::new(), 0)];
        let mut steps = 0;
        while let Some((cut, start)) = unfinished.pop() {
            steps += 1;
            self.budget.watch.check()?;
            if start == text.len() {
                whole.push(cut);
                continue;
            }
            if cut.len() == MAX_TOKEN_PATTERNS || steps > MOST_STEPS {
                return Err(Error::limit("tokens in a query", MAX_TOKEN_PATTERNS));
            }
            let rest = &text[start..];
            let shorter = rest.char_indices().skip(1).map(|(len, _)| len);
            for len in shorter
                .take_while(|&len| len <= LONGEST_TOKEN)
                .chain([rest.len()])
            {
                let is_whole_word = !text[..start].ends_with(is_spaced_script)
                    && !rest[len..].starts_with(is_spaced_script);
                for piece in self.pieces(&rest[..len], start, is_whole_word) {
                    let longer = [&cut[..], &[piece]].concat();
                    if self.occurrences(&longer).frequency() > 0 {
                        unfinished.push((longer, text.len() - rest[len..].trim_start().len()));
                    }
                }
            }
        }
        Ok(whole)
    }

    /// The words of a treebank that are written together as `text`, like `de` and `le` as `du`.
    fn contractions(&self, text: &str) -> Result<Vec<Pattern>> {
        let view = self.own_view();
        let wanted = view.form(text);
        let written_so = view
            .corpus()
            .contractions()
            .filter(|(_, form)| view.form(form) == wanted);
        let mut spans: Vec<_> = written_so.map(|(span, _)| span).collect();
        spans.sort_by_key(|span| span.len());
        let pattern = |same_len: &[Span]| {
            let first = Pattern::Token(self.firsts_of(same_len)?);
            let rest = (1..same_len[0].len()).map(|_| Pattern::ANY_TOKEN);
            Ok(Pattern::sequence([first].into_iter().chain(rest).collect()))
        };
        spans
            .chunk_by(|a, b| a.len() == b.len())
            .map(pattern)
            .collect()
    }
}

/// Whether `c` is a letter or digit of a script that has spaces between its words.
fn is_spaced_script(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}
