//! Language filters: the word lists that say where a unit may begin and end.

use foldhash::HashMap;
use lexometry_base::{Encoding, Source, Text};

use crate::{
    Error, Language, Result, Role, StopWords, WordForm, WordKind, fold, is_hiragana,
    is_punctuation, stop_words::find_listed,
};

pub(crate) const BUILT_IN: [(Language, &str); 8] = [
    (Language::ENGLISH, include_str!("../filters/en.txt")),
    (Language::FRENCH, include_str!("../filters/fr.txt")),
    (Language::GERMAN, include_str!("../filters/de.txt")),
    (Language::DUTCH, include_str!("../filters/nl.txt")),
    (Language::SPANISH, include_str!("../filters/es.txt")),
    (Language::SWEDISH, include_str!("../filters/sv.txt")),
    (Language::CHINESE, include_str!("../filters/zh.txt")),
    (Language::JAPANESE, include_str!("../filters/ja.txt")),
];

const WORD_LISTS: [(&str, Role); 13] = [
    ("non_starter", Role::NON_STARTER),
    ("non_ender", Role::NON_ENDER),
    ("function", Role::FUNCTION),
    ("prohibited", Role::PROHIBITED.with(Role::FUNCTION)),
    ("ignored", Role::IGNORED.with(Role::FUNCTION)),
    ("linking", Role::LINKING.with(Role::FUNCTION)),
    ("introducer", Role::INTRODUCER),
    ("follower", Role::FOLLOWER),
    ("general", Role::GENERAL),
    ("common", Role::COMMON),
    ("determiner", Role::DETERMINER),
    ("before_verb", Role::BEFORE_VERB),
    ("modifier", Role::MODIFIER),
];

const FORM_LISTS: [(&str, WordForm); 8] = [
    ("plain", WordForm::Plain),
    ("plural", WordForm::Plural),
    ("possessive", WordForm::Possessive),
    ("adjective", WordForm::Adjective),
    ("participle", WordForm::Participle),
    ("gerund", WordForm::Gerund),
    ("verb", WordForm::Verb),
    ("adverb", WordForm::Adverb),
];
/// How many letters must come before an ending: *red* and *sing* have none.
const MIN_ROOT: usize = 2;

/// Merkel and Andersson's language filter, as an editable text. Each line is a label, a colon and
/// words; a label may be repeated, and `#` begins a comment line.
///
/// | Label | Its words |
/// |---|---|
/// | `non_starter`, `non_ender` | cannot begin, or end, a unit |
/// | `function` | can do neither; `<hiragana>` stands for every word written in hiragana alone |
/// | `prohibited` | cannot be in a unit at all |
/// | `ignored` | are skipped when a unit's neighbours are looked up |
/// | `punctuation` | are the marks that cannot be in a unit; by default all but brackets |
/// | `brackets` | are pairs of marks that must be balanced inside a unit |
/// | `phrase` | are one general phrase, which is a unit wherever it occurs |
/// | `linking` | may stand inside a term, like *of* |
/// | `introducer` | often come before a noun: determiners and prepositions |
/// | `follower` | often come after a noun: postpositions and case particles |
/// | `determiner`, `before_verb` | begin a noun phrase; mostly come before a verb |
/// | `modifier` | are function words that can begin a noun phrase in a lexicon, like *next* |
/// | `general`, `common` | belong to no domain; are everyday words. Both count against terms |
/// | `plural`, `possessive`, `adjective`, `participle`, `gerund`, `verb`, `adverb` | are words, or endings such as `-ly`, of that [`WordForm`]. The longest that fits decides |
/// | `plain` | are exceptions to those |
/// | `stop_words` | are language codes, whose [`StopWords`] become `function` words |
/// | `include` | are language codes, whose built-in filters are added |
///
/// ```
/// # use lexometry_base::Text;
/// # use lexometry_language::LanguageFilter;
/// let text = Text::new("my filter", "include: en\nnon_starter: click choose");
/// let filter = LanguageFilter::parse(&text)?;
/// assert!(filter.is_content_word("toolbar"));
/// assert!(!filter.is_content_word("Click") && !filter.is_content_word("the"));
/// # Ok::<(), lexometry_language::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct LanguageFilter {
    words: HashMap<Box<str>, Role>,
    forms: HashMap<Box<str>, WordForm>,
    endings: HashMap<Box<str>, WordForm>,
    /// In bytes.
    longest_ending: usize,
    lists_punctuation: bool,
    brackets: Vec<[String; 2]>,
    phrases: Vec<String>,
}

impl LanguageFilter {
    /// The built-in filter for English, French, German, Dutch, Spanish, Swedish, Chinese or
    /// Japanese. Other languages get one made of their stop words.
    ///
    /// # Errors
    /// If the language has none. A view's `language_filter` then turns to the text itself.
    pub fn for_language(language: &Language) -> Result<Self> {
        let mut filter = Self::default();
        filter.include(language)?;
        Ok(filter)
    }

