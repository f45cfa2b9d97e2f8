//! Language tags.

use std::{borrow::Cow, collections::HashMap, fmt, str::FromStr, sync::LazyLock};

use serde::{Deserialize, Serialize};

use crate::Error;

/// A BCP 47 language tag, with its script and region if it has them. Parsing evens out letter case,
/// `_` for `-`, and three-letter codes that have a two-letter form.
///
/// ```
/// # use lexometry_language::Language;
/// let taiwan: Language = "ZH_tw".parse()?;
/// assert_eq!((taiwan.tag(), taiwan.code()), ("zh-TW", "zh"));
/// assert!(Language::CHINESE.covers(&taiwan) && !taiwan.covers(&Language::CHINESE));
/// # Ok::<(), lexometry_language::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Language(Cow<'static, str>);

macro_rules! languages {
    ($($name:ident $code:literal)*) => {
        impl Language {
            $(
                #[doc = concat!("`", $code, "`")]
                pub const $name: Self = Self(Cow::Borrowed($code));
            )*
        }
    };
}

languages! {
    CHINESE "zh"
    DUTCH "nl"
    ENGLISH "en"
    FRENCH "fr"
    GERMAN "de"
    ITALIAN "it"
    JAPANESE "ja"
    RUSSIAN "ru"
    SPANISH "es"
    SWEDISH "sv"
}

impl Language {
    /// The whole tag, such as `zh-Hant-TW`.
    pub fn tag(&self) -> &str {
        &self.0
    }

    /// The language alone, such as `zh`.
    pub fn code(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    /// The code under which word lists have this language.
    pub(crate) fn list_code(&self) -> &str {
        match self.code() {
            "nb" | "nn" => "no",
            "cmn" | "yue" => "zh",
            "fil" => "tl",
            "iw" => "he",
            "pes" => "fa",
            code => code,
        }
    }

    /// The [major](Self::is_major) language with this name in English or in itself, in any letter
    /// case. What follows in brackets, as in `English (US)`, is passed over.
    ///
    /// ```
    /// # use lexometry_language::Language;
    /// assert_eq!(Language::from_name("FRENCH (Canada)"), Some(Language::FRENCH));
    /// assert_eq!(Language::from_name("日本語"), Some(Language::JAPANESE));
    /// ```
    pub fn from_name(name: &str) -> Option<Self> {
        static BY_NAME: LazyLock<HashMap<String, &str>> = LazyLock::new(codes_by_name);
        let name = bare_name(name);
        let mut varieties = ["simplified ", "traditional ", "brazilian ", "简体", "繁體"].iter();
        let plain = varieties.find_map(|variety| name.strip_prefix(variety));
        Some(Self((*BY_NAME.get(plain.unwrap_or(&name))?).into()))
    }

    /// Whether the language has a two-letter code in ISO 639-1.
    pub fn is_major(&self) -> bool {
        isolang::Language::from_639_1(self.code()).is_some()
    }

    /// Whether every noun is written with a capital, as in German.
    pub fn capitalises_nouns(&self) -> bool {
        matches!(self.code(), "de" | "gsw" | "lb")
    }

    /// Whether a noun comes before the words that modify it, as in French *énergie solaire*.
    pub fn puts_nouns_first(&self) -> bool {
        const CODES: &str = "ar br ca cy es fa fr ga gd gl he id it km lo ms oc pt ro sq sw th vi";
        CODES.split(' ').any(|code| code == self.list_code())
    }

    /// Whether `other` is this language or a narrower variant of it.
    pub fn covers(&self, other: &Self) -> bool {
        self.code() == other.code()
            && self
                .0
                .split('-')
                .all(|part| other.0.split('-').any(|own| own == part))
    }
}

fn bare_name(name: &str) -> String {
    name.split('(')
        .next()
        .unwrap_or_default()
        .trim()
        .to_lowercase()
}

fn codes_by_name() -> HashMap<String, &'static str> {
    let mut codes = HashMap::new();
    for language in isolang::languages() {
        let Some(code) = language.to_639_1() else {
            continue;
        };
        let english = language.to_name().trim_start_matches("Modern ");
        let own = language.to_autonym().unwrap_or(english);
        codes.extend(
            own.split(',')
                .chain([english])
                .map(|name| (bare_name(name), code)),
        );
    }
    codes
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(tag: &str) -> Result<Self, Error> {
        let invalid = || {
            Error::parameter(format!(
                "`{tag}` is not a language code such as `en`, `zh-TW` or `sr-Latn`"
            ))
        };
        let lower = tag.trim().to_ascii_lowercase();
        let mut parts = lower.split(['-', '_']);
        let code = parts.next().unwrap_or_default();
        if !(2..=3).contains(&code.len()) || !code.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return Err(invalid());
        }
        let mut even = isolang::Language::from_639_3(code)
            .and_then(|it| it.to_639_1())
            .unwrap_or(code)
            .to_owned();
        for part in parts {
            if !(1..=8).contains(&part.len())
                || !part.bytes().all(|byte| byte.is_ascii_alphanumeric())
            {
                return Err(invalid());
            }
            // Regions are written in capitals, and scripts with an initial one.
            let (capitals, rest) = part.split_at(match part.len() {
                2 => 2,
                4 => 1,
                _ => 0,
            });
            even.extend(["-", &capitals.to_ascii_uppercase(), rest]);
        }
        Ok(Self(even.into()))
    }
}

impl TryFrom<String> for Language {
    type Error = Error;

    fn try_from(tag: String) -> Result<Self, Error> {
        tag.parse()
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.0.into_owned()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
