//! Language filters: the word lists that say where a unit may begin and end.

use foldhash::HashMap;
use lexometry_association::StopWords;
use lexometry_corpus_index::{
    Encoding, Language, Source, Text, View, fold, is_han, is_placeholder, is_punctuation,
};

use crate::{Result, roles::Role};

const BUILT_IN: [(Language, &str); 8] = [
    (Language::ENGLISH, include_str!("../filters/en.txt")),
    (Language::FRENCH, include_str!("../filters/fr.txt")),
    (Language::GERMAN, include_str!("../filters/de.txt")),
    (Language::DUTCH, include_str!("../filters/nl.txt")),
    (Language::SPANISH, include_str!("../filters/es.txt")),
    (Language::SWEDISH, include_str!("../filters/sv.txt")),
    (Language::CHINESE, include_str!("../filters/zh.txt")),
    (Language::JAPANESE, include_str!("../filters/ja.txt")),
];

const WORD_LISTS: [(&str, Role); 9] = [
    ("non_starter", Role::NON_STARTER),
    ("non_ender", Role::NON_ENDER),
    ("function", Role::FUNCTION),
    ("prohibited", Role::PROHIBITED.with(Role::FUNCTION)),
    ("ignored", Role::IGNORED.with(Role::FUNCTION)),
    ("linking", Role::LINKING.with(Role::FUNCTION)),
    ("introducer", Role::INTRODUCER),
    ("follower", Role::FOLLOWER),
    ("general", Role::GENERAL),
];

/// Merkel and Andersson's language filter, as an editable text. Each line is a label, a colon and
/// words; a label may be repeated, and `#` begins a comment line.
///
/// | Label | Its words |
/// |---|---|
/// | `non_starter`, `non_ender` | cannot begin, or end, a unit |
/// | `function` | can do neither; `<hiragana>` stands for every word written in hiragana alone |
/// | `prohibited` | cannot be in a unit at all |
/// | `ignored` | are skipped when a unit's neighbours are looked up |
/// | `punctuation` | are the marks that cannot be in a unit; without this label, all marks but brackets |
/// | `brackets` | are pairs of marks that must be balanced inside a unit |
/// | `phrase` | are one general phrase, which is a unit wherever it occurs |
/// | `linking` | may stand inside a term, like *of* |
/// | `introducer` | often come before a noun: determiners and prepositions |
/// | `follower` | often come after a noun: postpositions and case particles |
/// | `general` | belong to no domain, which counts against terms when there is no reference |
/// | `stop_words` | are language codes, whose [`StopWords`] become `function` words |
/// | `include` | are language codes, whose built-in filters are added |
///
/// ```
/// # use lexometry_corpus_index::Text;
/// # use lexometry_termextract::LanguageFilter;
/// let filter = LanguageFilter::parse(&Text::new("my filter", "include: en\nnon_starter: click choose"))?;
/// assert!(filter.is_content_word("toolbar") && !filter.is_content_word("Click") && !filter.is_content_word("the"));
/// # Ok::<(), lexometry_termextract::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct LanguageFilter {
    words: HashMap<Box<str>, Role>,
    lists_punctuation: bool,
    pub(crate) brackets: Vec<[String; 2]>,
    pub(crate) phrases: Vec<String>,
}

impl LanguageFilter {
    /// The built-in filter for English, French, German, Dutch, Spanish, Swedish, Chinese or
    /// Japanese. Other languages get one made of their stop words.
    pub fn for_language(language: &Language) -> Result<Self> {
        Self::parse(&Text::new("built-in filter", Self::built_in_text(language)))
    }

    /// The text of [`for_language`](Self::for_language), to edit.
    pub fn built_in_text(language: &Language) -> String {
        let found = BUILT_IN.iter().find(|(own, _)| own.covers(language));
        found.map_or_else(
            || format!("stop_words: {}\n", language.code()),
            |(_, text)| (*text).into(),
        )
    }

