//! The sets of part-of-speech tags that we know.

/// A set of part-of-speech tags.
///
/// ```
/// # use lexometry_language::TagSet;
/// assert_eq!(TagSet::identify([("DT", 5), ("NN", 9)]), Some(TagSet::Penn));
/// assert_eq!(TagSet::identify([("ART", 5), ("NN", 9)]), Some(TagSet::Stts));
/// assert_eq!(TagSet::identify([("AT0", 5), ("NN1", 9)]), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TagSet {
    /// That of Universal Dependencies, or Petrov, Das and McDonald's before it.
    Universal,
    /// The Penn Treebank's for English, also as TreeTagger writes it.
    Penn,
    /// The Stuttgart–Tübingen set for German.
    Stts,
    /// IPADIC's for Japanese.
    Ipadic,
    /// UniDic's for Japanese.
    Unidic,
    /// jieba's for Chinese, and Peking University's, on which it is based.
    Jieba,
}

lexometry_base::names!(TagSet, "tag set", {
    Universal = "universal",
    Penn = "penn",
    Stts = "stts",
    Ipadic = "ipadic",
    Unidic = "unidic",
    Jieba = "jieba",
});

/// A set must have this share of the tagged tokens. The rest may be a project's own additions.
const MIN_COVERAGE: f64 = 0.9;

impl TagSet {
    /// The set that most of a text's tags belong to, if it is one of ours. `counts` has each tag
    /// with its frequency. `_`, which marks an untagged token, and tags of punctuation are passed
    /// over.
    pub fn identify<'a>(counts: impl IntoIterator<Item = (&'a str, u32)>) -> Option<Self> {
        let counts: Vec<_> = counts
            .into_iter()
            .filter(|(tag, _)| tag.contains(char::is_alphabetic))
            .collect();
        let tokens = |set: Option<Self>| -> u64 {
            let own = counts
                .iter()
                .filter(|(tag, _)| set.is_none_or(|set| set.has(tag)));
            own.map(|&(_, count)| u64::from(count)).sum()
        };
        // Of equals the last is taken, so the commoner sets come last.
        let sets = [
            Self::Jieba,
            Self::Unidic,
            Self::Ipadic,
            Self::Stts,
            Self::Penn,
            Self::Universal,
        ];
        let best = sets.into_iter().max_by_key(|&set| tokens(Some(set)))?;
        let covered = tokens(Some(best));
        (covered > 0 && covered as f64 >= MIN_COVERAGE * tokens(None) as f64).then_some(best)
    }

    fn has(self, tag: &str) -> bool {
        let among = |tags: &str, tag: &str| tags.split_whitespace().any(|known| known == tag);
        let mut levels = tag.split(['-', ',']);
        let (first, second) = (
            levels.next().unwrap_or_default(),
            levels.next().unwrap_or_default(),
        );
        match self {
            Self::Universal => among(UNIVERSAL, tag),
            Self::Penn => among(PENN, tag),
            Self::Stts => among(STTS, tag),
            Self::Ipadic => among(IPADIC, first) && second != "普通名詞",
            Self::Unidic => {
                among(UNIDIC, first) && (first != "名詞" || among(UNIDIC_NOUNS, second))
            }
            Self::Jieba => among(JIEBA, tag),
        }
    }
}

const UNIVERSAL: &str =
    "ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRT PRON PROPN PUNCT SCONJ SYM VERB X SPACE";
const PENN: &str = "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD
    VBG VBN VBP VBZ WDT WP WP$ WRB -LRB- -RRB- ADD AFX GW HYPH NFP XX IN/that NP NPS PP PP$ SENT VH VHD VHG VHN VHP VHZ
    VV VVD VVG VVN VVP VVZ";
const STTS: &str = "ADJA ADJD ADV APPO APPR APPRART APZR ART CARD FM ITJ KOKOM KON KOUI KOUS NE NN NNE PAV PDAT PDS PIAT
    PIDAT PIS PPER PPOSAT PPOSS PRELAT PRELS PRF PROAV PROP PTKA PTKANT PTKNEG PTKVZ PTKZU PWAT PWAV PWS TRUNC VAFIN
    VAIMP VAINF VAPP VMFIN VMINF VMPP VVFIN VVIMP VVINF VVIZU VVPP XY";
const IPADIC: &str =
    "名詞 接頭詞 動詞 形容詞 副詞 連体詞 接続詞 助詞 助動詞 感動詞 記号 フィラー その他";
const UNIDIC: &str = "名詞 代名詞 形状詞 連体詞 副詞 接続詞 感動詞 動詞 形容詞 助動詞 助詞 接頭辞 接尾辞 記号 補助記号 空白";
const UNIDIC_NOUNS: &str = "普通名詞 固有名詞 数詞 助動詞語幹";
const JIEBA: &str = "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nx nz o p q r rg rr rz s t
    tg u ud ug uj ul uv uz v vd vg vi vn vq w x y yg z zg Ag Bg Dg Mg Ng Rg Tg Vg Yg";
