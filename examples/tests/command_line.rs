//! What the programs refuse before any work, and what they keep.

mod common;

use std::{
    fs,
    path::Path,
    process::{Command, Output},
};

use common::program;
use tempfile::TempDir;

const FILES: [(&str, &str); 8] = [
    ("a.txt", "One cat sleeps. Two dogs run. One cat runs."),
    ("b.txt", "Un chat dort. Deux chiens courent. Un chat court."),
    ("a.tsv", "red house\tmaison rouge\nred book\tlivre rouge\n"),
    ("a.gold", "0-1 1-0\n0-1 2-0\n"),
    ("a.conllu", "1\tgo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n"),
    (
        "a.vrt",
        "<text genre=\"news\">\n<s>\ngo\tX\tgo\tmotion\n</s>\n</text>\n",
    ),
    ("a.html", "<p>打开<b>菜单</b>。<p>关闭菜单。"),
    (
        "a.jsonl",
        "{\"text\": \"red fox\", \"genre\": \"a\"}\n{\"text\": \"red owl\", \"genre\": \"b\"}\n",
    ),
];

/// Each output flag, in a command whose first file is an input.
const OUTPUTS: [&str; 18] = [
    "align_sentences a.txt b.txt --tmx",
    "align_sentences a.txt b.txt --tsv",
    "align_words a.tsv --save",
    "align_words a.tsv --word-pairs",
    "index a.txt -o",
    "lexicon a.tsv --langs en,fr --tbx",
    "lexicon a.tsv --save",
    "lookup --dictionary a.tsv --save",
    "morphology --train a.tsv --dictionary b.txt --save",
    "segment a.txt --save",
    "tag --train a.conllu --save",
    "terms a.txt --train-terms b.txt --save",
    "thesaurus a.tsv --save",
    "thesaurus a.tsv --skos",
    "thesaurus a.tsv --dot",
    "tour a.txt --html",
    "word_classes a.txt --classes 2 --paths",
    "word_classes a.txt --classes 2 --newick",
];

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in FILES {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn command(folder: &TempDir, line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(program(words.next().unwrap()));
    command.args(words).current_dir(folder);
    command
}

fn printed(folder: &TempDir, line: &str) -> String {
    let output = command(folder, line).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn assert_fails(output: Output, expected: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && message.contains(expected),
        "{output:?}"
    );
}

fn assert_refused(folder: &TempDir, line: &str, expected: &str) {
    assert_fails(command(folder, line).output().unwrap(), expected);
    for (name, text) in FILES {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
}

#[test]
fn no_output_replaces_an_input_or_a_file_of_another_format() {
    let folder = folder();
    for line in OUTPUTS {
        let input = line.split(' ').find(|it| it.starts_with("a.")).unwrap();
        let link = folder.path().join("link");
        fs::hard_link(folder.path().join(input), &link).unwrap();
        for name in [&format!("./{input}"), "link"] {
            assert_refused(&folder, &format!("{line} {name}"), "also the input");
        }
        fs::remove_file(link).unwrap();
        assert_refused(&folder, &format!("{line} a.jsonl"), "replace a .jsonl file");
    }
    assert_refused(&folder, "tour . --html a.html", "also the input");
    assert_refused(
        &folder,
        "align_sentences a.txt b.txt --tmx new --tsv ./new",
        "also the output",
    );
}

#[cfg(unix)]
#[test]
fn standard_output_is_written_through_and_a_broken_pipe_by_name_is_an_error() {
    let folder = folder();
    let mut align = command(
        &folder,
        "align_sentences a.txt b.txt --tsv /dev/stdout --beads",
    );
    let log = folder.path().join("log");
    fs::write(&log, "old\n").unwrap();
    let appended = fs::File::options().append(true).open(&log).unwrap();
    assert!(align.stdout(appended).output().unwrap().status.success());
    assert!(
        fs::read_to_string(log)
            .unwrap()
            .starts_with("old\nsource\ttarget\nOne cat")
    );

    let closed = std::io::pipe().unwrap().1;
    assert_fails(align.stdout(closed).output().unwrap(), "/dev/stdout");
}

#[test]
fn a_flag_that_would_have_no_effect_is_refused() {
    let folder = folder();
    for line in [
        "align_sentences a.txt b.txt --lang en",
        "align_words a.tsv --symmetrize union --min-probability 0.9",
        "collocates cat a.txt --left 1 --right 2 --window 3",
        "convert a.txt --to tokens --exclude b.txt",
        "convert a.conllu --to tokens --tokenizer icu",
        "index a.txt -o a.lxm --layer pos",
        "keywords a.txt --reference b.txt --text-field body",
        "lexicon a.tsv --lang en",
        "lookup red --dictionary a.tsv --by prefix --variants a.tsv",
        "morphology a.txt --model a.lxm --seed 1",
        "ngrams a.txt --langs en,fr",
        "ngrams a.txt --max-len 1 --measure pmi",
        "phrases a.tsv --translate red --max-len 2",
        "segment a.txt --threshold 2",
        "select_rules --rules a.txt --train a.conllu --layout tsv",
        "tag --train a.conllu a.txt --columns word",
        "terms a.txt --min-entropy 1",
        "thesaurus --open a.lxm --cut-below 2",
        "tour --lang en",
        "word_classes a.txt --classes 2 --linkage single",
    ] {
        let flag = line.rsplit(' ').nth(1).unwrap();
        assert_refused(&folder, line, &format!("{flag} has no effect"));
    }
}

#[test]
fn gold_links_must_fit_their_pairs() {
    assert_refused(
        &folder(),
        "align_words a.tsv --gold a.gold",
        "a.gold:2: this pair has 2 and 2",
    );
}

#[test]
fn an_empty_term_base_is_not_written() {
    let folder = folder();
    let line = "lexicon a.tsv --langs en,fr --min-frequency 9 --tbx a.tbx";
    assert_refused(&folder, line, "at least one entry");
    assert!(!Path::exists(&folder.path().join("a.tbx")));
}

#[test]
fn a_subcorpus_is_saved_with_its_attributes() {
    let folder = folder();
    printed(&folder, "index a.jsonl --where genre=b -o a.lxm");
    let record = printed(&folder, "convert a.lxm --to jsonl");
    assert!(
        record.lines().count() == 1 && record.contains(r#""genre":"b""#),
        "{record}"
    );
}

#[test]
fn tagged_text_keeps_its_attributes_and_layers() {
    let tagged = printed(&folder(), "tag --train a.conllu a.vrt");
    assert!(tagged.contains("genre = news\n"), "{tagged}");
    assert!(
        tagged.contains("1\tgo\tgo\tVERB\t_\t_\t_\t_\t_\tcolumn4=motion\n"),
        "{tagged}"
    );
}

#[test]
fn a_page_is_segmented_without_its_markup() {
    let words = printed(&folder(), "segment a.html --method jieba");
    assert_eq!(words, "打开 菜单 。\n关闭 菜单 。\n");
}

#[test]
fn the_tour_reads_standard_input() {
    let folder = folder();
    let text = fs::File::open(folder.path().join("a.txt")).unwrap();
    let output = command(&folder, "tour -").stdin(text).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("12 tokens"));
}

#[test]
fn two_folders_give_their_pairs_and_a_clean_memory() {
    let folder = folder();
    for (name, text) in [
        (
            "en/doc/a.html",
            "<h1>Owls</h1><p>Owls hunt at night.<p>Debian 12",
        ),
        (
            "fr/doc/a.fr.html",
            "<h1>Hiboux</h1><p>Les hiboux chassent la nuit.<p>Debian 12",
        ),
        ("en/b.html", "<p>Foxes run."),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let line = "align_sentences en fr --langs en,fr --documents --format tsv --tsv m.tsv";
    let Output { stdout, stderr, .. } = command(&folder, line).output().unwrap();
    let [table, notes] =
        [stdout, stderr].map(|it| String::from_utf8(it).unwrap().replace('\\', "/"));
    assert!(
        table.starts_with("source\ttarget\tscore\ndoc/a.html\tdoc/a.fr.html\t"),
        "{table}"
    );
    assert!(
        notes.contains("unpaired: en/b.html") && notes.contains("1 untranslated"),
        "{notes}"
    );
    assert_eq!(
        fs::read_to_string(folder.path().join("m.tsv")).unwrap(),
        "source\ttarget\nOwls\tHiboux\nOwls hunt at night.\tLes hiboux chassent la nuit.\n"
    );
}
