"""The limits of trees, clusters, terms, aligners, lexicons and dictionaries, just below and just above."""

import random
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from string import ascii_lowercase

from harness import SCRATCH, limit, report

LANGS = ["--langs", "en,fr"]
UNTRIED = {
    "Features times classes in a regression": "no program fits one that large",
    "Vector values and weights; coordinates": "no program reads them",
    "Sum of a graph's integer weights": "no program reaches it",
    "Sentences in a bead; a Champollion translation": "they bound a search, and no input passes them",
    "Subwords of a word": "needs a pretrained encoder",
    "Text under a substring search": "needs a dictionary of 4 GiB",
    "K-means clusters times dimensions, below": "23,000 word classes take 4 GB and more than the minute",
}


def write(name: str, lines: Iterable[str]) -> Path:
    path = SCRATCH / f"limit-{name}"
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def words(count: int, prefix: str = "w") -> list[str]:
    """Distinct words of letters alone, which differ in their beginnings."""
    spellings = zip(range(count), product(ascii_lowercase, repeat=4), strict=False)
    return ["".join(reversed(letters)) + prefix for _, letters in spellings]


def han(count: int, start: int = 0) -> str:
    return "".join(chr(0x4E00 + start + number) for number in range(count))


def sentences(vocabulary: Sequence[str], tokens: int, length: int = 20) -> list[list[str]]:
    """Random text in which every word occurs."""
    dice = random.Random(1)
    text = [*vocabulary, *dice.choices(vocabulary, k=tokens - len(vocabulary))]
    dice.shuffle(text)
    return [text[start : start + length] for start in range(0, tokens, length)]


def corpus(types: int, tokens: int) -> Path:
    return write(f"{types}-types.txt", (" ".join(line) + "\n" for line in sentences(words(types), tokens)))


def treebank(name: str, tagged: Iterable[Iterable[tuple[str, str]]]) -> Path:
    def rows(sentence: Iterable[tuple[str, str]]) -> str:
        return "".join(f"{at}\t{word}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n" for at, (word, tag) in enumerate(sentence, 1))

    return write(f"{name}.conllu", map(rows, tagged))


def pairs(longest: int) -> list[list[str]]:
    """The sources of many short pairs, and of one that has `longest` different words."""
    vocabulary = words(max(longest, 300))
    return [*sentences(vocabulary, 6 * len(vocabulary), 6), vocabulary[:longest]]


def translation(word: str) -> str:
    return word[::-1] + "e"


def bitext(longest: int) -> Path:
    lines = (f"{' '.join(source)} ||| {' '.join(map(translation, source))}" for source in pairs(longest))
    return write(f"{longest}.bitext", lines)


def trees() -> None:
    def table(classes: int) -> list[object]:
        dice = random.Random(1)
        rows = (f"c{row % classes},{dice.random()},v{dice.randrange(5000)}" for row in range(20_000))
        return ["tree", write(f"{classes}-classes.csv", ["class,number,category", *rows]), "--target", "class"]

    def tagger(tags: int) -> list[object]:
        dice = random.Random(1)
        names = iter([*range(tags), *dice.choices(range(tags), k=40_000)])
        text = [[(word, f"T{next(names)}") for word in line] for line in sentences(words(8000), 40_000)]
        return ["tag", "--train", treebank(f"{tags}-tags", text), "--save", SCRATCH / "limit-tagger.lxm"]

    def targets(largest: str) -> list[object]:
        rows = (f"{row},{'-' * (row % 2)}{largest}" for row in range(1000))
        return ["tree", write(f"{largest}.csv", ["x,y", *rows]), "--target", "y", "--regress"]

    limit("Classes of a tree", table(4096), table(4097))
    limit("Tags of a tagger", tagger(4096), tagger(4097))
    limit("Regression targets", targets("1e100"), targets("2e100"))


def clusters() -> None:
    def classes(types: int, count: int, *flags: object) -> list[object]:
        return ["word_classes", corpus(types, 3 * types), "--classes", count, *flags]

    hierarchy, kmeans = ["--method", "hierarchy"], ["--method", "kmeans"]
    limit("Brown classes", classes(6000, 4096), classes(6000, 4097))
    limit("Points in a hierarchy", classes(32_768, 50, *hierarchy), classes(32_769, 50, *hierarchy))
    limit("K-means cells, a twentieth of the limit", classes(6000, 5000, *kmeans))
    limit("K-means clusters times dimensions", [], classes(24_000, 23_200, *kmeans))
    below, above = (classes(2000, 10, *kmeans, "--neighbours", width) for width in (1000, 1001))
    limit("Window of context vectors", below, above)


