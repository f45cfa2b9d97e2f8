use lexometry_alignment::{Link, WordAligner, WordAlignment, WordMethod, WordModel, WordPairs};
use lexometry_base::{
    Source,
    envelope::{Kind, Writer},
};
use lexometry_corpus_index::Bitext;

use crate::{assert_same_on_any_threads, bitext, sentences};

const METHODS: [WordMethod; 3] = [WordMethod::Hmm, WordMethod::Ibm1, WordMethod::GaleChurch];

fn ends(links: &[Link]) -> Vec<(u32, u32)> {
    links
        .iter()
        .map(|link| (link.source, link.target))
        .collect()
}

/// The F1 of the links against the diagonal.
fn accuracy(aligner: WordAligner, bitext: &Bitext) -> f64 {
    let alignment = aligner.align(bitext).unwrap();
    let right = alignment
        .iter()
        .flatten()
        .filter(|link| link.source == link.target)
        .count();
    2.0 * right as f64 / (alignment.iter().flatten().count() + bitext.source().len()) as f64
}

#[test]
fn each_method_finds_a_word_for_word_translation() {
    let bitext = bitext(&sentences(300, 100, 1));
    for (method, least) in METHODS.into_iter().zip([0.99, 0.85, 0.95]) {
        assert!(
            accuracy(WordAligner::new().method(method), &bitext) > least,
            "{method:?}"
        );
    }
}

#[test]
fn a_small_memory_budget_still_aligns() {
    let bitext = bitext(&sentences(1000, 400, 1));
    assert!(accuracy(WordAligner::new().memory_budget(1_000_000), &bitext) > 0.95);
}

#[test]
fn a_very_long_pair_is_linked_to_its_end() {
    let mut text = sentences(200, 100, 2);
    text.push(text[..60].concat());
    let alignment = WordAligner::new()
        .iterations(1)
        .align(&bitext(&text))
        .unwrap();
    assert!(text[200].len() > 400);
    assert_eq!(
        ends(alignment.links(200)),
        (0..text[200].len() as u32)
            .map(|at| (at, at))
            .collect::<Vec<_>>()
    );
}

#[test]
fn empty_sides_keep_their_rows() {
    let bitext = Bitext::from_pairs([
        ("a", ""),
        ("a", "x"),
        ("", ""),
        ("", "x"),
        ("a", "x"),
        ("b", "y"),
    ])
    .unwrap();
    for method in METHODS {
        let alignment = WordAligner::new().method(method).align(&bitext).unwrap();
        assert_eq!(
            alignment.iter().map(<[_]>::len).collect::<Vec<_>>()[..5],
            [0, 1, 0, 0, 1],
            "{method:?}"
        );
        assert!(
            alignment
                .iter()
                .flatten()
                .all(|link| (0.0..=1.0).contains(&link.probability))
        );
        assert!(
            WordAligner::new()
                .method(method)
                .align(&crate::bitext(&[]))
                .unwrap()
                .is_empty()
        );
    }
}

#[test]
fn a_dictionary_overrides_the_diagonal() {
    let bitext = Bitext::from_pairs([("red wine", "vin rouge")]).unwrap();
    for method in METHODS {
        let dictionary = [("Red", "rouge"), ("wine", "vin")].into_iter().collect();
        let alignment = WordAligner::new()
            .method(method)
            .dictionary(dictionary)
            .align(&bitext)
            .unwrap();
        assert_eq!(ends(alignment.links(0)), [(0, 1), (1, 0)], "{method:?}");
    }
}

#[test]
fn a_saved_model_gives_the_same_links_on_unknown_words_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    let tiny = [[("a", "x")], [("a q", "x z")]].map(|pairs| Bitext::from_pairs(pairs).unwrap());
    let larger = [bitext(&sentences(60, 30, 1)), bitext(&sentences(20, 60, 2))];
    for (method, [known, new]) in METHODS
        .into_iter()
        .flat_map(|method| [(method, &tiny), (method, &larger)])
    {
        let model = WordAligner::new().method(method).train(known).unwrap();
        model.save(&path).unwrap();
        assert_eq!(
            WordModel::open(&path).unwrap().align(new).unwrap(),
            model.align(new).unwrap()
        );
    }
}

#[test]
fn the_first_format_opens() {
    let model = WordModel::open(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/word-model-1.lxm"
    ))
    .unwrap();
    let alignment = model
        .align(&Bitext::from_pairs([("the book", "das Buch")]).unwrap())
        .unwrap();
    assert_eq!(ends(alignment.links(0)), [(0, 0), (1, 1)]);
}

