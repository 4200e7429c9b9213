import pytest

import netogeny as ng


def test_a_study_gives_the_growth_laws_of_its_settings(tmp_path):
    record = {"trajectory": ["mean_distance"], "age": True, "points": 30}
    models = {"ba": {"n": 1000, "m": 1, "offset": [0, 1]}}
    study = {"seed": 1, "replicates": 12, "record": record, "models": models}
    results = ng.run_study(study, tmp_path / "out", report=False)
    laws = results.laws
    assert laws.filter(law="distance")["theory"].to_list() == pytest.approx([1, 4 / 3])
    assert laws["estimate"].to_list() == pytest.approx(laws["theory"].to_list(), rel=0.15)
    assert results.panels[0].laws["setting"].unique().sort().to_list() == ["offset=0", "offset=1"]
