//! Units, terms and templates, against the papers and against plain scans.

use std::collections::{BTreeMap, BTreeSet};

use lexometry_association::FrequencyList;
use lexometry_concordance::Query;
use lexometry_corpus_index::{Corpus, Format, Language, Reader, Source, Span, Text};
use lexometry_termextract::{
    ErrorKind, KeywordUnits, LanguageFilter, Ranking, Subsumption, TemplateExtractor,
    TermClassifier, TermExtractor, UnitExtractor, UnitOrder,
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

fn corpus(segments: &[&str]) -> Corpus {
    Corpus::from_segments(segments).unwrap()
}

fn tagged(text: &str) -> Corpus {
    Reader::new()
        .format(Format::Tagged)
        .read([Source::reader("in", text.as_bytes())])
        .unwrap()
}

fn filter(text: &str) -> LanguageFilter {
    LanguageFilter::parse(&Text::new("filter", text)).unwrap()
}

fn terms(extractor: TermExtractor, corpus: &Corpus) -> BTreeMap<String, usize> {
    extractor
        .extract(corpus)
        .unwrap()
        .into_iter()
        .map(|term| (term.text, term.frequency))
        .collect()
}

fn units(extractor: UnitExtractor, segments: &[&str]) -> Vec<String> {
    let units = extractor
        .order(UnitOrder::Alphabetical)
        .extract(corpus(segments))
        .unwrap();
    units
        .iter()
        .map(|unit| format!("{} {}", unit.text, unit.frequency()))
        .collect()
}

#[test]
fn a_units_value_is_the_sum_of_both_entropies_with_ignored_words_skipped() {
    let found = UnitExtractor::new()
        .extract(corpus(&[
            "sort the last names now",
            "sort last names now",
            "list the last names first",
        ]))
        .unwrap();
    let unit = found.iter().find(|unit| unit.text == "last names").unwrap();
    assert!((unit.entropy() - 1.8366).abs() < 1e-4);
    assert_eq!(
        units(UnitExtractor::new(), &["Label tool", "Label tool"]),
        ["Label tool 2"]
    );
}

#[test]
fn the_two_kinds_of_subsumption() {
    let text = [
        "a last name field",
        "one last name field here",
        "my last name",
        "his last name too",
        "its last name is",
    ];
    assert_eq!(
        units(UnitExtractor::frasse_1(), &text),
        ["last name 5", "last name field 2"]
    );
    assert_eq!(
        units(UnitExtractor::new(), &text),
        ["last name 3", "last name field 2"]
    );
    assert_eq!(
        units(UnitExtractor::new(), &text[..3]),
        ["last name field 2"]
    );
}

#[test]
fn the_filter_decides_what_a_unit_may_hold() {
    let own = filter(
        "\u{feff}# mine\r\nNon_Starter: if\r\nnon_ender: THE\r\nprohibited: you\r\n\
         brackets: ( )\r\nphrase: after all\r\n",
    );
    let lines = ["if the (main) form", "form, you know", "see (a b"];
    let found = units(
        UnitExtractor::new().min_entropy(0.0).filter(own),
        &[&lines[..], &lines, &["After all"]].concat(),
    );
    assert_eq!(found, ["a b 2", "After all 1", "the (main) form 2"]);
    let error = LanguageFilter::parse(&Text::new("f", "linking: of\nstarter: a")).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("f:2: unknown label `starter`")
    );
    for code in ["en", "sv", "de", "fr", "nl", "es", "zh-TW", "ja", "ru"] {
        assert!(
            LanguageFilter::for_language(&code.parse::<Language>().unwrap())
                .unwrap()
                .is_content_word("xylofon")
        );
    }
}

#[test]
fn boilerplate_counts_once_and_placeholders_are_never_terms() {
    let text = corpus(&[
        "Toolbar of %s. All rights reserved.",
        "Open the toolbar {name}. All rights reserved.",
    ]);
    let found = terms(TermExtractor::new().max_len(2), &text);
    assert_eq!((found["toolbar"], found["rights reserved"]), (2, 1));
    assert!(found.keys().all(|term| !term.contains(['%', '{'])));
}

