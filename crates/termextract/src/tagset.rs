//! The tag patterns of terms and keyword units, for the tag sets that we know.

use lexometry_concordance::Query;
use lexometry_corpus_index::{Case, Span, View};
use lexometry_language::TagSet;

use crate::Result;

/// CQL patterns for one tag set.
pub(crate) struct Patterns {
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

const UNIVERSAL: Patterns = Patterns {
    term: "[pos='ADJ|NOUN|PROPN']* [pos='NOUN|PROPN'] \
               ([word='of|de|du|des|d.|del'%c] [pos='ADJ']? [pos='NOUN|PROPN'])? [pos='ADJ']?",
    minimum: "[pos='NOUN|PROPN|ADJ|VERB|ADV']",
    maximum: "[pos='ADJ|NOUN|PROPN']* [pos='NOUN|PROPN']",
};

const PENN: Patterns = Patterns {
    term: "[pos='JJ|NN.*']* [pos='NN.*'] ('of'%c [pos='JJ']? [pos='NN.*'])?",
    minimum: "[pos='NN.*|JJ.*|V[BV].*|RB']",
    maximum: "[pos='JJ|NN.*']* [pos='NN.*']",
};

const JAPANESE: Patterns = Patterns {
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
};

/// jieba gives many nouns of action the tag of their verb.
const JIEBA: Patterns = Patterns {
    term: "[pos='v']? [pos='n.*|[va]n|b|j|l|eng']* [pos='n.*|[va]n|j|l|eng']",
    minimum: "[pos='n.*|v|[va]n|a|b|j|l|i|eng']",
    maximum: "[pos='n.*|[va]n|a|b|j|l|eng']* [pos='n.*|[va]n|j|l|eng']",
};

const STTS: Patterns = Patterns {
    term: "[pos='ADJA|FM|NE']* [pos='NN|NE|FM']",
    minimum: "[pos='NN|NE|FM|ADJ.|VV.*|ADV']",
    maximum: "[pos='ADJA|FM|NE']* [pos='NN|NE|FM']",
};

impl Patterns {
    /// Those of the view's `pos` layer, if it has a set that we know.
    pub fn of(view: &View) -> Option<&'static Self> {
        match tag_view(view)?.tag_set()? {
            TagSet::Universal => Some(&UNIVERSAL),
            TagSet::Penn => Some(&PENN),
            TagSet::Stts => Some(&STTS),
            TagSet::Ipadic | TagSet::Unidic => Some(&JAPANESE),
            TagSet::Jieba => Some(&JIEBA),
            _ => None,
        }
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

/// The sentences that have no tag, since they came from a file without any.
pub(crate) fn untagged_sentences(view: &View) -> Vec<Span> {
    let Some((none, tags)) = tag_view(view).and_then(|tags| Some((tags.id("_")?, tags))) else {
        return Vec::new();
    };
    let is_untagged = |&sentence: &Span| tags.ids(sentence).all(|tag| tag == none);
    view.sentences().filter(is_untagged).collect()
}
