//! Regular expressions over whole words, and the words of a vocabulary that match them.

use std::{
    borrow::Cow,
    sync::atomic::{AtomicUsize, Ordering},
};

use foldhash::HashSet;
use fst::{Automaton, IntoStreamer, automaton::Str};
use lexometry_corpus_index::{Case, View, Vocabulary, WordId};
use lexometry_language::{canonical, is_in_capitals, without_marks};
use rayon::prelude::*;
use regex_automata::{Input, meta::Regex};
use regex_syntax::{
    ParserBuilder,
    hir::{Hir, HirKind, Look, literal::Extractor},
};

use super::dialect;
use crate::{Error, Result, error::Fault, limits::Watch};

/// So many words are matched on one thread.
const WORDS_PER_TASK: usize = 1 << 15;
const WORDS_PER_CHECK: usize = 1 << 9;
/// The size of all the compiled regular expressions of one query.
const MAX_MEBIBYTES: usize = 16;

/// What the regular expressions of one query share.
pub(crate) struct Budget {
    pub watch: Watch,
    used_bytes: AtomicUsize,
}

impl Budget {
    pub fn new(watch: Watch) -> Self {
        Self {
            watch,
            used_bytes: AtomicUsize::new(0),
        }
    }

    /// A matcher of whole words.
    fn compile(&self, regex: Hir) -> Result<Regex> {
        self.watch.check()?;
        let too_large = || {
            Error::limit(
                "MiB of compiled regular expressions in a query",
                MAX_MEBIBYTES,
            )
        };
        let left = (MAX_MEBIBYTES << 20).saturating_sub(self.used_bytes.load(Ordering::Relaxed));
        let whole = Hir::concat(vec![Hir::look(Look::Start), regex, Hir::look(Look::End)]);
        // It has an automaton for each direction.
        let config = Regex::config().nfa_size_limit(Some(left / 2));
        let matcher = Regex::builder()
            .configure(config)
            .build_from_hir(&whole)
            .map_err(|_| too_large())?;
        self.used_bytes
            .fetch_add(matcher.memory_usage(), Ordering::Relaxed);
        Ok(matcher)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct WordPattern {
    pub regex: String,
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
        dialect::translate(regex, &str::to_owned)?;
        Ok(pattern)
    }

    /// Like [`regex`](Self::regex), for one that is no part of a longer query.
    pub fn parse(regex: &str) -> Result<Self> {
        Self::regex(regex).map_err(|fault| fault.in_query(regex))
    }

    /// Matches a list with `|` between its items, of which some item matches this pattern.
    pub fn in_some_item(self) -> Self {
        Self {
            regex: format!(r"(?:.*\|)?(?:{})(?:\|.*)?", self.regex),
            ..self
        }
    }

    /// Matches such a list if every item does.
    pub fn in_every_item(self) -> Self {
        Self {
            regex: format!(r"\|?(?:(?:{})(?:\||$))+", self.regex),
            ..self
        }
    }

    /// A test of any string, such as the value of an attribute.
    pub fn tester(&self, budget: &Budget) -> Result<impl Fn(&str) -> bool> {
        let placed = |fault: Fault| fault.in_query(&self.regex);
        let normal = |letter: &str| self.without_diacritics(letter).into_owned();
        let regex = dialect::translate(&canonical(&self.regex), &normal).map_err(placed)?;
        let matcher = budget.compile(parse(&regex, self.ignore_case).map_err(placed)?)?;
        Ok(move |text: &str| matcher.is_match(&*self.without_diacritics(&canonical(text))))
    }

    /// The words of a view's layer that match. Canonically equivalent words match alike, and
    /// ignoring case only ever adds words.
    pub fn words(&self, view: &View, budget: &Budget) -> Result<MatchingWords> {
        budget.watch.check()?;
        let (folded, written) = (view.case(Case::Folded), view.case(Case::Written));
        if !self.ignore_case {
            return Ok(MatchingWords {
                keys: Vec::new(),
                spellings: self.spellings(&written, false, budget)?,
            });
        }
        let folding = folded.folding();
        let keys = self.search(&folded, true, &|letter| folding.fold(letter).into(), budget)?;
        let mut spellings = self.in_capitals(&folded, budget)?;
        // A key may have more characters than its word, and a negated class loses letters with
        // case.
        if self.regex.replace(".*", "").contains(['.', '[', '\\']) {
            spellings.extend(self.spellings(&written, false, budget)?);
            if folding == lexometry_language::Folding::Full {
                spellings.extend(self.spellings(&written, true, budget)?);
            }
        }
        Ok(MatchingWords { keys, spellings })
    }

    fn spellings(&self, written: &View, ignore_case: bool, budget: &Budget) -> Result<Vec<WordId>> {
        self.search(written, ignore_case, &str::to_owned, budget)
    }

    /// The written forms that match only because capitals hide a difference, as between `ß` and
    /// `ss`.
    fn in_capitals(&self, folded: &View, budget: &Budget) -> Result<Vec<WordId>> {
        let folding = folded.folding();
        if regex_syntax::escape(&self.regex) == self.regex {
            return Ok(folded.capital_variants(&self.regex));
        }
        if folding.key_in_capitals(&self.regex).is_none() {
            return Ok(Vec::new());
        }
        // A letter is doubled, since the Greek word `ή` keeps the accent that the letter loses.
        let in_capitals = |letter: &str| match folding.key_in_capitals(&letter.repeat(2)) {
            Some(two) => two.chars().take(two.chars().count() / 2).collect(),
            None => folding.fold(letter).into(),
        };
        let keys: HashSet<_> = self
            .search(folded, true, &in_capitals, budget)?
            .into_iter()
            .collect();
        let written = folded.case(Case::Written);
        let fits = |&(id, word): &(WordId, &str)| {
            keys.contains(&written.folded_id(id)) && is_in_capitals(word)
        };
        Ok(written
            .vocabulary()
            .iter()
            .filter(fits)
            .map(|(id, _)| id)
            .collect())
    }

    /// The words that match once each letter of the pattern has its `normal` form. Written words
    /// are also tried in their canonical forms.
    fn search(
        &self,
        view: &View,
        ignore_case: bool,
        normal: &dyn Fn(&str) -> String,
        budget: &Budget,
    ) -> Result<Vec<WordId>> {
        let (vocabulary, is_folded) = (view.vocabulary(), view.is_folded());
        let irregular = match is_folded {
            true => &[],
            false => vocabulary.irregular(),
        };
        let placed = |fault: Fault| fault.in_query(&self.regex);
        let normal = |letter: &str| self.without_diacritics(&normal(letter)).into_owned();
        let regex = dialect::translate(&canonical(&self.regex), &normal).map_err(placed)?;
        let exact = parse(&regex, false).map_err(placed)?;

        if let HirKind::Literal(word) = exact.kind()
            && !self.ignore_diacritics
        {
            return Ok(ids_of(&word.0, vocabulary, irregular));
        }
        let matcher = budget.compile(parse(&regex, ignore_case).map_err(placed)?)?;

        if prefixes(&exact).is_some() {
            budget.watch.prepare(view, |it| _ = it.vocabulary().fst())?;
        }

        // Ignoring case widens classes, so what they begin with says nothing then.
        let trust_prefixes = !ignore_case || !regex.contains(['[', '\\']);
        // So do the literals of a pattern that ignores case, among words that are not folded.
        let can_narrow = !self.ignore_diacritics && (is_folded || !ignore_case);
        let narrowed = can_narrow.then(|| candidates(&exact, vocabulary, trust_prefixes));
        let every_word = || (0..vocabulary.len() as u32).map(WordId).collect();
        let candidates = narrowed.flatten().unwrap_or_else(every_word);

        let mut found = self.matching(&matcher, &candidates, vocabulary, &budget.watch)?;
        let canonical_of = |id: &WordId| canonical(vocabulary.word(*id));
        let matches = |id: &&WordId| matcher.is_match(&*self.without_diacritics(&canonical_of(id)));
        found.extend(irregular.iter().filter(matches));
        Ok(found)
    }

    /// Those of the `candidates` that a matcher takes, in order.
    fn matching(
        &self,
        matcher: &Regex,
        candidates: &[WordId],
        vocabulary: &Vocabulary,
        watch: &Watch,
    ) -> Result<Vec<WordId>> {
        let among = |ids: &[WordId]| {
            let mut cache = matcher.create_cache();
            let mut matches = |&id: &WordId| {
                let word = self.without_diacritics(vocabulary.word(id));
                let input = Input::new(&*word).earliest(true);
                matcher.search_half_with(&mut cache, &input).is_some()
            };
            let mut found = Vec::new();
            for ids in ids.chunks(WORDS_PER_CHECK) {
                watch.check()?;
                found.extend(ids.iter().copied().filter(&mut matches));
            }
            Ok(found)
        };
        // Starting threads would take longer.
        if candidates.len() < WORDS_PER_TASK {
            return among(candidates);
        }
        let found: Result<Vec<_>> = candidates.par_chunks(WORDS_PER_TASK).map(among).collect();
        Ok(found?.concat())
    }

    fn without_diacritics<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.ignore_diacritics {
            without_marks(text)
        } else {
            text.into()
        }
    }
}

/// The words that match a pattern, perhaps more than once.
pub(crate) struct MatchingWords {
    /// Folded ids, which match in all their spellings.
    pub keys: Vec<WordId>,
    /// Written ids.
    pub spellings: Vec<WordId>,
}

/// The id of a word, after those of the `irregular` words whose canonical form it is.
fn ids_of(word: &[u8], vocabulary: &Vocabulary, irregular: &[WordId]) -> Vec<WordId> {
    let word = str::from_utf8(word).unwrap_or_default();
    let is_alike = |id: &WordId| canonical(vocabulary.word(*id)) == word;
    let alike = irregular.iter().copied().filter(is_alike);
    alike.chain(vocabulary.id(word)).collect()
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
