"""From two folders to a translation memory: pairing, units, confidence and very unequal files."""

import random
import shutil
from difflib import SequenceMatcher
from pathlib import Path
from re import findall
from xml.etree import ElementTree

from harness import DATA, SCRATCH, program, report, run

SITES = {"fr": "fr-FR", "ja": "ja-JP", "zh": "zh-CN"}
TSV = ["--all", "--format", "tsv"]
TABLE, MEMORY = SCRATCH / "memories.tsv", SCRATCH / "memory.tmx"


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def rows() -> list[list[str]]:
    return [line.split("\t") for line in lines(TABLE)[1:]]


def squeezed(text: str) -> str:
    return "".join(text.split())


def paragraphs(page: Path) -> list[str]:
    """The text of each `div.para`. The nth of a page translates the nth of its original."""
    from lxml import html

    return [found.text_content() for found in html.parse(page).xpath('//div[@class="para"]')]


def is_translated(source: str, target: str) -> bool:
    """A paragraph that is English but for its cross-references is not."""
    words = [findall("[a-z]+", text.lower()) for text in (source, target)]
    runs = SequenceMatcher(None, words[0], words[1], autojunk=False).get_matching_blocks()
    copied = sum(run.size for run in runs if run.size >= 3)
    return squeezed(source) != squeezed(target) and not (len(words[0]) > 5 and copied > 0.6 * len(words[0]))


def scramble(locale: str, chance: random.Random) -> tuple[Path, dict[str, Path]]:
    """Nine tenths of a site's pages under numbers of their own, and the page behind each name."""
    folder = SCRATCH / f"scrambled-{locale}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    pages = sorted((DATA / "sites" / locale).glob("*.html"))
    kept = {f"{number}.html": page for number, page in enumerate(chance.sample(pages, len(pages) * 9 // 10))}
    for name, page in kept.items():
        shutil.copy(page, folder / name)
    return folder, kept


def rightly_paired(sources: dict[str, Path], targets: dict[str, Path]) -> float:
    """The share of the files of both sides that have their translation, or none if it is gone."""
    found = {sources[source].name: targets[target].name for source, target, _ in rows()}
    names = [{page.name for page in side.values()} for side in (sources, targets)]
    partners = [found, {target: source for source, target in found.items()}]
    right = [
        partners[side].get(name) == (name if name in names[1 - side] else None)
        for side in (0, 1)
        for name in names[side]
    ]
    return sum(right) / len(right)


def unit_figures(sources: dict[str, Path], targets: dict[str, Path]) -> str:
    present = {page.name: page for page in targets.values()}
    texts = {
        name: list(zip(paragraphs(page), paragraphs(present[page.name]), strict=True))
        for name, page in sources.items()
        if page.name in present
    }
    pages = {name: [(squeezed(a), squeezed(b)) for a, b in pairs] for name, pairs in texts.items()}
    units, right = [], []
    for unit in ElementTree.parse(MEMORY).iter("tu"):
        source, target = (squeezed(seg.text or "") for seg in unit.iter("seg"))
        units.append((source, target))
        page = pages.get(Path(unit.findtext("prop[@type='x-file']", "")).name, [])
        if any(source in a or target in b for a, b in page) and len(source) > 20:
            right.append(any(source in a and target in b for a, b in page))
    # A repeated paragraph has its unit under the first file that has it.
    differing = [(a, b) for pairs in texts.values() for a, b in pairs if squeezed(a) != squeezed(b)]
    given = [
        any(source in a and target in b for source, target in units)
        for a, b in ((squeezed(a), squeezed(b)) for a, b in differing)
    ]
    translated = [has for has, pair in zip(given, differing, strict=True) if is_translated(*pair)]
    shares = {"units right": right, "translated with a unit": translated, "differing with a unit": given}
    return ", ".join(f"{name} {sum(marks) / len(marks):.4f} of {len(marks)}" for name, marks in shares.items())


def site_accuracy(seed: int = 0) -> None:
    for code, locale in SITES.items():
        chance = random.Random(f"{code}{seed}")
        (source, sources), (target, targets) = scramble("en-US", chance), scramble(locale, chance)
        options = ["--langs", f"en,{code}", "--documents", "--tmx", MEMORY, *TSV]
        cost = run(program("align_sentences"), source, target, *options, output=TABLE)
        report(f"renamed site, {code}", f"documents {rightly_paired(sources, targets):.4f}", cost)
        report("", unit_figures(sources, targets))


def unrelated_accuracy() -> None:
    """Each text against the translation of the next one."""
    for name in ("mac", "kyoto"):
        sources = sorted(DATA.glob(f"sentences/{name}-*.src"))
        confidences = []
        for source, other in zip(sources, sources[1:] + sources[:1], strict=True):
            run(program("align_sentences"), source, other.with_suffix(".tgt"), "--from", "lines", *TSV, output=TABLE)
            confidences += [float(row[2]) for row in rows() if row[0]]
        report(f"unrelated {name}, beads over .5", f"{sum(it > 0.5 for it in confidences)} of {len(confidences)}")


def accuracy() -> None:
    site_accuracy()
    unrelated_accuracy()


def speed() -> None:
    for code, locale in SITES.items():
        folders = [DATA / "sites/en-US", DATA / "sites" / locale]
        report(f"site, {code}", run(program("align_sentences"), *folders, "--langs", f"en,{code}", "--tmx", MEMORY))
    pairs = [line.split(" ||| ") for line in lines(DATA / "words/hansards-enfr-dev.bitext")[:100_000]]
    short, long = SCRATCH / "short.txt", SCRATCH / "long.txt"
    short.write_text("\n".join(pair[0] for pair in pairs[60_000:61_000]), encoding="utf-8")
    long.write_text("\n".join(pair[1] for pair in pairs), encoding="utf-8")
    cost = run(program("align_sentences"), short, long, "--from", "lines", "--beads", output=TABLE)
    beads = [line.split("\t") for line in lines(TABLE)]
    right = sum(source.isdigit() and target == str(60_000 + int(source)) for source, target in beads)
    report("1,000 against 100,000 lines", cost, f"{right} right")
