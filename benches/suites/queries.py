"""`kwic --map --count` as a whole process on annotated corpora, beside treesearch on the CoNLL-U text."""

import subprocess
import time
from pathlib import Path

from harness import DATA, ROOT, SCRATCH, program, report, run

SEQUENCES = [
    '[word="water"]',
    '[lemma="water"]',
    '[lemma="aardvark"]',
    '[word="water"] [pos="ADP"]',
    '[lemma="water"] [pos="ADP"]',
    '[lemma="take"] [pos="DET"]? [pos="ADJ"]* [pos="NOUN"]',
    '[pos="ADJ"] [pos="NOUN"]',
    '[lemma="be"] [pos="ADV"]? [pos="VERB"]',
    '[pos="VERB"] []{0,3} [pos="ADP"]',
    '[lemma="make"] []* [lemma="sure"]',
    '[word=".*ing" & pos="VERB"] [pos="DET"]',
    '[pos="ADP"] [pos="PUNCT"]? </s>',
    '[lemma="good"] within <text genre="g1"/>',
    'a:[pos="NOUN"] [pos="ADP"] b:[pos="NOUN"] :: a.lemma = b.lemma',
    'a:[pos="VERB"] []* b:[pos="VERB"] :: a.lemma = b.lemma & a.word != b.word',
]
# Each is written in our language and in treesearch's.
TREES = [
    ('[lemma="give"] -obj-> _', 'H[lemma="give"]; A[]; H-[obj]->A;'),
    ('_ -amod-> [lemma="good"]', 'H[]; A[lemma="good"]; H-[amod]->A;'),
    ('[pos="VERB"] -aux:pass-> [lemma="get"]', 'H[upos="VERB"]; A[lemma="get"]; H-[aux:pass]->A;'),
    (
        '[pos="VERB"] -iobj-> _ ; -obj-> [pos="NOUN"]',
        'H[upos="VERB"]; A[]; B[upos="NOUN"]; H-[iobj]->A; H-[obj]->B;',
    ),
    (
        '[pos="VERB"] -nsubj:pass-> _ ; !-obl:agent-> _',
        'H[upos="VERB"]; A[]; H-[nsubj:pass]->A; H!-[obl:agent]->_;',
    ),
    (
        '[lemma="make"] -obj-> (_ -amod-> [pos="ADJ"])',
        'H[lemma="make"]; A[]; B[upos="ADJ"]; H-[obj]->A; A-[amod]->B;',
    ),
    (
        '[pos="NOUN"] -amod|compound-> [lemma="customer"]',
        'H[upos="NOUN"]; A[lemma="customer"]; H-/amod|compound/->A;',
    ),
    (
        '[pos="VERB"] -nsubj-> [pos="PRON"] ; -obj-> [pos="NOUN"]',
        'H[upos="VERB"]; A[upos="PRON"]; B[upos="NOUN"]; H-[nsubj]->A; H-[obj]->B;',
    ),
]


def count(query: str, saved: Path) -> str:
    """The best of nine runs, which are too short for GNU time."""
    command = [str(program("kwic")), query, str(saved), "--cql", "--map", "--count"]
    times = []
    for _ in range(9):
        start = time.perf_counter()
        hits = subprocess.run(command, capture_output=True, check=True, text=True).stdout.strip()
        times.append(time.perf_counter() - start)
    return f"{min(times) * 1e3:.1f} ms, {hits} hits"


def peer(pattern: str, treebank: Path) -> str:
    import treesearch

    start = time.perf_counter()
    matches = sum(1 for _ in treesearch.search(str(treebank), treesearch.compile_query(f"MATCH {{ {pattern} }}")))
    return f"treesearch {time.perf_counter() - start:.1f} s, {matches} matches"


def speed() -> None:
    saved, treebank = SCRATCH / "index.lxm", DATA / "annotated/ewt50.conllu"
    run(program("index"), DATA / "annotated/en.vrt", "-o", saved)
    report("en.vrt", f"file {saved.stat().st_size / 1e6:.0f} MB")
    for query in SEQUENCES:
        report(query, count(query, saved))
    for options in ([], ["--map"]):
        report(f"keywords --where {' '.join(options)}", run(program("keywords"), saved, "--where=genre=g1", *options))
    run(program("index"), treebank, "-o", saved)
    for query, pattern in TREES:
        report(query, count(query, saved), peer(pattern, treebank))
    subprocess.run(["cargo", "bench", "-p", "lexometry-benches", "--bench", "query_limits"], cwd=ROOT, check=True)
