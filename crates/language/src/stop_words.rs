//! Lists of function words.

use std::sync::Arc;

use foldhash::HashSet;
use lexometry_base::{Encoding, Source, Text};

use crate::{Error, Language, Result, WordKind, fold, is_cjk, text::is_greek, without_marks};

/// The characters of the Chinese list that Traditional Chinese writes otherwise, and how.
const SIMPLIFIED: &str = "\
    万与专两严个丰临为为举么乌习争于产仅从们会伟体余借儿关兴冲决况准几凭则别办务动单却双变后\
    吓吗呕呗呜哒哗哟嗳嘘围图坚处备复够宁实对将尔尽尽属岂巩布帮并广应开张强归当彻总愿战扩换据\
    数斗断无时显杂来极构样欢没渐满点独现着确离种积类系紧约级纵练组经结给绝继续维综罢联腾范获\
    虑虽见规觉认让许论设识话该说诸谁调谓贴赶转较边达过运还这进连适采里里鉴门问间际随顺须题麽";
const TRADITIONAL: &str = "\
    萬與專兩嚴個豐臨為爲舉麼烏習爭於產僅從們會偉體餘藉兒關興衝決況準幾憑則別辦務動單卻雙變後\
    嚇嗎嘔唄嗚噠譁喲噯噓圍圖堅處備複夠寧實對將爾儘盡屬豈鞏佈幫並廣應開張強歸當徹總願戰擴換據\
    數鬥斷無時顯雜來極構樣歡沒漸滿點獨現著確離種積類係緊約級縱練組經結給絕繼續維綜罷聯騰範獲\
    慮雖見規覺認讓許論設識話該說諸誰調謂貼趕轉較邊達過運還這進連適採裏裡鑑門問間際隨順須題麼";

/// What the Greek list, which is mostly Ancient Greek, lacks.
const MODERN_GREEK: &str = "ενα ενας εναν ενος μια μιας στα στις στους στης στου μου σου μας σας εγω εσυ εμεις εσεις ηταν
    εχει εχουν ειχε ουτε οταν οποιο οποια οποιος οποιοι οποιες οπου πριν χωρις μεχρι μεταξυ επισης λοιπον καθε";

/// A set of words, compared in their folded forms. It collects from any strings.
///
/// ```
/// # use lexometry_language::{Language, StopWords};
/// let french = StopWords::for_language(&Language::FRENCH)?;
/// assert!(french.contains("Les") && french.contains("l’") && !french.contains("chat"));
/// # Ok::<(), lexometry_language::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StopWords(Arc<HashSet<Box<str>>>);

impl StopWords {
    /// The list of the `stop-words` crate: NLTK's where it has one, and otherwise that of Stopwords
    /// ISO. Chinese has both its scripts.
    pub fn for_language(language: &Language) -> Result<Self> {
        let Some(words) = ::stop_words::lookup(language.list_code()) else {
            return Err(Error::parameter(format!(
                "there is no built-in list of stop words for `{language}`; read your own from a file"
            )));
        };
        let words = words.iter().copied();
        Ok(match language.list_code() {
            "zh" => words.flat_map(in_both_scripts).collect(),
            "el" => words
                .chain(MODERN_GREEK.split_whitespace())
                .map(without_marks)
                .collect(),
            _ => words.collect(),
        })
    }

    /// The words of a text that are used like function words. `words` has all of them.
    #[doc(hidden)]
    pub fn from_usage<'a>(words: impl Iterator<Item = WordUse<'a>> + Clone) -> Self {
        let tokens: f64 = words.clone().map(|word| f64::from(word.frequency)).sum();
        words
            .filter(|word| word.looks_functional(tokens))
            .map(|word| word.word)
            .collect()
    }

    /// What a token is, where the listed words are the function words.
    pub fn kind(&self, word: &str) -> WordKind {
        WordKind::of(word, || self.contains(word))
    }

    /// Reads a UTF-8 file of words separated by white space or commas. A line that begins with `# `
    /// is a comment.
    pub fn read<'a>(source: impl Into<Source<'a>>) -> Result<Self> {
        Ok(Self::parse(&source.into().decode(Encoding::default())?))
    }

    /// Like [`read`](Self::read), for text that is decoded already.
    pub fn parse(text: &Text) -> Self {
        let lines = text
            .lines()
            .filter(|(_, line)| !line.trim_start().starts_with("# "));
        lines
            .flat_map(|(_, line)| line.split(|c: char| c.is_whitespace() || c == ','))
            .filter(|word| !word.is_empty())
            .collect()
    }

    /// Whether the word is listed. An elided `l'` is found under `l` too, and a Greek word without
    /// its accents.
    pub fn contains(&self, word: &str) -> bool {
        !self.is_empty() && find_listed(&fold(word), |form| self.0.get(form)).is_some()
    }

    /// The folded words, in no order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|word| &**word)
    }

    /// Whether no word is listed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<S: AsRef<str>> FromIterator<S> for StopWords {
    fn from_iter<I: IntoIterator<Item = S>>(words: I) -> Self {
        Self(Arc::new(
            words
                .into_iter()
                .map(|word| fold(word.as_ref()).into())
                .collect(),
        ))
    }
}

/// Looks a folded word up under each form that a list may have for it.
pub(crate) fn find_listed<T>(key: &str, look_up: impl Fn(&str) -> Option<T>) -> Option<T> {
    look_up(key).or_else(|| match key.strip_suffix('\'') {
        Some(elided) => look_up(elided),
        None if key.is_ascii() => None,
        None if key.starts_with(is_greek) => look_up(&without_marks(key)),
        // Turkish `İ` folds to `i` with a dot of its own.
        None => look_up(&key.replace("i\u{307}", "i")),
    })
}

/// A word in every mixture of simplified and traditional characters, since some of the former are
/// also used in Traditional Chinese.
fn in_both_scripts(word: &str) -> Vec<String> {
    let mut forms = vec![String::new()];
    for c in word.chars() {
        let pairs = SIMPLIFIED.chars().zip(TRADITIONAL.chars());
        let traditional = pairs
            .filter(|&(simplified, _)| simplified == c)
            .map(|(_, it)| it);
        let extended = |c: char| forms.iter().map(move |form| format!("{form}{c}"));
        forms = [c]
            .into_iter()
            .chain(traditional)
            .flat_map(extended)
            .collect();
    }
    forms
}

/// How a text uses a word.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct WordUse<'a> {
    /// The word.
    pub word: &'a str,
    /// How often it occurs.
    pub frequency: u32,
    /// How often it stands before punctuation or at the end of a segment.
    pub at_ends: u32,
}

impl WordUse<'_> {
    /// Function words are short and frequent. The longer ones are told from a text's own subject by
    /// leading up to another word, so that they seldom end a clause.
    fn looks_functional(self, tokens: f64) -> bool {
        let (min_frequency, min_share, max_at_ends) = match self.word.chars().count() {
            _ if self.word.starts_with(is_cjk) => (30, 0.003, 1.0),
            ..=2 => (5, 0.0003, 1.0),
            3 => (30, 0.0003, 0.15),
            4 => (30, 0.001, 0.15),
            5..=7 => (30, 0.002, 0.03),
            _ => return false,
        };
        let frequency = f64::from(self.frequency);
        self.frequency >= min_frequency
            && frequency >= min_share * tokens
            && f64::from(self.at_ends) <= max_at_ends * frequency
    }
}
