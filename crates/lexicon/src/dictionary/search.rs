//! The ways to find entries.

use std::sync::LazyLock;

use fst::{Automaton, IntoStreamer, Streamer, automaton::Str};
use levenshtein_automata::LevenshteinAutomatonBuilder;
use lexometry_base::check;
use lexometry_language::fold;

use super::{Dictionary, Entry, substring::Substrings, wildcard::Wildcard};
use crate::{Error, Result};

/// Schulz and Mihov's automata, which take too long to prepare for more than two edits.
static EDITS: [LazyLock<LevenshteinAutomatonBuilder>; 3] = [
    LazyLock::new(|| LevenshteinAutomatonBuilder::new(0, false)),
    LazyLock::new(|| LevenshteinAutomatonBuilder::new(1, false)),
    LazyLock::new(|| LevenshteinAutomatonBuilder::new(2, false)),
];
/// The longest word, in characters, whose neighbours are sought.
const MAX_FUZZY_LEN: usize = 256;

/// Each search gives an entry once, and in the dictionary's order unless it says otherwise.
impl Dictionary {
    /// The entries whose headword is exactly `word`, letter case included.
    pub fn get(&self, word: &str) -> Vec<&Entry> {
        let mut entries = self.entries_of(self.index.spellings.get(&*fold(word)));
        entries.retain(|entry| entry.headword == word);
        entries
    }

    /// The entries that have `word` as headword or variant, or do so after replacements from the
    /// variant table.
    pub fn lookup(&self, word: &str) -> Vec<&Entry> {
        let (word, mut runs) = (fold(word), Vec::new());
        self.listed_prefixes(&word, |len, run| {
            runs.extend((len == word.len()).then_some(run))
        });
        self.entries_of(runs)
    }

    /// The entries with a spelling that begins with `prefix`.
    pub fn starting_with(&self, prefix: &str) -> Vec<&Entry> {
        self.accepted_by(Str::new(&fold(prefix)).starts_with())
    }

    /// The entries with a spelling that fits `pattern`, in which `?` is one character and `*` any
    /// run of them. A backslash makes the next character literal.
    ///
    /// # Errors
    /// If the pattern is longer than 127 bytes, not counting its `*`.
    pub fn matching(&self, pattern: &str) -> Result<Vec<&Entry>> {
        Ok(self.accepted_by(Wildcard::parse(pattern)?))
    }

    /// The entries with a spelling within `edits` insertions, deletions or replacements of
    /// characters from `word`, each with its distance, nearest first.
    ///
    /// # Errors
    /// If `edits` is above 2, or the word has more than 256 characters.
    pub fn near(&self, word: &str, edits: usize) -> Result<Vec<(&Entry, usize)>> {
        check::range("the edit distance", edits, 0..=EDITS.len() - 1)?;
        let word = fold(word);
        check::limit(
            "characters in the word",
            word.chars().count(),
            MAX_FUZZY_LEN,
        )?;
        let automaton = EDITS[edits].build_dfa(&word);
        let mut stream = self.index.spellings.search(&automaton).into_stream();
        let mut found = Vec::new();
        while let Some((spelling, run)) = stream.next() {
            let distance = usize::from(automaton.eval(spelling).to_u8());
            for &entry in self.index.run(run) {
                found.push((entry as usize, distance));
            }
        }
        // An entry with several spellings counts by its nearest.
        found.sort_unstable();
        found.dedup_by_key(|(entry, _)| *entry);
        found.sort_by_key(|&(_, distance)| distance);
        Ok(found
            .into_iter()
            .map(|(entry, distance)| (&self.entries()[entry], distance))
            .collect())
    }

    /// The entries with `part` inside a spelling. The first call builds a suffix array.
    ///
    /// # Errors
    /// If the spellings come to 4 GiB.
    pub fn containing(&self, part: &str) -> Result<Vec<&Entry>> {
        let build = || Substrings::new(self.entries().iter().map(Entry::spellings));
        self.found_in(self.index.in_spellings.get_or_init(build), part)
    }

    /// The entries with `part` inside a definition or translation. The first call builds a suffix
    /// array.
    ///
    /// # Errors
    /// If the glosses come to 4 GiB.
    pub fn with_gloss(&self, part: &str) -> Result<Vec<&Entry>> {
        let build = || Substrings::new(self.entries().iter().map(Entry::glosses));
        self.found_in(self.index.in_glosses.get_or_init(build), part)
    }

    fn found_in(&self, substrings: &Option<Substrings>, part: &str) -> Result<Vec<&Entry>> {
        let too_large = || Error::limit("bytes to search in", Substrings::MAX_BYTES);
        Ok(self.numbered(substrings.as_ref().ok_or_else(too_large)?.owners(part)))
    }

    fn accepted_by(&self, automaton: impl Automaton) -> Vec<&Entry> {
        self.entries_of(
            self.index
                .spellings
                .search(automaton)
                .into_stream()
                .into_values(),
        )
    }

    fn entries_of(&self, runs: impl IntoIterator<Item = u64>) -> Vec<&Entry> {
        self.numbered(
            runs.into_iter()
                .flat_map(|run| self.index.run(run))
                .copied()
                .collect(),
        )
    }

    fn numbered(&self, mut numbers: Vec<u32>) -> Vec<&Entry> {
        numbers.sort_unstable();
        numbers.dedup();
        numbers
            .into_iter()
            .map(|number| &self.entries()[number as usize])
            .collect()
    }
}
