from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, final, overload

from typing_extensions import Unpack, disjoint_base

__all__ = [
    "Bitext",
    "Concordance",
    "Corpus",
    "Dictionary",
    "Encoder",
    "Lexicon",
    "Morphology",
    "Segmenter",
    "Table",
    "Tagger",
    "TermClassifier",
    "Thesaurus",
    "WordLinks",
    "WordModel",
    "_Job",
    "__version__",
    "_build",
    "_merge",
    "align_sentences",
    "index",
    "new_words",
    "segment",
]
__version__: str

_Path: TypeAlias = str | PathLike[str]
_Paths: TypeAlias = _Path | Iterable[_Path]
_Strings: TypeAlias = str | Iterable[str]
_Keys: TypeAlias = str | int | Iterable[str | int]
_Pair: TypeAlias = str | Sequence[str]
_Conditions: TypeAlias = _Strings | Mapping[str, object]
_Reference: TypeAlias = Corpus | _Path | Mapping[str, int]
_Dictionary: TypeAlias = Dictionary | _Paths
_Row: TypeAlias = dict[str, Any]

class _SentenceEncoder(Protocol):
    def encode(self, texts: list[str], /) -> Any: ...

class _WordEncoder(Protocol):
    def encode_words(self, sentences: list[list[str]], /) -> Any: ...

class _Work(TypedDict, total=False):
    progress: bool | Callable[[str, int, int], object]
    timeout: float | None

class _Top(_Work, total=False):
    top: int | None

class _Tokenizing(_Work, total=False):
    tokenizer: Literal["unicode", "whitespace", "characters", "jieba", "icu"] | Segmenter
    words: bool
    mecab_dictionary: _Path

class _Reading(_Tokenizing, total=False):
    format: str
    encoding: str
    quoting: Literal["auto", "always", "never"]
    lenient: bool
    keep_offsets: bool
    text_field: str
    include: _Strings
    exclude: _Strings

class _Read(_Reading, total=False):
    lang: str | None
    columns: _Strings
    path_attributes: str

class _Index(_Read, total=False):
    memory: int
    remove: _Paths
    prune: bool
    compact: bool

class _Metadata(_Work, total=False):
    lang: str | None
    names: Iterable[object]
    attributes: Any

class _FromTexts(_Metadata, _Tokenizing): ...

class _Chosen(_Work, total=False):
    where: _Conditions
    layer: str
    case_sensitive: bool

class _Count(_Chosen, total=False):
    cql: bool
    fuzzy: int
    by_tokens: bool
    weights: Iterable[int]

class _Lines(_Count, _Top, total=False):
    first: int
    near: _Strings
    not_near: _Strings
    window: int
    sample: int
    seed: int
    sort: _Keys
    good_examples: bool
    example_weights: Mapping[str, float]
    context: int | Literal["sentence", "segment"]
    width: int

class _Listed(_Chosen, _Top, total=False):
    min_frequency: int
    keep_punctuation: bool
    no_stop_words: bool
    stop_words: _Path | Iterable[str]

class _Scored(_Listed, total=False):
    measure: str

class _Collocates(_Scored, total=False):
    cql: bool
    around: str
    window: int
    left: int
    right: int
    tags: _Strings
    positions: bool

class _Ngrams(_Scored, total=False):
    min_len: int
    max_len: int
    maximal: bool
    window: int

class _Keywords(_Scored, total=False):
    against: _Conditions
    min_documents: int
    dispersion: bool

class _Sketch(_Chosen, _Top, total=False):
    pos: str
    min_frequency: int
    per_relation: int
    grammar: _Path
    from_tags: bool
    versus: str
    similar: bool

class _Trends(_Listed, total=False):
    period: Literal["year", "month", "day"]
    relative: bool
    query: str
    cql: bool

class _Classes(_Chosen, _Top, total=False):
    method: Literal["brown", "kmeans", "lbg", "hierarchy"]
    min_frequency: int
    spelling: int
    neighbours: str | int
    weighting: Literal["count", "log", "ppmi"]
    linkage: str
    seed: int
    summary: bool

class _Candidates(_Work, total=False):
    reference: _Reference | None
    min_frequency: int
    min_len: int
    max_len: int
    filter: _Path
    pattern: str

class _Terms(_Candidates, _Chosen, _Top, total=False):
    method: Literal["ranker", "c-value", "frasse-1", "frasse-2", "templates", "minimum-units", "maximum-units"]
    model: TermClassifier | _Path
    min_entropy: float

class _ReadBitext(_Reading, total=False):
    langs: _Pair
    layout: str
    columns: _Pair

class _FromPairs(_Tokenizing, total=False):
    langs: _Pair

class _Sentences(_Reading, total=False):
    langs: _Pair
    method: Literal["self-learning", "gale-church", "wu"]
    wide_beads: bool
    encoder: _Path | _SentenceEncoder
    dictionary: _Dictionary
    min_confidence: float
    keep: _Strings