def terms() -> None:
    repeated = words(300, "x")
    lines = (" ".join([*line, *repeated, *line]) + "\n" for line in sentences(words(2000), 2000))
    text = ["terms", write("repeats.txt", lines), "--lang", "en"]
    for method, most in [("frasse-1", 255), ("frasse-2", 255), ("ranker", 16)]:
        below, above = ([*text, "--method", method, "--max-len", length] for length in (most, most + 1))
        limit(f"Length of a term or unit, {method}", below, above)

    def listed(length: int) -> list[object]:
        chinese = write("chinese.txt", [han(500)] * 100)
        return ["segment", chinese, "--dictionary", write(f"{length}-long.txt", (han(length, at) for at in range(400)))]

    limit("A listed Chinese word", listed(32), listed(33), refused=False)


def aligners() -> None:
    def phrases(longest: int, *flags: object) -> list[object]:
        return ["phrases", bitext(longest), *LANGS, *flags]

    def chunks(longest: int) -> list[object]:
        tags = ["NOUN", "VERB", "ADJ", "ADP"]
        sides = [
            treebank(f"{longest}-{side}", [[(spell(w), tags[ord(w[0]) % 4]) for w in line] for line in pairs(longest)])
            for side, spell in enumerate([str.lower, translation])
        ]
        return ["phrases", *sides, "--langs", "en,zh", "--method", "chunks"]

    for method in ("hmm", "ibm1", "gale-church"):
        below, above = (["align_words", bitext(longest), "--method", method] for longest in (400, 20_000))
        limit(f"Word alignment, {method}", below, above, refused=False)
    limit("The table of word pairs", [], ["align_words", bitext(20_000), "--memory", 5], refused=False)
    limit("Phrase pairs", phrases(400, "--max-len", 32), phrases(400, "--max-len", 33))
    limit("Bilingual parse", phrases(200, "--method", "itg"), phrases(201, "--method", "itg"), refused=False)
    limit("Chunk matching", chunks(1000), chunks(1001), refused=False)


def lexicons() -> None:
    for name, method in [("lexicon", "log-likelihood"), ("lexicon", "zhou"), ("thesaurus", "fixed")]:
        below, above = ([name, bitext(longest), *LANGS, "--method", method] for longest in (4999, 5001))
        limit(f"Words on a side, {name} --method {method}", below, above)

    def entry(tokens: int) -> list[object]:
        lines = (f"{filler} term ||| {translation(filler)} {' '.join(words(tokens, 'x'))}" for filler in words(500))
        return ["lexicon", write(f"{tokens}-tokens.bitext", lines), *LANGS]

    limit("A lexicon entry", entry(8), entry(9), refused=False)


def dictionaries() -> None:
    lookup = ["lookup", "--dictionary", write("words.txt", [*words(100_000), *("a" * n for n in range(1, 300))])]

    def variants(spellings: int) -> list[object]:
        return [*lookup, "--variants", write(f"{spellings}-variants.tsv", ["\t".join(words(spellings))]), "aaaaw"]

    def votes(annotators: int) -> list[object]:
        dice = random.Random(1)
        rows = ("\t".join([han(2, row), *dice.choices("abc", k=annotators)]) for row in range(1000))
        header = "\t".join(["word", *words(annotators)])
        return ["morphology", "--annotations", write(f"{annotators}-votes.tsv", [header, *rows])]

    wildcard = [*lookup, "--by", "wildcard"]
    limit("A wildcard pattern", [*wildcard, "*a" * 127], [*wildcard, "*a" * 128])
    limit("Edits of a fuzzy search", [*lookup, "--fuzzy", 2, "abcdw"], [*lookup, "--fuzzy", 3, "abcdw"])
    limit("Length of a fuzzy search", [*lookup, "--fuzzy", 2, "a" * 256], [*lookup, "--fuzzy", 2, "a" * 257])
    limit("Spellings in a row of variants", variants(100), variants(101))
    limit("Annotators", votes(100), votes(101))


def morphology() -> None:
    characters = han(250, 3000)
    glosses = zip(characters, sentences(words(300), 1000, 4), strict=True)
    dictionary = write("characters.txt", (f"{c} {c} [yi1] /{' '.join(gloss)}/" for c, gloss in glosses))

    def model(labels: int, count: int) -> list[object]:
        numbers = list(product(range(len(characters)), repeat=2))
        chosen = random.Random(1).sample(numbers, count)
        rows = (f"{characters[first]}{characters[second]}\ttype{first % labels}" for first, second in chosen)
        train = write(f"{labels}-{count}-labels.tsv", rows)
        return ["morphology", "--dictionary", dictionary, "--train", train, "--save", SCRATCH / "limit-types.lxm"]

    limit("Labels of a morphology model", model(64, 3000), model(65, 3000))
    limit("Training words of the SVM", model(5, 40_000), model(5, 40_001))


def limits() -> None:
    for part in (trees, clusters, terms, aligners, lexicons, dictionaries, morphology):
        part()
    for what, why in UNTRIED.items():
        report(what, "not tried", why)
