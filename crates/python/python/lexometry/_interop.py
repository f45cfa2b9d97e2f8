"""What the native module leaves to Python: other packages, the log and the progress bar."""

from __future__ import annotations

import importlib
import importlib.util
import logging
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexometry._native import Table

# The native module reads these by their places.
SPACY_COLUMNS = ["ORTH", "SPACY", "HEAD", "SENT_START", "ENT_IOB", "ENT_TYPE", "DEP", "LEMMA", "POS", "TAG", "MORPH"]
BILLION = 1e9


def require(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"this needs {module}; install lexometry[{extra}]", name=module) from error


def note(message: str) -> None:
    logging.getLogger("lexometry").warning("%s", message)


def to_pandas(table: Table) -> Any:
    pandas = require("pandas", "pandas")
    if importlib.util.find_spec("pyarrow") is None:
        return pandas.DataFrame(list(table), columns=table.columns)
    return require("pyarrow", "pandas").table(table).to_pandas()


def general_frequencies(language: str) -> dict[str, int]:
    """Each word's count in a billion."""
    try:
        shares = require("wordfreq", "wordfreq").get_frequency_dict(language)
    except LookupError as error:
        raise ValueError(f"wordfreq has no list for `{language}`; give another reference") from error
    return {word: max(1, round(share * BILLION)) for word, share in shares.items()}


def spacy_arrays(docs: Any) -> Iterator[tuple[bytes, Any, str]]:
    """Each Doc's annotations, with its strings and its language."""
    numbers = importlib.import_module("spacy.attrs").IDS
    columns = [numbers[name] for name in SPACY_COLUMNS]
    for doc in [docs] if hasattr(docs, "to_array") else docs:
        if not hasattr(doc, "to_array"):
            raise TypeError(f"expected spaCy's Doc, not {type(doc).__name__}")
        yield doc.to_array(columns).tobytes(), doc.vocab.strings, doc.vocab.lang


def spacy_spans(places: Iterable[dict[str, Any]], docs: Mapping[Any, Any] | Sequence[Any]) -> list[Any]:
    if isinstance(docs, Mapping):
        by_name = {str(name): doc for name, doc in docs.items()}
    else:
        by_name = {str(number): doc for number, doc in enumerate([docs] if hasattr(docs, "to_array") else docs)}
    return [by_name[place["document"]].char_span(place["start"], place["end"]) for place in places]


class Bar:
    """A bar for each stage of some work: tqdm's if it is installed, or else a line on standard error."""

    def __init__(self) -> None:
        self.stage: str | None = None
        self.bar: Any = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        if stage != self.stage:
            self.close()
            self.stage = stage
            if importlib.util.find_spec("tqdm") is not None:
                self.bar = require("tqdm.auto", "progress").tqdm(desc=stage, total=total, unit="", leave=False)
        if self.bar is None:
            print(f"\r{stage}: {done / max(total, 1):.0%}", end="", file=sys.stderr, flush=True)
        else:
            self.bar.total = total
            self.bar.update(max(0, done - self.bar.n))

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
        elif self.stage is not None:
            print(file=sys.stderr)
        self.stage = self.bar = None
