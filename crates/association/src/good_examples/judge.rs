//! Measuring a sentence's flaws.

use std::ops::RangeInclusive;

use lexometry_corpus_index::{Case, Position, Relations, Span, View, WordId};
use lexometry_language::{TagSet, is_address, is_cjk, is_in_capitals, is_punctuation};
use rayon::prelude::*;

use super::Flaw;

/// The numbers of words that cost nothing.
const GOOD_LENGTH: RangeInclusive<f32> = 9.0..=20.0;
/// A word is common from this rate on, and wholly rare at a tenth of it.
const COMMON_PER_MILLION: f32 = 30.0;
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

/// Measures the flaws of some sentences of one corpus.
pub(super) struct Judge<'a> {
    /// The folded words of the whole corpus.
    words: &'a View,
    /// Its tags, if they are Universal ones.
    tags: Option<View>,
    /// Its dependencies, with the layer of their labels.
    trees: Option<(Relations, View)>,
    /// Its features, and whether each of their values marks a misspelling.
    typos: Option<(View, Vec<bool>)>,
    /// By written id.
    traits: Vec<Traits>,
}

/// What a written word brings to any sentence.
#[derive(Clone, Copy, Default)]
struct Traits {
    /// How many words it counts as.
    length: f32,
    rarity: f32,
    debris: f32,
    is_address: bool,
    is_capitalised: bool,
    /// Whether it is wrong twice in a row.
    is_single: bool,
    /// The quotation mark or bracket that it is.
    mark: Option<char>,
}

impl<'a> Judge<'a> {
    pub fn new(words: &'a View, sentences: impl Iterator<Item = Span>) -> Self {
        let written = words.case(Case::Written);
        let mut is_used = vec![false; written.vocabulary().len()];
        sentences
            .flat_map(|it| written.ids(it))
            .for_each(|id| is_used[id.index()] = true);
        let traits = |(id, &is_used): (usize, &bool)| match is_used {
            true => Traits::of(words, &written, WordId(id as u32)),
            false => Traits::default(),
        };
        let are_universal =
            |tags: &View| TagSet::identify(tags.word_counts()) == Some(TagSet::Universal);
        Self {
            words,
            tags: written.layer("pos").ok().filter(are_universal),
            trees: words
                .corpus()
                .relations()
                .ok()
                .zip(written.layer("deprel").ok()),
            typos: written.layer("feats").ok().map(|feats| {
                let values = feats.vocabulary().iter();
                let marks = values.map(|(_, it)| it.contains("Typo=Yes")).collect();
                (feats, marks)
            }),
            traits: is_used.par_iter().enumerate().map(traits).collect(),
        }
    }

    /// How much a sentence has of each of [`Flaw::ALL`].
    pub fn flaws(&self, sentence: Span, hit: Span, typicality: f64) -> [f64; Flaw::ALL.len()] {
        let sum = |part: fn(&Traits) -> f32| self.traits_in(sentence).map(part).sum::<f32>();
        let is_outside = |at: &Position| !(hit.start..hit.end).contains(at);
        let flaws = Flaw::ALL.map(|flaw| match flaw {
            Flaw::Fragment => self.missing_parts(sentence),
            Flaw::Length => {
                let (words, (fewest, most)) = (sum(|it| it.length), GOOD_LENGTH.into_inner());
                (fewest - words).max(0.0) / 3.0 + (words - most).max(0.0) / 8.0
            }
            Flaw::RareWords => sum(|it| it.rarity),
            Flaw::NoCollocate => 1.0 - typicality as f32,
            Flaw::Pronoun => self.opener(sentence),
            Flaw::Address => sum(|it| u8::from(it.is_address).into()),
            Flaw::Debris => self.debris(sentence),
            Flaw::Names => {
                let others = sentence.positions().filter(is_outside);
                others.filter(|&at| self.is_name(at, sentence)).count() as f32
            }
        });
        flaws.map(f64::from)
    }

    fn traits_in(&self, span: Span) -> impl Iterator<Item = &Traits> {
        self.words
            .corpus()
            .written()
            .ids(span)
            .map(|id| &self.traits[id.index()])
    }

    fn written(&self, at: Position) -> &str {
        self.words.corpus().word(at)
    }

    fn tag(&self, at: Position) -> Option<&str> {
        self.tags.as_ref().map(|tags| tags.word_at(at))
    }

    fn missing_parts(&self, sentence: Span) -> f32 {
        let first = self.written(sentence.start).trim_start_matches(['¿', '¡']);
        let begins = first
            .chars()
            .next()
            .is_none_or(|c| c.is_alphabetic() && !c.is_lowercase());
        let ends = FINAL_MARKS.contains(&self.written(sentence.end - 1));
        let is_verb = |&at: &Position| {
            self.tag(at)
                .is_none_or(|tag| ["VERB", "AUX"].contains(&tag))
        };
        let verb = sentence.positions().find(is_verb);
        let missing = [begins, ends, verb.is_some()]
            .into_iter()
            .filter(|is_there| !is_there);
        let lacks_subject = verb.is_some_and(|verb| !self.has_subject(sentence, verb));
        missing.count() as f32 + if lacks_subject { 0.3 } else { 0.0 }
    }

