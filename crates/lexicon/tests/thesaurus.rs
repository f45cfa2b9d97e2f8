//! Thesauri, through the public API.

use std::collections::{BTreeMap, BTreeSet};

use lexometry_association::{Contingency, Measure};
use lexometry_base::{
    Text,
    envelope::{Kind, Writer},
};
use lexometry_corpus_index::Bitext;
use lexometry_language::Language;
use lexometry_lexicon::{
    ErrorKind, KeywordGraph, KeywordLink, KeywordLinker, Lexicon, Removal, Thesaurus,
    ThesaurusMethod,
};
use proptest::{prelude::*, test_runner::RngSeed};

const FIXTURE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/fixtures/thesaurus-1.lxm"
);

fn links(links: &[(&str, &str, u32)]) -> Vec<KeywordLink> {
    links
        .iter()
        .map(|&(source, target, frequency)| KeywordLink::new(source, target, frequency))
        .collect()
}

/// Table 1 of Kageura, Tsuji and Aizawa.
fn table_1() -> Vec<KeywordLink> {
    links(&[
        ("キーワード", "information retrieval", 1),
        ("キーワード", "keyword", 39),
        ("テキスト検索", "information retrieval", 1),
        ("テキスト検索", "text retrieval", 6),
        ("テキスト検索", "text search", 3),
        ("検索指示語", "keyword", 1),
        ("広域情報検索", "information retrieval", 1),
        ("情報検索", "information gathering", 4),
        ("情報検索", "information retreival", 1),
        ("情報検索", "information retrieval", 320),
        ("情報検索", "information search", 5),
        ("情報収集", "information gathering", 6),
        ("情報収集", "information retrieval", 1),
        ("文献検索", "bibliographic search", 1),
        ("文献検索", "document retrieval", 11),
        ("文書検索", "document retrieval", 19),
        ("文書検索", "text retrieval", 1),
    ])
}

fn figure_3() -> Thesaurus {
    let builder = Thesaurus::builder()
        .method(ThesaurusMethod::Fixed)
        .protect_from(3)
        .core_from(3)
        .cut_below(3);
    builder
        .cluster(
            &KeywordGraph::new(table_1()).with_languages(Language::JAPANESE, Language::ENGLISH),
        )
        .unwrap()
}

fn sizes(thesaurus: &Thesaurus) -> Vec<usize> {
    thesaurus
        .clusters()
        .iter()
        .map(|cluster| cluster.links().len())
        .collect()
}

#[test]
fn the_papers_example_gives_the_papers_clusters() {
    let thesaurus = figure_3();
    let removed: Vec<_> = thesaurus
        .removed()
        .iter()
        .map(|it| it.link.clone())
        .collect();
    let expected = [
        ("キーワード", "information retrieval", 1),
        ("テキスト検索", "information retrieval", 1),
        ("文書検索", "text retrieval", 1),
    ];
    assert_eq!(
        (removed, sizes(&thesaurus)),
        (links(&expected), vec![7, 2, 3, 2])
    );
    assert!(
        thesaurus
            .removed()
            .iter()
            .all(|it| it.reason == Removal::LightCut)
    );
}

#[test]
fn only_the_relative_method_parts_frequent_keywords() {
    let links = links(&[
        ("file", "Datei", 2000),
        ("image", "Bild", 900),
        ("image", "Datei", 6),
        ("picture", "Bild", 20),
    ]);
    let split = |method| {
        Thesaurus::builder()
            .method(method)
            .cluster_links(links.clone())
            .unwrap()
    };
    assert_eq!(sizes(&split(ThesaurusMethod::Fixed)), [4]);
    let relative = split(ThesaurusMethod::Relative);
    assert_eq!(
        (sizes(&relative), relative.removed()[0].reason),
        (vec![1, 2], Removal::LowAffinity)
    );
}

