"""Morphological types through `morphology`, and dictionaries through `lookup` and `segment`."""

from itertools import islice, product

from harness import DATA, SCRATCH, program, report, run, score

MOEDICT = DATA / "dictionaries/moedict.json"
CEDICT = DATA / "dictionaries/cedict.txt"
BOTH = ("--dictionary", MOEDICT, "--dictionary", CEDICT)
ROWS = ("--all", "--format", "tsv")
WORDS = 50_000


def accuracy() -> None:
    found = SCRATCH / "found.txt"
    for labels, options in (
        ("ku6", "--features paper --learner naive-bayes"),
        ("ku6", "--features paper --learner svm"),
        ("ku6", "--features paper --learner crf"),
        ("ku6", "--features characters --no-pronunciations"),
        ("ku6", ""),
        ("acbima8", ""),
    ):
        gold = DATA / f"morphology/{labels}.tsv"
        folds = ("--train", gold, "--cross-validate", 4)
        run(program("morphology"), *BOTH, *folds, *options.split(), *ROWS, output=found)
        report(f"{labels} {options}", score("types", gold, found))
    for method in ("longest-match", "best-path"):
        text = DATA / "segmentation/gsd.txt"
        run(
            program("segment"),
            text,
            "--dictionary",
            CEDICT,
            "--method",
            method,
            output=found,
        )
        report(
            f"gsd by CC-CEDICT, {method}",
            score("segments", text.with_suffix(".gold"), found),
        )


def speed() -> None:
    labels, model, words = (
        DATA / "morphology/ku6.tsv",
        SCRATCH / "types.lxm",
        SCRATCH / "words.txt",
    )
    report(
        "train on ku6",
        run(program("morphology"), *BOTH, "--train", labels, "--save", model),
    )
    characters = sorted({line[0] for line in labels.read_text(encoding="utf-8").splitlines()})
    pairs = islice(product(characters, repeat=2), 0, 7 * WORDS, 7)
    words.write_text("".join(f"{first}{second}\n" for first, second in pairs), encoding="utf-8")
    report(
        f"classify {WORDS} words",
        run(program("morphology"), words, "--model", model, *ROWS),
    )

    saved = SCRATCH / "cedict.lxm"
    run(program("lookup"), "--dictionary", CEDICT, "--save", saved)
    for dictionary in (MOEDICT, CEDICT, saved):
        report(
            f"look up in {dictionary.name}",
            run(program("lookup"), "書桌", "--dictionary", dictionary),
        )
