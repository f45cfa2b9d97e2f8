"""Every program and the main Python calls, on a tiny input, a usual one and one ten times as large."""

import json
import random
import re
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from harness import DATA, ROOT, SCRATCH, program, report, run

NLTK = DATA / "nltk"
FOLDER = SCRATCH / "scaling"
# Each input is one part in so many of the data.
SIZES = {"tiny": 2000, "usual": 10, "large": 1}
ROWS = "--all --format tsv"
# `@` stands for the path of an input without its extension.
COMMANDS = {
    "convert": "@.txt --to tokens",
    "index": "@.txt -o @.lxm",
    "index, a collection": "@.jsonl -o @.lxc --memory 100",
    "kwic": f"the @.lxm --sort right {ROWS}",
    "collocates": f"the @.lxm {ROWS}",
    "ngrams": f"@.lxm {ROWS}",
    "ngrams, from text": "@.txt --max-len 6",
    "keywords": f"@.jsonl --where year=2000 {ROWS}",
    "trends": f"@.jsonl --by year {ROWS}",
    "terms": f"@.lxm {ROWS}",
    "terms, frasse-2": f"@.lxm --method frasse-2 {ROWS}",
    "word_classes": "@.lxm --classes 50 --min-frequency 1",
    "tour": "@.txt",
    "sketch": "de @.conllu",
    "sketch, similar": "año @.conllu --similar",
    "tag": "--train @.conllu @.conllu",
    "select_rules": f"--rules {ROOT}/examples/sample/rules.en.txt --train @.conllu",
    "tree": "@.tags.tsv --target tag",
    "segment": "@.zh",
    "align_sentences": f"@.en @.fr --from lines {ROWS}",
    "align_words": "@.tsv",
    "phrases": f"@.tsv {ROWS}",
    "lexicon": f"@.tsv --langs en,fr {ROWS}",
    "lexicon, terms": f"@.tsv --langs en,fr --terms {ROWS}",
    "thesaurus": f"@.tsv --langs en,fr {ROWS}",
    "lookup": "中国 --dictionary @.cedict",
    "morphology": f"@.words --model {FOLDER}/types.lxm {ROWS}",
}


def paragraphs() -> list[str]:
    folders = ["reuters/training", "gutenberg", "movie_reviews/pos", "movie_reviews/neg", "europarl_raw/english"]
    files = [file for folder in folders for file in sorted((NLTK / folder).iterdir())]
    texts = (re.sub(r"[\0-\x08\x1a]", "", file.read_text(encoding="latin-1")) for file in files)
    blocks = (block.split() for text in texts for block in re.split(r"\n\s*\n", text))
    return [" ".join(words[at : at + 200]) for words in blocks for at in range(0, len(words), 200)]


def trees() -> list[str]:
    files = sorted(NLTK.glob("universal_treebanks_v20/std/[def][esr]/*-train.conll"))
    return [tree for file in files for tree in file.read_text(encoding="utf-8").strip().split("\n\n")]


def tag_rows(tree: str) -> str:
    """Each token's ending and the tags beside it, with its own tag."""
    rows = [line.split("\t") for line in tree.split("\n")]
    triples = zip(rows, rows[1:], rows[2:], strict=False)
    return "".join(f"{a[3]}\t{c[3]}\t{b[1][-1].isalpha() and b[1][-2:]}\t{b[3]}\n" for a, b, c in triples)


def write_inputs() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    prose, treebank = paragraphs(), trees()
    random.Random(0).shuffle(prose)
    random.Random(0).shuffle(treebank)
    lines = (NLTK / "comtrans/alignment-en-fr.txt").read_text(encoding="latin-1").replace('"', "'").split("\n")
    english, french = lines[0:-1:3], lines[1::3]
    entries = (DATA / "dictionaries/cedict.txt").read_text(encoding="utf-8").splitlines()
    entries = [entry for entry in entries if not entry.startswith("#")]
    parts: dict[str, tuple[str, Sequence[str]]] = {
        "txt": ("", [f"{text}\n\n" for text in prose]),
        "jsonl": ("", [json.dumps({"text": text, "year": 2000 + at % 20}) + "\n" for at, text in enumerate(prose)]),
        "conllu": ("", [f"{tree}\n\n" for tree in treebank]),
        "tags.tsv": ("before\tafter\tending\ttag\n", [tag_rows(tree) for tree in treebank]),
        "zh": ("", (DATA / "mono/zh.txt").read_text(encoding="utf-8").splitlines(keepends=True)),
        "en": ("", [f"{line}\n" for line in english]),
        "fr": ("", [f"{line}\n" for line in french]),
        "tsv": ("en\tfr\n", [f"{source}\t{target}\n" for source, target in zip(english, french, strict=True)]),
        "cedict": ("", [f"{entry}\n" for entry in entries]),
        "words": ("", [f"{entry[:2]}\n" for entry in entries if re.match(r"[一-鿿]{2} ", entry)]),
    }
    for size, share in SIZES.items():
        for extension, (header, records) in parts.items():
            text = header + "".join(records[: len(records) // share])
            (FOLDER / f"{size}.{extension}").write_text(text, encoding="utf-8")


def report_times(work: str, once: Callable[[Path], float]) -> None:
    """The best of three runs, or of two where they are long."""
    times = []
    for size in SIZES:
        first = once(FOLDER / size)
        times.append(min(first, *(once(FOLDER / size) for _ in range(1 if first > 1 else 2))))
    report(work, *(f"{seconds * 1e3:9.2f} ms" for seconds in times), f"x{times[2] / times[1]:.1f}")


def time_program(name: str, arguments: str, stem: Path) -> float:
    for old in stem.with_suffix(".lxc").glob("*"):
        old.unlink()
    return run(program(name), *arguments.replace("@", str(stem)).split()).seconds


def python_calls() -> None:
    import lexometry as lx

    corpora = {FOLDER / size: lx.Corpus.open(FOLDER / f"{size}.lxm") for size in SIZES}
    memories = {stem: lx.Bitext.read(f"{stem}.tsv", langs=("en", "fr")) for stem in corpora}
    calls: dict[str, Callable[[Path], object]] = {
        "read": lambda stem: lx.Corpus.read(f"{stem}.txt"),
        "kwic": lambda stem: corpora[stem].kwic("the", sort="right"),
        "collocates": lambda stem: corpora[stem].collocates("the"),
        "ngrams": lambda stem: corpora[stem].ngrams(),
        "terms": lambda stem: corpora[stem].terms(),
        "align_words": lambda stem: memories[stem].align_words(),
        "lexicon": lambda stem: memories[stem].lexicon(terms=True),
    }
    for name, call in calls.items():
        report_times(f"Python: {name}", partial(time_call, call))


def time_call(call: Callable[[Path], object], stem: Path) -> float:
    return timeit.timeit(partial(call, stem), number=1)


def speed() -> None:
    write_inputs()
    labels, dictionary = DATA / "morphology/ku6.tsv", DATA / "dictionaries/cedict.txt"
    run(program("morphology"), "--dictionary", dictionary, "--train", labels, "--save", FOLDER / "types.lxm")
    for work, arguments in COMMANDS.items():
        report_times(work, partial(time_program, work.split(",")[0], arguments))
    python_calls()
