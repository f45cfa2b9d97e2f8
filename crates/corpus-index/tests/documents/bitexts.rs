//! Reading and writing bitexts.

use lexometry_corpus_index::{Bitext, BitextReader, Language, Result, Source};

use crate::rows;

fn read(name: &str, bytes: &[u8], source: &str, target: &str) -> Result<Bitext> {
    BitextReader::new()
        .languages(source.parse()?, target.parse()?)
        .read(Source::reader(name, bytes))
}

const TMX: &str = r#"<?xml version="1.0"?><tmx version="1.4"><header srclang="EN"/><body>
<tu><tuv xml:lang="fr-CA"><seg>chat</seg></tuv><tuv xml:lang="fr-FR"><seg>minou</seg></tuv>
<tuv xml:lang="en-US"><seg>a <bpt i="1">&lt;b></bpt>big<ept i="1">&lt;/b></ept> <hi>cat</hi><ph>{1}</ph> &amp; co</seg></tuv></tu>
<tu><tuv lang="EN"><note>no</note><seg>alone</seg></tuv></tu></body></tmx>"#;

#[test]
fn tmx_drops_native_codes_in_any_encoding() {
    let utf16: Vec<u8> = format!("\u{feff}{TMX}")
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect();
    for bytes in [TMX.as_bytes(), &utf16] {
        assert_eq!(
            rows(read("a.tmx", bytes, "en", "fr-ca")),
            ["a big cat & co=chat", "alone="]
        );
    }
}

#[test]
fn a_language_that_fits_several_variants_or_none_is_an_error_that_lists_them() {
    let message = |target| {
        read("a.tmx", TMX.as_bytes(), "en", target)
            .unwrap_err()
            .to_string()
    };
    assert!(message("fr").contains("fr-CA or fr-FR"));
    assert!(message("de").contains("fr-CA, fr-FR"));
}

#[test]
fn written_bitexts_read_back() {
    let reader = BitextReader::new().languages(Language::ENGLISH, Language::FRENCH);
    let bitext = reader.pairs([("\"a\" <b> & c", "d"), ("", "e")]).unwrap();
    let (mut tmx, mut tsv) = (Vec::new(), Vec::new());
    bitext.write_tmx(&mut tmx).unwrap();
    bitext.write_tsv(&mut tsv).unwrap();
    for (name, bytes) in [("a.tmx", tmx), ("a.tsv", tsv)] {
        assert_eq!(
            rows(BitextReader::new().read(Source::reader(name, &bytes[..]))),
            ["\"a\" <b> & c=d", "=e"]
        );
    }
}

#[test]
fn tables_give_the_same_pairs_however_they_are_saved() {
    for (name, text) in [
        ("a.tsv", "yes , sir\toui\nno\t\n"),
        (
            "a.tsv",
            "\u{feff}My memory\r\n\r\nSource\tTARGET\r\nyes , sir\toui\r\n\t\r\nno\t",
        ),
        ("a.csv", "fr_FR;id;EN\noui;1;yes , sir\n;2;no\n"),
        ("a.csv", "\"yes , sir\",oui\nno,\n"),
        ("a.bitext", "yes , sir ||| oui\n\nno |||\n"),
    ] {
        assert_eq!(
            rows(read(name, text.as_bytes(), "en", "fr")),
            ["yes , sir=oui", "no="],
            "{text}"
        );
    }
    assert_eq!(
        rows(read("a.tsv", b"a\tb\nsource\ttarget", "en", "fr")),
        ["a=b", "source=target"]
    );
    assert!(
        read("a.tsv", b"a\tb\nc\td\te", "en", "fr")
            .is_err_and(|error| error.place().line == Some(2))
    );
}

#[test]
fn two_files_stay_in_step() {
    let pair = |source: &'static str, target: &'static str| {
        BitextReader::new().read_pair(
            Source::reader("s", source.as_bytes()),
            Source::reader("t", target.as_bytes()),
        )
    };
    assert_eq!(rows(pair("a\n\nc\n\n\n", "x\ny\nz")), ["a=x", "=y", "c=z"]);
    assert!(pair("a\nb", "x").is_err_and(|error| {
        error
            .to_string()
            .contains("has 2 segments and the target 1")
    }));
}
