"""The papers' own methods where they are not the default, and every command of docs/methods.md."""

import contextlib
import random
import re
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from harness import DATA, ROOT, SCRATCH, program, report, run, score
from suites.alignment import WORD_SETS, lines, words
from suites.termextract import DOMAINS, term_scores, training

OUTPUT = SCRATCH / "papers.out"
TSV = ["--all", "--format", "tsv"]
TREEBANKS, PAIRS = DATA / "treebanks", DATA / "parallel/en-zh.tsv"
TAGGERS = ["--taggers", TREEBANKS / "en_ewt-train.conllu", TREEBANKS / "zh_gsdsimp-dev.conllu"]


def write(path: Path, rows: Iterable[str]) -> Path:
    path.write_text("".join(row + "\n" for row in rows), encoding="utf-8")
    return path


def word_matchers() -> None:
    for name in WORD_SETS:
        gold, figures = words(name, "gold"), []
        for options in (["--method=ibm1"], ["--units"], ["--method=gale-church"]):
            run(program("align_words"), words(name), *options, output=OUTPUT)
            figures.append(f"{options[0]} {score('words', gold, OUTPUT)['aer']:.3f}")
        labelled = list(zip(lines(gold), lines(words(name)), lines(OUTPUT), strict=False))
        linked = sum(len({link.split("-")[0] for link in found.split()}) for *_, found in labelled)
        share = linked / sum(len(pair.split("|||")[0].split()) for _, pair, _ in labelled)
        precision = score("words", gold, OUTPUT)["precision"]
        report(f"align_words {name}, error rate", *figures, f"which links {share:.3f} at {precision:.3f}")


def chinese_and_terms() -> None:
    for name in ("daily-2k", "gsd"):
        text = DATA / f"segmentation/{name}.txt"
        run(program("segment"), text, "--method=tung", *TSV, output=OUTPUT)
        report(f"Tung and Lee's new words of {name}", score("new-words", text.with_suffix(".gold"), OUTPUT))
    for features in ("paper", "full"):
        sets = [(language, domain) for language in ("en", "fr") for domain in DOMAINS]
        each = [
            term_scores(f"acter-{language}-{domain}", language, "--features", features, *training(language, domain))
            for language, domain in sets
        ]
        report(f"ACTER, classifier with --features {features}", f"mean F1 {mean(it['f1'] for it in each):.3f}")


def zhou() -> None:
    """Each step is added to those before it."""
    for without in ("adjustments,filters,repairs", "filters,repairs", "repairs", "", "filters", "adjustments"):
        command = [PAIRS, "--langs=en,zh", "--method=zhou", *TAGGERS, *([f"--without={without}"] if without else [])]
        run(program("phrases"), *command, "--show=lexicon", *TSV, output=OUTPUT)
        figures, entries = score("lexicon", PAIRS, DATA / "parallel/dict-en-zh.tsv", OUTPUT), len(lines(OUTPUT)) - 1
        chunks = subprocess.run([program("phrases"), *map(str, command)], capture_output=True, text=True, check=True)
        report(f"zhou without {without or 'nothing'}", figures, f"{entries} entries", *chunks.stderr.splitlines())


def lay_out(folder: Path) -> None:
    """The files that the commands name."""
    pairs, labels = [line.split("\t") for line in lines(PAIRS)[::20]], lines(DATA / "morphology/ku6.tsv")
    for name, rows in {
        "en-zh.tsv": map("\t".join, pairs),
        "en.txt": (pair[0] + "\n" for pair in pairs[::3]),
        "zh.txt": (pair[1] + "\n" for pair in pairs[::3]),
        "en.conllu": lines(TREEBANKS / "en_ewt-dev.conllu"),
        "zh.conllu": lines(TREEBANKS / "zh_gsdsimp-dev.conllu"),
        "terms.txt": ["dialog box", "text box", "check box", "context menu"],
        "checks.txt": ['"could" "of"'],
        "checked.csv": ["text,label", "I could of gone.,bad"],
        "rules.txt": lines(ROOT / "examples/sample/rules.en.txt"),
        "examples.csv": ["next,tag", *["of,IN", "the,RP"] * 9],
        "links.tsv": lines(DATA / "parallel/links-en-ja.tsv"),
        "cedict.txt": lines(DATA / "dictionaries/cedict.txt"),
        "moedict.json": lines(DATA / "dictionaries/moedict.json"),
        "labels.tsv": labels[::10],
        "words.txt": ["書桌"],
        "votes.tsv": ["word\ta\tb", "書桌\tparallel\tparallel", "失控\tverb-object\tverb-object"],
    }.items():
        write(folder / name, rows)


def commands() -> None:
    folder = SCRATCH / "methods"
    folder.mkdir(exist_ok=True)
    lay_out(folder)
    quoted = re.findall(r"`([a-z_]+ [^`\n]+)`", (ROOT / "docs/methods.md").read_text(encoding="utf-8"))
    found = [command for command in map(shlex.split, quoted) if program(command[0]).exists()]
    with contextlib.chdir(folder):
        for name, *arguments in found:
            run(program(name), *arguments)
    report("commands of docs/methods.md that run", len(found))


def accuracy() -> None:
    commands()
    word_matchers()
    chinese_and_terms()
    zhou()


def speed() -> None:
    chance = random.Random(1)
    graphs = {"a chain of 100,000 links": [((link + 1) // 2, link // 2) for link in range(100_000)]}
    for keywords in (10_000, 25_000):
        ends = [(chance.randrange(keywords), chance.randrange(keywords)) for _ in range(50_000)]
        graphs[f"50,000 random links among {keywords} keywords a side"] = ends
    for name, ends in graphs.items():
        rows = [f"s{source}\tt{target}\t{chance.randint(1, 3)}" for source, target in ends]
        table = write(SCRATCH / "links.tsv", ["source\ttarget\tfrequency", *rows])
        report(name, run(program("thesaurus"), "--links", table, "--method=fixed", "--core-from=5", *TSV))
    report("phrases --method zhou", run(program("phrases"), PAIRS, "--langs=en,zh", "--method=zhou", *TAGGERS, *TSV))
