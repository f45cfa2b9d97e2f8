//! The steps of Zhou, Liu and Yu's system, each by what it changes.

use lexometry_corpus_index::{Bitext, Corpus, Format, Language, Reader, Source};
use lexometry_lexicon::{Lexicon, LexiconBuilder, LexiconMethod, Result};

const VERBS: [(&str, &str); 12] = [
    ("open", "打开"),
    ("close", "关闭"),
    ("copy", "复制"),
    ("print", "打印"),
    ("hide", "隐藏"),
    ("save", "保存"),
    ("delete", "删除"),
    ("move", "移动"),
    ("edit", "编辑"),
    ("rotate", "旋转"),
    ("paste", "粘贴"),
    ("lock", "锁定"),
];
const NOUNS: [(&str, &str); 9] = [
    ("file", "文件/NOUN"),
    ("image", "图像/NOUN"),
    ("window", "窗口/NOUN"),
    ("menu", "菜单/NOUN"),
    ("table", "表格/NOUN"),
    ("layer", "图层/NOUN"),
    ("chart", "图表/NOUN"),
    ("clipboard", "剪贴/NOUN 板/NOUN"),
    ("font", "字体/NOUN 悄悄/ADV 悄悄/ADV"),
];

fn tagged(lines: &[String], language: Language) -> Result<Corpus> {
    let reader = Reader::new().format(Format::Tagged).language(language);
    reader.read([Source::reader("in", lines.join("\n").as_bytes())])
}

/// Every verb with every noun. Only the English has *the*, and only the Chinese 了.
fn learn(builder: LexiconBuilder) -> Result<Lexicon> {
    let pairs = VERBS.iter().flat_map(|verb| NOUNS.map(|noun| (verb, noun)));
    let (english, chinese): (Vec<_>, Vec<_>) = pairs
        .map(|(verb, noun)| {
            (
                format!("{}/VERB the/DET {}/NOUN", verb.0, noun.0),
                format!("{}/VERB 了/PART {}", verb.1, noun.1),
            )
        })
        .unzip();
    let bitext = Bitext::new(
        tagged(&english, Language::ENGLISH)?,
        tagged(&chinese, Language::CHINESE)?,
    )?;
    builder.method(LexiconMethod::Zhou).build(&bitext)
}

fn best<'a>(lexicon: &'a Lexicon, source: &str) -> &'a str {
    lexicon.best(source).map_or("", |it| &it.target)
}

#[test]
fn tags_keep_an_adverb_from_translating_a_noun() -> Result<()> {
    let bare = Lexicon::builder().repair(false);
    assert_eq!(
        best(&learn(bare.clone().filter_by_tags(false))?, "font"),
        "悄悄"
    );
    assert_eq!(best(&learn(bare)?, "font"), "字体");
    Ok(())
}

#[test]
fn repairs_find_null_matches_and_widen_partial_ones() -> Result<()> {
    let bare = learn(Lexicon::builder().repair(false))?;
    assert!(["剪贴", "板"].contains(&best(&bare, "clipboard")));
    assert!(bare.translations("open").count() > 1 && bare.untranslated_source().is_empty());

    let repaired = learn(Lexicon::builder())?;
    assert_eq!(best(&repaired, "clipboard"), "剪贴板");
    assert_eq!(
        Vec::from_iter(repaired.translations("open").map(|it| &it.target)),
        ["打开"]
    );
    assert_eq!(repaired.untranslated_source(), ["the"]);
    assert_eq!(repaired.untranslated_target(), ["了"]);
    Ok(())
}

#[cfg(feature = "jieba")]
#[test]
fn raw_pairs_become_a_phrase_dictionary_through_inflected_words() -> Result<()> {
    use lexometry_lexicon::Acquisition;
    use lexometry_rulesel::Tagger;

    let english = tagged(
        &vec!["red/ADJ cars/NOUN car/NOUN the/DET".into(); 10],
        Language::ENGLISH,
    )?;
    let english = english.with_layer("lemma", ["red", "car", "car", "the"].repeat(10))?;
    let chinese = tagged(
        &vec!["红色/ADJ 汽车/NOUN 我的/PRON".into(); 10],
        Language::CHINESE,
    )?;
    let pairs = [
        ("red cars", "红色汽车"),
        ("car", "汽车"),
        ("the car", "我的汽车"),
    ];
    let raw = Bitext::from_pairs(pairs)?.with_languages(Language::ENGLISH, Language::CHINESE);
    assert!(
        Acquisition::new()
            .acquire(&raw)
            .unwrap_err()
            .to_string()
            .contains("tag it first")
    );

    let system = Acquisition::new().taggers(Tagger::train(&english)?, Tagger::train(&chinese)?);
    let knowledge = system.acquire(&raw)?;
    assert_eq!(knowledge.bitext.target().frequency("我的"), 1);
    assert_eq!(best(&knowledge.lexicon, "car"), "汽车");
    let phrases = knowledge.chunks.phrases();
    assert!(
        phrases
            .iter()
            .any(|it| (&*it.source, &*it.target) == ("red cars", "红色汽车"))
    );
    Ok(())
}
