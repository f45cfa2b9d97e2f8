//! The worked examples of Hsu, Chang and Su, and what users meet at the edges.

use lexometry_concordance::{Context, Edit, Fuzzy, Key, Query, Result};
use lexometry_corpus_index::{Bitext, Corpus, Format, Reader, Source};
use unicode_width::UnicodeWidthStr;

fn keywords(query: Result<Query>, corpus: &Corpus) -> Vec<String> {
    query
        .unwrap()
        .find(corpus)
        .unwrap()
        .lines()
        .map(|line| line.keyword())
        .collect()
}

fn read(format: Format, text: &str) -> Corpus {
    Reader::new()
        .format(format)
        .read([Source::reader("in", text.as_bytes())])
        .unwrap()
}

#[test]
fn figure_3_partial_matches() {
    let phrases = [
        "從今以後",
        "從今之後",
        "從今而後",
        "從今天後",
        "從此後",
        "從門後",
        "從她嫁給張三之後",
    ];
    let corpus = Corpus::from_segments(phrases.map(|phrase| format!("他說{phrase}再來"))).unwrap();
    for (query, count) in [
        ("從今?後", 4),
        ("從今 ? 後", 4),
        ("從*後", 7),
        ("從 * 後", 7),
    ] {
        assert_eq!(keywords(Query::parse(query), &corpus), phrases[..count]);
    }
}

#[test]
fn figures_4_and_5_fuzzy_matches() {
    let phrases = ["從今天以後", "從今後", "從此以後", "從今而後", "自今天之後"];
    let corpus = Corpus::from_segments(phrases).unwrap();
    assert_eq!(
        keywords(Query::fuzzy("從今以後", Fuzzy::new(1)), &corpus),
        phrases[..4]
    );
    let hits = Query::fuzzy("從今以後", Fuzzy::new(3))
        .unwrap()
        .find(&corpus)
        .unwrap();
    assert_eq!(hits.hits().last().unwrap().distance, 3);
    assert_eq!(
        hits.lines().next().unwrap().edits()[2],
        Edit::Insert("天".into())
    );
}

#[test]
fn fuzzy_search_knows_all_scripts() {
    for format in [Format::Lines, Format::Tokens] {
        let corpus = read(format, "кот\nすし\n中文");
        for (query, hit) in [
            ("кот", "кот"),
            ("кит", "кот"),
            ("すし", "すし"),
            ("中方", "中文"),
        ] {
            assert_eq!(keywords(Query::fuzzy(query, Fuzzy::new(1)), &corpus), [hit]);
        }
    }
}

#[test]
fn a_literal_matches_any_run_of_tokens_that_spells_it() {
    let corpus = read(
        Format::Tokens,
        "江 泽民 说 现代化 文化\nin to into U . S . why ?",
    );
    for (query, hits) in [
        ("江泽民", &["江 泽民"][..]),
        ("*化", &["现代化", "文化"]),
        ("into", &["into"]),
        ("u.s.", &["U . S ."]),
        ("why\\?", &["why ?"]),
    ] {
        assert_eq!(keywords(Query::parse(query), &corpus), hits);
    }
    let rows = ["1-2 du", "1 de", "2 le", "3 de", "4 le"]
        .map(|row| format!("{}{}\n", row.replace(' ', "\t"), "\t_".repeat(8)));
    assert_eq!(
        keywords(Query::parse("du"), &read(Format::Conllu, &rows.concat())),
        ["du"]
    );
}

#[test]
fn wildcards_work_inside_numbers_katakana_and_sharp_s() {
    let corpus = read(
        Format::Lines,
        "3.14 3,000 Straße\nファイルシステムを開く\nファイルを保存",
    );
    for (query, hits) in [
        ("3.*", &["3.14"][..]),
        ("?,???", &["3,000"]),
        ("stra?e", &["Straße"]),
        ("システム", &["ファイルシステム"]),
        ("ファ?ル", &["ファイルシステム", "ファイル"]),
        ("ファイルを", &["ファイルを"]),
    ] {
        assert_eq!(keywords(Query::parse(query), &corpus), hits, "{query}");
    }
}

