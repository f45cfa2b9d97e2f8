import json
import random
from pathlib import Path

import pytest

import lexometry as lx

ROOT = Path(__file__).resolve().parents[3]
SAMPLE = ROOT / "examples/sample"

# Model-written and model-labelled: each word with its lemma, tag, head and relation.
TREES = [
    "She/she/PRON/2/nsubj makes/make/VERB/0/root strong/strong/ADJ/4/amod tea/tea/NOUN/2/obj",
    "They/they/PRON/2/nsubj made/make/VERB/0/root green/green/ADJ/4/amod tea/tea/NOUN/2/obj",
    "We/we/PRON/2/nsubj make/make/VERB/0/root strong/strong/ADJ/4/amod coffee/coffee/NOUN/2/obj",
    "We/we/PRON/2/nsubj drink/drink/VERB/0/root strong/strong/ADJ/4/amod tea/tea/NOUN/2/obj",
]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def manual():
    return lx.Corpus.read(SAMPLE / "manual.en.txt", lang="en")


@pytest.fixture(scope="session")
def chinese():
    return (SAMPLE / "manual.zh.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="session")
def memory():
    return lx.align_sentences(SAMPLE / "manual.en.txt", SAMPLE / "manual.zh.txt", langs=("en", "zh"))


@pytest.fixture(scope="session")
def treebank(tmp_path_factory):
    lines = []
    for tree in TREES * 3:
        for number, token in enumerate(tree.split(), 1):
            word, lemma, tag, head, relation = token.split("/")
            lines.append("\t".join([str(number), word, lemma, tag, "_", "_", head, relation, "_", "_"]))
        lines.append("")
    path = tmp_path_factory.mktemp("treebank") / "treebank.conllu"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def news():
    """Six years in which `solar` rises, in two genres."""
    years = [year for year in range(2000, 2006) for _ in range(2)]
    genres = ["news", "blog"] * 6
    texts = [
        f"The {'minister' if genre == 'news' else 'cat'} likes cold water. " * 3 + "It is solar power. " * (year - 1999)
        for year, genre in zip(years, genres)
    ]
    return lx.Corpus.from_texts(iter(texts), lang="en", attributes={"year": years, "genre": genres})


@pytest.fixture(scope="session")
def crawl(tmp_path_factory):
    """Nine JSONL files of the manual's sentences, drawn at random, with a year and a genre."""
    folder, draw = tmp_path_factory.mktemp("crawl"), random.Random(5)
    lines = [line for line in (SAMPLE / "manual.en.txt").read_text(encoding="utf-8").splitlines() if line]
    for year in range(2000, 2009):
        texts = [" ".join(draw.choices(lines, k=4)) + " Solar power rises." * (year - 2000) for _ in range(12)]
        records = [{"text": text, "year": year, "genre": draw.choice(["news", "blog"])} for text in texts]
        (folder / f"{year}.jsonl").write_text("".join(json.dumps(it) + "\n" for it in records), encoding="utf-8")
    return folder
