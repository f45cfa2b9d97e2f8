//! Zhou, Liu and Yu's adjustments, which make Chinese words correspond better to English ones.
//! Their paper names the six areas; the rules and character lists here are ours.

use std::{ops::Range, str::FromStr};

use lexometry_corpus_index::{Tokenizer, is_han};

use crate::Error;

const NUMERALS: &str = "〇○零一二三四五六七八九十百千万萬亿億两兩";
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
        let is_one_of = |word: &str, set: &str| syllables(word) == 1 && set.contains(word);
        match (self, words) {
            (Self::Numerals, _) => {
                let is_number = |word: &str| {
                    word.chars()
                        .all(|c| c.is_numeric() || NUMERALS.contains(c) || ".．".contains(c))
                        && !".．".contains(word)
                };
                let prefix = usize::from(["第", "百分之"].contains(&words[0]));
                let end = prefix
                    + words[prefix..]
                        .iter()
                        .take_while(|word| is_number(word))
                        .count();
                if end == prefix {
                    1
                } else {
                    end + usize::from(words.get(end).is_some_and(|unit| DATE_UNITS.contains(unit)))
                }
            }
            (Self::Names, &[surname, given, ref rest @ ..])
                if is_one_of(surname, SURNAMES) && !TITLES.contains(&given) =>
            {
                let may_be_name =
                    |word: &str| !NEVER_HEADS.contains(word) && !TITLES.contains(&word);
                let two_parts = syllables(given) == 1
                    && rest
                        .first()
                        .is_some_and(|&next| syllables(next) == 1 && may_be_name(next));
                let titled =
                    |parts: usize| words.get(parts).is_some_and(|next| TITLES.contains(next));
                match syllables(given) {
                    1 if two_parts && may_be_name(given) && titled(3) => 3,
                    1 | 2 if may_be_name(given) && (titled(2) || TITLES.contains(&before)) => 2,
                    _ => 1,
                }
            }
            (Self::Reduplication, _) => {
                let reduplicates = |count: &usize| match words[..*count]
                    .concat()
                    .chars()
                    .collect::<Vec<_>>()[..]
                {
                    [a, b] | [a, '一' | '了' | '不', b] => a == b && !NEVER_HEADS.contains(a),
                    [a, b, c, d] => (a, c) == (b, d) || (a, b) == (c, d),
                    _ => false,
                };
                (2..=words
                    .iter()
                    .take(4)
                    .take_while(|word| syllables(word) > 0)
                    .count())
                    .rev()
                    .find(reduplicates)
                    .unwrap_or(1)
            }
            (Self::Auxiliaries, &[word, "的" | "地" | "得", ..])
                if syllables(word) == 1 && !NEVER_HEADS.contains(word) =>
            {
                2
            }
            (Self::Suffixes, &[word, suffix, ..])
                if syllables(word) > 0
                    && !NEVER_HEADS.contains(word)
                    && is_one_of(suffix, SUFFIXES) =>
            {
                2
            }
            (Self::Compounds, &[verb, next, ..])
                if is_one_of(verb, VERBS)
                    && (COMPLEMENTS.contains(&next) || is_one_of(next, OBJECTS)) =>
            {
                2
            }
            (Self::Compounds, &[adjunct, head, ..])
                if is_one_of(adjunct, ADJUNCTS)
                    && syllables(head) == 1
                    && !NEVER_HEADS.contains(head) =>
            {
                2
            }
            _ => 1,
        }
    }
}

/// The number of characters, if all are Han.
fn syllables(word: &str) -> usize {
    if word.chars().all(is_han) {
        word.chars().count()
    } else {
        0
    }
}

impl FromStr for Adjustment {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let names = Self::ALL.map(|rule| format!("{rule:?}").to_lowercase());
        let found = names
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name));
        Ok(Self::ALL[found
            .ok_or_else(|| lexometry_corpus_index::Error::unknown("adjustment", name, &names))?])
    }
}

/// Any tokeniser with some [`Adjustment`]s applied to its words, in the order given. It gives no
/// tags.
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

    fn tokenize(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, &[&str])) {
        let mut tokens = Vec::new();
        self.inner.tokenize(text, &mut |token, _| {
            let Some(word) = text.get(token.clone()) else {
                return;
            };
            let titled = |title: &&str| {
                word.strip_suffix(title)
                    .filter(|name| name.starts_with(|c| SURNAMES.contains(c)))
            };
            match TITLES
                .iter()
                .find_map(titled)
                .filter(|_| self.rules.contains(&Adjustment::Names))
            {
                Some(name) => tokens.extend([
                    token.start..token.start + name.len(),
                    token.start + name.len()..token.end,
                ]),
                None => tokens.push(token),
            }
        });
        for rule in &self.rules {
            let mut joined = Vec::new();
            for run in tokens.chunk_by(|a, b| a.end == b.start) {
                let (words, mut at): (Vec<_>, _) =
                    (run.iter().map(|token| &text[token.clone()]).collect(), 0);
                while at < run.len() {
                    let count = rule.joins(
                        at.checked_sub(1).map_or("", |before| words[before]),
                        &words[at..],
                    );
                    joined.push(run[at].start..run[at + count - 1].end);
                    at += count;
                }
            }
            tokens = joined;
        }
        tokens.into_iter().for_each(|token| emit(token, &[]));
    }
}
