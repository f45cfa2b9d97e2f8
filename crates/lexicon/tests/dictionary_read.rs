//! Reading and saving dictionaries.

use lexometry_base::{
    Text,
    envelope::{Archive, Kind, Writer},
};
use lexometry_corpus_index::Corpus;
use lexometry_lexicon::{Dictionary, Entry, Sense, VariantTable};

const CEDICT: &str = "# A sample\n#! version=1\n\
    書桌 书桌 [shu1 zhuo1] /desk/CL:張|张[zhang1]/\n\
    擊潰 击溃 [ji1 kui4] /(of an army) to rout; to smash/see 打垮[da3 kua3]/\n";
const TABLE: &str = "Word\tVariants\tReading\tPart of speech\tDomain\tFrequency\t\
    Features\tRadical\t\
    Definition\tExamples\tTranslations\tSynonyms\tNotes\n\
    聯絡\t連絡\tlian2 luo4\tv\tGL\t12\t+act\t耳\t互通消息\t保持聯絡\tcontact; reach\t聯繫，接洽\tchecked\n";

fn parse(name: &str, text: &str) -> Vec<Entry> {
    Dictionary::parse(&Text::new(name, text))
        .unwrap()
        .entries()
        .to_vec()
}

fn problem(name: &str, text: &str) -> String {
    Dictionary::parse(&Text::new(name, text))
        .unwrap_err()
        .to_string()
}

fn list(items: &[&str]) -> Vec<String> {
    items.iter().map(|&item| item.into()).collect()
}

#[test]
fn cedict_keeps_glosses_whole_and_translations_bare() {
    let entries = parse("cedict.u8", CEDICT);
    assert_eq!(entries[0].variants, ["书桌"]);
    assert_eq!(entries[0].readings, ["shu1 zhuo1"]);
    assert_eq!(entries[0].features, ["CL:張|张[zhang1]"]);
    assert_eq!(entries[1].senses.len(), 2);
    assert_eq!(entries[1].translations, ["rout", "smash"]);
    assert_eq!(
        parse(
            "a.txt",
            &format!("\u{feff}{}", CEDICT.replace('\n', " \r\n\r\n"))
        ),
        entries
    );
}

#[test]
fn edict_tags_become_fields() {
    let entries = parse(
        "edict2",
        "　？？？ /EDICT/\n\
        窓(P);窗 [まど(P)] /(n) (1) opening (in a wall)/window/(n,vs) (2) {comp} pane/(P)/EntL1X/\n\
        迚も [とても] /(adv) (uk) very/\n",
    );
    let sense = |text, tag: &str| Sense {
        part_of_speech: Some(tag.into()),
        ..Sense::new(text)
    };
    let window = Entry {
        variants: list(&["窗"]),
        readings: list(&["まど"]),
        part_of_speech: Some("n".into()),
        domain: Some("comp".into()),
        features: list(&["P"]),
        senses: vec![
            sense("opening (in a wall); window", "n"),
            sense("pane", "n,vs"),
        ],
        translations: list(&["opening", "window", "pane"]),
        ..Entry::new("窓")
    };
    assert_eq!(entries[0], window);
    assert_eq!(entries[1].variants, ["とても"]);
}

#[test]
fn moedict_has_an_entry_for_each_pronunciation() {
    let json = r#"[{"title": "好", "radical": "女", "stroke_count": 6, "heteronyms": [
        {"pinyin": "hǎo", "bopomofo": "ㄏㄠˇ", "definitions":
            [{"def": "不壞。", "type": "形", "example": ["如：「好人」、「好事」。"], "synonyms": "佳,良"}]},
        {"pinyin": "（又音）hào", "definitions": [{"def": "喜歡。", "quote": []}]}]}]"#;
    let entries = parse("revised", json);
    assert_eq!(entries[0].senses[0].examples, ["好人", "好事"]);
    assert_eq!(
        (entries[0].radical, &entries[0].synonyms),
        (Some('女'), &list(&["佳", "良"]))
    );
    assert_eq!(entries[1].readings, ["hào"]);
}

#[test]
fn a_table_fills_every_field() {
    let examples = list(&["保持聯絡"]);
    let entry = Entry {
        headword: "聯絡".into(),
        variants: list(&["連絡"]),
        readings: list(&["lian2 luo4"]),
        part_of_speech: Some("v".into()),
        domain: Some("GL".into()),
        frequency: Some(12),
        features: list(&["+act"]),
        radical: Some('耳'),
        senses: vec![Sense {
            definition: "互通消息".into(),
            part_of_speech: Some("v".into()),
            examples,
        }],
        translations: list(&["contact", "reach"]),
        synonyms: list(&["聯繫", "接洽"]),
    };
    assert_eq!(parse("a.tsv", TABLE), std::slice::from_ref(&entry));
    assert_eq!(
        parse(
            "a.csv",
            &format!("My words\n\n{}", TABLE.replace('\t', ","))
        ),
        [entry]
    );
}

