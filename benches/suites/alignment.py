"""Sentence, word, phrase and structure alignment, beside galechurch, eflomal and NLTK."""

import sys
import time
from collections import Counter
from pathlib import Path

from harness import DATA, SCRATCH, program, report, run, score

WORD_SETS = [
    "hansards-enfr",
    "kftt-jaen",
    "tsinghua-zhen",
    "xlwa-enes",
    "xlwa-enhu",
    "xlwa-enru",
]
PUD = [DATA / f"treebanks/{code}_pud-test.conllu" for code in ("en", "zh")]
TSV = ["--all", "--format", "tsv"]
GALECHURCH = """import galechurch, sys
galechurch.align(*(open(path).read().splitlines() for path in sys.argv[1:]), max_block_size=10**9)"""


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def words(name: str, extension: str = "bitext") -> Path:
    return DATA / f"words/{name}-dev.{extension}"


def first_pairs(name: str, count: int) -> Path:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    path = SCRATCH / f"{name}-{count}.bitext"
    path.write_text("\n".join(lines(words(name))[:count]) + "\n", encoding="utf-8")
    return path


def sentence_speed() -> None:
    for name in ("pol-zhen", "bible10k-enzh", "bible30k-enzh"):
        files = [DATA / f"sentences/{name}.0.{side}" for side in ("src", "tgt")]
        for method in ("self-learning", "gale-church"):
            ours = run(
                program("align_sentences"),
                *files,
                "--from",
                "lines",
                "--beads",
                "--method",
                method,
            )
            report(f"align_sentences {name}, {method}", ours)
        if name != "bible30k-enzh":
            report(f"galechurch {name}", run(sys.executable, "-c", GALECHURCH, *files))


def word_speed() -> None:
    for name in WORD_SETS[:2]:
        ours = run(program("align_words"), words(name))
        outputs = ["-f", SCRATCH / "forward", "-r", SCRATCH / "reverse", "--overwrite"]
        report(
            f"align_words {name}",
            ours,
            "eflomal",
            run("eflomal-align", "-i", words(name), *outputs),
        )


def phrase_speed() -> None:
    from nltk.translate.phrase_based import phrase_extraction

    report(
        "phrases hansards, with alignment",
        run(program("phrases"), words("hansards-enfr"), *TSV),
    )
    part, links = first_pairs("hansards-enfr", 20_000), SCRATCH / "links"
    run(program("align_words"), part, output=links)
    ours = run(program("phrases"), part, "--links", links, "--unfiltered")
    report(
        "phrases, 20,000 linked pairs, all written",
        run(program("phrases"), part, "--links", links, "--unfiltered", *TSV),
    )
    start = time.perf_counter()
    counts: Counter[tuple[str, str]] = Counter()
    for pair, row in zip(lines(part), lines(links), strict=True):
        source, target = pair.split("|||")
        ends = [tuple(map(int, link.split("-"))) for link in row.split()]
        counts.update(found[2:] for found in phrase_extraction(source, target, ends, 5))
    report(
        "phrases, 20,000 linked pairs",
        ours,
        f"NLTK {time.perf_counter() - start:.3f} s",
    )


def speed() -> None:
    sentence_speed()
    word_speed()
    phrase_speed()


def sentence_accuracy() -> None:
    for name in ("textberg", "mac", "pol", "mag", "kyoto", "bible10k"):
        figures = []
        for method in ("self-learning", "wu", "gale-church", "gale-church --wide-beads"):
            files: list[Path] = []
            for source in sorted(DATA.glob(f"sentences/{name}-*.src")):
                files += [source.with_suffix(".gold"), SCRATCH / f"{source.stem}.beads"]
                options = ["--from", "lines", "--beads", "--method", *method.split()]
                run(
                    program("align_sentences"),
                    source,
                    source.with_suffix(".tgt"),
                    *options,
                    output=files[-1],
                )
            figures.append(f"{method} {score('verses' if 'bible' in name else 'sentences', *files)['f1']:.3f}")
        report(f"align_sentences {name}, F1", *figures)


def word_accuracy() -> None:
    links, model = SCRATCH / "links", SCRATCH / "words.lxm"
    for name in WORD_SETS:
        gold = words(name, "gold")
        run(program("align_words"), words(name), "--save", model, output=links)
        report(f"align_words {name}", score("words", gold, links))
        labelled = first_pairs(name, len(lines(gold)))
        cost = run(
            program("phrases"),
            labelled,
            "--model",
            model,
            "--method",
            "itg",
            "--show",
            "links",
            output=links,
        )
        report(f"itg {name}, {len(lines(gold))} pairs", score("words", gold, links), cost)


def chunk_accuracy() -> None:
    """The share of noun and prepositional chunks of two words or more with one word headed outside."""
    table = SCRATCH / "chunks.tsv"
    run(
        program("phrases"),
        *PUD,
        "--method",
        "chunks",
        "--show",
        "chunks",
        *TSV,
        output=table,
    )
    chunks = [line.split("\t") for line in lines(table)[1:]]
    for name, path in zip(("source", "target"), PUD, strict=True):
        blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
        rows = [[line.split("\t") for line in block.split("\n")] for block in blocks]
        sentences = [[row for row in sentence if row[0].isdigit()] for sentence in rows]
        marks = []
        for side, pair, start, length, kind, _ in chunks:
            inside = sentences[int(pair) - 1][int(start) : int(start) + int(length)]
            heads = [row[6] for row in inside if row[3] != "PUNCT"]
            if side == name and kind in ("NP", "PP") and len(heads) > 1:
                marks.append(sum(head not in {row[0] for row in inside} for head in heads) == 1)
        report(
            f"chunks of {path.stem} with one head",
            f"{sum(marks) / len(marks):.3f} of {len(marks)}",
        )


def accuracy() -> None:
    sentence_accuracy()
    word_accuracy()
    chunk_accuracy()
