"""The kernels that cut, parse and join text, each against Python's own way of doing it."""

import csv
import io
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netogeny as ng
from netogeny.core.edge_list import LazyLabels, held_labels
from netogeny.io.strings.intrinsics import MAX_SIZE
from netogeny.io.strings.lines import Quoting, cleaned, cut
from netogeny.io.strings.numbering import number_texts
from netogeny.io.strings.texts import Texts, rows_with


def texts(strings):
    return Texts.of(pl.Series(strings, dtype=pl.String))


def rows_of(lines, fields):
    cells = fields.strings()
    return [cells[first:][:width] for first, width in zip(lines.firsts, lines.widths, strict=True)]


@given(st.text("ab é\t\n", max_size=200))
def test_white_space_cuts_as_split_does(text):
    lines = cut(f"{text}\n".encode())
    assert rows_of(lines, lines.fields) == [line.split() for line in text.split("\n")]


@given(
    st.lists(st.lists(st.text('a,"\né', max_size=40), min_size=2, max_size=4), min_size=1),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_cut_into_its_cells(rows, quoting):
    csv.writer(stream := io.StringIO(), lineterminator="\n", quoting=quoting).writerows(rows)
    lines = cut(stream.getvalue().encode(), ",", Quoting.CSV)
    fields, _, unclosed = cleaned(lines.fields, ",")
    assert (rows_of(lines, fields), unclosed) == (rows, None)
    heights = [1 + "".join(row).count("\n") for row in rows]
    assert lines.numbers.tolist() == np.cumsum([1, *heights[:-1]]).tolist()


@given(st.integers(-(2**64), 2**64).map(str) | st.text("0123456789-+/:", min_size=1, max_size=21))
def test_an_integer_is_plain_if_it_is_spelled_as_python_spells_it(text):
    plain = text.removeprefix("-").isdecimal() and str(int(text)) == text and abs(int(text)) < 2**63
    found = texts(["7", text]).integers
    assert (found.to_list() if found is not None else None) == ([7, int(text)] if plain else None)


def test_decimals_are_the_nearest_floats():
    rng = np.random.default_rng(1)
    reals = (rng.random(20_000) * 10.0 ** rng.integers(-6, 18, 20_000)).tolist()
    halves = [Fraction(x) + Fraction(np.spacing(x)) / 2 for x in reals]  # The hardest to round.
    places = [max(19 - len(str(int(half))), 0) for half in halves]
    digits = [str(round(h * 10**k)).zfill(k + 1) for h, k in zip(halves, places, strict=True)]
    near = [f"{d[: len(d) - k]}.{d[len(d) - k :]}" for d, k in zip(digits, places, strict=True)]
    cells = [*map(repr, reals), *near, "-0.5", ".5", "5.", "+5", "9" * 19, "9" * 20, "inf"]
    assert texts(cells).cast(pl.Float64, strict=False).to_list() == [*map(float, cells)]
    assert not texts(["", "-", ".", "1.2.3", "1,5", "a"]).cast(pl.Float64, strict=False).count()


@given(st.lists(st.text("a\0é", max_size=2) | st.text("ab", min_size=15, max_size=34)))
def test_texts_are_found_and_numbered_as_a_dictionary_does_it(strings):
    [numbers], distinct = number_texts([texts(strings * 2)])
    assert distinct.strings() == [*dict.fromkeys(strings)]
    assert distinct[numbers].strings() == strings * 2
    assert rows_with(texts(strings), "aé").tolist() == [
        k for k, s in enumerate(strings) if s == "aé"
    ]


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="limit of 16,777,215 bytes"):
        cut(b"a" * (MAX_SIZE + 1))


@pytest.mark.parametrize("ids", [["10", "20", "30"], ["ann", "bo", "cy"]])
def test_labels_are_spelled_when_they_are_asked_for(read, ids):
    graph = read("{0} {1}\n{1} {2}\n{1} {0}\n".format(*ids))
    part = graph.subgraph([1, 2]).with_attributes(nodes={"k": [1, 2]})
    assert isinstance(held_labels(part), LazyLabels)
    assert (graph.labels.tolist(), part.labels.tolist()) == (ids, ids[1:])
    assert graph.labels is graph.labels
    assert not graph.labels.flags.writeable
    assert ng.Graph(2, [(0, 1)]).labels is None
