//! Finding sentence ends among a segment's tokens.

/// What a word says about a sentence end at or beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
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
    /// A word whose period need not end a sentence.
    Abbreviation,
    /// A lower-case word or a comma: no sentence starts with it.
    Continuation,
    /// Any other word.
    Other,
}

const ABBREVIATIONS: [&str; 28] = [
    "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Jr", "Sr", "Mt", "Gen", "Rev", "Fig", "fig", "Vol",
    "vol", "cf", "vs", "pp", "Mme", "Mlle", "Nr", "Hr", "bzw", "ca", "vgl", "Sra", "approx", "viz",
];

impl Cue {
    /// The cue that a word gives.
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

/// Calls `end` for the last token of each sentence but a segment's last. `cue` gives a token's cue,
/// and whether white space precedes it.
#[inline]
pub fn find_ends<T>(tokens: &mut [T], cue: impl Fn(&T) -> (Cue, bool), end: impl Fn(&mut T)) {
    use Cue::*;
    let is_stop = |token: &T| matches!(cue(token).0, Period | Stop | WideStop);
    let mut next = 0;
    while let Some(skipped) = tokens[next..].iter().position(is_stop) {
        let stop = next + skipped;
        let (kind, _) = cue(&tokens[stop]);
        let trails = |token: &&T| match cue(token) {
            (Period | Stop | WideStop | Closer, _) => true,
            (Quote, spaced) => !spaced && kind != WideStop,
            _ => false,
        };
        next = stop + 1 + tokens[stop + 1..].iter().take_while(trails).count();
        let Some((following, spaced)) = tokens.get(next).map(&cue) else {
            return;
        };
        let abbreviated = kind == Period && stop > 0 && cue(&tokens[stop - 1]).0 == Abbreviation;
        if kind == WideStop || spaced && following != Continuation && !abbreviated {
            end(&mut tokens[next - 1]);
        }
    }
}
