"""Alignment, lexicons, dictionaries and Chinese words."""

import pickle

import lexometry as lx


def test_a_memory_is_a_table_and_survives_a_file_and_a_pickle(memory, tmp_path):
    assert memory.columns[:2] == ["source", "target"] and min(memory["confidence"]) >= 0.3
    memory.write_tmx(tmp_path / "memory.tmx")
    for copy in lx.Bitext.read(tmp_path / "memory.tmx", langs="en,zh"), pickle.loads(pickle.dumps(memory)):
        assert (copy["source"], copy["target"]) == (memory["source"], memory["target"])
    assert all("剪贴板" in text for text in memory.kwic("clipboard")["translation"])


def test_lists_of_sentences_are_aligned_as_they_stand():
    english = ["It rains. We stay in.", "At 10 the sun shines.", "Anna takes bus 42."]
    german = ["Es regnet. Wir bleiben da.", "Um 10 scheint die Sonne.", "Anna nimmt Bus 42."]
    memory = lx.align_sentences(english, german, min_confidence=0)
    assert (memory["source"], memory["target"]) == (english, german)


def test_words_are_linked_by_a_new_or_a_pickled_model():
    pairs = [("the house", "das Haus"), ("the book", "das Buch"), ("a book", "ein Buch")]
    bitext = lx.Bitext.from_pairs(iter(pairs), langs=("en", "de"))
    links = bitext.align_words()
    assert links.by_pair() == [[(0, 0), (1, 1)]] * 3
    assert [links[1][name] for name in ("pair", "source", "target")] == [0, "house", "Haus"]
    assert bitext.align_words(model=pickle.loads(pickle.dumps(links.model))).by_pair() == links.by_pair()
    assert links.word_pairs()["target"].count("Buch") == 1


def test_a_term_base_and_a_thesaurus(memory, tmp_path):
    terms = pickle.loads(pickle.dumps(memory.lexicon(terms=True, examples=True)))
    best = terms.lookup("dialog box")[0]
    assert best["target"] == "对话框" and "对话框" in best["target_example"]
    terms.write_tbx(tmp_path / "terms.tbx")
    assert "<term>对话框</term>" in (tmp_path / "terms.tbx").read_text(encoding="utf-8")
    assert len(terms.to_dictionary().lookup("dialog", by="prefix")) == 1
    thesaurus = pickle.loads(pickle.dumps(memory.thesaurus()))
    assert thesaurus.lookup("对话框")["source"] == ["dialog box"]


def test_chinese_is_split_by_each_method(chinese, tmp_path):
    (tmp_path / "words.txt").write_text("打开\n对话框\n", encoding="utf-8")
    words = lx.Dictionary.read(tmp_path / "words.txt")
    assert lx.segment("打开对话框", method="longest-match", dictionary=words) == [["打开", "对话框"]]
    segmenter = pickle.loads(pickle.dumps(lx.Segmenter.train(chinese, dictionary=words)))
    assert segmenter.split("打开对话框") == ["打开", "对话框"]
    assert lx.Corpus.from_texts(["打开对话框"], tokenizer=segmenter).sentences() == [["打开", "对话框"]]
    assert ["".join(line) for line in lx.segment(chinese)] == ["".join(line.split()) for line in chinese]
    new = lx.new_words(chinese, dictionary=words)["word"]
    assert "剪贴板" in new and "对话框" not in new


def test_morphology_learns_from_a_mapping(tmp_path):
    parts = {"adj": "大小红白", "noun": "山水花车", "verb": "看买开洗"}
    rows = [f"{character}\t{tag}\t{tag}" for tag, characters in parts.items() for character in characters]
    (tmp_path / "d.tsv").write_text("\n".join(["headword\tpart_of_speech\tdefinition", *rows]), encoding="utf-8")
    kinds = {"adj": "modifier", "verb": "object"}
    labels = {first + noun: kind for tag, kind in kinds.items() for first in parts[tag] for noun in parts["noun"][:3]}
    model = pickle.loads(pickle.dumps(lx.Morphology.train(tmp_path / "d.tsv", labels)))
    assert model.classify(["大车", "洗车"])["type"] == ["modifier", "object"]
