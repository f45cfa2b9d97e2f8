//! Morphological types, on a small dictionary and labels that a model wrote.

use std::ops::ControlFlow;

use lexometry_base::{
    Text,
    envelope::{Archive, Kind, Writer},
};
use lexometry_lexicon::{
    Annotations, CharacterCounts, Dictionary, Entry, ErrorKind, LabelledWords,
    MorphologyFeatures as Features, MorphologyLearner as Learner, MorphologyModel,
    MorphologyTrainer, Sense,
};
use lexometry_rulesel::CrossValidation;

const FIXTURE: &str = "tests/fixtures/morphology-1.lxm";
const PAPER_LABELS: [&str; 3] = ["verb-object", "substantive-modifier", "parallel"];
/// A word of each of those types that is neither listed nor labelled.
const UNSEEN: [&str; 3] = ["賣魚", "小魚", "魚飯"];

fn dictionary() -> Dictionary {
    Dictionary::read("tests/fixtures/characters.tsv").unwrap()
}

fn labelled(labels: [&str; 3]) -> LabelledWords {
    let words = [
        "吃飯 吃魚 買菜 買肉 賣菜 煮魚 煮肉 賣飯",
        "大魚 小菜 大肉 大菜 小肉 大飯 小飯 好菜",
        "飯菜 魚肉 菜肉 肉飯 魚菜 菜飯 肉魚 飯肉",
    ];
    let pairs = words
        .iter()
        .zip(labels)
        .flat_map(|(words, label)| words.split(' ').map(move |word| (word, label)));
    LabelledWords::new(pairs).unwrap()
}

fn train(trainer: MorphologyTrainer) -> MorphologyModel {
    trainer
        .train(&dictionary(), &labelled(PAPER_LABELS))
        .unwrap()
}

fn labels<const N: usize>(model: &MorphologyModel, words: [&str; N]) -> [String; N] {
    words.map(|word| model.classify(word).unwrap().label)
}

#[test]
fn counts_reproduce_figure_3() {
    let senses = [
        ("形", "好東西 好風景 花好月圓 好人好事"),
        ("形", "好朋友 好同學"),
        ("形", "完好如初"),
        ("動", "友好"),
        ("動", ""),
        ("副", "好久 好冷 好笨 好厲害"),
        ("副", "好看 好玩 好吃 好笑"),
        ("副", "好些個 好幾處 好半天 好一會兒"),
        ("副", "只好如此 正好試試"),
        ("副", "好不容易啊"),
        ("副", ""),
        ("副", ""),
        ("歎", ""),
        ("歎", ""),
    ];
    let entry = |reading: &str, senses: &[(&str, &str)]| {
        let sense = |&(tag, examples): &(&str, &str)| Sense {
            part_of_speech: Some(tag.into()),
            examples: examples.split_whitespace().map(String::from).collect(),
            ..Sense::default()
        };
        Entry {
            readings: vec![reading.into()],
            senses: senses.iter().map(sense).collect(),
            ..Entry::new("好")
        }
    };
    let dictionary =
        Dictionary::new([entry("hǎo", &senses), entry("hào", &[("動", "好學")])]).unwrap();
    let counts = CharacterCounts::pronounced(&dictionary, '好', "hao3");
    assert_eq!(counts.senses, [3, 0, 2, 7, 0, 0, 0, 0, 2]);
    assert_eq!(
        counts.examples[..4],
        [
            [0, 0, 4, 0, 1, 0],
            [0; 6],
            [0, 1, 0, 0, 0, 0],
            [7, 0, 4, 0, 1, 0]
        ]
    );
    assert_eq!(
        CharacterCounts::unpronounced(&dictionary, '好').examples[2],
        [1, 1, 0, 0, 0, 0]
    );
    assert_eq!(
        CharacterCounts::pronounced(&dictionary, '好', "hao1"),
        CharacterCounts::default()
    );
}

#[test]
fn every_learner_generalises_on_every_feature_set_and_survives_saving() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for features in [Features::Paper, Features::Characters, Features::Full] {
        for learner in [Learner::Svm, Learner::Crf, Learner::NaiveBayes] {
            let model = train(MorphologyTrainer::new().features(features).learner(learner));
            assert_eq!(
                labels(&model, UNSEEN),
                PAPER_LABELS,
                "{features:?}, {learner:?}"
            );
            let unknown = model.classify("龘靐").unwrap();
            assert!((unknown.probabilities.iter().sum::<f32>() - 1.0).abs() < 1e-5);
            model.save(&file).unwrap();
            assert_eq!(
                MorphologyModel::open(&file)
                    .unwrap()
                    .classify("龘靐")
                    .unwrap(),
                unknown
            );
        }
    }
}

