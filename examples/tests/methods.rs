//! The flags that run the papers' own methods.

mod common;

use std::{fs, process::Command};

const FILES: [(&str, &str); 7] = [
    (
        "names.txt",
        "Type a last name here.\nEach last name is sorted.\n",
    ),
    (
        "names.bitext",
        "a last name ||| ett efternamn\nno last name ||| inget efternamn\n\
         a ||| ett\nno ||| inget\n",
    ),
    (
        "checked.csv",
        "text,label\nI could of gone.,bad\nA cup of tea.,good\n",
    ),
    ("checks.txt", "\"of\"\n\"could\" \"of\"\n"),
    (
        "out.csv",
        "next,tag,length\nof,IN,2\nof,IN,2\nthe,RP,3\nthe,RP,3\n",
    ),
    ("cars.tsv", "red car\t红色汽车\ncar\t汽车\nold car\t汽车\n"),
    (
        "tags.conllu",
        "1\tred\t_\tADJ\n\n1\tcar\t_\tNOUN\n\n1\t红色\t_\tADJ\n\n1\t汽车\t_\tNOUN\n\n",
    ),
];

/// What the last of some commands prints, or else what it says as it fails.
fn run(commands: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in FILES {
        let padded = |text: &str| text.replace("\n\n", "\t_\t_\t0\troot\t_\t_\n\n").repeat(10);
        let text = if name.ends_with("conllu") {
            padded(text)
        } else {
            text.into()
        };
        fs::write(folder.path().join(name), text).unwrap();
    }
    let outputs = commands.split(" && ").map(|command| {
        let mut words = command.split(' ');
        let mut program = Command::new(common::program(words.next().unwrap()));
        program.args(words).current_dir(&folder).output().unwrap()
    });
    let output = Vec::from_iter(outputs).pop().unwrap();
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout).unwrap()),
        false => Err(String::from_utf8(output.stderr).unwrap()),
    }
}

#[test]
fn each_method_prints_its_result() {
    let zhou =
        "cars.tsv --langs en,zh --method zhou --taggers tags.conllu tags.conllu --format tsv";
    for (command, expected) in [
        (
            "terms names.txt --from lines --method frasse-2 --positions --format tsv",
            "\tnames.txt:1:3; names.txt:2:2\n",
        ),
        (
            "align_words names.bitext --units",
            "0-0 1-1 2-1\n0-0 1-1 2-1\n",
        ),
        (
            "lexicon names.bitext --units --format tsv",
            "last name\tefternamn\t2",
        ),
        (
            "select_rules --rules checks.txt --train checked.csv --errors label=bad --format csv",
            "of\"\"\",1,1,useful",
        ),
        (
            "tree out.csv --target tag --ignore length --unpruned",
            "next is \"the\"? (IN 2, RP 2)\n  yes: RP",
        ),
        (
            "tree out.csv --target length --regress --unpruned --test out.csv",
            "error 0.0000\n",
        ),
        (
            "tree out.csv --target tag --unpruned --save t.lxm && \
             tree --model t.lxm --predict out.csv --format tsv",
            "the\tRP\t3\tRP\n",
        ),
        (&format!("phrases {zhou}"), "red car\t红色汽车\t1"),
        (&format!("phrases {zhou} --show lexicon"), "car\t汽车\t3"),
        (&format!("lexicon {zhou} --without repairs"), "car\t红色\t1"),
    ] {
        let printed = run(command).unwrap();
        assert!(printed.contains(expected), "{command}: {printed}");
    }
}

#[test]
fn a_method_that_cannot_run_says_what_it_needs() {
    for (command, expected) in [
        (
            "phrases cars.tsv --langs en,zh --method chunks",
            "--taggers",
        ),
        ("lexicon cars.tsv --without repairs", "--method zhou"),
        (
            "tree out.csv --target tag --regress",
            "out.csv:2: `tag` needs a number",
        ),
        (
            "select_rules --rules checks.txt --train checked.csv --errors err",
            "unknown element `err`",
        ),
        (
            "thesaurus names.bitext --max-translations 0",
            "max_translations",
        ),
        (
            "thesaurus names.bitext --translations-per-token 0",
            "translations_per_token",
        ),
    ] {
        let message = run(command).unwrap_err();
        assert!(message.contains(expected), "{command}: {message}");
    }
}
