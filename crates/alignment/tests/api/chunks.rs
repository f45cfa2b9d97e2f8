use lexometry_alignment::{ChunkAligner, ChunkAlignment, Chunker, WordPairs};
use lexometry_base::Source;
use lexometry_corpus_index::{Bitext, Corpus, Format, Reader};

use crate::assert_same_on_any_threads;

fn tagged(text: &str) -> Corpus {
    Reader::new()
        .format(Format::Tagged)
        .read([Source::reader("text", text.as_bytes())])
        .unwrap()
}

#[track_caller]
fn assert_chunks(text: &str, expected: &str) {
    let corpus = tagged(text);
    let chunks = Chunker::for_corpus(&corpus)
        .unwrap()
        .chunk(&corpus)
        .unwrap();
    let shown: Vec<_> = chunks[0]
        .iter()
        .map(|chunk| format!("{}:{}", chunk.kind, chunk.span.len()))
        .collect();
    assert_eq!(shown.join(" "), expected);
}

fn align(english: &str, chinese: &str, known: &[(&str, &str)]) -> ChunkAlignment {
    let (bitext, known) = (
        Bitext::new(tagged(english), tagged(chinese)).unwrap(),
        WordPairs::from_iter(known.to_vec()),
    );
    ChunkAligner::new().align(&bitext, &known).unwrap()
}

/// Whether either dictionary has the pair.
fn has(aligned: &ChunkAlignment, source: &str, target: &str) -> bool {
    let (phrases, words) = (aligned.phrases(), aligned.words());
    let mut pairs = phrases
        .iter()
        .map(|it| (&it.source, &it.target))
        .chain(words.iter().map(|it| (&it.source, &it.target)));
    pairs.any(|pair| {
        pair.0.replace(' ', "") == source.replace(' ', "") && pair.1.replace(' ', "") == target
    })
}

#[test]
fn english_constructions() {
    assert_chunks(
        "the/DET Atlantic/PROPN Ocean/PROPN was/AUX not/PART crossed/VERB",
        "NP:3 VG:3",
    );
    assert_chunks("happy/ADJ and/CCONJ healthy/ADJ", "ADJP:3");
    assert_chunks(
        "pay/VERB close/ADJ attention/NOUN to/ADP it/PRON",
        "VG:3 PP:2",
    );
    assert_chunks(
        "Have/AUX you/PRON read/VERB it/PRON",
        "MOVED:1 NP:1 VG:1 NP:1",
    );
    assert_chunks("I/PRON have/VERB my/PRON hair/NOUN cut/VERB", "NP:1 VG:4");
    assert_chunks(
        "men/NOUN who/PRON throw/VERB away/ADV food/NOUN",
        "NP:1 CONJ:1 VG:2 NP:1",
    );
}

#[test]
fn chinese_constructions() {
    assert_chunks(
        "他/PRON 把/ADP 一/NUM 把/NOUN 小/ADJ 勺/NOUN 丢/VERB 了/AUX",
        "NP:1 PP:5 VG:2",
    );
    assert_chunks("他/PRON 被/AUX 打/VERB 了/AUX", "NP:1 VG:3");
    assert_chunks("他/PRON 被/AUX 人/NOUN 打/VERB", "NP:1 PP:2 VG:1");
    assert_chunks("鞠/VERB 了/AUX 一/NUM 躬/NOUN", "VG:4");
    assert_chunks("令/VERB 人/NOUN 激动/ADJ", "VG:3");
    assert_chunks("快活/ADJ 而/ADV 健康/ADJ", "ADJP:3");
    assert_chunks("你/PRON 去/VERB 吗/PART ？/PUNCT", "NP:1 VG:1 END:2");
    assert_chunks("买/VERB 书/NOUN 的/PART 人/NOUN", "VG:1 NP:1 DE:1 NP:1");
}

#[test]
fn jieba_tags_are_mapped() {
    assert_chunks("倒/v 下来/v 横/v 在/p 路上/s", "VG:2 VG:1 PP:2");
    assert_chunks("吃/v 过/ug 了/ul 饭/n", "VG:4");
}

#[test]
fn each_language_settles_the_other_s_boundaries() {
    let glass = align(
        "a/DET glass/NOUN of/ADP water/NOUN",
        "一/NUM 杯/NOUN 水/NOUN",
        &[("a", "一"), ("glass", "杯"), ("water", "水")],
    );
    assert!(has(&glass, "a glass of", "一杯") && has(&glass, "water", "水"));
    let wait = align(
        "wait/VERB for/ADP me/PRON",
        "等待/VERB 我/PRON",
        &[("wait", "等待"), ("me", "我")],
    );
    assert!(wait.words().get("wait for", "等待").is_some() && wait.phrases().is_empty());
}

#[test]
fn a_date_matches_in_another_order_and_the_rest_is_marked() {
    let aligned = align(
        "It/PRON began/VERB on/ADP October/PROPN 1/NUM ,/PUNCT 1949/NUM",
        "1949/NUM 年/NOUN 10/NUM 月/NOUN 1/NUM 日/NOUN 开始/VERB",
        &[("began", "开始"), ("october", "10")],
    );
    assert!(has(&aligned, "on October 1, 1949", "1949年10月1日"));
    let pattern = &aligned.patterns()[0];
    assert_eq!(
        (&*pattern.source, &*pattern.target),
        ("NP? VG1 PP2", "NP2 VG1")
    );
    assert_eq!(aligned.matched_share(), 0.8);
}

#[test]
fn the_scan_s_direction_decides_between_overlapping_matches() {
    for (scan, lens) in [("forward", [2, 1]), ("backward", [1, 2])] {
        let rules = format!("{scan}\nPAIR \"N\" \"N\"");
        let chunks = Chunker::read(Source::reader("rules", rules.as_bytes()))
            .unwrap()
            .chunk(tagged("a/N b/N c/N"))
            .unwrap();
        assert_eq!(
            chunks[0]
                .iter()
                .map(|chunk| chunk.span.len())
                .collect::<Vec<_>>(),
            lens
        );
    }
}

#[test]
fn a_bad_rule_or_untagged_text_is_an_error() {
    let message = Chunker::read(Source::reader("my.rules", &b"forward\n\nNP [word="[..]))
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("my.rules") && message.contains('3'),
        "{message}"
    );
    assert!(
        Chunker::english()
            .chunk(Corpus::from_segments(["no tags"]).unwrap())
            .is_err()
    );
}

#[test]
fn threads_do_not_change_the_chunks() {
    let corpus = tagged(&"the/DET cat/NOUN sat/VERB\nat/ADP home/NOUN\n".repeat(300));
    assert_same_on_any_threads(|| Chunker::english().chunk(&corpus).unwrap());
}
