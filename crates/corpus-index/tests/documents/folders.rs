//! Which files of a folder are read.

use std::fs;

use tempfile::TempDir;

use crate::*;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

#[test]
fn globs_choose_files_and_those_without_prose_are_counted() {
    let root = folder(&[
        ("a.txt", "a"),
        ("app.js", "js"),
        ("logo.PNG", "\0"),
        ("new/b.TXT", "b"),
        ("new/old/c.txt", "c"),
        ("old/d.log", "d"),
    ]);
    let texts = |reader: &Reader| segments(&reader.read([root.path()]).unwrap()).concat();
    let all = Reader::new();
    assert_eq!(texts(&all), "abcd");
    assert_eq!(all.skipped().to_string(), "2 files without prose");
    assert_eq!(texts(&Reader::new().include("*.txt").exclude("old")), "ab");
    assert_eq!(
        texts(&Reader::new().include("new/*").include("*.js")),
        "jsbc"
    );
    assert_eq!(
        texts(&Reader::new().include("*").exclude("**/old/*.txt")),
        "abd"
    );
    assert!(Reader::new().include("*.doc").read([root.path()]).is_err());
}

#[test]
fn lenient_reading_drops_the_whole_of_a_bad_file() {
    let root = folder(&[
        ("a.xml", "<p>half</p><p>"),
        ("b.pdf", "%PDF-1.7"),
        ("c.txt", "kept"),
    ]);
    assert!(Reader::new().read([root.path()]).is_err());
    let reader = Reader::new().lenient(true);
    let corpus = reader.read([root.path()]).unwrap();
    assert_eq!(
        (segments(&corpus), corpus.document_count()),
        (vec!["kept".into()], 1)
    );
    assert_eq!(reader.skipped().to_string(), "2 bad files");
    assert!(reader.read([root.path().join("mistyped")]).is_err());
}

#[test]
fn a_folder_of_bitexts_gives_those_in_the_wanted_languages() {
    let catalogue = |code, word| {
        format!("msgid \"\"\nmsgstr \"Language: {code}\"\nmsgid \"sea\"\nmsgstr \"{word}\"")
    };
    let root = folder(&[
        ("README", "no"),
        ("de.po", &catalogue("de", "Meer")),
        ("fr.po", &catalogue("fr", "mer")),
        ("more/a.tsv", "de\ten\nWelle\twave"),
    ]);
    let reader = reader_of("en,de");
    let found = reader.read(root.path()).unwrap();
    assert_eq!(found.source().corpus().document_count(), 2);
    assert_eq!(rows(Ok(found)), ["sea=Meer", "wave=Welle"]);
    assert_eq!(
        reader.skipped().to_string(),
        "1 file that is no bitext, 1 unit or file in other languages"
    );
    assert!(BitextReader::new().read(root.path()).is_err());
    assert!(
        reader_of("en,nl")
            .include("*.po")
            .read(root.path())
            .is_err()
    );
}