#[test]
fn rules_apply_only_where_their_types_are_labels() {
    let ruled = |model: &MorphologyModel| {
        ["吃吃", "不吃", "有魚", "桌子", "父子"].map(|word| model.classify(word).unwrap().by_rule)
    };
    assert_eq!(
        ruled(&train(MorphologyTrainer::new())),
        [true, false, false, false, false]
    );
    let foreign = MorphologyTrainer::new()
        .train(&dictionary(), &labelled(["vobj", "n-head", "conj"]))
        .unwrap();
    assert_eq!(ruled(&foreign), [false; 5]);
    let all = train(MorphologyTrainer::new().all_types(true));
    assert_eq!(ruled(&all), [true, true, true, true, false]);
    assert_eq!(
        labels(&all, ["人々", "无肉", "有魚", "阿媽"]),
        ["parallel", "negation", "confirmation", "others"]
    );
}

#[test]
fn simplified_words_are_read_as_traditional() {
    let model = train(MorphologyTrainer::new());
    for pair in [["买卖", "買賣"], ["卖鱼", "賣魚"]] {
        let [simplified, traditional] = pair.map(|word| model.classify(word).unwrap());
        assert_eq!(
            (&*simplified.word, simplified.probabilities),
            (pair[0], traditional.probabilities)
        );
    }
}

#[test]
fn a_pronunciation_chooses_among_a_characters_senses() {
    let trainer = MorphologyTrainer::new().features(Features::Paper);
    let verbal = |model: &MorphologyModel| {
        ["hao3 yu2", "hào yú"].map(|sound| {
            model
                .classify_pronounced("好魚", sound)
                .unwrap()
                .probabilities[2]
        })
    };
    let [good, fond] = verbal(&train(trainer.clone()));
    assert!(fond > good);
    let deaf = train(trainer.pronunciations(false));
    assert_eq!(verbal(&deaf)[0], verbal(&deaf)[1]);
    assert!(deaf.classify_pronounced("好魚", "hao3").is_err());
}

#[test]
fn a_list_may_give_pronunciations_beside_its_words() {
    let model = train(MorphologyTrainer::new().features(Features::Paper));
    let list = "word\tpinyin\n好魚\thào yú\n好魚\ttype2\thao4yu2\n好魚\tverb object\n好魚\thàoyú\n";
    let mut found = model.classify_lines(&Text::new("words.tsv", list));
    assert_eq!(found.pop().unwrap().unwrap_err().place().line, Some(5));
    let fond = model.classify_pronounced("好魚", "hao4 yu2").unwrap();
    let usual = model.classify("好魚").unwrap();
    assert_ne!(fond, usual);
    let found: Vec<_> = found.into_iter().flatten().collect();
    assert_eq!(found, [fond.clone(), fond, usual]);
}

#[test]
fn a_held_out_word_keeps_its_pronunciation() {
    let words = labelled(PAPER_LABELS);
    let rows = words
        .iter()
        .map(|(word, label)| format!("{word}\t{label}\n"));
    let table = format!(
        "魚子\tparallel\tyu2 zi3\n阿魚\tothers\n{}",
        String::from_iter(rows)
    );
    let words = LabelledWords::parse(&Text::new("labels.tsv", &table)).unwrap();
    let held_out = MorphologyTrainer::new()
        .cross_validate(&dictionary(), &words, CrossValidation::new(4))
        .unwrap();
    // With its full tone, 子 is no suffix.
    assert!(!held_out.analyses[0].by_rule && held_out.analyses[1].by_rule);
}

#[test]
fn a_bad_word_spoils_only_its_own_place() {
    let found =
        train(MorphologyTrainer::new()).classify_all(["賣魚", "圖書館", "ab", "", " 小魚 "]);
    let found: Vec<_> = found
        .into_iter()
        .map(|it| it.map_or_else(|error| error.to_string(), |it| it.label))
        .collect();
    assert_eq!(
        found[..2],
        ["verb-object", "`圖書館` is not two Han characters"]
    );
    assert_eq!(
        found[3..],
        ["`` is not two Han characters", "substantive-modifier"]
    );
}

#[test]
fn cross_validation_is_the_same_on_any_number_of_threads() {
    let [one, four] = [1, 4].map(|threads| {
        let validate = || {
            MorphologyTrainer::new().cross_validate(
                &dictionary(),
                &labelled(PAPER_LABELS),
                CrossValidation::new(4),
            )
        };
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(validate)
            .unwrap()
    });
    assert_eq!(one, four);
    assert!(
        one.analyses
            .iter()
            .map(|it| &*it.word)
            .eq(labelled(PAPER_LABELS).iter().map(|it| it.0))
    );
    assert!(one.confusion.macro_f1() > 0.8, "{}", one.confusion);
}

