"""Alignment with pretrained encoders, beside PyTorch's vectors, Bertalign and SimAlign. It takes hours."""

import os
import random
import sys
from pathlib import Path
from statistics import mean

from harness import DATA, SCRATCH, Cost, program, report, run, score
from suites.alignment import TSV, WORD_SETS, first_pairs, lines, words
from suites.termextract import DOMAINS

LABSE, MINILM = (f"sentence-transformers/{name}" for name in ("LaBSE", "paraphrase-multilingual-MiniLM-L12-v2"))
WORD_LAYERS = {LABSE: 8, MINILM: 7}
PAIRS = 200
BERTALIGN = """import bertalign, sys
texts = (open(path).read() for path in sys.argv[2:])
for bead in bertalign.Bertalign(*texts, is_split=True, model=sys.argv[1]).align_sents():
    print(*(",".join(map(str, side)) for side in bead), sep="\\t")"""
SIMALIGN = """import simalign, sys
aligner = simalign.SentenceAligner(model=sys.argv[1], token_type="bpe", matching_methods="a", layer=8)
for line in open(sys.argv[2]):
    links = aligner.get_word_aligns(*(side.split() for side in line.split("|||")))["inter"]
    print(*(f"{source}-{target}" for source, target in links))"""


def sentences(pattern: str, *command: object) -> tuple[float, Cost]:
    """The F1 and the cost of a command that is given the two sides of each file."""
    files: list[Path] = []
    costs = []
    for source in sorted(DATA.glob(f"sentences/{pattern}.src")):
        files += [source.with_suffix(".gold"), SCRATCH / f"{source.stem}.beads"]
        costs.append(run(*command, source, source.with_suffix(".tgt"), output=files[-1]))
    return score("sentences", *files)["f1"], Cost(sum(it.seconds for it in costs), max(it.megabytes for it in costs))


def our_sentences(pattern: str, model: str) -> tuple[float, Cost]:
    return sentences(pattern, program("align_sentences"), "--from", "lines", "--beads", "--encoder", model)


def links(name: str, *command: object) -> tuple[float, Cost]:
    """The error rate and the cost of a command that is given the first labelled pairs."""
    gold = SCRATCH / "gold"
    gold.write_text("\n".join(lines(words(name, "gold"))[:PAIRS]) + "\n", encoding="utf-8")
    cost = run(*command, first_pairs(name, PAIRS), output=SCRATCH / "links")
    return score("words", gold, SCRATCH / "links")["aer"], cost


def our_links(name: str, model: str) -> tuple[float, Cost]:
    trained = SCRATCH / f"{name}.lxm"
    if not trained.exists():
        run(program("align_words"), words(name), "--save", trained)
    return links(name, program("align_words"), "--model", trained, "--encoder", model)


def vectors(model: str) -> None:
    """The least cosine with PyTorch's vectors of sentences and of subwords, in five languages."""
    import lexometry as lx
    import torch
    from sentence_transformers import SentenceTransformer

    files = [
        file
        for name in ("mac-zhen-dev.01", "textberg-defr-dev.0", "kyoto-jaen-dev.0")
        for file in (f"{name}.src", f"{name}.tgt")
    ]
    texts = [line for file in files for line in lines(DATA / "sentences" / file)[:10] if len(line) < 120]
    ours, theirs = lx.Encoder.open(model), SentenceTransformer(model)
    cosines = torch.cosine_similarity(torch.tensor(ours.encode(texts)), torch.tensor(theirs.encode(texts)))
    least = []
    for text in texts:
        tokens = theirs.tokenizer(text.split(), is_split_into_words=True, return_tensors="pt")
        expected = theirs[0].auto_model(**tokens, output_hidden_states=True).hidden_states[WORD_LAYERS[model]][0, 1:-1]
        found = torch.tensor([vector for _, vector in ours.encode_words([text.split()])[0]])
        least.append(torch.cosine_similarity(found, expected).min().item())
    report(f"{len(texts)} texts, {model}", f"sentences {cosines.min():.6f}", f"subwords {min(least):.6f}")


