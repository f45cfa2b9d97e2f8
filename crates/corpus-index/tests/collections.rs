//! Writing collections: changes, interruptions, damage, and long files.

use std::{
    fs,
    io::Write,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use lexometry_corpus_index::*;
use tempfile::TempDir;

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.texts()).unwrap();
        project
    }

    fn texts(&self) -> PathBuf {
        self.0.path().join("texts")
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("texts.lxc")
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.texts().join(name), text).unwrap();
        self.texts().join(name)
    }

    fn indexer(&self) -> Indexer {
        Indexer::new(self.path())
    }

    fn open(&self) -> Collection {
        Collection::open(self.path()).unwrap()
    }

    fn files(&self, extension: &str) -> Vec<PathBuf> {
        let all = fs::read_dir(self.path())
            .unwrap()
            .map(|it| it.unwrap().path());
        let mut files: Vec<_> = all
            .filter(|it| it.extension().is_some_and(|it| it == extension))
            .collect();
        files.sort();
        files
    }

    fn assert_is_like_its_files(&self, reader: &Reader) {
        let (found, expected) = (
            self.open().to_corpus().unwrap(),
            reader.read([self.texts()]).unwrap(),
        );
        assert_eq!(found.document_count(), expected.document_count());
        assert!(found.sentences().eq(expected.sentences()));
        for (segment, id) in expected.segments().zip((0..).map(SegmentId)) {
            let describe = |corpus: &Corpus| {
                let values = expected
                    .attributes()
                    .iter()
                    .map(|it| corpus.attribute(it.name()).unwrap().value(id));
                format!(
                    "{:?} {} {:?}",
                    corpus.locate(segment),
                    corpus.text(segment),
                    Vec::from_iter(values)
                )
            };
            assert_eq!(describe(&found), describe(&expected));
        }
    }
}

fn text_of(collection: &Collection) -> String {
    let corpus = collection.to_corpus().unwrap();
    corpus.text(Span::at(Position(0), corpus.len()))
}

#[test]
fn indexing_again_does_only_what_has_changed() {
    let project = Project::new();
    let (first, second) = (
        project.write("b.txt", "bee"),
        project.write("d.txt", "deer"),
    );
    assert_eq!(project.indexer().add([project.texts()]).unwrap().added, 2);
    let (before, shards) = (project.open(), project.files("lxm"));
    // A file that is saved again unchanged, or named in another way, is still the same.
    project.write("b.txt", "bee");
    let changes = project
        .indexer()
        .add([project.texts().join("../texts/b.txt"), second])
        .unwrap();
    assert_eq!((changes.unchanged, project.files("lxm")), (2, shards));
    project.write("a.txt", "ant");
    project.write("d.txt", "duck");
    fs::remove_file(first).unwrap();
    let changes = project.indexer().add([project.texts()]).unwrap();
    assert_eq!(
        (changes.added, changes.replaced, changes.missing),
        (1, 1, 1)
    );
    assert_eq!(text_of(&project.open()), "ant bee duck");
    let mut update = project.indexer().lock().unwrap();
    assert_eq!(update.prune(), 1);
    update.commit().unwrap();
    assert_eq!(
        (text_of(&project.open()), project.files("lxm").len()),
        ("ant duck".into(), 1)
    );
    assert_eq!(text_of(&before), "bee deer");
}

#[test]
fn compacting_drops_removed_documents_and_keeps_empty_ones() {
    let project = Project::new();
    for (name, text) in [("c.txt", "cat"), ("a.txt", ""), ("b.txt", "secret")] {
        project.write(name, text);
    }
    project.indexer().add([project.texts()]).unwrap();
    project
        .indexer()
        .add([project.write("bb.txt", "bat")])
        .unwrap();
    let mut update = project.indexer().lock().unwrap();
    assert_eq!(
        update.remove("e.txt").unwrap_err().kind(),
        ErrorKind::Parameter
    );
    update.remove(project.texts().join("b.txt")).unwrap();
    update.compact().unwrap();
    assert_eq!(update.commit().unwrap().compacted, 2);
    let ([shard], collection) = (&project.files("lxm")[..], project.open()) else {
        panic!("one shard is left")
    };
    assert_eq!(Corpus::open(shard).unwrap().view().id("secret"), None);
    assert_eq!(
        (text_of(&collection), collection.document_count()),
        ("bat cat".into(), 3)
    );
    let mut update = project.indexer().lock().unwrap();
    update.remove(project.texts()).unwrap();
    update.commit().unwrap();
    assert_eq!(
        (project.open().len(), project.open().document_count()),
        (0, 0)
    );
}

