"""`sketch` against a plain count over EWT, its grammar against the dependencies, and `trends` against SciPy."""

import csv
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from harness import DATA, SCRATCH, program, report, run

PARTS = [DATA / f"treebanks/en_ewt-{part}.conllu" for part in ("train", "dev", "test")]
RELATIONS = ("amod", "obj", "compound")
Row = dict[str, str]
Triple = tuple[str, str, str]


def table(name: str, *arguments: object) -> list[Row]:
    output = SCRATCH / "table.tsv"
    run(program(name), *arguments, "--all", "--format", "tsv", output=output)
    with output.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def sentences() -> Iterator[tuple[str, list[list[str]]]]:
    """Each sentence's id and words."""
    for block in filter(str.strip, "".join(path.read_text("utf-8") for path in PARTS).split("\n\n")):
        rows = [line.split("\t") for line in block.split("\n")]
        yield re.findall("sent_id = (.*)", block)[0], [row for row in rows if row[0].isdigit()]


class Treebank:
    """Plain counts of the lemmas, and of the three relations that the grammar is judged on."""

    def __init__(self) -> None:
        self.tags: dict[str, Counter[str]] = defaultdict(Counter)
        self.triples: dict[Triple, Counter[str]] = defaultdict(Counter)
        self.contexts: Counter[tuple[str, str]] = Counter()
        for _, words in sentences():
            for word in words:
                lemma, head = word[2].lower(), words[int(word[6]) - 1]
                self.tags[lemma][word[3]] += 1
                if word[7] in RELATIONS:
                    self.triples[head[2].lower(), head[3], word[7]][lemma] += 1
                    self.contexts[word[7], lemma] += 1

    def commonest(self, tag: str) -> list[str]:
        return sorted(self.tags, key=lambda lemma: (-self.tags[lemma][tag], lemma))[:50]

    def scores(self, triple: Triple) -> dict[str, tuple[int, float]]:
        counts = self.triples[triple]
        total = counts.total()
        return {
            word: (count, 14 + math.log2(2 * count / (total + self.contexts[triple[2], word])))
            for word, count in counts.items()
        }

    def best(self, scores: dict[str, tuple[int, float]]) -> list[str]:
        """The ten best adjectives and common nouns that are seen three times or more."""
        wanted = [word for word in scores if self.tags[word].most_common(1)[0][0] in ("ADJ", "NOUN")]
        return sorted((word for word in wanted if scores[word][0] >= 3), key=lambda word: -scores[word][1])[:10]


def sketch(lemma: str, tag: str, saved: Path, *options: str) -> dict[str, dict[str, tuple[int, float]]]:
    relations: dict[str, dict[str, tuple[int, float]]] = defaultdict(dict)
    for row in table("sketch", lemma, saved, "--pos", tag, *options):
        relations[row["relation"]][row["collocate"].lower()] = int(row["frequency"]), float(row["score"])
    return relations


def sketches() -> None:
    treebank, saved = Treebank(), SCRATCH / "ewt.lxm"
    run(program("index"), *PARTS, "-o", saved)
    totals: Counter[str] = Counter()
    for tag, lemma in [(pos, word) for pos in ("NOUN", "VERB") for word in treebank.commonest(pos)]:
        parsed, tagged = sketch(lemma, tag, saved, "--min-frequency=1"), sketch(lemma, tag, saved, "--from-tags")
        for relation in RELATIONS:
            plain = treebank.scores((lemma, tag, relation))
            for word in filter(lambda word: any(map(str.isalnum, word)), plain):
                count, score = parsed[relation].get(word, (0, 0.0))
                totals.update(rows=1, equal=count == plain[word][0] and abs(score - plain[word][1]) < 1e-4)
            for word in treebank.best(plain):
                totals.update(best=1, listed=word in tagged[relation], top=word in treebank.best(tagged[relation]))
    report("rows equal to a plain count", f"{totals['equal']} of {totals['rows']}")
    for kind, name in (("listed", "that the grammar lists"), ("top", "among the grammar's own ten best")):
        report(f"best collocates {name}", f"{totals[kind] / totals['best']:.3f} of {totals['best']}")


def trends() -> None:
    """EWT's sentences are dealt into 12 periods, where the test may be exact, and into 40."""
    from scipy.stats import kendalltau, theilslopes

    dated, texts = SCRATCH / "dated.jsonl", [" ".join(row[1] for row in words) for _, words in sentences()]
    for periods in (12, 40):
        years = [(number * periods // len(texts)) ** 2 for number in range(len(texts))]
        records = (json.dumps({"text": text, "year": year}) + "\n" for text, year in zip(texts, years, strict=True))
        dated.write_text("".join(records), encoding="utf-8")
        counts: dict[int, Counter[str]] = defaultdict(Counter)
        for text, year in zip(texts, years, strict=True):
            counts[year].update(text.split())
        sizes = {year: words.total() for year, words in counts.items()}
        rows = table("trends", dated, "--by=year", "--tokenizer=whitespace", "--case-sensitive", "--min-frequency=20")
        equal = 0
        for row in rows:
            rates = [counts[year][row["word"]] * 1e6 / size for year, size in sizes.items()]
            expected = theilslopes(rates, list(sizes)).slope, kendalltau(list(sizes), rates).pvalue
            found = float(row["trend"]), float(row["p"])
            equal += all(math.isclose(a, b, rel_tol=1e-5) for a, b in zip(expected, found, strict=True))
        report(f"trends equal to SciPy's, {periods} periods", f"{equal} of {len(rows)}")


def accuracy() -> None:
    sketches()
    trends()


def speed() -> None:
    saved = SCRATCH / "index.lxm"
    run(program("index"), DATA / "annotated/ewt50.conllu", "-o", saved)
    for name, options in [
        ("sketch", ["--map"]),
        ("sketch", []),
        ("sketch", ["--map", "--versus", "do"]),
        ("sketch", ["--map", "--similar"]),
        ("sketch", ["--map", "--from-tags"]),
        ("kwic", ["--map", "--layer", "lemma", "--good-examples"]),
    ]:
        costs = [run(program(name), "make", saved, *options) for _ in range(3)]
        report(f"{name} make {' '.join(options)}", min(costs, key=lambda cost: cost.seconds))
