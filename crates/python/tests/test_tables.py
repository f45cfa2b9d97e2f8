"""How results cross into Python."""

import pickle

import polars
import pyarrow
import pytest

import lexometry as lx


def test_a_result_has_the_same_rows_by_every_route(manual):
    result = manual.collocates("dialog box", top=7)
    rows = list(result)
    assert (len(result), result.columns) == (7, ["collocate", "frequency", "score"])
    assert result.total > 7
    assert pyarrow.table(result).to_pylist() == rows
    assert result.to_pandas().to_dict("records") == rows
    assert polars.DataFrame(result).to_dicts() == result.to_polars().to_dicts() == rows
    assert list(pickle.loads(pickle.dumps(result))) == rows
    assert [result[0], result[-1], result[2:4], result[::-3]] == [rows[0], rows[-1], rows[2:4], rows[::-3]]
    assert result["frequency"] == [row["frequency"] for row in rows]
    assert [str(dtype) for dtype in result.to_pandas().dtypes][1:] == ["int64", "float64"]


def test_what_is_not_there_is_an_error(manual):
    result = manual.ngrams(top=2)
    with pytest.raises(IndexError):
        result[2]
    with pytest.raises(KeyError):
        result["nothing"]


def test_an_empty_result_keeps_its_columns(manual):
    frame = manual.kwic("zebra").to_pandas()
    assert (len(frame), list(frame.columns)) == (0, ["document", "left", "match", "right"])


def test_a_column_that_is_absent_from_a_whole_batch_keeps_its_type():
    corpus = lx.Corpus.from_texts(["a c " * 40_000 + "a b c"])
    table = pyarrow.table(corpus.kwic('"a" x:"b"? "c"', cql=True, width=4))
    assert (table.num_rows, table["x"].null_count, table["x"][-1].as_py()) == (40_001, 40_000, "b")


def test_jupyter_gets_aligned_lines_in_which_text_stays_text():
    hits = lx.Corpus.from_texts(["a <script>x</script> & b"]).kwic("x")
    page = hits._repr_html_()
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert page.index("text-align:right") < page.index("text-align:center") < page.rindex("text-align:left")
    assert repr(hits).endswith("1 row")


def test_a_table_is_written_as_its_extension_says(tmp_path):
    result = lx.Corpus.from_texts([["=1+1", "=1+1"]]).ngrams(max_len=1)
    result.write_table(tmp_path / "words.csv")
    assert (tmp_path / "words.csv").read_text().splitlines()[1].startswith("'=1+1,2")
