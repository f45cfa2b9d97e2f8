//! Zhou, Liu and Yu's adjustments, which make Chinese words correspond better to English ones.
//! Their paper names the six areas; the rules and character lists here are ours.

use std::ops::Range;

use lexometry_language::{Tokenizer, is_han};

use super::NUMERALS;

/// A circle that is often typed for 〇.
const CIRCLE: char = '○';
const DECIMAL_POINTS: &str = ".．";
const NUMBER_PREFIXES: [&str; 2] = ["第", "百分之"];
/// The most words that a reduplication may have been cut into.
const MAX_REDUPLICATION: usize = 4;
const DATE_UNITS: [&str; 11] = [
    "年", "月", "日", "号", "號", "点", "點", "时", "時", "世纪", "世紀",
];
const SURNAMES: &str = "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林罗羅郑鄭梁谢謝宋唐许許邓鄧冯馮韩韓曹曾彭萧蕭蔡潘田董袁江毛";
const TITLES: [&str; 22] = [
    "先生", "女士", "小姐", "夫人", "教授", "博士", "医生", "醫生", "老师", "老師", "主席", "总理",
    "總理", "总统", "總統", "部长", "部長", "经理", "經理", "主任", "同志", "记者",
];
const SUFFIXES: &str = "们們化性者员員式型";
const VERBS: &str =
    "吃喝看听聽说說读讀写寫做打开開关關走跑拿找买買卖賣学學唱跳睡洗想记記抓放送交用带帶搬修";
const COMPLEMENTS: [&str; 16] = [
    "完", "好", "到", "掉", "住", "懂", "见", "見", "成", "错", "錯", "上来", "下去", "出来",
    "起来", "回来",
];
const OBJECTS: &str = "饭飯水茶酒书書字歌舞觉覺车車门門球话話课課信";
const ADJUNCTS: &str = "大小新旧舊高低长長短红紅白黑男女副";
const NEVER_HEADS: &str = "的地得了着著过過是在和与與也都就不而于於";

/// One kind of adjustment. It parses from its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Adjustment {
    /// A number is one word, with 第 before it or a unit of the date after it: 第三, 1949年.
    Numerals,
    /// A name next to a title is one word, and the title another: 江泽民 主席, 张 教授.
    Names,
    /// A reduplication is one word: 看看, 看一看, 高高兴兴, 研究研究.
    Reduplication,
    /// One syllable and 的, 地 or 得 are one word: 我的.
    Auxiliaries,
    /// A suffix, the plural too, joins its word: 朋友们, 现代化.
    Suffixes,
    /// A one-syllable verb joins its object or complement, and a one-syllable adjunct its head: 吃饭,
    /// 看完, 红花.
    Compounds,
}

impl Adjustment {
    /// All six.
    pub const ALL: [Self; 6] = [
        Self::Numerals,
        Self::Names,
        Self::Reduplication,
        Self::Auxiliaries,
        Self::Suffixes,
        Self::Compounds,
    ];

    /// How many of the touching `words` join into one; `before` is the word before them.
    fn joins(self, before: &str, words: &[&str]) -> usize {
        let may_be_head = |word: &str| syllables(word) == 1 && !NEVER_HEADS.contains(word);
        let is_pair = match (self, words) {
            (Self::Numerals, _) => return numeral_len(words),
            (Self::Names, _) => return name_len(before, words),
            (Self::Reduplication, _) => return reduplication_len(words),
            (Self::Auxiliaries, &[word, "的" | "地" | "得", ..]) => may_be_head(word),
            (Self::Suffixes, &[word, suffix, ..]) => {
                syllables(word) > 0 && !NEVER_HEADS.contains(word) && is_one_of(suffix, SUFFIXES)
            }
            (Self::Compounds, &[first, second, ..]) => {
                let completes_verb = || COMPLEMENTS.contains(&second) || is_one_of(second, OBJECTS);
                (is_one_of(first, VERBS) && completes_verb())
                    || (is_one_of(first, ADJUNCTS) && may_be_head(second))
            }
            _ => false,
        };
        if is_pair { 2 } else { 1 }
    }

    /// Joins the `tokens` of `text` that this rule makes one word of.
    fn apply(self, text: &str, tokens: &[Piece]) -> Vec<Piece> {
        let mut joined = Vec::new();
        for run in tokens.chunk_by(|a, b| a.bytes.end == b.bytes.start) {
            let words: Vec<&str> = run.iter().map(|token| &text[token.bytes.clone()]).collect();
            let mut first = 0;
            while first < run.len() {
                let before = if first > 0 { words[first - 1] } else { "" };
                let last = first + self.joins(before, &words[first..]) - 1;
                let is_head_last = self == Self::Compounds && is_one_of(words[first], ADJUNCTS);
                joined.push(Piece {
                    bytes: run[first].bytes.start..run[last].bytes.end,
                    head: run[if is_head_last { last } else { first }].head,
                });
                first = last + 1;
            }
        }
        joined
    }
}

/// A word so far.
struct Piece {
    bytes: Range<usize>,
    /// The number of the original token whose tags it takes.
    head: usize,
}