    /// Whether the root has a subject or, by the tags alone, a nominal precedes the first verb.
    fn has_subject(&self, sentence: Span, first_verb: Position) -> bool {
        let Some((relations, deprels)) = &self.trees else {
            let is_nominal = |at| matches!(self.tag(at), Some("NOUN" | "PROPN" | "PRON"));
            return self.tags.is_none()
                || Span::new(sentence.start, first_verb)
                    .positions()
                    .any(is_nominal);
        };
        let mut head_of = relations.heads();
        let is_subject = |&at: &Position| deprels.word_at(at).contains("subj");
        let mut subjects = sentence.positions().filter(is_subject);
        subjects.any(|at| head_of(at).is_some_and(|head| head_of(head).is_none()))
    }

    fn opener(&self, sentence: Span) -> f32 {
        let first = self.words.word_at(sentence.start);
        // Raw text keeps `it's` whole.
        let first = first.split(['\'', '’']).next().unwrap_or(first);
        let is_among = |words: &str| words.split(' ').any(|word| word == first);
        match self.tag(sentence.start) {
            _ if is_among(SPEAKERS) => 0.5,
            _ if is_among(POINTERS) => 1.0,
            Some("CCONJ") => 1.0,
            Some("PRON") => 0.5,
            _ => 0.0,
        }
    }

    fn debris(&self, sentence: Span) -> f32 {
        let (body, last) = (
            Span::new(sentence.start, sentence.end - 1),
            sentence.end - 1,
        );
        let at_end = match self.written(last) {
            "?" | "!" | "？" | "！" => 0.3,
            mark if FINAL_MARKS.contains(&mark) => 0.0,
            _ => self.traits_in(Span::at(last, 1)).map(|it| it.debris).sum(),
        };
        let pairs = self.words.ids(body).zip(self.words.ids(sentence).skip(1));
        let doubled = pairs
            .zip(self.traits_in(body))
            .filter(|((a, b), it)| a == b && it.is_single);
        let marks: Vec<_> = self.traits_in(sentence).filter_map(|it| it.mark).collect();
        let count = |mark| marks.iter().filter(|&&it| it == mark).count();
        let unpaired = PAIRS
            .iter()
            .map(|&[open, close]| count(open).abs_diff(count(close)));
        let typos = self.typos.as_ref().map_or(0, |(feats, marks)| {
            feats.ids(sentence).filter(|id| marks[id.index()]).count()
        });
        let faults = typos + doubled.count() + unpaired.sum::<usize>() + count('"') % 2;
        self.traits_in(body).map(|it| it.debris).sum::<f32>() + at_end + faults as f32
    }

    fn is_name(&self, at: Position, sentence: Span) -> bool {
        match self.tag(at) {
            Some(tag) => tag == "PROPN",
            None => {
                at > sentence.start && self.traits_in(Span::at(at, 1)).all(|it| it.is_capitalised)
            }
        }
    }
}

impl Traits {
    fn of(words: &View, written: &View, id: WordId) -> Self {
        let (word, key) = (written.word(id), written.folded_id(id));
        if is_punctuation(word) {
            return Self::of_punctuation(word);
        }
        // Its own occurrence says nothing of how well a word is known.
        let others = words.frequencies()[key.index()].saturating_sub(1);
        let per_million = others as f32 * 1e6 / words.len() as f32;
        let capitalises_nouns = words
            .corpus()
            .language()
            .is_some_and(|it| it.capitalises_nouns());
        let is_character = word.starts_with(is_cjk) && word.chars().count() == 1;
        Self {
            // Chinese and Japanese may come a character at a time.
            length: if is_character { 0.65 } else { 1.0 },
            rarity: match others {
                // It may well be misspelt.
                0 => 2.0,
                _ => (COMMON_PER_MILLION / per_million).log10().clamp(0.0, 1.0),
            },
            debris: oddness(word, words.spelling(key)),
            is_address: is_address(word),
            is_capitalised: word.starts_with(char::is_uppercase)
                && word.split(['\'', '’']).next() != Some("I")
                && !capitalises_nouns,
            is_single: !is_character,
            mark: None,
        }
    }

    fn of_punctuation(word: &str) -> Self {
        let is_paired = |&c: &char| c == '"' || PAIRS.as_flattened().contains(&c);
        let mark = word.chars().next().filter(is_paired);
        let debris = match word {
            _ if word.chars().count() > 1 => 1.0,
            _ if PLAIN_MARKS.contains(word) => 0.05,
            _ if OTHER_MARKS.contains(word) || mark.is_some() => 0.4,
            _ => 1.0,
        };
        Self {
            debris,
            mark,
            is_single: true,
            ..Self::default()
        }
    }
}

/// How much debris a word is, given its usual spelling.
fn oddness(word: &str, usual: &str) -> f32 {
    let lacks_capital =
        word.starts_with(char::is_lowercase) && usual.starts_with(char::is_uppercase);
    let is_shouted = word.chars().count() > 1 && is_in_capitals(word) && word != usual;
    let has_symbol = word.contains(|c: char| c.is_ascii_punctuation() && !"-'.,".contains(c));
    match word.contains(char::is_numeric) {
        _ if lacks_capital || is_shouted || has_symbol => 1.0,
        true => 0.4,
        false => 0.0,
    }
}
