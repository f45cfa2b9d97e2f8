"""Word classes through `word_classes`, and k-means beside scikit-learn."""

import os
import subprocess
import time
from pathlib import Path

from harness import DATA, ROOT, SCRATCH, Cost, program, report, run, score

CLASSES = SCRATCH / "classes.tsv"


def word_classes(corpus: Path, classes: int, *options: str) -> Cost:
    common = ["--case-sensitive", "--all", "--format", "tsv"]
    return run(program("word_classes"), corpus, "--classes", classes, *common, *options, output=CLASSES)


def accuracy() -> None:
    ewt = SCRATCH / "ewt.conllu"
    ewt.write_bytes(
        b"".join((DATA / f"treebanks/en_ewt-{part}.conllu").read_bytes() for part in ("train", "dev", "test"))
    )
    methods = [[f"--method={method}"] for method in ("kmeans", "lbg", "hierarchy")]
    for options in ([], ["--spelling=0"], *methods, *([*it, "--spelling=0", "--no-draft"] for it in methods)):
        cost = word_classes(ewt, 50, *options)
        report(f"EWT, 50 classes {' '.join(options)}", cost, score("class-tags", ewt, CLASSES))
    for name, classes in (("en-5m.txt", 200), ("en-5m.txt", 1000), ("en.txt", 200)):
        text = DATA / "mono" / name
        cost = word_classes(text, classes, "--from", "tokens")
        report(f"{name}, {classes} classes", cost, score("classes", text, CLASSES))


def speed() -> None:
    matrix = SCRATCH / "contexts.txt"
    bench = ["cargo", "bench", "-p", "lexometry-benches", "--bench", "clustering", "--", "k-means"]
    subprocess.run(bench, cwd=ROOT, env=os.environ | {"LEXOMETRY_MATRIX": str(matrix)}, check=True)
    k_means(matrix)


def k_means(path: Path) -> None:
    """The peer, on the matrix that the benchmark wrote and from the same start."""
    import numpy as np
    from scipy.sparse import csr_matrix
    from sklearn.cluster import KMeans

    with path.open() as file:
        ours = float(file.readline().lstrip("#"))
        rows, columns, values = np.loadtxt(file, unpack=True)
    matrix = csr_matrix((values.astype(np.float32), (rows.astype(int), columns.astype(int))), shape=(20000, 2000))
    peer = KMeans(200, init=matrix[::100].toarray(), n_init=1, max_iter=20, tol=0)
    start = time.perf_counter()
    peer.fit(matrix)
    report(
        "k-means, scikit-learn", f"{time.perf_counter() - start:.3f} s", f"error {peer.inertia_:.2f}, ours {ours:.2f}"
    )
