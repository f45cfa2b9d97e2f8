"""Corpus linguistics: concordances, collocations, terms, word classes, alignments and lexicons.

>>> import lexometry as lx
>>> corpus = lx.Corpus.from_texts(["Open the dialog box.", "Both dialog boxes close."])
>>> corpus.kwic("dialog box*")["match"]
['dialog box', 'dialog boxes']
"""

from lexometry._native import (
    Bitext,
    Concordance,
    Corpus,
    Dictionary,
    Encoder,
    Lexicon,
    Morphology,
    Segmenter,
    Table,
    Tagger,
    TermClassifier,
    Thesaurus,
    WordLinks,
    WordModel,
    __version__,
    align_sentences,
    index,
    new_words,
    segment,
)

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
    "__version__",
    "align_sentences",
    "index",
    "new_words",
    "segment",
]
