//! Saved models keep the layout of their format version.

use std::{fs, path::Path};

use lexometry_termextract::{Result, Segmenter, TermClassifier};

#[test]
fn version_1_is_written_back_byte_for_byte() -> Result<()> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let copy = tempfile::NamedTempFile::new()?;

    let original = fixtures.join("segmenter-1.lxm");
    Segmenter::open(&original)?.save(&copy)?;
    assert_eq!(fs::read(&copy)?, fs::read(original)?);

    let original = fixtures.join("classifier-1.lxm");
    TermClassifier::open(&original)?.save(&copy)?;
    assert_eq!(fs::read(&copy)?, fs::read(original)?);
    Ok(())
}

#[test]
fn a_classifier_of_version_2_opens_and_is_written_back() -> Result<()> {
    let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/classifier-2.lxm");
    let copy = tempfile::NamedTempFile::new()?;
    TermClassifier::open(&original)?.save(&copy)?;
    assert_eq!(fs::read(&copy)?, fs::read(original)?);
    Ok(())
}
