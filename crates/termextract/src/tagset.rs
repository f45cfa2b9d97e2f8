//! The tag patterns of terms and keyword units, for the tag sets that we know.

use lexometry_concordance::Query;
use lexometry_corpus_index::{Case, View};

use crate::Result;

/// CQL patterns for one tag set.
pub(crate) struct Tagset {
    /// Tags by which the set is recognised.
    telltales: &'static [&'static str],
    term: &'static str,
    minimum: &'static str,
    maximum: &'static str,
}

/// Kageura, Tsuji and Aizawa ask that a Japanese unit begin with a kanji or katakana; Latin letters
/// pass too.
macro_rules! japanese {
    ($tags:literal) => {
        concat!(
            "[pos='",
            $tags,
            "' & pos!='名詞-(数|代名詞|非自立|特殊|副詞可能|接尾-(助数詞|副詞可能|助動詞)).*'",
            " & word!='\\p{Hiragana}.*']"
        )
    };
}

const TAGSETS: [Tagset; 4] = [
    Tagset {
        telltales: &["NOUN"],
        term: "[pos='ADJ|NOUN|PROPN']* [pos='NOUN|PROPN'] \
               ([word='of|de|du|des|d.|del'%c] [pos='ADJ']? [pos='NOUN|PROPN'])? [pos='ADJ']?",
        minimum: "[pos='NOUN|PROPN|ADJ|VERB|ADV']",
        maximum: "[pos='ADJ|NOUN|PROPN']* [pos='NOUN|PROPN']",
    },
    Tagset {
        telltales: &["NN", "NNS"],
        term: "[pos='JJ|NN.*']* [pos='NN.*'] ('of'%c [pos='JJ']? [pos='NN.*'])?",
        minimum: "[pos='NN.*|JJ.*|V[BV].*|RB']",
        maximum: "[pos='JJ|NN.*']* [pos='NN.*']",
    },
    Tagset {
        telltales: &["名詞"],
        term: concat!(
            japanese!("接頭[詞辞].*"),
            "*",
            japanese!("名詞.*|形状詞.*"),
            japanese!("名詞.*|接尾辞.*"),
            "*"
        ),
        minimum: concat!(
            japanese!("接頭[詞辞].*"),
            "*",
            japanese!("名詞(-[^接].*)?|形状詞.*|形容詞.*|副詞.*"),
            japanese!("名詞-接尾.*|接尾辞.*"),
            "*"
        ),
        maximum: concat!(
            japanese!("接頭[詞辞].*|形容詞.*"),
            "*",
            japanese!("名詞.*|形状詞.*"),
            japanese!("名詞.*|接頭[詞辞].*|接尾辞.*"),
            "*"
        ),
    },
    // jieba's and Peking University's. jieba gives many nouns of action the tag of their verb.
    Tagset {
        telltales: &["n", "v", "uj"],
        term: "[pos='v']? [pos='n.*|[va]n|b|j|l|eng']* [pos='n.*|[va]n|j|l|eng']",
        minimum: "[pos='n.*|v|[va]n|a|b|j|l|i|eng']",
        maximum: "[pos='n.*|[va]n|a|b|j|l|eng']* [pos='n.*|[va]n|j|l|eng']",
    },
];

impl Tagset {
    /// The set of the view's `pos` layer, if it has one that we know.
    pub fn of(view: &View) -> Option<&'static Self> {
        let tags = tag_view(view)?;
        let tags: Vec<_> = tags
            .vocabulary()
            .iter()
            .filter_map(|(_, tag)| tag.split('-').next())
            .collect();
        TAGSETS
            .iter()
            .find(|set| set.telltales.iter().any(|telltale| tags.contains(telltale)))
    }

    pub fn term(&self) -> Result<Query> {
        Query::cql(self.term)
    }

    pub fn minimum_unit(&self) -> Result<Query> {
        Query::cql(self.minimum)
    }

    pub fn maximum_unit(&self) -> Result<Query> {
        Query::cql(self.maximum)
    }
}

/// The view's tags as they are written, if it has any.
pub(crate) fn tag_view(view: &View) -> Option<View> {
    Some(view.layer("pos").ok()?.case(Case::Written))
}
