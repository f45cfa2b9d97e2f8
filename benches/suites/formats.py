"""Web pages beside BeautifulSoup, and our TMX and Newick read back by independent parsers.

The lexicon suite does TBX, SKOS and DOT.
"""

import statistics
import time
from typing import Any

from harness import DATA, SCRATCH, program, report, run

SITE = DATA / "sites/en-US"
AWKWARD = ["<b>bold</b> & more", 'say "it\'s" \\ here', "(a,b):c;[d] 中文"]


def soup_seconds() -> float:
    from bs4 import BeautifulSoup

    start = time.perf_counter()
    for page in sorted(SITE.glob("*.html")):
        BeautifulSoup(page.read_text(encoding="utf-8"), "lxml").get_text()
    return time.perf_counter() - start


def speed() -> None:
    command = [program("ngrams"), SITE, "--max-len", 1, "--all", "--format", "tsv"]
    ours = statistics.median(run(*command).seconds for _ in range(9))
    theirs = statistics.median(soup_seconds() for _ in range(9))
    report("web pages to a frequency list", f"{ours:.3f} s", f"BeautifulSoup, to text, {theirs:.3f} s")


def accuracy() -> None:
    from Bio import Phylo
    from translate.storage import tmx

    text, memory, tree = SCRATCH / "awkward.txt", SCRATCH / "awkward.tmx", SCRATCH / "awkward.nwk"
    text.write_text("\n".join(AWKWARD), encoding="utf-8")
    options = ["--tmx", memory, "--keep", "copies"]
    run(program("align_sentences"), text, text, "--from", "lines", "--langs", "en,fr", *options)
    store: Any = tmx.tmxfile
    units = [(unit.source, unit.target) for unit in store.parsefile(str(memory)).units]
    report("TMX through Translate Toolkit", "same" if units == [(line, line) for line in AWKWARD] else units)

    words = {word for line in AWKWARD for word in line.split()}
    run(program("word_classes"), text, "--from", "tokens", "--classes", len(words), "--newick", tree)
    parser: Any = Phylo
    names = {leaf.name for leaf in parser.read(tree, "newick").get_terminals()}
    report("Newick through Biopython", "same" if names == words else names ^ words)
