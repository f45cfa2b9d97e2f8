//! The programs `lookup` and `morphology`, on a small dictionary and labels that a model wrote.

use std::{fs, process::Command};

use tempfile::TempDir;

const FILES: [(&str, &str); 6] = [
    (
        "cedict.txt",
        "書桌 书桌 [shu1 zhuo1] /desk/\n餐桌 餐桌 [can1 zhuo1] /dining table/\n\
         保證 保证 [bao3 zheng4] /guarantee/to ensure/\n",
    ),
    ("variants.tsv", "證\t証\n"),
    (
        "characters.csv",
        "word,pos,gloss\n吃,動,eat\n買,動,buy\n賣,動,sell\n飯,名,rice\n菜,名,dish\n肉,名,meat\n",
    ),
    (
        "labels.csv",
        "word,type\n吃飯,verb-object\n買菜,verb-object\n賣肉,verb-object\n吃菜,verb-object\n\
         飯菜,parallel\n菜肉,parallel\n肉飯,parallel\n菜飯,parallel\n",
    ),
    ("words.txt", "買肉\n\n肉菜\tnote\n"),
    (
        "votes.csv",
        "word,A,B,C\n文物,x,y,y\n財富,x,x,x\n衣櫃,x,y,\n",
    ),
];
const TRAIN: &str = "--dictionary characters.csv --train labels.csv";

/// A folder with the files, in which programs run.
struct Folder(TempDir);

struct Run {
    succeeded: bool,
    out: String,
    notes: String,
}

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in FILES {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    fn run(&self, command: &str) -> Run {
        let mut words = command.split_whitespace();
        let programs = std::env::current_exe()
            .unwrap()
            .with_file_name("../examples");
        let output = Command::new(programs.join(words.next().unwrap()))
            .args(words.chain(["--format", "tsv"]))
            .current_dir(&self.0)
            .output()
            .expect("build the programs first: cargo build --examples");
        Run {
            succeeded: output.status.success(),
            out: String::from_utf8(output.stdout).unwrap(),
            notes: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    /// The cells of a column, below the header.
    fn column(&self, column: usize) -> Vec<&str> {
        let rows = self.out.lines().skip(1);
        rows.map(|row| row.split('\t').nth(column).unwrap())
            .collect()
    }
}

#[test]
fn lookup_prints_every_field() {
    let run = Folder::new().run("lookup 保证 --dictionary cedict.txt");
    let header = "headword\tvariants\treadings\tpos\tfrequency\tglosses\n";
    let row = "保證\t保证\tbao3 zheng4\t\t\tguarantee / to ensure\n";
    assert_eq!(run.out, [header, row].concat());
}

#[test]
fn lookup_finds_entries_in_each_way() {
    let folder = Folder::new();
    for (query, expected) in [
        ("书桌", "書桌"),
        ("书桌 --by exact", ""),
        ("保 --by prefix", "保證"),
        ("?桌 --by wildcard", "書桌 餐桌"),
        ("证 --by substring", "保證"),
        ("table --by gloss", "餐桌"),
        ("餐桌 --fuzzy 1", "餐桌 書桌"),
        ("保証", ""),
        ("保証 --variants variants.tsv", "保證"),
        ("肉 書桌 --dictionary characters.csv", "肉 書桌"),
    ] {
        let run = folder.run(&format!("lookup {query} --dictionary cedict.txt"));
        assert!(run.succeeded, "{query}: {}", run.notes);
        assert_eq!(run.column(0).join(" "), expected, "{query}");
    }
}

#[test]
fn lookup_saves_a_dictionary_with_its_variants() {
    let folder = Folder::new();
    let saved = folder.run("lookup --dictionary cedict.txt --variants variants.tsv --save d.lxm");
    assert!(saved.notes.contains("saved 3 entries"));
    assert_eq!(
        folder.run("lookup 保証 --dictionary d.lxm").column(0),
        ["保證"]
    );
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::new();
    for (command, cause) in [
        ("lookup a --dictionary missing.txt", "missing.txt"),
        (
            "lookup a --dictionary cedict.txt --fuzzy 3",
            "edit distance is 3",
        ),
        ("morphology words.txt --model cedict.txt", "cedict.txt"),
        (
            "morphology words.txt --dictionary cedict.txt --train labels.csv",
            "single characters",
        ),
    ] {
        let run = folder.run(command);
        assert!(
            !run.succeeded && run.notes.contains(cause),
            "{command}: {}",
            run.notes
        );
    }
}

#[test]
fn morphology_classifies_the_same_from_a_saved_model() {
    let folder = Folder::new();
    let trained = folder.run(&format!(
        "morphology words.txt {TRAIN} --save m.lxm --probabilities"
    ));
    assert!(
        trained
            .out
            .starts_with("word\ttype\tprobability\tparallel\tverb-object\n")
    );
    assert_eq!(trained.column(0), ["買肉", "肉菜"]);
    assert_eq!(trained.column(1), ["verb-object", "parallel"]);
    let applied = folder.run("morphology words.txt --model m.lxm --probabilities");
    assert_eq!(applied.out, trained.out);
}

#[test]
fn morphology_names_a_bad_line_and_prints_the_rest() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("words.txt"), "買肉\n\n圖書館\n肉菜\n").unwrap();
    let run = folder.run(&format!("morphology words.txt {TRAIN}"));
    assert!(!run.succeeded);
    assert_eq!(run.column(0), ["買肉", "肉菜"]);
    assert!(run.notes.contains("words.txt:3: `圖書館`") && run.notes.contains("1 of 3 words"));
}

#[test]
fn morphology_cross_validates() {
    let run = Folder::new().run(&format!("morphology {TRAIN} --cross-validate 2"));
    assert_eq!(
        run.column(1),
        [["verb-object"; 4], ["parallel"; 4]].concat()
    );
    assert!(run.notes.contains("precision"), "{}", run.notes);
}

#[test]
fn morphology_reports_a_vote_and_its_ties() {
    let run = Folder::new().run("morphology --annotations votes.csv");
    assert_eq!(run.out, "word\ttype\n文物\ty\n財富\tx\n");
    assert!(run.notes.contains("tied: 衣櫃") && run.notes.contains("B and C: kappa 1.000"));
}