class _Words(_Work, total=False):
    method: Literal["hmm", "ibm1", "gale-church"]
    symmetrize: str
    encoder: _Path | _WordEncoder
    min_probability: float
    dictionary: _Dictionary
    memory: int
    model: WordModel | _Path

class _Phrases(_Top, total=False):
    min_len: int
    max_len: int
    min_frequency: int

class _Lexicon(_Top, total=False):
    terms: bool
    method: Literal["alignment", "log-likelihood", "zhou"]
    min_frequency: int
    max_translations: int
    keep_repeats: bool
    case_sensitive: bool
    dictionary: _Dictionary
    encoder: _Path | _WordEncoder
    examples: bool

class _Thesaurus(_Top, total=False):
    method: Literal["relative", "fixed"]
    min_affinity: float
    protect_from: int
    core_from: int
    cut_below: int
    min_score: float
    keep_repeats: bool
    case_sensitive: bool

class _ReadDictionary(_Work, total=False):
    encoding: str
    variants: _Path

class _KnownWords(_Work, total=False):
    dictionary: _Dictionary

class _Segment(_KnownWords, total=False):
    method: Literal["entropy", "sproat", "jieba", "longest-match", "best-path"]
    model: Segmenter | _Path
    adjust: _Strings

class _NewWords(_KnownWords, _Top, total=False):
    min_frequency: int
    min_entropy: float

class _Morphology(_Work, total=False):
    features: Literal["full", "characters", "paper"]
    learner: Literal["svm", "crf", "naive-bayes"]
    pronunciations: bool
    all_types: bool

@disjoint_base
class Table:
    @property
    def columns(self) -> list[str]: ...
    @property
    def total(self) -> int: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[_Row]: ...
    @overload
    def __getitem__(self, key: int, /) -> _Row: ...
    @overload
    def __getitem__(self, key: slice, /) -> list[_Row]: ...
    @overload
    def __getitem__(self, key: str, /) -> list[Any]: ...
    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object: ...
    def to_pandas(self) -> Any: ...
    def to_polars(self) -> Any: ...
    def write_table(self, path: _Path, format: Literal["tsv", "csv", "jsonl"] | None = None) -> None: ...
    def _repr_html_(self) -> str: ...

@final
class Concordance(Table):
    def locations(self) -> Table: ...
    def to_spacy(self, docs: Any) -> list[Any]: ...

@final
class Corpus:
    @staticmethod
    def read(paths: _Paths, **options: Unpack[_Read]) -> Corpus: ...
    @staticmethod
    def open(path: _Path, *, map: bool = False) -> Corpus: ...
    @staticmethod
    def from_texts(texts: Iterable[str | Iterable[str]], **options: Unpack[_FromTexts]) -> Corpus: ...
    @staticmethod
    def from_spacy(docs: Iterable[Any], **options: Unpack[_Metadata]) -> Corpus: ...
    def save(self, path: _Path) -> None: ...
    def write(self, path: _Path, to: Literal["sentences", "tokens", "vrt", "conllu", "jsonl"]) -> None: ...
    def where(self, *conditions: str, **values: object) -> Corpus: ...
    @property
    def lang(self) -> str | None: ...
    @property
    def layers(self) -> list[str]: ...
    @property
    def attributes(self) -> list[str]: ...
    @property
    def path(self) -> Path | None: ...
    def sentences(self, layer: str = "word") -> list[list[str]]: ...
    def __len__(self) -> int: ...
    def count(self, query: str, **options: Unpack[_Count]) -> int: ...
    @overload
    def kwic(self, query: str, **options: Unpack[_Lines]) -> Concordance: ...
    @overload
    def kwic(self, query: str, *, group_by: _Keys, **options: Unpack[_Lines]) -> Table: ...
    @overload
    def kwic(self, query: str, *, by_attribute: str, **options: Unpack[_Lines]) -> Table: ...
    def collocates(self, query: str, **options: Unpack[_Collocates]) -> Table: ...
    def ngrams(self, **options: Unpack[_Ngrams]) -> Table: ...
    def keywords(self, reference: _Reference | None = None, **options: Unpack[_Keywords]) -> Table: ...
    def sketch(self, lemma: str, **options: Unpack[_Sketch]) -> Table: ...
    def trends(self, by: str, **options: Unpack[_Trends]) -> Table: ...
    def terms(self, **options: Unpack[_Terms]) -> Table: ...
    def word_classes(self, classes: int, **options: Unpack[_Classes]) -> Table: ...

def index(paths: _Paths, output: _Path, **options: Unpack[_Index]) -> Corpus: ...
def _build(files: Sequence[bytes], output: _Path, **options: Unpack[_Read]) -> tuple[bytes, list[str]]: ...
def _merge(counts: Sequence[bytes]) -> bytes: ...

@final
class _Job:
    @property
    def shards(self) -> int: ...
    def count(self, shard: int, request: bytes) -> bytes: ...
    def score(self, gather: Callable[[bytes], bytes]) -> Any: ...

