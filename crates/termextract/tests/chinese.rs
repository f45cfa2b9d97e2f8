//! Chinese words.

use std::sync::LazyLock;

use lexometry_corpus_index::{Corpus, Tokenizer, tokenizer::UnicodeWords};
use lexometry_termextract::{
    Adjusted, Adjustment, NewWordFinder, PairGrouper, Segmenter, SegmenterTrainer, insert_spaces,
};
use proptest::{prelude::*, test_runner::RngSeed};

const WORDS: [&str; 12] = [
    "文件",
    "打开",
    "保存",
    "对话框",
    "按钮",
    "单击",
    "的",
    "在",
    "窗口",
    "工具栏",
    "选择",
    "菜单",
];

/// Those words in a shuffled order.
fn text(lines: u64) -> Corpus {
    let word = |n: u64| {
        WORDS[(n
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(29)
            .wrapping_mul(0xbf58_476d_1ce4_e5b9)
            >> 40) as usize
            % WORDS.len()]
    };
    Corpus::from_segments(
        (0..lines).map(|line| (0..8).map(|n| word(line * 8 + n)).collect::<String>()),
    )
    .unwrap()
}

static SEGMENTER: LazyLock<Segmenter> = LazyLock::new(|| Segmenter::train(text(300)).unwrap());

#[test]
fn words_are_learned_saved_and_opened() {
    let path = tempfile::NamedTempFile::new().unwrap();
    SEGMENTER.save(&path).unwrap();
    let fixture = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/segmenter-1.lxm"
    );
    for segmenter in [
        SEGMENTER.clone(),
        Segmenter::open(&path).unwrap(),
        Segmenter::open(fixture).unwrap(),
    ] {
        assert_eq!(
            segmenter.split("单击按钮，保存3万文件50%——"),
            ["单击", "按钮", "，", "保存", "3万", "文件", "50%", "——"]
        );
    }
}

#[test]
fn listed_words_are_kept_whole_even_if_the_text_lacks_them() {
    let segmenter = SegmenterTrainer::new()
        .words(["中华人民共和国"])
        .train(text(50))
        .unwrap();
    assert_eq!(
        segmenter.split("中华人民共和国文件"),
        ["中华人民共和国", "文件"]
    );
}

#[test]
fn known_words_are_not_new() {
    let new = NewWordFinder::new()
        .known_words(&WORDS[1..])
        .find(text(300))
        .unwrap();
    assert_eq!(new[0].word, "文件");
    assert!(new.iter().all(|it| !WORDS[1..].contains(&&*it.word)));
}

#[test]
fn training_is_the_same_on_one_thread_and_on_four() {
    let run = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| NewWordFinder::new().find(text(4500)).unwrap())
    };
    assert_eq!(run(1), run(4));
}

#[test]
fn figure_9_grouping() {
    let sentence: Vec<_> = "我弟弟現在要坐火車回家".chars().collect();
    let scores = sentence
        .windows(2)
        .map(|pair| [pair[0], pair[1]])
        .zip([0.0, 10.44, 0.0, 4.23, -2.79, 0.0, 0.0, 7.31, 2.06, 4.69]);
    assert_eq!(
        insert_spaces(&PairGrouper::from_scores(scores), "我弟弟現在要坐火車回家"),
        "我 弟弟 現在 要 坐 火車 回家"
    );
    assert_eq!(
        PairGrouper::train(text(300)).unwrap().split("打开文件的"),
        ["打开", "文件", "的"]
    );
}

/// Cuts where the text that it was made from has spaces.
struct Given(&'static str);

impl Tokenizer for Given {
    fn name(&self) -> &str {
        "given"
    }

    fn tokenize(&self, _: &str, emit: &mut dyn FnMut(std::ops::Range<usize>, &[&str])) {
        self.0.split(' ').fold(0, |start, word| {
            emit(start..start + word.len(), &[]);
            start + word.len()
        });
    }
}

#[test]
fn each_adjustment_can_be_switched_on_alone() {
    use Adjustment::*;
    for (rule, before, after) in [
        (Numerals, "第 三 次 1949 年 十 月", "第三 次 1949年 十月"),
        (Names, "江 泽民 主席 和 张教授", "江泽民 主席 和 张 教授"),
        (
            Reduplication,
            "看 一 看 高高 兴兴 研究 研究",
            "看一看 高高兴兴 研究研究",
        ),
        (Auxiliaries, "我 的 书 美丽 的 花", "我的 书 美丽 的 花"),
        (Suffixes, "朋友 们 要 现代 化", "朋友们 要 现代化"),
        (Compounds, "吃 饭 看 完 红 花 大 的", "吃饭 看完 红花 大 的"),
    ] {
        let split = |rules: &[Adjustment]| {
            insert_spaces(
                &Adjusted::new(Given(before), rules.to_vec()),
                &before.replace(' ', ""),
            )
        };
        assert_eq!([split(&[]), split(&[rule])], [before, after]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_character_is_changed_or_dropped(
        line in "[文件打开的万张教授们看一a1%—… \u{3000}\u{200b}\u{301}𠮷]{0,16}",
    ) {
        let adjusted = Adjusted::new(SEGMENTER.clone(), Adjustment::ALL);
        let grouper = PairGrouper::from_scores([(['文', '件'], 9.0)]);
        let visible = |tokenizer: &dyn Tokenizer| {
            tokenizer
                .split(&line)
                .concat()
                .replace(['\u{200b}', '\u{301}'], "")
        };
        for tokenizer in [&*SEGMENTER as &dyn Tokenizer, &adjusted, &grouper] {
            prop_assert_eq!(
                insert_spaces(tokenizer, &line).replace(' ', ""),
                line.replace(' ', "")
            );
            prop_assert_eq!(visible(tokenizer), visible(&UnicodeWords::new()));
        }
    }
}

#[test]
fn tung_and_lee_take_a_mark_for_a_neighbour_like_any_other() {
    let lines = [
        "甲（记者张",
        "乙（记者李",
        "丙（记者王",
        "，火车。",
        "、火车；",
        "去火车站",
    ];
    let text = Corpus::from_segments(lines.into_iter().chain(["看电影吧", "的电影院"])).unwrap();
    let found = NewWordFinder::new().min_entropy(0.0).find(&text).unwrap();
    let rows: Vec<_> = found
        .iter()
        .map(|it| (&*it.word, it.frequency, it.score))
        .collect();
    assert_eq!(rows, [("火车", 3, 1.0), ("记者", 3, 0.0), ("电影", 2, 1.0)]);
}

#[cfg(feature = "jieba")]
#[test]
fn adjusted_words_keep_the_tags_of_their_heads() {
    let adjusted = Adjusted::new(
        lexometry_corpus_index::tokenizer::Jieba::new(),
        Adjustment::ALL,
    );
    let text = Corpus::from_segments(["我的朋友们"])
        .unwrap()
        .retokenize(adjusted)
        .unwrap();
    let (all, tags) = (
        text.segments().next().unwrap(),
        text.view().layer("pos").unwrap(),
    );
    assert_eq!(
        Vec::from_iter(all.positions().map(|at| tags.word_at(at))),
        ["r", "n"]
    );
}