    /// Reads a filter from a UTF-8 file.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Self::parse(&source.into().decode(Encoding::default())?)
    }

    /// Like [`read`](Self::read), for text that is decoded already.
    pub fn parse(text: &Text) -> Result<Self> {
        let mut filter = Self::default();
        filter.add(text)?;
        Ok(filter)
    }

    /// Whether a word may both begin and end a unit.
    pub fn is_content_word(&self, word: &str) -> bool {
        self.role(word).is_content()
    }

    fn add(&mut self, text: &Text) -> Result<()> {
        for (number, line) in text
            .lines()
            .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
        {
            let (label, rest) = line.split_once([':', '：']).ok_or_else(|| {
                text.error(
                    number,
                    "expected a label and a colon, such as `non_starter:`",
                )
            })?;
            let (label, words) = (
                label.trim().to_lowercase().replace(['-', ' '], "_"),
                rest.split_whitespace(),
            );
            let languages = || {
                words.clone().map(|code| {
                    code.parse::<Language>()
                        .map_err(|error| text.error(number, error))
                })
            };
            match (
                label.as_str(),
                WORD_LISTS.iter().find(|(known, _)| *known == label),
            ) {
                (_, Some(&(_, role))) => self.give(role, words),
                ("phrase", _) => self
                    .phrases
                    .extend(Some(rest.trim().to_owned()).filter(|phrase| !phrase.is_empty())),
                ("punctuation", _) => {
                    self.lists_punctuation = true;
                    self.give(Role::PROHIBITED, words);
                }
                ("brackets", _) => {
                    let marks: Vec<String> = words.map(|mark| fold(mark).into()).collect();
                    let (pairs, []) = marks.as_chunks::<2>() else {
                        Err(text.error(number, "brackets come in pairs"))?
                    };
                    self.brackets.extend_from_slice(pairs);
                }
                ("stop_words", _) => {
                    for language in languages() {
                        self.give(
                            Role::FUNCTION,
                            StopWords::for_language(&language?)
                                .map_err(|error| text.error(number, error))?
                                .iter(),
                        );
                    }
                }
                ("include", _) => {
                    for language in languages() {
                        self.add(&Text::new(
                            "built-in filter",
                            Self::built_in_text(&language?),
                        ))?;
                    }
                }
                _ => {
                    let known = WORD_LISTS.iter().map(|list| list.0).chain([
                        "punctuation",
                        "brackets",
                        "phrase",
                        "stop_words",
                        "include",
                    ]);
                    Err(text.error(
                        number,
                        lexometry_corpus_index::Error::unknown("label", &label, known),
                    ))?;
                }
            }
        }
        Ok(())
    }

    fn give<'a>(&mut self, role: Role, words: impl Iterator<Item = &'a str>) {
        for word in words {
            let own = self.words.entry(fold(word).into()).or_default();
            *own = own.with(role);
        }
    }

    pub(crate) fn role(&self, word: &str) -> Role {
        let word = &*fold(word);
        let listed = |word: &str| self.words.get(word).copied();
        let own = listed(word)
            .or_else(|| listed(word.strip_suffix('\'')?))
            .or_else(|| {
                word.chars()
                    .all(is_hiragana)
                    .then(|| listed("<hiragana>"))?
            });
        let by_shape = if is_placeholder(word) {
            Role::PROHIBITED.with(Role::FUNCTION)
        } else if is_punctuation(word) {
            let allowed =
                self.lists_punctuation || self.brackets.iter().flatten().any(|mark| mark == word);
            Role::PUNCTUATION.with(Role::FUNCTION).with(if allowed {
                Role::default()
            } else {
                Role::PROHIBITED
            })
        } else if word.contains(char::is_alphabetic) {
            Role::default()
        } else {
            Role::FUNCTION
        };
        own.unwrap_or_default().with(by_shape)
    }
}

fn is_hiragana(c: char) -> bool {
    matches!(c, 'ぁ'..='ゟ')
}

/// The language that the corpus records, or else the one whose script or stop words cover most of
/// it.
pub(crate) fn language_of(view: &View) -> Language {
    const COMMONEST: usize = 300;
    if let Some(language) = view.corpus().language() {
        return language.clone();
    }
    let mut words: Vec<_> = view
        .frequencies()
        .iter()
        .zip(view.vocabulary().iter())
        .map(|(&count, (_, word))| (count, word))
        .collect();
    if words.len() > COMMONEST {
        words.select_nth_unstable_by(COMMONEST, |a, b| b.cmp(a));
        words.truncate(COMMONEST);
    }
    let tokens = |fits: &dyn Fn(&str) -> bool| {
        words
            .iter()
            .filter(|(_, word)| fits(word))
            .map(|&(count, _)| u64::from(count))
            .sum::<u64>()
    };
    let coverage = |language: &Language| match language.code() {
        "zh" => tokens(&|word| word.starts_with(is_han)),
        // Japanese has about as many kanji as hiragana, and Chinese has no hiragana.
        "ja" => 4 * tokens(&|word| word.starts_with(is_hiragana)),
        _ => {
            StopWords::for_language(language).map_or(0, |list| tokens(&|word| list.contains(word)))
        }
    };
    let best = |languages: Vec<Language>| {
        languages
            .into_iter()
            .rev()
            .map(|it| (coverage(&it), it))
            .max_by_key(|it| it.0)
    };
    let (covered, language) =
        best(BUILT_IN.map(|(language, _)| language).into()).unwrap_or((0, Language::ENGLISH));
    // In its own language, a list of stop words covers a third of the text or so.
    if covered * 10 >= view.len() as u64 * 3 {
        return language;
    }
    let others = [
        "it", "pt", "ru", "da", "no", "fi", "hu", "ro", "ca", "el", "tr", "ar", "he", "pl", "cs",
        "uk", "ko",
    ];
    let other = best(others.iter().filter_map(|code| code.parse().ok()).collect());
    other
        .filter(|other| other.0 > covered * 3 / 2)
        .map_or(language, |other| other.1)
}