    /// The text of [`for_language`](Self::for_language), to edit.
    pub fn built_in_text(language: &Language) -> String {
        let found = BUILT_IN
            .iter()
            .find(|(own, _)| own.code() == language.list_code());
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

    /// What a token is, where the function words are those that cannot both begin and end a unit.
    pub fn kind(&self, word: &str) -> WordKind {
        WordKind::of(word, || !self.is_content_word(word))
    }

    /// The pairs of marks that must be balanced inside a unit, folded.
    pub fn brackets(&self) -> &[[String; 2]] {
        &self.brackets
    }

    /// The general phrases, which are units wherever they occur.
    pub fn phrases(&self) -> &[String] {
        &self.phrases
    }

    fn add(&mut self, text: &Text) -> Result<()> {
        for (number, line) in text.lines() {
            let line = line.trim();
            if !line.is_empty() && !line.starts_with('#') {
                self.add_line(line)
                    .map_err(|error| text.error(number, error))?;
            }
        }
        Ok(())
    }

    fn add_line(&mut self, line: &str) -> Result<()> {
        let Some((label, rest)) = line.split_once([':', '：']) else {
            return Err(Error::syntax(
                "expected a label and a colon, such as `non_starter:`",
            ));
        };
        let label = label.trim().to_lowercase().replace(['-', ' '], "_");
        let mut words = rest.split_whitespace();
        match label.as_str() {
            _ if let Some(role) = find_label(&WORD_LISTS, &label) => self.give(role, words),
            _ if let Some(form) = find_label(&FORM_LISTS, &label) => self.give_form(form, words),
            "phrase" if rest.trim().is_empty() => {}
            "phrase" => self.phrases.push(rest.trim().into()),
            "punctuation" => {
                self.lists_punctuation = true;
                self.give(Role::PROHIBITED, words);
            }
            "brackets" => self.add_brackets(words)?,
            "stop_words" => words.try_for_each(|code| self.add_stop_words(&code.parse()?))?,
            "include" => words.try_for_each(|code| self.include(&code.parse()?))?,
            _ => {
                let others = ["punctuation", "brackets", "phrase", "stop_words", "include"];
                let roles = WORD_LISTS.iter().map(|&(name, _)| name);
                let known = roles.chain(FORM_LISTS.map(|(name, _)| name)).chain(others);
                return Err(Error::unknown("label", &label, known));
            }
        }
        Ok(())
    }

    fn add_brackets<'a>(&mut self, marks: impl Iterator<Item = &'a str>) -> Result<()> {
        let marks: Vec<String> = marks.map(|mark| fold(mark).into()).collect();
        let (pairs, []) = marks.as_chunks::<2>() else {
            return Err(Error::syntax("brackets come in pairs"));
        };
        self.brackets.extend_from_slice(pairs);
        Ok(())
    }

    fn add_stop_words(&mut self, language: &Language) -> Result<()> {
        self.give(Role::FUNCTION, StopWords::for_language(language)?.iter());
        Ok(())
    }

    fn include(&mut self, language: &Language) -> Result<()> {
        self.add(&Text::new("built-in filter", Self::built_in_text(language)))
    }

    /// A word that begins with a hyphen is an ending.
    fn give_form<'a>(&mut self, form: WordForm, words: impl Iterator<Item = &'a str>) {
        for word in words.map(fold) {
            if let Some(ending) = word.strip_prefix('-') {
                self.longest_ending = self.longest_ending.max(ending.len());
                self.endings.insert(ending.into(), form);
            } else {
                self.forms.insert(word.into(), form);
            }
        }
    }

    fn give<'a>(&mut self, role: Role, words: impl Iterator<Item = &'a str>) {
        for word in words {
            let own = self.words.entry(fold(word).into()).or_default();
            *own = own.with(role);
        }
    }

    /// The roles that the lists give a word, and those that follow from its shape.
    pub fn role(&self, word: &str) -> Role {
        let word = &*fold(word);
        let listed = |word: &str| self.words.get(word).copied();
        let by_list = find_listed(word, listed).or_else(|| {
            word.chars()
                .all(is_hiragana)
                .then(|| listed("<hiragana>"))?
        });
        let by_shape = match WordKind::of(word, || false) {
            WordKind::Mark if !is_punctuation(word) => Role::FUNCTION.with(Role::PROHIBITED),
            WordKind::Mark if self.allows_mark(word) => Role::FUNCTION.with(Role::PUNCTUATION),
            WordKind::Mark => Role::FUNCTION
                .with(Role::PUNCTUATION)
                .with(Role::PROHIBITED),
            WordKind::Number => Role::FUNCTION,
            WordKind::Content | WordKind::Function => Role::default(),
        };
        by_list.unwrap_or_default().with(by_shape)
    }

    /// What a word looks like: by itself if it is listed, or else by its longest listed ending.
    pub fn form(&self, word: &str) -> WordForm {
        let word = &*fold(word);
        let endings = word
            .char_indices()
            .skip(MIN_ROOT)
            .map(|(at, _)| &word[at..]);
        let mut endings = endings.filter(|ending| ending.len() <= self.longest_ending);
        let by_ending = || endings.find_map(|ending| self.endings.get(ending));
        self.forms
            .get(word)
            .or_else(by_ending)
            .copied()
            .unwrap_or_default()
    }

    /// The folded words that are listed with any of these roles, in no order.
    pub fn words_with(&self, any: Role) -> impl Iterator<Item = &str> {
        let listed = self.words.iter().filter(move |(_, role)| role.is(any));
        listed.map(|(word, _)| &**word)
    }

    /// Where marks are listed, the list has the last word. Otherwise only brackets are allowed.
    fn allows_mark(&self, mark: &str) -> bool {
        self.lists_punctuation
            || self
                .brackets
                .iter()
                .flatten()
                .any(|bracket| bracket == mark)
    }
}

fn find_label<T: Copy>(lists: &[(&str, T)], label: &str) -> Option<T> {
    let found = lists.iter().find(|(known, _)| *known == label);
    found.map(|&(_, meaning)| meaning)
}

/// The filter in which these are the `function` words.
impl From<&StopWords> for LanguageFilter {
    fn from(words: &StopWords) -> Self {
        let mut filter = Self::default();
        filter.give(Role::FUNCTION, words.iter());
        filter
    }
}
