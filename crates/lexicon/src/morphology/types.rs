//! The paper's eight types, and the rules that recognise some words by their form.

use lexometry_base::names;

use super::{Word, syllable::Syllable};

/// How the two characters of a word relate (Huang, Ku and Chen §3, after Cheng and Tian). Models
/// take any labels; those that name one of these types bring its rule into force.
///
/// ```
/// use lexometry_lexicon::MorphologicalType;
///
/// assert_eq!(MorphologicalType::by_rule("謝謝"), Some(MorphologicalType::Parallel));
/// assert_eq!(MorphologicalType::from_name("Verb-Object"), Some(MorphologicalType::VerbObject));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum MorphologicalType {
    /// 並列: coordinate characters, as in 財富. By rule, any reduplication.
    Parallel,
    /// 偏正: a modifier and then its head, as in 衣櫃.
    SubstantiveModifier,
    /// 主謂: a subject and its predicate, as in 心疼.
    SubjectivePredicate,
    /// 動賓: a verb and its object, as in 失控.
    VerbObject,
    /// 動補: a verb and its complement, as in 看清.
    VerbComplement,
    /// 否定: by rule, a word that begins with 不, 非, 否 or 無.
    Negation,
    /// 肯定: by rule, a word that begins with 有.
    Confirmation,
    /// Single morphemes, loans, abbreviations and function words. By rule, a word with the prefix
    /// 阿, the suffix 仔 or 們, or the suffix 子 or 兒 unless that is known to keep its tone, as in 父子.
    Others,
}

impl MorphologicalType {
    /// The eight types, in the paper's order.
    pub const ALL: [Self; 8] = [
        Self::Parallel,
        Self::SubstantiveModifier,
        Self::SubjectivePredicate,
        Self::VerbObject,
        Self::VerbComplement,
        Self::Negation,
        Self::Confirmation,
        Self::Others,
    ];

    /// The type with this label, in any letter case and with a space or underscore for the hyphen.
    pub fn from_name(name: &str) -> Option<Self> {
        name.replace(' ', "-").parse().ok()
    }

    /// The type that a word's form alone gives it (§4.2), if any.
    pub fn by_rule(word: &str) -> Option<Self> {
        Self::rules(super::parse_word(word).ok()?, None).next()
    }

    /// The types of the rules that fit a word whose second syllable may be known, the strongest
    /// first.
    pub(super) fn rules(
        [first, second]: Word,
        ending: Option<&Syllable>,
    ) -> impl Iterator<Item = Self> {
        let has_suffix = "仔們们".contains(second)
            || "子兒儿".contains(second) && ending.is_none_or(Syllable::is_neutral);
        let rules = [
            (Self::Parallel, first == second),
            (Self::Negation, "不非否無无".contains(first)),
            (Self::Confirmation, first == '有'),
            (Self::Others, first == '阿' || has_suffix),
        ];
        rules
            .into_iter()
            .filter_map(|(found, fits)| fits.then_some(found))
    }
}

names!(MorphologicalType, "morphological type", {
    Parallel = "parallel",
    SubstantiveModifier = "substantive-modifier",
    SubjectivePredicate = "subjective-predicate",
    VerbObject = "verb-object",
    VerbComplement = "verb-complement",
    Negation = "negation",
    Confirmation = "confirmation",
    Others = "others",
});
