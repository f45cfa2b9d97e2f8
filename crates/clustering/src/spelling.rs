//! What a word's spelling says about its class. The idea of such a prior is Clark's (2003).

use std::{cmp::Reverse, collections::HashMap};

/// How many of the commonest cues are used.
const MAX_CUES: usize = 128;

/// The shape and the ending of each word, as numbers. The uncommon cues share the number 0.
pub(crate) struct Cues {
    pub of_words: Vec<[u32; 2]>,
    /// How many numbers there are.
    pub count: usize,
}

impl Cues {
    pub fn new(words: &[(&str, u32)]) -> Self {
        let cues: Vec<_> = words.iter().map(|&(word, _)| cues(word)).collect();
        let numbers: HashMap<_, u32> = commonest(&cues).into_iter().zip(1..).collect();
        let number = |cue| numbers.get(&cue).copied().unwrap_or(0);
        Self {
            of_words: cues.into_iter().map(|cues| cues.map(number)).collect(),
            count: numbers.len() + 1,
        }
    }
}

/// Whether it is a shape (0) or an ending (1), and its text.
type Cue<'a> = (usize, &'a str);

/// The cues that most words share.
fn commonest<'a>(cues: &[[Cue<'a>; 2]]) -> Vec<Cue<'a>> {
    let mut words = HashMap::<_, usize>::new();
    for &cue in cues.as_flattened() {
        *words.entry(cue).or_default() += 1;
    }
    let mut shared: Vec<_> = words.into_iter().filter(|&(_, words)| words > 1).collect();
    shared.sort_unstable_by_key(|&(cue, words)| (Reverse(words), cue));
    shared.truncate(MAX_CUES);
    shared.into_iter().map(|(cue, _)| cue).collect()
}

/// A word's shape, and its last two characters.
fn cues(word: &str) -> [Cue<'_>; 2] {
    let shape = match word.chars().next() {
        Some(first) if first.is_numeric() => "0",
        Some(first) if first.is_uppercase() => "A",
        Some(first) if first.is_alphabetic() => "a",
        _ => ".",
    };
    [(0, shape), (1, lexometry_language::ending(word, 2))]
}
