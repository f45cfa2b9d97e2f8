//! Files of version 1 come out of opening and saving with every byte as it was.

use std::{fs, path::Path};

use lexometry_lexicon::{Dictionary, MorphologyModel, Result, Thesaurus};

#[track_caller]
fn assert_unchanged(fixture: &str, copy: impl Fn(&Path, &Path) -> Result<()>) {
    let fixture = Path::new("tests/fixtures").join(fixture);
    let file = tempfile::NamedTempFile::new().unwrap();
    copy(&fixture, file.path()).unwrap();
    assert!(
        fs::read(&file).unwrap() == fs::read(&fixture).unwrap(),
        "{fixture:?}"
    );
}

#[test]
fn a_morphology_model_of_each_learner_keeps_its_bytes() {
    for fixture in [
        "morphology-1.lxm",
        "morphology-crf-1.lxm",
        "morphology-bayes-1.lxm",
    ] {
        assert_unchanged(fixture, |from, to| MorphologyModel::open(from)?.save(to));
    }
}

#[test]
fn a_dictionary_keeps_its_bytes() {
    assert_unchanged("dictionary-1.lxm", |from, to| {
        Dictionary::open(from)?.save(to)
    });
}

#[test]
fn a_thesaurus_keeps_its_bytes() {
    assert_unchanged("thesaurus-1.lxm", |from, to| {
        Thesaurus::open(from)?.save(to)
    });
}
