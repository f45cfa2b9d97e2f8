"""Reading, searching and counting."""

import itertools
import pickle
from collections import Counter

import pandas
import pytest

import lexometry as lx


def test_kwic_sorts_groups_and_captures(treebank):
    corpus = lx.Corpus.read(treebank)
    hits = corpus.kwic('[pos="ADJ"] x:[pos="NOUN"]', cql=True, sort=["x", "-1"], top=4)
    assert (hits["x"], hits.total) == (["coffee"] * 3 + ["tea"], 12)
    groups = corpus.kwic('[lemma="make"] -obj-> x:_', cql=True, group_by="x:lemma")
    assert list(groups) == [{"x:lemma": "tea", "frequency": 6}, {"x:lemma": "coffee", "frequency": 3}]
    assert corpus.count("make", layer="lemma") == 9
    assert corpus.count("we", case_sensitive=True) == 0
    assert set(corpus.kwic("cofee", fuzzy=1)["distance"]) == {1}
    assert len(corpus.kwic("tea", near="green")) == 3


def test_ngrams_equal_a_plain_count(manual):
    pairs = Counter(
        f"{first} {second}".lower()
        for sentence in manual.sentences()
        for first, second in itertools.pairwise(sentence)
        if first.isalpha() and second.isalpha()
    )
    found = manual.ngrams(min_len=2, max_len=2, min_frequency=5)
    assert {row["ngram"].lower(): row["frequency"] for row in found} == {k: n for k, n in pairs.items() if n >= 5}


def test_parts_keywords_and_trends(news):
    assert (news.count("cat"), news.where(genre="news").count("cat")) == (18, 0)
    assert news.where("year>=2004", genre=["news", "blog"]).count("solar") == 22
    assert news.count("solar", where={"year": 2000}) == 2
    assert news.where(genre="blog").keywords(top=1)["word"] == ["cat"]
    assert news.where(genre="blog").keywords(reference=news.where(genre="news"), top=1)["word"] == ["cat"]
    assert "range" in news.where(genre="blog").keywords(dispersion=True).columns
    assert next(row for row in news.trends("year") if row["word"] == "solar")["trend"] > 0
    assert news.trends("year", query="solar")["frequency"] == [2, 4, 6, 8, 10, 12]
    assert news.kwic("cat", by_attribute="genre")[0]["genre"] == "blog"
    assert "the" not in news.collocates("likes", no_stop_words=True)["collocate"]


def test_terms_with_each_kind_of_reference(manual, tmp_path):
    (tmp_path / "general.txt").write_text("the 9000\nfile 500\ndocument 400\n")
    from_file = manual.terms(reference=tmp_path / "general.txt", top=30)
    assert list(from_file) == list(manual.terms(reference={"the": 9000, "file": 500, "document": 400}, top=30))
    terms = manual.terms(reference="wordfreq", top=10)
    assert terms.columns == ["term", "frequency", "score", "variants"]
    assert "dialog box" in terms["term"]
    assert "clipboard" in manual.keywords("wordfreq", top=10)["word"]
    assert "dialog box" in manual.terms(method="frasse-2")["term"]


def test_sketches_from_dependencies_and_from_a_tagger(treebank):
    best = next(row for row in lx.Corpus.read(treebank).sketch("make", pos="VERB") if row["relation"] == "obj")
    assert (best["collocate"], best["frequency"]) == ("tea", 6)
    tagger = pickle.loads(pickle.dumps(lx.Tagger.train(treebank)))
    assert tagger.accuracy(treebank) == 1
    tagged = tagger.tag(lx.Corpus.from_texts(["They made strong coffee"] * 2))
    assert tagged.sentences("lemma")[0] == ["they", "make", "strong", "coffee"]
    assert "strong" in tagged.sketch("coffee")["collocate"]


def test_word_classes_part_adjectives_from_nouns(treebank):
    classes = {row["word"]: row["class"] for row in lx.Corpus.read(treebank).word_classes(4, spelling=0)}
    assert classes["strong"] == classes["green"] != classes["tea"] == classes["coffee"]


def test_a_saved_or_pickled_corpus_gives_the_same(news, tmp_path):
    news.save(tmp_path / "news.lxm")
    part = news.where(genre="blog")
    for copy in (
        lx.Corpus.open(tmp_path / "news.lxm").where(genre="blog"),
        lx.Corpus.open(str(tmp_path / "news.lxm"), map=True).where(genre="blog"),
        pickle.loads(pickle.dumps(part)),
    ):
        assert (len(copy), copy.lang, list(copy.keywords())) == (len(part), "en", list(part.keywords()))


def test_texts_and_attributes_come_from_a_data_frame():
    frame = pandas.DataFrame({"text": ["red fox", "red hen"], "id": [7, 9], "place": ["wood", None]})
    corpus = lx.Corpus.from_texts(frame.text, names=frame.id, attributes=frame[["place"]])
    assert corpus.where(place="wood").kwic("red")["document"] == ["7"]
    assert corpus.kwic("red", by_attribute="place")["place"] == ["", "wood"]
    with pytest.raises(ValueError, match="1 values for 2 documents"):
        lx.Corpus.from_texts(frame.text, names=["one"])


def test_what_a_reader_leaves_out_is_logged(tmp_path, caplog):
    (tmp_path / "a.jsonl").write_text('{"text": "good"}\n{bad\n')
    with pytest.raises(ValueError) as caught:
        lx.Corpus.read(tmp_path)
    assert caught.value.line == 2
    assert len(lx.Corpus.read(tmp_path, lenient=True)) == 1
    assert "a.jsonl:2" in caplog.text


def test_errors_have_fitting_classes(manual, tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        lx.Corpus.read(tmp_path / "none.txt")
    assert caught.value.filename == str(tmp_path / "none.txt")
    with pytest.raises(FileNotFoundError):
        manual.write(tmp_path / "no folder/a.vrt", "vrt")
    (tmp_path / "latin.txt").write_bytes(b"caf\xe9")
    with pytest.raises(UnicodeError):
        lx.Corpus.read(tmp_path / "latin.txt")
    with pytest.raises(ValueError) as caught:
        manual.kwic("[pos=", cql=True)
    assert caught.value.offset == 5
    for call, error, words in [
        (lambda: manual.ngrams(measure="best"), ValueError, "unknown measure `best`"),
        (lambda: manual.ngrams(top=-1), ValueError, "`top` is out of range"),
        (lambda: manual.ngrams(top="1"), TypeError, "`top`"),
        (lambda: manual.ngrams(minimum=1), TypeError, "'minimum'; it takes .*min_frequency"),
        (lambda: lx.Corpus.from_texts([1]), TypeError, "`texts`"),
        (lambda: lx.Corpus.open(tmp_path / "latin.txt"), ValueError, "latin.txt"),
    ]:
        with pytest.raises(error, match=words):
            call()
