"""The limits of files, queries and counts, tried just below and just above on generated input."""

import gzip
import random
import shutil
import struct
import zipfile
from collections.abc import Callable
from pathlib import Path

from harness import SCRATCH, limit, report

FOLDER = SCRATCH / "input-limits"
MIB, GIB = 1 << 20, 1 << 30
NOT_TRIED = [
    "16 GiB read whole, below",
    "16 GiB in one paragraph, line or record",
    "16 GiB of Parquet rows, below",
    "tokens or segments in a corpus",
    "distinct words in a layer",
    "1 GiB in a bincode section",
]


def saved(name: str, content: str | bytes) -> Path:
    path = FOLDER / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def search(path: Path, *flags: object) -> list[object]:
    return ["kwic", "owl", path, *flags]


def file_limit(what: str, extension: str, most: int, content: Callable[[int], str | bytes], *flags: object) -> None:
    """Read a file that has the `most` of something, and one that has one more."""
    below, above = (search(saved(f"{count}.{extension}", content(count)), *flags) for count in (most, most + 1))
    limit(what, below, above)


def sparse(name: str, start: str, size: int) -> Path:
    path = saved(name, start)
    with path.open("r+b") as file:
        file.truncate(size)
    return path


def comment(size: int) -> bytes:
    """XML of this many bytes, which holds no text."""
    return b"<!--" + b"x" * (size - 7) + b"-->"


def packed_xml(mebibytes: int) -> bytes:
    """A gzip file may be many members, so one is packed and repeated."""
    return gzip.compress(b"<p>owl</p>" + comment(MIB - 10)) * mebibytes


def word_file(mebibytes: int) -> Path:
    path = FOLDER / f"{mebibytes}.docx"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        part.write(b"<document>")
        for _ in range(mebibytes):
            part.write(b"<p><r><t>owl</t></r></p>" + comment(MIB - 24))
        part.write(b"</document>")
    return path


def parquet_of_over_16_gib() -> bytes:
    """A footer in Thrift's compact protocol, whose one row group states 2 ** 34 + 1 bytes."""
    version, schema, rows = b"\x15\x02", b"\x19\x1c\x48\x01r\x15\x00\x00", b"\x16\x00"
    group = b"\x19\x1c\x19\x0c\x16\x82\x80\x80\x80\x80\x01\x16\x00\x00"
    footer = version + schema + rows + group + b"\x00"
    return b"PAR1" + footer + struct.pack("<I", len(footer)) + b"PAR1"


def sizes() -> None:
    rows = "source\ttarget\ttext\nowl\tEule\towl\n"
    limit("16 GiB of a table", [], search(sparse("large.tsv", rows, 16 * GIB + 1)))
    limit("16 GiB of a bitext", [], search(FOLDER / "large.tsv", "--bitext"))
    limit("16 GiB of Parquet rows", [], search(saved("large.parquet", parquet_of_over_16_gib())))
    file_limit("1 GiB from a .gz file", "xml.gz", 1024, packed_xml)
    limit("256 MiB in a DOCX file", search(word_file(255)), search(word_file(256)))


def entity_text(kibibytes: int) -> str:
    return f'<!DOCTYPE p [<!ENTITY e "{"owl " * 255}owl">]><p>{"&e;" * kibibytes}</p>'


def nested_entities(depth: int) -> str:
    chain = "".join(f'<!ENTITY e{number} "&e{number - 1};">' for number in range(2, depth + 1))
    return f'<!DOCTYPE p [<!ENTITY e1 "owl">{chain}]><p>&e{depth};</p>'


def nested(tag: str, depth: int) -> str:
    return f"<{tag}>\n" * depth + "owl\n" + f"</{tag}>\n" * depth


def nesting() -> None:
    # The file itself has 25 KiB.
    file_limit("8 MiB from XML entities", "xml", 8 * 1024 + 25, entity_text)
    file_limit("16 entities inside each other", "xml", 16, nested_entities)
    file_limit("1,000 levels of XML", "xml", 1000, lambda depth: nested("div", depth))
    file_limit("1,000 levels of VRT", "vrt", 1000, lambda depth: nested("div", depth))
    # A page has `html` and `body` too, and a quotation holds a paragraph.
    file_limit("1,000 levels of HTML", "html", 1000, lambda depth: nested("div", depth - 2))
    file_limit("1,000 levels of Markdown", "md", 1000, lambda depth: ">" * (depth - 3) + " owl")
    file_limit("127 levels of JSON", "json", 127, lambda depth: '{"text":"owl","a":' * depth + "1" + "}" * depth)