def small_memory(model: str) -> None:
    """A lexicon from 1,000 pairs, as the share of English words whose best translation EDICT has."""
    memory, table = SCRATCH / "small.tsv", SCRATCH / "lexicon.tsv"
    pairs = random.Random(1).sample(lines(DATA / "parallel/tanaka-en-ja.tsv"), 1000)
    memory.write_text("\n".join(pairs) + "\n", encoding="utf-8")
    known = {tuple(line.split("\t")[:2]) for line in lines(DATA / "parallel/dict-en-ja.tsv")}
    listed = {source for source, _ in known}
    for flags in ([], ["--encoder", model]):
        cost = run(program("lexicon"), memory, "--langs", "en,ja", "--min-frequency", 1, *flags, *TSV, output=table)
        best: dict[str, str] = {}
        for source, target, *_ in (line.split("\t") for line in lines(table)[1:]):
            best.setdefault(source.lower(), target)
        marks = [pair in known for pair in best.items() if pair[0] in listed]
        report(f"lexicon of 1,000 pairs {' '.join(flags)}", f"{sum(marks)} right of {len(marks)}", cost)


def term_features(model: str) -> None:
    """Ranks the 2,500 best terms again by their score and their vector, as learned on the other domains."""
    import lexometry as lx
    import numpy
    from sklearn.linear_model import LogisticRegression

    encoder, figures = lx.Encoder.open(model), []
    for language in ("en", "fr"):
        sets = {}
        for domain in DOMAINS:
            path = DATA / f"terms/acter-{language}-{domain}.txt"
            corpus = lx.Corpus.read(path, format="lines", lang=language)
            terms = corpus.terms(reference=DATA / f"reference/{language}.tsv", top=2500)
            forms = [[it.lower() for it in [row["term"], *row["variants"].split("; ")] if it] for row in terms]
            gold = {term.lower() for term in lines(path.with_suffix(".terms"))}
            found, scores = numpy.array(encoder.encode(terms["term"])), numpy.array(terms["score"])
            found /= numpy.linalg.norm(found, axis=1, keepdims=True)
            # Centring takes the domain's topic away, which no other domain could teach.
            table = numpy.column_stack([(scores - scores.mean()) / scores.std(), found - found.mean(axis=0)])
            sets[domain] = table, [not gold.isdisjoint(it) for it in forms], forms, gold
        for domain, (table, _, forms, gold) in sets.items():
            others = [sets[other] for other in DOMAINS if other != domain]
            learner = LogisticRegression(C=0.3).fit(
                numpy.vstack([it[0] for it in others]), [mark for it in others for mark in it[1]]
            )
            orders = range(len(forms)), numpy.argsort(-learner.decision_function(table))
            tops = [[form for row in order for form in forms[row]][: len(gold)] for order in orders]
            figures.append([2 * len(gold.intersection(top)) / (len(top) + len(gold)) for top in tops])
    report("ACTER, mean F1 without and with vectors", *(f"{mean(column):.3f}" for column in zip(*figures)))


def accuracy() -> None:
    for model in (LABSE, MINILM):
        vectors(model)
        for name in WORD_SETS:
            report(f"words of {name}, {model}", *our_links(name, model))
        for name in ("mac", "textberg", "kyoto", "mag", "pol"):
            report(f"sentences of {name}, {model}", *our_sentences(f"{name}-*", model))
    small_memory(LABSE)
    term_features(MINILM)


def speed() -> None:
    pattern = os.environ.get("LEXOMETRY_CHAPTERS", "mac-*")
    report(f"sentences of {pattern}", *our_sentences(pattern, LABSE))
    report("Bertalign", *sentences(pattern, sys.executable, "-c", BERTALIGN, LABSE))
    report("words of xlwa-enes", *our_links("xlwa-enes", LABSE))
    report("SimAlign", *links("xlwa-enes", sys.executable, "-c", SIMALIGN, LABSE))