#[test]
fn a_collection_keeps_its_language_and_refuses_another() {
    let project = Project::new();
    let speaking = |tag: &str| {
        project
            .indexer()
            .reader(Reader::new().language(tag.parse().unwrap()))
    };
    speaking("fr")
        .add([project.write("a.txt", "l'eau")])
        .unwrap();
    project
        .indexer()
        .add([project.write("b.txt", "d'eau")])
        .unwrap();
    assert_eq!(project.open().frequency("eau"), 2);
    let refusal = speaking("de")
        .add([project.write("c.txt", "Wasser")])
        .unwrap_err();
    assert!(refusal.to_string().contains("`fr`"), "{refusal}");
    let refusal = Indexer::new(project.texts()).lock().unwrap_err();
    assert!(
        refusal.to_string().contains("neither a collection"),
        "{refusal}"
    );
}

#[test]
fn an_interrupted_file_goes_on_from_its_last_shard() {
    let project = Project::new();
    let sentence = |number| format!("<s>\nword{number}\tX\n</s>\n");
    let sentences: String = (0..40).map(sentence).collect();
    project.write(
        "a.vrt",
        format!("<text id=\"long\" year=\"1\">\n{sentences}</text>\n"),
    );
    let indexer = project.indexer().memory(2_000);
    let path = project.path();
    let stop_later = move |_: &str, _: usize, _: usize| match fs::read_dir(&path).unwrap().count() {
        ..5 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let stopped = indexer
        .clone()
        .reader(Reader::new().progress(stop_later))
        .add([project.texts()]);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(
        Collection::open(project.path())
            .unwrap_err()
            .to_string()
            .contains("nothing has been committed")
    );
    let finished = project.files("lxm");
    indexer.add([project.texts()]).unwrap();
    let all = project.files("lxm");
    assert!(
        finished.len() > 1
            && all.len() > finished.len()
            && finished.iter().all(|it| all.contains(it))
    );
    assert!(project.files("journal").is_empty());
    project.assert_is_like_its_files(&Reader::new());
}

#[test]
fn shards_built_apart_are_committed_at_once() {
    let project = Project::new();
    for name in ["a", "b", "c"] {
        project.write(&format!("{name}.txt"), name);
    }
    let mut update = project.indexer().lock().unwrap();
    let files = update.plan([project.texts()]).unwrap();
    for share in files.chunks(2).rev() {
        let batch = project.indexer().build(share).unwrap();
        assert_eq!(project.indexer().build(share).unwrap(), batch);
        update
            .include(Batch::from_bytes(&batch.to_bytes().unwrap()).unwrap())
            .unwrap();
        update.include(batch).unwrap();
    }
    let changes = update.commit().unwrap();
    assert_eq!(
        (changes.added, changes.replaced, project.files("lxm").len()),
        (3, 0, 2)
    );
    project.assert_is_like_its_files(&Reader::new());
}

#[test]
fn a_lost_shard_is_named_and_made_up_for() {
    let flip_a_bit = |shard: &Path| {
        let mut bytes = fs::read(shard).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(shard, bytes).unwrap();
        fs::File::open(shard)
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
    };
    let faults: [&dyn Fn(&Path); 3] = [
        &|it| fs::remove_file(it).unwrap(),
        &|it| fs::write(it, &fs::read(it).unwrap()[..200]).unwrap(),
        &flip_a_bit,
    ];
    for fault in faults {
        let project = Project::new();
        project
            .indexer()
            .add([project.write("a.txt", "one two")])
            .unwrap();
        let shard = project.files("lxm").remove(0);
        fault(&shard);
        let error = Collection::open(project.path()).unwrap_err();
        assert_eq!(
            (error.kind(), error.place().file.as_deref()),
            (ErrorKind::Damaged, shard.to_str())
        );
        assert_eq!(
            project.indexer().add([project.texts()]).unwrap().replaced,
            1
        );
        assert_eq!(project.open().len(), 2);
    }
}

#[test]
fn saved_corpora_and_streams_can_be_added() {
    let project = Project::new();
    let saved = project.0.path().join("old.lxm");
    Corpus::from_documents([("x", "old text"), ("y", "")])
        .unwrap()
        .save(&saved)
        .unwrap();
    for text in ["first", "second"] {
        project
            .indexer()
            .add([Source::reader("stdin", text.as_bytes())])
            .unwrap();
    }
    project.indexer().add([saved]).unwrap();
    assert_eq!(
        (text_of(&project.open()), project.open().document_count()),
        ("old text first second".into(), 4)
    );
}

/// A word with so much space after it that a few hundred lines fill several pieces of a file.
fn filler() -> String {
    "é".to_owned() + &" ".repeat(10_000)
}

#[test]
fn long_files_are_read_in_pieces_without_a_trace() {
    type Record = fn(usize, &str) -> String;
    let formats: [(&str, &str, Record, &str); 6] = [
        (
            "a.txt",
            "\u{feff}",
            |n, it| format!("Word{n}.\r\n{it}\r\n\r\n"),
            "",
        ),
        (
            "b.jsonl",
            "",
            |n, it| format!("{{\"text\": \"word{n} {it}\", \"n\": {n}}}\n"),
            "",
        ),
        (
            "c.json",
            "[",
            |n, it| format!("{{\"text\": \"word{n}, ] \\\" {it}\"}},\n"),
            "\"end\"]",
        ),
        (
            "d.csv",
            "Title\nn;text\n",
            |n, it| format!("{n};\"word{n} \"\"\n{it}\"\n"),
            "",
        ),
        (
            "e.conllu",
            "# global.columns = FORM UPOS\n# newdoc\n# n = 1\n",
            |n, it| format!("# text = {it}\nword{n}\tX\n\n"),
            "",
        ),
        (
            "f.vrt",
            "<!-- #vrt positional-attributes: tag word -->\n<text n=\"1\">\n",
            |n, it| format!("<s>\nX\tword{n}\nY\t{it}\n</s>\n"),
            "</text>\n",
        ),
    ];
    for (name, head, record, tail) in formats {
        let (project, filler) = (Project::new(), filler());
        let text = format!(
            "{head}{}{tail}",
            String::from_iter((0..460).map(|n| record(n, &filler)))
        );
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
        packed.write_all(text.as_bytes()).unwrap();
        project.write(&format!("{name}.gz"), packed.finish().unwrap());
        let reader = Reader::new()
            .keep_offsets(true)
            .tokenizer(tokenizer::WhiteSpace);
        project
            .indexer()
            .reader(reader.clone())
            .memory(20_000)
            .add([project.texts()])
            .unwrap();
        project.assert_is_like_its_files(&reader);
        let corpus = project.open().to_corpus().unwrap();
        let is_last = |at: &Position| corpus.word(*at).contains("ord459");
        let last = Span::at(Position(0), corpus.len())
            .positions()
            .find(is_last)
            .unwrap();
        let (place, byte) = (
            corpus.locate(Span::at(last, 1)),
            text.find("ord459").unwrap() - 1,
        );
        assert_eq!(place.line, text[..byte].matches('\n').count() + 1, "{name}");
        assert!(project.open().shards().len() > 1, "{name}");
        if name == "a.txt" {
            assert_eq!(place.bytes.unwrap().start, byte);
            assert_eq!(
                place.characters.unwrap().start,
                text[..byte].chars().count() - 1
            );
        }
    }
}

#[test]
fn a_fault_far_into_a_file_has_its_line() {
    let lines = format!("{}\n", filler()).repeat(500);
    let bytes = [lines.as_bytes(), b"caf\xe9\n"].concat();
    let error = Reader::new()
        .format(Format::Tokens)
        .read([Source::reader("a", &bytes[..])])
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.place().line),
        (ErrorKind::Decoding, Some(501))
    );
}

#[test]
fn a_collection_of_format_1_opens() {
    let collection = Collection::open("tests/fixtures/collection-1.lxc").unwrap();
    assert_eq!(
        (collection.shards().len(), text_of(&collection)),
        (2, "Tea is ready. More tea?".into())
    );
}