#[test]
fn cql_flags_and_conjunction() {
    let corpus = read(
        Format::Tagged,
        "run/V run/N cat/N Straße/N Été/N a.b/X </X \"/X",
    );
    for (query, hits) in [
        (r#"[word="run" & pos="N"]"#, &["run"][..]),
        (r#""run" | [pos="V"];"#, &["run", "run"]),
        (r#""STRAßE"%c | "ete"%cd"#, &["Straße", "Été"]),
        (r#""[[:upper:]]t[éè]""#, &["Été"]),
        (r#""a.b"%l "\<" """""#, &["a.b < \""]),
    ] {
        assert_eq!(keywords(Query::cql(query), &corpus), hits, "{query}");
    }
}

#[test]
fn context_stays_in_the_segment_and_lines_up() {
    let corpus = Corpus::from_documents([
        ("one", "z"),
        ("two", "x b c x"),
        ("three", "e\u{301} 中文 x. Next"),
    ])
    .unwrap();
    let hits = Query::parse("x").unwrap().find(&corpus).unwrap();
    let sides = |context| {
        hits.clone()
            .context(context)
            .lines()
            .map(|it| format!("{}|{}", it.left(), it.right()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        sides(Context::Tokens(5)),
        ["|b c x", "x b c|", "e\u{301} 中文|. Next"]
    );
    assert_eq!(sides(Context::Width(3))[1..], ["b c|", "文|."]);
    assert_eq!(sides(Context::Sentence)[2], "e\u{301} 中文|.");
    assert!(
        hits.lines()
            .all(|line| line.to_string().split('[').next().unwrap().width() == 41)
    );
}

#[test]
fn pages_and_samples_leave_the_total_alone() {
    let hits = Query::parse("a")
        .unwrap()
        .find(Corpus::from_segments(["a ".repeat(30)]).unwrap())
        .unwrap();
    assert_eq!(
        (
            hits.page(0, 10).len(),
            hits.page(4, 7).len(),
            hits.page(5, 7).len(),
            hits.len()
        ),
        (10, 2, 0, 30)
    );
    let sample = |seed| hits.clone().sample(5, seed).hits().to_vec();
    assert!(sample(1) == sample(1) && sample(1) != sample(2) && sample(1).len() == 5);
}

#[test]
fn hits_are_counted_by_tag_and_by_attribute() {
    let corpus = read(
        Format::Vrt,
        "<p genre=\"a\">\nbig\tA\ncat\tN\n</p>\n<p genre=\"b\">\nold\tA\ncat\tN\ncat\tN\n.\t.\n</p>\n<p>\nx\tX\n</p>",
    );
    let hits = Query::parse("cat").unwrap().find(&corpus).unwrap();
    let by_tag = hits.frequencies([Key::Offset(-1).on("pos")]).unwrap();
    assert_eq!(
        by_tag
            .iter()
            .map(|row| (&*row.values[0], row.frequency))
            .collect::<Vec<_>>(),
        [("A", 2), ("N", 1)]
    );
    let by_genre = hits.frequencies_by_attribute("genre").unwrap();
    assert_eq!(
        by_genre
            .iter()
            .map(|row| (&*row.value, row.frequency, row.per_million))
            .collect::<Vec<_>>(),
        [("b", 2, 5e5), ("a", 1, 5e5), ("", 0, 0.0)]
    );
    assert_eq!(
        hits.not_near(&Query::parse("old").unwrap(), 1)
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn a_hit_in_a_bitext_shows_its_translation() {
    let bitext =
        Bitext::from_pairs([("", "rien"), ("a dog", "un chien"), ("a cat", "un chat")]).unwrap();
    let hits = Query::parse("cat")
        .unwrap()
        .find(bitext.source())
        .unwrap()
        .translated_by(bitext.target())
        .unwrap();
    assert_eq!(
        hits.lines().next().unwrap().translation().unwrap(),
        "un chat"
    );
}