#[test]
fn identical_strings_are_protected() {
    let split = |target| {
        let links = links(&[
            ("pdf", "PDF-Datei", 3),
            ("pdf", target, 1),
            ("pdfs", target, 3),
        ]);
        sizes(
            &Thesaurus::builder()
                .method(ThesaurusMethod::Fixed)
                .cluster_links(links)
                .unwrap(),
        )
    };
    assert_eq!((split("PDF"), split("Dokument")), (vec![3], vec![1, 1]));
}

#[test]
fn keywords_are_found_in_either_language_and_queries_expanded() {
    let thesaurus = figure_3();
    assert_eq!(
        thesaurus.lookup("Text  Search"),
        thesaurus.lookup("ﾃｷｽﾄ検索")
    );
    assert_eq!(
        thesaurus.lookup("text search").unwrap().targets(),
        ["text retrieval", "text search"]
    );
    assert_eq!(thesaurus.lookup("text"), None);
    let keywords = |query| {
        thesaurus
            .expand(query)
            .iter()
            .map(|it| it.keyword)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        keywords("広域情報検索とキーワード"),
        ["広域情報検索", "キーワード"]
    );
    assert_eq!(keywords("keywords, a keyword; context search"), ["keyword"]);
    let found = &thesaurus.expand("文献検索")[0];
    assert_eq!(
        (&found.synonyms, found.translations[0]),
        (&vec!["文書検索"], "document retrieval")
    );
}

#[test]
fn saved_thesauri_open_whole() {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    figure_3().save(&path).unwrap();
    assert_eq!(Thesaurus::open(&path).unwrap(), figure_3());
    assert_eq!(Thesaurus::open(FIXTURE).unwrap(), figure_3());
    let related = Thesaurus::builder()
        .cluster_links(links(&[("a", "x", 900), ("b", "y", 900), ("a", "y", 5)]))
        .unwrap();
    related.save(&path).unwrap();
    assert_eq!(Thesaurus::open(&path).unwrap(), related);
}

#[test]
fn a_file_that_makes_no_sense_is_damaged() {
    let (path, link) = (
        tempfile::NamedTempFile::new().unwrap().into_temp_path(),
        ("a", "x", 1u32),
    );
    for (cluster, reason) in [(vec![], 0u8), (vec![link], 9)] {
        let writer = Writer::new(Kind::new("thesaurus", 1)).value("languages", &None::<u8>);
        writer
            .value("clusters", &vec![cluster])
            .value("removed", &vec![(link, reason)])
            .save(&path)
            .unwrap();
        assert!(
            Thesaurus::open(&path)
                .unwrap_err()
                .to_string()
                .contains("damaged")
        );
    }
}