#[test]
fn a_model_that_contradicts_itself_is_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    let open = |lengths: &[u32], target: u32, weight: f32, unlinked: usize| {
        let classes = [[vec!["a"], vec![]], [vec!["x"], vec![]]];
        let header = (
            classes,
            0u32,
            [vec![0.0f32; unlinked], vec![0.0; 2]],
            None::<u8>,
        );
        let writer = Writer::new(Kind::new("word model", 1))
            .value("header", &header)
            .array("row lengths", lengths);
        writer
            .array("targets", &[target])
            .array("weights", &[weight])
            .save(&path)
            .unwrap();
        WordModel::open(&path)
    };
    assert!(open(&[0, 1], 1, 1.0, 2).is_ok());
    for model in [
        open(&[1], 1, 1.0, 2),
        open(&[0, 2], 1, 1.0, 2),
        open(&[0, 1], 2, 1.0, 2),
        open(&[0, 1], 1, f32::NAN, 2),
        open(&[0, 1], 1, 1.0, 1),
    ] {
        assert!(model.unwrap_err().to_string().contains("damaged"));
    }
}

#[test]
fn threads_do_not_change_the_links() {
    let bitext = bitext(&sentences(300, 300, 4));
    for method in METHODS {
        assert_same_on_any_threads(|| WordAligner::new().method(method).align(&bitext).unwrap());
    }
}

#[test]
fn growing_adds_neighbours_and_then_links_between_unlinked_words() {
    let forward = WordAlignment::from_links([[(0, 0), (0, 1), (0, 2), (5, 5), (0, 7)]]);
    let reverse = WordAlignment::from_links([[(0, 0), (5, 7)]]);
    let joined = |how: &str| {
        ends(
            forward
                .symmetrize(&reverse, how.parse().unwrap())
                .unwrap()
                .links(0),
        )
    };
    assert_eq!(joined("intersection"), [(0, 0)]);
    assert_eq!(
        joined("grow-diag-final-and"),
        [(0, 0), (0, 1), (0, 2), (5, 5)]
    );
    assert_eq!(joined("union").len(), 6);
}

#[test]
fn pharaoh_keeps_empty_rows_and_names_a_bad_line() {
    let read = |text: &str| WordAlignment::read(Source::reader("links", text.as_bytes()));
    let expected = WordAlignment::from_links([vec![(0, 1), (2, 0)], vec![], vec![(3, 3)], vec![]]);
    assert_eq!(
        read("\u{feff}2-0  0-1\r\n\r\n3-3\r\n\r\n").unwrap(),
        expected
    );
    let message = read("0-0\n1-x\n").unwrap_err().to_string();
    assert!(
        message.contains("links") && message.contains('2') && message.contains("1-x"),
        "{message}"
    );
    assert!(
        expected
            .check(&Bitext::from_pairs([("a", "x"); 4]).unwrap())
            .is_err()
    );
}

#[test]
fn word_pairs_come_from_links_and_survive_a_file() {
    let bitext = Bitext::from_pairs([("a b", "x y"), ("A", "x"), ("a", "z")]).unwrap();
    let links = WordAlignment::from_links([vec![(0, 0), (1, 1)], vec![(0, 0)], vec![(0, 0)]]);
    let pairs = WordPairs::from_links(&bitext, &links).unwrap();
    let of_a: Vec<_> = pairs
        .translations("a")
        .iter()
        .map(|pair| (&*pair.target, pair.frequency))
        .collect();
    assert_eq!(of_a, [("x", 2), ("z", 1)]);
    let mut file = Vec::new();
    pairs.write_tsv(&mut file).unwrap();
    assert_eq!(
        WordPairs::read(Source::reader("pairs.tsv", &file[..])).unwrap(),
        pairs
    );
    let spreadsheet = Source::reader(
        "pairs.csv",
        &b"My words\r\nTarget;Source\r\n\r\nHaus;house\r\n"[..],
    );
    assert!(
        WordPairs::read(spreadsheet)
            .unwrap()
            .get("house", "haus")
            .is_some()
    );
}

#[test]
fn the_first_format_is_saved_again_byte_for_byte() {
    const FIXTURE: &str = "tests/fixtures/word-model-1.lxm";
    let file = tempfile::NamedTempFile::new().unwrap();
    WordModel::open(FIXTURE).unwrap().save(&file).unwrap();
    assert!(std::fs::read(&file).unwrap() == std::fs::read(FIXTURE).unwrap());
}

#[test]
fn the_links_of_units_are_spread_only_over_their_own_words() {
    let words = Bitext::from_pairs([("a b c", "x y"), ("", "z")]).unwrap();
    let units = Bitext::from_pairs([("a bc", "xy"), ("", "z")]).unwrap();
    let links = WordAlignment::from_links([vec![(1, 0)], vec![]]);
    let spread = links.spread(&units, &words).unwrap();
    assert_eq!(ends(spread.links(0)), [(1, 0), (1, 1), (2, 0), (2, 1)]);
    assert!(links.spread(&words, &units).is_err());
}