/// How many of the first words are one number, with its prefix and its unit of the date.
fn numeral_len(words: &[&str]) -> usize {
    let is_digit = |c: char| {
        c.is_numeric() || NUMERALS.contains(c) || c == CIRCLE || DECIMAL_POINTS.contains(c)
    };
    let is_number = |word: &&&str| word.chars().all(is_digit) && !DECIMAL_POINTS.contains(**word);
    let prefix = usize::from(NUMBER_PREFIXES.contains(&words[0]));
    let numbers = words[prefix..].iter().take_while(is_number).count();
    if numbers == 0 {
        return 1;
    }
    let has_unit = words
        .get(prefix + numbers)
        .is_some_and(|unit| DATE_UNITS.contains(unit));
    prefix + numbers + usize::from(has_unit)
}

/// How many of the first words are a surname and a given name beside a title.
fn name_len(before: &str, words: &[&str]) -> usize {
    let may_be_name = |word: &str| !NEVER_HEADS.contains(word) && !TITLES.contains(&word);
    let is_title = |place: usize| words.get(place).is_some_and(|word| TITLES.contains(word));
    let &[surname, given, ..] = words else {
        return 1;
    };
    if !is_one_of(surname, SURNAMES) || !may_be_name(given) {
        return 1;
    }
    let goes_on = words
        .get(2)
        .is_some_and(|&next| syllables(next) == 1 && may_be_name(next));
    match syllables(given) {
        1 if goes_on && is_title(3) => 3,
        1 | 2 if is_title(2) || TITLES.contains(&before) => 2,
        _ => 1,
    }
}

/// The bytes of the name in a word that is a name and a title, such as 张教授.
fn name_before_title(word: &str) -> Option<usize> {
    let mut names = TITLES.iter().filter_map(|title| word.strip_suffix(title));
    let name = names.find(|name| name.starts_with(|c| SURNAMES.contains(c)))?;
    Some(name.len())
}

/// How many of the first words spell AA, A一A, A了A, A不A, AABB or ABAB.
fn reduplication_len(words: &[&str]) -> usize {
    let reduplicates = |&count: &usize| {
        let characters: Vec<char> = words[..count].concat().chars().collect();
        match characters[..] {
            [a, b] | [a, '一' | '了' | '不', b] => a == b && !NEVER_HEADS.contains(a),
            [a, b, c, d] => (a, c) == (b, d) || (a, b) == (c, d),
            _ => false,
        }
    };
    let candidates = words.iter().take(MAX_REDUPLICATION);
    let longest = candidates.take_while(|word| syllables(word) > 0).count();
    (2..=longest).rev().find(reduplicates).unwrap_or(1)
}

/// Whether a word is one of the characters of `set`.
fn is_one_of(word: &str, set: &str) -> bool {
    syllables(word) == 1 && set.contains(word)
}

/// The number of characters, if all are Han.
fn syllables(word: &str) -> usize {
    if word.chars().all(is_han) {
        word.chars().count()
    } else {
        0
    }
}

lexometry_base::names!(Adjustment, "adjustment", {
    Numerals = "numerals",
    Names = "names",
    Reduplication = "reduplication",
    Auxiliaries = "auxiliaries",
    Suffixes = "suffixes",
    Compounds = "compounds",
});

/// Any tokeniser with some [`Adjustment`]s applied to its words, in the order given. A joined word
/// has the tags of its first part, or after an adjunct those of its head.
///
/// ```
/// # use lexometry_corpus_index::{Tokenizer, tokenizer::UnicodeWords};
/// # use lexometry_termextract::{Adjusted, Adjustment};
/// let adjusted = Adjusted::new(UnicodeWords::new(), [Adjustment::Numerals]);
/// assert_eq!(adjusted.split("1949年十月一日"), ["1949年", "十月", "一日"]);
/// ```
#[derive(Clone, Debug)]
pub struct Adjusted<T> {
    inner: T,
    rules: Vec<Adjustment>,
}

impl<T: Tokenizer> Adjusted<T> {
    /// `inner` with these rules.
    pub fn new(inner: T, rules: impl IntoIterator<Item = Adjustment>) -> Self {
        Self {
            inner,
            rules: rules.into_iter().collect(),
        }
    }
}

impl<T: Tokenizer> Tokenizer for Adjusted<T> {
    fn name(&self) -> &str {
        "adjusted"
    }

    fn layers(&self) -> &[&str] {
        self.inner.layers()
    }

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        let splits_titles = self.rules.contains(&Adjustment::Names);
        let (mut tokens, mut tags) = (Vec::new(), Vec::<Vec<String>>::new());
        self.inner.tokenize(text, &mut |token, own| {
            let Some(word) = text.get(token.clone()) else {
                return;
            };
            let piece = |bytes| Piece {
                bytes,
                head: tags.len(),
            };
            if splits_titles && let Some(name) = name_before_title(word) {
                let middle = token.start + name;
                tokens.extend([token.start..middle, middle..token.end].map(piece));
            } else {
                tokens.push(piece(token));
            }
            tags.push(own.iter().map(|&tag| tag.into()).collect());
        });
        for rule in &self.rules {
            tokens = rule.apply(text, &tokens);
        }
        for Piece { bytes, head } in tokens {
            emit(
                bytes,
                &Vec::from_iter(tags[head].iter().map(String::as_str)),
            );
        }
    }
}