#[test]
fn the_language_is_recognised_and_chinese_terms_lead_back_to_characters() {
    let french = terms(
        TermExtractor::new(),
        &corpus(&["la vitesse du vent est dans les pales"]),
    );
    assert_eq!(
        french.keys().collect::<Vec<_>>(),
        ["pales", "vent", "vitesse", "vitesse du vent"]
    );
    let elided = terms(
        TermExtractor::new(),
        &corpus(&["l'eau est dans la mer et sur l'île"]),
    );
    assert_eq!(elided.keys().collect::<Vec<_>>(), ["eau", "mer", "île"]);
    let russian = terms(TermExtractor::new(), &corpus(&["кот на окне и в доме"]));
    assert_eq!(russian.keys().collect::<Vec<_>>(), ["доме", "кот", "окне"]);
    let words = ["打开", "对话框", "中的", "标题", "关闭", "窗口", "输入"];
    let lines =
        (0..343).map(|n| [n % 7, n / 7 % 7, n / 49].map(|word| words[word]).concat() + "。");
    let chinese = Corpus::from_segments(lines).unwrap();
    let found = TermExtractor::new().extract(&chinese).unwrap();
    assert!(found.iter().any(|term| term.text == "对话框"));
    assert!(found.iter().all(|term| {
        term.spans
            .iter()
            .all(|&span| chinese.text(span) == term.text)
    }));
}

#[test]
fn cell_is_nested_in_stem_cell() {
    let found = TermExtractor::new()
        .ranking(Ranking::CValue)
        .extract(corpus(&["a stem cell", "the stem cell", "one cell"]))
        .unwrap();
    let scores: Vec<_> = found
        .iter()
        .map(|term| (&*term.text, term.score as f32))
        .collect();
    assert_eq!(
        scores,
        [
            ("stem cell", 2.0 * 3f32.log2()),
            ("cell", 1.0),
            ("stem", 0.0)
        ]
    );
}

#[test]
fn tags_choose_candidates_and_keyword_units() {
    let english = tagged("Engines/NOUN use/VERB automatic/ADJ keyword/NOUN extraction/NOUN");
    let pattern = Query::cql("[pos='ADJ'] [pos='NOUN']+").unwrap();
    assert_eq!(
        terms(TermExtractor::new().pattern(pattern), &english)
            .keys()
            .collect::<Vec<_>>(),
        ["automatic keyword", "automatic keyword extraction"]
    );
    let japanese = tagged(
        "再/接頭詞-名詞接続 検索/名詞-サ変接続 効率/名詞-一般 化/名詞-接尾-サ変接続 の/助詞-連体化 こと/名詞-非自立-一般",
    );
    let chinese = tagged("打开/v 信息/n 检索/vn 系统/n 的/uj 窗口/n");
    for (corpus, minimum, maximum) in [
        (
            english,
            "Engines|use|automatic|keyword|extraction",
            "Engines|automatic keyword extraction",
        ),
        (japanese, "再 検索|効率 化", "再 検索 効率 化"),
        (chinese, "打开|信息|检索|系统|窗口", "信息 检索 系统|窗口"),
    ] {
        let units = KeywordUnits::find(&corpus).unwrap();
        let text = |spans: Vec<Span>| {
            spans
                .into_iter()
                .map(|span| corpus.text(span))
                .collect::<Vec<_>>()
                .join("|")
        };
        assert_eq!(
            [text(units.minimum), text(units.maximum)],
            [minimum, maximum]
        );
    }
}

#[test]
fn a_template_needs_varied_gaps() {
    let lines = |gaps: [&str; 3]| {
        Corpus::from_segments(gaps.map(|gap| format!("Choose one of the {gap} and click OK")))
            .unwrap()
    };
    let found = TemplateExtractor::new()
        .extract(lines(["fonts", "page sizes", "styles"]))
        .unwrap();
    assert_eq!(
        found.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["Choose one of the … and click OK"]
    );
    assert_eq!(
        TemplateExtractor::new()
            .extract(lines(["fonts"; 3]))
            .unwrap(),
        []
    );
}

