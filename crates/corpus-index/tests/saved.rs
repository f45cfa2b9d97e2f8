//! Saved corpora come back whole, and spoilt ones are refused.

use std::{fs, io};

use lexometry_base::{
    envelope::{Kind, Writer},
    replace_file,
};
use lexometry_corpus_index::{
    Case, Corpus, ErrorKind, Language, Position, Reader, Result, Source, Span, View,
};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/corpus-1.lxm");

fn sample() -> Corpus {
    let conllu = "# genre = news\n1-2\tDu\t_\t_\t_\t_\t_\t_\t_\t_\n1\tDe\tde\tADP\t_\t_\t0\troot\t_\t_\n2\tle\tle\tDET\t_\t_\t1\tdet\t_\t_\n";
    let sources = [
        Source::reader("a.txt", "Le chat.\nLe 猫.".as_bytes()),
        Source::reader("b.conllu", conllu.as_bytes()),
    ];
    Reader::new()
        .language(Language::FRENCH)
        .keep_offsets(true)
        .read(sources)
        .unwrap()
}

fn everything(corpus: &Corpus) -> String {
    let (view, tags) = (corpus.view(), corpus.view().layer("pos").unwrap());
    let sentences: Vec<_> = corpus
        .sentences()
        .map(|it| (corpus.text(it), corpus.locate(it), tags.phrase(it)))
        // Format 1 kept no characters.
        .map(|(text, mut place, tags)| {
            place.characters = None;
            (text, place, tags)
        })
        .collect();
    let news: Vec<Span> = view
        .with_attribute("genre", ["news"])
        .unwrap()
        .segments()
        .collect();
    let found = view.index().phrase(["le"]).spans();
    format!(
        "{:?}",
        (
            (corpus.document_count(), corpus.segment_count()),
            corpus.view().layer("lemma").unwrap().frequency("le"),
            corpus.language(),
            corpus.tokenizer(),
            sentences,
            news,
            found,
            view.index().lcp()
        )
    )
}

#[test]
#[allow(unsafe_code)]
fn opening_and_mapping_give_back_everything() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.lxm");
    sample().save(&path).unwrap();
    // SAFETY: nobody else knows this file.
    let mapped = unsafe { Corpus::map(&path) };
    for corpus in [
        Corpus::open(&path),
        Corpus::read(&path),
        mapped,
        Corpus::open(FIXTURE),
    ] {
        assert_eq!(everything(&corpus.unwrap()), everything(&sample()));
    }
    let empty = folder.path().join("empty.lxm");
    Corpus::from_segments([""; 0])
        .unwrap()
        .save(&empty)
        .unwrap();
    assert_eq!(
        Corpus::open(&empty)
            .unwrap()
            .view()
            .index()
            .phrase(["a"])
            .frequency(),
        0
    );
}

#[test]
fn spoilt_files_get_an_error_that_says_how() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.lxm");
    let good = fs::read(FIXTURE).unwrap();
    let open = |bytes: &[u8]| {
        fs::write(&path, bytes)
            .map(|()| Corpus::open(&path))
            .unwrap()
    };
    for at in (8..good.len()).step_by(13) {
        assert!(is_refused(open(&good[..at]), "cut short"));
        let mut bytes = good.clone();
        bytes[at] ^= 1;
        assert!(is_refused(open(&bytes), "is damaged"), "byte {at}");
    }
    let suffixes: Vec<u8> = sample()
        .view()
        .index()
        .suffixes()
        .iter()
        .flat_map(|it| it.0.to_le_bytes())
        .collect();
    let (mut swapped, at) = (
        good.clone(),
        good.windows(suffixes.len())
            .position(|it| it == suffixes)
            .unwrap(),
    );
    swapped[at..at + 8].rotate_left(4);
    assert!(is_refused(open(&swapped), "is damaged"));
    assert!(is_refused(open(b"just some text"), "not a file saved"));

    Writer::new(Kind::new("corpus", 99)).save(&path).unwrap();
    assert!(is_refused(Corpus::open(&path), "format 99, newer"));
    Writer::new(Kind::new("tagger", 1)).save(&path).unwrap();
    assert!(is_refused(Corpus::open(&path), "holds a saved tagger"));
}

#[test]
fn a_failed_save_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.lxm");
    fs::write(&path, "old").unwrap();
    let failed = replace_file(&path, |out| {
        out.write_all(&[0; 100_000])
            .and(Err(io::Error::other("disk full")))
    });
    assert!(failed.is_err());
    assert_eq!(
        (
            fs::read(&path).unwrap(),
            fs::read_dir(folder.path()).unwrap().count()
        ),
        (b"old".to_vec(), 1)
    );
}

fn is_refused(opened: Result<Corpus>, reason: &str) -> bool {
    opened.is_err_and(|error| {
        error.kind() == ErrorKind::Damaged && error.to_string().contains(reason)
    })
}

/// It has every section: tags as planes, many lemmas, elements, relations and offsets.
fn annotated_sample() -> Result<Corpus> {
    let mut vrt = String::from(
        "<!-- #vrt positional-attributes: word lemma pos head deprel -->\n<text year=\"1999\">\n\
         <s>\n<name type=\"place\">\nBern\tBern\tPROPN\t2\tnsubj\n</name>\ngrew\tgrow\tVERB\t0\troot\n</s>\n<s>\n",
    );
    vrt.extend((0..260).map(|number| format!("w\t{number}\tX\t0\tdep\n")));
    vrt += "</s>\n</text>\n";
    let sources = [
        Source::reader("a.vrt", vrt.as_bytes()),
        Source::reader("b.txt", "Çà BERN.".as_bytes()),
    ];
    Reader::new().keep_offsets(true).read(sources)
}

#[test]
fn a_file_of_version_2_opens_whole() -> Result<()> {
    let path = FIXTURE.replace("corpus-1", "corpus-2");
    let corpus = Corpus::open(path)?;
    let (view, written) = (corpus.view(), corpus.view().case(Case::Written));
    let original = annotated_sample()?.view().case(Case::Written);
    for layer in ["word", "lemma", "pos", "head", "deprel"] {
        let all = |view: &View| view.layer(layer).map(|it| it.phrase(it.spans()[0]));
        assert_eq!(all(&written)?, all(&original)?);
    }
    let name = corpus.elements("name")?.spans()[0];
    assert_eq!(
        corpus.element_attribute("name", "type")?.value_of(name),
        Some("place")
    );
    assert_eq!(view.subcorpus(["year<2000"])?.len(), 262);
    assert_eq!(corpus.relations()?.heads()(name.start), Some(name.end));

    let places = |view: View, value| {
        let candidates = view.candidates(view.id(value)).unwrap();
        candidates.positions().collect::<Vec<_>>()
    };
    assert_eq!(places(written.layer("lemma")?, "259"), [Position(261)]);
    let shouted = Span::at(places(written.clone(), "BERN")[0], 1);
    assert_eq!(corpus.locate(shouted).characters, Some(3..7));
    let (tags, mut verbs) = (view.layer("pos")?, [!0]);
    tags.value_masks(|tag| Some(tag) == tags.id("VERB"))
        .unwrap()
        .retain(0, &mut verbs);
    assert_eq!(verbs, [0b10]);
    Ok(())
}
