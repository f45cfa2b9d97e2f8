import pickle
import shutil

import pytest

import lexometry as lx


def test_a_collection_grows_and_shrinks_to_what_one_corpus_would_be(crawl, tmp_path, caplog):
    files, path = sorted(shutil.copytree(crawl, tmp_path / "crawl").iterdir()), tmp_path / "crawl.lxc"
    lx.index(files[4:], path, lang="en", memory=200)
    grown = lx.index(files[:5], path)
    assert (grown.path, grown.lang) == (path, "en")
    assert list(grown.kwic("the *", sort="right")) == list(lx.Corpus.read(files, lang="en").kwic("the *", sort="right"))

    files[0].unlink()
    assert len(lx.index(tmp_path / "crawl", path, remove=files[1])) == len(grown)
    assert "1 source files no longer exist" in caplog.text
    shrunk, one = lx.index([], path, remove=files[1], prune=True, compact=True), lx.Corpus.read(files[2:], lang="en")
    assert shrunk.sentences() == lx.Corpus.read(path).sentences() == one.sentences()
    assert list(shrunk.terms(top=20)) == list(one.terms(top=20))


def test_a_collection_keeps_its_choice_of_words(chinese, tmp_path):
    for name, line in zip("ab", chinese[2:]):
        (tmp_path / f"{name}.txt").write_text(line + chinese[10], encoding="utf-8")
    lx.index(tmp_path / "a.txt", tmp_path / "zh.lxc", lang="zh", words=False)
    both = lx.index(tmp_path / "b.txt", tmp_path / "zh.lxc")
    assert len(both) == len(lx.Corpus.read([tmp_path / "a.txt", tmp_path / "b.txt"], lang="zh", words=False))


def test_a_pickle_names_the_collection_as_it_was(crawl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    news = lx.index(crawl / "2000.jsonl", "a.lxc").where(genre="news")
    pickled = pickle.dumps(news)
    monkeypatch.chdir(crawl)
    assert len(pickled) < 1000
    assert pickle.loads(pickled).sentences() == news.sentences()
    lx.index(crawl, tmp_path / "a.lxc")
    with pytest.raises(ValueError, match="has changed since it was opened"):
        pickle.loads(pickled)


def test_a_collection_has_to_be_named_as_one(crawl, tmp_path):
    with pytest.raises(ValueError, match="NAME.lxc"):
        lx.index(crawl, tmp_path / "crawl")
    with pytest.raises(FileNotFoundError):
        lx.Corpus.open(tmp_path / "none.lxc")
