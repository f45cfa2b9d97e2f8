//! From a span back to its file and its characters, and attributes from the file's path.

use lexometry_corpus_index::{Corpus, Format, Reader, Result, Source};

const TEXT: &str = "\u{feff}Çà et 猫\r\nfox\r\n\u{a0}\r\n\r\nan old\nfox 🦊 fox\n";

fn read(name: &str, text: &str, reader: Reader) -> Result<Corpus> {
    reader
        .keep_offsets(true)
        .read([Source::reader(name, text.as_bytes())])
}

/// What stands at the characters of each `fox`, if they are known.
fn foxes(corpus: &Corpus, source: &str) -> Vec<Option<String>> {
    let view = corpus.view();
    let spans = view.index().phrase(["fox"]).spans();
    let characters = spans.into_iter().map(|span| corpus.locate(span).characters);
    let source = source.trim_start_matches('\u{feff}');
    characters
        .map(|it| it.map(|it| source.chars().take(it.end).skip(it.start).collect()))
        .collect()
}

#[test]
fn characters_count_code_points_of_the_source() -> Result<()> {
    let (folder, all) = (tempfile::tempdir()?, vec![Some("fox".to_owned()); 3]);
    for format in [Format::Text, Format::Lines, Format::Tokens] {
        let corpus = read("a.txt", TEXT, Reader::new().format(format))?;
        corpus.save(folder.path().join("a.lxm"))?;
        let saved = Corpus::open(folder.path().join("a.lxm"))?;
        let joined = Corpus::join([&Corpus::from_segments(["no offsets"])?, &corpus])?;
        for corpus in [corpus, saved, joined] {
            assert_eq!(foxes(&corpus, TEXT), all);
        }
    }
    let record = read(
        "a.jsonl",
        r#"{"id": "one", "text": "\u00e9 fox"}"#,
        Reader::new(),
    )?;
    assert_eq!(foxes(&record, "é fox"), all[..1]);
    let place = record.locate(record.view().spans()[0]);
    assert_eq!(
        (&*place.document, place.file.as_deref()),
        ("one", Some("a.jsonl"))
    );
    Ok(())
}

#[test]
fn marked_up_text_has_no_characters() -> Result<()> {
    let corpus = read("a.xml", "<p>a <hi>fox</hi></p>", Reader::new())?;
    assert_eq!(foxes(&corpus, ""), [None]);
    Ok(())
}

#[test]
fn paths_give_attributes_to_the_files_that_fit() -> Result<()> {
    let files = [
        ("1990-a.txt", "one"),
        ("README", "two"),
        ("2001-a.txt", "three four"),
    ];
    let corpus =
        Reader::new().read(files.map(|(name, text)| Source::reader(name, text.as_bytes())))?;
    let view = corpus
        .with_path_attributes(&"{year}-{speaker}.txt".parse()?)?
        .view();
    let len = |condition| view.subcorpus([condition]).map(|it| it.len());
    assert_eq!(
        [len("year>=2000")?, len("speaker=a")?, len("year!=2001")?],
        [2, 3, 2]
    );
    let error = corpus
        .with_path_attributes(&"{year}.xml".parse()?)
        .unwrap_err();
    assert!(error.to_string().contains("1990-a.txt"));
    Ok(())
}
