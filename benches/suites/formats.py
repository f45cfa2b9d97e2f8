"""Our TMX and Newick, read back by independent parsers. The lexicon suite does TBX, SKOS and DOT."""

from typing import Any

from harness import SCRATCH, program, report, run

AWKWARD = ["<b>bold</b> & more", 'say "it\'s" \\ here', "(a,b):c;[d] 中文"]


def accuracy() -> None:
    from Bio import Phylo
    from translate.storage import tmx

    text, memory, tree = SCRATCH / "awkward.txt", SCRATCH / "awkward.tmx", SCRATCH / "awkward.nwk"
    text.write_text("\n".join(AWKWARD), encoding="utf-8")
    run(program("align_sentences"), text, text, "--from", "lines", "--langs", "en,fr", "--tmx", memory)
    store: Any = tmx.tmxfile
    units = [(unit.source, unit.target) for unit in store.parsefile(str(memory)).units]
    report("TMX through Translate Toolkit", "same" if units == [(line, line) for line in AWKWARD] else units)

    words = {word for line in AWKWARD for word in line.split()}
    run(program("word_classes"), text, "--from", "tokens", "--classes", len(words), "--newick", tree)
    parser: Any = Phylo
    names = {leaf.name for leaf in parser.read(tree, "newick").get_terminals()}
    report("Newick through Biopython", "same" if names == words else names ^ words)
