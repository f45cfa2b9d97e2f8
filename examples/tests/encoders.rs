//! `--encoder`, with a tiny model.

mod common;
#[path = "../../crates/encoder/tests/api/tiny.rs"]
mod tiny;

use std::{fs, process::Command};

/// What a program prints, or else what it says as it fails. The hub is out of reach.
fn run(command: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    tiny::write(&tiny::files(), &folder.path().join("model"));
    fs::write(
        folder.path().join("a.txt"),
        "ab ca b.\nabc cab bac cc aa.\n",
    )
    .unwrap();
    fs::write(
        folder.path().join("b.txt"),
        "ab ca c.\nabc cab bac cc bb.\n",
    )
    .unwrap();
    fs::write(
        folder.path().join("pairs.bitext"),
        "abc ||| cab\nabc . ||| cab .\n",
    )
    .unwrap();
    let mut words = command.split(' ');
    let mut program = Command::new(common::program(words.next().unwrap()));
    program.envs([("HF_HUB_OFFLINE", "1"), ("HF_HUB_CACHE", "cache")]);
    let output = program.args(words).current_dir(&folder).output().unwrap();
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout).unwrap()),
        false => Err(String::from_utf8(output.stderr).unwrap()),
    }
}

#[test]
fn the_three_programs_take_a_folder() {
    let beads = run("align_sentences a.txt b.txt --from lines --beads --encoder model");
    assert_eq!(beads.unwrap(), "0\t0\n1\t1\n");
    let links =
        |flags: &str| run(&format!("align_words pairs.bitext --probabilities{flags}")).unwrap();
    assert!(links(" --encoder model").starts_with("0-0:"));
    assert_ne!(links(" --encoder model"), links(""));
    assert!(
        run("lexicon pairs.bitext --min-frequency 1 --format tsv --encoder model")
            .unwrap()
            .contains("abc\tcab\t")
    );
}

#[test]
fn a_model_that_is_not_at_hand_or_of_no_use_is_refused() {
    for (command, expected) in [
        (
            "align_words pairs.bitext --encoder lab/none",
            "is not in cache, and the hub is set to offline",
        ),
        (
            "align_words pairs.bitext --encoder .",
            "it has no config.json",
        ),
        (
            "align_sentences a.txt b.txt --method wu --encoder model",
            "--encoder",
        ),
        (
            "lexicon pairs.bitext --method zhou --encoder model",
            "--encoder",
        ),
    ] {
        let message = run(command).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}