@final
class Bitext(Table):
    @staticmethod
    def read(path: _Path, target: _Path | None = None, **options: Unpack[_ReadBitext]) -> Bitext: ...
    @staticmethod
    def from_pairs(pairs: Iterable[Sequence[str]], **options: Unpack[_FromPairs]) -> Bitext: ...
    @property
    def source(self) -> Corpus: ...
    @property
    def target(self) -> Corpus: ...
    @property
    def documents(self) -> Table | None: ...
    def reversed(self) -> Bitext: ...
    def write_tmx(self, path: _Path) -> None: ...
    def write_tsv(self, path: _Path) -> None: ...
    @overload
    def kwic(self, query: str, **options: Unpack[_Lines]) -> Concordance: ...
    @overload
    def kwic(self, query: str, *, group_by: _Keys, **options: Unpack[_Lines]) -> Table: ...
    @overload
    def kwic(self, query: str, *, by_attribute: str, **options: Unpack[_Lines]) -> Table: ...
    def align_words(self, **options: Unpack[_Words]) -> WordLinks: ...
    def lexicon(self, **options: Unpack[_Lexicon]) -> Lexicon: ...
    def thesaurus(self, **options: Unpack[_Thesaurus]) -> Thesaurus: ...

@final
class WordLinks(Table):
    @property
    def model(self) -> WordModel: ...
    def by_pair(self) -> list[list[tuple[int, int]]]: ...
    def word_pairs(self) -> Table: ...
    def phrases(self, **options: Unpack[_Phrases]) -> Table: ...
    def write_pharaoh(self, path: _Path) -> None: ...

@final
class WordModel:
    @staticmethod
    def open(path: _Path) -> WordModel: ...
    def save(self, path: _Path) -> None: ...

@final
class Lexicon(Table):
    def lookup(self, source: str) -> Table: ...
    def write_tbx(self, path: _Path) -> None: ...
    def to_dictionary(self) -> Dictionary: ...

@final
class Thesaurus(Table):
    @staticmethod
    def open(path: _Path) -> Thesaurus: ...
    def save(self, path: _Path) -> None: ...
    def lookup(self, keyword: str) -> Table: ...
    def expand(self, query: str) -> Table: ...
    def removed(self) -> Table: ...
    def write_skos(self, path: _Path) -> None: ...
    def write_dot(self, path: _Path) -> None: ...

@final
class Dictionary:
    @staticmethod
    def read(paths: _Paths, **options: Unpack[_ReadDictionary]) -> Dictionary: ...
    @staticmethod
    def open(path: _Path) -> Dictionary: ...
    def save(self, path: _Path) -> None: ...
    def lookup(self, query: str, *, by: str = "word", fuzzy: int | None = None) -> Table: ...
    def __len__(self) -> int: ...

@final
class Encoder:
    @staticmethod
    def open(name_or_folder: _Path) -> Encoder: ...
    def encode(self, texts: _Strings) -> list[list[float]]: ...
    def encode_words(self, sentences: Sequence[Sequence[str]]) -> list[list[tuple[int, list[float]]]]: ...

@final
class Tagger:
    @staticmethod
    def train(treebank: Corpus | _Paths, **options: Unpack[_Work]) -> Tagger: ...
    @staticmethod
    def open(path: _Path) -> Tagger: ...
    def save(self, path: _Path) -> None: ...
    def tag(self, corpus: Corpus) -> Corpus: ...
    def accuracy(self, treebank: Corpus | _Paths) -> float: ...

@final
class TermClassifier:
    @staticmethod
    def train(examples: Iterable[tuple[Corpus, Iterable[str]]], **options: Unpack[_Candidates]) -> TermClassifier: ...
    @staticmethod
    def open(path: _Path) -> TermClassifier: ...
    def save(self, path: _Path) -> None: ...

@final
class Segmenter:
    @staticmethod
    def train(texts: _Strings, **options: Unpack[_KnownWords]) -> Segmenter: ...
    @staticmethod
    def open(path: _Path) -> Segmenter: ...
    def save(self, path: _Path) -> None: ...
    def split(self, text: str) -> list[str]: ...

@final
class Morphology:
    @staticmethod
    def train(
        dictionary: _Dictionary, labels: _Path | Mapping[str, str], **options: Unpack[_Morphology]
    ) -> Morphology: ...
    @staticmethod
    def open(path: _Path) -> Morphology: ...
    def save(self, path: _Path) -> None: ...
    @property
    def types(self) -> list[str]: ...
    def classify(self, words: _Strings) -> Table: ...

def align_sentences(
    source: _Path | Corpus | Iterable[str], target: _Path | Corpus | Iterable[str], **options: Unpack[_Sentences]
) -> Bitext: ...
def segment(texts: _Strings, **options: Unpack[_Segment]) -> list[list[str]]: ...
def new_words(texts: _Strings, **options: Unpack[_NewWords]) -> Table: ...