#[test]
fn a_saved_classifier_scores_as_before() {
    let text =
        tagged("Open/VERB the/DET dialog/NOUN box/NOUN\nA/DET dialog/NOUN box/NOUN appears/VERB");
    let trained = TermClassifier::train(&TermExtractor::new(), [(&text, ["Dialog box"])]).unwrap();
    let path = tempfile::NamedTempFile::new().unwrap();
    trained.save(&path).unwrap();
    let rank = |classifier| TermExtractor::new().ranking(Ranking::Classifier(classifier));
    let before = rank(trained.clone()).extract(&text).unwrap();
    assert_eq!(
        rank(TermClassifier::open(&path).unwrap())
            .extract(&text)
            .unwrap(),
        before
    );
    let fixture = TermClassifier::open(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/classifier-1.lxm"
    ))
    .unwrap();
    assert_eq!(rank(fixture).extract(&text).unwrap()[0].text, "dialog box");
    assert_fails(
        rank(trained)
            .reference(FrequencyList::from(&text))
            .extract(&text),
        ErrorKind::Parameter,
        "trained without a reference",
    );
    assert_fails(
        TermClassifier::train(&TermExtractor::new(), [(&text, ["other"])]),
        ErrorKind::Parameter,
        "training needs both",
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        cases: 128,
        ..Default::default()
    })]

    #[test]
    fn candidates_and_units_equal_a_scan(lines in lines(), min_frequency in 1..3usize) {
        check_candidates_and_units(&lines, min_frequency);
    }
}

fn lines() -> impl Strategy<Value = Vec<Vec<&'static str>>> {
    vec(
        vec(select(&["cat", "dog", "of", "the", ","][..]), 1..9),
        1..8,
    )
}

fn check_candidates_and_units(lines: &[Vec<&str>], min_frequency: usize) {
    let (text, own) = (
        Corpus::from_segments(lines.iter().map(|line| line.join(" "))).unwrap(),
        filter("function: the\nlinking: of"),
    );
    let scan = |lines: Vec<&Vec<&str>>, min_len, banned: &[&str]| {
        let mut counts = BTreeMap::new();
        for ngram in lines
            .iter()
            .flat_map(|line| (min_len..=4).flat_map(|len| line.windows(len)))
        {
            if [ngram[0], ngram[ngram.len() - 1]]
                .iter()
                .all(|edge| ["cat", "dog"].contains(edge))
                && !ngram.iter().any(|word| banned.contains(word))
            {
                *counts.entry(ngram.join(" ")).or_insert(0) += 1;
            }
        }
        counts.retain(|_, count| *count >= min_frequency);
        counts
    };
    let distinct = lines.iter().collect::<BTreeSet<_>>().into_iter().collect();
    assert_eq!(
        terms(
            TermExtractor::new()
                .filter(own.clone())
                .min_frequency(min_frequency),
            &text
        ),
        scan(distinct, 1, &[",", "the"])
    );
    let found = UnitExtractor::new()
        .min_entropy(0.0)
        .subsumption(Subsumption::None)
        .filter(own)
        .max_len(4)
        .min_frequency(min_frequency)
        .extract(&text)
        .unwrap();
    assert_eq!(
        found
            .iter()
            .map(|unit| (unit.text.clone(), unit.frequency()))
            .collect::<BTreeMap<_, _>>(),
        scan(lines.iter().collect(), 2, &[","])
    );
}

#[test]
fn terms_are_the_same_on_one_thread_and_on_four() {
    let word = |n: usize| {
        [
            "of", "the", "rotor", "blade", "wind", "speed", "gear", "box", "tower",
        ][n % 9]
    };
    let text = Corpus::from_segments((0..4000).map(|n| {
        (1..18)
            .map(|k| word((n * k * k + n / k) % 101))
            .collect::<Vec<_>>()
            .join(" ")
    }))
    .unwrap();
    let run = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            (
                TermExtractor::new().extract(&text).unwrap(),
                UnitExtractor::new().max_len(3).extract(&text).unwrap(),
            )
        })
    };
    assert!(run(1) == run(4));
}

#[track_caller]
fn assert_fails<T>(result: lexometry_termextract::Result<T>, kind: ErrorKind, words: &str) {
    let error = result.err().expect("an error");
    assert_eq!(error.kind(), kind);
    assert!(error.to_string().contains(words), "{error}");
}
