import polars as pl
import pytest

from netogeny.io.values import read_values


@pytest.mark.parametrize(
    ("content", "options", "values", "counts"),
    [
        ("1\n2.5\n\n3e2\n", {}, [1, 2.5, 300], None),
        ("# sizes\nsize\r\n4\r\nNA\r\n5", {}, [4, 5], None),
        ("size\n1,5\n2,25\n", {}, [1.5, 2.25], None),
        ("1,5\n2\n7,25\n", {}, [1.5, 2, 7.25], None),
        ("1,5\n2,25\n", {"decimal": ","}, [1.5, 2.25], None),
        ('"1,200"\n"3,000,000"\n', {}, [1200, 3e6], None),
        ("city;size\nUlm;1.200,5\nHof;35\nTotal;1.235,5\n", {}, [1200.5, 35], None),
        ('My report\n""\nsize\n4\n5\n6\n7\n', {"column": "size"}, [4, 5, 6, 7], None),
        ("city;size\nUlm;2 200,5\nHof;1 163,25\n", {"column": "size"}, [2200.5, 1163.25], None),
        ("id,size\n1,70\n2,9\n", {}, [70, 9], None),
        ("a,b\n1,70\n2,9\n", {"column": "b"}, [70, 9], None),
        ("1 70\n2 9\n", {"column": 1}, [1, 2], None),
        ("1.0 70\n2.0 9\n5.0 1\n", {}, [1, 2, 5], [70, 9, 1]),
        ("degree,count\n2,9\n1,70\n", {}, [2, 1], [9, 70]),
        ("1 70\n2 9\n", {"histogram": True}, [1, 2], [70, 9]),
    ],
)
def test_numbers_as_people_save_them(saved, content, options, values, counts):
    found = read_values(saved(content), **options)
    assert found.values.tolist() == values
    assert (found.counts if counts is None else found.counts.tolist()) == counts


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "holds no numbers"),
        ("1\n2\nmany\n3\n", {}, "line 3: 'many' is not a number"),
        ("size\n#DIV/0!\n4\n5\n", {}, "line 2: '#DIV/0!' is not a number"),
        ("size\n1,200\n35\n", {}, "line 2: '1,200' can be read in two ways.*1200.*--decimal"),
        ("1,5\n2,25\n", {}, "--column.*--histogram.*--decimal"),
        ("1,5\n4,2\n9,1\n", {}, "--decimal"),
        ("1 70\n2 9\n3 1\n", {}, "--column.*--histogram"),
        ("1 70\n2 0.5\n", {"histogram": True}, "line 2: a count must be a whole number"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_named(saved, content, options, cause):
    with pytest.raises(ValueError, match=f"(?s){cause}"):
        read_values(saved(content), **options)


def test_a_gap_in_a_single_column_is_counted(saved):
    assert read_values(saved('size\n4\n""\n5\n')).notes == ("Left out 1 row with no value.",)


def test_a_parquet_column(tmp_path):
    pl.DataFrame({"name": ["a", "b"], "size": [3, 4]}).write_parquet(path := tmp_path / "t.parquet")
    assert read_values(path).values.tolist() == [3, 4]


def test_real_histograms_add_up(data, expected):
    for name, facts in expected["degrees"].items():
        assert read_values(data / "tails" / "degrees" / name).counts.sum() == facts["nodes"]
