"""The stubs' options are those that the module takes. mypy's stubtest checks the rest."""

import ast
import re
from pathlib import Path

import pytest

import lexometry as lx

STUBS = ast.parse((Path(lx.__file__).parent / "_native.pyi").read_text(encoding="utf-8")).body
CLASSES = {node.name: node for node in STUBS if isinstance(node, ast.ClassDef)}
# Options that only one value of `method` takes.
OF_ONE_METHOD = {"Corpus.terms": {"min_entropy"}}


def keys(typed_dict):
    node = CLASSES[typed_dict]
    own = {field.target.id for field in node.body if isinstance(field, ast.AnnAssign)}
    return own.union(*(keys(base.id) for base in node.bases if base.id in CLASSES))


def declared():
    """The options of each function that has any, over all its overloads."""
    options = {}
    for prefix, body in [("", STUBS), *((f"{name}.", node.body) for name, node in CLASSES.items())]:
        for node in body:
            if isinstance(node, ast.FunctionDef) and node.args.kwarg and node.args.kwarg.arg == "options":
                names = keys(node.args.kwarg.annotation.slice.id) | {it.arg for it in node.args.kwonlyargs}
                required = len([it for it in node.args.args if it.arg != "self"]) - len(node.args.defaults)
                options.setdefault(prefix + node.name, (required, set()))[1].update(names)
    return {name: it for name, it in options.items() if not name.startswith("_")}


@pytest.mark.parametrize("name", declared())
def test_the_options_are_as_declared(name):
    corpus, bitext = lx.Corpus.from_texts(["a b"], attributes={"a": [1]}), lx.Bitext.from_pairs([("a", "b")])
    owners = {"": lx, "Corpus": corpus, "Bitext": bitext, "WordLinks": bitext.align_words()}
    owner, _, method = name.rpartition(".")
    function = getattr(owners[owner] if owner in owners else getattr(lx, owner), method)
    required, options = declared()[name]
    arguments = {"Corpus.word_classes": [2], "TermClassifier.train": [[(corpus, ["a"])]]}.get(name, ["a"] * required)
    with pytest.raises(TypeError) as caught:
        function(*arguments, unheard_of=1)
    assert set(re.search("it takes (.*)", str(caught.value))[1].split(", ")) == options - OF_ONE_METHOD.get(name, set())
    assert function.__doc__