#[test]
fn skos_and_dot_keep_text_as_text() {
    let graph = KeywordGraph::new(links(&[("a \"b\" \\N", "<x> & y", 2), ("c", "<x> & y", 1)]));
    let unnamed = Thesaurus::builder().cluster(&graph).unwrap();
    assert_eq!(
        unnamed.write_skos(Vec::new()).unwrap_err().kind(),
        ErrorKind::Parameter
    );
    let thesaurus = Thesaurus::builder()
        .cluster(&graph.with_languages(Language::ENGLISH, Language::GERMAN))
        .unwrap();
    let mut out = Vec::new();
    thesaurus.write_skos(&mut out).unwrap();
    thesaurus.write_dot(&mut out).unwrap();
    let text = String::from_utf8(out).unwrap();
    let skos = [
        r#"prefLabel "a \"b\" \\N"@en ;"#,
        r#"altLabel "c"@en ;"#,
        r#"prefLabel "<x> & y"@de ."#,
    ];
    let dot = [
        r#"c1k1 [label="a \"b\" \\N""#,
        r#"c1k3 [label="<x> &amp; y""#,
        "c1k1 -- c1k3 [label=2]",
    ];
    assert!(
        skos.iter().chain(&dot).all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn tables_of_links_are_read_as_saved_or_refused_with_the_line() {
    let parse = |text: &str| KeywordLink::parse(&Text::new("links.csv", text));
    let saved = parse("My links\r\n\r\nFrequency;Target;Source\r\n3;Haus;house\r\n\r\n").unwrap();
    assert_eq!(saved, links(&[("house", "Haus", 3)]));
    for row in ["a,x,many", "a,x,0", "a,,1"] {
        let error = parse(&format!("source,target,frequency\nb,y,1\n{row}"))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("links.csv") && error.contains('3'),
            "{error}"
        );
    }
}

/// Every adjective with every noun, of which one is a compound in German only.
fn catalogue() -> Vec<(String, String)> {
    let adjectives = [
        ("red", "rotes"),
        ("green", "grünes"),
        ("small", "kleines"),
        ("little", "kleines"),
        ("old", "altes"),
    ];
    let nouns = [
        ("house", "Haus"),
        ("book", "Buch"),
        ("car", "Auto"),
        ("boat", "Boot"),
        ("ship", "Boot"),
        ("bicycle", "Fahr Rad"),
    ];
    let pairs = adjectives
        .iter()
        .flat_map(|first| nouns.iter().map(move |second| (first, second)));
    pairs
        .map(|(first, second)| {
            (
                format!("{} {}", first.0, second.0),
                format!("{} {}", first.1, second.1),
            )
        })
        .collect()
}

#[test]
fn raw_text_gives_the_same_synonyms_in_any_order_on_any_threads() {
    let build = |threads, pairs: Vec<_>| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            Thesaurus::builder()
                .build(&Bitext::from_pairs(pairs).unwrap())
                .unwrap()
        })
    };
    let thesaurus = build(1, catalogue());
    assert_eq!(
        thesaurus.lookup("Boot").unwrap().sources(),
        ["boat", "ship"]
    );
    assert_eq!(thesaurus.lookup("kleines"), None);
    assert_eq!(
        thesaurus,
        build(
            4,
            catalogue().into_iter().rev().chain(catalogue()).collect()
        )
    );
}

#[test]
fn verifying_drops_links_between_a_whole_and_its_part() {
    let bitext = Bitext::from_pairs(catalogue()).unwrap();
    let has_part = |verify| {
        KeywordLinker::new()
            .verify(verify)
            .link(&bitext)
            .unwrap()
            .iter()
            .any(|it| it.source == "bicycle" && !it.target.contains(' '))
    };
    assert_eq!((has_part(false), has_part(true)), (true, false));
    let from_lexicon = Thesaurus::builder()
        .cluster_links(&Lexicon::builder().build(&bitext).unwrap())
        .unwrap();
    assert_eq!(
        from_lexicon.lookup("bicycle").unwrap().targets(),
        ["Fahr Rad"]
    );
}

#[test]
fn tied_maximum_units_are_told_apart_by_their_parts() {
    let pairs = [
        ("red car, old boat", "altes Boot, rotes Auto"),
        ("red", "rotes"),
        ("boat", "Boot"),
        ("dog", "Hund"),
    ];
    let found = KeywordLinker::new()
        .verify(false)
        .min_score(1.0)
        .link(&Bitext::from_pairs(pairs).unwrap())
        .unwrap();
    let expected = links(&[("red car", "rotes Auto", 1), ("old boat", "altes Boot", 1)]);
    assert!(
        expected.iter().all(|link| found.contains(link)),
        "{found:?}"
    );
}