#[test]
fn lists_and_bare_tables_lose_no_row() {
    assert_eq!(
        parse("a.txt", "word\n\"quoted\nWindows 10\n"),
        ["word", "\"quoted", "Windows 10"].map(Entry::new)
    );
    let pairs = parse("a.tsv", "cat\t猫\nsource\t来源\n");
    assert_eq!((pairs.len(), &pairs[1].translations), (2, &list(&["来源"])));
    for counts in ["文件 12 n\n打开 3\n", "文件\t12\n打开\t3\n"] {
        assert_eq!(
            parse("a.txt", counts)[1],
            Entry {
                frequency: Some(3),
                ..Entry::new("打开")
            }
        );
    }
}

#[test]
fn tables_are_read_as_statistics_programs_write_them() {
    let entries = parse(
        "a.tsv",
        "\"word\"\t\"frequency\"\n\"cat\"\t12.0\n\"dog\"\t1e+05\n",
    );
    assert_eq!(
        entries,
        [("cat", 12), ("dog", 100_000)].map(|(word, count)| Entry {
            frequency: Some(count),
            ..Entry::new(word)
        })
    );
    assert!(problem("a.tsv", "word\tfrequency\ncat\t1.000\n").contains("not a frequency"));
    assert!(problem("a.tsv", "word,frequency\ncat,1\n").contains("no tabs"));
}

#[test]
fn faults_are_named_with_their_lines() {
    for (name, text, message) in [
        (
            "a.txt",
            &*format!("{CEDICT}貓 猫 [mao1] /cat"),
            "a.txt:5: expected a CC-CEDICT entry",
        ),
        (
            "a.txt",
            "猫 [ねこ] /cat/\n犬\n",
            "a.txt:2: expected an EDICT entry",
        ),
        (
            "a.json",
            "[\n{\"word\": 1}]",
            "a.json:2: expected a JSON list of moedict entries",
        ),
        (
            "a.csv",
            "word,frequency\ncat,many\n",
            "a.csv:2: `many` is not a frequency",
        ),
        (
            "a.csv",
            "word,frequency\n,3\n",
            "a.csv:2: the headword is missing",
        ),
        (
            "a.csv",
            "Chinese,Sound,English\n",
            "a.csv:1: more than two columns need a header",
        ),
        ("a.txt", "\n", "a.txt:1: the dictionary has no entries"),
    ] {
        assert!(
            problem(name, text).starts_with(message),
            "{}",
            problem(name, text)
        );
    }
    assert!(Dictionary::new([Entry::new(" ")]).is_err());
}

#[test]
fn word_pairs_turn_to_fit_the_texts() {
    let dictionary = Dictionary::from_reader("cedict", CEDICT.as_bytes()).unwrap();
    let [english, chinese] = ["a desk", "书桌"].map(|text| Corpus::from_segments([text]).unwrap());
    assert!(
        dictionary
            .word_pairs_for(&chinese, &english)
            .get("书桌", "desk")
            .is_some()
    );
    assert!(
        dictionary
            .word_pairs_for(&english, &chinese)
            .get("desk", "書桌")
            .is_some()
    );
    assert_eq!(
        dictionary.words().collect::<Vec<_>>(),
        ["书桌", "击溃", "擊潰", "書桌"]
    );
}

#[test]
fn a_saved_dictionary_comes_back_whole() {
    let table = VariantTable::parse(&Text::new("v.csv", "Standard,Variant\n絡,络\n")).unwrap();
    let dictionary = Dictionary::new(parse("a.tsv", TABLE))
        .unwrap()
        .with_variants(&table);
    let file = tempfile::NamedTempFile::new().unwrap();
    dictionary.save(&file).unwrap();
    for path in [file.path(), "tests/fixtures/dictionary-1.lxm".as_ref()] {
        assert_eq!(
            Dictionary::read(path).unwrap().lookup("連络"),
            [&dictionary.entries()[0]]
        );
    }
}

#[test]
fn a_spoilt_index_with_good_checksums_is_refused() {
    const KIND: Kind = Kind::new("dictionary", 1);
    const SECTIONS: [&str; 4] = ["entries", "spellings", "postings", "variants"];
    let archive = Archive::open("tests/fixtures/dictionary-1.lxm", KIND).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    for spoilt in [1, 2] {
        for at in 0..archive.array::<u8>(SECTIONS[spoilt]).unwrap().len() {
            let mut parts = SECTIONS.map(|name| archive.array::<u8>(name).unwrap().to_vec());
            parts[spoilt][at] ^= 0x41;
            let sections = SECTIONS.iter().zip(&parts);
            sections
                .fold(Writer::new(KIND), |out, (name, bytes)| {
                    out.array(name, bytes)
                })
                .save(&file)
                .unwrap();
            assert!(
                Dictionary::open(&file)
                    .unwrap_err()
                    .to_string()
                    .contains("damaged")
            );
        }
    }
}

#[test]
fn a_word_in_parentheses_stays_in_an_edict_gloss() {
    let line = "全然 [ぜんぜん] /(adv) (1) (uk) (not) at all/(2) (ksb:) (very) much so/(P)/";
    let dictionary = Dictionary::parse(&Text::new("edict", line)).unwrap();
    let entry = dictionary.get("全然")[0];
    let glosses: Vec<_> = entry.senses.iter().map(|it| &it.definition).collect();
    assert_eq!(glosses, ["(not) at all", "(very) much so"]);
    assert_eq!(entry.translations, ["not at all", "much so"]);
    assert_eq!(entry.features, ["uk", "ksb:", "P"]);
}
