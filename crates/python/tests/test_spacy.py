"""Corpora from spaCy's documents, which are constructed here."""

import pytest
import spacy
from spacy.tokens import Doc

import lexometry as lx


@pytest.fixture(scope="module")
def docs():
    vocabulary = spacy.blank("en").vocab
    first = Doc(vocabulary, words=["Yes"], heads=[0], deps=["ROOT"], lemmas=["yes"], pos=["INTJ"])
    second = Doc(
        vocabulary,
        words=["Zoë", "left", ".", "She", "\n", "made", "New", "York", "Café", "."],
        spaces=[True, False, True, False, False, True, True, True, False, False],
        lemmas=["Zoë", "leave", ".", "she", "\n", "make", "New", "York", "Café", "."],
        pos=["PROPN", "VERB", "PUNCT", "PRON", "SPACE", "VERB", "PROPN", "PROPN", "PROPN", "PUNCT"],
        heads=[1, 1, 1, 5, 3, 5, 7, 8, 5, 5],
        deps=["nsubj", "ROOT", "punct", "nsubj", "dep", "ROOT", "compound", "compound", "dobj", "punct"],
        ents=["B-PERSON", "O", "O", "O", "O", "O", "B-GPE", "I-GPE", "B-ORG", "O"],
    )
    return [first, Doc(vocabulary, words=[]), second]


def test_every_annotation_can_be_queried(docs):
    corpus = lx.Corpus.from_spacy(iter(docs))
    assert (corpus.lang, corpus.layers) == ("en", ["word", "lemma", "pos", "head", "deprel"])
    assert corpus.sentences() == [["Yes"], ["Zoë", "left", "."], ["She", "made", "New", "York", "Café", "."]]
    assert corpus.sentences("head")[2] == ["2", "0", "4", "5", "2", "2"]
    assert corpus.kwic('[lemma="make"] -dobj-> x:_', cql=True)["x"] == ["Café"]
    assert corpus.kwic("<ent> []+ </ent>", cql=True)["match"] == ["Zoë", "New York", "Café"]
    assert corpus.kwic('<ent type="GPE"> []+ </ent>', cql=True)["match"] == ["New York"]


def test_a_hit_leads_back_to_its_doc_and_characters(docs):
    hits = lx.Corpus.from_spacy(docs).kwic("she made")
    [span], [place] = hits.to_spacy(docs), hits.locations()
    assert span.doc is docs[2] and (span.start, span.end) == (3, 6)
    assert docs[int(place["document"])].text[place["start"] : place["end"]] == "She\nmade"
    named = dict(zip("abc", docs))
    assert lx.Corpus.from_spacy(docs, names=named).kwic("café").to_spacy(named)[0].text == "Café"


def test_sentences_are_found_if_spacy_has_marked_none():
    corpus = lx.Corpus.from_spacy(spacy.blank("en").pipe(["It rains. We stay."]))
    assert (corpus.layers, len(corpus.sentences())) == (["word"], 2)


def test_other_things_are_refused():
    with pytest.raises(TypeError, match="expected spaCy's Doc, not str"):
        lx.Corpus.from_spacy(["text"])


def test_all_that_a_trained_pipeline_says_is_kept(root):
    text = (root / "examples/sample/manual.en.txt").read_text(encoding="utf-8")
    docs = list(pytest.importorskip("en_core_web_sm").load().pipe(text.split("\n\n")))
    corpus = lx.Corpus.from_spacy(docs)
    sentences = [[token for token in sentence if not token.is_space] for doc in docs for sentence in doc.sents]
    for layer, name in {"word": "text", "lemma": "lemma_", "pos": "pos_", "xpos": "tag_"}.items():
        assert corpus.sentences(layer) == [[getattr(token, name) for token in it] for it in sentences if it]
    entities = corpus.kwic("<ent> []+ </ent>", cql=True).to_spacy(docs)
    assert [it.text for it in entities] == [it.text.strip() for doc in docs for it in doc.ents]
    heads = [token.head for it in sentences for token in it if token.dep_ == "amod" and token.head.lemma_ == "box"]
    assert sum(row["frequency"] for row in corpus.sketch("box", min_frequency=1) if row["relation"] == "amod") == len(
        heads
    )