#[test]
fn bad_options_are_errors() {
    let bitext = Bitext::from_pairs([("a", "b")]).unwrap();
    assert_eq!(
        Thesaurus::builder()
            .min_affinity(f64::NAN)
            .build(&bitext)
            .unwrap_err()
            .kind(),
        ErrorKind::Parameter
    );
    let linker = KeywordLinker::new;
    for linker in [
        linker().min_score(-1.0),
        linker().max_translations(0),
        linker().translations_per_token(0.0),
    ] {
        assert_eq!(
            linker.link(&bitext).unwrap_err().kind(),
            ErrorKind::Parameter
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_link_is_kept_or_removed_whatever_the_order(
        (given, shuffled) in prop::collection::vec(("[a-h]", "[g-n]", 1..12u32), 0..30)
            .prop_flat_map(|it| (Just(it.clone()), Just(it).prop_shuffle())),
        method in prop::sample::select(vec![ThesaurusMethod::Relative, ThesaurusMethod::Fixed]),
    ) {
        let split = |links: &[(String, String, u32)]| {
            let links = links
                .iter()
                .map(|(source, target, frequency)| KeywordLink::new(source, target, *frequency));
            Thesaurus::builder()
                .method(method)
                .core_from(3)
                .cluster_links(links)
                .unwrap()
        };
        let thesaurus = split(&given);
        prop_assert_eq!(&thesaurus, &split(&shuffled));
        let kept = thesaurus
            .clusters()
            .iter()
            .flat_map(|cluster| cluster.links());
        let all = kept.chain(thesaurus.removed().iter().map(|it| &it.link));
        prop_assert_eq!(
            all.map(|link| link.frequency).sum::<u32>(),
            given.iter().map(|link| link.2).sum::<u32>()
        );
        let sources: Vec<_> = thesaurus
            .clusters()
            .iter()
            .flat_map(|cluster| cluster.sources())
            .collect();
        prop_assert_eq!(sources.len(), BTreeSet::from_iter(&sources).len());
    }

    /// With one source word a pair, linking must choose a target of the highest G², and the caps
    /// must hold.
    #[test]
    fn linking_agrees_with_counting_by_hand(
        pairs in prop::collection::vec(("s[a-d]x", "(t[a-f]x, ){1,3}"), 1..30),
    ) {
        let count = |source: &str, target: &str| {
            pairs
                .iter()
                .filter(|pair| pair.0.contains(source) && pair.1.contains(target))
                .count() as u64
        };
        let score = |source: &str, target: &str| {
            let table = Contingency::new(
                count(source, target),
                count(source, ""),
                count("", target),
                count("", ""),
            )
            .unwrap();
            if table.is_repulsion() {
                0.0
            } else {
                Measure::LogLikelihood.of(table)
            }
        };
        let mut expected: BTreeMap<(&str, &str), u32> = BTreeMap::new();
        for (source, targets) in &pairs {
            let targets: Vec<_> = targets.split_terminator(", ").collect();
            let skew = |at: usize| (2 * at + 1).abs_diff(targets.len());
            let by_score = |&a: &usize, &b: &usize| {
                score(source, targets[b])
                    .total_cmp(&score(source, targets[a]))
                    .then(skew(a).cmp(&skew(b)))
            };
            let best = targets[(0..targets.len()).min_by(by_score).unwrap()];
            if score(source, best) > 0.5 {
                *expected.entry((source, best)).or_default() += 1;
            }
        }
        let bitext = Bitext::from_pairs(pairs.clone()).unwrap();
        let linker = KeywordLinker::new()
            .verify(false)
            .keep_repeats(true)
            .min_score(0.5);
        let found = linker
            .clone()
            .translations_per_token(10.0)
            .link(&bitext)
            .unwrap();
        let found: BTreeMap<_, _> = found
            .iter()
            .map(|it| ((&*it.source, &*it.target), it.frequency))
            .collect();
        prop_assert_eq!(found, expected);
        let capped = linker.link(&bitext).unwrap();
        for link in &capped {
            let siblings = capped
                .iter()
                .filter(|other| other.source == link.source)
                .count() as u64;
            prop_assert!(
                siblings <= count(&link.source, "").div_ceil(2) || count(&link.source, "") >= 10
            );
        }
    }
}
