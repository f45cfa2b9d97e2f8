"""Sentence boundaries: their F1 in six languages, and the time beside pySBD and sentencex."""

import time
from collections.abc import Callable, Iterable
from statistics import mean

from harness import DATA, SCRATCH, program, report, run, score

LANGUAGES = ["de", "el", "en", "fr", "ru", "tr"]
OUTPUT = SCRATCH / "sentences.txt"


def f1(language: str) -> float:
    return score("splits", DATA / f"splitting/{language}.gold", OUTPUT)["f1"]


def accuracy() -> None:
    figures = []
    for language in LANGUAGES:
        text = DATA / f"splitting/{language}.txt"
        run(program("convert"), text, "--lang", language, "--to", "sentences", output=OUTPUT)
        figures.append(f1(language))
    report(f"sentences, {' '.join(LANGUAGES)}", f"mean {mean(figures):.3f}", *figures)


def speed() -> None:
    import pysbd
    import sentencex

    text = DATA / "splitting/en.txt"
    report("convert --to sentences", run(program("convert"), text, "--lang", "en", "--to", "sentences"))
    paragraphs = text.read_text(encoding="utf-8").split("\n\n")
    peers: dict[str, Callable[[str], Iterable[str]]] = {
        "pySBD": pysbd.Segmenter(language="en").segment,
        "sentencex": lambda paragraph: sentencex.segment("en", paragraph),
    }
    for name, split in peers.items():
        start = time.perf_counter()
        sentences = [sentence for paragraph in paragraphs for sentence in split(paragraph)]
        report(f"{name}, without starting Python", f"{time.perf_counter() - start:.3f} s", len(sentences))
