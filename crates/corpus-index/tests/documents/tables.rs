//! TSV with and without quoting.

use lexometry_corpus_index::Quoting;
use proptest::{prelude::*, test_runner::RngSeed};

use crate::*;

fn pairs(name: &str, text: &str) -> Vec<String> {
    rows(bitext(&reader_of("en,de"), name, text))
}

#[test]
fn quoted_cells_read_like_clean_ones() {
    for text in [
        "say \"hi\" now\tsag es\nsea\tMeer\n",
        "\"say \"\"hi\"\" now\"\tsag es\r\nsea\tMeer\r\n",
        "\"en\"\t\"de\"\n\"1\"\t\"say \\\"hi\\\" now\"\t\"sag es\"\n\"2\"\t\"sea\"\t\"Meer\"\n",
        "Title\n\nEnglish\tDeutsch\nsay \"hi\" now\t\"sag\r\nes\"\n\t\nsea\tMeer",
    ] {
        assert_eq!(
            pairs("a.tsv", text),
            ["say \"hi\" now=sag es", "sea=Meer"],
            "{text}"
        );
    }
    assert_eq!(
        segments(&read("a.tsv", "\"text\"\t\"n\"\n\"sea\"\t1\n")),
        ["sea"]
    );
}

#[test]
fn dialogue_keeps_its_marks_unless_the_option_says_otherwise() {
    let text = "\"No\"\t\"Nein\"\n\"Go\"\t\"Geh\"\n";
    assert_eq!(pairs("a.tsv", text), ["\"No\"=\"Nein\"", "\"Go\"=\"Geh\""]);
    assert_eq!(
        pairs("a.tsv", "\"Go\tGeh\nnow\"\tjetzt\n"),
        ["\"Go=Geh", "now\"=jetzt"]
    );
    let with = |quoting, text| bitext(&reader_of("en,de").quoting(quoting), "a.tsv", text);
    assert_eq!(rows(with(Quoting::Always, text)), ["No=Nein", "Go=Geh"]);
    assert_eq!(
        rows(with(Quoting::Never, "\"a\"\"b\"\tc")),
        ["\"a\"\"b\"=c"]
    );
    assert_eq!(
        with(Quoting::Always, "a\tb\n\"c\td")
            .unwrap_err()
            .place()
            .line,
        Some(2)
    );
}

#[test]
fn a_header_of_language_names_is_a_header() {
    assert_eq!(
        pairs("a.csv", "GERMAN,id,English (US)\nMeer,1,sea"),
        ["sea=Meer"]
    );
    assert_eq!(
        pairs("a.csv", "German,Deutsch\nsea,Meer"),
        ["German=Deutsch", "sea=Meer"]
    );
    let table = "日本語,English\n海,sea";
    let found = bitext(&BitextReader::new(), "a.csv", table).unwrap();
    assert_eq!(found.languages().unwrap().map(|it| it.tag()), ["ja", "en"]);
    assert!(bitext(&reader_of("en,de"), "a.csv", "French,Dutch\nmer,zee").is_err());
    let english = Reader::new().language("en".parse().unwrap());
    assert_eq!(
        segments(&read_by(&english, "a.csv", table).unwrap()),
        ["sea"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(17), ..ProptestConfig::default() })]

    #[test]
    fn our_own_tsv_reads_back(cells in prop::collection::vec(("[\"a\\\\]{1,4}", "[\"a]{0,4}"), 0..4)) {
        let written = Bitext::from_pairs(cells).unwrap();
        let mut tsv = Vec::new();
        written.write_tsv(&mut tsv).unwrap();
        prop_assert_eq!(rows(bitext(&BitextReader::new(), "a.tsv", tsv)), rows(Ok(written)));
    }
}
