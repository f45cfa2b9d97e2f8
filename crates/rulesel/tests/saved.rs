//! Saved models: the files of each format version open, and damaged ones never cause a panic.

use std::path::PathBuf;

use lexometry_base::envelope::{Archive, Kind, Writer};
use lexometry_corpus_index::Corpus;
use lexometry_rulesel::{
    Cart, Classes, Labels, LogisticModel, LogisticRegression, Numbers, Pruning, Result, Table,
    Tagger, Tree, Vectors,
};

fn fixture(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

fn table() -> Table {
    let table = Table::new().categorical("word", ["a", "b", "b"]).unwrap();
    table.numeric("size", [2.0, 1.0, 2.0]).unwrap()
}

fn vectors() -> Vectors {
    Vectors::dense(&ndarray::array![[-1.0], [1.0]]).unwrap()
}

fn treebank() -> Corpus {
    let corpus = Corpus::from_segments(["the run", "we run"].repeat(12)).unwrap();
    corpus
        .with_layer("pos", ["DET", "NOUN", "PRON", "VERB"].repeat(12))
        .unwrap()
}

const FILES: [(&str, &str, &str); 4] = [
    ("classes-1.lxm", "classification tree", "tree"),
    ("numbers-1.lxm", "regression tree", "tree"),
    ("logistic-1.lxm", "logistic regression", "model"),
    ("tagger-1.lxm", "tagger", "tagger"),
];

/// Opens the model of one of the `FILES` and says what it predicts.
fn answers(file: usize, path: PathBuf) -> Result<String> {
    Ok(match file {
        0 => {
            let tree = Tree::<Classes>::open(path)?;
            assert_eq!(tree.rules().count(), tree.leaves());
            tree.prune(&table(), &Labels::new(["x", "y", "z"]))?
                .write_dot(Vec::new())?;
            tree.predict(&table())?.concat()
        }
        1 => format!("{:?}", Tree::<Numbers>::open(path)?.predict(&table())?),
        2 => LogisticModel::open(path)?.predict(&vectors())?.concat(),
        _ => Tagger::open(path)?
            .tag(&treebank())?
            .view()
            .layer("pos")?
            .frequency("VERB")
            .to_string(),
    })
}

const ANSWERS: [&str; 4] = ["xyz", "[1.0, 2.0, 9.0]", "xy", "12"];

#[test]
fn models_survive_saving() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = |file: usize| folder.path().join(FILES[file].0);
    let cart = Cart::new().pruning(Pruning::None);
    cart.classify(&table(), &Labels::new(["x", "y", "z"]))?
        .save(path(0))?;
    cart.regress(&table(), &[1.0, 2.0, 9.0])?.save(path(1))?;
    LogisticRegression::new()
        .fit(&vectors(), &Labels::new(["x", "y"]))?
        .save(path(2))?;
    Tagger::trainer()
        .min_frequency(20)
        .train(&treebank())?
        .save(path(3))?;
    for (file, expected) in ANSWERS.into_iter().enumerate() {
        assert_eq!(answers(file, path(file))?, expected);
        assert!(answers((file + 1) % FILES.len(), path(file)).is_err());
    }
    Ok(())
}

#[test]
fn files_of_version_1_open() {
    for (file, expected) in ANSWERS.into_iter().enumerate() {
        assert_eq!(answers(file, fixture(FILES[file].0)).unwrap(), expected);
    }
}

#[test]
fn damage_behind_a_good_checksum_is_refused_or_harmless() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("damaged.lxm");
    for (file, (name, kind, section)) in FILES.into_iter().enumerate() {
        let kind = Kind::new(kind, 1);
        let intact = Archive::open(fixture(name), kind)
            .unwrap()
            .array::<u8>(section)
            .unwrap()
            .to_vec();
        let refused = (0..intact.len())
            .step_by(intact.len() / 150 * 2 + 1)
            .filter(|&place| {
                let mut bytes = intact.clone();
                bytes[place] ^= 0x45;
                Writer::new(kind)
                    .array(section, &bytes)
                    .save(&path)
                    .unwrap();
                answers(file, path.clone()).is_err()
            });
        assert!(refused.count() > 0);
    }
}

#[test]
fn version_1_is_written_back_byte_for_byte() -> Result<()> {
    let copy = tempfile::NamedTempFile::new()?;
    // Taggers are now written in version 2.
    for (file, (name, _, _)) in FILES[..3].iter().enumerate() {
        let original = fixture(name);
        match file {
            0 => Tree::<Classes>::open(&original)?.save(&copy)?,
            1 => Tree::<Numbers>::open(&original)?.save(&copy)?,
            _ => LogisticModel::open(&original)?.save(&copy)?,
        }
        assert_eq!(std::fs::read(&copy)?, std::fs::read(original)?, "{name}");
    }
    Ok(())
}

#[test]
fn taggers_of_version_2_have_lemmas_and_those_of_version_1_none() -> Result<()> {
    let lemmas = ["the", "running", "I", "run"].repeat(12);
    let trained = Tagger::trainer()
        .min_frequency(20)
        .train(&treebank().with_layer("lemma", lemmas)?)?;
    let copy = tempfile::NamedTempFile::new()?;
    trained.save(&copy)?;
    assert_eq!(Tagger::open(&copy)?, trained);
    let tagged = |name| Tagger::open(fixture(name))?.tag(&treebank());
    assert_eq!(
        tagged("tagger-2.lxm")?
            .view()
            .layer("lemma")?
            .frequency("running"),
        12
    );
    assert!(tagged("tagger-1.lxm")?.layers().eq(["word", "pos"]));
    Ok(())
}
