"""The stored format, and what is worked out from it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import netogeny as ng
from netogeny.report.plots.studies import study_chart
from netogeny.studies import summaries
from netogeny.studies.study import stream

# Written by release 0.1.0 and never rewritten: every later release must open it.
STORED = Path(__file__).parent / "format-1"


def test_the_stored_folder_of_format_1_opens():
    results = ng.open_study(STORED)
    assert (results.title, results.seed, results.cells) == ("Format 1", 7, 4)
    assert results.tables == (
        *("age", "cells", "comparisons", "degrees", "measures"),
        *("percolation", "settings", "tail", "trajectory"),
    )
    assert results["measures"].select("group", "n", "m", "replicate", "edges").rows() == [
        (group, 60, 2, replicate, 116) for group in ("ba", "model-a") for replicate in (1, 2)
    ]
    (panel,) = results.panels
    assert [chart.kind for chart in panel.charts] == [
        *("pdf", "ccdf", "excess", "trajectory", "age", "percolation")
    ]
    assert "Uniform attachment" in repr(results)


def test_the_stored_folder_gains_cells_with_the_columns_that_it_has(run, tmp_path):
    shutil.copytree(STORED, tmp_path / "out")
    stored = ng.open_study(STORED)
    grown = run(stored.manifest["study"], replicates=3)
    assert grown.computed == 2
    for table in set(stored.tables) - {"settings", "comparisons"}:
        assert grown[table].filter(pl.col("replicate") <= 2).equals(stored[table])
    fresh = run(stored.manifest["study"], "fresh")
    assert all(fresh[table].schema == stored[table].schema for table in stored.tables)
    assert fresh.manifest.keys() == stored.manifest.keys()


def test_streams_are_those_of_format_1():
    assert stream(7, "ba:n=60,m=2", 1).bit_generator.random_raw() == 10473642048344529988


def test_pandas_reads_every_table():
    results = ng.open_study(STORED)
    for table in results.tables:
        theirs = pd.read_parquet(STORED / f"{table}.parquet")
        assert (theirs.shape, list(theirs)) == (results[table].shape, results[table].columns)


def test_a_later_format_or_a_damaged_table_is_refused_by_name(tmp_path):
    copy = shutil.copytree(STORED, tmp_path / "out")
    (copy / "measures.parquet").write_bytes(b"cut short")
    with pytest.raises(OSError, match="damaged"):
        ng.open_study(copy)["measures"]
    manifest = json.loads((copy / "manifest.json").read_text())
    (copy / "manifest.json").write_text(json.dumps(manifest | {"format_version": 2}))
    with pytest.raises(ValueError, match="format version 2"):
        ng.open_study(copy)
    with pytest.raises(ValueError, match="holds no study"):
        ng.open_study(tmp_path / "none")


def test_the_summary_leaves_out_undefined_runs(run):
    record = {"measures": ["transitivity"]}
    results = run({"seed": 1, "record": record, "models": {"er": {"n": 5, "c": [0, 1.2]}}})
    values = results["measures"].filter(c=1.2)["transitivity"].drop_nans().to_numpy()
    never, sometimes = results.summary.rows(named=True)
    assert never["runs"] == 0 and np.isnan(never["mean"])
    assert sometimes["runs"] == len(values) < 10
    assert sometimes["mean"] == pytest.approx(values.mean())
    assert sometimes["standard_error"] == pytest.approx(values.std(ddof=1) / len(values) ** 0.5)


@pytest.mark.parametrize("window", [1, 4, 6, 100])
def test_the_summary_is_in_the_order_of_the_grid(run, registries, monkeypatch, window):
    monkeypatch.setattr(summaries, "WINDOW", window)
    ng.register_measure("cell")(lambda graph: graph.n_nodes)
    ng.register_measure("measure")(lambda graph: -graph.n_nodes)
    study = {"replicates": 3, "record": {"measures": ["measure", "cell"]}}
    summary = run(study | {"models": {"er": {"n": [9, 7, 8], "c": 1}}}).summary
    assert summary.select("runs", "mean").rows() == [(3, n) for n in (9, -9, 7, -7, 8, -8)]


def test_curves_lie_on_their_theory(run):
    record = {"measures": "giant_nodes", "degrees": True, "percolation": ["edges", "degree"]}
    models = {"er": {"n": 5000, "c": [2, 3, 4, 5]}, "ba": {"n": 5000, "m": 2}}
    models["ba"]["record"] = {"degrees": True, "age": True}
    er, ba = run({"seed": 1, "replicates": 5, "record": record, "models": models}).panels
    assert [label for label, _ in er.charts[0].curves] == ["c=2", "c=3", "c=4", "c=5"]
    for chart in (chart for chart in er.charts + ba.charts if chart.kind != "excess"):
        for _, curve in chart.curves:
            gaps = (curve["y"] - curve["theory"]) / (curve["theory"] if chart.kind == "age" else 1)
            assert gaps.is_finite().sum() >= 4
            assert gaps.drop_nans().abs().median() < (0.15 if chart.kind == "age" else 0.01)
    assert len(study_chart(er.charts[-1]).lines) == 2


def test_answers_come_from_the_largest_size(run):
    models = {
        "ba": {"n": [500, 30_000], "m": [2, 100]},
        "model-a": {"n": [500, 30_000], "m": 2},
        "er": {"n": 20, "c": 2},
    }
    answers = run({"seed": 1, "replicates": 3, "record": {"tail": True}, "models": models}).answers
    assert answers.select("process", "answer").rows() == [
        ("ba:m=2", "yes"),
        ("ba:m=100", "up to a cutoff"),
        ("model-a:m=2", "no"),
        ("er:c=2", "undecided"),
    ]
    assert answers["answer_at_smallest"][1] == "undecided"
    assert answers["exponent"][0] == pytest.approx(answers["theory"][0], abs=0.2)


def test_the_report_keeps_a_user_s_text_as_text(run, tmp_path):
    text = r"<script>$\bad{$</script>"
    models = {"ba": {"n": 50, "m": 2, "title": text}, "model-b": {"n": 50, "m": 2}}
    study = {"title": text, "description": text, "question": text, "replicates": 2}
    study |= {"models": models, "compare": {"models": list(models)}}
    run(study | {"record": {"degrees": True, "tail": True, "age": True}}, report=True)
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert page.count("<img") == 4 and str(tmp_path) not in page


def test_an_attack_by_centrality_is_not_given_the_theory_of_an_attack_by_degree(run):
    record = {"percolation": ["degree", "closeness"]}
    results = run({"replicates": 2, "record": record, "models": {"er": {"n": 100, "c": 4}}})
    by_degree, by_closeness = (chart.curves[0][1]["theory"] for chart in results.panels[0].charts)
    assert by_degree.is_finite().all()
    assert by_closeness.is_nan().all()
