//! What makes a sentence a poor example.

use std::ops::RangeInclusive;

use lexometry_corpus_index::{Case, Position, Span, View};
use lexometry_language::{TagSet, is_address, is_cjk, is_in_capitals, is_punctuation};

/// The numbers of words that cost nothing.
const GOOD_LENGTH: RangeInclusive<f64> = 9.0..=20.0;
/// A word is common from this rate on, and wholly rare at a tenth of it.
const COMMON_PER_MILLION: f64 = 30.0;
const FINAL_MARKS: [&str; 10] = [".", "!", "?", "。", "！", "？", "।", "؟", "۔", "։"];
const PLAIN_MARKS: &str = ",-'’，、¿¡،";
const OTHER_MARKS: &str = ";:–—；：";
/// Each opening mark with its closing one.
const PAIRS: [[char; 2]; 6] = [
    ['(', ')'],
    ['“', '”'],
    ['«', '»'],
    ['「', '」'],
    ['（', '）'],
    ['《', '》'],
];
/// Openers that point at something outside the sentence, in English, French, German, Spanish,
/// Chinese and Japanese.
const POINTERS: &str = "he she it they this that these those his her its their such then thus also \
    however therefore and but or so because which here otherwise instead \
    il elle ils elles ce cela ça ceci cette ces mais et donc \
    er sie es dies diese dieser dieses aber und \
    él ella ellos ellas esto eso este esta pero y \
    他 她 它 他们 这 那 這 但 但是 而 彼 彼女 これ それ この その しかし";
/// Openers that need no earlier sentence, and so cost half.
const SPEAKERS: &str = "i we you my our your je nous vous ich wir yo nosotros 我 我们 你 私";

/// What makes a sentence a poor example. It parses from its name in lower case, such as
/// `rare-words`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// 1 for each of these that it lacks: a capital at its start, a final mark, and a verb if the
    /// corpus has Universal tags.
    Fragment,
    /// 1 for every three words below 9, and for every eight above 20.
    Length,
    /// Up to 1 for each word outside the hit, from 30 per million down to 3.
    RareWords,
    /// 1 without any of the hits' 40 best collocates within three tokens, and 0 with the best.
    NoCollocate,
    /// 1 if it opens with a pronoun or connective that points back, and half with *I*, *we* or *you*.
    Pronoun,
    /// 1 for each web or mail address.
    Address,
    /// 1 for each symbol, odd capital, doubled word or unclosed bracket, and less for a number, a
    /// question or heavy punctuation.
    Debris,
    /// 1 for each word of a name, outside the hit.
    Names,
}

lexometry_base::names!(Flaw, "flaw", {
    Fragment = "fragment",
    Length = "length",
    RareWords = "rare-words",
    NoCollocate = "no-collocate",
    Pronoun = "pronoun",
    Address = "address",
    Debris = "debris",
    Names = "names",
});

impl Flaw {
    pub(super) const ALL: [Self; 8] = [
        Self::Fragment,
        Self::Length,
        Self::RareWords,
        Self::NoCollocate,
        Self::Pronoun,
        Self::Address,
        Self::Debris,
        Self::Names,
    ];

    /// Its weight unless another is set.
    pub fn usual_weight(self) -> f64 {
        match self {
            Self::Fragment => 6.0,
            Self::Address => 8.0,
            Self::Pronoun | Self::Debris | Self::Length => 2.0,
            Self::NoCollocate => 1.5,
            Self::RareWords => 0.6,
            Self::Names => 0.5,
        }
    }
}

/// Measures the flaws of the sentences of one corpus.
pub(super) struct Judge<'a> {
    /// The folded words of the whole corpus.
    words: &'a View,
    /// Its tags, if they are Universal ones.
    tags: Option<View>,
}

impl<'a> Judge<'a> {
    pub fn new(words: &'a View) -> Self {
        let tags = words.case(Case::Written).layer("pos").ok();
        let are_universal =
            |tags: &View| TagSet::identify(tags.word_counts()) == Some(TagSet::Universal);
        Self {
            words,
            tags: tags.filter(are_universal),
        }
    }

    /// How much a sentence has of each of [`Flaw::ALL`].
    pub fn flaws(&self, sentence: Span, hit: Span, typicality: f64) -> [f64; Flaw::ALL.len()] {
        let sum =
            |of_token: &dyn Fn(Position) -> f64| sentence.positions().map(of_token).sum::<f64>();
        let outside_hit = |of_token: &dyn Fn(Position) -> f64| {
            sum(&|at| {
                if (hit.start..hit.end).contains(&at) {
                    0.0
                } else {
                    of_token(at)
                }
            })
        };
        Flaw::ALL.map(|flaw| match flaw {
            Flaw::Fragment => self.missing_parts(sentence),
            Flaw::Length => {
                let words = sum(&|at| length(self.written(at)));
                (GOOD_LENGTH.start() - words).max(0.0) / 3.0
                    + (words - GOOD_LENGTH.end()).max(0.0) / 8.0
            }
            Flaw::RareWords => outside_hit(&|at| self.rarity(at)),
            Flaw::NoCollocate => 1.0 - typicality,
            Flaw::Pronoun => self.opener(sentence),
            Flaw::Address => sum(&|at| is_address(self.written(at)).into()),
            Flaw::Debris => sum(&|at| self.debris(at, sentence)) + self.unclosed_marks(sentence),
            Flaw::Names => outside_hit(&|at| self.is_name(at, sentence).into()),
        })
    }

