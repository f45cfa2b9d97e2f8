//! Each kind of saved file with some bytes changed and its checksums mended, opened and then used.
//! The first byte picks the kind, and each three after it are a place and a new byte.
#![no_main]

use std::{path::Path, sync::LazyLock};

use lexometry::{
    alignment::WordModel,
    lexicon::MorphologyModel,
    prelude::*,
    rulesel::{Classes, LogisticModel, Numbers, Tagger, Tree},
    termextract::{Ranking, TermClassifier},
};

macro_rules! fixture {
    ($folder:literal, $name:literal) => {
        include_bytes!(concat!("../../crates/", $folder, "/tests/fixtures/", $name))
    };
}

static TEXT: LazyLock<Corpus> =
    LazyLock::new(|| Corpus::from_segments(["the house of a dog", "打开文件"]).unwrap());

type Use = fn(&Path);
const KINDS: &[(&[u8], Use)] = &[
    (fixture!("corpus-index", "corpus-1.lxm"), |path| {
        Corpus::open(path)
            .iter()
            .for_each(|it| use_text(&it.into()))
    }),
    (fixture!("corpus-index", "corpus-2.lxm"), |path| {
        Corpus::open(path)
            .iter()
            .for_each(|it| use_text(&it.into()))
    }),
    (
        fixture!("corpus-index", "collection-1.lxc/manifest"),
        use_manifest,
    ),
    (fixture!("rulesel", "tagger-2.lxm"), |path| {
        drop(Tagger::open(path).map(|tagger| tagger.tag(&TEXT)))
    }),
    (fixture!("rulesel", "classes-1.lxm"), |path| {
        drop(Tree::<Classes>::open(path).map(|tree| (tree.to_string(), tree.importances().len())))
    }),
    (fixture!("rulesel", "numbers-1.lxm"), |path| {
        drop(Tree::<Numbers>::open(path).map(|tree| tree.rules().count()))
    }),
    (fixture!("rulesel", "logistic-1.lxm"), |path| {
        drop(LogisticModel::open(path))
    }),
    (fixture!("rulesel", "tagger-1.lxm"), |path| {
        drop(Tagger::open(path).map(|tagger| tagger.tag(&TEXT)))
    }),
    (fixture!("termextract", "segmenter-1.lxm"), |path| {
        drop(Segmenter::open(path).map(|segmenter| segmenter.split("打开文件的").len()))
    }),
    (fixture!("termextract", "classifier-1.lxm"), |path| {
        drop(TermClassifier::open(path).map(|it| {
            TermExtractor::new()
                .ranking(Ranking::Classifier(it))
                .extract(&*TEXT)
        }));
    }),
    (fixture!("alignment", "word-model-1.lxm"), |path| {
        drop(
            WordModel::open(path)
                .map(|model| model.align(&Bitext::new(TEXT.clone(), TEXT.clone()).unwrap())),
        )
    }),
    (fixture!("lexicon", "dictionary-1.lxm"), |path| {
        drop(Dictionary::open(path).map(|it| {
            (
                it.matching("*").map(|all| all.len()),
                it.near("中文", 1).map(|all| all.len()),
                it.containing("中").map(|all| all.len()),
            )
        }))
    }),
    (fixture!("lexicon", "thesaurus-1.lxm"), |path| {
        drop(
            Thesaurus::open(path)
                .map(|it| (it.expand("keyword").len(), it.write_skos(std::io::sink()))),
        )
    }),
    (fixture!("lexicon", "morphology-1.lxm"), |path| {
        drop(MorphologyModel::open(path).map(|model| model.classify("打开")))
    }),
];

/// Puts a manifest beside the shards of the fixture, and then reads and writes the collection.
fn use_manifest(manifest: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../crates/corpus-index/tests/fixtures/collection-1.lxc");
    for file in fixture.read_dir().unwrap().flatten() {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    std::fs::copy(manifest, folder.path().join("manifest")).unwrap();
    Collection::open(folder.path()).iter().for_each(use_text);
    drop(Indexer::new(folder.path()).lock().and_then(|mut update| {
        update.add([Source::reader("more", "More tea.".as_bytes())])?;
        update.compact()?;
        update.commit()
    }));
    Collection::open(folder.path()).iter().for_each(use_text);
}

fn use_text(text: &Collection) {
    for query in [
        Query::parse("le *"),
        Query::cql("<text> []"),
        Query::cql("[pos='DET']"),
        Query::fuzzy("chat", Fuzzy::new(1)),
    ] {
        if let Ok(hits) = query.and_then(|query| query.find(text)?.sort_by([Key::Left])) {
            hits.lines()
                .for_each(|line| _ = (line.to_string(), line.location()));
            drop((
                hits.frequencies_by_attribute("genre"),
                Collocates::new().of(text, &hits),
            ));
        }
    }
    drop((
        Ngrams::new()
            .min_frequency(1)
            .find(text)
            .map(|all| all.iter().count()),
        text.to_corpus().map(|corpus| Corpus::join([&corpus])),
    ));
}

/// Sets each section's checksum, and then the table's and the header's. See docs/formats.md for the
/// layout.
fn mend_checksums(file: &mut [u8], table_end: usize) {
    let number =
        |file: &[u8], at: usize| u64::from_le_bytes(file[at..at + 8].try_into().unwrap()) as usize;
    let set = |file: &mut [u8], at: usize, covered: std::ops::Range<usize>| {
        let checksum = crc32fast::hash(&file[covered]);
        file[at..at + 4].copy_from_slice(&checksum.to_le_bytes());
    };
    let (mut entry, mut start) = (72, table_end.next_multiple_of(8));
    while entry < table_end {
        entry += 8 + number(file, entry);
        let end = start + number(file, entry);
        set(file, entry + 8, start..end);
        (entry, start) = (entry + 12, end.next_multiple_of(8));
    }
    set(file, 56, 64..table_end);
    file[60..64].fill(0);
    set(file, 60, 0..64);
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    static FILE: LazyLock<tempfile::NamedTempFile> =
        LazyLock::new(|| tempfile::NamedTempFile::new().unwrap());
    let Some((&choice, changes)) = data.split_first() else {
        return;
    };
    let (fixture, open_and_use) = KINDS[usize::from(choice) % KINDS.len()];
    let mut file = fixture.to_vec();
    let table_end = 64 + u32::from_le_bytes(file[52..56].try_into().unwrap()) as usize;
    for &[low, high, byte] in changes.as_chunks().0 {
        file[table_end
            + usize::from(u16::from_le_bytes([low, high])) % (fixture.len() - table_end)] = byte;
    }
    mend_checksums(&mut file, table_end);
    std::fs::write(FILE.path(), file).unwrap();
    open_and_use(FILE.path());
});
