"""Bilingual lexicons and thesauri, beside eflomal's links; and their files, read by other tools."""

import json
import random
import re
import subprocess
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape

from harness import DATA, SCRATCH, Cost, program, report, run, score

PARALLEL = DATA / "parallel"
LINKS = PARALLEL / "links-en-ja.tsv"
IPADIC = ["--mecab-dictionary", "/usr/share/mecab/dic/ipadic"]
TSV = ["--all", "--format", "tsv"]
# The name of a run, its bitext, its target language and how that is split into words.
RUNS = [
    ("en-ja, IPADIC", "en-ja", "ja", IPADIC),
    ("en-ja, no dictionary", "en-ja", "ja", []),
    ("en-zh", "en-zh", "zh", []),
    ("tanaka, IPADIC", "tanaka-en-ja", "ja", IPADIC),
]
AWKWARD = ['<b>&amp; "bold"', "back\\slash \\N \\", "]]> ' <!-- @en ."]


def rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]


def write(name: str, lines: list[str]) -> Path:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (SCRATCH / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return SCRATCH / name


def repetitive_memory(units: int) -> Path:
    """All of en-ja, filled up with repeats that follow Zipf's law."""
    chance, pairs = random.Random(1), rows(PARALLEL / "en-ja.tsv")
    chance.shuffle(pairs)
    weights = [1 / rank for rank in range(1, len(pairs) + 1)]
    pairs += chance.choices(pairs, weights, k=units - len(pairs))
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="ja"><seg>{}</seg></tuv></tu>'
    body = [unit.format(*map(escape, pair)) for pair in pairs]
    return write(
        "memory.tmx",
        ['<tmx version="1.4"><header srclang="en"/><body>', *body, "</body></tmx>"],
    )


def eflomal() -> tuple[Cost, Path]:
    """The counts of the links that eflomal makes in both directions, on en-ja as MeCab splits it."""
    pairs = rows(PARALLEL / "en-ja.tsv")
    raw = "".join(target + "\n" for _, target in pairs).encode("euc_jp", "replace")
    mecab = ["mecab", "-Owakati", "-b", "100000", "-d", "/var/lib/mecab/dic/ipadic"]
    split = subprocess.run(mecab, input=raw, capture_output=True, check=True).stdout
    targets = [line.split() or ["-"] for line in split.decode("euc_jp", "replace").lower().split("\n")]
    sources = [re.findall(r"\w+|\S", source.lower()) for source, _ in pairs]
    sides = [
        write(name, [" ".join(words) for words in side[: len(pairs)]])
        for name, side in (("en", sources), ("ja", targets))
    ]
    links = [SCRATCH / "forward", SCRATCH / "reverse"]
    cost = run(
        "eflomal-align",
        "-s",
        sides[0],
        "-t",
        sides[1],
        "-f",
        links[0],
        "-r",
        links[1],
        "--overwrite",
    )
    counts: Counter[tuple[str, str]] = Counter()
    for source, target, forward, reverse in zip(sources, targets, *(path.read_text().split("\n") for path in links)):
        places = (link.split("-") for link in sorted(set(forward.split()) & set(reverse.split())))
        counts.update((source[int(i)], target[int(j)]) for i, j in places)
    table = [f"{source}\t{target}\t{count}" for (source, target), count in counts.items()]
    return cost, write("eflomal.tsv", ["source\ttarget\tscore", *table])


def speed() -> None:
    for name, bitext, language, options in RUNS:
        arguments = [
            PARALLEL / f"{bitext}.tsv",
            "--langs",
            f"en,{language}",
            *options,
            *TSV,
        ]
        for ours in ("lexicon", "thesaurus"):
            report(f"{ours} {name}", run(program(ours), *arguments))
    report("thesaurus --links", run(program("thesaurus"), "--links", LINKS, *TSV))
    memory = [repetitive_memory(500_000), "--langs", "en,ja", *IPADIC, *TSV]
    report("lexicon, TMX of 500,000 units, IPADIC", run(program("lexicon"), *memory))
    cost, table = eflomal()
    report(
        "eflomal en-ja, without tokenising",
        cost,
        score("lexicon", PARALLEL / "en-ja.tsv", PARALLEL / "dict-en-ja.tsv", table),
    )


def formats() -> None:
    """Other tools must read back exactly the text that we were given."""
    from rdflib import SKOS, Graph
    from translate.storage.tbx import tbxfile

    tbx, skos, dot = (SCRATCH / f"awkward.{extension}" for extension in ("tbx", "ttl", "dot"))
    pairs = ['a<b>&amp;"c" ||| x\\y]]>'] * 2 + ["dog ||| Hund"] * 2
    run(
        program("lexicon"),
        write("awkward.bitext", pairs),
        "--langs",
        "en,de",
        "--keep-repeats",
        "--tbx",
        tbx,
    )
    units = tbxfile.parsefile(str(tbx)).units  # type: ignore[no-untyped-call, unused-ignore]
    terms = {f"{unit.source} ||| {unit.target}" for unit in units}
    assert terms == set(pairs), terms

    links = write(
        "awkward.tsv",
        ["source\ttarget\tfrequency", *(f"{text}\t語\t2" for text in AWKWARD)],
    )
    run(
        program("thesaurus"),
        "--links",
        links,
        "--langs",
        "en,ja",
        "--skos",
        skos,
        "--dot",
        dot,
    )
    graph = Graph().parse(skos, format="turtle")
    labels = {str(label) for kind in (SKOS.prefLabel, SKOS.altLabel) for label in graph.objects(None, kind)}
    assert labels == {*AWKWARD, "語"}, labels
    nodes = json.loads(subprocess.run(["dot", "-Tjson", dot], capture_output=True, check=True).stdout)["objects"]
    drawn = {step["text"] for node in nodes for step in node["_ldraw_"] if step["op"] == "T"}
    assert drawn == labels, drawn
    report("TBX, SKOS and DOT", "read back by Translate Toolkit, rdflib and Graphviz")


def accuracy() -> None:
    formats()
    found = SCRATCH / "found.tsv"
    for name, bitext, language, options in RUNS:
        path, dictionary = (
            PARALLEL / f"{bitext}.tsv",
            PARALLEL / f"dict-en-{language}.tsv",
        )
        for method in ("alignment", "log-likelihood", "zhou"):
            run(
                program("lexicon"),
                path,
                "--langs",
                f"en,{language}",
                "--method",
                method,
                *options,
                *TSV,
                output=found,
            )
            report(f"lexicon {name}, {method}", score("lexicon", path, dictionary, found))
    for language in ("ja", "zh"):
        path = PARALLEL / f"terms-en-{language}.tsv"
        for flags in ([], ["--terms"]):
            run(program("lexicon"), path, "--langs", f"en,{language}", *flags, *TSV, output=found)
            figures = score("term-pairs", path.with_suffix(".gold"), found)
            report(f"lexicon {path.stem} {' '.join(flags)}", figures, f"{len(rows(found)) - 1} rows")
    for method in ("relative", "fixed"):
        run(
            program("thesaurus"),
            "--links",
            LINKS,
            "--method",
            method,
            *TSV,
            output=found,
        )
        report(
            f"thesaurus --links, {method}",
            score("thesaurus", LINKS, PARALLEL / "dict-en-ja.tsv", found),
        )