    fn written(&self, at: Position) -> &str {
        self.words.corpus().word(at)
    }

    fn tag(&self, at: Position) -> Option<&str> {
        self.tags.as_ref().map(|tags| tags.word_at(at))
    }

    fn missing_parts(&self, sentence: Span) -> f64 {
        let first = self.written(sentence.start).trim_start_matches(['¿', '¡']);
        let begins = first
            .chars()
            .next()
            .is_none_or(|c| c.is_alphabetic() && !c.is_lowercase());
        let ends = FINAL_MARKS.contains(&self.written(sentence.end - 1));
        let is_verb = |at| {
            self.tag(at)
                .is_none_or(|tag| ["VERB", "AUX"].contains(&tag))
        };
        let parts = [begins, ends, sentence.positions().any(is_verb)];
        parts.iter().filter(|&&is_there| !is_there).count() as f64
    }

    fn rarity(&self, at: Position) -> f64 {
        if is_punctuation(self.written(at)) {
            return 0.0;
        }
        // Its own occurrence says nothing of how well a word is known.
        let others = self.words.frequencies()[self.words.id_at(at).index()].saturating_sub(1);
        let per_million = f64::from(others) * 1e6 / self.words.len() as f64;
        (COMMON_PER_MILLION / per_million).log10().clamp(0.0, 1.0)
    }

    fn opener(&self, sentence: Span) -> f64 {
        let first = self.words.word_at(sentence.start);
        // Raw text keeps `it's` whole.
        let first = first.split(['\'', '’']).next().unwrap_or(first);
        let is_among = |words: &str| words.split(' ').any(|word| word == first);
        let tag = self.tag(sentence.start);
        match () {
            () if is_among(SPEAKERS) => 0.5,
            () if is_among(POINTERS) || tag == Some("CCONJ") => 1.0,
            () if tag == Some("PRON") => 0.5,
            () => 0.0,
        }
    }

    fn debris(&self, at: Position, sentence: Span) -> f64 {
        let (word, id) = (self.written(at), self.words.id_at(at));
        let is_doubled =
            at > sentence.start && self.words.id_at(at - 1) == id && !word.starts_with(is_cjk);
        if is_punctuation(word) {
            let is_paired = |c| c == '"' || PAIRS.as_flattened().contains(&c);
            return match word {
                _ if is_doubled || word.chars().count() > 1 => 1.0,
                "?" | "!" | "？" | "！" if at + 1 == sentence.end => 0.3,
                _ if at + 1 == sentence.end && FINAL_MARKS.contains(&word) => 0.0,
                _ if PLAIN_MARKS.contains(word) => 0.05,
                _ if OTHER_MARKS.contains(word) || word.starts_with(is_paired) => 0.4,
                _ => 1.0,
            };
        }
        let usual = self.words.spelling(id);
        let lacks_capital =
            word.starts_with(char::is_lowercase) && usual.starts_with(char::is_uppercase);
        let is_shouted = word.chars().count() > 1 && is_in_capitals(word) && word != usual;
        let has_symbol = word.contains(|c: char| c.is_ascii_punctuation() && !"-'.,".contains(c));
        match () {
            () if is_doubled || lacks_capital || is_shouted || has_symbol => 1.0,
            () if word.contains(char::is_numeric) => 0.4,
            () => 0.0,
        }
    }

    fn unclosed_marks(&self, sentence: Span) -> f64 {
        let count = |mark: char| {
            sentence
                .positions()
                .filter(|&at| self.written(at).starts_with(mark))
                .count()
        };
        let unpaired = PAIRS
            .iter()
            .map(|&[open, close]| count(open).abs_diff(count(close)));
        (unpaired.sum::<usize>() + count('"') % 2) as f64
    }

    fn is_name(&self, at: Position, sentence: Span) -> bool {
        if let Some(tag) = self.tag(at) {
            return tag == "PROPN";
        }
        let capitalises_nouns = self
            .words
            .corpus()
            .language()
            .is_some_and(|it| it.code() == "de");
        let word = self.written(at);
        let is_capitalised =
            word.starts_with(char::is_uppercase) && word.split('\'').next() != Some("I");
        at > sentence.start && is_capitalised && !capitalises_nouns
    }
}

/// How many words a token counts as. Chinese and Japanese may come a character at a time.
fn length(token: &str) -> f64 {
    match token.chars().count() {
        _ if is_punctuation(token) => 0.0,
        1 if token.starts_with(is_cjk) => 0.65,
        _ => 1.0,
    }
}
