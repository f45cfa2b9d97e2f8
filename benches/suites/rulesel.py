"""The tagger through `tag`, and scikit-learn on the jobs of benches/rulesel.rs."""

import os
import subprocess
import time
from collections import Counter, defaultdict
from pathlib import Path

from harness import DATA, ROOT, SCRATCH, program, report, run, score

TREEBANKS = DATA / "treebanks"
Sentence = list[tuple[str, str]]


def accuracy() -> None:
    tagged = SCRATCH / "tagged.conllu"
    for train, test in (
        ("en_ewt-train", "en_ewt-test"),
        ("en_ewt-train", "en_pud-test"),
        ("zh_gsdsimp-dev", "zh_gsdsimp-test"),
    ):
        gold = TREEBANKS / f"{test}.conllu"
        cost = run(program("tag"), "--train", TREEBANKS / f"{train}.conllu", gold, output=tagged)
        report(f"tagger, {train} to {test}", cost, score("tags", gold, tagged))
        run(program("tag"), "--train", TREEBANKS / f"{train}.conllu", gold, "--evaluate", output=tagged)
        report("  with those tags", tagged.read_text(encoding="utf-8").splitlines()[-1])


def speed() -> None:
    bench = ["cargo", "bench", "-p", "lexometry-benches", "--bench", "rulesel", "--", "--list"]
    environment = os.environ | {"LEXOMETRY_PROBLEMS": str(SCRATCH)}
    subprocess.run(bench, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, check=True)
    tree()
    matrices(SCRATCH)


def sentences(part: str) -> list[Sentence]:
    blocks = (TREEBANKS / f"en_ewt-{part}.conllu").read_text(encoding="utf-8").split("\n\n")
    tables = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    return [[(row[1].lower(), row[3]) for row in rows if row[0].isdigit()] for rows in tables]


def lin_features(words: list[str], tags: list[str], at: int) -> dict[str, str | int]:
    def distance(tag: str, others: list[str]) -> int:
        return others.index(tag) + 1 if tag in others else 99

    def near(values: list[str], offset: int) -> str:
        return values[at + offset] if 0 <= at + offset < len(values) else ""

    return {
        **{f"word{offset}": near(words, offset) for offset in (-1, 0, 1)},
        **{f"tag{offset}": near(tags, offset) for offset in (-2, -1, 0, 1, 2)},
        "before": at,
        "after": len(words) - 1 - at,
        "next noun": distance("NOUN", tags[at + 1 :]),
        "next verb": distance("VERB", tags[at + 1 :]),
        "last verb": distance("VERB", tags[:at][::-1]),
    }


def tree() -> None:
    """One fit at a fixed price for each leaf. One-hot features need the usual tag of the word too."""
    import numpy as np
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.tree import DecisionTreeClassifier

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences("train"):
        for word, tag in sentence:
            counts[word][tag] += 1
    usual = {word: tags.most_common(1)[0][0] for word, tags in counts.items()}
    ambiguous = {
        word for word, tags in counts.items() if tags.total() >= 10 and tags[usual[word]] < 0.95 * tags.total()
    }
    vectoriser, parts = DictVectorizer(), []
    for part, vectorise in (("train", vectoriser.fit_transform), ("test", vectoriser.transform)):
        rows, gold = [], []
        for sentence in sentences(part):
            words = [word for word, _ in sentence]
            tags = [usual.get(word, "NOUN") for word in words]
            rows += [lin_features(words, tags, at) for at, word in enumerate(words) if word in ambiguous]
            gold += [tag for word, tag in sentence if word in ambiguous]
        matrix = vectorise(rows)
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
        parts.append((matrix, gold))
    start = time.perf_counter()
    peer = DecisionTreeClassifier(ccp_alpha=3e-5, random_state=0).fit(*parts[0])
    report("tree, scikit-learn", f"{time.perf_counter() - start:.2f} s", f"{peer.score(*parts[1]):.4f} on test")


def matrices(folder: Path) -> None:
    """Feature selection and logistic regression, on the numbers that the benchmark wrote."""
    import numpy as np
    from sklearn.feature_selection import SequentialFeatureSelector
    from sklearn.linear_model import LogisticRegression
    from sklearn.tree import DecisionTreeClassifier

    jobs = [("logistic regression", "logistic", 100_000, LogisticRegression())]
    for depth, workers in ((4, 1), (None, 2)):
        selector = SequentialFeatureSelector(
            DecisionTreeClassifier(max_depth=depth), n_features_to_select=10, cv=3, n_jobs=workers
        )
        jobs.append((f"10 of 100 features, depth {depth}", "features", 2000, selector))
    for work, name, rows, peer in jobs:
        numbers = np.fromfile(folder / name, dtype="<f8")
        start = time.perf_counter()
        peer.fit(numbers[rows:].reshape(rows, -1), numbers[:rows])
        report(f"{work}, scikit-learn", f"{time.perf_counter() - start:.2f} s")
