//! Finding sentence ends among a segment's tokens.

use crate::layer::{ENDS_SENTENCE, ID, SPACE_BEFORE};

/// What a word says about a sentence end at or beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// `.`, which also ends abbreviations.
    Period,
    /// `!`, `?` and the like, which end a sentence if a space and a new start follow.
    Stop,
    /// `。` and the like, which always do.
    WideStop,
    /// A closing bracket or quotation mark.
    Closer,
    /// A quotation mark that closes if no space precedes it.
    Quote,
    Abbreviation,
    /// A lower-case word or a comma: no sentence starts with it.
    Continuation,
    Other,
}

const ABBREVIATIONS: [&str; 28] = [
    "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Jr", "Sr", "Mt", "Gen", "Rev", "Fig", "fig", "Vol",
    "vol", "cf", "vs", "pp", "Mme", "Mlle", "Nr", "Hr", "bzw", "ca", "vgl", "Sra", "approx", "viz",
];

impl Role {
    pub fn of(word: &str) -> Self {
        let only = |marks: &str| !word.is_empty() && word.chars().all(|c| marks.contains(c));
        // `J`, `e.g` and `U.S` look alike: single letters between periods.
        let initials = || {
            word.split('.')
                .all(|part| part.chars().count() == 1 && part.starts_with(char::is_alphabetic))
        };
        if word.starts_with(char::is_alphabetic) {
            let cased = word.starts_with(char::is_uppercase) || word.contains('.');
            return match word {
                _ if ABBREVIATIONS.contains(&word) || cased && word != "I" && initials() => {
                    Self::Abbreviation
                }
                _ if word.starts_with(char::is_lowercase) => Self::Continuation,
                _ => Self::Other,
            };
        }
        match word {
            "." => Self::Period,
            _ if only(".!?…؟।") => Self::Stop,
            _ if only("。！？｡") => Self::WideStop,
            _ if only(")]}”’）」』】》〉") => Self::Closer,
            _ if only("\"'»«“") => Self::Quote,
            _ if only(",;:，、；：") => Self::Continuation,
            _ => Self::Other,
        }
    }
}

/// Flags the last token of each sentence but the segment's last.
pub(super) fn mark_sentences(tokens: &mut [u32], roles: &[Role]) {
    use Role::*;
    let role = |token: u32| roles[(token & ID) as usize];
    let mut next = 0;
    while let Some(skipped) = tokens[next..]
        .iter()
        .position(|&token| matches!(role(token), Period | Stop | WideStop))
    {
        let stop = next + skipped;
        let wide = role(tokens[stop]) == WideStop;
        let trails = |&&token: &&u32| match role(token) {
            Period | Stop | WideStop | Closer => true,
            Quote => token & SPACE_BEFORE == 0 && !wide,
            _ => false,
        };
        next = stop + 1 + tokens[stop + 1..].iter().take_while(trails).count();
        let Some(&following) = tokens.get(next) else {
            return;
        };
        let abbreviated =
            role(tokens[stop]) == Period && stop > 0 && role(tokens[stop - 1]) == Abbreviation;
        if wide || following & SPACE_BEFORE != 0 && role(following) != Continuation && !abbreviated
        {
            tokens[next - 1] |= ENDS_SENTENCE;
        }
    }
}