#[test]
fn held_out_labels_never_reach_their_model() {
    let words = labelled(PAPER_LABELS);
    let noise = LabelledWords::new(
        words
            .iter()
            .zip(["a", "b"].iter().cycle())
            .map(|((word, _), label)| (word, label)),
    )
    .unwrap();
    let held_out = MorphologyTrainer::new()
        .cross_validate(&dictionary(), &noise, CrossValidation::new(4))
        .unwrap();
    assert!(held_out.confusion.accuracy() < 0.75);
}

#[test]
fn training_says_what_it_lacks_and_can_be_cancelled() {
    let (trainer, words) = (MorphologyTrainer::new(), labelled(PAPER_LABELS));
    assert_eq!(
        trainer
            .train(&dictionary(), &labelled(["same"; 3]))
            .unwrap_err()
            .kind(),
        ErrorKind::Parameter
    );
    let bare = Dictionary::new([Entry::new("文件")]).unwrap();
    assert_eq!(
        trainer.train(&bare, &words).unwrap_err().kind(),
        ErrorKind::Parameter
    );
    let cancelling = trainer.progress(|_: &str, _: usize, _: usize| ControlFlow::Break(()));
    assert_eq!(
        cancelling.train(&dictionary(), &words).unwrap_err().kind(),
        ErrorKind::Cancelled
    );
}

#[test]
fn labels_are_read_with_or_without_a_header() {
    let parse = |name, text| LabelledWords::parse(&Text::new(name, text));
    let plain = parse("a.tsv", "吃飯\tvobj\n吃飯\tvobj\n").unwrap();
    assert_eq!(
        parse("a.csv", "My labels\r\nType;Word\r\n\r\nvobj;吃飯\r\n").unwrap(),
        plain
    );
    assert_eq!(parse("a.tsv", "\"吃飯\"\t\"vobj\"\n").unwrap(), plain);
    let error = parse("a.tsv", "吃飯\tvobj\n圖書館\tn-head\n").unwrap_err();
    assert_eq!(
        error.to_string(),
        "a.tsv:2: `圖書館` is not two Han characters"
    );
}

#[test]
fn annotators_agree_and_vote() {
    let table = "word,A,B,C\n甲一,x,x,x\n甲二,x,y,y\n甲三,y,y,\n甲四,y,y,x\n甲五,x,,y\n";
    let annotations = Annotations::parse(&Text::new("votes.csv", table)).unwrap();
    assert_eq!(annotations.kappas()[0], ("A", "B", 0.5));
    assert!((annotations.mean_kappa().unwrap() - (0.5 - 0.5 + 0.4) / 3.0).abs() < 1e-9);
    assert_eq!(annotations.ties(), ["甲五"]);
    let majority = annotations.majority();
    assert_eq!(
        Vec::from_iter(majority.iter()),
        [("甲一", "x"), ("甲三", "y"), ("甲二", "y"), ("甲四", "y")]
    );
    assert_eq!(annotations.against(&majority)[0].1.accuracy(), 0.75);
}

#[test]
fn the_first_format_still_opens() {
    assert_eq!(
        labels(
            &MorphologyModel::open(FIXTURE).unwrap(),
            ["卖鱼", "小魚", "魚飯"]
        ),
        PAPER_LABELS
    );
}

#[test]
fn spoilt_models_with_good_checksums_never_panic() {
    const KIND: Kind = Kind::new("morphology model", 1);
    const SECTIONS: [&str; 2] = ["knowledge", "classifier"];
    let (archive, file) = (
        Archive::open(FIXTURE, KIND).unwrap(),
        tempfile::NamedTempFile::new().unwrap(),
    );
    let mut refused = 0;
    for (spoilt, at) in (0..2).flat_map(|section| (0..400).step_by(7).map(move |at| (section, at)))
    {
        let mut parts = SECTIONS.map(|name| archive.array::<u8>(name).unwrap().to_vec());
        parts[spoilt][at] ^= 0x41;
        Writer::new(KIND)
            .array(SECTIONS[0], &parts[0])
            .array(SECTIONS[1], &parts[1])
            .save(&file)
            .unwrap();
        match MorphologyModel::open(&file) {
            Ok(model) => assert!(model.classify("賣魚").is_ok()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 10);
}
