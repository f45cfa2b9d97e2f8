"""Users' own encoders."""

import numpy
import pytest

import lexometry as lx

ENGLISH, GERMAN = ["one", "two", "six", "ten", "cat", "dog"], ["eins", "zwei", "sechs", "zehn", "Katze", "Hund"]


class Glossary:
    def vector(self, word):
        return numpy.array([word in pair for pair in zip(ENGLISH, GERMAN)], dtype="float32")

    def encode(self, texts):
        return numpy.array([sum(map(self.vector, text.split())) for text in texts])

    def encode_words(self, sentences):
        return [list(enumerate(map(self.vector, words))) for words in sentences]


def test_an_object_aligns_sentences_and_words():
    memory = lx.align_sentences(ENGLISH, GERMAN[:2] + GERMAN[3:], encoder=Glossary())
    assert list(zip(memory["source"], memory["target"])) == [it for it in zip(ENGLISH, GERMAN) if it[0] != "six"]
    pair = lx.Bitext.from_pairs([("one cat two", "zwei eins Katze")])
    assert pair.align_words(encoder=Glossary()).by_pair() == [[(0, 1), (1, 2), (2, 0)]]
    lexicon = lx.Bitext.from_pairs([("cat dog", "Hund Katze")]).lexicon(min_frequency=1, encoder=Glossary())
    assert lexicon.lookup("cat")["target"] == ["Katze"]


def test_its_exception_comes_through():
    class Broken:
        def encode(self, texts):
            raise KeyError(texts[0])

    with pytest.raises(KeyError, match="Katze|cat|eins"):
        lx.align_sentences(ENGLISH, GERMAN[:1], encoder=Broken())


def test_what_is_no_encoder_is_refused(tmp_path):
    with pytest.raises(TypeError, match="encoder"):
        lx.align_sentences(ENGLISH, GERMAN, encoder=3)
    with pytest.raises(ValueError, match="it has no config.json"):
        lx.Encoder.open(tmp_path)