def translations(count: int) -> str:
    variants = (f'<tuv xml:lang="{["en", "de"][n % 2]}"><seg>owl {n}</seg></tuv>' for n in range(count))
    return f"<tmx><body><tu>{''.join(variants)}</tu></body></tmx>"


def names(count: int) -> list[str]:
    return [f"c{number}" for number in range(count)]


def rows_of(columns: int) -> str:
    return ("\t".join(["owl"] * columns) + "\n\n") * 1000


def declared_vrt(columns: int) -> str:
    return f"<!-- #vrt positional-attributes: word {' '.join(names(columns - 1))} -->\n{rows_of(columns)}"


def conllu_plus(columns: int) -> str:
    return f"# global.columns = FORM {' '.join(names(columns - 1))}\n{rows_of(columns)}"


def tei_tokens(attributes: int) -> str:
    described = " ".join(f'{name}="x"' for name in names(attributes))
    return "<text>" + f"<p><w {described}>owl</w></p>" * 1000 + "</text>"


def widths() -> None:
    file_limit("1,000 translations in a TMX unit", "tmx", 1000, translations, "--bitext")
    file_limit("256 columns of VRT", "vrt", 256, rows_of)
    file_limit("256 declared columns of VRT", "vrt", 256, declared_vrt)
    file_limit("256 columns of CoNLL-U Plus", "conllup", 256, conllu_plus)
    file_limit("256 attributes of TEI's tokens", "xml", 256, tei_tokens)


def prose() -> Path:
    """200,000 words with Zipf's frequencies, in paragraphs of 1,000, of which the first comes twice."""
    chance = random.Random(0)
    weights = [1 / rank for rank in range(1, 5001)]
    paragraphs = [" ".join(chance.choices(names(5000), weights, k=1000)) for _ in range(199)]
    return saved("prose.txt", "\n\n".join([paragraphs[0], *paragraphs]))


def queries(corpus: Path) -> None:
    def query_limit(what: str, most: int, query: Callable[[int], str], *flags: object) -> None:
        limit(what, ["kwic", query(most), corpus, *flags], ["kwic", query(most + 1), corpus, *flags])

    choices = "|".join(names(15_000))
    query_limit("100,000 bytes of a query", 100_000, lambda size: f'"{choices}"'.ljust(size), "--cql")
    query_limit("100 levels of a query", 100, lambda depth: "(" * depth + '"c0"' + ")" * depth, "--cql")
    query_limit("1,024 token patterns", 1024, lambda count: f'[word!="c4000"]{{{count}}}', "--cql")
    query_limit("1,024 token patterns, optional", 1024, lambda count: f'"c0" []{{0,{count - 2}}} "c9"', "--cql")
    below, above = (["kwic", "--cql", rf'"\w{{1,{letters}}}"', corpus] for letters in (150, 170))
    limit("16 MiB of regular expressions", below, above)
    fuzzy = ["kwic", " ".join(names(20)), corpus, "--fuzzy"]
    limit("16 edits", [*fuzzy, 16], [*fuzzy, 17])
    query_limit("100 tokens of a fuzzy query", 100, lambda n: " ".join(names(n)), "--fuzzy", 16, "--by-tokens")
    query_limit("1,000 characters of a fuzzy query", 1000, lambda n: ("c0c1c2c3" * n)[:n], "--fuzzy", 16)


def sorting() -> None:
    def sorted_hits(name: str, context: str) -> list[object]:
        lines = "".join(f"owl {context}{number * 7919 % 2000}\n\n" for number in range(2000))
        return search(saved(name, lines), "--sort", "right")

    below, above = (sorted_hits(f"{size}.txt", "é" * (size // 2)) for size in (8188, 8194))
    limit("8,192 bytes of a sorted word", below, above, refused=False)
    below, above = (sorted_hits(f"{count}.txt", "a " * (count - 1)) for count in (32, 33))
    limit("32 tokens of sorted context", below, above, refused=False)


def counts(corpus: Path) -> None:
    limit("255 tokens of an n-gram", ["ngrams", corpus, "--max-len", 255], ["ngrams", corpus, "--max-len", 256])
    limit("pairs 250 tokens apart", ["ngrams", corpus, "--window", 250], ["ngrams", corpus, "--window", 251])
    collocates = ["collocates", "c0", corpus, "--window"]
    limit("collocates 250 tokens away", [*collocates, 250], [*collocates, 251])


def limits() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    sizes()
    nesting()
    widths()
    corpus = prose()
    queries(corpus)
    sorting()
    counts(corpus)
    for what in NOT_TRIED:
        report(what, "not tried: it needs more memory or time than the cap")
    shutil.rmtree(FOLDER)
