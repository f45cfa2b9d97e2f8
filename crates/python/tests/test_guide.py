"""The snippets of the README and of the guide run."""

import re

import pytest
import spacy

SNIPPET = re.compile(r"(?<!-->\n)^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def by_rules(_):
    """Stands in for a trained pipeline, on the guide's two sentences."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Paris"}])
    tags = nlp.add_pipe("attribute_ruler")
    tags.add([[{}]], {"POS": "X"})
    for word, tag in {"narrow": "ADJ", "strong": "ADJ", "streets": "NOUN", "tea": "NOUN"}.items():
        tags.add([[{"ORTH": word}]], {"POS": tag, "LEMMA": word})
    return nlp


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_snippets_run(page, root, tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(root / "examples")
    monkeypatch.chdir(tmp_path)
    if not spacy.util.is_package("en_core_web_sm"):
        monkeypatch.setattr(spacy, "load", by_rules)
    names = {"__name__": "__main__"}
    for snippet in SNIPPET.findall((root / page).read_text(encoding="utf-8")):
        exec(compile(snippet, page, "exec"), names)  # noqa: S102
    assert capsys.readouterr().out
